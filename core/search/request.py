"""What the window's search form asks for, and the work that it stands for."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from neurodraw.core.messages import InputError, tr
from neurodraw.core.network.activations import DEFAULT_ACTIVATION
from neurodraw.core.pipeline.preparation import prepare_project
from neurodraw.core.project import Project
from neurodraw.core.search.design.api import study_of
from neurodraw.core.search.design.options import DEFAULT_SECONDS
from neurodraw.core.search.enumeration import TooManyError
from neurodraw.core.search.families import Family, polynomials, read_range, read_ranges
from neurodraw.core.search.figures import duration
from neurodraw.core.search.options import Options
from neurodraw.core.search.rules import Space
from neurodraw.core.tasks.model import Task
from neurodraw.core.tasks.typed_numbers import read_number
from neurodraw.core.training.settings import Settings

if TYPE_CHECKING:
    from neurodraw.core.search.design.front import Front
    from neurodraw.core.search.design.study import Study
    from neurodraw.core.search.plan import SearchPlan
    from neurodraw.core.search.results import Standings

Mode = Literal["design", "every", "anneal"]


class Request(Struct, frozen=True):
    """A limit of 0 is no limit."""

    mode: Mode = "design"
    design_seconds: int = round(DEFAULT_SECONDS)
    max_parameters: int = 0
    max_error: str = ""
    target: Literal["task", "polynomials", "formula", "thesis"] = "task"
    degree: int = 5
    least_coefficient: str = "-1"
    most_coefficient: str = "1"
    formula: str = "sin(a*x + b)"
    ranges: str = "a = 1..6; b = 0..pi"
    least_x: str = "0"
    most_x: str = "1"
    rule: str = "thesis"
    least_hidden: int = 2
    most_hidden: int = 4
    activations: tuple[str, ...] = (DEFAULT_ACTIVATION,)
    max_synapses: int = 0
    max_depth: int = 0
    max_fan_in: int = 0
    seconds: int = 30
    from_drawing: bool = False
    method: str = "auto"
    restarts: int = 0
    seed: int = 0
    scheduler: str = ""

    @property
    def designs(self) -> bool:
        return self.mode == "design"

    @property
    def anneals(self) -> bool:
        return self.mode == "anneal" and self.target != "thesis"

    @property
    def is_for_task(self) -> bool:
        return self.designs or self.target == "task"


@dataclass(frozen=True)
class Forecast:
    text: str
    too_many: bool = False


def forecast(request: Request, project: Project) -> Forecast:
    """For a worker thread, as is all below: it loads numba."""
    if request.designs:
        return Forecast(tr("About {time}").format(time=duration(_study(request, project).options.seconds)))
    try:
        plan = _plan(request, project)
    except TooManyError as error:
        return Forecast(str(error), too_many=True)
    if plan.count is None:
        return Forecast(tr("Not exhaustive · about {time}").format(time=duration(plan.estimate())))
    if request.scheduler.strip():
        return Forecast(tr("Architectures: {count:,} · on the cluster").format(count=plan.count))
    message = tr("Architectures: {count:,} · about {time} on {device}")
    time, device = duration(plan.estimate()), plan.trainer.device.upper()
    return Forecast(message.format(count=plan.count, time=time, device=device))


def snapshots(request: Request, project: Project) -> Iterator["Standings | Front"]:
    from neurodraw.core.search.run import run_search

    yield from fronts(_study(request, project)) if request.designs else run_search(_plan(request, project))


def fronts(study: "Study") -> Iterator["Front"]:
    """With what the window will show worked out already, as that takes long for many rows."""
    from neurodraw.core.search.design.run import run_design

    with closing(run_design(study)) as found:
        for front in found:
            _ = front.project, [(design.name, design.test_error) for design in front.entries]
            yield front


def _study(request: Request, project: Project) -> "Study":
    if project.task is None:
        raise InputError(tr("There is no task yet. Drop a table on the window, or choose one under Draw."))
    return study_of(
        project.task,
        None,
        seconds=request.design_seconds,
        max_parameters=request.max_parameters or None,
        max_error=read_number(request.max_error) if request.max_error.strip() else None,
        scheduler=request.scheduler.strip() or None,
        seed=request.seed,
        test_fraction=project.settings.test_fraction,
    )


def _plan(request: Request, project: Project) -> "SearchPlan":
    from neurodraw.core.search.plan import SearchPlan

    limits = request.max_synapses or None, request.max_depth or None, request.max_fan_in or None
    space = Space((request.least_hidden, request.most_hidden), request.rule, request.activations, *limits)
    settings = Settings(
        method=request.method,
        restarts=request.restarts or None,
        seed=request.seed,
        test_fraction=project.settings.test_fraction,
        device=project.settings.device,
    )
    options = Options(
        anneal_seconds=request.seconds if request.anneals else None,
        start_from_drawn=request.anneals and request.from_drawing,
        as_in_thesis=request.target == "thesis",
        scheduler=request.scheduler.strip() or None,
    )
    target = _target(request, project)
    if options.start_from_drawn or (not isinstance(target, Family) and _suits(project, target)):
        options = replace(options, drawn=project)
    return SearchPlan(target, space, settings, options)


def _target(request: Request, project: Project) -> Task | Family:
    if request.target == "thesis":
        return polynomials()
    if request.target == "task":
        if project.task is None:
            raise InputError(tr("There is no task yet. Choose one under Draw, or score on a family."))
        return project.task
    domain = read_range(request.least_x, request.most_x)
    if request.target == "formula":
        return Family(request.formula, read_ranges(request.ranges), domain)
    coefficients = read_range(request.least_coefficient, request.most_coefficient)
    return polynomials(request.degree, coefficients, domain)


def _suits(project: Project, task: Task) -> bool:
    """Whether the drawing's inputs and outputs fit the task. If not, the search makes its own."""
    try:
        prepare_project(project, task)
    except InputError:
        return False
    return True
