"""The right-hand column: the network over the data, and its errors or its scores."""

import numpy as np
from PySide6.QtWidgets import QHBoxLayout, QTabBar, QVBoxLayout, QWidget

from neurodraw.core.messages import tr
from neurodraw.core.tasks.model import TableTask
from neurodraw.gui.judging.case import Case
from neurodraw.gui.judging.judgement import Judgement
from neurodraw.gui.judging.scores import ScoresView
from neurodraw.gui.plots.errors import ErrorPlot
from neurodraw.gui.plots.export import PlotExport
from neurodraw.gui.plots.fit_views import FitViews
from neurodraw.gui.training.session import State
from neurodraw.gui.training.status import error_title, figure
from neurodraw.gui.widgets import Label, icon_button, offer_tab, set_role

ERROR, SCORES = range(2)


def _row(first: QWidget, *rest: QWidget) -> QHBoxLayout:
    row = QHBoxLayout()
    row.addWidget(first)
    row.addStretch()
    for widget in rest:
        row.addWidget(widget)
    return row


class PlotsPanel(QWidget):
    def __init__(self, judgement: Judgement, case: Case) -> None:
        super().__init__()
        session = judgement.session
        self._session, self._judgement, self._was_judging = session, judgement, False
        self.fit, self.errors = FitViews(judgement, case), ErrorPlot(session)
        self.scores = ScoresView(judgement, case)
        self.export = PlotExport(session, self.fit, self.errors)
        self.export_actions = self.export.actions
        self.figures, self.annealing = Label(role="muted", wrap=True), Label(role="muted", wrap=True)
        self.notice = Label(wrap=True)
        self._clear = icon_button("trash", tr("Forget the earlier runs"), session.clear_earlier)
        self.tabs = QTabBar(expanding=False, usesScrollButtons=False)
        self.tabs.addTab(tr("Error"))
        self.tabs.addTab(tr("Scores"))
        for label in (self.figures, self.annealing, self.notice):
            label.setIndent(10)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 2, 10, 8)
        layout.setSpacing(4)
        layout.addWidget(self.fit, 11)
        layout.addLayout(_row(self.tabs, self.fit.accuracy, self._clear, self.scores.cross_validation.button))
        below = QVBoxLayout()  # Messages take their room from the error plot alone, so the fit keeps still.
        below.addWidget(self.figures)
        below.addWidget(self.errors, 1)
        below.addWidget(self.scores, 1)
        below.addWidget(self.annealing)
        below.addWidget(self.notice)
        layout.addLayout(below, 9)
        for widget in (self.fit, self.errors, self.scores):
            widget.setSizePolicy(widget.sizePolicy().Policy.Ignored, widget.sizePolicy().Policy.Ignored)
        session.progressed.connect(self._show_figures)
        session.state_changed.connect(self._show_figures)
        session.preview.sight_changed.connect(self._show_figures)
        for signal in (session.noticed, session.state_changed, session.preview.probe_changed):
            signal.connect(self._show_notice)
        judgement.changed.connect(self._follow_judgement)
        session.state_changed.connect(self._follow_judgement)
        self.tabs.currentChanged.connect(self._turn)
        self._follow_judgement()
        self._turn()

    def _follow_judgement(self) -> None:
        """A run is watched by its error. One on a table ends in its scores, unless it was a race."""
        session, applies = self._session, self._judgement.applies
        judging = applies and not session.busy and len(session.histories) < 2
        judging &= isinstance(session.document.committed.task, TableTask)
        if session.state is State.RUNNING or not applies:
            self.tabs.setCurrentIndex(ERROR)
        offer_tab(self.tabs, SCORES, applies)
        if judging and not self._was_judging:
            self.tabs.setCurrentIndex(SCORES)
        self._was_judging = judging

    def _turn(self) -> None:
        scoring = self.tabs.currentIndex() == SCORES
        for widget in (self.figures, self.errors, self.fit.accuracy):
            widget.setVisible(not scoring)
        self.scores.setVisible(scoring)
        self.scores.cross_validation.button.setVisible(scoring)
        self._show_figures()
        self._show_notice()

    def _show_figures(self) -> None:
        session, progress = self._session, self._session.progress
        errors = zip((tr("train {error}"), tr("test {error}")), self._errors(), strict=False)
        text = "  ·  ".join(text.format(error=error) for text, error in errors)
        self.figures.setText(text and f"{error_title(session)}:  {text}")
        watching = self.tabs.currentIndex() == ERROR
        self._clear.setVisible(watching and bool(session.earlier))
        state = progress.annealing if watching and progress and len(session.histories) == 1 else None
        self.annealing.setVisible(state is not None)
        if progress and state:
            self.annealing.setText(
                tr(
                    "temperature {temperature}  ·  moves taken {taken:.0%}\ncurrent {current}  ·  best {best}"
                ).format(
                    temperature=figure(state.temperature),
                    taken=self._session.histories[0].acceptance,
                    current=figure(state.current_error),
                    best=figure(progress.train_error),
                )
            )

    def _errors(self) -> list[str]:
        """On the training and the test rows: from the run, or else for the weights on the screen."""
        session = self._session
        if progress := session.progress:
            return [figure(each) for each in (progress.train_error, progress.test_error) if each is not None]
        probe, sight = session.preview.probe, session.preview.sight
        if not (probe and sight and probe.whole) or np.isnan(session.document.parameters).any():
            return []
        errors = probe.errors(sight, self._session.document.committed.settings.loss)
        return ["≈ " * probe.thinned + figure(each) for each in errors]

    def _show_notice(self) -> None:
        session = self._session
        ready = not (
            session.histories or session.busy or session.obstacle or self.tabs.currentIndex() == SCORES
        )
        set_role(self.notice, "error" if session.notice and session.notice_is_error else "muted")
        self.notice.setText(session.notice or (tr("Press Space to train") if ready else ""))
        self.notice.setVisible(bool(self.notice.text()))
