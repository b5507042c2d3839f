"""Each neuron's response as a small picture: a curve over one feature, a heat map over two."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QObject, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from neurodraw.core.network.activations import LINEAR
from neurodraw.core.network.model import Network
from neurodraw.core.network.scores import logit
from neurodraw.core.probe import Probe, Sight
from neurodraw.gui.pixels.images import input_images, weight_images
from neurodraw.gui.plots.base import signed_colours, signed_levels
from neurodraw.gui.theme import Colours, theme
from neurodraw.gui.training.session import TrainingSession

MAX_NEURONS = 150
MAP_SIDE = 32
CURVE_POINTS = 32
CURVE_SIZE = 120, 88
FLAT = 0.02
"""A neuron that varies by less than this share of its value looks flatter and flatter."""
# The share of the picture's width and height that lies inside each shape.
CURVE_ROOM = {"input": (0.6, 0.5), "hidden": (0.8, 0.62), "output": (0.5, 0.36)}


class Responses(QObject):
    changed = Signal(object)

    def __init__(self, session: TrainingSession) -> None:
        super().__init__(session)
        self._session = session
        self.images: dict[str, QImage] = {}
        session.preview.sight_changed.connect(self._draw)
        session.preview.sketched.connect(self._draw)
        theme.changed.connect(self._draw)
        QTimer.singleShot(0, self, self._draw)  # After whoever made this has connected to it.

    def _draw(self) -> None:
        preview, network = self._session.preview, self._session.document.committed.network
        self.images = response_images(network, preview.probe, preview.sight, theme.colours)
        self.images |= input_images(preview.probe, preview.sketch)
        if not preview.loading:
            self.images |= weight_images(preview.probe, self._session.document.parameters)
        self.changed.emit(self.images)


@np.errstate(all="ignore")
def response_images(
    network: Network, probe: Probe | None, sight: Sight | None, colours: Colours
) -> dict[str, QImage]:
    if not probe or not sight or len(network.neurons) > MAX_NEURONS:
        return {}
    images, table = {}, signed_colours(0.8, colours)
    for neuron in network.neurons:
        if (values := sight.responses.get(neuron.id)) is None:
            continue
        if values.ndim == 1:
            images[neuron.id] = _curve(values, *CURVE_ROOM[neuron.kind], colours)
        else:
            is_score = bool(probe.prepared.class_names) and neuron.kind == "output"
            if is_score and neuron.function != LINEAR:
                values = logit(np, values, neuron.function, lone=True)
            images[neuron.id] = _heat_map(values, is_score, table)
    return images


def _heat_map(values: np.ndarray, is_score: bool, table: np.ndarray) -> QImage:
    stride = 2 if len(values) <= 2 * MAP_SIDE else 3
    values = values[::-stride, ::stride]
    values = np.tanh(values / 2) if is_score else values / max(1.0, np.abs(values).max())
    pixels = table.take(signed_levels(values), axis=0)
    return QImage(pixels.data, len(values), len(values), QImage.Format.Format_RGBX8888).copy()


def _curve(values: np.ndarray, room_x: float, room_y: float, colours: Colours) -> QImage:
    """Stretched to fill its room, as the next synapse may stretch it too. A faint line marks zero."""
    width, height = CURVE_SIZE
    values = values[:: len(values) // CURVE_POINTS]
    values = np.where(np.abs(values) < 1e300, values, 0)
    low, high = values.min(), values.max()
    stretch = height * room_y / (max(high - low, FLAT * max(-low, high)) or 1.0)
    zero = height / 2 + stretch * (low + high) / 2
    x = width / 2 + width * room_x * np.linspace(-0.5, 0.5, len(values))
    image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setPen(QPen(QColor(colours.border), 2))
        if abs(zero - height / 2) < 0.6 * height * room_y:
            painter.drawLine(QPointF(x[0], zero), QPointF(x[-1], zero))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(colours.accent), 3.6, c=Qt.PenCapStyle.RoundCap))
        painter.drawPath(pg.arrayToQPath(x, zero - stretch * values))
    return image
