"""The preview's rarer options: how the file is read, and how its rows are used."""

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QHBoxLayout, QWidget

from neurodraw.core.messages import tr
from neurodraw.core.tasks.model import TableTask
from neurodraw.core.tasks.typed_numbers import missing_codes
from neurodraw.gui.fields import Field
from neurodraw.gui.widgets import form


class TableOptions(QWidget):
    reading_changed = Signal()
    use_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.encoding, self.split, self.group = QComboBox(), QComboBox(), QComboBox()
        for title, name in (
            (tr("Automatic"), None),
            ("UTF-8", "utf-8"),
            ("UTF-16", "utf-16"),
            (tr("Cyrillic (Windows)"), "cp1251"),
            (tr("Cyrillic (DOS)"), "cp866"),
            (tr("Cyrillic (KOI8-R)"), "koi8-r"),
            (tr("Western (Windows)"), "cp1252"),
            (tr("Central European (Windows)"), "cp1250"),
            (tr("Chinese"), "gb18030"),
            (tr("Japanese"), "cp932"),
        ):
            self.encoding.addItem(title, name)
        for title, name in (
            (tr("Automatic"), None),
            (tr("Random rows"), "random"),
            (tr("The last rows"), "last"),
        ):
            self.split.addItem(title, name)
        self.split.setToolTip(tr("Automatic takes the last rows if dates or times order the table."))
        self.group.setToolTip(tr("Rows with one value in this column are all trained on, or all tested on."))
        self.group.setMinimumContentsLength(12)
        self.group.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.missing = Field(
            lambda _: self.reading_changed.emit(),
            tr("Automatic"),
            tr("Values that mean “not measured”, such as -999; -1. Type none if there are none."),
        )
        self.scaling = QCheckBox(tr("Scale the numbers"))
        self.scaling.setToolTip(tr("Neurons learn best from values around 0. Answers stay in your units."))
        self.encoding.activated.connect(self.reading_changed)
        for signal in (self.split.activated, self.group.activated, self.scaling.clicked):
            signal.connect(self.use_changed)
        reading, use, layout = form(), form(), QHBoxLayout(self)
        reading.addRow(tr("Encoding"), self.encoding)
        reading.addRow(tr("Codes for gaps"), self.missing)
        use.addRow(tr("Test on"), self.split)
        use.addRow(tr("Keep together by"), self.group)
        last = form()
        self.scaling.setMinimumHeight(self.split.sizeHint().height() + 6)
        last.addRow(self.scaling)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(24)
        for each in (reading, use, last):
            layout.addLayout(each, 1)

    def show_task(self, task: TableTask) -> None:
        if task.encoding and self.encoding.findData(task.encoding) < 0:
            self.encoding.addItem(task.encoding, task.encoding)
        self.encoding.setCurrentIndex(self.encoding.findData(task.encoding) if task.encoding else 0)
        self.encoding.setEnabled(task.text is None)
        self.split.setCurrentIndex([None, "random", "last"].index(task.split))
        self.missing.show_text("" if task.missing is None else "; ".join(task.missing) or "none")
        self.scaling.setChecked(task.scaling)
        self.show_columns([task.group] if task.group else [], task.group)

    def show_columns(self, names: list[str], group: str | None) -> None:
        self.group.clear()
        self.group.addItem(tr("No column"), None)
        for name in names:
            self.group.addItem(name[:60], name)
        self.group.setCurrentIndex(names.index(group) + 1 if group in names else 0)

    def applied_to(self, task: TableTask) -> TableTask:
        typed = self.missing.text().replace(", ", ";").split(";")
        return replace(
            task,
            encoding=self.encoding.currentData(),
            missing=missing_codes(typed) if self.missing.text().strip() else None,
            split=self.split.currentData(),
            group=self.group.currentData(),
            scaling=self.scaling.isChecked(),
        )
