"""What a press, drag and release can mean. Each gesture ends in at most one undo step."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from neurodraw.core.network import editing, routing
from neurodraw.core.network.model import Kind
from neurodraw.gui.canvas import shapes
from neurodraw.gui.canvas.editable_view import EditableView
from neurodraw.gui.canvas.paint_neurons import round_pen
from neurodraw.gui.canvas.paint_synapses import curve_path, paint_arrow
from neurodraw.gui.canvas.picture import Picture
from neurodraw.gui.document import Selection
from neurodraw.gui.theme import faded

MOST_LIVE_SYNAPSES = 1000
MOST_LIVE_NEURONS = 60
"""A drag of more than these is shown through the backdrop."""
MOST_PREVIEW_WIRES = 40
LEAST_NEW_WIRE = 50.0


class Gesture:
    """Points are in the drawing's coordinates."""

    def __init__(self, canvas: EditableView, start: QPointF) -> None:
        self.canvas, self.start, self.point = canvas, start, start
        self.geometry = canvas.scene.geometry
        self.dragging = False
        """The pointer has gone further than a click's tremble."""

    def drag(self) -> None: ...

    def drop(self) -> None: ...

    def click(self) -> None: ...

    def tidy_up(self) -> None:
        """Comes before `drop` and `click`, and alone when the gesture is called off."""

    def paint(self, painter: QPainter, picture: Picture) -> None: ...


class Pan(Gesture):
    def drag(self) -> None:
        camera = self.canvas.camera
        self.canvas.look(camera.panned((self.point - self.start) * camera.scale))


class PanOrMenu(Pan):
    def click(self) -> None:
        self.canvas.open_menu(self.start)


class BoxSelect(Gesture):
    def __init__(self, canvas: EditableView, start: QPointF, extend: bool) -> None:
        super().__init__(canvas, start)
        self.kept = canvas.document.selection if extend else Selection()

    @property
    def box(self) -> QRectF:
        return QRectF(self.start, self.point).normalized()

    def drop(self) -> None:
        """A box takes the neurons that it touches; if it touches none, the synapses that cross it."""
        neurons = self.geometry.ids(self.geometry.neurons_in(self.box))
        crossing = () if neurons else np.flatnonzero(self.geometry.synapses_in(self.box)).tolist()
        synapses = {self.geometry.network.synapses[i].ends for i in crossing}
        self.canvas.document.select(Selection(self.kept.neurons | neurons, self.kept.synapses | synapses))

    def click(self) -> None:
        kept, ends = self.kept, self.canvas.synapse_at(self.start)
        self.canvas.document.select(Selection(kept.neurons, kept.synapses ^ {ends}) if ends else kept)

    def paint(self, painter: QPainter, picture: Picture) -> None:
        painter.setPen(QPen(QColor(picture.colours.accent), 0))
        painter.setBrush(faded(picture.colours.accent, 0.1))
        painter.drawRect(self.box)


class OnNeuron(Gesture):
    def __init__(self, canvas: EditableView, start: QPointF, neuron_id: str, extend: bool) -> None:
        super().__init__(canvas, start)
        self.neuron_id, self.extend = neuron_id, extend
        self.selection = canvas.document.selection
        self.group = self.selection.neurons if neuron_id in self.selection.neurons else frozenset({neuron_id})

    def click(self) -> None:
        kept = self.selection if self.extend else Selection()
        self.canvas.document.select(Selection(kept.neurons ^ {self.neuron_id}, kept.synapses))


