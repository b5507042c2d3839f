"""What the guards against noise share: rows with a wild cell, and the answer where there is no pattern."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from neurodraw.core.network.activations import ACTIVATIONS
from neurodraw.core.tasks.holdout import FEWEST_ROWS_TO_SPLIT, FEWEST_UNITS
from neurodraw.core.tasks.split import Samples, Units, count_distinct
from neurodraw.core.tasks.wild_cells import wild_rows
from neurodraw.core.training.auto.fold_rankings import Fold
from neurodraw.core.training.optimisers.start import start_population
from neurodraw.core.training.strategy import Strategy

NO_PATTERN = 0.9
"""A fit that keeps this share of a constant's error has found next to nothing."""
FEWEST_TO_TELL_COPIES = 20
RARE_REPEATS = 0.1


class GuardedStrategy(Strategy):
    @cached_property
    def _samples(self) -> Samples:
        train = self._split.train
        samples = replace(self._inner.samples, units=None if _is_a_curve_in_time(train) else train.units)
        samples = _with_repeats_apart(samples.take(~self._wild) if self._wild_rows else samples)
        too_few = samples.units and samples.units.count < FEWEST_UNITS
        return replace(samples, units=None) if too_few else samples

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

    def _rehearsed(self, held: np.ndarray, starts: np.ndarray) -> Fold:
        fitted = self._samples.take(~held)
        settings = self._inner_settings(starts, fitted)
        return Fold(
            self._samples.take(held), start_population(self._inner.objective(fitted), starts, settings)
        )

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


def _is_a_curve_in_time(samples: Samples) -> bool:
    """The inputs only tell the time. No fit could guess a missing stretch, and the curve is wanted."""
    if not (samples.units and samples.units.in_time):
        return False
    order = np.argsort(samples.units.numbers, kind="stable")
    steps = (np.diff(column[order]) for column in samples.inputs.T)
    return all((step >= 0).all() or (step <= 0).all() for step in steps)


def _with_repeats_apart(samples: Samples) -> Samples:
    """A copy would vouch for its original when that is left out.

    Repeats are copies where they never disagree, and an input is too fine for them to be a coincidence.
    Where some disagree they are measurements made again, which stay but are left out together.
    Repeats of a few settings are separate observations, and stay.
    """
    directions = np.random.default_rng(0).normal(size=samples.inputs.shape[1])
    keys = np.einsum("si,i->s", samples.inputs, directions)
    _, firsts, originals = np.unique(keys, return_index=True, return_inverse=True)
    if not FEWEST_TO_TELL_COPIES <= len(firsts) < len(samples):
        return samples
    distinct = np.sort(firsts)
    agree = (samples.targets == samples.targets[firsts[originals]]).all()
    is_fine = any(2 * count_distinct(column) > len(distinct) for column in samples.inputs.T)
    if not is_fine:
        return samples
    if agree:
        return samples.take(distinct)
    are_rare = len(distinct) > (1 - RARE_REPEATS) * len(samples)
    return samples if samples.units or are_rare else replace(samples, units=Units(firsts[originals]))
