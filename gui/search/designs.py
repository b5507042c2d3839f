"""A design's front, laid out: the curve and the list, and beside them the chosen network."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QSplitter, QVBoxLayout, QWidget

from neurodraw.core.messages import tr
from neurodraw.core.network.model import Network
from neurodraw.core.project import Project
from neurodraw.gui.canvas.view import View
from neurodraw.gui.document import Document
from neurodraw.gui.search.front_curve import FrontCurve
from neurodraw.gui.search.front_list import NAME, STAR, FrontList, short_name
from neurodraw.gui.theme import theme
from neurodraw.gui.widgets import Label, button, plain_tooltip

if TYPE_CHECKING:
    from neurodraw.core.search.design.front import Design, Front

LIST_WIDTH, DRAWING_WIDTH = 420, 596


class Drawing(View):
    """As the editor will show it."""

    opened = Signal()

    def __init__(self) -> None:
        super().__init__(Document())
        self.document.setParent(self)
        self._shown: Network | None = None

    def show_network(self, network: Network) -> None:
        if network is not self._shown:
            self._shown = network
            self.document.open_project(Project(network))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.opened.emit()


class DesignsView(QSplitter):
    open_requested = Signal(object)

    def __init__(self) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=1)
        self.front: Front | None = None
        self._picked: Design | None = None
        """By the user. Until then the choice follows the recommended network."""
        self.curve, self.list, self.drawing = FrontCurve(), FrontList(), Drawing()
        self.title, self.verdict = Label(role="title"), Label(wrap=True)
        self.notes = Label(role="muted", wrap=True)
        self.open_button = button(tr("Open in the editor"), self._open, primary=True)
        self.curve.picked.connect(self._pick)
        self.list.currentCellChanged.connect(self._pick)
        self.list.activated.connect(self._open)
        self.drawing.opened.connect(self._open)
        theme.changed.connect(self._fill)
        self._lay_out()

    @property
    def chosen(self) -> "Design":
        assert self.front
        return self.front.entries[self.list.currentRow()]

    def show_front(self, front: "Front") -> None:
        if self.front and self.front.winner.study is not front.winner.study:
            self._picked = None
        self.front = front
        self._fill()

    def _fill(self) -> None:
        if not (front := self.front):
            return
        place = front.entries.index(front.winner)
        if picked := self._picked:  # If it has been bettered, the nearest in size stands for it.
            gaps = [(abs(d.parameter_count - picked.parameter_count), d is not picked) for d in front.entries]
            place = gaps.index(min(gaps))
        with QSignalBlocker(self.list):
            self.list.show_front(front)
        self._show(place)

    def _pick(self, place: int) -> None:
        if self.front and place >= 0:
            design = self.front.entries[place]
            self._picked = None if design is self.front.winner else design
            self._show(place)

    def _show(self, place: int) -> None:
        front = self.front
        assert front
        design, winner = front.entries[place], front.winner
        with QSignalBlocker(self.list):
            self.list.setCurrentCell(place, NAME)
        self.curve.show_front(front, place)
        self.drawing.show_network(design.network)
        account = front.account.sentences() if front.account else []
        if design is winner:
            title = tr("Recommended: {name}") if front.complete else tr("The best so far: {name}")
            self.title.setText(f"{STAR} {title.format(name=short_name(design))}")
            self.verdict.setText(front.verdict)
        else:
            self.title.setText(short_name(design))
            message = tr("Parameters: {size:,}. The recommended network, {name}, has {other:,}.")
            self.verdict.setText(
                message.format(
                    size=design.parameter_count, name=short_name(winner), other=winner.parameter_count
                )
            )
        self.notes.setText(" ".join([*account[:1], *(front.notes if design is winner else ())]))
        self.notes.setVisible(bool(self.notes.text()))
        self.notes.setToolTip(plain_tooltip("\n".join(account)) if account else "")

    def _open(self) -> None:
        if self.front:
            self.open_requested.emit(self.chosen.project)

    def _lay_out(self) -> None:
        figures = QVBoxLayout(left := QWidget())
        figures.setContentsMargins(8, 10, 8, 4)
        figures.addWidget(self.curve, 1)
        figures.addWidget(self.list)
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        heading = QHBoxLayout()
        heading.setContentsMargins(12, 8, 12, 0)
        heading.addWidget(self.title, 1)
        heading.addWidget(self.open_button)
        self.verdict.setContentsMargins(12, 0, 12, 2)
        self.notes.setContentsMargins(12, 0, 12, 6)
        network = QVBoxLayout(right := QWidget())
        network.setContentsMargins(0, 0, 0, 0)
        network.addLayout(heading)
        network.addWidget(self.verdict)
        network.addWidget(self.drawing, 1)
        network.addWidget(self.notes)
        for stretch, part in enumerate((left, right), 1):
            self.addWidget(part)
            self.setStretchFactor(stretch - 1, stretch)
        self.setSizes([LIST_WIDTH, DRAWING_WIDTH])
