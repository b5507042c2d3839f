"""All that a family's loop may ask of a back end: the passes, sums over parameters, the linear solve."""

from typing import Protocol

import numpy as np

from neurodraw.core.engine.arithmetic import Value
from neurodraw.core.training.optimisers.state import PerMember, PerParameter, Span, State


class Backend(Protocol):
    """The members that run together: a group in SIMD lanes, or a whole batch of arrays."""

    @property
    def sample_count(self) -> int: ...

    def any_running(self, state: State) -> bool:
        """May say yes without looking, where a look would mean waiting for a device."""

    def number(self, value: float) -> Value:
        """As `m`'s functions take it."""

    def draws(self, seed: int, move: int) -> tuple[PerParameter, PerMember]:
        """Uniform in (0, 1)."""

    def shuffle(self, seed: int, epoch: int) -> None: ...

    def error(self, point: PerParameter) -> PerMember: ...

    def sweep(
        self, point: PerParameter, first: int, last: int, shuffled: bool, gradient: PerParameter, wanted: bool
    ) -> PerMember:
        """The part of the error that these samples make. If `wanted`, its gradient goes into `gradient`."""

    def penalty(self, state: State, span: Span, point: PerParameter) -> PerMember: ...

    def linearise(self, point: PerParameter) -> PerMember:
        """The error at this point, whose Gauss–Newton system is then on offer."""

    def keep_system(self, accepted: PerMember) -> None:
        """Take the system on offer for the members where `accepted` is 1."""

    def solve(
        self,
        state: State,
        curvatures: PerParameter,
        damping: PerMember,
        slopes: PerParameter,
        step: PerParameter,
    ) -> None:
        """Solve (JᵀJ + diag curvatures + damping·I)·step = Jᵀr + slopes over the free parameters."""


class Runner(Protocol):
    """A population's per-parameter fields in a back end's memory, and its family's loop there."""

    def run(self, numbers: np.ndarray, span: Span) -> np.ndarray:
        """Run the span's epochs. The per-member fields go in and come out as [member, field]."""

    def vector(self, place: int) -> np.ndarray:
        """A per-parameter field, as [member, parameter]."""

    def pivots(self, ridges: np.ndarray) -> np.ndarray:
        """Of each kept JᵀJ + ridge·I, whose determinant is their product; 0 for a fixed parameter."""
