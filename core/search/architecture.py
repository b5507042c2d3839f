"""A network's wiring alone, small enough to hold by the hundred thousand."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from neurodraw.core.network.activations import DEFAULT_ACTIVATION
from neurodraw.core.network.check import require_computable
from neurodraw.core.network.model import Network
from neurodraw.core.network.templates import from_edges


@lru_cache(4096)
def bits(mask: int) -> tuple[int, ...]:
    return tuple(bit for bit in range(mask.bit_length()) if mask >> bit & 1)


class Architecture(NamedTuple):
    """Neurons are numbered from 0: the inputs, the hidden neurons (each after its sources), the outputs."""

    inputs: int
    activations: tuple[str, ...]
    """One for each hidden neuron."""
    sources: tuple[int, ...]
    """For each hidden neuron and then each output, a mask whose bit k says that neuron k feeds it."""

    @property
    def hidden(self) -> int:
        return len(self.activations)

    @property
    def outputs(self) -> int:
        return len(self.sources) - self.hidden

    @property
    def synapse_count(self) -> int:
        return sum(map(int.bit_count, self.sources))

    @property
    def parameter_count(self) -> int:
        return self.synapse_count + len(self.sources)

    @property
    def edges(self) -> list[tuple[int, int]]:
        return [(a, b) for b, mask in enumerate(self.sources, self.inputs) for a in bits(mask)]

    @property
    def layers(self) -> list[int]:
        """The layer of each neuron."""
        layers = [0] * self.inputs
        for mask in self.sources[: self.hidden]:
            layers.append(1 + max(map(layers.__getitem__, bits(mask))) if mask else 1)
        return layers + [max(layers) + 1] * self.outputs

    @property
    def shape(self) -> str:
        """The layers' sizes, such as 1-2-1-1."""
        layers = self.layers
        sizes = [str(layers.count(layer)) for layer in range(layers[-1] + 1)]
        return "-".join(sizes if len(sizes) <= 9 else [*sizes[:4], "...", *sizes[-3:]])

    def network(self) -> Network:
        return from_edges(self.inputs, self.activations, self.outputs, self.edges)

    def fully_connected(self) -> "Architecture":
        """The same neurons with every forward synapse."""
        earlier = [self.inputs + min(place, self.hidden) for place in range(len(self.sources))]
        return self._replace(sources=tuple((1 << count) - 1 for count in earlier))

    def reordered(self, order: Sequence[int]) -> "Architecture":
        """With hidden neuron `order[k]` in place k. Those left out go, with their synapses."""
        inputs, activations, sources = self
        moved, inputs_mask = [0] * len(activations), (1 << inputs) - 1
        for new, old in enumerate(order, inputs):
            moved[old] = 1 << new
        masks = (*map(sources.__getitem__, order), *sources[len(activations) :])
        return Architecture(
            inputs,
            tuple(map(activations.__getitem__, order)),
            tuple([mask & inputs_mask | sum(map(moved.__getitem__, bits(mask >> inputs))) for mask in masks]),
        )


def from_network(network: Network) -> tuple[Architecture, np.ndarray | None]:
    """A drawing's architecture, and its parameters in that architecture's order if it has them."""
    in_layers = [network.by_id[name] for layer in require_computable(network).layers for name in layer]
    hidden = [neuron for neuron in in_layers if neuron.kind == "hidden"]
    neurons, inputs = [*network.inputs, *hidden, *network.outputs], len(network.inputs)
    number = {neuron.id: place for place, neuron in enumerate(neurons)}
    weights = {(number[s.source], number[s.target]): s.weight for s in network.synapses}
    sources = [0] * (len(neurons) - inputs)
    for a, b in weights:
        sources[b - inputs] |= 1 << a
    activations = tuple(neuron.activation or DEFAULT_ACTIVATION for neuron in hidden)
    architecture = Architecture(inputs, activations, tuple(sources))
    parameters = [weights[edge] for edge in architecture.edges] + [n.bias for n in neurons[inputs:]]
    return architecture, np.array(parameters) if network.has_weights else None


