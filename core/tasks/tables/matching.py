"""Finding a trained network's features in a new table."""

from contextlib import suppress

import numpy as np
from msgspec.structs import replace

from neurodraw.core.messages import InputError, listed, tr
from neurodraw.core.tasks.dataset import number_text
from neurodraw.core.tasks.model import Column, Encoding, TableTask
from neurodraw.core.tasks.tables.choosing import useless_columns
from neurodraw.core.tasks.tables.reading import load_table
from neurodraw.core.tasks.tables.selection import MAX_CATEGORIES
from neurodraw.core.tasks.tables.table import Table
from neurodraw.core.tasks.tokens import name_key


def table_for(task: TableTask, encoding: Encoding) -> Table:
    """In a table of nothing but words, only the encoding can tell a header from a row."""
    table = load_table(task)
    _require_clear_commas(task, table, encoding)
    if task.header is not None or not all(column.is_text for column in table.columns):
        return table
    first = {name_key(cell) for cell in table.header or [column.cell(0) for column in table.columns]}
    header = all(name_key(column.name) in first for column in encoding.features)
    known = {name_key(value) for column in encoding.features for value in column.categories or ()}
    return load_table(replace(task, header=header)) if header or first & known else table


def _require_clear_commas(task: TableTask, table: Table, encoding: Encoding) -> None:
    """To a network of one feature, a line 0,5 is either a half, or the feature and its target."""
    trained_on_pairs = encoding.table_width == 2 and not encoding.named
    if (
        task.decimal
        or table.header
        or trained_on_pairs
        or (len(encoding.features), len(table.columns)) != (1, 2)
    ):
        return
    whole = not any(column.is_text or np.nansum(column.values % 1) for column in table.columns)
    if whole and len(load_table(replace(task, decimal=",")).columns) == 1:
        message = tr("A row such as 1,5 may be one number or two. Choose the decimal mark.")
        raise InputError(message + " (--decimal)")


def features_in(table: Table, encoding: Encoding) -> np.ndarray:
    """[row, feature] for every row, with a category as its index and NaN for a gap."""
    features = np.full((len(encoding.features), len(table)), np.nan)
    for values, column, index in zip(features, encoding.features, _places(table, encoding), strict=True):
        rows = ~table.columns[index].gaps
        values[rows] = (
            _categories(table, index, rows, column) if column.categories else table.numbers(index, rows)
        )
    if not table.codes_given:
        names = [column.name for column in encoding.features]
        for name, code in encoding.gap_codes:
            if name in names and not encoding.features[names.index(name)].categories:
                values = features[names.index(name)]
                values[values == code] = np.nan
    return features.T


def _places(table: Table, encoding: Encoding) -> list[int]:
    """By name; by position if the table or the network has no names, and none speaks against it."""
    if table.header is None:
        return _positions(table, encoding)
    found = [table.named(column.name) for column in encoding.features]
    if None not in found and len(set(found)) == len(found):
        return [index for index in found if index is not None]
    if not encoding.named:
        places = _positions(table, encoding)
        targets = (
            [table.named(column.name) for column in encoding.targets]
            if len(places) < len(table.columns)
            else []
        )
        if all(
            index in (None, place) and place not in targets
            for index, place in zip(found, places, strict=True)
        ):
            return places
    missing = [column.name for column, index in zip(encoding.features, found, strict=True) if index is None]
    message = tr("The table lacks columns that the network needs: {missing}. It has: {names}.")
    raise InputError(message.format(missing=listed(missing), names=listed(table.names)))


def _positions(table: Table, encoding: Encoding) -> list[int]:
    features, width = encoding.features, len(table.columns)
    places = list(range(width))
    if (
        table.header
        and not table.header[0]
        and useless_columns(table).get(0) in ("counter", "names", "date")
        and width != len(features)
    ):
        del places[0]
    numbers = [column.number or 0 for column in features]
    if len(places) == encoding.table_width and 0 < min(numbers) <= max(numbers) <= len(places):
        return [places[number - 1] for number in numbers]
    if len(places) == len(features) or (
        not any(numbers) and len(places) == len(features) + len(encoding.targets)
    ):
        return places[: len(features)]
    message = tr("The network needs this many columns: {needed} ({names}). The table has {found}.")
    names = listed([column.name for column in features])
    raise InputError(message.format(needed=len(features), names=names, found=width))


def _categories(table: Table, index: int, rows: np.ndarray, column: Column) -> np.ndarray:
    codes, labels = table.categories(index, rows, MAX_CATEGORIES)
    exact = {name_key(value): place for place, value in enumerate(column.categories or ())}
    known = {_as_number(key): place for key, place in exact.items()} | exact
    places = [known.get(name_key(label), known.get(_as_number(label), -1)) for label in labels]
    if -1 in places:
        unknown = places.index(-1)
        message = tr("Row {row}, column “{name}”: the network has never seen “{value}”. It knows: {known}.")
        raise InputError(
            message.format(
                row=table.lines[rows][np.argmax(codes == unknown)],
                name=table.names[index],
                value=labels[unknown][:60],
                known=listed(column.categories or ()),
            )
        )
    return np.array(places, np.float64)[codes]


def _as_number(label: str) -> str:
    """The category 01 reads as the number 1 in a table that happens to hold none of its wordy fellows."""
    with suppress(ValueError):
        return number_text(float(label))
    return label
