"""The one loop that drives every optimiser.

Decisions fall on checkpoints that depend on the work alone, so a run gives the same result however it is
sliced, paused or stepped, and on any number of cores.
"""

import time
from collections.abc import Callable, Iterator

import numpy as np

from neurodraw.core.engine.graph import flatten
from neurodraw.core.network.model import Network
from neurodraw.core.tasks.split import Samples, Split
from neurodraw.core.training.auto.evidence import EvidenceStrategy
from neurodraw.core.training.auto.held_back import HeldBackStrategy
from neurodraw.core.training.measures import measure
from neurodraw.core.training.optimisers.population import Population
from neurodraw.core.training.optimisers.state import Status
from neurodraw.core.training.optimisers.workload import SLICE_SECONDS, WORK_A_SECOND, work_an_epoch
from neurodraw.core.training.plan import make_plan
from neurodraw.core.training.progress import Annealing, Choice, Guard, Progress, StopReason
from neurodraw.core.training.settings import Settings, validated
from neurodraw.core.training.strategy import Strategy

STRATEGIES: dict[Guard | None, type[Strategy]] = {"evidence": EvidenceStrategy, "held-back": HeldBackStrategy}
GAIN_IN_A_KERNEL = 32
"""Checkpoints lie so much further apart where the whole loop runs on a GPU."""
WORK_IN_A_SNAPSHOT = 4e6
"""Snapshots before the last measure a large set on as many evenly spaced rows as this allows."""


