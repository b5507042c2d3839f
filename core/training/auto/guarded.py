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
FEWEST_TO_TELL_COPIES = 20


class GuardedStrategy(Strategy):
    @cached_property
    def _samples(self) -> Samples:
        samples = self._inner.samples
        return _without_copies(samples.take(~self._wild) if self._wild_rows else samples)

    @cached_property
    def _wild(self) -> np.ndarray:
        """The rows that would bend the whole fit. A bounded neuron makes a wild input harmless."""
        graph, samples = self.graph, self._inner.samples
        bounded = np.array([np.isfinite(ACTIVATIONS[name].bounds).all() for name in graph.activations])
        exposed = np.unique(graph.sources[(graph.sources < graph.input_count) & ~bounded[graph.targets]])
        return wild_rows(samples.inputs[:, exposed]) | wild_rows(samples.targets)

    @cached_property
    def _wild_rows(self) -> int:
        return int(self._wild.sum())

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


def _without_copies(samples: Samples) -> Samples:
    """A copy would vouch for its original when that is left out.

    Repeats are copies where they never disagree, and an input is too fine for them to be a coincidence.
    Repeats of a few settings are separate observations, and stay.
    """
    directions = np.random.default_rng(0).normal(size=samples.inputs.shape[1])
    keys = np.einsum("si,i->s", samples.inputs, directions)
    _, firsts, originals = np.unique(keys, return_index=True, return_inverse=True)
    if not FEWEST_TO_TELL_COPIES <= len(firsts) < len(samples):
        return samples
    distinct = samples.take(np.sort(firsts))
    agree = (samples.targets == samples.targets[firsts[originals]]).all()
    is_fine = any(2 * len(np.unique(column)) > len(distinct) for column in distinct.inputs.T)
    return distinct if agree and is_fine else samples
