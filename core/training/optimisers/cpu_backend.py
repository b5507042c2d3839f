"""What a family's loop asks of the CPU kernels, for one group of members in SIMD lanes."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.extending import overload, overload_method

from neurodraw.core.engine.compiling import inlined, kernel
from neurodraw.core.engine.cpu import passes, randomness
from neurodraw.core.engine.cpu.gauss_newton import build_system, solve_system
from neurodraw.core.engine.cpu.neuron_lanes import Blocks, sweep_one
from neurodraw.core.engine.cpu.parallel_sweep import SweepParts, sweep_together
from neurodraw.core.engine.cpu.simd_type import any_lane, lanewise, load, repeat, store, uniform, where, width
from neurodraw.core.engine.cpu.tiles import ROW, Work, entry, member_total, row_count
from neurodraw.core.engine.objective import penalty as penalty_rule
from neurodraw.core.training.optimisers.family import Family
from neurodraw.core.training.optimisers.state import Span, State, Status
from neurodraw.core.training.optimisers.tracing import Draws, allow_in_kernels

RUNNING = Status.RUNNING.value
penalty_terms = lanewise(penalty_rule)


class Systems(NamedTuple):
    """Each group's Gauss–Newton system, and one thread's room to build and solve another."""

    side: int
    kept: np.ndarray
    spare: np.ndarray
    jacobian: np.ndarray
    free: np.ndarray
    solution: np.ndarray


class InLanes(NamedTuple):
    """Inside a kernel this is a `Backend`, with the functions below for its methods."""

    work: Work
    group: int
    sample_count: int
    sweep_parts: SweepParts
    systems: Systems
    blocks: Blocks


@cache
def kernel_of(family: Family[Any]) -> Callable[..., None]:
    kind, loop = family.state, family.loop
    allow_in_kernels(family)
    overload(loop, inline="always", strict=False)(lambda *_: loop)

    def run(
        work: Work,
        groups: tuple[int, int],
        vectors: np.ndarray,
        numbers: np.ndarray,
        span: Span,
        sweep_parts: SweepParts,
        systems: Systems,
        blocks: Blocks,
    ) -> None:
        for group in range(groups[0], groups[1]):
            backend = InLanes(work, group, work.sample_count, sweep_parts, systems, blocks)
            loop(None, backend, kind(vectors[group], numbers[group]), span)  # type: ignore[arg-type]

    run.__qualname__ = loop.__name__
    return kernel(run)


@cache
def kernel_of_a_rule(family: Family[Any], rule: Callable[..., None]) -> Callable[..., None]:
    """For a loop that runs outside a kernel: this rule alone, on one group's state."""
    kind = family.state
    allow_in_kernels(family)

    def run(vectors: np.ndarray, numbers: np.ndarray, operands: tuple[Any, ...]) -> None:
        rule(None, kind(vectors, numbers), *operands)

    run.__qualname__ = f"{kind.__name__}.{rule.__name__}"
    return kernel(run)


def _method(function: Callable[..., Any], by_neurons: Callable[..., Any] | None = None) -> None:
    """`by_neurons` takes its place where the lanes are neurons."""

    def on_our_tuple(backend: Any, *_: Any) -> Callable[..., Any] | None:
        if backend.instance_class is not InLanes:
            return None
        return (
            by_neurons if by_neurons and backend[InLanes._fields.index("blocks")] != types.none else function
        )

    overload_method(types.NamedTuple, function.__name__, inline="always", strict=False)(on_our_tuple)


@_method
def any_running(backend: InLanes, state: State) -> bool:
    return any_lane(state.status <= RUNNING)


@_method
def number(backend: InLanes, value: float) -> float:
    return value


@_method
def draws(backend: InLanes, seed: int, move: int) -> tuple[Draws, Any]:
    counter = randomness.scramble(randomness.scramble(seed, backend.group + 1), move)
    return Draws(counter), uniform(backend.work.tiles, counter, np.uint64(0 if backend.work.shared else 1))


@_method
def shuffle(backend: InLanes, seed: int, epoch: int) -> None:
    randomness.shuffle(backend.work.order, seed, epoch)


