"""What `auto` decides before it trains: the optimiser, the number of starts, and the kind of guard."""

import numpy as np
from msgspec.structs import replace

from neurodraw.core.engine.graph import Graph
from neurodraw.core.tasks.split import Samples, Split
from neurodraw.core.training.optimisers.family import Family
from neurodraw.core.training.optimisers.marquardt import MOST_PARAMETERS_IN_LANES
from neurodraw.core.training.optimisers.workload import WORK_A_SECOND, work_an_epoch
from neurodraw.core.training.progress import Guard
from neurodraw.core.training.settings import Settings

SECONDS_FOR_RESTARTS = 1.5
"""The core time that `auto` and `anneal` expect to spend before they do with fewer starts."""
FEWEST_POINTS_FOR_A_MARGIN = 20


def choose_method(graph: Graph, samples: int, asked: Settings) -> Settings:
    if not graph.has_gradient:
        return replace(asked, method="anneal")
    lm = replace(asked, method="lm")
    fits = graph.parameter_count <= MOST_PARAMETERS_IN_LANES and asked.rate is None and asked.batch is None
    if fits and asked.weight_decay is None and work_an_epoch(graph, samples, 1, lm) < 0.2 * WORK_A_SECOND:
        return lm
    batch, rate = asked.batch or min(256, max(32, samples // 1024 * 64)), asked.rate or 0.003
    return replace(asked, method="adam" if asked.weight_decay is None else "adamw", batch=batch, rate=rate)


def choose_restarts(graph: Graph, samples: int, settings: Settings) -> int:
    usual_epochs = 8_000 if settings.method == "anneal" else 200
    affordable = SECONDS_FOR_RESTARTS * WORK_A_SECOND / usual_epochs
    counts = (64, 32, 16, 8, 4)
    return next((n for n in counts if work_an_epoch(graph, samples, n, settings) <= affordable), 2)


def choose_guard(split: Split, family: Family) -> Guard | None:
    if not split.noisy:
        return "margin" if split.classifies and len(split.train) >= FEWEST_POINTS_FOR_A_MARGIN else None
    if is_truth_table(split.train):
        return "exact"
    return "evidence" if family.has_curvature else "held-back"


def is_truth_table(samples: Samples) -> bool:
    """Such a table defines a function. It does not sample one, so no row says anything about another.

    Its columns have two values each, no rows contradict, and it either lists most of the possible inputs
    or gives each input an answer of its own.
    """
    if not (is_two_valued(samples.targets) and is_two_valued(samples.inputs)):
        return False
    inputs, targets = (columns != columns[0] for columns in (samples.inputs, samples.targets))
    listed = _distinct(inputs)
    if len(_distinct(np.hstack([inputs, targets]))) > len(listed):
        return False
    free_bits = int(np.linalg.matrix_rank(listed.astype(float)))
    return 2 * len(listed) >= 2**free_bits or len(_distinct(targets)) == len(listed)


def _distinct(bits: np.ndarray) -> np.ndarray:
    """Packed rows sort many times faster."""
    packed = np.ascontiguousarray(np.packbits(bits, axis=1))
    return np.asarray(bits[np.unique(packed.view(f"V{packed.shape[1]}"), return_index=True)[1]])


def is_two_valued(columns: np.ndarray) -> bool:
    return all(((column == column.min()) | (column == column.max())).all() for column in columns.T)
