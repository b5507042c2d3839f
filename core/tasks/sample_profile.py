"""A few averages that tell one sample of rows from another, whatever their order, units or rounding.

Each is the mean of a wave over the standardised columns. Another sample, even from the same source, misses
them by its sampling error; the same rows miss them by far less.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from neurodraw.core.tasks.dataset import Dataset

WAVES = 48
MOST_COLUMNS = 4
FREQUENCIES = (2, 10)
"""Slower waves are fixed by the standardising, and rounding blurs quicker ones."""
SAME_ROWS = 0.25
"""The mean squared miss, which is 1 for an independent sample."""


def profile(data: Dataset, columns: Sequence[int]) -> bytes:
    return np.array([wave.mean(dtype=float) for wave in _waves(data, columns)], "<f4").tobytes()


def has_profile(data: Dataset, columns: Sequence[int], known: bytes, count: int) -> bool:
    """Whether these are mostly the `count` rows that gave `known`."""
    means, variances = np.array([(w.mean(dtype=float), w.var(dtype=float)) for w in _waves(data, columns)]).T
    misses = (means - np.frombuffer(known, "<f4")) ** 2
    return bool(misses.sum() < SAME_ROWS * variances.sum() * (1 / count + 1 / len(data)))


def _waves(data: Dataset, columns: Sequence[int]) -> Iterator[np.ndarray]:
    values = np.array([_standardised(data.values(column)) for column in columns], np.float32)
    # A file outlives any generator of random numbers, so these come from roots of primes.
    steps = np.arange(1, WAVES + 1)[:, None] * np.sqrt([2, 3, 5, 7])[: len(columns)] % 1 - 0.5
    steps *= (np.linspace(*FREQUENCIES, WAVES) / np.linalg.norm(steps, axis=1))[:, None]
    for step in steps.astype(np.float32):
        phases = np.einsum("c,cr->r", step, values)  # BLAS would leave its threads spinning.
        yield np.cos(phases)
        yield np.sin(phases)


def _standardised(values: np.ndarray) -> np.ndarray:
    values = values / (np.abs(values).max() or 1)
    return (values - values.mean()) / (values.std() or 1)
