"""Running a planned search, as a stream of snapshots."""

import time
from collections.abc import Callable, Generator, Iterable
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import islice

import numpy as np

from neurodraw.core.engine.blas_threads import one_blas_thread
from neurodraw.core.engine.threads import CORES
from neurodraw.core.messages import tr
from neurodraw.core.search.architecture import canonical
from neurodraw.core.search.best_fits import BestFits, Steps
from neurodraw.core.search.dispatch import Dispatcher
from neurodraw.core.search.effort import Effort
from neurodraw.core.search.enumeration import architectures
from neurodraw.core.search.exploration import explore
from neurodraw.core.search.fitting import Trainer
from neurodraw.core.search.journal import Journal
from neurodraw.core.search.plan import SearchPlan
from neurodraw.core.search.processes import Processes
from neurodraw.core.search.results import Ranking, Standings
from neurodraw.core.search.rounds import ONLY_COLUMN
from neurodraw.core.search.workers import Cluster, Threads, Workers

SNAPSHOT_SECONDS = 0.1
SNAPSHOT_SPACING = 30
"""Snapshots are at least this many times as far apart as one takes to make."""
END_OF_ANNEALING, END_OF_ROUNDS = 0.65, 0.92
"""As shares of the time allowed. The rest is the fully connected network's."""
GRACE_SECONDS = 0.5
SECONDS_WORTH_A_PROCESS = 10
"""One takes most of a second to start."""
FINAL_FIT: Effort = ((1, 10),)


def run_search(plan: SearchPlan) -> Generator[Standings, None, None]:
    """The last snapshot is complete. Stop asking to pause; close it to cancel, and it can be resumed."""
    options, complete = plan.options, False
    plan.warm_up()
    with ExitStack() as stack:
        journal = Journal(plan.fingerprint(), options.progress_file)
        stack.callback(lambda: journal.close(complete))
        stack.enter_context(one_blas_thread)
        workers = _hire(plan)
        stack.callback(workers.close)
        best_fits = BestFits(
            Dispatcher(plan.trainer, workers, journal), plan.space, plan.functions, plan.scale
        )
        last = due = time.perf_counter()
        for _ in _steps(plan, best_fits):
            now = time.perf_counter()
            best_fits.dispatcher.unbooked_seconds += now - last
            if now >= due:
                standings = _standings(plan, best_fits, complete=False)
                due = now + max(SNAPSHOT_SECONDS, SNAPSHOT_SPACING * (time.perf_counter() - now))
                yield standings
            last = time.perf_counter()
        complete = True
    yield _standings(plan, best_fits, complete=True)


def _hire(plan: SearchPlan) -> Workers:
    if plan.options.scheduler:
        return Cluster(plan.trainer, plan.options.scheduler)
    worth = int(plan.core_seconds / SECONDS_WORTH_A_PROCESS) if plan.trainer.device == "cpu" else 0
    count = min(plan.options.workers or CORES, worth)
    if count > 1:
        return Processes(plan.trainer, count)
    return Threads(plan.trainer, plan.options.workers, cuda_threads=plan.trainer.device == "cuda")


def _steps(plan: SearchPlan, best_fits: BestFits) -> Steps[None]:
    seconds = plan.options.anneal_seconds
    yield from _anneal(plan, best_fits, seconds) if seconds else _try_all(plan, best_fits)
    if problem := plan.problem.on_all_rows():
        best_fits.stage = tr("Fitting the weights on every training row")
        decay = plan.trainer.decay * len(plan.problem.training.inputs) / len(problem.training.inputs)
        yield from _fit_again(
            plan, best_fits, replace(plan.trainer, problem=problem, device="cpu", decay=decay)
        )


