"""A whole search: what to try, on what, and the snapshots that it gives as it goes."""

import time
from collections import deque
from collections.abc import Generator, Iterable
from contextlib import ExitStack
from dataclasses import replace as changed
from functools import cached_property
from importlib.metadata import version
from itertools import islice

import numpy as np
from msgspec.structs import replace

from neurodraw.core.engine.devices import choose_device
from neurodraw.core.engine.graph import flatten
from neurodraw.core.engine.threads import CORES
from neurodraw.core.messages import InputError, tr
from neurodraw.core.network.activations import ACTIVATIONS
from neurodraw.core.network.model import Network
from neurodraw.core.project import Project
from neurodraw.core.search import exploration, rounds, worst_case
from neurodraw.core.search.architecture import Architecture, from_network
from neurodraw.core.search.board import Board, Steps
from neurodraw.core.search.dispatch import STARTS_IN_A_PADDED_BATCH, Dispatcher
from neurodraw.core.search.effort import Effort, Scale
from neurodraw.core.search.enumeration import TooManyError, architectures, count_architectures
from neurodraw.core.search.families import Family
from neurodraw.core.search.fitting import Fit, Trainer
from neurodraw.core.search.journal import Journal, digest
from neurodraw.core.search.options import Options
from neurodraw.core.search.problem import pose
from neurodraw.core.search.results import Ranking, Standings
from neurodraw.core.search.rules import Space
from neurodraw.core.search.workers import Cluster, Threads, Workers
from neurodraw.core.tasks.dataset import Dataset
from neurodraw.core.tasks.model import Task
from neurodraw.core.training.methods import method_named
from neurodraw.core.training.settings import Settings, validated

MAX_ON_A_FAMILY = 10_000
MAX_STARTS = 1024
USUAL_STARTS = rounds.ROUNDS[0][0][0]
THESIS_EPOCHS = 1000
USUAL_WORK_A_STEP = 1.5e5
"""Where a step costs more, as on a long table, efforts shrink, though to no less than `LEAST_EFFORT`."""
LEAST_EFFORT = 1 / 64
DECAY = 0.03
"""On noisy rows: the penalty on squared weights, times the number of rows."""
SHARE_FOR_ANNEALING = 0.65
SNAPSHOT_SECONDS = 0.1
SNAPSHOT_SPACING = 30
"""Snapshots are at least this many times as far apart as one takes to make."""