@_method
def error(backend: InLanes, point: np.ndarray) -> Any:
    work = backend.work
    return sweep_together(
        work, backend.sweep_parts, backend.group, point, 0, work.sample_count, False, point[:0]
    )


def _sweep_by_neurons(
    backend: InLanes,
    point: np.ndarray,
    first: int,
    last: int,
    shuffled: bool,
    gradient: np.ndarray,
    wanted: bool,
) -> Any:
    """A shuffled batch is one sample here, and a pass in order only measures."""
    work = backend.work
    if shuffled:
        return sweep_one(work, backend.blocks, point, np.int64(work.order[np.uint64(first)]), gradient)
    return passes.sweep(work, backend.group, point, first, last, shuffled, gradient[:0])


@partial(_method, by_neurons=_sweep_by_neurons)
def sweep(
    backend: InLanes,
    point: np.ndarray,
    first: int,
    last: int,
    shuffled: bool,
    gradient: np.ndarray,
    wanted: bool,
) -> Any:
    filled = gradient[: len(gradient) * wanted]
    return sweep_together(
        backend.work, backend.sweep_parts, backend.group, point, first, last, shuffled, filled
    )


@_method
def penalty(backend: InLanes, state: State, span: Span, point: np.ndarray) -> Any:
    return _total_penalty(backend.work, span, state.is_weight, state.l2, point)


@inlined
def _total_penalty(work: Work, span: Span, is_weight: np.ndarray, l2: Any, point: np.ndarray) -> Any:
    result = repeat(point, 0, ROW)
    for row in range(row_count(point) if span.penalised else 0):
        result += load(is_weight, row) * penalty_terms(load(point, row), span.l1, l2)[0]
    return member_total(work, result)


@_method
def linearise(backend: InLanes, point: np.ndarray) -> Any:
    """The error comes from the same pass that builds the system, so an accepted step costs one pass."""
    systems = backend.systems
    return build_system(backend.work, backend.group, point, systems.jacobian, systems.spare, systems.side)


@_method
def keep_system(backend: InLanes, accepted: Any) -> None:
    _copy_system(backend.systems, backend.group, backend.work.parameter_count, accepted > 0)


@inlined
def _copy_system(systems: Systems, group: int, count: int, accepted: Any) -> None:
    kept, side = systems.kept[group], systems.side
    for line in range(count if any_lane(accepted) else 0):
        for at in range(line * side + line, line * side + count + 1):
            store(kept, at, where(accepted, load(systems.spare, at), load(kept, at)))


@_method
def solve(
    backend: InLanes, state: State, curvatures: np.ndarray, damping: Any, slopes: np.ndarray, step: np.ndarray
) -> None:
    _solve(backend.work, backend.systems, backend.group, state.free, curvatures, damping, slopes, step)


@inlined
def _solve(
    work: Work,
    systems: Systems,
    group: int,
    free: np.ndarray,
    curvatures: np.ndarray,
    damping: Any,
    slopes: np.ndarray,
    step: np.ndarray,
) -> None:
    count, side, kept, spare = work.parameter_count, systems.side, systems.kept[group], systems.spare
    for line in range(count):
        diagonal, slope = line * side + line, line * side + count
        for at in range(diagonal, slope):
            store(spare, at, load(kept, at))
        store(spare, diagonal, load(kept, diagonal) + entry(work, curvatures, line) + damping)
        store(spare, slope, load(kept, slope) + entry(work, slopes, line))
        store(systems.free, line, entry(work, free, line))
    solve_system(spare, side, count, systems.free, systems.solution)
    for index in range(count):
        if work.shared:
            step[index] = systems.solution[index * width(step)]
        else:
            store(step, index, load(systems.solution, index))


@kernel
def find_pivots(
    work: Work,
    systems: Systems,
    free: np.ndarray,
    ridges: np.ndarray,
    scratch: np.ndarray,
    pivots: np.ndarray,
) -> None:
    """As `Runner.pivots`. `scratch` is two vectors, the first of them zero."""
    for group in range(len(pivots)):
        _solve(work, systems, group, free[group], scratch[0], load(ridges, group), scratch[0], scratch[1])
        for line in range(work.parameter_count):
            pivot = load(systems.spare, line * systems.side + line)
            store(pivots[group], line, pivot * entry(work, free[group], line))
