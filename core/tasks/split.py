"""A task made ready for one network: the numbers that its neurons see."""

from dataclasses import dataclass

import numpy as np


def count_distinct(values: np.ndarray) -> int:
    """By sorting. `np.unique` hashes, which on a million rows is slower and stops every other thread."""
    ordered = np.sort(values)
    return int(np.count_nonzero(ordered[1:] != ordered[:-1])) + bool(len(values))


@dataclass(frozen=True)
class Units:
    """Rows that are alike for a reason other than their inputs, so that one must not vouch for another."""

    numbers: np.ndarray
    """For each row. Rows with one number are left out together."""
    in_time: bool = False
    """The numbers grow with time, and near ones are alike too."""

    @staticmethod
    def of_equal_rows(rows: np.ndarray) -> "Units":
        return Units(np.unique(rows, axis=0, return_inverse=True)[1].ravel())

    @property
    def count(self) -> int:
        return count_distinct(self.numbers)

    def take(self, rows: np.ndarray | slice) -> "Units":
        return Units(self.numbers[rows], self.in_time)

    def folds(
        self, most: int, rng: np.random.Generator | None = None, classes: np.ndarray | None = None
    ) -> np.ndarray:
        """For each row, its part from 0: whole units, and in time an unbroken stretch of them.

        Otherwise, given each row's class, the units are dealt out class by class, which spreads each evenly.
        """
        distinct, firsts, ranks = np.unique(self.numbers, return_index=True, return_inverse=True)
        count = min(most, len(distinct))
        if self.in_time:
            return ranks * count // len(distinct)
        places = rng.permutation(len(distinct)) if rng else np.arange(len(distinct))
        if classes is not None:
            places = np.argsort(np.lexsort((places, classes[firsts])))
        return places[ranks] % count


@dataclass(frozen=True)
class Samples:
    inputs: np.ndarray
    """float64 [sample, input neuron]."""
    targets: np.ndarray
    """float64 [sample, output neuron]. For classes one-hot, or 0 and 1 where there is one output."""
    units: Units | None = None
    """Of training rows that come in groups or in time."""

    def __len__(self) -> int:
        return len(self.inputs)

    def take(self, rows: np.ndarray | slice) -> "Samples":
        return Samples(self.inputs[rows], self.targets[rows], self.units and self.units.take(rows))


@dataclass(frozen=True)
class Split:
    train: Samples
    test: Samples
    """May be empty."""
    output_scale: np.ndarray
    """For each output, what one unit of the network's value is in the user's units."""
    classifies: bool = False
    """The error is the cross-entropy of a softmax over the outputs, or of a sigmoid on a single one."""
    noisy: bool = False
    """The targets are measured, not computed, so an exact fit is not the aim."""
