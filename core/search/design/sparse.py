"""A network as arrays that are cheap to rewire."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from neurodraw.core.engine.graph import Graph
from neurodraw.core.engine.reference import NUMPY, forward_graph
from neurodraw.core.network.activations import ACTIVATIONS

NEW = -1


@dataclass(frozen=True, eq=False)
class SparseNetwork:
    """Neurons are numbered so that synapses run forward: the inputs, the hidden ones, the outputs."""

    inputs: int
    outputs: int
    activations: tuple[str, ...]
    """For each neuron after the inputs."""
    origins: np.ndarray
    """Likewise: its number in the drawing that it comes from, or NEW."""
    sources: np.ndarray
    targets: np.ndarray
    parameters: np.ndarray
    """The synapses' weights, then the biases in the neurons' order."""
    trainable: np.ndarray

    @staticmethod
    def wired(
        inputs: int, hidden: tuple[str, ...], ends: tuple[str, ...], sources: np.ndarray, targets: np.ndarray
    ) -> "SparseNetwork":
        """With every parameter 0. `ends` are the outputs' activations."""
        neurons = hidden + ends
        count, origins = len(sources) + len(neurons), np.full(len(neurons), NEW)
        return SparseNetwork(
            inputs, len(ends), neurons, origins, sources, targets, np.zeros(count), np.ones(count, bool)
        )

    @staticmethod
    def of_graph(graph: Graph, parameters: np.ndarray) -> "SparseNetwork":
        first, order = graph.input_count, np.concatenate([np.arange(graph.synapse_count), graph.biases])
        return SparseNetwork(
            first,
            graph.output_count,
            graph.activations[first:],
            np.arange(first, graph.neuron_count),
            graph.sources,
            graph.targets,
            parameters[order],
            graph.trainable[order],
        )

    @property
    def size(self) -> int:
        return len(self.parameters)

    @property
    def synapses(self) -> int:
        return len(self.sources)

    @property
    def hidden(self) -> int:
        return len(self.activations) - self.outputs

    @property
    def neurons(self) -> int:
        return self.inputs + len(self.activations)

    @property
    def first_output(self) -> int:
        return self.neurons - self.outputs

    @cached_property
    def used_inputs(self) -> np.ndarray:
        return np.unique(self.sources[self.sources < self.inputs])

    @cached_property
    def graph(self) -> Graph:
        """Over the used inputs alone, so that a wide table costs nothing."""
        first, count = len(self.used_inputs), len(self.used_inputs) + len(self.activations)
        number = np.arange(self.neurons) - self.inputs + first
        number[self.used_inputs] = np.arange(first)
        return Graph(
            ids=("",) * count,
            layer_starts=np.array([0, *range(first, first + self.hidden + 1), count]),
            activations=("identity",) * first + self.activations,
            sources=number[self.sources],
            targets=number[self.targets],
            biases=np.arange(self.synapses, self.size),
            trainable=self.trainable,
        )

    def removable(self) -> np.ndarray:
        """A mask of the synapses that may go: none that is frozen, and none that a frozen value hangs on."""
        staying, hidden = ~self.trainable[: self.synapses], range(self.inputs, self.first_output)
        if self.trainable.all():
            return ~staying
        sizes, frozen_biases = np.abs(self.parameters[: self.synapses]), ~self.trainable[self.synapses :]
        sweeps = (hidden, self.targets, self.sources), (reversed(hidden), self.sources, self.targets)
        for neurons, near, far in sweeps:
            for neuron in neurons:
                is_needed = frozen_biases[neuron - self.inputs] or staying[near == neuron].any()
                if is_needed and (far == neuron).any() and not staying[far == neuron].any():
                    staying[np.where(far == neuron, sizes, -1).argmax()] = True
        return ~staying

    def with_parameters(self, parameters: np.ndarray) -> "SparseNetwork":
        return replace(self, parameters=parameters)

    def values(self, inputs: np.ndarray) -> np.ndarray:
        """[neuron, row] for the inputs and the hidden neurons."""
        values = forward_graph(self.graph, self.parameters, inputs[:, self.used_inputs])[1]
        return np.concatenate([inputs.T, values[len(self.used_inputs) : -self.outputs]], dtype=inputs.dtype)

    def keeping(self, synapses: np.ndarray) -> "SparseNetwork":
        """Only the synapses of this mask, less those that lead nowhere. A neuron that nothing feeds is a
        constant, and goes into its targets' biases; an output is left one synapse, of weight 0."""
        kept, parameters, first = synapses.copy(), self.parameters.copy(), self.inputs
        biases, alive = parameters[self.synapses :], np.ones(self.neurons, bool)
        for neuron in range(first, self.first_output):
            if not kept[self.targets == neuron].any():
                leaving = np.flatnonzero(kept & (self.sources == neuron))
                function = ACTIVATIONS[self.activations[neuron - first]].function
                biases[self.targets[leaving] - first] += (
                    parameters[leaving] * function(NUMPY, biases[neuron - first])[0]
                )
                kept[leaving] = False
        for neuron in range(self.first_output - 1, first - 1, -1):
            alive[neuron] = kept[self.sources == neuron].any()
            kept[self.targets == neuron] &= alive[neuron]
        unfed = np.setdiff1d(np.arange(self.first_output, self.neurons), self.targets[kept])
        any_input = self.sources[kept].min() if kept.any() else 0
        number, places = np.cumsum(alive) - 1, np.flatnonzero(np.append(kept, alive[first:]))
        return SparseNetwork(
            first,
            self.outputs,
            tuple(name for name, lives in zip(self.activations, alive[first:], strict=True) if lives),
            self.origins[alive[first:]],
            number[np.append(np.full(len(unfed), any_input), self.sources[kept])],
            number[np.append(unfed, self.targets[kept])],
            np.append(np.zeros(len(unfed)), parameters[places]),
            np.append(np.ones(len(unfed), bool), self.trainable[places]),
        )

    def as_numbers(self) -> np.ndarray:
        codes = [list(ACTIVATIONS).index(name) for name in self.activations]
        head = self.inputs, self.outputs, len(codes), self.synapses
        parts = self.origins, self.sources, self.targets, self.parameters, self.trainable
        return np.concatenate([head, codes, *parts], dtype=float)

    @staticmethod
    def from_numbers(numbers: np.ndarray) -> tuple["SparseNetwork", np.ndarray]:
        """The first network in them, and the rest."""
        inputs, ends, neurons, synapses = map(int, numbers[:4])
        lengths = [4, neurons, neurons, synapses, synapses, synapses + neurons, synapses + neurons]
        _, codes, origins, sources, targets, parameters, trainable, rest = np.split(
            numbers, np.cumsum(lengths)
        )
        names = list(ACTIVATIONS)
        activations = tuple(names[int(code)] for code in codes)
        origins, sources, targets = (each.astype(int) for each in (origins, sources, targets))
        network = SparseNetwork(
            inputs, ends, activations, origins, sources, targets, parameters, trainable > 0
        )
        return network, rest
