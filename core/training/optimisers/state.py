"""What every optimiser keeps for the members of a population. A family adds its own fields."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from enum import IntEnum
from functools import wraps
from typing import Annotated, Any, NamedTuple, TypeAlias, TypeVar, cast

from neurodraw.core.engine.arithmetic import Mask, Math, Value
from neurodraw.core.engine.objective import Objective
from neurodraw.core.training.settings import Settings

PerParameter: TypeAlias = Annotated[Value, "for each parameter of each member"]
PerMember: TypeAlias = Annotated[Value, "for each member"]
Rule = TypeVar("Rule", bound=Callable[..., None])


class Status(IntEnum):
    RUNNING = 0
    BELOW_TOLERANCE = 1
    CONVERGED = 2
    REFUSED = 3
    DIVERGED = 4


class Span(NamedTuple):
    """The epochs that one call is to run, and what holds for all of them."""

    first: int
    last: int
    fresh: bool
    """The members' errors are not known yet."""
    round_start: int
    round_length: int
    """A schedule's clock shows (epoch − round_start) / round_length."""
    method: int
    """Its place in its family."""
    batch: int
    tolerance: float
    may_stop: bool
    l1: float
    penalised: bool
    seed: int


class ChainReading(NamedTuple):
    """Where an annealer's chain stands."""

    temperature: float
    taken: float
    """Moves taken in the last advance."""
    current_error: float


@dataclass
class State:
    parameters: PerParameter
    """The member's result so far."""
    free: PerParameter
    """1 where training may move the parameter, else 0."""
    is_weight: PerParameter
    error: PerMember
    penalty: PerMember
    l2: PerMember
    status: PerMember
    epochs_done: PerMember
    """In this call."""

    @property
    def running(self) -> Mask:
        return self.status <= Status.RUNNING

    def finish(self, m: Math, condition: Mask, status: Status) -> None:
        self.status = m.where(self.running & condition, status.value, self.status)

    def count_epoch(self, m: Math, counts: Mask) -> None:
        self.epochs_done = m.where(counts, self.epochs_done + 1, self.epochs_done)

    # The rest runs between calls, on NumPy's arrays.

    def begin(self, objective: Objective, settings: Settings) -> None:
        """Set the family's own fields, which start at 0."""

    def begin_advance(self) -> None:
        """Clear what is counted for each advance, which may take several calls."""

    def wake(self, m: Math, members: Mask) -> None:
        """Let finished members go on, because their objective has changed."""
        self.status = m.where(members, Status.RUNNING.value, self.status)

    def cut_rate(self, factor: float) -> None:
        """Divide the rate, in a family that has one."""

    def chain(self, member: int) -> ChainReading | None:
        return None


def field_names(kind: type[State]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The fields that are per parameter, and those per member, in the back ends' order."""
    return (
        tuple(field.name for field in fields(kind) if field.type == PerParameter),
        tuple(field.name for field in fields(kind) if field.type == PerMember),
    )


def rule(function: Rule) -> Rule:
    """Mark `function(m, state, …)` as a step that sets fields of the state, for a loop to call.

    It is written for one parameter of one member, and the back end applies it to all of them. What it stores
    per member must not depend on what is per parameter: the back end supplies such sums.
    """

    @wraps(function)
    def applied(m: Any, *operands: object) -> None:
        m.apply(function, *operands)

    return cast(Rule, applied)


@rule
def note_penalty(m: Math, state: State, penalty: Value) -> None:
    state.penalty = penalty
