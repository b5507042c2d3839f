"""Errors as users read them, from outputs and targets as [sample, output]."""

import numpy as np

from neurodraw.core.engine.evaluate import outputs
from neurodraw.core.engine.graph import Graph, with_outputs
from neurodraw.core.engine.losses import Loss
from neurodraw.core.engine.reference import NUMPY
from neurodraw.core.network.class_scores import logits
from neurodraw.core.tasks.split import Samples


def measure(
    graph: Graph, parameters: np.ndarray, samples: Samples, loss: Loss, scale: np.ndarray | float = 1.0
) -> tuple[float, float | None]:
    """The error in the user's units, one of the network's being `scale`, and for classes the accuracy."""
    readings = outputs(with_outputs(graph, loss.activations), parameters, samples.inputs)
    error = _mean_error(loss, readings, samples.targets, scale)
    if not loss.classifies:
        return error, None
    with np.errstate(all="ignore"):
        return error, accuracy_of(*(logits(each, loss.activations) for each in (readings, samples.targets)))


def error_from_sums(loss: Loss, sums: np.ndarray, targets: np.ndarray, scale: np.ndarray | float) -> float:
    """As `measure` gives it, from the outputs' weighted sums, with no kernel to wait for."""
    errors, answers, _ = loss.of_sums(sums, targets)
    is_unscaled = loss.classifies or loss.is_cross_entropy
    return float(errors.mean()) if is_unscaled else _mean_error(loss, answers, targets, scale)


@np.errstate(all="ignore")
def _mean_error(loss: Loss, readings: np.ndarray, targets: np.ndarray, scale: np.ndarray | float) -> float:
    shares = loss.factor * (1 if loss.is_cross_entropy else np.square(scale))
    return float(loss.terms(NUMPY, readings, targets, shares)[0].sum() / len(readings))


def accuracy_of(scores: np.ndarray, targets: np.ndarray) -> float:
    if scores.shape[1] == 1:
        return float(np.mean((scores > 0) == (targets > 0)))
    return float(np.mean(scores.argmax(axis=1) == targets.argmax(axis=1)))


def error_of_a_constant(targets: np.ndarray, loss: Loss, learnt: np.ndarray | None = None) -> float:
    """Of the best answer that ignores the inputs, or of the one that other targets, `learnt`, would give."""
    means = np.stack([targets.mean(axis=0), (targets if learnt is None else learnt).mean(axis=0)])
    if not loss.is_cross_entropy:
        return float(np.square(targets - means[1]).mean(axis=0).sum() * loss.factor)
    shares, answers = means if loss.softmax else np.hstack([means, 1 - means])
    return float(-shares @ np.log(np.maximum(answers, 1e-300 if learnt is None else 0.5 / len(learnt))))
