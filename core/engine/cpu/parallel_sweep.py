"""Threads sharing one member's samples, a step at a time.

A step can be ten microseconds, too short to wake a thread for, so the others wait on a counter in a kernel.
The samples are cut into a fixed number of parts whose results are added in order, and the leader takes
every part that no other has claimed: the result is the same with any number of threads.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.extending import intrinsic

from neurodraw.core.engine.compiling import inlined, kernel
from neurodraw.core.engine.cpu.packing import Packing
from neurodraw.core.engine.cpu.passes import sweep
from neurodraw.core.engine.cpu.simd_type import aligned_zeros, load, repeat, store
from neurodraw.core.engine.cpu.tiles import ROW, Work, row_count, samples_in_a_tile
from neurodraw.core.engine.threads import start_on_other_cores

# Places among the signals. The two counters have a cache line each.
UNCLAIMED, DELIVERED, FIRST, LAST, SHUFFLED, GRADIENT_LENGTH, POSTED, DISMISSED = 0, 8, 16, 17, 18, 19, 20, 24
WORK_IN_A_PART = 100_000
MOST_PARTS = 16
REST_SECONDS = 0.1


class SweepParts(NamedTuple):
    signals: np.ndarray
    parameters: np.ndarray
    errors: np.ndarray
    gradients: np.ndarray
    """One for each part."""


def _parts_for(packing: Packing) -> SweepParts:
    parts = 1
    if packing.groups == 1:
        work = packing.batch * packing.group_size * packing.graph.forward_work
        worth = min(MOST_PARTS, work // WORK_IN_A_PART, packing.batch * packing.group_size // 128)
        parts = 1 << max(worth.bit_length() - 1, 0)
    vectors = aligned_zeros((parts + 1, packing.vector_length), packing.dtype)
    return SweepParts(
        aligned_zeros((32,), np.int64),
        vectors[0],
        aligned_zeros((parts, packing.lanes), packing.dtype),
        vectors[1:],
    )


def _on_a_signal(instruction: Any) -> Any:
    def declare(typing_context: Any, signals: Any, place: Any, value: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            address = builder.gep(context.make_array(signals)(context, builder, values[0]).data, [values[1]])
            return instruction(builder, address, values[2])

        return types.int64(signals, types.int64, types.int64), generate

    return intrinsic(declare)


_peek = _on_a_signal(lambda builder, address, _: builder.load_atomic(address, "acquire", 8))
_add = _on_a_signal(lambda builder, address, value: builder.atomic_rmw("add", address, value, "acq_rel"))
_post = _on_a_signal(lambda builder, address, value: builder.atomic_rmw("xchg", address, value, "acq_rel"))


@inlined
def sweep_together(
    work: Work,
    sweep_parts: SweepParts,
    group: int,
    parameters: np.ndarray,
    first: int,
    last: int,
    shuffled: bool,
    gradient: Any,
) -> Any:
    """As `sweep`."""
    signals, parts = sweep_parts.signals, len(sweep_parts.errors)
    if parts > 1:
        for row in range(row_count(parameters)):
            store(sweep_parts.parameters, row, load(parameters, row))
        signals[FIRST], signals[LAST], signals[SHUFFLED], signals[DELIVERED] = first, last, shuffled, 0
        signals[GRADIENT_LENGTH] = len(gradient)
        signals[POSTED] += parts
        _post(signals, UNCLAIMED, parts)
    while parts == 1 or _peek(signals, DELIVERED, 0) < parts:
        part = 0 if parts == 1 else _claim(sweep_parts)
        if part >= 0:
            start, end = (first, last) if parts == 1 else _bounds(work, sweep_parts, part)
            own = gradient if parts == 1 else sweep_parts.gradients[part][: len(gradient)]
            error = sweep(work, group, parameters, start, end, shuffled, own)
            if parts == 1:
                return error
            _deliver(sweep_parts, part, error)

    error = repeat(sweep_parts.errors, 0, ROW)
    for part in range(parts):
        error += load(sweep_parts.errors, part)
        for row in range(row_count(gradient)):
            term = load(sweep_parts.gradients[part], row)
            store(gradient, row, load(gradient, row) + term if part else term)
    return error


@kernel
def assist(work: Work, sweep_parts: SweepParts) -> int:
    """An assisting thread's whole job, until it is dismissed. Returns how many parts it did."""
    signals, done = sweep_parts.signals, 0
    while not _peek(signals, DISMISSED, 0):
        part = _claim(sweep_parts)
        if part >= 0:
            start, end = _bounds(work, sweep_parts, part)
            gradient = sweep_parts.gradients[part][: signals[GRADIENT_LENGTH]]
            _deliver(
                sweep_parts,
                part,
                sweep(work, 0, sweep_parts.parameters, start, end, signals[SHUFFLED] > 0, gradient),
            )
            done += 1
    return done


class SweepThreads:
    """The threads that take parts. On a busy machine they hinder more than help, and so take a rest."""

    def __init__(self, packing: Packing) -> None:
        self.sweep_parts = _parts_for(packing)
        self._packing = packing
        self._works: dict[int, Work] = {}
        self._resting_until = 0.0

    @contextmanager
    def helping(self, leader: Work) -> Iterator[None]:
        signals, parts = self.sweep_parts.signals, len(self.sweep_parts.errors)
        if parts == 1 or time.monotonic() < self._resting_until:
            yield
            return

        def serve(thread: int) -> int:
            if thread not in self._works:
                self._works[thread] = self._packing.work()._replace(order=leader.order)
            return assist(self._works[thread], self.sweep_parts)

        signals[DISMISSED] = signals[POSTED] = 0
        others = start_on_other_cores(serve, parts - 1)
        try:
            yield
        finally:
            signals[DISMISSED] = 1
            done = sum(other.result() for other in others if not other.cancel())
        if signals[POSTED] > 20 * parts and done < signals[POSTED] / 5:
            self._resting_until = time.monotonic() + REST_SECONDS


@inlined
def _claim(sweep_parts: SweepParts) -> int:
    """A part, or a negative number."""
    return (
        _add(sweep_parts.signals, UNCLAIMED, -1) - 1 if _peek(sweep_parts.signals, UNCLAIMED, 0) > 0 else -1
    )


@inlined
def _bounds(work: Work, sweep_parts: SweepParts, part: int) -> tuple[int, int]:
    first, last, step = sweep_parts.signals[FIRST], sweep_parts.signals[LAST], samples_in_a_tile(work)
    tiles, parts = (last - first + step - 1) // step, len(sweep_parts.errors)
    return first + tiles * part // parts * step, min(last, first + tiles * (part + 1) // parts * step)


@inlined
def _deliver(sweep_parts: SweepParts, part: int, error: Any) -> None:
    store(sweep_parts.errors, part, error)
    _add(sweep_parts.signals, DELIVERED, 1)
