"""Choosing the test rows among those that the weights have never seen."""

from dataclasses import dataclass
from enum import Enum

import numpy as np

from neurodraw.core.messages import InputError, tr, tr_later
from neurodraw.core.tasks import checksums
from neurodraw.core.tasks.dataset import Dataset
from neurodraw.core.tasks.split import Units, count_distinct

# Fewer different rows than this are a truth table or a sketch, of which none can be spared.
FEWEST_ROWS_TO_SPLIT = 10
STRAY_SHARE, STRAY_SHARE_IF_TESTED = 0.05, 0.5
"""So many rows of a new group, or of one that was held out before, may pass for seen ones by chance."""
FEWEST_UNITS = 4


class Rule(Enum):
    """How the test rows were chosen, or why there are none."""

    RANDOM = tr_later("Test rows: {count:,} of {rows:,}, at random.")
    LAST = tr_later("Test rows: {count:,} of {rows:,}, the last ones.")
    GROUPS = tr_later("Test rows: {count:,} of {rows:,}, in whole groups.")
    KEPT = tr_later("Test rows: {count:,} of {rows:,}, which these weights have never seen.")
    NOT_ASKED = tr_later("No test rows: the test share is too small.")
    TOO_FEW = tr_later("No test rows: there are too few different rows or groups to spare any.")
    ALL_SEEN = tr_later(
        "No test rows: these weights may have seen every row. Reset them to get a test error."
    )


@dataclass(frozen=True, eq=False)
class Holdout:
    """Masks over a dataset's rows. A row is on neither side if its group is tested but it may be known."""

    train: np.ndarray
    test: np.ndarray
    rule: Rule

    @property
    def description(self) -> str:
        return tr(self.rule.value).format(count=int(self.test.sum()), rows=len(self.test))


def hold_out(data: Dataset, test_fraction: float, seed: int, seen: np.ndarray, tested: np.ndarray) -> Holdout:
    """`tested` marks the rows of the groups that were held out before."""
    if not 0 <= test_fraction < 1:
        raise InputError(tr("The test fraction must be at least 0 and below 1."))
    nothing = np.zeros(len(data), bool)
    twins = _numbered(checksums.of_rows(data, range(len(data.columns))))
    if twins.max() + 1 < FEWEST_ROWS_TO_SPLIT:
        return Holdout(~nothing, nothing, Rule.TOO_FEW)
    if not round(len(data) * test_fraction):
        return Holdout(~nothing, nothing, Rule.NOT_ASKED)
    seen = _spread(seen, twins)
    last = data.tests_last_rows
    if data.groups is not None:
        rule, aside = Rule.GROUPS, _whole_groups(data, twins, seen, tested, test_fraction, seed, last)
    elif last:
        rule, aside = Rule.LAST, _last_rows(data, test_fraction)
    else:
        rule, aside = Rule.RANDOM, random_units(data, twins, seen, test_fraction, seed)
    test = ~_spread(seen | ~aside, twins)
    if not test.any():
        return Holdout(~nothing, nothing, Rule.ALL_SEEN if seen.any() else Rule.TOO_FEW)
    restricted = seen.any() and (rule is Rule.RANDOM or (aside & seen).any())
    return Holdout(~aside if rule is Rule.GROUPS else ~test, test, Rule.KEPT if restricted else rule)


def units_of(data: Dataset, rows: np.ndarray) -> Units | None:
    """How these training rows are left out in their turn: by group or by time, as the test rows were."""
    if data.groups is not None and count_distinct(data.groups[rows]) >= FEWEST_UNITS:
        return Units(_numbered(data.groups[rows]))
    if data.tests_last_rows:
        times = rows if data.times is None else data.times[rows]
        moments, numbers = np.unique(times, return_inverse=True)
        if len(moments) >= FEWEST_UNITS:
            return Units(numbers, in_time=True)
    return None


