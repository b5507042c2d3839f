"""Many starts of one method, trained side by side: the stepping interface that every optimiser has."""

from collections.abc import Sequence
from copy import copy
from typing import Any

import numpy as np

from neurodraw.core.engine.devices import require_torch_on
from neurodraw.core.engine.objective import Objective
from neurodraw.core.engine.reference import NUMPY
from neurodraw.core.training.optimisers.backend import Runner
from neurodraw.core.training.optimisers.blas_runner import BlasRunner, suits_blas
from neurodraw.core.training.optimisers.cpu_runner import CpuRunner
from neurodraw.core.training.optimisers.cuda.runner import CudaRunner, on_the_card
from neurodraw.core.training.optimisers.methods import method_named, with_defaults
from neurodraw.core.training.optimisers.state import ChainReading, Span, State, Status, field_names
from neurodraw.core.training.optimisers.workload import SLICE_SECONDS, WORK_A_SECOND
from neurodraw.core.training.settings import Settings

MOST_EPOCHS_IN_A_CALL = 1 << 23
"""Loops count epochs in their own precision, and float32 is exact only to 2²⁴."""
EPOCHS_BETWEEN_WAITS = 16
"""For torch, whose operations queue up on the device."""

Members = np.ndarray | Sequence[int]


class Population:
    _runner: Runner
    _fresh: bool
    _epochs_in_a_slice: int

    def __init__(self, objective: Objective, starts: np.ndarray, settings: Settings, device: str) -> None:
        objective.check_members(starts)
        self.objective, self.settings, self.device = objective, with_defaults(settings), device
        self.epoch = 0
        self.epochs_done = np.zeros(len(starts), int)
        """For each member: fewer than `epoch` once it has finished."""
        self._method = method_named(settings.method)
        self._starts, self._round = np.array(starts, float), (0, 1)
        self._vector_names, self._number_names = field_names(self._method.family.state)

        zeros: dict[str, Any] = {name: np.zeros(starts.shape[1]) for name in self._vector_names}
        zeros |= {name: np.zeros(len(starts)) for name in self._number_names}
        self._state: State = self._method.family.state(**zeros)
        """Its per-member fields are kept up to date. The runner has the others."""
        state = self._state
        state.parameters, state.free = self._starts, objective.free(len(starts))
        state.is_weight += objective.graph.is_weight
        state.error += np.inf
        state.l2 += objective.l2
        state.begin(objective, self.settings)
        self._lay_out(_stacked(state, self._vector_names, starts.shape))

    def __len__(self) -> int:
        return len(self._starts)

    @property
    def parameters(self) -> np.ndarray:
        """[member, parameter]"""
        return self._with_every_fixed_bit(self._runner.vector(self._vector_names.index("parameters")))

    @property
    def errors(self) -> np.ndarray:
        """Of `parameters`, without the penalty. A NaN reads as infinity."""
        return np.fmin(np.asarray(self._measured().error), np.inf)

    @property
    def objectives(self) -> np.ndarray:
        state = self._measured()
        return np.fmin(np.asarray(state.error + state.penalty), np.inf)

    @property
    def statuses(self) -> np.ndarray:
        return np.array(self._measured().status, int)

    @property
    def finished(self) -> np.ndarray:
        return self.statuses != Status.RUNNING

    @property
    def evaluations(self) -> int:
        """Passes over the samples, summed over members."""
        return int(self.epochs_done.sum())

    @property
    def is_in_a_kernel(self) -> bool:
        """Its whole loop runs on a GPU."""
        return isinstance(self._runner, CudaRunner)

    @property
    def epochs_at_a_time(self) -> int:
        """So many take a few hundredths of a second. Cards differ so much that theirs is found by timing."""
        runner = self._runner
        return runner.epochs_at_a_time if isinstance(runner, CudaRunner) else self._epochs_in_a_slice

    @property
    def decays(self) -> np.ndarray:
        """Each member's own l2."""
        return np.array(self._state.l2)

    @decays.setter
    def decays(self, values: np.ndarray | float) -> None:
        self._state.l2 = np.full(len(self), values, float)

    def state(self) -> State:
        """A copy of the family's whole state, in NumPy's arrays."""
        state = copy(self._measured())
        for place, name in enumerate(self._vector_names):
            setattr(state, name, self._runner.vector(place))
        return state

    def chain(self, member: int) -> ChainReading | None:
        """For annealing."""
        return self._measured().chain(member)

    def log_gains(self, ridges: np.ndarray) -> np.ndarray:
        """For a family that has curvature: log det(I + JᵀJ / ridge) over each member's free parameters."""
        self._measured()
        return np.log(np.fmax(self._runner.pivots(ridges) / ridges[:, None], 1)).sum(axis=1)

    def wake(self, members: np.ndarray) -> None:
        """Let the members in this mask go on, although they have finished."""
        self._measured().wake(NUMPY, members)

    def cut_rate(self, factor: float) -> None:
        """Divide the rate by this."""
        self._state.cut_rate(factor)

    def advance(self, epochs: int) -> None:
        settings, state, end = self.settings, self._state, self.epoch + int(epochs)
        state.begin_advance()
        while self._fresh or self.epoch < end:
            most = min(self.epochs_at_a_time if self.is_in_a_kernel else end, MOST_EPOCHS_IN_A_CALL)
            span = Span(
                self.epoch,
                min(end, self.epoch + most),
                self._fresh,
                *self._round,
                method=self._method.family.methods.index(self._method),
                batch=self._batch,
                tolerance=float(settings.tolerance or -np.inf),
                may_stop=settings.tolerance != 0,
                l1=float(self.objective.l1),
                penalised=bool(self.objective.l1 or self.decays.any()),
                seed=int(settings.seed),
            )
            state.epochs_done = np.zeros(len(self))
            self._take_numbers(self._runner.run(_stacked(state, self._number_names, (len(self),)), span))
            self.epochs_done += np.asarray(state.epochs_done, int)
            self.epoch, self._fresh = span.last, False

    def keep(self, members: Members) -> None:
        """Go on with these members only, in this order."""
        state = self._measured()
        vectors = np.stack(
            [self._runner.vector(place)[members] for place in range(len(self._vector_names))], 1
        )
        self._take_numbers(_stacked(state, self._number_names, (len(self),))[members])
        self.objective = self.objective.of_members(np.asarray(members))
        self._starts, self.epochs_done = self._starts[members], self.epochs_done[members]
        self._lay_out(vectors)

    @property
    def _batch(self) -> int:
        return int(self.settings.batch_size(len(self.objective.inputs)))

    def _measured(self) -> State:
        if self._fresh:
            Population.advance(self, 0)
        return self._state

    def _with_every_fixed_bit(self, parameters: np.ndarray) -> np.ndarray:
        """Parameters that are not free stay exactly as they were, whatever the precision."""
        return np.where(self.objective.free(len(self)), parameters, self._starts)

    def _take_numbers(self, numbers: np.ndarray) -> None:
        vars(self._state).update(zip(self._number_names, numbers.T, strict=True))

    def _lay_out(self, vectors: np.ndarray) -> None:
        family, objective, precision = self._method.family, self.objective, str(self.settings.precision)
        self._fresh = True
        work = family.work_an_epoch(objective.graph, len(objective.inputs), len(vectors), self._batch)
        self._epochs_in_a_slice = max(1, int(SLICE_SECONDS * WORK_A_SECOND / work))
        if self.device == "cpu":
            if suits_blas(family, objective.graph, self._batch):
                self._runner = BlasRunner(family, objective, vectors, precision)
            else:
                self._runner = CpuRunner(family, objective, vectors, precision, self._batch)
        elif self.device == "cuda" and (
            runner := on_the_card(family, objective, vectors, precision, self._batch)
        ):
            self._runner = runner
        else:
            require_torch_on(self.device)
            from neurodraw.core.training.optimisers.torch_runner import TorchRunner

            self._runner = TorchRunner(family, objective, vectors, precision, self.device)
            self._epochs_in_a_slice = max(self._epochs_in_a_slice, EPOCHS_BETWEEN_WAITS)


def _stacked(state: State, names: tuple[str, ...], shape: tuple[int, ...]) -> np.ndarray:
    """These fields as [member, field, …]."""
    stack = np.empty((shape[0], len(names), *shape[1:]))
    for place, name in enumerate(names):
        stack[:, place] = getattr(state, name)
    return stack
