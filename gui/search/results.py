"""A search's standings, laid out: the leaderboard, and the views that go with it."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSizePolicy, QSplitter, QStackedWidget, QVBoxLayout, QWidget

from neurodraw.core.messages import tr
from neurodraw.gui.search.leaderboard import Leaderboard
from neurodraw.gui.search.views import Comparison, FitView, FrontPlot
from neurodraw.gui.widgets import Label

if TYPE_CHECKING:
    from neurodraw.core.search.results import Entry, Standings

SIDE_WIDTH = 400


class ResultsView(QStackedWidget):
    open_requested = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._standings: Standings | None = None
        self.leaderboard, self.notes = Leaderboard(), Label(role="muted", wrap=True)
        self.origin = Label(role="warning", wrap=True)
        self.origin.setContentsMargins(12, 8, 12, 8)
        self.origin.hide()
        self.comparison, self.front, self.fit = Comparison(), FrontPlot(), FitView()
        self.leaderboard.chosen.connect(self._show_chosen)
        self.leaderboard.opened.connect(self._open_chosen)
        self.front.picked.connect(self.leaderboard.choose)
        for portrait in (self.comparison.winner, self.comparison.full):
            portrait.opened.connect(self._open)

        table = QVBoxLayout(middle := QWidget())
        table.setContentsMargins(0, 0, 0, 0)
        table.setSpacing(0)
        table.addWidget(self.origin)
        table.addWidget(self.leaderboard, 1)
        table.addWidget(self.notes)
        self.notes.setContentsMargins(12, 6, 12, 6)
        views = QVBoxLayout(side := QWidget())
        views.setContentsMargins(12, 10, 12, 4)
        views.setSpacing(8)
        views.addWidget(self.comparison)
        views.addWidget(self.front, 10)
        views.addWidget(self.fit, 13)
        for plot in (self.front, self.fit.plot):  # Their own size hints would take the whole column.
            plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            plot.setMinimumSize(260, 110)
        splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
        splitter.addWidget(middle)
        splitter.addWidget(side)
        splitter.setStretchFactor(0, 3)
        splitter.setStretchFactor(1, 2)
        splitter.setSizes([1016 - SIDE_WIDTH, SIDE_WIDTH])
        self.addWidget(_welcome())
        self.addWidget(splitter)

    def clear(self) -> None:
        self._standings = None
        self.leaderboard.show_ranking(None)
        self.setCurrentIndex(0)

    def show_origin(self, other_task: str | None) -> None:
        message = tr("These results are for an earlier task ({task}), not for the one that is open now.")
        self.origin.setText(message.format(task=other_task) if other_task else "")
        self.origin.setVisible(other_task is not None)

    def show_standings(self, standings: "Standings") -> None:
        """They must have an entry."""
        from neurodraw.core.search.reports import caveats, verdict  # Loaded by now, with numba.

        self._standings = standings
        self.comparison.show_ranking(standings.ranking, verdict(standings))
        self.front.show_ranking(standings.ranking)
        self.leaderboard.show_ranking(standings.ranking)
        account = standings.ranking.problem.account
        notes = [*(account.sentences() if account else ()), *caveats(standings)]
        self.notes.setText(" ".join([*notes, tr("A double click opens a network in the editor.")]))
        self.setCurrentIndex(1)
        if standings.complete:  # Among many ties the winner may lie far down.
            self.leaderboard.scrollTo(self.leaderboard.currentIndex())

    def _show_chosen(self) -> None:
        if self._standings and (entry := self.leaderboard.current):
            self.front.show_entry(entry)
            self.fit.show_entry(self._standings.ranking.problem, entry)

    def _open_chosen(self) -> None:
        if entry := self.leaderboard.current:
            self._open(entry)

    def _open(self, entry: "Entry") -> None:
        self.open_requested.emit(entry.project)


def _welcome() -> QWidget:
    column = QVBoxLayout(page := QWidget())
    story = tr(
        "Search trains every network that fits your rules, each from many starts, and ranks them.\n"
        "Choose what to score on and how many hidden neurons to allow, then press Search."
    )
    column.addStretch(2)
    for label in (Label(tr("Which architecture is best?"), "title"), Label(story, "muted", wrap=True)):
        label.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        column.addWidget(label)
    column.addStretch(3)
    return page
