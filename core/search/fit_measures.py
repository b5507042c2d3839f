"""From where a race of starts has ended to a fit's weights and its measures."""

from collections.abc import Callable

import numpy as np

from neurodraw.core.engine.evaluate import outputs
from neurodraw.core.engine.graph import Graph, with_outputs
from neurodraw.core.engine.objective import Objective
from neurodraw.core.engine.reference import NUMPY
from neurodraw.core.search.design.examples import Examples
from neurodraw.core.search.design.posterior import Meter, Posterior
from neurodraw.core.search.design.sparse import SparseNetwork
from neurodraw.core.search.problem import FLOOR, Points, Problem
from neurodraw.core.tasks.split import Samples
from neurodraw.core.training.conditioning import Conditioning
from neurodraw.core.training.linearised_fit import left_out_readings

FITTING_ERROR, SCORE, PART_ERRORS = 0, 1, slice(2, None)
"""The measures of a fit: its error, what it is ranked by, and each part's share of a validation error."""
FLOAT32_SLACK = 1.2
"""A fit that errs more than so many times as much in float32 is given that error."""
SETTLING = (4, 4, 8)
"""Steps, between which the noise level is learnt anew."""
CHOOSING = 1.0
"""An error on rows left out is raised by this share for each parameter a target. All the rows chose the
wiring and the best of the starts, which leaving some out of the last step cannot undo."""
LARGEST = 1e140
"""Of errors, so that they can be squared."""


def row_errors(problem: Problem, readings: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """In the user's units."""
    loss = problem.loss
    shares = loss.factor * (1 if loss.is_cross_entropy else np.square(problem.output_scale))
    with np.errstate(all="ignore"):
        return np.asarray(loss.terms(NUMPY, readings, targets, shares)[0].sum(axis=1))


def readings_of(
    problem: Problem, graph: Graph, parameters: np.ndarray, inputs: np.ndarray, precision: str = "float64"
) -> np.ndarray:
    return outputs(with_outputs(graph, problem.loss.activations), parameters, inputs, precision=precision)


def error_on(problem: Problem, points: Points, readings: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Of one network, or of each if `readings` and `targets` are [network, point, output]."""
    flat = (array.reshape(-1, array.shape[-1]) for array in (readings, targets))
    errors = row_errors(problem, *flat).reshape(readings.shape[:-1])
    return (
        errors.mean(axis=-1) if points.weights is None else np.einsum("n,...n->...", points.weights, errors)
    )


def best_ends(
    problem: Problem,
    graph: Graph,
    conditioning: Conditioning,
    functions: np.ndarray,
    ends: np.ndarray,
    bounds: np.ndarray,
    heeds_float32: bool,
) -> tuple[np.ndarray, np.ndarray]:
    """For each function, the drawn parameters that err least on the check's points, and that error.

    `ends` is [function, start, inner parameter], and their errors are hardly below `bounds`.
    """
    check, targets = problem.check, problem.targets(problem.check, functions)

    def errors_of(drawn: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return error_on(problem, check, readings_of(problem, graph, drawn, check.inputs), targets[rows])

    def in_float32(errors: np.ndarray, inner: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """On the conditioned task, since no choice of weights can make up for inputs far from unit size."""
        points = conditioning.apply(Samples(check.inputs, targets[rows]))
        readings = readings_of(problem, graph, inner, points.inputs, "float32")
        rounded = error_on(problem, check, readings, points.targets) * conditioning.error_unit()
        floor = FLOOR * conditioning.error_unit(np.max(problem.output_scale))
        return np.where(rounded <= FLOAT32_SLACK * errors + floor, errors, rounded)

    chosen, least, rows = np.zeros_like(ends[:, 0]), np.full(len(ends), np.inf), np.arange(len(ends))
    for starts in np.argsort(bounds, axis=1, kind="stable").T:
        if not len(rows := rows[bounds[rows, starts[rows]] < 0.99 * least[rows]]):
            break
        inner = ends[rows, starts[rows]]
        errors = errors_of(drawn := conditioning.to_drawn(inner), rows)
        if heeds_float32 and (better := errors < least[rows]).any():
            errors[better] = in_float32(errors[better], inner[better], rows[better])
        better = errors < least[rows]
        chosen[rows[better]], least[rows[better]] = drawn[better], errors[better]
    if len(failed := np.flatnonzero(least == np.inf)):  # Every start blew up: all weights stay zero.
        least[failed] = errors_of(chosen[failed], failed)
    return chosen, least


def standard_error(part_errors: np.ndarray) -> np.ndarray:
    """Of their mean along the last axis. For two networks' differences, it is that of their gap."""
    count = part_errors.shape[-1]
    return part_errors.std(axis=-1, ddof=1) / count**0.5 if count > 1 else np.zeros(part_errors.shape[:-1])


def validated(errors: np.ndarray, parts: np.ndarray) -> np.ndarray:
    """From errors row by row: the score, then each part's, such that their mean is the score."""
    errors = np.fmin(errors, LARGEST)
    score, sizes = errors.mean(), np.bincount(parts)
    return np.append(score, score + np.bincount(parts, errors - score) / sizes.mean())


def on_validation_rows(
    problem: Problem, graph: Graph, parameters: np.ndarray, function: np.ndarray
) -> np.ndarray:
    """As `validated`."""
    points = problem.validation
    assert points is not None and problem.parts is not None
    readings = readings_of(problem, graph, parameters, points.inputs)
    return validated(row_errors(problem, readings, problem.targets(points, function[None])[0]), problem.parts)


def cross_validated(
    problem: Problem, inner: Objective, parameters: np.ndarray, stiffness: np.ndarray, unit: float
) -> np.ndarray:
    """As `validated`, for a fit to the conditioned task, where an error of 1 is `unit`."""
    assert problem.parts is not None
    readings = left_out_readings(inner, parameters, stiffness, problem.parts)
    errors = unit * row_errors(problem, readings, inner.targets)
    # With no gradient, no step can leave a part out, and Akaike's allowance stands in for that.
    allowance = CHOOSING + (0 if inner.graph.has_gradient else 2)
    errors *= 1 + allowance * len(parameters) / inner.targets.size
    return validated(errors, problem.parts)


def likeliest(
    inner: Objective, parameters: np.ndarray, stopped: Callable[[], bool]
) -> tuple[np.ndarray, np.ndarray]:
    """The designer's fit, which learns how noisy the rows are: its parameters, and the prior's stiffness."""
    graph, examples = inner.graph, Examples(inner.inputs, inner.targets, inner.loss)
    posterior = Posterior(SparseNetwork.of_graph(graph, parameters), examples, Meter(stopped))
    for steps in SETTLING:
        posterior.learn_trust(posterior.covariance_root())
        if steps == SETTLING[-1]:
            posterior.move_to(posterior.network)  # To float64, if the error has become small.
        posterior.settle(steps)
    back = np.argsort(np.append(np.arange(graph.synapse_count), graph.biases))
    return posterior.parameters[back], posterior.precisions()[back] / posterior.trust
