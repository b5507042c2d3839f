"""Annealing, and its methods. An epoch is one move; a member's parameters are the best seen.

A method is three rules. `move` gives a parameter's trial value, `heat` the temperature at a time on the
schedule's clock, and `retune` the parameter's next segment length.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from neurodraw.core.engine.arithmetic import Mask, Math, Value
from neurodraw.core.engine.graph import Graph
from neurodraw.core.engine.objective import Objective
from neurodraw.core.messages import tr_later
from neurodraw.core.training.optimisers.backend import Backend
from neurodraw.core.training.optimisers.family import Family, Method
from neurodraw.core.training.optimisers.state import (
    ChainReading,
    PerMember,
    PerParameter,
    Span,
    State,
    Status,
    rule,
)
from neurodraw.core.training.settings import Settings

CHANGED_IN_A_MOVE = 2.5
"""How many parameters a move changes on average, where the rule changes only some."""


@dataclass
class Chain(State):
    current: PerParameter
    segment: PerParameter
    trial: PerParameter
    current_objective: PerMember
    current_error: PerMember
    first_temperature: PerMember
    temperature: PerMember
    taken: PerMember
    """Moves, in this advance."""
    refusals: PerMember
    """In a row."""
    most_refusals: PerMember
    share: PerMember
    """Of the parameters that a move changes."""

    def begin(self, objective: Objective, settings: Settings) -> None:
        self.current = self.trial = self.parameters
        self.segment += np.where(
            objective.graph.is_weight, settings.weight_segment or 0, settings.bias_segment or 0
        )
        self.current_objective = self.current_error = self.error
        self.temperature = self.first_temperature = self.first_temperature + settings.temperature
        self.most_refusals += settings.refusals or math.inf
        self.share += CHANGED_IN_A_MOVE / np.maximum(np.asarray(self.free).sum(1), CHANGED_IN_A_MOVE)

    def begin_advance(self) -> None:
        self.taken = 0 * self.taken

    def chain(self, member: int) -> ChainReading:
        numbers = (self.temperature, self.taken, self.current_error)
        return ChainReading(*(float(np.asarray(number)[member]) for number in numbers))


def anneal(m: Math, backend: Backend, state: Chain, span: Span) -> None:
    # The move before the first goes nowhere and is always taken: it measures the start.
    for move in range(span.first - (span.fresh and span.first == 0), span.last):
        if not backend.any_running(state):
            break
        draws, luck = backend.draws(span.seed, move + 1)
        if move >= 0:
            make_move(m, state, span, draws)
        error, penalty = backend.error(state.trial), backend.penalty(state, span, state.trial)
        clock = backend.number((move - span.round_start) / span.round_length)
        judge(m, state, span, error, penalty, clock, luck, move >= 0)


@rule
def make_move(m: Math, state: Chain, span: Span, draws: Value) -> None:
    moves, _, _ = _rules()
    moved = m.choose(span.method, moves, state.current, state.segment, draws, state.share)
    state.trial = m.where(state.free > 0, moved, state.current)


@rule
def judge(
    m: Math, state: Chain, span: Span, error: Value, penalty: Value, clock: Value, luck: Value, moved: bool
) -> None:
    _, heats, retunes = _rules()
    temperature = m.choose(span.method, heats, state.first_temperature, clock, state.current_objective)
    running, objective = state.running, error + penalty
    accepted = running & accepts(m, objective - state.current_objective, temperature, luck)
    state.segment = m.choose(span.method, retunes, state.segment, state.trial - state.current, accepted)
    state.current = m.where(accepted, state.trial, state.current)
    state.current_objective = m.where(accepted, objective, state.current_objective)
    state.current_error = m.where(accepted, error, state.current_error)

    record = accepted & (objective < state.error + state.penalty)
    state.parameters = m.where(record, state.trial, state.parameters)
    state.error = m.where(record, error, state.error)
    state.penalty = m.where(record, penalty, state.penalty)

    counts = running & moved
    state.temperature = m.where(counts, temperature, state.temperature)
    state.taken = m.where(accepted & moved, state.taken + 1, state.taken)
    state.refusals = m.where(accepted | ~counts, 0, state.refusals + 1)
    state.count_epoch(m, counts)
    state.finish(m, state.error < span.tolerance, Status.BELOW_TOLERANCE)
    state.finish(m, (state.refusals >= state.most_refusals) & span.may_stop, Status.REFUSED)


def accepts(m: Math, rise: Value, temperature: Value, uniform: Value) -> Mask:
    """Take a move that does not raise the objective; take another with probability exp(−ΔF/T)."""
    return (rise <= 0) | (uniform < m.exp(-m.abs(rise) / temperature))


def _rules() -> list[tuple[Callable[..., Value], ...]]:
    """Every method's `move`, every method's `heat`, and every method's `retune`."""
    return list(zip(*(method.rules for method in ANNEALING.methods), strict=True))


