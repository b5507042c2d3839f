"""Giving a drawing the inputs and outputs that a task needs."""

from msgspec.structs import replace

from neurodraw.core.messages import InputError
from neurodraw.core.network import editing, templates
from neurodraw.core.network.check import neighbours
from neurodraw.core.network.layout import tidy
from neurodraw.core.network.model import Kind, Network
from neurodraw.core.tasks.coder import Coder
from neurodraw.core.tasks.model import Encoding

FIRST_HIDDEN_NEURONS = 4


def with_ports(network: Network, columns: Encoding, inputs: list[str], outputs: list[str]) -> Network:
    """The hidden neurons stay. New inputs and outputs are wired like the old, and take the task's names."""
    if not network.neurons:
        network = templates.layered([len(inputs), FIRST_HIDDEN_NEURONS, len(outputs)], "tanh")
    network = _with_ends(network, "output", outputs)
    if not (any(neuron.formula for neuron in network.inputs) and _fits(network, columns)):
        network = editing.change_neurons(network, [neuron.id for neuron in network.inputs], formula=None)
        network = _with_ends(network, "input", inputs)
    return tidy(network.without_weights())


def _fits(network: Network, columns: Encoding) -> bool:
    try:
        Coder(network, columns)
    except InputError:
        return False
    return True


def _with_ends(network: Network, kind: Kind, names: list[str]) -> Network:
    old = [neuron.id for neuron in network.neurons if neuron.kind == kind]
    sources, targets = neighbours(network)
    near, far = (targets, sources) if kind == "input" else (sources, targets)
    partners = {partner for neuron_id in old for partner in near[neuron_id]}
    partners = partners or {neuron.id for neuron in network.hidden if not far[neuron.id]}
    partners = partners or {neuron.id for neuron in network.neurons if neuron.kind not in (kind, "hidden")}

    gone, kept = old[len(names) :], old[: len(names)]
    network = editing.delete(network, gone)
    network, added = editing.add_neurons(network, kind, [(0.0, 0.0)] * (len(names) - len(kept)))
    orphans = [partner for partner in partners if set(far[partner]) <= set(gone)]
    for ends, others in ((added, partners), (kept, orphans)):
        if ends and others:
            network = editing.connect(network, *((ends, others) if kind == "input" else (others, ends)))
    labels = dict(zip(kept + added, names, strict=True))
    neurons = (
        replace(neuron, label=labels[neuron.id] if labels[neuron.id] != neuron.id else None)
        if neuron.id in labels
        else neuron
        for neuron in network.neurons
    )
    return Network(tuple(neurons), network.synapses)
