"""A population too wide for the lanes. Its loop runs in Python, a member at a time, with the products in BLAS
and each rule in a kernel of its own."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from neurodraw.core.engine.arrays import Array, Arrays
from neurodraw.core.engine.cpu.simd_type import aligned_zeros, lane_count
from neurodraw.core.engine.cpu.wide_system import WideSystem
from neurodraw.core.engine.graph import Graph
from neurodraw.core.engine.objective import Objective
from neurodraw.core.training.optimisers.array_backend import ArrayBackend, state_from
from neurodraw.core.training.optimisers.cpu_backend import kernel_of_a_rule
from neurodraw.core.training.optimisers.family import Family
from neurodraw.core.training.optimisers.marquardt import MOST_PARAMETERS_IN_LANES
from neurodraw.core.training.optimisers.state import Span, State
from neurodraw.core.training.optimisers.tracing import Draws


def suits_blas(family: Family[Any], graph: Graph, batch: int) -> bool:
    """A system that leaves the cache, or dense layers whose tiles do, with batches that keep BLAS busy."""
    if family.has_curvature:
        return graph.parameter_count > MOST_PARAMETERS_IN_LANES
    return graph.synapse_count > max(300_000, 100 * graph.neuron_count) and batch >= 128


class CompiledRules(NamedTuple):
    """The `m` of a loop over one member, whose state lies in these rows of lanes."""

    family: Family[Any]
    vectors: np.ndarray
    numbers: np.ndarray

    def apply(self, rule: Callable[..., None], state: State, *operands: object) -> None:
        plain = tuple(operand.item() if isinstance(operand, np.ndarray) else operand for operand in operands)
        kernel_of_a_rule(self.family, rule)(self.vectors, self.numbers, plain)


class BlasBackend(ArrayBackend):
    """A system costs far more than an error here, so one is built only for a step that is taken."""

    def __init__(self, objective: Objective, precision: str, members: int) -> None:
        super().__init__(objective, Arrays(precision))
        self._objective, self._precision, self._free = objective, precision, objective.free(members)
        self._kept: dict[int, np.ndarray] = {}
        self._member, self._on_offer = 0, np.empty(0)

    def turn_to(self, member: int) -> None:
        self._member, self.layers.members = member, slice(member, member + 1)
        if self._objective.targets.ndim == 3:
            vars(self).pop("_system", None)

    def any_running(self, state: State) -> bool:
        return bool(state.running)

    def number(self, value: float) -> Array:
        return value

    def draws(self, seed: int, move: int) -> tuple[Array, Array]:
        rng = np.random.default_rng([seed, self._member, move])
        return Draws(int(rng.integers(1 << 32))), rng.random()

    def linearise(self, point: Array) -> Array:
        self._on_offer = point[0]
        return self._system.error(self._on_offer)

    def keep_system(self, accepted: Array) -> None:
        if accepted:
            self._kept[self._member] = self._system.build(self._on_offer)[1]

    def solve(self, state: State, curvatures: Array, damping: Array, slopes: Array, step: Array) -> None:
        from scipy.linalg.blas import dtrsv

        step[...] = 0
        free, upper = self._free[self._member], self.factor(self._member, curvatures[0] + damping[0])
        if upper is not None:  # Otherwise the step stays 0 and is refused, and the damping grows.
            halfway = dtrsv(upper, (self._kept[self._member][:, -1] + slopes[0])[free], trans=1)
            step[0, free] = dtrsv(upper, halfway)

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

    @cached_property
    def _system(self) -> WideSystem:
        return WideSystem(self._objective.of_members(self.layers.members), self._precision)


class BlasRunner:
    def __init__(
        self, family: Family[Any], objective: Objective, vectors: np.ndarray, precision: str
    ) -> None:
        members, fields, self._count = vectors.shape
        self._family, self._free, self._lanes = family, objective.free(members), lane_count(precision)
        self._backend = BlasBackend(objective, precision, members)
        self._vectors = aligned_zeros((members, fields, self._count + -self._count % self._lanes), precision)
        self._vectors[:, :, : self._count] = vectors

    @np.errstate(all="ignore")
    def run(self, numbers: np.ndarray, span: Span) -> np.ndarray:
        family, all_rows = (
            self._family,
            numbers.astype(self._vectors.dtype)[:, :, None].repeat(self._lanes, 2),
        )
        for member, (vectors, rows) in enumerate(zip(self._vectors, all_rows, strict=True)):
            self._backend.turn_to(member)
            m: Any = CompiledRules(family, vectors, rows)
            family.loop(
                m,
                self._backend,
                state_from(family.state, vectors[:, None, : self._count], rows[:, None, :1]),
                span,
            )
        return all_rows[:, :, 0].astype(float)

    def vector(self, place: int) -> np.ndarray:
        return self._vectors[:, place, : self._count].astype(float)

    def pivots(self, ridges: np.ndarray) -> np.ndarray:
        pivots = np.zeros(self._free.shape)
        for member, free in enumerate(self._free):
            upper = self._backend.factor(member, np.full(len(free), ridges[member]))
            pivots[member, free] = 0 if upper is None else upper.diagonal() ** 2
        return pivots
