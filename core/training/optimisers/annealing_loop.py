"""Moves of annealing, on each back end. A member's PARAMETERS are the best state that its chain has seen."""

from typing import Any, NamedTuple

import numpy as np

from neurodraw.core.engine.compiling import inlined, kernel
from neurodraw.core.engine.cpu.parallel_sweep import Crew, sweep_together
from neurodraw.core.engine.cpu.simd_type import any_lane, lanewise, load, repeat, store, uniform, where, width
from neurodraw.core.engine.cpu.tiles import ROW, Work, row_count
from neurodraw.core.engine.objective import Objective
from neurodraw.core.training.optimisers import annealing, state
from neurodraw.core.training.optimisers.methods import METHODS, of_family
from neurodraw.core.training.optimisers.state import ERROR, FREE, PARAMETERS, PENALTY, STATUS, Span

CURRENT, SEGMENT, TRIAL = range(state.OWN_VECTORS, state.OWN_VECTORS + 3)
OBJECTIVE, CURRENT_ERROR, TEMPERATURE, TAKEN, REFUSALS, SHARE = range(
    state.OWN_NUMBERS, state.OWN_NUMBERS + 6
)
DEEPEST = 8
RULES = [method.rules for method in of_family("annealing")]
CHANGED_IN_A_MOVE = 2.5
"""How many parameters a move changes on average, where the rule changes only some."""

move_in_lanes, heat_in_lanes, retune_in_lanes = (lanewise(*rules) for rules in zip(*RULES, strict=True))
accepts_in_lanes = lanewise(annealing.accepts)


class Options(NamedTuple):
    rules: int
    temperature: float
    refusals: float
    clock_start: int = 0
    clock_unit: int = 1
    """The annealer's clock shows (moves − clock_start) / clock_unit."""


def start(objective: Objective, settings: Any, starts: np.ndarray) -> tuple[Options, list[Any], list[Any]]:
    rules = RULES.index(METHODS[settings.method].rules)
    options = Options(rules, float(settings.temperature), float(settings.refusals or np.inf))
    segments = np.where(objective.graph.is_weight, settings.weight_segment, settings.bias_segment)
    share = CHANGED_IN_A_MOVE / np.maximum(objective.free(len(starts)).sum(1), CHANGED_IN_A_MOVE)
    return options, [starts, segments, starts], [np.inf, np.inf, settings.temperature, 0, 0, share]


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
    for group in range(groups[0], groups[1]):
        vectors, numbers = all_vectors[group], all_numbers[group]
        trial, chain_seed = vectors[TRIAL], state.scramble(span.seed, group + 1)
        store(numbers, TAKEN, repeat(numbers, 0, ROW))
        # The move before the first goes nowhere and is always taken: it measures the start.
        for move in range(span.first - (span.fresh and span.first == 0), span.last):
            running = state.is_running(numbers)
            if not any_lane(running):
                break
            counter = state.scramble(chain_seed, move + 1)
            for row in range(row_count(trial) if move >= 0 else 0):
                current, draws = load(vectors[CURRENT], row), _draw(trial, counter, row + 1, 1)
                moved = move_in_lanes(
                    options.rules, current, load(vectors[SEGMENT], row), draws, load(numbers, SHARE)
                )
                store(trial, row, where(load(vectors[FREE], row) > 0, moved, current))
            error = sweep_together(work, crew, group, trial, 0, work.sample_count, False, trial[:0])
            penalty = state.total_penalty(work, span, vectors, numbers, trial)

            objective, clock = load(numbers, OBJECTIVE), (move - options.clock_start) / options.clock_unit
            temperature = heat_in_lanes(options.rules, options.temperature, clock, objective)
            draw = _draw(trial, counter, 0, 0 if work.shared else 1)
            accepted = running & accepts_in_lanes(error + penalty - objective, temperature, draw)
            record = accepted & (error + penalty < load(numbers, ERROR) + load(numbers, PENALTY))
            for row in range(row_count(trial)):
                change = load(trial, row) - load(vectors[CURRENT], row)
                store(
                    vectors[SEGMENT],
                    row,
                    retune_in_lanes(options.rules, load(vectors[SEGMENT], row), change, accepted),
                )
                state.update(vectors[CURRENT], row, accepted, load(trial, row))
                state.update(vectors[PARAMETERS], row, record, load(trial, row))
            state.update(numbers, OBJECTIVE, accepted, error + penalty)
            state.update(numbers, CURRENT_ERROR, accepted, error)
            state.update(numbers, ERROR, record, error)
            state.update(numbers, PENALTY, record, penalty)
            if move >= 0:
                store(numbers, TEMPERATURE, temperature)
                state.update(numbers, TAKEN, accepted, load(numbers, TAKEN) + 1)
                store(numbers, REFUSALS, where(accepted, 0, load(numbers, REFUSALS) + 1))
                state.count_epoch(numbers)
            state.finish(numbers, load(numbers, ERROR) < span.tolerance, state.BELOW_TOLERANCE)
            if span.may_stop:
                state.finish(numbers, load(numbers, REFUSALS) >= options.refusals, state.REFUSED)