class Move(OnNeuron):
    """Newcomers join two neurons by dropping one on the other, so that does join them, and moves nothing."""

    def __init__(self, canvas: EditableView, start: QPointF, neuron_id: str, extend: bool) -> None:
        super().__init__(canvas, start, neuron_id, extend)
        self.mask = self.geometry.neuron_mask(self.group)
        self.synapse_count = int(self.geometry.touching(self.mask).sum())
        self.offset = QPointF()
        self.onto: editing.Ends | None = None
        self.target: str | None = None
        self.guides: list[QLineF] = []
        if neuron_id not in self.selection.neurons and not extend:
            canvas.document.select(Selection(self.group))

    def drag(self) -> None:
        canvas, origin = self.canvas, self.geometry.centre(self.neuron_id)
        centre, self.guides = canvas.snapped(origin + self.point - self.start, self.mask)
        self.offset = centre - origin
        under = canvas.neuron_at(self.point) if len(self.group) == 1 and canvas.has_ports else None
        self.target, self.onto = None if under == self.neuron_id else under, None
        if self.target is not None:
            self.offset, self.guides = QPointF(), []
        loose = len(self.group) == 1 and not self.synapse_count and self.target is None
        if loose and self.geometry.network.by_id[self.neuron_id].kind == "hidden":
            self.onto = canvas.synapse_at(centre, wide=True)
        canvas.scene.preview(self.geometry.moved(self.mask, np.array([self.offset.x(), self.offset.y()])))
        if not canvas.dragged:
            if self.synapse_count <= MOST_LIVE_SYNAPSES and len(self.group) <= MOST_LIVE_NEURONS:
                canvas.dragged = self.group
            canvas.refresh()

    def tidy_up(self) -> None:
        if self.dragging:
            self.canvas.scene.preview(None)
            self.canvas.dragged = frozenset()
            self.canvas.refresh()

    def drop(self) -> None:
        if self.target is None:
            self.canvas.commands.move(self.group, (self.offset.x(), self.offset.y()), self.onto)
        else:
            self.canvas.commands.join(self.group, [self.target])

    def paint(self, painter: QPainter, picture: Picture) -> None:
        painter.setPen(QPen(faded(picture.colours.accent, 0.6), 0, Qt.PenStyle.DashLine))
        painter.drawLines(self.guides)
        if self.onto:
            self.canvas.paint_glow(painter, self.onto)
        if self.target is not None:
            wire = Wire(self.canvas, self.point, self.neuron_id, extend=False)
            wire.target = self.target
            wire.paint(painter, picture)


class Wire(OnNeuron):
    """From a neuron, or from the whole selection if the neuron is in it. Empty space gets a new neuron."""

    target: str | None = None

    def drag(self) -> None:
        self.target = self.canvas.neuron_at(self.point, wide=True)

    @property
    def new_kind(self) -> Kind:
        return "output" if self.canvas.tool == "output" else "hidden"

    @property
    def far_enough(self) -> bool:
        return QLineF(self.point, self.geometry.port(self.neuron_id)).length() > LEAST_NEW_WIRE

    def drop(self) -> None:
        commands, selected = self.canvas.commands, self.selection.neurons
        if self.target is None and self.far_enough:
            centre, _ = self.canvas.snapped(self.point)
            commands.place(self.new_kind, (centre.x(), centre.y()), fed_by=self.group)
        elif self.target is not None and self.target != self.neuron_id:
            to_selection = self.target in selected and self.neuron_id not in selected
            commands.join(self.group - {self.target}, selected if to_selection else [self.target])

    def paint(self, painter: QPainter, picture: Picture) -> None:
        geometry, ink = self.geometry, picture.colours.accent
        centre, half = self.point, (1.0, 1.0)
        if self.target is not None and self.target != self.neuron_id:
            ink = (
                picture.colours.error
                if editing.refusal(geometry.network, self.neuron_id, self.target)
                else ink
            )
            kind = geometry.network.by_id[self.target].kind
            centre, half = geometry.centre(self.target), routing.HALF_SIZES[kind]
            painter.strokePath(shapes.outline(kind).translated(centre), round_pen(faded(ink, 0.4), 7))
        elif self.target is None and self.far_enough:
            centre, half = self.canvas.snapped(self.point)[0], routing.HALF_SIZES[self.new_kind]
            self.canvas.paint_ghost(painter, self.new_kind, centre)
        sources = np.flatnonzero(geometry.neuron_mask(self.group - {self.target}))[:MOST_PREVIEW_WIRES]
        centres, halves = (
            np.vstack([geometry.centres, (centre.x(), centre.y())]),
            np.vstack([geometry.halves, half]),
        )
        curves = routing.curved(centres, halves, sources, np.full_like(sources, len(centres) - 1))
        for points in curves.reshape(-1, 8).tolist():
            painter.strokePath(
                curve_path(points), round_pen(QColor(ink), max(2, 1 / self.canvas.camera.scale))
            )
            paint_arrow(painter, QPointF(*points[4:6]), QPointF(*points[6:]), QColor(ink))


class Place(BoxSelect):
    """A click places a neuron; a drag still selects."""

    def click(self) -> None:
        self.canvas.place(self.start)
