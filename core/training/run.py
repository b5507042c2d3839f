"""The one loop that drives every optimiser.

Decisions fall on checkpoints that depend on the work alone, so a run gives the same result however it is
sliced, paused or stepped, and on any number of cores.
"""

import time
from collections.abc import Iterator
from dataclasses import replace

import msgspec
import numpy as np

from neurodraw.core.engine.evaluate import outputs
from neurodraw.core.engine.graph import flatten
from neurodraw.core.engine.objective import Objective
from neurodraw.core.network import templates
from neurodraw.core.network.model import Network
from neurodraw.core.tasks.split import Samples, Split
from neurodraw.core.training import annealing_loop, state
from neurodraw.core.training.conditioning import Conditioning
from neurodraw.core.training.judges import EvidenceJudge, Judge, ValidationJudge
from neurodraw.core.training.measures import accuracy_of, error_of
from neurodraw.core.training.methods import METHODS
from neurodraw.core.training.plan import make_plan
from neurodraw.core.training.population import start_population
from neurodraw.core.training.progress import Annealing, Progress, StopReason
from neurodraw.core.training.settings import Settings, validated
from neurodraw.core.training.starts import initialize, random_starts
from neurodraw.core.training.workload import WORK_A_SECOND, work_an_epoch

SLICE_SECONDS = 0.02
DEFAULT_TOLERANCE = 1e-10
"""Times the targets' variance."""
DEFAULT_TOLERANCE_FOR_CLASSES = 1e-4
VALIDATION_SHARE = 0.1
LARGEST_IN_FLOAT32 = 1e3
"""Weights beyond this usually cancel each other, which takes float64."""


