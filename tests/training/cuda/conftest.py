import ctypes
import shutil
import subprocess
import sys
import threading
import weakref
from pathlib import Path

import numpy as np
import pytest

from neurodraw.core.engine import devices

LAST_LINE = "\nstatic void run_with_argument() { run(*static_cast<const Launch*>(argument)); }\n"


class Memory:
    def __init__(self, size):
        self.bytes = np.full(size, 255, np.uint8)
        self.address = self.bytes.ctypes.data

    def write(self, array):
        self.bytes[: array.nbytes] = np.frombuffer(array.tobytes(), np.uint8)

    def read(self, into):
        assert into.flags.c_contiguous and into.nbytes <= len(self.bytes)
        ctypes.memmove(into.ctypes.data, self.address, into.nbytes)


class SimulatedCard:
    """As `Card`, with the kernels compiled by g++. It has the shared memory of the oldest real one."""

    name, processors, shared_bytes, cooperates, free_bytes = "simulated", 3, 64 << 10, True, 1 << 30
    driver_version = 0

    def __init__(self, folder):
        self._folder, self._kernels, self._lock = folder, {}, threading.Lock()
        self._held = weakref.WeakSet()

    def memory(self, size):
        with self._lock:
            if size + sum(len(each.bytes) for each in self._held) > self.free_bytes:
                raise MemoryError
            self._held.add(memory := Memory(size))
        return memory

    def kernel(self, source):
        with self._lock:
            if source not in self._kernels:
                library, header = (
                    self._folder / f"{len(self._kernels)}.so",
                    Path(__file__).with_name("simulated_card.hpp"),
                )
                command = ["g++", "-std=c++17", "-shared", "-fPIC", "-w", "-include", header, "-xc++", "-"]
                subprocess.run([*command, "-o", library], input=(source + LAST_LINE).encode(), check=True)
                self._kernels[source] = ctypes.CDLL(str(library))
            return self._kernels[source]

    def launch(self, kernel, blocks, threads, shared_bytes, argument, together):
        assert shared_bytes <= self.shared_bytes and (blocks <= self.processors or not together)
        with self._lock:
            assert kernel.launch(blocks, threads, shared_bytes, argument, together) == 0


@pytest.fixture(scope="session")
def simulated_card(tmp_path_factory):
    if sys.platform != "linux" or not shutil.which("g++"):
        pytest.skip("the simulated card needs Linux and g++")
    return SimulatedCard(tmp_path_factory.mktemp("kernels"))


@pytest.fixture(params=["simulated", "cuda"])
def card(request, monkeypatch):
    """The device `cuda` is this card."""
    card = request.getfixturevalue("simulated_card") if request.param == "simulated" else devices.cuda_card()
    if not card:
        pytest.skip("no cuda device")
    monkeypatch.setattr(devices, "cuda_card", lambda: card)
    return card
