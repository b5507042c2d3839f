"""The numbers that are written beside neurons and on synapses. None covers another, a neuron or a name."""

from collections.abc import Iterable, Iterator

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from neurodraw.core.network import routing
from neurodraw.gui.canvas import shapes
from neurodraw.gui.canvas.paint_neurons import NAMES_ABOVE, name_box, paint_pill, pill_for, set_font
from neurodraw.gui.canvas.picture import Picture

NOTE_PIXELS = 11
SHARES = np.array([0.5, 0.4, 0.6, 0.32, 0.68, 0.25, 0.75, 0.18, 0.82, 0.12, 0.88])
"""Where on its synapse a number may stand, the best first."""
MOST_AVOIDED = 60
"""Among so few synapses, a number also keeps clear of the others, so that it is plain whose it is."""

Placed = tuple[QRectF, str, str | None]
"""A place, its text, and the neuron that it is about, if any."""


def paint_notes(painter: QPainter, picture: Picture, area: QRectF, scale: float) -> Iterator[None]:
    colours = picture.colours
    for place, text, neuron_id in placed_notes(painter, picture, area, scale):
        if neuron_id is None or not picture.notes_stand_out:
            paint_pill(painter, place, text, colours.background, colours.text, colours.border)
        elif picture.lit.neurons[picture.geometry.index[neuron_id]]:
            paint_pill(painter, place, text, colours.accent, "white", colours.accent)
        else:
            paint_pill(painter, place, text, colours.hover, colours.muted, colours.hover)
        yield


def placed_notes(painter: QPainter, picture: Picture, area: QRectF, scale: float) -> Iterator[Placed]:
    """Each takes the first of its places that is free, and is left out where there is none."""
    if scale <= NAMES_ABOVE or not (picture.neuron_notes or picture.synapse_notes):
        return
    geometry = picture.geometry
    taken = list(_neurons_and_names(painter, picture, area, scale))
    set_font(painter, NOTE_PIXELS, scale, picture.least_text)

    def first_free(places: Iterable[QRectF]) -> list[QRectF]:
        for place in places:
            if area.intersects(place) and not any(map(place.intersects, taken)):
                taken.append(place)
                return [place]
        return []

    lit_first = sorted(picture.neuron_notes.keys() & geometry.index.keys(), key=geometry.index.__getitem__)
    lit_first.sort(key=lambda neuron_id: not picture.lit.neurons[geometry.index[neuron_id]])
    for neuron_id in lit_first:
        text = picture.neuron_notes[neuron_id]
        for place in first_free(_around(picture, neuron_id, pill_for(painter, text))):
            yield place, text, neuron_id
    few = len(geometry.curves) <= MOST_AVOIDED
    courses = routing.points_at(geometry.curves, np.linspace(0, 1, 41)) if few else None
    for i, text in picture.synapse_notes.items():
        pill, points = pill_for(painter, text), routing.points_at(geometry.curves[i], SHARES)
        if courses is not None:
            reach = pill.width() / 2, pill.height() / 2
            crossing = (np.abs(courses - points[:, None, None]) < reach).all(axis=3).any(axis=2)
            points = points[np.argsort(np.delete(crossing, i, axis=1).sum(axis=1), kind="stable")]
        for place in first_free(pill.translated(x, y) for x, y in points.tolist()):
            yield place, text, None


def _neurons_and_names(painter: QPainter, picture: Picture, area: QRectF, scale: float) -> Iterator[QRectF]:
    geometry = picture.geometry
    for i in np.flatnonzero(geometry.neurons_in(area)).tolist():
        neuron = geometry.network.neurons[i]
        yield shapes.box(neuron.kind).translated(*geometry.centres[i])
        if picture.labels:
            yield name_box(painter, picture, neuron, scale).translated(*geometry.centres[i])


def _around(picture: Picture, neuron_id: str, pill: QRectF) -> Iterator[QRectF]:
    """Above it, or else beside it. An input has a free side, which comes first."""
    kind = picture.geometry.network.by_id[neuron_id].kind
    box, pill = shapes.box(kind), pill.translated(picture.geometry.centre(neuron_id))
    across = (box.right() + pill.width() / 2 + 2) * (-1 if kind == "input" else 1)
    up = box.top() - pill.height() / 2 - 1
    first = [(across, 0), (0, up)] if kind == "input" else [(0, up), (across, 0)]
    for x, y in (*first, (across, up / 2), (-across, 0), (-across, up / 2), (across, up)):
        yield pill.translated(x, y)
