"""Ready-made networks, without weights or positions."""

import re
from collections.abc import Iterable, Sequence
from itertools import combinations, pairwise, product

from neurodraw.core.messages import InputError, tr
from neurodraw.core.network.activations import DEFAULT_ACTIVATION
from neurodraw.core.network.model import Network, Neuron, Synapse

MAX_NEURONS = 100_000
MAX_SYNAPSES = 1_000_000

# Synapses as pairs of digits: 0 is the input, then come the hidden neurons, and the last is the output.
THESIS = {
    "N21": "01 02 13 23",
    "N22": "01 12 23",
    "N23": "01 02 12 03 13 23",
    "N31": "01 12 13 24 34",
    "N32": "01 12 23 34",
    "N33": "01 02 03 14 24 34",
    "N34": "01 02 13 23 34",
    "N35": "01 12 13 23 34",
    "N36": "01 02 12 03 13 23 04 14 24 34",
}


def check_size(neurons: int, synapses: int) -> None:
    if neurons > MAX_NEURONS or synapses > MAX_SYNAPSES:
        message = tr("A network may have at most {neurons:,} neurons and {synapses:,} synapses.")
        raise InputError(message.format(neurons=MAX_NEURONS, synapses=MAX_SYNAPSES))


def from_edges(
    inputs: int, activations: Sequence[str], outputs: int, edges: Iterable[tuple[int, int]]
) -> Network:
    """Neurons are numbered from 0: the inputs, one hidden neuron for each activation, the outputs."""
    neurons = (
        *(Neuron("x" if inputs == 1 else f"x{i + 1}", "input") for i in range(inputs)),
        *(Neuron(f"h{i + 1}", "hidden", activation) for i, activation in enumerate(activations)),
        *(Neuron("y" if outputs == 1 else f"y{i + 1}", "output") for i in range(outputs)),
    )
    return Network(neurons, tuple(Synapse(neurons[a].id, neurons[b].id) for a, b in edges))


def layered(sizes: str | Sequence[int], activation: str = DEFAULT_ACTIVATION) -> Network:
    """Layers such as "2-4-2-1", each joined all to all with the next."""
    if isinstance(sizes, str):
        words = re.split(r"[-–—,x×\s]+", sizes.strip())
        sizes = [int(word) if word.isdecimal() and len(word) < 10 else 0 for word in words]
    if len(sizes) < 2 or min(sizes) < 1:
        raise InputError(tr("Give the size of each layer from inputs to outputs, such as 2-4-1."))
    check_size(sum(sizes), sum(a * b for a, b in pairwise(sizes)))
    numbers = iter(range(sum(sizes)))
    layers = [[next(numbers) for _ in range(size)] for size in sizes]
    edges = [(a, b) for before, after in pairwise(layers) for b, a in product(after, before)]
    return from_edges(sizes[0], [activation] * sum(sizes[1:-1]), sizes[-1], edges)


def fully_connected(
    hidden: int, inputs: int = 1, outputs: int = 1, activation: str = DEFAULT_ACTIVATION
) -> Network:
    """Every forward synapse."""
    total = inputs + hidden + outputs
    check_size(total, hidden * (hidden - 1) // 2 + hidden * (inputs + outputs) + inputs * outputs)
    edges = [
        *product(range(inputs), range(inputs, total)),
        *combinations(range(inputs, inputs + hidden), 2),
        *product(range(inputs, inputs + hidden), range(inputs + hidden, total)),
    ]
    return from_edges(inputs, [activation] * hidden, outputs, sorted(edges, key=lambda edge: edge[::-1]))


def thesis(name: str, activation: str = DEFAULT_ACTIVATION) -> Network:
    """One of the thesis's nine networks, N21 to N36."""
    if name not in THESIS:
        raise InputError(tr("The thesis's networks are {names}.").format(names=", ".join(THESIS)))
    edges = [(int(a), int(b)) for a, b in map(tuple, THESIS[name].split())]
    return from_edges(1, [activation] * int(name[1]), 1, edges)