class Run:
    """Training of one network on one split. Iterate over it, or call `advance`, for snapshots."""

    def __init__(self, network: Network, split: Split, settings: Settings) -> None:
        began = time.perf_counter()
        self._split, self._asked = split, validated(settings)
        graph = flatten(network)
        plan = make_plan(graph, split, self._asked)
        self._strategy = strategy = STRATEGIES.get(plan.guard, Strategy)(network, graph, split, plan)
        self._limit = plan.settings.epochs
        work = work_an_epoch(graph, len(split.train), plan.settings.restarts, plan.settings)
        self._has_far_checkpoints = self._population.is_in_a_kernel
        gain = GAIN_IN_A_KERNEL if self._has_far_checkpoints else 1
        self._longest_slice = max(1, int(gain * SLICE_SECONDS * WORK_A_SECOND / work))
        if strategy.method.family.in_batches and work < 5 * SLICE_SECONDS * WORK_A_SECOND:
            # Each slice ends in a pass to measure the error.
            self._longest_slice = max(self._longest_slice, 8)
        # A guard needs early checkpoints. Otherwise one is not worth its cost for a few milliseconds.
        watched = plan.guard or strategy.method.family.has_curvature
        self._shortest_slice = 1 if watched else max(1, self._longest_slice // 10)
        self._checkpoint, self._last_slice, self._shown = 1, 0, 0
        rows = max(200, int(WORK_IN_A_SNAPSHOT / (graph.forward_work + 100)))
        self._glimpses = [_thinned(samples, rows) for samples in (split.train, split.test)]
        self._seconds = time.perf_counter() - began
        self.progress = self._on_any_device(lambda: self._snapshot(self._decide()))

    def __iter__(self) -> Iterator[Progress]:
        if self.progress.stop_reason:
            yield self.progress
        while not self.progress.stop_reason:
            yield self.advance()

    def advance(self, epochs: int | None = None) -> Progress:
        """Run to the next checkpoint, a few hundredths of a second away, or for `epochs`."""
        if not self.progress.stop_reason:
            self.progress = self._on_any_device(lambda: self._advance(epochs))
        return self.progress

    def stop(self) -> Progress:
        """End the run where it stands."""
        if not self.progress.stop_reason:
            self.progress = self._on_any_device(
                lambda: self._snapshot(StopReason.STOPPED), StopReason.STOPPED
            )
        return self.progress

    def _on_any_device(self, step: Callable[[], Progress], reason: StopReason | None = None) -> Progress:
        try:
            return step()
        except Exception as error:
            self._strategy.move_to_cpu(error)
        self._checkpoint = self._epoch + 1
        return self._snapshot(reason or self._decide())

    def _advance(self, epochs: int | None) -> Progress:
        began, reason = time.perf_counter(), None
        end = min(self._limit, self._checkpoint if epochs is None else self._epoch + epochs)
        # On a slow card, or on the CPU after it, the next checkpoint may be long in coming.
        if epochs is None and self._has_far_checkpoints:
            end = min(end, self._epoch + self._population.epochs_at_a_time)
        while not reason and self._epoch < end:
            self._last_slice = min(end, self._checkpoint) - self._epoch
            self._strategy.advance(self._last_slice)
            if self._epoch in (self._checkpoint, self._limit):
                reason = self._decide()
                self._checkpoint += min(
                    max(self._shortest_slice, self._population.epoch // 4), self._longest_slice
                )
        self._seconds += time.perf_counter() - began
        if not reason and self._seconds >= (self._asked.seconds or np.inf):
            reason = StopReason.TIME
        return self._snapshot(reason)

    @property
    def _population(self) -> Population:
        return self._strategy.population

    @property
    def _epoch(self) -> int:
        return self._strategy.earlier_epochs + self._population.epoch

    def _decide(self) -> StopReason | None:
        """At a checkpoint: why the run ends here, if it does."""
        strategy, population = self._strategy, self._population
        if (population.statuses == Status.BELOW_TOLERANCE).any():
            return StopReason.TOLERANCE
        if (population.statuses == Status.DIVERGED).all() or np.isinf(population.errors).all():
            return StopReason.DIVERGED
        if population.epoch > 0:
            strategy.review()
        if self._epoch >= self._limit and not population.finished.all():
            return StopReason.EPOCHS
        if not strategy.has_stalled() or (self._epoch < self._limit and strategy.go_on()):
            return None
        return StopReason.REFUSALS if (population.statuses == Status.REFUSED).any() else StopReason.CONVERGED

    def _snapshot(self, reason: StopReason | None) -> Progress:
        strategy, split = self._strategy, self._split
        epoch, inner, choice = (
            self._result(reason) if reason else (self._epoch, self._followed(), strategy.choice())
        )
        untouched = self._epoch == 0 and reason is not StopReason.TOLERANCE
        parameters = strategy.drawn if untouched else strategy.to_drawn(inner)
        train, test = (split.train, split.test) if reason else self._glimpses
        train_error, train_accuracy = self._measure(parameters, train)
        test_error, test_accuracy = self._measure(parameters, test) if len(test) else (None, None)
        return Progress(
            epoch=epoch,
            epochs=self._limit,
            seconds=self._seconds,
            evaluations=strategy.earlier_evaluations + self._population.evaluations,
            train_error=train_error,
            test_error=test_error,
            parameters=parameters,
            method=strategy.method.name,
            device=strategy.device,
            train_accuracy=train_accuracy,
            test_accuracy=test_accuracy,
            annealing=self._annealing(),
            choice=choice,
            stop_reason=reason,
        )

    def _result(self, reason: StopReason) -> tuple[int, np.ndarray, Choice | None]:
        strategy, population = self._strategy, self._population
        epochs_done = strategy.earlier_epochs + population.epochs_done
        if reason is StopReason.TOLERANCE:
            reached = np.flatnonzero(population.statuses == Status.BELOW_TOLERANCE)
            first = reached[epochs_done[reached].argmin()]
            return int(epochs_done[first]), population.parameters[first], strategy.choice()
        is_complete = reason is StopReason.CONVERGED or (
            reason is StopReason.EPOCHS and self._asked.epochs is None
        )
        return int(epochs_done.max()), *strategy.result(is_complete)

    def _followed(self) -> np.ndarray:
        """The view stays with one start until another is clearly better, or the drawing would flicker."""
        objectives, leader = self._population.objectives, self._strategy.ranking.leader()
        if self._shown >= len(objectives) or objectives[leader] < 0.7 * objectives[self._shown]:
            self._shown = leader
        return self._population.parameters[self._shown]

    def _measure(self, parameters: np.ndarray, samples: Samples) -> tuple[float, float | None]:
        loss = self._population.objective.loss
        return measure(self._strategy.graph, parameters, samples, loss, self._split.output_scale)

    def _annealing(self) -> Annealing | None:
        chain = self._population.chain(min(self._shown, len(self._population) - 1))
        if chain is None:
            return None
        acceptance = chain.taken / max(self._last_slice, 1)
        return Annealing(chain.temperature, acceptance, chain.current_error * self._strategy.error_unit)


def _thinned(samples: Samples, rows: int) -> Samples:
    return samples if len(samples) <= rows else samples.take(np.arange(rows) * len(samples) // rows)
