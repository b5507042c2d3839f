"""The Gauss–Newton system on the CPU: building it from the Jacobian, and solving it, in every lane at once.

A system is a square of rows, `side` to a line, of which the upper triangle counts. Its first P columns
are JᵀJ, half the error's curvature; column P is Jᵀr, half its gradient. One member's system may instead be
a plain matrix, which takes far less of the cache.
"""

from typing import Any

import numpy as np

from neurodraw.core.engine.compiling import inlined
from neurodraw.core.engine.cpu.passes import backward, forward, loss
from neurodraw.core.engine.cpu.simd_type import (
    FEW_REGISTERS,
    add_totals,
    lanewise,
    load,
    load_tile,
    repeat,
    store,
    store_apart,
    total,
    where,
    width,
)
from neurodraw.core.engine.cpu.tiles import (
    ROW,
    Work,
    delta_slot,
    get,
    member_total,
    put,
    samples_in_a_tile,
    share_slot,
    slope_slot,
    stage,
    target_slot,
)
from neurodraw.core.engine.losses import FOR_EACH_OUTPUT, UNDER_SOFTMAX

line_of = lanewise(*(rules.line for rules in FOR_EACH_OUTPUT))
softmax_line_of = lanewise(*(rules.line for rules in UNDER_SOFTMAX))

FOUR = (0, 0, 0, 0)
BLOCK = (0, 0) if FEW_REGISTERS else FOUR
JACOBIAN_LINES = 32
"""How many lines of the Jacobian gather before they are multiplied out; they should stay in the cache."""


def side_for(parameter_count: int) -> int:
    """Room for the residual's column, rounded up to whole blocks of four."""
    return (parameter_count + 4) // 4 * 4


@inlined
def build_system(
    work: Work, group: int, parameters: np.ndarray, jacobian: np.ndarray, system: np.ndarray, side: int
) -> Any:
    """Fill `system` for these parameters, and return each member's error."""
    error = gather_system(work, group, parameters, (0, work.sample_count), jacobian, system, side)
    for line in range(side if work.shared else 0):
        for at in range(line * side + line, (line + 1) * side):
            store(system, at, repeat(system, total(load(system, at)), ROW))
    return member_total(work, error)


@inlined
def gather_system(
    work: Work,
    group: int,
    parameters: np.ndarray,
    samples: tuple[int, int],
    jacobian: np.ndarray,
    system: np.ndarray,
    side: int,
) -> Any:
    """These samples' part of the system and of the error, in each lane. A plain matrix is added to."""
    error = repeat(jacobian, 0, ROW)
    step, lanes, last = samples_in_a_tile(work), width(jacobian), samples[1]
    lines: Any = np.int64(0)  # Not a literal, for which numba would compile the helpers again.
    folded = 0
    for first in range(samples[0], last, step):
        stage(work, group, first, min(step, last - first), False)
        forward(work, parameters)
        error += loss(work)
        for output in range(work.first_output, work.neuron_count):
            block = jacobian[lines * side * lanes :]
            store_apart(block, work.parameter_count, seed_line(work, output), side)
            backward(work, parameters, block, (1, side))
            lines += len(work.depth)
            is_last = first + step >= last and output == work.neuron_count - 1
            if lines * side * lanes == len(jacobian) or is_last:
                _multiply_out(jacobian, lines, system, side, folded == 0)
                lines, folded = np.int64(0), folded + lines
    return error


@inlined
def seed_line(work: Work, output: int) -> Any:
    """Set the outputs' deltas for one line of J, and return that line's residual."""
    share, target = get(work, share_slot(work)), get(work, target_slot(work, output))
    if work.softmax:
        root, residual = softmax_line_of(work.loss, get(work, slope_slot(work, output)), target, share)
    else:
        root, residual = line_of(work.loss, get(work, output), target, share)
    for other in range(work.first_output, work.neuron_count):
        direction = repeat(work.tiles, 1.0 if other == output else 0.0, work.depth)
        if work.softmax:
            direction -= get(work, slope_slot(work, other))
        put(work, delta_slot(work, other), root * direction)
    return residual


@inlined
def _multiply_out(jacobian: np.ndarray, lines: int, system: np.ndarray, side: int, fresh: bool) -> None:
    """system += jacobianᵀ·jacobian, in blocks of four lines that stay in registers."""
    for i in range(0, side, 4):
        for j in range(i, side, len(BLOCK)):
            at = i * side + j
            a = b = c = d = repeat(jacobian, 0, BLOCK)
            if system.ndim == 1:  # noqa: SIM102  numba drops the branch only if it stands alone.
                if not fresh:
                    a, b = load_tile(system, at, BLOCK), load_tile(system, at + side, BLOCK)
                    c, d = load_tile(system, at + 2 * side, BLOCK), load_tile(system, at + 3 * side, BLOCK)
            for line in range(lines):
                left, right = line * side + i, load_tile(jacobian, line * side + j, BLOCK)
                a += load(jacobian, left) * right
                b += load(jacobian, left + 1) * right
                c += load(jacobian, left + 2) * right
                d += load(jacobian, left + 3) * right
            if system.ndim == 1:
                store(system, at, a)
                store(system, at + side, b)
                store(system, at + 2 * side, c)
                store(system, at + 3 * side, d)
            else:
                add_totals(system, at, a)
                add_totals(system, at + side, b)
                add_totals(system, at + 2 * side, c)
                add_totals(system, at + 3 * side, d)


@inlined
def solve_system(system: np.ndarray, side: int, count: int, free: np.ndarray, solution: np.ndarray) -> None:
    """Solve for column `count` by LDLᵀ, overwriting the system and `free`, which has a row for each unknown.

    An unknown that is not free, or that rounding leaves with no positive pivot, is held at 0.
    """
    inverse_pivots, multipliers = free, solution
    for i in range(count):
        for k in range(i):
            store(multipliers, k, load(system, k * side + i) * load(inverse_pivots, k))
        for j in range(i // 4 * 4, side, 4):
            rest = load_tile(system, i * side + j, FOUR)
            for k in range(i):
                rest -= load(multipliers, k) * load_tile(system, k * side + j, FOUR)
            store(system, i * side + j, rest)
        pivot = load(system, i * side + i)
        store(inverse_pivots, i, where(pivot > 0, load(free, i) / pivot, 0))
    for i in range(count - 1, -1, -1):
        rest = load(system, i * side + count)
        for j in range(count - 1, i, -1):
            rest -= load(system, i * side + j) * load(solution, j)
        store(solution, i, rest * load(inverse_pivots, i))
