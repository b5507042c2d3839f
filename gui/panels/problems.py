"""What is wrong with the network: a list that selects each culprit, and a verdict for the status bar."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QListWidget, QListWidgetItem, QWidget

from neurodraw.core.messages import tr
from neurodraw.core.network.check import Problem
from neurodraw.gui.document import Document, Selection
from neurodraw.gui.theme import theme
from neurodraw.gui.widgets import Label, plain_tooltip, set_role

MOST_LISTED = 100
ROWS_IN_VIEW = 3
PADDING = 8
"""Above and below, as in the style sheet."""


class ProblemList(QListWidget):
    chosen = Signal(object)
    """The ids of the neurons concerned."""

    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent)
        self._document = document
        self._problems: tuple[Problem, ...] = ()
        self.setProperty("role", "problems")
        self.setAccessibleName(tr("Problems"))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.itemClicked.connect(self._choose)
        self.itemActivated.connect(self._choose)
        document.changed.connect(self._fill)
        theme.changed.connect(self._fill)
        self._fill()

    def _fill(self) -> None:
        empty = not self._document.committed.network.neurons
        self._problems = () if empty else self._document.report.problems[:MOST_LISTED]
        height = round(22 * theme.scale)
        self.clear()
        for problem in self._problems:
            kind = "error" if problem.blocking else "warning"
            text = " ".join(problem.message.split())
            item = QListWidgetItem(theme.icon(kind, getattr(theme.colours, kind)), text, self)
            item.setToolTip(plain_tooltip(text))
            item.setSizeHint(QSize(0, height))
        self.setFixedHeight(height * min(len(self._problems), ROWS_IN_VIEW) + PADDING)
        self.setVisible(bool(self._problems))

    def _choose(self, item: QListWidgetItem) -> None:
        """Where synapses are at fault they alone are selected, so that Delete spares the neurons."""
        problem = self._problems[self.row(item)]
        if problem.code == "cycle":
            # The newest synapse is the one that closed the cycle.
            inner = set(problem.synapses)
            newest = next(
                s.ends for s in reversed(self._document.committed.network.synapses) if s.ends in inner
            )
            selection = Selection(synapses=frozenset({newest}))
        elif problem.synapses:
            selection = Selection(synapses=frozenset(problem.synapses))
        else:
            selection = Selection(frozenset(problem.neurons))
        self._document.select(selection)
        self.chosen.emit(problem.neurons)


class Verdict(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._icon, self.state, self.counts = Label(), Label(), Label(role="muted")
        layout = QHBoxLayout(self)
        layout.setContentsMargins(10, 2, 10, 2)
        for label in (self._icon, self.state, self.counts):
            layout.addWidget(label)
        document.changed.connect(self._fill)
        theme.changed.connect(self._fill)
        self._fill()

    def _fill(self) -> None:
        report, network = self._document.report, self._document.committed.network
        if report.computable:
            icon, role, state = "check", "success", tr("Computable")
            counts = tr("layers: {layers:,} · parameters: {parameters:,}").format(
                layers=len(report.layers), parameters=network.parameter_count
            )
        elif network.neurons:
            icon, role, state = "error", "error", tr("Not computable")
            counts = tr("problems: {count:,}").format(count=len(report.problems))
        else:
            icon, role, state, counts = "info", "muted", tr("Nothing is drawn yet"), ""
        size = round(16 * theme.scale)
        drawing = theme.icon(icon, getattr(theme.colours, role))
        self._icon.setPixmap(drawing.pixmap(QSize(size, size), self.devicePixelRatio()))
        set_role(self.state, role)
        self.state.setText(state)
        self.counts.setText(counts)
