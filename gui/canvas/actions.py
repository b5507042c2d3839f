"""The actions that edit the drawing, with their keys, and the canvas's context menu."""

from functools import partial

from PySide6.QtCore import QObject, QPoint, QPointF, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from neurodraw.core.messages import tr, tr_later
from neurodraw.core.network.activations import ACTIVATIONS
from neurodraw.gui import preferences
from neurodraw.gui.actions import Entry, action, fill, switch
from neurodraw.gui.canvas.canvas import Canvas
from neurodraw.gui.canvas.dialogs import LayerDialog, TemplateDialog
from neurodraw.gui.canvas.editable_view import PLACES, Tool

Keys = QKeySequence.StandardKey
TOOLS: dict[Tool, tuple[str, str]] = {
    "select": (tr_later("Select"), "V"),
    "input": (tr_later("Input"), "I"),
    "hidden": (tr_later("Hidden"), "H"),
    "output": (tr_later("Output"), "O"),
    "wire": (tr_later("Synapse"), "W"),
}
ZOOM_STEP = 1.25


class CanvasActions(QObject):
    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._canvas, self._document = canvas, canvas.document
        commands, document, make = canvas.commands, canvas.document, partial(action, self)

        self.tools: dict[Tool, QAction] = {}
        group = QActionGroup(self)
        for tool, (title, key) in TOOLS.items():
            self.tools[tool] = group.addAction(
                make(tr(title), partial(self._take_tool, tool), key, icon=tool)
            )
            self.tools[tool].setCheckable(True)

        self.undo = make(tr("Undo"), document.undo, Keys.Undo, icon="undo")
        self.redo = make(tr("Redo"), document.redo, "Ctrl+Shift+Z", "Ctrl+Y", icon="redo")
        for each in (self.undo, self.redo):
            each.setIconText(each.text())  # The short name stays, while the menu names the step.
        self.cut = make(tr("Cut"), commands.cut, Keys.Cut)
        self.copy = make(tr("Copy"), commands.copy, Keys.Copy)
        self.paste = make(tr("Paste"), lambda: self._paste(canvas.pointer), Keys.Paste)
        self.duplicate = make(tr("Duplicate"), commands.duplicate, "Ctrl+D")
        self.delete = make(tr("Delete"), commands.delete, "Del", "Backspace")
        self.select_all = make(tr("Select all"), commands.select_all, Keys.SelectAll)
        self.select_subnetwork = make(tr("Select with ancestors"), commands.select_subnetwork, "A")
        self.rename = make(tr("Rename, or type a weight"), canvas.edit_requested.emit, "F2")
        self.connect_selections = make(tr("Connect to the next selection"), commands.connect_selections, "C")
        self.connect_columns = make(tr("Connect left to right"), commands.connect_columns, "Shift+C")
        self.freeze = make(tr("Freeze or unfreeze"), commands.toggle_frozen, "X")
        self.prune = make(tr("Prune to zero"), commands.prune, "P")
        self.add_layer = make(tr("Add a layer…"), lambda: LayerDialog(canvas).open(), "L", icon="layer")
        self.template = make(tr("Use a template…"), lambda: TemplateDialog(canvas).open(), "N")
        self.tidy = make(tr("Tidy by layers"), commands.tidy, "T", icon="tidy")
        self.column = make(tr("Align in a column"), partial(commands.line_up, True), "Shift+V")
        self.row = make(tr("Align in a row"), partial(commands.line_up, False), "Shift+H")
        self.fit = make(tr("Fit to the window"), canvas.fit, "F", "Ctrl+0", icon="fit")
        self.zoom_in = make(tr("Zoom in"), partial(canvas.zoom, ZOOM_STEP), "Ctrl++", "Ctrl+=")
        self.zoom_out = make(tr("Zoom out"), partial(canvas.zoom, 1 / ZOOM_STEP), "Ctrl+-")
        canvas.snaps = preferences.flag("snap", True)
        self.snap = switch(self, tr("Snap to the grid and to neurons"), self._set_snap, canvas.snaps)
        self.weights = switch(
            self, tr("Show weights as numbers"), canvas.scene.show_weights, False, "Shift+W"
        )

        # Elsewhere in the window these keys belong to texts and tables.
        for each in (self.cut, self.copy, self.paste, self.delete, self.select_all):
            each.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
            canvas.addAction(each)
        stack = document.undo_stack
        for signal in (
            canvas.tool_changed,
            document.selection_changed,
            document.parameters_changed,
            stack.indexChanged,
        ):
            signal.connect(self._follow)
        canvas.menu_requested.connect(self._open_menu)
        self._follow()

    @property
    def edit_entries(self) -> list[Entry]:
        clipboard = self.cut, self.copy, self.paste, self.duplicate, self.delete
        selecting = self.select_all, self.select_subnetwork, self.rename
        return [self.undo, self.redo, None, *clipboard, None, *selecting]

    @property
    def network_entries(self) -> list[Entry]:
        building = self.template, self.add_layer, self.connect_selections, self.connect_columns
        arranging = self.tidy, self.column, self.row
        return [*self.tools.values(), None, *building, None, self.freeze, self.prune, None, *arranging]

    @property
    def view_entries(self) -> list[Entry]:
        return [self.fit, self.zoom_in, self.zoom_out, None, self.weights, self.snap]

    def _follow(self) -> None:
        document, stack, selection = self._document, self._document.undo_stack, self._document.selection
        self.tools[self._canvas.tool].setChecked(True)
        undone = tr("Train") if document.live else stack.undoText()
        redone = "" if document.live else stack.redoText()
        self.undo.setText(tr("Undo: {step}").format(step=undone) if undone else tr("Undo"))
        self.redo.setText(tr("Redo: {step}").format(step=redone) if redone else tr("Redo"))
        for enabled, actions in (
            (undone, [self.undo]),
            (redone, [self.redo]),
            (selection, [self.delete, self.rename, self.freeze]),
            (selection.neurons, [self.cut, self.copy, self.duplicate, self.select_subnetwork]),
            (len(selection.neurons) > 1, [self.column, self.row]),
            (selection.synapses, [self.prune]),
        ):
            for each in actions:
                each.setEnabled(bool(enabled))

    def _take_tool(self, tool: Tool) -> None:
        self._canvas.set_tool(tool)
        self._canvas.setFocus()

    def _set_snap(self, on: bool) -> None:
        self._canvas.snaps = on
        preferences.settings().setValue("snap", on)

    def _paste(self, point: QPointF | None) -> None:
        if point is None or self._canvas.neuron_at(point) is not None:
            self._canvas.commands.paste()
        else:
            self._canvas.commands.paste((point.x(), point.y()))

    def _open_menu(self, at: QPoint) -> None:
        canvas, selection = self._canvas, self._document.selection
        point = canvas.camera.to_drawing(QPointF(canvas.mapFromGlobal(at)))
        menu = QMenu(canvas)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        entries: list[Entry]
        if selection.neurons:
            entries = [self.rename, *self._activation_menu(menu), self.freeze, None, self.connect_selections]
            entries += [self.connect_columns, self.column, self.row] if len(selection.neurons) > 1 else []
            entries += [self.add_layer, self.select_subnetwork, None]
            entries += [self.cut, self.copy, self.duplicate, self.delete]
        elif selection.synapses:
            split = action(menu, tr("Insert a neuron"), partial(canvas.commands.place_next, "hidden", (0, 0)))
            split.setEnabled(len(selection.synapses) == 1)
            entries = [self.rename, self.freeze, self.prune, split, None, self.delete]
        else:
            titles = tr("Add an input"), tr("Add a hidden neuron"), tr("Add an output")
            entries = [
                action(menu, title, partial(canvas.place, point, kind))
                for kind, title in zip(PLACES.values(), titles, strict=True)
            ]
            paste = action(menu, tr("Paste"), partial(self._paste, point))
            entries += [self.add_layer, self.template, None, paste]
            entries += [self.select_all, None, self.tidy, self.fit]
        fill(menu, entries).popup(at)

    def _activation_menu(self, parent: QMenu) -> list[QMenu]:
        used = {neuron.function for neuron in self._canvas.commands.activated}
        menu = QMenu(tr("Activation"), parent)
        for name, activation in ACTIVATIONS.items():
            change = partial(self._canvas.commands.set_activation, name)
            entry = action(menu, tr(activation.title), change)
            entry.setCheckable(True)
            entry.setChecked(used == {name})
            menu.addAction(entry)
        return [menu] if used else []
