"""The method `cd`: contrastive divergence with one sampling step, under Adam.

When the validation error stops falling the rate is halved, and after a few halvings training stops.
"""

from typing import Any

import numpy as np

from neurodraw.core.compression.backend import Backend
from neurodraw.core.compression.machine_training import Examples, MachineTrainer
from neurodraw.core.training.optimisers.descent import Pace, adam
from neurodraw.core.training.progress import StopReason

BATCH = 128
FIRST_RATE = 0.01
HALVINGS = 6
PATIENCE = 20_000
"""Updates without a better validation error, before the rate is halved."""
POOL_VALUES = 1 << 20
WORK_A_STEP = 1e8


class ContrastiveDivergence(MachineTrainer):
    NOISE = 0.9

    def __init__(
        self, backend: Backend, examples: Examples, hidden: int, start: np.ndarray | None = None
    ) -> None:
        super().__init__(backend, examples, hidden, start)
        self._mean = self._square = 0 * self.parameters
        self._updates = self._waiting_since = self._halvings = 0
        self._best_error = float("inf") if start is None else self._validation_error()
        self._updates_a_step = int(min(max(WORK_A_STEP / (BATCH * self.visible * hidden), 8), 512))

    def step(self) -> None:
        backend, examples = self.backend, self.examples
        pool = examples.plenty(max(POOL_VALUES // self.visible, 8 * BATCH))
        rate = FIRST_RATE / 2**self._halvings
        for start in backend.rng.integers(len(pool) - BATCH, size=self._updates_a_step).tolist():
            self._updates += 1
            gradient = self.gradient(pool[start : start + BATCH])
            self.parameters, self._mean, self._square = adam(
                backend.math, self.parameters, gradient, self._mean, self._square, Pace(rate, self._updates)
            )

        error = self._validation_error()
        if error < self._best_error:
            self.best, self._best_error, self._waiting_since = self.parameters, error, self._updates
        elif self._updates - self._waiting_since >= PATIENCE:
            self._halvings, self._waiting_since = self._halvings + 1, self._updates
            if self._halvings > HALVINGS:
                self.stop_reason = StopReason.CONVERGED

    def _validation_error(self) -> float:
        examples = self.examples
        return float(
            self.machine(self.parameters).error(self.backend, examples.validation, examples.gaussian)
        )

    def gradient(self, data: Any) -> Any:
        """The free energy's gradient on the data, less that on their reconstruction from sampled bits."""
        backend, machine = self.backend, self.machine(self.parameters)
        chances = machine.hidden_chances(backend, data)
        sampled = backend.floats(backend.uniform(chances.shape) < chances)
        echo = machine.visible_means(backend, sampled, self.examples.gaussian)
        echo_chances = machine.hidden_chances(backend, echo)
        weights = (echo.T @ echo_chances - data.T @ chances).reshape(-1)
        return backend.xp.concatenate([weights, (echo - data).sum(0), (echo_chances - chances).sum(0)]) / len(
            data
        )
