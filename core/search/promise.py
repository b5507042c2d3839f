"""What an architecture's wiring promises, learnt from fits of many.

One quick fit is mostly luck. But like architectures do alike, so a regression on their traits averages the
luck out, and its favourites are where long fits find the deepest valleys.
"""

import numpy as np

from neurodraw.core.search.best_fits import BestFits
from neurodraw.core.search.containment import GRADES

RIDGE = 3.0
MOST_ROWS = 8192
"""More would teach nothing new."""


class Promise:
    def __init__(self, best_fits: BestFits) -> None:
        self.order = np.flatnonzero(best_fits.ranked)
        """The rows, the most promising first."""
        self._traits, self._floor = best_fits.catalogue.traits, best_fits.problem.floor(best_fits.functions)
        self._sums = np.zeros(len(self._traits))

    def learn(self, rows: np.ndarray, scores: np.ndarray) -> None:
        """From fits of equal effort that had no help from earlier ones. Their rows go ahead of the rest."""
        self._sums[rows] += expected_logarithms(self._traits[rows], scores + self._floor)
        ahead = rows[np.argsort(self._sums[rows], kind="stable")]
        self.order = np.concatenate([ahead, self.order[np.isin(self.order, rows, invert=True)]])


def expected_logarithms(traits: np.ndarray, errors: np.ndarray) -> np.ndarray:
    """Of these positive errors, as a sum of a staircase for each of the traits [architecture, trait]."""
    columns, grades = np.nonzero(np.arange(GRADES) <= traits.max(axis=0)[:, None])
    varies = grades > traits.min(axis=0)[columns]
    columns, grades = columns[varies], grades[varies]
    spaced = slice(None, None, -(-len(traits) // MOST_ROWS))
    stairs, logarithms = (traits[spaced][:, columns] >= grades).astype(float), np.log(errors[spaced])
    # A fit that blew up says no more than a poor one.
    logarithms = np.fmin(logarithms, np.quantile(logarithms, 0.95, method="lower"))
    stairs -= (shares := stairs.mean(axis=0))
    rises = np.linalg.solve(stairs.T @ stairs + RIDGE * np.eye(len(grades)), logarithms @ stairs)
    heights = np.zeros((traits.shape[1], GRADES))
    heights[columns, grades] = rises
    climbed = sum(own[grade] for own, grade in zip(heights.cumsum(axis=1), traits.T, strict=True))
    return np.asarray(logarithms.mean() - shares @ rises + climbed)
