"""One pool of threads for kernels that release the GIL.

numba's own `parallel=True` can abort under concurrent calls and clashes with torch's OpenMP.
"""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import pairwise
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
POOL_NAME = "neurodraw-kernel"
# Waking a thread costs tens of microseconds; a core does about this much arithmetic in ten times that.
WORK_WORTH_A_THREAD = 5e6

_local = threading.local()
_pool = ThreadPoolExecutor(CORES, POOL_NAME, initializer=lambda: setattr(_local, "alone", True))


@contextmanager
def on_this_thread() -> Iterator[None]:
    """For callers that already keep every core busy: kernels called inside use no other thread."""
    before = getattr(_local, "alone", False)
    _local.alone = True
    try:
        yield
    finally:
        _local.alone = before


def run_on_all_cores(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """`function` of each item, in order. A call from inside the pool stays on its thread."""
    items = list(items)
    if len(items) < 2 or getattr(_local, "alone", False):
        return [function(item) for item in items]
    return list(_pool.map(function, items))


def share_out(count: int, work: float) -> list[tuple[int, int]]:
    """Cut range(count) into one stretch for each thread that this much arithmetic is worth."""
    threads = 1 if getattr(_local, "alone", False) else CORES
    parts = max(1, min(threads, count, int(work / WORK_WORTH_A_THREAD)))
    return list(pairwise(count * part // parts for part in range(parts + 1)))


def start_on_other_cores(function: Callable[[int], Result], most: int) -> list[Future[Result]]:
    """`function(1)`, `function(2)`, … beside the calling thread, as far as there are cores for them."""
    threads = 1 if getattr(_local, "alone", False) else CORES
    return [_pool.submit(function, number) for number in range(1, min(threads, most + 1))]
