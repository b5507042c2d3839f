"""Work of which only the newest request matters."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Signal, SignalInstance

from neurodraw.core.messages import InputError
from neurodraw.gui.jobs import Job


class Latest(QObject):
    """At most one job at a time, and one waiting. Quick work is done on the spot, which saves a frame."""

    done = Signal(object)
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._job: Job | None = None
        self._waiting: Callable[[], Any] | None = None
        self._wanted = False
        """Whether anyone awaits the running job. It keeps its place regardless, as it cannot be killed."""

    @property
    def busy(self) -> bool:
        return self._wanted or self._waiting is not None

    def request(self, work: Callable[[], Any], quick: bool = False) -> None:
        if not quick:
            self._waiting = work
            if not self._job:
                self._start_waiting()
            return
        self.cancel()
        try:
            result = work()
        except InputError as error:
            self.failed.emit(str(error))
        else:
            self.done.emit(result)

    def cancel(self) -> None:
        """No answer comes for what was asked so far."""
        self._waiting, self._wanted = None, False

    def _start_waiting(self) -> None:
        if self._job:
            self._job.deleteLater()
        self._job = Job(self._waiting, self) if self._waiting else None
        self._waiting, self._wanted = None, self._job is not None
        if self._job:
            self._job.finished.connect(self._finish)
            self._job.failed.connect(self._fail)
            self._job.start()

    def _finish(self, result: Any) -> None:
        self._answer(self.done, result)

    def _fail(self, message: str) -> None:
        self._answer(self.failed, message)

    def _answer(self, signal: SignalInstance, answer: Any) -> None:
        wanted = self._wanted
        self._start_waiting()
        if wanted:
            signal.emit(answer)
