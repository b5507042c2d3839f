"""Where work runs: numba on the CPU, or torch on a GPU (or on the CPU, as `torch-cpu`)."""

from functools import cache

from neurodraw.core.messages import InputError, tr

# Multiplications in one step. torch spends about a millisecond a step on dispatch alone, in which time
# the CPU kernels do about a tenth of this.
WORK_WORTH_A_GPU = 5e8


def choose_device(device: str, work: float, needs_float64: bool = False) -> str:
    """Resolve `auto` for a step of `work` multiplications, and refuse a device that is not there."""
    if device == "auto":
        if work < WORK_WORTH_A_GPU:
            return "cpu"  # Decided without torch, whose import takes seconds.
        return next((gpu for gpu in gpus() if not (needs_float64 and gpu == "mps")), "cpu")
    if device not in ("cpu", "torch-cpu") and device not in gpus():
        raise InputError(tr("There is no {device} device here. Use auto or cpu.").format(device=device))
    return device


@cache
def gpus() -> tuple[str, ...]:
    import torch

    found = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    return tuple(name for name, available in found.items() if available)
