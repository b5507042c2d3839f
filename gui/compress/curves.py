"""The methods' errors over their own training time."""

import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from neurodraw.core.compression.methods import METHODS
from neurodraw.core.compression.race import Standings
from neurodraw.core.messages import tr
from neurodraw.gui.plots.base import Plot, pen, series_colour
from neurodraw.gui.theme import theme
from neurodraw.gui.widgets import Label, plain_tooltip

MSE, PSNR = 1, 2
"""Their places in a point of Lane.curve."""


class CurvePlot(Plot):
    def __init__(self, measure: int, title: str, limits: tuple[float, float]) -> None:
        super().__init__(log_y=measure == MSE)
        self._measure = measure
        self.set_labels(tr("seconds of training"), title)
        self.curves: dict[str, pg.PlotDataItem] = {name: self.plot() for name in METHODS}
        self.setYRange(*(map(math.log10, limits) if measure == MSE else limits))
        self.restyle()

    def show_standings(self, standings: Standings) -> None:
        points = {lane.method: lane.curve for lane in standings.lanes}
        for name, curve in self.curves.items():
            table = np.reshape(points.get(name, ()), (-1, 3))
            curve.setData(table[:, 0], np.maximum(table[:, self._measure], 0.01))
        self.setXRange(0, standings.plan.seconds, padding=0.02)
        self.enableAutoRange(y=any(points.values()))

    def restyle(self) -> None:
        for index, curve in enumerate(self.curves.values()):
            curve.setPen(pen(series_colour(index)))


class RaceView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.plots = CurvePlot(MSE, tr("MSE"), (30, 3000)), CurvePlot(PSNR, tr("PSNR, dB"), (15, 35))
        self.legend = {name: Label() for name in METHODS}
        self._swatches = {name: Label() for name in METHODS}
        self._shown: object = None
        legend, plots, layout = QHBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        legend.setContentsMargins(8, 0, 0, 0)
        for name, method in METHODS.items():
            self.legend[name].setText(tr(method.title))
            self.legend[name].setToolTip(plain_tooltip(tr(method.summary)))
            legend.addWidget(self._swatches[name])
            legend.addWidget(self.legend[name])
            legend.addSpacing(14)
        note = Label(tr("on validation images"), "muted")
        note.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        note.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        legend.addWidget(note, 1)
        for plot in self.plots:
            plots.addWidget(plot)
        layout.setContentsMargins(0, 8, 8, 0)
        layout.addLayout(legend)
        layout.addLayout(plots, 1)
        theme.changed.connect(self._restyle)
        self._restyle()

    def show_standings(self, standings: Standings) -> None:
        points = {lane.method: lane.curve for lane in standings.lanes}
        if points == self._shown:
            return
        self._shown = points
        for plot in self.plots:
            plot.show_standings(standings)
        for name, label in self.legend.items():
            title = tr(METHODS[name].title)
            if curve := points.get(name):
                title = tr("{method}: MSE {mse:.0f}").format(method=title, mse=curve[-1][MSE])
            label.setText(title)

    def _restyle(self) -> None:
        for index, swatch in enumerate(self._swatches.values()):
            line = QPixmap(round(16 * theme.scale), round(3 * theme.scale))
            line.fill(series_colour(index))
            swatch.setPixmap(line)
