"""What gestures and keys act on: a view with a tool, commands, and a way to find what is at a point."""

from typing import Literal

import numpy as np
from PySide6.QtCore import QLineF, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QPainter,
    QPen,
)
from PySide6.QtWidgets import QApplication

from neurodraw.core.network.editing import Ends
from neurodraw.core.network.model import Kind
from neurodraw.gui.canvas import shapes
from neurodraw.gui.canvas.commands import Commands
from neurodraw.gui.canvas.paint_neurons import round_pen
from neurodraw.gui.canvas.paint_synapses import curve_path
from neurodraw.gui.canvas.view import View
from neurodraw.gui.document import Document, Selection
from neurodraw.gui.theme import faded, theme

Tool = Literal["select", "input", "hidden", "output", "wire"]
PLACES: dict[Tool, Kind] = {"input": "input", "hidden": "hidden", "output": "output"}

SNAP = 10
REACH = 6
"""In pixels: how near the pointer must come to a thing."""


class EditableView(View):
    tool_changed = Signal()
    menu_requested = Signal(QPoint)
    edit_requested = Signal()
    """The user wants to type the name or weight of what is selected."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.commands = Commands(document, self)
        self.tool: Tool = "select"
        self.snaps = True

    @property
    def has_ports(self) -> bool:
        """Zoomed far out, a port would cover its neuron."""
        return self.camera.scale > 0.35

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

    def paint_ghost(self, painter: QPainter, kind: str, centre: QPointF) -> None:
        outline = shapes.outline(kind).translated(centre)
        painter.fillPath(outline, faded(theme.colours.accent, 0.1))
        painter.strokePath(outline, QPen(QColor(theme.colours.accent), 1.4, Qt.PenStyle.DashLine))

    def paint_glow(self, painter: QPainter, ends: Ends) -> None:
        geometry = self.scene.geometry
        for curve in geometry.curves[geometry.synapse_mask([ends])]:
            pen = round_pen(faded(theme.colours.accent, 0.3), 7 / min(self.camera.scale, 1))
            painter.strokePath(curve_path(curve.ravel().tolist()), pen)
