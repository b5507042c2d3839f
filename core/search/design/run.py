"""Running a design, as a stream of fronts."""

import time
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from threading import Event
from typing import Any

import numpy as np

from neurodraw.core.engine.blas_threads import one_blas_thread
from neurodraw.core.engine.threads import CORES, on_this_thread
from neurodraw.core.messages import tr
from neurodraw.core.search.design import choosing, verdict
from neurodraw.core.search.design.front import Design, Front
from neurodraw.core.search.design.jobs import Job, MemberJob, Outcome, Workshop
from neurodraw.core.search.design.pool import Pool, on_all_rows
from neurodraw.core.search.design.posterior import Meter, Posterior
from neurodraw.core.search.design.schedule import Schedule, Steps
from neurodraw.core.search.design.study import Study
from neurodraw.core.search.journal import Journal, digest
from neurodraw.core.search.processes import Processes
from neurodraw.core.search.workers import HEARTBEAT_SECONDS, Cluster, Threads, Workers

SNAPSHOT_SECONDS, SNAPSHOT_SPACING = 0.1, 30
"""Fronts are this far apart, and at least so many times as far as one takes to make."""
SECONDS_WORTH_PROCESSES = 3
MOST_PROCESSES = 8
"""By default. A round has too few jobs for more."""
JOBS_FOR_A_WORKER = 3
SLOWEST, GRACE_SECONDS = 2.0, 10
"""A computer that takes longer than this many times the budget, and then some, cuts the design short."""
ROWS_IN_FINAL_STEPS, MOST_FINAL_STEPS = 600_000, 12


def run_design(study: Study) -> Generator[Front, None, None]:
    """The last front is complete. Stop asking to pause; close it to cancel, and it can be resumed."""
    options, complete, busy = study.options, False, 0.0
    workshop = _workshop(study)
    with ExitStack() as stack:
        journal = Journal(_fingerprint(study, workshop), options.progress_file)
        stack.callback(lambda: journal.close(complete))
        stack.enter_context(one_blas_thread)
        workers = _hire(study, workshop)
        stack.callback(workers.close)
        (lines,) = workshop([MemberJob("lines", np.zeros(len(study.rows), bool), 0, (0,))])
        pool = Pool(study, lines.networks)

        def is_late(share: float) -> bool:
            return busy > SLOWEST * share * options.seconds + GRACE_SECONDS

        schedule = Schedule(pool, partial(_results, workers, journal), is_late)
        last = due = time.monotonic()
        for _ in _steps(schedule):
            now = time.monotonic()
            busy += now - last
            if now >= due and (pool.verdict or study.is_exact):
                front = _front(schedule, journal, False)
                gap = max(SNAPSHOT_SECONDS, SNAPSHOT_SPACING * (time.monotonic() - now))
                yield front
                due = time.monotonic() + gap
            last = time.monotonic()
        complete = True
    yield _front(schedule, journal, True)


def _steps(schedule: Schedule) -> Steps:
    yield from schedule.steps()
    if schedule.study.has_more_rows:
        schedule.stage = tr("Fitting the weights on every training row")
        yield from _fit_on_all_rows(schedule.pool)


def _fit_on_all_rows(pool: Pool) -> Steps:
    """Here and not by the workers, which never get so many rows."""
    rows, stopped = pool.study.all_rows, Event()
    steps = int(np.clip(ROWS_IN_FINAL_STEPS / len(rows), 2, MOST_FINAL_STEPS))

    def fit(design: Design) -> Design:
        with on_this_thread(), np.errstate(all="ignore"):
            network = design.sparse
            if design.kind == "constant":
                network = replace(network, trainable=np.arange(network.size) >= network.synapses)
            if design.kind != "drawn":
                posterior = Posterior(network, rows, Meter(stopped.is_set))
                posterior.settle(steps)
                network = design.sparse.with_parameters(posterior.parameters)
            return on_all_rows(design, network, rows)

    with ThreadPoolExecutor(pool.study.options.workers or CORES, "neurodraw-search") as threads:
        futures = [threads.submit(fit, design) for design in choosing.short_list(pool)[::-1]]
        try:
            while wait(futures, HEARTBEAT_SECONDS).not_done:
                yield
        finally:
            stopped.set()
    pool.replace_all([future.result() for future in futures])


def _workshop(study: Study) -> Workshop:
    limit, ends = study.options.max_error, tuple(neuron.function for neuron in study.ports.outputs)
    limits = limit / study.miss_units if limit else None
    return Workshop(study.rows, study.lessons[0], study.style, ends, study.plain_inputs, study.start, limits)


def _fingerprint(study: Study, workshop: Workshop) -> bytes:
    """The budget is no part of it: each job says what it was allowed."""
    rows, drawn = workshop.lessons, workshop.drawn.as_numbers() if workshop.drawn else None
    manner = study.style, study.loss, study.settings.seed, study.options.max_error
    return digest(
        version("neurodraw"), "design", *manner, rows.inputs, rows.targets, study.rows.targets, drawn
    )


def _hire(study: Study, workshop: Workshop) -> Workers:
    options = study.options
    if options.scheduler:
        return Cluster(workshop, options.scheduler)
    count = options.workers or min(CORES, MOST_PROCESSES)
    if count > 1 and options.seconds >= SECONDS_WORTH_PROCESSES:
        return Processes(workshop, count)
    return Threads(workshop, min(count, 2))  # Much of a job is Python, which more threads only wait for.


def _results(workers: Workers, journal: Journal, jobs: Sequence[Job]) -> Iterator[tuple[Job, Outcome] | None]:
    """In order, with None while it waits. Few are out at once, so to stop asking is to pause."""
    unsent, waiting = deque(jobs), deque[tuple[Job, Any]]()
    while unsent or waiting:
        while unsent and len(waiting) < JOBS_FOR_A_WORKER * workers.count:
            job = unsent.popleft()
            numbers = journal.recall(job.key)
            waiting.append((job, workers.submit([job]) if numbers is None else Outcome.from_numbers(numbers)))
        job, outcome = waiting[0]
        if not isinstance(outcome, Outcome):
            if (outcomes := workers.collect(outcome)) is None:
                yield None
                continue
            journal.record(job.key, (outcome := outcomes[0]).as_numbers())
        waiting.popleft()
        yield job, outcome


def _front(schedule: Schedule, journal: Journal, complete: bool) -> Front:
    pool, limit = schedule.pool, schedule.study.options.max_error
    winner = choosing.choice(pool)
    explain = partial(_explain, pool, winner, schedule.was_cut_short)
    reason, notes = explain()
    return Front(
        entries=tuple(choosing.short_list(pool)),
        winner=winner,
        verdict=reason,
        notes=notes,
        meets_limit=not limit or (winner.largest_miss or 0) < limit,
        count=pool.count,
        complete=complete,
        stage=schedule.stage,
        fraction=1.0 if complete else min(schedule.spent / schedule.budget, 0.99),
        resumed=journal.recalled > 0,
        trouble=journal.trouble,
        explain=explain,
    )


def _explain(pool: Pool, winner: Design, was_cut_short: bool) -> tuple[str, tuple[str, ...]]:
    return verdict.verdict(pool, winner), tuple(verdict.notes(pool, winner, was_cut_short))
