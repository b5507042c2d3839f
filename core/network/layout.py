"""Where neurons stand when nobody has placed them: a column for each layer, with few crossings."""

import re
from collections.abc import Iterable, Mapping
from statistics import fmean

from msgspec.structs import replace

from neurodraw.core.network.check import neighbours
from neurodraw.core.network.model import Network, Neuron
from neurodraw.core.network.untangling import untangled

Point = tuple[float, float]

COLUMN_GAP = 140.0
ROW_GAP = 80.0
PIXEL_GAP = 48.0
FARTHEST = 1e8
"""A position beyond this counts as none."""
SWEEPS = 4
FEW_ROWS, FEW_SKIPS = 4, 3
MOST_UNTANGLED, MOST_COLUMNS = 400, 8


def is_placed(neuron: Neuron) -> bool:
    point = neuron.position
    return point is not None and abs(point[0]) <= FARTHEST and abs(point[1]) <= FARTHEST


def position(neuron: Neuron) -> Point:
    return neuron.position or (0.0, 0.0)


def with_positions(network: Network, positions: Mapping[str, Point]) -> Network:
    neurons = (replace(n, position=positions[n.id]) if n.id in positions else n for n in network.neurons)
    return Network(tuple(neurons), network.synapses)


def tidy(network: Network) -> Network:
    """Place every neuron afresh. Inputs and outputs keep the file's order, which binds them to columns."""
    sources, targets = neighbours(network)
    columns = _columns(network, sources, targets)
    rows: dict[str, float] = {}
    for column in columns:
        rows.update(_centred(column))
    free = [column for column in columns if len(column) > 1 and network.by_id[column[0]].kind == "hidden"]
    # Sugiyama's heuristic: sort each column by the mean row of its neighbours, from either side in turn.
    for side, sweep in [(targets, free[::-1]), (sources, free)] * SWEEPS:
        for column in sweep:
            column.sort(key=lambda i: fmean([rows[other] for other in side[i] or [i]]))
            rows.update(_centred(column))
    heights = {neuron_id: row * ROW_GAP for neuron_id, row in rows.items()}
    grid = _pixel_grid(network)
    tallest = max(map(len, columns[bool(grid) :]), default=0)
    if _is_tangled(network, columns):
        tallest = max(tallest, FEW_ROWS + 1)
        synapses = [synapse.ends for synapse in network.synapses]
        movable = [network.by_id[column[0]].kind == "hidden" for column in columns]
        heights = untangled(columns, movable, synapses, tallest, ROW_GAP)
    # Tall layers stand further apart, or their synapses would be all but vertical.
    gap = round(1.8 * tallest * ROW_GAP / max(len(columns), 3), -1) if tallest > FEW_ROWS else 0
    gap = max(COLUMN_GAP, gap)
    positions = {i: (x * gap, heights[i]) for x, column in enumerate(columns) for i in column}
    return with_positions(network, positions | grid)


def _pixel_grid(network: Network) -> dict[str, Point]:
    """Inputs that are all named by row and column, as r1c1, stand as the picture that they make."""
    found = {neuron.id: re.fullmatch(r"r([0-9]{1,3})c([0-9]{1,3})", neuron.name) for neuron in network.inputs}
    places = {i: (int(match[2]), int(match[1])) for i, match in found.items() if match}
    if not found or len(set(places.values())) < len(found):
        return {}
    width, height = map(max, zip(*places.values(), strict=True))
    return {i: ((x - width) * PIXEL_GAP, (y - (height + 1) / 2) * PIXEL_GAP) for i, (x, y) in places.items()}


def placed(network: Network) -> Network:
    """The network with a position for every neuron; those that have one stay."""
    if all(map(is_placed, network.neurons)):
        return network
    fresh = tidy(network)
    standing = [neuron for neuron in network.neurons if is_placed(neuron)]
    if not standing:
        return fresh
    # A newcomer goes under the lowest neuron of its layer, or under the whole drawing.
    lowest = {
        position(fresh.by_id[n.id])[0]: position(n) for n in sorted(standing, key=lambda n: position(n)[1])
    }
    left, bottom = min(position(n)[0] for n in standing), max(y for _, y in lowest.values())
    positions = {}
    for neuron in network.neurons:
        if not is_placed(neuron):
            column = position(fresh.by_id[neuron.id])[0]
            x, y = lowest.get(column, (left + column, bottom))
            lowest[column] = positions[neuron.id] = (x, y + ROW_GAP)
    return with_positions(network, positions)


def free_spot(network: Network, near: Point) -> Point:
    """`near`, or the first place under it where a neuron would cover no other."""
    _, drop = offset_for(network, Network((Neuron("", "input", position=near),)), None)
    return near[0], near[1] + drop


def offset_for(network: Network, piece: Network, at: Point | None) -> Point:
    """How far to shift `piece`: to centre it on `at`, or else down until it covers nothing."""
    xs, ys = zip(*map(position, piece.neurons), strict=True)
    left, right, top, bottom = min(xs), max(xs), min(ys), max(ys)
    if at is not None:
        return round(at[0] - (left + right) / 2, -1), round(at[1] - (top + bottom) / 2, -1)
    drop = 0.0
    for y in sorted(y for x, y in map(position, network.neurons) if left - ROW_GAP < x < right + ROW_GAP):
        if top + drop - ROW_GAP < y < bottom + drop + ROW_GAP:
            drop = y + ROW_GAP - top
    return 0.0, drop


def _is_tangled(network: Network, columns: list[list[str]]) -> bool:
    """Whether compact columns would be walls in the way of the synapses that skip layers."""
    if max(len(network.synapses), len(network.neurons)) > MOST_UNTANGLED or len(columns) > MOST_COLUMNS:
        return False
    place = {neuron_id: x for x, column in enumerate(columns) for neuron_id in column}
    skips = sum(place[synapse.target] - place[synapse.source] > 1 for synapse in network.synapses)
    if max(map(len, columns), default=0) > FEW_ROWS:
        return skips > 0
    return skips > FEW_SKIPS and len(network.inputs) > 1


def _centred(column: list[str]) -> Iterable[tuple[str, float]]:
    return ((neuron_id, row - (len(column) - 1) / 2) for row, neuron_id in enumerate(column))


def _columns(
    network: Network, sources: Mapping[str, list[str]], targets: Mapping[str, list[str]]
) -> list[list[str]]:
    """The layers, extended to networks that are not computable: a cycle is entered at its earliest neuron."""
    hidden = [neuron.id for neuron in network.hidden]
    waiting = dict.fromkeys(hidden, 0)
    for neuron_id in hidden:
        waiting[neuron_id] = sum(source in waiting for source in sources[neuron_id])
    depths: dict[str, int] = {}
    for start in sorted(hidden, key=lambda i: waiting[i] > 0):
        ready = [start]
        while ready:
            current = ready.pop()
            if current in depths:
                continue
            depths[current] = 1 + max((depths.get(source, 0) for source in sources[current]), default=0)
            for target in targets[current]:
                if target in waiting:
                    waiting[target] -= 1
                    if waiting[target] == 0:
                        ready.append(target)
    layers: list[list[str]] = [[] for _ in range(max(depths.values(), default=0))]
    for neuron_id in hidden:
        layers[depths[neuron_id] - 1].append(neuron_id)
    inputs, outputs = ([neuron.id for neuron in ends] for ends in (network.inputs, network.outputs))
    return [column for column in (inputs, *layers, outputs) if column]
