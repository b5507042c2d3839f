"""A task made ready for one network: the numbers that its neurons see."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Samples:
    inputs: np.ndarray
    """float64 [sample, input neuron]."""
    targets: np.ndarray
    """float64 [sample, output neuron]. For classes one-hot, or 0 and 1 where there is one output."""

    def __len__(self) -> int:
        return len(self.inputs)

    def take(self, rows: np.ndarray | slice) -> "Samples":
        return Samples(self.inputs[rows], self.targets[rows])


@dataclass(frozen=True)
class Split:
    train: Samples
    test: Samples
    """May be empty."""
    output_scale: np.ndarray
    """For each output, what one unit of the network's value is in the user's units."""
    classifies: bool = False
    """The error is the cross-entropy of a softmax over the outputs, or of a sigmoid on a single one."""
    noisy: bool = False
    """The targets are measured, not computed, so an exact fit is not the aim."""
