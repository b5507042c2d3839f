"""One member's Gauss–Newton system when it is too large for the lanes: our Jacobian, BLAS's product."""

from typing import Any

import numpy as np

from neurodraw.core.engine.compiling import kernel
from neurodraw.core.engine.cpu.gauss_newton import seed_line
from neurodraw.core.engine.cpu.packing import Packing
from neurodraw.core.engine.cpu.passes import backward, forward, loss
from neurodraw.core.engine.cpu.simd_type import add_rows, repeat, store, total, width
from neurodraw.core.engine.cpu.tiles import ROW, Work, samples_in_a_tile, stage
from neurodraw.core.engine.objective import Objective

LINES_AT_ONCE = (1024, 4096)
"""The least and the most. A wider system takes more, to repay adding each product to it."""


class WideSystem:
    def __init__(self, objective: Objective, precision: str) -> None:
        packing, graph = Packing(objective, 1, precision), objective.graph
        self._work, self._precision, self._outputs = packing.work(), precision, graph.output_count
        self._samples, self._tile = packing.samples, packing.depth * packing.lanes
        lines = np.clip(4 * graph.parameter_count, *LINES_AT_ONCE)
        # An odd number of tiles, so that the parameters' lines do not all compete for one set of the cache.
        tiles = min(int(lines) // (self._tile * self._outputs) | 1, -(-self._samples // self._tile))
        self._at_once, self._side = tiles * self._tile, graph.parameter_count + 1

    def error(self, parameters: np.ndarray) -> float:
        nowhere = np.empty((0, 0), self._precision)
        return float(_fill(self._work, np.array(parameters, self._precision), 0, self._samples, nowhere))

    def build(self, parameters: np.ndarray) -> tuple[float, np.ndarray]:
        """The error, and [JᵀJ | Jᵀr] as [P, P + 1] in float64."""
        parameters, error = np.array(parameters, self._precision), 0.0
        lines = np.empty((self._side, self._at_once * self._outputs), self._precision)
        for first in range(0, self._samples, self._at_once):
            last = min(first + self._at_once, self._samples)
            error += _fill(self._work, parameters, first, last, lines)
            filled = lines[:, : -(-(last - first) // self._tile) * self._tile * self._outputs]
            with np.errstate(all="ignore"):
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
def _fill(work: Work, parameters: np.ndarray, first: int, last: int, lines: np.ndarray) -> Any:
    """These samples' part of the error. Unless it is empty, `lines` gets [J | r]ᵀ for them."""
    error, step, place = repeat(work.tiles, 0, ROW), samples_in_a_tile(work), 0
    pitch = lines.shape[1] // width(work.tiles)
    for start in range(first, last, step):
        stage(work, 0, start, min(step, last - start), False)
        forward(work, parameters)
        error = add_rows(error, loss(work))
        for output in range(work.first_output, work.neuron_count if len(lines) else 0):
            block = lines[0][place:]
            store(block, work.parameter_count * pitch, seed_line(work, output))
            backward(work, parameters, block, (pitch, 1))
            place += step
    return total(error)
