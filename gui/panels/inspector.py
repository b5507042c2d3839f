"""The selection's properties. For several things, a field shows what they share and sets them all."""

from collections.abc import Callable, Iterable

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QSizePolicy, QVBoxLayout, QWidget

from neurodraw.core.messages import InputError, tr
from neurodraw.core.network.binding import bound
from neurodraw.core.network.check import subnetwork
from neurodraw.core.network.model import Neuron
from neurodraw.core.tasks.expression import parse
from neurodraw.core.tasks.typed_numbers import read_number, require_clear_commas
from neurodraw.gui.canvas.actions import TOOLS
from neurodraw.gui.canvas.canvas import Canvas
from neurodraw.gui.canvas.dialogs import activation_box
from neurodraw.gui.canvas.editable_view import PLACES
from neurodraw.gui.training.session import TrainingSession
from neurodraw.gui.training.weight_slider import WeightSlider
from neurodraw.gui.widgets import Label, form, set_role

LARGEST_NUMBER = 1e30
LONGEST_NAME = 200


def _parameter(text: str) -> float | None:
    number = read_number(text) if text else None
    if number and abs(number) > LARGEST_NUMBER:
        raise InputError(tr("Type a number, such as -0.5 or 2e-3, no larger than 1e30."))
    return number


class _Field(QLineEdit):
    """Applies what was typed on Enter or on leaving, and is not overwritten meanwhile."""

    refused = Signal(str)
    done = Signal()

    def __init__(self, apply: Callable[[str], None]) -> None:
        super().__init__()
        self._apply, self._shown = apply, ""
        self.editingFinished.connect(self._finish)

    def show_value(self, text: str | None, empty: str = "") -> None:
        """None stands for values that differ."""
        self._shown = text or ""
        self.setPlaceholderText(tr("various") if text is None else empty)
        if not self.isModified() and self.text() != self._shown and not self.hasSelectedText():
            self.setText(self._shown)
            self.setCursorPosition(0)

    def forget(self) -> None:
        self.setText(self._shown)
        set_role(self, None)
        self.refused.emit("")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.forget()
        else:
            super().keyPressEvent(event)
        if event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter) and not self.isModified():
            event.accept()
            self.done.emit()

    def _finish(self) -> None:
        if self.isModified():
            try:
                self._apply(self.text().strip())
            except InputError as error:
                set_role(self, "error")
                self.refused.emit(str(error))
            else:
                self.forget()


