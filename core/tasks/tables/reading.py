"""Loading the table that a task names. The last few are kept, until their files change."""

import threading
from collections.abc import Generator, Hashable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from neurodraw.core.files import read_bytes
from neurodraw.core.messages import InputError, tr
from neurodraw.core.tasks.model import TableTask
from neurodraw.core.tasks.tables.delimited import Irregular, read_delimited
from neurodraw.core.tasks.tables.gap_codes import with_gap_codes
from neurodraw.core.tasks.tables.grid import table_from_grid
from neurodraw.core.tasks.tables.table import Table
from neurodraw.core.tasks.tables.totals import without_totals
from neurodraw.core.tasks.tables.workbooks import is_workbook, open_sheet, read_sheet

MAX_TABLE_BYTES = 1 << 30
TABLES_KEPT = 2


_kept: dict[Hashable, Table] = {}
_lock = threading.Lock()


def load_table(task: TableTask) -> Table:
    return _finished(load_steps(task))


def table_as_written(task: TableTask) -> Table:
    """With its totals, and with codes for gaps as numbers."""
    return _finished(_read(task))


def _finished(steps: Generator[float, None, Table]) -> Table:
    while True:
        try:
            next(steps)
        except StopIteration as stop:
            return stop.value


def load_steps(task: TableTask) -> Generator[float, None, Table]:
    """Yields the share done, and returns the table. To cancel, stop iterating."""
    key = (_version(task), task.sheet, task.header, task.decimal, task.missing, task.encoding)
    with _lock:
        table = _kept.get(key)
    if table is None:
        table = with_gap_codes(without_totals((yield from _read(task))), task.missing)
    with _lock:
        # The default sheet will soon be asked for by name.
        _kept.pop(key, None)
        _kept[key] = _kept[key[0], table.sheet, *key[2:]] = table
        while len(set(_kept.values())) > TABLES_KEPT:
            del _kept[next(iter(_kept))]
    return table


def _version(task: TableTask) -> Hashable:
    if task.text is not None:
        return task.text
    if not task.path:
        raise InputError(tr("No table is chosen."))
    path = Path(task.path)
    try:
        status = path.stat()
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise InputError(tr("Cannot read {path}: {reason}.").format(path=path, reason=reason)) from error
    # A pipe can be read only once, and its time changes as it is.
    return path.resolve(), status.st_ino, status.st_size, status.st_mtime_ns if path.is_file() else None


def _read(task: TableTask) -> Generator[float, None, Table]:
    yield 0.0
    content = (
        read_bytes(task.path, MAX_TABLE_BYTES) if task.text is None else task.text.encode(errors="replace")
    )
    if is_workbook(content):
        sheet, sheets = open_sheet(content, task.sheet)
        table = yield from table_from_grid(read_sheet(sheet, task.header), task)
        return replace(table, sheets=sheets, sheet=sheet.name)
    with suppress(Irregular):
        return (yield from table_from_grid(read_delimited(content, task, hurry=True), task))
    grid = read_delimited(content, task, hurry=False)
    del content  # It goes once the last block is read, before the columns get their types.
    return (yield from table_from_grid(grid, task))
