"""Edits as functions from one network to the next. Weights that an edit does not touch stay."""

from collections.abc import Collection, Iterator, Sequence
from itertools import count, pairwise, product
from statistics import fmean
from typing import Any

from msgspec.structs import replace

from neurodraw.core.messages import InputError, tr
from neurodraw.core.network.activations import DEFAULT_ACTIVATION
from neurodraw.core.network.layout import COLUMN_GAP, ROW_GAP, Point, position, with_positions
from neurodraw.core.network.model import Kind, Network, Neuron, Synapse
from neurodraw.core.network.templates import check_size

Ends = tuple[str, str]

PREFIXES = {"input": "x", "hidden": "h", "output": "y"}
SAME_COLUMN = 60.0
CRAMPED = 200.0
"""Two neurons nearer than this have no room for a third between them."""


def add_neurons(
    network: Network, kind: Kind, positions: Sequence[Point], activation: str = DEFAULT_ACTIVATION
) -> tuple[Network, list[str]]:
    check_size(len(network.neurons) + len(positions), len(network.synapses))
    added = [
        Neuron(neuron_id, kind, activation if kind == "hidden" else None, position=point)
        for point, neuron_id in zip(positions, _fresh_ids(network, kind), strict=False)
    ]
    return Network((*network.neurons, *added), network.synapses), [neuron.id for neuron in added]


def refusal(network: Network, source: str, target: str) -> str | None:
    """Why this synapse cannot be drawn. A cycle is no reason: seeing what it spoils is a lesson."""
    if network.by_id[source].kind == "output":
        return tr("No synapse leaves an output: outputs come last.")
    if network.by_id[target].kind == "input":
        return tr("No synapse enters an input: inputs only hold data.")
    if source == target:
        return tr("Choose another neuron to join this one to.")
    return None


def connect(network: Network, sources: Collection[str], targets: Collection[str]) -> Network:
    """Join all to all, leaving out the synapses that exist or cannot be."""
    return _with_synapses(network, [(sources, targets)])


def connect_columns(network: Network, neuron_ids: Collection[str]) -> Network:
    """Join each column of these neurons all to all with the next one on its right."""
    found = columns(network, neuron_ids)
    if len(found) < 2:
        raise InputError(tr("Select neurons in at least two columns."))
    return _with_synapses(network, list(pairwise(found)))


def columns(network: Network, neuron_ids: Collection[str]) -> list[set[str]]:
    """These neurons as the eye groups them, from left to right."""
    xs = sorted((position(network.by_id[i])[0], i) for i in neuron_ids)
    found: list[set[str]] = []
    for index, (x, neuron_id) in enumerate(xs):
        if index == 0 or x - xs[index - 1][0] >= SAME_COLUMN:
            found.append(set())
        found[-1].add(neuron_id)
    return found


def delete(network: Network, neuron_ids: Collection[str], synapses: Collection[Ends] = ()) -> Network:
    gone, cut = set(neuron_ids), set(synapses)
    return Network(
        tuple(neuron for neuron in network.neurons if neuron.id not in gone),
        tuple(s for s in network.synapses if not (s.source in gone or s.target in gone or s.ends in cut)),
    )


def is_cramped(network: Network, ends: Ends) -> bool:
    (left, _), (right, _) = (position(network.by_id[i]) for i in ends)
    return SAME_COLUMN <= right - left < CRAMPED


def split(network: Network, ends: Ends, neuron_id: str) -> Network:
    """Lead a synapse through a neuron that has none yet. The first half keeps the weight.

    Between neighbouring columns the neuron gets a column of its own.
    """
    if is_cramped(network, ends):
        left, y = position(network.by_id[ends[0]])[0], position(network.by_id[neuron_id])[1]
        network = with_positions(_open_column(network, left, neuron_id), {neuron_id: (left + COLUMN_GAP, y)})
    old = next(synapse for synapse in network.synapses if synapse.ends == ends)
    halves = replace(old, target=neuron_id), Synapse(neuron_id, old.target)
    return Network(network.neurons, (*delete(network, (), [ends]).synapses, *halves))


