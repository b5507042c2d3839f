"""What a model has learnt, as small pictures."""

import math

import numpy as np
from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from neurodraw.core.compression.machines import Cascade
from neurodraw.core.compression.model_file import Model
from neurodraw.core.messages import tr
from neurodraw.gui.compress.pane import Pane, mosaic
from neurodraw.gui.widgets import Label

MOST_SHOWN = 320
ASPECT = 5
"""About the pane's width over its height."""


class FiltersView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.note = Label(role="muted")
        self.note.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.pane = Pane()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 8, 8, 0)
        layout.addWidget(self.note)
        layout.addWidget(self.pane, 1)
        self.show_model(None)

    def show_model(self, model: Model | None) -> None:
        if model is None:
            self.note.setText(tr("The filters appear here as a model learns."))
            self.pane.show_pixels(None)
            return
        filters = model.coder.filters()
        shown = filters[:MOST_SHOWN]
        if isinstance(model.coder, Cascade):
            note = tr("What each hidden unit adds to a patch, at full contrast. Grey adds nothing.")
            shown = shown * 127 / np.maximum(np.abs(shown).max(axis=1, keepdims=True), 1e-6)
        else:
            note = tr(
                "Codewords of the first stage, {shown} of {count}: what each adds to a predicted patch."
            )
        self.note.setText(note.format(shown=len(shown), count=len(filters)))
        tiles = (128 + shown).clip(0, 255).astype(np.uint8).reshape(-1, model.patch, model.patch, 3)
        rows = max(1, round(math.sqrt(len(tiles) / ASPECT)))
        before, picture = self.pane.picture.image, mosaic(tiles, -(-len(tiles) // rows), gap=1)
        self.pane.show_pixels(picture)
        if np.shape(before) != picture.shape:
            self.pane.fit()
