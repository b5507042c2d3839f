"""Errors against epochs, time or evaluations, both on log scales so that any two runs can be compared."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QPainter

from neurodraw.core.judging.words import error_figure
from neurodraw.core.messages import tr, tr_later
from neurodraw.core.plot_data.comparison import Trial
from neurodraw.core.training.history import History, Measure
from neurodraw.gui.plots.base import Plot, pen, series_colour
from neurodraw.gui.theme import faded, theme
from neurodraw.gui.training.session import TrainingSession
from neurodraw.gui.widgets import shortened

MEASURES: dict[Measure, str] = {
    "epoch": tr_later("epochs"),
    "seconds": tr_later("seconds"),
    "evaluations": tr_later("evaluations"),
}
SMALLEST_ERROR = 1e-32
MOST_DECADES_UP = 4
"""The view follows a soaring error this far above its start."""


def run_colours(session: TrainingSession) -> dict[Trial, str]:
    """Of the pinned runs and the newest, in every view."""
    first = 1 if session.pinned else 0  # Blue is too like the newest run's colour.
    runs = enumerate(session.pinned + session.histories, first)
    colours = {run: series_colour(index) for index, run in runs}
    return colours | {run: theme.colours.accent for run in session.histories if not session.histories[1:]}


def _outcome(history: History) -> str:
    last = history.points[-1]
    if history.diverged:
        return tr("blew up")
    if last.test_error is None:
        return tr("train {error}").format(error=error_figure(last.train_error))
    return tr("test {error}").format(error=error_figure(last.test_error))


class ErrorPlot(Plot):
    def __init__(self, session: TrainingSession) -> None:
        super().__init__(log_x=True, log_y=True)
        self._session = session
        self._curves: list[pg.PlotCurveItem] = []
        self._layout: object = None
        self._live: list[tuple[pg.PlotCurveItem, History, str]] = []
        self._view: object = None
        self._y_label = ""
        session.progressed.connect(self.refresh)
        self.refresh()

    def paint(self, painter: QPainter) -> None:
        """A picture has no heading to say what is plotted."""
        self._y_label = tr("error")
        self.restyle()
        self.grab()  # Lays the axes out.
        super().paint(painter)
        self._y_label = ""
        self.restyle()

    def restyle(self) -> None:
        self._layout = None
        self.refresh()

    def refresh(self) -> None:
        session = self._session
        layout = (session.measure, list(session.earlier), list(session.pinned), list(session.histories))
        if layout != self._layout:
            self._layout = layout
            self._rebuild()
        for curve, history, field in self._live:
            curve.setData(*self._logarithms(history, field))
        if session.pinned:
            self._name_runs()
        self._frame()

    def _name_runs(self) -> None:
        session = self._session
        key = [
            ("━", colour, f"{shortened(session.names[run])}: {_outcome(run)}")
            for run, colour in run_colours(session).items()
        ]
        tested = any(run.points[-1].test_error is not None for run in session.names)
        self.set_key(key + [("╍", theme.colours.muted, tr("test"))] * tested)

    def _rebuild(self) -> None:
        session, colours = self._session, theme.colours
        for curve in self._curves:
            self.removeItem(curve)
        self._curves, self._live, key = [], [], []
        for history in session.earlier:
            self._add_curve(faded(colours.muted, 0.4), 1.3).setData(*self._logarithms(history, "train_error"))

        def follow(history: History, field: str, colour: str, title: str, width: float = 2.0) -> None:
            dashed = field == "test_error"
            self._live.append((self._add_curve(colour, width, dashed), history, field))
            key.append(("╍" if dashed else "━", colour, title))

        for history, colour in run_colours(session).items():
            if session.names:
                follow(history, "train_error", colour, session.names[history])
                if session.pinned and history.points[-1].test_error is not None:
                    follow(history, "test_error", colour, "", 1.2)
                continue
            anneals = history.points[-1].current_error is not None
            if anneals:
                follow(history, "current_error", series_colour(4), tr("current"), 1.0)
            follow(history, "train_error", colours.accent, tr("best") if anneals else tr("train"))
            if history.points[-1].test_error is not None:
                follow(history, "test_error", colours.success, tr("test"))
        if session.earlier:
            key.append(("─", colours.muted, tr("earlier")))
        self.set_key(key)
        self.set_labels(tr(MEASURES[session.measure]), self._y_label)

    def _add_curve(self, colour: object, width: float, dashed: bool = False) -> pg.PlotCurveItem:
        curve = pg.PlotCurveItem(pen=pen(colour, width, dashed), connect="finite")  # type: ignore[arg-type]
        self.addItem(curve)
        self._curves.append(curve)
        return curve

    def _logarithms(self, history: History, field: str) -> tuple[np.ndarray, np.ndarray]:
        measure = self._session.measure
        x, y = np.array([(getattr(p, measure), getattr(p, field)) for p in history.points], float).T
        # A log axis has no zero: the start is drawn just before the first step.
        x[x <= 0] = x[x > 0].min(initial=1.0) / 2
        # An error of exactly 0 lies a little below the others, which it would else squeeze into one line.
        y[y == 0] = y[y > 0].min(initial=1.0) / 100
        heights = np.log10(np.maximum(y, SMALLEST_ERROR))
        # What has blown up leaves through the top of the view, and Qt is slow over lines that go far beyond.
        return np.log10(x), np.minimum(heights, np.nan_to_num(heights[0], posinf=0) + 5 * MOST_DECADES_UP)

    def _frame(self) -> None:
        """The view moves by half decades: it stays calm, and its axes are seldom drawn anew."""
        points = np.hstack([np.empty((2, 0)), *(curve.getData() for curve in self._curves)])
        x, y = points[:, np.isfinite(points[1])]
        view = (-0.31, 2.0), (-3.0, 0.0)
        if len(x):
            top = min(y.max(), max(curve.getData()[1][0] for curve in self._curves) + MOST_DECADES_UP)
            right = max(np.ceil(2 * x.max()) / 2, x.min() + 1.31)
            bottom, top = np.floor(2 * y.min() - 0.1) / 2, np.ceil(4 * top + 0.1) / 4
            view = (x.min(), right), (min(bottom, top - 1), top)
        if view != self._view and np.isfinite(view).all():
            self._view = view
            self.setRange(xRange=view[0], yRange=view[1], padding=0.02)
