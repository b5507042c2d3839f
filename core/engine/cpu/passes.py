"""The forward and backward passes on the CPU: an interpreter of the flat graph, a tile at a time."""

from typing import Any

import numpy as np

from neurodraw.core.engine.compiling import inlined
from neurodraw.core.engine.cpu.simd_type import (
    add_rows,
    four_totals,
    lanewise,
    load,
    repeat,
    store,
    store_apart,
    total,
    where,
)
from neurodraw.core.engine.cpu.tiles import (
    DEEPEST_WITH_BUNDLES,
    FIRST,
    LAST,
    LOOSE,
    ROW,
    Work,
    delta_slot,
    entry,
    get,
    member_total,
    put,
    row_count,
    samples_in_a_tile,
    share_slot,
    slope_slot,
    stage,
    target_slot,
)
from neurodraw.core.engine.cpu.unrolled import run_unrolled
from neurodraw.core.engine.losses import FOR_EACH_OUTPUT, UNDER_SOFTMAX
from neurodraw.core.network.activations import ACTIVATIONS

Strides = tuple[int, int]
"""In a Jacobian: the rows from one parameter to the next, and from one row of a tile to the next."""

activate = lanewise(*(activation.function for activation in ACTIVATIONS.values()))
terms = lanewise(*(rules.terms for rules in FOR_EACH_OUTPUT))
softmax_terms = lanewise(*(rules.terms for rules in UNDER_SOFTMAX))
exp = lanewise(lambda m, x: m.exp(x))
log1p = lanewise(lambda m, x: m.log1p(x))


@inlined
def forward(work: Work, parameters: np.ndarray) -> None:
    for neuron in range(work.input_count, work.neuron_count):
        weighted = repeat(work.tiles, entry(work, parameters, work.biases[neuron]), work.depth)
        place = work.incoming_bundles[neuron] if len(work.depth) <= DEEPEST_WITH_BUNDLES else LOOSE
        if place == FIRST:
            _bundle_sums(work, parameters, work.incoming_starts, work.incoming, np.int64(neuron), 0)
        if place != LOOSE:
            weighted += get(work, neuron)
        synapse, done = work.incoming_starts[neuron], place != LOOSE
        while not done:
            link = work.incoming[np.uint64(synapse)]
            weighted += entry(work, parameters, link.parameter) * get(work, link.neuron)
            synapse, done = synapse + 1, link.last > 0
        if neuron < work.activated_count:
            weighted, slope = activate(work.activations[neuron], weighted)
            put(work, slope_slot(work, neuron), slope)
        put(work, neuron, weighted)


@inlined
def _bundle_sums(work: Work, parameters: Any, starts: Any, links: Any, first: int, slots: int) -> None:
    """Four weighted sums for one reading of their terms, among the tiles that begin at `slots`."""
    a = b = c = d = repeat(work.tiles, 0, work.depth)
    synapse, size, done = starts[first], starts[first + 1] - starts[first], False
    while not done:
        link = links[np.uint64(synapse)]
        term = get(work, slots + link.neuron)
        a += parameters[link.parameter] * term
        b += parameters[links[np.uint64(synapse + size)].parameter] * term
        c += parameters[links[np.uint64(synapse + 2 * size)].parameter] * term
        d += parameters[links[np.uint64(synapse + 3 * size)].parameter] * term
        synapse, done = synapse + 1, link.last > 0
    put(work, slots + first, a)
    put(work, slots + first + 1, b)
    put(work, slots + first + 2, c)
    put(work, slots + first + 3, d)


@inlined
def loss(work: Work) -> Any:
    """The tile's part of the error, as a row. Leaves that part's derivatives as the outputs' deltas."""
    share = get(work, share_slot(work))
    result = repeat(work.tiles, 0, ROW)
    outputs = range(work.first_output, work.neuron_count)
    if not work.softmax:
        for output in outputs:
            error, delta = terms(work.loss, get(work, output), get(work, target_slot(work, output)), share)
            put(work, delta_slot(work, output), delta)
            result = add_rows(result, error)
        return result

    mass = pulls = repeat(work.tiles, 0, work.depth)
    top = get(work, work.first_output)
    for output in outputs:
        top = where(get(work, output) < top, top, get(work, output))
    for output in outputs:
        put(work, slope_slot(work, output), exp(get(work, output) - top))
        mass += get(work, slope_slot(work, output))
    log_mass = top + log1p(mass - 1)
    for output in outputs:
        probability, target = get(work, slope_slot(work, output)) / mass, get(work, target_slot(work, output))
        error, delta, pull = softmax_terms(
            work.loss, probability, get(work, output) - log_mass, target, share
        )
        put(work, slope_slot(work, output), probability)
        put(work, delta_slot(work, output), delta)
        result, pulls = add_rows(result, error), pulls + pull
    for output in outputs:
        slot = delta_slot(work, output)
        put(work, slot, get(work, slot) - get(work, slope_slot(work, output)) * pulls)
    return result


