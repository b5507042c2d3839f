"""Laying a graph, its samples and a population out in memory for the CPU kernels."""

import math
from functools import lru_cache
from itertools import groupby
from typing import Any

import numpy as np

from neurodraw.core.engine.cpu.simd_type import FEW_REGISTERS, aligned_zeros, lane_count
from neurodraw.core.engine.cpu.tiles import DEEPEST_WITH_BUNDLES, FIRST, INNER, LAST, LOOSE, Work
from neurodraw.core.engine.cpu.unrolled import Recipe, unroll
from neurodraw.core.engine.graph import Graph
from neurodraw.core.engine.objective import Objective
from neurodraw.core.engine.straight_line import StraightLine
from neurodraw.core.network.activations import ACTIVATIONS

DEPTH, DEEPEST = DEEPEST_WITH_BUNDLES, 8
LINK = np.dtype([("neuron", np.uint32), ("parameter", np.uint32), ("last", np.uint32)], align=True)
MOST_PARAMETERS_IN_CACHE = 600
"""With a row each for their gradients."""
ROWS_BEFORE_UNROLLING = 1_000_000
"""Interpreting that many takes about half as long as compiling, whatever the graph."""
MOST_WORK_TO_UNROLL = 200
"""Of one sample's forward pass. Compiling then takes a fifth of a second."""


@lru_cache(maxsize=8)
def graph_fields(graph: Graph, bundles: bool) -> tuple[Any, ...]:
    """The leading fields of Work."""
    incoming, outgoing = (
        links_between(graph.targets, graph.sources, graph.neuron_count),
        links_between(graph.sources, graph.targets, graph.neuron_count),
    )
    places = [
        _bundles(graph, *links) if bundles else np.zeros(graph.neuron_count, np.uint8)
        for links in (incoming, outgoing)
    ]
    loose = np.ones(graph.parameter_count, bool)
    loose[: graph.synapse_count] = places[1][graph.sources] == LOOSE
    codes = {name: code for code, name in enumerate(ACTIVATIONS)}
    counts = (
        graph.input_count,
        graph.neuron_count - graph.output_count,
        graph.activated_count,
        graph.neuron_count,
    )
    return (
        *map(np.uint32, (*counts, graph.parameter_count)),
        np.array([codes[name] for name in graph.activations], np.uint32),
        np.concatenate([np.zeros(graph.input_count), graph.biases]).astype(np.uint32),
        *incoming,
        *outgoing,
        *places,
        np.flatnonzero(loose).astype(np.uint32),
    )


