"""What a population of parameter vectors is to minimise."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from neurodraw.core.engine.graph import Graph

SMALLEST_PROBABILITY = 1e-24
"""Keeps the Gauss–Newton form of cross-entropy finite where a class is ruled out."""


@dataclass(frozen=True, eq=False)
class Objective:
    """The error on these samples plus a penalty on the weights. M counts members, N samples."""

    graph: Graph
    inputs: np.ndarray
    """[N, inputs]"""
    targets: np.ndarray
    """[N, outputs], or [M, N, outputs] where each member has its own."""
    sample_weights: np.ndarray | None = None
    """[N], such as a quadrature's. The error is a mean under them."""
    classifies: bool = False
    """Cross-entropy in place of the mean square."""
    l1: float = 0.0
    l2: float = 0.0
    trainable: np.ndarray | None = None
    """[P] or [M, P], within what the graph leaves unfrozen. With zero weights, it pads an architecture."""

    def check_members(self, parameters: np.ndarray) -> None:
        """The kernels check no bounds."""
        graph, samples = self.graph, len(self.inputs)
        each = (samples, graph.output_count)
        if (
            parameters.shape[1:] != (graph.parameter_count,)
            or self.inputs.shape != (max(samples, 1), graph.input_count)
            or self.targets.shape not in (each, (len(parameters), *each))
        ):
            shapes = (
                f"{parameters.shape} parameters, {self.inputs.shape} inputs, {self.targets.shape} targets"
            )
            raise ValueError(f"{shapes} do not fit this graph")

    def shares(self) -> np.ndarray:
        """What each sample's loss counts for in the error."""
        weights = np.ones(len(self.inputs)) if self.sample_weights is None else self.sample_weights
        return weights / (weights.sum() * (1 if self.classifies else self.graph.output_count))

    def free(self, members: int) -> np.ndarray:
        """[M, P]: the parameters that training may move."""
        free = self.graph.trainable if self.trainable is None else self.graph.trainable & self.trainable
        return np.broadcast_to(free, (members, self.graph.parameter_count))

    def of_members(self, members: np.ndarray | slice) -> "Objective":
        trainable = self.trainable
        return replace(
            self,
            targets=self.targets[members] if self.targets.ndim == 3 else self.targets,
            trainable=trainable[members] if trainable is not None and trainable.ndim == 2 else trainable,
        )


def penalty(m: Any, weight: Any, l1: Any, l2: Any) -> tuple[Any, Any, Any]:
    """l1·|w| + l2·w², its slope, and the curvature of the parabola that touches it from above."""
    size = m.abs(weight)
    curvature = 2 * l2 + l1 / (size + 1e-9)
    return size * (l1 + l2 * size), curvature * weight, curvature
