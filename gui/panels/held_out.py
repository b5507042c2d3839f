"""A look at the test rows of a table."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QTableView, QVBoxLayout, QWidget

from neurodraw.core.messages import tr
from neurodraw.core.tasks.prepare import Prepared
from neurodraw.gui.widgets import Label, button

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()


class HeldOutRows(QAbstractTableModel):
    def __init__(self, prepared: Prepared, parent: QObject) -> None:
        super().__init__(parent)
        self._data, self._numbers = prepared.data, prepared.test_rows
        self._rows = np.flatnonzero(prepared.holdout.test)

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self._rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self._data.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role != Role.DisplayRole:
            return None
        if orientation == Qt.Orientation.Vertical:
            return str(self._numbers[section])
        return self._data.columns[section].name[:60]

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        categories = self._data.columns[index.column()].categories
        if role == Role.DisplayRole:
            value = self._data.values(index.column())[self._rows[index.row()]]
            return categories[int(value)][:200] if categories else f"{value:.10g}"
        side = Qt.AlignmentFlag.AlignLeft if categories else Qt.AlignmentFlag.AlignRight
        return side | Qt.AlignmentFlag.AlignVCenter if role == Role.TextAlignmentRole else None


class HeldOutDialog(QDialog):
    def __init__(self, prepared: Prepared, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Test rows"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.view = QTableView(wordWrap=False)
        self.view.setModel(HeldOutRows(prepared, self))
        self.view.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        self.view.horizontalHeader().setResizeContentsPrecision(30)
        self.view.resizeColumnsToContents()
        explanation = tr(
            "Training never sees them. The numbers on the left are those of the rows in your file."
        )
        buttons = QDialogButtonBox()
        buttons.addButton(button(tr("Close")), QDialogButtonBox.ButtonRole.RejectRole)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.addWidget(Label(prepared.holdout.description, "heading"))
        layout.addWidget(Label(explanation, "muted", wrap=True))
        layout.addWidget(self.view, 1)
        layout.addWidget(buttons)
        self.resize(760, 480)
