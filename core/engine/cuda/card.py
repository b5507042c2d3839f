"""An NVIDIA card: its memory and its launches. Each thread has its own stream, so their work overlaps."""

import weakref
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any

import numpy as np
from cuda.bindings import driver

from neurodraw.core.engine.cuda.compiler import compiler_version, machine_code

ENTRY = b"run"
OLDEST = 75
"""The compute capability from which NVRTC 13 compiles."""
DRIVER = 13_000
"""The CUDA version that its code needs; drivers have it from release 580."""


class Memory:
    def __init__(self, card: "Card", size: int) -> None:
        """Raises MemoryError where the card has too little."""
        self._card = card
        self.address = int(card.call(driver.cuMemAllocAsync, max(size, 1), card.stream))
        card.wait()  # Another thread's stream may be the next to use it.
        card.on_release(self, driver.cuMemFreeAsync, self.address, card.stream)

    def write(self, array: np.ndarray) -> None:
        card, array = self._card, np.ascontiguousarray(array)
        card.call(driver.cuMemcpyHtoDAsync, self.address, array.ctypes.data, array.nbytes, card.stream)
        card.wait()

    def read(self, into: np.ndarray) -> None:
        assert into.flags.c_contiguous
        card = self._card
        card.call(driver.cuMemcpyDtoHAsync, into.ctypes.data, self.address, into.nbytes, card.stream)
        card.wait()


class Kernel:
    def __init__(self, card: "Card", source: str) -> None:
        module = card.call(driver.cuModuleLoadData, machine_code(source, f"sm_{card.capability}"))
        card.on_release(self, driver.cuModuleUnload, module)
        self.function = card.call(driver.cuModuleGetFunction, module, ENTRY)
        most_shared = driver.CUfunction_attribute.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES
        card.call(driver.cuFuncSetAttribute, self.function, most_shared, card.shared_bytes)


class Card:
    def __init__(self) -> None:
        _checked(driver.cuInit(0))
        self._device = _checked(driver.cuDeviceGet(0))
        self.kernel = lru_cache(maxsize=32)(partial(Kernel, self))
        """From its source."""
        self._context: Any = None
        self.name = _checked(driver.cuDeviceGetName(100, self._device)).split(b"\0")[0].decode()
        self.driver_version = _checked(driver.cuDriverGetVersion())
        self.stream = driver.CUstream(driver.CU_STREAM_PER_THREAD)
        self.capability = 10 * self._has("COMPUTE_CAPABILITY_MAJOR") + self._has("COMPUTE_CAPABILITY_MINOR")
        self.processors = self._has("MULTIPROCESSOR_COUNT")
        self.shared_bytes = self._has("MAX_SHARED_MEMORY_PER_BLOCK_OPTIN")
        self.cooperates = bool(self._has("COOPERATIVE_LAUNCH"))
        """Blocks may wait for each other."""

    def memory(self, size: int) -> Memory:
        return Memory(self, size)

    def launch(
        self, kernel: Kernel, blocks: int, threads: int, shared_bytes: int, argument: bytes, together: bool
    ) -> None:
        """Run it to its end. `argument` is the kernel's one struct."""
        value = np.frombuffer(argument, np.uint8)
        pointers = np.array([value.ctypes.data], np.uint64)
        given = (
            kernel.function,
            blocks,
            1,
            1,
            threads,
            1,
            1,
            shared_bytes,
            self.stream,
            pointers.ctypes.data,
        )
        if together:
            self.call(driver.cuLaunchCooperativeKernel, *given)
        else:
            self.call(driver.cuLaunchKernel, *given, 0)
        self.wait()

    def wait(self) -> None:
        self.call(driver.cuStreamSynchronize, self.stream)

    def on_release(self, owner: object, free: Any, *arguments: object) -> None:
        def release() -> None:
            with suppress(RuntimeError):  # A card that has failed refuses this too.
                self.call(free, *arguments)

        weakref.finalize(owner, release).atexit = False

    def call(self, function: Any, *arguments: object) -> Any:
        # A context takes a second and much memory to make, so merely asking about the card makes none.
        if self._context is None:
            self._context = _checked(driver.cuDevicePrimaryCtxRetain(self._device))
        _checked(driver.cuCtxSetCurrent(self._context))
        return _checked(function(*arguments))

    def _has(self, name: str) -> int:
        attribute = getattr(driver.CUdevice_attribute, f"CU_DEVICE_ATTRIBUTE_{name}")
        return int(_checked(driver.cuDeviceGetAttribute(attribute, self._device)))


def find_card() -> Card | None:
    try:
        card = Card()
        compiler_version()
    except (RuntimeError, OSError):  # No driver, no card, or no compiler.
        return None
    return card if card.capability >= OLDEST and card.driver_version >= DRIVER else None


def _checked(answer: tuple[Any, ...]) -> Any:
    status = answer[0]
    if status:
        raise (MemoryError if status == driver.CUresult.CUDA_ERROR_OUT_OF_MEMORY else RuntimeError)(
            status.name
        )
    return answer[-1]
