"""A grid of text cells to a table: empty rows and columns, notes and totals go, and columns get types."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import polars as pl

from neurodraw.core.messages import InputError, tr
from neurodraw.core.tasks.tables.cells import typed_columns
from neurodraw.core.tasks.tables.layout import COMMENT, Head, is_number, uneven_header
from neurodraw.core.tasks.tables.table import Table

TOTALS = ("total", "totals", "grand total", "sum", "average", "mean", "итого", "всего", "сумма", "среднее")

Result = TypeVar("Result")


@dataclass
class Grid:
    blocks: list[pl.DataFrame]
    """The rows under the head, as text, with one column beyond the width."""
    head: Head
    width: int
    spaced: bool = False
    """Nothing marks an empty cell, so in a short row no cell's column is known."""
    usual_decimal: str | None = None


def share(steps: Generator[float, None, Result], start: float, end: float) -> Generator[float, None, Result]:
    """Steps that yield from 0 to 1, as a part of a longer job."""
    while True:
        try:
            yield start + (end - start) * next(steps)
        except StopIteration as stop:
            return stop.value


def table_from_grid(grid: Grid, decimal: str | None) -> Generator[float, None, Table]:
    names = [*(grid.head.names or ()), *[""] * grid.width][: grid.width]
    kept, line = [], grid.head.start + 1
    while grid.blocks:
        block = grid.blocks.pop(0)
        kept.append(_rows_of_data(block.with_row_index("line", line), grid, names))
        line += len(block)
        yield 0.4 * len(kept) / (len(kept) + len(grid.blocks))
    if not sum(map(len, kept)):
        raise InputError(tr("The table has no rows of data."))
    frame = _without_footer(pl.concat(kept), names)
    cells = frame.drop("line").get_columns()
    places = [place for place, name in enumerate(names) if name or cells[place].null_count() < len(frame)]
    if grid.head.names and len(grid.head.names) <= places[-1]:
        raise uneven_header(grid.head.start, len(grid.head.names), places[-1] + 1)
    typing = typed_columns([cells[place] for place in places], decimal, grid.usual_decimal)
    columns = yield from share(typing, 0.4, 1)
    header = tuple(names[place] for place in places) if grid.head.names else None
    return Table(tuple(columns), header, frame["line"].to_numpy().astype(np.int64))


def _rows_of_data(block: pl.DataFrame, grid: Grid, names: list[str]) -> pl.DataFrame:
    cells, extra = pl.exclude("line"), str(grid.width)
    stripped = cells.str.strip_chars()
    # In a single column, only "" can tell a gap from an empty line.
    present = pl.col("0") == "" if grid.width == 1 else pl.lit(False)
    block = block.select("line", pl.when(stripped != "").then(stripped).name.keep(), present=present)
    first = pl.col("0") + (" " if grid.spaced else "")
    wanted = pl.any_horizontal(pl.exclude("line", "present").is_not_null()) | pl.col("present")
    wanted &= ~first.str.contains(COMMENT).fill_null(False)
    if any(names) and not all(map(is_number, filter(None, names))):
        # Files joined end to end repeat their header.
        wanted &= ~pl.all_horizontal(
            pl.col(str(place)).eq_missing(name) for place, name in enumerate(names[:20]) if name
        )
    block = block.filter(wanted).drop("present")

    too_long = block.filter(pl.col(extra).is_not_null())
    for line, *row in too_long.iter_rows():
        if any(is_number(cell) for cell in row if cell) and not _is_prose(row):
            message = tr(
                "Row {row} has more than the {count} cells of the others. Is a separator part of a value?"
            )
            raise InputError(message.format(row=line, count=grid.width))
    if len(too_long):
        block = block.filter(pl.col(extra).is_null())
    if grid.spaced:
        block = block.select(
            "line", pl.when(pl.col(str(grid.width - 1)).is_not_null()).then(cells).name.keep()
        )
    return block.drop(extra)


def _is_prose(row: list[str | None]) -> bool:
    """A note such as "Source: survey of 2020", which its spaces or commas have cut up."""
    return bool(row[0]) and str(row[0]).split()[0].endswith(":")


def _without_footer(frame: pl.DataFrame, names: list[str]) -> pl.DataFrame:
    """Notes and totals under the data."""
    end = len(frame)
    while end > 1 and len(frame) - end < 20:
        row = frame.row(end - 1)[1:]
        filled = [(place, cell) for place, cell in enumerate(row) if cell]
        if not filled or is_number(filled[0][1]):
            break
        place, word = filled[0]
        alone = (frame[str(place)] == word).sum() == 1
        total = word.lower().rstrip(":") in TOTALS and len(filled) > 1
        note = len(filled) == 1 < len(names) and (" " in word or word.lower().rstrip(":") in TOTALS)
        if not (alone and (total or note or _is_prose([word]))):
            break
        end -= 1
    return frame.head(end)
