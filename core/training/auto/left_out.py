"""How well a training row is predicted when it is left out: by a network, a constant or its neighbours."""

import numpy as np

from neurodraw.core.engine.blas_threads import one_blas_thread
from neurodraw.core.engine.evaluate import jacobian, outputs
from neurodraw.core.engine.graph import Graph, with_outputs
from neurodraw.core.engine.losses import Loss
from neurodraw.core.engine.objective import Objective
from neurodraw.core.network.activations import LINEAR
from neurodraw.core.tasks.split import Units
from neurodraw.core.training.measures import error_of_a_constant

ROWS_THAT_PIN_A_PARAMETER = 100
"""With so many rows for each parameter, leaving one out changes nothing."""
LEAST_DECAY = 1e-8
"""With less, rounding hides how far an exact fit leans on each row."""
WORST_CROSS_ENTROPY = 5.0
NUDGE = 2.0**-10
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
    graph, loss = _graph_of_sums(objective), objective.loss
    enough = ROWS_THAT_PIN_A_PARAMETER * graph.parameter_count
    chosen = _spaced(np.arange(len(objective.inputs)), enough) if units else slice(None)
    inputs, targets = objective.inputs[chosen], objective.targets[chosen]
    sums = outputs(graph, parameters, inputs)
    if units or len(sums) < enough:
        fit = _LinearisedFit(
            jacobian(graph, parameters, inputs)[:, :, graph.trainable],
            loss.of_sums(sums, targets)[2],
            _curvatures(loss, sums, targets),
            2 * len(sums) * (decay * graph.is_weight[graph.trainable] + LEAST_DECAY),
            parameters[graph.trainable],
        )
        if not np.isfinite(fit.system).all():
            return np.inf
        sums = sums + (fit.without_each_fold(_folds(units)[chosen]) if units else fit.without_each_row())
    # One step overshoots where a row alone holds a weight in place, and that row must not outvote all.
    widest_misses = np.maximum(targets - targets.min(axis=0), targets.max(axis=0) - targets)
    worst = (
        WORST_CROSS_ENTROPY if loss.is_cross_entropy else loss.factor * np.square(widest_misses).sum(axis=1)
    )
    return float(np.fmin(loss.of_sums(sums, targets)[0], worst).mean())


class _LinearisedFit:
    """Its methods give the change in each row's sums. Arrays have the rows first, then the outputs."""

    def __init__(
        self,
        slopes: np.ndarray,
        pulls: np.ndarray,
        curvatures: np.ndarray,
        ridge: np.ndarray,
        parameters: np.ndarray,
    ) -> None:
        self._slopes, self._pulls, self._curvatures = slopes, pulls, curvatures
        self.system, self._gradient = self._share_of(slice(None))
        self.system += np.diag(ridge + 1e-14 * self.system.diagonal())
        self._gradient += ridge * parameters

    def without_each_row(self) -> np.ndarray:
        slopes, curvatures = self._slopes, self._curvatures
        flat = slopes.reshape(-1, len(self.system))
        inverse_slopes = np.linalg.solve(self.system, flat.T).T.reshape(slopes.shape)
        # A run ends near its minimum. The last step counts, since leaving a row out multiplies what is left.
        step = inverse_slopes @ self._gradient
        pulls = self._pulls[:, :, None] - curvatures @ step[:, :, None]
        reach = inverse_slopes @ slopes.swapaxes(1, 2)
        unexplained = (1 + 1e-13) * np.eye(slopes.shape[1]) - curvatures @ reach
        return (reach @ np.linalg.solve(unexplained, pulls))[:, :, 0] - step

    def without_each_fold(self, folds: np.ndarray) -> np.ndarray:
        changes = np.empty_like(self._pulls)
        for rows in folds == np.unique(folds)[:, None]:
            system, gradient = self._share_of(rows)
            step = np.linalg.solve(self.system - system, self._gradient - gradient)
            changes[rows] = -self._slopes[rows] @ step
        return changes

    def _share_of(self, rows: np.ndarray | slice) -> tuple[np.ndarray, np.ndarray]:
        slopes = self._slopes[rows]
        flat = slopes.reshape(-1, slopes.shape[2])
        system = flat.T @ (self._curvatures[rows] @ slopes).reshape(flat.shape)
        return system, flat.T @ self._pulls[rows].ravel()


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
