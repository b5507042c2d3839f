"""Where compiled kernels are kept, and whether one is being compiled. Nothing here needs numba."""

import hashlib
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_cache_path

from neurodraw.core.files import write_bytes
from neurodraw.core.messages import InputError

KERNELS_AND_RULES = (
    "engine/compiling.py",
    "engine/cpu/**/*.py",
    "engine/losses.py",
    "engine/objective.py",
    "network/activations.py",
    "training/optimisers/*.py",
)
"""An edit to any of these gives a new folder, so no stale kernel runs. A kernel's own file is in its name."""
CHECKSUM_BYTES = 32


@cache
def folder() -> Path:
    core = Path(__file__).parents[1]
    sources = sorted(path for pattern in KERNELS_AND_RULES for path in core.glob(pattern))
    versions = f"{sys.version} {version('numba')} {version('llvmlite')} {version('numpy')}"
    digest = hashlib.sha256(b"".join([versions.encode(), *map(Path.read_bytes, sources)]))
    root = os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("neurodraw", appauthor=False)
    return Path(root, "neurodraw-kernels", digest.hexdigest()[:16])


def read(name: str) -> bytes | None:
    """None if it is missing or damaged: machine code that is wrong by one byte may crash."""
    with suppress(OSError):
        stored = (folder() / name).read_bytes()
        checksum, content = stored[:CHECKSUM_BYTES], stored[CHECKSUM_BYTES:]
        if hashlib.sha256(content).digest() == checksum:
            return content
    return None


def write(name: str, content: bytes) -> bool:
    """False where the cache cannot be written, which only means compiling again."""
    try:
        folder().mkdir(parents=True, exist_ok=True)
        write_bytes(folder() / name, hashlib.sha256(content).digest() + content)
    except (OSError, InputError):
        return False
    return True


class _Compiler:
    """What the window and the commands need to explain a wait. numba compiles one kernel at a time."""

    def __init__(self) -> None:
        self.watchers: list[Callable[[], object]] = []
        """Called on the compiling thread as each part of a kernel begins or ends."""
        self._open_parts = 0

    @property
    def is_busy(self) -> bool:
        return self._open_parts > 0

    def count_parts(self, change: int) -> None:
        self._open_parts += change
        for watcher in self.watchers:
            watcher()


compiler = _Compiler()
