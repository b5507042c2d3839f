"""Threads sharing one member's samples, a step at a time.

A step can be ten microseconds, too short to wake a thread for, so mates wait on a counter inside a kernel.
The samples are cut into a fixed number of parts whose results are added in order, and the leader takes
every part that no mate has claimed: the result is the same with any number of mates, or none.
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

# Places on the board. The two counters have a cache line each.
UNCLAIMED, DELIVERED, FIRST, LAST, SHUFFLED, GRADIENT_LENGTH, POSTED, DISMISSED = 0, 8, 16, 17, 18, 19, 20, 24
WORK_IN_A_PART = 100_000
MOST_PARTS = 16
REST_SECONDS = 0.1


class Crew(NamedTuple):
    board: np.ndarray
    parameters: np.ndarray
    errors: np.ndarray
    gradients: np.ndarray
    """One for each part."""


def _crew_for(packing: Packing) -> Crew:
    parts = 1
    if packing.groups == 1:
        work = packing.batch * packing.group_size * packing.graph.forward_work
        worth = min(MOST_PARTS, work // WORK_IN_A_PART, packing.batch * packing.group_size // 128)
        parts = 1 << max(worth.bit_length() - 1, 0)
    vectors = aligned_zeros((parts + 1, packing.vector_length), packing.dtype)
    return Crew(
        aligned_zeros((32,), np.int64),
        vectors[0],
        aligned_zeros((parts, packing.lanes), packing.dtype),
        vectors[1:],
    )


def _on_the_board(instruction: Any) -> Any:
    def declare(typing_context: Any, board: Any, place: Any, value: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            address = builder.gep(context.make_array(board)(context, builder, values[0]).data, [values[1]])
            return instruction(builder, address, values[2])

        return types.int64(board, types.int64, types.int64), generate

    return intrinsic(declare)


_peek = _on_the_board(lambda builder, address, _: builder.load_atomic(address, "acquire", 8))
_add = _on_the_board(lambda builder, address, value: builder.atomic_rmw("add", address, value, "acq_rel"))
_post = _on_the_board(lambda builder, address, value: builder.atomic_rmw("xchg", address, value, "acq_rel"))


@inlined
def sweep_together(
    work: Work,
    crew: Crew,
    group: int,
    parameters: np.ndarray,
    first: int,
    last: int,
    shuffled: bool,
    gradient: Any,
) -> Any:
    """As `sweep`."""
    board, parts = crew.board, len(crew.errors)
    if parts > 1:
        for row in range(row_count(parameters)):
            store(crew.parameters, row, load(parameters, row))
        board[FIRST], board[LAST], board[SHUFFLED], board[DELIVERED] = first, last, shuffled, 0
        board[GRADIENT_LENGTH] = len(gradient)
        board[POSTED] += parts
        _post(board, UNCLAIMED, parts)
    while parts == 1 or _peek(board, DELIVERED, 0) < parts:
        part = 0 if parts == 1 else _claim(crew)
        if part >= 0:
            start, end = (first, last) if parts == 1 else _bounds(work, crew, part)
            own = gradient if parts == 1 else crew.gradients[part][: len(gradient)]
            error = sweep(work, group, parameters, start, end, shuffled, own)
            if parts == 1:
                return error
            _deliver(crew, part, error)

    error = repeat(crew.errors, 0, ROW)
    for part in range(parts):
        error += load(crew.errors, part)
        for row in range(row_count(gradient)):
            term = load(crew.gradients[part], row)
            store(gradient, row, load(gradient, row) + term if part else term)
    return error


@kernel
def assist(work: Work, crew: Crew) -> int:
    """A mate's whole job, until it is dismissed. Returns how many parts it did."""
    board, done = crew.board, 0
    while not _peek(board, DISMISSED, 0):
        part = _claim(crew)
        if part >= 0:
            start, end = _bounds(work, crew, part)
            gradient = crew.gradients[part][: board[GRADIENT_LENGTH]]
            _deliver(crew, part, sweep(work, 0, crew.parameters, start, end, board[SHUFFLED] > 0, gradient))
            done += 1
    return done


class Mates:
    """The threads behind a crew. On a busy machine they would hinder more than help, and so take a rest."""

    def __init__(self, packing: Packing) -> None:
        self.crew = _crew_for(packing)
        self._packing = packing
        self._works: dict[int, Work] = {}
        self._resting_until = 0.0

    @contextmanager
    def helping(self, leader: Work) -> Iterator[None]:
        board, parts = self.crew.board, len(self.crew.errors)
        if parts == 1 or time.monotonic() < self._resting_until:
            yield
            return

        def serve(thread: int) -> int:
            if thread not in self._works:
                self._works[thread] = self._packing.work()._replace(order=leader.order)
            return assist(self._works[thread], self.crew)

        board[DISMISSED] = board[POSTED] = 0
        mates = start_on_other_cores(serve, parts - 1)
        try:
            yield
        finally:
            board[DISMISSED] = 1
            done = sum(mate.result() for mate in mates if not mate.cancel())
        if board[POSTED] > 20 * parts and done < board[POSTED] / 5:
            self._resting_until = time.monotonic() + REST_SECONDS


@inlined
def _claim(crew: Crew) -> int:
    """A part, or a negative number."""
    return _add(crew.board, UNCLAIMED, -1) - 1 if _peek(crew.board, UNCLAIMED, 0) > 0 else -1


@inlined
def _bounds(work: Work, crew: Crew, part: int) -> tuple[int, int]:
    first, last, step = crew.board[FIRST], crew.board[LAST], samples_in_a_tile(work)
    tiles, parts = (last - first + step - 1) // step, len(crew.errors)
    return first + tiles * part // parts * step, min(last, first + tiles * (part + 1) // parts * step)


@inlined
def _deliver(crew: Crew, part: int, error: Any) -> None:
    store(crew.errors, part, error)
    _add(crew.board, DELIVERED, 1)
