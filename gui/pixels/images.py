"""Pixels and weights as images in the window's colours for sign."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from neurodraw.core.plot_data.probe import Probe
from neurodraw.core.plot_data.weight_pictures import weight_pictures
from neurodraw.core.tasks.model import DigitsTask
from neurodraw.core.tasks.port_coding import Copied
from neurodraw.gui.plots.base import signed_colours, signed_levels
from neurodraw.gui.theme import theme


def image_of(values: np.ndarray, zoom: int = 1) -> QImage:
    """[row, column] from −1 to 1. Zoomed, its pixels stay sharp under a painter that smooths."""
    pixels = signed_colours(1).take(signed_levels(values).repeat(zoom, 0).repeat(zoom, 1), axis=0)
    return QImage(pixels.data, pixels.shape[1], len(pixels), QImage.Format.Format_RGBX8888).copy()


def paint_framed(painter: QPainter, box: QRectF, image: QImage) -> None:
    painter.drawImage(box, image)
    painter.setPen(QColor(theme.colours.border))
    painter.drawRect(box)


@np.errstate(all="ignore")
def weight_images(probe: Probe | None, parameters: np.ndarray) -> dict[str, QImage]:
    """Each at its own full contrast. Empty for a task that is not of pictures."""
    if not (probe and probe.graph and isinstance(probe.task, DigitsTask)):
        return {}
    pictures = weight_pictures(probe.graph, probe.prepared.coder, probe.complete(parameters))
    return {key: image_of(values / (np.abs(values).max() or 1), zoom=6) for key, values in pictures.items()}


def input_images(probe: Probe | None, sketch: np.ndarray | None) -> dict[str, QImage]:
    """One pixel for each input: of the picture on the pad, or else of an average 3."""
    if not (probe and isinstance(probe.task, DigitsTask)) or probe.misfit:
        return {}
    prepared = probe.prepared
    if sketch is None:
        sketch = prepared.data.feature_values[prepared.data.target_values[:, 0] == 3].mean(axis=0)
    strip = image_of(np.atleast_2d(sketch))
    pairs = zip(prepared.network.inputs, prepared.coder.sources, strict=True)
    return {neuron.id: strip.copy(s.feature, 0, 1, 1) for neuron, s in pairs if isinstance(s, Copied)}
