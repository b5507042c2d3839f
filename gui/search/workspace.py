"""The Search workspace: a form, the buttons that run it, and the results as they come."""

import time
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace
from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QSizePolicy,
    QSplitter,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from neurodraw.core.messages import tr
from neurodraw.core.project import Project
from neurodraw.core.search.figures import duration
from neurodraw.core.search.request import Forecast, Request, forecast, snapshots
from neurodraw.core.tasks.model import Task
from neurodraw.gui.dialogs import Button, ask, choose_output, wait_for
from neurodraw.gui.document import Document
from neurodraw.gui.jobs import Job
from neurodraw.gui.latest import Latest
from neurodraw.gui.preferences import last_folder
from neurodraw.gui.search.form import SearchForm, described
from neurodraw.gui.search.ranking import RankingView
from neurodraw.gui.search.welcome import Welcome
from neurodraw.gui.theme import theme
from neurodraw.gui.widgets import Banner, Label, ThinProgress, button, scrolling

if TYPE_CHECKING:
    from neurodraw.gui.search.designs import DesignsView

FORECAST_DELAY_MS = 250
REDRAW_SECONDS = 0.3
FORM_WIDTH = 264
WORTH_A_QUESTION_SECONDS = 60
"""A new search replaces the results of a shorter one unasked."""


