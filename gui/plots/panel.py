"""The right-hand column: the network over the data, and its errors."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QStackedWidget, QTabBar, QVBoxLayout, QWidget

from neurodraw.core.messages import tr
from neurodraw.core.tasks.model import PaintedTask
from neurodraw.gui.plots.brush import Brush
from neurodraw.gui.plots.errors import ErrorPlot
from neurodraw.gui.plots.export import PlotExport
from neurodraw.gui.plots.fits import DataPlot, MapPlot
from neurodraw.gui.plots.views import View, views_for
from neurodraw.gui.training.session import TrainingSession
from neurodraw.gui.training.status import figure
from neurodraw.gui.widgets import Label, icon_button, set_role


class FitViews(QWidget):
    """The views that suit the task, as tabs. Only the one in front is built and kept up to date."""

    def __init__(self, session: TrainingSession) -> None:
        super().__init__()
        self._session, self._preview = session, session.preview
        self._kinds: list[type[View]] = []
        self._built: dict[type[View], View] = {}
        self.view: View | None = None
        self.tabs = QTabBar(expanding=False, usesScrollButtons=False)
        self.accuracy = Label(role="muted")
        self._blank = Label(role="muted", wrap=True)
        self._blank.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._stack = QStackedWidget()
        self._stack.addWidget(self._blank)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(6)
        layout.addLayout(_row(self.tabs, self.accuracy))
        layout.addWidget(self._stack, 1)
        self.tabs.currentChanged.connect(self._bring_forward)
        self._preview.probe_changed.connect(self._take_probe)
        self._preview.sight_changed.connect(self._take_sight)
        self._preview.sample_marked.connect(self._mark)
        self._take_probe()

    def showEvent(self, event: QShowEvent) -> None:
        self._take_sight()

    def _take_probe(self) -> None:
        painting = isinstance(self._session.document.committed.task, PaintedTask)
        offered = views_for(self._preview.probe) or ({MapPlot: tr("Map")} if painting else {})
        if list(offered) != self._kinds:
            self._kinds = list(offered)
            self.tabs.blockSignals(True)
            while self.tabs.count():
                self.tabs.removeTab(0)
            for title in offered.values():
                self.tabs.addTab(title)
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
        if self.view:
            self.view.show_probe(self._preview.probe)
        self._take_sight()

    def _view_of(self, kind: type[View]) -> View:
        if kind not in self._built:
            view = self._built[kind] = kind()
            self._stack.addWidget(view)
            if isinstance(view, MapPlot):
                Brush(self._session, view)
        return self._built[kind]

    def _take_sight(self) -> None:
        probe, sight, text = self._preview.probe, self._preview.sight, ""
        if self.view and self.isVisible():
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
    def __init__(self, session: TrainingSession) -> None:
        super().__init__()
        self._session = session
        self.fit, self.errors = FitViews(session), ErrorPlot(session)
        self.export = PlotExport(session, self.fit, self.errors)
        self.export_actions = self.export.actions
        self.figures, self.annealing = Label(role="muted"), Label(role="muted", wrap=True)
        self.notice = Label(wrap=True)
        self._clear = icon_button("trash", tr("Forget the earlier runs"), session.clear_earlier)
        heading = Label(tr("Error"), "heading")
        heading.setMinimumHeight(self._clear.sizeHint().height())
        for label in (heading, self.annealing, self.notice):
            label.setIndent(10)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 2, 10, 8)
        layout.setSpacing(4)
        layout.addWidget(self.fit, 11)
        layout.addLayout(_row(heading, self.figures, self._clear))
        below = QVBoxLayout()  # Messages take their room from the error plot alone, so the fit keeps still.
        below.addWidget(self.errors, 1)
        below.addWidget(self.annealing)
        below.addWidget(self.notice)
        layout.addLayout(below, 8)
        for widget in (self.fit, self.errors):
            widget.setSizePolicy(widget.sizePolicy().Policy.Ignored, widget.sizePolicy().Policy.Ignored)
        session.progressed.connect(self._show_figures)
        session.state_changed.connect(self._show_figures)
        session.preview.sight_changed.connect(self._show_figures)
        for signal in (session.noticed, session.state_changed, session.preview.probe_changed):
            signal.connect(self._show_notice)
        self._show_figures()
        self._show_notice()

    def _show_figures(self) -> None:
        progress = self._session.progress
        errors = zip((tr("train {error}"), tr("test {error}")), self._errors(), strict=False)
        self.figures.setText("  ·  ".join(text.format(error=error) for text, error in errors))
        self._clear.setVisible(bool(self._session.earlier))
        state = progress.annealing if progress and len(self._session.histories) == 1 else None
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
        ready = not (session.histories or session.busy or session.obstacle)
        set_role(self.notice, "error" if session.notice and session.notice_is_error else "muted")
        self.notice.setText(session.notice or (tr("Press Space to train") if ready else ""))
        self.notice.setVisible(bool(self.notice.text()))
