"""The preview's work on a worker thread, where Polars is imported too. No Qt here."""

from collections.abc import Generator
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from msgspec.structs import replace

from neurodraw.core.messages import InputError, tr
from neurodraw.core.tasks.coder import input_names, listed, output_names
from neurodraw.core.tasks.model import TableTask

if TYPE_CHECKING:
    from neurodraw.core.tasks.tables.table import Table


@dataclass(frozen=True)
class Loaded:
    table: "Table"
    inputs: list[int]
    outputs: list[int]
    kinds: list[str]
    gaps: list[int]


@dataclass(frozen=True)
class Verdict:
    rows: str
    """How many are used, and why the others are not."""
    outcome: str
    """The neurons that this choice needs, or what is wrong with it."""
    usable: bool


def load(task: TableTask) -> Generator[float, None, Loaded]:
    """With the task's own columns if they are there, and else with those that seem the most useful."""
    from neurodraw.core.tasks.tables.choosing import choose
    from neurodraw.core.tasks.tables.reading import load_steps

    table = yield from load_steps(task)
    choice = choose(table, TableTask())
    if task.inputs or task.outputs:
        with suppress(InputError):
            choice = choose(table, task)
    kinds = [_kind(table, index) for index in range(len(table.columns))]
    return Loaded(table, choice.inputs, choice.outputs, kinds, [int(c.gaps.sum()) for c in table.columns])


def _kind(table: "Table", index: int) -> str:
    column = table.columns[index]
    if column.labels is not None:
        return tr("text, values: {count:,}").format(count=len(column.labels))
    if len(column.odd_rows):
        return tr("number, faults: {count:,}").format(count=len(column.odd_rows))
    return tr("empty") if column.is_empty else tr("number")


def judge(loaded: Loaded, inputs: list[int], outputs: list[int], classify: bool) -> Verdict:
    from neurodraw.core.tasks.tables.choosing import Choice, complete_rows
    from neurodraw.core.tasks.tables.selection import dataset_from

    table = loaded.table
    used = int(complete_rows(table, inputs + outputs).sum())
    rows = tr("Rows used: {used:,} of {total:,}.").format(used=used, total=len(table))
    if used < len(table):
        holed = sorted(
            (index for index in inputs + outputs if loaded.gaps[index]), key=lambda i: -loaded.gaps[i]
        )
        rows = tr("Rows used: {used:,} of {total:,}. Left out: {dropped:,}, for gaps in {columns}").format(
            used=used,
            total=len(table),
            dropped=len(table) - used,
            columns=listed(
                [f"{listed([table.names[index]], longest=28)} ({loaded.gaps[index]:,})" for index in holed], 4
            ),
        )
    if not inputs or not outputs:
        return Verdict(rows, tr("Tick at least one input and one target."), usable=False)
    try:
        encoding = dataset_from(table, Choice(inputs, outputs, classify), TableTask()).encoding
    except InputError as error:
        return Verdict(rows, str(error), usable=False)
    needs = tr("Input neurons needed: {inputs}. Output neurons: {outputs}.")
    if encoding.classes:
        needs = tr("Input neurons needed: {inputs}. Output neurons: {outputs}, for the classes {classes}")
    counts = {"inputs": len(input_names(encoding)), "outputs": len(output_names(encoding))}
    return Verdict(rows, needs.format(classes=listed(encoding.classes or (), 5), **counts), usable=True)


def chosen_task(task: TableTask, table: "Table", inputs: list[int], outputs: list[int]) -> TableTask:
    def words(indices: list[int]) -> tuple[str, ...]:
        return tuple(table.names[index] if table.header else str(index + 1) for index in indices)

    return replace(task, inputs=words(inputs), outputs=words(outputs), sheet=table.sheet)
