"""Where work runs: on the CPU, in our own kernels on an NVIDIA card, or through torch on any GPU (or on the
CPU, as `torch-cpu`).

`auto` takes a GPU only after a short trial on this machine has given the CPU's result, sooner.
"""

import hashlib
import logging
import math
import platform
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING

import numpy as np
from platformdirs import user_cache_path

from neurodraw.core.engine.threads import CORES
from neurodraw.core.extras import install_command, is_installed
from neurodraw.core.messages import InputError, tr

if TYPE_CHECKING:
    from neurodraw.core.engine.cuda.card import Card

# Multiplications in one step. torch spends about a millisecond a step on dispatch alone, in which time
# the CPU kernels do about a tenth of this.
WORK_WORTH_A_GPU = 5e8
SECONDS_WORTH_A_KERNEL = 3
"""On all the cores. Waking a card and compiling for a new network take about as long."""
LEAST_GAIN = 1.25
"""A GPU must win by more than a short timing can err."""
AGREEING_SHARE = 0.9
"""Rounding may tip a few starts into another step."""
GPU_FILES = ("nvidiactl", "dxg", "kfd")
"""The drivers of NVIDIA, of Linux under Windows, and of AMD."""


@dataclass(frozen=True)
class DeviceTrial:
    """A small piece of the very job, which can run on any device."""

    kind: str
    """Jobs of one kind and of like work share a verdict."""
    run: Callable[[str], np.ndarray]
    tolerance: float = 0.01
    cpu_time_factor: float = 1.0
    """Where the CPU runs a smaller piece, or on fewer cores than the job will have."""


def require_torch(purpose: str) -> None:
    if not find_spec("torch"):
        message = tr("{purpose} needs PyTorch. Get it with: {command}")
        raise InputError(message.format(purpose=purpose, command=install_command("gpu")))


def require_torch_on(device: str) -> None:
    if device in ("auto", "cpu"):
        return
    require_torch(tr("This job on the device {device}").format(device=device))
    if device != "torch-cpu" and device not in gpus():
        raise InputError(tr("PyTorch finds no {device} device here. Use auto or cpu.").format(device=device))


def require_device(device: str) -> None:
    if device in ("auto", "cpu") or (device == "cuda" and (cuda_card() or device in gpus())):
        return
    if device == "cuda" and is_installed("cuda"):
        raise InputError(
            tr(
                "There is no NVIDIA card from 2018 or later here, or its driver is older than 580. "
                "Use auto or cpu."
            )
        )
    if device == "cuda":
        message = tr(
            "The device cuda needs an NVIDIA card from 2018 or later, driver 580 or newer, and two packages, "
            "which this command installs: {command}"
        )
        raise InputError(message.format(command=install_command("cuda")))
    require_torch_on(device)


def choose_device(
    device: str, work: float, trial: DeviceTrial, needs_float64: bool = False, core_seconds: float = 0.0
) -> str:
    """Resolve `auto` for a step of `work` multiplications, and refuse a device that is not there.

    `core_seconds` is the CPU's time for the whole job, if a kernel of ours can do it.
    """
    require_device(device)
    if device != "auto":
        return device
    if core_seconds > SECONDS_WORTH_A_KERNEL * CORES and cuda_card():
        return "cuda" if _is_better("cuda", core_seconds, trial) else "cpu"
    if work < WORK_WORTH_A_GPU:
        return "cpu"
    usable = (gpu for gpu in gpus() if not (needs_float64 and gpu == "mps"))
    return next((gpu for gpu in usable if _is_better(gpu, work, trial)), "cpu")


def leave_device(device: str, error: Exception) -> None:
    """Say that the caller carries on with the CPU. An error on the CPU itself is raised again."""
    if device == "cpu":
        raise error
    reason = str(error).partition("\n")[0].rstrip(".") or type(error).__name__
    if isinstance(error, MemoryError):
        reason = tr("too little free memory")
    message = tr("The device {device} failed ({reason}). The work goes on with the CPU.")
    logging.getLogger(__name__).warning(message.format(device=device, reason=reason))


@cache
def cuda_card() -> "Card | None":
    try:
        from neurodraw.core.engine.cuda.card import find_card
    except ImportError:
        return None
    return find_card()


@cache
def gpus() -> tuple[str, ...]:
    """Those that torch can use."""
    if sys.platform == "linux" and not any(Path("/dev", name).exists() for name in GPU_FILES):
        return ()  # Decided without torch, whose import takes seconds.
    try:
        import torch

        found = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    except (ImportError, OSError, RuntimeError):  # Absent, or installed without its libraries.
        return ()
    return tuple(name for name, available in found.items() if available)


def _is_better(gpu: str, work: float, trial: DeviceTrial) -> bool:
    try:
        path = _verdict_path(gpu, work, trial)
        with suppress(OSError):
            return path.read_bytes() == b"better"
        _remember(path, "failed")  # It stands if the driver takes the whole process down.
        try:
            better = _wins(gpu, trial)
        except (KeyboardInterrupt, SystemExit, MemoryError):  # Another program may hold the card today.
            path.unlink(missing_ok=True)
            raise
    except Exception:
        return False
    _remember(path, "better" if better else "no better")
    return better


def _wins(gpu: str, trial: DeviceTrial) -> bool:
    def timed(device: str) -> tuple[np.ndarray, float]:
        trial.run(device)  # The first run compiles, or wakes the device.
        began = perf_counter()
        return trial.run(device), perf_counter() - began

    (theirs, their_seconds), (ours, our_seconds) = timed(gpu), timed("cpu")
    agrees = np.isclose(theirs, ours, rtol=trial.tolerance, atol=0).mean() >= AGREEING_SHARE
    return bool(agrees and LEAST_GAIN * their_seconds < trial.cpu_time_factor * our_seconds)


def _verdict_path(gpu: str, work: float, trial: DeviceTrial) -> Path:
    if gpu == "cuda" and (card := cuda_card()):
        name = f"{card.name} {card.driver_version}"
    else:
        import torch

        name = f"{torch.cuda.get_device_name() if gpu == 'cuda' else gpu} {torch.__version__}"
    key = (platform.node(), name, version("neurodraw"), trial.kind, round(math.log(work, 4)))
    name = hashlib.sha256(repr(key).encode()).hexdigest()[:16]
    return user_cache_path("neurodraw", appauthor=False) / "devices" / name


def _remember(path: Path, verdict: str) -> None:
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(verdict)
