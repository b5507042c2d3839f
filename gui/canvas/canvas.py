"""The canvas as an editor: it turns the pointer into gestures and shows what a click would do."""

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QHelpEvent,
    QInputDevice,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QWheelEvent,
)
from PySide6.QtWidgets import QToolTip

from neurodraw.core.messages import tr
from neurodraw.core.network.editing import Ends
from neurodraw.gui.canvas import gestures, keyboard, shapes
from neurodraw.gui.canvas.editable_view import PLACES, REACH, EditableView
from neurodraw.gui.canvas.magnifier import Magnifier
from neurodraw.gui.canvas.paint_neurons import round_pen, set_font
from neurodraw.gui.canvas.picture import Picture
from neurodraw.gui.canvas.view import FIT_MARGINS
from neurodraw.gui.document import Document
from neurodraw.gui.theme import theme
from neurodraw.gui.widgets import plain_tooltip

EXTEND = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier

PORT_REACH = 11
"""In pixels: how near the pointer must come to a port."""


class Canvas(EditableView):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.pointer: QPointF | None = None
        """In the drawing's coordinates, while it is over the canvas."""
        self._gesture: gestures.Gesture | None = None
        self._pressed_at = QPointF()
        self._hover: tuple[str | None, Ends | None] = None, None
        self.magnifier = Magnifier(self)
        self.magnifier.changed.connect(self.update)
        self.commands.rearranged.connect(self.fit)
        self.commands.pushed.connect(self.reveal)
        self.commands.marked.connect(self.refresh)
        self.scene.lit_up.connect(self._make_room_for_answers)
        document.changed.connect(self._drop_stale_gesture)
        document.replaced.connect(self._put_tool_down)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(tr("Network drawing"))

    def cancel_gesture(self) -> bool:
        gesture, self._gesture = self._gesture, None
        if gesture:
            gesture.tidy_up()
            self.update()
        return gesture is not None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.cancel_gesture():
            return
        self.hold_still()
        self.magnifier.point_at(None)
        self._pressed_at = event.position()
        self._gesture = self._gesture_for(event, self.camera.to_drawing(event.position()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pointer = self.camera.to_drawing(event.position())
        if gesture := self._gesture:
            gesture.point = self.pointer
            gesture.dragging |= (event.position() - self._pressed_at).manhattanLength() > REACH
            if gesture.dragging:
                gesture.drag()
            self.update()
        else:
            self._track(self.pointer)
            neuron_id, on_port = self._under(self.pointer)
            self.magnifier.point_at(neuron_id if self.tool == "select" and not on_port else None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if gesture := self._gesture:
            self.cancel_gesture()
            gesture.drop() if gesture.dragging else gesture.click()
            self._track(self.camera.to_drawing(event.position()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point = self.camera.to_drawing(event.position())
        if event.button() != Qt.MouseButton.LeftButton or self.tool != "select" or event.modifiers() & EXTEND:
            self.mousePressEvent(event)
        elif self.neuron_at(point) is not None or self.synapse_at(point):
            self.edit_requested.emit()
        else:
            self.place(point)

    def leaveEvent(self, event: QEvent) -> None:
        self.pointer, self._hover = None, (None, None)
        self.magnifier.point_at(None)
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """A wheel zooms and two fingers pan; with Ctrl both zoom, which is also how Windows sends a pinch."""
        fingers = event.phase() != Qt.ScrollPhase.NoScrollPhase or event.angleDelta().x() != 0
        fingers |= event.deviceType() == QInputDevice.DeviceType.TouchPad
        if fingers and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            by = event.angleDelta() / 2 if event.pixelDelta().isNull() else event.pixelDelta()
            self.look(self.camera.panned(QPointF(by)))
        else:
            self.zoom(1.0015 ** event.angleDelta().y(), event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        cancelled = event.key() == Qt.Key.Key_Escape and self.cancel_gesture()
        if not (cancelled or keyboard.handle(self, event)):
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        # The right button is handled on release, since a drag with it pans.
        if event.reason() == QContextMenuEvent.Reason.Keyboard:
            self.menu_requested.emit(event.globalPos())

    def event(self, event: QEvent) -> bool:
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self.zoom(1 + event.value(), event.position())
        elif isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            text = self.describe(self.camera.to_drawing(QPointF(event.pos())))
            QToolTip.showText(event.globalPos(), text and plain_tooltip(text), self)
        else:
            return super().event(event)
        return True

    def describe(self, point: QPointF) -> str:
        network = self.document.network
        if (neuron_id := self.neuron_at(point)) is not None:
            neuron = network.by_id[neuron_id]
            name, value, text = neuron.name, neuron.bias, tr("bias {value:.6g}")
        elif ends := self.synapse_at(point):
            value = next(synapse.weight for synapse in network.synapses if synapse.ends == ends)
            name, text = " → ".join(network.by_id[i].name for i in ends), tr("weight {value:.6g}")
        else:
            return ""
        if (lighting := self.scene.lighting) and neuron_id is not None and neuron_id in lighting.values:
            name += "\n" + tr("value {value:.6g}").format(value=lighting.values[neuron_id])
        return name if value is None else f"{name}\n{text.format(value=value)}"

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            if self._hover[0] is not None:
                self.magnifier.paint(painter, self.scene.picture, self.camera, QRectF(self.rect()))
            if lighting := self.scene.lighting:
                set_font(painter, round(11 * theme.scale), 1)
                painter.setPen(QColor(theme.colours.muted))
                corner = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom
                flags = corner | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(10, 0, -10, -2), flags, lighting.caption)

    def paint_overlay(self, painter: QPainter, picture: Picture) -> None:
        geometry, accent = picture.geometry, picture.colours.accent
        marked = geometry.neuron_mask(self.commands.sources)
        for source in geometry.ids(marked & geometry.neurons_in(self.in_view)):
            self._paint_port(painter, geometry.port(source))
        if self._gesture:
            if self._gesture.dragging:
                self._gesture.paint(painter, picture)
            return
        neuron_id, ends = self._hover
        if neuron_id is not None:
            kind = geometry.network.by_id[neuron_id].kind
            outline = shapes.outline(kind).translated(geometry.centre(neuron_id))
            painter.strokePath(outline, round_pen(QColor(accent), 2))
            if kind != "output" and self.has_ports:
                self._paint_port(painter, geometry.port(neuron_id))
        elif self.tool in PLACES and self.pointer is not None:
            self.paint_ghost(painter, PLACES[self.tool], self.snapped(self.pointer)[0])
        if ends and self.tool in ("select", "hidden"):
            self.paint_glow(painter, ends)

    def _paint_port(self, painter: QPainter, port: QPointF) -> None:
        radius = 6 / min(max(self.camera.scale, 0.4), 1)
        painter.setPen(QPen(QColor(theme.colours.background), radius / 3))
        painter.setBrush(QColor(theme.colours.accent))
        painter.drawEllipse(port, radius, radius)

    def _under(self, point: QPointF) -> tuple[str | None, bool]:
        """The neuron there, and whether the point is on its port."""
        geometry, reach = self.scene.geometry, PORT_REACH / min(self.camera.scale, 1) ** 0.5
        near = geometry.neuron_at(point, reach) if self.has_ports else None
        if near is not None and QLineF(point, geometry.port(near)).length() <= reach:
            return near, geometry.network.by_id[near].kind != "output"
        return self.neuron_at(point), False

    def _gesture_for(self, event: QMouseEvent, point: QPointF) -> gestures.Gesture:
        neuron_id, on_port = self._under(point)
        extend = bool(event.modifiers() & EXTEND)
        if event.button() == Qt.MouseButton.RightButton:
            return gestures.PanOrMenu(self, point)
        if event.button() != Qt.MouseButton.LeftButton:
            return gestures.Pan(self, point)
        if neuron_id is not None:
            wiring = on_port or self.tool != "select"
            return (gestures.Wire if wiring else gestures.Move)(self, point, neuron_id, extend)
        if event.modifiers() & Qt.KeyboardModifier.AltModifier:
            return gestures.Pan(self, point)
        return (gestures.Place if self.tool in PLACES else gestures.BoxSelect)(self, point, extend)

    def _track(self, point: QPointF) -> None:
        neuron_id, on_port = self._under(point)
        crowded = not self.scene.geometry.is_curved  # There the pointer is always over some synapse.
        hover = neuron_id, None if crowded or neuron_id is not None else self.synapse_at(point)
        if hover != self._hover or self.tool in PLACES:
            self._hover = hover
            self.update()
        aiming = on_port or self.tool != "select"
        self.setCursor(Qt.CursorShape.CrossCursor if aiming else Qt.CursorShape.ArrowCursor)

    def _make_room_for_answers(self) -> None:
        geometry = self.scene.geometry
        room = self.width() - self.camera.to_canvas(geometry.bounds.topRight()).x() - FIT_MARGINS.right()
        if self._fitted and room < self._overhang(geometry.network.outputs):
            self.fit()

    def _put_tool_down(self) -> None:
        self.set_tool("select")

    def _drop_stale_gesture(self) -> None:
        """A run that ends in mid-drag changes only weights, and the drag goes on; an edit calls it off."""
        self._hover = None, None
        if self._gesture and not self._gesture.geometry.same_drawing(self.scene.geometry):
            self.cancel_gesture()