def _work_an_epoch(graph: Graph, samples: int, members: int, batch: int) -> float:
    return (members * samples + 64.0) * graph.forward_work + 30 * members * graph.parameter_count


ANNEALING = Family(
    tr_later("Annealing"),
    Chain,
    anneal,
    _work_an_epoch,
    patience=8_000,
    epochs_for_a_step=25,
    needs_gradient=False,
)


def tuned_move(m: Math, parameter: Value, segment: Value, uniform: Value, share: Value) -> Value:
    """Change only a `share` of the parameters, mostly by little and now and then by a leap."""
    signed = 2 * uniform / share - 1
    return m.where(uniform < share, parameter + segment * signed / (1.05 - m.abs(signed)), parameter)


def tuned_heat(m: Math, first_temperature: Value, clock: Value, objective: Value) -> Value:
    """The clock runs from 0 to 1. Heat is relative to the objective, so it fits any task's scale."""
    return first_temperature * objective * 0.01**clock + 1e-30


def tuned_retune(m: Math, segment: Value, change: Value, accepted: Mask) -> Value:
    """Each parameter finds the length at which about a third of its moves are taken."""
    tuned = m.where(m.abs(change) > 0, segment * m.where(accepted, 1.2, 0.91), segment)
    return m.where(tuned > 2, 2, m.where(tuned < 1e-5, 1e-5, tuned))


Method(
    "anneal",
    ANNEALING.title,
    ANNEALING,
    (tuned_move, tuned_heat, tuned_retune),
    Settings(epochs=64_000, temperature=0.1, weight_segment=0.5, bias_segment=0.5, precision="float32"),
    polished=True,
)


def propose(parameter: Value, segment: Value, uniform: Value) -> Value:
    """A fair coin for the direction, then uniform up to l/2 away: together, uniform within ±l/2."""
    return parameter + segment * (uniform - 0.5)


def logarithmic_cooling(m: Math, first_temperature: Value | float, moves: Value) -> Value:
    """T₀ / ln(k + 1) after k moves, and T₀ for the first, where that would divide by zero."""
    return first_temperature / m.where(moves > 0, m.log1p(moves), 1)


def classic_move(m: Math, parameter: Value, segment: Value, uniform: Value, share: Value) -> Value:
    return propose(parameter, segment, uniform)


def classic_heat(m: Math, first_temperature: Value, clock: Value, objective: Value) -> Value:
    """The clock counts moves."""
    return logarithmic_cooling(m, first_temperature, clock)


def classic_retune(m: Math, segment: Value, change: Value, accepted: Mask) -> Value:
    return segment


Method(
    "anneal-classic",
    tr_later("Classic annealing"),
    ANNEALING,
    (classic_move, classic_heat, classic_retune),
    Settings(
        epochs=200_000,
        temperature=1e-4,
        weight_segment=0.1,
        bias_segment=0.1,
        refusals=20_000,
        precision="float32",
    ),
    as_published=True,
    own_settings=("temperature", "weight_segment", "bias_segment", "refusals"),
)
