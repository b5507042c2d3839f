"""The method `anneal-classic`: the paper's annealing of all of a machine's parameters at once.

The paper leaves the objective open. Ours is the error that the machine expects on a fixed batch when its
hidden units are sampled. The error with the likeliest bits is a staircase, on which annealing stalls.
"""

import math
from typing import Any

import numpy as np

from neurodraw.core.compression.backend import Backend
from neurodraw.core.compression.machine_training import Examples, MachineTrainer
from neurodraw.core.compression.machines import Machine
from neurodraw.core.training.optimisers.annealing import accepts, logarithmic_cooling, propose
from neurodraw.core.training.progress import StopReason

BATCH = 4096
FIRST_TEMPERATURE = 1e-4
REFUSALS = 20_000
# The segment length l for weights, visible biases and hidden biases.
GAUSSIAN_SEGMENTS = (0.02, 0.01, 0.2)
BERNOULLI_SEGMENTS = (0.1, 0.1, 0.1)
TUNED_FOR_BITS = 24
WORK_A_STEP = 3e8


class ClassicAnnealing(MachineTrainer):
    NOISE = 0.5

    def __init__(
        self, backend: Backend, examples: Examples, hidden: int, start: np.ndarray | None = None
    ) -> None:
        super().__init__(backend, examples, hidden, start)
        self._batch = examples.scattered(BATCH)
        lengths = GAUSSIAN_SEGMENTS if examples.gaussian else BERNOULLI_SEGMENTS
        segments = np.repeat(lengths, (self.visible * hidden, self.visible, hidden))
        self._segments = backend.floats(segments * math.sqrt(min(1, TUNED_FOR_BITS / hidden)))
        self._moves_a_step = int(np.clip(WORK_A_STEP / (BATCH * self.visible * hidden), 1, 64))
        self._moves = self._refused = backend.zeros((), "int64")
        self._error = self._best_error = self.objective(self.parameters)

    def step(self) -> None:
        """Decisions are made with `where`, so that a GPU is waited for once a step, not once a move."""
        backend, where = self.backend, self.backend.xp.where
        for uniform in backend.uniform((self._moves_a_step, len(self.parameters) + 1)):
            proposal = propose(self.parameters, self._segments, uniform[1:])
            error = self.objective(proposal)
            temperature = logarithmic_cooling(backend.math, FIRST_TEMPERATURE, self._moves)
            taken = accepts(backend.math, error - self._error, temperature, uniform[0])
            taken = taken & (self._refused < REFUSALS)
            self.parameters = where(taken, proposal, self.parameters)
            self._error = where(taken, error, self._error)
            better = self._error < self._best_error
            self.best = where(better, proposal, self.best)
            self._best_error = where(better, error, self._best_error)
            self._moves, self._refused = self._moves + 1, where(taken, 0, self._refused + 1)
        if self._refused >= REFUSALS:
            self.stop_reason = StopReason.REFUSALS

    def machine(self, parameters: Any) -> Machine:
        """Biases are held relative to units that are half on, so that a weight can move without them."""
        weights, visible_biases, hidden_biases = super().machine(parameters)
        if not self.examples.gaussian:
            hidden_biases = hidden_biases - 0.5 * weights.sum(0)
        return Machine(weights, visible_biases - 0.5 * weights.sum(1), hidden_biases)

    def objective(self, parameters: Any) -> Any:
        machine, gaussian = self.machine(parameters), self.examples.gaussian
        chances = machine.hidden_chances(self.backend, self._batch)
        means = machine.visible_means(self.backend, chances, gaussian)
        misses = (means - self._batch).reshape(-1)
        # What sampling adds: exact for Gaussian units, and to first order for Bernoulli ones.
        variances, squares = chances - chances * chances, machine.weights * machine.weights
        if gaussian:
            spread = (variances @ squares.sum(0)).sum()
        else:
            spread = ((variances @ squares.T) * (means - means * means) ** 2).sum()
        return (misses @ misses + spread) / len(misses)
