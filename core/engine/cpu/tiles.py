"""What the CPU passes work in: the flat graph, the samples, and a tile of lanes for every neuron.

The lanes of a row are either samples of one member (`shared`: they share its parameters), or members
looking at one sample. Either way the members in a row are a *group*, and the same code serves both.
"""

from typing import Any, NamedTuple

import numpy as np

from neurodraw.core.engine.compiling import inlined
from neurodraw.core.engine.cpu.simd_type import load, load_tile, repeat, store, total, width

ROW = (0,)
LOOSE, FIRST, INNER, LAST = range(4)
"""A neuron's place in a *bundle*: four neighbours with the same sources, or the same targets."""
DEEPEST_WITH_BUNDLES = 4
"""Four deeper tiles would not fit in the registers."""


class Work(NamedTuple):
    """What the passes read, and one thread's scratch space."""

    input_count: int
    first_output: int
    activated_count: int
    neuron_count: int
    parameter_count: int
    """These five are unsigned, which spares the kernels a test for negative indices."""
    activations: np.ndarray
    biases: np.ndarray
    incoming_starts: np.ndarray
    incoming: np.ndarray
    outgoing_starts: np.ndarray
    outgoing: np.ndarray
    """For each synapse, listed by neuron: the neuron at the far end, the synapse's parameter, and whether
    the list ends here. Loops test that and do not count: the compiler would unroll them, at a loss."""
    incoming_bundles: np.ndarray
    outgoing_bundles: np.ndarray
    loose_parameters: np.ndarray
    """Those that are not the weight of an outgoing bundle."""
    table: np.ndarray
    """[column, sample] in either memory order, flat. The columns: inputs, targets, share of the error.
    A column that lies in one piece may go on with zeros, to fill its last tile."""
    sample_stride: int
    column_stride: int
    sample_count: int
    own_targets: np.ndarray
    """[group, output, sample, member of the group], flat; empty where the table's targets serve all."""
    loss: int
    """The index of its rules."""
    softmax: bool
    sloped_count: int
    """Neurons from this number on have a slope of 1."""
    shared: bool
    unrolled: np.ndarray
    """Its one number, unless it is 0, is the address of code that sweeps through the samples in order."""
    depth: tuple[int, ...]
    order: np.ndarray
    """The samples as a shuffled epoch visits them."""
    tiles: np.ndarray
    """A tile for each neuron's value, each target and the shares; then for each slope, and each delta."""
    sums: np.ndarray
    """A row for each parameter, in which its gradient gathers."""


@inlined
def row_count(vector: np.ndarray) -> int:
    return len(vector) // width(vector)


@inlined
def target_slot(work: Work, output: int) -> int:
    return output - work.first_output + work.neuron_count


@inlined
def share_slot(work: Work) -> int:
    return target_slot(work, work.neuron_count)


@inlined
def slope_slot(work: Work, neuron: int) -> int:
    """f' at the neuron's weighted sum. Under a softmax, an output keeps its class's probability here."""
    return share_slot(work) + 1 + neuron


@inlined
def delta_slot(work: Work, neuron: int) -> int:
    """The derivative, by the neuron's weighted sum, of whatever the backward pass started from."""
    return slope_slot(work, neuron) + work.neuron_count


@inlined
def get(work: Work, slot: int) -> Any:
    return load_tile(work.tiles, slot * len(work.depth), work.depth)


@inlined
def put(work: Work, slot: int, value: Any) -> None:
    store(work.tiles, slot * len(work.depth), repeat(work.tiles, value, work.depth))


@inlined
def samples_in_a_tile(work: Work) -> int:
    return len(work.depth) * (width(work.tiles) if work.shared else 1)


@inlined
def entry(work: Work, vector: np.ndarray, index: int) -> Any:
    """From a group's vector over parameters: entry `index` of each lane's member."""
    if work.shared:
        return repeat(vector, vector[np.uint64(index)], ROW)
    return load(vector, index)


@inlined
def member_total(work: Work, row: Any) -> Any:
    """Finish a sum whose terms were spread over a member's lanes."""
    if work.shared:
        return repeat(work.tiles, total(row), ROW)
    return row


@inlined
def stage_column(work: Work, slot: int, column: int, first: int, count: int, shuffled: bool) -> None:
    """Put `count` samples into a tile. Spare lanes hold 0, and so have no share of the error."""
    tiles, table, row, top = work.tiles, work.table, slot * len(work.depth), column * work.column_stride
    if not shuffled and work.sample_stride == 1 and first + samples_in_a_tile(work) <= work.column_stride:
        if work.shared:
            put(work, slot, load_tile(table, np.uint64(top + first) // np.uint64(width(table)), work.depth))
        else:
            for place in range(len(work.depth)):
                store(tiles, row + place, repeat(tiles, table[np.uint64(top + first + place)], ROW))
        return
    put(work, slot, 0)
    for place in range(count):
        sample = np.int64(work.order[np.uint64(first + place)]) if shuffled else first + place
        number = table[np.uint64(top + sample * work.sample_stride)]
        if work.shared:
            tiles[np.uint64(row * width(tiles) + place)] = number
        else:
            store(tiles, row + place, repeat(tiles, number, ROW))


@inlined
def stage(work: Work, group: int, first: int, count: int, shuffled: bool) -> None:
    outputs = work.neuron_count - work.first_output
    for column in range(work.input_count + outputs + 1):
        slot = column if column < work.input_count else column - work.input_count + work.neuron_count
        stage_column(work, slot, column, first, count, shuffled)
    for output in range(outputs if len(work.own_targets) else 0):
        row = (work.neuron_count + output) * len(work.depth)
        for place in range(count):
            sample = np.int64(work.order[first + place]) if shuffled else first + place
            index = (group * outputs + output) * work.sample_count + sample
            if work.shared:
                work.tiles[row * width(work.tiles) + place] = work.own_targets[index]
            else:
                store(work.tiles, row + place, load(work.own_targets, index))
