"""Fits in worker processes, for searches long enough that Python's lock would hold threads back.

A worker is this module run as a program, not a fork or a re-import of the user's script. Only its parent
holds its pipes, which it reads when idle and writes while fitting, so it ends with the parent, however
that dies.
"""

import pickle
import subprocess
import sys
from concurrent.futures import Future
from contextlib import suppress
from queue import SimpleQueue
from typing import Any

from neurodraw.core.messages import InputError, tr
from neurodraw.core.search.workers import Fitter, Threads
from neurodraw.core.subprocesses import start_helper


class Processes(Threads):
    """Each thread only carries fits to a process and waits."""

    def __init__(self, fitter: Fitter, count: int) -> None:
        super().__init__(fitter, count)
        self._all = [_Worker(fitter) for _ in range(count)]
        self._idle: SimpleQueue[_Worker] = SimpleQueue()
        for worker in self._all:
            self._idle.put(worker)

    def submit(self, fits: list[Any]) -> Future[list[Any]]:
        return self._pool.submit(self._carry, fits)

    def close(self) -> None:
        for worker in self._all:
            worker.process.kill()
        super().close()
        for worker in self._all:
            with suppress(OSError), worker.process:
                pass  # Leaving closes its pipes and reaps it.

    def _carry(self, fits: list[Any]) -> list[Any]:
        worker = self._idle.get()
        try:
            return worker.fit(fits)
        finally:
            self._idle.put(worker)


class _Worker:
    def __init__(self, fitter: Fitter) -> None:
        self._unsent: list[Any] = [fitter]
        self.process: Any = start_helper(__name__, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def fit(self, fits: list[Any]) -> list[Any]:
        messages, self._unsent = [*self._unsent, fits], []
        try:
            for message in messages:
                _send(message, self.process.stdin)
            while (answer := _receive(self.process.stdout)) is None:
                pass
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            message = tr("A worker process ended, perhaps for lack of memory. Whatever was done is saved.")
            raise InputError(message) from error
        if isinstance(answer, Exception):
            raise answer
        return answer


def _send(message: Any, pipe: Any) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def _receive(pipe: Any) -> Any:
    return pickle.load(pipe)  # noqa: S301  Only ever from our own process at the other end.


def _serve() -> None:
    with suppress(EOFError, OSError, pickle.UnpicklingError), open(1, "wb", closefd=False) as answers:

        def knock() -> bool:
            _send(None, answers)  # Raises once nobody listens.
            return False

        fitter = _receive(sys.stdin.buffer)
        while True:
            fits = _receive(sys.stdin.buffer)
            try:
                answer = fitter(fits, knock)
            except Exception as error:
                answer = error
            _send(answer, answers)


if __name__ == "__main__":
    _serve()
