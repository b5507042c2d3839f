"""Epochs of gradient descent, on each back end."""

from typing import Any, NamedTuple

import numpy as np

from neurodraw.core.engine.compiling import inlined, kernel
from neurodraw.core.engine.cpu.parallel_sweep import Crew, sweep_together
from neurodraw.core.engine.cpu.simd_type import any_lane, lanewise, load, store
from neurodraw.core.engine.cpu.tiles import Work, row_count
from neurodraw.core.engine.objective import Objective, penalty
from neurodraw.core.training.optimisers import state
from neurodraw.core.training.optimisers.methods import METHODS, of_family
from neurodraw.core.training.optimisers.state import (
    ERROR,
    FREE,
    IS_WEIGHT,
    L2,
    PARAMETERS,
    PENALTY,
    STATUS,
    Span,
)

MEAN, SQUARE, BEST, GRADIENT = range(state.OWN_VECTORS, state.OWN_VECTORS + 4)
BEST_ERROR = state.OWN_NUMBERS
DEEPEST = 8
RULES = [method.rules[0] for method in of_family("descent")]


class Options(NamedTuple):
    rule: int
    batch: int
    rate: float
    pinned: bool
    """Some parameters are not free."""


def start(objective: Objective, settings: Any, starts: np.ndarray) -> tuple[Options, list[Any], list[Any]]:
    rule = RULES.index(METHODS[settings.method].rules[0])
    pinned = not objective.free(len(starts)).all()
    options = Options(rule, settings.batch_size(len(objective.inputs)), float(settings.rate), pinned)
    return options, [0, 0, starts, 0], [np.inf]


def blew_up(m: Any, error: Any, best_error: Any) -> Any:
    return ~(error < 1e10 * (best_error + 1))


rule_in_lanes = lanewise(*RULES)
blew_up_in_lanes = lanewise(blew_up)


@kernel
def run_in_lanes(
    work: Work,
    groups: tuple[int, int],
    all_vectors: Any,
    all_numbers: Any,
    span: Span,
    options: Options,
    crew: Crew,
) -> None:
    samples, batch = work.sample_count, options.batch
    steps = (samples + batch - 1) // batch
    for group in range(groups[0], groups[1]):
        vectors, numbers = all_vectors[group], all_numbers[group]
        epoch, step = span.first, -1 if span.fresh or steps == 1 else 0
        # Step −1 of an epoch measures the error; with one batch, its gradient serves for the step as well.
        while True:
            if step == 0:
                state.shuffle(work.order, span.seed, epoch)
            measuring = step < 0
            first = 0 if measuring else step * batch
            last = samples if measuring else min(first + batch, samples)
            needs_gradient = not measuring or (steps == 1 and epoch < span.last)
            gradient = vectors[GRADIENT][: vectors.shape[1] * needs_gradient]
            error = sweep_together(
                work, crew, group, vectors[PARAMETERS], first, last, not measuring, gradient
            )
            if measuring:
                _take_stock(vectors, numbers, error, span)
                if epoch == span.last or not any_lane(state.is_running(numbers)):
                    break
                step = 0
            if needs_gradient:
                _descend(vectors, numbers, span, options, samples / (last - first), epoch * steps + step + 1)
                step += 1
            if step == steps:
                state.count_epoch(numbers)
                epoch += 1
                step = -1 if steps == 1 or span.may_stop or epoch == span.last else 0
        store(numbers, PENALTY, state.total_penalty(work, span, vectors, numbers, vectors[PARAMETERS]))


@inlined
def _take_stock(vectors: np.ndarray, numbers: np.ndarray, error: Any, span: Span) -> None:
    improved = error < load(numbers, BEST_ERROR)
    state.copy_where(improved, vectors[PARAMETERS], vectors[BEST])
    state.update(numbers, BEST_ERROR, improved, error)
    store(numbers, ERROR, error)
    diverged = blew_up_in_lanes(error, load(numbers, BEST_ERROR))
    if any_lane(diverged):
        state.copy_where(diverged, vectors[BEST], vectors[PARAMETERS])
        state.update(numbers, ERROR, diverged, load(numbers, BEST_ERROR))
        state.finish(numbers, diverged, state.DIVERGED)
    state.finish(numbers, error < span.tolerance, state.BELOW_TOLERANCE)