class Run:
    """Training of one network on one split. Iterate over it, or call `advance`, for snapshots."""

    def __init__(self, network: Network, split: Split, settings: Settings) -> None:
        began = time.perf_counter()
        self._graph = graph = flatten(network)
        self._split, self._asked = split, validated(settings)
        self._plan = plan = make_plan(graph, split, self._asked)
        self._method = METHODS[plan.settings.method]
        self._drawn = np.array(initialize(network, settings.seed).parameters)
        self._conditioning = self._condition()

        rng = np.random.default_rng([settings.seed, 1])
        fitted = self._conditioning.apply(split.train)
        if plan.guard == "validation":
            held, kept = np.split(
                rng.permutation(len(fitted)), [min(int(len(fitted) * VALIDATION_SHARE), 10_000)]
            )
            validation, fitted = fitted.take(held), fitted.take(kept)
        l1, l2 = settings.l1 or 0.0, settings.l2 or 0.0
        objective = Objective(graph, fitted.inputs, fitted.targets, classifies=split.classifies, l1=l1, l2=l2)
        starts = self._starts(network, fitted, rng)
        self._population = population = start_population(
            objective, starts, self._inner_settings(starts), plan.device
        )
        self._judge = (
            EvidenceJudge(population)
            if plan.guard == "evidence"
            else ValidationJudge(population, validation)
            if plan.guard == "validation"
            else Judge(population)
        )

        work = work_an_epoch(graph, len(fitted), len(starts), plan.settings)
        # A snapshot takes a pass over all samples, which should stay a small part of a slice.
        slice_work = max(
            SLICE_SECONDS * WORK_A_SECOND, 40 * len(fitted) * min(graph.forward_work + 100, 2_000)
        )
        self._longest_slice = max(1, int(slice_work / work))
        self._checkpoint = 1
        self._record = (np.inf, 0)
        """The best score that was a clear step forward, and its epoch."""
        self._seconds = time.perf_counter() - began
        self.progress = self._snapshot(0, self._stop_reason())

    def __iter__(self) -> Iterator[Progress]:
        if self.progress.stop_reason:
            yield self.progress
        while not self.progress.stop_reason:
            yield self.advance()

    def advance(self, epochs: int | None = None) -> Progress:
        """Run to the next checkpoint, a few hundredths of a second away at most, or for `epochs`."""
        if self.progress.stop_reason:
            return self.progress
        began, population, limit = time.perf_counter(), self._population, self._plan.settings.epochs
        end = min(limit, self._checkpoint if epochs is None else population.epoch + epochs)
        reason, taken = None, 0
        while not reason and population.epoch < end:
            taken = min(end, self._checkpoint) - population.epoch
            population.advance(taken)
            if population.epoch in (self._checkpoint, limit):
                reason = self._stop_reason()
                self._checkpoint += min(max(1, population.epoch // 4), self._longest_slice)
        self._seconds += time.perf_counter() - began
        if not reason and self._seconds >= (self._asked.seconds or np.inf):
            reason = StopReason.TIME
        self.progress = self._snapshot(taken, reason)
        return self.progress

    def stop(self) -> Progress:
        """End the run where it stands."""
        self.progress = replace(self.progress, stop_reason=self.progress.stop_reason or StopReason.STOPPED)
        return self.progress

    def _condition(self) -> Conditioning:
        conditioning = Conditioning(self._graph, self._split.train, self._split.classifies)
        textbook = self._method.family == "descent" and not self._plan.is_auto and not conditioning.is_needed
        # Penalties are defined on the drawn weights.
        if self._method.as_published or textbook or self._asked.l1 or self._asked.l2:
            conditioning.turn_off()
        self._keeps_drawn_start = not conditioning.is_needed
        return conditioning

    def _starts(self, network: Network, fitted: Samples, rng: np.random.Generator) -> np.ndarray:
        first, count = self._conditioning.to_inner(self._drawn), self._plan.settings.restarts
        if self._keeps_drawn_start or any(value is not None for value in network.parameters):
            if count == 1:
                return first[None]
            others = random_starts(
                self._graph, fitted.inputs, count - 1, rng, np.where(self._graph.trainable, np.nan, first)
            )
            return np.vstack([first, others])
        return random_starts(self._graph, fitted.inputs, count, rng)

    def _inner_settings(self, starts: np.ndarray) -> Settings:
        split, tolerance = self._split, self._asked.tolerance
        if split.classifies:
            tolerance = DEFAULT_TOLERANCE_FOR_CLASSES if tolerance is None else tolerance
        elif tolerance is None:
            variance = np.mean(
                np.square((split.train.targets / self._conditioning.output_spread).std(axis=0))
            )
            tolerance = DEFAULT_TOLERANCE * (float(variance) or 1)
        else:
            tolerance /= float(split.output_scale.max() * self._conditioning.output_spread) ** 2
        precision = self._plan.settings.precision
        if self._asked.precision is None and np.abs(starts).max() > LARGEST_IN_FLOAT32:
            precision = "float64"
        return msgspec.structs.replace(self._plan.settings, tolerance=tolerance, precision=precision)

    def _stop_reason(self) -> StopReason | None:
        population = self._population
        if (population.statuses == state.BELOW_TOLERANCE).any():
            return StopReason.TOLERANCE
        if (population.statuses == state.DIVERGED).all() or np.isinf(population.errors).all():
            return StopReason.DIVERGED
        stalled = population.epoch > 0 and self._has_stalled()
        if population.finished.all():
            return (
                StopReason.REFUSALS if (population.statuses == state.REFUSED).any() else StopReason.CONVERGED
            )
        if population.epoch >= self._plan.settings.epochs:
            return StopReason.EPOCHS
        return StopReason.CONVERGED if stalled else None

    def _has_stalled(self) -> bool:
        """No clear step forward in the run's latter half. Textbook methods are left to their plateaus."""
        score, epoch = self._judge.review(), self._population.epoch
        if score is not None and score < self._record[0] - 1:
            self._record = score, epoch
        if self._asked.tolerance == 0 or self._method.as_published:
            return False
        if self._method.family == "descent" and not self._plan.is_auto:
            return False
        patience = 8_000 if self._method.family == "annealing" else self._judge.patience
        return epoch - self._record[1] > max(patience, epoch // 2)

    def _snapshot(self, epochs_taken: int, reason: StopReason | None) -> Progress:
        population, split, epoch = self._population, self._split, self._population.epoch
        leader = self._judge.leader()
        if reason is StopReason.TOLERANCE:
            reached = np.flatnonzero(population.statuses == state.BELOW_TOLERANCE)
            leader = int(reached[population.epochs_done[reached].argmin()])
            inner, epoch = population.parameters[leader], int(population.epochs_done[leader])
        else:
            inner = self._judge.parameters()
            epoch = int(population.epochs_done.max()) if population.finished.all() else epoch
        parameters = np.where(self._graph.trainable, self._conditioning.to_drawn(inner), self._drawn)
        if population.epoch == 0 and reason is not StopReason.TOLERANCE:
            parameters = self._drawn
        train_error, train_accuracy = self._measure(parameters, split.train)
        test_error, test_accuracy = self._measure(parameters, split.test) if len(split.test) else (None, None)
        return Progress(
            epoch=epoch,
            epochs=self._plan.settings.epochs,
            seconds=self._seconds,
            evaluations=population.evaluations,
            train_error=train_error,
            test_error=test_error,
            parameters=parameters,
            method=self._method.name,
            device=self._plan.device,
            train_accuracy=train_accuracy,
            test_accuracy=test_accuracy,
            annealing=self._annealing(leader, epochs_taken) if self._method.family == "annealing" else None,
            stop_reason=reason,
        )

    def _measure(self, parameters: np.ndarray, samples: Samples) -> tuple[float, float | None]:
        split, device = (
            self._split,
            "torch-cpu" if self._graph.parameter_count > 20_000 and self._plan.device != "cpu" else "cpu",
        )
        answers = outputs(self._graph, parameters, samples.inputs, device)
        error = error_of(answers, samples.targets, split.classifies, split.output_scale)
        return error, accuracy_of(answers, samples.targets) if split.classifies else None

    def _annealing(self, leader: int, epochs_taken: int) -> Annealing:
        temperature, taken, current = (
            float(self._population.number(kind)[leader])
            for kind in (annealing_loop.TEMPERATURE, annealing_loop.TAKEN, annealing_loop.CURRENT_ERROR)
        )
        unit = (
            1.0
            if self._split.classifies
            else np.mean(self._split.output_scale**2) * self._conditioning.output_spread**2
        )
        return Annealing(temperature, taken / max(epochs_taken, 1), current * float(unit))


def warm_up() -> None:
    """Compile, or load from the cache, the kernels of a default run."""
    inputs = np.linspace(0, 1, 64)[:, None]
    samples = Samples(inputs, inputs**2)
    Run(templates.layered("1-2-1"), Split(samples, samples, np.ones(1)), Settings(device="cpu")).advance()
