"""Which jobs a design runs. That rests on the seed and the results, never on the workers."""

import math
from collections.abc import Callable, Generator, Iterator, Sequence
from typing import TypeAlias

import numpy as np

from neurodraw.core.messages import tr
from neurodraw.core.search.design import choosing
from neurodraw.core.search.design.committee import Committee
from neurodraw.core.search.design.jobs import Job, MemberJob, Outcome, StudentJob
from neurodraw.core.search.design.pool import Pool
from neurodraw.core.search.design.posterior import step_seconds_on
from neurodraw.core.search.design.sparse import SparseNetwork
from neurodraw.core.search.design.students import Course

Steps: TypeAlias = Generator[None, None, None]
Results: TypeAlias = Callable[[Sequence[Job]], Iterator[tuple[Job, Outcome] | None]]

CORE_SECONDS_A_SECOND = 1.5
"""Of two cores, after waits."""
STAGES = ((0.10, 0.22), (0.66, 1.0))
"""The share of the budget that is spent once the committee, and then the students, have had their turn."""
MEMBERS_AT_LEAST = 18
REPEATS_IN_TEN_SECONDS, ROUNDS_IN_TEN_SECONDS = 3, 8
RUNG = 1.6
LARGEST = 400
JOBS_IN_A_ROUND = 4


