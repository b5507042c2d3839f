"""Neurons with their responses and names."""

import math
from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QFont,
    QFontMetricsF,
    QImage,
    QPaintEngine,
    QPainter,
    QPainterPath,
    QPen,
    QTransform,
)

from neurodraw.core.network.binding import is_unnamed
from neurodraw.core.network.layout import ROW_GAP
from neurodraw.core.network.model import Neuron
from neurodraw.gui.canvas import shapes
from neurodraw.gui.canvas.picture import DIMMED, Picture
from neurodraw.gui.theme import faded

NAMES_ABOVE = 0.38
"""Scales at which detail is dropped."""
BESIDE_BELOW = 0.6
BESIDE_PIXELS = 11
NAME_PIXELS, LARGEST_TEXT = 12, 22
NAME_WIDTH = 120
NAME_WIDTH_BESIDE = 180
DOTS_AT_ONCE = 300
VALUES_INSIDE_ABOVE, VALUES_BESIDE_ABOVE = 0.46, 0.16
SHADES = 4
"""Of each sign, for dots."""


def paint_neurons(painter: QPainter, picture: Picture, which: np.ndarray, scale: float) -> Iterator[None]:
    """Paints as it is iterated, a little at a time."""
    if scale < picture.geometry.dots_below:
        yield from _dots(painter, picture, which, scale)
        return
    view = painter.transform()
    for i in which.tolist():
        painter.translate(*picture.geometry.centres[i])
        _neuron(painter, picture, i, scale)
        painter.setOpacity(1)
        painter.setTransform(view)
        yield


def set_font(painter: QPainter, pixels: int, scale: float, least: float = 0) -> None:
    """Text shrinks more slowly than the drawing, and not below `least` on screen while it fits a row."""
    font = painter.font()
    font.setPixelSize(round(max(pixels * min(max(1.0, 0.85 / scale), 1.5), min(least / scale, LARGEST_TEXT))))
    font.setWeight(QFont.Weight.Medium if least else QFont.Weight.Normal)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    painter.setFont(font)


def _neuron(painter: QPainter, picture: Picture, i: int, scale: float) -> None:
    colours, neuron = picture.colours, picture.geometry.network.neurons[i]
    outline, box = shapes.outline(neuron.kind), shapes.box(neuron.kind)
    spoiled, selected = picture.spoiled.neurons[i], picture.selected.neurons[i]
    if selected:
        painter.strokePath(outline, round_pen(faded(colours.accent, 0.28), 11))
    painter.fillPath(outline, QColor(colours.error_soft if spoiled else colours.background))
    painter.setOpacity(1 if picture.lit.neurons[i] else DIMMED + 0.1)
    response = picture.responses.get(neuron.id)
    if neuron.id in picture.values and not spoiled:
        _value(painter, picture, neuron, scale)
    elif response is not None and not spoiled:
        _response(painter, response, outline, box)
    elif scale > 0.25:
        ink = QColor(colours.error if spoiled else colours.muted)
        painter.strokePath(shapes.glyph(neuron.kind, neuron.activation), round_pen(ink, 1.8))
    ink = QColor(colours.error if spoiled else colours.accent if selected else colours.text)
    pen = round_pen(ink, max(2 if selected or spoiled else 1.4, 1 / scale))
    if spoiled:
        pen.setDashPattern([2.5, 2.5])
    painter.strokePath(outline, pen)
    is_pixel = response is not None and response.width() == 1  # Its place in the grid names it.
    if picture.labels and (not is_pixel or selected):
        painter.setPen(QColor(colours.error if spoiled else colours.text))
        _name(painter, picture, neuron, scale)


def _response(painter: QPainter, image: QImage, outline: QPainterPath, box: QRectF) -> None:
    if painter.paintEngine().type() == QPaintEngine.Type.SVG:  # Which cannot stretch a brush.
        painter.save()
        painter.setClipPath(outline)
        painter.drawImage(box, image)
        painter.restore()
    else:
        brush = QBrush(image)
        stretch = box.width() / image.width(), box.height() / image.height()
        brush.setTransform(QTransform(stretch[0], 0, 0, stretch[1], box.left(), box.top()))
        painter.fillPath(outline, brush)


def _glow(picture: Picture, value: float, strongest: float) -> QColor:
    """The synapses' colours for sign, at their fullest from 1 on."""
    colour = picture.colours.negative if value < 0 else picture.colours.positive
    return faded(colour, strongest * min(abs(value), 1) if math.isfinite(value) else 0)


def _value(painter: QPainter, picture: Picture, neuron: Neuron, scale: float) -> None:
    value, box = picture.values[neuron.id], shapes.box(neuron.kind)
    painter.fillPath(shapes.outline(neuron.kind), _glow(picture, value, 0.55))
    if scale > VALUES_INSIDE_ABOVE:
        painter.save()
        set_font(painter, NAME_PIXELS, scale, 0.8 * picture.least_text)
        room = box.width() * (0.76 if neuron.kind == "output" else 0.92)
        painter.setPen(QColor(picture.colours.text))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, _value_text(painter, value, room))
        painter.restore()
    elif scale > VALUES_BESIDE_ABOVE:
        painter.save()
        painter.scale(1 / scale, 1 / scale)
        set_font(painter, BESIDE_PIXELS - 1, 1)
        text, colours = _value_text(painter, value, 34), picture.colours
        pill = pill_for(painter, text).adjusted(3, 2, -3, -2)
        away = box.right() * scale + 2 + pill.width() / 2
        pill.translate(-away if neuron.kind == "output" else away, 0)
        paint_pill(painter, pill, text, colours.canvas, colours.text, colours.canvas)
        painter.restore()


