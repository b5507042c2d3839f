"""Rows to learn from, in the user's units, whichever kind of task they came from."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from neurodraw.core.network.model import Network
from neurodraw.core.tasks.account import Account
from neurodraw.core.tasks.model import Column, Encoding


def number_text(value: float) -> str:
    return repr(float(value)).removesuffix(".0")


@dataclass(frozen=True, eq=False)
class Dataset:
    features: tuple[Column, ...]
    targets: tuple[Column, ...]
    feature_values: np.ndarray
    target_values: np.ndarray
    """float64 [row, column], all finite. A category is its index."""
    noisy: bool = False
    scaled: bool = False
    """The neurons see standardised values."""
    ranges: tuple[tuple[float, float], ...] | None = None
    """Each feature's extent, where it is more than what the rows happen to cover."""
    always_train: int = 0
    """So many of the first rows are never held out."""
    table_width: int | None = None
    named: bool = False
    lines: np.ndarray | None = None
    """For a table: each row's number as the user sees it in their file, from 1."""
    groups: np.ndarray | None = None
    """For each row, a checksum of its value in the task's group column."""
    times: np.ndarray | None = None
    """Where a date or a time orders the table: for each row, a number that grows with it."""
    split: Literal["random", "last"] | None = None
    """Which rows are held out. None takes the last ones if there are `times`."""
    account: Account | None = None
    """For a table: what was read, and what was passed over."""
    guessed_roles: bool = False
    """Nobody said which columns are the inputs and the targets."""
    for_network: "Callable[[Network], Dataset] | None" = None
    """Where the columns were chosen with no network in view: chooses them again to suit one."""

    def __len__(self) -> int:
        return len(self.feature_values)

    @property
    def columns(self) -> tuple[Column, ...]:
        return self.features + self.targets

    @property
    def line_numbers(self) -> np.ndarray:
        """Each row's, from 1; for a table, as in the user's file."""
        return np.arange(1, len(self) + 1) if self.lines is None else self.lines

    @property
    def tests_last_rows(self) -> bool:
        return self.split == "last" or (self.split is None and self.times is not None and self.groups is None)

    def values(self, column: int) -> np.ndarray:
        """Of one of `columns`."""
        width = len(self.features)
        return self.feature_values[:, column] if column < width else self.target_values[:, column - width]

    @property
    def encoding(self) -> Encoding:
        """Without scaling, which depends on the split."""
        names = {column.name for column in self.features}
        found = self.account.gap_codes if self.account else ()
        codes = tuple((each.column, float(each.code)) for each in found if each.column in names)
        return Encoding(
            self.features, self.targets, gap_codes=codes, table_width=self.table_width, named=self.named
        )

    def with_features(self, places: list[int]) -> "Dataset":
        return replace(
            self,
            features=tuple(self.features[place] for place in places),
            feature_values=self.feature_values[:, places],
            ranges=self.ranges and tuple(self.ranges[place] for place in places),
            for_network=None,
        )

    def with_classes(self, outputs: int) -> "Dataset":
        """A lone numeric target stands for classes if the network has an output for each of its values."""
        if len(self.targets) > 1 or self.targets[0].categories or outputs < 2:
            return self
        values, codes = np.unique(self.target_values[:, 0], return_inverse=True)
        if len(values) != outputs:
            return self
        target = Column(self.targets[0].name, tuple(map(number_text, values)), self.targets[0].number)
        return replace(self, targets=(target,), target_values=codes[:, None].astype(np.float64))
