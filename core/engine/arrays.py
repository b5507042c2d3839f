"""NumPy's arrays, whose products go to BLAS. `torch_backend` offers the same on a device."""

from types import ModuleType, SimpleNamespace
from typing import Any, TypeAlias

import numpy as np

from neurodraw.core.engine.reference import NUMPY

Array: TypeAlias = Any
"""An ndarray or a Tensor. Code that serves both keeps to what they spell alike, and to `Arrays`."""


class Arrays:
    xp: ModuleType = np
    numbers_at_once = 1 << 21
    """Samples go through in pieces whose largest array holds about this many numbers."""

    def __init__(self, precision: str) -> None:
        from scipy.special import erf

        self.dtype: Any = np.dtype(precision).type

        def where(condition: np.ndarray, chosen: Array, other: Array) -> np.ndarray:
            return np.where(condition, np.asarray(chosen, self.dtype), np.asarray(other, self.dtype))

        self.m = SimpleNamespace(**vars(NUMPY) | {"erf": erf, "where": where})

    def floats(self, array: np.ndarray) -> Array:
        return np.array(array, self.dtype, order="C")

    def indices(self, array: np.ndarray) -> Array:
        return array.astype(np.int64)

    def zeros(self, *shape: int) -> Array:
        return np.zeros(shape, self.dtype)

    def to_numpy(self, array: Array) -> np.ndarray:
        return np.array(array, float)

    def affine(self, matrices: Array, values: Array, biases: Array) -> Array:
        return matrices @ values + biases

    def product(self, left: Array, right: Array) -> Array:
        return left @ right

    def columns(self, array: Array, places: Array) -> Array:
        return array[:, places]

    def add_product(self, total: Array, left: Array, right: Array) -> None:
        total += left @ right

    def add_at(self, total: Array, columns: Array, terms: Array) -> None:
        total[:, columns] += terms

    def joined(self, parts: list[Array], axis: int = 1) -> Array:
        return parts[0] if len(parts) == 1 else self.xp.concatenate(parts, axis=axis)

    def pieces(self, samples: int, numbers_a_sample: int) -> list[slice]:
        size = max(64, self.numbers_at_once // numbers_a_sample)
        return [slice(first, first + size) for first in range(0, samples, size)]
