"""Gradient descent in batches, and its methods.

A method's rule takes a parameter, its gradient and two running means that start at 0, and returns the new
parameter and means.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import msgspec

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

MOMENTUM = 0.9
SQUARE_DECAY = 0.999
EPSILON = 1e-8

Step = tuple[Value, Value, Value]


class Pace(NamedTuple):
    rate: Value | float
    step: int
    """Its number, from 1."""
    weight_decay: Value | float = 0.0


@dataclass
class Descent(State):
    mean: PerParameter
    square: PerParameter
    best: PerParameter
    """Where a member goes back to if it blows up."""
    gradient: PerParameter
    best_error: PerMember
    rate: PerMember
    weight_decay: PerMember

    def begin(self, objective: Objective, settings: Settings) -> None:
        self.best, self.best_error = self.parameters, self.error
        self.rate += settings.rate
        self.weight_decay += settings.weight_decay or 0

    def cut_rate(self, factor: float) -> None:
        self.rate = self.rate / factor


def descend(m: Math, backend: Backend, state: Descent, span: Span) -> None:
    samples = backend.sample_count
    steps = (samples + span.batch - 1) // span.batch
    epoch, step = span.first, -1 if span.fresh or steps == 1 else 0
    # Step −1 of an epoch measures the error; with one batch, its gradient serves for the step as well.
    while True:
        if step == 0:
            backend.shuffle(span.seed, epoch)
        measuring = step < 0
        first = 0 if measuring else step * span.batch
        last = samples if measuring else min(first + span.batch, samples)
        stepping = not measuring or (steps == 1 and epoch < span.last)
        error = backend.sweep(state.parameters, first, last, not measuring, state.gradient, stepping)
        if measuring:
            take_stock(m, state, span, error)
            if epoch == span.last or not backend.any_running(state):
                break
            step = 0
        if stepping:
            take_step(m, state, span, samples / (last - first), epoch * steps + step + 1)
            step += 1
        if step == steps:
            end_epoch(m, state)
            epoch += 1
            step = -1 if steps == 1 or span.may_stop or epoch == span.last else 0
    note_penalty(m, state, backend.penalty(state, span, state.parameters))


def blew_up(error: Value, best_error: Value) -> Mask:
    return ~(error < 1e10 * (best_error + 1))


@rule
def take_stock(m: Math, state: Descent, span: Span, error: Value) -> None:
    improved = error < state.best_error
    state.best = m.where(improved, state.parameters, state.best)
    state.best_error = m.where(improved, error, state.best_error)
    diverged = blew_up(error, state.best_error)
    state.parameters = m.where(diverged, state.best, state.parameters)
    state.error = m.where(diverged, state.best_error, error)
    state.finish(m, diverged, Status.DIVERGED)
    state.finish(m, error < span.tolerance, Status.BELOW_TOLERANCE)


@rule
def take_step(m: Math, state: Descent, span: Span, batch_scale: float, step: int) -> None:
    def plain(m: Math, gradient: Value) -> Value:
        return gradient

    def penalised(m: Math, gradient: Value) -> Value:
        return gradient + state.is_weight * penalty(m, state.parameters, span.l1, state.l2)[1]

    gradient = m.choose(span.penalised, (plain, penalised), state.gradient * batch_scale)
    rules, pace = [method.rules[0] for method in DESCENT.methods], Pace(state.rate, step, state.weight_decay)
    moved, state.mean, state.square = m.choose(
        span.method, rules, state.parameters, gradient, state.mean, state.square, pace
    )
    state.parameters = m.where(state.running & (state.free > 0), moved, state.parameters)


@rule
def end_epoch(m: Math, state: Descent) -> None:
    state.count_epoch(m, state.running)


def _work_an_epoch(graph: Graph, samples: int, members: int, batch: int) -> float:
    """Counting what a small batch wastes."""
    return math.ceil(samples / batch) * (members * batch + 64) * 3.0 * graph.forward_work


DESCENT = Family(
    tr_later("Gradient descent"),
    Descent,
    descend,
    _work_an_epoch,
    patience=3_000,
    epochs_for_a_step=5,
    in_batches=True,
)


def sgd(m: Math, parameter: Value, gradient: Value, mean: Value, square: Value, pace: Pace) -> Step:
    return parameter - pace.rate * gradient, mean, square


Method(
    "sgd",
    tr_later("Backpropagation (SGD)"),
    DESCENT,
    (sgd,),
    Settings(batch=1, rate=0.1, epochs=5_000, precision="float64"),
    as_published=True,
)


def momentum(m: Math, parameter: Value, gradient: Value, mean: Value, square: Value, pace: Pace) -> Step:
    mean = MOMENTUM * mean + gradient
    return parameter - pace.rate * mean, mean, square


Method(
    "momentum",
    tr_later("Momentum"),
    DESCENT,
    (momentum,),
    Settings(batch=32, rate=0.03, epochs=5_000, precision="float32"),
)


def adam(m: Math, parameter: Value, gradient: Value, mean: Value, square: Value, pace: Pace) -> Step:
    mean = MOMENTUM * mean + (1 - MOMENTUM) * gradient
    square = SQUARE_DECAY * square + (1 - SQUARE_DECAY) * gradient * gradient
    spread = m.sqrt(square * (1 / (1 - SQUARE_DECAY**pace.step))) + EPSILON
    return parameter - pace.rate / (1 - MOMENTUM**pace.step) * mean / spread, mean, square


Method(
    "adam",
    tr_later("Adam"),
    DESCENT,
    (adam,),
    Settings(batch=32, rate=0.01, epochs=5_000, precision="float32"),
)


def adamw(m: Math, parameter: Value, gradient: Value, mean: Value, square: Value, pace: Pace) -> Step:
    """The decay acts on the parameter itself, where a penalty's would pass through Adam's scaling."""
    return adam(m, parameter * (1 - pace.rate * pace.weight_decay), gradient, mean, square, pace)


Method(
    "adamw",
    tr_later("AdamW"),
    DESCENT,
    (adamw,),
    Settings(batch=32, rate=0.01, weight_decay=0.01, epochs=5_000, precision="float32"),
    own_settings=("weight_decay",),
)


def _as_a_perceptron(objective: Objective, settings: Settings) -> tuple[Objective, Settings]:
    """w ← w + α·(target − output)·input is SGD on the last layer, with unit slopes and half the squares."""
    trainable = objective.graph.in_last_layer & (True if objective.trainable is None else objective.trainable)
    assert settings.rate is not None
    return (
        replace(objective, trainable=trainable, unit_slopes=True),
        msgspec.structs.replace(settings, rate=settings.rate * objective.loss.divisor / 2),
    )


Method(
    "perceptron",
    tr_later("Perceptron rule"),
    DESCENT,
    (sgd,),
    Settings(batch=1, rate=0.1, epochs=1_000, precision="float64"),
    as_published=True,
    output_activation="step",
    adapt=_as_a_perceptron,
)
