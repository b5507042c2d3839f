"""Reading a table by the columns that a network already has."""

from contextlib import suppress

from msgspec.structs import replace

from neurodraw.core.messages import InputError
from neurodraw.core.network.binding import bound
from neurodraw.core.network.model import Network
from neurodraw.core.tasks.model import Column, Encoding, TableTask
from neurodraw.core.tasks.ports import aligned, require_columns, slots
from neurodraw.core.tasks.tables.reading import load_table
from neurodraw.core.tasks.tables.selection import table_dataset
from neurodraw.core.tasks.tables.table import Table


def with_kept_columns(
    task: TableTask, network: Network, known: Encoding, required: bool = False
) -> TableTask:
    """What the task leaves open is taken from `known`. If `required`, a table without those is refused."""
    table = load_table(task)
    inputs, outputs = (None if given is None else table.find(given) for given in (task.inputs, task.outputs))
    features, targets = (_found(table, columns, known) for columns in (known.features, known.targets))
    sought = features * (inputs is None) + targets * (outputs is None)
    if missing := [column.name for column, place in sought if place is None]:
        by_place = table.header is None and len(table.columns) == len(features + targets)
        if required and known.named and not by_place:
            require_columns(missing, table.names)
        return task
    kept_inputs, kept_outputs = ([p for _, p in found if p is not None] for found in (features, targets))
    fits = known.classes or len(kept_outputs) == len(network.outputs)
    if outputs is None and fits and not set(kept_outputs) & set(inputs or ()):
        outputs, task = kept_outputs, replace(task, outputs=_names(table, kept_outputs))
    if outputs == kept_outputs and known.classes and (required or len(network.outputs) > 1):
        task = replace(task, classify=True)
    # An input that was added since, or one that is now the target, leaves the choice to the table.
    added = len(bound(network, "input")) > len(slots(known.features))
    if inputs is None and outputs is not None and not set(kept_inputs) & set(outputs):
        kept = replace(task, inputs=_names(table, kept_inputs))
        return kept if not added or _fills(kept, network, known) else task
    return task


def _fills(task: TableTask, network: Network, known: Encoding) -> bool:
    """Whether new categories give the added inputs something to hold."""
    with suppress(InputError):
        data = aligned(table_dataset(task, network), known, keep_categories=True)
        return len(slots(data.features)) >= len(bound(network, "input"))
    return False


def _found(table: Table, columns: tuple[Column, ...], known: Encoding) -> list[tuple[Column, int | None]]:
    """By name, or by number where one side has no names and the table is as wide as it was."""
    numbered = all(column.number and column.number <= len(table.columns) for column in columns)
    if numbered and (table.header is None or not known.named) and len(table.columns) == known.table_width:
        return [(column, (column.number or 1) - 1) for column in columns]
    return [(column, table.named(column.name)) for column in columns]


def _names(table: Table, places: list[int]) -> tuple[str, ...]:
    return tuple(table.names[place] for place in places)
