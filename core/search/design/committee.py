"""Many networks, each judged on the rows that it did not see, and the best average of their answers."""

from dataclasses import dataclass, field

import numpy as np
from scipy.optimize import nnls

from neurodraw.core.search.design.examples import Examples
from neurodraw.core.search.design.sparse import SparseNetwork
from neurodraw.core.tasks.split import Units

FOLDS, FOLDS_OF_MANY_ROWS, MANY_TARGETS = 8, 5, 4000
ENOUGH_TO_JUDGE = 1000
"""Rows held out, after which a recipe with no say is dropped."""
LEAST_SAY = 0.02
SHRINKAGE = 2.0
"""Spreads the weights over stages that the rows cannot tell apart."""
PARTS = 5
BLOCKS_OF_TIME = 10


@dataclass
class _Kind:
    """The members of one recipe."""

    sums: np.ndarray
    """[stage, row, output] of their answers for the rows that they did not see."""
    counts: np.ndarray
    members: list[list[SparseNetwork]] = field(default_factory=list)


@dataclass(frozen=True)
class Verdict:
    """Errors are [row, output], on the rows that have been held out so far."""

    members: list[tuple[float, SparseNetwork]]
    """With their weights in the average."""
    errors: np.ndarray
    line_errors: np.ndarray
    """[stage, row, output] for the recipe `lines`."""
    judged: np.ndarray
    """A mask of those rows."""
    blocks: np.ndarray
    """For each of them, a number that it shares with the rows whose errors go with its own."""

    def answers(self, examples: Examples) -> np.ndarray:
        return np.asarray(sum(weight * examples.answers(member) for weight, member in self.members))


class Committee:
    def __init__(self, rows: Examples, units: Units, recipes: list[str], seed: int) -> None:
        self.rows, self.recipes, self.rounds = rows, recipes, 0
        self.folds = min(FOLDS if rows.targets.size < MANY_TARGETS else FOLDS_OF_MANY_ROWS, units.count)
        self._units, self._seed = units, seed
        self._kinds: dict[str, _Kind] = {}

    def next_fold(self) -> tuple[int, np.ndarray]:
        """The round's number, and a mask of the rows to hold out in it."""
        number, targets = self.rounds, self.rows.targets
        self.rounds += 1
        repeat, fold = divmod(number, self.folds)
        rng = np.random.default_rng([self._seed, 4, repeat])
        classes = targets @ np.arange(1, targets.shape[1] + 1) if self.rows.loss.classifies else None
        return number, self._units.folds(self.folds, rng, classes) == fold

    def add(self, recipe: str, held_out: np.ndarray, stages: list[SparseNetwork]) -> None:
        if recipe not in self._kinds:
            self._kinds[recipe] = _Kind(
                np.zeros((len(stages), *self.rows.targets.shape)), np.zeros(len(self.rows))
            )
        kind, unseen = self._kinds[recipe], self.rows.take(held_out)
        kind.sums[:, held_out] += np.nan_to_num([unseen.answers(stage) for stage in stages]).clip(-1e6, 1e6)
        kind.counts += held_out
        kind.members.append(stages)

    def dismiss_the_unheeded(self) -> None:
        judged, answers = self._unseen_answers()
        if judged.sum() >= ENOUGH_TO_JUDGE:
            says = zip(self.recipes, self._says(answers - self.rows.targets[judged]), strict=True)
            self.recipes = [recipe for recipe, own in says if own.any() or recipe == "lines"]

    def verdict(self) -> Verdict:
        judged, answers = self._unseen_answers()
        rows, kinds = self.rows.take(judged), [self._kinds[recipe] for recipe in self.recipes]
        misses, units = answers - rows.targets, self._units.take(judged)
        # The weights too are judged on rows that had no part in them, or noise would pass for a pattern.
        blend, parts = np.empty(rows.targets.shape), units.folds(PARTS)
        for part in np.unique(parts):
            others = misses[:, parts != part] if (parts != part).any() else misses
            blend[parts == part] = np.tensordot(_stacked(others), answers[:, parts == part], 1)
        members = [
            (weight / len(kind.members), stages[stage])
            for kind, own in zip(kinds, self._says(misses), strict=True)
            for stage, weight in enumerate(own.tolist())
            for stages in kind.members * (weight > 0)
        ]
        lines = answers[: len(self._kinds["lines"].sums)]
        blocks = units.folds(BLOCKS_OF_TIME if units.in_time else len(rows))
        line_errors = np.array([rows.errors(each) for each in lines])
        return Verdict(members, rows.errors(blend), line_errors, judged, blocks)

    def _unseen_answers(self) -> tuple[np.ndarray, np.ndarray]:
        """A mask of the rows that have been held out, and [stage of any recipe, such row, output]."""
        kinds = [self._kinds[recipe] for recipe in self.recipes]
        judged = np.all([kind.counts > 0 for kind in kinds], axis=0)
        return judged, np.concatenate([kind.sums[:, judged] / kind.counts[judged, None] for kind in kinds])

    def _says(self, misses: np.ndarray) -> list[np.ndarray]:
        """For each recipe, its stages' weights in the average."""
        weights = _stacked(misses)
        weights[weights < min(LEAST_SAY, weights.max())] = 0
        stages = [len(self._kinds[recipe].sums) for recipe in self.recipes]
        return np.split(weights / weights.sum(), np.cumsum(stages)[:-1])


def _stacked(misses: np.ndarray) -> np.ndarray:
    """Weights, none negative and with a sum of 1, under which the misses have the least mean square."""
    flat = misses.reshape(len(misses), -1)
    products = flat @ flat.T
    products /= products.diagonal().min() + 1e-300
    np.fill_diagonal(products, products.diagonal() * (1 + SHRINKAGE / misses.shape[1]) + 1e-9)
    root = np.linalg.cholesky(products)
    weights = nnls(root.T, np.linalg.solve(root, np.ones(len(root))), maxiter=100 * len(root))[0]
    return np.asarray(weights / weights.sum())
