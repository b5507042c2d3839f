"""The passes over one graph, neuron by neuron, for an `m` that writes code: they leave no loop in it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from neurodraw.core.engine.graph import Graph
from neurodraw.core.network.activations import ACTIVATIONS


@dataclass(frozen=True)
class StraightLine:
    """Equal for equal graphs, so that code can be remembered by it."""

    activations: tuple[str, ...]
    """Up to the last neuron that is not a linear output."""
    sources: tuple[int, ...]
    targets: tuple[int, ...]
    biases: tuple[int, ...]
    """For each neuron after the inputs."""
    input_count: int
    first_output: int
    sloped_count: int
    """The gradient takes the slopes of the neurons from this number on as 1."""

    @staticmethod
    def of(graph: Graph, unit_slopes: bool) -> "StraightLine":
        first_output = graph.neuron_count - graph.output_count
        sources, targets, biases = (
            tuple(each.tolist()) for each in (graph.sources, graph.targets, graph.biases)
        )
        activations, sloped = graph.activations[: graph.activated_count], graph.activated_count
        return StraightLine(
            activations,
            sources,
            targets,
            biases,
            graph.input_count,
            first_output,
            first_output if unit_slopes else sloped,
        )

    @property
    def parameter_count(self) -> int:
        return len(self.sources) + len(self.biases)

    @property
    def outputs(self) -> range:
        return range(self.first_output, self.input_count + len(self.biases))

    def forward(
        self, m: Any, parameter: Callable[[int], Any], inputs: Sequence[Any]
    ) -> tuple[list[Any], dict[int, Any]]:
        """Each neuron's value, and the slope of each that has an activation."""
        values, slopes = list(inputs), {}
        for neuron, bias, synapses in self._neurons:
            value = parameter(bias)
            for source, synapse in sorted(synapses):
                value += parameter(synapse) * values[source]
            if neuron < len(self.activations):
                value, slopes[neuron] = ACTIVATIONS[self.activations[neuron]].function(m, value)
            values.append(value)
        return values, slopes

    def backward(
        self, parameter: Callable[[int], Any], values: list[Any], slopes: dict[int, Any], seeds: Sequence[Any]
    ) -> Iterator[tuple[int, Any]]:
        """From something's derivatives by the outputs to those by the parameters, but for dead ends'."""
        pulls = dict(zip(self.outputs, seeds, strict=True))
        for neuron, bias, synapses in reversed(self._neurons):
            if neuron not in pulls:
                continue
            delta = pulls[neuron] * slopes[neuron] if neuron < self.sloped_count else pulls[neuron]
            for source, synapse in synapses:
                if source >= self.input_count:
                    pull = parameter(synapse) * delta
                    pulls[source] = pulls[source] + pull if source in pulls else pull
                yield synapse, values[source] * delta
            yield bias, delta

    @cached_property
    def _neurons(self) -> list[tuple[int, int, list[tuple[int, int]]]]:
        """Each one after the inputs, its bias, and the source and number of each synapse into it."""
        incoming: list[list[tuple[int, int]]] = [[] for _ in self.biases]
        for synapse, (source, target) in enumerate(zip(self.sources, self.targets, strict=True)):
            incoming[target - self.input_count].append((source, synapse))
        return [(self.input_count + k, bias, incoming[k]) for k, bias in enumerate(self.biases)]