class Search:
    """Iterate over it for snapshots, the last of them complete. Stop asking to pause; close it to cancel."""

    def __init__(
        self,
        target: Task | Dataset | Family,
        space: Space,
        settings: Settings = Settings(),  # noqa: B008 (frozen)
        options: Options = Options(),  # noqa: B008
    ) -> None:
        """Raises TooManyError for a space past the limit, unless it is to anneal."""
        self._asked = settings = validated(settings)
        self._options, as_in_thesis, drawn = options, options.as_in_thesis, options.drawn
        if (settings.restarts or 0) > MAX_STARTS or settings.epochs == 0:
            message = tr("A search takes at most {most} restarts, and at least one epoch.")
            raise InputError(message.format(most=MAX_STARTS))
        self.problem = problem = pose(target, settings, drawn, space.sizes[-1], as_in_thesis)
        self.space = space = changed(
            space, inputs=len(problem.ports.inputs), outputs=len(problem.ports.outputs)
        )
        self._anneal_seconds = anneal_seconds = options.anneal_seconds
        self._strategy = worst_case if problem.family and not as_in_thesis else rounds

        self.count = None if anneal_seconds else count_architectures(space)
        if self.count and problem.family and self.count > MAX_ON_A_FAMILY and not as_in_thesis:
            raise TooManyError(MAX_ON_A_FAMILY)
        self._start = _start(space, drawn if options.start_from_drawn and anneal_seconds else None)
        self._functions = np.empty((1, 0))
        if problem.family:
            rng = np.random.default_rng([settings.seed, 2])
            self._functions = problem.family.draw(1 if as_in_thesis else worst_case.SAMPLE, rng)
        self._trainer = self._make_trainer(as_in_thesis)
        task = None if isinstance(target, Family | Dataset) else target
        kept = Settings(seed=settings.seed, test_fraction=settings.test_fraction)
        self._blank = Project(task=task, settings=kept, encoding=problem.encoding)

    @property
    def device(self) -> str:
        return self._trainer.device

    def estimate(self) -> float:
        """Roughly how many seconds it will take on this machine, from timing a trial fit."""
        if self._anneal_seconds or not self.count:
            return self._anneal_seconds or 0.0
        self._warm_up()
        effort = ((1, 200),) if self._options.as_in_thesis else self._scale(rounds.ROUNDS[1])
        trials = [self._trial(effort)] * (1 if self.device == "cpu" else 64)
        clock = time.thread_time if self.device == "cpu" else time.perf_counter
        began = clock()
        self._trainer(trials)
        a_step = (clock() - began) / sum(trial.steps for trial in trials)
        threads = min(self._options.workers or CORES, CORES) if self.device == "cpu" else 1
        return self._planned_steps * a_step / threads

    def _warm_up(self) -> None:
        """Compile what the search will run here, so that no clock counts it."""
        device = "cpu" if self._options.scheduler else self.device
        changed(self._trainer, device=device)([self._trial(((8, 1),))])

    def _trial(self, effort: Effort) -> Fit:
        functions = self._functions[:4]
        return Fit(
            self._typical,
            functions,
            np.empty((len(functions), 0, self._typical.parameter_count)),
            effort,
            (0,),
        )

    def run(self) -> Standings:
        return deque(self, maxlen=1)[0]

    def __iter__(self) -> Generator[Standings, None, None]:
        complete = False
        self._warm_up()
        with ExitStack() as stack:
            journal = Journal(self._fingerprint(), self._options.progress_file)
            stack.callback(lambda: journal.close(complete))
            workers: Workers = (
                Cluster(self._trainer, self._options.scheduler)
                if self._options.scheduler
                else Threads(self._trainer, self._options.workers)
            )
            stack.callback(workers.close)
            dispatcher = Dispatcher(self._trainer, workers, journal)
            board = Board(dispatcher, self._functions, self._scale)
            last = due = time.monotonic()
            for _ in self._steps(board):
                now = time.monotonic()
                dispatcher.unbooked_seconds += now - last
                if now >= due:
                    standings = self._standings(board, complete=False)
                    due = time.monotonic() + max(
                        SNAPSHOT_SECONDS, SNAPSHOT_SPACING * (time.monotonic() - now)
                    )
                    yield standings
                last = time.monotonic()
            complete = True
        yield self._standings(board, complete=True)

    def _steps(self, board: Board) -> Steps[None]:
        if self._anneal_seconds:
            yield from self._anneal(board, self._anneal_seconds)
        else:
            board.stage, stream = tr("Listing the architectures"), architectures(self.space)
            while some := list(islice(stream, 10_000)):
                board.add(some)
                yield
            largest = {architecture.hidden: architecture for architecture in board.architectures}.values()
            plain = (a._replace(activations=self.space.activations[:1] * a.hidden) for a in largest)
            board.add((architecture.fully_connected() for architecture in plain), ranked=False)
            if self._trainer.as_in_thesis:
                yield from self._as_in_thesis(board, range(len(board.architectures)))
            else:
                yield from self._strategy.compete(board, self._options.eliminate)
        # Its fit may improve others, and so change the winner.
        while (winner := self._ranking(board).winner) and not self._ranking(board).fully_connected:
            (row,) = board.add([winner.architecture.fully_connected()], ranked=False)
            if self._trainer.as_in_thesis:
                yield from self._as_in_thesis(board, [row])
            else:
                yield from self._strategy.join_late(board, row)

    def _anneal(self, board: Board, seconds: float) -> Steps[None]:
        def in_time(steps: Steps[None]) -> Steps[None]:
            for _ in steps:
                if board.dispatcher.seconds >= seconds:
                    return
                yield

        yield from in_time(
            exploration.explore(board, self.space, *self._start, SHARE_FOR_ANNEALING * seconds)
        )
        board.keep(
            np.intersect1d(board.leaders(self._strategy.SHORTLIST), np.flatnonzero(board.scores < np.inf))
        )
        yield from in_time(self._strategy.compete(board, True))
        yield from board.inherit()

    def _as_in_thesis(self, board: Board, rows: Iterable[int]) -> Steps[None]:
        """One start each, and no help from any other network."""
        board.stage, board.finalist[:] = tr("Training each network once"), True
        effort = ((1, self._asked.epochs or THESIS_EPOCHS),)
        yield from board.train([(row, rounds.ONLY_COLUMN, None) for row in rows], effort)

    def _make_trainer(self, as_in_thesis: bool) -> Trainer:
        problem, asked = self.problem, self._asked
        smooth = all(ACTIVATIONS[name].has_gradient for name in self.space.activations)
        by_descent = as_in_thesis or asked.rate is not None or asked.batch is not None
        method = (
            asked.method
            if asked.method != "auto"
            else "anneal"
            if not smooth
            else "sgd"
            if by_descent
            else "lm"
        )
        if method_named(method).needs_gradient and not smooth:
            message = tr(
                "A step neuron has no gradient, so {method} cannot train it. Use annealing, or auto."
            )
            raise InputError(message.format(method=method))
        settings = replace(asked, method=method, precision=asked.precision or "float64")
        if asked.tolerance is None:
            settings = replace(settings, tolerance=problem.floor(self._functions) / 100)
        if (
            (problem.noisy or problem.classifies)
            and asked.l1 is None
            and asked.l2 is None
            and not as_in_thesis
        ):
            decay = DECAY if problem.noisy else DECAY / 100  # Enough to keep separated classes finite.
            settings = replace(settings, l2=decay / len(problem.training.inputs))
        trainer = Trainer(problem, settings, "cpu", as_in_thesis)
        starts = min(
            (self.count or exploration.CHAINS) * len(self._functions) * USUAL_STARTS, STARTS_IN_A_PADDED_BATCH
        )
        work = starts * trainer.work_a_step(flatten(self._typical.network())) / trainer.epochs(1)
        device = asked.device if self._options.scheduler and asked.device != "auto" else None
        device = device or choose_device(
            asked.device, 0 if self._options.scheduler else work, needs_float64=True
        )
        if device == "mps":
            settings = replace(settings, precision="float32")
        return changed(trainer, settings=settings, device=device)

    @cached_property
    def _typical(self) -> Architecture:
        """One of the size that takes most of the time."""
        if not self.count:
            return self._start[0]
        for hidden in reversed(self.space.sizes):
            if some := list(islice(architectures(changed(self.space, hidden=hidden)), 300)):
                break
        return sorted(some, key=lambda architecture: architecture.parameter_count)[len(some) // 2]

    @cached_property
    def _scale(self) -> Scale:
        work = self._trainer.work_a_step(flatten(self._typical.network()))
        breadth = depth = min(1, max(LEAST_EFFORT, USUAL_WORK_A_STEP / work)) ** 0.5
        if self._asked.restarts:
            breadth = self._asked.restarts / USUAL_STARTS
        if self._asked.epochs:
            depth = self._asked.epochs / self._trainer.epochs(sum(steps for _, steps in rounds.ROUNDS[-1]))
        elif self._trainer.settings.l2:
            depth /= 4  # A penalised fit settles far sooner.
        return Scale(breadth, depth)

    @cached_property
    def _planned_steps(self) -> int:
        if self._trainer.as_in_thesis:
            return ((self.count or 0) + 1) * (self._asked.epochs or THESIS_EPOCHS)
        return self._strategy.planned_steps(self._scale, self.count or 0, self._options.eliminate)

    def _ranking(self, board: Board) -> Ranking:
        return Ranking(board, self._blank, len(self._functions))

    def _standings(self, board: Board, complete: bool) -> Standings:
        dispatcher = board.dispatcher
        if self._anneal_seconds:
            fraction = dispatcher.seconds / self._anneal_seconds
        else:
            fraction = dispatcher.steps_done / self._planned_steps
        return Standings(
            count=self.count or int(board.ranked.sum()) + board.dropped,
            ranking=self._ranking(board),
            exhaustive=not self._anneal_seconds,
            as_in_thesis=self._options.as_in_thesis,
            complete=complete,
            stage=board.stage,
            fraction=1.0 if complete else min(fraction, 0.99),
            seconds=dispatcher.seconds,
            resumed=dispatcher.journal.recalled > 0,
            trouble=dispatcher.journal.trouble,
        )

    def _fingerprint(self) -> bytes:
        """All that a fit's result depends on, beside the fit itself."""
        problem, trainer = self.problem, self._trainer
        points = (problem.training, problem.check, problem.validation)
        arrays = [array for some in points if some for array in (some.inputs, some.targets, some.weights)]
        options = (
            trainer.settings,
            trainer.device,
            trainer.as_in_thesis,
            self._options.eliminate,
            bool(self._anneal_seconds),
        )
        scales = problem.classifies, problem.output_scale
        family = (problem.family.formula, problem.family.bounds) if problem.family else ()
        return digest(version("neurodraw"), self.space, *family, *options, *scales, *arrays)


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
