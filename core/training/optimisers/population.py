"""Many starts of one method, trained side by side: the stepping interface that every optimiser has."""

from importlib import import_module
from typing import Any

import numpy as np

from neurodraw.core.engine.objective import Objective
from neurodraw.core.messages import InputError, tr
from neurodraw.core.training.optimisers import state
from neurodraw.core.training.optimisers.cpu_runner import CpuRunner
from neurodraw.core.training.optimisers.methods import method_named, with_defaults
from neurodraw.core.training.optimisers.workload import work_an_epoch
from neurodraw.core.training.settings import Settings

MOST_EPOCHS_IN_A_CALL = 1 << 23
"""Loops count epochs in their own precision, and float32 is exact only to 2²⁴."""


def start_population(
    objective: Objective, starts: np.ndarray, settings: Settings, device: str = "cpu"
) -> "Population":
    """`starts` is [member, parameter]. Of `settings`, the method and its own fields count here.

    A member finishes below `settings.tolerance`, in the objective's units, or when it can get no further;
    a tolerance of 0 turns both off.
    """
    if method_named(settings.method).needs_gradient and not objective.graph.has_gradient:
        message = tr("A step neuron has no gradient, so {method} cannot train it. Use annealing, or auto.")
        raise InputError(message.format(method=settings.method))
    if settings.method == "anneal":
        from neurodraw.core.training.optimisers.tuned_annealing import TunedAnnealing

        return TunedAnnealing(objective, starts, settings, device)
    return Population(objective, starts, settings, device)


class Population:
    _numbers: np.ndarray
    _fresh: bool
    _work: float
    _runner: Any

    def __init__(self, objective: Objective, starts: np.ndarray, settings: Settings, device: str) -> None:
        objective.check_members(starts)
        self.objective, self.settings, self.device = objective, with_defaults(settings), device
        self.epoch = 0
        self.epochs_done = np.zeros(len(starts), int)
        """For each member: fewer than `epoch` once it has finished."""
        self._loop = import_module(
            f"neurodraw.core.training.optimisers.{method_named(settings.method).family}_loop"
        )
        self._starts = np.array(starts, float)
        self.start_again(objective.l2)

    def __len__(self) -> int:
        return len(self._starts)

    @property
    def parameters(self) -> np.ndarray:
        """[member, parameter]"""
        return self.vector(state.PARAMETERS)

    @property
    def errors(self) -> np.ndarray:
        """Of `parameters`, without the penalty."""
        return self.number(state.ERROR)

    @property
    def objectives(self) -> np.ndarray:
        return self.errors + self.number(state.PENALTY)

    @property
    def statuses(self) -> np.ndarray:
        return self.number(state.STATUS).astype(int)

    @property
    def finished(self) -> np.ndarray:
        return self.statuses != state.RUNNING

    @property
    def evaluations(self) -> int:
        """Passes over the samples, summed over members."""
        return int(self.epochs_done.sum())

    def vector(self, kind: int) -> np.ndarray:
        """A vector of parameters. Those that are not free keep every bit, whatever the precision."""
        return np.where(self.objective.free(len(self)), self._runner.vector(kind), self._starts)

    def number(self, kind: int) -> np.ndarray:
        """One of the numbers that `state` and the method's loop name, for each member."""
        if self._fresh:
            Population.advance(self, 0)
        return np.fmin(self._numbers[:, kind], np.inf)  # A NaN reads as infinity.

    def set_number(self, kind: int, values: Any) -> None:
        self._numbers[:, kind] = values

    def log_gains(self, ridges: np.ndarray) -> np.ndarray:
        """For Levenberg–Marquardt: log det(I + JᵀJ / ridge) over each member's free parameters."""
        self.number(state.ERROR)
        return np.log(np.fmax(self._runner.pivots(ridges, self.options) / ridges[:, None], 1)).sum(axis=1)

    def advance(self, epochs: int) -> None:
        settings, end = self.settings, self.epoch + int(epochs)
        while self._fresh or self.epoch < end:
            span = state.Span(
                first=self.epoch,
                last=min(end, self.epoch + MOST_EPOCHS_IN_A_CALL),
                fresh=self._fresh,
                tolerance=float(settings.tolerance or -np.inf),
                may_stop=settings.tolerance != 0,
                l1=float(self.objective.l1),
                penalised=bool(self.objective.l1 or self._numbers[:, state.L2].any()),
                seed=int(settings.seed),
            )
            self._numbers[:, state.EPOCHS_DONE] = 0
            self._numbers = self._runner.run(self._numbers, span, self.options, self._work)
            self.epochs_done += self._numbers[:, state.EPOCHS_DONE].astype(int)
            self.epoch, self._fresh = span.last, False

    def start_again(self, l2: float) -> None:
        """Put every member back at its start. The count of epochs goes on."""
        objective, starts = self.objective, self._starts
        self.options, own_vectors, own_numbers = self._loop.start(objective, self.settings, starts)
        vectors = [starts, objective.free(len(starts)), objective.graph.is_weight, *own_vectors]
        numbers = [np.inf, 0, l2, state.RUNNING, 0, *own_numbers]
        self.epochs_done[:] = self.epoch
        self._lay_out(_stacked(vectors, starts.shape), _stacked(numbers, starts.shape[:1]))

    def keep(self, members: Any) -> None:
        """Go on with these members only, in this order."""
        members = np.arange(len(self))[members]
        self.number(state.ERROR)
        vectors = np.stack([self._runner.vector(kind)[members] for kind in range(self._vector_kinds)], axis=1)
        self.objective = self.objective.of_members(members)
        self._starts, self.epochs_done = self._starts[members], self.epochs_done[members]
        self._lay_out(vectors, self._numbers[members])

    def _lay_out(self, vectors: np.ndarray, numbers: np.ndarray) -> None:
        objective, precision = self.objective, str(self.settings.precision)
        self._numbers, self._vector_kinds, self._fresh = numbers, vectors.shape[1], True
        self._work = work_an_epoch(objective.graph, len(objective.inputs), len(vectors), self.settings)
        if self.device == "cpu":
            self._runner = CpuRunner(self._loop, self.options, objective, vectors, precision)
        else:
            from neurodraw.core.training.optimisers.torch_runner import TorchRunner

            self._runner = TorchRunner(self._loop, objective, vectors, self.device, precision)


def _stacked(kinds: list[Any], shape: tuple[int, ...]) -> np.ndarray:
    stack = np.empty((shape[0], len(kinds), *shape[1:]))
    for index, kind in enumerate(kinds):
        stack[:, index] = kind
    return stack
