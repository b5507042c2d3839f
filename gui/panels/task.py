"""What the network is to learn: a formula, points or a table."""

from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QSizePolicy, QTabBar, QVBoxLayout, QWidget

from neurodraw.core.edits.refitting import with_ports
from neurodraw.core.messages import InputError, tr
from neurodraw.core.tasks.holdout import Rule
from neurodraw.core.tasks.model import DigitsTask, FormulaTask, PaintedTask, PointsTask, TableTask, Task
from neurodraw.core.tasks.port_coding import input_names
from neurodraw.gui.panels.points_page import PointsPage
from neurodraw.gui.panels.task_pages import FormulaPage, TablePage
from neurodraw.gui.pixels.task_page import DigitsPage
from neurodraw.gui.training.session import TrainingSession
from neurodraw.gui.widgets import Label, button, offer_tab, set_role

DIGITS = 3


def table_of(task: Task | None) -> str | None:
    return (task.path or task.text) if isinstance(task, TableTask) else None


class TaskPanel(QWidget):
    """Each tab remembers its last task, so a look at another costs nothing."""

    def __init__(self, session: TrainingSession) -> None:
        super().__init__()
        self._document, self._preview = session.document, session.preview
        self.formula, self.table = FormulaPage(self.set_task), TablePage(self.set_task, self._document)
        self.points = PointsPage(session, self.set_task)
        self.digits = DigitsPage(self._document)
        self._pages = (self.formula, self.points, self.table, self.digits)
        self.tabs = QTabBar(expanding=True, usesScrollButtons=False)
        self.tabs.setStyleSheet("QTabBar::tab { padding-left: 3px; padding-right: 3px; }")  # Four must fit.
        for title in (tr("Formula"), tr("Points"), tr("Table"), tr("Digits")):
            self.tabs.addTab(title)
        self.problem = Label(wrap=True)
        self.problem.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.fit_button = button(tr("Fit the network to the task"), self.fit_network)
        self.use_button = button(tr("Use this formula"), self._use_formula)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(8)
        for widget in (self.tabs, *self._pages, self.problem, self.fit_button, self.use_button):
            layout.addWidget(widget)
        self.tabs.currentChanged.connect(self._turn_to)
        self._shown: object = self
        self._document.model_changed.connect(self._refresh)
        self._document.replaced.connect(self._forget)
        self._preview.probe_changed.connect(self._refresh)
        self._refresh()

    def set_task(self, task: Task, merge: str | None = None) -> None:
        project = self._document.project
        # An example's title would head the exports of the user's own table.
        title = project.title if table_of(task) in (None, table_of(project.task)) else None
        self._document.edit(tr("Change the task"), replace(project, task=task, title=title), merge)

    def open_table(self, path: Path) -> None:
        self.table.open_table(path)

    def fit_network(self) -> None:
        probe, project = self._preview.probe, self._document.project
        if probe:
            try:
                fitted = with_ports(project, probe.prepared.data.encoding)
            except InputError as error:
                self._say(str(error), "error")
            else:
                self._document.edit(tr("Fit the network to the task"), fitted)

    def _use_formula(self) -> None:
        self.set_task(self.formula.task)

    def _turn_to(self, index: int) -> None:
        if task := self._pages[index].task:
            self.set_task(task)
        self._show_page(index)

    def _forget(self) -> None:
        self._shown = self
        self.table.show_task(None, None)
        self.digits.show_task(None, None)

    def _refresh(self) -> None:
        task, probe = self._document.committed.task, self._preview.probe
        prepared = probe.prepared if probe and probe.task == task else None
        index = 0
        match task:
            case FormulaTask():
                self.formula.show_task(task, prepared)
            case PointsTask() | PaintedTask():
                index = 1
                self.points.show_task(task)
            case TableTask():
                index = 2
                self.table.show_task(task, prepared, fits=bool(probe and not probe.misfit))
            case DigitsTask():
                index = DIGITS
                self.digits.show_task(task, prepared)
            case None:
                self.formula.show_task(self.formula.task, None)
        self._show_page(index if task != self._shown else self.tabs.currentIndex())
        self._shown = task

    def _show_page(self, index: int) -> None:
        with QSignalBlocker(self.tabs):
            offer_tab(self.tabs, DIGITS, self.digits.task is not None)
            self.tabs.setCurrentIndex(index)
        for place, page in enumerate(self._pages):
            page.setVisible(place == index)
        preview, task = self._preview, self._document.committed.task
        current = task is not None and self._pages[index].task == task and not preview.loading
        misfit = preview.probe.misfit if current and preview.probe else None
        unpainted = isinstance(task, PaintedTask) and not task.points
        problem = preview.problem if current and not unpainted else None
        holdout = preview.probe.prepared.holdout if current and preview.probe else None
        untested = holdout.description if holdout and holdout.rule is Rule.ALL_SEEN else ""
        warning = self._briefly(misfit) if misfit else untested
        self._say(problem or warning, "error" if problem else "warning")
        self.fit_button.setVisible(misfit is not None)
        self.use_button.setVisible(task is None and index == 0)

    def _briefly(self, misfit: str) -> str:
        probe = self._preview.probe
        if probe is None or any(neuron.formula for neuron in self._document.committed.network.inputs):
            return misfit
        inputs, outputs = input_names(probe.prepared.coder.encoding), probe.prepared.output_names
        if not self._document.committed.is_fresh and self._document.committed.encoding:
            return misfit  # It names the columns that the weights were trained on.
        message = tr(
            "The drawing does not fit this task. Inputs needed: {inputs}. Outputs needed: {outputs}."
        )
        return message.format(inputs=len(inputs), outputs=len(outputs))

    def _say(self, text: str, role: str) -> None:
        set_role(self.problem, role)
        self.problem.setText(text)
        self.problem.setVisible(bool(text))
