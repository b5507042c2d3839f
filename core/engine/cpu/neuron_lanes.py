"""The passes for one sample of one network, where the lanes are neurons.

A *block* is a row's worth of neurons from one layer, with one activation. The weights into a block from one
neuron are a row of the parameters, and such rows come in *bands*: those from four neighbouring neurons.
Where the network has no synapse, the weight is 0 and is not free.
"""

from typing import Any, NamedTuple

import numpy as np

from neurodraw.core.engine.compiling import inlined
from neurodraw.core.engine.cpu.passes import activate, loss
from neurodraw.core.engine.cpu.simd_type import load, repeat, repeated_totals, store, where, width
from neurodraw.core.engine.cpu.tiles import ROW, Work, delta_slot, get, put, share_slot, target_slot

BAND = 4


class Blocks(NamedTuple):
    """A neuron's *place* is its block times the lanes, plus its lane. Inputs fill the first blocks."""

    first_computed: int
    first_output: int
    end: int
    """These three count blocks, unsigned as in Work."""
    neurons: np.ndarray
    """Each block's first, and then the number of neurons."""
    incoming_starts: np.ndarray
    incoming: np.ndarray
    """For each band, listed by the block that it enters: the place of its first source, and its first row."""
    outgoing_starts: np.ndarray
    outgoing: np.ndarray
    """For each band, listed by its first source's place over four: the block that it enters, and its row."""
    first_bias: int
    """The row of the first computed block's biases. The others' follow."""
    lane_numbers: np.ndarray
    values: np.ndarray
    slopes: np.ndarray
    deltas: np.ndarray
    """By place."""


@inlined
def sweep_one(work: Work, blocks: Blocks, parameters: np.ndarray, sample: int, gradient: np.ndarray) -> Any:
    """This sample's part of the error, and its gradient. The tiles of `work` are one row deep."""
    table, line, lanes = work.table, sample * work.sample_stride, width(parameters)
    for column in range(work.input_count):
        blocks.values[np.uint64(column)] = table[np.uint64(line + column)]
    _forward(work, blocks, parameters)
    for block in range(blocks.first_output, blocks.end):
        first = blocks.neurons[block]
        for output in range(first, blocks.neurons[np.uint32(block + 1)]):
            put(work, output, blocks.values[np.uint64(block * lanes + output - first)])
            target = table[np.uint64(line + work.input_count + output - work.first_output)]
            put(work, target_slot(work, output), target)
    put(work, share_slot(work), table[np.uint64(line + work.sample_stride - 1)])
    error = loss(work)
    _backward(work, blocks, parameters, gradient)
    return error


@inlined
def _forward(work: Work, blocks: Blocks, parameters: np.ndarray) -> None:
    for block in range(blocks.first_computed, blocks.end):
        weighted = load(parameters, blocks.first_bias + block - blocks.first_computed)
        band, done = blocks.incoming_starts[block], False
        while not done:
            link = blocks.incoming[np.uint64(band)]
            a, b, c, d = _sources(blocks, link.neuron)
            row = np.int64(link.parameter)
            weighted += (load(parameters, row) * a + load(parameters, row + 1) * b) + (
                load(parameters, row + 2) * c + load(parameters, row + 3) * d
            )
            band, done = band + 1, link.last > 0
        if blocks.neurons[block] < work.activated_count:
            weighted, slope = activate(work.activations[blocks.neurons[block]], weighted)
            store(blocks.slopes, block, slope)
        store(blocks.values, block, weighted)


@inlined
def _backward(work: Work, blocks: Blocks, parameters: np.ndarray, gradient: np.ndarray) -> None:
    lane = load(blocks.lane_numbers, 0)
    for remaining in range(blocks.end - blocks.first_computed):
        block = np.uint32(blocks.end - 1 - remaining)
        first, end = blocks.neurons[block], blocks.neurons[np.uint32(block + 1)]
        delta, neuron = repeat(parameters, 0, ROW), np.int64(first)
        while neuron < end:
            if block >= blocks.first_output:
                delta = where(lane < neuron - first, delta, get(work, delta_slot(work, neuron)))
                neuron += 1
            else:
                pulls = _pulls(blocks, parameters, block * width(parameters) + neuron - first)
                delta = where(lane < neuron - first, delta, pulls)
                neuron += BAND
        if first < work.sloped_count:
            delta *= load(blocks.slopes, block)
        store(blocks.deltas, block, delta)
        store(gradient, blocks.first_bias + block - blocks.first_computed, delta)
        band, done = blocks.incoming_starts[block], False
        while not done:
            link = blocks.incoming[np.uint64(band)]
            sources = _sources(blocks, link.neuron)
            for member in range(BAND):
                store(gradient, link.parameter + member, delta * sources[member])
            band, done = band + 1, link.last > 0


@inlined
def _sources(blocks: Blocks, place: int) -> Any:
    values, one = blocks.values, np.uint64(1)
    at = np.uint64(place)
    return values[at], values[at + one], values[at + one + one], values[at + one + one + one]


@inlined
def _pulls(blocks: Blocks, parameters: np.ndarray, place: int) -> Any:
    """The error's derivatives by the values of the four neurons from this place on, repeated along a row."""
    a = b = c = d = repeat(parameters, 0, ROW)
    quad = np.uint32(place // BAND)
    band = blocks.outgoing_starts[quad]
    done = band == blocks.outgoing_starts[np.uint32(quad + 1)]
    while not done:
        link = blocks.outgoing[np.uint64(band)]
        later, row = load(blocks.deltas, link.neuron), np.int64(link.parameter)
        a += load(parameters, row) * later
        b += load(parameters, row + 1) * later
        c += load(parameters, row + 2) * later
        d += load(parameters, row + 3) * later
        band, done = band + 1, link.last > 0
    return repeated_totals(a, b, c, d)
