"""Shrink in the editor: a wait that can be cut short, then one undo step."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QDialog, QHBoxLayout, QProgressBar, QVBoxLayout, QWidget

from neurodraw.core.messages import tr
from neurodraw.core.project import Project
from neurodraw.core.search.design.api import study_of
from neurodraw.core.tasks.port_coding import listed
from neurodraw.gui.document import Document
from neurodraw.gui.jobs import Job
from neurodraw.gui.search.request import fronts
from neurodraw.gui.widgets import Banner, Label, button

if TYPE_CHECKING:
    from neurodraw.core.search.design.front import Front

STEPS = 1000


class ShrinkDialog(QDialog):
    """Modal, so the drawing cannot change meanwhile. The `banner` is told how it ended."""

    def __init__(self, document: Document, banner: Banner, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Shrink"))
        self._document, self._banner = document, banner
        banner.clear()
        self.status = Label(tr("Getting ready…"), "muted", wrap=True)
        self.progress = QProgressBar(maximum=STEPS, textVisible=False)
        self.progress.setFixedHeight(6)
        self._job = Job(partial(_shrinking, document.project), self, heavy=True)
        self._job.progress.connect(self._show_progress)
        self._job.finished.connect(self._finish)
        self._job.failed.connect(self._fail)
        self.stop_button = button(tr("Stop and keep the best so far"), self._job.stop)
        self.stop_button.setEnabled(False)
        buttons = QHBoxLayout()
        buttons.addStretch()
        for each in (self.stop_button, button(tr("Cancel"), self.reject)):
            each.setAutoDefault(False)
            buttons.addWidget(each)
        column = QVBoxLayout(self)
        column.setSpacing(10)
        column.addWidget(Label(tr("Removing what does not matter"), "heading"))
        column.addWidget(self.progress)
        column.addWidget(self.status, 1)
        column.addLayout(buttons)
        self.resize(440, 160)
        self._job.start()

    def done(self, result: int) -> None:
        self._job.cancel()
        super().done(result)
        self.deleteLater()

    def _show_progress(self, front: "Front") -> None:
        self.progress.setValue(round(STEPS * front.fraction))
        self.stop_button.setEnabled(True)
        smaller = self._is_smaller(front)
        self.status.setText(front.verdict if smaller else front.stage)

    def _finish(self, front: "Front") -> None:
        if self._is_smaller(front):
            self._document.edit(tr("Shrink"), front.project)
            self._banner.show_message(f"{front.verdict} {what_went(front)}")
            self.accept()
        else:
            stopped = tr("Stopped before anything could go. The network is as it was.")
            self._banner.show_message(front.verdict if front.complete else stopped)
            self.reject()

    def _fail(self, message: str) -> None:
        self._banner.show_error(message)
        self.reject()

    def _is_smaller(self, front: "Front") -> bool:
        return front.winner.parameter_count < self._document.committed.network.parameter_count


def what_went(front: "Front") -> str:
    before, after = next(design for design in front.entries if design.kind == "drawn"), front.winner
    text = tr("Hidden neurons: {neurons:,} → {neurons_left:,}. Synapses: {synapses:,} → {synapses_left:,}.")
    text = text.format(
        neurons=len(before.network.hidden),
        neurons_left=len(after.network.hidden),
        synapses=len(before.network.synapses),
        synapses_left=len(after.network.synapses),
    )
    # By columns: one that lost its own input may still be read through a formula or another category.
    if names := [name for name in before.inputs if name not in after.inputs]:
        text += " " + tr("It does without: {names}.").format(names=listed(names))
    return text


def _shrinking(project: Project) -> Iterator["Front"]:
    yield from fronts(study_of(None, project))
