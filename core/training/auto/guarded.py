"""What the guards against noise share: rows with a wild cell, and the answer where there is no pattern."""

from functools import cached_property

import numpy as np

from neurodraw.core.network.activations import ACTIVATIONS
from neurodraw.core.tasks.holdout import FEWEST_ROWS_TO_SPLIT
from neurodraw.core.tasks.split import Samples
from neurodraw.core.tasks.wild_cells import wild_rows
from neurodraw.core.training.strategy import Strategy

NO_PATTERN = 0.9
"""A fit that keeps this share of a constant's error has found next to nothing."""
WORTH_FITTING = 0.15
"""A pattern that makes this share of a network's misses is worth another attempt."""


class GuardedStrategy(Strategy):
    @cached_property
    def _samples(self) -> Samples:
        """Without the rows that would bend the whole fit. A bounded neuron makes a wild input harmless."""
        graph, samples = self.graph, self._inner.samples
        bounded = np.array([np.isfinite(ACTIVATIONS[name].bounds).all() for name in graph.activations])
        exposed = np.unique(graph.sources[(graph.sources < graph.input_count) & ~bounded[graph.targets]])
        wild = wild_rows(samples.inputs[:, exposed]) | wild_rows(samples.targets)
        return samples.take(~wild) if wild.any() else samples

    @property
    def _wild_rows(self) -> int:
        return len(self._inner.samples) - len(self._samples)

    @property
    def _is_a_sketch(self) -> bool:
        """So few rows prove nothing either way, and whoever typed them does not want a flat line."""
        return len(self._split.train) + len(self._split.test) < FEWEST_ROWS_TO_SPLIT

    def _default_tolerance(self) -> float | None:
        return None  # An exact fit of noise must not win the run.

    def _constant(self, parameters: np.ndarray) -> np.ndarray | None:
        """These parameters with outputs that give the average answer, if the network is free to."""
        graph, targets = self.graph, self._samples.targets
        into_outputs = graph.in_last_layer & graph.is_weight
        biases = graph.biases[-graph.output_count :]
        is_free = graph.trainable[into_outputs].all() and graph.trainable[biases].all()
        if self._is_a_sketch or not is_free or not graph.linear_outputs:
            return None
        constant, average = parameters.copy(), targets.mean(axis=0)
        if self._split.classifies:
            average = np.clip(average, 1e-9, 1 - 1e-9)
            average = np.log(average / (1 - average) if graph.output_count == 1 else average)
        constant[into_outputs], constant[biases] = 0, average
        return constant
