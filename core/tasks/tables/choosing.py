"""Which columns of a table are inputs and targets, where the task leaves that open."""

import re
from dataclasses import dataclass, field, replace
from itertools import combinations, takewhile

import numpy as np

from neurodraw.core.network.model import Network
from neurodraw.core.tasks.model import TableTask
from neurodraw.core.tasks.tables.table import Table, TableColumn
from neurodraw.core.tasks.tables.times import time_order

FEW_CLASSES, MANY_CATEGORIES = 10, 100
# Words with more gaps than the first share are remarks. An input may cost the second share of the rows.
MOSTLY, MOST_GAPS = 0.5, 0.2
FEWEST_ROWS_TO_JUDGE = 5
SAMPLE = 2000
SEVERAL_TARGETS = r"(?i)(?:y|out|output|target)[ _]?[0-9]+"
INDEX_NAMES = ("", "Unnamed: 0", "#")
ID_NAME = r"(?i:(?:.*[ _.])?id|no\.?|nr\.?|index|row|№.*)|.*[a-z]I[dD]"
# Columns left out for these reasons come back, in this order, if the network has neurons for them.
RETURNING = ("constant", "counter", "sparse", "date", "names", "identifiers")
MOST_ROWS_OF_AN_IDENTIFIER = 20


@dataclass(frozen=True)
class Choice:
    inputs: list[int]
    outputs: list[int]
    classify: bool = False
    left_out: dict[int, str] = field(default_factory=dict)
    """Why a column is of no use by default: a key of the account's COLUMN_REASONS."""
    as_written: bool = False
    """The network has a neuron for each date, or for each value such as "5 kg"."""


def choose(table: Table, task: TableTask, network: Network | None = None) -> Choice:
    """The last useful columns are the targets and the other useful ones the inputs, as suits the network."""
    reasons = useless_columns(table)
    if task.group is not None:
        reasons |= dict.fromkeys(table.find([task.group]), "group")
    plain = _choice(table, task, network, reasons, ())
    if network is None:
        return plain
    present = [reason for reason in RETURNING if reason in plain.left_out.values()]
    if any(neuron.formula for neuron in network.inputs):
        # Formulas may use any number of columns, so nothing can be told from a count of neurons.
        return _choice(table, task, network, reasons, ("constant", "counter"))
    for size in range(len(present) + 1):
        for back in combinations(present, size):
            choice = _choice(table, task, network, reasons, back) if back else plain
            ways = [choice, replace(choice, as_written=True)]
            for way in ways if any(table.columns[i].spelt is not None for i in choice.inputs) else ways[:1]:
                if _width(table, way) == len(network.inputs):
                    return way
    return plain


def useless_columns(table: Table) -> dict[int, str]:
    dated = any(column.time == "date" for column in table.columns)
    order = time_order(table) if not dated else None
    reasons = {}
    for index, column in enumerate(table.columns):
        if column.is_empty:
            reasons[index] = "empty"
        # A time that neither orders the table nor stands beside a date is a measured duration.
        elif column.time == "date" or (
            column.time and (_beside_date(table, index) or (order and order[0] == index))
        ):
            reasons[index] = "date"
        elif is_index(table, index):
            reasons[index] = "counter"
        elif _is_free_text(column):
            reasons[index] = "names"
        elif _identifies_groups(table, index):
            reasons[index] = "identifiers"
        elif len(table) < FEWEST_ROWS_TO_JUDGE:
            continue
        elif column.gaps.mean() > MOSTLY:
            reasons[index] = "sparse"
        elif np.fmin.reduce(column.values) == np.fmax.reduce(column.values) and not len(column.odd_rows):
            reasons[index] = "constant"
    return reasons


def _beside_date(table: Table, index: int) -> bool:
    return index > 0 and table.columns[index - 1].time == "date"


def is_index(table: Table, index: int) -> bool:
    """Whole numbers, no two alike, under no name or one such as ID."""
    if table.header is None:
        return False
    name = table.header[index]
    unnamed = index == 0 and name in INDEX_NAMES
    named = len(table) >= FEWEST_ROWS_TO_JUDGE and re.fullmatch(ID_NAME, name) is not None
    return (unnamed or named) and _all_differ(table.columns[index])


