"""Cells so far from the rest of their column that they would set its scale alone: 999999 among ages."""

import numpy as np

FARTHEST_TAME = 20
"""A wild value lies this many times the range of the other values away from them."""
MOST_WILD_SHARE = 0.02
FEWEST_TO_COMPARE = 7


def wild(values: np.ndarray) -> np.ndarray:
    """Which of a column's values are wild. A skewed column has none: its tail leaves no such gap."""
    count = len(values)
    most = _most_wild(count)
    if count - most < FEWEST_TO_COMPARE:
        return np.zeros(count, bool)
    low, high = np.partition(values, (most, count - 1 - most))[[most, -1 - most]]
    # The tame range grows to take in each value within reach of it.
    while high > low:
        reach = FARTHEST_TAME * (high - low)
        tame = (values >= low - reach) & (values <= high + reach)
        if tame.all():
            break
        wider = values[tame].min(), values[tame].max()
        if wider == (low, high):
            return ~tame
        low, high = wider
    return np.zeros(count, bool)


def tame(values: np.ndarray) -> np.ndarray:
    """A column without its wild values: what its centre and spread are to be learnt from."""
    return values[~wild(values)]


def wild_rows(columns: np.ndarray) -> np.ndarray:
    """Which rows of [row, column] have a wild cell."""
    found = np.zeros(len(columns), bool)
    for _, cells in _wild_columns(columns):
        found |= cells
    return found


def tamed(columns: np.ndarray) -> np.ndarray:
    """[row, column] with each wild cell replaced by the mean of the rest of its column."""
    found = _wild_columns(columns)
    columns = columns.copy() if found else columns
    for index, cells in found:
        columns[cells, index] = columns[~cells, index].mean()
    return columns


def _wild_columns(columns: np.ndarray) -> list[tuple[int, np.ndarray]]:
    """Most columns are cleared at once, by a few values whose range already reaches the extremes."""
    count = len(columns)
    if count <= FEWEST_TO_COMPARE or not columns.size:
        return []
    # More blocks than wild cells, so the narrowest block has none.
    blocks = _most_wild(count) * 2 + 1
    spans = np.ptp(columns[: count // blocks * blocks].reshape(count // blocks, blocks, -1), axis=0)
    suspects = np.flatnonzero(np.ptp(columns, axis=0) > FARTHEST_TAME * spans.min(axis=0))
    return [(int(index), cells) for index in suspects if (cells := wild(columns[:, index])).any()]


def _most_wild(count: int) -> int:
    """On each side."""
    return max(1, int(MOST_WILD_SHARE * count))
