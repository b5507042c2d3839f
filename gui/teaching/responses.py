"""Each neuron's response as a small picture: a curve over one feature, a heat map over two."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QObject, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from neurodraw.core.network.activations import LINEAR
from neurodraw.core.network.class_scores import logit
from neurodraw.core.network.model import Network, Neuron
from neurodraw.core.network.routing import HALF_SIZES
from neurodraw.core.plot_data.probe import Probe, Sight
from neurodraw.gui.pixels.images import input_images, weight_images
from neurodraw.gui.plots.base import signed_colours, signed_levels
from neurodraw.gui.theme import Colours, theme
from neurodraw.gui.training.session import TrainingSession

MAX_NEURONS = 150
MAP_SIDE = 32
CURVE_POINTS = 32
CURVE_SIZE, LARGE_CURVE_SIZE = (120, 88), (300, 300)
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

    def enlarged(self, neuron_id: str) -> QImage | None:
        preview, network = self._session.preview, self._session.document.committed.network
        if not (preview.probe and preview.sight and neuron_id in network.by_id):
            return None
        if (values := preview.sight.responses.get(neuron_id)) is None:
            return None
        if values.ndim == 1:
            return _curve(values, 0.94, 0.9, theme.colours, LARGE_CURVE_SIZE, len(values))
        table = signed_colours(0.8, theme.colours)
        return _heat_map(_levels(values, network.by_id[neuron_id], preview.probe), table)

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
            stride = 2 if len(values) <= 2 * MAP_SIDE else 3
            levels = _levels(values[::stride, ::stride], neuron, probe)
            # A shape that is wider than high shows the middle of the map, so that a circle stays round.
            width, height = HALF_SIZES[neuron.kind]
            cut = round(len(levels) * (1 - height / width) / 2)
            images[neuron.id] = _heat_map(levels[cut : len(levels) - cut], table)
    return images


@np.errstate(all="ignore")
def _levels(values: np.ndarray, neuron: Neuron, probe: Probe) -> np.ndarray:
    if not (probe.prepared.class_names and neuron.kind == "output"):
        return signed_levels(values / max(1.0, np.abs(values).max()))
    scores = values if neuron.function == LINEAR else logit(np, values, neuron.function, lone=True)
    return signed_levels(np.tanh(scores / 2))


def _heat_map(levels: np.ndarray, table: np.ndarray) -> QImage:
    pixels = table.take(levels[::-1], axis=0)
    return QImage(pixels.data, levels.shape[1], len(levels), QImage.Format.Format_RGBX8888).copy()


@np.errstate(all="ignore")
def _curve(
    values: np.ndarray,
    room_x: float,
    room_y: float,
    colours: Colours,
    size: tuple[int, int] = CURVE_SIZE,
    points: int = CURVE_POINTS,
) -> QImage:
    """Stretched to fill its room, as the next synapse may stretch it too. A faint line marks zero."""
    width, height = size
    values = values[:: len(values) // points]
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
