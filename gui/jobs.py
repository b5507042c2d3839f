"""Long work on a worker thread, seen from the window as at most 30 snapshots a second."""

import threading
import traceback
from collections import deque
from collections.abc import Callable, Generator
from contextlib import closing
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from neurodraw.core.messages import InputError, tr

FRAME_MS = 34


def explain(error: BaseException) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, MemoryError):
        return tr("There is not enough memory for this. Try a smaller network or fewer samples.")
    traceback.print_exception(error)
    message = tr("Something went wrong inside Neurodraw, but your network is safe. {kind}: {error}")
    return message.format(kind=type(error).__name__, error=error)


class _Worker(threading.Thread):
    """Holds no Qt object, so it may outlive its Job."""

    def __init__(self, work: Callable[[], Any], heavy: bool) -> None:
        super().__init__(name="neurodraw-job", daemon=True)
        self.heavy = heavy
        self.ahead: list[_Worker] = []
        """Those whose memory must be free before this one begins."""
        self.work: Callable[[], Any] | None = work
        self.wake = threading.Condition()
        self.paused = self.stopping = False
        self.steps = 0
        self.newest: deque[Any] = deque(maxlen=1)
        self.result: Any = None
        self.failure: str | None = None

    def tell(self, **state: object) -> None:
        with self.wake:
            vars(self).update(state)
            self.wake.notify()

    def run(self) -> None:
        while self.ahead:
            self.ahead.pop().join()
        if self.heavy and self.stopping:
            return
        try:
            assert self.work
            outcome = self.work()
            if isinstance(outcome, Generator):
                self._drive(outcome)
            else:
                self.result = outcome
        except Exception as error:
            self.failure = explain(error)

    def _drive(self, snapshots: Generator[Any, None, Any]) -> None:
        with closing(snapshots):
            while self._await_turn():
                try:
                    self.result = next(snapshots)
                except StopIteration as end:
                    self.result = self.result if end.value is None else end.value
                    return
                self.newest.append(self.result)

    def _await_turn(self) -> bool:
        with self.wake:
            self.wake.wait_for(lambda: self.stopping or self.steps or not self.paused)
            self.steps = max(0, self.steps - 1)
            return not self.stopping


class Job(QObject):
    """Runs `work`, a generator function or a plain one, which must touch no widget.

    Each job ends in one `finished` or `failed`, unless it is cancelled. Signals come on the GUI thread.

    Work cannot be ended in the middle of a slice. So that quick restarts do not pile up in memory, a `heavy`
    job begins only when the heavy ones that were stopped before it have ended, if at all.
    """

    progress = Signal(object)
    """The newest snapshot. Some are skipped, the last never."""
    finished = Signal(object)
    """What `work` returned; if nothing, or if it was stopped, its last snapshot."""
    failed = Signal(str)

    def __init__(self, work: Callable[[], Any], parent: QObject | None = None, heavy: bool = False) -> None:
        super().__init__(parent)
        worker = self._worker = _Worker(work, heavy)
        self._timer = QTimer(self, interval=FRAME_MS)
        self._timer.timeout.connect(self._deliver)
        self.destroyed.connect(lambda: worker.tell(stopping=True))

    @property
    def running(self) -> bool:
        """Started and not yet ended; a paused job is running."""
        return self._timer.isActive()

    @property
    def paused(self) -> bool:
        return self.running and self._worker.paused

    @property
    def stopped(self) -> bool:
        """It was asked to stop."""
        return self._worker.stopping

    def start(self, paused: bool = False) -> "Job":
        self._worker.paused = paused
        if self._worker.heavy:
            self._worker.ahead = [worker for worker in _workers() if worker.heavy and worker.stopping]
        self._worker.start()
        self._timer.start()
        return self

    def pause(self) -> None:
        self._worker.tell(paused=True)

    def resume(self) -> None:
        self._worker.tell(paused=False, steps=0)

    def step(self) -> None:
        """One more snapshot, then pause."""
        with self._worker.wake:
            self._worker.tell(paused=True, steps=self._worker.steps + 1)

    def stop(self) -> None:
        """End after the current slice, with a last `progress` and `finished`. Does not wait."""
        self._worker.tell(stopping=True)

    def cancel(self) -> None:
        """Stop, and emit nothing more. Does not wait."""
        self.stop()
        self._timer.stop()

    def _deliver(self) -> None:
        worker = self._worker
        ended = not worker.is_alive()
        if worker.newest:
            self.progress.emit(worker.newest.pop())
        if ended and self.running:
            self._timer.stop()
            worker.work = None
            if worker.failure is None:
                self.finished.emit(worker.result)
            else:
                self.failed.emit(worker.failure)


def run_in_background(owner: QObject, work: Callable[[], object], finished: object, failed: object) -> None:
    """`finished` and `failed` are signals, methods of QObjects, or None. The job deletes itself."""
    job = Job(work, owner)
    for ending, receiver in ((job.finished, finished), (job.failed, failed)):
        if receiver is not None:
            ending.connect(receiver)
        ending.connect(job.deleteLater)
    job.start()


def _workers() -> list[_Worker]:
    return [thread for thread in threading.enumerate() if isinstance(thread, _Worker)]


def any_working() -> bool:
    return any(not worker.paused for worker in _workers())


def stop_all() -> None:
    """Stop every job and wait for its thread."""
    workers = _workers()
    for worker in workers:
        worker.tell(stopping=True)
    for worker in workers:
        worker.join()
