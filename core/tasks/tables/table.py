"""A table in memory: typed columns of equal length."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np
import polars as pl

from neurodraw.core.messages import InputError, listed, tr
from neurodraw.core.tasks.account import LINES_NAMED, Dropped
from neurodraw.core.tasks.dataset import number_text
from neurodraw.core.tasks.tokens import name_key

MAX_COLUMNS = 10_000
MAX_CELLS = 100_000_000
MISSING = ["", "na", "n/a", "nan", "?", "null", "#n/a", "<na>", "н/д", "#н/д"]


def check_size(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        message = tr("A table may have at most {columns:,} columns and {cells:,} cells.")
        raise InputError(message.format(columns=MAX_COLUMNS, cells=MAX_CELLS))


def noted(skipped: tuple[Dropped, ...], reason: str, lines: list[int]) -> tuple[Dropped, ...]:
    """With these lines added to those that were skipped for the reason."""
    if not lines:
        return skipped
    old = next((each for each in skipped if each.reason == reason), Dropped(reason, 0, ()))
    new = Dropped(reason, old.count + len(lines), tuple(sorted([*old.lines, *lines])[:LINES_NAMED]))
    return (*(each for each in skipped if each is not old), new)


@dataclass(frozen=True, eq=False)
class TableColumn:
    values: np.ndarray
    """float64: the numbers, or for text each cell's index into `labels`. NaN is a gap or an odd cell."""
    labels: pl.Series | None = None
    odd_rows: np.ndarray = field(default_factory=lambda: np.empty(0, int))
    odd_cells: pl.Series = field(default_factory=lambda: pl.Series(dtype=pl.String))
    """The cells of a numeric column that are neither numbers nor gaps."""
    doubt: str | None = None
    """A cell that can be read in two ways, as 1,234 and 01/02/2024 can, where nothing tells which."""
    time: Literal["date", "clock"] | None = None
    spelt: pl.Series | None = None
    """The cells as they were written, where they are dates, times, or numbers with a unit."""
    codes: tuple[tuple[str, int], ...] = ()
    """The numbers that were taken for gaps, each with its count."""

    @property
    def is_text(self) -> bool:
        return self.labels is not None

    @cached_property
    def gaps(self) -> np.ndarray:
        gaps = np.isnan(self.values)
        gaps[self.odd_rows] = False
        return gaps

    @property
    def is_empty(self) -> bool:
        return bool(self.gaps.all())

    def take(self, rows: np.ndarray) -> "TableColumn":
        """The rows of a mask."""
        values, labels, kept = self.values[rows], self.labels, rows[self.odd_rows]
        if labels is not None:
            filled = ~np.isnan(values)
            found, values[filled] = np.unique(values[filled], return_inverse=True)
            labels = labels.gather(found.astype(int))
        return replace(
            self,
            values=values,
            labels=labels,
            odd_rows=np.cumsum(rows)[self.odd_rows[kept]] - 1,
            odd_cells=self.odd_cells.filter(kept),
            spelt=None if self.spelt is None else self.spelt.filter(rows),
        )

    def cell(self, row: int) -> str:
        if self.spelt is not None:
            return self.spelt[row] or ""
        if len(odd := np.flatnonzero(self.odd_rows == row)):
            return str(self.odd_cells[int(odd[0])])
        if np.isnan(value := self.values[row]):
            return ""
        return number_text(value) if self.labels is None else str(self.labels[int(value)])


