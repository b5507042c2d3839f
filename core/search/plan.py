"""From what the user asked to what a search will do: its problem, trainer and effort, and its time."""

import sys
import time
from dataclasses import replace
from functools import cached_property
from importlib.metadata import version
from itertools import islice

import numpy as np
from msgspec import structs

from neurodraw.core.engine.devices import DeviceTrial, choose_device
from neurodraw.core.engine.graph import flatten
from neurodraw.core.engine.threads import CORES
from neurodraw.core.messages import InputError, tr
from neurodraw.core.network.activations import ACTIVATIONS
from neurodraw.core.network.model import Network
from neurodraw.core.project import Project, as_project
from neurodraw.core.search import exploration, rounds, worst_case
from neurodraw.core.search.architecture import Architecture, from_network
from neurodraw.core.search.effort import Effort, Scale
from neurodraw.core.search.enumeration import TooManyError, architectures, count_architectures
from neurodraw.core.search.families import Family
from neurodraw.core.search.fit_measures import FITTING_ERROR
from neurodraw.core.search.fitting import Fit, Trainer
from neurodraw.core.search.journal import digest
from neurodraw.core.search.options import Options
from neurodraw.core.search.problem import Problem, pose
from neurodraw.core.search.rules import Space
from neurodraw.core.tasks.dataset import Dataset
from neurodraw.core.tasks.model import Task
from neurodraw.core.training.optimisers.cuda.layout import suits_a_kernel
from neurodraw.core.training.optimisers.methods import method_named
from neurodraw.core.training.optimisers.workload import WORK_A_SECOND
from neurodraw.core.training.settings import Settings, validated

MAX_ON_A_FAMILY = 10_000
MAX_STARTS = 1024
MAX_PARAMETERS = 2_000
USUAL_STARTS = rounds.ROUNDS[0][0][0]
THESIS_EPOCHS = 1000
TRIAL_STEPS, STARTS_IN_A_TRIAL = 5, 8192
USUAL_WORK_A_STEP = 1.5e5
"""Where a step costs more, as on a long table, efforts shrink, though to no less than `LEAST_EFFORT`."""
LEAST_EFFORT = 1 / 64
DECAY = 0.4
"""On noisy rows: the penalty on squared weights, times the number of rows, over the noise's share."""
DECAY_WITHOUT_NOISE = 3e-4
"""Just enough to keep separated classes finite."""


