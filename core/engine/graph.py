"""A computable network flattened to arrays."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from neurodraw.core.network.activations import ACTIVATIONS, LINEAR
from neurodraw.core.network.check import require_computable
from neurodraw.core.network.model import Network


@dataclass(frozen=True, eq=False)
class Graph:
    """Neurons are numbered by layer: inputs first and outputs last, both in the file's order.

    Synapse k has parameter k, so parameter vectors are in the order of `Network.parameters`.
    """

    ids: tuple[str, ...]
    layer_starts: np.ndarray
    """Layer l holds the neurons from layer_starts[l] up to layer_starts[l + 1]."""
    activations: tuple[str, ...]
    """One for each neuron; identity for inputs."""
    sources: np.ndarray
    targets: np.ndarray
    """The two ends of each synapse."""
    biases: np.ndarray
    """For each neuron after the inputs, the index of its bias among the parameters."""
    trainable: np.ndarray
    """False for each frozen parameter."""

    @property
    def neuron_count(self) -> int:
        return len(self.ids)

    @property
    def input_count(self) -> int:
        return int(self.layer_starts[1])

    @property
    def output_count(self) -> int:
        return self.neuron_count - int(self.layer_starts[-2])

    @property
    def output_activations(self) -> tuple[str, ...]:
        return self.activations[-self.output_count :]

    @cached_property
    def linear_outputs(self) -> bool:
        return set(self.output_activations) == {LINEAR}

    @property
    def activated_count(self) -> int:
        """The neurons from this number on are linear outputs, for which the passes skip the activation."""
        return self.neuron_count - self.output_count * self.linear_outputs

    @property
    def synapse_count(self) -> int:
        return len(self.sources)

    @property
    def parameter_count(self) -> int:
        return len(self.trainable)

    @property
    def forward_work(self) -> int:
        """Multiplications for one sample; an activation counts for twelve."""
        return self.parameter_count + 12 * (self.activated_count - self.input_count)

    @property
    def is_weight(self) -> np.ndarray:
        """For each parameter: True for a synapse's weight, False for a bias."""
        return np.arange(self.parameter_count) < self.synapse_count

    @property
    def owners(self) -> np.ndarray:
        """For each parameter, the neuron whose weighted sum it enters."""
        return np.concatenate([self.targets, np.argsort(self.biases) + self.input_count])

    @property
    def in_last_layer(self) -> np.ndarray:
        """For each parameter: True for an output's bias and for the weights into it."""
        return self.owners >= self.neuron_count - self.output_count

    @property
    def has_gradient(self) -> bool:
        return all(ACTIVATIONS[name].has_gradient for name in set(self.activations))


@lru_cache(maxsize=16)
def with_outputs(graph: Graph, activations: tuple[str, ...]) -> Graph:
    """With other activations on its outputs. It is remembered, since layouts are cached by identity."""
    if activations == graph.output_activations:
        return graph
    return replace(graph, activations=graph.activations[: -graph.output_count] + activations)


def flatten(network: Network) -> Graph:
    layers = require_computable(network).layers
    activation = {neuron.id: neuron.function for neuron in network.neurons}
    # Like activations side by side, so that the array back ends treat each run of them in one call.
    ids = (
        *(name for layer in layers[:-1] for name in sorted(layer, key=activation.__getitem__)),
        *layers[-1],
    )
    number = {neuron_id: index for index, neuron_id in enumerate(ids)}
    return Graph(
        ids=ids,
        layer_starts=np.cumsum([0, *map(len, layers)]),
        activations=tuple(activation[neuron_id] for neuron_id in ids),
        sources=np.array([number[synapse.source] for synapse in network.synapses]),
        targets=np.array([number[synapse.target] for synapse in network.synapses]),
        biases=np.array([network.bias_places[neuron_id] for neuron_id in ids[len(layers[0]) :]]),
        trainable=~np.array(network.frozen),
    )
