"""The canvas as an editor: it turns the pointer into gestures and shows what a click would do."""

from typing import Literal

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPoint, QPointF, Qt, Signal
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
from PySide6.QtWidgets import QApplication, QToolTip

from neurodraw.core.messages import tr
from neurodraw.core.network.editing import Ends
from neurodraw.core.network.model import Kind
from neurodraw.gui.canvas import gestures, keyboard, shapes
from neurodraw.gui.canvas.commands import Commands
from neurodraw.gui.canvas.paint_neurons import round_pen, set_font
from neurodraw.gui.canvas.paint_synapses import curve_path
from neurodraw.gui.canvas.picture import Picture, faded
from neurodraw.gui.canvas.view import FIT_MARGINS, View
from neurodraw.gui.document import Document, Selection
from neurodraw.gui.theme import theme
from neurodraw.gui.widgets import plain_tooltip

Tool = Literal["select", "input", "hidden", "output", "wire"]
PLACES: dict[Tool, Kind] = {"input": "input", "hidden": "hidden", "output": "output"}
EXTEND = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier

SNAP = 10
REACH = 6
PORT_REACH = 11
"""In pixels: how near the pointer must come to a thing."""


class Canvas(View):
    tool_changed = Signal()
    menu_requested = Signal(QPoint)
    edit_requested = Signal()
    """The user wants to type the name or weight of what is selected."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.commands = Commands(document, self)
        self.tool: Tool = "select"
        self.snaps = True
        self.pointer: QPointF | None = None
        """In the drawing's coordinates, while it is over the canvas."""
        self._gesture: gestures.Gesture | None = None
        self._pressed_at = QPointF()
        self._hover: tuple[str | None, Ends | None] = None, None
        self.commands.rearranged.connect(self.fit)
        self.commands.pushed.connect(self.reveal)
        self.commands.marked.connect(self.refresh)
        self.scene.lit_up.connect(self._make_room_for_answers)
        document.changed.connect(self._drop_stale_gesture)
        document.replaced.connect(self._put_tool_down)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(tr("Network drawing"))

    def set_tool(self, tool: Tool) -> None:
        self.tool = tool
        self.tool_changed.emit()
        self.update()

    def place(self, point: QPointF, kind: Kind | None = None) -> None:
        kind = kind or PLACES.get(self.tool, "hidden")
        centre, _ = self.snapped(point)
        self.commands.place(
            kind, (centre.x(), centre.y()), self.synapse_at(point) if kind == "hidden" else None
        )

    def open_menu(self, point: QPointF) -> None:
        selection = self.document.selection
        if (neuron_id := self.neuron_at(point)) is not None:
            selection = selection if neuron_id in selection.neurons else Selection(frozenset({neuron_id}))
        elif ends := self.synapse_at(point):
            selection = selection if ends in selection.synapses else Selection(synapses=frozenset({ends}))
        else:
            selection = Selection()
        self.document.select(selection)
        self.menu_requested.emit(self.mapToGlobal(self.camera.to_canvas(point).toPoint()))

    def cancel_gesture(self) -> bool:
        gesture, self._gesture = self._gesture, None
        if gesture:
            gesture.tidy_up()
            self.update()
        return gesture is not None

    def neuron_at(self, point: QPointF, wide: bool = False) -> str | None:
        return self.scene.geometry.neuron_at(point, 3 / self.camera.scale + (24 if wide else 0))

    def synapse_at(self, point: QPointF, wide: bool = False) -> Ends | None:
        geometry = self.scene.geometry
        found = geometry.synapse_at(point, REACH / self.camera.scale + (12 if wide else 0))
        return None if found is None else geometry.network.synapses[found].ends

    def snapped(self, point: QPointF, ignore: np.ndarray | None = None) -> tuple[QPointF, list[QLineF]]:
        """Onto the row or column of a neuron nearby, or else the grid; and guides to those neurons."""
        if not self.snaps or QApplication.keyboardModifiers() & Qt.KeyboardModifier.AltModifier:
            return QPointF(round(point.x(), 1), round(point.y(), 1)), []
        geometry, wanted = self.scene.geometry, np.array([point.x(), point.y()])
        in_view = geometry.neurons_in(self.in_view)
        others = geometry.centres[in_view if ignore is None else in_view & ~ignore]
        result, anchors = np.round(wanted / SNAP) * SNAP, []
        for axis in (0, 1):
            near = others[np.abs(others[:, axis] - wanted[axis]) <= min(8 / self.camera.scale, 20)]
            if len(near):
                anchors.append(near[np.linalg.norm(near - wanted, axis=1).argmin()])
                result[axis] = anchors[-1][axis]
        return QPointF(*result), [QLineF(*result, *anchor) for anchor in anchors]

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.cancel_gesture():
            return
        self.hold_still()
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
        if not keyboard.handle(self, event):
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
        if lighting := self.scene.lighting:
            with QPainter(self) as painter:
                set_font(painter, round(11 * theme.scale), 1)
                painter.setPen(QColor(theme.colours.muted))
                corner = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom
                painter.drawText(self.rect().adjusted(0, 0, -10, -6), corner, lighting.caption)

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

    def paint_ghost(self, painter: QPainter, kind: str, centre: QPointF) -> None:
        outline = shapes.outline(kind).translated(centre)
        painter.fillPath(outline, faded(theme.colours.accent, 0.1))
        painter.strokePath(outline, QPen(QColor(theme.colours.accent), 1.4, Qt.PenStyle.DashLine))

    def paint_glow(self, painter: QPainter, ends: Ends) -> None:
        geometry = self.scene.geometry
        for curve in geometry.curves[geometry.synapse_mask([ends])]:
            pen = round_pen(faded(theme.colours.accent, 0.3), 7 / min(self.camera.scale, 1))
            painter.strokePath(curve_path(curve.ravel().tolist()), pen)

    def _paint_port(self, painter: QPainter, port: QPointF) -> None:
        radius = 6 / min(max(self.camera.scale, 0.4), 1)
        painter.setPen(QPen(QColor(theme.colours.background), radius / 3))
        painter.setBrush(QColor(theme.colours.accent))
        painter.drawEllipse(port, radius, radius)

    @property
    def has_ports(self) -> bool:
        """Zoomed far out, a port would cover its neuron."""
        return self.camera.scale > 0.35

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
