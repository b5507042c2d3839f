"""A network judged on its task's training and test rows. Each part is worked out when first asked for."""

from functools import cached_property
from typing import Any

from msgspec.structs import replace

from neurodraw.core.judging.baseline import LinearModel
from neurodraw.core.judging.importance import importance
from neurodraw.core.judging.scores import Answered, Scores
from neurodraw.core.pipeline.prediction import Predictor
from neurodraw.core.pipeline.preparation import PreparedProject
from neurodraw.core.project import Project
from neurodraw.core.tasks.prepare import Prepared, Rows


def answered(prepared: Prepared, model: Predictor | LinearModel, test: bool) -> Answered:
    """The test rows, or else the training rows."""
    rows: Rows = prepared.test if test else prepared.train
    mask = prepared.holdout.test if test else prepared.holdout.train
    answers = model.answers(mask if isinstance(model, LinearModel) else rows.features)
    lines = prepared.data.line_numbers[mask]
    return Answered(prepared.coder.encoding, lines, rows.features, rows.targets, answers)


def as_prepared(project: Project, prepared: Prepared) -> Project:
    """With the columns and the scaling of `prepared`, whose rows it can then answer."""
    return replace(project, encoding=prepared.coder.encoding, random_weights=None)


class Evaluation:
    """What is about test rows is None if there are none; `prepared.holdout.description` says why."""

    def __init__(self, ready: PreparedProject) -> None:
        self._ready, self.prepared = ready, ready.prepared
        self.predictor = Predictor(as_prepared(ready.project, ready.prepared), compiled=None)
        self.encoding = self.predictor.encoding

    @cached_property
    def train_rows(self) -> Answered:
        return answered(self.prepared, self.predictor, test=False)

    @cached_property
    def test_rows(self) -> Answered | None:
        return answered(self.prepared, self.predictor, test=True) if self._has_test else None

    @property
    def train(self) -> Scores:
        return self.train_rows.scores

    @property
    def test(self) -> Scores | None:
        return self.test_rows.scores if self.test_rows else None

    @cached_property
    def baseline(self) -> Scores:
        """A linear model's, on the test rows; on the training rows if there are none."""
        return answered(self.prepared, self._linear, test=self._has_test).scores

    @cached_property
    def baseline_train(self) -> Scores:
        return answered(self.prepared, self._linear, test=False).scores

    @cached_property
    def importance(self) -> dict[str, float]:
        """Each input column's share."""
        return importance(self.predictor, self.prepared.train.features, self.prepared.train.targets)

    def as_json(self) -> dict[str, Any]:
        return {
            "train": self.train.as_json(),
            "test": self.test.as_json() if self.test else None,
            "baseline": self.baseline.as_json(),
            "baseline_train": self.baseline_train.as_json(),
            "importance": self.importance,
        }

    @property
    def _has_test(self) -> bool:
        return len(self.prepared.test.features) > 0

    @cached_property
    def _linear(self) -> LinearModel:
        return LinearModel(self._ready.with_all_columns, self.prepared.holdout.train)
