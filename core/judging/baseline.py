"""The model that a network has to beat: linear regression, or logistic regression for classes."""

from typing import Any

import numpy as np

from neurodraw.core.engine.blas_threads import one_blas_thread
from neurodraw.core.network.class_scores import softmax
from neurodraw.core.tasks.dataset import Dataset

MOST_WORK = 4e8
"""Multiplications for a fit. A table that would need more is fitted on a sample of its rows."""
FEWEST_SAMPLED = 2000
LOGISTIC_STEPS = 200
LARGEST_SOLVED_AT_ONCE = 600
"""With more rows and more columns than this, iterating is quicker."""


class LinearModel:
    """On the columns themselves, whatever formulas the network's inputs make of them."""

    def __init__(self, data: Dataset, train: np.ndarray) -> None:
        """`train` is a mask of the rows to fit."""
        encoding, self._features = data.encoding, data.feature_values
        self._columns, self._classifies = encoding.features, encoding.classes is not None
        self._numeric = np.array([column.categories is None for column in self._columns])
        classes, width = len(encoding.classes or ()), len(self._columns) + 1
        work = LOGISTIC_STEPS * classes * (width + 10) if classes else width * width
        features, targets = data.feature_values[train], data.target_values[train]
        if len(features) > (most := max(FEWEST_SAMPLED, int(MOST_WORK / work))):
            sample = np.random.default_rng(0).choice(len(features), most, replace=False)
            features, targets = features[sample], targets[sample]
        numbers = features[:, self._numeric]
        self._means = numbers.mean(axis=0)
        self._spreads = np.where(np.ptp(numbers, axis=0) > 0, numbers.std(axis=0), np.inf)
        terms = self._terms(features)
        self._weights = (
            _logistic(terms, targets[:, 0].astype(int), classes)
            if classes
            else _least_squares(terms, targets)
        )

    @one_blas_thread
    def answers(self, rows: np.ndarray) -> np.ndarray:
        """For a mask of the rows: [row, target], or [row, class] probabilities."""
        sums = np.asarray(self._terms(self._features[rows]) @ self._weights)
        return softmax(sums) if self._classifies else sums

    def _terms(self, features: np.ndarray) -> Any:
        """A 1, the standardised numbers, and an indicator for each category; sparse if there are any."""
        count = len(features)
        plain = np.column_stack([np.ones(count), (features[:, self._numeric] - self._means) / self._spreads])
        if self._numeric.all():
            return plain
        from scipy import sparse  # Slow to import.

        indicators = [
            sparse.csr_array(
                (np.ones(count), values.astype(int), np.arange(count + 1)), (count, len(column.categories))
            )
            for column, values in zip(self._columns, features.T, strict=True)
            if column.categories
        ]
        return sparse.hstack([sparse.csr_array(plain), *indicators], "csr")


@one_blas_thread
def _least_squares(terms: Any, targets: np.ndarray) -> np.ndarray:
    means = targets.mean(axis=0)
    if isinstance(terms, np.ndarray) and min(terms.shape) <= LARGEST_SOLVED_AT_ONCE:
        left, right = terms, targets - means
        # The normal equations are far quicker, but lose digits where columns nearly repeat one another.
        if len(terms) >= terms.shape[1] and np.linalg.cond(products := terms.T @ terms) < 1e6:
            left, right = products, terms.T @ right
        weights = np.linalg.lstsq(left, right, rcond=1e-10)[0]
    else:
        from scipy.sparse.linalg import lsmr

        weights = np.transpose(
            [lsmr(terms, each, 0, 1e-10, 1e-10, maxiter=500)[0] for each in (targets - means).T]
        )
    weights[0] += means
    return weights


def _logistic(terms: Any, labels: np.ndarray, classes: int) -> np.ndarray:
    """With scikit-learn's default penalty, without which classes that a line separates have no best fit."""
    from scipy.optimize import minimize  # Slow to import.

    rows, shape = np.arange(len(labels)), (terms.shape[1], classes)
    # Two classes share one line, of which each has half.
    penalty = np.where(np.arange(shape[0]) == 0, 0, 2 if classes == 2 else 1)[:, None]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = flat.reshape(shape)
        shares = softmax(terms @ weights)
        error = (penalty * weights**2).sum() / 2 - np.log(shares[rows, labels] + 1e-300).sum()
        shares[rows, labels] -= 1
        return error / len(rows), (terms.T @ shares + penalty * weights).ravel() / len(rows)

    options = {"maxiter": LOGISTIC_STEPS}
    with one_blas_thread:
        found = minimize(loss, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B", options=options)
    return np.asarray(found.x.reshape(shape))
