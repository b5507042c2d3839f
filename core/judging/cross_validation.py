"""Cross-validation, as a stream of snapshots: the drawing is trained afresh for each fold."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Any

import numpy as np
from msgspec import structs

from neurodraw.core.judging.baseline import LinearModel
from neurodraw.core.judging.evaluation import as_prepared
from neurodraw.core.judging.folds import folds_of
from neurodraw.core.judging.scores import Answered, Scores
from neurodraw.core.messages import InputError, tr
from neurodraw.core.network.check import require_computable
from neurodraw.core.pipeline.prediction import Predictor
from neurodraw.core.pipeline.preparation import prepare_project
from neurodraw.core.project import Project
from neurodraw.core.tasks.dataset import Dataset
from neurodraw.core.tasks.model import Task

DEFAULT_FOLDS = 5


@dataclass(frozen=True)
class CrossValidation:
    fraction: float
    description: str
    """How the folds were made and trained."""
    folds: tuple[Scores, ...] = ()
    """Of each that is done."""
    rows: Answered | None = None
    """At the end: each tested row with the answer of the network that had not seen it."""
    baseline: Scores | None = None
    """At the end: a linear model's on the same folds."""

    @property
    def complete(self) -> bool:
        return self.rows is not None

    @property
    def scores(self) -> Scores | None:
        """At the end: over all the tested rows together."""
        return self.rows.scores if self.rows else None

    def misses_for(self, project: Project) -> np.ndarray:
        """[rank, target] to calibrate by. Weights that fit worse than the folds' did count with their own."""
        assert self.rows
        rows = self.rows
        own = rows.targets - Predictor(structs.replace(project, encoding=rows.encoding)).answers(
            rows.features
        )
        return np.asarray(np.sort(np.abs([own, rows.residuals]), axis=1).max(axis=0))

    def as_json(self) -> dict[str, Any]:
        assert self.scores and self.baseline
        folds = [scores.as_json() for scores in self.folds]
        return self.scores.as_json() | {"baseline": self.baseline.as_json(), "folds": folds}


def cross_validate(
    project: Project, task: Task | Dataset | None = None, folds: int = DEFAULT_FOLDS
) -> Generator[CrossValidation, None, None]:
    """On all the rows of `task`, or of the project's own. The last snapshot is complete."""
    require_computable(project.network)
    ready = prepare_project(project, task)
    data, encoding = ready.prepared.data, ready.prepared.coder.encoding
    division = folds_of(data, folds, project.settings.seed)
    settings = structs.replace(project.settings, test_fraction=0.0)
    network = ready.project.network.without_weights()
    blank = Project(network, settings=settings, encoding=encoding)
    description = _description(division.kind, folds, frozen=not network.is_blank)
    yield CrossValidation(0.0, description)

    from neurodraw.core.training.run import Run  # Bad input is refused before numba has to load.

    answers, linear = np.empty((2, len(data), len(encoding.classes or encoding.targets)))
    tested, done = np.zeros(len(data), bool), tuple[Scores, ...]()

    def rows(mask: np.ndarray, given: np.ndarray) -> Answered:
        values = data.line_numbers, data.feature_values, data.target_values, given
        return Answered(encoding, *(each[mask] for each in values))

    for fold in range(folds):
        train, test = division.masks(fold)
        if not test.any():
            continue
        part = prepare_project(blank, _part(data, train))
        run = Run(part.project.network, part.prepared.split, settings)
        for progress in run:
            yield CrossValidation(
                (fold + progress.epoch / max(progress.epochs, 1)) / folds, description, done
            )
        learnt = part.project.network.with_parameters(run.progress.parameters.tolist())
        predictor = Predictor(as_prepared(Project(learnt), part.prepared))
        answers[test] = predictor.answers(data.feature_values[test])
        linear[test] = LinearModel(ready.with_all_columns, train).answers(test)
        tested |= test
        done += (rows(test, answers).scores,)
    if not done:
        raise InputError(tr("No row can be tested: each has its equal among the rows to train on."))
    yield CrossValidation(1.0, description, done, rows(tested, answers), rows(tested, linear).scores)


def _part(data: Dataset, rows: np.ndarray) -> Dataset:
    """With all the categories and classes of the whole, and its groups and times, which training heeds."""
    groups, times = (None if each is None else each[rows] for each in (data.groups, data.times))
    return Dataset(
        data.features,
        data.targets,
        data.feature_values[rows],
        data.target_values[rows],
        noisy=data.noisy,
        scaled=data.scaled,
        groups=groups,
        times=times,
        split=data.split,
    )


def _description(kind: str, folds: int, frozen: bool) -> str:
    message = {
        "random": tr("{folds} folds at random, each answered by this drawing trained afresh on the others."),
        "groups": tr("{folds} folds by group, each answered by this drawing trained afresh on the others."),
        "time": tr("{folds} folds in order, each answered by this drawing trained afresh on earlier rows."),
    }[kind].format(folds=folds)
    return f"{message} {tr('Frozen weights stay, with whatever they have learnt.')}" if frozen else message
