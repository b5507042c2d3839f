"""A picture with sharp pixels, which can be zoomed and dragged."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame, QSizePolicy

from neurodraw.gui.theme import theme


class Pane(pg.GraphicsView):
    def __init__(self) -> None:
        super().__init__()
        self.view = pg.ViewBox(lockAspect=True, invertY=True, enableMenu=False, defaultPadding=0)
        self.picture = pg.ImageItem(autoDownsample=True)
        self.view.addItem(self.picture)
        self.setCentralItem(self.view)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.fellows = [self]
        """The panes that zoom with this one. pyqtgraph's own links lose the range when a window resizes."""
        self.view.sigRangeChangedManually.connect(self._lead)
        theme.changed.connect(self._restyle)
        self._restyle()

    def show_pixels(self, pixels: np.ndarray | None) -> None:
        if pixels is None:
            self.picture.clear()
        else:
            self.picture.setImage(pixels, levels=(0, 255))

    def fit(self) -> None:
        whole = self.fellows[0].picture.boundingRect()
        for pane in self.fellows:
            pane.view.setRange(whole)

    def _lead(self) -> None:
        for pane in self.fellows:
            if pane is not self:
                pane.view.setRange(self.view.viewRect())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.fit()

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
