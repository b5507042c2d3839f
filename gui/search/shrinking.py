"""Shrink in the editor: a wait that can be cut short, then one undo step."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QHBoxLayout, QVBoxLayout, QWidget

from neurodraw.core.messages import tr
from neurodraw.core.project import Project
from neurodraw.core.search.design.api import study_of
from neurodraw.core.search.figures import what_went
from neurodraw.core.search.request import fronts
from neurodraw.gui.document import Document
from neurodraw.gui.jobs import Job
from neurodraw.gui.widgets import Banner, Label, ThinProgress, button

if TYPE_CHECKING:
    from neurodraw.core.search.design.front import Front


class ShrinkDialog(QDialog):
    """Modal, so the drawing cannot change meanwhile. The `banner` is told how it ended."""

    def __init__(self, document: Document, banner: Banner, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Shrink"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._document, self._banner = document, banner
        banner.clear()
        self.status = Label(tr("Getting ready…"), "muted", wrap=True)
        self.progress = ThinProgress()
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
        self.finished.connect(self._job.cancel)
        self._job.start()

    def _show_progress(self, front: "Front") -> None:
        self.progress.show_share(front.fraction)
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


def _shrinking(project: Project) -> Iterator["Front"]:
    yield from fronts(study_of(None, project))
