"""Training on a centred, unit-sized copy of a task, with weights that convert exactly to the drawn ones."""

from copy import copy

import numpy as np

from neurodraw.core.engine.graph import Graph
from neurodraw.core.network.activations import LINEAR
from neurodraw.core.tasks.split import Samples
from neurodraw.core.tasks.wild_cells import tamed

NUMBERS_TO_JUDGE_BY = 200_000
MOST_NUMBERS_COPIED = 4_000_000
"""More inputs than this stay as they are, if they are of unit size already or only 0 and 1."""


class Conditioning:
    """Inputs become (x − centre) / spread, and targets likewise, with one spread for all outputs."""

    def __init__(self, graph: Graph, samples: Samples, classifies: bool) -> None:
        self._graph, is_large = graph, samples.inputs.size > MOST_NUMBERS_COPIED
        samples = samples.take(
            slice(None, None, len(samples) // max(200, NUMBERS_TO_JUDGE_BY // graph.input_count) or 1)
        )
        self._centres, self._spreads = np.zeros(graph.neuron_count), np.ones(graph.neuron_count)
        self._inputs, self._outputs = slice(graph.input_count), slice(-graph.output_count, None)
        inputs = tamed(samples.inputs)
        if not (is_large and _are_usable(inputs)):
            self._centres[self._inputs], self._spreads[self._inputs] = inputs.mean(axis=0), _spread(inputs)
        # Weights can undo a shift or a scale only where no activation follows them.
        linear = np.array(graph.activations[self._outputs]) == LINEAR
        if not classifies:
            targets = tamed(samples.targets)
            self._centres[self._outputs] = np.where(linear, targets.mean(axis=0), 0)
            self._spreads[self._outputs] = _spread(targets, common=True) if linear.all() else 1
        # A frozen bias could not make up for a shift, of its own neuron or of a source.
        frozen = graph.input_count + np.flatnonzero(~graph.trainable[graph.biases])
        self._centres[frozen] = self._centres[graph.sources[np.isin(graph.targets, frozen)]] = 0

    @property
    def is_needed(self) -> bool:
        """The task is so far from unit size that no usual rate would suit it."""
        return bool((np.abs(np.log10(self._spreads)) > 1.3).any() or (np.abs(self._centres) > 5).any())

    @property
    def output_spread(self) -> float:
        return float(self._spreads[-1])

    def error_unit(self, output_scale: float = 1.0) -> float:
        """What an inner error of 1 is outside. Tolerances are divided by it, so it never underflows to 0."""
        return max((output_scale * self.output_spread) ** 2, 1e-300)

    def on(self, graph: Graph) -> "Conditioning":
        """The same for another graph with these inputs and outputs."""
        other, hidden = copy(self), graph.neuron_count - graph.input_count - graph.output_count
        other._graph = graph
        other._centres, other._spreads = (
            np.concatenate([each[self._inputs], np.full(hidden, inside), each[self._outputs]])
            for each, inside in ((self._centres, 0.0), (self._spreads, 1.0))
        )
        return other

    def turn_off(self) -> None:
        self._centres[:], self._spreads[:] = 0, 1

    def centre_only(self) -> None:
        """Then only the biases differ from the drawn ones."""
        self._spreads[:] = 1

    def apply(self, samples: Samples) -> Samples:
        return Samples(
            _moved(samples.inputs, self._centres[self._inputs], self._spreads[self._inputs]),
            _moved(samples.targets, self._centres[self._outputs], self._spreads[-1:]),
        )

    def to_inner(self, drawn: np.ndarray) -> np.ndarray:
        """One vector of parameters, or [member, parameter]."""
        graph, first = self._graph, self._graph.input_count
        inner, weights = drawn.copy(), drawn[..., : graph.synapse_count]
        inner[..., graph.biases] = (drawn[..., graph.biases] + self._shifts(weights)) / self._spreads[first:]
        inner[..., : graph.synapse_count] *= self._spreads[graph.sources] / self._spreads[graph.targets]
        return inner

    def to_drawn(self, inner: np.ndarray) -> np.ndarray:
        graph, first = self._graph, self._graph.input_count
        drawn = inner.copy()
        weights = drawn[..., : graph.synapse_count]
        weights *= self._spreads[graph.targets] / self._spreads[graph.sources]
        drawn[..., graph.biases] = inner[..., graph.biases] * self._spreads[first:] - self._shifts(weights)
        return drawn

    def _shifts(self, weights: np.ndarray) -> np.ndarray:
        """For each neuron after the inputs, what the centring takes out of its sum."""
        graph = self._graph
        taken = np.zeros((graph.neuron_count, *weights.shape[:-1]))
        np.add.at(taken, graph.targets, (weights * self._centres[graph.sources]).T)
        return (taken.T - self._centres)[..., graph.input_count :]


def _moved(columns: np.ndarray, centres: np.ndarray, spreads: np.ndarray) -> np.ndarray:
    if not centres.any() and (spreads == 1).all():
        return columns
    moved = columns - centres
    moved /= spreads
    return moved


def _are_usable(columns: np.ndarray) -> bool:
    standard = (np.abs(columns.mean(axis=0)) < 0.5) & (np.abs(np.log2(_spread(columns))) < 1)
    return bool((standard | np.isin(columns, (0, 1)).all(axis=0)).all())


def _spread(columns: np.ndarray, common: bool = False) -> np.ndarray:
    """The standard deviation, or the size of a column that is constant but for rounding."""
    size = np.abs(columns).max(axis=0)
    size = np.where(size > 0, size, 1)
    spread = (columns / size).std(axis=0) * size
    if common:
        spread, size = spread.max(), size.max()
    return np.where(spread > 1e-13 * size, spread, size)