def add_layer(
    network: Network, size: int, activation: str = DEFAULT_ACTIVATION, after: Collection[str] = ()
) -> tuple[Network, list[str]]:
    """Put a layer between the neurons `after` and all that they feed; by default, before the outputs."""
    outputs = {neuron.id for neuron in network.outputs}
    sources = set(after) - outputs
    if sources:
        targets = {synapse.target for synapse in network.synapses if synapse.source in sources} - sources
    else:
        targets = outputs
        sources = {synapse.source for synapse in network.synapses if synapse.target in outputs} - outputs
        sources = sources or [set(), *columns(network, network.by_id.keys() - outputs)][-1]
    check_size(len(network.neurons) + size, len(network.synapses) + size * (len(sources) + len(targets)))
    before = [position(network.by_id[i]) for i in sources] or [(-COLUMN_GAP, 0.0)]
    edge, middle = max(x for x, _ in before), round(fmean(y for _, y in before), -1)
    network = _open_column(network, edge)
    network = delete(
        network, (), [s.ends for s in network.synapses if s.source in sources and s.target in targets]
    )
    lefts = (x for neuron in network.neurons if (x := position(neuron)[0]) >= edge + SAME_COLUMN)
    halfway = round((edge + min(lefts, default=edge + 2 * COLUMN_GAP)) / 2, -1)
    rows = [(halfway, middle + (row - (size - 1) / 2) * ROW_GAP) for row in range(size)]
    network, layer = add_neurons(network, "hidden", rows, activation)
    if sources or targets:
        network = _with_synapses(network, [(sources, layer), (layer, targets)])
    return network, layer


def extract(network: Network, neuron_ids: Collection[str]) -> Network:
    """These neurons and the synapses among them."""
    return delete(network, network.by_id.keys() - set(neuron_ids))


def paste(network: Network, piece: Network, offset: Point) -> tuple[Network, list[str]]:
    """Add a copy of `piece`. Its neurons keep their ids where those are free."""
    check_size(len(network.neurons) + len(piece.neurons), len(network.synapses) + len(piece.synapses))
    both = Network(network.neurons + piece.neurons)
    fresh = {kind: _fresh_ids(both, kind) for kind in PREFIXES}
    ids = {n.id: next(fresh[n.kind]) if n.id in network.by_id else n.id for n in piece.neurons}
    neurons = (replace(n, id=ids[n.id], position=_shifted(n, offset)) for n in piece.neurons)
    synapses = (replace(s, source=ids[s.source], target=ids[s.target]) for s in piece.synapses)
    return Network((*network.neurons, *neurons), (*network.synapses, *synapses)), list(ids.values())


def move(network: Network, neuron_ids: Collection[str], offset: Point) -> Network:
    return with_positions(network, {i: _shifted(network.by_id[i], offset) for i in neuron_ids})


def line_up(network: Network, neuron_ids: Collection[str], vertical: bool) -> Network:
    """Stand these neurons in one column or row, in their present order, evenly and without overlap."""
    flip = 1 if vertical else -1
    points = {i: position(network.by_id[i])[::flip] for i in neuron_ids}
    order = sorted(points, key=lambda i: (points[i][::-1], i))
    across = round(fmean(a for a, _ in points.values()), -1)
    first, last = points[order[0]][1], points[order[-1]][1]
    step = max((last - first) / max(len(order) - 1, 1), ROW_GAP if vertical else COLUMN_GAP)
    start = (first + last - step * (len(order) - 1)) / 2
    lined = {i: (across, start + place * step)[::flip] for place, i in enumerate(order)}
    return with_positions(network, {i: (x, y) for i, (x, y) in lined.items()})