def random_units(
    data: Dataset, units: np.ndarray, seen: np.ndarray, test_fraction: float, seed: int, least: int = 0
) -> np.ndarray:
    """A mask of the rows of some unseen units. `units` numbers them as they first occur."""
    sizes, first_rows = np.bincount(units), _first_rows(units)
    fixed = int(units[: data.always_train].max(initial=-1)) + 1
    rng = np.random.default_rng(seed)
    order = fixed + rng.permutation(len(sizes) - fixed)
    # To hold out a row that makes up much of the table would starve the training.
    heavy = sizes > max(len(data) * test_fraction / 2, 2 * sizes.mean())
    barred = heavy | (np.bincount(units, seen) > 0)
    order = order[~barred[order]]
    if data.encoding.classes is not None:
        # Evenly spaced picks from units grouped by class take the same share of each.
        classes = data.target_values[first_rows, 0]
        order = order[np.argsort(classes[order], kind="stable")]
        found, firsts = np.unique(classes[order], return_index=True)
        order = np.delete(order, firsts[~np.isin(found, data.target_values[barred[units], 0])])
        if seen.any() and data.groups is None:
            # All of a new class is unseen, so it would fill the test and have little left to learn from.
            for new in np.setdiff1d(found, data.target_values[seen, 0]):
                share = max(1, round((classes == new).sum() * test_fraction))
                order = np.delete(order, np.flatnonzero(classes[order] == new)[share:])
    count = min(max(least, round(len(sizes) * test_fraction)), len(order), len(sizes) - 1)
    chosen = np.zeros(len(sizes), bool)
    chosen[order[((np.arange(count) + 0.5) * len(order) / max(count, 1)).astype(int)]] = True
    if data.groups is None and not heavy.any():
        # Where some rows are repeated, the units that were picked may fall short of the share.
        rest = rng.permutation(order[~chosen[order]])
        shortfall = min(round(len(data) * test_fraction), len(data) - 1) - sizes[chosen].sum()
        chosen[rest[np.cumsum(sizes[rest]) <= shortfall]] = True
    return chosen[units]


def _last_rows(data: Dataset, test_fraction: float) -> np.ndarray:
    """Rows of one moment stay together."""
    times = np.arange(len(data)) if data.times is None else data.times
    first = np.sort(times)[-min(round(len(data) * test_fraction), len(data) - 1)]
    return times >= first if first > times.min() else times > first


def _whole_groups(
    data: Dataset,
    twins: np.ndarray,
    seen: np.ndarray,
    tested: np.ndarray,
    test_fraction: float,
    seed: int,
    last: bool,
) -> np.ndarray:
    assert data.groups is not None
    groups = _numbered(data.groups)
    # A row that other groups have too says nothing of whether this one was trained on.
    own = ~_spread(groups != groups[_first_rows(twins)][twins], twins)
    stray = np.where(np.bincount(groups, tested) > 0, STRAY_SHARE_IF_TESTED, STRAY_SHARE)
    known = np.bincount(groups, seen & own) > stray * np.bincount(groups, own)
    if not last:
        return random_units(data, groups, known[groups], test_fraction, seed, least=1)
    ends = np.full(len(known), -np.inf)
    np.maximum.at(ends, groups, np.arange(len(data)) if data.times is None else data.times)
    earlier = len(known) - min(max(1, round(len(known) * test_fraction)), len(known) - 1)
    return np.isin(groups, np.argsort(ends, kind="stable")[earlier:]) & ~known[groups]


def _numbered(values: np.ndarray) -> np.ndarray:
    """Equal values get one number, from 0 in the order of their first rows."""
    if np.diff(np.sort(values)).all():
        return np.arange(len(values))
    _, firsts, codes = np.unique(values, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[codes]


def _first_rows(units: np.ndarray) -> np.ndarray:
    return np.flatnonzero(np.diff(np.maximum.accumulate(units), prepend=-1))


def _spread(mask: np.ndarray, units: np.ndarray) -> np.ndarray:
    """The rows of every unit that has a row in the mask."""
    return (np.bincount(units, mask) > 0)[units]