def _value_text(painter: QPainter, value: float, room: float) -> str:
    """With as many digits as fit."""
    texts = [f"{value:z.{digits}f}" for digits in ((0,) if value % 1 == 0 else (2, 1, 0))]
    texts = [text.replace("-", "−") for text in (*texts, f"{value:.0e}".replace("e+0", "e"))]
    return next(
        (text for text in texts if QFontMetricsF(painter.font()).horizontalAdvance(text) <= room), "…"
    )


def name_box(painter: QPainter, picture: Picture, neuron: Neuron, scale: float) -> QRectF:
    """Under the neuron; or, far out, beside an input or output, where a tall layer has room.

    About the neuron's centre, and empty where no name is written. Leaves the painter with the name's font.
    """
    box, beside = shapes.box(neuron.kind), _is_named_beside(picture, neuron, scale)
    if beside:
        pixels = min(max(BESIDE_PIXELS, picture.least_text), max(BESIDE_PIXELS, 0.8 * ROW_GAP * scale))
        set_font(painter, round(pixels / scale), 1)
    elif scale > NAMES_ABOVE:
        set_font(painter, NAME_PIXELS, scale, picture.least_text)
    else:
        return QRectF()
    metrics = QFontMetricsF(painter.font())
    width = metrics.horizontalAdvance(caption(picture, neuron, metrics, beside))
    height = metrics.ascent() * 1.1
    if not beside:
        return QRectF(-width / 2, box.bottom() + 1, width, height)
    edge = box.right() + 5 / scale
    return QRectF(edge if neuron.kind == "output" else -edge - width, -height / 2, width, height)


def _is_named_beside(picture: Picture, neuron: Neuron, scale: float) -> bool:
    return picture.names_beside and neuron.kind != "hidden" and scale < BESIDE_BELOW


def _name(painter: QPainter, picture: Picture, neuron: Neuron, scale: float) -> None:
    if place := name_box(painter, picture, neuron, scale):
        name = caption(
            picture, neuron, QFontMetricsF(painter.font()), _is_named_beside(picture, neuron, scale)
        )
        painter.drawText(QPointF(place.left(), place.top() + 0.84 * place.height()), name)


def caption(picture: Picture, neuron: Neuron, metrics: QFontMetricsF, beside: bool = False) -> str:
    """A port with no name of its own goes by its column."""
    name = picture.columns.get(neuron.id, neuron.name)[:200]
    if name != neuron.name[:200] and not is_unnamed(neuron):
        name = f"{neuron.name[:200]} ({name})"
    width = (NAME_WIDTH_BESIDE if beside else NAME_WIDTH) * max(1, metrics.height() / 20)
    name = metrics.elidedText(" ".join(name.split()), Qt.TextElideMode.ElideMiddle, width)
    return f"{name}: {picture.answers[neuron.id]}" if neuron.id in picture.answers else name


def _dots(painter: QPainter, picture: Picture, which: np.ndarray, scale: float) -> Iterator[None]:
    colours = picture.colours
    inks = [*map(QColor, (colours.accent, colours.error, colours.muted)), faded(colours.muted, DIMMED)]
    marks = picture.selected, picture.spoiled, picture.lit
    kinds = np.select([mark.neurons[which] for mark in marks], [0, 1, 2], 3)
    if picture.values:
        neurons = picture.geometry.network.neurons
        values = np.array([picture.values.get(neurons[i].id, 0) for i in which.tolist()])
        shades = np.round(SHADES * np.nan_to_num(values).clip(-1, 1)).astype(int)
        kinds = np.where(kinds == 2, np.where(shades, len(inks) + SHADES + shades, 3), kinds)
        inks += [_glow(picture, shade / SHADES, 1) for shade in range(-SHADES, SHADES + 1)]
    for kind in np.unique(kinds)[::-1].tolist():
        # Many neurons may fall on one pixel.
        pixels = np.round(picture.geometry.centres[which[kinds == kind]] * scale) @ np.array([1, 1j])
        points = np.unique(pixels) / scale
        painter.setPen(round_pen(inks[kind], max(50, (7 if kind == 0 else 4) / scale)))
        for start in range(0, len(points), DOTS_AT_ONCE):
            painter.drawPoints(
                [QPointF(z.real, z.imag) for z in points[start : start + DOTS_AT_ONCE].tolist()]
            )
            yield


def pill_for(painter: QPainter, text: str) -> QRectF:
    metrics = QFontMetricsF(painter.font())
    size, height = metrics.size(0, text), metrics.ascent() + 4
    return QRectF(-size.width() / 2 - 5, -height / 2, size.width() + 10, height)


def paint_pill(painter: QPainter, place: QRectF, text: str, fill: str, ink: str, edge: str) -> None:
    painter.setPen(QPen(QColor(edge), 1))
    painter.setBrush(QColor(fill))
    painter.drawRoundedRect(place, 5, 5)
    painter.setPen(QColor(ink))
    painter.drawText(place, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)


def round_pen(colour: QColor, width: float) -> QPen:
    return QPen(colour, width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)
