"""The picture of the network, painted off screen a few milliseconds at a time.

A small network is done within one frame. A large one takes several, and meanwhile the last finished picture
is shown, shifted and scaled to follow the camera, so the pointer never waits for it.
"""

import time
from collections.abc import Generator
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainter

from neurodraw.gui.canvas.camera import Camera
from neurodraw.gui.canvas.painting import paint_steps
from neurodraw.gui.canvas.picture import Marks, Picture

SLICE_SECONDS = 0.007
GRID = 40


@dataclass(frozen=True)
class Shot:
    picture: Picture
    camera: Camera
    size: QSize
    pixel_ratio: float
    font: QFont
    left_out: frozenset[str]
    """Neurons being dragged. The canvas paints them and their synapses itself, at every frame."""


class Backdrop:
    def __init__(self) -> None:
        self.shot: Shot | None = None
        """What the finished image shows."""
        self.cost = 0.0
        """The seconds that it took."""
        self._image = QImage()
        self._steps: Generator[None, None, None] | None = None
        self._spent = 0.0

    @property
    def busy(self) -> bool:
        return self._steps is not None

    def begin(self, shot: Shot) -> None:
        self.abandon()
        self._steps, self._spent = self._paint(shot), 0.0

    def abandon(self) -> None:
        if self._steps:
            self._steps.close()
        self._steps = None

    def advance(self) -> None:
        start = time.perf_counter()
        for _ in self._steps or ():
            if time.perf_counter() - start > SLICE_SECONDS:
                self._spent += time.perf_counter() - start
                return
        if self._steps:
            self._steps, self.cost = None, self._spent + time.perf_counter() - start

    def show(self, painter: QPainter, camera: Camera) -> None:
        if self.shot:
            area = self.shot.camera.area(QRectF(QPointF(), self._image.deviceIndependentSize()))
            if camera.scale == self.shot.camera.scale:
                painter.drawImage(camera.to_canvas(area.topLeft()), self._image)
            else:
                painter.drawImage(camera.transform.mapRect(area), self._image)

    def _paint(self, shot: Shot) -> Generator[None, None, None]:
        picture, camera = shot.picture, shot.camera
        image = QImage(shot.size * shot.pixel_ratio, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(shot.pixel_ratio)
        image.fill(QColor(picture.colours.canvas))
        area = camera.area(QRectF(QPointF(), shot.size))
        dragged = picture.geometry.neuron_mask(shot.left_out)
        with QPainter(image) as painter:
            _paint_grid(painter, shot, area)
            painter.setFont(shot.font)
            painter.setTransform(camera.transform)
            rest = Marks(~dragged, ~picture.geometry.touching(dragged))
            yield from paint_steps(painter, picture, area, camera.scale, rest)
        self._image, self.shot = image, shot


def _paint_grid(painter: QPainter, shot: Shot, area: QRectF) -> None:
    camera = shot.camera
    step = GRID * 2.0 ** max(0, np.ceil(np.log2(0.6 / camera.scale)))
    xs = np.arange(np.ceil(area.left() / step) * step, area.right(), step) * camera.scale + camera.x
    ys = np.arange(np.ceil(area.top() / step) * step, area.bottom(), step) * camera.scale + camera.y
    ink = QColor(shot.picture.colours.grid)
    dots = [QRectF(x - 1, y - 1, 2, 2) for x in xs.round().tolist() for y in ys.round().tolist()]
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(ink)
    painter.drawRects(dots)