@inlined
def backward(work: Work, parameters: np.ndarray, result: np.ndarray, strides: Strides | None) -> None:
    """From the outputs' deltas to the derivative by each parameter.

    With `strides`, `result` is the Jacobian. Without, it is the gradient:
    bundles add to it at once, and loose parameters gather in `work.sums` first.
    """
    for remaining in range(work.neuron_count):
        neuron = np.uint32(work.neuron_count - 1 - remaining)
        place = LOOSE
        if strides is None and len(work.depth) <= DEEPEST_WITH_BUNDLES:
            place = work.outgoing_bundles[neuron]
            if place == LAST:
                _bundle_gradient(work, neuron - 3, result)
            if place == LAST and neuron >= work.input_count:
                _bundle_sums(
                    work, parameters, work.outgoing_starts, work.outgoing, neuron - 3, delta_slot(work, 0)
                )
        delta, value = repeat(work.tiles, 0, work.depth), get(work, neuron)
        synapse = work.outgoing_starts[neuron]
        done = place != LOOSE or synapse == work.outgoing_starts[np.uint32(neuron + 1)]
        while not done and neuron < work.input_count:  # An input needs no delta.
            link = work.outgoing[np.uint64(synapse)]
            _deliver(work, link.parameter, value * get(work, delta_slot(work, link.neuron)), result, strides)
            synapse, done = synapse + 1, link.last > 0
        while not done:
            link = work.outgoing[np.uint64(synapse)]
            later = get(work, delta_slot(work, link.neuron))
            _deliver(work, link.parameter, value * later, result, strides)
            delta += entry(work, parameters, link.parameter) * later
            synapse, done = synapse + 1, link.last > 0
        if neuron < work.input_count:
            continue
        if place != LOOSE or neuron >= work.first_output:
            delta = get(work, delta_slot(work, neuron))
        if neuron < work.sloped_count:
            delta *= get(work, slope_slot(work, neuron))
            put(work, delta_slot(work, neuron), delta)
        _deliver(work, work.biases[neuron], delta, result, strides)


@inlined
def _deliver(
    work: Work, parameter: int, derivative: Any, result: np.ndarray, strides: Strides | None
) -> None:
    if strides is None:
        store(work.sums, parameter, add_rows(load(work.sums, parameter), derivative))
    else:
        store_apart(result, parameter * strides[0], derivative, strides[1])


@inlined
def _bundle_gradient(work: Work, first: int, gradient: np.ndarray) -> None:
    """A row for each weight of a wide layer would outgrow the cache, so these add up their lanes now."""
    a, b, c, d = get(work, first), get(work, first + 1), get(work, first + 2), get(work, first + 3)
    starts, links = work.outgoing_starts, work.outgoing
    synapse, size, done = starts[first], starts[first + 1] - starts[first], False
    while not done:
        later = get(work, delta_slot(work, links[np.uint64(synapse)].neuron))
        totals = four_totals(a * later, b * later, c * later, d * later)
        for member in range(4):
            gradient[links[np.uint64(synapse + member * size)].parameter] += totals[member]
        synapse, done = synapse + 1, links[np.uint64(synapse)].last > 0


@inlined
def sweep(
    work: Work, group: int, parameters: np.ndarray, first: int, last: int, shuffled: bool, gradient: Any
) -> Any:
    """Each member's error on these samples, and its gradient too unless `gradient` is empty."""
    if work.unrolled[0]:
        arrays = (work.table, parameters, work.tiles, gradient)
        run_unrolled(work.unrolled[0], arrays, (work.column_stride, first, last, len(gradient)))
        return member_total(work, load(work.tiles, 0))
    error = zero = repeat(work.tiles, 0, ROW)
    step = samples_in_a_tile(work)
    for row in range(row_count(gradient) if len(work.loose_parameters) < work.parameter_count else 0):
        store(gradient, row, zero)
    while first < last:
        stage(work, group, first, min(step, last - first), shuffled)
        forward(work, parameters)
        error += loss(work)
        if len(gradient):
            backward(work, parameters, gradient, None)
        first += step
    if len(gradient):
        for parameter in work.loose_parameters:
            if work.shared:
                gradient[parameter] = total(load(work.sums, parameter))
            else:
                store(gradient, parameter, load(work.sums, parameter))
            store(work.sums, parameter, zero)
    return member_total(work, error)
