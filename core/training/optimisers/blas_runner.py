"""A population too wide for the lanes. Its loop runs in Python, a member at a time, on plain matrices,
with each rule in a kernel of its own."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from neurodraw.core.engine.arrays import Array, Arrays
from neurodraw.core.engine.blas_threads import one_blas_thread
from neurodraw.core.engine.cpu.simd_type import aligned_zeros, lane_count
from neurodraw.core.engine.cpu.wide_system import MOST_PARAMETERS_WITHOUT_BLAS, WideSystem
from neurodraw.core.engine.graph import Graph
from neurodraw.core.engine.objective import Objective
from neurodraw.core.training.optimisers.array_backend import ArrayBackend, state_from
from neurodraw.core.training.optimisers.cpu_backend import kernel_of_a_rule
from neurodraw.core.training.optimisers.family import Family
from neurodraw.core.training.optimisers.marquardt import MOST_PARAMETERS_IN_LANES
from neurodraw.core.training.optimisers.state import Span, State, field_names
from neurodraw.core.training.optimisers.tracing import Draws

FEWEST_PARAMETERS, LEAST_PRODUCT = 100, 5e7
"""A system this wide, of this many multiplications, repays the Python around it."""
LEAST_RIDGE_IN_FLOAT32 = 1e-7
"""Times the trace of JᵀJ. Rounding to float32 moves its eigenvalues by under a third of that."""
ERROR_AGREEMENT = 1e-5


def suits_blas(family: Family[Any], graph: Graph, batch: int) -> bool:
    """A costly system, or dense layers whose tiles leave the cache, with batches that keep BLAS busy."""
    if family.has_curvature:
        count = graph.parameter_count
        is_costly = count >= FEWEST_PARAMETERS and batch * graph.output_count * count**2 / 2 >= LEAST_PRODUCT
        return is_costly or count > MOST_PARAMETERS_IN_LANES
    return graph.synapse_count > max(300_000, 100 * graph.neuron_count) and batch >= 128


class CompiledRules(NamedTuple):
    """The `m` of a loop over one member, whose state lies in these rows of lanes."""

    family: Family[Any]
    vectors: np.ndarray
    numbers: np.ndarray

    def apply(self, rule: Callable[..., None], state: State, *operands: object) -> None:
        plain = tuple(operand.item() if isinstance(operand, np.ndarray) else operand for operand in operands)
        kernel_of_a_rule(self.family, rule)(self.vectors, self.numbers, plain)


@dataclass
class KeptSystem:
    point: np.ndarray
    error: float
    matrix: np.ndarray | None = None
    precision: str | None = None
    """Of `matrix`. None until it is built for this point."""
    least_ridge: float = 0.0
    """A smaller ridge needs the system in full precision."""


class BlasBackend(ArrayBackend):
    """A system costs far more than an error here, so one is built only for a step that is taken.

    It only proposes steps, and the error in full precision judges them. So it is built in float32 while the
    damping hides that rounding, and while float32 finds the same error.
    """

    def __init__(self, objective: Objective, precision: str, members: int) -> None:
        super().__init__(objective, Arrays(precision))
        self._objective, self._precision, self._free = objective, precision, objective.free(members)
        self._builders: dict[str, WideSystem] = {}
        self._kept: dict[int, KeptSystem] = {}
        self._member, self._on_offer = 0, (np.empty(0), 0.0)
        self._square = np.empty((0, 0))

    def turn_to(self, member: int) -> None:
        if self._objective.targets.ndim == 3 and member != self._member:
            self._builders.clear()
        self._member, self.layers.members = member, slice(member, member + 1)

    def any_running(self, state: State) -> bool:
        return bool(state.running)

    def number(self, value: float) -> Array:
        return value

    def draws(self, seed: int, move: int) -> tuple[Array, Array]:
        rng = np.random.default_rng([seed, self._member, move])
        return Draws(int(rng.integers(1 << 32))), rng.random()

    def linearise(self, point: Array) -> Array:
        self._on_offer = point[0].copy(), self._builder(self._precision).error(point[0])
        return self._on_offer[1]

    def keep_system(self, accepted: Array) -> None:
        if accepted:
            kept = self._kept.setdefault(self._member, KeptSystem(*self._on_offer))
            (kept.point, kept.error), kept.precision = self._on_offer, None

    def solve(self, state: State, curvatures: Array, damping: Array, slopes: Array, step: Array) -> None:
        from scipy.linalg import solve_triangular

        step[...] = 0
        free, ridges = self._free[self._member], curvatures[0] + damping[0]
        system = self.system(ridges.min())
        lower = self.factor(system, ridges)
        if lower is not None:  # Otherwise the step stays 0 and is refused, and the damping grows.
            unwind = partial(solve_triangular, lower, lower=True, check_finite=False)
            step[0, free] = unwind(unwind((system[:, -1] + slopes[0])[free]), trans=1)

    def system(self, ridge: float) -> np.ndarray:
        """The member's [JᵀJ | Jᵀr], exact enough for this to be added to its diagonal."""
        kept = self._kept[self._member]
        if kept.precision is None and ridge >= kept.least_ridge and self._precision != "float32":
            error, kept.matrix = self._builder("float32").build(kept.point, kept.matrix)
            least = LEAST_RIDGE_IN_FLOAT32 * kept.matrix.trace()
            agrees = abs(error - kept.error) <= ERROR_AGREEMENT * kept.error and least < np.inf
            kept.precision, kept.least_ridge = "float32", least if agrees else np.inf
        if kept.precision is None or (kept.precision != self._precision and ridge < kept.least_ridge):
            _, kept.matrix = self._builder(self._precision).build(kept.point, kept.matrix)
            kept.precision = self._precision
        assert kept.matrix is not None
        return kept.matrix

    def factor(self, system: np.ndarray, ridges: np.ndarray) -> np.ndarray | None:
        """Cholesky's of JᵀJ + diag ridges over the free parameters, if rounding leaves it one."""
        from scipy.linalg.lapack import dpotrf

        free, matrix = self._free[self._member], system[:, :-1]
        if not free.any():
            return None
        if self._square.shape != (free.sum(),) * 2:
            self._square = np.empty((free.sum(),) * 2)
        self._square[:] = matrix if free.all() else matrix[np.ix_(free, free)]
        np.einsum("ii->i", self._square)[:] += ridges[free]
        if len(free) <= MOST_PARAMETERS_WITHOUT_BLAS:
            with one_blas_thread:  # In place, since at this size fresh memory costs more than the arithmetic.
                lower, failed = dpotrf(self._square.T, lower=True, clean=False, overwrite_a=True)
            return None if failed else lower
        try:  # SciPy's BLAS is not NumPy's, and its threads would fight with those that multiply.
            return np.linalg.cholesky(self._square.T)
        except np.linalg.LinAlgError:
            return None

    def _builder(self, precision: str) -> WideSystem:
        if precision not in self._builders:
            self._builders[precision] = WideSystem(self._objective.of_members(self.layers.members), precision)
        return self._builders[precision]


