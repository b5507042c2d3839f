"""A picture with sharp pixels, which can be zoomed and dragged."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame, QSizePolicy

from neurodraw.gui.theme import theme


class Pane(pg.GraphicsView):
    fit_requested = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.view = pg.ViewBox(lockAspect=True, invertY=True, enableMenu=False, defaultPadding=0)
        self.picture = pg.ImageItem(autoDownsample=True)
        self.view.addItem(self.picture)
        self.setCentralItem(self.view)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.fit_requested.connect(self.fit)
        theme.changed.connect(self._restyle)
        self._restyle()

    def show_pixels(self, pixels: np.ndarray | None) -> None:
        if pixels is None:
            self.picture.clear()
        else:
            self.picture.setImage(pixels, levels=(0, 255))

    def fit(self) -> None:
        self.view.enableAutoRange()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.fit_requested.emit()

    def _restyle(self) -> None:
        self.setBackground(theme.colours.canvas)


def mosaic(tiles: np.ndarray, columns: int, gap: int = 0) -> np.ndarray:
    """RGB tiles [tile, y, x, colour] in rows, as one RGBA picture that is clear between them."""
    count, height, width, _ = tiles.shape
    rows = -(-count // columns)
    cells = np.zeros((rows * columns, height + gap, width + gap, 4), np.uint8)
    cells[:count, :height, :width, :3] = tiles
    cells[:count, :height, :width, 3] = 255
    picture = cells.reshape(rows, columns, *cells.shape[1:]).swapaxes(1, 2)
    picture = picture.reshape(rows * (height + gap), columns * (width + gap), 4)
    return picture[: len(picture) - gap, : picture.shape[1] - gap]
