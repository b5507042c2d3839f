"""The keys that make the canvas usable without a pointer."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent

from neurodraw.core.messages import tr_later
from neurodraw.gui.canvas.editable_view import EditableView
from neurodraw.gui.document import Selection

Key, Modifier = Qt.Key, Qt.KeyboardModifier
ARROWS: dict[int, complex] = {Key.Key_Left: -1, Key.Key_Right: 1, Key.Key_Up: -1j, Key.Key_Down: 1j}
PAGES: dict[int, int] = {Key.Key_PageUp: -1, Key.Key_PageDown: 1}
NUDGE = 10
PAN = 60

SHEET = (
    (tr_later("Go to the next neuron"), "← ↑ → ↓"),
    (tr_later("Add it to the selection"), "Shift+← ↑ → ↓"),
    (tr_later("Move the selection, or pan"), "Ctrl+← ↑ → ↓"),
    (tr_later("Go through a neuron's synapses"), "PgUp, PgDown"),
    (tr_later("Place a neuron of the chosen kind"), "Enter"),
    (tr_later("Cancel, or select nothing"), "Esc"),
)


def handle(canvas: EditableView, event: QKeyEvent) -> bool:
    key = event.key()
    if key in ARROWS and event.modifiers() & Modifier.ControlModifier:
        _push(canvas, ARROWS[key])
    elif key in ARROWS:
        _walk(canvas, ARROWS[key], extend=bool(event.modifiers() & Modifier.ShiftModifier))
    elif key in PAGES:
        _next_synapse(canvas, PAGES[key])
    elif key in (Key.Key_Return, Key.Key_Enter):
        _enter(canvas)
    elif key == Key.Key_Escape:
        return _escape(canvas)
    else:
        return False
    return True


def _push(canvas: EditableView, direction: complex) -> None:
    if canvas.document.selection.neurons:
        canvas.commands.nudge((NUDGE * direction.real, NUDGE * direction.imag))
    else:
        canvas.look(canvas.camera.panned(QPointF(direction.real, direction.imag) * -PAN))


def _walk(canvas: EditableView, direction: complex, extend: bool) -> None:
    geometry, selection = canvas.scene.geometry, canvas.document.selection
    # Turned so that the direction is along the real axis.
    points = geometry.centres @ np.array([1, 1j]) / direction
    chosen = geometry.neuron_mask(selection.neurons)
    if chosen.any():
        offsets = points - points[chosen][points[chosen].real.argmax()]
        costs = np.where(offsets.real > 0, offsets.real + 2 * np.abs(offsets.imag), np.inf)
    else:
        ends = geometry.neuron_mask(i for pair in selection.synapses for i in pair)
        costs = np.where(ends, -points.real, np.inf) if ends.any() else points.real
    if np.isfinite(costs).any():
        found = frozenset({geometry.network.neurons[int(costs.argmin())].id})
        canvas.document.select(Selection(found | selection.neurons if extend else found))
        canvas.reveal(found)


def _next_synapse(canvas: EditableView, step: int) -> None:
    """From a neuron to its first synapse, and on from there; synapses into one neuron come together."""
    selection, geometry = canvas.document.selection, canvas.scene.geometry
    order = np.lexsort((geometry.sources, geometry.targets))
    if not len(order):
        return
    current = np.flatnonzero(geometry.synapse_mask(selection.synapses)[order])
    nearby = np.flatnonzero(geometry.touching(geometry.neuron_mask(selection.neurons))[order])
    place = current[0] + step if len(current) else nearby[0] if len(nearby) else 0
    ends = geometry.network.synapses[order[place % len(order)]].ends
    canvas.document.select(Selection(synapses=frozenset({ends})))
    canvas.reveal(ends)


def _enter(canvas: EditableView) -> None:
    if canvas.tool == "select":
        canvas.edit_requested.emit()
    elif canvas.tool == "wire":
        canvas.commands.connect_selections()
    else:
        middle = canvas.in_view.center()
        canvas.commands.place_next(canvas.tool, (middle.x(), middle.y()))


def _escape(canvas: EditableView) -> bool:
    """One thing at a time, the most recent first."""
    if canvas.commands.sources:
        canvas.commands.unmark()
    elif canvas.tool != "select":
        canvas.set_tool("select")
    elif canvas.document.selection:
        canvas.document.select(Selection())
    else:
        return False
    return True
