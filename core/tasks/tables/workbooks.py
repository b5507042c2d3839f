"""A sheet of an xlsx, xls or ods workbook to a grid of cells."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from functools import partial
from itertools import chain, islice
from typing import Any

import msgspec
import polars as pl
from python_calamine import CalamineSheet, CalamineWorkbook, MergedCellsNotSupported, SheetVisibleEnum

from neurodraw.core.messages import InputError, listed, tr
from neurodraw.core.tasks.dataset import number_text
from neurodraw.core.tasks.tables.cells import DOUBTFUL
from neurodraw.core.tasks.tables.grid import Grid
from neurodraw.core.tasks.tables.layout import SAMPLE_ROWS, find_head
from neurodraw.core.tasks.tables.table import check_size
from neurodraw.core.tasks.tables.times import time_text
from neurodraw.core.tasks.tokens import name_key

ZIP, COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
MAX_UNPACKED_BYTES = 2 << 30
CELLS_IN_A_BLOCK = 100_000
ODS_DURATION = re.compile(r"-?PT[0-9]{1,7}H[0-9]{2}M[0-9]{2}(\.[0-9]+)?S")
"""The reader leaves it so when it is negative, or a day or more."""


def is_workbook(content: bytes) -> bool:
    return content.startswith((ZIP, COMPOUND_FILE))


def open_sheet(content: bytes, wanted: str | None) -> tuple[CalamineSheet, tuple[str, ...]]:
    """The sheet, by default the first visible one that holds a table, and the names of all."""
    try:
        if content.startswith(ZIP):
            _check_extent(content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = tuple(book.sheet_names)
        merges = not content.startswith(ZIP) or b"opendocument" not in content[:200]
        read = partial(book.get_sheet_by_name, load_merged_cells=merges)
        if wanted is not None:
            return read(names[_sheet_index(names, wanted)]), names
        visible = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
        sheets = map(read, visible or names)
        first = next(sheets)
        return next((s for s in chain([first], sheets) if s.height > 1 and s.width > 1), first), names
    except (InputError, KeyboardInterrupt):
        raise
    except BaseException as error:  # A panic in the Rust reader is no Exception.
        raise InputError(tr("The workbook cannot be read: {reason}.").format(reason=error)) from error


def _check_extent(content: bytes) -> None:
    """The reader lays a whole sheet out in memory, out to its farthest cell."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(
                tr("The workbook unpacks to more than {size} GB.").format(size=MAX_UNPACKED_BYTES >> 30)
            )
        for name in archive.namelist():
            with archive.open(name) as part:
                corner = re.search(rb'<dimension ref="\w+:([A-Z]{1,3})([0-9]{1,9})"', part.read(4096))
            if corner:
                columns = sum((letter - 64) * 26**power for power, letter in enumerate(corner[1][::-1]))
                check_size(int(corner[2]) * columns, 1)


def _sheet_index(names: tuple[str, ...], wanted: str) -> int:
    for known in ([name_key(name) for name in names], [str(n + 1) for n in range(len(names))]):
        if name_key(wanted) in known:
            return known.index(name_key(wanted))
    raise InputError(
        tr("The workbook has no sheet “{name}”. It has: {names}.").format(name=wanted, names=listed(names))
    )


def read_sheet(sheet: CalamineSheet, header: bool | None) -> Grid:
    check_size(sheet.height, sheet.width)
    rows = ([_text(cell) for cell in row] for row in (_unmerged(sheet) if sheet.height else ()))
    sample = list(islice(rows, SAMPLE_ROWS))
    head = find_head(sample, header)
    width = len(sample[0])
    rows_left = chain(sample[head.start :], rows)

    def blocks() -> Iterator[tuple[pl.DataFrame, float]]:
        done = 0
        while block := list(islice(rows_left, CELLS_IN_A_BLOCK // width)):
            columns = {str(place): cells for place, cells in enumerate(zip(*block, strict=True))}
            done += len(block)
            beyond = pl.lit(None, pl.String).alias(str(width))
            yield pl.DataFrame(columns).with_columns(beyond), min(1.0, done / sheet.height)

    return Grid(blocks(), head, width)


def _unmerged(sheet: CalamineSheet) -> Iterator[list[Any]]:
    """A cell that is merged downwards holds for each of its rows."""
    left = sheet.start[1] if sheet.start else 0
    starting: dict[int, list[tuple[int, int]]] = {}
    merged = []
    with suppress(MergedCellsNotSupported):
        merged = sheet.merged_cell_ranges or []
    for (top, column), (bottom, _) in merged:
        if bottom > top and 0 <= column - left < sheet.width:
            starting.setdefault(top, []).append((column - left, bottom))
    held: list[tuple[int, int, Any]] = []
    for index, row in enumerate(sheet.iter_rows()):
        if held or index in starting:
            held = [each for each in held if each[1] >= index]
            for place, _, value in held:
                row[place] = value
            held += [(place, bottom, row[place]) for place, bottom in starting.get(index, ())]
        yield row


def _text(cell: Any) -> str:
    if isinstance(cell, str) and ODS_DURATION.fullmatch(cell):
        cell = msgspec.convert(cell, timedelta)
    if not isinstance(cell, float):
        return time_text(cell).strip()
    text = number_text(cell)
    # A true number is in no doubt, whatever the cells of text around it look like.
    return text + "0" if text[-4:-3] == "." and re.match(DOUBTFUL, text) else text
