"""Dates, times of day and durations in cells of text, and the order that they give a table."""

import re
from dataclasses import replace
from datetime import timedelta

import numpy as np
import polars as pl

from neurodraw.core.tasks.tables.table import Table, TableColumn

DAY = 86_400
# Each shape of a date, with the ways to read it.
_DATES = {
    r"\d{4}-\d\d?-\d\d?": ["%Y-%m-%d"],
    r"\d{4}/\d\d?/\d\d?": ["%Y/%m/%d"],
    r"\d{4}\.\d\d?\.\d\d?": ["%Y.%m.%d"],
    r"\d\d?\.\d\d?\.\d{4}": ["%d.%m.%Y"],
    r"\d\d\.\d\d\.\d\d": ["%d.%m.%y"],
    r"\d\d?/\d\d?/\d{4}": ["%d/%m/%Y", "%m/%d/%Y"],
    r"\d\d?/\d\d?/\d\d": ["%d/%m/%y", "%m/%d/%y"],
    r"\d\d?-\d\d?-\d{4}": ["%d-%m-%Y", "%m-%d-%Y"],
    r"\d\d?-[A-Za-z]+-\d{4}": ["%d-%B-%Y"],
    r"\d\d?-[A-Za-z]+-\d\d": ["%d-%B-%y"],
    r"\d\d? [A-Za-z]+ \d{4}": ["%d %B %Y"],
    r"\d\d? [A-Za-z]+ \d\d": ["%d %B %y"],
    r"[A-Za-z]+ \d\d?, \d{4}": ["%B %d, %Y"],
    r"[A-Za-z]+ \d\d? \d{4}": ["%B %d %Y"],
    r"(?:19|20)\d\d-\d\d$": ["%Y-%m"],
    r"[A-Za-z]+ (?:19|20)\d\d$": ["%B %Y"],
}
# Polars knows the English names only.
_MONTHS = {
    "Jan": "янв", "Feb": "фев", "Mar": "мар", "Apr": "апр", "May": "ма[йя]", "Jun": "июн",
    "Jul": "июл", "Aug": "авг", "Sep": "сен", "Oct": "окт", "Nov": "ноя", "Dec": "дек",
}  # fmt: skip
_SPELLINGS = {rf"(?i)\b{stem}[а-я]*\.?": month for month, stem in _MONTHS.items()} | {r" ?г\.?$": ""}
_WHOLE_DATE = re.compile(rf"(?:{'|'.join(_DATES)})(?:(?: |T|, )\d\d?:\d\d[\d:.+Z]*(?: [AP]M| UTC)?)?")
_HOURS = ["%H:%M:%S%.f", "%H:%M", "%H.%M.%S", "%I:%M:%S %p", "%I:%M %p", "%H:%M:%S%.f%#z", "%H:%M:%S%.f UTC"]
_ENDINGS = ["", *(between + hours for between in (" ", "T", ", ") for hours in _HOURS)]
_CLOCK = r"^-?([0-9]+):([0-5][0-9])(?::([0-5][0-9]))?([.,][0-9]+)?(?: ?([AaPp])[Mm])?$"
_PAST_A_DAY = "1900-01-"
"""To Excel, 25:00 in a cell with the format h:mm is one o'clock on its first day."""
_DATE_NAME = r"(?i)(?<![^\W_])(?:date(?:time)?|timestamp|datum|fecha|дата)(?![^\W_])"
SHARE_READ = 0.9
SHARE_IN_ORDER = 0.95


def time_text(cell: object) -> str:
    """As `str`, but a duration is in hours however long it is, and not in days."""
    if not isinstance(cell, timedelta):
        return str(cell)
    minutes, seconds = divmod(round(abs(cell.total_seconds()), 6), 60)
    sign = "-" if cell.days < 0 else ""
    return f"{sign}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:09.6f}".rstrip("0").rstrip(".")


def is_date(cell: str) -> bool:
    """By its shape alone."""
    if not cell.isascii():
        for spelling, plain in _SPELLINGS.items():
            cell = re.sub(spelling, plain, cell)
    words = re.findall(r"[a-z]{3,}", cell.lower().removesuffix(" utc"))
    return _WHOLE_DATE.fullmatch(cell) is not None and all(word[:3].title() in _MONTHS for word in words)