def change_neurons(network: Network, neuron_ids: Collection[str], **fields: Any) -> Network:
    """Set fields on each of these neurons that has them: an input has no bias and no activation."""
    chosen = set(neuron_ids)

    def changed(neuron: Neuron) -> Neuron:
        if neuron.kind == "hidden" and fields.get("kind") == "output":
            neuron = replace(neuron, activation=None)
        return replace(neuron, **fields).well_formed()

    return Network(tuple(changed(n) if n.id in chosen else n for n in network.neurons), network.synapses)


def with_output_activation(network: Network, activation: str) -> Network:
    return change_neurons(network, [neuron.id for neuron in network.outputs], activation=activation)


def change_synapses(network: Network, synapses: Collection[Ends], **fields: Any) -> Network:
    chosen = set(synapses)
    changed = (replace(s, **fields) if s.ends in chosen else s for s in network.synapses)
    return Network(network.neurons, tuple(changed))


def without_weights_into(network: Network, neuron_ids: Collection[str]) -> Network:
    """Forget what training has set for these neurons; frozen parameters stay."""
    loose = [n.id for n in network.biased if n.id in neuron_ids and not n.frozen]
    synapses = [s.ends for s in network.synapses if s.target in neuron_ids and not s.frozen]
    return change_synapses(change_neurons(network, loose, bias=None), synapses, weight=None)


def prune(network: Network, synapses: Collection[Ends]) -> Network:
    """Hold these weights at zero. Unlike deleting, this keeps the drawing and its computability."""
    return change_synapses(network, synapses, weight=0.0, frozen=True)


def rename(network: Network, neuron_ids: Collection[str], name: str) -> Network:
    """Several neurons are numbered in the file's order. An empty name brings back the id."""
    name, chosen, numbers = " ".join(name.split()), set(neuron_ids), count(1)

    def renamed(neuron: Neuron) -> Neuron:
        label = f"{name}{next(numbers)}" if name and len(chosen) > 1 else name
        return replace(neuron, label=None if label in ("", neuron.id) else label)

    return Network(tuple(renamed(n) if n.id in chosen else n for n in network.neurons), network.synapses)


def _open_column(network: Network, edge: float, spare: str | None = None) -> Network:
    """Push all that stands to the right of `edge`, but for `spare`, until a column fits in between."""
    xs = {n.id: position(n)[0] for n in network.neurons if n.id != spare}
    beyond = {i: x for i, x in xs.items() if x >= edge + SAME_COLUMN}
    return move(network, beyond, (max(0.0, edge + 2 * COLUMN_GAP - min(beyond.values(), default=edge)), 0.0))


def _shifted(neuron: Neuron, offset: Point) -> Point:
    x, y = position(neuron)
    return x + offset[0], y + offset[1]


def _fresh_ids(network: Network, kind: str) -> Iterator[str]:
    """x, x2, x3… for inputs, y, y2… for outputs, h1, h2… for hidden neurons."""
    prefix = PREFIXES[kind]
    taken = {name for neuron in network.neurons for name in (neuron.id, neuron.label)}
    if kind != "hidden" and not taken & {prefix, f"{prefix}1"}:
        yield prefix
    names = (f"{prefix}{number}" for number in count(1 if kind == "hidden" else 2))
    yield from (name for name in names if name not in taken)


def _with_synapses(network: Network, groups: list[tuple[Collection[str], Collection[str]]]) -> Network:
    check_size(len(network.neurons), sum(len(sources) * len(targets) for sources, targets in groups))
    place = {neuron.id: index for index, neuron in enumerate(network.neurons)}
    existing = {synapse.ends for synapse in network.synapses}
    added, reason = [], tr("These neurons are already joined.")
    for sources, targets in groups:
        for target, source in product(
            sorted(targets, key=place.__getitem__), sorted(sources, key=place.__getitem__)
        ):
            if why := refusal(network, source, target):
                reason = why
            elif (source, target) not in existing:
                added.append(Synapse(source, target))
    if not added:
        raise InputError(reason)
    check_size(len(network.neurons), len(network.synapses) + len(added))
    return Network(network.neurons, (*network.synapses, *added))
