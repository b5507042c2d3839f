"""Errors as users read them, from outputs and targets as [sample, output]."""

import numpy as np


def error_of(
    outputs: np.ndarray, targets: np.ndarray, classifies: bool, scale: np.ndarray | float = 1.0
) -> float:
    """The mean over samples and outputs of (N − target)², or the mean cross-entropy in nats."""
    with np.errstate(all="ignore"):
        if not classifies:
            misses = outputs - targets
            return float(np.mean(np.einsum("so,so->o", misses, misses) * np.square(scale)) / len(misses))
        log_mass = np.logaddexp.reduce(outputs, axis=1, initial=0 if outputs.shape[1] == 1 else -np.inf)
        return float(np.mean(log_mass - np.einsum("so,so->s", outputs, targets)))


def accuracy_of(outputs: np.ndarray, targets: np.ndarray) -> float:
    if outputs.shape[1] == 1:
        return float(np.mean((outputs > 0) == (targets > 0.5)))
    return float(np.mean(outputs.argmax(axis=1) == targets.argmax(axis=1)))


def error_of_a_constant(targets: np.ndarray, classifies: bool) -> float:
    """Of the best answer that ignores the inputs."""
    if not classifies:
        return float(targets.var(axis=0).mean())
    shares = targets.mean(axis=0)
    shares = shares if len(shares) > 1 else np.append(shares, 1 - shares)
    return float(-shares @ np.log(shares + 1e-300))