@inlined
def _descend(vectors: Any, numbers: Any, span: Span, options: Options, batch_scale: float, step: int) -> None:
    running = state.is_running(numbers)
    for row in range(row_count(vectors[PARAMETERS])):
        parameter, gradient = load(vectors[PARAMETERS], row), load(vectors[GRADIENT], row) * batch_scale
        if span.penalised:
            slope = state.penalty_in_lanes(parameter, span.l1, load(numbers, L2))[1]
            gradient += load(vectors[IS_WEIGHT], row) * slope
        means = load(vectors[MEAN], row), load(vectors[SQUARE], row)
        parameter, mean, square = rule_in_lanes(options.rule, parameter, gradient, *means, options.rate, step)
        state.update(vectors[PARAMETERS], row, running & (load(vectors[FREE], row) > 0), parameter)
        store(vectors[MEAN], row, mean)
        store(vectors[SQUARE], row, square)


def run_in_torch(
    objective: Any, vectors: list[Any], numbers: list[Any], span: Span, options: Options
) -> None:
    m, samples, rule = objective.m, objective.sample_count, RULES[options.rule]
    steps = -(-samples // options.batch)
    order = np.empty(samples, np.uint32)
    for epoch in range(span.first, span.last + 1):
        gradient = vectors[PARAMETERS].new_zeros(vectors[PARAMETERS].shape)
        known = epoch == span.first and not span.fresh
        if steps == 1 or epoch == span.last or (not known and (span.may_stop or epoch == span.first)):
            wanted = gradient if steps == 1 and epoch < span.last else None
            _take_stock_in_torch(
                m, vectors, numbers, objective.sweep(vectors[PARAMETERS], None, wanted), span
            )
        if epoch == span.last:
            break
        running = numbers[STATUS] == state.RUNNING
        rates = options.rate * running.to(gradient.dtype)
        before = vectors[PARAMETERS]
        if steps > 1:
            state.shuffle(order, span.seed, epoch)
            batches = objective.network.indices(order).split(options.batch)
        for step in range(steps):
            if steps > 1:
                objective.sweep(vectors[PARAMETERS], batches[step], gradient.zero_())
                gradient *= samples / len(batches[step])
            if span.penalised:
                gradient += vectors[IS_WEIGHT] * penalty(m, vectors[PARAMETERS], span.l1, numbers[L2])[1]
            if options.pinned:
                gradient *= vectors[FREE]
            vectors[PARAMETERS], vectors[MEAN], vectors[SQUARE] = rule(
                m,
                vectors[PARAMETERS],
                gradient,
                vectors[MEAN],
                vectors[SQUARE],
                rates,
                epoch * steps + step + 1,
            )
        vectors[PARAMETERS] = m.where(running, vectors[PARAMETERS], before)
        numbers[state.EPOCHS_DONE] = numbers[state.EPOCHS_DONE] + running
    numbers[PENALTY] = state.total_penalty_in_torch(m, span, vectors, numbers, vectors[PARAMETERS])


def _take_stock_in_torch(m: Any, vectors: list[Any], numbers: list[Any], errors: Any, span: Span) -> None:
    error = errors.unsqueeze(1)
    improved = error < numbers[BEST_ERROR]
    vectors[BEST] = m.where(improved, vectors[PARAMETERS], vectors[BEST])
    numbers[BEST_ERROR] = m.where(improved, error, numbers[BEST_ERROR])
    diverged = blew_up(m, error, numbers[BEST_ERROR])
    vectors[PARAMETERS] = m.where(diverged, vectors[BEST], vectors[PARAMETERS])
    numbers[ERROR] = m.where(diverged, numbers[BEST_ERROR], error)
    state.finish_in_torch(m, numbers, diverged, state.DIVERGED)
    state.finish_in_torch(m, numbers, error < span.tolerance, state.BELOW_TOLERANCE)
