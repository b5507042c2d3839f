"""A population's state in SIMD lanes, and its loop run on all cores."""

from contextlib import nullcontext
from typing import Any

import numpy as np

from neurodraw.core.engine.cpu.packing import Packing
from neurodraw.core.engine.cpu.parallel_sweep import Mates
from neurodraw.core.engine.cpu.simd_type import aligned_zeros
from neurodraw.core.engine.objective import Objective
from neurodraw.core.engine.threads import run_on_all_cores, share_out
from neurodraw.core.training.optimisers.state import Span


class CpuRunner:
    def __init__(
        self, loop: Any, options: Any, objective: Objective, vectors: np.ndarray, precision: str
    ) -> None:
        self._loop = loop
        batch = getattr(options, "batch", None)
        self._packing = packing = Packing(objective, len(vectors), precision, batch, loop.DEEPEST)
        self._vectors = packing.pack_vectors(vectors)
        # A loop either keeps a system for each group, or goes through the samples with a crew.
        self._mates = None if hasattr(loop, "kept_space") else Mates(packing)
        self._kept = [self._mates.crew] if self._mates else loop.kept_space(packing, options)
        self._scratch: dict[int, tuple[Any, list[np.ndarray]]] = {}

    def run(self, numbers: np.ndarray, span: Span, options: Any, work_an_epoch: float) -> np.ndarray:
        """Run the span's epochs, and return the members' numbers as they then stand."""
        packed = self._packing.pack_numbers(numbers)

        def run_stretch(numbered: tuple[int, tuple[int, int]]) -> None:
            thread, groups = numbered
            work, own = self._scratch_of(thread, options)
            self._loop.run_in_lanes(work, groups, self._vectors, packed, span, options, *self._kept, *own)

        stretches = share_out(self._packing.groups, work_an_epoch * (span.last - span.first + 1))
        with self._mates.helping(self._scratch_of(0, options)[0]) if self._mates else nullcontext():
            run_on_all_cores(run_stretch, enumerate(stretches))
        return self._packing.unpack_numbers(packed)

    def vector(self, kind: int) -> np.ndarray:
        return self._packing.unpack_vector(self._vectors[:, kind])

    def pivots(self, ridges: np.ndarray, options: Any) -> np.ndarray:
        packing, count = self._packing, self._packing.graph.parameter_count
        work, (spare, _, _, solution) = self._scratch[0]
        pivots = aligned_zeros((packing.groups, count, packing.lanes), packing.dtype)
        ridges = packing.pack_numbers(ridges[:, None])
        self._loop.pivots_in_lanes(work, self._vectors, ridges, options, *self._kept, spare, solution, pivots)
        return packing.unpack_numbers(pivots)

    def _scratch_of(self, thread: int, options: Any) -> tuple[Any, list[np.ndarray]]:
        if thread not in self._scratch:
            own = [] if self._mates else self._loop.scratch_space(self._packing, options)
            self._scratch[thread] = self._packing.work(), own
        return self._scratch[thread]
