"""What every architecture of a search is fitted to and judged on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import pairwise

import numpy as np
from msgspec import structs

from neurodraw.core.engine.losses import Loss, loss_on
from neurodraw.core.messages import InputError, tr
from neurodraw.core.network.model import Network, Neuron
from neurodraw.core.network.templates import from_edges
from neurodraw.core.pipeline.preparation import PreparedProject, prepare_project
from neurodraw.core.project import Project
from neurodraw.core.search.families import Family
from neurodraw.core.tasks.account import Account
from neurodraw.core.tasks.dataset import Dataset
from neurodraw.core.tasks.formulas import targets_of
from neurodraw.core.tasks.holdout import FEWEST_UNITS
from neurodraw.core.tasks.model import Encoding, FormulaTask, Task
from neurodraw.core.tasks.prepare import ports
from neurodraw.core.tasks.split import Samples, Units
from neurodraw.core.training.settings import Settings

CHECK_NODES = 512
FIT_NODES = (32, 48, 64, 96, 128, 192, 256)
MOST_JUMPS = 32
MAX_ROWS = 4096
"""To search on. More would tell small networks apart no better; the final weights are fitted to all."""
VALIDATION_SHARE = 0.25
"""In the thesis's procedure."""
FEWEST_ROWS_TO_VALIDATE = 12
PARTS = 20
THESIS_SAMPLES = 100
FLOOR = 1e-12
"""Times the targets' variance: errors below it tie, since rounding decides where such fits stall."""


@dataclass(frozen=True, eq=False)
class Points:
    inputs: np.ndarray
    """[point, input]"""
    targets: np.ndarray | None
    """[point, output]. None for a family, whose functions each have their own."""
    weights: np.ndarray | None = None
    """A quadrature's, with a sum of 1."""


@dataclass(frozen=True, eq=False)
class Problem:
    ports: Network
    """The input and output neurons."""
    training: Points
    check: Points
    """Where fitting errors are measured. For a function of one variable, a far finer rule than that of
    the training, so that a network gains nothing by misbehaving between the training nodes."""
    validation: Points | None = None
    """Where the thesis's procedure ranks architectures."""
    parts: np.ndarray | None = None
    """For each validation point, or else each training row, the part that it is left out with. None ranks
    architectures by their fitting errors."""
    test: Points | None = None
    abscissas: np.ndarray | None = None
    """For a formula of one variable: its value at each of the check's points."""
    family: Family | None = None
    output_scale: np.ndarray | float = 1.0
    classifies: bool = False
    noisy: bool = False
    ready: PreparedProject | None = None
    """The task as it was prepared; None for a family."""

    @property
    def account(self) -> Account | None:
        """What was read, if the task is a table."""
        return self.ready.prepared.data.account if self.ready else None

    @property
    def encoding(self) -> Encoding | None:
        return self.ready.prepared.encoding if self.ready else None

    @property
    def is_validated(self) -> bool:
        """Architectures are ranked by their errors on rows left out of the fit."""
        return self.parts is not None

    @property
    def measure_count(self) -> int:
        return 2 + (0 if self.parts is None else int(self.parts.max()) + 1)

    @cached_property
    def ends(self) -> tuple[str, ...]:
        """The outputs' activations."""
        return tuple(neuron.function for neuron in self.ports.outputs)

    @cached_property
    def loss(self) -> Loss:
        return loss_on(self.ends, self.classifies)

    def on_all_rows(self) -> "Problem | None":
        """For the final weights, if there are more training rows than the search looks at."""
        if not self.ready or self.is_curve or self.validation:
            return None
        rows = Points((train := self.ready.prepared.split.train).inputs, train.targets)
        return replace(self, training=rows, check=rows, parts=None) if len(train) > MAX_ROWS else None

    @property
    def is_curve(self) -> bool:
        """Errors are integrals over one variable."""
        return self.check.weights is not None

    def targets(self, points: Points, functions: np.ndarray) -> np.ndarray:
        """[function, point, output]. A task is one function, with no coefficients."""
        if self.family:
            return self.family.values(functions, points.inputs[:, 0])[:, :, None]
        assert points.targets is not None
        return np.broadcast_to(points.targets, (len(functions), *points.targets.shape))

    def floor(self, functions: np.ndarray) -> float:
        """The least error worth telling from zero, in the user's units."""
        if self.classifies:
            return 1e-4
        targets = self.targets(self.training, functions) * self.output_scale
        return float(FLOOR * (targets.var(axis=1).mean() + FLOOR * np.mean(targets**2)) + 1e-300)


