"""The Search workspace: a form, the buttons that run it, and the results as they come."""

import time
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QProgressBar,
    QSizePolicy,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from neurodraw.core.messages import tr
from neurodraw.core.tasks.model import Task
from neurodraw.gui.dialogs import Button, ask, choose_output, wait_for
from neurodraw.gui.document import Document
from neurodraw.gui.jobs import Job
from neurodraw.gui.preferences import last_folder
from neurodraw.gui.search.form import SearchForm, described
from neurodraw.gui.search.request import Forecast, forecast, snapshots
from neurodraw.gui.search.results import ResultsView
from neurodraw.gui.theme import theme
from neurodraw.gui.training.latest import Latest
from neurodraw.gui.widgets import Banner, Label, button, scrolling

if TYPE_CHECKING:
    from neurodraw.core.search.results import Standings

FORECAST_DELAY_MS = 250
REDRAW_SECONDS = 0.3
FORM_WIDTH = 264
WORTH_A_QUESTION_SECONDS = 60
"""A new search replaces the results of a shorter one unasked."""


class SearchWorkspace(QWidget):
    open_requested = Signal(object)
    """A Project for the editor."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.standings: Standings | None = None
        self._exported: Standings | None = None
        self._searched: Task | None = None
        """The task that the results are for; None for a family."""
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

        self.form, self.results, self.banner = SearchForm(), ResultsView(), Banner()
        self.form.changed.connect(self._outdate_forecast)
        self.form.fields["from_drawing"].clicked.connect(self._admit_drawing)
        self.results.open_requested.connect(self.open_requested)
        document.changed.connect(self._outdate_forecast)
        document.changed.connect(self._label_results)
        QShortcut(QKeySequence("F5"), self, self.start_or_pause)
        self._lay_out()
        self._show_state()

    @property
    def busy(self) -> bool:
        return self._job is not None

    def shut_down(self) -> None:
        """What is done stays saved, so the same search resumes in another window."""
        self._forecast_timer.stop()
        self._forecasts.cancel()
        if self._job:
            self._job.cancel()
        self._job = None

    def start_or_pause(self) -> None:
        if self._job:
            self._job.resume() if self._job.paused else self._job.pause()
        elif not self.unsaved or self.unsaved.seconds < WORTH_A_QUESTION_SECONDS or self.may_discard():
            if self._too_many:
                self.form.fields["anneal"].setChecked(True)
            self._forecast_timer.stop()
            self._forecasts.cancel()
            self.form.remember()
            self.banner.clear()
            self.standings, self._trouble = None, None
            self._exported = None
            self._searched = self.document.committed.task if self.form.request.target == "task" else None
            self._label_results()
            self.results.clear()
            self.progress.setValue(0)
            self.status.setText(tr("Getting ready…"))
            self._job = Job(partial(snapshots, self.form.request, self.document.project), self, heavy=True)
            self._job.progress.connect(self._show_progress)
            self._job.finished.connect(self._finish)
            self._job.failed.connect(self._fail)
            self._job.start()
        self._show_state()

    def stop(self) -> None:
        if self._job:
            self._job.stop()

    def export(self, path: Path) -> bool:
        from neurodraw.core.search.reports import save_results

        standings = self.standings

        def work() -> bool:
            assert standings
            save_results(standings, path)
            return True

        if not wait_for(work, self, tr("Writing the file…"), tell=self.banner.show_error):
            return False
        self._exported = standings
        self.banner.show_message(tr("Saved to {path}.").format(path=path))
        return True

    @property
    def unsaved(self) -> "Standings | None":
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

    def _lay_out(self) -> None:
        self.start_button = button("", self.start_or_pause, primary=True)
        self.start_button.setToolTip("F5")
        self.stop_button = button(tr("Stop"), self.stop, "stop")
        self.export_button = button(tr("Export…"), self._choose_and_export, "export")
        self.status = Label()
        self.status.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.progress = QProgressBar(maximum=1000, textVisible=False)
        self.progress.setFixedSize(220, 6)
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

        right = QVBoxLayout(page := QWidget())
        right.setContentsMargins(0, 0, 0, 0)
        right.setSpacing(0)
        right.addWidget(self.banner)
        right.addWidget(self.results, 1)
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
        self.export_button.setEnabled(bool(self.standings and self.standings.ranking))

    def _admit_drawing(self, checked: bool) -> None:
        if checked:
            self.form.make_room_for(self.document.committed.network)

    def _outdate_forecast(self) -> None:
        self._too_many = False
        if self.isVisible() and not self.busy:
            self.form.show_task(self.document.committed.task)
            self._forecast_timer.start()

    def _ask_forecast(self) -> None:
        self.status.setText(tr("Counting…"))
        self._forecasts.request(partial(forecast, self.form.request, self.document.committed))

    def _show_forecast(self, forecast: Forecast) -> None:
        if self._forecasts.busy or self._forecast_timer.isActive():
            return
        self._too_many = forecast.too_many and self.form.request.target != "thesis"
        self.status.setText(tr("Too many to try them all") if forecast.too_many else forecast.text)
        if self._too_many:
            anneal = partial(self.form.fields["anneal"].setChecked, True)
            self.banner.show_message(forecast.text, (tr("Anneal over structures"), anneal))
        elif forecast.too_many:
            self.banner.show_message(forecast.text)
        else:
            self.banner.clear()

    def _show_refusal(self, message: str) -> None:
        if not self._forecasts.busy:
            self.status.clear()
            self.banner.show_error(message)

    def _show_progress(self, standings: "Standings") -> None:
        self.standings = standings
        self.progress.setValue(round(1000 * standings.fraction))
        message = tr("{stage} · architectures: {count:,}")
        if standings.resumed:
            message = tr("{stage} · architectures: {count:,} · resumed from saved progress")
        self.status.setText(message.format(stage=standings.stage, count=standings.count))
        if standings.trouble and standings.trouble != self._trouble:
            self._trouble = standings.trouble
            self.banner.show_error(standings.trouble)
        # Drawing holds the interpreter's lock, which the workers need too.
        if standings.ranking and time.monotonic() > self._drawn_at + REDRAW_SECONDS:
            self.results.show_standings(standings)
            self._drawn_at = time.monotonic()
            self._show_state()

    def _finish(self) -> None:
        from neurodraw.core.search.reports import duration

        self._end()
        if self.standings and self.standings.complete:
            message = tr("Done in {time} · architectures: {count:,}")
            self.status.setText(
                message.format(time=duration(self.standings.seconds), count=self.standings.count)
            )
        else:
            self.status.setText(tr("Stopped. The same search will go on from here."))

    def _fail(self, message: str) -> None:
        self._end()
        self.status.clear()
        self.banner.show_error(message)
        if not self.standings and not self.form.request.anneal and not self.form.request.scheduler:
            self._ask_forecast()  # It offers annealing, if size was the trouble.

    def _end(self) -> None:
        if self._job:
            self._job.deleteLater()
        self._job = None
        if self.standings and self.standings.ranking:
            self.results.show_standings(self.standings)
        self._show_state()

    def _choose_and_export(self) -> None:
        if path := self._choose_file():
            self.export(path)

    def _choose_file(self) -> Path | None:
        kinds = {tr("With the trained networks (*.json)"): "json", tr("Table (*.csv)"): "csv"}
        return choose_output(self, tr("Export the results"), last_folder() / "search", kinds)

    def _label_results(self) -> None:
        task = self._searched
        self.results.show_origin(None if task in (None, self.document.committed.task) else described(task))
