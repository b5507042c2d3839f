"""The unit of work: fit architectures to functions from many starts. The same fit gives the same result."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np
from msgspec import structs

from neurodraw.core.engine.blas_threads import one_blas_thread
from neurodraw.core.engine.devices import leave_device
from neurodraw.core.engine.graph import Graph, flatten, with_outputs
from neurodraw.core.engine.objective import Objective
from neurodraw.core.engine.threads import on_this_thread
from neurodraw.core.search import fit_measures
from neurodraw.core.search.architecture import Architecture
from neurodraw.core.search.effort import Effort, steps_of
from neurodraw.core.search.fit_measures import SCORE
from neurodraw.core.search.fit_starts import cold_starts, uniform_starts, with_warm_starts
from neurodraw.core.search.padding import host_of, presence
from neurodraw.core.search.problem import Problem
from neurodraw.core.search.workers import StoppedError
from neurodraw.core.tasks.split import Samples
from neurodraw.core.training.inner_task import InnerTask, inner_task
from neurodraw.core.training.optimisers.cuda.layout import MOST_PARAMETERS
from neurodraw.core.training.optimisers.methods import METHODS, with_defaults
from neurodraw.core.training.optimisers.population import Population
from neurodraw.core.training.optimisers.start import start_population
from neurodraw.core.training.optimisers.workload import work_an_epoch
from neurodraw.core.training.settings import Settings

FINISHING_STEPS = 30
MODERATION = 2e-14
"""The least penalty on squared weights: a few times the error that float32 adds in rounding each."""


class Fit(NamedTuple):
    architecture: Architecture
    functions: np.ndarray
    """[function, coefficient]"""
    warm: np.ndarray
    """[function, start, parameter], perhaps with no starts. Their variations and random ones join them."""
    effort: Effort
    seed: tuple[int, ...]

    @property
    def steps(self) -> int:
        return len(self.functions) * steps_of(self.effort)


class Fitted(NamedTuple):
    parameters: np.ndarray
    """[function, parameter]"""
    measures: np.ndarray
    """[function, measure]"""


def _graph(architecture: Architecture, ends: tuple[str, ...]) -> Graph:
    return with_outputs(flatten(architecture.network()), ends)


@dataclass(frozen=True, eq=False)
class Trainer:
    """All that a worker needs beside the fits themselves."""

    problem: Problem
    settings: Settings
    """With the method and the tolerance decided."""
    device: str
    as_in_thesis: bool = False
    decay: float = 0.0
    """The search's own guard against noise, where the user has asked for no penalty."""
    may_use_float32: bool = False
    """The user has asked for no precision."""
    failed_devices: set[str] = field(default_factory=set)

    @property
    def is_on_cpu(self) -> bool:
        return self.device == "cpu" or self.device in self.failed_devices

    @property
    def learns_the_noise(self) -> bool:
        """The best start of each fit is settled as the designer does it."""
        return bool(self.problem.noisy and self.decay and self._has_curvature)

    @property
    def _has_curvature(self) -> bool:
        return METHODS[self.settings.method].family.has_curvature

    @property
    def _moderates(self) -> bool:
        """Only Levenberg–Marquardt goes far enough down a flat valley for its weights to grow huge."""
        return self._has_curvature and self.settings.l2 is None and not self.as_in_thesis

    def __call__(self, fits: Sequence[Fit], stopped: Callable[[], bool] = bool) -> list[Fitted]:
        """Once the device has failed, these fits and all later ones run on the CPU."""
        if not self.is_on_cpu:
            try:
                return self.fit(fits, stopped)
            except StoppedError:
                raise
            except Exception as error:
                leave_device(self.device, error)
                self.failed_devices.add(self.device)
        return replace(self, device="cpu").fit(fits, stopped)

    def fit(self, fits: Sequence[Fit], stopped: Callable[[], bool] = bool) -> list[Fitted]:
        """On the CPU each fit has its own graph. Elsewhere those of one effort share a padded batch."""
        mixes = (
            self.device == "cuda"
            and host_of([f.architecture for f in fits]).parameter_count <= MOST_PARAMETERS
        )
        batches: dict[object, list[int]] = {}
        for number, fit in enumerate(fits):
            key = number if self.device == "cpu" else (mixes or fit.architecture.activations, fit.effort)
            batches.setdefault(key, []).append(number)
        results: dict[int, Fitted] = {}
        with on_this_thread(), one_blas_thread, np.errstate(all="ignore"):
            for numbers in batches.values():
                results.update(zip(numbers, self._train([fits[n] for n in numbers], stopped), strict=True))
        return [results[number] for number in range(len(fits))]

    def epochs(self, steps: int) -> int:
        return steps if self.as_in_thesis else steps * METHODS[self.settings.method].family.epochs_for_a_step

    def work_a_step(self, graph: Graph) -> float:
        """For one start among many, in multiplications."""
        samples, settings = len(self.problem.training.inputs), with_defaults(self.settings)
        return self.epochs(1) * work_an_epoch(graph, samples, 16, settings) / 16

    def _train(self, fits: list[Fit], stopped: Callable[[], bool]) -> list[Fitted]:
        problem, effort, architectures = self.problem, fits[0].effort, [fit.architecture for fit in fits]
        host = architectures[0] if self.device == "cpu" else host_of(architectures)
        graph, sizes = _graph(host, problem.ends), [len(fit.functions) for fit in fits]
        # From here on a row is one function of one fit.
        functions = np.concatenate([fit.functions for fit in fits])
        present = presence(architectures, host).repeat(sizes, axis=0)
        rows = [slice(*ends) for ends in pairwise(accumulate(sizes, initial=0))]

        training, width = problem.training, effort[0][0]
        task = inner_task(
            graph,
            Samples(
                training.inputs, problem.targets(training, functions if problem.family else functions[:1])
            ),
            problem.classifies,
            self.settings,
            sample_weights=training.weights,
            as_drawn_if_usable=METHODS[self.settings.method].as_published,
        )
        conditioning, inner = task.conditioning, task.samples
        starts = self._starts(fits, rows, present, graph, task)
        unit = conditioning.error_unit()
        targets = inner.targets.repeat(width, axis=0) if problem.family else inner.targets[0]
        objective = task.objective(
            Samples(inner.inputs, targets),
            self.decay or MODERATION * self._moderates,
            None if present.all() else present.repeat(width, axis=0),
        )
        seed = int(np.random.default_rng(fits[0].seed).integers(1 << 62))
        epochs = self.epochs(sum(steps for _, steps in effort))
        tolerance = (self.settings.tolerance or 0.0) / unit
        settings = structs.replace(self.settings, seed=seed, epochs=epochs, tolerance=tolerance)
        population = self._race(objective, starts, settings, effort, stopped)

        def alone(row: int) -> Objective:
            """Where rows are noisy or left out, each fit has one function."""
            own = graph if architectures[row] == host else _graph(architectures[row], problem.ends)
            return replace(objective, graph=own, trainable=None)

        ends = population.parameters.reshape(len(functions), -1, host.parameter_count)
        bounds = population.errors.reshape(len(functions), -1) * unit * np.min(problem.output_scale) ** 2
        stiffness = np.tile(objective.l2 * graph.is_weight, (len(ends), 1))
        if self.learns_the_noise:
            best = population.objectives.reshape(len(functions), -1).argmin(axis=1)
            ends, bounds = np.nan_to_num(ends[np.arange(len(ends)), best, None]), np.zeros((len(ends), 1))
            for row, own in enumerate(present):
                settled = fit_measures.likeliest(alone(row), ends[row, 0, own], stopped)
                ends[row, 0, own], stiffness[row, own] = settled
        heeds_float32 = self._moderates and not self.decay
        chosen, errors = fit_measures.best_ends(
            problem, graph, conditioning, functions, ends, bounds, heeds_float32
        )
        measures = errors[:, None].repeat(problem.measure_count, axis=1)
        for row, own in enumerate(present if problem.is_validated else ()):
            if stopped():
                raise StoppedError
            if problem.validation:
                measures[row, SCORE:] = fit_measures.on_validation_rows(
                    problem, graph, chosen[row], functions[row]
                )
            else:
                parameters = conditioning.to_inner(chosen[row])[own]
                measures[row, SCORE:] = fit_measures.cross_validated(
                    problem, alone(row), parameters, stiffness[row, own], unit
                )
        return [Fitted(chosen[own].compress(present[own.start], axis=1), measures[own]) for own in rows]

    def _starts(
        self, fits: list[Fit], rows: list[slice], present: np.ndarray, graph: Graph, task: InnerTask
    ) -> np.ndarray:
        """[row × start, the graph's parameter]"""
        rng, width, count = np.random.default_rng(fits[0].seed), fits[0].effort[0][0], graph.parameter_count
        if self.as_in_thesis:
            return uniform_starts(present, width, rng).reshape(-1, count)
        cancelling = self._has_curvature and not (self.settings.l2 or self.decay)
        starts = cold_starts(graph, task.samples.inputs, present, width, rng, cancelling)
        warm, counts = (
            np.zeros_like(starts[:, : max(fit.warm.shape[1] for fit in fits)]),
            np.zeros(len(starts), int),
        )
        for fit, own in zip(fits, rows, strict=True):
            if known := min(fit.warm.shape[1], width):
                counts[own], warm[own, :known, present[own.start]] = known, fit.warm[:, :known]
        for known in sorted(set(counts.tolist()) - {0}):
            alike = counts == known
            inner = task.conditioning.to_inner(warm[alike, :known].reshape(-1, count)).reshape(
                -1, known, count
            )
            starts[alike] = with_warm_starts(graph, starts[alike], inner, present[alike], rng)
        return starts.reshape(-1, count)

    def _race(
        self,
        objective: Objective,
        starts: np.ndarray,
        settings: Settings,
        effort: Effort,
        stopped: Callable[[], bool],
    ) -> Population:
        stages, functions = self._stages(effort), len(starts) // effort[0][0]
        population = start_population(
            objective, starts, structs.replace(settings, precision=stages[0][2]), self.device
        )
        for width, steps, precision in stages:
            if width * functions < len(population):
                objectives = population.objectives.reshape(functions, -1)
                leaders = np.argsort(objectives, axis=1, kind="stable")[:, :width]
                population.keep((leaders + np.arange(functions)[:, None] * objectives.shape[1]).ravel())
            if precision != population.settings.precision:
                population = start_population(
                    population.objective, population.parameters, settings, self.device
                )
            end = population.epoch + self.epochs(steps)
            while population.epoch < end:
                if stopped():
                    raise StoppedError
                population.advance(min(end - population.epoch, population.epochs_at_a_time))
        return population

    def _stages(self, effort: Effort) -> list[tuple[int, int, Any]]:
        """Each with its precision. Most GPUs are far faster in float32, which is enough to cull the starts.
        It goes on to the finish only under a guard's penalty, since an exact fit lies below its rounding."""
        *early, (width, steps) = effort
        if not (self.may_use_float32 and self.device != "cpu" and self._has_curvature):
            rough = 0
        elif self.decay and steps > FINISHING_STEPS:
            effort, rough = (*early, (width, steps - FINISHING_STEPS), (width, FINISHING_STEPS)), len(effort)
        else:
            rough = min(1, len(early))
        return [
            (*stage, "float32" if k < rough else self.settings.precision) for k, stage in enumerate(effort)
        ]
