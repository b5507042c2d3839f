"""Keeping BLAS to one thread where its own would fight with ours."""

import sys
import threading
from contextlib import ContextDecorator, ExitStack
from functools import cache

from threadpoolctl import ThreadpoolController


@cache
def _pools(_with_scipy: bool) -> ThreadpoolController:
    """Looked for again once SciPy has brought a BLAS of its own."""
    return ThreadpoolController()


class _OneBlasThread(ContextDecorator):
    """For products that are small, or shared out already.

    The setting belongs to the process, so the last of several threads to leave is the one to restore it.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = 0
        self._limit = ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._limit.enter_context(
                    _pools("scipy.linalg" in sys.modules).limit(limits=1, user_api="blas")
                )
            self._users += 1

    def __exit__(self, *_error: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._limit.close()


one_blas_thread = _OneBlasThread()
