"""A population's state as every optimiser's loop sees it: vectors over parameters, and single numbers."""

from typing import Any, NamedTuple

import numpy as np

from neurodraw.core.engine.compiling import inlined, kernel
from neurodraw.core.engine.cpu.simd_type import lanewise, load, repeat, store, where
from neurodraw.core.engine.cpu.tiles import ROW, Work, member_total, row_count
from neurodraw.core.engine.objective import penalty

# Each family's own vectors and numbers follow these.
PARAMETERS, FREE, IS_WEIGHT, OWN_VECTORS = range(4)
ERROR, PENALTY, L2, STATUS, EPOCHS_DONE, OWN_NUMBERS = range(6)
RUNNING, BELOW_TOLERANCE, CONVERGED, REFUSED, DIVERGED = range(5)

penalty_in_lanes = lanewise(penalty)


class Span(NamedTuple):
    """The epochs that one call is to run, and what holds for all of them."""

    first: int
    last: int
    fresh: bool
    """The members' errors are not known yet."""
    tolerance: float
    may_stop: bool
    l1: float
    penalised: bool
    seed: int


@inlined
def is_running(numbers: np.ndarray) -> Any:
    return load(numbers, STATUS) <= RUNNING


@inlined
def finish(numbers: np.ndarray, condition: Any, status: int) -> None:
    store(numbers, STATUS, where(is_running(numbers) & condition, status, load(numbers, STATUS)))


@inlined
def update(numbers: np.ndarray, kind: int, condition: Any, value: Any) -> None:
    store(numbers, kind, where(condition, value, load(numbers, kind)))


@inlined
def count_epoch(numbers: np.ndarray) -> None:
    update(numbers, EPOCHS_DONE, is_running(numbers), load(numbers, EPOCHS_DONE) + 1)


@inlined
def copy_where(condition: Any, source: np.ndarray, target: np.ndarray) -> None:
    for row in range(row_count(source)):
        update(target, row, condition, load(source, row))


@inlined
def total_penalty(work: Work, span: Span, vectors: np.ndarray, numbers: np.ndarray, of: np.ndarray) -> Any:
    result = repeat(of, 0, ROW)
    for row in range(row_count(of) if span.penalised else 0):
        result += (
            load(vectors[IS_WEIGHT], row) * penalty_in_lanes(load(of, row), span.l1, load(numbers, L2))[0]
        )
    return member_total(work, result)


def finish_in_torch(m: Any, numbers: list[Any], condition: Any, status: int) -> None:
    numbers[STATUS] = m.where((numbers[STATUS] == RUNNING) & condition, status, numbers[STATUS])


def total_penalty_in_torch(m: Any, span: Span, vectors: list[Any], numbers: list[Any], of: Any) -> Any:
    if not span.penalised:
        return numbers[L2]
    return (vectors[IS_WEIGHT] * penalty(m, of, span.l1, numbers[L2])[0]).sum(1, keepdim=True)


@inlined
def scramble(seed: int, counter: int) -> Any:
    """SplitMix64. Randomness comes from counters, so it does not depend on how a run is cut into slices."""
    bits = np.uint64(seed) * np.uint64(0xD1342543DE82EF95) + np.uint64(counter) * np.uint64(
        0x9E3779B97F4A7C15
    )
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@kernel
def shuffle(order: np.ndarray, seed: int, epoch: int) -> None:
    """Fill `order` with the samples as this epoch visits them."""
    key = scramble(seed, epoch + 1)
    for place in range(len(order)):
        other = ((scramble(key, place) >> np.uint64(32)) * np.uint64(place + 1)) >> np.uint64(32)
        order[place] = order[other]
        order[other] = place
