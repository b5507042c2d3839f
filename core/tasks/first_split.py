"""The rows that a network saved in format version 1 was trained on, worked out from its seed."""

import math

import numpy as np

from neurodraw.core.tasks.dataset import Dataset
from neurodraw.core.tasks.holdout import FEWEST_ROWS_TO_SPLIT, random_units
from neurodraw.core.tasks.model import FirstSplit, SeenRows
from neurodraw.core.tasks.seen import entry_for


def entry_if_trained_on(data: Dataset, split: FirstSplit) -> SeenRows | None:
    """None unless the saved scaling is that of the training rows which the seed gives in this table."""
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
    return entry_for(data, train)
