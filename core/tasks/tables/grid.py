"""A grid of text cells to a table: empty rows and columns, notes and totals go, and columns get types."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from neurodraw.core.messages import InputError, tr
from neurodraw.core.tasks.model import TableTask
from neurodraw.core.tasks.tables.cells import typed_columns
from neurodraw.core.tasks.tables.layout import Head, is_number, uneven_header
from neurodraw.core.tasks.tables.table import Table, TableColumn, noted
from neurodraw.core.tasks.tables.times import with_counted_dates

# A total is known by its sums. These labels catch one that has gone stale, as rows were added or deleted.
TOTALS = ("total", "totals", "grand total", "sum", "average", "mean", "итого", "всего", "сумма", "среднее")

READING_SHARE = 0.7


@dataclass
class Grid:
    blocks: Iterator[tuple[pl.DataFrame, float]]
    """The rows under the head, as text or floats, with one column beyond the width; and the share done."""
    head: Head
    width: int
    spaced: bool = False
    """Nothing marks an empty cell, so in a short row no cell's column is known."""
    usual_decimal: str | None = None
    encoding: str | None = None


def table_from_grid(grid: Grid, task: TableTask) -> Generator[float, None, Table]:
    names = [*(grid.head.names or ()), *[""] * grid.width][: grid.width]
    kept, line = [], grid.head.start + 1
    skipped = noted((), "heading", [row + 1 for row in grid.head.extra])
    for block, done in grid.blocks:
        rows, others = _rows_of_data(block.with_row_index("line", line), grid, names)
        kept.append(rows)
        for reason, lines in others.items():
            skipped = noted(skipped, reason, lines)
        line += len(block)
        yield READING_SHARE * done
    if not sum(map(len, kept)):
        raise InputError(tr("The table has no rows of data."))
    frame = pl.concat(kept)
    footer = _footer(frame, names)
    for line, reason in footer:
        skipped = noted(skipped, reason, [line])
    frame = frame.head(len(frame) - len(footer))
    cells = frame.drop("line").get_columns()
    places = [place for place, name in enumerate(names) if name or cells[place].null_count() < len(frame)]
    if grid.head.names and len(grid.head.names) <= places[-1]:
        raise uneven_header(grid.head.start, len(grid.head.names), places[-1] + 1)
    columns: list[TableColumn] = []
    for columns in typed_columns(
        [cells[place] for place in places], task.decimal, grid.usual_decimal, task.missing or ()
    ):
        yield 1 - (1 - READING_SHARE) * (1 - len(columns) / len(places))
    columns = [
        with_counted_dates(names[place], column) for place, column in zip(places, columns, strict=True)
    ]
    header = tuple(names[place] for place in places) if grid.head.names else None
    return Table(
        tuple(columns),
        header,
        frame["line"].to_numpy().astype(np.int64),
        encoding=grid.encoding,
        skipped=skipped,
    )


def _rows_of_data(
    block: pl.DataFrame, grid: Grid, names: list[str]
) -> tuple[pl.DataFrame, dict[str, list[int]]]:
    """Also the lines of the other rows that are not empty, by their kind."""
    cells, extra = pl.exclude("line"), str(grid.width)
    stripped = pl.col(pl.String).str.strip_chars()
    # In a single column, only "" can tell a gap from an empty line.
    present = pl.col("0") == "" if grid.width == 1 else pl.lit(False)
    block = block.with_columns(pl.when(stripped != "").then(stripped).name.keep(), present=present)
    wanted = pl.any_horizontal(pl.exclude("line", "present").is_not_null()) | pl.col("present")
    block, others = block.filter(wanted).drop("present"), {}
    tests = {}
    if block["0"].dtype == pl.String:
        first = pl.col("0") + " " if grid.spaced else pl.col("0")
        tests["note"] = first.str.contains(grid.head.comment).fill_null(False)
    if pl.Float64 not in block.dtypes and not all(map(is_number, filter(None, names))):
        # Files joined end to end repeat their header.
        named = [(str(place), name) for place, name in enumerate(names) if name]
        tests["heading"] = pl.all_horizontal(pl.col(place).eq_missing(name) for place, name in named[:20])
    for reason, test in tests.items():
        if (found := block.select(test).to_series()).any():
            others[reason] = block["line"].filter(found).to_list()
            block = block.filter(~found)

    too_long = block.filter(pl.col(extra).is_not_null())
    for line, *row in too_long.iter_rows():
        if not _is_note([str(cell) for cell in row if cell is not None], grid.spaced):
            message = tr(
                "Row {row} has more than the {count} cells of the others. Is a separator part of a value?"
            )
            raise InputError(message.format(row=line, count=grid.width))
    if len(too_long):
        others["note"] = others.get("note", []) + too_long["line"].to_list()
        block = block.filter(pl.col(extra).is_null())
    if grid.spaced:
        block = block.select(
            "line", pl.when(pl.col(str(grid.width - 1)).is_not_null()).then(cells).name.keep()
        )
    return block.drop(extra), others


def _is_note(cells: list[str], spaced: bool = False) -> bool:
    """A line such as "Source: survey, 2020", which its spaces or commas may have cut up."""
    wordy = (spaced or " " in cells[0]) and not any(map(is_number, cells))
    return wordy or cells[0].split()[0].endswith(":")


def _footer(frame: pl.DataFrame, names: list[str]) -> list[tuple[int, str]]:
    """The line and the kind of each note or labelled total under the data."""
    end, footer = len(frame), []
    while end > 1 and len(frame) - end < 20:
        row = frame.row(end - 1)[1:]
        filled = [(place, str(cell)) for place, cell in enumerate(row) if cell is not None]
        if not filled or frame[str(filled[0][0])].dtype != pl.String or is_number(filled[0][1]):
            break
        place, word = filled[0]
        alone = (frame[str(place)] == word).sum() == 1
        note = len(filled) == 1 < len(names) and _is_note([word])
        total = word.lower().rstrip(":") in TOTALS
        if not (alone and (note or total or word.split()[0].endswith(":"))):
            break
        end -= 1
        footer.append((frame["line"][end], "total" if total else "note"))
    return footer
