"""Rows as the designer's networks see them, and their errors on those."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from neurodraw.core.engine.evaluate import outputs
from neurodraw.core.engine.graph import with_outputs
from neurodraw.core.engine.losses import Loss
from neurodraw.core.engine.objective import Objective
from neurodraw.core.network.activations import LINEAR
from neurodraw.core.search.design.sparse import SparseNetwork

LEAST_PROBABILITY = 1e-6


@dataclass(frozen=True, eq=False)
class Examples:
    inputs: np.ndarray
    """[row, input], near unit size."""
    targets: np.ndarray
    """[row, output]"""
    loss: Loss
    weights: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.inputs)

    @property
    def count(self) -> int:
        """How many independent numbers the targets are."""
        return len(self) if self.loss.softmax else self.targets.size

    def take(self, rows: np.ndarray | slice) -> "Examples":
        return replace(self, inputs=self.inputs[rows], targets=self.targets[rows])

    def objective(self, network: SparseNetwork) -> Objective:
        inputs, loss = self.inputs[:, network.used_inputs], self.loss
        return Objective(
            network.graph, inputs, self.targets, self.weights, loss.classifies, loss_name=loss.name
        )

    def answers(self, network: SparseNetwork) -> np.ndarray:
        """[row, output] that face the targets: numbers, or probabilities."""
        graph = with_outputs(network.graph, (LINEAR,) * network.outputs)
        sums = outputs(graph, network.parameters, self.inputs[:, network.used_inputs])
        return self.loss.of_sums(sums, self.targets)[1]

    def errors(self, answers: np.ndarray) -> np.ndarray:
        """[row, output]: parts of the error that sum to each row's. Answers may be a committee's average."""
        if not self.loss.is_cross_entropy:
            return (answers - self.targets) ** 2 * self.loss.factor
        errors = -self.targets * np.log(np.maximum(answers, LEAST_PROBABILITY))
        if not self.loss.softmax:
            errors -= (1 - self.targets) * np.log(np.maximum(1 - answers, LEAST_PROBABILITY))
        return errors

    @cached_property
    def _least_errors(self) -> np.ndarray:
        return np.asarray(self.errors(self.targets).mean(axis=0))

    def excess(self, network: SparseNetwork) -> np.ndarray:
        """[output]: the mean error beyond what an exact copy of the targets would have."""
        with np.errstate(all="ignore"):
            excess = self.errors(self.answers(network)).mean(axis=0) - self._least_errors
        return np.nan_to_num(excess, nan=np.inf)
