"""What a population of parameter vectors is to minimise."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from neurodraw.core.engine.arithmetic import Math, Value
from neurodraw.core.engine.graph import Graph, with_outputs
from neurodraw.core.engine.losses import Loss, LossName, loss_for
from neurodraw.core.messages import InputError, tr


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
    """The targets are classes, so linear outputs are logits."""
    l1: float = 0.0
    l2: float = 0.0
    trainable: np.ndarray | None = None
    """[P] or [M, P], within what the graph leaves unfrozen. With zero weights, it pads an architecture."""
    loss_name: LossName | None = None
    unit_slopes: bool = False
    """The gradient takes the outputs' slopes as 1, as the delta rule does."""

    @cached_property
    def loss(self) -> Loss:
        return loss_for(self.graph, self.classifies, self.loss_name)

    @property
    def graph_for_the_loss(self) -> Graph:
        """Its outputs are the readings that the loss takes."""
        return with_outputs(self.graph, self.loss.activations)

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
        if self.loss.is_cross_entropy and not 0 <= self.targets.min() <= self.targets.max() <= 1:
            message = tr(
                "Cross-entropy needs targets from 0 to 1, and these run from {low:.3g} to {high:.3g}."
            )
            raise InputError(message.format(low=self.targets.min(), high=self.targets.max()))

    def shares(self) -> np.ndarray:
        """What each sample's loss counts for in the error."""
        weights = np.ones(len(self.inputs)) if self.sample_weights is None else self.sample_weights
        return weights / (weights.sum() * self.loss.divisor)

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


def penalty(m: Math, weight: Value, l1: Value | float, l2: Value) -> tuple[Value, Value, Value]:
    """l1·|w| + l2·w², its slope, and the curvature of the parabola that touches it from above."""
    size = m.abs(weight)
    curvature = 2 * l2 + l1 / (size + 1e-9)
    return size * (l1 + l2 * size), curvature * weight, curvature
