"""Painting a network into any QPainter: the canvas, a thumbnail, or an exported figure."""

from collections.abc import Iterator, Mapping

import numpy as np
from PySide6.QtCore import QMarginsF, QRectF, QSizeF
from PySide6.QtGui import QImage, QPainter

from neurodraw.core.network.check import check
from neurodraw.core.network.layout import placed
from neurodraw.core.network.model import Network
from neurodraw.gui.canvas.geometry import Geometry
from neurodraw.gui.canvas.paint_neurons import NAME_WIDTH, paint_neurons
from neurodraw.gui.canvas.paint_notes import paint_notes
from neurodraw.gui.canvas.paint_synapses import paint_synapses
from neurodraw.gui.canvas.picture import Marks, Picture, spoiled_marks
from neurodraw.gui.theme import Colours, theme

LABELLED_MARGINS = QMarginsF(40, 12, 40, 12)
BARE_MARGINS = QMarginsF(6, 6, 6, -12)


def paint_steps(
    painter: QPainter, picture: Picture, area: QRectF, scale: float, only: Marks
) -> Iterator[None]:
    """Paints as it is iterated, so that a large network can be spread over several frames."""
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
    area = area.adjusted(-NAME_WIDTH / 2, -30, NAME_WIDTH / 2, 30)
    synapses = np.flatnonzero(only.synapses & picture.geometry.synapses_near(area))
    neurons = np.flatnonzero(only.neurons & picture.geometry.neurons_in(area))
    yield
    yield from paint_synapses(painter, picture, synapses, scale)
    yield from paint_neurons(painter, picture, neurons, scale)
    yield from paint_notes(painter, picture, area, scale)


def network_size(network: Network) -> QSizeF:
    """The size at which `paint_network` draws it at full scale."""
    return (Geometry(placed(network)).bounds + LABELLED_MARGINS).size()


def paint_network(
    painter: QPainter,
    rect: QRectF,
    network: Network,
    colours: Colours | None = None,
    labels: bool = True,
    responses: Mapping[str, QImage] | None = None,
) -> None:
    """Fit the whole network into `rect`, on whatever background is there."""
    geometry = Geometry(placed(network))
    everything = Marks.uniform(geometry, True)
    picture = Picture(
        geometry,
        np.array([synapse.weight for synapse in network.synapses], dtype=float),
        colours or theme.colours,
        spoiled=spoiled_marks(geometry, check(network)),
        selected=Marks.uniform(geometry, False),
        lit=everything,
        labels=labels,
        responses=responses or {},
    )
    bounds = geometry.bounds + (LABELLED_MARGINS if labels else BARE_MARGINS)
    scale = max(min(rect.width() / bounds.width(), rect.height() / bounds.height()), 1e-9)
    painter.save()
    painter.translate(QRectF(rect).center())
    painter.scale(scale, scale)
    painter.translate(-bounds.center())
    for _ in paint_steps(painter, picture, bounds, scale, everything):
        pass
    painter.restore()
