"""Cells of text to typed columns: numbers however they are spelt, gaps, and categories."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from neurodraw.core.tasks.tables.table import MISSING, TableColumn, text_column
from neurodraw.core.tasks.tables.times import is_packed_date, time_column

# Among words these may be categories, but among numbers they are gaps.
MISSING_NUMBER = [
    *MISSING,
    *("-", "--", "–", "—", ".", "..", "...", "…", "none", "nil", "missing", "unknown", "n.a.", "\\n"),
    *("#div/0!", "#value!", "#num!", "#ref!", "#null!", "#name?"),
]
# The sign in it is either a decimal mark or a separator of thousands.
DOUBTFUL = r"^[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}$"
FEW_CATEGORIES = 12
# What stands before a number, the number, and what stands after it, as in "12,5 m2".
AFFIXED = r"([^\d+−-]{0,8}?)\s*([-+−]?[0-9](?:[0-9\s.,'’]*[0-9])?)\s*((?:[^\d\s.,][^\d]{0,11}[23]?)?)"


@dataclass
class _Numbers:
    values: np.ndarray
    """With every lone comma or point taken as a decimal mark."""
    spelt: pl.Series
    """The cells with at most one such sign left in each number."""
    shown: set[str]
    """The decimal marks that grouped numbers, such as 1,234.5, give away."""


def typed_columns(
    columns: list[pl.Series], decimal: str | None, usual: str | None = None, missing: Sequence[str] = ()
) -> Iterator[list[TableColumn]]:
    """Takes floats, or stripped text with null for empty. Yields the columns so far, and last all of them.

    `usual` is the decimal mark to assume where no number in the table shows it. `missing` are more gaps.
    """
    read: dict[int, _Numbers] = {}
    typed: list[TableColumn] = []
    for index, cells in enumerate(columns):
        if cells.dtype != pl.String:
            typed.append(number_column(cells.to_numpy()))
        elif dated := time_column(cells := _cleared(cells, missing)):
            typed.append(dated)
        else:
            bare = _without_unit(cells)
            read[index] = _numbers(bare)
            typed.append(_column(bare, read[index].values))
            if bare is not cells:
                typed[-1] = text_column(cells) if typed[-1].is_text else replace(typed[-1], spelt=cells)
        yield typed
    numeric = [index for index in read if not typed[index].is_text]
    commas = any(read[i].shown or read[i].spelt.str.contains(",", literal=True).any() for i in numeric)
    if commas or decimal == ",":
        signs = {index: _signs(read[index]) for index in numeric}
        everywhere = set().union(*(shown for shown, _ in signs.values()))
        for index, (shown, doubtful) in signs.items():
            marks = {decimal} if decimal else shown or everywhere or {usual or ".", usual or ","}
            typed[index] = _settled(typed[index], read[index].spelt, doubtful, marks)
    elif decimal is None and not any(_shows_a_point(read[index]) for index in numeric):
        for index in numeric:
            typed[index] = _with_points_settled(typed[index], read[index], usual)
    yield typed


def number_column(values: np.ndarray) -> TableColumn:
    return TableColumn(values, time="date" if is_packed_date(values) else None)


def _cleared(cells: pl.Series, missing: Sequence[str]) -> pl.Series:
    """Codes that are numbers are found later, however they are spelt."""
    words = [code for code in missing if not code.lstrip("-−").replace(".", "").replace(",", "").isdecimal()]
    return cells.replace(words, None) if words else cells


def _without_unit(cells: pl.Series) -> pl.Series:
    """Numbers that all have one prefix or suffix lose it. Labels such as T1 and "class 2" stay whole."""
    sample = cells.drop_nulls().head(50).to_list()
    matches = [match for cell in sample if len(cell) < 60 and (match := re.fullmatch(AFFIXED, cell))]
    affixes = [(match[1], match[3]) for match in matches if match[1] or match[3]]
    if len(set(affixes)) != 1 or len(affixes) < 0.8 * sum(match[2] != "0" for match in matches):
        return cells
    prefix, suffix = affixes[0]
    if (
        2 * len(matches) <= len(sample)
        or pl.Series([prefix + suffix]).str.contains(r"^[\p{Sc}%()'-]+$").item()
    ):
        return cells  # These signs are part of a number's spelling.
    if prefix and all(match[2].isdecimal() for match in matches):
        numbers = {int(match[2]) for match in matches}
        apart = all(match.start(2) > len(prefix) or prefix.endswith(".") for match in matches)
        if not apart or len(prefix) > 4 or max(numbers) - min(numbers) < 2 * len(numbers):
            return cells
    return cells.str.strip_prefix(prefix).str.strip_suffix(suffix).str.strip_chars()


def _as_floats(cells: pl.Series) -> np.ndarray:
    return cells.cast(pl.Float64, strict=False).to_numpy(writable=True)


def _numbers(cells: pl.Series) -> _Numbers:
    if not cells.str.contains("[0-9]").any():
        return _Numbers(np.full(len(cells), np.nan), cells, set())
    values = _as_floats(cells)
    failed = np.flatnonzero(np.isnan(values) & cells.is_not_null().to_numpy())
    if len(failed):
        values[failed] = _as_floats(cells.gather(failed).str.replace(",", ".", literal=True))
        failed = failed[np.isnan(values[failed])]
        failed = failed[cells.gather(failed).str.contains(r"^\PL*[0-9](?:[dDeE]?\PL*)$").to_numpy()]
    if not len(failed):
        return _Numbers(values, cells, set())

    text = (
        cells.gather(failed)
        .str.replace_all(r"[−–]", "-")
        .str.replace_all(r"\s*[\p{Sc}\p{Cf}]\s*|^'", "")
        .str.replace(r"^\((.*)\)$", "-${1}")
        .str.replace(r"^([^-+].*[0-9])-$", "-${1}")
        .str.replace(r"[dD]", "e")
        .str.replace(r"\s*%$", "e-2")
    )
    shown = set()
    for group, mark in ((r"[\s'’_]", None), (",", "."), (r"\.", ",")):
        # Two groups, or one and a fraction: a single group alone is doubtful, unless a space marks it.
        rest = rf"(?:(?:{group}[0-9]{{3}})+|(?:{group}[0-9]{{3}})*[{mark}][0-9]*)" if mark else ""
        tail = rest or rf"(?:{group}[0-9]{{3}})*(?:[.,][0-9]*)?"
        grouped = text.str.contains(rf"^[-+]?[0-9]{{1,3}}{group}[0-9]{{3}}{tail}(?:e-2)?$")
        if grouped.any():
            shown |= {mark} if mark else set()
            # The exponent keeps what is left from looking doubtful.
            plain = text.str.replace_all(group, "").str.replace(r"^([^e]*)$", "${1}e0")
            text = plain.zip_with(grouped, text)
    values[failed] = _as_floats(text.str.replace(",", ".", literal=True))
    return _Numbers(values, cells.clone().scatter(failed, text), shown)


def _column(cells: pl.Series, values: np.ndarray) -> TableColumn:
    unread = np.flatnonzero(np.isnan(values) & cells.is_not_null().to_numpy())
    numbers = len(cells) - cells.null_count() - len(unread)
    marks = MISSING_NUMBER if numbers else MISSING
    spellings = cells.gather(unread).unique()
    gaps = spellings.filter(spellings.str.to_lowercase().is_in(marks))
    odd_rows = unread[~cells.gather(unread).is_in(gaps.implode()).to_numpy()]
    odd = cells.gather(odd_rows)
    # Words that recur among a few numbers, as in 2, 3, 4, "5 or more", make them all categories.
    recurring = len(odd) * 9 >= numbers and len(odd) > odd.n_unique() and cells.n_unique() <= FEW_CATEGORIES
    if len(odd) > numbers or recurring:
        return text_column(cells)
    return replace(number_column(values), odd_rows=odd_rows, odd_cells=odd)


def _signs(numbers: _Numbers) -> tuple[set[str], np.ndarray]:
    """The decimal marks that this column shows beyond doubt, and where its doubtful cells are."""
    doubtful = numbers.spelt.str.contains(DOUBTFUL).fill_null(False).to_numpy()
    sure = numbers.spelt.filter(~doubtful & ~np.isnan(numbers.values))
    shown = {mark for mark in ".," if sure.str.contains(mark, literal=True).any()}
    return shown | numbers.shown, np.flatnonzero(doubtful)


def _shows_a_point(numbers: _Numbers) -> bool:
    # The first rows nearly always tell.
    start = _Numbers(numbers.values[:100], numbers.spelt.head(100), numbers.shown)
    return "." in _signs(start)[0] or "." in _signs(numbers)[0]


def _with_points_settled(column: TableColumn, numbers: _Numbers, usual: str | None) -> TableColumn:
    """Where every point in the table has three digits after it, as in 980, 1.040, 1.100."""
    _, doubtful = _signs(numbers)
    if not len(doubtful):
        return column
    # Fractions are written without a point only when they happen to be whole, and then are no larger.
    plain = np.abs(np.delete(column.values, doubtful))
    hundreds = (plain >= 100).any() and np.nanmax(plain) < 1000
    hundreds = hundreds and np.median(np.abs(column.values[doubtful])) < 100
    if hundreds and usual == ",":
        return _settled(column, numbers.spelt, doubtful, {","})
    return replace(column, doubt=numbers.spelt[int(doubtful[0])]) if hundreds or usual == "," else column


def _settled(column: TableColumn, spelt: pl.Series, doubtful: np.ndarray, marks: set[str]) -> TableColumn:
    with_comma = spelt.gather(doubtful).str.contains(",", literal=True).to_numpy()
    if len(marks) == 1:
        thousands = doubtful[with_comma if "." in marks else ~with_comma]
        column.values[thousands] = np.round(column.values[thousands] * 1000)
    elif with_comma.any():
        doubt = spelt[int(doubtful[with_comma][0])]
        return replace(column, doubt=doubt)
    return column
