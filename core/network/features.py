"""Inputs that hold a formula of the task's features, and go by it."""

import re
from collections.abc import Collection

from msgspec.structs import replace

from neurodraw.core.network import editing, layout
from neurodraw.core.network.model import Network

OF_THE_PLANE = ("x^2", "y^2", "x*y", "sin(x)", "sin(y)")


def feature_name(formula: str) -> str:
    """As on a blackboard: x², xy, sin x."""
    name = "".join(formula.split())
    name = re.sub(r"(?:\^|\*\*)([23])(?![\w.^*]\w|[\w.])", lambda power: "²³"[int(power[1]) - 2], name)
    name = re.sub(r"^(\w+)\(([^\W\d]\w*)\)$", r"\1 \2", name)
    return re.sub(r"^([xyz])\*([xyz])$", r"\1\2", name)


def holders(network: Network, formula: str) -> list[str]:
    name = feature_name(formula)
    return [neuron.id for neuron in network.inputs if neuron.formula and feature_name(neuron.formula) == name]


def with_formula(
    network: Network, neuron_ids: Collection[str], formula: str | None, columns: Collection[str] = ()
) -> Network:
    """A name that came from a column or from the last formula follows; one that the user chose stays."""
    neurons = []
    for neuron in network.neurons:
        if neuron.kind == "input" and neuron.id in neuron_ids and neuron.formula != formula:
            given = neuron.label in (None, *columns, neuron.formula and feature_name(neuron.formula))
            label = (formula and feature_name(formula)) if given else neuron.label
            neurons.append(replace(neuron, formula=formula, label=label))
        else:
            neurons.append(neuron)
    return Network(tuple(neurons), network.synapses)


def toggled(network: Network, formula: str) -> Network:
    """Without this feature, if it is there; or else with it, under the other inputs and wired as they are."""
    if present := holders(network, formula):
        return _recentred(editing.delete(network, present), network)
    inputs = {neuron.id for neuron in network.inputs}
    fed = {synapse.target for synapse in network.synapses if synapse.source in inputs}
    fed = fed or {n.id for n in network.biased} - {synapse.target for synapse in network.synapses}
    left = min((layout.position(neuron)[0] for neuron in network.neurons), default=0.0)
    lowest = max(map(layout.position, network.inputs), key=lambda point: point[1], default=None)
    spot = layout.free_spot(network, lowest or (left - layout.COLUMN_GAP, 0.0))
    grown, added = editing.add_neurons(network, "input", [spot])
    grown = with_formula(grown, added, formula)
    return _recentred(editing.connect(grown, added, fed) if fed else grown, network)


def _recentred(network: Network, before: Network) -> Network:
    """Inputs that stood in one column close ranks about the same middle."""
    points = [layout.position(neuron) for neuron in before.inputs]
    if len({x for x, _ in points}) != 1:
        return network
    heights = sorted(y for _, y in points)
    column = sorted(network.inputs, key=lambda neuron: layout.position(neuron)[1])
    top = (heights[0] + heights[-1] - (len(column) - 1) * layout.ROW_GAP) / 2
    places = {n.id: (points[0][0], top + row * layout.ROW_GAP) for row, n in enumerate(column)}
    return layout.with_positions(network, places)