def pose(
    target: Task | Dataset | Family,
    settings: Settings,
    drawn: Project | None,
    most_hidden: int,
    as_in_thesis: bool,
    from_its_weights: bool = False,
) -> Problem:
    """`drawn` lends its inputs and outputs, with their names, formulas, activations and columns."""
    rng = np.random.default_rng([settings.seed, 0])
    if isinstance(target, Family):
        neurons = from_edges(1, (), 1, ())
        samples = target.draw(32, rng)
        fine = _gauss_rule(CHECK_NODES, target.domain)
        problem = Problem(neurons, fine, fine, family=target)
        if as_in_thesis:
            training, validation = (
                Points(rng.uniform(*target.domain, (THESIS_SAMPLES, 1)), None) for _ in "tv"
            )
            parts = Units(np.arange(THESIS_SAMPLES), in_time=True).folds(PARTS)
            return replace(problem, training=training, check=training, validation=validation, parts=parts)
        rules = (_gauss_rule(count, target.domain) for count in _node_counts(most_hidden))
        return _with_coarsest(problem, list(rules), np.vstack([samples, target.bounds]))

    if not (drawn and from_its_weights):
        drawn = (
            Project(_blank_ports(drawn.network), encoding=drawn.encoding)
            if drawn
            else Project(ports_for(target))
        )
    ready = prepare_project(structs.replace(drawn, settings=settings), target)
    neurons, prepared = _blank_ports(ready.project.network), ready.prepared
    problem = _on_rows(neurons, ready, as_in_thesis, rng)
    one_variable = isinstance(target, FormulaTask) and len(prepared.feature_names) == 1
    if (
        not isinstance(target, FormulaTask)
        or not one_variable
        or target.samples
        or target.noise
        or as_in_thesis
    ):
        return problem

    formulas = targets_of(target, neurons)

    def curve(x: np.ndarray) -> np.ndarray:
        return np.column_stack([formula.evaluate({prepared.feature_names[0]: x}) for formula in formulas])

    def rule(nodes: Points) -> Points:
        values = curve(nodes.inputs[:, 0])
        if not (defined := np.isfinite(values).all(axis=1)).all():
            message = tr("{formula} is undefined at {place:.6g}. Change the formula or the domain.")
            raise InputError(
                message.format(formula=target.target[:80], place=nodes.inputs[defined.argmin(), 0])
            )
        return Points(prepared.encode(nodes.inputs), prepared.coder.encode_targets(values), nodes.weights)

    edges = _cut_at_jumps(curve, *prepared.feature_ranges[0])
    fine = _gauss_rule(CHECK_NODES, edges)
    problem = replace(problem, check=rule(fine), parts=None, abscissas=fine.inputs[:, 0])
    counts = (max(8, count // (len(edges) - 1)) for count in _node_counts(most_hidden))
    return _with_coarsest(problem, [rule(_gauss_rule(count, edges)) for count in counts], np.empty((1, 0)))


def _cut_at_jumps(curve: Callable[[np.ndarray], np.ndarray], first: float, last: float) -> list[float]:
    """The ends of the curve's unbroken pieces. Nodes crowd at those, and a rule across a jump would let a
    network put its own jump anywhere between two nodes for free."""
    grid = np.linspace(first, last, 4097)
    low, high = grid[:-1], grid[1:]
    with np.errstate(all="ignore"):
        values = curve(grid)
        at_low, at_high = values[:-1], values[1:]
        heights = np.ptp(np.nan_to_num(values), axis=0) + 1e-300

        def change(before: np.ndarray, after: np.ndarray) -> np.ndarray:
            return (np.abs(after - before) / heights).max(axis=1)

        for _ in range(24):
            middle = (low + high) / 2
            at_middle = curve(middle)
            left = change(at_low, at_middle) > change(at_middle, at_high)
            low, high = np.where(left, (low, middle), (middle, high))
            at_low, at_high = np.where(left[:, None], (at_low, at_middle), (at_middle, at_high))
        places = high[change(at_low, at_high) > 1e-3]
    gap = (last - first) * 1e-6
    places = places[(np.diff(places, prepend=first) > gap) & (last - places > gap)]
    return [first, *(places.tolist() if len(places) <= MOST_JUMPS else ()), last]


def _blank_ports(network: Network) -> Network:
    return Network((*network.inputs, *(structs.replace(neuron, bias=None) for neuron in network.outputs)))


def ports_for(task: Task | Dataset) -> Network:
    inputs, outputs = ports(task)
    plain = from_edges(len(inputs), (), len(outputs), ()).neurons
    named = zip(plain, inputs + outputs, strict=True)
    return Network(tuple(Neuron(n.id, n.kind, label=None if name == n.id else name) for n, name in named))


def _on_rows(
    neurons: Network, ready: PreparedProject, as_in_thesis: bool, rng: np.random.Generator
) -> Problem:
    def points(samples: Samples) -> Points:
        return Points(samples.inputs, samples.targets)

    split = ready.prepared.split
    order = rng.permutation(len(split.train))
    validates = len(order) >= FEWEST_ROWS_TO_VALIDATE
    held_out = round(len(order) * VALIDATION_SHARE) if validates and as_in_thesis else 0
    rows, validation = (np.sort(some[:MAX_ROWS]) for some in (order[held_out:], order[:held_out]))
    training, parts = points(split.train.take(rows)), None
    if validates:
        units = Units(validation, in_time=True) if held_out else _units(split.train.take(rows))
        parts = units.folds(PARTS, rng)
    return Problem(
        neurons,
        training,
        check=training,
        validation=points(split.train.take(validation)) if held_out else None,
        parts=parts,
        test=points(split.test) if len(split.test) else None,
        output_scale=split.output_scale,
        classifies=split.classifies,
        noisy=split.noisy,
        ready=ready,
    )


def _units(samples: Samples) -> Units:
    """What each row must be left out with, as test rows are."""
    units = samples.units or Units.of_equal_rows(samples.inputs)
    return units if units.count >= FEWEST_UNITS else Units(np.arange(len(samples)))


def _node_counts(hidden: int) -> list[int]:
    """Those that leave even a fully connected network fewer parameters than nodes."""
    parameters = (hidden + 1) * (hidden + 4) // 2
    return [count for count in FIT_NODES if count > parameters] or [FIT_NODES[-1]]


def _with_coarsest(problem: Problem, rules: list[Points], functions: np.ndarray) -> Problem:
    """Train on the first rule that sees all the wiggles of the targets, as their roughness shows."""

    def roughness(points: Points) -> np.ndarray:
        return np.abs(np.diff(problem.targets(points, functions), axis=1)).sum(axis=1)

    # A rule half as fine must already trace the curve, which leaves several nodes to each wiggle.
    halves = [Points(r.inputs[::2], None if r.targets is None else r.targets[::2]) for r in rules]
    true = roughness(problem.check)
    traced = (
        rule for rule, half in zip(rules, halves, strict=True) if (roughness(half) >= 0.75 * true).all()
    )
    return replace(problem, training=next(traced, rules[-1]))


def _gauss_rule(count: int, edges: Sequence[float]) -> Points:
    """With `count` nodes between each edge and the next."""
    nodes, weights = _gauss_legendre(count)
    share = (nodes[:, None] + 1) / 2
    inputs = np.vstack([low * (1 - share) + high * share for low, high in pairwise(edges)])
    return Points(inputs, None, np.outer(np.diff(edges) / (edges[-1] - edges[0]), weights / 2).ravel())


_gauss_legendre = cache(np.polynomial.legendre.leggauss)
