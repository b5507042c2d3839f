"""The network over the data, in each view that suits the task."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QTabBar, QVBoxLayout, QWidget

from neurodraw.core.messages import tr
from neurodraw.core.plot_data.hidden_codes import copies_its_inputs
from neurodraw.core.tasks.model import DigitsTask, PaintedTask, TableTask
from neurodraw.gui.judging.case import Case
from neurodraw.gui.judging.importance import ImportanceView
from neurodraw.gui.judging.judgement import JudgedView, Judgement
from neurodraw.gui.judging.misses import MissesView
from neurodraw.gui.pixels.pad import Pad
from neurodraw.gui.pixels.views import CodesView, LiveView, WeightsView
from neurodraw.gui.plots.brush import Brush
from neurodraw.gui.plots.fits import DataPlot, MapPlot
from neurodraw.gui.plots.views import Picture, View, views_for
from neurodraw.gui.training.session import State
from neurodraw.gui.widgets import Label

AnyView = View | MissesView | ImportanceView | LiveView


class FitViews(QWidget):
    """The views that suit the task, as tabs. Only the one in front is built and kept up to date."""

    def __init__(self, judgement: Judgement, case: Case) -> None:
        super().__init__()
        self._judgement, self._case = judgement, case
        self._session, self._preview = judgement.session, judgement.session.preview
        self._kinds: list[type[AnyView]] = []
        self._built: dict[type[AnyView], AnyView] = {}
        self.view: AnyView | None = None
        self.tabs = QTabBar(expanding=False, usesScrollButtons=False, elideMode=Qt.TextElideMode.ElideRight)
        self.accuracy = Label(role="muted")
        self._blank = Label(role="muted", wrap=True)
        self._blank.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._stack = QStackedWidget()
        self._stack.addWidget(self._blank)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(6)
        layout.addWidget(self.tabs, 0, Qt.AlignmentFlag.AlignLeft)
        layout.addWidget(self._stack, 1)
        self.tabs.currentChanged.connect(self._bring_forward)
        self._preview.probe_changed.connect(self._take_probe)
        self._preview.sight_changed.connect(self._take_sight)
        self._preview.sample_marked.connect(self._mark)
        judgement.changed.connect(self._follow_judgement)
        self._session.state_changed.connect(self._follow_run)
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
        if isinstance(task, DigitsTask):
            offered |= {Pad: tr("Pad"), WeightsView: tr("Weights")}
        elif probe and copies_its_inputs(probe):
            return {CodesView: tr("Codes")}
        offered |= views_for(probe).items()
        if probe and self._judgement.applies and isinstance(task, TableTask):
            offered[MissesView] = tr("Misses")
            if len(probe.features) > 1:
                offered[ImportanceView] = tr("Importance")
        return offered

    def _follow_judgement(self) -> None:
        if list(self._offered()) != self._kinds:
            self._take_probe()

    def _follow_run(self) -> None:
        """To a view that moves with the weights."""
        if self._session.state is State.RUNNING and isinstance(self.view, JudgedView):
            self.tabs.setCurrentIndex(0)

    def _take_probe(self) -> None:
        painting = isinstance(self._session.document.committed.task, PaintedTask)
        if list(offered := self._offered()) != self._kinds:
            same_task = self._kinds[:1] == list(offered)[:1]
            self._kinds = list(offered)
            with QSignalBlocker(self.tabs):
                while self.tabs.count():
                    self.tabs.removeTab(0)
                for title in offered.values():
                    self.tabs.addTab(title)
                if same_task and self.view and type(self.view) in offered:
                    self.tabs.setCurrentIndex(self._kinds.index(type(self.view)))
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
            needs: tuple[object, ...] = (self._judgement, self._case) if issubclass(kind, JudgedView) else ()
            needs = (self._session,) if issubclass(kind, LiveView) else needs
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
