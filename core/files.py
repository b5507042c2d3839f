"""Reading and writing users' files so that a failure loses nothing and names its cause."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from neurodraw.core.messages import InputError, tr

StrPath = str | os.PathLike[str]


@contextmanager
def reading(path: StrPath) -> Iterator[BinaryIO]:
    try:
        with Path(path).open("rb") as file:
            yield file
    except OSError as error:
        message = tr("Cannot read {path}: {reason}.")
        raise InputError(message.format(path=path, reason=error.strerror or error)) from error


def read_bytes(path: StrPath, limit: int) -> bytes:
    with reading(path) as file:
        content = file.read(limit + 1)
    if len(content) > limit:
        message = tr("{path} is larger than the limit of {size} MB.")
        raise InputError(message.format(path=path, size=limit >> 20))
    return content


@contextmanager
def replacing(path: StrPath) -> Iterator[BinaryIO]:
    """Write beside `path` and swap at the end, so that either the old or the new file is whole."""
    target = Path(path).resolve()
    draft = target.parent / f".neurodraw-{secrets.token_hex(6)}.tmp"
    try:
        with draft.open("xb") as file:
            try:
                if target.exists():
                    _check_replaceable(target)
                    shutil.copymode(target, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
                file.close()
                draft.replace(target)
            except BaseException:
                file.raw.close()  # A full disk would fail the flush of an ordinary close again.
                draft.unlink(missing_ok=True)
                raise
    except OSError as error:
        message = tr("Cannot write {path}: {reason}.")
        raise InputError(message.format(path=path, reason=error.strerror or error)) from error


def _check_replaceable(target: Path) -> None:
    """A rename would go through where a plain write must not."""
    if not target.is_file():
        raise OSError(tr("it is not an ordinary file"))
    if not os.access(target, os.W_OK):
        raise OSError(tr("the file is read-only"))


def require_distinct(output: StrPath, *sources: StrPath | None) -> None:
    """A slip of the hand must not replace what the result is made from."""
    for source in sources:
        with suppress(OSError):
            if source is not None and Path(output).samefile(source):
                message = tr("{path} is being read, so the result needs another name.")
                raise InputError(message.format(path=output))


def require_writable(path: StrPath) -> None:
    """Find out before long work, and not after it, that its result has nowhere to go."""
    with suppress(_Rehearsal), replacing(path):
        raise _Rehearsal


class _Rehearsal(Exception):
    pass


def write_bytes(path: StrPath, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)
