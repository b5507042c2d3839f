"""One column of the profiler: the answer as that input varies, with a handle to drag."""

import math
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from neurodraw.core.tasks.model import Column
from neurodraw.gui.judging.case import on_step, round_step
from neurodraw.gui.plots.base import small_font, write
from neurodraw.gui.theme import faded, theme

INSET = 6
"""Room for the handle at either end."""
MOST_DOTS = 12
LEFT, RIGHT = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight


@dataclass(frozen=True, eq=False)
class Trace:
    column: Column
    whole: bool
    """The table has only whole numbers there."""
    values: np.ndarray
    answers: np.ndarray
    """[value, line]."""
    inks: list[str]
    """For each line."""
    handle: tuple[float, float]
    """The case's value, and the answer there."""
    handle_ink: str
    known: tuple[float, float] | None
    """The training range, if the case has left it."""
    margin: float | None
    heights: tuple[float, float]
    """The extent of the axis that all traces share."""


def plot_area(widget: QWidget) -> QRectF:
    """Between the name above and the range below."""
    line = 15 * theme.scale
    return QRectF(widget.rect()).adjusted(0, line + 1, 0, -line)


def height_in(area: QRectF, heights: tuple[float, float], answers: np.ndarray) -> np.ndarray:
    low, high = heights
    shares = np.clip((answers - low) / (high - low), -1, 2)
    return np.asarray(area.bottom() - INSET - shares * (area.height() - 2 * INSET))


class TraceView(QWidget):
    dragged = Signal(float)
    released = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.trace: Trace | None = None
        self.span = 0.0, 1.0
        """Of the horizontal axis. It keeps still under the pointer."""
        self.dragging = False
        self.setCursor(Qt.CursorShape.SizeHorCursor)

    def show_trace(self, trace: Trace) -> None:
        self.trace = trace
        if not self.dragging:
            low, high = float(trace.values[0]), float(trace.values[-1])
            self.span = (low - 0.5, high + 0.5) if trace.column.categories or low == high else (low, high)
        self.update()

    def x_of(self, values: np.ndarray) -> np.ndarray:
        low, high = self.span
        return np.asarray(INSET + (values - low) / ((high - low) or 1) * (self.width() - 2 * INSET))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.dragging = event.button() == Qt.MouseButton.LeftButton
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.dragging and self.trace:
            (low, high), categories = self.span, self.trace.column.categories
            value = low + (high - low) * (event.position().x() - INSET) / (self.width() - 2 * INSET)
            step = 1 if categories else round_step(low, high, self.trace.whole)
            low, high = (0, len(categories) - 1) if categories else (low, high)
            self.dragged.emit(min(max(on_step(value, step), low), high))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.dragging = False
        self.released.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (trace := self.trace):
            return
        colours, area = theme.colours, plot_area(self)
        with QPainter(self) as painter, np.errstate(all="ignore"):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(small_font())
            above = QRectF(0, 0, self.width(), area.top() - 1)
            write(painter, above, trace.column.name, colours.warning if trace.known else colours.text)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.canvas))
            painter.drawRoundedRect(area.adjusted(0, 0, 0, above.height() - 2), 4, 4)
            self._paint_range(painter, trace, QRectF(4, area.bottom() - 2, self.width() - 8, above.height()))
            painter.setClipRect(area)
            if trace.known:
                left, right = self.x_of(np.array(trace.known)).tolist()
                beyond = (0, left) if trace.handle[0] < trace.known[0] else (right, area.width() - right)
                box = QRectF(beyond[0], area.top(), beyond[1], area.height())
                painter.fillRect(box, faded(colours.warning, 0.16))
            self._paint_lines(painter, trace, area)
            self._paint_handle(painter, trace, area)

    def _paint_range(self, painter: QPainter, trace: Trace, box: QRectF) -> None:
        if not trace.column.categories:
            low, high = map(_brief, self.span)
            if painter.fontMetrics().horizontalAdvance(f"{low} {high}") <= box.width():
                write(painter, box, low, theme.colours.muted, LEFT)
                write(painter, box, high, theme.colours.muted, RIGHT)

    def _paint_lines(self, painter: QPainter, trace: Trace, area: QRectF) -> None:
        xs, known = self.x_of(trace.values), np.isfinite(trace.answers).all(axis=1)
        if trace.margin is not None and known.any():
            edges = trace.answers[known, 0] + [[trace.margin], [-trace.margin]]
            upper, lower = height_in(area, trace.heights, edges)
            band = pg.arrayToQPath(np.append(xs[known], xs[known][::-1]), np.append(upper, lower[::-1]))
            painter.fillPath(band, faded(trace.inks[0], 0.14))
        for ink, ys in zip(trace.inks, height_in(area, trace.heights, trace.answers).T, strict=True):
            # Between two categories there is nothing, so the line that joins them is faint.
            colour = faded(ink, 0.35 if trace.column.categories else 1)
            painter.strokePath(pg.arrayToQPath(xs, ys, "finite"), QPen(colour, 1.8 * theme.scale))
            if trace.column.categories and len(xs) <= MOST_DOTS:
                painter.setBrush(QColor(ink))
                for x, y in zip(xs[known].tolist(), ys[known].tolist(), strict=True):
                    painter.drawEllipse(QPointF(x, y), 2.6 * theme.scale, 2.6 * theme.scale)

    def _paint_handle(self, painter: QPainter, trace: Trace, area: QRectF) -> None:
        colours = theme.colours
        x = float(self.x_of(np.array(trace.handle[0])))
        y = float(height_in(area, trace.heights, np.array(trace.handle[1])))
        painter.setPen(QPen(faded(colours.muted, 0.6), 1, Qt.PenStyle.DashLine))
        painter.drawLine(QLineF(x, area.top(), x, area.bottom()))
        if math.isfinite(y):
            painter.setPen(QPen(QColor(colours.background), 1.5))
            painter.setBrush(QColor(trace.handle_ink))
            radius = (6 if self.dragging else 5) * theme.scale
            painter.drawEllipse(QPointF(x, y), radius, radius)


class SharedAxis(QWidget):
    """The ends of the traces' vertical axis, written once at the left."""

    def __init__(self) -> None:
        super().__init__()
        self._texts = "", ""
        self._beside: QWidget | None = None

    def show_heights(self, heights: tuple[float, float], percent: bool, beside: QWidget) -> None:
        self._texts = ("0%", "100%") if percent else (_brief(heights[0]), _brief(heights[1]))
        self._beside = beside
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._beside:
            with QPainter(self) as painter:
                painter.setFont(small_font())
                ends = height_in(plot_area(self._beside), (0, 1), np.arange(2))
                for text, y in zip(self._texts, ends.tolist(), strict=True):
                    write(painter, QRectF(0, y - 10, self.width(), 20), text, theme.colours.muted, RIGHT)


def _brief(value: float) -> str:
    return (f"{value:.0f}" if 100 <= abs(value) < 1e5 else f"{value:z.3g}").replace("-", "−")
