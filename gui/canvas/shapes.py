"""The outline of each kind of neuron, and the little picture that it carries when it shows no response."""

from functools import cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath, QPolygonF

from neurodraw.core.engine.reference import NUMPY
from neurodraw.core.network.activations import ACTIVATIONS
from neurodraw.core.network.routing import HALF_SIZES

NAME_ROOM = 18.0
"""The height of the name under a neuron."""


def box(kind: str) -> QRectF:
    width, height = HALF_SIZES[kind]
    return QRectF(-width, -height, 2 * width, 2 * height)


@cache
def outline(kind: str) -> QPainterPath:
    path = QPainterPath()
    if kind == "input":
        path.addEllipse(box(kind))
    elif kind == "hidden":
        path.addRoundedRect(box(kind), 7, 7)
    else:
        width, height = HALF_SIZES[kind]
        path = _polyline([(-width, 0), (0, -height), (width, 0), (0, height)])
        path.closeSubpath()
    return path


@cache
def glyph(kind: str, activation: str | None) -> QPainterPath:
    """An arrow for an input, the activation's graph for a neuron that has one, Σ for a linear output."""
    if kind == "input":
        return _polyline([(-8, 0), (8, 0), (2, -6), (8, 0), (2, 6)])
    if activation not in ACTIVATIONS:
        return _polyline([(6, -8), (-6, -8), (1, 0), (-6, 8), (6, 8)])
    z = np.linspace(-4, 4, 49)
    values = np.asarray(ACTIVATIONS[activation].function(NUMPY, z)[0], dtype=float)
    heights = 10 - 20 * (values - values.min()) / np.ptp(values)
    size = 0.75 if kind == "output" else 1  # A diamond has less room.
    return _polyline((size * np.column_stack([z * 4.5, heights])).tolist())


def _polyline(points: list[tuple[float, float]]) -> QPainterPath:
    path = QPainterPath()
    path.addPolygon(QPolygonF([QPointF(x, y) for x, y in points]))
    return path
