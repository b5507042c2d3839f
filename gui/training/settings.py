"""The rare settings of training. Only those that the chosen method uses are shown."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, get_args

from msgspec.structs import asdict, replace
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QVBoxLayout, QWidget

from neurodraw.core.messages import InputError, tr, tr_later
from neurodraw.core.training.optimisers.methods import METHODS
from neurodraw.core.training.settings import Device, Settings, changed
from neurodraw.gui.document import Document
from neurodraw.gui.training.fields import Field, number_text, read_count, read_number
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


def change_settings(document: Document, **changes: Any) -> None:
    project = document.project
    settings = changed(project.settings, **changes)
    document.edit(tr("Change the training settings"), replace(project, settings=settings))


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
                field = self.fields[name] = Field(
                    partial(self._take, name, entry), tr(entry.blank), tr(entry.tip)
                )
                field.setMaximumWidth(110)
                layout.addRow(Label(tr(entry.title)), field)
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

    def _take(self, name: str, entry: Entry, text: str) -> None:
        value = entry.read(text.strip()) if text.strip() else getattr(Settings(), name)
        try:
            change_settings(self._document, **{name: value})
        except InputError:
            raise InputError(tr("That is out of range. {advice}").format(advice=tr(entry.tip))) from None

    def _take_device(self, device: str) -> None:
        change_settings(self._document, device=device)

    def _restore(self) -> None:
        change_settings(self._document, **asdict(Settings(method=self._document.committed.settings.method)))
