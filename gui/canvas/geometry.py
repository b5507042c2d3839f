"""A placed network as arrays, for painting it and for finding what lies under the pointer."""

import copy
from collections.abc import Collection, Iterable
from functools import cached_property
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from neurodraw.core.network import routing
from neurodraw.core.network.layout import ROW_GAP, position
from neurodraw.core.network.model import Network
from neurodraw.gui.canvas.shapes import NAME_ROOM

MOST_CURVES = 1500
"""With more synapses than this, all are straight."""
DOTS_BELOW = 0.16
MOST_DETAILED = 150


class Geometry:
    """Neurons and synapses go by their place in the network's tuples."""

    def __init__(self, network: Network, earlier: "Geometry | None" = None) -> None:
        self.network = network
        self.index = {neuron.id: place for place, neuron in enumerate(network.neurons)}
        self.centres = np.array([position(n) for n in network.neurons], dtype=float).reshape(-1, 2)
        self.halves = np.array([routing.HALF_SIZES[n.kind] for n in network.neurons]).reshape(-1, 2)
        self.sources: np.ndarray
        self.targets: np.ndarray
        if earlier and earlier.network.synapses is network.synapses and earlier.index == self.index:
            self.sources, self.targets = earlier.sources, earlier.targets
        else:
            self.sources = np.array([self.index[s.source] for s in network.synapses], dtype=np.intp)
            self.targets = np.array([self.index[s.target] for s in network.synapses], dtype=np.intp)
        self.is_curved = len(network.synapses) <= MOST_CURVES
        self.curves = self._route(slice(None))

    def moved(self, neurons: np.ndarray, offset: np.ndarray) -> "Geometry":
        """A preview of a drag. Only the synapses of the moved neurons change course."""
        preview = copy.copy(self)
        preview.centres = self.centres + neurons[:, None] * offset
        preview.curves = self.curves.copy()
        touching = np.flatnonzero(self.touching(neurons))
        preview.curves[touching] = preview._route(touching)
        return preview

    def same_drawing(self, other: "Geometry") -> bool:
        return self.index == other.index and np.array_equal(self.curves, other.curves)

    def neuron_mask(self, neuron_ids: Iterable[str]) -> np.ndarray:
        mask = np.zeros(len(self.centres), dtype=bool)
        mask[[self.index[i] for i in neuron_ids if i in self.index]] = True
        return mask

    def synapse_mask(self, synapses: Collection[tuple[str, str]]) -> np.ndarray:
        size, index = len(self.centres), self.index
        wanted = [index[a] * size + index[b] for a, b in synapses if a in index and b in index]
        return np.isin(self.sources * size + self.targets, wanted)

    def touching(self, neurons: np.ndarray) -> np.ndarray:
        return np.asarray(neurons[self.sources] | neurons[self.targets])

    def ids(self, neurons: np.ndarray) -> frozenset[str]:
        return frozenset(self.network.neurons[i].id for i in np.flatnonzero(neurons))

    def centre(self, neuron_id: str) -> QPointF:
        return QPointF(*self.centres[self.index[neuron_id]])

    def port(self, neuron_id: str) -> QPointF:
        """Where synapses leave this neuron."""
        return self.centre(neuron_id) + QPointF(self.halves[self.index[neuron_id], 0], 0)

    @cached_property
    def bounds(self) -> QRectF:
        if not len(self.centres):
            return QRectF(0, -100, 420, 200)
        points = [self.centres - self.halves, self.centres + self.halves + (0, NAME_ROOM)]
        if self.is_curved:
            points.append(routing.points_at(self.curves, np.linspace(0, 1, 7)).reshape(-1, 2))
        corners = np.concatenate(points)
        return QRectF(QPointF(*corners.min(axis=0)), QPointF(*corners.max(axis=0)))

    @cached_property
    def dots_below(self) -> float:
        """The scale at which neurons turn into nameless dots: later, if few names stand far apart."""
        if len(self.centres) > MOST_DETAILED:
            return DOTS_BELOW
        rows = (sorted(position(n)[1] for n in ends) for ends in (self.network.inputs, self.network.outputs))
        pitch = min((lower - upper for ys in rows for upper, lower in pairwise(ys)), default=np.inf)
        return float(DOTS_BELOW / np.clip(pitch / ROW_GAP, 1, 2))

    def neurons_in(self, area: QRectF) -> np.ndarray:
        return _overlap(self.centres - self.halves, self.centres + self.halves, area)

    def synapses_near(self, area: QRectF) -> np.ndarray:
        """Those whose bounding box meets the area."""
        if self.is_curved:
            return _overlap(self.curves.min(axis=1), self.curves.max(axis=1), area)
        start, end = self.curves[:, 0], self.curves[:, 3]
        return _overlap(np.minimum(start, end), np.maximum(start, end), area)

    def synapses_in(self, area: QRectF) -> np.ndarray:
        """Those that cross the area."""
        near = self.synapses_near(area)
        course = routing.points_at(self.curves[near], np.linspace(0, 1, 25))
        low, high = np.minimum(course[:, 1:], course[:, :-1]), np.maximum(course[:, 1:], course[:, :-1])
        near[near] = _overlap(low, high, area).any(axis=1)
        return near

    def neuron_at(self, point: QPointF, slack: float) -> str | None:
        offsets = np.abs(self.centres - (point.x(), point.y()))
        hits = np.flatnonzero((offsets <= self.halves + slack).all(axis=1))[::-1]
        if not len(hits):
            return None
        return self.network.neurons[hits[np.argmin(np.linalg.norm(offsets[hits], axis=1))]].id

    def synapse_at(self, point: QPointF, slack: float) -> int | None:
        near = np.flatnonzero(self.synapses_near(QRectF(point, point).adjusted(-slack, -slack, slack, slack)))
        if not len(near):
            return None
        steps = np.linspace(0, 1, 17 if self.is_curved else 2)
        course = routing.points_at(self.curves[near], steps) @ np.array([1, 1j]) - complex(
            point.x(), point.y()
        )
        start, step = course[:, :-1], np.diff(course, axis=1)
        share = np.clip(-(start * step.conj()).real / np.maximum(np.abs(step) ** 2, 1e-9), 0, 1)
        distances = np.abs(start + share * step).min(axis=1)
        return int(near[distances.argmin()]) if distances.min() <= slack else None

    def _route(self, which: np.ndarray | slice) -> np.ndarray:
        route = routing.curved if self.is_curved else routing.straight
        return route(self.centres, self.halves, self.sources[which], self.targets[which])


def _overlap(low: np.ndarray, high: np.ndarray, area: QRectF) -> np.ndarray:
    across = (high[..., 0] >= area.left()) & (low[..., 0] <= area.right())
    return np.asarray(across & (high[..., 1] >= area.top()) & (low[..., 1] <= area.bottom()))
