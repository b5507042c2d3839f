"""The response of the neuron under the pointer, enlarged beside it."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QPen

from neurodraw.gui.canvas import shapes
from neurodraw.gui.canvas.camera import Camera
from neurodraw.gui.canvas.paint_neurons import caption
from neurodraw.gui.canvas.picture import Picture
from neurodraw.gui.theme import theme

DELAY_MS = 250
"""A pointer that only passes, or grabs the neuron, brings up nothing."""
SIDE, PADDING, GAP = 190, 7, 14


class Magnifier(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.source: Callable[[str], QImage | None] = lambda _: None
        """A neuron's whole response, in detail."""
        self._neuron_id: str | None = None
        self._delay = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._delay.timeout.connect(self.changed)

    @property
    def image(self) -> QImage | None:
        return None if self._neuron_id is None or self._delay.isActive() else self.source(self._neuron_id)

    def point_at(self, neuron_id: str | None) -> None:
        if neuron_id != self._neuron_id:
            self._neuron_id = neuron_id
            self._delay.start()
            self.changed.emit()

    def paint(self, painter: QPainter, picture: Picture, camera: Camera, frame: QRectF) -> None:
        neuron = picture.geometry.network.by_id.get(self._neuron_id or "")
        if neuron is None or (image := self.image) is None:
            return
        colours, metrics = picture.colours, QFontMetricsF(painter.font())
        around = camera.transform.mapRect(
            shapes.box(neuron.kind).translated(picture.geometry.centre(neuron.id))
        )
        side = max(SIDE * theme.scale, 1.5 * around.width())
        side = min(side, frame.height() - 4 * PADDING - metrics.height())
        card = QRectF(0, 0, side + 2 * PADDING, side + 2 * PADDING + metrics.height())
        # To the left where there is room: the dot to wire from and the tooltip are on the right.
        left = around.left() - GAP - card.width()
        top = min(around.center().y() - card.height() / 2, frame.bottom() - PADDING - card.height())
        card.moveTo(left if left > frame.left() else around.right() + GAP, max(top, frame.top() + PADDING))
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        painter.setPen(QPen(QColor(colours.accent), 1.5))
        painter.setBrush(QColor(colours.background))
        painter.drawRoundedRect(card, 8, 8)
        painter.drawImage(QRectF(card.left() + PADDING, card.bottom() - PADDING - side, side, side), image)
        painter.setPen(QColor(colours.text))
        title = QRectF(card.left(), card.top(), card.width(), metrics.height() + PADDING)
        painter.drawText(title, Qt.AlignmentFlag.AlignCenter, caption(picture, neuron, metrics))
