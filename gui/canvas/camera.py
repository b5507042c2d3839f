"""Which part of the drawing the canvas shows."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QTransform

LEAST_SCALE = 1e-6
MOST_SCALE = 5.0


@dataclass(frozen=True)
class Camera:
    scale: float = 1.0
    x: float = 0.0
    y: float = 0.0
    """Where the drawing's origin is on the canvas."""

    @staticmethod
    def fitting(drawing: QRectF, frame: QRectF, most: float) -> "Camera":
        scale = max(
            LEAST_SCALE, min(most, frame.width() / drawing.width(), frame.height() / drawing.height())
        )
        origin = frame.center() - drawing.center() * scale
        return Camera(scale, origin.x(), origin.y())

    @property
    def transform(self) -> QTransform:
        return QTransform(self.scale, 0, 0, self.scale, self.x, self.y)

    def to_drawing(self, point: QPointF) -> QPointF:
        return (point - QPointF(self.x, self.y)) / self.scale

    def to_canvas(self, point: QPointF) -> QPointF:
        return point * self.scale + QPointF(self.x, self.y)

    def area(self, frame: QRectF) -> QRectF:
        return QRectF(self.to_drawing(frame.topLeft()), self.to_drawing(frame.bottomRight()))

    def panned(self, by: QPointF) -> "Camera":
        return Camera(self.scale, self.x + by.x(), self.y + by.y())

    def zoomed(self, factor: float, about: QPointF) -> "Camera":
        scale = min(max(self.scale * factor, LEAST_SCALE), MOST_SCALE)
        origin = about - self.to_drawing(about) * scale
        return Camera(scale, origin.x(), origin.y())
