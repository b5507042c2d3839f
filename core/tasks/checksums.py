"""Checksums of a dataset's cells and rows, which stay the same when rows move or other columns change."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from neurodraw.core.tasks.dataset import Dataset
from neurodraw.core.tasks.tokens import name_key

DROPPED_BITS = 29
"""Numbers count to seven digits, so a table saved again, even in float32, has the same rows."""
_STEP = np.uint64(0x9E3779B97F4A7C15)


def of_rows(data: Dataset, columns: Iterable[int], rows: slice = slice(None)) -> np.ndarray:
    """uint64 for each row, over these of `data.columns` in this order."""
    sums = np.zeros(len(range(len(data))[rows]), np.uint64)
    for column in columns:
        sums += _cells(data, column, rows)
        _stir(sums)
    return sums


def of_columns(data: Dataset, count: int) -> tuple[int, ...]:
    """One for each column's first `count` cells, in their order."""
    places = _stir(np.arange(count, dtype=np.uint64))
    return tuple(
        int(_stir(_cells(data, column, slice(count)) + places).sum() >> 16)
        for column in range(len(data.columns))
    )


def of_labels(labels: Iterable[str]) -> np.ndarray:
    return np.array([_of_label(label) for label in labels], np.uint64)


def _cells(data: Dataset, column: int, rows: slice) -> np.ndarray:
    values, categories = data.values(column)[rows], data.columns[column].categories
    if categories is None:
        return _rounded(values)
    return of_labels(categories)[values.astype(np.intp)]


def _rounded(values: np.ndarray) -> np.ndarray:
    bits = np.add(values, 0.0, dtype=np.float64).view(np.uint64)  # Adding zero turns −0 into 0.
    bits += 1 << (DROPPED_BITS - 1)
    bits >>= DROPPED_BITS
    return bits


def _of_label(label: str) -> int:
    with suppress(ValueError):  # The class 2 is the number 2.
        return int(_rounded(np.array([float(label)]))[0])
    text = name_key(label).encode(errors="replace")
    return int.from_bytes(hashlib.blake2b(text, digest_size=8).digest())


def _stir(sums: np.ndarray) -> np.ndarray:
    """SplitMix64, in place."""
    sums += _STEP
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        sums ^= sums >> shift
        sums *= np.uint64(factor)
    sums ^= sums >> 31
    return sums