def links_between(near: np.ndarray, far: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Where the list of each of `count` near ends starts, and those lists."""
    order = np.argsort(near * (far.max() + 1) + far)
    links = np.zeros(len(order), LINK)
    links["neuron"], links["parameter"] = far[order], order
    starts = np.searchsorted(near[order], np.arange(count + 1))
    links["last"][starts - 1] = True
    return starts, links


def _bundles(graph: Graph, starts: np.ndarray, links: np.ndarray) -> np.ndarray:
    places, far_ends = np.zeros(graph.neuron_count, np.uint8), np.split(links["neuron"], starts[1:-1])
    for (_, ends), run in groupby(
        range(graph.neuron_count), lambda n: (n < graph.input_count, far_ends[n].tobytes())
    ):
        neurons = list(run)
        whole = len(neurons) // 4 if ends else 0
        places[neurons[0] : neurons[0] + 4 * whole] = [FIRST, INNER, INNER, LAST] * whole
    return places


def scratch_fields(graph: Graph, dtype: Any, depth: int, shuffled_samples: int = 0) -> tuple[Any, ...]:
    """The trailing fields of Work: one thread's own."""
    lanes, slots = lane_count(dtype), 3 * graph.neuron_count + graph.output_count + 1
    return (
        (0,) * depth,
        np.empty(shuffled_samples, np.uint32),
        aligned_zeros((slots * depth * lanes,), dtype),
        aligned_zeros((graph.parameter_count * lanes,), dtype),
    )


class Packing:
    """How `members` parameter vectors meet an objective's samples in the lanes, `batch` samples at a time.

    The choice rests on the sizes alone, never on the number of cores, so that one seed gives one result.
    """

    def __init__(
        self, objective: Objective, members: int, dtype: Any, batch: int | None = None, deepest: int = DEPTH
    ) -> None:
        self.graph = graph = objective.graph_for_the_loss
        self.members, self.dtype = members, dtype
        self.lanes = lanes = lane_count(dtype)
        self.samples = samples = len(objective.inputs)
        self.batch = batch = min(batch or samples, samples)
        self.shuffles = batch < samples
        in_turn, side_by_side = members * (_ceiling(batch, lanes) + 3), _ceiling(members, lanes) * (batch + 2)
        self.shared = members == 1 or in_turn < side_by_side
        self.group_size = 1 if self.shared else lanes
        self.groups = _ceiling(members, self.group_size)
        rows, wide = (
            _ceiling(batch, lanes if self.shared else 1),
            graph.parameter_count > MOST_PARAMETERS_IN_CACHE,
        )
        self.depth = _depth(rows, wide, deepest)
        self._bundles = self.shared and self.depth <= DEEPEST_WITH_BUNDLES and (wide or rows <= self.depth)
        self.vector_length = _ceiling(graph.parameter_count * self.group_size, lanes) * lanes

        # A shuffled batch reads whole samples from anywhere; a full one reads down each column.
        columns = graph.input_count + graph.output_count + 1
        if self.shuffles:
            table, strides = (memory := np.zeros((samples, columns), dtype)), (columns, 1)
        else:
            length = _ceiling(samples, DEEPEST * lanes) * DEEPEST * lanes
            table, strides = (memory := aligned_zeros((columns, length), dtype)).T[:samples], (1, length)
        table[:, : graph.input_count], table[:, -1] = objective.inputs, objective.shares()
        if objective.targets.ndim == 2:
            table[:, graph.input_count : -1] = objective.targets
            own_targets = np.zeros(0, dtype)
        else:
            own_targets = self._grouped(objective.targets.transpose(0, 2, 1)).astype(dtype).ravel()
        sloped = graph.neuron_count - graph.output_count if objective.unit_slopes else graph.activated_count
        loss = (int(objective.loss.is_cross_entropy), objective.loss.softmax, np.uint32(sloped))
        self._address = np.zeros(1, np.int64)
        self._fields = (memory.ravel(), *strides, samples, own_targets, *loss, self.shared, self._address)

        self._loss, self._unit_slopes, self._rows = objective.loss, objective.unit_slopes, rows
        can_unroll = not (self.shuffles or self._loss.softmax or len(own_targets))
        self.sweeps_before_unrolling = (
            _ceiling(ROWS_BEFORE_UNROLLING, rows * self.groups)
            if can_unroll and graph.forward_work <= MOST_WORK_TO_UNROLL
            else math.inf
        )

    def unroll(self, has_gradient: bool) -> None:
        """From now on, sweeps run code that is compiled for this graph. It rounds a little differently."""
        graph, deepest = self.graph, DEPTH if FEW_REGISTERS else DEEPEST
        # Threads share a long sweep in the interpreter's tiles. A short one is free to fit its tiles to it.
        tiles = _ceiling(self._rows, deepest)
        depth = _ceiling(self._rows, tiles) if tiles <= 4 else self.depth
        recipe = Recipe(
            StraightLine.of(graph, self._unit_slopes),
            self._loss.rules,
            8 * np.dtype(self.dtype).itemsize,
            self.shared,
            depth,
            has_gradient,
        )
        self._unrolled = unroll(recipe)
        self._address[0] = self._unrolled.address

    def work(self) -> Work:
        scratch = scratch_fields(self.graph, self.dtype, self.depth, self.samples * self.shuffles)
        return Work._make((*graph_fields(self.graph, self._bundles), *self._fields, *scratch))

    def pack_vectors(self, vectors: np.ndarray) -> np.ndarray:
        """[member, kind, parameter] to [group, kind, the group's flat vector]."""
        packed = aligned_zeros((self.groups, vectors.shape[1], self.vector_length), self.dtype)
        flat = self._grouped(vectors).reshape(*packed.shape[:2], -1)
        packed[:, :, : flat.shape[2]] = flat
        return packed

    def unpack_vector(self, packed: np.ndarray) -> np.ndarray:
        """[group, flat vector] to [member, parameter]."""
        count = self.graph.parameter_count
        grouped = packed[:, : count * self.group_size].reshape(self.groups, count, self.group_size)
        return np.array(grouped.transpose(0, 2, 1), float, order="C").reshape(-1, count)[: self.members]

    def pack_numbers(self, numbers: np.ndarray) -> np.ndarray:
        """[member, kind] to [group, kind, lane]. A shared member's number fills its row."""
        packed = aligned_zeros((self.groups, numbers.shape[1], self.lanes), self.dtype)
        packed[:] = self._grouped(numbers)
        return packed

    def unpack_numbers(self, packed: np.ndarray) -> np.ndarray:
        """[group, kind, lane] to [member, kind]."""
        by_member = np.array(packed[:, :, : self.group_size].transpose(0, 2, 1), float, order="C")
        return by_member.reshape(-1, packed.shape[1])[: self.members]

    def _grouped(self, by_member: np.ndarray) -> np.ndarray:
        """[member, …] to [group, …, member of the group]. Spare lanes repeat the last member."""
        spare = self.groups * self.group_size - self.members
        if spare:
            by_member = np.concatenate([by_member, by_member[-1:].repeat(spare, axis=0)])
        return np.moveaxis(by_member.reshape(self.groups, self.group_size, *by_member.shape[1:]), 1, -1)


def _depth(rows: int, wide: bool, deepest: int) -> int:
    """Each depth is compiled on first use, so a loop that is seldom run on few samples keeps to one."""
    if deepest == DEPTH:
        return DEPTH
    wastes = _ceiling(rows, deepest) * deepest > 1.2 * _ceiling(rows, DEPTH) * DEPTH
    return rows if rows <= 2 else DEPTH if wide or wastes or FEW_REGISTERS else deepest


def _ceiling(count: int, size: int) -> int:
    return -(-count // size)
