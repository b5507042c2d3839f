"""A family of optimisers: one state, one loop, one cost. A method is a family with its rules and defaults."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from neurodraw.core.engine.arithmetic import Math
from neurodraw.core.engine.graph import Graph
from neurodraw.core.engine.objective import Objective
from neurodraw.core.messages import InputError, tr
from neurodraw.core.network.activations import ACTIVATIONS
from neurodraw.core.training.optimisers.backend import Backend
from neurodraw.core.training.optimisers.state import Span, State
from neurodraw.core.training.settings import Settings

OwnState = TypeVar("OwnState", bound=State)
MOST_NUMBERS_IN_A_POPULATION = 1e8
COMMON_SETTINGS = ("epochs", "tolerance", "restarts", "seconds", "l1", "l2")


@dataclass(frozen=True, eq=False)
class Family(Generic[OwnState]):
    title: str
    state: type[OwnState]
    loop: Callable[[Math, Backend, OwnState, Span], None]
    """Runs a span's epochs. It is compiled as it stands for the CPU, so it only counts, branches on plain
    numbers, and calls the back end and rules."""
    work_an_epoch: Callable[[Graph, int, int, int], float]
    """Multiplications for this many samples, members, and samples in a batch."""
    patience: int
    """Steps without progress after which, at the least, it may be taken to have stopped."""
    epochs_for_a_step: int
    """How many of its epochs do as much good as one step of Levenberg–Marquardt."""
    needs_gradient: bool = True
    in_batches: bool = False
    """It takes a batch and a rate."""
    has_curvature: bool = False
    """It keeps a Gauss–Newton system for each member."""
    most_parameters: float = math.inf
    methods: list["Method"] = field(default_factory=list)

    def check_size(self, graph: Graph, restarts: int) -> None:
        count = graph.parameter_count
        if count > self.most_parameters:
            message = tr("{method} takes at most {limit:,} parameters, not {count:,}. Use adam or auto.")
            raise InputError(message.format(method=tr(self.title), limit=self.most_parameters, count=count))
        most = int(MOST_NUMBERS_IN_A_POPULATION / (count * (count if self.has_curvature else 4)))
        if restarts > most:
            message = tr("A network of this size has room for at most {limit:,} restarts.")
            raise InputError(message.format(limit=most))


@dataclass(frozen=True, eq=False)
class Method:
    """Making one adds it to its family, and so to the window and the commands."""

    name: str
    title: str
    family: Family[Any]
    rules: tuple[Callable[..., Any], ...]
    defaults: Settings
    as_published: bool = False
    """It works on the drawn weights themselves, never on a rescaled copy of the task."""
    own_settings: tuple[str, ...] = ()
    polished: bool = False
    """It runs in rounds, each ending with Levenberg–Marquardt."""
    output_activation: str | None = None
    """The one kind of output that it trains, if it is so particular."""
    adapt: Callable[[Objective, Settings], tuple[Objective, Settings]] | None = None
    """For a method that does not follow the objective as it stands."""

    def __post_init__(self) -> None:
        self.family.methods.append(self)

    @property
    def settings(self) -> tuple[str, ...]:
        """The fields of Settings that it heeds."""
        return (*(("batch", "rate") if self.family.in_batches else ()), *self.own_settings, *COMMON_SETTINGS)

    def why_not(self, graph: Graph) -> str | None:
        if self.output_activation:
            message = tr("{method} needs the activation “{activation}” on every output.")
            fits = set(graph.output_activations) == {self.output_activation}
            names = {"method": tr(self.title), "activation": tr(ACTIVATIONS[self.output_activation].title)}
            return None if fits else message.format(**names)
        if graph.has_gradient or not self.family.needs_gradient:
            return None
        message = tr("A step neuron has no gradient, so {method} cannot train it. Use annealing, or auto.")
        return message.format(method=self.name)

    def check(self, graph: Graph) -> None:
        if reason := self.why_not(graph):
            raise InputError(reason)
