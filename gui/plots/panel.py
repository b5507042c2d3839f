"""The right-hand column: the network over the data, and its errors or its scores."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QStackedWidget, QTabBar, QVBoxLayout, QWidget

from neurodraw.core.messages import tr
from neurodraw.core.tasks.model import PaintedTask, TableTask
from neurodraw.gui.judging.case import Case
from neurodraw.gui.judging.importance import ImportanceView
from neurodraw.gui.judging.judgement import JudgedView, Judgement
from neurodraw.gui.judging.misses import MissesView
from neurodraw.gui.judging.scores import ScoresView
from neurodraw.gui.plots.brush import Brush
from neurodraw.gui.plots.errors import ErrorPlot
from neurodraw.gui.plots.export import PlotExport
from neurodraw.gui.plots.fits import DataPlot, MapPlot
from neurodraw.gui.plots.views import Picture, View, views_for
from neurodraw.gui.training.session import State
from neurodraw.gui.training.status import error_title, figure
from neurodraw.gui.widgets import Label, icon_button, offer_tab, set_role

AnyView = View | MissesView | ImportanceView

ERROR, SCORES = range(2)


class FitViews(QWidget):
    """The views that suit the task, as tabs. Only the one in front is built and kept up to date."""

    def __init__(self, judgement: Judgement, case: Case) -> None:
        super().__init__()
        self._judgement, self._case = judgement, case
        self._session, self._preview = judgement.session, judgement.session.preview
        self._kinds: list[type[AnyView]] = []
        self._built: dict[type[AnyView], AnyView] = {}
        self.view: AnyView | None = None
        self.tabs = QTabBar(expanding=False, usesScrollButtons=False)
        self.accuracy = Label(role="muted")
        self._blank = Label(role="muted", wrap=True)
        self._blank.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._stack = QStackedWidget()
        self._stack.addWidget(self._blank)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(6)
        layout.addLayout(_row(self.tabs))
        layout.addWidget(self._stack, 1)
        self.tabs.currentChanged.connect(self._bring_forward)
        self._preview.probe_changed.connect(self._take_probe)
        self._preview.sight_changed.connect(self._take_sight)
        self._preview.sample_marked.connect(self._mark)
        judgement.changed.connect(self._follow_judgement)
        self._take_probe()

    @property
    def picture(self) -> Picture | None:
        """What there is to save of the view in front."""
        if isinstance(self.view, JudgedView):
            return self.view.picture if self.view.is_ready else None
        return self.view

    def showEvent(self, event: QShowEvent) -> None:
        self._take_sight()

    def _offered(self) -> dict[type[AnyView], str]:
        probe = self._preview.probe
        task = probe.task if probe else self._session.document.committed.task
        offered: dict[type[AnyView], str] = {MapPlot: tr("Map")} if isinstance(task, PaintedTask) else {}
        offered |= views_for(probe).items()
        if probe and self._judgement.applies and isinstance(task, TableTask):
            offered[MissesView] = tr("Misses")
            if len(probe.features) > 1:
                offered[ImportanceView] = tr("Importance")
        return offered

    def _follow_judgement(self) -> None:
        if list(self._offered()) != self._kinds:
            self._take_probe()

    def _take_probe(self) -> None:
        painting = isinstance(self._session.document.committed.task, PaintedTask)
        if list(offered := self._offered()) != self._kinds:
            same_task = self._kinds[:1] == list(offered)[:1]
            self._kinds = list(offered)
            self.tabs.blockSignals(True)
            while self.tabs.count():
                self.tabs.removeTab(0)
            for title in offered.values():
                self.tabs.addTab(title)
            if same_task and self.view and type(self.view) in offered:
                self.tabs.setCurrentIndex(self._kinds.index(type(self.view)))
            self.tabs.blockSignals(False)
        self.setCursor(Qt.CursorShape.CrossCursor if painting else Qt.CursorShape.ArrowCursor)
        loading = self._preview.loading
        self._blank.setText(tr("Reading the data…") if loading else tr("The data and the fit appear here."))
        self._bring_forward()

    def _mark(self, row: int | None) -> None:
        for view in self._built.values():
            if isinstance(view, DataPlot):
                view.mark(row)

    def _bring_forward(self) -> None:
        self.view = self._view_of(self._kinds[self.tabs.currentIndex()]) if self._kinds else None
        self._stack.setCurrentWidget(self.view or self._blank)
        if isinstance(self.view, View):
            self.view.show_probe(self._preview.probe)
        self._take_sight()

    def _view_of(self, kind: type[AnyView]) -> AnyView:
        if kind not in self._built:
            needs = (self._judgement, self._case) if issubclass(kind, JudgedView) else ()
            make: Callable[..., AnyView] = kind
            view = self._built[kind] = make(*needs)
            self._stack.addWidget(view)
            if isinstance(view, MapPlot):
                Brush(self._session, view)
        return self._built[kind]

    def _take_sight(self) -> None:
        probe, sight, text = self._preview.probe, self._preview.sight, ""
        if isinstance(self.view, View) and self.isVisible():
            self.view.show_sight(sight)
        if (
            probe
            and sight
            and probe.prepared.class_names
            and sight.train is not None
            and sight.test is not None
        ):
            rows, answers = (probe.test, sight.test) if len(sight.test) else (probe.train, sight.train)
            share = (answers.argmax(axis=1) == rows.targets[:, 0]).mean()
            progress = self._session.progress  # It counts every row, where the probe may hold only some.
            exact = progress and (progress.test_accuracy if len(sight.test) else progress.train_accuracy)
            text = tr("test accuracy {share:.1%}") if len(sight.test) else tr("accuracy {share:.1%}")
            text = text.format(share=share if exact is None else exact)
        self.accuracy.setText(text)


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
