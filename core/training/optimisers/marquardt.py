"""Levenberg–Marquardt. An epoch is one trial step, which is taken if it lowers the objective."""

import math
from dataclasses import dataclass

from neurodraw.core.engine.arithmetic import Mask, Math, Value
from neurodraw.core.engine.graph import Graph
from neurodraw.core.engine.objective import Objective, penalty
from neurodraw.core.messages import tr_later
from neurodraw.core.training.optimisers.backend import Backend
from neurodraw.core.training.optimisers.family import Family, Method
from neurodraw.core.training.optimisers.state import (
    PerMember,
    PerParameter,
    Span,
    State,
    Status,
    note_penalty,
    rule,
)
from neurodraw.core.training.settings import Settings

FIRST_DAMPING = 1e-2
LEAST_DAMPING = 1e-22
MOST_DAMPING = 1e8
"""A member whose step is refused even when this short is at a minimum, as far as rounding can tell."""
MOST_PARAMETERS_IN_LANES = 400
"""Past this, the system leaves the cache, and BLAS is faster."""


@dataclass
class Marquardt(State):
    penalty_slope: PerParameter
    penalty_curvature: PerParameter
    """Both are halved, as the system's own entries are."""
    step: PerParameter
    trial: PerParameter
    damping: PerMember
    accepted: PerMember
    """1 if the last trial became the member's parameters."""

    def begin(self, objective: Objective, settings: Settings) -> None:
        self.damping += FIRST_DAMPING

    def wake(self, m: Math, members: Mask) -> None:
        super().wake(m, members)
        self.damping = m.where(members, FIRST_DAMPING, self.damping)


def iterate(m: Math, backend: Backend, state: Marquardt, span: Span) -> None:
    note_penalty(m, state, backend.penalty(state, span, state.parameters))
    # The epoch before the first finds the error and the system at the start.
    for epoch in range(span.first - span.fresh, span.last):
        started = epoch >= span.first
        if started:
            if not backend.any_running(state):
                break
            if span.penalised or epoch == span.first:
                linearise_penalty(m, state, span)
            backend.solve(state, state.penalty_curvature, state.damping, state.penalty_slope, state.step)
            propose(m, state)
        error = backend.linearise(state.trial if started else state.parameters)
        if started:
            judge(m, state, span, error, backend.penalty(state, span, state.trial))
        else:
            take_start(m, state, span, error)
        backend.keep_system(state.accepted)


@rule
def linearise_penalty(m: Math, state: Marquardt, span: Span) -> None:
    _, slope, curvature = penalty(m, state.parameters, state.is_weight * span.l1, state.is_weight * state.l2)
    state.penalty_slope, state.penalty_curvature = 0.5 * slope, 0.5 * curvature


@rule
def propose(m: Math, state: Marquardt) -> None:
    state.trial = state.parameters - state.step


@rule
def take_start(m: Math, state: Marquardt, span: Span, error: Value) -> None:
    state.error, state.accepted = error, 0 * state.accepted + 1
    state.finish(m, ~(error < math.inf), Status.DIVERGED)
    state.finish(m, error < span.tolerance, Status.BELOW_TOLERANCE)


@rule
def judge(m: Math, state: Marquardt, span: Span, error: Value, penalty: Value) -> None:
    running = state.running
    accepted = running & (error + penalty < state.error + state.penalty)
    state.accepted = m.where(accepted, 1, 0)
    state.parameters = m.where(accepted, state.trial, state.parameters)
    state.error = m.where(accepted, error, state.error)
    state.penalty = m.where(accepted, penalty, state.penalty)
    damping = state.damping * m.where(accepted, 1 / 3, 4)
    damping = m.where(
        damping < LEAST_DAMPING, LEAST_DAMPING, m.where(damping > MOST_DAMPING, MOST_DAMPING, damping)
    )
    state.damping = m.where(running, damping, state.damping)
    state.count_epoch(m, running)
    state.finish(m, state.error < span.tolerance, Status.BELOW_TOLERANCE)
    state.finish(m, (state.damping >= MOST_DAMPING) & span.may_stop, Status.CONVERGED)


def _work_an_epoch(graph: Graph, samples: int, members: int, batch: int) -> float:
    count, passes = graph.parameter_count, (members * samples + 64.0) * graph.forward_work
    return 6 * passes + members * count**2 * (samples * graph.output_count + count) / 2


MARQUARDT = Family(
    tr_later("Levenberg–Marquardt"),
    Marquardt,
    iterate,
    _work_an_epoch,
    patience=100,
    epochs_for_a_step=1,
    has_curvature=True,
    most_parameters=5_000,
)
Method("lm", MARQUARDT.title, MARQUARDT, (), Settings(epochs=1_000, precision="float64"))
