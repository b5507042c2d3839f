"""Running a planned search, as a stream of snapshots."""

import time
from collections.abc import Callable, Generator, Iterable
from contextlib import ExitStack
from itertools import islice

import numpy as np

from neurodraw.core.engine.threads import CORES
from neurodraw.core.messages import tr
from neurodraw.core.search.architecture import canonical
from neurodraw.core.search.best_fits import Board, Steps
from neurodraw.core.search.dispatch import Dispatcher
from neurodraw.core.search.enumeration import architectures
from neurodraw.core.search.exploration import explore
from neurodraw.core.search.journal import Journal
from neurodraw.core.search.plan import Plan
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


def run_search(plan: Plan) -> Generator[Standings, None, None]:
    """The last snapshot is complete. Stop asking to pause; close it to cancel, and it can be resumed."""
    options, complete = plan.options, False
    plan.warm_up()
    with ExitStack() as stack:
        journal = Journal(plan.fingerprint(), options.progress_file)
        stack.callback(lambda: journal.close(complete))
        workers = _hire(plan)
        stack.callback(workers.close)
        board = Board(Dispatcher(plan.trainer, workers, journal), plan.space, plan.functions, plan.scale)
        last = due = time.monotonic()
        for _ in (
            _anneal(plan, board, options.anneal_seconds) if options.anneal_seconds else _try_all(plan, board)
        ):
            now = time.monotonic()
            board.dispatcher.unbooked_seconds += now - last
            if now >= due:
                standings = _standings(plan, board, complete=False)
                due = now + max(SNAPSHOT_SECONDS, SNAPSHOT_SPACING * (time.monotonic() - now))
                yield standings
            last = time.monotonic()
        complete = True
    yield _standings(plan, board, complete=True)


def _hire(plan: Plan) -> Workers:
    if plan.options.scheduler:
        return Cluster(plan.trainer, plan.options.scheduler)
    worth = int(plan.core_seconds / SECONDS_WORTH_A_PROCESS) if plan.trainer.device == "cpu" else 0
    count = min(plan.options.workers or CORES, worth)
    return Processes(plan.trainer, count) if count > 1 else Threads(plan.trainer, plan.options.workers)


def _try_all(plan: Plan, board: Board) -> Steps[None]:
    board.stage, stream = tr("Listing the architectures"), architectures(plan.space)
    while some := list(islice(stream, 1000)):
        board.add(map(canonical, some))
        yield

    def train_once(rows: Iterable[int]) -> Steps[None]:
        """One start each, and no help from any other network."""
        board.stage, board.finalist[:] = tr("Training each network once"), True
        yield from board.train([(row, ONLY_COLUMN, None) for row in rows], plan.thesis_effort)

    if plan.options.as_in_thesis:
        yield from train_once(range(len(board.architectures)))
        yield from _compare(plan, board, lambda row: train_once([row]))
    else:
        yield from plan.strategy.compete(board, plan.options.eliminate)
        yield from _compare(plan, board, lambda row: plan.strategy.join_late(board, row))


def _anneal(plan: Plan, board: Board, seconds: float) -> Steps[None]:
    dispatcher = board.dispatcher

    def until(share: float, steps: Steps[None]) -> Steps[None]:
        """The clock of finished fits decides, as it is the same in a resumed search; unless one drags on."""
        for _ in steps:
            late = dispatcher.seconds + dispatcher.unbooked_seconds > share * seconds + GRACE_SECONDS
            if (late or dispatcher.seconds >= share * seconds) and (board.scores < np.inf).any():
                break
            yield
        steps.close()
        yield from board.inherit()

    yield from until(END_OF_ROUNDS, explore(board, *plan.start, END_OF_ANNEALING * seconds))
    board.keep(np.intersect1d(board.leaders(plan.strategy.SHORTLIST), np.flatnonzero(board.scores < np.inf)))
    yield from until(END_OF_ROUNDS, plan.strategy.compete(board, True))
    yield from _compare(plan, board, lambda row: until(1, plan.strategy.join_late(board, row)))


def _compare(plan: Plan, board: Board, train: Callable[[int], Steps[None]]) -> Steps[None]:
    """See to the winner's fully connected network. Training it may change who wins."""
    while (ranking := _ranking(plan, board)).winner and not ranking.fully_connected:
        (row,) = board.add([ranking.winner.architecture.fully_connected()], ranked=False)
        yield from train(row)


def _ranking(plan: Plan, board: Board) -> Ranking:
    return Ranking(board, plan.blank, len(plan.functions))


def _standings(plan: Plan, board: Board, complete: bool) -> Standings:
    dispatcher, seconds = board.dispatcher, plan.options.anneal_seconds
    fraction = dispatcher.seconds / seconds if seconds else dispatcher.steps_done / plan.steps
    return Standings(
        count=plan.count or int(board.ranked.sum()) + board.dropped,
        ranking=_ranking(plan, board),
        exhaustive=not seconds,
        complete=complete,
        stage=board.stage,
        fraction=1.0 if complete else min(fraction, 0.99),
        seconds=dispatcher.seconds,
        resumed=dispatcher.journal.recalled > 0,
        trouble=dispatcher.journal.trouble,
    )