def text_column(cells: pl.Series) -> TableColumn:
    """Spellings that differ in letter case or spacing are one category, under the commonest of them."""
    key = pl.col("cell").str.normalize("NFKC").str.to_lowercase().str.replace_all(r"\s+", " ")
    spellings = (
        cells.alias("cell")
        .drop_nulls()
        .value_counts()
        .with_columns(key=key)
        .filter(~pl.col("key").is_in(MISSING))
        .sort("key", "count", "cell", descending=[False, True, False])
    )
    codes = spellings["key"].rle_id().cast(pl.Float64)
    values = cells.replace_strict(spellings["cell"], codes, default=None, return_dtype=pl.Float64)
    return TableColumn(values.to_numpy(), spellings.unique("key", keep="first", maintain_order=True)["cell"])


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[TableColumn, ...]
    header: tuple[str, ...] | None
    lines: np.ndarray
    """Each row's number in the file, from 1."""
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    encoding: str | None = None
    """Of a file of text, unless it is UTF-8."""
    codes_given: bool = False
    """The user named the codes for gaps, so none is to be assumed."""
    skipped: tuple[Dropped, ...] = ()
    """Rows that are no data: totals, units and notes."""

    def __len__(self) -> int:
        return len(self.lines)

    def without(self, rows: list[int], reason: str) -> "Table":
        kept = np.ones(len(self), bool)
        kept[rows] = False
        columns = tuple(column.take(kept) for column in self.columns)
        skipped = noted(self.skipped, reason, self.lines[rows].tolist())
        return replace(self, columns=columns, lines=self.lines[kept], skipped=skipped)

    @cached_property
    def names(self) -> list[str]:
        """Distinct and never empty. They are saved in files, so they are not translated."""
        names: dict[str, str] = {}
        for number, given in enumerate(self.header or [""] * len(self.columns), 1):
            name = " ".join(given.split()) or f"column {number}"
            while name in names:
                name = f"{name} ({number})"
            names[name] = name
        return list(names)

    @cached_property
    def _places(self) -> dict[str, int]:
        loose = {name_key(name): index for index, name in reversed(list(enumerate(self.names)))}
        return loose | {name: index for index, name in enumerate(self.names)}

    def named(self, name: str) -> int | None:
        return self._places.get(name, self._places.get(name_key(name)))

    def find(self, words: Iterable[str | int]) -> list[int]:
        """Each word is a name, a number from 1, a range such as 2-5, or a list of them with commas."""
        return [index for word in words for index in self._find(str(word))]

    def _find(self, word: str) -> Iterator[int]:
        numbers = re.fullmatch(r"\s*([0-9]{1,9})\s*(?:-\s*([0-9]{1,9})\s*)?", word)
        if (index := self.named(word)) is not None:
            yield index
        elif numbers and 1 <= int(numbers[1]) <= int(numbers[2] or numbers[1]) <= len(self.columns):
            yield from range(int(numbers[1]) - 1, int(numbers[2] or numbers[1]))
        elif "," in word:
            parts = word.split(",")
            while parts:  # A name may hold commas too.
                size = next((n for n in (4, 3, 2) if self.named(",".join(parts[:n])) is not None), 1)
                name, parts = ",".join(parts[:size]), parts[size:]
                yield from self._find(name) if name.strip() else ()
        else:
            message = tr("The table has no column “{name}”. Its {count} columns are: {names}.")
            raise InputError(message.format(name=word, count=len(self.columns), names=listed(self.names)))

    def numbers(self, index: int, rows: np.ndarray) -> np.ndarray:
        """A column that must be numeric, in the rows of a mask that leaves its gaps out."""
        column, name = self.columns[index], self.names[index]
        if column.doubt and column.time:
            message = tr(
                "In column “{name}”, {cell} may have the day or the month first. Write dates as 2024-12-31."
            )
            raise InputError(message.format(name=name, cell=column.doubt))
        if column.doubt:
            message = tr(
                "In column “{name}”, {cell} may be a fraction or thousands. Choose the decimal mark."
            )
            raise InputError(message.format(name=name, cell=column.doubt) + " (--decimal)")
        # Larger numbers would overflow when squared.
        if not column.is_text and -1e100 <= column.values.min() <= column.values.max() <= 1e100:
            return column.values if rows.all() else column.values[rows]
        wrong = rows if column.is_text else rows & ~(np.abs(column.values) <= 1e100)
        if wrong.any():
            row = int(np.argmax(wrong))
            message = tr("Row {row}, column “{name}”: “{cell}” is not a usable number. Mend it or clear it.")
            raise InputError(message.format(row=self.lines[row], name=name, cell=column.cell(row)[:60]))
        return column.values if rows.all() else column.values[rows]

    def categories(self, index: int, rows: np.ndarray, limit: int) -> tuple[np.ndarray, list[str]]:
        """Any column as categories: each row's index, and the values that occur in these rows, in order."""
        column = self.columns[index]
        column = column if column.spelt is None else text_column(column.spelt)
        values = column.values[rows]
        found, codes = np.unique(values[~np.isnan(values)], return_inverse=True)
        odd = column.odd_cells.filter(rows[column.odd_rows])
        odd_labels = odd.unique().sort()
        if len(found) + len(odd_labels) > limit:
            message = tr("Column “{name}” has {count:,} different values, too many to take as categories.")
            raise InputError(message.format(name=self.names[index], count=len(found) + len(odd_labels)))
        if column.labels is not None:
            return codes, column.labels.gather(found.astype(int)).to_list()
        merged = np.empty(len(values), int)
        merged[~np.isnan(values)] = codes
        merged[np.isnan(values)] = len(found) + odd.rank("dense").to_numpy() - 1
        return merged, [*map(number_text, found), *odd_labels]
