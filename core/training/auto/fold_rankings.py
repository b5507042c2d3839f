"""Rankings that are judged on training rows which a fit has never seen."""

from typing import NamedTuple

import numpy as np

from neurodraw.core.tasks.split import Samples
from neurodraw.core.training.measures import error_of_a_constant, measure
from neurodraw.core.training.optimisers.population import Population
from neurodraw.core.training.ranking import Ranking, score_of


class Fold(NamedTuple):
    held_back: Samples
    rehearsal: Population | None = None
    """It learns all rows but these, in step with the run. None if the run itself does without them."""


class OverFolds(Ranking):
    def __init__(self, population: Population, folds: list[Fold]) -> None:
        super().__init__(population)
        self._folds, self._reviewed = folds, 0
        self._rehearsals = [fold.rehearsal for fold in folds if fold.rehearsal is not None]

    def follow(self, population: Population) -> None:
        self._reviewed -= self.population.epoch
        super().follow(population)

    def cut_rate(self, factor: float) -> None:
        for population in (self.population, *self._rehearsals):
            population.cut_rate(factor)

    def error_of_a_constant(self) -> float:
        return self._mean(
            [
                error_of_a_constant(held_back.targets, learner.objective.loss, learner.objective.targets)
                for held_back, learner in self._pairs()
            ]
        )

    def _catch_up(self) -> None:
        for rehearsal in self._rehearsals:
            rehearsal.advance(self.population.epoch - self._reviewed)
        self._reviewed = self.population.epoch

    def _held_back_error(self, member: int | None = None) -> float:
        """Of this member, or of each fold's leader."""
        objective, errors = self.population.objective, []
        for held_back, learner in self._pairs():
            parameters = learner.parameters[Ranking(learner).leader() if member is None else member]
            errors.append(measure(objective.graph, parameters, held_back, objective.loss)[0])
        return self._mean(errors)

    def _pairs(self) -> list[tuple[Samples, Population]]:
        return [(held_back, rehearsal or self.population) for held_back, rehearsal in self._folds]

    def _mean(self, errors: list[float]) -> float:
        return float(
            np.fmin(np.average(errors, weights=[len(fold.held_back) for fold in self._folds]), np.inf)
        )


class BestEpoch(OverFolds):
    """It keeps the run's state from the checkpoint at which the rows held back were predicted best."""

    lowest = np.inf
    _best: np.ndarray | None = None

    def review(self) -> float | None:
        self._catch_up()
        if (error := self._held_back_error()) < self.lowest:
            self.lowest, self._best = error, super().parameters()
        return score_of(self.lowest)

    def parameters(self) -> np.ndarray:
        return super().parameters() if self._best is None else self._best


class BestDecay(OverFolds):
    """Each member has a decay of its own, and the one that predicts the rows held back best leads."""

    def __init__(self, population: Population, folds: list[Fold], decays: np.ndarray) -> None:
        super().__init__(population, folds)
        for each in (population, *self._rehearsals):
            each.decays = decays
        self.errors = np.full(len(decays), np.inf)

    def review(self) -> float | None:
        self._catch_up()
        self.errors = np.array([self._held_back_error(member) for member in range(len(self.errors))])
        return score_of(self.errors.min())

    def leader(self) -> int:
        return int(self.errors.argmin())

    def decay(self) -> float:
        return float(self.population.decays[self.leader()])