class Schedule:
    def __init__(self, pool: Pool, results: Results, is_late: Callable[[float], bool]) -> None:
        """`is_late` tells whether, on a slow computer, so much of the budget should be over by now."""
        self.pool, self.study, self._results, self._is_late = pool, pool.study, results, is_late
        self.budget, self.spent = CORE_SECONDS_A_SECOND * self.study.options.seconds, 0.0
        self.stage, self.was_cut_short = "", False
        self._rng = np.random.default_rng([self.study.settings.seed, 5])
        self._scale = self.study.options.seconds / 10

    def steps(self) -> Steps:
        study = self.study
        if study.is_exact:
            yield from self._teach(1.0, True)
            yield from self._thin_out()
            return
        recipes = ["lines", "curves", "sparse", "rich", "dense", *["drawn"] * bool(study.drawn)]
        committee = Committee(study.rows, study.units, recipes, study.settings.seed)
        for heard, taught in STAGES:
            yield from self._hear(committee, heard)
            yield from self._teach(taught, taught == 1)
        yield from self._thin_out()

    def _hear(self, committee: Committee, until: float) -> Steps:
        self.stage = tr("Learning the task with many networks")
        most = committee.folds * max(1, round(REPEATS_IN_TEN_SECONDS * self._scale))
        seconds, cost, first = STAGES[-1][0] * self.budget / MEMBERS_AT_LEAST, math.inf, committee.rounds
        while committee.rounds < most:
            left = until * self.budget - self.spent
            if committee.rounds > first and (left < cost / 2 or self._is_over(until)):
                break
            # Several rounds at once keep the workers busy.
            rounds = int(np.clip(left / cost + 0.5, 1, min(committee.folds, most - committee.rounds)))
            jobs = [
                MemberJob(recipe, held_out, seconds, (self.study.settings.seed, 6, number, place))
                for number, held_out in (committee.next_fold() for _ in range(rounds))
                for place, recipe in enumerate(committee.recipes[::-1])
            ]
            before = self.spent
            for result in self._results(jobs):
                if result:
                    job, outcome = result
                    assert isinstance(job, MemberJob)
                    committee.add(job.recipe, job.held_out, outcome.networks)
                    self._book(outcome)
                yield
            cost = (self.spent - before) / rounds
            committee.dismiss_the_unheeded()
        self.pool.consult(committee.verdict())
        yield

    def _teach(self, until: float, is_last: bool) -> Steps:
        self.stage = tr("Shrinking") if self.study.drawn else tr("Growing and pruning small networks")
        until = max(until, self.spent / self.budget + 0.1)
        allowed = until * self.budget - self.spent
        if self.study.start:
            if is_last:
                yield from self._shrink(self.study.start, allowed)
            return
        rungs = self._rungs(allowed)
        for below, rung in zip([0, *rungs], rungs, strict=False):
            if not choosing.could_gain(self.pool, below) or self._is_over(until) or self._has_stalled(below):
                break
            start = self.pool.frontier(rung)[-1].sparse
            course = Course(round(1.2 * rung), rung, below + 1)
            jobs = [
                self._job(start, course, allowed / 5),
                self._job(self._just_below(below), course, allowed / 5),
            ]
            yield from self._run(jobs)
        if (member := self._best_member()) and not self._is_over(until):
            size = min(member.size, rungs[-1])
            least = min(choosing.choice(self.pool).parameter_count, size) // 2
            courses = [Course(size, size, least, pace=pace) for pace in (0.08, 0.15)]
            yield from self._run([self._job(member, course, allowed / 4) for course in courses])
        if is_last:
            yield from self._refine(until, rungs[-1], allowed)

    def _refine(self, until: float, largest: int, allowed: float) -> Steps:
        rounds = ROUNDS_IN_TEN_SECONDS * self._scale * (4 if self.study.is_exact else 1)
        kinds = list(range(JOBS_IN_A_ROUND)) * max(1, int(self._scale**0.5))
        for _ in range(max(1, round(rounds))):
            if self._is_over(until):
                break
            seconds = max(until * self.budget - self.spent, allowed / 4) / len(kinds)
            yield from self._run([self._refinement(kind, largest, seconds) for kind in kinds])

    def _thin_out(self) -> Steps:
        """Try the choice, and a somewhat larger network, without their weakest inputs."""
        chosen = choosing.choice(self.pool)
        starts = dict.fromkeys(
            (chosen, self.pool.frontier(min(1.3 * chosen.parameter_count, self.pool.most))[-1])
        )
        jobs = [
            self._job(sparse, Course(0, sparse.size, sparse.size, 0, inputs_to_drop=12), self.budget / 40)
            for sparse in (design.sparse for design in starts)
            if self.study.is_table and len(sparse.used_inputs) > 1
        ]
        yield from self._run(jobs)

    def _shrink(self, drawn: SparseNetwork, allowed: float) -> Steps:
        least = 2 * drawn.outputs
        courses = [
            Course(0, drawn.size, least, 0, pace, steps)
            for pace, steps in ((0.04, 5), (0.07, 10), (0.1, 3), (0.15, 15))
        ]
        yield from self._run([self._job(drawn, course, allowed / 3) for course in courses])

    def _refinement(self, number: int, largest: int, seconds: float) -> StudentJob:
        """Most go for about the size that would be chosen now, and one for a size below it."""
        pool, rng, chosen = self.pool, self._rng, choosing.choice(self.pool)
        size = chosen.parameter_count
        if limit := self.study.options.max_error:
            size = size if (chosen.largest_miss or 0) < limit else pool.frontier(pool.most)[-1].sparse.size
            size = round(size * rng.uniform(0.8, 1) - 1 if (chosen.largest_miss or 0) < limit else 1.3 * size)
        elif number == JOBS_IN_A_ROUND - 1:
            size = round(size * rng.uniform(0.2, 0.8))
        else:
            size = round(size * rng.uniform(0.9, 1.35) + 2)
        size = max(min(size, largest), 2 * chosen.sparse.outputs)
        peak, start = (
            round(size * rng.uniform(1.15, 1.6) + 3),
            pool.frontier(size * rng.uniform(1, 1.5))[-1].sparse,
        )
        if (
            size <= 60 and rng.random() < 0.5
        ):  # Small networks have many poor minima, and a fresh one is cheap.
            peak, start = round(size * rng.uniform(1.3, 3)), pool.frontier()[0].sparse
        return self._job(start, Course(peak, size, round(0.75 * size), swings=2), seconds)

    def _rungs(self, allowed: float) -> list[int]:
        lessons, outputs = self.pool.lessons, self.study.rows.targets.shape[1]
        top = min(
            self.pool.most,
            LARGEST * max(1, self._scale) ** 0.25 * outputs**0.25,
            max(lessons.count / 3, 12 * outputs),
        )
        while top > 20 * outputs**0.5 and 150 * step_seconds_on(lessons, int(top)) > allowed:
            top *= 0.9
        first = 2 * outputs + 5
        count = max(0, math.ceil(math.log(top / first, RUNG)))
        return sorted(
            {*(round(first * (top / first) ** (step / max(count, 1))) for step in range(count)), int(top)}
        )

    def _has_stalled(self, size: int) -> bool:
        """The last three rungs brought next to nothing."""
        if size < 60:
            return False
        now, earlier = (
            self.pool.quality(self.pool.frontier(within)[-1]) for within in (size, size / RUNG**3)
        )
        return now > 0.99 * earlier

    def _just_below(self, size: int) -> SparseNetwork:
        """With hidden neurons if there is such, since a line on many inputs may fill the size alone."""
        frontier = self.pool.frontier(max(size, 2 * self.study.rows.targets.shape[1]))
        return next((design for design in frontier[::-1] if design.hidden), frontier[0]).sparse

    def _best_member(self) -> SparseNetwork | None:
        if not self.pool.verdict:
            return None
        members = sorted(self.pool.verdict.members, key=lambda pair: -pair[0])[:12]
        few = self.pool.lessons.take(slice(-500, None))
        return min((member for _, member in members), key=lambda member: few.excess(member).sum())

    def _job(self, start: SparseNetwork, course: Course, seconds: float) -> StudentJob:
        seed = self.study.settings.seed, 7, int(self._rng.integers(2**62))
        return StudentJob(start, self.pool.lessons.targets, self.pool.trust, course, seconds, seed)

    def _run(self, jobs: Sequence[StudentJob]) -> Steps:
        for result in self._results(jobs):
            if result:
                self._book(result[1])
                self.pool.offer(result[1].networks)
            yield

    def _book(self, outcome: Outcome) -> None:
        self.spent += outcome.seconds
        self.pool.count += len(outcome.networks)

    def _is_over(self, share: float) -> bool:
        if self.spent >= share * self.budget:
            return True
        self.was_cut_short |= (late := self._is_late(share))
        return late