def parameter_places(old: Architecture, new: Architecture, images: Sequence[int]) -> np.ndarray:
    """Where each parameter of `old` lies in `new`, or -1. Hidden neuron k becomes `images[k]`, or -1."""
    number = [
        *range(old.inputs),
        *(image + new.inputs if image >= 0 else -1 for image in images),
        *range(new.inputs + new.hidden, new.inputs + len(new.sources)),
    ]
    firsts = list(accumulate(map(int.bit_count, new.sources), initial=0))
    weights, biases = [], []
    for neuron, mask in zip(number[old.inputs :], old.sources, strict=True):
        target = neuron - new.inputs
        there = new.sources[target] if neuron >= 0 else 0
        for source in map(number.__getitem__, bits(mask)):
            stays = source >= 0 and there >> source & 1
            weights.append(firsts[target] + (there & (1 << source) - 1).bit_count() if stays else -1)
        biases.append(firsts[-1] + target if neuron >= 0 else -1)
    return np.array(weights + biases)


def carry(parameters: np.ndarray, old: Architecture, new: Architecture, images: Sequence[int]) -> np.ndarray:
    """Parameters [..., P] of `old` as parameters of `new`, with zeros for what only `new` has."""
    carried = np.zeros((*parameters.shape[:-1], new.parameter_count + 1))
    carried[..., parameter_places(old, new, images)] = parameters
    return carried[..., :-1]  # What has no place went to the last.


def canonical(architecture: Architecture) -> Architecture:
    """The same for two architectures exactly when they differ only in the names of hidden neurons."""
    return architecture.reordered(canonical_order(architecture))


def canonical_order(architecture: Architecture) -> list[int]:
    """Colour refinement, then a trial of each way to break the ties that remain."""
    inputs, activations, sources = architecture
    hidden = range(len(activations))
    feeders = [bits(mask >> inputs) for mask in sources]
    fed: list[list[int]] = [[] for _ in hidden]
    into_outputs = [0] * len(hidden)
    for target, feeding in enumerate(feeders):
        for neuron in feeding:
            if target < len(hidden):
                fed[neuron].append(target)
            else:
                into_outputs[neuron] |= 1 << target
    layers, inputs_mask = architecture.layers[inputs:], (1 << inputs) - 1

    def refine(traits: list) -> list[int]:
        while True:
            in_order = sorted(traits)
            colours = [in_order.index(trait) for trait in traits]
            if len(set(colours)) == len(colours):
                return colours
            traits = [
                (colours[k], sorted(colours[a] for a in feeders[k]), sorted(colours[b] for b in fed[k]))
                for k in hidden
            ]
            if all(traits[k] == traits[colours.index(colours[k])] for k in hidden):
                return colours

    def orders(colours: list[int]) -> Iterator[list[int]]:
        # Twins, wired just alike, can stand in any order.
        first = [colours.index(colour) for colour in colours]
        tied = [colours[k] for k, a in enumerate(first) if (feeders[k], fed[k]) != (feeders[a], fed[a])]
        if not tied:
            yield sorted(hidden, key=colours.__getitem__)
            return
        seen = set()
        for chosen in (k for k in hidden if colours[k] == min(tied)):
            branch = orders(refine([(colours[k], k != chosen) for k in hidden]))
            order = next(branch)
            # A branch that begins like an earlier one is its mirror image.
            if (form := architecture.reordered(order)) not in seen:
                seen.add(form)
                yield order
                yield from branch

    traits = [
        (layers[k], activations[k], sources[k] & inputs_mask, into_outputs[k], len(fed[k]), len(feeders[k]))
        for k in hidden
    ]
    if len(set(traits)) == len(traits):
        return sorted(hidden, key=traits.__getitem__)
    candidates = list(orders(refine(traits)))
    return candidates[0] if len(candidates) == 1 else min(candidates, key=architecture.reordered)
