"""A row of fields for one sample: its inputs, and the targets that the answer is held against."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QBoxLayout, QComboBox, QFrame, QHBoxLayout, QScrollArea, QSizePolicy, QWidget

from neurodraw.core.messages import tr
from neurodraw.core.tasks.model import Column
from neurodraw.core.tasks.typed_numbers import read_number
from neurodraw.gui.fields import Field
from neurodraw.gui.theme import theme
from neurodraw.gui.widgets import Label, shortened

FIELD_WIDTH = 72
SHORT_NAME = 4
"""Longer names stand above their fields."""


class SampleForm(QScrollArea):
    typed = Signal(int, float)
    """A place among the features followed by the targets, and its value; a category is its index."""

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.fields: list[Field | QComboBox] = []
        self._built_for: object = None

    def show_sample(self, features: Sequence[Column], targets: Sequence[Column], values: np.ndarray) -> None:
        if self._built_for != (features, targets, theme.scale):
            self._built_for = features, targets, theme.scale
            self._build(features, targets)
        for field, value in zip(self.fields, values.tolist(), strict=True):
            if isinstance(field, QComboBox):
                field.setCurrentIndex(int(value))
            elif not field.isModified():
                field.show_text(f"{value:.6g}")

    def _build(self, features: Sequence[Column], targets: Sequence[Column]) -> None:
        row, self.fields = QHBoxLayout(content := QWidget()), []
        is_wordy = any(len(column.name) > SHORT_NAME for column in (*features, *targets))
        direction = QBoxLayout.Direction.TopToBottom if is_wordy else QBoxLayout.Direction.LeftToRight
        row.setContentsMargins(4, 2, 4, 2)
        for title, columns in ((tr("Type the inputs:"), features), (tr("and the target:"), targets)):
            row.addWidget(Label(title, "muted"))
            for column in columns:
                self.fields.append(field := self._field(column, len(self.fields)))
                field.setAccessibleName(column.name)
                row.addLayout(pair := QBoxLayout(direction))
                pair.setSpacing(0 if is_wordy else 4)
                pair.addWidget(Label(shortened(column.name, 20)))
                pair.addWidget(field)
            row.addSpacing(8)
        row.addStretch()
        self.setWidget(content)
        self.setFixedHeight(content.sizeHint().height() + self.horizontalScrollBar().sizeHint().height())

    def _field(self, column: Column, place: int) -> Field | QComboBox:
        if column.categories:
            choice = QComboBox()
            choice.addItems([shortened(category, 24) for category in column.categories])
            choice.activated.connect(partial(self.typed.emit, place))
            return choice
        field = Field(lambda text: self.typed.emit(place, read_number(text)))
        field.setFixedWidth(round(FIELD_WIDTH * theme.scale))
        return field
