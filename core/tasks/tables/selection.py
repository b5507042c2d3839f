"""Which columns of a table are inputs and targets, and the rows that have them all."""

import re
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from neurodraw.core.messages import InputError, tr
from neurodraw.core.network.model import Network
from neurodraw.core.tasks.coder import listed
from neurodraw.core.tasks.dataset import Dataset
from neurodraw.core.tasks.model import Column, TableTask
from neurodraw.core.tasks.tables.reading import load_table
from neurodraw.core.tasks.tables.table import Table

MAX_CATEGORIES = 1000
MANY_CATEGORIES = 100
SEVERAL_TARGETS = r"(?i)(?:y|out|output|target)[ _]?[0-9]+"


@dataclass(frozen=True)
class Choice:
    inputs: list[int]
    outputs: list[int]
    classify: bool = False


def table_dataset(task: TableTask, network: Network | None) -> Dataset:
    table = load_table(task)
    return dataset_from(table, choose(table, task, network))


def names_rows(table: Table, index: int) -> bool:
    """Whether a column only tells the rows apart, as names, dates and a data frame's index do."""
    column = table.columns[index]
    if column.labels is not None:
        filled = int((~column.gaps).sum())
        return len(column.labels) > min(MANY_CATEGORIES, max(10, filled / 2))
    unnamed = index == 0 and table.header is not None and table.header[0] in ("", "Unnamed: 0", "#")
    return unnamed and len(np.unique(column.values)) == len(table) and not (column.values % 1).any()


def choose(table: Table, task: TableTask, network: Network | None = None) -> Choice:
    """What the task leaves open: the last columns are the targets, and the other useful ones the inputs."""
    inputs = None if task.inputs is None else table.find(task.inputs)
    filled = [index for index, column in enumerate(table.columns) if not column.is_empty]
    useful = [index for index in filled if not names_rows(table, index)]
    wanted = max(len(network.outputs), 1) if network else 1
    if task.outputs is not None:
        outputs = table.find(task.outputs)
    else:
        free = [index for index in filled if index not in (inputs or ())]
        outputs = free[-wanted:]
        if free and (task.classify or table.columns[free[-1]].is_text):
            outputs = free[-1:]
        elif network and wanted > 1 and free and _has_classes(table, free[-1], wanted):
            # Classes by number, if that is what makes the rest of the table fit the network.
            rest = [index for index in useful if index != free[-1]]
            if len(free) < wanted or (inputs is None and _width(table, rest) == len(network.inputs)):
                outputs = free[-1:]
    if inputs is None:
        inputs = [index for index in useful if index not in outputs]
    return Choice(inputs, outputs, task.classify)


def suggest(table: Table) -> Choice:
    """A start for the preview: columns that tell something and that cost few rows, the last as the target."""
    useful = [
        index
        for index, column in enumerate(table.columns)
        if column.gaps.mean() <= 0.2
        and not names_rows(table, index)
        and np.nanmin(column.values) < np.nanmax(column.values)
    ]
    # In X1 … X8, Y1, Y2, the names tell how many targets there are.
    targets = list(takewhile(lambda index: re.fullmatch(SEVERAL_TARGETS, table.names[index]), useful[::-1]))
    count = len(targets) if 0 < len(targets) < len(useful) else 1
    return Choice(useful[:-count], useful[-count:])


def _has_classes(table: Table, index: int, count: int) -> bool:
    column = table.columns[index]
    return len(np.unique(column.values[~column.gaps])) == count


def _width(table: Table, indices: list[int]) -> int:
    labels = [table.columns[index].labels for index in indices]
    return sum(1 if each is None else len(each) for each in labels)


def complete_rows(table: Table, indices: list[int]) -> np.ndarray:
    """A mask of the rows with no gap in these columns."""
    rows = np.ones(len(table), bool)
    for index in indices:
        rows &= ~table.columns[index].gaps
    return rows


def dataset_from(table: Table, choice: Choice) -> Dataset:
    _check(table, choice)
    rows = complete_rows(table, choice.inputs + choice.outputs)
    if not rows.any():
        names = [table.names[i] for i in choice.inputs + choice.outputs if table.columns[i].gaps.any()]
        raise InputError(tr("No row is complete: there are gaps in {names}.").format(names=listed(names)))
    features, feature_values = _take(table, choice.inputs, rows, as_categories=False)
    targets, target_values = _take(table, choice.outputs, rows, choice.classify)
    if len(classes := targets[0].categories or ()) == 1:
        message = tr("Column “{name}” has the one value “{value}”, so there are no classes to tell apart.")
        raise InputError(message.format(name=targets[0].name, value=classes[0]))
    return Dataset(
        features,
        targets,
        feature_values,
        target_values,
        noisy=True,
        scaled=True,
        table_width=len(table.columns),
        named=table.header is not None,
    )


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
    table: Table, indices: list[int], rows: np.ndarray, as_categories: bool
) -> tuple[tuple[Column, ...], np.ndarray]:
    values = np.empty((len(indices), int(rows.sum())))
    columns = []
    for place, index in enumerate(indices):
        labels = None
        if as_categories or table.columns[index].is_text:
            values[place], labels = table.categories(index, rows, MAX_CATEGORIES)
        else:
            values[place] = table.numbers(index, rows)
        columns.append(Column(table.names[index], tuple(labels) if labels else None, index + 1))
    return tuple(columns), values.T
