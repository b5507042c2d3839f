"""How kernels are compiled and cached."""

import hashlib
import inspect
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

from numba import njit
from numba.core import caching, event, serialize
from numba.core.compiler import CompileResult

from neurodraw.core.engine import kernel_cache

# Kernels allocate nothing, so they run without numba's reference counting.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first use, for calls from Python, and keep the result on disk."""
    compiled = njit(**_OPTIONS)(function)
    compiled._cache = _CheckedCache(function)
    return compiled


def inlined(function: Callable[..., Any]) -> Any:
    """A part of kernels."""
    return njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function)


class _CheckedCache(caching.NullCache):
    """One checked file for each signature. numba's own cache misses edits to helpers, writes beside the
    sources, runs damaged code, and has an index that two processes can spoil."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        content = kernel_cache.read(self._name(signature, context.codegen()))
        if content is None:
            return None
        return CompileResult._rebuild(context, *pickle.loads(content))  # noqa: S301  Written just below.

    def save_overload(self, signature: Any, result: Any) -> None:
        if not result.library.has_dynamic_globals:  # Addresses hold in this process only.
            kernel_cache.write(self._name(signature, result.codegen), serialize.dumps(result._reduce()))

    def _name(self, signature: Any, codegen: Any) -> str:
        function = self._function
        key = f"{function.__module__} {function.__qualname__} {signature} {codegen.magic_tuple()}"
        digest = hashlib.sha256(key.encode() + Path(inspect.getfile(function)).read_bytes())
        return f"{function.__name__}-{digest.hexdigest()[:16]}.nbc"


class _Announcer(event.Listener):
    def on_start(self, _event: Any) -> None:
        kernel_cache.compiler.count_parts(+1)

    def on_end(self, _event: Any) -> None:
        kernel_cache.compiler.count_parts(-1)


event.register("numba:compile", _Announcer())
