"""The right-hand column: the network over the data, and below it how training goes."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QTabBar, QVBoxLayout, QWidget

from neurodraw.core.judging.words import error_figure
from neurodraw.core.messages import tr
from neurodraw.core.plot_data.hidden_codes import copies_its_inputs
from neurodraw.core.plot_data.landscape import has_a_surface, is_deep
from neurodraw.core.tasks.model import DigitsTask, TableTask
from neurodraw.gui.judging.case import Case
from neurodraw.gui.judging.judgement import Judgement
from neurodraw.gui.judging.scores import ScoresView
from neurodraw.gui.panels.fit_views import FitViews
from neurodraw.gui.panels.plot_export import PlotExport
from neurodraw.gui.plots.errors import ErrorPlot
from neurodraw.gui.plots.gradients import GradientPlot
from neurodraw.gui.plots.surface import SurfaceView
from neurodraw.gui.theme import theme
from neurodraw.gui.training.session import State
from neurodraw.gui.training.status import error_title
from neurodraw.gui.widgets import Label, icon_button, offer_tab, set_role

ERROR, SCORES, SURFACE, GRADIENTS = range(4)
SHARES, MORE_BELOW, MORE_ABOVE = (10, 10), (8, 12), (12, 8)
"""Of the height, for the views above and below."""


def _row(first: QWidget, *rest: QWidget) -> QHBoxLayout:
    row = QHBoxLayout()
    row.setSpacing(0)
    row.addWidget(first, 1)
    row.addStretch()
    for widget in rest:
        row.addWidget(widget, 0, Qt.AlignmentFlag.AlignRight)
    return row


class PlotsPanel(QWidget):
    def __init__(self, judgement: Judgement, case: Case) -> None:
        super().__init__()
        session = judgement.session
        self._session, self._judgement, self._was_judging = session, judgement, False
        self.fit, self.errors = FitViews(judgement, case), ErrorPlot(session)
        self.scores = ScoresView(judgement, case)
        self.surface, self.gradients = SurfaceView(session), GradientPlot(session)
        self._views: list[QWidget] = [self.errors, self.scores, self.surface, self.gradients]
        self.export = PlotExport(session, self.fit, self.errors)
        self.export_actions = self.export.actions
        self.figures, self.annealing = Label(role="muted", wrap=True), Label(role="muted", wrap=True)
        self.notice = Label(wrap=True)
        self._clear = icon_button(
            "trash", tr("Forget the earlier and the pinned runs"), session.clear_earlier
        )
        self.pin = icon_button("pin", tr("Pin this run, to compare the next with it"), session.pin)
        self.pin.setText(tr("Pin"))
        self.pin.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.tabs = QTabBar(expanding=False, usesScrollButtons=False, elideMode=Qt.TextElideMode.ElideRight)
        for title in (tr("Error"), tr("Scores"), tr("Surface"), tr("Gradients")):
            self.tabs.addTab(title)
        for label in (self.figures, self.fit.accuracy, self.annealing, self.notice):
            label.setIndent(10)
        layout = self._layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 2, 10, 8)
        layout.setSpacing(4)
        layout.addWidget(self.fit)
        layout.addWidget(self.tabs, 0, Qt.AlignmentFlag.AlignLeft)
        below = QVBoxLayout()  # Messages take their room from the error plot alone, so the fit keeps still.
        below.addWidget(self.figures)
        below.addWidget(self.fit.accuracy)
        for view in self._views:
            below.addWidget(view, 1)
        below.addWidget(self.annealing)
        below.addLayout(_row(self.notice, self._clear, self.pin, self.scores.cross_validation.button))
        layout.addLayout(below)
        for widget in (self.fit, *self._views):
            widget.setSizePolicy(widget.sizePolicy().Policy.Ignored, widget.sizePolicy().Policy.Ignored)
        session.progressed.connect(self._show_figures)
        session.state_changed.connect(self._show_figures)
        session.preview.sight_changed.connect(self._show_figures)
        for signal in (session.noticed, session.state_changed, session.preview.probe_changed):
            signal.connect(self._show_notice)
        judgement.changed.connect(self._follow_judgement)
        session.state_changed.connect(self._follow_judgement)
        session.preview.probe_changed.connect(self._offer_views)
        session.document.replaced.connect(self._show_errors)
        self.tabs.currentChanged.connect(self._turn)
        theme.changed.connect(self._turn)
        self._offer_views()
        self._follow_judgement()
        self._turn()

    def _show_errors(self) -> None:
        self.tabs.setCurrentIndex(ERROR)

    def _offer_views(self) -> None:
        session, probe = self._session, self._session.preview.probe
        if session.preview.loading:
            return
        usable = probe and probe.whole and probe.loss(session.document.committed.settings.loss)
        graph = probe.graph if probe and usable else None
        for tab, applies in ((SURFACE, has_a_surface(graph)), (GRADIENTS, is_deep(graph))):
            if not applies and self.tabs.currentIndex() == tab:
                self._show_errors()
            offer_tab(self.tabs, tab, applies)

    def _follow_judgement(self) -> None:
        """A run is watched by its error. One on a table ends in its scores, unless runs are compared."""
        session, applies = self._session, self._judgement.applies
        judging = applies and not session.busy and not session.names
        judging &= isinstance(session.document.committed.task, TableTask)
        probe = session.preview.probe
        # One row has no scores worth a look, and nor has an autoencoder: a linear model would just copy.
        judging &= probe is None or (len(probe.train.features) > 1 and not copies_its_inputs(probe))
        if self.tabs.currentIndex() == SCORES and (session.state is State.RUNNING or not applies):
            self._show_errors()
        offer_tab(self.tabs, SCORES, applies)
        if judging and not self._was_judging and self.tabs.currentIndex() == ERROR:
            self.tabs.setCurrentIndex(SCORES)
        self._was_judging = judging

    def _turn(self) -> None:
        scoring = self.tabs.currentIndex() == SCORES
        self.figures.setVisible(not scoring)
        # Large type would leave a surface no room to be read from a hall.
        self.fit.setVisible(not theme.presenting or self.tabs.currentIndex() != SURFACE)
        others = {SURFACE: self.surface.plot, GRADIENTS: self.gradients}
        self.export.follow(others.get(self.tabs.currentIndex(), self.errors))
        for tab, view in enumerate(self._views):
            view.setVisible(tab == self.tabs.currentIndex())
        self.scores.cross_validation.button.setVisible(scoring)
        self._show_figures()
        self._show_notice()

    def _show_figures(self) -> None:
        session, progress = self._session, self._session.progress
        errors = zip((tr("train {error}"), tr("test {error}")), self._errors(), strict=False)
        text = "  ·  ".join(text.format(error=error) for text, error in errors)
        self.figures.setText(text and f"{error_title(session)}:  {text}")
        watching = self.tabs.currentIndex() == ERROR
        scoring = self.tabs.currentIndex() == SCORES
        self.fit.accuracy.setVisible(watching and bool(self.fit.accuracy.text()))
        # Pin keeps its place, or a second click would fall on the bin.
        self.pin.setVisible(not scoring and bool(session.can_pin or session.earlier or session.pinned))
        self.pin.setEnabled(session.can_pin)
        self._clear.setVisible(not scoring and bool(session.earlier or session.pinned))
        for place, share in zip((0, 2), self._shares(), strict=True):
            self._layout.setStretch(place, share)
        state = progress.annealing if watching and progress and len(session.histories) == 1 else None
        self.annealing.setVisible(state is not None)
        if progress and state:
            self.annealing.setText(
                tr(
                    "temperature {temperature}  ·  moves taken {taken:.0%}\ncurrent {current}  ·  best {best}"
                ).format(
                    temperature=error_figure(state.temperature),
                    taken=self._session.histories[0].acceptance,
                    current=error_figure(state.current_error),
                    best=error_figure(progress.train_error),
                )
            )

    def _shares(self) -> tuple[int, int]:
        if self.tabs.currentIndex() in (SURFACE, GRADIENTS) or self._session.pinned:
            return MORE_BELOW
        digits = isinstance(self._session.document.committed.task, DigitsTask)
        return MORE_ABOVE if digits and self.tabs.currentIndex() == ERROR else SHARES

    def _errors(self) -> list[str]:
        """On the training and the test rows: from the run, or else for the weights on the screen."""
        session = self._session
        if progress := session.progress:
            return [
                error_figure(each) for each in (progress.train_error, progress.test_error) if each is not None
            ]
        probe, sight = session.preview.probe, session.preview.sight
        if not (probe and sight and probe.whole) or np.isnan(session.document.parameters).any():
            return []
        errors = probe.errors(sight, self._session.document.committed.settings.loss)
        return ["≈ " * probe.thinned + error_figure(each) for each in errors]

    def _show_notice(self) -> None:
        session = self._session
        ready = not (
            session.histories
            or session.pinned
            or session.busy
            or session.obstacle
            or self.tabs.currentIndex() == SCORES
        )
        set_role(self.notice, "error" if session.notice and session.notice_is_error else "muted")
        self.notice.setText(session.notice or (tr("Press Space to train") if ready else ""))
        self.notice.setVisible(bool(self.notice.text()))