def _identifies_groups(table: Table, index: int) -> bool:
    """Many values with a few rows each, such as patients: P001, P002, …, or under a name such as ID."""
    column = table.columns[index]
    named = table.header is not None and re.fullmatch(ID_NAME, table.header[index]) is not None
    if column.labels is not None:
        count, prefixes = len(column.labels), column.labels.str.extract(r"^(\D+)[0-9]+$")
        named = named or (not prefixes.has_nulls() and prefixes.n_unique() == 1)
    else:
        values = np.unique(column.values[~column.gaps]) if named else np.empty(0)
        count = len(values) if (values == np.rint(values)).all() else 0
    return named and count > FEW_CLASSES and len(table) <= MOST_ROWS_OF_AN_IDENTIFIER * count


def _all_differ(column: TableColumn) -> bool:
    """Whether the column holds whole numbers, no two alike."""
    if column.is_text or column.time:
        return False
    return all(
        bool(
            np.isfinite(values).all() and (values == np.rint(values)).all() and np.diff(np.sort(values)).all()
        )
        for values in (column.values[:100], column.values)
    )


def _is_free_text(column: TableColumn) -> bool:
    """Names hardly repeat. Remarks may, as "ok" does, but most of them are phrases written once."""
    if column.labels is None:
        return False
    counts = np.bincount(column.values[~column.gaps].astype(int))
    filled, once = int(counts.sum()), counts == 1
    if len(counts) > max(FEW_CLASSES, filled / 2) or FEWEST_ROWS_TO_JUDGE < filled == len(counts):
        return True
    phrases = int(column.labels.filter(once).str.contains(" ", literal=True).sum())
    return filled >= 10 and phrases >= 3 and 2 * phrases > len(counts)


def _choice(
    table: Table, task: TableTask, network: Network | None, reasons: dict[int, str], back: tuple[str, ...]
) -> Choice:
    reasons, everything = dict(reasons), range(len(table.columns))
    inputs = None if task.inputs is None else table.find(task.inputs)
    if task.outputs is not None:
        outputs = table.find(task.outputs)
    else:
        free = [i for i in everything if i not in (inputs or ()) and reasons.get(i) not in ("empty", "group")]
        # A target may well have been measured in few rows, but words in few rows are remarks.
        likely = [
            i
            for i in free
            if reasons.get(i) in (None, *{"constant"} & {*back})
            or (reasons[i] == "sparse" and not table.columns[i].is_text)
            or (i == free[-1] and _could_be_classes(table.columns[i], reasons[i], network))
        ]
        # Of two columns the second is the target, whatever it looks like.
        first = inputs is None and likely == free[:1]
        outputs = _targets(table, task, network, free if first or not likely else likely, reasons)
    if inputs is None:
        others = [index for index in everything if index not in outputs]
        answered = complete_rows(table, outputs)
        for index in others:
            column = table.columns[index]
            if reasons.get(index) in (None, "sparse") and column.gaps.any():
                reasons.pop(index, None)
                cost, rows = column.gaps[answered].sum(), answered.sum()
                if rows >= FEWEST_ROWS_TO_JUDGE and cost > rows * (MOST_GAPS if rows >= 20 else MOSTLY):
                    reasons[index] = "sparse"
            if column.labels is not None and len(column.labels) > MANY_CATEGORIES:
                reasons.setdefault(index, "names")
        useful = [index for index in others if index not in reasons]
        reasons |= {index: "counter" for index in useful[:1] if _only_counts(table, index, useful, outputs)}
        inputs = [index for index in others if reasons.get(index) in (None, *back)]
        others = [
            i for i in others if (labels := table.columns[i].labels) is None or len(labels) <= FEW_CLASSES
        ]
        for last_resort in ("counter", "date", "sparse", "constant", "names", "identifiers"):
            inputs = inputs or [index for index in others if reasons.get(index) == last_resort]
    used = {*inputs, *outputs}
    return Choice(inputs, outputs, task.classify, {i: why for i, why in reasons.items() if i not in used})


