"""The side panel: what to race, on which images, for how long."""

import re
from typing import get_args

from PySide6.QtCore import QRegularExpression
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QSpinBox, QVBoxLayout, QWidget

from neurodraw.core.compression.methods import MAX_SECONDS, METHODS, Plan
from neurodraw.core.compression.patches import MAX_BITS, PATCH_SIZES, values_in
from neurodraw.core.messages import tr
from neurodraw.core.training.settings import Device
from neurodraw.gui.compress.source import SourceBox
from neurodraw.gui.widgets import Label, Section, form, plain_tooltip

SECONDS = 8


def _spin(least: int, most: int, value: int) -> QSpinBox:
    return QSpinBox(minimum=least, maximum=most, value=value)


class RaceForm(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.images = SourceBox()
        self.bits = _spin(1, MAX_BITS, Plan.bits)
        self.seconds = _spin(1, MAX_SECONDS, SECONDS)
        self.patch = _spin(PATCH_SIZES[0], PATCH_SIZES[-1], Plan.patch)
        self.seed = _spin(0, 999_999, Plan.seed)
        self.through = QLineEdit(placeholderText=tr("none"))
        self.through.setValidator(QRegularExpressionValidator(QRegularExpression("[0-9,; ]{0,40}"), self))
        tip = tr("Stack machines: 36 puts one with 36 hidden units below the one that gives the code.")
        self.through.setToolTip(plain_tooltip(tip))
        self.device = QComboBox()
        self.device.addItems(get_args(Device))
        self.ratio = Label(role="muted", wrap=True)
        self.methods = {name: QCheckBox(tr(method.title)) for name, method in METHODS.items()}
        for name, box in self.methods.items():
            box.setChecked(True)
            box.setToolTip(plain_tooltip(tr(METHODS[name].summary)))

        more = QWidget()
        size, rare = form(), form(more)
        size.addRow(tr("Bits per patch"), self.bits)
        size.addRow(self.ratio)
        size.addRow(tr("Seconds each"), self.seconds)
        rare.addRow(tr("Patch side"), self.patch)
        rare.addRow(tr("Cascade"), self.through)
        rare.addRow(tr("Seed"), self.seed)
        rare.addRow(tr("Device"), self.device)

        layout = QVBoxLayout(self)
        layout.setContentsMargins(12, 10, 12, 10)
        layout.addWidget(Label(tr("Images"), "heading"))
        layout.addWidget(self.images)
        layout.addSpacing(8)
        layout.addWidget(Label(tr("Methods"), "heading"))
        for box in self.methods.values():
            layout.addWidget(box)
        layout.addSpacing(8)
        layout.addLayout(size)
        layout.addSpacing(4)
        layout.addWidget(Section(tr("More"), more, expanded=False))
        layout.addStretch()

        self.images.bits_suggested.connect(self.bits.setValue)
        self.bits.valueChanged.connect(self._show_ratio)
        self.patch.valueChanged.connect(self._show_ratio)
        self._show_ratio()

    @property
    def chosen_methods(self) -> list[str]:
        return [name for name, box in self.methods.items() if box.isChecked()]

    @property
    def plan(self) -> Plan:
        return Plan(
            bits=self.bits.value(),
            patch=self.patch.value(),
            through=tuple(map(int, re.findall("[0-9]+", self.through.text()))),
            seconds=self.seconds.value(),
            seed=self.seed.value(),
            device=self.device.currentText(),
        )

    def take_over(self, former: "RaceForm") -> None:
        self.images.take_over(former.images)
        for own, other in zip(self._numbers, former._numbers, strict=True):
            own.setValue(other.value())
        self.through.setText(former.through.text())
        self.device.setCurrentIndex(former.device.currentIndex())
        for name, box in self.methods.items():
            box.setChecked(former.methods[name].isChecked())

    @property
    def _numbers(self) -> tuple[QSpinBox, ...]:
        return self.bits, self.seconds, self.patch, self.seed

    def _show_ratio(self) -> None:
        plan = self.plan
        raw = 8 * values_in(plan.patch)
        text = tr("{side}×{side} pixels: {raw} → {bits} bits, or {ratio:.3g} to 1.")
        self.ratio.setText(text.format(side=plan.patch, raw=raw, bits=plan.bits, ratio=raw / plan.bits))
