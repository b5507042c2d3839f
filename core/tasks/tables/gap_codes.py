"""Numbers such as -999, which stand for a gap."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from neurodraw.core.tasks.dataset import number_text
from neurodraw.core.tasks.tables.table import Table, TableColumn

SAMPLE = 5000
# How far a code lies from the rest of its column, in ranges of that rest.
FAR, VERY_FAR = 3, 50


def with_gap_codes(table: Table, missing: Sequence[str] | None) -> Table:
    """The codes in `missing` become gaps. None looks for codes, and an empty list for none."""
    columns = list(table.columns)
    numeric = [index for index, column in enumerate(columns) if not column.is_text and not column.time]
    if missing is not None:
        for code in missing:
            with suppress(ValueError):
                value = float(code.replace(",", ".").replace("−", "-"))
                for index in numeric:
                    columns[index] = _without(columns[index], value)
        return replace(table, columns=tuple(columns), codes_given=True)
    known: set[float] = set()
    # A code that is plain in one column needs less proof in the others. One code may also hide another.
    for _ in range(3):
        before = len(known)
        for index in numeric:
            if (found := _code(columns[index].values, known)) is not None:
                known.add(found)
                columns[index] = _without(columns[index], found)
        if len(known) == before:
            break
    return replace(table, columns=tuple(columns))


def _without(column: TableColumn, code: float) -> TableColumn:
    coded = column.values == code
    if not coded.any():
        return column
    codes = (*column.codes, (number_text(code), int(coded.sum())))
    return replace(column, values=np.where(coded, np.nan, column.values), codes=codes)


def _code(values: np.ndarray, known: set[float]) -> float | None:
    low, high = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
    for end in (low, high):
        nines = re.fullmatch(r"-?9[9.]*9(?:e\+\d+)?|-9", number_text(end)) is not None
        if low == high and nines and end <= -999:
            return end
        if not (-np.inf < low < high < np.inf and abs(end) >= 9 and (nines or end.is_integer())):
            continue
        # Most ends are ruled out by a sample.
        sample = values[:: len(values) // SAMPLE + 1]
        near = sample[(sample != end) & (np.abs(sample - end) < (high - low) / 2)]
        if len(near) and (end > 0 or near.min() < 0):
            continue
        rest = values[(values != end) & ~np.isnan(values)]
        least, most = float(rest.min()), float(rest.max())
        distance, spread = max(least - end, end - most), most - least
        # A lone measurement, such as a 9 among hundreds, is not the far end of anything.
        if abs(end) < max(abs(least), abs(most)) and not end < 0 <= least:
            continue
        repeated = int(np.count_nonzero(values == end)) > 1
        only_negative, far = end < 0 <= least, distance > FAR * spread
        if end in known:
            coded = only_negative or distance > spread > 0
        elif nines:
            coded = (
                (spread > 0 or end <= -999) and (far or only_negative) and (repeated or (end <= -99 and far))
            )
        else:
            # Doses of 1, 10, 100 and 1000 are far apart too, but are few, and no step stands out.
            lone = distance > VERY_FAR * spread or (end < 0 and far and end < -FAR * abs(least))
            coded = repeated and lone and len(np.unique(rest[:: len(rest) // SAMPLE + 1])) >= 8
        if coded:
            return end
    return None
