"""A network's answers beside the true values of any table."""

from typing import Any

import numpy as np
from msgspec.structs import replace

from neurodraw.core.judging.scores import Answered
from neurodraw.core.messages import InputError, tr
from neurodraw.core.pipeline.prediction import Predictor
from neurodraw.core.tasks.dataset import Dataset
from neurodraw.core.tasks.tables.matching import features_in


def answered_in(predictor: Predictor, rows: Any) -> Answered:
    """Of the rows that have no gap. Columns are found as `predict` finds them, the targets too."""
    encoding = predictor.encoding
    table = predictor.table(_columns_of(rows) if isinstance(rows, Dataset) else rows)
    values = features_in(table, replace(encoding, features=encoding.features + encoding.targets, targets=()))
    complete = ~np.isnan(values).any(axis=1)
    if not complete.any():
        raise InputError(tr("No row has a value in every column that the network needs."))
    features, targets = np.hsplit(values[complete], [len(encoding.features)])
    lines = rows.line_numbers if isinstance(rows, Dataset) else table.lines
    return Answered(encoding, lines[complete], features, targets, predictor.answers(features))


def _columns_of(data: Dataset) -> dict[str, np.ndarray]:
    return {
        column.name: np.take(column.categories, values.astype(int)) if column.categories else values
        for column, values in zip(data.columns, map(data.values, range(len(data.columns))), strict=True)
    }
