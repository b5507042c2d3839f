"""What a classifier's outputs say about its classes.

Linear outputs are logits. Outputs with activations are the scores themselves, on a scale from the
activation's "no" to its "yes": a lone one is the second class's probability, and several share the
probability in proportion. `logit` restates such a score, so that softmax gives just that and whatever reads
classes needs to know logits only.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from neurodraw.core.network.activations import ACTIVATIONS, LINEAR

RULED_OUT = 1e-30
"""The weight of a class whose score is "no". Its logarithm is finite even in float32."""


def are_logits(activations: Sequence[str]) -> bool:
    return all(name == LINEAR for name in activations)


def levels(activation: str) -> tuple[float, float]:
    """The values by which an output says "no" and "yes"."""
    bounds = ACTIVATIONS[activation].bounds
    return bounds if all(map(math.isfinite, bounds)) else (0, 1)


def class_targets(shares: np.ndarray, activations: Sequence[str]) -> np.ndarray:
    """[row, output] of 0 and 1 as the values that the outputs should take."""
    no, yes = np.array([levels(name) for name in activations], np.float64).T
    return no + (yes - no) * shares


def logit(m: Any, value: Any, activation: str, lone: bool) -> Any:
    """Over `m`, as an activation is. A lone output's logit stands against a fixed zero."""
    no, yes = levels(activation)
    score = value if (no, yes) == (0, 1) else (value - no) / (yes - no)
    return _log_weight(m, score) - _log_weight(m, 1 - score) if lone else _log_weight(m, score)


def _log_weight(m: Any, score: Any) -> Any:
    """Scores below "no" keep their order."""
    return m.log(m.where(score > 0, score + RULED_OUT, RULED_OUT / (1 + m.abs(score))))


def softmax(sums: np.ndarray) -> np.ndarray:
    """Of [row, class]."""
    shifted = np.array(sums.T, order="C")  # With classes along the first axis, each step runs over long rows.
    shifted -= shifted.max(axis=0)
    weights = np.exp(shifted, out=shifted)
    weights /= weights.sum(axis=0)
    return weights.T


def logits(values: np.ndarray, activations: Sequence[str]) -> np.ndarray:
    """[row, output] values as logits."""
    if are_logits(activations):
        return values
    lone = len(activations) == 1
    return np.column_stack([logit(np, values[:, i], name, lone) for i, name in enumerate(activations)])
