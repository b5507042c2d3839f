"""The forward and backward passes on the CPU: an interpreter of the flat graph, a tile at a time.

The lanes of a row are either samples of one member (`shared`: they share its parameters), or members
looking at one sample. Either way the members in a row are a *group*, and the same code serves both.
"""

from typing import Any, NamedTuple

import numpy as np

from neurodraw.core.engine.compiling import inlined
from neurodraw.core.engine.lanes import (
    add_rows,
    lanewise,
    load,
    load_tile,
    repeat,
    store,
    store_apart,
    total,
    where,
    width,
)
from neurodraw.core.network.activations import ACTIVATIONS

ROW = (0,)

activate = lanewise(*(activation.function for activation in ACTIVATIONS.values()))
exp = lanewise(lambda m, x: m.exp(x))
sqrt = lanewise(lambda m, x: m.sqrt(x))
log1p = lanewise(lambda m, x: m.log1p(x))


class Work(NamedTuple):
    """What the passes read, and one thread's scratch space."""

    input_count: np.uint32
    first_output: np.uint32
    neuron_count: np.uint32
    parameter_count: np.uint32
    activations: np.ndarray
    biases: np.ndarray
    incoming_starts: np.ndarray
    incoming: np.ndarray
    outgoing_starts: np.ndarray
    outgoing: np.ndarray
    """For each synapse, listed by neuron: the neuron at the far end, and the synapse's parameter."""
    table: np.ndarray
    """[column, sample] in either memory order, flat. The columns: inputs, targets, share of the error."""
    sample_stride: int
    column_stride: int
    sample_count: int
    own_targets: np.ndarray
    """[group, output, sample, member of the group], flat; empty where the table's targets serve all."""
    classifies: bool
    shared: bool
    depth: tuple[int, ...]
    order: np.ndarray
    """The samples as a shuffled epoch visits them."""
    tiles: np.ndarray
    """A tile for each neuron's value, each target and the shares; then for each slope, and each delta."""
    sums: np.ndarray
    """A row for each parameter, in which its gradient gathers."""


@inlined
def target_slot(work: Work, output: int) -> int:
    return output - work.first_output + work.neuron_count


@inlined
def share_slot(work: Work) -> int:
    return target_slot(work, work.neuron_count)


@inlined
def slope_slot(work: Work, neuron: int) -> int:
    """f' at the neuron's weighted sum. An output has none, and keeps its class's probability here."""
    return share_slot(work) + 1 + 2 * neuron


@inlined
def delta_slot(work: Work, neuron: int) -> int:
    """The derivative, by the neuron's weighted sum, of whatever the backward pass started from."""
    return slope_slot(work, neuron) + 1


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
def stage_column(work: Work, slot: int, table: np.ndarray, first: int, count: int, shuffled: bool) -> None:
    """Put `count` samples into a tile. Spare lanes hold 0, and so have no share of the error."""
    tiles, row = work.tiles, slot * len(work.depth)
    if work.shared and not shuffled and work.sample_stride == 1 and count == samples_in_a_tile(work):
        put(work, slot, load_tile(table[first:], 0, work.depth))
        return
    put(work, slot, 0)
    for place in range(count):
        sample = np.int64(work.order[np.uint64(first + place)]) if shuffled else first + place
        number = table[np.uint64(sample * work.sample_stride)]
        if work.shared:
            tiles[np.uint64(row * width(tiles) + place)] = number
        else:
            store(tiles, row + place, repeat(tiles, number, ROW))


@inlined
def stage(work: Work, group: int, first: int, count: int, shuffled: bool) -> None:
    outputs = work.neuron_count - work.first_output
    for column in range(work.input_count + outputs + 1):
        slot = column if column < work.input_count else column - work.input_count + work.neuron_count
        stage_column(work, slot, work.table[column * work.column_stride :], first, count, shuffled)
    for output in range(outputs if len(work.own_targets) else 0):
        row = (work.neuron_count + output) * len(work.depth)
        for place in range(count):
            sample = np.int64(work.order[first + place]) if shuffled else first + place
            index = (group * outputs + output) * work.sample_count + sample
            if work.shared:
                work.tiles[row * width(work.tiles) + place] = work.own_targets[index]
            else:
                store(work.tiles, row + place, load(work.own_targets, index))