def _could_be_classes(column: TableColumn, reason: str, network: Network | None) -> bool:
    """Words that pass for remarks may be classes: ten digits on a display have one row each."""
    if column.labels is None or len(column.labels) < 2:
        return False
    words = len(column.labels) <= FEW_CLASSES and not column.labels.str.contains(" ", literal=True).any()
    return (reason == "names" and words) or (
        network is not None and len(network.outputs) == len(column.labels) > 2
    )


def _targets(
    table: Table, task: TableTask, network: Network | None, free: list[int], reasons: dict[int, str]
) -> list[int]:
    if not free or task.classify or table.columns[free[-1]].is_text:
        return free[-1:]
    if network is None:
        # In X1 … X8, Y1, Y2, the names tell how many targets there are.
        named = list(takewhile(lambda index: re.fullmatch(SEVERAL_TARGETS, table.names[index]), free[::-1]))
        return named[::-1] if 0 < len(named) < len(free) + (task.inputs is not None) else free[-1:]
    wanted = max(len(network.outputs), 1)
    last, outputs = table.columns[free[-1]], free[-wanted:]
    if wanted == 1 or len(np.unique(last.values[~last.gaps])) != wanted:
        return outputs
    # The last column has a value for each output. They are classes if the rest of the table then fits.
    if task.inputs is None:
        rest = [index for index in range(free[-1]) if index not in reasons]
        counted = rest[1:] if rest and _only_counts(table, rest[0], rest, free[-1:]) else rest
        spare = [i for i in range(free[-1]) if reasons.get(i) in (None, *RETURNING[:3])]
        classes = len(network.inputs) in (_width(table, Choice(each, [])) for each in (rest, counted, spare))
    else:
        apart = outputs[-1] - outputs[0] >= wanted
        classes = apart or any(_all_differ(table.columns[index]) for index in outputs[:-1])
    return free[-1:] if classes or len(free) < wanted else outputs


def _only_counts(table: Table, index: int, inputs: list[int], outputs: list[int]) -> bool:
    """Whether a first column of 1, 2, 3, … only numbers the rows, and is not the x of a curve."""
    column = table.columns[index]
    if len(inputs) < 2 or len(table) < 10 or index > 1 or not outputs or not _all_differ(column):
        return False
    # Rows may have been sorted, and a few deleted.
    if np.ptp(column.values) >= 1.25 * len(table):
        return False
    if any(table.columns[target].is_text for target in outputs):
        return True
    others = [i for i in inputs if i != index and not table.columns[i].is_text][:20]
    rows = np.argsort(column.values)[:: len(table) // SAMPLE + 1]
    values = np.column_stack([table.columns[i].values[rows] for i in others + outputs])
    values = values[(np.abs(values) < 1e100).all(axis=1)]
    if len(values) < 10:
        return False
    values = (values - values.mean(axis=0)) / (values.std(axis=0) + 1e-300)
    known = np.column_stack([np.ones(len(values)), values[:, : len(others)]])
    return not any(_follows_rows(target, known) for target in values.T[len(others) :])


def _follows_rows(target: np.ndarray, known: np.ndarray) -> bool:
    """Whether the target, or what other columns leave unexplained of it, drifts or waves down the rows."""
    unexplained = target - known @ np.linalg.lstsq(known, target, rcond=None)[0]
    if len(np.unique(target)) <= 3:
        return False  # Numbered classes, by which the table may be sorted.
    place = np.linspace(-1, 1, len(target))
    for values in (target, unexplained) if unexplained.std() > 1e-9 else (target,):
        for pattern in (place, np.roll(values, 1)):
            if np.corrcoef(values, pattern)[0, 1] ** 2 > min(0.6, 9 / len(values)):
                return True
    return False


def _width(table: Table, choice: Choice) -> int:
    """How many input neurons the choice needs."""
    rows, width = complete_rows(table, choice.inputs + choice.outputs), 0
    for index in choice.inputs:
        column = table.columns[index]
        if column.is_text:
            width += int(np.count_nonzero(np.bincount(column.values[rows].astype(int))))
        else:
            width += (
                len(np.unique(column.values[rows])) if choice.as_written and column.spelt is not None else 1
            )
    return width


def complete_rows(table: Table, indices: list[int]) -> np.ndarray:
    """A mask of the rows with no gap in these columns."""
    rows = np.ones(len(table), bool)
    for index in indices:
        rows &= ~table.columns[index].gaps
    return rows
