"""A search's standings, laid out: the leaderboard, and the views that go with it."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy, QSplitter, QVBoxLayout, QWidget

from neurodraw.core.messages import tr
from neurodraw.gui.search.leaderboard import Leaderboard
from neurodraw.gui.search.ranking_plots import Comparison, FitView, FrontPlot
from neurodraw.gui.widgets import Label

if TYPE_CHECKING:
    from neurodraw.core.search.results import Entry, Standings

SIDE_WIDTH = 400


class RankingView(QSplitter):
    open_requested = Signal(object)

    def __init__(self) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=1)
        self._standings: Standings | None = None
        self.leaderboard, self.notes = Leaderboard(), Label(role="muted", wrap=True)
        self.comparison, self.front, self.fit = Comparison(), FrontPlot(), FitView()
        self.leaderboard.chosen.connect(self._show_chosen)
        self.leaderboard.opened.connect(self._open_chosen)
        self.front.picked.connect(self.leaderboard.choose)
        for portrait in (self.comparison.winner, self.comparison.full):
            portrait.opened.connect(self._open)

        table = QVBoxLayout(middle := QWidget())
        table.setContentsMargins(0, 0, 0, 0)
        table.setSpacing(0)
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
        self.addWidget(middle)
        self.addWidget(side)
        self.setStretchFactor(0, 3)
        self.setStretchFactor(1, 2)
        self.setSizes([1016 - SIDE_WIDTH, SIDE_WIDTH])

    def clear(self) -> None:
        self._standings = None
        self.leaderboard.show_ranking(None)

    def show_standings(self, standings: "Standings") -> None:
        """They must have an entry."""
        from neurodraw.core.search.verdict import caveats, verdict  # Loaded by now, with numba.

        self._standings = standings
        self.comparison.show_ranking(standings.ranking, verdict(standings))
        self.front.show_ranking(standings.ranking)
        self.leaderboard.show_ranking(standings.ranking)
        account = standings.ranking.problem.account
        notes = [*(account.sentences() if account else ()), *caveats(standings)]
        self.notes.setText(" ".join([*notes, tr("A double click opens a network in the editor.")]))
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
