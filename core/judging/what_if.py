"""One case put to a network: its answer, every neuron's value, and the answer as each column varies."""

from dataclasses import dataclass

import numpy as np

from neurodraw.core.engine.reference import forward_graph
from neurodraw.core.network.model import Network
from neurodraw.core.pipeline.prediction import Predictor
from neurodraw.core.pipeline.usual_rows import typical_row
from neurodraw.core.project import Project
from neurodraw.core.tasks.port_coding import Copied

STEPS = 61
SPREADS_SHOWN = 2
"""To each side of the mean, where only the scaling tells of a column's range."""
ROWS_FOR_A_MEDIAN = 5000


@dataclass(frozen=True, eq=False)
class Curve:
    """The answer as one column varies and the others stay."""

    values: np.ndarray
    """Of the column, rising; for a text column, each category's index."""
    answers: np.ndarray
    """[value, target], or [value, class] probabilities."""


class WhatIf:
    """For any network with weights. A point has a value for each of `columns`; a category is its index."""

    def __init__(self, subject: Project | Network, features: np.ndarray | None = None) -> None:
        """`features` are [row, column] of the training rows, if they are at hand."""
        self.predictor = Predictor(subject, compiled=False)
        self.encoding = self.predictor.encoding
        self.columns = self.encoding.features
        sources = enumerate(self.predictor.coder.sources)
        self._copies = {source.feature: neuron for neuron, source in sources if isinstance(source, Copied)}
        self.ranges = [self._range(place, features) for place in range(len(self.columns))]
        """What each column's curve spans."""
        self.start = self._start(features)
        """A typical point."""

    def answer(self, point: np.ndarray) -> np.ndarray:
        """For each target, or each class's probability."""
        return np.asarray(self.predictor.answers(np.array([point], float))[0])

    def neuron_values(self, point: np.ndarray) -> dict[str, float]:
        """By id, as the neurons hold them: inputs and outputs are scaled."""
        graph, inputs = self.predictor.graph, self.predictor.coder.encode(np.array([point], float))
        values = forward_graph(graph, self.predictor.parameters, inputs)[1, :, 0]
        return dict(zip(graph.ids, values.tolist(), strict=True))

    def curves(self, point: np.ndarray, places: list[int] | None = None) -> list[Curve]:
        """For the columns at `places`, or all. A curve reaches out to a point that is beyond its range."""
        grids = {
            place: self._grid(place, point[place])
            for place in (range(len(self.columns)) if places is None else places)
        }
        ends = np.cumsum([0, *map(len, grids.values())])
        rows = np.tile(np.asarray(point, float), (ends[-1], 1))
        for start, (place, grid) in zip(ends, grids.items(), strict=False):
            rows[start : start + len(grid), place] = grid
        return list(map(Curve, grids.values(), np.split(self.predictor.answers(rows), ends[1:-1])))

    def _grid(self, place: int, value: float) -> np.ndarray:
        if categories := self.columns[place].categories:
            return np.arange(len(categories), dtype=float)
        low, high = self.ranges[place]
        return np.linspace(min(low, value), max(high, value), STEPS)

    def _range(self, place: int, features: np.ndarray | None) -> tuple[float, float]:
        if categories := self.columns[place].categories:
            return 0.0, len(categories) - 1.0
        if known := self.predictor.ranges[place]:
            return known
        if features is not None and len(features):
            return float(features[:, place].min()), float(features[:, place].max())
        coder = self.predictor.coder
        if (neuron := self._copies.get(place)) is None:
            return -1.0, 1.0
        offset, scale = float(coder.input_offsets[neuron]), abs(float(coder.input_scales[neuron]))
        reach = SPREADS_SHOWN * scale if self.encoding.is_scaled else 1
        return offset - reach, offset + reach

    def _start(self, features: np.ndarray | None) -> np.ndarray:
        if features is not None and len(features):
            return np.array([self._typical(place, features) for place in range(len(self.columns))])
        spans = zip(self.columns, self.predictor.ranges, strict=True)
        told = [bool(column.categories or ends) for column, ends in spans]
        return np.where(told, typical_row(self.predictor), np.mean(self.ranges, axis=1))

    def _typical(self, place: int, features: np.ndarray) -> float:
        values = features[:: len(features) // ROWS_FOR_A_MEDIAN + 1, place]
        if self.columns[place].categories:
            return float(np.bincount(values.astype(int)).argmax())
        return float(np.quantile(values, 0.5, method="lower"))  # A value that occurs, so 0 or 1 for a flag.
