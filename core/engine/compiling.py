"""How kernels are compiled and cached."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba import njit

# Kernels allocate nothing, so they run without numba's reference counting.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}

_CORE = Path(__file__).parents[1]
_KERNELS_AND_RULES = (
    "engine/cpu/**/*.py",
    "engine/losses.py",
    "engine/objective.py",
    "network/activations.py",
    "training/optimisers/**/*.py",
)
_SOURCES = sorted(path for pattern in _KERNELS_AND_RULES for path in _CORE.glob(pattern))
_DIGEST = hashlib.sha256(b"".join(path.read_bytes() for path in _SOURCES)).hexdigest()[:8]


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first use, for calls from Python, and keep the result on disk."""
    # numba's cache watches the kernel's own file only; the name makes it see edits to rules and helpers.
    function.__qualname__ += f"_{_DIGEST}"
    compiled = njit(**_OPTIONS)(function)
    with suppress(RuntimeError):  # No folder is writable: compile in each process.
        compiled.enable_caching()
    return compiled


def inlined(function: Callable[..., Any]) -> Any:
    """A part of kernels."""
    return njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function)
