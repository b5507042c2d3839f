"""Saved progress. A search is a fixed sequence of fits, so remembering their results is enough to resume."""

import hashlib
import sqlite3
import time
import zlib
from contextlib import suppress
from pathlib import Path

import numpy as np
import platformdirs

from neurodraw.core.files import StrPath
from neurodraw.core.messages import InputError, tr

FORMAT = 1
APPLICATION_ID = 0x4E447370
SAVE_SECONDS = 0.5
KEEP_DAYS = 30
# SQLite's messages quote the damaged bytes, which may not decode.
_FAULTS = (sqlite3.Error, UnicodeDecodeError)


def digest(*things: object) -> bytes:
    """Of tuples, numbers, text and arrays."""
    hashed = hashlib.blake2b(digest_size=16)
    for thing in things:
        hashed.update(repr(thing.shape if isinstance(thing, np.ndarray) else thing).encode())
        if isinstance(thing, np.ndarray):
            hashed.update(thing.tobytes())
    return hashed.digest()


class Journal:
    """With no `path`, the file lies in the user's state folder and goes when the search is complete.

    A file that the user names must be sound and of this very search, or it is refused and left alone. A
    failure to save never stops a search: `trouble` then says what went wrong.
    """

    def __init__(self, fingerprint: bytes, path: StrPath | None) -> None:
        folder = platformdirs.user_state_path("neurodraw", appauthor=False) / "searches"
        self._fingerprint, self._named = fingerprint, path is not None
        self.path = folder / f"{fingerprint.hex()}.progress" if path is None else Path(path)
        self.trouble: str | None = None
        self.recalled = 0
        self.is_resuming = False
        self._unsaved: list[tuple[bytes, bytes, int]] = []
        self._saved_at = time.monotonic()
        self._database: sqlite3.Connection | None = None
        try:
            if not self._named:
                folder.mkdir(parents=True, exist_ok=True)
                _clear_out(folder)
            self._open()
        except (*_FAULTS, OSError, InputError) as error:
            self._drop(error)
            if self._named:
                message = tr("Cannot use the progress file {path}: {reason}. Name another file.")
                reason = tr("it is damaged") if isinstance(error, UnicodeDecodeError) else error
                raise InputError(message.format(path=self.path, reason=reason)) from error
            with suppress(*_FAULTS, OSError, InputError):
                self.path.unlink(missing_ok=True)
                self._open()
                self.trouble = None

    def recall(self, key: bytes) -> np.ndarray | None:
        """The numbers saved under it. A record that is missing or damaged is simply worked out again."""
        if not self._database or not self.is_resuming:
            return None
        try:
            row = self._database.execute("SELECT result, checksum FROM fits WHERE key = ?", (key,)).fetchone()
        except _FAULTS as error:
            self._drop(error)
            return None
        if not row or not isinstance(row[0], bytes) or zlib.crc32(key + row[0]) != row[1]:
            return None
        self.recalled += 1
        return np.frombuffer(row[0], "<f8").astype(float)

    def record(self, key: bytes, numbers: np.ndarray) -> None:
        if self._database:
            result = numbers.astype("<f8").tobytes()
            self._unsaved.append((key, result, zlib.crc32(key + result)))
            if time.monotonic() > self._saved_at + SAVE_SECONDS:
                self._save()

    def close(self, complete: bool) -> None:
        spent = complete and not self._named
        if not spent:
            self._save()
        if self._database:
            self._database.close()
            self._database = None
        if spent:
            with suppress(OSError):
                self.path.unlink()

    def _open(self) -> None:
        # A search may be set up on one thread and run on another, though never on two at once.
        self._database = database = sqlite3.connect(self.path.absolute(), check_same_thread=False)
        with database:
            database.execute("BEGIN IMMEDIATE")
            if not database.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
                database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                database.execute("CREATE TABLE search (format, fingerprint)")
                database.execute("CREATE TABLE fits (key PRIMARY KEY, result, checksum)")
                database.execute("INSERT INTO search VALUES (?, ?)", (FORMAT, self._fingerprint))
        if database.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise InputError(tr("it is not a search's progress"))
        sound = database.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok"
        row = database.execute("SELECT format, fingerprint FROM search").fetchone()
        if not sound or not row:
            raise InputError(tr("it is damaged"))
        if row[0] != FORMAT:
            raise InputError(tr("it comes from another version of Neurodraw"))
        if row[1] != self._fingerprint:
            raise InputError(tr("it belongs to a search with another task, rule, seed or version"))
        self.is_resuming = bool(database.execute("SELECT 1 FROM fits LIMIT 1").fetchone())

    def _save(self) -> None:
        unsaved, self._unsaved, self._saved_at = self._unsaved, [], time.monotonic()
        if self._database and unsaved:
            try:
                with self._database:
                    self._database.executemany("INSERT OR REPLACE INTO fits VALUES (?, ?, ?)", unsaved)
            except _FAULTS as error:
                self._drop(error)

    def _drop(self, error: Exception) -> None:
        message = tr("Progress is not being saved to {path}: {reason}. The search goes on.")
        self.trouble = message.format(path=self.path, reason=error)
        if self._database:
            self._database.close()
            self._database = None


def _clear_out(folder: Path) -> None:
    for path in folder.glob("*.progress"):
        with suppress(OSError):
            if path.stat().st_mtime < time.time() - KEEP_DAYS * 86_400:
                path.unlink()