class SearchWorkspace(QWidget):
    open_requested = Signal(object)
    """A Project for the editor."""
    table_requested = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.standings: Any = None
        """The newest snapshot: a Front if the network was designed, or else Standings."""
        self.run = object()
        """The same for every snapshot of one search."""
        self._exported: object = None
        self._asked = Request()
        self._searched: Task | None = None
        """The task that the results are for; None for a family."""
        self._opened: list[Task | None] = []
        """The tasks of the results that were opened. They lack the columns that a design left out."""
        self._job: Job | None = None
        self._drawn_at = 0.0
        self._too_many = False
        """The forecast for the form as it stands says so."""
        self._trouble: str | None = None
        self._forecasts = Latest(self)
        self._forecasts.done.connect(self._show_forecast)
        self._forecasts.failed.connect(self._show_refusal)
        self._forecast_timer = QTimer(self, singleShot=True, interval=FORECAST_DELAY_MS)
        self._forecast_timer.timeout.connect(self._ask_forecast)

        self.form, self.banner, self.origin = SearchForm(), Banner(), Label(role="warning", wrap=True)
        self.welcome, self.results = Welcome(), RankingView()
        self.welcome.table_requested.connect(self.table_requested)
        self.form.changed.connect(self._outdate_forecast)
        self.form.fields["from_drawing"].clicked.connect(self._admit_drawing)
        self.results.open_requested.connect(self._open)
        document.changed.connect(self._outdate_forecast)
        document.changed.connect(self._label_results)
        QShortcut(QKeySequence("F5"), self, self.start_or_pause)
        self._lay_out()
        self._show_state()

    @cached_property
    def designs(self) -> "DesignsView":
        """Made for the first front, when a worker has loaded numba."""
        from neurodraw.gui.search.designs import DesignsView

        view = DesignsView()
        view.open_requested.connect(self._open)
        self.pages.addWidget(view)
        return view

    @property
    def busy(self) -> bool:
        return self._job is not None

    @property
    def task(self) -> Task | None:
        """The document's; but while that is a result's own, the one that was searched, with every column."""
        task = self.document.committed.task
        return self._searched if self._searched and task in self._opened else task

    @property
    def winner(self) -> Project | None:
        if not self._has_entries:
            return None
        best = self.standings.winner if self._asked.designs else self.standings.ranking.winner
        return best.project if best else None

    @property
    def is_current(self) -> bool:
        """The results are for the task that is open."""
        return self._searched is not None and self._searched == self.task

    def design(self) -> None:
        """With no limits: those in the form may have been meant for another task."""
        if not self.busy:
            self.form.choose_mode("design")
            self.form.lift_limits()
            self.form.show_task(self.task)
            self.start_or_pause()

    def shut_down(self) -> None:
        """What is done stays saved, so the same search resumes in another window."""
        self._forecast_timer.stop()
        self._forecasts.cancel()
        if self._job:
            self._job.cancel()
        self._job = None

    def hand_over(self) -> bool:
        """Get ready to be replaced, and say whether that can be done now."""
        self.form.remember()
        return True

    def take_over(self, former: "SearchWorkspace") -> None:
        """After a change of language: its results, and its search if that is still running."""
        self.standings, self.run, self._asked = former.standings, former.run, former._asked
        self._searched, self._opened = former._searched, former._opened
        if job := former._job:
            former._job = None
            for signal in (job.progress, job.finished, job.failed):
                signal.disconnect()
            job.setParent(self)
            self._follow(job)
        elif self.standings and self._asked.designs:
            self.standings = self.standings.reworded()
        self._exported = self.standings if former._exported is former.standings else None
        self._label_results()
        if self._has_entries:
            self._show_results()
        self._show_state()

    def start_or_pause(self) -> None:
        if self._job:
            self._job.resume() if self._job.paused else self._job.pause()
        elif not self.unsaved or self._seconds < WORTH_A_QUESTION_SECONDS or self.may_discard():
            self._start()
        self._show_state()

    def stop(self) -> None:
        if self._job:
            self._job.stop()

    def export(self, path: Path) -> bool:
        from neurodraw.core.search.reports import save_results

        standings = self.standings

        def work() -> bool:
            save_results(standings, path)
            return True

        if not wait_for(work, self, tr("Writing the file…"), tell=self.banner.show_error):
            return False
        self._exported = standings
        self.banner.show_message(tr("Saved to {path}.").format(path=path))
        return True

    @property
    def unsaved(self) -> Any:
        """Results that no file holds. Those of an unfinished search come back when it is resumed."""
        standings = self.standings
        return standings if standings and standings.complete and standings is not self._exported else None

    def may_discard(self) -> bool:
        if not self.unsaved:
            return True
        question = tr("Save the results of the search?")
        answer = ask(self, question, Button.Save | Button.Discard | Button.Cancel, Button.Save)
        if answer == Button.Save:
            return (path := self._choose_file()) is not None and self.export(path)
        return answer == Button.Discard

    def showEvent(self, event: QShowEvent) -> None:
        self._outdate_forecast()

    @property
    def _has_entries(self) -> bool:
        return bool(self.standings and (self._asked.designs or self.standings.ranking))

    @property
    def _seconds(self) -> float:
        return float(self._asked.design_seconds if self._asked.designs else self.standings.seconds)

    @property
    def _project(self) -> Project:
        project = self.document.project
        return replace(project, task=self.task) if self.form.request.designs else project

    def _start(self) -> None:
        if self._too_many:
            self.form.choose_mode("anneal")
        self._forecast_timer.stop()
        self._forecasts.cancel()
        self.form.remember()
        self.banner.clear()
        self._asked, project = self.form.request, self._project
        self.run = object()
        self.standings = self._trouble = self._exported = None
        if (task := project.task if self._asked.is_for_task else None) != self._searched:
            self._searched, self._opened = task, []
        self._label_results()
        self.results.clear()
        self.pages.setCurrentWidget(self.welcome)
        self.progress.setValue(0)
        self.status.setText(tr("Getting ready…"))
        self._follow(job := Job(partial(snapshots, self._asked, project), self, heavy=True))
        job.start()

    def _follow(self, job: Job) -> None:
        self._job = job
        job.progress.connect(self._show_progress)
        job.finished.connect(self._finish)
        job.failed.connect(self._fail)

    def _open(self, project: Project) -> None:
        if self._asked.designs:
            self._opened.append(project.task)
        self.open_requested.emit(project)

    def _lay_out(self) -> None:
        self.start_button = button("", self.start_or_pause, primary=True)
        self.start_button.setToolTip("F5")
        self.stop_button = button(tr("Stop"), self.stop, "stop")
        self.export_button = button(tr("Export…"), self._choose_and_export, "export")
        self.status = Label()
        self.status.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.progress = ThinProgress()
        self.progress.setFixedWidth(220)
        bar = QFrame()
        bar.setProperty("role", "bar")
        row = QHBoxLayout(bar)
        row.setContentsMargins(12, 6, 12, 6)
        row.addWidget(self.start_button)
        row.addWidget(self.stop_button)
        row.addSpacing(8)
        row.addWidget(self.status, 1)
        row.addWidget(self.progress)
        row.addSpacing(8)
        row.addWidget(self.export_button)

        self.origin.setContentsMargins(12, 8, 12, 8)
        self.origin.hide()
        self.pages = QStackedWidget()
        for view in (self.welcome, self.results):
            self.pages.addWidget(view)
        right = QVBoxLayout(page := QWidget())
        right.setContentsMargins(0, 0, 0, 0)
        right.setSpacing(0)
        right.addWidget(self.banner)
        right.addWidget(self.origin)
        right.addWidget(self.pages, 1)
        splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
        splitter.addWidget(scrolling(self.form))
        splitter.addWidget(page)
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([FORM_WIDTH, 1280 - FORM_WIDTH])
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(bar)
        column.addWidget(splitter, 1)

    def _show_state(self) -> None:
        job = self._job
        text, icon = (
            (tr("Search"), "search")
            if not job
            else (tr("Resume"), "play")
            if job.paused
            else (tr("Pause"), "pause")
        )
        self.start_button.setText(text)
        self.start_button.setIcon(theme.icon(icon, "white"))
        self.stop_button.setEnabled(self.busy)
        self.progress.setVisible(self.busy)
        self.form.setEnabled(not self.busy)
        self.export_button.setEnabled(self._has_entries)
        self.welcome.show_state(self.form.request.designs, self.busy)

    def _admit_drawing(self, checked: bool) -> None:
        if checked:
            self.form.make_room_for(self.document.committed.network)

    def _outdate_forecast(self) -> None:
        self._too_many = False
        if self.isVisible() and not self.busy:
            self.form.show_task(self._project.task)
            self._show_state()
            self._forecast_timer.start()

    def _ask_forecast(self) -> None:
        if not self.form.request.designs:
            self.status.setText(tr("Counting…"))
        self._forecasts.request(partial(forecast, self.form.request, self._project))

    def _show_forecast(self, forecast: Forecast) -> None:
        if self._forecasts.busy or self._forecast_timer.isActive():
            return
        self._too_many = forecast.too_many and self.form.request.target != "thesis"
        self.status.setText(tr("Too many to try them all") if forecast.too_many else forecast.text)
        if self._too_many:
            anneal = partial(self.form.choose_mode, "anneal")
            self.banner.show_message(forecast.text, (tr("Anneal over structures"), anneal))
        elif forecast.too_many:
            self.banner.show_message(forecast.text)
        else:
            self.banner.clear()

    def _show_refusal(self, message: str) -> None:
        if not self._forecasts.busy:
            self.status.clear()
            self.banner.show_error(message)

    def _show_progress(self, standings: Any) -> None:
        self.standings = standings
        self.progress.show_share(standings.fraction)
        parts = [standings.stage, self._tally]
        self.status.setText(" · ".join(parts + [tr("resumed from saved progress")] * standings.resumed))
        if standings.trouble and standings.trouble != self._trouble:
            self._trouble = standings.trouble
            self.banner.show_error(standings.trouble)
        # Drawing holds the interpreter's lock, which the workers need too.
        if self._has_entries and time.monotonic() > self._drawn_at + REDRAW_SECONDS:
            self._show_results()
            self._drawn_at = time.monotonic()
            self._show_state()

    @property
    def _tally(self) -> str:
        message = tr("networks tried: {count:,}") if self._asked.designs else tr("architectures: {count:,}")
        return message.format(count=self.standings.count)

    def _show_results(self) -> None:
        if self._asked.designs:
            self.designs.show_front(self.standings)
        else:
            self.results.show_standings(self.standings)
        self.pages.setCurrentWidget(self.designs if self._asked.designs else self.results)

    def _finish(self) -> None:
        self._end()
        if self.standings and self.standings.complete:
            done = tr("Done") if self._asked.designs else tr("Done in {time}")
            self.status.setText(f"{done.format(time=duration(self._seconds))} · {self._tally}")
        else:
            self.status.setText(tr("Stopped. The same search will go on from here."))

    def _fail(self, message: str) -> None:
        self._end()
        self.status.clear()
        self.banner.show_error(message)
        if not self.standings and self._asked.mode == "every" and not self._asked.scheduler:
            self._ask_forecast()  # It offers annealing, if size was the trouble.

    def _end(self) -> None:
        if self._job:
            self._job.deleteLater()
        self._job = None
        if self._has_entries:
            self._show_results()
        self._show_state()

    def _choose_and_export(self) -> None:
        if path := self._choose_file():
            self.export(path)

    def _choose_file(self) -> Path | None:
        kinds = {tr("With the trained networks (*.json)"): "json", tr("Table (*.csv)"): "csv"}
        return choose_output(self, tr("Export the results"), last_folder() / "search", kinds)

    def _label_results(self) -> None:
        message = tr("These results are for an earlier task ({task}), not for the one that is open now.")
        self.origin.setText(message.format(task=described(self._searched)))
        self.origin.setVisible(self._searched is not None and not self.is_current)