class SearchPlan:
    """Raises InputError for whatever cannot be searched, before any long work."""

    def __init__(
        self, target: Task | Dataset | Family, space: Space, settings: Settings, options: Options
    ) -> None:
        self._asked, self.options = validated(settings), options
        if (settings.restarts or 0) > MAX_STARTS or settings.epochs == 0:
            message = tr("A search takes at most {most} restarts, and at least one epoch.")
            raise InputError(message.format(most=MAX_STARTS))
        drawn = as_project(options.drawn) if options.drawn else None
        self.problem = problem = pose(
            target, settings, drawn, space.sizes[-1], options.as_in_thesis, options.start_from_drawn
        )
        drawn = problem.ready.project if drawn and problem.ready else drawn
        self.space = replace(space, inputs=len(problem.ports.inputs), outputs=len(problem.ports.outputs))
        self.strategy = worst_case if problem.family and not options.as_in_thesis else rounds
        self.count = self._count()
        """None if it anneals."""
        self.start = _start(
            self.space, drawn.network if drawn and options.start_from_drawn and self.count is None else None
        )
        self.functions = np.empty((1, 0))
        if problem.family:
            rng = np.random.default_rng([settings.seed, 2])
            self.functions = problem.family.draw(1 if options.as_in_thesis else worst_case.SAMPLE, rng)
        self.trainer = Trainer(
            problem, self._training(), "cpu", options.as_in_thesis, self._decay(), settings.precision is None
        )
        self.trainer = self._placed(self.trainer)
        task = None if isinstance(target, Family | Dataset) else target
        kept = Settings(seed=settings.seed, test_fraction=settings.test_fraction)
        self.blank = Project(task=task, settings=kept)
        """What each entry's project holds beside its network."""

    @property
    def thesis_effort(self) -> Effort:
        return ((1, self._asked.epochs or THESIS_EPOCHS),)

    @cached_property
    def scale(self) -> Scale:
        if self.options.as_in_thesis:
            return Scale(1, 1, MAX_PARAMETERS)
        work = self.trainer.work_a_step(flatten(self._typical.network()))
        breadth = depth = min(1, max(LEAST_EFFORT, USUAL_WORK_A_STEP / work)) ** 0.5
        if self._asked.restarts:
            breadth = self._asked.restarts / USUAL_STARTS
        if self._asked.epochs:
            depth = self._asked.epochs / self.trainer.epochs(sum(steps for _, steps in rounds.ROUNDS[-1]))
        elif self.trainer.settings.l2 or self.trainer.decay:
            depth /= 4  # A penalised fit settles far sooner.
        return Scale(breadth, depth, 2 * self._typical.parameter_count)

    @cached_property
    def steps(self) -> int:
        """About how many an exhaustive search takes."""
        if self.options.as_in_thesis:
            return ((self.count or 0) + 1) * self.thesis_effort[0][1]
        return self.strategy.planned_steps(self.scale, self.count or 0, self.options.eliminate)

    @property
    def core_seconds(self) -> float:
        """Of an exhaustive search, reckoned from its arithmetic alone; 0 if it anneals."""
        work = self.trainer.work_a_step(flatten(self._typical.network())) if self.count else 0
        return self.steps * work / WORK_A_SECOND

    def estimate(self) -> float:
        """Roughly how many seconds it will take on this machine, from timing a trial fit."""
        if self.options.anneal_seconds:
            return self.options.anneal_seconds
        self.warm_up()
        on_cpu = self.trainer.is_on_cpu
        at_most_usual = Scale(min(1, self.scale.breadth), min(1, self.scale.depth), self.scale.size)
        effort = ((1, 200),) if self.options.as_in_thesis else at_most_usual(rounds.ROUNDS[0])
        trials = [self._trial(effort)] * (1 if on_cpu else 64)
        # Windows counts a thread's time in steps of 15.6 ms, which is longer than most trials.
        clock = time.thread_time if on_cpu and sys.platform != "win32" else time.perf_counter
        began = clock()
        self.trainer(trials)
        a_step = (clock() - began) / sum(trial.steps for trial in trials)
        return self.steps * a_step / (min(self.options.workers or CORES, CORES) if on_cpu else 1)

    def warm_up(self) -> None:
        """Compile the training loop, so that no clock counts that."""
        if not self.options.scheduler:
            self.trainer([self._trial(((8, 1),))])

    def fingerprint(self) -> bytes:
        """What makes two searches the same one."""
        problem, options = self.problem, self.options
        points = (problem.training, problem.check, problem.validation)
        arrays = [array for some in points if some for array in (some.inputs, some.targets, some.weights)]
        family = (problem.family.formula, problem.family.bounds) if problem.family else ()
        data = (*family, *arrays, problem.classifies, problem.output_scale, problem.ends, problem.parts)
        manner = (
            self.trainer.settings,
            self.trainer.decay,
            options.as_in_thesis,
            options.eliminate,
            self.count,
        )
        return digest(
            version("neurodraw"), self.space, self.trainer.device, self._asked.precision, *manner, *data
        )

    def _count(self) -> int | None:
        space, hidden = self.space, self.space.sizes[-1]
        full = Architecture(space.inputs, ("",) * hidden, (0,) * (hidden + space.outputs)).fully_connected()
        if full.parameter_count > MAX_PARAMETERS:
            message = tr("Fully connected, a searched network may have at most {limit:,} parameters.")
            raise InputError(message.format(limit=MAX_PARAMETERS))
        if self.options.anneal_seconds:
            return None
        count = count_architectures(space)
        if self.strategy is worst_case and count > MAX_ON_A_FAMILY:
            raise TooManyError(MAX_ON_A_FAMILY)
        return count

    def _training(self) -> Settings:
        problem, asked, as_in_thesis = self.problem, self._asked, self.options.as_in_thesis
        method, smooth = (
            asked.method,
            all(ACTIVATIONS[name].has_gradient for name in (*self.space.activations, *problem.ends)),
        )
        if method == "auto":
            by_descent = as_in_thesis or asked.rate is not None or asked.batch is not None
            method = "anneal" if not smooth else "sgd" if by_descent else "lm"
        if asked.loss or asked.init:
            raise InputError(
                tr("A search has its own loss and first weights. Choose them when you train the winner.")
            )
        if method_named(method).output_activation:
            message = tr("A search tries networks with linear outputs, which {method} cannot train.")
            raise InputError(message.format(method=method))
        if method_named(method).family.needs_gradient and not smooth:
            message = tr(
                "A step neuron has no gradient, so {method} cannot train it. Use annealing, or auto."
            )
            raise InputError(message.format(method=method))
        settings = structs.replace(asked, method=method, precision=asked.precision or "float64")
        if asked.tolerance is None:
            settings = structs.replace(settings, tolerance=problem.floor(self.functions) / 100)
        return settings

    def _decay(self) -> float:
        problem, asked = self.problem, self._asked
        if (asked.l1, asked.l2) != (None, None) or self.options.as_in_thesis:
            return 0.0
        decay = DECAY * _unexplained(problem) if problem.noisy else DECAY_WITHOUT_NOISE * problem.classifies
        return decay / len(problem.training.inputs)

    def _placed(self, trainer: Trainer) -> Trainer:
        """On its device. Only a cluster knows which devices it has."""
        device: str = self._asked.device
        if self.options.scheduler:
            chosen = "cpu" if device == "auto" else device
        else:
            # Under torch, a search's many small steps never pay.
            host, family = self._typical.fully_connected(), method_named(trainer.settings.method).family
            suits = suits_a_kernel(family, flatten(host.network()), host.parameter_count)
            chosen = choose_device(
                device, 0, self._device_trial(trainer), core_seconds=self.core_seconds * suits
            )
        settings = (
            structs.replace(trainer.settings, precision="float32") if chosen == "mps" else trainer.settings
        )
        return replace(trainer, settings=settings, device=chosen)

    def _device_trial(self, trainer: Trainer) -> DeviceTrial:
        """A GPU needs a large batch to show its speed, while one fit on one core shows the CPU's."""
        load = self._trial(self.scale(rounds.ROUNDS[1]))
        fits = max(1, STARTS_IN_A_TRIAL // (load.effort[0][0] * len(load.functions)))
        # Each device draws its own starts, so the two are compared on given ones.
        starts = np.random.default_rng(0).normal(size=(len(load.functions), 4, self._typical.parameter_count))
        compared = load._replace(warm=starts, effort=((4, TRIAL_STEPS),))

        def run(device: str) -> np.ndarray:
            fitted = replace(trainer, device=device).fit(
                [compared, *[load] * (1 if device == "cpu" else fits)]
            )
            return fitted[0].measures[:, FITTING_ERROR]

        cores = min(self.options.workers or CORES, CORES)
        # Annealers draw their own moves as well, and agree only roughly.
        tolerance = 0.01 if method_named(trainer.settings.method).family.needs_gradient else 10
        return DeviceTrial(f"search {trainer.settings.method}", run, tolerance, cpu_time_factor=fits / cores)

    @cached_property
    def _typical(self) -> Architecture:
        """One of the size that takes most of the time."""
        if not self.count:
            return self.start[0]
        for hidden in reversed(self.space.sizes):
            if some := list(islice(architectures(replace(self.space, hidden=hidden)), 300)):
                break
        return sorted(some, key=lambda architecture: architecture.parameter_count)[len(some) // 2]

    def _trial(self, effort: Effort) -> Fit:
        functions = self.functions[:4]
        cold = np.empty((len(functions), 0, self._typical.parameter_count))
        return Fit(self._typical, functions, cold, effort, (0,))


def _unexplained(problem: Problem) -> float:
    """The share of the targets' variance that a straight line leaves, which the noise's is at most."""
    inputs, targets = problem.training.inputs, problem.training.targets
    assert targets is not None
    inputs, targets = inputs - inputs.mean(axis=0), targets - targets.mean(axis=0)
    misses = targets - inputs @ np.linalg.lstsq(inputs, targets)[0]
    return round(max(0.01, float(np.sum(misses**2) / (np.sum(targets**2) or 1))), 2)


def _start(space: Space, drawn: Network | None) -> tuple[Architecture, np.ndarray | None]:
    """Where annealing begins. It also shows that the space is not empty."""
    if drawn:
        architecture, parameters = from_network(drawn)
        if not space.admits(architecture):
            message = tr(
                "The drawn network is outside these rules, so annealing cannot start from it. Check the "
                "hidden neurons, activations and limits, or choose the free rule."
            )
            raise InputError(message)
        return architecture, parameters
    if (plain := exploration.plain_start(space)) is None:
        raise InputError(tr("No architecture fits these limits. Allow more synapses, layers or fan-in."))
    return plain, None
