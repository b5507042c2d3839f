"""A copy of each window's unsaved work, which outlives a crash.

A window holds a lock on its copy. A copy whose lock can be taken has lost its window.
"""

import secrets
import threading
from contextlib import suppress
from functools import partial
from pathlib import Path

from platformdirs import user_state_path
from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from neurodraw.core.files import write_bytes
from neurodraw.core.messages import tr
from neurodraw.core.project import Project, load, save
from neurodraw.gui.document import Document
from neurodraw.gui.jobs import run_in_background

EDIT_MS = 500
TRAINING_MS = 5000
"""The most that a crash can take."""


def folder() -> Path:
    return user_state_path("neurodraw", appauthor=False) / "recovery"


class Copy:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._origin = path.with_suffix(".origin")
        self._lock = QLockFile(str(path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # Only the death of its process frees it.

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def write(self, project: Project, origin: Path | None) -> None:
        with suppress(OSError):  # The write says why.
            self.path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        self.claim()
        write_bytes(self._origin, str(origin or "").encode(errors="surrogateescape"))
        save(project, self.path)

    @property
    def origin(self) -> Path | None:
        """The file that was being edited."""
        with suppress(OSError):
            if name := self._origin.read_bytes().decode(errors="surrogateescape"):
                return Path(name)
        return None

    def read(self) -> Project:
        return load(self.path)

    def discard(self) -> None:
        with suppress(OSError):
            self.path.unlink(missing_ok=True)
            self._origin.unlink(missing_ok=True)
        self.release()


def _new_copy() -> Copy:
    return Copy(folder() / f"{secrets.token_hex(8)}.json")


def leave_copy(project: Project) -> None:
    """For the next start to offer."""
    copy = _new_copy()
    copy.write(project, None)
    copy.release()


def orphans() -> list[Copy]:
    """The copies that have lost their windows, now claimed by the caller."""
    return [copy for copy in map(Copy, sorted(folder().glob("*.json"))) if copy.claim()]


class Recovery(QObject):
    failed = Signal(str)

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self._document = document
        self._copy = _new_copy()
        self._writing = threading.Lock()
        self._turn = 0
        """A write that has been overtaken by a later write or a discard does nothing."""
        self._warned = False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._write_behind)
        document.changed.connect(self._after_edit)
        document.saved.connect(self.discard)
        document.parameters_changed.connect(self._during_training)

    def write_now(self) -> None:
        if self._document.modified:
            self._turn += 1
            self._write(self._turn, self._document.project, self._document.path)

    def discard(self) -> None:
        self._timer.stop()
        self._turn += 1
        with self._writing:
            self._copy.discard()

    def leave(self) -> None:
        """Keep the copy for the next start to offer."""
        self._timer.stop()
        self.write_now()
        self._copy.release()

    def _after_edit(self) -> None:
        if not 0 <= self._timer.remainingTime() <= EDIT_MS:
            self._timer.start(EDIT_MS)

    def _during_training(self) -> None:
        if not self._timer.isActive():
            self._timer.start(TRAINING_MS)

    def _write_behind(self) -> None:
        if not self._document.modified:
            self.discard()
            return
        self._turn += 1
        run_in_background(
            self,
            partial(self._write, self._turn, self._document.project, self._document.path),
            None,
            self._warn,
        )

    def _write(self, turn: int, project: Project, origin: Path | None) -> None:
        with self._writing:
            if turn == self._turn:
                self._copy.write(project, origin)

    def _warn(self, reason: str) -> None:
        if not self._warned:
            self._warned = True
            self.failed.emit(
                tr("Unsaved work would not survive a crash, so save often. {reason}").format(reason=reason)
            )
