"""Neurons with their responses and names, and the numbers that are written beside things."""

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

from neurodraw.core.network import routing
from neurodraw.core.network.model import Neuron
from neurodraw.gui.canvas import shapes
from neurodraw.gui.canvas.picture import DIMMED, Picture, faded

NAMES_ABOVE = 0.38
"""Scales at which detail is dropped."""
BESIDE_BELOW = 0.6
BESIDE_PIXELS = 11
NAME_WIDTH = 120
DOTS_AT_ONCE = 300
VALUES_INSIDE_ABOVE, VALUES_BESIDE_ABOVE = 0.46, 0.16
SHADES = 4
"""Of each sign, for dots."""


def paint_neurons(painter: QPainter, picture: Picture, which: np.ndarray, scale: float) -> Iterator[None]:
    """Paints as it is iterated, a little at a time."""
    if scale < picture.geometry.dots_below:
        yield from _dots(painter, picture, which, scale)
        return
    set_font(painter, 12, scale)
    view = painter.transform()
    for i in which.tolist():
        painter.translate(*picture.geometry.centres[i])
        _neuron(painter, picture, i, scale)
        painter.setOpacity(1)
        painter.setTransform(view)
        yield


def set_font(painter: QPainter, pixels: int, scale: float, bold: bool = False) -> None:
    """Text shrinks more slowly than the drawing, to stay legible."""
    font = painter.font()
    font.setPixelSize(round(pixels * min(max(1.0, 0.85 / scale), 1.5)))
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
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
        set_font(painter, 12, scale)
        room = box.width() * (0.76 if neuron.kind == "output" else 0.92)
        painter.setPen(QColor(picture.colours.text))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, _value_text(painter, value, room))
        painter.restore()
    elif scale > VALUES_BESIDE_ABOVE:
        painter.save()
        painter.scale(1 / scale, 1 / scale)
        set_font(painter, BESIDE_PIXELS - 1, 1)
        text, colours = _value_text(painter, value, 34), picture.colours
        pill = _pill(painter, text).adjusted(3, 2, -3, -2)
        away = box.right() * scale + 2 + pill.width() / 2
        pill.translate(-away if neuron.kind == "output" else away, 0)
        _paint_pill(painter, pill, text, colours.canvas, colours.text, colours.canvas)
        painter.restore()


def _value_text(painter: QPainter, value: float, room: float) -> str:
    """With as many digits as fit."""
    texts = [f"{value:z.{digits}f}" for digits in ((0,) if value % 1 == 0 else (2, 1, 0))]
    texts = [text.replace("-", "−") for text in (*texts, f"{value:.0e}".replace("e+0", "e"))]
    return next(
        (text for text in texts if QFontMetricsF(painter.font()).horizontalAdvance(text) <= room), "…"
    )


def _name(painter: QPainter, picture: Picture, neuron: Neuron, scale: float) -> None:
    """Under the neuron; or, far out, at full size beside an input or output, where a tall layer has room."""
    box = shapes.box(neuron.kind)
    if picture.names_beside and neuron.kind != "hidden" and scale < BESIDE_BELOW:
        painter.save()
        painter.scale(1 / scale, 1 / scale)
        set_font(painter, BESIDE_PIXELS, 1)
        metrics = QFontMetricsF(painter.font())
        name, edge = caption(picture, neuron, metrics), box.right() * scale + 5
        x = edge if neuron.kind == "output" else -edge - metrics.horizontalAdvance(name)
        painter.drawText(QPointF(x, metrics.capHeight() / 2), name)
        painter.restore()
    elif scale > NAMES_ABOVE:
        metrics = QFontMetricsF(painter.font())
        name = caption(picture, neuron, metrics)
        painter.drawText(
            QPointF(-metrics.horizontalAdvance(name) / 2, box.bottom() + 3 + metrics.ascent()), name
        )


def caption(picture: Picture, neuron: Neuron, metrics: QFontMetricsF) -> str:
    column = picture.columns.get(neuron.id, neuron.name)
    name = neuron.name[:200] if column == neuron.name else f"{neuron.name[:200]} ({column[:200]})"
    name = metrics.elidedText(" ".join(name.split()), Qt.TextElideMode.ElideMiddle, NAME_WIDTH)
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


def paint_notes(painter: QPainter, picture: Picture, area: QRectF, scale: float) -> Iterator[None]:
    if scale <= NAMES_ABOVE:
        return
    geometry, colours = picture.geometry, picture.colours
    set_font(painter, 11, scale)
    taken: list[QRectF] = []
    for neuron_id, text in picture.neuron_notes.items():
        if neuron_id in geometry.index and area.contains(centre := geometry.centre(neuron_id)):
            i = geometry.index[neuron_id]
            pill = _pill(painter, text)
            taken.append(pill.translated(centre - QPointF(0, geometry.halves[i, 1] + pill.height() / 2 - 3)))
            lit = picture.lit.neurons[i]
            inks = (colours.accent, "white") if lit else (colours.hover, colours.muted)
            _paint_pill(painter, taken[-1], text, *inks, edge=inks[0])
            yield
    # A synapse's number slides along it to a free place, and is left out where there is none.
    shares = np.array([0.5, 0.35, 0.65, 0.25, 0.75, 0.17, 0.83])
    for i, text in picture.synapse_notes.items():
        pill = _pill(painter, text)
        for x, y in routing.points_at(geometry.curves[i], shares).tolist():
            place = pill.translated(x, y)
            if area.intersects(place) and not any(map(place.intersects, taken)):
                taken.append(place)
                _paint_pill(painter, place, text, colours.background, colours.text, colours.border)
                break
        yield


def _pill(painter: QPainter, text: str) -> QRectF:
    size = QFontMetricsF(painter.font()).size(0, text)
    return QRectF(-size.width() / 2 - 5, -size.height() / 2 - 1, size.width() + 10, size.height() + 2)


def _paint_pill(painter: QPainter, place: QRectF, text: str, fill: str, ink: str, edge: str) -> None:
    painter.setPen(QPen(QColor(edge), 1))
    painter.setBrush(QColor(fill))
    painter.drawRoundedRect(place, 5, 5)
    painter.setPen(QColor(ink))
    painter.drawText(place, Qt.AlignmentFlag.AlignCenter, text)


def round_pen(colour: QColor, width: float) -> QPen:
    return QPen(colour, width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)
