"""How well a training row is predicted when it is left out: by a network, a constant or its neighbours."""

import numpy as np

from neurodraw.core.engine.evaluate import jacobian, outputs
from neurodraw.core.engine.objective import Objective
from neurodraw.core.training.measures import error_of, error_of_a_constant

ROWS_THAT_PIN_A_PARAMETER = 100
"""With so many rows for each parameter, leaving one out changes nothing."""
LEAST_RIDGE = 1e-8
"""With less, rounding hides how far an exact fit leans on each row."""
SUREST = 5.0
"""A logit."""
NEIGHBOURS = 4
MOST_ASKED, MOST_COMPARED = 500, 4_000
SHUFFLES, CHANCE = 300, 0.01


def left_out_error(objective: Objective, parameters: np.ndarray, decay: float) -> float:
    """Each row's error after one Gauss–Newton step to the minimum of the other rows."""
    graph, targets = objective.graph, objective.targets
    answers = outputs(graph, parameters, objective.inputs)
    rows, width = answers.shape
    if rows < ROWS_THAT_PIN_A_PARAMETER * graph.parameter_count:
        slopes = jacobian(graph, parameters, objective.inputs)[:, :, graph.trainable]
        expected = _expected(answers, objective.classifies)
        curvatures = np.broadcast_to(np.eye(width), (rows, width, width))
        if objective.classifies:
            curvatures = expected[:, :, None] * (curvatures - expected[:, None, :])
        ridge = decay * rows * (2 if objective.classifies else width) * graph.is_weight[graph.trainable]
        flat = slopes.reshape(rows * width, -1)
        system = flat.T @ (curvatures @ slopes).reshape(flat.shape)
        if not np.isfinite(system).all():
            return np.inf
        ridge = ridge + LEAST_RIDGE * rows
        system += np.diag(ridge + 1e-14 * system.diagonal())
        inverse_slopes = np.linalg.solve(system, flat.T).T.reshape(slopes.shape)
        # A run ends near its minimum. The last step counts, since a row's pull multiplies what is left.
        step = inverse_slopes @ (flat.T @ (expected - targets).ravel() + ridge * parameters[graph.trainable])
        pulls = (expected - targets)[:, :, None] - curvatures @ step[:, :, None]
        reach = inverse_slopes @ slopes.swapaxes(1, 2)
        unexplained = (1 + 1e-13) * np.eye(width) - curvatures @ reach
        answers = answers - step + (reach @ np.linalg.solve(unexplained, pulls))[:, :, 0]
        # One step overshoots where a row alone holds a weight in place, and that row must not outvote all.
        if objective.classifies:
            answers = np.clip(
                answers - (answers.max(axis=1, keepdims=True) if width > 1 else 0), -SUREST, SUREST
            )
        else:
            answers = np.clip(answers, targets.min(axis=0), targets.max(axis=0))
    return float(np.fmin(error_of(answers, targets, objective.classifies), np.inf))


def left_out_error_of_a_constant(objective: Objective) -> float:
    rows = len(objective.targets)
    return error_of_a_constant(objective.targets, objective.classifies) * (rows / max(rows - 1, 1)) ** 2


def has_missed_a_pattern(objective: Objective, parameters: np.ndarray, least_share: float) -> bool:
    """The network's misses in the nearest other rows predict this share of its miss in a row, beyond chance.

    So it is for a wave too fine for the fit, and for a chequerboard, whose neighbours always disagree.
    """
    inputs, targets = (_spaced(rows, MOST_COMPARED) for rows in (objective.inputs, objective.targets))
    inputs, distinct = np.unique(inputs, axis=0, return_index=True)
    misses = _expected(outputs(objective.graph, parameters, inputs), objective.classifies) - targets[distinct]
    if len(inputs) <= 2 * NEIGHBOURS or not np.isfinite(misses).all() or not misses.any():
        return False
    asked = _spaced(np.arange(len(inputs)), MOST_ASKED)
    neighbours = _nearest(inputs, asked)

    def predicted_share(misses: np.ndarray) -> float:
        own, theirs = misses[asked].ravel(), misses[neighbours].reshape(NEIGHBOURS, -1).T
        return float(np.square(theirs @ np.linalg.lstsq(theirs, own)[0]).sum() / (own @ own + 1e-300))

    if (share := predicted_share(misses)) < least_share:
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


def _expected(answers: np.ndarray, classifies: bool) -> np.ndarray:
    """The answers as targets are written: for classes, probabilities."""
    if not classifies:
        return answers
    rest = 0 if answers.shape[1] == 1 else -np.inf
    return np.exp(answers - np.logaddexp.reduce(answers, axis=1, initial=rest, keepdims=True))


def _spaced(rows: np.ndarray, most: int) -> np.ndarray:
    return rows[:: -(-len(rows) // most)]
