"""The unit of work: fit architectures to functions from many starts. The same fit gives the same result."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from operator import or_
from typing import NamedTuple

import numpy as np
from msgspec import structs

from neurodraw.core.engine.blas_threads import one_blas_thread
from neurodraw.core.engine.devices import leave_device
from neurodraw.core.engine.graph import Graph, flatten, with_outputs
from neurodraw.core.engine.objective import Objective
from neurodraw.core.engine.threads import on_this_thread
from neurodraw.core.search import fit_measures
from neurodraw.core.search.architecture import Architecture, parameter_places
from neurodraw.core.search.effort import Effort, steps_of
from neurodraw.core.search.fit_measures import FITTING_ERROR, FLOAT32_SLACK, SCORE, error_on, readings_of
from neurodraw.core.search.problem import FLOOR, Problem
from neurodraw.core.search.workers import StoppedError
from neurodraw.core.tasks.split import Samples
from neurodraw.core.training.conditioning import Conditioning
from neurodraw.core.training.inner_task import inner_task
from neurodraw.core.training.optimisers.methods import METHODS, with_defaults
from neurodraw.core.training.optimisers.population import Population
from neurodraw.core.training.optimisers.start import start_population
from neurodraw.core.training.optimisers.workload import WORK_A_SECOND, work_an_epoch
from neurodraw.core.training.settings import Settings
from neurodraw.core.training.starts import random_starts

SLICE_SECONDS = 0.05
SPREADS = (0.3, 1.0, 2.0, 4.0)
MOST_OUTPUT_GAIN = 500.0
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

    def graph(self, architecture: Architecture) -> Graph:
        return with_outputs(flatten(architecture.network()), self.problem.ends)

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
        problem, effort, first = self.problem, fits[0].effort, fits[0].architecture
        union = (
            reduce(or_, masks) for masks in zip(*(fit.architecture.sources for fit in fits), strict=True)
        )
        host = first._replace(sources=tuple(union))
        graph = self.graph(host)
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
        objective = task.objective(
            Samples(inner.inputs, targets), self.decay or MODERATION * self._moderates, trainable
        )
        seed = int(np.random.default_rng(fits[0].seed).integers(1 << 62))
        epochs = self.epochs(sum(steps for _, steps in effort))
        tolerance = (self.settings.tolerance or 0.0) / unit
        settings = structs.replace(self.settings, seed=seed, epochs=epochs, tolerance=tolerance)
        population = start_population(objective, starts, settings, self.device)
        self._race(population, effort, len(functions), stopped)

        ends = population.parameters.reshape(len(functions), -1, host.parameter_count)
        bounds = population.errors.reshape(len(functions), -1) * unit * np.min(problem.output_scale) ** 2
        if self.learns_the_noise:
            best = population.objectives.reshape(len(functions), -1).argmin(axis=1)
            ends, bounds = ends[np.arange(len(ends)), best, None], np.zeros((len(ends), 1))
        results = []
        for number, (fit, own) in enumerate(zip(fits, places, strict=True)):
            alone = graph if len(fits) == 1 else self.graph(fit.architecture)
            own_ends, own_bounds = ends[owners == number][:, :, own], bounds[owners == number]
            results.append(
                self._judge(
                    replace(objective, graph=alone, trainable=None),
                    conditioning.on(alone),
                    fit.functions,
                    own_ends,
                    own_bounds,
                    stopped,
                )
            )
        return results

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
        if self._has_curvature and not (self.settings.l2 or self.decay):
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
        self,
        inner: Objective,
        conditioning: Conditioning,
        functions: np.ndarray,
        ends: np.ndarray,
        bounds: np.ndarray,
        stopped: Callable[[], bool],
    ) -> Fitted:
        """Choose among `ends` [function, start, inner parameter], whose errors are hardly below `bounds`."""
        problem, graph = self.problem, inner.graph
        stiffness = np.where(np.arange(graph.parameter_count) < graph.synapse_count, inner.l2, 0)
        if self.learns_the_noise:
            ends[0, 0], stiffness = fit_measures.likeliest(inner, np.nan_to_num(ends[0, 0]), stopped)
        measures, check = np.full((len(functions), problem.measure_count), np.inf), problem.check
        drawn = conditioning.to_drawn(np.concatenate(ends)).reshape(ends.shape)
        chosen = np.zeros_like(ends[:, 0])
        for row, targets in enumerate(problem.targets(check, functions)):
            for start in np.argsort(bounds[row], kind="stable"):
                if bounds[row, start] >= 0.99 * measures[row, FITTING_ERROR]:
                    break
                error = error_on(
                    problem, check, readings_of(problem, graph, drawn[row, start], check.inputs), targets
                )
                if error < measures[row, FITTING_ERROR] and self._moderates and not self.decay:
                    error = self._heeding_float32(error, graph, conditioning, ends[row, start], targets)
                if error < measures[row, FITTING_ERROR]:
                    chosen[row], measures[row] = drawn[row, start], error
            if measures[row, FITTING_ERROR] == np.inf:  # Every start blew up: all weights stay zero.
                measures[row] = error_on(
                    problem, check, readings_of(problem, graph, chosen[row], check.inputs), targets
                )
            if (points := problem.validation) and problem.parts is not None:
                readings = readings_of(problem, graph, chosen[row], points.inputs)
                errors = fit_measures.row_errors(
                    problem, readings, problem.targets(points, functions[row, None])[0]
                )
                measures[row, SCORE:] = fit_measures.validated(errors, problem.parts)
            elif problem.is_validated:
                parameters, unit = conditioning.to_inner(chosen[row]), conditioning.error_unit()
                measures[row, SCORE:] = fit_measures.cross_validated(
                    problem, inner, parameters, stiffness, unit
                )
        return Fitted(chosen, measures)

    def _heeding_float32(
        self, error: float, graph: Graph, conditioning: Conditioning, inner: np.ndarray, targets: np.ndarray
    ) -> float:
        """On the conditioned task, since no choice of weights can make up for inputs far from unit size."""
        problem = self.problem
        rows = conditioning.apply(Samples(problem.check.inputs, targets))
        readings = readings_of(problem, graph, inner, rows.inputs, "float32")
        rounded = error_on(problem, problem.check, readings, rows.targets) * conditioning.error_unit()
        floor = FLOOR * conditioning.error_unit(np.max(problem.output_scale))
        return error if rounded <= FLOAT32_SLACK * error + floor else rounded
