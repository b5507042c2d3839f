"""Tables from Python: arrays, lists of rows, dictionaries of columns, data frames, and paths."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
import polars as pl

from neurodraw.core.messages import InputError, tr
from neurodraw.core.tasks.dataset import Dataset
from neurodraw.core.tasks.model import TableTask
from neurodraw.core.tasks.tables.cells import typed_columns
from neurodraw.core.tasks.tables.reading import load_table
from neurodraw.core.tasks.tables.selection import Choice, choose, dataset_from
from neurodraw.core.tasks.tables.table import Table, TableColumn, check_size


def dataset(
    data: Any,
    targets: Any = None,
    *,
    inputs: Any = None,
    outputs: Any = None,
    classify: bool = False,
) -> Dataset:
    """Rows to train on: features and targets apart, or one table whose last column is the target.

    `inputs` and `outputs` choose columns by name or by number from 1. NaN and None are gaps.
    """
    if isinstance(targets, str):
        targets, outputs = None, targets
    table, task = table_from(data), TableTask(inputs=inputs, outputs=outputs, classify=classify)
    if targets is None:
        return dataset_from(table, choose(table, task))
    answers = table_from(targets)
    if len(answers) != len(table):
        message = tr("There are {features:,} rows of features but {targets:,} of targets.")
        raise InputError(message.format(features=len(table), targets=len(answers)))
    width, count = len(table.columns), len(answers.columns)
    names = answers.names if answers.header else ["y"] if count == 1 else [f"y{n + 1}" for n in range(count)]
    whole = Table(table.columns + answers.columns, (*table.names, *names), table.lines)
    chosen = list(range(width)) if task.inputs is None else table.find(task.inputs)
    found = dataset_from(whole, Choice(chosen, list(range(width, width + count)), classify))
    return replace(found, named=table.header is not None, table_width=width)


def table_from(data: Any) -> Table:
    if isinstance(data, str | os.PathLike):
        return load_table(TableTask(os.fspath(data)))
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
    return Table(tuple(map(_column, arrays)), header, np.arange(1, len(arrays[0]) + 1))


def _array(data: Any) -> np.ndarray:
    if isinstance(data, np.ma.MaskedArray):
        data = data.tolist()  # With None for what is masked.
    return np.array(data, object) if isinstance(data, list | tuple) else np.asarray(data)


def _column(array: np.ndarray) -> TableColumn:
    if array.dtype.kind in "iuf":
        return TableColumn(array.astype(np.float64))
    given = array.tolist()
    if set(map(type, given)) <= {int, float, np.float64, type(None)}:
        with suppress(OverflowError):
            return TableColumn(np.array(given, np.float64))
    cells = pl.Series(
        [None if cell is None else str(cell).strip() or None for cell in given], dtype=pl.String
    )
    *_, (column,) = typed_columns([cells], None)
    return column
