"""How well a training row is predicted when it is left out: by a network, a constant or its neighbours."""

import numpy as np

from neurodraw.core.engine.blas_threads import one_blas_thread
from neurodraw.core.engine.evaluate import jacobian, outputs
from neurodraw.core.engine.graph import Graph, with_outputs
from neurodraw.core.engine.losses import Loss
from neurodraw.core.engine.objective import Objective
from neurodraw.core.network.activations import LINEAR
from neurodraw.core.training.measures import error_of_a_constant

ROWS_THAT_PIN_A_PARAMETER = 100
"""With so many rows for each parameter, leaving one out changes nothing."""
LEAST_DECAY = 1e-8
"""With less, rounding hides how far an exact fit leans on each row."""
WORST_CROSS_ENTROPY = 5.0
NUDGE = 2.0**-10
NEIGHBOURS = 4
MOST_ASKED, MOST_COMPARED = 500, 4_000
WORTH_FITTING = 0.15
"""A pattern that makes this share of the misses is worth another attempt."""
SHUFFLES, CHANCE = 300, 0.01


@one_blas_thread
def left_out_error(objective: Objective, parameters: np.ndarray, decay: float) -> float:
    """Each row's error after one Gauss–Newton step to the minimum of the other rows."""
    graph, loss, targets = _graph_of_sums(objective), objective.loss, objective.targets
    sums = outputs(graph, parameters, objective.inputs)
    rows, width = sums.shape
    if rows < ROWS_THAT_PIN_A_PARAMETER * graph.parameter_count:
        slopes = jacobian(graph, parameters, objective.inputs)[:, :, graph.trainable]
        pulls, curvatures = loss.of_sums(sums, targets)[2], _curvatures(loss, sums, targets)
        flat = slopes.reshape(rows * width, -1)
        system = flat.T @ (curvatures @ slopes).reshape(flat.shape)
        if not np.isfinite(system).all():
            return np.inf
        ridge = 2 * rows * (decay * graph.is_weight[graph.trainable] + LEAST_DECAY)
        system += np.diag(ridge + 1e-14 * system.diagonal())
        inverse_slopes = np.linalg.solve(system, flat.T).T.reshape(slopes.shape)
        # A run ends near its minimum. The last step counts, since leaving a row out multiplies what is left.
        step = inverse_slopes @ (flat.T @ pulls.ravel() + ridge * parameters[graph.trainable])
        pulls = pulls[:, :, None] - curvatures @ step[:, :, None]
        reach = inverse_slopes @ slopes.swapaxes(1, 2)
        unexplained = (1 + 1e-13) * np.eye(width) - curvatures @ reach
        sums = sums - step + (reach @ np.linalg.solve(unexplained, pulls))[:, :, 0]
    # One step overshoots where a row alone holds a weight in place, and that row must not outvote all.
    widest_misses = np.maximum(targets - targets.min(axis=0), targets.max(axis=0) - targets)
    worst = (
        WORST_CROSS_ENTROPY if loss.is_cross_entropy else loss.factor * np.square(widest_misses).sum(axis=1)
    )
    return float(np.fmin(loss.of_sums(sums, targets)[0], worst).mean())


def left_out_error_of_a_constant(objective: Objective) -> float:
    rows = len(objective.targets)
    return error_of_a_constant(objective.targets, objective.loss) * (rows / max(rows - 1, 1)) ** 2


@one_blas_thread
def has_missed_a_pattern(objective: Objective, parameters: np.ndarray | None = None) -> bool:
    """The network's misses in the nearest other rows predict its miss in a row, beyond chance.

    So it is for a wave too fine for the fit, and for a chequerboard, whose neighbours always disagree.
    With no parameters it asks this of the average answer: a fit of noise makes neighbours disagree too.
    """
    inputs, targets = (_spaced(rows, MOST_COMPARED) for rows in (objective.inputs, objective.targets))
    inputs, distinct = np.unique(inputs, axis=0, return_index=True)
    targets = targets[distinct]
    if parameters is None:
        misses = targets.mean(axis=0) - targets
    else:
        sums = outputs(_graph_of_sums(objective), parameters, inputs)
        misses = objective.loss.of_sums(sums, targets)[1] - targets
    if len(inputs) <= 2 * NEIGHBOURS or not np.isfinite(misses).all() or not misses.any():
        return False
    asked = _spaced(np.arange(len(inputs)), MOST_ASKED)
    neighbours = _nearest(inputs, asked)

    def predicted_share(misses: np.ndarray) -> float:
        own, theirs = misses[asked].ravel(), misses[neighbours].reshape(NEIGHBOURS, -1).T
        return float(np.square(theirs @ np.linalg.lstsq(theirs, own)[0]).sum() / (own @ own + 1e-300))

    if (share := predicted_share(misses)) < WORTH_FITTING:
        return False
    rng = np.random.default_rng(0)
    return sum(predicted_share(rng.permutation(misses)) >= share for _ in range(SHUFFLES)) < CHANCE * SHUFFLES


def _nearest(inputs: np.ndarray, asked: np.ndarray) -> np.ndarray:
    """[rank, asked row]"""
    distances = np.square(inputs).sum(axis=1) - 2 * inputs[asked] @ inputs.T
    found = [asked]
    for _ in range(NEIGHBOURS):
        distances[np.arange(len(asked)), found[-1]] = np.inf
        found.append(distances.argmin(axis=1))
    return np.array(found[1:])


def _graph_of_sums(objective: Objective) -> Graph:
    return with_outputs(objective.graph, (LINEAR,) * objective.graph.output_count)


def _curvatures(loss: Loss, sums: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """[row, output, output]: of each row's error by the outputs' sums, as Gauss–Newton takes it."""
    changes = [
        loss.of_sums(sums + nudge, targets)[1] - loss.of_sums(sums - nudge, targets)[1]
        for nudge in NUDGE * np.eye(sums.shape[1])
    ]
    slopes = np.stack(changes, axis=2) / (2 * NUDGE)
    return slopes if loss.is_cross_entropy else 2 * loss.factor * slopes.swapaxes(1, 2) @ slopes


def _spaced(rows: np.ndarray, most: int) -> np.ndarray:
    return rows[:: -(-len(rows) // most)]
