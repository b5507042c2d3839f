"""The columns that weights were offered and do without, as after a design. They still tell rows apart."""

from contextlib import suppress
from dataclasses import dataclass
from dataclasses import replace as changed

import numpy as np
from msgspec.structs import replace

from neurodraw.core.messages import InputError
from neurodraw.core.tasks.dataset import Dataset
from neurodraw.core.tasks.holdout import Holdout, hold_out
from neurodraw.core.tasks.model import Column, Seen, TableTask, Task
from neurodraw.core.tasks.prepare import Prepared, Rows, dataset_of
from neurodraw.core.tasks.seen_rows import rows_of_spared_groups, rows_seen


@dataclass(frozen=True, eq=False)
class Offered:
    data: Dataset
    """With all the columns, and so without the rows that have a gap in a dismissed one."""
    rows: np.ndarray
    """Their places among those of the network's own dataset."""
    lately: bool
    """The latest training had all these columns."""

    def widened(self, prepared: Prepared) -> Dataset:
        """All the rows of `prepared` with all the columns. A gap takes the usual value in training."""
        data, offered, train = prepared.data, self.data, prepared.holdout.train[self.rows]
        usual = list(map(_usual, offered.features, offered.feature_values[train].T))
        values, own = np.tile(usual, (len(data), 1)), {each.name: i for i, each in enumerate(data.features)}
        values[self.rows] = offered.feature_values
        columns = list(offered.features)
        for place, column in enumerate(offered.features):
            if (kept := own.get(column.name)) is not None:
                columns[place], values[:, place] = data.features[kept], data.feature_values[:, kept]
        return changed(data, features=tuple(columns), feature_values=values)


def _usual(column: Column, values: np.ndarray) -> float:
    return float(np.bincount(values.astype(int)).argmax() if column.categories else values.mean())


def offered_with(prepared: Prepared, task: Task | Dataset) -> Offered | None:
    """None unless some columns were dismissed and `task` still has them."""
    data = prepared.data
    names = _widest(prepared.record, data)
    if not names:
        return None
    with suppress(InputError):
        if isinstance(task, TableTask):
            task = replace(task, inputs=names, outputs=tuple(column.name for column in data.targets))
            task = dataset_of(replace(task, classify=data.encoding.classes is not None), None, 0)
        if isinstance(task, Dataset) and {column.name for column in task.features} == set(names):
            rows = np.flatnonzero(np.isin(data.line_numbers, task.line_numbers))
            if np.array_equal(data.line_numbers[rows], task.line_numbers):
                task = changed(task, targets=data.targets, target_values=data.target_values[rows])
                return Offered(task, rows, lately=names == _widest(prepared.record[-1:], data))
    return None


def _widest(record: Seen, data: Dataset) -> tuple[str, ...]:
    """The most features, beyond those of `data`, from which its targets were learnt."""
    features, targets = {each.name for each in data.features}, tuple(each.name for each in data.targets)
    found = (entry.columns[: -len(targets)] for entry in record if entry.columns[-len(targets) :] == targets)
    return max((names for names in found if features < set(names)), key=len, default=())


def split_as_offered(prepared: Prepared, offered: Offered, test_fraction: float, seed: int) -> Prepared:
    """With the test rows that all the columns give. By fewer, many would pass for copies of seen rows."""
    data, record = prepared.data, prepared.record
    known = rows_seen(offered.data, record)
    whole = hold_out(offered.data, test_fraction, seed, known, rows_of_spared_groups(offered.data, record))
    seen, test = prepared.seen.copy(), np.zeros(len(data), bool)
    seen[offered.rows], test[offered.rows] = known, whole.test
    train = ~_set_aside(data, test)
    train[offered.rows] = whole.train
    rows = (Rows(data.feature_values[mask], data.target_values[mask]) for mask in (train, test))
    holdout = Holdout(train, test, whole.rule)
    return changed(prepared, train=next(rows), test=next(rows), holdout=holdout, seen=seen)


def _set_aside(data: Dataset, test: np.ndarray) -> np.ndarray:
    """A mask of the rows of the test rows' groups, or of their time and later."""
    if data.groups is not None:
        return np.isin(data.groups, data.groups[test])
    times = np.arange(len(data), dtype=float) if data.times is None else data.times.astype(float)
    return times >= times[test].min(initial=np.inf) if data.tests_last_rows else test
