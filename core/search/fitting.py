"""The unit of work: fit architectures to functions from many starts. The same fit gives the same result."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from operator import or_
from typing import NamedTuple

import numpy as np
from msgspec import structs

from neurodraw.core.engine.devices import leave_device
from neurodraw.core.engine.evaluate import outputs
from neurodraw.core.engine.graph import Graph, flatten
from neurodraw.core.engine.threads import on_this_thread
from neurodraw.core.search.architecture import Architecture, parameter_places
from neurodraw.core.search.effort import Effort, steps_of
from neurodraw.core.search.problem import Points, Problem
from neurodraw.core.search.workers import StoppedError
from neurodraw.core.tasks.split import Samples
from neurodraw.core.training.conditioning import Conditioning
from neurodraw.core.training.inner_task import inner_task
from neurodraw.core.training.measures import error_of
from neurodraw.core.training.optimisers.methods import METHODS, with_defaults
from neurodraw.core.training.optimisers.population import Population
from neurodraw.core.training.optimisers.start import start_population
from neurodraw.core.training.optimisers.workload import WORK_A_SECOND, work_an_epoch
from neurodraw.core.training.settings import Settings
from neurodraw.core.training.starts import random_starts

FITTING_ERROR, SCORE, MARGIN = range(3)
"""The measures of a fit: its error, what it is ranked by, and the standard error of that."""
SLICE_SECONDS = 0.05
VALIDATION_FOLDS = 16
SPREADS = (0.3, 1.0, 2.0, 4.0)
MOST_OUTPUT_GAIN = 500.0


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
    failed_devices: set[str] = field(default_factory=set)

    @property
    def is_on_cpu(self) -> bool:
        return self.device == "cpu" or self.device in self.failed_devices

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
        """On the CPU each fit has its own graph. Elsewhere those with like neurons share a padded batch."""
        batches: dict[object, list[int]] = {}
        for number, fit in enumerate(fits):
            key = number if self.device == "cpu" else (fit.architecture.activations, fit.effort)
            batches.setdefault(key, []).append(number)
        results: dict[int, Fitted] = {}
        with on_this_thread(), np.errstate(all="ignore"):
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
        problem, effort, first = self.problem, fits[0].effort, fits[0].architecture
        union = (
            reduce(or_, masks) for masks in zip(*(fit.architecture.sources for fit in fits), strict=True)
        )
        host = first._replace(sources=tuple(union))
        graph = flatten(host.network())
        places = [parameter_places(fit.architecture, host, range(host.hidden)) for fit in fits]
        functions = np.concatenate([fit.functions for fit in fits])
        owners = np.repeat(np.arange(len(fits)), [len(fit.functions) for fit in fits])
        present = np.zeros((len(fits), host.parameter_count), bool)
        for row, own in zip(present, places, strict=True):
            row[own] = True

        training, width = problem.training, effort[0][0]
        task = inner_task(
            graph,
            Samples(training.inputs, problem.targets(training, functions)),
            problem.classifies,
            self.settings,
            sample_weights=training.weights,
            as_drawn_if_usable=METHODS[self.settings.method].as_published,
        )
        conditioning, inner = task.conditioning, task.samples
        starts = np.concatenate(
            [
                self._starts(fit, graph, own, inner.inputs, conditioning)
                for fit, own in zip(fits, places, strict=True)
            ]
        )
        unit = conditioning.error_unit()
        targets = inner.targets.repeat(width, axis=0) if problem.family else inner.targets[0]
        trainable = present[owners.repeat(width)] if len(fits) > 1 else None
        objective = task.objective(Samples(inner.inputs, targets), self.decay, trainable)
        seed = int(np.random.default_rng(fits[0].seed).integers(1 << 62))
        epochs = self.epochs(sum(steps for _, steps in effort))
        tolerance = (self.settings.tolerance or 0.0) / unit
        settings = structs.replace(self.settings, seed=seed, epochs=epochs, tolerance=tolerance)
        population = start_population(objective, starts, settings, self.device)
        self._race(population, effort, len(functions), stopped)

        ends = conditioning.to_drawn(population.parameters).reshape(len(functions), -1, host.parameter_count)
        bounds = population.errors.reshape(len(functions), -1) * unit * np.min(problem.output_scale) ** 2
        parameters, measures = self._judge(graph, functions, ends, bounds)
        return [
            Fitted(parameters[owners == number][:, own], measures[owners == number])
            for number, own in enumerate(places)
        ]

    def _starts(
        self, fit: Fit, graph: Graph, places: np.ndarray, inputs: np.ndarray, conditioning: Conditioning
    ) -> np.ndarray:
        """[function × start, the graph's parameter]: warm ones, as many again shaken, then random ones."""
        rng, width = np.random.default_rng(fit.seed), fit.effort[0][0]
        given = np.zeros(graph.parameter_count)
        given[places] = np.nan
        if self.as_in_thesis:
            return np.where(np.isnan(given), rng.uniform(-1, 1, (len(fit.functions) * width, len(given))), 0)
        total = len(fit.functions) * width
        bent = random_starts(graph, inputs, total - total // 2, rng, given)
        # Those all bend among the samples, while the best fit of a smooth function may use only tails.
        plain = rng.standard_normal((total // 2, len(given))) * np.resize(SPREADS, (total // 2, 1))
        if METHODS[self.settings.method].family.has_curvature and not (self.settings.l2 or self.decay):
            # Such fits cancel large terms, in valleys that are hardly ever reached from small output weights.
            last = np.flatnonzero(graph.targets >= graph.neuron_count - graph.output_count)
            plain[:, last] *= MOST_OUTPUT_GAIN ** rng.random((len(plain), 1))
        starts = rng.permutation(np.vstack([bent, plain * np.isnan(given)])).reshape(-1, width, len(given))
        if count := min(fit.warm.shape[1], width):
            warm = np.zeros((len(starts), count, len(given)))
            warm[:, :, places] = fit.warm[:, :count]
            warm = conditioning.to_inner(warm.reshape(-1, len(given))).reshape(warm.shape)
            copies = min(max(count, width // 2), width - count)
            shaken = warm[:, np.arange(copies) % count]
            strength = np.resize([0.03, 0.1, 0.3], copies)[:, None]
            # A synapse that was padded with zero may sit on a saddle, so it gets a small random weight.
            shaken += strength * np.where(
                shaken, shaken * rng.standard_normal(shaken.shape), starts[:, :copies]
            )
            # Every second copy also has one hidden neuron drawn anew, to hop to another valley.
            neurons = graph.owners
            chosen = graph.input_count + rng.integers(
                max(1, fit.architecture.hidden), size=(len(starts), copies, 1)
            )
            redrawn = (neurons == chosen) & (np.arange(copies) % 2 == 1)[:, None]
            shaken = np.where(redrawn, starts[:, :copies], shaken)
            starts[:, : count + copies] = np.concatenate([warm, shaken], axis=1)
        return starts.reshape(-1, len(given))

    def _race(
        self, population: Population, effort: Effort, functions: int, stopped: Callable[[], bool]
    ) -> None:
        for width, steps in effort:
            if width * functions < len(population):
                objectives = population.objectives.reshape(functions, -1)
                leaders = np.argsort(objectives, axis=1, kind="stable")[:, :width]
                population.keep((leaders + np.arange(functions)[:, None] * objectives.shape[1]).ravel())
            objective = population.objective
            work = work_an_epoch(objective.graph, len(objective.inputs), len(population), population.settings)
            stride = max(1 if self.device == "cpu" else 16, int(SLICE_SECONDS * WORK_A_SECOND / work))
            for left in range(self.epochs(steps), 0, -stride):
                if stopped():
                    raise StoppedError
                population.advance(min(left, stride))

    def _judge(
        self, graph: Graph, functions: np.ndarray, ends: np.ndarray, bounds: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Choose among `ends` [function, start, parameter], whose errors can hardly be below `bounds`."""
        problem = self.problem
        chosen, measures = np.zeros_like(ends[:, 0]), np.full((len(functions), 3), np.inf)
        for row, targets in enumerate(problem.targets(problem.check, functions)):
            for start in np.argsort(bounds[row], kind="stable"):
                if bounds[row, start] >= 0.99 * measures[row, FITTING_ERROR]:
                    break
                answers = outputs(graph, ends[row, start], problem.check.inputs)
                error = error_on(problem, problem.check, answers, targets)
                if error < measures[row, FITTING_ERROR]:
                    chosen[row], measures[row] = ends[row, start], (error, error, 0)
            if measures[row, FITTING_ERROR] == np.inf:  # Every start blew up: all weights stay zero.
                error = error_on(problem, problem.check, np.zeros_like(targets), targets)
                measures[row] = error, error, 0
            if problem.validation:
                measures[row, SCORE:] = _validate(
                    problem, problem.validation, graph, chosen[row], functions[row]
                )
        return chosen, measures


def error_on(problem: Problem, points: Points, answers: np.ndarray, targets: np.ndarray) -> float:
    """In the user's units."""
    if points.weights is None:
        return error_of(answers, targets, problem.classifies, problem.output_scale)
    return float(np.einsum("n,no->", points.weights, np.square(answers - targets))) / targets.shape[1]


def _validate(
    problem: Problem, points: Points, graph: Graph, parameters: np.ndarray, function: np.ndarray
) -> tuple[float, float]:
    """The error, and its standard error as the scatter among folds shows it."""
    answers, targets = outputs(graph, parameters, points.inputs), problem.targets(points, function[None])[0]
    count = min(VALIDATION_FOLDS, len(answers))
    folds = [error_on(problem, points, answers[k::count], targets[k::count]) for k in range(count)]
    measures = error_on(problem, points, answers, targets), np.std(folds, ddof=1) / np.sqrt(count)
    error, margin = np.fmin(measures, 1e300)
    return error, margin
