"""A table's preview. Polars is imported only by this work, which is for a worker thread."""

from collections.abc import Callable, Collection, Generator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from msgspec.structs import replace

from neurodraw.core.messages import InputError, listed, tr
from neurodraw.core.network.model import Network
from neurodraw.core.tasks.model import TableTask
from neurodraw.core.tasks.port_coding import input_names, output_names

if TYPE_CHECKING:
    import numpy as np

    from neurodraw.core.tasks.tables.table import Table

TestLines = Callable[[TableTask], "np.ndarray"]
"""The lines of the file that would be test rows under a task."""


@dataclass(frozen=True)
class Loaded:
    table: "Table"
    inputs: list[int]
    outputs: list[int]
    kinds: list[str]
    gaps: list[int]
    left_out: dict[int, str]
    """Why a column is of no use by default."""
    group: str | None


@dataclass(frozen=True)
class Verdict:
    account: list[str]
    """What is read and what is left out, as the commands say it."""
    outcome: str
    """The neurons that this choice needs, or what is wrong with it."""
    usable: bool
    test_lines: Collection[int] = field(default_factory=frozenset)


def load(task: TableTask, network: Network | None = None) -> Generator[float, None, Loaded]:
    """With the task's own columns if they are there, and else with those that seem the most useful."""
    from neurodraw.core.tasks.tables.choosing import choose
    from neurodraw.core.tasks.tables.reading import load_steps

    table = yield from load_steps(task)
    choice = choose(table, TableTask())
    reasons, group = choice.left_out, None
    with suppress(InputError):
        if task.inputs or task.outputs or task.group:
            choice = choose(table, task)
        elif network and len(network.outputs) > 1:
            # The drawing may be left from another task, so it counts only if it fits these columns.
            drawn = choose(table, task, network)
            same_columns = {*drawn.inputs, *drawn.outputs} == {*choice.inputs, *choice.outputs}
            choice = drawn if same_columns and len(drawn.inputs) == len(network.inputs) else choice
        group = table.names[table.find([task.group])[0]] if task.group else None
    kinds = [_kind(table, index) for index in range(len(table.columns))]
    gaps = [int(column.gaps.sum()) for column in table.columns]
    return Loaded(table, choice.inputs, choice.outputs, kinds, gaps, reasons, group)


def _kind(table: "Table", index: int) -> str:
    column = table.columns[index]
    if column.labels is not None:
        return tr("text, values: {count:,}").format(count=len(column.labels))
    if column.time:
        return tr("date") if column.time == "date" else tr("time")
    if len(column.odd_rows):
        return tr("number, faults: {count:,}").format(count=len(column.odd_rows))
    return tr("empty") if column.is_empty else tr("number")


def judge(
    loaded: Loaded, inputs: list[int], outputs: list[int], task: TableTask, test_lines: TestLines | None
) -> Verdict:
    from neurodraw.core.tasks.tables.choosing import Choice
    from neurodraw.core.tasks.tables.selection import account_of, dataset_from

    table = loaded.table
    grouped = dict.fromkeys(table.find([task.group] if task.group else []), "group")
    choice = Choice(inputs, outputs, task.classify, loaded.left_out | grouped)
    try:
        if not inputs or not outputs:
            raise InputError(tr("Tick at least one input and one target."))
        data = dataset_from(table, choice, task)
    except InputError as error:
        return Verdict(account_of(table, choice).sentences(), str(error), usable=False)
    assert data.account
    encoding, account, tested = data.encoding, data.account.sentences(), frozenset[int]()
    with suppress(InputError):
        if test_lines and len(lines := test_lines(task)):
            tested = frozenset(lines.tolist())
            account[0] += " " + tr("Test rows, marked “test”: {count:,}.").format(count=len(lines))
    needs = tr("Input neurons needed: {inputs}. Output neurons: {outputs}.")
    if encoding.classes:
        needs = tr("Input neurons needed: {inputs}. Output neurons: {outputs}, for the classes {classes}")
    counts = {"inputs": len(input_names(encoding)), "outputs": len(output_names(encoding))}
    return Verdict(account, needs.format(classes=listed(encoding.classes or (), 5), **counts), True, tested)


def chosen_task(task: TableTask, table: "Table", inputs: list[int], outputs: list[int]) -> TableTask:
    def words(indices: list[int]) -> tuple[str, ...]:
        return tuple(table.names[index] if table.header else str(index + 1) for index in indices)

    return replace(task, inputs=words(inputs), outputs=words(outputs), sheet=table.sheet)
