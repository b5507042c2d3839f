"""Choosing the images to train on, and downloading the two public sets."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QVBoxLayout, QWidget

from neurodraw.core.compression.datasets import ImageSet, open_images, sample_photos
from neurodraw.core.compression.download import ARCHIVES, Archive, download
from neurodraw.core.messages import InputError, tr
from neurodraw.gui.compress import dialogs
from neurodraw.gui.dialogs import choose_folder
from neurodraw.gui.jobs import Job
from neurodraw.gui.preferences import last_folder
from neurodraw.gui.widgets import Label, ThinProgress, button, plain_tooltip

Source = Path | Archive | None
"""None stands for the sample photographs."""

PAPER_BITS = {"CIFAR-10": 24, "STL-10": 12}


def open_source(source: Source) -> ImageSet:
    if isinstance(source, Archive):
        if not source.is_here:
            raise InputError(tr("Download {name} first, or choose other images.").format(name=source.name))
        return open_images(source.folder)
    return sample_photos() if source is None else open_images(source)


class SourceBox(QWidget):
    failed = Signal(str)
    bits_suggested = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._sources: list[Source] = [None, *ARCHIVES.values()]
        self._chosen = 0
        self._job: Job | None = None
        self.choice = QComboBox(
            sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.choice.setAccessibleName(tr("Images"))
        self.choice.addItems([tr("Sample photographs"), *ARCHIVES, tr("A folder…"), tr("A file…")])
        self.choice.activated.connect(self._choose)
        self.note = Label(role="muted", wrap=True)
        self.download_button = button("", self._toggle_download)
        self.progress = ThinProgress()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for widget in (self.choice, self.note, self.download_button, self.progress):
            layout.addWidget(widget)
        self._refresh()

    @property
    def source(self) -> Source:
        return self._sources[self._chosen]

    @property
    def downloading(self) -> bool:
        return bool(self._job and self._job.running)

    def use_path(self, path: Path) -> None:
        if path not in self._sources:
            self.choice.insertItem(len(self._sources), path.name or str(path))
            self._sources.append(path)
        self._chosen = self._sources.index(path)
        self._refresh()

    def take_over(self, former: "SourceBox") -> None:
        for source in former._sources:
            if isinstance(source, Path):
                self.use_path(source)
        self._chosen = former._chosen
        self._refresh()

    def cancel_download(self) -> None:
        if self._job:
            self._job.cancel()
        self._refresh()

    def _choose(self, index: int) -> None:
        path = None
        if index < len(self._sources):
            self._chosen = index
        elif index == len(self._sources):
            path = choose_folder(self, tr("A folder of images"), last_folder())
        else:
            kinds = f"{tr('Images and data sets')} ({dialogs.IMAGE_PATTERNS} *.bin)"
            path = dialogs.choose_file(self, tr("An image or a data set"), kinds)
        if path:
            self.use_path(path)
        elif index == self._chosen and isinstance(self.source, Archive):
            self.bits_suggested.emit(PAPER_BITS[self.source.name])
        self._refresh()

    def _toggle_download(self) -> None:
        archive = self.source
        if self.downloading:
            self.cancel_download()
        elif isinstance(archive, Archive):
            self._job = Job(lambda: download(archive), self)
            self._job.progress.connect(self._show_progress)
            self._job.finished.connect(self._refresh)
            self._job.failed.connect(self._refresh)
            self._job.failed.connect(self.failed)
            self.progress.setValue(0)
            self._job.start()
            self._refresh()

    def _show_progress(self, progress: tuple[int, int]) -> None:
        done, total = progress
        self.progress.show_share(done / total)
        text = tr("{done} of {total} MB") if done < total else tr("Checking and unpacking…")
        self.note.setText(text.format(done=done // 10**6, total=total // 10**6))

    def _refresh(self) -> None:
        source = self.source
        missing = isinstance(source, Archive) and not source.is_here
        self.choice.setCurrentIndex(self._chosen)
        self.choice.setEnabled(not self.downloading)
        self.choice.setToolTip(plain_tooltip(str(source)) if isinstance(source, Path) else "")
        self.progress.setVisible(self.downloading)
        self.download_button.setVisible(missing)
        note = tr("Some are held back, and all figures come from those.")
        if isinstance(source, Archive) and missing:
            start = tr("Download ({size} MB)").format(size=source.megabytes)
            self.download_button.setText(tr("Cancel") if self.downloading else start)
            self.download_button.setToolTip(plain_tooltip(source.url))
            note = tr("One of the paper's two sets. It is not on this computer yet.")
        self.note.setText(note)