class Inspector(QWidget):
    def __init__(self, canvas: Canvas, session: TrainingSession) -> None:
        super().__init__()
        self._canvas, self._document, self._commands = canvas, canvas.document, canvas.commands
        self._biases = self._weights = np.empty(0, dtype=np.intp)
        """Places in the vector of parameters."""
        self.summary, self.note = Label(role="muted", wrap=True), Label(role="muted", wrap=True)
        self.complaint = Label(role="error", wrap=True)
        self.name, self.formula = _Field(self._commands.rename), _Field(self._set_formula)
        self.bias, self.weight = _Field(self._set_bias), _Field(self._set_weight)
        self.bias_slider = WeightSlider(session, tr("Bias"))
        self.weight_slider = WeightSlider(session, tr("Weight"))
        self.name.setMaxLength(LONGEST_NAME)
        self.formula.setToolTip(tr("A formula of the task's features, such as x^2, sin(x) or x*y"))
        self.kind, self.activation = QComboBox(), activation_box("")
        for tool, kind in PLACES.items():
            self.kind.addItem(tr(TOOLS[tool][0]), kind)
        for box in (self.kind, self.activation):
            box.setPlaceholderText(tr("various"))
        self.kind.activated.connect(self._set_kind)
        self.activation.activated.connect(self._set_activation)
        self.column = QComboBox(
            sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.column.activated.connect(self._commands.give_column)
        self.frozen = QCheckBox(tr("Frozen"))
        self.frozen.setToolTip(tr("Training leaves a frozen weight or bias alone"))
        self.frozen.clicked.connect(self._commands.toggle_frozen)

        self._form = form()
        rows = (
            (tr("Name"), self.name),
            (tr("Kind"), self.kind),
            (tr("Activation"), self.activation),
            (tr("Column"), self.column),
            (tr("Formula"), self.formula),
            (tr("Bias"), self.bias),
            ("", self.bias_slider),
            (tr("Weight"), self.weight),
            ("", self.weight_slider),
            ("", self.frozen),
        )
        for title, widget in rows:
            self._form.addRow(title, widget)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.summary)
        layout.addLayout(self._form)
        layout.addWidget(self.complaint)
        layout.addWidget(self.note)
        for label in (self.summary, self.note, self.complaint):
            label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        for field in self.findChildren(_Field):
            field.refused.connect(self._complain)
            field.done.connect(canvas.setFocus)
        self._document.changed.connect(self._fill)
        self._document.columns_changed.connect(self._fill)
        self._document.selection_changed.connect(self._start_afresh)
        self._document.parameters_changed.connect(self._fill_numbers)
        self._start_afresh()

    def start_typing(self) -> None:
        if selection := self._document.selection:
            field = self.name if selection.neurons else self.weight
            field.setFocus()
            field.selectAll()

    def _start_afresh(self) -> None:
        self._fill()
        for field in self.findChildren(_Field):
            field.forget()

    def _fill(self) -> None:
        network, selection = self._document.committed.network, self._document.selection
        neurons = [network.by_id[i] for i in selection.neurons]
        self._weights = np.flatnonzero(self._canvas.scene.geometry.synapse_mask(selection.synapses))
        places = network.bias_places.items()
        self._biases = np.array([place for name, place in places if name in selection.neurons], int)
        synapses = [network.synapses[i] for i in self._weights.tolist()]
        activated, inputs = self._commands.activated, [n for n in neurons if n.kind == "input"]
        frozen = [n.frozen for n in neurons if n.kind != "input"] + [s.frozen for s in synapses]
        for widget, things in (
            (self.name, neurons),
            (self.kind, neurons),
            (self.activation, activated),
            (self.formula, inputs),
            (self.bias, self._biases),
            (self.bias_slider, self._biases),
            (self.weight, synapses),
            (self.weight_slider, synapses),
            (self.frozen, frozen),
        ):
            self._form.setRowVisible(widget, len(things) > 0)
        self.name.show_value(_shared(neuron.name for neuron in neurons))
        self.formula.show_value(_shared(neuron.formula or "" for neuron in inputs), tr("none"))
        self.kind.setCurrentIndex(self.kind.findData(_shared(neuron.kind for neuron in neurons)))
        self.activation.setCurrentIndex(self.activation.findData(_shared(n.function for n in activated)))
        self.frozen.setChecked(all(frozen))
        self._fill_numbers()
        self._fill_column(neurons)

        summary = note = ""
        if not selection:
            summary = tr(
                "Click a neuron or synapse to edit it. To join two neurons, drag the dot on the right of one."
            )
        elif len(neurons) + len(synapses) > 1:
            summary = tr("neurons: {neurons:,} · synapses: {synapses:,}").format(
                neurons=len(neurons), synapses=len(synapses)
            )
        elif synapses:
            summary = " → ".join(network.by_id[i].name[:40] for i in synapses[0].ends)
        elif not inputs and selection.neurons.isdisjoint(self._document.report.spoiled):
            note = tr("Neurons in its subnetwork Nᵥ: {count:,}")
            note = note.format(count=len(subnetwork(network, selection.neurons)))
        if any(neuron.activation == "step" for neuron in activated):
            note = tr("A step has no gradient, so backpropagation cannot train it. Annealing can.")
        _show(self.summary, summary)
        _show(self.note, note)

    def _fill_column(self, neurons: list[Neuron]) -> None:
        network, columns = self._document.committed.network, self._document.columns
        self.column.clear()
        if len(neurons) == 1 and neurons[0].kind != "hidden" and not neurons[0].formula:
            self.column.addItems(columns.open_to(network, neurons[0].kind))
            self.column.setCurrentIndex(bound(network, neurons[0].kind).index(neurons[0]))
        self._form.setRowVisible(self.column, self.column.count() > 1)

    def _fill_numbers(self) -> None:
        self.bias_slider.follow(self._biases)
        self.weight_slider.follow(self._weights)
        for field, places in ((self.bias, self._biases), (self.weight, self._weights)):
            if len(places):
                values = np.unique(self._document.parameters[places])
                text = None if len(values) > 1 else "" if np.isnan(values[0]) else f"{values[0]:.6g}"
                field.show_value(text, tr("random"))

    def _complain(self, reason: str) -> None:
        _show(self.complaint, reason)

    def _set_kind(self) -> None:
        self._commands.change_neurons(tr("Kind"), kind=self.kind.currentData())

    def _set_activation(self) -> None:
        self._commands.set_activation(self.activation.currentData())

    def _set_formula(self, text: str) -> None:
        if text:
            parse(text)
        require_clear_commas(text)
        self._commands.set_formula(text or None)

    def _set_bias(self, text: str) -> None:
        self._commands.change_neurons(tr("Bias"), bias=_parameter(text))

    def _set_weight(self, text: str) -> None:
        self._commands.change_synapses(tr("Weight"), weight=_parameter(text))


def _shared(values: Iterable[str]) -> str | None:
    different = set(values)
    return different.pop() if len(different) == 1 else None


def _show(label: Label, text: str) -> None:
    label.setText(text)
    label.setVisible(bool(text))
