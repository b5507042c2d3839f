"""NumPy or torch behind one name, so that each model and trainer is written once."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, TypeVar

import numpy as np

from neurodraw.core.engine.devices import leave_device, require_torch_on
from neurodraw.core.engine.threads import run_on_all_cores, share_out

Result = TypeVar("Result")


class Backend:
    """NumPy on the CPU. `xp` offers what NumPy and torch spell alike; the methods cover the rest."""

    device = "cpu"
    xp: Any = np
    block = 1 << 17
    """Elements in an intermediate array: here, few enough to stay in a core's cache."""

    def __init__(self, seed: int = 0) -> None:
        self.rng = np.random.default_rng(seed)
        # What the update rules in core/training ask of their `m`.
        self.math = SimpleNamespace(
            **{name: getattr(self.xp, name) for name in ("abs", "exp", "log1p", "sqrt", "where")}
        )

    def put(self, array: Any) -> Any:
        return np.asarray(array)

    def get(self, array: Any) -> np.ndarray:
        return np.asarray(array)

    def floats(self, array: Any) -> Any:
        return self.xp.asarray(self.put(array), dtype=self.xp.float32)

    def pixels(self, values: Any) -> Any:
        return self.xp.asarray(values.round().clip(0, 255), dtype=self.xp.uint8)

    def zeros(self, shape: tuple[int, ...], dtype: str = "float32") -> Any:
        return self.xp.zeros(shape, dtype=getattr(self.xp, dtype), device=self.device)

    def sigmoid(self, z: Any) -> Any:
        return 0.5 + 0.5 * self.xp.tanh(0.5 * z)

    def uniform(self, shape: tuple[int, ...]) -> Any:
        return self.rng.random(shape, np.float32)

    def sum_by_label(self, rows: Any, labels: Any, count: int) -> Any:
        width = rows.shape[1]
        cells = (labels[:, None] * width + np.arange(width)).ravel()
        return np.bincount(cells, rows.ravel(), count * width).reshape(count, width)

    def in_blocks(self, function: Callable[[slice], None], count: int, width: int) -> None:
        """Call `function` on slices that cover `count` rows, each row giving rise to `width` elements."""
        size = max(1, self.block // width)

        def run(stretch: tuple[int, int]) -> None:
            for start in range(*stretch, size):
                function(slice(start, min(start + size, stretch[1])))

        run_on_all_cores(run, share_out(count, work=32 * count * width) if self.xp is np else [(0, count)])


class TorchBackend(Backend):
    def __init__(self, device: str, seed: int) -> None:
        import torch

        self.xp = torch
        self.device = device.removeprefix("torch-")
        self.block = 1 << (20 if self.device == "cpu" else 26)
        self._generator = torch.Generator(self.device).manual_seed(seed)
        super().__init__(seed)

    def put(self, array: Any) -> Any:
        if self.xp.is_tensor(array):
            return array
        copy = np.array(array, np.float32 if array.dtype == float else None)  # MPS has no float64.
        return self.xp.from_numpy(copy).to(self.device)

    def get(self, array: Any) -> np.ndarray:
        return array.cpu().numpy()

    def uniform(self, shape: tuple[int, ...]) -> Any:
        return self.xp.rand(shape, generator=self._generator, device=self.device)

    def sum_by_label(self, rows: Any, labels: Any, count: int) -> Any:
        return self.zeros((count, rows.shape[1])).index_add_(0, labels, rows)


def backend_for(device: str, seed: int = 0) -> Backend:
    """`auto` is the CPU here: only training has work enough for a GPU, and it holds a trial first."""
    require_torch_on(device)
    return Backend(seed) if device in ("auto", "cpu") else TorchBackend(device, seed)


def on_device_or_cpu(device: str, work: Callable[[Backend], Result]) -> Result:
    require_torch_on(device)
    if device not in ("auto", "cpu"):
        try:
            return work(backend_for(device))
        except Exception as error:
            leave_device(device, error)
    return work(Backend())
