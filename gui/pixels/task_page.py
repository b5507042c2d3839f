"""The task panel's page for digits: some of the pictures, and the user's own drawings."""

from collections import Counter
from functools import partial

import numpy as np
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QHBoxLayout, QLabel, QSizePolicy, QVBoxLayout, QWidget

from neurodraw.core.edits.signs import without_signs
from neurodraw.core.messages import tr
from neurodraw.core.tasks.handwriting import SIDE
from neurodraw.core.tasks.model import DigitsTask
from neurodraw.core.tasks.prepare import Prepared
from neurodraw.gui.document import Document
from neurodraw.gui.pixels.images import image_of
from neurodraw.gui.theme import theme
from neurodraw.gui.widgets import Label, icon_button

COLUMNS, ZOOM = 6, 4
FEWEST_ROWS = 4


class DigitsPage(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.task: DigitsTask | None = None
        self._samples = np.zeros((0, SIDE, SIDE))
        self.gallery, self.summary, self.own = QLabel(), Label(role="muted", wrap=True), QWidget()
        layout = self._layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for widget in (self.gallery, self.summary, self.own):
            layout.addWidget(widget)
        theme.changed.connect(self._draw)

    def show_task(self, task: DigitsTask | None, prepared: Prepared | None) -> None:
        if task != self.task:
            self.task = task
            self._list_own()
        if task and prepared:
            data, classes = prepared.data, len(prepared.class_names or ())
            places = np.arange(COLUMNS * max(FEWEST_ROWS, -(-classes // COLUMNS)))
            rows = places % classes * task.count + places // classes % task.count
            self._samples = data.feature_values[rows].reshape(-1, SIDE, SIDE)
            summary = tr("{rows:,} pictures of 8×8 pixels, in {classes} classes. Each pixel is one input.")
            self.summary.setText(summary.format(rows=len(data), classes=classes))
            self._draw()

    def _draw(self) -> None:
        if len(self._samples):
            cells = np.pad(self._samples, ((0, 0), (0, 1), (0, 1))).reshape(-1, COLUMNS, SIDE + 1, SIDE + 1)
            sheet = cells.transpose(0, 2, 1, 3).reshape(-1, COLUMNS * (SIDE + 1))
            self.gallery.setPixmap(QPixmap.fromImage(image_of(sheet, ZOOM)))

    def _list_own(self) -> None:
        self.own.hide()
        self.own.deleteLater()
        self.own = QWidget()
        column = QVBoxLayout(self.own)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        for name, count in Counter(sign.name for sign in (self.task.signs if self.task else ())).items():
            label = Label(tr("Your drawings of {name}: {count}").format(name=name, count=count), wrap=True)
            label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            column.addLayout(row := QHBoxLayout())
            row.addWidget(label, 1)
            row.addWidget(icon_button("trash", tr("Remove these drawings"), partial(self._remove, name)))
        self._layout.addWidget(self.own)

    def _remove(self, name: str) -> None:
        self._document.edit(tr("Remove these drawings"), without_signs(self._document.project, name))