class BlasRunner:
    def __init__(
        self, family: Family[Any], objective: Objective, vectors: np.ndarray, precision: str
    ) -> None:
        members, fields, self._count = vectors.shape
        self._family, self._free, self._lanes = family, objective.free(members), lane_count(precision)
        self._backend = BlasBackend(objective, precision, members)
        self._vectors = aligned_zeros((members, fields, self._count + -self._count % self._lanes), precision)
        self._vectors[:, :, : self._count] = vectors
        self._rows = np.empty((members, len(field_names(family.state)[1]), self._lanes), precision)
        self._states = [
            state_from(family.state, list(own[:, None, : self._count]), list(rows[:, None, :1]))
            for own, rows in zip(self._vectors, self._rows, strict=True)
        ]

    @np.errstate(all="ignore")
    def run(self, numbers: np.ndarray, span: Span) -> np.ndarray:
        self._rows[:] = numbers[:, :, None]
        for member, state in enumerate(self._states):
            self._backend.turn_to(member)
            m: Any = CompiledRules(self._family, self._vectors[member], self._rows[member])
            self._family.loop(m, self._backend, state, span)
        return self._rows[:, :, 0].astype(float)

    def vector(self, place: int) -> np.ndarray:
        return self._vectors[:, place, : self._count].astype(float)

    @np.errstate(all="ignore")
    def pivots(self, ridges: np.ndarray) -> np.ndarray:
        pivots, backend = np.zeros(self._free.shape), self._backend
        for member, (free, ridge) in enumerate(zip(self._free, ridges, strict=True)):
            backend.turn_to(member)
            lower = backend.factor(backend.system(ridge), np.full(len(free), ridge))
            pivots[member, free] = 0 if lower is None else lower.diagonal() ** 2
        return pivots
