"""Judging a network in one call, for the API and the command alike."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.structs import replace

from neurodraw.core.judging.cross_validation import CrossValidation, cross_validate
from neurodraw.core.judging.evaluation import Evaluation
from neurodraw.core.judging.scores import Answered, Scores
from neurodraw.core.messages import InputError, tr
from neurodraw.core.network.model import Network
from neurodraw.core.pipeline.calibration import calibration_from, require_numbers
from neurodraw.core.pipeline.extrapolation import ranges_after_training
from neurodraw.core.pipeline.prediction import Predictor
from neurodraw.core.pipeline.preparation import as_task, prepare_project
from neurodraw.core.project import Project, as_project
from neurodraw.core.tasks.dataset import Dataset
from neurodraw.core.tasks.seen_rows import rows_seen


@dataclass(frozen=True)
class Report:
    """On a network's own task it has `train` to `importance`; on another table, `all`."""

    project: Project = field(repr=False)
    train: Scores | None = None
    test: Scores | None = None
    baseline: Scores | None = None
    """A linear model's, on the test rows; on the training rows if there are none."""
    baseline_train: Scores | None = None
    importance: dict[str, float] | None = None
    all: Scores | None = None
    cross_validation: CrossValidation | None = None
    evaluation: Evaluation | None = field(default=None, repr=False)
    rows: Answered | None = field(default=None, repr=False)
    """Those behind `all`, or else behind `test`."""

    def as_json(self) -> dict[str, Any]:
        """What `neurodraw evaluate --json` prints."""
        found = self.evaluation.as_json() if self.evaluation else {}
        found |= {"all": self.all.as_json()} if self.all else {}
        return found | (
            {"cross_validation": self.cross_validation.as_json()} if self.cross_validation else {}
        )

    def seen(self) -> np.ndarray:
        """A mask of `rows`: those that the weights may have learnt from."""
        if self.rows is None or self.evaluation:
            return np.zeros(len(self.rows or ()), bool)
        encoding = self.rows.encoding
        data = Dataset(encoding.features, encoding.targets, self.rows.features, self.rows.targets)
        return rows_seen(data, self.project.seen)

    def unseen(self) -> Scores | None:
        """Of those `rows` that the weights have surely not learnt from, if there are any."""
        new = ~self.seen()
        return self.rows.only(new).scores if self.rows and new.any() else None

    def calibrated(self) -> Project:
        """The project with an interval from these misses: cross-validation's, or else the unseen rows'."""
        project = self.project
        require_numbers(project)
        if self.cross_validation:
            misses = self.cross_validation.misses_for(project)
        else:
            misses = self.rows.residuals[~self.seen()] if self.rows else np.empty(0)
        if self.evaluation and project.seen and not project.ranges:
            project = replace(project, ranges=ranges_after_training(self.evaluation.prepared, ()))
        if project.is_fresh or (calibration := calibration_from(project, misses)) is None:
            raise InputError(
                tr("An interval needs trained weights, and answers for rows that they have not seen.")
            )
        return replace(project, calibration=calibration)


def evaluate(
    subject: Project | Network,
    data: Any = None,
    *,
    task: Any = None,
    folds: int | None = None,
    on_progress: Callable[[CrossValidation], object] | None = None,
) -> Report:
    """Judge a network on its own task, or on every row of `data`: a table as `predict` takes, with targets.

    `task` is what it was trained on, where the project does not hold that. `folds` adds cross-validation.
    """
    project = as_project(subject)
    predictor = Predictor(project, compiled=None)
    if data is not None and task is not None:
        raise InputError(tr("Give either the task that the network learnt or another table, not both."))
    if data is None and task is None and project.task is None:
        raise InputError(tr("This network has no task of its own. Give a table to judge it on."))
    found: dict[str, Any]
    if data is None:
        own = Evaluation(prepare_project(project, None if task is None else as_task(task)))
        parts = "train", "test", "baseline", "baseline_train", "importance"
        found = {name: getattr(own, name) for name in parts}
        found |= {"evaluation": own, "rows": own.test_rows}
    else:
        from neurodraw.core.judging.other_rows import answered_in  # Polars is slow to import.

        rows, task = answered_in(predictor, data), Path(data) if isinstance(data, str) else data
        found = {"all": rows.scores, "rows": rows}
    if folds is not None:
        for found["cross_validation"] in cross_validate(project, as_task(task), folds):
            if on_progress is not None:
                on_progress(found["cross_validation"])
    return Report(project, **found)
