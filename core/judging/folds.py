"""Dividing rows into folds, by the same care as the test rows are chosen with."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from neurodraw.core.messages import InputError, tr
from neurodraw.core.tasks import checksums
from neurodraw.core.tasks.dataset import Dataset
from neurodraw.core.tasks.split import Units, count_distinct

MOST_FOLDS = 100


@dataclass(frozen=True, eq=False)
class Folds:
    count: int
    kind: Literal["random", "groups", "time"]
    _numbers: np.ndarray
    """Each row's fold, or -1 if it is only ever trained on."""
    _twins: np.ndarray

    def masks(self, fold: int) -> tuple[np.ndarray, np.ndarray]:
        """The rows to train on, and those to test. In time, only earlier rows are trained on."""
        train = self._numbers < fold if self.kind == "time" else self._numbers != fold
        known = np.bincount(self._twins, train) > 0
        return train, (self._numbers == fold) & ~known[self._twins]


def folds_of(data: Dataset, count: int, seed: int) -> Folds:
    """Equal rows share a fold, as do the rows of a group or of one moment. Classes are spread evenly."""
    if not isinstance(count, int | np.integer) or not 2 <= count <= MOST_FOLDS:
        raise InputError(tr("The number of folds must be from 2 to {most}.").format(most=MOST_FOLDS))
    twins = _numbered(checksums.of_rows(data, range(len(data.columns))))
    if data.tests_last_rows:
        moments = _moments(data)
        _require(moments, count + 1, count)
        return Folds(count, "time", moments * (count + 1) // (moments.max() + 1) - 1, twins)
    units = twins if data.groups is None else _numbered(data.groups)
    dealt = np.isin(units, units[: data.always_train], invert=True)
    _require(units[dealt], count, count)
    classes = None if data.encoding.classes is None else data.target_values[dealt, 0]
    numbers = np.full(len(units), -1)
    numbers[dealt] = Units(units[dealt]).folds(count, np.random.default_rng([seed, 5]), classes)
    return Folds(count, "random" if data.groups is None else "groups", numbers, twins)


def _moments(data: Dataset) -> np.ndarray:
    """Each row's place in time, from 0. A group's rows all take the place of its last."""
    times = np.arange(len(data)) if data.times is None else data.times
    if data.groups is not None:
        groups = _numbered(data.groups)
        ends = np.full(groups.max() + 1, -np.inf)
        np.maximum.at(ends, groups, times)
        times = ends[groups]
    return _numbered(times)


def _numbered(values: np.ndarray) -> np.ndarray:
    return np.unique(values, return_inverse=True)[1]


def _require(units: np.ndarray, needed: int, folds: int) -> None:
    if (found := count_distinct(units)) < needed:
        message = tr("{folds} folds need {needed} different rows, groups or moments, and there are {found}.")
        raise InputError(message.format(folds=folds, needed=needed, found=found))
