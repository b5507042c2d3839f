"""The trained network as the views judge it, and the base of those views."""

from dataclasses import dataclass
from dataclasses import replace as changed
from functools import cached_property
from typing import Any

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedLayout, QWidget

from neurodraw.core.judging.evaluation import Evaluation
from neurodraw.core.messages import tr
from neurodraw.core.plot_data.probe import Probe
from neurodraw.gui.latest import Latest
from neurodraw.gui.training.session import State, TrainingSession
from neurodraw.gui.widgets import Label


@dataclass(frozen=True, eq=False)
class Subject:
    probe: Probe
    parameters: np.ndarray

    @cached_property
    def evaluation(self) -> Evaluation:
        """For a worker thread."""
        ready = self.probe.ready
        network = ready.project.network.with_parameters(self.parameters.tolist())
        return Evaluation(changed(ready, project=replace(ready.project, network=network)))


class Judgement(QObject):
    changed = Signal()

    def __init__(self, session: TrainingSession) -> None:
        super().__init__(session)
        self.session = session
        self.subject: Subject | None = None
        """None while the weights are moving or the rows are being read."""
        self.applies = False
        """Whether there are trained weights that suit a task. It keeps still while `subject` is awaited."""
        session.document.replaced.connect(self._forget)
        for signal in (
            session.document.parameters_changed,
            session.preview.probe_changed,
            session.state_changed,
        ):
            signal.connect(self._renew)
        self._renew()

    def _forget(self) -> None:
        self.subject, self.applies = None, False
        self.changed.emit()

    def _renew(self) -> None:
        document, preview = self.session.document, self.session.preview
        probe, parameters, before = preview.probe, document.parameters, (self.subject, self.applies)
        if self.session.state is State.RUNNING or preview.loading:
            self.subject = None
        elif not (
            probe
            and probe.describes(document.committed.network)
            and np.isfinite(parameters).all()
            and (document.live or not document.committed.is_fresh)
        ):
            self.subject, self.applies = None, False
        elif not (self.subject and self.subject.probe is probe and self.subject.parameters is parameters):
            self.subject, self.applies = Subject(probe, parameters), True
        if (self.subject, self.applies) != before:
            self.changed.emit()


class JudgedView(QWidget):
    """While in view, it runs `work_out` on a worker thread and hands the result to `show_result`."""

    def __init__(self, judgement: Judgement, content: QWidget) -> None:
        super().__init__()
        self.judgement, self._content = judgement, content
        self._asked: Subject | None = None
        self.blank = Label(role="muted", wrap=True)
        self.blank.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self.blank)
        self._pages.addWidget(content)
        self._working = Latest(self)
        self._working.done.connect(self._take)
        self._working.failed.connect(self._say)
        judgement.changed.connect(self._ask)
        judgement.session.state_changed.connect(self._ask)

    @property
    def is_ready(self) -> bool:
        return self._pages.currentWidget() is self._content and not self._working.busy

    @staticmethod
    def work_out(evaluation: Evaluation) -> Any:
        raise NotImplementedError

    def show_result(self, result: Any) -> None:
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        self._ask()

    def _ask(self) -> None:
        subject, work_out = self.judgement.subject, self.work_out
        if subject is not None and subject is self._asked:
            return
        self._asked = None
        self._working.cancel()
        if self.judgement.session.state is State.RUNNING:
            self._say(tr("This appears when training pauses or ends."))
        elif subject is None or not self.isVisible() or not self.is_ready:
            self._say(tr("Working it out…"))
        if subject and self.isVisible():
            self._asked = subject
            self._working.request(lambda: work_out(subject.evaluation))

    def _take(self, result: Any) -> None:
        self.show_result(result)
        self._pages.setCurrentWidget(self._content)

    def _say(self, text: str) -> None:
        self.blank.setText(text)
        self._pages.setCurrentWidget(self.blank)
