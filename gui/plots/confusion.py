"""The confusion matrix: which class was taken for which."""

from functools import partial

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from neurodraw.core.messages import tr
from neurodraw.core.plot_data.probe import Probe, Sight
from neurodraw.gui.plots.base import PaintedView, small_font, write
from neurodraw.gui.theme import faded, theme

SMALLEST_TILE = 8
"""In pixels. Smaller cells have no gaps, and only those with a count are drawn."""
SMALLEST_TYPE = 7


def _write_count(painter: QPainter, box: QRectF, count: int, colour: str) -> None:
    """Whole or not at all: a number that is cut short reads as another."""
    font = small_font()
    while QFontMetricsF(font).horizontalAdvance(str(count)) > box.width():
        if font.pixelSize() <= SMALLEST_TYPE:
            return
        font.setPixelSize(font.pixelSize() - 1)
    painter.save()
    painter.setFont(font)
    painter.setPen(QColor(colour))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, str(count))
    painter.restore()


class ConfusionMatrix(PaintedView):
    def __init__(self) -> None:
        super().__init__()
        self.probe: Probe | None = None
        self.counts = np.zeros((0, 0), int)
        """[actual, predicted], on the test rows if there are any."""
        self._caption = ""
        self._square = QRectF()

    def show_probe(self, probe: Probe | None) -> None:
        self.probe = probe

    def show_sight(self, sight: Sight | None) -> None:
        assert self.probe
        self.counts = np.zeros((len(self.probe.prepared.class_names or ()),) * 2, int)
        tested = len(self.probe.test.targets) > 0
        rows = self.probe.test if tested else self.probe.train
        answers = (sight.test if tested else sight.train) if sight else None
        if answers is not None:
            np.add.at(self.counts, (rows.targets[:, 0].astype(int), answers.argmax(axis=1)), 1)
        caption = (
            tr("predicted (test points: {count})") if tested else tr("predicted (training points: {count})")
        )
        self._caption = caption.format(count=len(rows.targets))
        self.update()

    def describe(self, x: float, y: float) -> str:
        """The cell at this pixel. Among many classes, only this can name them."""
        names, square = self.probe and self.probe.prepared.class_names, self._square
        if not names or len(names) != len(self.counts) or not square.contains(x, y):
            return ""
        row, column = (
            min(int(offset / square.width() * len(names)), len(names) - 1)
            for offset in (y - square.top(), x - square.left())
        )
        text = tr("actual {actual}, predicted {predicted}").format(actual=names[row], predicted=names[column])
        return f"{text}: {self.counts[row, column]}"

    def paint(self, painter: QPainter) -> None:
        names = self.probe and self.probe.prepared.class_names
        if not names or len(names) != len(self.counts):
            return
        colours = theme.colours
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(small_font())
        metrics, line = painter.fontMetrics(), 1.4 * painter.fontMetrics().height()
        name_width = min(max(map(metrics.horizontalAdvance, names)) + 10, self.width() / 4)
        name_width *= self.height() - 2 * line - 8 >= len(names) * metrics.height()
        cell = min(self.width() - line - name_width - 8, self.height() - 2 * line - 8) / len(names)
        side = cell * len(names)
        left, top = (self.width() - side + line + name_width) / 2, (self.height() - side - 2 * line) / 2

        label = partial(write, painter, colour=colours.muted)
        label(QRectF(0, top + side + line, self.width(), line), self._caption)
        for index, name in enumerate(names if cell >= metrics.height() else ()):
            label(QRectF(left - name_width, top + index * cell, name_width - 4, cell), name)
            label(QRectF(left + index * cell, top + side, cell, line), name)
        shares = self.counts / np.maximum(self.counts.sum(axis=1, keepdims=True), 1)
        self._square, tiled = QRectF(left, top, side, side), cell >= SMALLEST_TILE
        if not tiled:
            painter.fillRect(self._square, QColor(colours.hover))
        for row, column in np.argwhere((self.counts > 0) | tiled).tolist():
            count, gap = self.counts[row, column], 1 if tiled else min(0, cell / 2 - 1)
            box = QRectF(left + column * cell, top + row * cell, cell, cell).adjusted(gap, gap, -gap, -gap)
            share, hue = float(shares[row, column]), colours.accent if row == column else colours.error
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(faded(hue, 0.15 + 0.8 * share) if count else QColor(colours.hover))
            painter.drawRoundedRect(box, cell / 14, cell / 14)
            if cell >= metrics.height():
                ink = "white" if share > 0.55 else colours.text if count else colours.muted
                _write_count(painter, box, count, ink)
        painter.save()
        painter.translate(left - name_width - line, top + side)
        painter.rotate(-90)
        label(QRectF(0, 0, side, line), tr("actual"))
        painter.restore()
