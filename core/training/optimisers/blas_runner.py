"""A population too wide for the lanes: its state in NumPy's arrays, and its products in BLAS."""

from typing import Any

import numpy as np

from neurodraw.core.engine.arrays import Array, Arrays
from neurodraw.core.engine.cpu.wide_system import WideSystem
from neurodraw.core.engine.graph import Graph
from neurodraw.core.engine.objective import Objective
from neurodraw.core.training.optimisers.array_backend import ArrayBackend, fields_of, state_from
from neurodraw.core.training.optimisers.family import Family
from neurodraw.core.training.optimisers.marquardt import MOST_PARAMETERS_IN_LANES
from neurodraw.core.training.optimisers.state import Span, State


def suits_blas(family: Family[Any], graph: Graph, batch: int) -> bool:
    """A system that leaves the cache, or dense layers whose tiles do, with batches that keep BLAS busy."""
    if family.has_curvature:
        return graph.parameter_count > MOST_PARAMETERS_IN_LANES
    return graph.synapse_count > max(300_000, 100 * graph.neuron_count) and batch >= 128


class BlasBackend(ArrayBackend):
    """A system costs far more than an error here, so one is built only for a step that is taken."""

    def __init__(self, objective: Objective, precision: str, member_count: int) -> None:
        super().__init__(objective, Arrays(precision), member_count)
        self._objective, self._precision, self._free = objective, precision, objective.free(member_count)
        self._kept: dict[int, np.ndarray] = {}
        self._on_offer = np.empty(0)

    def any_running(self, state: State) -> bool:
        return bool(np.asarray(state.running).any())

    def linearise(self, point: Array) -> Array:
        self._on_offer = point
        return self.arrays.floats(np.array([[self._system_of(k).error(own)] for k, own in enumerate(point)]))

    def keep_system(self, accepted: Array) -> None:
        for member in np.flatnonzero(accepted).tolist():
            self._kept[member] = self._system_of(member).build(self._on_offer[member])[1]

    def solve(self, state: State, curvatures: Array, damping: Array, slopes: Array, step: Array) -> None:
        from scipy.linalg.blas import dtrsv

        step[...] = 0
        for member in np.flatnonzero(np.asarray(state.running)).tolist():
            free, upper = self._free[member], self.factor(member, curvatures[member] + damping[member])
            if upper is not None:  # Otherwise the step stays 0 and is refused, and the damping grows.
                halfway = dtrsv(upper, (self._kept[member][:, -1] + slopes[member])[free], trans=1)
                step[member, free] = dtrsv(upper, halfway)

    def factor(self, member: int, ridges: np.ndarray) -> np.ndarray | None:
        """Cholesky's of JᵀJ + diag ridges over the free parameters, if rounding leaves it one.

        It is NumPy's and not SciPy's, because each has its own BLAS, whose threads would fight for the cores.
        """
        free, matrix = self._free[member], self._kept[member][:, :-1]
        matrix = matrix.copy() if free.all() else matrix[np.ix_(free, free)]
        np.einsum("ii->i", matrix)[:] += ridges[free]
        try:
            return np.linalg.cholesky(matrix.T).T if free.any() else None
        except np.linalg.LinAlgError:
            return None

    def _system_of(self, member: int) -> WideSystem:
        return WideSystem(self._objective.of_members(slice(member, member + 1)), self._precision)


class BlasRunner:
    def __init__(
        self, family: Family[Any], objective: Objective, vectors: np.ndarray, precision: str
    ) -> None:
        self._family, self._free = family, objective.free(len(vectors))
        self._backend = BlasBackend(objective, precision, len(vectors))
        self._vectors = list(self._backend.arrays.floats(vectors.swapaxes(0, 1)))

    @np.errstate(all="ignore")
    def run(self, numbers: np.ndarray, span: Span) -> np.ndarray:
        arrays = self._backend.arrays
        state = state_from(self._family.state, self._vectors, arrays.floats(numbers.T)[:, :, None])
        self._family.loop(arrays.m, self._backend, state, span)
        self._vectors, columns = fields_of(state)
        return arrays.to_numpy(arrays.joined(columns))

    def vector(self, place: int) -> np.ndarray:
        return self._backend.arrays.to_numpy(self._vectors[place])

    def pivots(self, ridges: np.ndarray) -> np.ndarray:
        pivots = np.zeros(self._free.shape)
        for member, free in enumerate(self._free):
            upper = self._backend.factor(member, np.full(len(free), ridges[member]))
            pivots[member, free] = 0 if upper is None else upper.diagonal() ** 2
        return pivots
