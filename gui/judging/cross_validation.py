"""Cross-validation on request: a button, then its progress, then what it found."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QVBoxLayout, QWidget

from neurodraw.core.judging.cross_validation import DEFAULT_FOLDS, CrossValidation, cross_validate
from neurodraw.core.judging.words import figure
from neurodraw.core.messages import tr
from neurodraw.gui.jobs import Job
from neurodraw.gui.judging.case import Case
from neurodraw.gui.judging.texts import share_text
from neurodraw.gui.training.session import TrainingSession
from neurodraw.gui.widgets import Banner, ThinProgress, button


class CrossValidationBox(QWidget):
    """It trains copies, so the open network keeps its weights. An edit ends it and drops its result."""

    def __init__(self, session: TrainingSession, case: Case) -> None:
        super().__init__()
        self._document, self._case = session.document, case
        self._job: Job | None = None
        self.result: CrossValidation | None = None
        self.button = button("", self._toggle)
        self.button.setProperty("compact", True)
        self.button.setToolTip(
            tr(
                "A steadier score: train this drawing afresh {count} times, and test it each time on another "
                "part of the rows. Your weights stay as they are."
            ).format(count=DEFAULT_FOLDS)
        )
        self.bar = ThinProgress()
        self.banner = Banner()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.bar)
        layout.addWidget(self.banner)
        self._document.model_changed.connect(self._drop)
        case.target_changed.connect(self._follow_target)
        self._drop()

    def _toggle(self) -> None:
        running = self._job is not None
        self._drop()
        if not running:
            self._job = Job(partial(cross_validate, self._document.project), self, heavy=True)
            self._job.progress.connect(self._advance)
            self._job.finished.connect(self._finish)
            self._job.failed.connect(self._fail)
            self._job.start()
            self.bar.setValue(0)
            self.bar.show()
            self.button.setText(tr("Stop"))

    def _drop(self) -> None:
        if self._job:
            self._job.cancel()
            self._job.deleteLater()
        self._job = self.result = None
        self.bar.hide()
        self.banner.clear()
        self.button.setText(tr("Cross-validate"))

    def _advance(self, progress: CrossValidation) -> None:
        self.bar.show_share(progress.fraction)

    def _finish(self, result: CrossValidation) -> None:
        self._drop()
        self.result = result
        self.banner.show_message(_summary(result, self._case.target))
        self.banner.setToolTip(result.description)

    def _fail(self, message: str) -> None:
        self._drop()
        self.banner.show_error(message)

    def _follow_target(self) -> None:
        if self.result and self.banner.text:
            self._finish(self.result)


def _summary(result: CrossValidation, target: int) -> str:
    assert result.scores and result.baseline
    found = [result.scores, result.baseline, *result.folds]
    found = [list(each.targets.values())[target] if each.targets else each for each in found]
    write: Callable[[float], str]
    if found[0].accuracy is not None:
        values, write = [each.accuracy or 0.0 for each in found], share_text
        text = tr("{count} fresh trainings: {whole} right answers (from {low} to {high}). Linear: {linear}.")
    else:
        values, write = [each.rmse or 0.0 for each in found], figure
        text = tr("{count} fresh trainings: typical miss {whole} (from {low} to {high}). Linear: {linear}.")
    whole, linear, *folds = values
    return text.format(
        count=len(folds),
        whole=write(whole),
        linear=write(linear),
        low=write(min(folds)),
        high=write(max(folds)),
    )
