"""Iterations of Levenberg–Marquardt, on each back end.

A trial point's error comes from the same pass that builds its system, so an accepted step costs one pass.
"""

from typing import Any, NamedTuple

import numpy as np

from neurodraw.core.engine.compiling import inlined, kernel
from neurodraw.core.engine.cpu.gauss_newton import JACOBIAN_LINES, build_system, side_for, solve_system
from neurodraw.core.engine.cpu.packing import Packing
from neurodraw.core.engine.cpu.simd_type import aligned_zeros, any_lane, lanewise, load, store, width
from neurodraw.core.engine.cpu.tiles import Work, entry
from neurodraw.core.engine.objective import Objective
from neurodraw.core.training.optimisers import marquardt, state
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
from neurodraw.core.training.settings import Settings

TRIAL = state.OWN_VECTORS
DAMPING = state.OWN_NUMBERS
DEEPEST = 4

damped_in_lanes = lanewise(marquardt.damped)
next_damping_in_lanes = lanewise(marquardt.next_damping)


class Options(NamedTuple):
    side: int


def start(
    objective: Objective, settings: Settings, starts: np.ndarray
) -> tuple[Options, list[Any], list[Any]]:
    return Options(side_for(objective.graph.parameter_count)), [starts], [marquardt.FIRST_DAMPING]


def kept_space(packing: Packing, options: Options) -> list[np.ndarray]:
    """Each group's system at its current parameters."""
    return [aligned_zeros((packing.groups, options.side**2 * packing.lanes), packing.dtype)]


def scratch_space(packing: Packing, options: Options) -> list[np.ndarray]:
    lines = (options.side, JACOBIAN_LINES, 1, 1)
    return [aligned_zeros((count * options.side * packing.lanes,), packing.dtype) for count in lines]


@kernel
def run_in_lanes(
    work: Work,
    groups: tuple[int, int],
    all_vectors: Any,
    all_numbers: Any,
    span: Span,
    options: Options,
    systems: np.ndarray,
    spare: np.ndarray,
    jacobian: np.ndarray,
    free: np.ndarray,
    solution: np.ndarray,
) -> None:
    side = options.side
    for group in range(groups[0], groups[1]):
        vectors, numbers, system = all_vectors[group], all_numbers[group], systems[group]
        store(numbers, PENALTY, state.total_penalty(work, span, vectors, numbers, vectors[PARAMETERS]))
        for epoch in range(span.first - span.fresh, span.last):
            running = state.is_running(numbers)
            if epoch < span.first:
                point, built = vectors[PARAMETERS], system
            elif any_lane(running):
                _propose(work, vectors, numbers, span, system, side, spare, free, solution)
                point, built = vectors[TRIAL], spare
            else:
                break
            error = build_system(work, group, point, jacobian, built, side)
            if epoch < span.first:
                store(numbers, ERROR, error)
                state.finish(numbers, ~(error < np.inf), state.DIVERGED)
            else:
                penalty = state.total_penalty(work, span, vectors, numbers, point)
                accepted = running & (error + penalty < load(numbers, ERROR) + load(numbers, PENALTY))
                state.copy_where(accepted, point, vectors[PARAMETERS])
                for line in range(work.parameter_count):
                    for at in range(line * side + line, line * side + work.parameter_count + 1):
                        state.update(system, at, accepted, load(spare, at))
                state.update(numbers, ERROR, accepted, error)
                state.update(numbers, PENALTY, accepted, penalty)
                state.update(
                    numbers, DAMPING, running, next_damping_in_lanes(load(numbers, DAMPING), accepted)
                )
                state.count_epoch(numbers)
            state.finish(numbers, load(numbers, ERROR) < span.tolerance, state.BELOW_TOLERANCE)
            if span.may_stop:
                state.finish(numbers, load(numbers, DAMPING) >= marquardt.MOST_DAMPING, state.CONVERGED)


@inlined
def _propose(
    work: Work,
    vectors: Any,
    numbers: Any,
    span: Span,
    system: Any,
    side: int,
    spare: Any,
    free: Any,
    step: Any,
) -> None:
    count, parameters = work.parameter_count, vectors[PARAMETERS]
    for line in range(count):
        diagonal, slope = line * side + line, line * side + count
        for at in range(diagonal, slope):
            store(spare, at, load(system, at))
        is_weight = entry(work, vectors[IS_WEIGHT], line)
        damped_diagonal, damped_slope = damped_in_lanes(
            load(system, diagonal),
            load(system, slope),
            entry(work, parameters, line),
            is_weight * span.l1,
            is_weight * load(numbers, L2),
            load(numbers, DAMPING),
        )
        store(spare, diagonal, damped_diagonal)
        store(spare, slope, damped_slope)
        store(free, line, entry(work, vectors[FREE], line))
    solve_system(spare, side, count, free, step)
    for index in range(count):
        if work.shared:
            vectors[TRIAL, index] = parameters[index] - step[index * width(step)]
        else:
            store(vectors[TRIAL], index, load(parameters, index) - load(step, index))


