"""The guard under Adam and annealing: stop where the error on rows kept out of the fit is lowest."""

import numpy as np

from neurodraw.core.tasks.split import Units
from neurodraw.core.training.auto.fold_rankings import BestEpoch, Fold
from neurodraw.core.training.auto.guarded import NO_PATTERN, GuardedStrategy
from neurodraw.core.training.auto.left_out import has_missed_a_pattern
from neurodraw.core.training.optimisers.workload import WORK_A_SECOND, work_an_epoch
from neurodraw.core.training.progress import Choice
from neurodraw.core.training.ranking import Ranking

USUAL_SHARE, MOST_ROWS = 0.1, 10_000
WANTED_UNITS = 30
"""To judge by. A table whose usual share has fewer is cross-validated."""
FEWEST_FOLDS, MOST_FOLDS = 4, 10
SECONDS_FOR_FOLDS = 4


class HeldBackStrategy(GuardedStrategy):
    """A small table cannot spare rows, and a few would judge badly. So the run learns them all, and stops
    where rehearsals that each lack a part of them do best."""

    def choice(self) -> Choice:
        return Choice("held-back" if self.ranking is self._first else "exact", wild_rows=self._wild_rows)

    def result(self, is_complete: bool) -> tuple[np.ndarray, Choice | None]:
        first = self._first
        no_better = self.ranking is first and first and first.lowest > first.error_of_a_constant()
        if is_complete and no_better and (constant := self._constant(self.ranking.parameters())) is not None:
            return constant, Choice("average", wild_rows=self._wild_rows)
        return super().result(is_complete)

    def _begin(self) -> None:
        samples, starts = self._samples, self._starts(self._samples)
        self._first: BestEpoch | None = None
        units = samples.units or Units(self._rng.permutation(len(samples)))
        count = units.count
        if self._is_a_sketch or count < FEWEST_FOLDS:
            self.ranking = Ranking(self._populate(samples, starts))
            return
        if USUAL_SHARE * count >= WANTED_UNITS:
            parts = units.folds(max(round(1 / USUAL_SHARE), len(samples) // MOST_ROWS))
            held = parts == parts.max()
            population, folds = self._populate(samples.take(~held), starts), [Fold(samples.take(held))]
        else:
            population, folds = self._populate(samples, starts), self._rehearsed_folds(units, starts)
        self.ranking = self._first = BestEpoch(population, folds)

    def _rehearsed_folds(self, units: Units, starts: np.ndarray) -> list[Fold]:
        epochs = min(self.plan.settings.epochs, self.method.defaults.epochs or 1)
        work = epochs * work_an_epoch(self.graph, len(self._samples), len(starts), self.plan.settings)
        affordable = max(1, int(SECONDS_FOR_FOLDS * WORK_A_SECOND / work))
        parts = units.folds(min(max(affordable, FEWEST_FOLDS), MOST_FOLDS))
        return [self._rehearsed(parts == part, starts) for part in np.unique(parts)[-affordable:]]

    def _try_again(self) -> bool:
        first, samples = self._first, self._samples
        if first is None or self.ranking is not first:
            return False
        found_nothing = first.lowest > NO_PATTERN * first.error_of_a_constant()
        if not (found_nothing and has_missed_a_pattern(self._inner.objective(samples), units=samples.units)):
            return False
        self.ranking = Ranking(self._populate(samples, first.population.parameters[[first.leader()]]))
        return True