def time_column(cells: pl.Series) -> TableColumn | None:
    """Dates as days since 1970, and times as seconds. None unless nearly every cell is one."""
    filled = cells.drop_nulls()
    if filled.is_empty():
        return None
    plain = cells
    if not filled[0].isascii() and is_date(filled[0][:60]):
        for spelling, month in _SPELLINGS.items():
            plain = plain.str.replace(spelling, month)
        filled = plain.drop_nulls()
    for example in dict.fromkeys((filled[0][:60], filled[len(filled) // 2][:60])):
        ways = next((ways for shape, ways in _DATES.items() if re.match(shape + r"(?!\d)", example)), [])
        readings = [_days(plain, way) for way in ways]
        among_times = example.startswith(_PAST_A_DAY) and filled.str.contains(_CLOCK).any()
        if among_times or (re.match(_CLOCK, example) and not _are_ratios(filled)):
            ways, readings = [], [_seconds(cells)]
        if not readings:
            continue
        # Day first or month first: the one that reads more cells, and then the one with shorter steps.
        readings.sort(key=lambda values: (np.isnan(values).sum(), np.nansum(np.abs(np.diff(values)))))
        values, read = readings[0], ~np.isnan(readings[0])
        if read.sum() >= SHARE_READ * len(filled):
            other = readings[-1][read]
            differing = np.flatnonzero(read)[other != values[read]] if not np.isnan(other).any() else []
            doubt = cells[int(differing[0])] if len(differing) else None
            return TableColumn(values, doubt=doubt, time="date" if ways else "clock", spelt=cells)
    return None


def _days(cells: pl.Series, date: str) -> np.ndarray:
    days = np.full(len(cells), np.nan)
    left = np.flatnonzero(cells.is_not_null().to_numpy())
    # A spreadsheet drops the hour at midnight, so a column may need several endings.
    for ending in _ENDINGS:
        if (
            len(left)
            and not np.isnan(_parsed(cells.gather(left[:: len(left) // 9 + 1]), date + ending)).all()
        ):
            days[left] = _parsed(cells.gather(left), date + ending)
            left = left[np.isnan(days[left])]
    return days


def _parsed(cells: pl.Series, form: str) -> np.ndarray:
    moments = cells.str.to_datetime(form, time_unit="us", strict=False, cache=False)
    return moments.dt.epoch("us").cast(pl.Float64).to_numpy() / (DAY * 1e6)


def _are_ratios(cells: pl.Series) -> bool:
    """A few values such as 1:10 and 1:20."""
    return bool(cells.head(100).str.contains(r"^1:[0-9]+$").all()) and cells.n_unique() <= 6


def _seconds(cells: pl.Series) -> np.ndarray:
    parts = cells.str.extract_groups(_CLOCK).struct.unnest()
    first, second, third, fraction = (
        pl.col(name).str.replace(",", ".", literal=True).cast(pl.Float64) for name in "1234"
    )
    noon = pl.col("5").str.to_lowercase()
    hours = pl.when(noon.is_null()).then(first).otherwise(first % 12 + 12 * (noon == "p"))
    # Only seconds have a fraction, so 1:23.4 is a stopwatch's minutes and seconds.
    stopwatch = (third.is_null() & fraction.is_not_null()).any()
    whole = pl.when(stopwatch & third.is_null()).then(60 * first + second)
    seconds = whole.otherwise(3600 * hours + 60 * second + third.fill_null(0)) + fraction.fill_null(0)
    values = parts.select(seconds).to_series().to_numpy(writable=True)
    values[cells.str.starts_with("-").arg_true().to_numpy()] *= -1
    late = cells.str.starts_with(_PAST_A_DAY).arg_true().to_numpy()
    day_zero = np.datetime64("1899-12-31").astype(int)
    values[late] = np.round((_days(cells.gather(late), "%Y-%m-%d") - day_zero) * DAY, 3)
    return values


def is_packed_date(values: np.ndarray) -> bool:
    """Whether all are numbers such as 20240131."""
    if not 19_000_101 <= values[0] <= 20_991_231 or len(values) < 8:
        return False
    values = np.clip(values, 0, 1e9)
    month, day = values // 100 % 100, values % 100
    valid = (values >= 19e6) & (values < 21e6) & (month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)
    return bool((valid & (values % 1 == 0) | np.isnan(values)).all())


def with_counted_dates(name: str, column: TableColumn) -> TableColumn:
    """A spreadsheet's days since 1900 or a computer's seconds since 1970 are dates only if named so."""
    if column.is_text or column.time or not re.search(_DATE_NAME, name):
        return column
    low, high = np.fmin.reduce(column.values), np.fmax.reduce(column.values)
    counted = any(least <= low <= high < most for least, most in ((25e3, 60e3), (5e8, 3e9), (5e11, 3e12)))
    return replace(column, time="date") if counted else column


def moments(column: TableColumn) -> np.ndarray | None:
    """For each row a number that grows with time, if the rows follow this column up or down."""
    known = np.flatnonzero(~np.isnan(column.values))
    if column.time is None or len(known) < max(3, len(column.values) / 2):
        return None
    values = column.values[known]
    if column.time == "clock" and values.max() < DAY:
        values = np.unwrap(values, period=DAY)  # A log may run past midnight.
    steps = np.diff(values)
    up, down = int((steps > 0).sum()), int((steps < 0).sum())
    if max(up, down) < max(2, SHARE_IN_ORDER * (up + down)):
        return None
    return np.interp(np.arange(len(column.values)), known, values)


def time_order(table: Table) -> tuple[int, np.ndarray] | None:
    """The column that orders the table, with its moments. Dates go before times of day."""
    for kind in ("date", "clock"):
        for index, column in enumerate(table.columns):
            if column.time == kind and (found := moments(column)) is not None:
                return index, found
    return None
