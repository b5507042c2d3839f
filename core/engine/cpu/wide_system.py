"""One member's Gauss–Newton system as a plain matrix: our Jacobian, and our product or BLAS's."""

from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from neurodraw.core.engine.compiling import kernel
from neurodraw.core.engine.cpu.gauss_newton import JACOBIAN_LINES, gather_system, seed_line, side_for
from neurodraw.core.engine.cpu.packing import Packing
from neurodraw.core.engine.cpu.passes import backward, forward, loss
from neurodraw.core.engine.cpu.simd_type import aligned_zeros, repeat, store, total, width
from neurodraw.core.engine.cpu.tiles import ROW, Work, samples_in_a_tile, stage
from neurodraw.core.engine.objective import Objective
from neurodraw.core.engine.threads import run_on_all_cores

MOST_PARAMETERS_WITHOUT_BLAS = 512
"""Up to here, a few lines of the Jacobian stay in the cache and are multiplied out where they lie."""
WORK_IN_A_PART, SAMPLES_IN_A_PART, MOST_PARTS = 2.5e7, 256, 16
"""Threads share the samples in parts, which the sizes alone decide, so that any cores give one result."""
LINES_AT_ONCE = (1024, 4096)
"""For BLAS: the least and the most. A wider system takes more, to repay adding each product to it."""


class WideSystem:
    def __init__(self, objective: Objective, precision: str) -> None:
        self._packing = packing = Packing(objective, 1, precision)
        self._work, self._precision, self._outputs = packing.work(), precision, objective.graph.output_count
        self._samples, self._tile = packing.samples, packing.depth * packing.lanes
        self._side = objective.graph.parameter_count + 1

    def error(self, parameters: np.ndarray) -> float:
        nowhere = np.empty((0, 0), self._precision)
        return float(_fill(self._work, np.array(parameters, self._precision), 0, self._samples, nowhere))

    @np.errstate(all="ignore")
    def build(self, parameters: np.ndarray, spent: np.ndarray | None = None) -> tuple[float, np.ndarray]:
        """The error, and [JᵀJ | Jᵀr] as [P, P + 1] in float64, perhaps in the memory of a `spent` one."""
        parameters = np.array(parameters, self._precision)
        if len(parameters) > MOST_PARAMETERS_WITHOUT_BLAS:
            return self._in_blas(parameters)
        errors = run_on_all_cores(lambda part: _gather(parameters, *part), self._parts)
        system = np.empty((len(parameters), self._side)) if spent is None else spent
        _add_triangles(self._triangles, system)
        return float(sum(errors)), system

    @cached_property
    def _triangles(self) -> np.ndarray:
        work = self._samples * self._outputs * self._side**2 / 2
        side = (
            side_for(self._side - 1) | 4
        )  # An odd number of blocks spreads the lines over the cache's sets.
        worth = int(min(MOST_PARTS, work / WORK_IN_A_PART, self._samples / SAMPLES_IN_A_PART))
        return aligned_zeros((1 << max(worth.bit_length() - 1, 0), side, side), float)

    @cached_property
    def _parts(self) -> list[tuple[Any, ...]]:
        """The arguments of `_gather`."""
        packing, (count, side, _) = self._packing, self._triangles.shape
        tiles, lines = -(-self._samples // self._tile), JACOBIAN_LINES // (1 if side < 256 else 2)
        cuts = (min(self._samples, tiles * part // count * self._tile) for part in range(count + 1))
        return [
            (
                packing.work(),
                samples,
                aligned_zeros((lines * side * packing.lanes,), self._precision),
                triangle,
            )
            for samples, triangle in zip(pairwise(cuts), self._triangles, strict=True)
        ]

    def _in_blas(self, parameters: np.ndarray) -> tuple[float, np.ndarray]:
        # An odd number of tiles, so that the parameters' lines do not all compete for one set of the cache.
        tiles = int(np.clip(4 * len(parameters), *LINES_AT_ONCE)) // (self._tile * self._outputs) | 1
        at_once, error = min(tiles, -(-self._samples // self._tile)) * self._tile, 0.0
        lines = np.empty((self._side, at_once * self._outputs), self._precision)
        for first in range(0, self._samples, at_once):
            last = min(first + at_once, self._samples)
            error += _fill(self._work, parameters, first, last, lines)
            filled = lines[:, : -(-(last - first) // self._tile) * self._tile * self._outputs]
            product = filled @ filled.T  # NumPy sees the symmetry and calls syrk.
            if first == 0:
                system = np.asarray(product, float)
            else:
                system += product
        return error, system[:-1]

    def lines(self, parameters: np.ndarray) -> np.ndarray:
        """[J | r]ᵀ itself, as [P + 1, output, sample]."""
        tiles = -(-self._samples // self._tile)
        lines = np.empty((self._side, tiles * self._outputs * self._tile), self._precision)
        _fill(self._work, np.array(parameters, self._precision), 0, self._samples, lines)
        by_output = lines.reshape(self._side, tiles, self._outputs, self._tile).swapaxes(1, 2)
        return by_output.reshape(self._side, self._outputs, -1)[:, :, : self._samples]


@kernel
def _gather(
    parameters: np.ndarray, work: Work, samples: tuple[int, int], jacobian: np.ndarray, triangle: np.ndarray
) -> Any:
    for line in range(len(triangle)):
        for column in range(line // 4 * 4, len(triangle)):
            triangle[line, np.uint64(column)] = 0
    return total(gather_system(work, 0, parameters, samples, jacobian, triangle, len(triangle)))


@kernel
def _add_triangles(triangles: np.ndarray, system: np.ndarray) -> None:
    """Upper triangles, into a matrix that is symmetric but for its last column."""
    for line in range(len(system)):
        sums = system[line, line:]
        for part in range(len(triangles)):
            terms = triangles[part, line, line:]
            for column in range(len(sums)):
                sums[column] = terms[column] + (sums[column] if part else 0)
        for column in range(line):
            system[line, column] = system[column, line]


@kernel
def _fill(work: Work, parameters: np.ndarray, first: int, last: int, lines: np.ndarray) -> Any:
    """These samples' part of the error. Unless it is empty, `lines` gets [J | r]ᵀ for them."""
    error, step, place = repeat(work.tiles, 0, ROW), samples_in_a_tile(work), 0
    pitch = lines.shape[1] // width(work.tiles)
    for start in range(first, last, step):
        stage(work, 0, start, min(step, last - start), False)
        forward(work, parameters)
        error += loss(work)
        for output in range(work.first_output, work.neuron_count if len(lines) else 0):
            block = lines[0][place:]
            store(block, work.parameter_count * pitch, seed_line(work, output))
            backward(work, parameters, block, (pitch, 1))
            place += step
    return total(error)
