"""Views that paint the weights on the screen themselves: as pictures, and as an autoencoder's codes."""

import math

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from neurodraw.core.messages import tr
from neurodraw.core.plot_data.hidden_codes import Codes, codes_of
from neurodraw.gui.pixels.images import image_of, paint_framed, weight_images
from neurodraw.gui.plots.base import PaintedView, small_font, write
from neurodraw.gui.theme import theme
from neurodraw.gui.training.session import TrainingSession

MARGIN = 8


class LiveView(PaintedView):
    """Repainted whenever the weights change."""

    def __init__(self, session: TrainingSession) -> None:
        super().__init__()
        self._document, self._preview = session.document, session.preview
        self._preview.sight_changed.connect(self.update)

    def _caption(self, painter: QPainter, text: str) -> QRectF:
        """Writes it at the bottom, and gives the room that is left."""
        painter.setFont(small_font())
        painter.setPen(theme.colours.muted)
        room = QRectF(self.rect()).adjusted(MARGIN, 2, -2, 0)
        flags = Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap
        painter.drawText(room, flags, text)
        return room.adjusted(0, 0, 0, -painter.boundingRect(room, flags, text).height() - 4)


class WeightsView(LiveView):
    def paint(self, painter: QPainter) -> None:
        room = self._caption(painter, tr("Each neuron's weights: blue is +, orange is −."))
        neurons, images = self._document.committed.network.neurons, {}
        if not self._preview.loading:
            images = weight_images(self._preview.probe, self._document.parameters)
        named = [(neuron.name, images[neuron.id]) for neuron in neurons if neuron.id in images]
        if not named:
            return
        line = painter.fontMetrics().height()
        cell, columns = max(
            (min(room.width() / across, room.height() / math.ceil(len(named) / across) - line + 6), across)
            for across in range(1, len(named) + 1)
        )
        left, side = room.center().x() - columns * cell / 2, cell - 6
        for place, (name, image) in enumerate(named):
            x, y = left + place % columns * cell + 3, room.top() + place // columns * (side + line)
            paint_framed(painter, QRectF(x, y, side, side), image)
            write(painter, QRectF(x, y + side, side, line), name, theme.colours.muted)


class CodesView(LiveView):
    @property
    def codes(self) -> Codes | None:
        probe, document = self._preview.probe, self._document
        if probe is None or self._preview.loading:
            return None
        return codes_of(probe, document.report.layers, document.parameters)

    def paint(self, painter: QPainter) -> None:
        if (codes := self.codes) is None:
            self._caption(
                painter, tr("The codes appear once a hidden layer joins the inputs to the outputs.")
            )
            return
        room = self._caption(painter, tr("A row for each pattern. The deeper the blue, the nearer to 1."))
        line, (rows, width) = painter.fontMetrics().height() + 4, codes.hidden.shape
        parts = {tr("input"): codes.inputs, tr("hidden code"): codes.hidden, tr("output"): codes.outputs}
        shares = np.array([codes.inputs.shape[1], 3 * width, codes.outputs.shape[1]])
        left, height = room.left(), min(room.height() - line, 30 * theme.scale * rows)
        spans = shares / shares.sum() * (room.width() - 2 * MARGIN)
        for (title, values), span in zip(parts.items(), spans.tolist(), strict=True):
            write(painter, QRectF(left, room.top(), span, line), title, theme.colours.muted)
            box = QRectF(left, room.top() + line, span, height)
            paint_framed(painter, box, image_of(0.7 * values, zoom=16))
            for (row, column), value in np.ndenumerate(values) if values is codes.hidden else ():
                cell = QRectF(
                    left + column * span / width, box.top() + row * height / rows, span / width, height / rows
                )
                write(painter, cell, f"{value:z.2f}", theme.colours.text)
            left += span + MARGIN
