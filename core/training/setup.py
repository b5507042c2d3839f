"""From a network, a split and settings to a population that is ready to step, and its judge."""

import numpy as np
from msgspec.structs import replace

from neurodraw.core.engine.evaluate import outputs
from neurodraw.core.engine.graph import flatten
from neurodraw.core.engine.objective import Objective
from neurodraw.core.network.model import Network
from neurodraw.core.tasks.split import Samples, Split
from neurodraw.core.training.conditioning import Conditioning
from neurodraw.core.training.judges import EvidenceJudge, Judge, ValidationJudge
from neurodraw.core.training.measures import error_of, error_of_a_constant
from neurodraw.core.training.optimisers.methods import METHODS
from neurodraw.core.training.optimisers.population import start_population
from neurodraw.core.training.plan import make_plan
from neurodraw.core.training.settings import Settings
from neurodraw.core.training.starts import initial_parameters, random_starts

DEFAULT_TOLERANCE = 1e-10
"""Times the targets' variance."""
DEFAULT_TOLERANCE_FOR_CLASSES = 1e-4
MARGIN_DECAY = 0.01
"""Times the sample count: enough to put the border between separable classes midway."""
PUZZLE_DECAY = 0.001
FEW_ROWS = 30
VALIDATION_SHARE = 0.1
MOST_VALIDATION_ROWS = 10_000
LARGEST_IN_FLOAT32 = 1e3
"""Weights or data beyond this usually cancel each other, which takes float64."""


class Setup:
    def __init__(self, network: Network, split: Split, asked: Settings) -> None:
        self.graph = graph = flatten(network)
        self.plan = plan = make_plan(graph, split, asked)
        self.method = METHODS[plan.settings.method]
        self.drawn = initial_parameters(network, asked.seed)
        self._split, self._asked = split, asked

        self._conditioning = Conditioning(graph, split.train, split.classifies)
        textbook = self.method.family == "descent" and not plan.is_auto and not self._conditioning.is_needed
        if (
            self.method.as_published or textbook or asked.l1 or asked.l2
        ):  # Penalties are on the drawn weights.
            self._conditioning.turn_off()

        rng = np.random.default_rng([asked.seed, 1])
        fitted = self._conditioning.apply(split.train)
        if plan.guard == "validation":
            order = rng.permutation(len(fitted))
            held = min(int(len(fitted) * VALIDATION_SHARE), MOST_VALIDATION_ROWS)
            validation, fitted = fitted.take(order[:held]), fitted.take(order[held:])
        l2 = MARGIN_DECAY / len(fitted) if plan.guard == "margin" else asked.l2 or 0.0
        objective = Objective(
            graph, fitted.inputs, fitted.targets, None, split.classifies, asked.l1 or 0.0, l2
        )
        starts = self._starts(network, fitted, rng)
        self.population = start_population(
            objective, starts, self._inner_settings(starts, fitted), plan.device
        )
        self.judge: Judge
        if plan.guard == "validation":
            self.judge = ValidationJudge(self.population, validation)
        else:
            self.judge = (EvidenceJudge if plan.guard == "evidence" else Judge)(self.population)

    @property
    def error_unit(self) -> float:
        """What an error of 1 in the population is in the user's units, at the most."""
        if self._split.classifies:
            return 1.0
        return self._conditioning.error_unit(float(self._split.output_scale.max()))

    def try_without_guard(self) -> bool:
        """Start again unguarded if the guard found no pattern at all in what may be a puzzle.

        Parity, tight spirals and a dozen points of a wave look like noise to any statistic, yet whoever
        brings a few rows, or labels, is not asking for a flat line.
        """
        population, objective = self.population, self.population.objective
        targets = objective.targets
        if type(self.judge) is Judge or self.method.family == "annealing":
            return False
        if (
            len(targets) > FEW_ROWS
            and not objective.classifies
            and len(np.unique(targets)) > 2 * targets.shape[1]
        ):
            return False
        answers = outputs(self.graph, self.judge.parameters(), objective.inputs)
        if error_of(answers, targets, objective.classifies) < 0.97 * error_of_a_constant(
            targets, objective.classifies
        ):
            return False
        population.start_again(PUZZLE_DECAY / len(targets) if len(targets) > FEW_ROWS else 0.0)
        self.judge = Judge(population)
        return True

    def to_drawn(self, member: np.ndarray) -> np.ndarray:
        return np.where(self.graph.trainable, self._conditioning.to_drawn(member), self.drawn)

    def _starts(self, network: Network, fitted: Samples, rng: np.random.Generator) -> np.ndarray:
        """The first is the network as drawn, unless it has no weights and plain ones would not do."""
        graph, count = self.graph, self.plan.settings.restarts
        if self._conditioning.is_needed and all(value is None for value in network.parameters):
            return random_starts(graph, fitted.inputs, count, rng)
        first = self._conditioning.to_inner(self.drawn)
        if count == 1:
            return first[None]
        frozen = np.where(graph.trainable, np.nan, first)
        steepness = 0.5 if self.plan.guard == "evidence" else 1.0  # Measured data seldom has sharp features.
        return np.vstack([first, random_starts(graph, fitted.inputs, count - 1, rng, frozen, steepness)])

    def _inner_settings(self, starts: np.ndarray, fitted: Samples) -> Settings:
        tolerance: float | None
        if self._asked.tolerance is not None:
            tolerance = self._asked.tolerance / self.error_unit
        elif self.plan.guard in ("evidence", "validation"):
            tolerance = None  # An exact fit of noise must not win the run.
        elif self._split.classifies:
            tolerance = DEFAULT_TOLERANCE_FOR_CLASSES
        else:
            variance = (self._split.train.targets / self._conditioning.output_spread).var(axis=0).mean()
            tolerance = DEFAULT_TOLERANCE * (float(variance) or 1)
        settings = replace(self.plan.settings, tolerance=tolerance)
        largest = max(max(array.max(), -array.min()) for array in (starts, fitted.inputs, fitted.targets))
        if self._asked.precision is None and largest > LARGEST_IN_FLOAT32:
            return replace(settings, precision="float64")
        return settings
