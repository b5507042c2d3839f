"""Giving a drawing the inputs and outputs that a task needs."""

from msgspec.structs import replace

from neurodraw.core.messages import InputError
from neurodraw.core.network import editing, templates
from neurodraw.core.network.binding import bound, in_order
from neurodraw.core.network.check import neighbours
from neurodraw.core.network.layout import tidy
from neurodraw.core.network.model import Kind, Network
from neurodraw.core.project import Project
from neurodraw.core.tasks import scaling
from neurodraw.core.tasks.model import Encoding
from neurodraw.core.tasks.port_coding import PortCoder, input_names, output_names
from neurodraw.core.tasks.ports import scalings_by_id

FIRST_HIDDEN_NEURONS = 4


def with_ports(project: Project, columns: Encoding) -> Project:
    """The hidden neurons and the frozen weights stay. New ports are wired like the old, and all take the
    task's names."""
    network, inputs, outputs = project.network.without_weights(), input_names(columns), output_names(columns)
    old = None if network.is_blank else project.encoding
    scalings = scalings_by_id(network, old) if old else {}
    if not network.neurons:
        network = templates.layered([len(inputs), FIRST_HIDDEN_NEURONS, len(outputs)], "tanh")
    network = _with_ends(network, "output", outputs, output_names(old, len(network.outputs)) if old else [])
    if not (any(neuron.formula for neuron in network.inputs) and _fits(network, columns)):
        held = dict(
            zip((n.id for n in bound(network, "input")), input_names(old) if old else (), strict=False)
        )
        network = editing.change_neurons(network, [neuron.id for neuron in network.inputs], formula=None)
        network = _with_ends(network, "input", inputs, [held.get(n.id, "") for n in network.inputs])
    encoding = scaling.kept(network, scalings, columns, None) if scalings else None
    seen, ranges = ((), ()) if network.is_blank else (project.seen, project.ranges)
    return replace(
        project, network=tidy(network), encoding=encoding, seen=seen, ranges=ranges, random_weights=None
    )


def _fits(network: Network, columns: Encoding) -> bool:
    try:
        PortCoder(network, columns)
    except InputError:
        return False
    return True


def _with_ends(network: Network, kind: Kind, names: list[str], held: list[str]) -> Network:
    """`held` names the columns that the present neurons have; those that are still wanted keep their own."""
    old = [neuron.id for neuron in network.neurons if neuron.kind == kind]
    sources, targets = neighbours(network)
    near, far = (targets, sources) if kind == "input" else (sources, targets)
    partners = {partner for neuron_id in old for partner in near[neuron_id]}
    partners = partners or {neuron.id for neuron in network.hidden if not far[neuron.id]}
    partners = partners or {neuron.id for neuron in network.neurons if neuron.kind not in (kind, "hidden")}

    owners = {name: neuron_id for name, neuron_id in zip(held, old, strict=False) if name in names}
    old.sort(key=lambda neuron_id: neuron_id not in owners.values())
    gone, kept = old[len(names) :], old[: len(names)]
    network = editing.delete(network, gone)
    network, added = editing.add_neurons(network, kind, [(0.0, 0.0)] * (len(names) - len(kept)))
    orphans = [partner for partner in partners if set(far[partner]) <= set(gone)]
    for ends, others in ((added, partners), (kept, orphans)):
        if ends and others:
            network = editing.connect(network, *((ends, others) if kind == "input" else (others, ends)))
    free = iter(kept[len(owners) :] + added)
    labels = {owners.get(name) or next(free): name for name in names}
    neurons = (
        replace(neuron, label=labels[neuron.id] if labels[neuron.id] != neuron.id else None)
        if neuron.id in labels
        else neuron
        for neuron in network.neurons
    )
    return in_order(Network(tuple(neurons), network.synapses), list(labels))