@inlined
def forward(work: Work, parameters: np.ndarray) -> None:
    for neuron in range(work.input_count, work.neuron_count):
        weighted = repeat(work.tiles, entry(work, parameters, work.biases[neuron]), work.depth)
        for synapse in range(work.incoming_starts[neuron], work.incoming_starts[neuron + 1]):
            link = work.incoming[synapse]
            weighted += entry(work, parameters, link.parameter) * get(work, link.neuron)
        if neuron < work.first_output:
            weighted, slope = activate(work.activations[neuron], weighted)
            put(work, slope_slot(work, neuron), slope)
        put(work, neuron, weighted)


@inlined
def loss(work: Work) -> Any:
    """The tile's part of the error. Leaves that part's derivatives as the outputs' deltas."""
    share = get(work, share_slot(work))
    result = repeat(work.tiles, 0, work.depth)
    if not work.classifies:
        for output in range(work.first_output, work.neuron_count):
            miss = get(work, output) - get(work, target_slot(work, output))
            result += share * miss * miss
            put(work, delta_slot(work, output), (share + share) * miss)
        return result

    # A single output is a softmax against a second class whose output is fixed at 0.
    single = work.neuron_count - work.first_output == 1
    top = result if single else get(work, work.first_output)
    for output in range(work.first_output, work.neuron_count):
        top = where(get(work, output) < top, top, get(work, output))
    mass = exp(-top) if single else result
    for output in range(work.first_output, work.neuron_count):
        put(work, slope_slot(work, output), exp(get(work, output) - top))
        mass += get(work, slope_slot(work, output))
    for output in range(work.first_output, work.neuron_count):
        probability, target = get(work, slope_slot(work, output)) / mass, get(work, target_slot(work, output))
        put(work, slope_slot(work, output), probability)
        put(work, delta_slot(work, output), share * (probability - target))
        result += target * get(work, output)
    return share * (top - result + log1p(mass - 1))


@inlined
def _deliver(work: Work, parameter: int, derivative: Any, jacobian: np.ndarray | None, stride: int) -> None:
    if jacobian is None:
        store(work.sums, parameter, add_rows(load(work.sums, parameter), derivative))
    else:
        store_apart(jacobian, parameter, derivative, stride)


@inlined
def backward(work: Work, parameters: np.ndarray, jacobian: np.ndarray | None, stride: int) -> None:
    """From the outputs' deltas to the derivative by each parameter.

    That is added to `work.sums`, or, given a `jacobian`, kept sample by sample in rows `stride` apart.
    """
    for remaining in range(work.neuron_count):
        neuron = np.uint32(work.neuron_count - 1 - remaining)
        delta = repeat(work.tiles, 0, work.depth)
        value = get(work, neuron)
        for synapse in range(work.outgoing_starts[neuron], work.outgoing_starts[neuron + 1]):
            link = work.outgoing[synapse]
            later = get(work, delta_slot(work, link.neuron))
            _deliver(work, link.parameter, value * later, jacobian, stride)
            delta += entry(work, parameters, link.parameter) * later
        if neuron >= work.first_output:
            delta = get(work, delta_slot(work, neuron))
        elif neuron >= work.input_count:
            delta *= get(work, slope_slot(work, neuron))
            put(work, delta_slot(work, neuron), delta)
        else:
            continue
        _deliver(work, work.biases[neuron], delta, jacobian, stride)


@inlined
def sweep(
    work: Work, group: int, parameters: np.ndarray, first: int, last: int, shuffled: bool, gradient: Any
) -> Any:
    """Each member's error on these samples, and its gradient too unless `gradient` is None or empty."""
    error = repeat(work.tiles, 0, ROW)
    step = samples_in_a_tile(work)
    while first < last:
        stage(work, group, first, min(step, last - first), shuffled)
        forward(work, parameters)
        error = add_rows(error, loss(work))
        if gradient is not None and len(gradient):
            backward(work, parameters, None, 0)
        first += step
    if gradient is not None and len(gradient):
        for parameter in range(work.parameter_count):
            if work.shared:
                gradient[parameter] = total(load(work.sums, parameter))
            else:
                store(gradient, parameter, load(work.sums, parameter))
            store(work.sums, parameter, repeat(work.sums, 0, ROW))
    return member_total(work, error)
