"""The Compress workspace: the race's controls at the left, pictures above, figures below."""

from collections.abc import Iterator

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QPalette, QShortcut
from PySide6.QtWidgets import QHBoxLayout, QTabWidget, QVBoxLayout, QWidget

from neurodraw.core.compression.datasets import pixels_of, sample_photos
from neurodraw.core.compression.methods import METHODS
from neurodraw.core.compression.race import Standings, race
from neurodraw.core.messages import InputError, tr
from neurodraw.gui.compress.comparison import PicturesView
from neurodraw.gui.compress.curves import RaceView
from neurodraw.gui.compress.filters import FiltersView
from neurodraw.gui.compress.models import ModelBar, keep
from neurodraw.gui.compress.race_form import RaceForm
from neurodraw.gui.compress.source import open_source
from neurodraw.gui.compress.table import ResultsTable
from neurodraw.gui.document import Document
from neurodraw.gui.jobs import Job
from neurodraw.gui.theme import theme
from neurodraw.gui.widgets import Banner, Label, ThinProgress, button, scrolling

SIDE_WIDTH = 256


class CompressWorkspace(QWidget):
    open_requested = Signal(object)
    """A Project for the editor."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.standings: Standings | None = None
        self._job: Job | None = None
        self._unkept = False
        self.form = RaceForm()
        self.race_button = button("", self.toggle, primary=True)
        self.progress = ThinProgress()
        self.status = Label(tr("The methods train in turns, each for the same time."), "muted", wrap=True)
        self.banner = Banner()
        self.models = ModelBar()
        self.pictures = PicturesView()
        self.curves, self.table, self.filters = RaceView(), ResultsTable(), FiltersView()
        self.tabs = QTabWidget()
        self._side = QWidget()
        self._lay_out()

        for part in (self.form.images, self.models, self.pictures):
            part.failed.connect(self.banner.show_error)
        self.models.done.connect(self.banner.show_message)
        self.models.chosen.connect(self.pictures.show_model)
        self.models.chosen.connect(self.filters.show_model)
        self.models.picture_requested.connect(self.pictures.add_file)
        self.models.open_requested.connect(self.open_requested)
        QShortcut(QKeySequence("F5"), self, self.toggle)
        theme.changed.connect(self._refresh)
        self.pictures.show_images([pixels_of(sample_photos().pictures[-1])])
        self._refresh()

    @property
    def racing(self) -> bool:
        return bool(self._job and self._job.running)

    @property
    def busy(self) -> bool:
        return self.racing or self.form.images.downloading or self.models.busy

    def toggle(self) -> None:
        if self._job and self.racing:
            self._job.stop()
        else:
            self.start()

    def start(self) -> None:
        source, plan, methods = self.form.images.source, self.form.plan, self.form.chosen_methods

        def work() -> Iterator[Standings]:
            images = open_source(source)
            self.models.image_files = images.files
            yield from race(images, plan, methods)

        if self._job:
            self._job.deleteLater()
        self._job = Job(work, self)
        self._job.progress.connect(self._show_standings)
        self._job.finished.connect(self._finish)
        self._job.failed.connect(self._fail)
        self._job.start()
        self.banner.clear()
        self.progress.setValue(0)
        self.status.setText(tr("Reading the images…"))
        self._refresh()

    def shut_down(self) -> None:
        for job in self.findChildren(Job):
            job.cancel()
        self._keep_models()

    def hand_over(self) -> bool:
        """Whether it can be replaced now."""
        return not self.busy

    def take_over(self, former: "CompressWorkspace") -> None:
        """After a change of language: its choices, results and models."""
        self.form.take_over(former.form)
        if former.standings:
            self._show_standings(former.standings)
            self._unkept = False
            self.status.clear()
        self.models.take_over(former.models)

    def _show_standings(self, standings: Standings) -> None:
        # Until the new race has something to show, the last one stays: the new one may yet fail.
        if not any(lane.curve for lane in standings.lanes):
            return
        before, self.standings = self.standings, standings
        if before is None or before.test_images is not standings.test_images:
            self.models.show_raced({})
            self.pictures.show_images(standings.test_images)
        self._unkept = True
        self.models.show_raced({lane.method: lane.model for lane in standings.lanes})
        self.curves.show_standings(standings)
        self.table.show_standings(standings)
        limit = standings.plan.seconds
        left = sum(limit - lane.seconds for lane in standings.lanes if not lane.stop_reason)
        self.progress.show_share(1 - left / (limit * len(standings.lanes)))
        devices = ", ".join(sorted({lane.device.upper() for lane in standings.lanes}))
        self.status.setText(tr("Training on {device}: {left:.0f} s to go.").format(device=devices, left=left))

    def _finish(self) -> None:
        assert self._job
        if self._job.stopped or not self.standings:
            self.status.setText(tr("Stopped on request."))
        else:
            winner = min(self.standings.lanes, key=lambda lane: lane.results[-1].mse)
            text = tr("Winner of the race: {method}, with MSE {mse:.0f} on the test images.")
            title = tr(METHODS[winner.method].title)
            self.status.setText(text.format(method=title, mse=winner.results[-1].mse))
        self._keep_models()
        self._refresh()

    def _fail(self, message: str) -> None:
        self.status.clear()
        self._keep_models()
        self.banner.show_error(message)
        self._refresh()

    def _keep_models(self) -> None:
        if self._unkept:
            self._unkept = False
            try:
                keep(self.models.raced)
            except InputError as error:
                self.banner.show_error(str(error))

    def _refresh(self) -> None:
        self._side.setFixedWidth(round(SIDE_WIDTH * theme.scale))
        self.form.setEnabled(not self.racing)
        self.progress.setVisible(self.racing)
        self.race_button.setText(tr("Stop") if self.racing else tr("Race"))
        self.race_button.setIcon(theme.icon("stop" if self.racing else "play", "white"))

    def _lay_out(self) -> None:
        self.race_button.setToolTip(QKeySequence("F5").toString(QKeySequence.SequenceFormat.NativeText))
        self.status.setAlignment(Qt.AlignmentFlag.AlignTop)
        controls = QVBoxLayout()
        controls.setContentsMargins(12, 0, 12, 12)
        controls.setSpacing(8)
        for widget in (self.status, self.progress, self.race_button):
            controls.addWidget(widget)
        side = QVBoxLayout(self._side)
        side.setContentsMargins(0, 0, 0, 0)
        side.addWidget(scrolling(self.form), 1)
        side.addLayout(controls)

        self.tabs.addTab(self.curves, tr("Race"))
        self.tabs.addTab(self.table, tr("Table"))
        self.tabs.addTab(self.filters, tr("Filters"))
        main = QVBoxLayout()
        main.setContentsMargins(12, 0, 4, 6)
        main.setSpacing(2)
        main.addWidget(self.models)
        main.addWidget(self.banner)
        main.addWidget(self.pictures, 1)
        main.addWidget(self.tabs, 1)

        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self._side)
        divider = QWidget(autoFillBackground=True, minimumWidth=1, maximumWidth=1)
        divider.setBackgroundRole(QPalette.ColorRole.Mid)
        layout.addWidget(divider)
        layout.addLayout(main, 1)
