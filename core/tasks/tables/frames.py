"""Tables from Python: arrays, lists of rows, dictionaries of columns, data frames, and paths."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any, Literal

import numpy as np
import polars as pl
from msgspec import structs

from neurodraw.core.messages import InputError, tr
from neurodraw.core.network.model import Network
from neurodraw.core.tasks.dataset import Dataset
from neurodraw.core.tasks.model import TableTask
from neurodraw.core.tasks.tables.cells import number_column, typed_columns
from neurodraw.core.tasks.tables.choosing import Choice, choose
from neurodraw.core.tasks.tables.gap_codes import with_gap_codes
from neurodraw.core.tasks.tables.reading import load_table
from neurodraw.core.tasks.tables.selection import dataset_from
from neurodraw.core.tasks.tables.table import Table, TableColumn, check_size
from neurodraw.core.tasks.tables.times import time_text, with_counted_dates
from neurodraw.core.tasks.tables.totals import without_totals


def dataset(
    data: Any,
    targets: Any = None,
    *,
    inputs: Any = None,
    outputs: Any = None,
    classify: bool = False,
    split: Literal["random", "last"] | None = None,
    group: str | int | None = None,
    missing: Any = None,
    encoding: str | None = None,
    scaling: bool = True,
) -> Dataset:
    """Rows to train on: features and targets apart, or one table whose last column is the target.

    `inputs`, `outputs` and `group` name columns, or number them from 1. NaN and None are gaps, and so are the
    codes in `missing`, which are worked out unless given. The result's `account` says what was read.
    """
    if isinstance(targets, str):
        targets, outputs = None, targets
    if split not in (None, "random", "last"):
        raise InputError(tr("The split is “random” or “last”."))
    task = TableTask(
        inputs=inputs,
        outputs=outputs,
        classify=classify,
        split=split,
        group=None if group is None else str(group),
        missing=missing,
        encoding=encoding,
        scaling=scaling,
    )
    table = table_from(data, task)
    if targets is None:
        return _fitted(without_totals(table), task, None)
    answers = table_from(targets, task)
    if len(answers) != len(table):
        message = tr("There are {features:,} rows of features but {targets:,} of targets.")
        raise InputError(message.format(features=len(table), targets=len(answers)))
    width, count = len(table.columns), len(answers.columns)
    names = answers.names if answers.header else ["y"] if count == 1 else [f"y{n + 1}" for n in range(count)]
    whole = replace(table, columns=table.columns + answers.columns, header=(*table.names, *names))
    # Features that are handed over as such are all meant as inputs, but for dates.
    reasons = {
        index: "date"
        for index, column in enumerate(table.columns)
        if column.time == "date" and column.spelt is not None
    }
    reasons = reasons if len(reasons) < width else {}
    reasons |= dict.fromkeys(table.find([] if task.group is None else [task.group]), "group")
    chosen = [i for i in range(width) if i not in reasons] if task.inputs is None else table.find(task.inputs)
    found = dataset_from(whole, Choice(chosen, list(range(width, width + count)), classify, reasons), task)
    return replace(found, named=table.header is not None, table_width=width)


def _fitted(table: Table, task: TableTask, network: Network | None) -> Dataset:
    choice = choose(table, task, network)
    found = replace(dataset_from(table, choice, task), guessed_roles=not (task.inputs or task.outputs))
    spelt = any(table.columns[index].spelt is not None for index in choice.inputs)
    open_to_change = network is None and (choice.left_out or spelt or len(choice.outputs) > 1)
    return replace(found, for_network=partial(_fitted, table, task)) if open_to_change else found


def table_from(data: Any, task: TableTask | None = None) -> Table:
    """`task` says how to read it."""
    task = task or TableTask()
    if isinstance(data, str | os.PathLike):
        return load_table(structs.replace(task, path=os.fspath(data)))
    if isinstance(data, list | tuple) and data and all(isinstance(row, Mapping) for row in data):
        data = {name: [row.get(name) for row in data] for name in dict.fromkeys(chain(*data))}
    elif isinstance(data, np.ndarray) and data.dtype.names:
        data = {name: data[name] for name in data.dtype.names}
    names: list[Any]
    if isinstance(data, Mapping) or hasattr(data, "columns"):
        names = list(data.keys() if isinstance(data, Mapping) else data.columns)
        arrays = [np.atleast_1d(_array(data[name])) for name in names]
    else:
        array = _array(data)
        array = array[:, None] if array.ndim == 1 else array
        arrays, names = list(array.T) if array.ndim == 2 else [], [getattr(data, "name", None)]
    if not arrays or not arrays[0].size or any(array.shape != (len(arrays[0]),) for array in arrays):
        raise InputError(tr("A table needs rows of equal length, and at least one."))
    check_size(len(arrays[0]), len(arrays))
    # Columns that are only counted, as in a data frame made from an array, have no names.
    header = tuple(map(str, names)) if any(isinstance(name, str) and name for name in names) else None
    columns = tuple(_column(array, task.missing or ()) for array in arrays)
    columns = tuple(map(with_counted_dates, header, columns)) if header else columns
    return with_gap_codes(Table(columns, header, np.arange(1, len(arrays[0]) + 1)), task.missing)


def _array(data: Any) -> np.ndarray:
    if isinstance(data, np.ma.MaskedArray):
        data = data.tolist()  # With None for what is masked.
    try:
        return np.array(data, object) if isinstance(data, list | tuple) else np.asarray(data)
    except ValueError as error:
        raise InputError(tr("A table needs rows of equal length, and at least one.")) from error


def _column(array: np.ndarray, missing: Sequence[str]) -> TableColumn:
    if array.dtype.kind in "iuf":
        return number_column(array.astype(np.float64))
    if array.dtype.kind in "Mm":
        array = array.astype(f"{array.dtype.kind}8[us]")  # Finer units would be listed as whole numbers.
    given = array.tolist()
    if set(map(type, given)) <= {int, float, np.float64, type(None)}:
        with suppress(OverflowError):
            return number_column(np.array(given, np.float64))
    cells = pl.Series(
        [None if cell is None else time_text(cell).strip() or None for cell in given], dtype=pl.String
    )
    *_, (column,) = typed_columns([cells], None, missing=missing)
    return column
