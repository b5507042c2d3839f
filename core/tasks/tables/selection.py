"""The chosen columns of a table as rows to learn from, with an account of what was left."""

import numpy as np

from neurodraw.core.messages import InputError, listed, tr
from neurodraw.core.network.model import Network
from neurodraw.core.tasks import checksums
from neurodraw.core.tasks.account import LINES_NAMED, Account, Dropped, GapCode, LeftOut, WildCell
from neurodraw.core.tasks.dataset import Dataset
from neurodraw.core.tasks.model import Column, TableTask
from neurodraw.core.tasks.tables.choosing import Choice, choose, complete_rows
from neurodraw.core.tasks.tables.reading import load_table
from neurodraw.core.tasks.tables.table import Table
from neurodraw.core.tasks.tables.times import time_order
from neurodraw.core.tasks.wild_cells import FARTHEST_TAME, wild

MAX_CATEGORIES = 1000


def table_dataset(task: TableTask, network: Network | None) -> Dataset:
    table = load_table(task)
    return dataset_from(table, choose(table, task, network), task)


def dataset_from(table: Table, choice: Choice, task: TableTask) -> Dataset:
    """Of the task, only its split, group and scaling matter here."""
    _check(table, choice)
    rows = complete_rows(table, choice.inputs + choice.outputs)
    if not rows.any():
        names = [table.names[i] for i in choice.inputs + choice.outputs if table.columns[i].gaps.any()]
        raise InputError(tr("No row is complete: there are gaps in {names}.").format(names=listed(names)))
    features, feature_values = _take(table, choice.inputs, rows, False, choice.as_written)
    targets, target_values = _take(table, choice.outputs, rows, choice.classify)
    if len(classes := targets[0].categories or ()) == 1:
        message = tr("Column “{name}” has the one value “{value}”, so there are no classes to tell apart.")
        raise InputError(message.format(name=targets[0].name, value=classes[0]))
    order = time_order(table)
    return Dataset(
        features,
        targets,
        feature_values,
        target_values,
        noisy=True,
        scaled=task.scaling,
        table_width=len(table.columns),
        named=table.header is not None,
        lines=table.lines[rows],
        groups=None if task.group is None else _groups(table, task.group)[rows],
        times=order[1][rows] if order else None,
        split=task.split,
        account=account_of(table, choice, order[0] if order else None),
    )


def account_of(table: Table, choice: Choice, ordered_by: int | None = None) -> Account:
    used, names = choice.inputs + choice.outputs, table.names
    rows = complete_rows(table, used)
    lines = table.lines if rows.all() else table.lines[rows]
    gaps, codes, cells = [], [], []
    for index in used:
        column, name = table.columns[index], names[index]
        if len(lines) < len(table) and len(holes := table.lines[column.gaps]):
            gaps.append(Dropped("gap", len(holes), tuple(holes[:LINES_NAMED].tolist()), name))
        codes += [GapCode(name, *code) for code in column.codes]
        if not column.is_text and not (choice.classify and index in choice.outputs):
            values = column.values if len(lines) == len(table) else column.values[rows]
            cells += [WildCell(name, int(lines[row]), float(values[row])) for row in _wild_rows(values)]
    unused = sorted(set(range(len(names))) - set(used))
    return Account(
        rows_used=len(lines),
        rows_read=len(table),
        inputs=tuple(names[index] for index in choice.inputs),
        targets=tuple(names[index] for index in choice.outputs),
        sheet=table.sheet,
        encoding=table.encoding,
        left_out=tuple(LeftOut(names[index], choice.left_out.get(index, "not chosen")) for index in unused),
        dropped=(*table.skipped, *sorted(gaps, key=lambda each: -each.count)),
        gap_codes=tuple(codes),
        wild_cells=tuple(cells),
        ordered_by=None if ordered_by is None else names[ordered_by],
    )


def _wild_rows(values: np.ndarray) -> np.ndarray:
    """The first few. A sample spares most long columns the full search."""
    low, high = (values.min(), values.max()) if len(values) else (np.nan, np.nan)
    if not np.isfinite([low, high]).all():
        return np.empty(0, int)
    if len(values) > 10_000:
        sample = np.sort(values[:: len(values) // 1000])
        spread = sample[-100] - sample[100]
        if high - low <= FARTHEST_TAME * spread:
            return np.empty(0, int)
    return np.flatnonzero(wild(values))[:LINES_NAMED]


def _groups(table: Table, name: str) -> np.ndarray:
    """Rows with no group are kept together too, since they may be of one."""
    indices = table.find([name])
    if len(indices) != 1:
        raise InputError(tr("One column names the groups, but “{name}” is not one column.").format(name=name))
    filled = ~table.columns[indices[0]].gaps
    codes, labels = table.categories(indices[0], filled, len(table))
    groups = np.zeros(len(table), np.uint64)
    named = checksums.of_labels(f"{table.names[indices[0]]}={label}" for label in labels)
    groups[filled] = named[codes.astype(np.intp)]
    return groups


def _check(table: Table, choice: Choice) -> None:
    if not choice.inputs or not choice.outputs:
        message = tr("At least one input column and one target are needed. The table has: {names}.")
        raise InputError(message.format(names=listed(table.names)))
    seen = set()
    for index in choice.inputs + choice.outputs:
        if index in seen:
            raise InputError(tr("Column “{name}” is chosen twice.").format(name=table.names[index]))
        seen.add(index)
    for index in choice.outputs:
        column, name = table.columns[index], table.names[index]
        if len(choice.outputs) > 1 and (choice.classify or column.is_text):
            message = tr("Column “{name}” gives classes, so it must be the only target.")
            raise InputError(message.format(name=name))
        if column.labels is not None and len(column.labels) > max(10, (~column.gaps).sum() / 2):
            message = tr("Column “{name}” names the rows and not classes of them. Choose another target.")
            raise InputError(message.format(name=name))


def _take(
    table: Table, indices: list[int], rows: np.ndarray, as_categories: bool, as_written: bool = False
) -> tuple[tuple[Column, ...], np.ndarray]:
    values = np.empty((len(indices), int(rows.sum())))
    columns = []
    for place, index in enumerate(indices):
        labels = None
        column = table.columns[index]
        if as_categories or column.is_text or (as_written and column.spelt is not None):
            values[place], labels = table.categories(index, rows, MAX_CATEGORIES)
        else:
            values[place] = table.numbers(index, rows)
        columns.append(Column(table.names[index], tuple(labels) if labels else None, index + 1))
    return tuple(columns), values.T
