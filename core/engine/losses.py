"""The losses, each defined once over `m`, and what each makes of a network's outputs.

A loss is two rules about one output of one sample, which counts for `share` of the error. `terms` gives its
part of the error and that part's derivative. `line` gives its line of the Gauss–Newton system: a factor for
the output's slopes, and the residual.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from neurodraw.core.engine.arithmetic import Math, Value
from neurodraw.core.engine.graph import Graph
from neurodraw.core.engine.reference import NUMPY
from neurodraw.core.messages import InputError, tr, tr_later
from neurodraw.core.network.activations import ACTIVATIONS, LINEAR

LossName = Literal["squared", "half-squared", "cross-entropy"]
LOSS_TITLES: dict[LossName, str] = {
    "squared": tr_later("Mean square"),
    "half-squared": tr_later("Half the squares"),
    "cross-entropy": tr_later("Cross-entropy"),
}
SMALLEST_PROBABILITY = 1e-24
"""Keeps the Gauss–Newton form of cross-entropy finite where a class is ruled out."""


def squared_terms(m: Math, value: Value, target: Value, share: Value) -> tuple[Value, Value]:
    miss = value - target
    weighted = share * miss
    return weighted * miss, weighted + weighted


def squared_line(m: Math, value: Value, target: Value, share: Value) -> tuple[Value, Value]:
    root = m.sqrt(share)
    return root, root * (value - target)


def binary_terms(m: Math, z: Value, target: Value, share: Value) -> tuple[Value, Value]:
    """−t·ln σ(z) − (1 − t)·ln(1 − σ(z)), from the sum z, so that a saturated sigmoid loses nothing."""
    probability, odds = _probability(m, z)
    return share * (m.where(z < 0, 0, z) - target * z + m.log1p(odds)), share * (probability - target)


def binary_line(m: Math, z: Value, target: Value, share: Value) -> tuple[Value, Value]:
    probability, _ = _probability(m, z)
    return _entropy_line(m, probability * (1 - probability), probability - target, share)


def _probability(m: Math, z: Value) -> tuple[Value, Value]:
    """σ(z), and the odds of the less likely answer."""
    odds = m.exp(-m.abs(z))
    return m.where(z < 0, odds, 1) / (1 + odds), odds


def _entropy_line(m: Math, curvature: Value, miss: Value, share: Value) -> tuple[Value, Value]:
    curvature = curvature + SMALLEST_PROBABILITY
    root = m.sqrt(0.5 * share * curvature)
    return root, root * miss / curvature


# Under a softmax, a rule sees its class's probability p, and slopes are by ln p. `terms` also gives a pull:
# the derivative by an output's sum is its own, less p times the pulls of all the classes.


def softmax_squared_terms(
    m: Math, p: Value, log_p: Value, target: Value, share: Value
) -> tuple[Value, Value, Value | float]:
    error, slope = squared_terms(m, p, target, share)
    return error, slope * p, slope * p


def softmax_squared_line(m: Math, p: Value, target: Value, share: Value) -> tuple[Value, Value]:
    root, residual = squared_line(m, p, target, share)
    return root * p, residual


def softmax_entropy_terms(
    m: Math, p: Value, log_p: Value, target: Value, share: Value
) -> tuple[Value, Value, Value | float]:
    return -(share * target * log_p), share * (p - target), 0 * share


def softmax_entropy_line(m: Math, p: Value, target: Value, share: Value) -> tuple[Value, Value]:
    """A softmax's curvature is the sum over classes c of p_c·(e_c − p)(e_c − p)ᵀ."""
    return _entropy_line(m, p, p - target, share)


class Rules(NamedTuple):
    terms: Callable[..., tuple[Any, ...]]
    line: Callable[..., tuple[Value, Value]]


FOR_EACH_OUTPUT = (Rules(squared_terms, squared_line), Rules(binary_terms, binary_line))
UNDER_SOFTMAX = (
    Rules(softmax_squared_terms, softmax_squared_line),
    Rules(softmax_entropy_terms, softmax_entropy_line),
)
"""Both are indexed by `Loss.is_cross_entropy`."""


@dataclass(frozen=True)
class Loss:
    """A loss as it applies to one network's outputs. Arrays have the outputs along their axis 1."""

    name: LossName
    activations: tuple[str, ...]
    """What turns the outputs' sums into the *readings* that the rules take."""
    classifies: bool
    softmax: bool

    @property
    def is_cross_entropy(self) -> bool:
        return self.name == "cross-entropy"

    @property
    def divisor(self) -> int:
        """Of the sum over a sample's outputs."""
        return {"squared": len(self.activations), "half-squared": 2, "cross-entropy": 1}[self.name]

    @property
    def factor(self) -> float:
        return 1 / self.divisor

    @property
    def rules(self) -> Rules:
        return (UNDER_SOFTMAX if self.softmax else FOR_EACH_OUTPUT)[self.is_cross_entropy]

    def terms(self, m: Any, readings: Any, targets: Any, shares: Any) -> tuple[Any, Any]:
        """For whole arrays: each reading's part of the error, and the error's derivative by it."""
        if not self.softmax:
            errors, slopes = self.rules.terms(m, readings, targets, shares)
            return errors, slopes
        log_p = m.log_softmax(readings)
        p = m.exp(log_p)
        errors, slopes, pulls = self.rules.terms(m, p, log_p, targets, shares)
        return errors, slopes if self.is_cross_entropy else slopes - p * pulls.sum(1)[:, None]

    @np.errstate(all="ignore")
    def of_sums(self, sums: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each sample's error, the answers that face its targets, and the error's derivative by each sum."""
        columns = [
            ACTIVATIONS[name].function(NUMPY, z) for name, z in zip(self.activations, sums.T, strict=True)
        ]
        readings, slopes = np.array(columns, float).transpose(1, 2, 0)
        errors, deltas = self.terms(NUMPY, readings, targets, self.factor)
        if self.softmax:
            readings = np.exp(NUMPY.log_softmax(readings))
        elif self.is_cross_entropy:
            readings = NUMPY.sigmoid(readings)
        return errors.sum(axis=1), readings, deltas * slopes


def loss_for(graph: Graph, classifies: bool, name: LossName | None = None) -> Loss:
    return loss_on(graph.output_activations, classifies, name)


def loss_on(activations: tuple[str, ...], classifies: bool, name: LossName | None = None) -> Loss:
    """For outputs with these activations. Linear outputs of a classifier are logits under every loss."""
    softmax = False
    if classifies and set(activations) == {LINEAR}:
        softmax = len(activations) > 1
        activations = activations if softmax else ("sigmoid",)
    gives_probabilities = softmax or set(activations) == {"sigmoid"}
    name = name or ("cross-entropy" if classifies and gives_probabilities else "squared")
    if name != "cross-entropy":
        return Loss(name, activations, classifies, softmax)
    if not gives_probabilities:
        raise InputError(
            tr(
                "Cross-entropy compares probabilities. Give every output the sigmoid activation, "
                "or choose another loss."
            )
        )
    return Loss(name, (LINEAR,) * len(activations), classifies, softmax)
