"""The one loop that drives every optimiser.

Decisions fall on checkpoints that depend on the work alone, so a run gives the same result however it is
sliced, paused or stepped, and on any number of cores.
"""

import time
from collections.abc import Iterator

import numpy as np

from neurodraw.core.engine.evaluate import outputs
from neurodraw.core.network.model import Network
from neurodraw.core.tasks.split import Samples, Split
from neurodraw.core.training.measures import accuracy_of, error_of
from neurodraw.core.training.optimisers import annealing_loop, state
from neurodraw.core.training.optimisers.workload import WORK_A_SECOND, work_an_epoch
from neurodraw.core.training.plateau import Plateau
from neurodraw.core.training.progress import Annealing, Progress, StopReason
from neurodraw.core.training.settings import Settings, validated
from neurodraw.core.training.setup import Setup

SLICE_SECONDS = 0.04
WORK_IN_A_SNAPSHOT = 4e6
"""Snapshots before the last measure a large set on as many evenly spaced rows as this allows."""


class Run:
    """Training of one network on one split. Iterate over it, or call `advance`, for snapshots."""

    def __init__(self, network: Network, split: Split, settings: Settings) -> None:
        began = time.perf_counter()
        self._split, self._asked = split, validated(settings)
        self._setup = setup = Setup(network, split, self._asked)
        self._population, self._limit = setup.population, setup.plan.settings.epochs
        work = work_an_epoch(setup.graph, len(split.train), len(setup.population), setup.plan.settings)
        self._longest_slice = max(1, int(SLICE_SECONDS * WORK_A_SECOND / work))
        if setup.method.family == "descent" and work < 5 * SLICE_SECONDS * WORK_A_SECOND:
            self._longest_slice = max(
                self._longest_slice, 8
            )  # Each slice ends in a pass to measure the error.
        # A judge needs early checkpoints. Otherwise one is not worth its cost for a few milliseconds.
        watched = setup.plan.guard or setup.method.family == "marquardt"
        self._shortest_slice = 1 if watched else max(1, self._longest_slice // 10)
        self._checkpoint, self._last_slice, self._shown = 1, 0, 0
        self._plateau = Plateau(setup, self._asked)
        rows = max(200, int(WORK_IN_A_SNAPSHOT / (setup.graph.forward_work + 100)))
        self._glimpses = [_thinned(samples, rows) for samples in (split.train, split.test)]
        self._seconds = time.perf_counter() - began
        self.progress = self._snapshot(self._stop_reason())

    def __iter__(self) -> Iterator[Progress]:
        if self.progress.stop_reason:
            yield self.progress
        while not self.progress.stop_reason:
            yield self.advance()

    def advance(self, epochs: int | None = None) -> Progress:
        """Run to the next checkpoint, a few hundredths of a second away, or for `epochs`."""
        if self.progress.stop_reason:
            return self.progress
        began, population, reason = time.perf_counter(), self._population, None
        end = min(self._limit, self._checkpoint if epochs is None else population.epoch + epochs)
        while not reason and population.epoch < end:
            self._last_slice = min(end, self._checkpoint) - population.epoch
            population.advance(self._last_slice)
            if population.epoch in (self._checkpoint, self._limit):
                reason = self._stop_reason()
                self._checkpoint += min(max(self._shortest_slice, population.epoch // 4), self._longest_slice)
        self._seconds += time.perf_counter() - began
        if not reason and self._seconds >= (self._asked.seconds or np.inf):
            reason = StopReason.TIME
        self.progress = self._snapshot(reason)
        return self.progress

    def stop(self) -> Progress:
        """End the run where it stands."""
        if not self.progress.stop_reason:
            self.progress = self._snapshot(StopReason.STOPPED)
        return self.progress

    def _stop_reason(self) -> StopReason | None:
        population = self._population
        if (population.statuses == state.BELOW_TOLERANCE).any():
            return StopReason.TOLERANCE
        if (population.statuses == state.DIVERGED).all() or np.isinf(population.errors).all():
            return StopReason.DIVERGED
        stalled = population.epoch > 0 and self._plateau.is_final()
        if population.finished.all():
            refused = (population.statuses == state.REFUSED).any()
            return StopReason.REFUSALS if refused else StopReason.CONVERGED
        if population.epoch >= self._limit:
            return StopReason.EPOCHS
        return StopReason.CONVERGED if stalled else None

    def _snapshot(self, reason: StopReason | None) -> Progress:
        setup, population, split = self._setup, self._population, self._split
        epoch, parameters = self._result(reason) if reason else (population.epoch, self._follow_a_member())
        if population.epoch == 0 and reason is not StopReason.TOLERANCE:
            parameters = setup.drawn
        train, test = (split.train, split.test) if reason else self._glimpses
        train_error, train_accuracy = self._measure(parameters, train)
        test_error, test_accuracy = self._measure(parameters, test) if len(test) else (None, None)
        return Progress(
            epoch=epoch,
            epochs=self._limit,
            seconds=self._seconds,
            evaluations=population.evaluations,
            train_error=train_error,
            test_error=test_error,
            parameters=parameters,
            method=setup.method.name,
            device=setup.plan.device,
            train_accuracy=train_accuracy,
            test_accuracy=test_accuracy,
            annealing=self._annealing() if setup.method.family == "annealing" else None,
            stop_reason=reason,
        )

    def _result(self, reason: StopReason) -> tuple[int, np.ndarray]:
        population, judge = self._population, self._setup.judge
        if reason is StopReason.TOLERANCE:
            reached = np.flatnonzero(population.statuses == state.BELOW_TOLERANCE)
            first = reached[population.epochs_done[reached].argmin()]
            return int(population.epochs_done[first]), self._setup.to_drawn(population.parameters[first])
        return int(population.epochs_done.max()), self._setup.to_drawn(judge.parameters())

    def _follow_a_member(self) -> np.ndarray:
        """The view stays with one start until another is clearly better, or the drawing would flicker."""
        objectives, leader = self._population.objectives, self._setup.judge.leader()
        if objectives[leader] < 0.7 * objectives[self._shown]:
            self._shown = leader
        return self._setup.to_drawn(self._population.parameters[self._shown])

    def _measure(self, parameters: np.ndarray, samples: Samples) -> tuple[float, float | None]:
        answers, split = outputs(self._setup.graph, parameters, samples.inputs), self._split
        error = error_of(answers, samples.targets, split.classifies, split.output_scale)
        return error, accuracy_of(answers, samples.targets) if split.classifies else None

    def _annealing(self) -> Annealing:
        temperature, taken, current = (
            float(self._population.number(kind)[self._shown])
            for kind in (annealing_loop.TEMPERATURE, annealing_loop.TAKEN, annealing_loop.CURRENT_ERROR)
        )
        return Annealing(temperature, taken / max(self._last_slice, 1), current * self._setup.error_unit)


def _thinned(samples: Samples, rows: int) -> Samples:
    return samples if len(samples) <= rows else samples.take(np.arange(rows) * len(samples) // rows)
