"""The rows that a network saved in format version 1 was trained on, worked out from its seed."""

import math
from collections.abc import Iterator

import numpy as np

from neurodraw.core.tasks.dataset import Dataset
from neurodraw.core.tasks.holdout import FEWEST_ROWS_TO_SPLIT, random_units
from neurodraw.core.tasks.model import FirstSplit, Seen, TableTask, Task
from neurodraw.core.tasks.ports import aligned
from neurodraw.core.tasks.seen_rows import entry_for


def entries_if_trained_on(data: Dataset, task: Task | Dataset, split: FirstSplit) -> Seen:
    """Empty unless the saved scaling is that of the training rows which the seed gives in this task."""
    if (train := _training_rows(data, split)) is not None:
        return (entry_for(data, train),)
    for former in _as_once_read(data, task) if isinstance(task, TableTask) else ():
        if (train := _training_rows(former, split)) is not None:
            assert data.lines is not None and former.lines is not None
            return entry_for(former, train), entry_for(data, np.isin(data.lines, former.lines[train]))
    return ()


def _as_once_read(data: Dataset, task: TableTask) -> Iterator[Dataset]:
    """Version 1 took codes such as −999 for measurements, and most totals for data."""
    from neurodraw.core.tasks.tables.choosing import Choice  # Polars is slow to import.
    from neurodraw.core.tasks.tables.reading import table_as_written
    from neurodraw.core.tasks.tables.selection import dataset_from
    from neurodraw.core.tasks.tables.totals import without_totals

    assert data.account
    if not (data.account.gap_codes or data.account.dropped):
        return
    inputs, outputs = (
        [(column.number or 1) - 1 for column in part] for part in (data.features, data.targets)
    )
    choice, whole = Choice(inputs, outputs, data.encoding.classes is not None), table_as_written(task)
    for table in (whole, without_totals(whole)):
        yield aligned(dataset_from(table, choice, task), data.encoding, keep_categories=True)


def _training_rows(data: Dataset, split: FirstSplit) -> np.ndarray | None:
    train = np.ones(len(data), bool)
    if len(data) >= FEWEST_ROWS_TO_SPLIT:
        train = ~random_units(data, np.arange(len(data)), ~train, split.test_fraction, split.seed)
    places = {column.name: place for place, column in enumerate(data.columns)}
    for name, mean in split.means.items():
        if name not in places:
            return None
        values = data.values(places[name])[train]
        if not math.isclose(values.mean(), mean, rel_tol=0, abs_tol=1e-13 * np.abs(values).max()):
            return None
    return train
