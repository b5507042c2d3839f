"""A network's errors as straight lines in its parameters, and in those of synapses that it might gain.

A synapse's column of the Jacobian is its source's values times its target's *deltas*: the slopes of each
row's misses by that neuron's sum. Targets are numbered from the first hidden neuron.
"""

from functools import cached_property

import numpy as np

from neurodraw.core.engine.reference import NUMPY, forward_graph
from neurodraw.core.search.design.examples import Examples
from neurodraw.core.search.design.sparse import SparseNetwork

Products = tuple[np.ndarray, np.ndarray, np.ndarray]
"""Of new synapses' columns: with the parameters' columns, with each other, and with the misses."""
NEGLIGIBLE = 1e-9
"""Products of smaller deltas may be subnormal, which is very slow."""


class WholeLines:
    """From [J | r]ᵀ as [parameter + 1, output, row]."""

    def __init__(self, network: SparseNetwork, lines: np.ndarray) -> None:
        self._columns, self._deltas, self._misses = lines[:-1], lines[network.synapses : -1], lines[-1]
        self.pulls = np.einsum("nor,or->nr", self._deltas, self._misses)
        self.curvatures = np.einsum("nor,nor->nr", self._deltas, self._deltas)
        """Both are [target, row], and halves of the error's derivatives by the target's sum."""

    def products(self, values: np.ndarray, targets: np.ndarray) -> Products:
        new = (values[:, None] * self._deltas[targets]).reshape(len(values), self._misses.size)
        return self._columns.reshape(len(self._columns), -1) @ new.T, new @ new.T, new @ self._misses.ravel()


class LinesByOutput:
    """The same for many outputs, each of which depends on few of the parameters.

    Whole lines hide those zeros under a softmax, where each class's slopes have the mean over the classes
    taken off. Here the means' products are taken off at the end, at the cost of one more output. That holds
    for cross-entropy only.
    """

    def __init__(self, network: SparseNetwork, examples: Examples, precision: str) -> None:
        objective, loss, hidden = examples.objective(network), examples.loss, network.hidden
        graph, ends = objective.graph_for_the_loss, network.outputs
        _, values, slopes = forward_graph(graph, network.parameters, objective.inputs)
        readings = np.exp(NUMPY.log_softmax(values[-ends:].T)).T if loss.softmax else values[-ends:]
        shares = np.broadcast_to(objective.shares(), readings.shape)
        factors, misses = loss.rules.line(NUMPY, readings, examples.targets.T, shares)

        sources, targets = graph.sources - graph.input_count, graph.targets - graph.input_count
        # The outputs share the last place, since each has a delta for itself alone.
        deltas = np.zeros((hidden + 1, *readings.shape), precision)
        deltas[-1], self._reach = factors * slopes[-ends:], np.eye(hidden + ends, ends, -hidden, dtype=bool)
        for neuron in reversed(range(hidden)):
            leaving = np.flatnonzero(sources == neuron)
            for target, weight in zip(
                targets[leaving].tolist(), network.parameters[leaving].tolist(), strict=True
            ):
                reached = slice(None) if target < hidden else target - hidden
                deltas[neuron, reached] += weight * deltas[min(target, hidden), reached]
            deltas[neuron] *= slopes[graph.input_count + neuron].astype(precision)
            self._reach[neuron] = self._reach[targets[leaving]].any(axis=0)

        self._deltas, self._hidden, self._own_targets = (
            deltas,
            hidden,
            np.append(targets, range(hidden + ends)),
        )
        values[-1] = 1  # No synapse leaves an output, so this one stands for the biases' source.
        self._values = values.astype(precision)[np.append(graph.sources, np.full(hidden + ends, -1))]
        self.pulls = self._summed(np.asarray(misses))
        deltas[np.abs(deltas) < NEGLIGIBLE] = 0  # Only now, since a sure but wrong answer has a huge miss.
        self._means = self._summed(np.sqrt(readings)) if loss.softmax else None

    @cached_property
    def curvatures(self) -> np.ndarray:
        squares = self._summed(self._deltas)
        return squares if self._means is None else np.maximum(squares - self._means**2, 0)

    def system(self) -> np.ndarray:
        """[JᵀJ | Jᵀr]"""
        return self._system(self._values, self._own_targets)

    def products(self, values: np.ndarray, targets: np.ndarray) -> Products:
        system = self._system(np.vstack([self._values, values]), np.append(self._own_targets, targets))
        size = len(self._values)
        return system[:size, size:-1], system[size:, size:-1], system[size:, -1]

    def _summed(self, factors: np.ndarray) -> np.ndarray:
        """[target, row]: the deltas times these, summed over the outputs."""
        factors = np.broadcast_to(factors.astype(self._deltas.dtype), self._deltas.shape)
        of_hidden = np.einsum("nor,nor->nr", self._deltas[:-1], factors[:-1])
        return np.vstack([of_hidden, self._deltas[-1] * factors[-1]])

    def _system(self, values: np.ndarray, targets: np.ndarray) -> np.ndarray:
        system, places = np.zeros((len(values), len(values) + 1)), np.minimum(targets, self._hidden)
        for output, reaching in enumerate(self._reach[targets].T):
            own = np.flatnonzero(reaching)
            columns = values[own]
            columns *= self._deltas[places[own], output]
            system[own[:, None], own] += columns @ columns.T
        if self._means is not None:
            columns = self._means[targets]
            columns *= values
            system[:, :-1] -= columns @ columns.T
        system[:, -1] = np.einsum("pr,pr->p", values, self.pulls[targets])
        return system
