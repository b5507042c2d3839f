"""Which of a task's columns each input and output stands for. The file's order of neurons decides."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from neurodraw.core.network.model import Kind, Network, Neuron


def bound(network: Network, kind: Kind) -> list[Neuron]:
    """The neurons that take a column each: an input with a formula takes none."""
    return [neuron for neuron in network.neurons if neuron.kind == kind and not neuron.formula]


def is_unnamed(neuron: Neuron) -> bool:
    """Its name, such as x2 or y, is only a letter that the program or an earlier task gave it."""
    return bool(re.fullmatch(r"[xy]\d*", neuron.name))


def in_order(network: Network, ids: Sequence[str]) -> Network:
    """These neurons trade places in the file, to stand in this order."""
    moving, order = set(ids), iter(ids)
    neurons = tuple(network.by_id[next(order)] if n.id in moving else n for n in network.neurons)
    return network if neurons == network.neurons else Network(neurons, network.synapses)


@dataclass(frozen=True)
class Columns:
    """The names of the inputs and outputs that a task needs."""

    inputs: tuple[str, ...] = ()
    outputs: tuple[str, ...] = ()
    pending: bool = False
    """Trained neurons do not fit the task yet. They keep their columns, so their places say nothing."""

    def open_to(self, network: Network, kind: Kind) -> tuple[str, ...]:
        """As many as the drawing has neurons for."""
        names = {"input": self.inputs, "output": self.outputs}.get(kind, ())
        return names[: len(bound(network, kind))]

    def taken(self, network: Network, kind: Kind) -> dict[str, str]:
        """The column for each neuron's id."""
        return dict(zip((n.id for n in bound(network, kind)), self.open_to(network, kind), strict=False))

    def worth_showing(self, network: Network) -> dict[str, str]:
        """The bindings that could be otherwise: among several columns, with enough neurons drawn."""
        if self.pending:
            return {}
        inputs = self.taken(network, "input") if len(network.inputs) >= len(self.inputs) > 1 else {}
        outputs = self.taken(network, "output") if len(network.outputs) >= len(self.outputs) > 1 else {}
        return inputs | outputs

    def name_all(self, network: Network) -> Network:
        return _named(network, self.taken(network, "input") | self.taken(network, "output"))

    def name_unnamed(self, network: Network) -> Network:
        """For showing: once the drawing fits, an unnamed port goes by its column."""
        sizes = len(bound(network, "input")), len(network.outputs)
        if self.pending or sizes != (len(self.inputs), len(self.outputs)):
            return network
        taken = self.taken(network, "input") | self.taken(network, "output")
        names = {i: name for i, name in taken.items() if is_unnamed(network.by_id[i])}
        return _named(network, names) if names else network

    def admit(self, network: Network, neuron_id: str) -> Network:
        """Name a neuron just added. If later columns have their neurons, it fills the gap among them."""
        kind = network.by_id[neuron_id].kind
        if neuron_id not in self.taken(network, kind):
            return network
        names, held = self.open_to(network, kind), {n.name for n in bound(network, kind)[:-1]}
        gap = next((place for place, name in enumerate(names) if name not in held), len(names) - 1)
        return self.give(network, neuron_id, gap if names[-1] in held else len(names) - 1)

    def give(self, network: Network, neuron_id: str, place: int) -> Network:
        """Bind a neuron to a column. Others that are named after a column get that one; the rest keep theirs.

        Names that the user chose stay. A name that came from a column follows the binding.
        """
        chosen = network.by_id[neuron_id]
        neurons, names = bound(network, chosen.kind), self.open_to(network, chosen.kind)
        places = {name: index for index, name in enumerate(names)}
        seats = {places[n.name]: n for n in neurons if n.name in places and n is not chosen} | {place: chosen}
        seated = {neuron.id for neuron in seats.values()}
        staying = {i: n for i, n in enumerate(neurons) if i not in seats and n.id not in seated}
        seats, seated = seats | staying, seated | {neuron.id for neuron in staying.values()}
        rest = (neuron for neuron in neurons if neuron.id not in seated)
        network = in_order(network, [(seats.get(index) or next(rest)).id for index in range(len(neurons))])
        follow = {n.id for n in neurons if n.name in places or (n is chosen and n.label is None)}
        return _named(
            network, {i: name for i, name in self.taken(network, chosen.kind).items() if i in follow}
        )


def _named(network: Network, names: dict[str, str]) -> Network:
    neurons = (
        replace(n, label=None if names[n.id] == n.id else names[n.id]) if n.id in names else n
        for n in network.neurons
    )
    return Network(tuple(neurons), network.synapses)
