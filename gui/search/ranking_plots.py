"""Beside the leaderboard: the winner and the fully connected network, the Pareto front, and one fit."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from neurodraw.core.judging.words import error_figure
from neurodraw.core.messages import tr
from neurodraw.gui.plots.base import Plot, pen, series_colour
from neurodraw.gui.search.leaderboard import draw
from neurodraw.gui.theme import faded, theme
from neurodraw.gui.widgets import Label, plain_tooltip

if TYPE_CHECKING:
    from neurodraw.core.search.problem import Problem
    from neurodraw.core.search.results import Entry, Ranking

MOST_DOTS = 600
CURVE_POINTS = 200
LEAST_SHOWN = 1e-30


class Portrait(QWidget):
    """One network, with a caption above and its figures below."""

    opened = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.entry: Entry | None = None
        self.caption, self.figures = Label(role="heading"), Label(role="muted")
        self.setToolTip(tr("Double-click to open it, trained, in the editor."))
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        for label in (self.caption, self.figures):
            label.setAlignment(Qt.AlignmentFlag.AlignHCenter)
            label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        column.addWidget(self.caption)
        column.addSpacing(72)
        column.addWidget(self.figures)

    def show_entry(self, caption: str, entry: "Entry | None") -> None:
        self.entry = entry
        self.caption.setText(caption)
        message = tr("error {error} · synapses {synapses}")
        self.figures.setText(
            message.format(error=error_figure(entry.error), synapses=entry.architecture.synapse_count)
            if entry
            else "…"
        )
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.entry:
            area = QRectF(self.rect()).adjusted(4, self.caption.height() + 3, -4, -self.figures.height() - 3)
            with QPainter(self) as painter:
                draw(painter, area, self.entry.architecture)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.entry:
            self.opened.emit(self.entry)


class Comparison(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.winner, self.full, self.verdict = Portrait(), Portrait(), Label(wrap=True)
        pair = QHBoxLayout()
        pair.addWidget(self.winner, 1)
        pair.addWidget(self.full, 1)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(pair)
        column.addWidget(self.verdict)

    def show_ranking(self, ranking: "Ranking", verdict: str) -> None:
        self.winner.show_entry(ranking.winner.name if ranking.winner else "", ranking.winner)
        self.full.show_entry(tr("Fully connected"), ranking.fully_connected)
        self.verdict.setText(verdict)


class FrontPlot(Plot):
    """Error against parameters. A click on a dot picks its entry."""

    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__(log_y=True)
        self.set_labels(tr("parameters"))
        self.dots, self.front, self._full, self._ring = (self.plotItem.plot() for _ in range(4))
        for item in (self.dots, self.front):
            item.sigPointsClicked.connect(self._pick)
        self.restyle()

    def restyle(self) -> None:
        colours = theme.colours
        style_dots(self.dots, "o", 5, faded(colours.muted, 0.45))
        style_dots(self.front, "o", 7, colours.accent, line=pen(colours.accent, 1.5))
        style_dots(self._full, "d", 10, colours.negative)
        style_dots(self._ring, "o", 14, None, outline=pen(colours.text, 1.2))
        self._ring.setZValue(-1)
        self.set_key(
            [("●", colours.accent, tr("Pareto front")), ("◆", colours.negative, tr("fully connected"))]
        )

    def show_ranking(self, ranking: "Ranking") -> None:
        errors = np.maximum(ranking.errors, LEAST_SHOWN)
        self.plotItem.setLogMode(False, bool(errors[-1] > 10 * errors[0]))
        # Of dots that would cover each other, the best stands for all.
        heights = np.log(errors)
        cells = np.round((heights - heights[0]) / (np.ptp(heights) or 1) * 40) * 10_000 + ranking.sizes
        places = np.sort(np.unique(cells, return_index=True)[1])[:MOST_DOTS]
        for item, some in ((self.dots, places), (self.front, ranking.front)):
            item.setData(ranking.sizes[some], errors[some], data=some.tolist())
        _mark(self._full, ranking.fully_connected)

    def show_entry(self, entry: "Entry | None") -> None:
        _mark(self._ring, entry)

    def _pick(self, item: Any, points: Any, event: Any) -> None:
        self.picked.emit(min(int(point.data()) for point in points))


def style_dots(
    item: pg.PlotDataItem, symbol: str, size: int, brush: Any, line: Any = None, outline: Any = None
) -> None:
    item.setPen(line)
    item.setSymbol(symbol)
    item.setSymbolSize(size * theme.scale)
    item.setSymbolBrush(brush)
    item.setSymbolPen(outline)


def _mark(item: pg.PlotDataItem, entry: "Entry | None") -> None:
    entries = [entry] if entry else []
    item.setData(
        [e.architecture.parameter_count for e in entries], [max(e.error, LEAST_SHOWN) for e in entries]
    )


class FitView(QWidget):
    """A function, a network's fit and their difference magnified; for rows, predicted against actual."""

    def __init__(self) -> None:
        super().__init__()
        self.title, self.note, self.plot = Label(role="heading"), Label(role="muted", wrap=True), Plot()
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.target, self.fit, self.miss = (self.plot.plotItem.plot() for _ in range(3))
        self._shown: tuple[Problem, Entry] | None = None
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(2)
        for widget in (self.title, self.note):
            column.addWidget(widget)
        column.addWidget(self.plot, 1)
        theme.changed.connect(self._draw)

    def show_entry(self, problem: "Problem", entry: "Entry") -> None:
        self._shown = problem, entry
        self._draw()

    def _draw(self) -> None:
        if not self._shown:
            return
        problem, entry = self._shown
        title, note = tr("The fit of {name}"), ""
        if problem.family and entry.worst_function is not None:
            x = np.linspace(*problem.family.domain, CURVE_POINTS + 2)[1:-1]
            self._curves(
                x, problem.family.values(entry.worst_function[None], x)[0], entry.answers(x[:, None])[:, 0]
            )
            pairs = zip(problem.family.names, entry.worst_function, strict=True)
            note = "  ".join(f"{name[:12]}\xa0=\xa0{value:.3g}" for name, value in pairs)
            title = title if problem.validation else tr("The worst function for {name}")
            self.note.setToolTip(plain_tooltip(problem.family.member(entry.worst_function)))
        elif problem.abscissas is not None and problem.check.targets is not None:
            self._curves(
                problem.abscissas, problem.check.targets[:, 0], entry.answers(problem.check.inputs)[:, 0]
            )
        else:
            note = self._rows(problem, entry)
        self.title.setText(title.format(name=entry.name))
        self.note.setText(note)
        self.note.setVisible(bool(note))

    def _curves(self, x: np.ndarray, target: np.ndarray, fit: np.ndarray) -> None:
        colours, miss = theme.colours, np.nan_to_num(fit - target)
        room = np.ptp(target) / 2 / (np.abs(miss).max() + 1e-300)
        power = min(12, math.floor(math.log10(room))) if room >= 10 else 0
        self.target.setData(x, target, pen=pen(faded(colours.muted, 0.4), 5), symbol=None)
        self.fit.setData(x, fit, pen=pen(colours.accent, 1.6), symbol=None)
        # About the middle of the picture, since zero may lie far outside it.
        middle = (target.min() + target.max()) / 2
        self.miss.setData(x, middle + miss * 10.0**power, pen=pen(series_colour(1), 1))
        self.miss.setVisible(power > 0)
        key = [("━", colours.muted, tr("function")), ("━", colours.accent, tr("network"))]
        self.plot.set_key(key + [("━", series_colour(1), tr("miss (right axis)"))] * (power > 0))
        self.plot.set_second_axis(series_colour(1) if power > 0 else None, middle, 10.0**power)
        self.plot.set_labels()

    def _rows(self, problem: "Problem", entry: "Entry") -> str:
        points, colours = problem.validation or problem.check, theme.colours
        assert points.targets is not None
        answers, targets, note = entry.answers(points.inputs), points.targets, ""
        dots = {"pen": None, "symbol": "o", "symbolSize": 4 * theme.scale, "symbolPen": None}
        if problem.classifies:
            # How far the true class leads the next, row by row: below zero the answer is wrong.
            rival = np.where(targets > 0, -np.inf, answers).max(axis=1) if targets.shape[1] > 1 else 0
            true = (answers * (targets if targets.shape[1] > 1 else 2 * targets - 1)).sum(axis=1)
            y = np.sort(true - rival)
            x, line = np.linspace(0, 100, len(y)), ([0, 100], [0, 0])
            note = tr("Accuracy {share:.1%}").format(share=np.mean(y > 0))
            self.plot.set_labels(tr("% of rows"), tr("lead of true class"))
        else:
            scalings = problem.encoding.outputs if problem.encoding else ()
            offset, scale = (scalings[0].offset, scalings[0].scale) if scalings else (0, 1)
            x, y = (offset + scale * values[:, 0] for values in (targets, answers))
            line = ([x.min(), x.max()],) * 2
            self.plot.set_labels(tr("actual"), tr("predicted"))
        step = 1 + len(x) // MOST_DOTS
        self.target.setData(*line, pen=pen(colours.muted, 1, dashed=True))
        self.fit.setData(x[::step], y[::step], symbolBrush=faded(colours.accent, 0.6), **dots)
        self.miss.setVisible(False)
        self.plot.set_second_axis(None)
        self.plot.set_key([])
        return note