def _fit_again(plan: SearchPlan, best_fits: BestFits, trainer: Trainer) -> Steps[None]:
    """The front and the fully connected network. They keep the measures that they were ranked by."""
    ranking = _ranking(plan, best_fits)
    entries = filter(None, [*(ranking[place] for place in ranking.front), ranking.fully_connected])
    rows = list({best_fits.rows[entry.architecture]: None for entry in entries})
    fits = [best_fits.fit(row, best_fits.functions, best_fits.held(row)[:, None], FINAL_FIT) for row in rows]
    with closing(Threads(trainer, plan.options.workers)) as threads:
        for arrival in Dispatcher(trainer, threads, best_fits.dispatcher.journal).results(fits):
            if arrival:
                best_fits.parameters[rows[arrival[0]]] = arrival[1].parameters
            yield


def _try_all(plan: SearchPlan, best_fits: BestFits) -> Steps[None]:
    best_fits.stage, stream = tr("Listing the architectures"), architectures(plan.space)
    while some := list(islice(stream, 1000)):
        best_fits.add(map(canonical, some))
        yield

    def train_once(rows: Iterable[int]) -> Steps[None]:
        """One start each, and no help from any other network."""
        best_fits.stage, best_fits.finalist[:] = tr("Training each network once"), True
        yield from best_fits.train([(row, ONLY_COLUMN, None) for row in rows], plan.thesis_effort)

    if plan.options.as_in_thesis:
        yield from train_once(range(len(best_fits.architectures)))
        yield from _compare(plan, best_fits, lambda row: train_once([row]))
    else:
        yield from plan.strategy.compete(best_fits, plan.options.eliminate)
        yield from _compare(plan, best_fits, lambda row: plan.strategy.join_late(best_fits, row))


def _anneal(plan: SearchPlan, best_fits: BestFits, seconds: float) -> Steps[None]:
    dispatcher = best_fits.dispatcher

    def until(share: float, steps: Steps[None]) -> Steps[None]:
        """The clock of finished fits decides, as it is the same in a resumed search; unless one drags on."""
        for _ in steps:
            late = dispatcher.seconds + dispatcher.unbooked_seconds > share * seconds + GRACE_SECONDS
            if (late or dispatcher.seconds >= share * seconds) and (best_fits.scores < np.inf).any():
                break
            yield
        steps.close()
        yield from best_fits.inherit()

    yield from until(END_OF_ROUNDS, explore(best_fits, *plan.start, END_OF_ANNEALING * seconds))
    best_fits.keep(
        np.intersect1d(best_fits.leaders(plan.strategy.SHORTLIST), np.flatnonzero(best_fits.scores < np.inf))
    )
    yield from until(END_OF_ROUNDS, plan.strategy.compete(best_fits, True))
    yield from _compare(plan, best_fits, lambda row: until(1, plan.strategy.join_late(best_fits, row)))


def _compare(plan: SearchPlan, best_fits: BestFits, train: Callable[[int], Steps[None]]) -> Steps[None]:
    """See to the winner's fully connected network. Training it may change who wins."""
    while (ranking := _ranking(plan, best_fits)).winner and not ranking.fully_connected:
        (row,) = best_fits.add([ranking.winner.architecture.fully_connected()], ranked=False)
        yield from train(row)


def _ranking(plan: SearchPlan, best_fits: BestFits) -> Ranking:
    return Ranking(best_fits, plan.blank, len(plan.functions))


def _standings(plan: SearchPlan, best_fits: BestFits, complete: bool) -> Standings:
    dispatcher, seconds = best_fits.dispatcher, plan.options.anneal_seconds
    fraction = dispatcher.seconds / seconds if seconds else dispatcher.steps_done / plan.steps
    return Standings(
        count=plan.count or int(best_fits.ranked.sum()) + best_fits.dropped,
        ranking=_ranking(plan, best_fits),
        exhaustive=not seconds,
        complete=complete,
        stage=best_fits.stage,
        fraction=1.0 if complete else min(fraction, 0.99),
        seconds=dispatcher.seconds,
        resumed=dispatcher.journal.recalled > 0,
        trouble=dispatcher.journal.trouble,
    )
