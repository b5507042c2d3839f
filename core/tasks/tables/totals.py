"""Rows that sum up the others, whatever their label: above the data, under it, or after each group."""

from itertools import product

import numpy as np

from neurodraw.core.tasks.tables.table import Table, TableColumn

MOST_ABOVE, MOST_BELOW = 2, 3
# So many numbers do not add up to the next by chance, as 1 and 2 do to 3.
ENOUGH_TERMS = 5
MOST_ROWS_WITH_SUBTOTALS = 20_000


def without_totals(table: Table) -> Table:
    numeric = [column for column in table.columns if not column.is_text and not column.time]
    if not numeric or len(table) < 3:
        return table
    with np.errstate(all="ignore"):
        rows = _subtotals(numeric, len(table)) or _at_the_edges(table, numeric)
    return table.without(rows, "total") if rows else table


def _at_the_edges(table: Table, numeric: list[TableColumn]) -> list[int]:
    count = len(table)
    edges = sorted({*range(MOST_ABOVE), *range(count - MOST_BELOW, count)})
    cells = np.array([column.values[edges] for column in numeric]).T
    sums, filled, terms = np.array([_tally(column.values) for column in numeric]).T
    varied = np.array([np.fmin.reduce(c.values) < np.fmax.reduce(c.values) for c in numeric])
    for above, below in product(range(MOST_ABOVE, -1, -1), range(MOST_BELOW, -1, -1)):
        rows = [*range(above), *range(count - below, count)]
        if not rows or count - len(rows) < 2:
            continue
        own = cells[[edges.index(row) for row in rows]]
        rest = sums - np.nansum(own, axis=0)
        means = rest / (filled - (~np.isnan(own)).sum(axis=0))
        many = terms - (np.nan_to_num(own) != 0).sum(axis=0)
        summed = _close(own, rest) & (own != 0) & (many >= 2)
        averaged = np.abs(own - means) <= np.minimum(_rounding(own), 0.02 * np.abs(own))
        # A column that does not vary equals its mean in every row.
        if not (summed | (averaged & varied)).any(axis=1).all():
            continue
        for row, values, is_sum, is_mean in zip(rows, own, summed, averaged, strict=True):
            present, sure = (~np.isnan(values)).sum(), (is_sum & (many >= ENOUGH_TERMS)).sum()
            whole = (is_sum | is_mean).sum() == present
            if sure and 2 * sure >= present > 1 and (whole or sure > 1):
                continue
            # The centre of an experiment's plan is the mean of the other rows, and is data all the same.
            labelled = _is_labelled(table, row)
            if not ((labelled and (whole or sure)) or (whole and summed.any() and not is_sum.any())):
                break
        else:
            return rows
    return []


def _tally(values: np.ndarray) -> tuple[float, int, int]:
    """The sum, how many numbers there are, and how many of them are not zero."""
    gaps = int(np.count_nonzero(np.isnan(values)))
    total = np.nansum(values) if gaps else values.sum()
    return float(total), len(values) - gaps, int(np.count_nonzero(values != 0)) - gaps


def _close(values: np.ndarray, sums: np.ndarray) -> np.ndarray:
    """A spreadsheet adds up more digits than it saves, so sums of fractions are a little off."""
    exact = (values % 1 == 0) & (sums % 1 == 0)
    return np.abs(values - sums) <= np.where(exact, 0, 1e-3 * np.abs(values))


def _rounding(values: np.ndarray) -> np.ndarray:
    digits = np.sum([np.round(values, places) != values for places in range(9)], axis=0)
    return 0.501 * 10.0**-digits


def _is_labelled(table: Table, row: int) -> bool:
    """Whether the row starts as no data does: with a word among numbers, a gap, or a class of its own."""
    for column in table.columns[:2]:
        values = column.values
        if np.isnan(values[row]):
            if np.isnan(values).sum() <= min(MOST_ABOVE + MOST_BELOW, len(values) / 3):
                return True
        elif column.labels is not None and (values == values[row]).sum() == 1:
            word = column.cell(row)
            numbered = column.labels.str.contains("[0-9]").sum() > len(column.labels) / 2
            if 2 * len(column.labels) <= len(values) or (numbered and not any(map(str.isdigit, word))):
                return True
    return False


def _subtotals(numeric: list[TableColumn], count: int) -> list[int]:
    """Rows that each sum those since the last of them, all the way down; perhaps then a grand total."""
    if not 6 <= count <= MOST_ROWS_WITH_SUBTOTALS:
        return []
    values = np.array([column.values for column in numeric[-20:]]).T
    present = ~np.isnan(values)
    before = np.nancumsum(values, axis=0) - np.nan_to_num(values)

    def adds_up(rows: slice, sums: np.ndarray) -> np.ndarray:
        close = _close(values[rows], sums)
        return (close == present[rows]).all(axis=1) & (close & (values[rows] != 0)).any(axis=1)

    for shortest in (3, 2):
        found, start = [], 0
        while start < count:
            ahead = slice(start + shortest, start + 2000)
            if not len(hits := np.flatnonzero(adds_up(ahead, before[ahead] - before[start]))):
                break
            found.append(start + shortest + int(hits[0]))
            start = found[-1] + 1
        if len(found) > 1 and start == count - 1 and adds_up(slice(start, None), before[start] / 2)[0]:
            return [*found, start]
        if len(found) > 1 and start == count and present[found].sum() >= 4:
            return found
    return []