@inlined
def _draw(like: np.ndarray, counter: Any, row: int, stride: int) -> Any:
    return uniform(like, counter + np.uint64(row * width(like)), np.uint64(stride))


def run_in_torch(
    objective: Any, vectors: list[Any], numbers: list[Any], span: Span, options: Options
) -> None:
    m, (move_rule, heat, retune) = objective.m, RULES[options.rules]
    numbers[TAKEN] = 0 * numbers[TAKEN]
    for move in range(span.first - (span.fresh and span.first == 0), span.last):
        running, trial = numbers[STATUS] == state.RUNNING, vectors[CURRENT]
        draws = objective.uniform([span.seed, move + 1], trial.shape[1] + 1)
        if move >= 0:
            moved = move_rule(m, trial, vectors[SEGMENT], draws[:, 1:], numbers[SHARE])
            trial = m.where(vectors[FREE] > 0, moved, trial)
        error = objective.sweep(trial).unsqueeze(1)
        penalty = state.total_penalty_in_torch(m, span, vectors, numbers, trial)

        clock = error.new_full((), (move - options.clock_start) / options.clock_unit)
        temperature = heat(m, options.temperature, clock, numbers[OBJECTIVE])
        accepted = running & annealing.accepts(
            m, error + penalty - numbers[OBJECTIVE], temperature, draws[:, :1]
        )
        record = accepted & (error + penalty < numbers[ERROR] + numbers[PENALTY])
        vectors[SEGMENT] = retune(m, vectors[SEGMENT], trial - vectors[CURRENT], accepted)
        vectors[CURRENT] = m.where(accepted, trial, vectors[CURRENT])
        vectors[PARAMETERS] = m.where(record, trial, vectors[PARAMETERS])
        numbers[OBJECTIVE] = m.where(accepted, error + penalty, numbers[OBJECTIVE])
        numbers[CURRENT_ERROR] = m.where(accepted, error, numbers[CURRENT_ERROR])
        numbers[ERROR] = m.where(record, error, numbers[ERROR])
        numbers[PENALTY] = m.where(record, penalty, numbers[PENALTY])
        if move >= 0:
            numbers[TEMPERATURE] = temperature.expand_as(error)
            numbers[TAKEN] = numbers[TAKEN] + accepted
            numbers[REFUSALS] = m.where(accepted, 0, numbers[REFUSALS] + 1)
            numbers[state.EPOCHS_DONE] = numbers[state.EPOCHS_DONE] + running
        state.finish_in_torch(m, numbers, numbers[ERROR] < span.tolerance, state.BELOW_TOLERANCE)
        if span.may_stop:
            state.finish_in_torch(m, numbers, numbers[REFUSALS] >= options.refusals, state.REFUSED)
