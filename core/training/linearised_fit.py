"""A network's readings on rows left out of its fit, reckoned from one fit to all the rows.

Rows are left out by one Gauss–Newton step, on the network linearised in its parameters. That is exact for
a straight line, and costs about what a few steps of training do.
"""

from typing import NamedTuple

import numpy as np

from neurodraw.core.engine.evaluate import jacobian, outputs
from neurodraw.core.engine.objective import Objective
from neurodraw.core.engine.reference import NUMPY

ROUNDING = 1e-13
"""Diagonals are raised by this share, and so stay positive when rows are taken out."""


class _Share(NamedTuple):
    """What some rows add to the fit. Arrays have the rows first, then the outputs, then the parameters."""

    slopes: np.ndarray
    lines: np.ndarray
    misses: np.ndarray

    def system(self) -> tuple[np.ndarray, np.ndarray]:
        """Half their error's curvature and half its gradient."""
        flat = self.lines.reshape(self.misses.size, -1)
        return flat.T @ flat, self.misses.ravel() @ flat


@np.errstate(all="ignore")
def left_out_readings(
    objective: Objective,
    parameters: np.ndarray,
    stiffness: np.ndarray,
    folds: np.ndarray | None = None,
    settles: bool = False,
) -> np.ndarray:
    """[row, output] as the loss takes them, each without its fold or else just itself. NaN if that fails.

    The fit minimised the error plus Σ stiffness × parameter². With `settles`, the step also goes the rest of
    the way to that minimum, since leaving a row out multiplies what is left of it.
    """
    graph, loss, free = objective.graph_for_the_loss, objective.loss, objective.graph.trainable
    readings = outputs(graph, parameters, objective.inputs)
    if not graph.has_gradient:
        return readings

    def share_of(rows: np.ndarray) -> _Share:
        slopes = lines = jacobian(graph, parameters, objective.inputs[rows])[:, :, free]
        values = readings[rows]
        if loss.softmax:
            values = np.exp(NUMPY.log_softmax(values))
            lines = slopes - np.einsum("no,nop->np", values, slopes)[:, None]
        shares = np.full_like(values, loss.factor / len(readings))
        factors, misses = loss.rules.line(NUMPY, values, objective.targets[rows], shares)
        return _Share(slopes, np.asarray(factors)[:, :, None] * lines, np.asarray(misses))

    # A fold's share is made twice and not kept: all the rows' would fill the memory.
    parts = [np.ones(len(readings), bool)] if folds is None else folds == np.unique(folds)[:, None]
    curvature, gradient = np.diag(stiffness[free] + ROUNDING**2), (stiffness * parameters)[free]
    for rows in parts:
        own_curvature, own_gradient = (share := share_of(rows)).system()
        curvature, gradient = curvature + own_curvature, gradient + own_gradient
    np.fill_diagonal(curvature, curvature.diagonal() * (1 + ROUNDING))
    gradient *= settles
    try:
        if folds is None:
            return readings + _without_each_row(share, curvature, gradient)
        for rows in parts:
            own_curvature, own_gradient = (share := share_of(rows)).system()
            readings[rows] -= share.slopes @ np.linalg.solve(
                curvature - own_curvature, gradient - own_gradient
            )
    except np.linalg.LinAlgError:
        return readings * np.nan
    return readings


def _without_each_row(share: _Share, curvature: np.ndarray, gradient: np.ndarray) -> np.ndarray:
    """The change in each row's readings, by Woodbury's formula."""
    slopes, lines, misses = share
    solved = np.linalg.solve(curvature, np.column_stack([gradient, lines.reshape(misses.size, -1).T]))
    step, reach = solved[:, 0], solved[:, 1:].T.reshape(lines.shape).swapaxes(1, 2)
    unexplained = (1 + ROUNDING) * np.eye(misses.shape[1]) - lines @ reach
    pulls = np.linalg.solve(unexplained, (misses - lines @ step)[:, :, None])
    return np.asarray((slopes @ reach @ pulls)[:, :, 0] - slopes @ step)
