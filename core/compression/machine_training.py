"""Training a cascade: one machine after another, each on the bits of those below it."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

import numpy as np

from neurodraw.core.compression.backend import Backend
from neurodraw.core.compression.machines import Cascade, Machine, upwards
from neurodraw.core.compression.patches import values_in
from neurodraw.core.compression.sampling import Sampler
from neurodraw.core.training.progress import StopReason

FIRST_SPREAD = 0.02
PATCHES_FOR_SCALING = 16384


class Examples:
    """Values for the visible units of the next machine of a cascade."""

    def __init__(self, backend: Backend, sampler: Sampler, validation: np.ndarray, below: Cascade) -> None:
        self._backend, self._sampler, self._below = backend, sampler, below
        self.gaussian = not below.machines
        self.validation = self._visible(validation)

    def scattered(self, count: int) -> Any:
        return self._visible(self._sampler.patches(count, self._backend.rng))

    def plenty(self, count: int) -> Any:
        """Quicker to draw, but many come from the same crop."""
        patches = self._sampler.grids(count, self._backend.rng)
        return self._visible(self._backend.rng.permutation(patches.reshape(-1, patches.shape[-1])))

    def _visible(self, patches: np.ndarray) -> Any:
        machines, mean = self._below.on(self._backend)
        values = (self._backend.floats(patches.reshape(-1, len(mean))) - mean) / self._below.deviation
        return upwards(self._backend, machines, values)


class MachineTrainer(ABC):
    """Trains one machine, whose parameters it holds as one vector."""

    NOISE: ClassVar[float]
    """The deviation of the Gaussian units' noise, as a share of the pixels' own deviation."""
    stop_reason: StopReason | None = None

    def __init__(
        self, backend: Backend, examples: Examples, hidden: int, start: np.ndarray | None = None
    ) -> None:
        self.backend, self.examples = backend, examples
        self.visible, self.hidden = examples.validation.shape[1], hidden
        if start is None:
            weights = backend.rng.normal(0, FIRST_SPREAD, self.visible * hidden)
            start = np.concatenate([weights, np.zeros(self.visible + hidden)])
        self.parameters = self.best = backend.floats(start)
        self.saved = start
        """On the host: the best parameters when they were last fetched."""

    @abstractmethod
    def step(self) -> None:
        """Some tens of milliseconds of work."""

    def machine(self, parameters: Any) -> Machine:
        weights, biases = parameters[: self.visible * self.hidden], parameters[self.visible * self.hidden :]
        return Machine(weights.reshape(self.visible, -1), biases[: self.visible], biases[self.visible :])

    def best_machine(self) -> Machine:
        self.saved = np.array(self.backend.get(self.best))
        return self.machine(self.saved)


class CascadeTrainer:
    def __init__(
        self,
        kind: type[MachineTrainer],
        backend: Backend,
        sampler: Sampler,
        validation: np.ndarray,
        widths: tuple[int, ...],
    ) -> None:
        self._kind, self._backend, self._sampler = kind, backend, sampler
        self._validation, self._widths = validation, widths
        patches = sampler.grids(PATCHES_FOR_SCALING, backend.rng).reshape(-1, values_in(sampler.patch))
        self._mean = patches.mean(axis=0).astype(np.float32)
        self._deviation = float(np.float32(kind.NOISE * max((patches - self._mean).std(), 1)))
        self._done: list[Machine] = []
        self._current = self._start(self._done)

    @property
    def stop_reason(self) -> StopReason | None:
        return self._current.stop_reason if self._on_last else None

    @property
    def _on_last(self) -> bool:
        return len(self._done) + 1 == len(self._widths)

    def step(self, time_used: float) -> None:
        """Each machine has an equal share of the time, and passes on what it does not need."""
        turn_is_over = time_used * len(self._widths) >= len(self._done) + 1
        if not self._on_last and (turn_is_over or self._current.stop_reason):
            done = [*self._done, self._current.best_machine()]
            self._done, self._current = done, self._start(done)
        self._current.step()

    def model(self) -> Cascade:
        """Machines whose turn has not come pass their first bits through, so the code has its right size."""
        machines = [*self._done, self._current.best_machine()]
        for width in self._widths[len(machines) :]:
            through = np.eye(len(machines[-1].hidden_biases), width, dtype=np.float32)
            machines.append(Machine(16 * through, -8 * through.sum(axis=1), np.full(width, -8, np.float32)))
        return self._cascade(machines)

    def move_to(self, backend: Backend) -> None:
        self._backend = backend
        self._current = self._start(self._done, self._current.saved)

    def _cascade(self, machines: list[Machine]) -> Cascade:
        return Cascade(self._sampler.patch, self._mean, self._deviation, tuple(machines))

    def _start(self, below: list[Machine], start: np.ndarray | None = None) -> MachineTrainer:
        examples = Examples(self._backend, self._sampler, self._validation, self._cascade(below))
        return self._kind(self._backend, examples, self._widths[len(below)], start)
