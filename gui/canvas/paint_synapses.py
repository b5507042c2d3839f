"""Synapses: blue for a positive weight, orange for a negative one, heavier as it grows."""

from collections.abc import Iterator
from itertools import starmap

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from neurodraw.core.network import routing
from neurodraw.gui.canvas.geometry import MOST_CURVES
from neurodraw.gui.canvas.picture import DIMMED, Picture
from neurodraw.gui.theme import faded

POSITIVE, NEGATIVE, UNSET, SPOILED, SELECTED = range(5)
HAIRLINES_AT_ONCE = 200
ARROW_LENGTH = 7.0
MOST_ARROWS = 300


def curve_path(points: list[float]) -> QPainterPath:
    path = QPainterPath(QPointF(points[0], points[1]))
    path.cubicTo(*points[2:])
    return path


def paint_synapses(painter: QPainter, picture: Picture, which: np.ndarray, scale: float) -> Iterator[None]:
    """Paints as it is iterated, a little at a time."""
    if not len(which):
        return
    colours, weights = picture.colours, picture.weights[which]
    inks = (colours.positive, colours.negative, colours.muted, colours.error, colours.accent)
    kinds = np.select(
        [picture.spoiled.synapses[which], weights > 0, weights < 0], [SPOILED, POSITIVE, NEGATIVE], UNSET
    )
    strengths = routing.strengths(picture.weights, 1.5 if picture.geometry.is_curved else 1e-9)
    strengths = np.where(kinds == SPOILED, 0.4, strengths[which])
    lit = picture.lit.synapses[which]
    order = np.argsort(strengths + lit + 2 * picture.selected.synapses[which], kind="stable")
    which, kinds, strengths, lit = which[order], kinds[order], strengths[order], lit[order]
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if picture.geometry.is_curved or (len(which) <= MOST_CURVES // 5 and scale > 0.3):
        yield from _strokes(painter, picture, which, [inks[kind] for kind in kinds], strengths, scale)
        return

    # A crowd: hairlines, batched by pen, and fainter the more of them there are.
    kinds[picture.selected.synapses[which]] = SELECTED
    crowd = min(1.0, 20 / max(picture.lit.synapses.sum(), 1) ** 0.5)
    opacities = np.where(lit, crowd * (0.12 + 1.2 * strengths**2), 0.06)
    opacities[kinds >= SPOILED] = 0.8
    lines = picture.geometry.curves[which][:, ::3].reshape(-1, 4)
    # Of those that are dimmed, only the strongest: thousands would add up to a haze over the lit ones.
    for start in range(max(0, int((~lit).sum()) - MOST_CURVES), len(which), HAIRLINES_AT_ONCE):
        batch = slice(start, start + HAIRLINES_AT_ONCE)
        for kind in np.unique(kinds[batch]):
            alike = kinds[batch] == kind
            painter.setPen(QPen(faded(inks[kind], min(1.0, 0.012 + opacities[batch][alike].mean())), 0))
            painter.drawLines(list(starmap(QLineF, lines[batch][alike].tolist())))
        yield


def _strokes(
    painter: QPainter,
    picture: Picture,
    which: np.ndarray,
    inks: list[str],
    strengths: np.ndarray,
    scale: float,
) -> Iterator[None]:
    curves = picture.geometry.curves[which].reshape(-1, 8).tolist()
    crowd = min(1.0, (60 / len(picture.weights)) ** 0.3)
    for i, points, ink, strength in zip(which.tolist(), curves, inks, strengths.tolist(), strict=True):
        path = curve_path(points)
        width = max(1 + 3.4 * strength * crowd, 1 / scale)
        if picture.selected.synapses[i]:
            painter.strokePath(path, QPen(faded(picture.colours.accent, 0.3), width + 8 / max(scale, 0.5)))
        spoiled, synapse = picture.spoiled.synapses[i], picture.geometry.network.synapses[i]
        opacity = (0.9 if spoiled else 0.45 + 0.5 * strength) * (1 if picture.lit.synapses[i] else DIMMED)
        pen = QPen(faded(ink, opacity), width)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        # Dashes and dots say the same as the colours, for those who cannot tell red from orange.
        if spoiled or synapse.frozen:
            pen.setDashPattern([3, 2] if spoiled else [1, 1.2])
        painter.strokePath(path, pen)
        if len(which) <= MOST_ARROWS and scale > 0.3:
            # Synapses that arrive level share a tip; one colour for it keeps it clean.
            shared = points[5] == points[7] and points[4] < points[6] and not spoiled
            tip = faded(picture.colours.muted if shared else ink, 1 if picture.lit.synapses[i] else DIMMED)
            paint_arrow(painter, QPointF(*points[4:6]), QPointF(*points[6:]), tip)
        yield


def paint_arrow(painter: QPainter, origin: QPointF, tip: QPointF, colour: QColor) -> None:
    back = QLineF(tip, origin)
    if back.length() > 0:
        back.setLength(ARROW_LENGTH)
        side = QPointF(back.dy(), -back.dx()) * 0.6
        path = QPainterPath(tip)
        path.lineTo(back.p2() + side)
        path.lineTo(back.p2() - side)
        painter.fillPath(path, colour)
