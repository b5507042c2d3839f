"""The designer's units of work. The same job gives the same networks, wherever it runs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from neurodraw.core.engine.blas_threads import one_blas_thread
from neurodraw.core.engine.threads import on_this_thread
from neurodraw.core.search.design.examples import Examples
from neurodraw.core.search.design.growing import Style
from neurodraw.core.search.design.members import RECIPES, Setting
from neurodraw.core.search.design.posterior import Meter, Posterior
from neurodraw.core.search.design.sparse import SparseNetwork
from neurodraw.core.search.design.students import Course, levelled, take_course
from neurodraw.core.search.journal import digest


class MemberJob(NamedTuple):
    recipe: str
    held_out: np.ndarray
    """A mask over the rows."""
    seconds: float
    seed: tuple[int, ...]

    @property
    def key(self) -> bytes:
        return digest(*self)


class StudentJob(NamedTuple):
    start: SparseNetwork
    answers: np.ndarray
    """For the lessons' inputs."""
    trust: float | None
    course: Course
    seconds: float
    seed: tuple[int, ...]

    @property
    def key(self) -> bytes:
        return digest(self.start.as_numbers(), *self[1:])


Job = MemberJob | StudentJob


class Outcome(NamedTuple):
    networks: list[SparseNetwork]
    seconds: float
    """On the reference core."""

    def as_numbers(self) -> np.ndarray:
        return np.concatenate([[self.seconds], *(network.as_numbers() for network in self.networks)])

    @staticmethod
    def from_numbers(numbers: np.ndarray) -> "Outcome":
        networks, rest = [], numbers[1:]
        while len(rest):
            network, rest = SparseNetwork.from_numbers(rest)
            networks.append(network)
        return Outcome(networks, float(numbers[0]))


@dataclass(frozen=True, eq=False)
class Workshop:
    """All that a worker needs beside the jobs themselves."""

    rows: Examples
    lessons: Examples
    style: Style
    ends: tuple[str, ...]
    plain_inputs: np.ndarray
    drawn: SparseNetwork | None
    miss_limits: np.ndarray | None
    """For each output, if the largest miss is what counts."""
    is_on_cpu = True

    def __call__(self, jobs: Sequence[Job], is_stopped: Callable[[], bool] = lambda: False) -> list[Outcome]:
        # One thread for each job, so that no sum depends on the number of cores.
        with on_this_thread(), one_blas_thread, np.errstate(all="ignore"):
            return [self._run(job, Meter(is_stopped)) for job in jobs]

    def _run(self, job: Job, meter: Meter) -> Outcome:
        rng = np.random.default_rng(job.seed)
        if isinstance(job, MemberJob):
            rows = self.rows.take(~job.held_out)
            setting = Setting(
                rows, self.style, self.ends, self.plain_inputs, self.drawn, job.seconds, meter, rng
            )
            return Outcome(RECIPES[job.recipe](setting), meter.seconds)
        lessons = replace(self.lessons, targets=job.answers)
        networks = take_course(
            Posterior(job.start, lessons, meter, trust=job.trust), job.course, self.style, job.seconds, rng
        )
        return Outcome(networks + self._levelled(networks, job.course.size, meter), meter.seconds)

    def _levelled(self, networks: list[SparseNetwork], most: int, meter: Meter) -> list[SparseNetwork]:
        """The smallest few whose usual miss leaves room for the largest to be under the limit."""
        if (limits := self.miss_limits) is None:
            return []
        room = limits**2 * self.lessons.loss.factor / 2
        hopeful = [
            each for each in networks if each.size <= most and (self.lessons.excess(each) < room).all()
        ]
        return [levelled(network, self.lessons, limits, meter) for network in hopeful[:3]]
