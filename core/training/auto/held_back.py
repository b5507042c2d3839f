"""The guard under Adam and annealing: stop where the error on rows kept out of the fit is lowest."""

import numpy as np

from neurodraw.core.tasks.split import Samples
from neurodraw.core.training.auto.guarded import NO_PATTERN, GuardedStrategy
from neurodraw.core.training.auto.left_out import has_missed_a_pattern
from neurodraw.core.training.measures import error_of_a_constant, measure
from neurodraw.core.training.optimisers.population import Population
from neurodraw.core.training.progress import Choice
from neurodraw.core.training.ranking import Ranking, score_of

USUAL_SHARE, LARGEST_SHARE = 0.1, 0.25
WANTED_ROWS, MOST_ROWS = 30, 10_000


class ByHeldBackError(Ranking):
    def __init__(self, population: Population, held_back: Samples) -> None:
        super().__init__(population)
        self.held_back = held_back
        self.lowest, self.fitting_error = np.inf, np.inf
        """Of the best state, on the rows held back and on the others."""
        self._best: np.ndarray | None = None

    def review(self) -> float | None:
        candidate = super().parameters()
        if (error := self.error_of(candidate)) < self.lowest:
            self.lowest, self._best = error, candidate
            self.fitting_error = float(self.population.errors[self.leader()])
        return score_of(self.lowest)

    def parameters(self) -> np.ndarray:
        return super().parameters() if self._best is None else self._best

    def error_of(self, parameters: np.ndarray) -> float:
        objective = self.population.objective
        return measure(objective.graph, parameters, self.held_back, objective.loss)[0]


class HeldBackStrategy(GuardedStrategy):
    """A small table cannot spare its rows, so they are then put back, and fitted as closely as the rest."""

    def has_stalled(self) -> bool:
        return super().has_stalled() or self._is_close_enough()

    def go_on(self) -> bool:
        return not self._is_close_enough() and super().go_on()

    def choice(self) -> Choice:
        if self._first is None or self._enough == 0:
            return Choice("exact", wild_rows=self._wild_rows)
        return Choice("held-back", wild_rows=self._wild_rows)

    def result(self, is_complete: bool) -> tuple[np.ndarray, Choice | None]:
        if is_complete and self.ranking is self._first and (constant := self._better_constant()) is not None:
            return constant, Choice("average", wild_rows=self._wild_rows)
        return super().result(is_complete)

    def _begin(self) -> None:
        samples, rows = self._samples, len(self._samples)
        self._first: ByHeldBackError | None = None
        self._enough = -np.inf
        if self._is_a_sketch or rows * LARGEST_SHARE < 1:
            self.ranking = Ranking(self._populate(samples, self._starts(samples)))
            return
        held = int(min(max(USUAL_SHARE * rows, WANTED_ROWS), LARGEST_SHARE * rows, MOST_ROWS))
        order = self._rng.permutation(rows)
        fitted = samples.take(order[held:])
        population = self._populate(fitted, self._starts(fitted))
        self.ranking = self._first = ByHeldBackError(population, samples.take(order[:held]))

    def _try_again(self) -> bool:
        first, samples = self._first, self._samples
        if first is None or self.ranking is not first:
            return False
        best, loss = first.parameters(), first.population.objective.loss
        found_nothing = first.lowest > NO_PATTERN * error_of_a_constant(samples.targets, loss)
        if found_nothing and has_missed_a_pattern(self._inner.objective(samples)):
            best, self._enough = first.population.parameters[first.leader()], 0
        elif len(first.held_back) > USUAL_SHARE * len(samples) and self._better_constant() is None:
            self._enough = first.fitting_error
        else:
            return False
        self.ranking = Ranking(self._populate(samples, best[None]))
        return True

    def _is_close_enough(self) -> bool:
        return bool(self.population.errors.min() <= self._enough)

    def _better_constant(self) -> np.ndarray | None:
        assert self._first is not None
        constant = self._constant(self._first.parameters())
        return (
            constant if constant is not None and self._first.error_of(constant) < self._first.lowest else None
        )
