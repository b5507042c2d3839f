"""The two dialogs that build many neurons at once."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QLineEdit, QSpinBox, QVBoxLayout, QWidget

from neurodraw.core.messages import InputError, tr
from neurodraw.core.network import templates
from neurodraw.core.network.activations import ACTIVATIONS, LINEAR
from neurodraw.core.network.editing import with_output_activation
from neurodraw.core.network.model import Network
from neurodraw.gui.canvas.canvas import Canvas
from neurodraw.gui.canvas.painting import paint_network
from neurodraw.gui.widgets import Label, form, set_role

MOST_PREVIEWED = 3000
"""Synapses."""


def activation_box(current: str) -> QComboBox:
    box = QComboBox(maxVisibleItems=len(ACTIVATIONS))
    for name, activation in ACTIVATIONS.items():
        box.addItem(tr(activation.title), name)
    box.setCurrentIndex(box.findData(current))
    return box


class _FormDialog(QDialog):
    def __init__(self, canvas: Canvas, title: str) -> None:
        super().__init__(canvas)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.commands = canvas.commands
        self.form = form()
        self.activation = activation_box(canvas.commands.activation)
        self.note = Label(role="muted", wrap=True)
        self.buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.column = QVBoxLayout(self)
        self.column.setSpacing(12)
        self.column.addLayout(self.form)
        self.column.addWidget(self.note)
        self.column.addWidget(self.buttons)


class LayerDialog(_FormDialog):
    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas, tr("Add a layer"))
        self.count = QSpinBox(minimum=1, maximum=10_000, value=4)
        self.form.addRow(tr("Neurons"), self.count)
        self.form.addRow(tr("Activation"), self.activation)
        self.note.setText(
            tr("The layer goes between the selected neurons and all that they feed.")
            if canvas.document.selection.neurons
            else tr(
                "The layer goes before the outputs. To put it elsewhere, first select what should feed it."
            )
        )
        self.setMinimumWidth(320)
        self.count.setFocus()
        self.count.selectAll()

    def accept(self) -> None:
        self.commands.add_layer(self.count.value(), self.activation.currentData())
        super().accept()


class _Preview(QWidget):
    network: Network | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.network and len(self.network.synapses) <= MOST_PREVIEWED:
            with QPainter(self) as painter:
                paint_network(
                    painter, QRectF(self.rect()).adjusted(24, 8, -24, -8), self.network, labels=False
                )


class TemplateDialog(_FormDialog):
    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas, tr("Use a template"))
        needed, drawn = canvas.document.columns, canvas.document.committed.network
        self._ends = len(needed.inputs or drawn.inputs) or 1, len(needed.outputs or drawn.outputs) or 1
        self.shape = QComboBox()
        self.shape.addItem(tr("Layers"), "layers")
        self.shape.addItem(tr("Fully connected"), "full")
        for name in templates.THESIS:
            self.shape.addItem(tr("{name} from the thesis").format(name=name), name)
        self.sizes = QLineEdit("{}-4-2-{}".format(*self._ends))
        self.hidden = QSpinBox(minimum=1, maximum=200, value=3)
        self.output_activation = activation_box(drawn.outputs[0].function if drawn.outputs else LINEAR)
        self.preview = _Preview()
        self.preview.setMinimumSize(400, 200)
        self.form.addRow(tr("Shape"), self.shape)
        self.form.addRow(tr("Layer sizes"), self.sizes)
        self.form.addRow(tr("Hidden neurons"), self.hidden)
        self.form.addRow(tr("Activation"), self.activation)
        self.form.addRow(tr("Output activation"), self.output_activation)
        self.column.insertWidget(1, self.preview, 1)
        for box in (self.shape, self.activation, self.output_activation):
            box.currentIndexChanged.connect(self._build)
        self.sizes.textChanged.connect(self._build)
        self.hidden.valueChanged.connect(self._build)
        self._build()
        self.sizes.setFocus()
        self.sizes.selectAll()

    def _build(self) -> None:
        shape, activation = self.shape.currentData(), self.activation.currentData()
        self.form.setRowVisible(self.sizes, shape == "layers")
        self.form.setRowVisible(self.hidden, shape == "full")
        network = None
        try:
            if shape == "layers":
                network = templates.layered(self.sizes.text(), activation)
            elif shape == "full":
                network = templates.fully_connected(self.hidden.value(), *self._ends, activation)
            else:
                network = templates.thesis(shape, activation)
            network = with_output_activation(network, self.output_activation.currentData())
            note = tr("Parameters: {count:,}. This replaces the drawing; Undo brings it back.")
            self.note.setText(note.format(count=network.parameter_count))
        except InputError as error:
            self.note.setText(str(error))
        set_role(self.note, "muted" if network else "error")
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(network is not None)
        self.preview.network = network
        self.preview.update()

    def accept(self) -> None:
        if self.preview.network:
            self.commands.use_template(self.preview.network)
            super().accept()
