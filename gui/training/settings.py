"""The rare settings of training. Only those that the chosen method uses are shown."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, get_args

from msgspec.structs import asdict, replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from neurodraw.core.engine.losses import LOSS_TITLES
from neurodraw.core.messages import InputError, tr, tr_later
from neurodraw.core.tasks.typed_numbers import read_count, read_number
from neurodraw.core.training.optimisers.methods import METHODS
from neurodraw.core.training.settings import Device, Settings, changed
from neurodraw.core.training.starts import INITIALISATION_TITLES
from neurodraw.gui.document import Document
from neurodraw.gui.fields import Field, number_text
from neurodraw.gui.widgets import Label, button, form


def _read_batch(text: str) -> int | str:
    return "all" if text.casefold() in ("all", tr("all")) else read_count(text)


def _read_share(text: str) -> float:
    return read_number(text[:-1]) / 100 if text.endswith("%") else read_number(text)


@dataclass(frozen=True)
class Entry:
    title: str
    tip: str
    read: Callable[[str], Any] = read_number
    blank: str = tr_later("auto")


FOR_SOME_METHODS = {
    "rate": Entry(tr_later("Rate α"), tr_later("The length of a step against the gradient. Above 0.")),
    "batch": Entry(tr_later("Batch"), tr_later("Samples for each step: 1 or more, or “all”."), _read_batch),
    "weight_decay": Entry(
        tr_later("Weight decay λ"),
        tr_later("Each step first shrinks every parameter by α·λ of itself. 0 or more."),
    ),
    "temperature": Entry(tr_later("Temperature T₀"), tr_later("The first temperature. Above 0.")),
    "weight_segment": Entry(tr_later("Weights' segment l"), tr_later("A move stays within ±l/2. Above 0.")),
    "bias_segment": Entry(tr_later("Biases' segment l"), tr_later("A move stays within ±l/2. Above 0.")),
    "refusals": Entry(
        tr_later("Refusals S"),
        tr_later("Stop after this many refused moves in a row. 1 or more."),
        read_count,
    ),
}
FOR_ALL_METHODS = {
    "epochs": Entry(
        tr_later("Epochs"), tr_later("The most epochs, up to 10¹². For annealing, moves."), read_count
    ),
    "seconds": Entry(tr_later("Seconds"), tr_later("The time limit. Above 0.")),
    "tolerance": Entry(
        tr_later("Tolerance ε"), tr_later("Stop below this training error. 0 turns every early stop off.")
    ),
    "restarts": Entry(
        tr_later("Starts"),
        tr_later("Starts trained side by side, from 1 to 100,000. The best is shown."),
        read_count,
    ),
}
FOR_THE_TASK = {
    "l1": Entry(tr_later("L1 penalty"), tr_later("Pushes weights to exactly zero. 0 or more."), blank="0"),
    "l2": Entry(tr_later("L2 penalty"), tr_later("Keeps weights small. 0 or more."), blank="0"),
    "test_fraction": Entry(
        tr_later("Test share"),
        tr_later("The share of the data kept from training: from 0 to below 1."),
        _read_share,
    ),
    "seed": Entry(
        tr_later("Seed"), tr_later("One seed gives one result. A whole number from 0."), read_count
    ),
}
LOSS_TIPS = {
    None: tr_later("Cross-entropy for classes, and the mean square for numbers."),
    "squared": tr_later("The mean of (answer − target)² over all outputs and samples."),
    "half-squared": tr_later(
        "½·Σ(answer − target)² over the outputs, as in textbooks, averaged over the samples."
    ),
    "cross-entropy": tr_later("For classes, or for sigmoid outputs with targets from 0 to 1."),
}
INITIALISATION_TIPS = {
    "uniform": tr_later("Random, with a spread that suits each neuron's activation and number of inputs."),
    "xavier": tr_later(
        "Uniform within ±√(6 / (inputs + outputs)), with biases of 0. Suits tanh and sigmoid."
    ),
    "he": tr_later("Normal with a spread of √(2 / inputs), with biases of 0. Suits ReLU."),
    "small": tr_later("Normal with a spread of 0.01, with biases of 0."),
    "zeros": tr_later("All zero. The neurons of a layer then learn the same thing."),
}


def change_settings(document: Document, **changes: Any) -> None:
    project = document.project
    settings = changed(project.settings, **changes)
    if (
        settings.init != project.settings.init and project.is_fresh
    ):  # Merely random weights follow the choice.
        project = replace(project, network=project.network.without_weights())
    document.edit(tr("Change the training settings"), replace(project, settings=settings))


def setting_field(document: Document, name: str, entry: Entry) -> Field:
    def take(text: str) -> None:
        value = entry.read(text.strip()) if text.strip() else getattr(Settings(), name)
        try:
            change_settings(document, **{name: value})
        except InputError:
            raise InputError(tr("That is out of range. {advice}").format(advice=tr(entry.tip))) from None

    return Field(take, tr(entry.blank), tr(entry.tip))


class SettingsForm(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.fields: dict[str, Field] = {}
        self._method_form, task_form = form(), form()
        for layout, entries in (
            (self._method_form, FOR_SOME_METHODS | FOR_ALL_METHODS),
            (task_form, FOR_THE_TASK),
        ):
            layout.setRowWrapPolicy(layout.RowWrapPolicy.DontWrapRows)
            for name, entry in entries.items():
                field = self.fields[name] = setting_field(document, name, entry)
                field.setMinimumWidth(110)
                field.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
                layout.addRow(Label(tr(entry.title)), field)
        self.loss = self._choice("loss", {None: tr_later("Auto")} | LOSS_TITLES, LOSS_TIPS)
        self.init = self._choice("init", INITIALISATION_TITLES, INITIALISATION_TIPS)
        self.init.setToolTip(tr("The weights that “Reset the weights” gives."))
        self.loss.setToolTip(tr("The error that training lowers and shows."))
        task_form.insertRow(0, Label(tr("Loss")), self.loss)
        task_form.insertRow(1, Label(tr("First weights")), self.init)
        self._device = QComboBox()
        self._device.addItems(get_args(Device))
        self._device.textActivated.connect(self._take_device)
        task_form.addRow(Label(tr("Device")), self._device)

        right = QVBoxLayout()
        right.addLayout(task_form)
        right.addStretch()
        right.addWidget(button(tr("Restore the defaults"), self._restore))
        columns = QHBoxLayout(self)
        columns.setContentsMargins(0, 0, 0, 0)
        columns.setSpacing(20)
        columns.addLayout(self._method_form)
        columns.addLayout(right)
        document.model_changed.connect(self._refresh)
        self._refresh()

    def _choice(self, name: str, titles: Mapping[Any, str], tips: Mapping[Any, str]) -> QComboBox:
        """Its first item is the setting's default."""
        box = QComboBox()
        for index, (value, title) in enumerate(titles.items()):
            box.addItem(tr(title), value if index else None)
            box.setItemData(index, tr(tips[value]), Qt.ItemDataRole.ToolTipRole)
        box.activated.connect(lambda index: change_settings(self._document, **{name: box.itemData(index)}))
        return box

    def _refresh(self) -> None:
        settings = self._document.committed.settings
        method = METHODS.get(settings.method)
        for name, field in self.fields.items():
            value = getattr(settings, name)
            field.show_text(number_text(value))
            if name in FOR_SOME_METHODS:
                self._method_form.setRowVisible(
                    field, name in method.settings if method else value is not None
                )
                field.setPlaceholderText(number_text(getattr(method.defaults, name)) if method else "")
        self._device.setCurrentText(settings.device)
        for box, chosen in ((self.loss, settings.loss), (self.init, settings.init)):
            box.setCurrentIndex(max(box.findData(chosen), 0))

    def _take_device(self, device: str) -> None:
        change_settings(self._document, device=device)

    def _restore(self) -> None:
        change_settings(self._document, **asdict(Settings(method=self._document.committed.settings.method)))
