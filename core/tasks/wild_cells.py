"""Cells so far from the rest of their column that they would set its scale alone, such as 999999 among ages."""

import numpy as np

FARTHEST_TAME = 20
"""A wild value lies this many times the range of the other values away from them."""
MOST_WILD_SHARE = 0.02
FEWEST_TO_COMPARE = 7


def wild(values: np.ndarray) -> np.ndarray:
    """Which of a column's values are wild. A skewed column has none: its tail leaves no such gap."""
    count = len(values)
    most = max(1, int(MOST_WILD_SHARE * count))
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