@kernel
def pivots_in_lanes(
    work: Work, vectors: Any, ridges: Any, options: Options, systems: Any, spare: Any, step: Any, pivots: Any
) -> None:
    """The pivots of JᵀJ + ridge·I, whose product is its determinant; 0 for a parameter that is not free."""
    side, count = options.side, work.parameter_count
    for group in range(len(systems)):
        for line in range(count):
            diagonal = line * side + line
            for at in range(diagonal, (line + 1) * side):
                store(spare, at, load(systems[group], at))
            store(spare, diagonal, load(spare, diagonal) + load(ridges, group))
            store(pivots[group], line, entry(work, vectors[group, FREE], line))
        solve_system(spare, side, count, pivots[group], step)
        for line in range(count):
            store(
                pivots[group], line, load(spare, line * side + line) * entry(work, vectors[group, FREE], line)
            )


def pivots_in_torch(vectors: list[Any], ridges: Any) -> Any:
    diagonal = vectors[-1].diagonal(dim1=1, dim2=2) + ridges
    return _cholesky(vectors, diagonal).diagonal(dim1=1, dim2=2) ** 2 * vectors[FREE]


def _cholesky(vectors: list[Any], diagonal: Any) -> Any:
    """Of JᵀJ over the free parameters, with this diagonal."""
    import torch

    matrix = vectors[-1][:, :, :-1] * vectors[FREE].unsqueeze(1) * vectors[FREE].unsqueeze(2)
    # The `_ex` form reports no failure, and so does not wait for the device; a bad step is just refused.
    return torch.linalg.cholesky_ex(matrix.diagonal_scatter(diagonal, dim1=1, dim2=2)).L


def run_in_torch(
    objective: Any, vectors: list[Any], numbers: list[Any], span: Span, options: Options
) -> None:
    """The systems ride along as one more vector."""
    import torch

    m, free, is_weight = objective.m, vectors[FREE], vectors[IS_WEIGHT]
    if span.fresh:
        errors, system = objective.build_system(vectors[PARAMETERS])
        numbers[ERROR] = errors.unsqueeze(1)
        state.finish_in_torch(m, numbers, ~(numbers[ERROR] < np.inf), state.DIVERGED)
        state.finish_in_torch(m, numbers, numbers[ERROR] < span.tolerance, state.BELOW_TOLERANCE)
        vectors[TRIAL + 1 :] = [system]
    numbers[PENALTY] = state.total_penalty_in_torch(m, span, vectors, numbers, vectors[PARAMETERS])
    for _ in range(span.first, span.last):
        system, running = vectors[-1], numbers[STATUS] == state.RUNNING
        diagonal, slope = marquardt.damped(
            m,
            system.diagonal(dim1=1, dim2=2),
            system[:, :, -1],
            vectors[PARAMETERS],
            is_weight * span.l1,
            is_weight * numbers[L2],
            numbers[DAMPING],
        )
        lower = _cholesky(vectors, diagonal)
        halfway = torch.linalg.solve_triangular(lower, (slope * free).unsqueeze(2), upper=False)
        trial = (
            vectors[PARAMETERS] - torch.linalg.solve_triangular(lower.mT, halfway, upper=True)[:, :, 0] * free
        )
        errors, trial_system = objective.build_system(trial)
        error, penalty = errors.unsqueeze(1), state.total_penalty_in_torch(m, span, vectors, numbers, trial)
        accepted = running & (error + penalty < numbers[ERROR] + numbers[PENALTY])
        vectors[PARAMETERS] = m.where(accepted, trial, vectors[PARAMETERS])
        vectors[-1] = m.where(accepted.unsqueeze(2), trial_system, system)
        numbers[ERROR] = m.where(accepted, error, numbers[ERROR])
        numbers[PENALTY] = m.where(accepted, penalty, numbers[PENALTY])
        numbers[DAMPING] = m.where(
            running, marquardt.next_damping(m, numbers[DAMPING], accepted), numbers[DAMPING]
        )
        numbers[state.EPOCHS_DONE] = numbers[state.EPOCHS_DONE] + running
        state.finish_in_torch(m, numbers, numbers[ERROR] < span.tolerance, state.BELOW_TOLERANCE)
        if span.may_stop:
            state.finish_in_torch(m, numbers, numbers[DAMPING] >= marquardt.MOST_DAMPING, state.CONVERGED)
