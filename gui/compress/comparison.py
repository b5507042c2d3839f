"""Original, reconstruction and difference, under one zoom."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from pathlib import Path

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QSizePolicy, QWidget

from neurodraw.core.compression.backend import Backend
from neurodraw.core.compression.codec import round_trip
from neurodraw.core.compression.datasets import fingerprint, middle
from neurodraw.core.compression.images import read_image
from neurodraw.core.compression.measures import psnr, squared_errors
from neurodraw.core.compression.model_file import Model
from neurodraw.core.messages import tr
from neurodraw.gui.compress.pane import Pane, mosaic
from neurodraw.gui.jobs import Job, run_in_background
from neurodraw.gui.widgets import Label, icon_button, plain_tooltip

MOST_PIXELS = 1 << 20
DIFFERENCE_GAIN = 2


@dataclass(frozen=True, eq=False)
class Page:
    """One image, or several small ones side by side, each coded on its own."""

    images: np.ndarray
    columns: int
    fingerprints: frozenset[bytes]

    def picture(self, images: np.ndarray) -> np.ndarray:
        return mosaic(images, self.columns, gap=1 if len(images) > 1 else 0)


def pages_of(images: Sequence[np.ndarray]) -> list[Page]:
    pages = []
    for (_, width, _), alike in groupby(images, np.shape):
        columns = min(max(300 // width, 1), 6)
        while some := list(islice(alike, columns * max(1, 2 * columns // 3))):
            shown = np.stack([middle(image, MOST_PIXELS) for image in some])
            pages.append(Page(shown, min(columns, len(some)), frozenset(map(fingerprint, some))))
    return pages


class PicturesView(QWidget):
    failed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._pages: list[Page] = []
        self._number = 0
        self._model: Model | None = None
        self._job: Job | None = None
        self._decoded_for: tuple[Model, Page] | None = None
        self.panes = self.original, self.decoded, self.difference = Pane(), Pane(), Pane()
        self.figures, self.count = Label(role="muted"), Label(role="muted")
        self.figures.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.previous = icon_button("chevron-left", tr("Previous picture"), self._show_previous)
        self.next = icon_button("chevron-right", tr("Next picture"), self._show_next)
        fit = icon_button("fit", tr("Show the whole picture"), self.original.fit)

        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 8, 6)
        grid.setVerticalSpacing(2)
        grid.setRowStretch(1, 1)
        headings = [QHBoxLayout() for _ in self.panes]
        titles = tr("Original"), tr("Decoded"), tr("Difference ×{gain}").format(gain=DIFFERENCE_GAIN)
        for column, (heading, title, pane) in enumerate(zip(headings, titles, self.panes, strict=True)):
            heading.setSpacing(8)
            heading.addWidget(Label(title, "heading"))
            grid.addLayout(heading, 0, column)
            grid.addWidget(pane, 1, column)
            grid.setColumnStretch(column, 1)
            pane.fellows = list(self.panes)
            pane.setToolTip(plain_tooltip(tr("Scroll to zoom, drag to move, double-click to see all.")))
        headings[0].addStretch()
        for widget in (self.previous, self.count, self.next):
            headings[0].addWidget(widget)
        headings[1].addWidget(self.figures, 1)
        headings[2].addStretch()
        headings[2].addWidget(fit)

    @property
    def working(self) -> bool:
        return bool(self._job and self._job.running)

    def show_images(self, images: Sequence[np.ndarray]) -> None:
        self._pages = pages_of(images)
        self._turn_to(0)

    def add_file(self, path: Path) -> None:
        run_in_background(self, lambda: pages_of([read_image(path)]), self._add_pages, self.failed)

    def show_model(self, model: Model | None) -> None:
        self._model = model
        if model is None:
            self._clear()
        self._decode()

    def _add_pages(self, pages: list[Page]) -> None:
        self._pages += pages
        self._turn_to(len(self._pages) - 1)

    def _show_previous(self) -> None:
        self._turn_to(self._number - 1)

    def _show_next(self) -> None:
        self._turn_to(self._number + 1)

    def _turn_to(self, number: int) -> None:
        self._number = number % len(self._pages)
        page = self._pages[self._number]
        self.count.setText(f"{self._number + 1} / {len(self._pages)}")
        for widget in (self.previous, self.count, self.next):
            widget.setVisible(len(self._pages) > 1)
        self.original.show_pixels(page.picture(page.images))
        self._clear()
        self.original.fit()
        self._decode()

    def _clear(self) -> None:
        self.decoded.show_pixels(None)
        self.difference.show_pixels(None)
        self.figures.setText("" if self._model else tr("press Race to train a model"))
        self._decoded_for = None

    def _decode(self) -> None:
        """One job at a time; when it ends, the newest model and page get the next."""
        if self.working or not self._model or not self._pages:
            return
        model, page = self._model, self._pages[self._number]
        if self._decoded_for == (model, page):
            return
        if self._job:
            self._job.deleteLater()
        self._job = Job(lambda: (model, page, round_trip(model, page.images, Backend())), self)
        self._job.finished.connect(self._show_decoded)
        self._job.failed.connect(self.failed)
        self._job.start()

    def _show_decoded(self, result: tuple[Model, Page, np.ndarray]) -> None:
        model, page, decoded = result
        if self._model and page is self._pages[self._number]:
            self._decoded_for = model, page
            difference = 128 + DIFFERENCE_GAIN * np.subtract(decoded, page.images, dtype=np.int16)
            self.decoded.show_pixels(page.picture(decoded))
            self.difference.show_pixels(page.picture(difference.clip(0, 255)))
            errors = squared_errors(page.images, decoded)
            text = tr("MSE {mse:.0f} · PSNR {psnr:.1f} dB").format(
                mse=errors.mean(), psnr=psnr(errors).mean()
            )
            self.figures.setText(
                tr("it was trained on this") if page.fingerprints & model.fingerprints else text
            )
        self._decode()
