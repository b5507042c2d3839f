"""Reading and writing users' files so that a failure loses nothing and names its cause."""

import os
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from neurodraw.core.messages import InputError, tr

StrPath = str | os.PathLike[str]
Inputs = Iterable[StrPath | None]
"""The files that a result is made from or goes on needing."""

PIPE_CHUNK = 1 << 16
SHARING_VIOLATION = 32


@contextmanager
def reading(path: StrPath) -> Iterator[BinaryIO]:
    try:
        with Path(path).open("rb") as file:
            yield file
    except OSError as error:
        message = tr("Cannot read {path}: {reason}.")
        raise InputError(message.format(path=path, reason=error.strerror or error)) from error


def read_bytes(path: StrPath, limit: int) -> bytes:
    """Python sets aside as many bytes as are asked for, so no more is asked for than the file has."""
    with reading(path) as file:
        size = os.fstat(file.fileno()).st_size  # 0 for a pipe.
        chunks, total = [], 0
        while max(size, total) <= limit and (
            chunk := file.read(size - total if size > total else PIPE_CHUNK)
        ):
            chunks.append(chunk)
            total += len(chunk)
    if max(size, total) > limit:
        message = tr("{path} is larger than the limit of {size} MB.")
        raise InputError(message.format(path=path, size=limit >> 20))
    return b"".join(chunks)


@contextmanager
def replacing(path: StrPath) -> Iterator[BinaryIO]:
    """Write beside `path` and swap at the end, so that either the old or the new file is whole."""
    target = Path(path).resolve()
    draft = target.parent / f".neurodraw-{secrets.token_hex(6)}.tmp"
    try:
        with draft.open("xb") as file:
            try:
                if _exists(target):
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


def _exists(path: Path) -> bool:
    """Unlike `Path.exists`, it raises for a name that Windows forbids."""
    with suppress(FileNotFoundError):
        path.lstat()
        return True
    return False


def _check_replaceable(target: Path) -> None:
    """A rename would go through where a plain write must not, or would fail only after the work."""
    if not target.is_file():
        raise OSError(tr("it is not an ordinary file"))
    if not os.access(target, os.W_OK):
        raise OSError(tr("the file is read-only"))
    if sys.platform == "win32":
        try:
            target.rename(target)  # It changes nothing, and fails just where replacing would.
        except PermissionError as error:
            if error.winerror == SHARING_VIOLATION:
                raise OSError(tr("it is open in another program, such as Excel")) from error
            raise


def require_outputs(*outputs: StrPath | None, inputs: Inputs = ()) -> None:
    """Find out before long work, and not after it, that a result has nowhere to go or would replace an input.

    Files are compared, not names, so a link or another spelling is caught too.
    """
    paths, sources = [path for path in outputs if path], [path for path in inputs if path]
    if len({os.path.normcase(os.path.realpath(path)) for path in paths}) < len(paths):
        raise InputError(tr("Each result needs a file of its own."))
    for path in paths:
        if any(_is_same(path, source) for source in sources):
            message = tr("{path} is an input, and would be lost. Give the result another name.")
            raise InputError(message.format(path=path))
        with suppress(_Rehearsal), replacing(path):
            raise _Rehearsal


def _is_same(one: StrPath, other: StrPath) -> bool:
    with suppress(OSError, ValueError):
        return Path(one).samefile(other)
    return False


class _Rehearsal(Exception):
    pass


def write_bytes(path: StrPath, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)
