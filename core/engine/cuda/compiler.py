"""From CUDA C++ to a card's machine code, by NVRTC. It needs no card."""

import hashlib
import threading
from typing import Any

from cuda.bindings import nvrtc

from neurodraw.core.engine import kernel_cache

# Division and roots in float32 may then err by two units in the last place, and take a third of the time.
OPTIONS = ("--std=c++17", "--prec-div=false", "--prec-sqrt=false", "--ftz=true", "--ptxas-options=-v")
_one_at_a_time = threading.Lock()


def compiler_version() -> tuple[int, ...]:
    return tuple(nvrtc.nvrtcVersion()[1:])


def machine_code(source: str, architecture: str) -> bytes:
    """Compiled once and kept on disk. `architecture` is such as sm_90."""
    key = f"{compiler_version()} {OPTIONS} {architecture} {source}"
    name = f"{hashlib.sha256(key.encode()).hexdigest()[:24]}.cubin"
    with _one_at_a_time:
        if (code := kernel_cache.read(name)) is None:
            kernel_cache.compiler.count_parts(+1)
            try:
                code, _ = compile_source(source, architecture)
            finally:
                kernel_cache.compiler.count_parts(-1)
            kernel_cache.write(name, code)
    return code


def compile_source(source: str, architecture: str) -> tuple[bytes, str]:
    """The code, and the compiler's report of registers and spills."""
    options = [option.encode() for option in (f"--gpu-architecture={architecture}", *OPTIONS)]
    _, program = nvrtc.nvrtcCreateProgram(source.encode(), b"kernel.cu", 0, [], [])
    try:
        (status,) = nvrtc.nvrtcCompileProgram(program, len(options), options)
        log = _fetched(program, nvrtc.nvrtcGetProgramLogSize, nvrtc.nvrtcGetProgramLog).decode().strip("\0")
        if status:
            raise RuntimeError(log or status.name)
        return _fetched(program, nvrtc.nvrtcGetCUBINSize, nvrtc.nvrtcGetCUBIN), log
    finally:
        nvrtc.nvrtcDestroyProgram(program)


def _fetched(program: Any, size_of: Any, fill: Any) -> bytes:
    content = bytearray(size_of(program)[1])
    fill(program, content)
    return bytes(content)
