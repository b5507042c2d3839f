"""A network's errors on rows left out of its fit, reckoned from one fit to all the rows.

Each part of the rows is left out in turn by one Gauss–Newton step, on the network linearised in its
parameters. That is exact for a straight line, and costs about what a few steps of training do.
"""

import numpy as np

from neurodraw.core.engine.evaluate import gauss_newton, jacobian, outputs
from neurodraw.core.engine.objective import Objective
from neurodraw.core.engine.reference import NUMPY

PARTS = 20
ROUNDING = 1e-13
"""The curvature's diagonal is raised by this share, and so stays positive when a part is taken out."""


def left_out_readings(
    objective: Objective, parameters: np.ndarray, stiffness: np.ndarray, parts: np.ndarray
) -> np.ndarray:
    """[row, output], as the loss takes them. The fit minimised the error plus Σ stiffness × parameter²."""
    graph, loss, share = objective.graph_for_the_loss, objective.loss, objective.shares()[0]
    readings = outputs(graph, parameters, objective.inputs)
    if not graph.has_gradient:
        return readings
    curvature = gauss_newton(objective, parameters)[1]
    np.fill_diagonal(curvature, curvature.diagonal() * (1 + ROUNDING) + stiffness + ROUNDING**2)
    for part in range(parts.max() + 1):
        rows = np.flatnonzero(parts == part)
        slopes = lines = jacobian(graph, parameters, objective.inputs[rows])
        values = readings[rows]
        if loss.softmax:
            values = np.exp(NUMPY.log_softmax(values))
            lines = slopes - np.einsum("no,nop->np", values, slopes)[:, None]
        shares = np.full_like(values, share)
        factors, misses = np.array(loss.rules.line(NUMPY, values, objective.targets[rows], shares))
        lines = (factors[:, :, None] * lines).reshape(-1, len(parameters))
        try:
            readings[rows] += slopes @ np.linalg.solve(curvature - lines.T @ lines, misses.ravel() @ lines)
        except np.linalg.LinAlgError:
            readings[rows] = np.nan
    return readings
