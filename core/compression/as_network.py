"""A trained cascade of machines as a drawn network: pixels in, step neurons for the bits, pixels out."""

from itertools import product

import numpy as np

from neurodraw.core.compression.machines import Cascade
from neurodraw.core.compression.model_file import Model
from neurodraw.core.messages import InputError, tr
from neurodraw.core.network.model import Kind, Network, Neuron, Synapse

MAX_SYNAPSES = 100_000


def to_network(model: Model) -> Network:
    """Inputs and outputs are a patch's values on 0–255, row by row. Outputs are not rounded or clipped."""
    cascade = model.coder
    if not isinstance(cascade, Cascade):
        raise InputError(tr("This model looks its patches up in codebooks, so it has no neurons to draw."))
    if 2 * sum(machine.weights.size for machine in cascade.machines) > MAX_SYNAPSES:
        raise InputError(
            tr("This machine is too large to draw: the limit is {count} synapses.").format(count=MAX_SYNAPSES)
        )

    sides = range(1, cascade.patch + 1)
    pixels = [f"{colour}{row}_{column}" for row, column, colour in product(sides, sides, "rgb")]
    neurons = [Neuron(name, "input") for name in pixels]
    synapses: list[Synapse] = []

    def add_layer(
        names: list[str], kind: Kind, activation: str | None, weights: np.ndarray, biases: np.ndarray
    ) -> None:
        for (source, target), weight in zip(
            product(neurons[-len(weights) :], names), weights.flat, strict=True
        ):
            synapses.append(Synapse(source.id, target, float(weight)))
        neurons.extend(
            Neuron(n, kind, activation, float(bias)) for n, bias in zip(names, biases, strict=True)
        )

    def numbered(prefix: str, count: int) -> list[str]:
        return [f"{prefix}{number}" for number in range(1, count + 1)]

    first, *upper = cascade.machines
    # A step ignores the scale of its sum. At this scale the weights up and down look as they are: the same.
    weights = first.weights.astype(float) * cascade.deviation
    encoder = [(weights, first.hidden_biases * cascade.deviation**2 - cascade.mean @ weights)]
    encoder += [(machine.weights, machine.hidden_biases) for machine in upper]
    for level, (up, biases) in enumerate(encoder, 1):
        prefix = "bit" if level == len(encoder) else f"up{level}_"
        add_layer(numbered(prefix, len(biases)), "hidden", "step", up, biases)
    for level, machine in reversed(list(enumerate(upper, 1))):
        names = numbered(f"down{level}_", len(machine.visible_biases))
        add_layer(names, "hidden", "sigmoid", machine.weights.T, machine.visible_biases)
    offsets = first.visible_biases * cascade.deviation + cascade.mean
    add_layer([f"out_{name}" for name in pixels], "output", None, weights.T, offsets)
    return Network(tuple(neurons), tuple(synapses))
