"""How good answers are, in the user's units. Each figure is defined as in scikit-learn."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from neurodraw.core.pipeline.prediction import likeliest
from neurodraw.core.tasks.model import Encoding


@dataclass(frozen=True)
class Scores:
    """Numbers have `rmse`, `r2` and `max_error`; classes have `accuracy` and `recall`."""

    rows: int
    rmse: float | None = None
    r2: float | None = None
    """NaN for a single row."""
    max_error: float | None = None
    accuracy: float | None = None
    recall: dict[str, float] = field(default_factory=dict)
    """For each class that occurs, the share of its rows that were recognised."""
    targets: dict[str, "Scores"] = field(default_factory=dict)
    """Each target's own, if there are several. `rmse` and `r2` are then the means of theirs."""

    def as_json(self) -> dict[str, Any]:
        if self.accuracy is not None:
            return {"rows": self.rows, "accuracy": self.accuracy, "recall": self.recall}
        figures = {"rmse": self.rmse, "r2": self.r2, "max_error": self.max_error}
        finite = {key: v if v is not None and math.isfinite(v) else None for key, v in figures.items()}
        targets = {name: scores.as_json() for name, scores in self.targets.items()}
        return {"rows": self.rows} | finite | ({"targets": targets} if targets else {})


@dataclass(frozen=True, eq=False)
class Answered:
    """Rows with their true values and a model's answers."""

    encoding: Encoding
    lines: np.ndarray
    """Each row's number from 1; for a table, as in its file."""
    features: np.ndarray
    targets: np.ndarray
    """[row, column], with a category or a class as its index."""
    answers: np.ndarray
    """[row, target], or [row, class] probabilities."""

    def __len__(self) -> int:
        return len(self.lines)

    def only(self, rows: np.ndarray) -> "Answered":
        """Those of a mask."""
        values = self.lines, self.features, self.targets, self.answers
        return Answered(self.encoding, *(each[rows] for each in values))

    @cached_property
    def residuals(self) -> np.ndarray:
        """[row, target]: the true value minus the answer. For classes, 1 minus the true one's probability."""
        if self.encoding.classes is None:
            return np.asarray(self.targets - self.answers)
        return 1 - np.take_along_axis(self.answers, self.targets.astype(int), axis=1)

    @cached_property
    def confusion(self) -> np.ndarray:
        """Counts of [true class, answered class]. The last column is for rows with no answer."""
        count = self.answers.shape[1]
        cells = self.targets[:, 0].astype(int) * (count + 1) + likeliest(self.answers)
        return np.bincount(cells, minlength=count * (count + 1)).reshape(count, count + 1)

    @cached_property
    def scores(self) -> Scores:
        if (classes := self.encoding.classes) is not None:
            hits, sizes = self.confusion.diagonal().tolist(), self.confusion.sum(axis=1).tolist()
            recall = {name: hit / size for name, hit, size in zip(classes, hits, sizes, strict=True) if size}
            return Scores(len(self), accuracy=sum(hits) / len(self), recall=recall)
        figures = np.array([*map(_figures, self.targets.T, self.residuals.T)])
        each = [Scores(len(self), *own) for own in figures.tolist()]
        if len(each) == 1:
            return each[0]
        targets = dict(zip((column.name for column in self.encoding.targets), each, strict=True))
        rmse, r2 = figures[:, :2].mean(axis=0).tolist()
        return Scores(len(self), rmse, r2, float(figures[:, 2].max()), targets=targets)


def _figures(truth: np.ndarray, misses: np.ndarray) -> tuple[float, float, float]:
    """RMSE, R² and the largest miss."""
    with np.errstate(all="ignore"):
        error = float(np.mean(misses**2))
        r2 = 1 - error / truth.var() if np.ptp(truth) else float(error == 0)
    return math.sqrt(error), r2 if len(truth) > 1 else math.nan, float(np.abs(misses).max())
