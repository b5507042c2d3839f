"""The four measures at the paper's four shares of the time, beside its figures and the baselines."""

from collections.abc import Sequence
from dataclasses import astuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QFrame, QHeaderView, QTableWidget, QTableWidgetItem

from neurodraw.core.compression.baselines import FRACTIONS
from neurodraw.core.compression.measures import Measures
from neurodraw.core.compression.methods import METHODS, Plan
from neurodraw.core.compression.race import Standings
from neurodraw.core.messages import tr
from neurodraw.gui.theme import theme
from neurodraw.gui.widgets import plain_tooltip

DECIMALS = (0, 1, 1, 2)
SHARES = ("1/8", "1/4", "1/2", "1")
GROUP = len(FRACTIONS)


class ResultsTable(QTableWidget):
    def __init__(self) -> None:
        super().__init__(0, 1 + len(DECIMALS) * GROUP)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.setAccessibleName(tr("Results"))
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        self._standings = Standings(Plan())
        theme.changed.connect(self._fill)
        self._fill()

    def show_standings(self, standings: Standings) -> None:
        before, self._standings = self._standings, standings
        if [lane.results for lane in before.lanes] != [lane.results for lane in standings.lanes]:
            self._fill()

    def _fill(self) -> None:
        standings = self._standings
        self.clearSpans()
        self.setRowCount(0)
        self.horizontalHeader().setMinimumSectionSize(round(34 * theme.scale))
        self.verticalHeader().setDefaultSectionSize(round(24 * theme.scale))
        self._add_row("", muted=True)
        self._add_row(tr("Share of the time"), muted=True)
        for measure, title in enumerate((tr("MSE"), tr("PSNR, dB"), tr("PSNR-HVS, dB"), tr("SSIM"))):
            self._put(0, measure, title, bold=True)
            for share, text in enumerate(SHARES):
                self._put(1, measure, text, share, muted=True)
        for lane in standings.lanes:
            method = METHODS[lane.method]
            self._add_series(tr(method.title), tr(method.summary), lane.results)
            if lane.method in standings.paper:
                tip = tr("From V. V. Matskevich's paper, at shares of its own training time on a GPU.")
                self._add_series("    " + tr("in the paper"), tip, standings.paper[lane.method], muted=True)
        if standings.lanes:
            self._add_baseline(
                tr("Mean colour"), tr("Each patch as one colour: 24 bits."), standings.mean_colour
            )
            tip = tr("The best JPEG that is no larger than the codes. Small images share one header.")
            self._add_baseline(tr("JPEG, same size"), tip, standings.jpeg)

    def _add_series(self, title: str, tip: str, series: Sequence[Measures], muted: bool = False) -> None:
        row = self._add_row(title, tip, muted)
        for share, measures in enumerate(series):
            for measure, value in enumerate(astuple(measures)):
                text = f"{value:.{DECIMALS[measure]}f}"
                self._put(row, measure, text, share, muted, bold=share == GROUP - 1 and not muted)

    def _add_baseline(self, title: str, tip: str, measures: Measures | None) -> None:
        row = self._add_row(title, tip)
        for measure, decimals in enumerate(DECIMALS):
            if measures:
                self._put(row, measure, f"{astuple(measures)[measure]:.{decimals}f}", GROUP - 1, bold=True)
            else:
                self._put(row, measure, tr("cannot be this small"), muted=True)

    def _add_row(self, title: str, tip: str = "", muted: bool = False) -> int:
        row = self.rowCount()
        self.insertRow(row)
        item = _item(f" {title}  ", muted)
        item.setToolTip(plain_tooltip(tip) if tip else "")
        self.setItem(row, 0, item)
        for measure in range(len(DECIMALS)):
            for share in range(GROUP):
                self._put(row, measure, "", share)
        return row

    def _put(
        self,
        row: int,
        measure: int,
        text: str,
        share: int | None = None,
        muted: bool = False,
        bold: bool = False,
    ) -> None:
        """With no `share`, the text spans the measure's four columns."""
        item = _item(text, muted)
        item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
        font = theme.font()
        font.setBold(bold)
        item.setFont(font)
        if measure % 2 == 0:
            item.setBackground(QColor(theme.colours.canvas))
        column = 1 + measure * GROUP + (share or 0)
        self.setItem(row, column, item)
        if share is None:
            self.setSpan(row, column, 1, GROUP)


def _item(text: str, muted: bool) -> QTableWidgetItem:
    item = QTableWidgetItem(text)
    item.setForeground(QColor(theme.colours.muted if muted else theme.colours.text))
    return item
