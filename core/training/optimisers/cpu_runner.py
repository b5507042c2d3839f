"""A population's state in SIMD lanes, and its loop run on all cores."""

import math
from contextlib import nullcontext
from typing import Any

import numpy as np

from neurodraw.core.engine.cpu.gauss_newton import JACOBIAN_LINES, side_for
from neurodraw.core.engine.cpu.neuron_packing import NeuronPacking, suits_neuron_lanes
from neurodraw.core.engine.cpu.packing import DEEPEST, DEPTH, Packing
from neurodraw.core.engine.cpu.parallel_sweep import SweepThreads
from neurodraw.core.engine.cpu.simd_type import aligned_zeros
from neurodraw.core.engine.cpu.tiles import Work
from neurodraw.core.engine.objective import Objective
from neurodraw.core.engine.threads import run_on_all_cores, share_out
from neurodraw.core.training.optimisers.cpu_backend import Systems, find_pivots, kernel_of
from neurodraw.core.training.optimisers.family import Family
from neurodraw.core.training.optimisers.state import Span, field_names


class CpuRunner:
    def __init__(
        self, family: Family[Any], objective: Objective, vectors: np.ndarray, precision: str, batch: int
    ) -> None:
        members, self._family = len(vectors), family
        deepest = DEPTH if family.has_curvature else DEEPEST
        self._blocks = None
        if family.in_batches and members == batch == 1 and suits_neuron_lanes(objective, precision):
            self._packing: Packing = NeuronPacking(objective, precision, deepest)
            self._blocks = self._packing.blocks
        else:
            self._packing = Packing(objective, members, precision, batch, deepest)
        packing = self._packing
        self._vectors = packing.pack_vectors(vectors)
        self._work_an_epoch = family.work_an_epoch(objective.graph, packing.samples, members, batch)
        # A loop either keeps a system for each group, or goes through the samples in parts.
        self._sweep_threads = None if family.has_curvature else SweepThreads(packing)
        self._turn = math.inf if family.has_curvature else packing.sweeps_before_unrolling
        self._side = side_for(objective.graph.parameter_count) if family.has_curvature else 0
        self._kept = aligned_zeros((packing.groups, self._side**2 * packing.lanes), precision)
        self._scratch: dict[int, tuple[Work, Systems | None]] = {}

    def run(self, numbers: np.ndarray, span: Span) -> np.ndarray:
        # The turn falls on an epoch that the sizes fix, so that a run's slices do not change its result.
        turn = self._turn
        if span.first < turn < span.last:
            numbers = self._run(numbers, span._replace(last=int(turn)))
            span = span._replace(first=int(turn), fresh=False)
        if span.first >= turn:
            self._packing.unroll(self._family.needs_gradient)
            self._turn = math.inf
        return self._run(numbers, span)

    def _run(self, numbers: np.ndarray, span: Span) -> np.ndarray:
        packed, loop = self._packing.pack_numbers(numbers), kernel_of(self._family)
        sweep_parts = self._sweep_threads.sweep_parts if self._sweep_threads else None

        def run_stretch(numbered: tuple[int, tuple[int, int]]) -> None:
            thread, groups = numbered
            work, systems = self._scratch_of(thread)
            loop(work, groups, self._vectors, packed, span, sweep_parts, systems, self._blocks)

        stretches = share_out(self._packing.groups, self._work_an_epoch * (span.last - span.first + 1))
        with self._sweep_threads.helping(self._scratch_of(0)[0]) if self._sweep_threads else nullcontext():
            run_on_all_cores(run_stretch, enumerate(stretches))
        return self._packing.unpack_numbers(packed)

    def vector(self, place: int) -> np.ndarray:
        return self._packing.unpack_vector(self._vectors[:, place])

    def pivots(self, ridges: np.ndarray) -> np.ndarray:
        packing = self._packing
        free = self._vectors.take(field_names(self._family.state)[0].index("free"), axis=1)
        pivots = aligned_zeros((packing.groups, packing.graph.parameter_count, packing.lanes), packing.dtype)
        scratch = aligned_zeros((2, packing.vector_length), packing.dtype)
        find_pivots(*self._scratch_of(0), free, packing.pack_numbers(ridges[:, None]), scratch, pivots)
        return packing.unpack_numbers(pivots)

    def _scratch_of(self, thread: int) -> tuple[Work, Systems | None]:
        if thread not in self._scratch:
            packing, side = self._packing, self._side
            room = (
                aligned_zeros((lines * side * packing.lanes,), packing.dtype)
                for lines in (side, JACOBIAN_LINES, 1, 1)
            )
            self._scratch[thread] = packing.work(), Systems(side, self._kept, *room) if side else None
        return self._scratch[thread]
