"""How well a training row is predicted when it is left out: by a network, a constant or its neighbours."""

from dataclasses import replace

import numpy as np

from neurodraw.core.engine.blas_threads import one_blas_thread
from neurodraw.core.engine.evaluate import outputs
from neurodraw.core.engine.graph import Graph, with_outputs
from neurodraw.core.engine.objective import Objective
from neurodraw.core.engine.reference import NUMPY
from neurodraw.core.network.activations import LINEAR
from neurodraw.core.tasks.split import Units
from neurodraw.core.training.linearised_fit import left_out_readings
from neurodraw.core.training.measures import error_of_a_constant

ROWS_THAT_PIN_A_PARAMETER = 100
"""With so many rows for each parameter, leaving one out changes nothing."""
LEAST_DECAY = 1e-8
"""With less, rounding hides how far an exact fit leans on each row."""
WORST_CROSS_ENTROPY = 5.0
MOST_FOLDS, STRETCHES_OF_TIME = 20, 8
NEIGHBOURS = 4
MOST_ASKED, MOST_COMPARED = 500, 4_000
WORTH_FITTING = 0.15
"""A pattern that makes this share of the misses is worth another attempt."""
SHUFFLES, CHANCE = 300, 0.01


@one_blas_thread
def left_out_error(
    objective: Objective, parameters: np.ndarray, decay: float, units: Units | None = None
) -> float:
    """Each row's error after one Gauss–Newton step to the minimum of the other rows, or of other units."""
    graph, loss = objective.graph, objective.loss
    enough = ROWS_THAT_PIN_A_PARAMETER * graph.parameter_count
    chosen = _spaced(np.arange(len(objective.inputs)), enough) if units else slice(None)
    inputs, targets = objective.inputs[chosen], objective.targets[chosen]
    if units or len(inputs) < enough:
        readings = left_out_readings(
            replace(objective, inputs=inputs, targets=targets),
            parameters,
            decay * graph.is_weight + LEAST_DECAY,
            _folds(units)[chosen] if units else None,
            settles=True,
        )
    else:
        readings = outputs(objective.graph_for_the_loss, parameters, inputs)
    if np.isnan(readings).all():
        return np.inf
    # One step overshoots where a row alone holds a weight in place, and that row must not outvote all.
    widest_misses = np.maximum(targets - targets.min(axis=0), targets.max(axis=0) - targets)
    worst = (
        WORST_CROSS_ENTROPY if loss.is_cross_entropy else loss.factor * np.square(widest_misses).sum(axis=1)
    )
    with np.errstate(all="ignore"):
        return float(np.fmin(loss.terms(NUMPY, readings, targets, loss.factor)[0].sum(axis=1), worst).mean())


def left_out_error_of_a_constant(objective: Objective, units: Units | None = None) -> float:
    targets, rows = objective.targets, len(objective.targets)
    if units is None:
        return error_of_a_constant(targets, objective.loss) * (rows / max(rows - 1, 1)) ** 2
    folds = _folds(units)
    return sum(
        fold.mean() * error_of_a_constant(targets[fold], objective.loss, targets[~fold])
        for fold in folds == np.unique(folds)[:, None]
    )


def _folds(units: Units) -> np.ndarray:
    return units.folds(STRETCHES_OF_TIME if units.in_time else MOST_FOLDS)


@one_blas_thread
def has_missed_a_pattern(
    objective: Objective, parameters: np.ndarray | None = None, units: Units | None = None
) -> bool:
    """The network's misses in the nearest other rows predict its miss in a row, beyond chance.

    So it is for a wave too fine for the fit, and for a chequerboard, whose neighbours always disagree.
    With no parameters it asks this of the average answer: a fit of noise makes neighbours disagree too.
    """
    rows = _spaced(np.arange(len(objective.inputs)), MOST_COMPARED)
    rows = rows[np.unique(objective.inputs[rows], axis=0, return_index=True)[1]]
    in_time = bool(units and units.in_time)
    if units:  # One row speaks for each, and they come in order.
        rows = np.random.default_rng(0).permutation(rows)
        rows = rows[np.unique(units.numbers[rows], return_index=True)[1]]
    inputs, targets = objective.inputs[rows], objective.targets[rows]
    if parameters is None:
        misses = targets.mean(axis=0) - targets
    else:
        sums = outputs(_graph_of_sums(objective), parameters, inputs)
        misses = objective.loss.of_sums(sums, targets)[1] - targets
    if len(inputs) <= 2 * NEIGHBOURS or not np.isfinite(misses).all() or not misses.any():
        return False
    asked = _spaced(np.arange(len(inputs)), MOST_ASKED)
    neighbours = _nearest(inputs, asked, _folds(units)[rows] if units and in_time else rows)

    def predicted_share(misses: np.ndarray) -> float:
        own, theirs = misses[asked].ravel(), misses[neighbours].reshape(NEIGHBOURS, -1).T
        return float(np.square(theirs @ np.linalg.lstsq(theirs, own)[0]).sum() / (own @ own + 1e-300))

    if (share := predicted_share(misses)) < WORTH_FITTING:
        return False
    rng = np.random.default_rng(0)
    # A turn of all the rows keeps neighbours in time together, as chance would.
    by_chance = (
        np.roll(misses, rng.integers(len(rows) // 10, len(rows) * 9 // 10), 0)
        if in_time
        else rng.permutation(misses)
        for _ in range(SHUFFLES)
    )
    return sum(predicted_share(each) >= share for each in by_chance) < CHANCE * SHUFFLES


def _nearest(inputs: np.ndarray, asked: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """[rank, asked row], among the rows of other folds."""
    distances = np.square(inputs).sum(axis=1) - 2 * inputs[asked] @ inputs.T
    distances[folds[asked, None] == folds] = np.inf
    found = [asked]
    for _ in range(NEIGHBOURS):
        distances[np.arange(len(asked)), found[-1]] = np.inf
        found.append(distances.argmin(axis=1))
    return np.array(found[1:])


def _graph_of_sums(objective: Objective) -> Graph:
    return with_outputs(objective.graph, (LINEAR,) * objective.graph.output_count)


def _spaced(rows: np.ndarray, most: int) -> np.ndarray:
    return rows[:: -(-len(rows) // most)]
