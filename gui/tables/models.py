"""What the preview's two views show: the columns with their roles, and the rows."""

from collections.abc import Collection
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor

from neurodraw.core.messages import tr
from neurodraw.core.plot_data.table_preview import Loaded
from neurodraw.gui.theme import theme
from neurodraw.gui.widgets import plain_tooltip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()
INPUT, TARGET, NAME, KIND, GAPS = range(5)
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class ColumnsModel(QAbstractTableModel):
    """A row for each of the table's columns, which is an input, a target or neither."""

    chosen = Signal()

    def __init__(self, loaded: Loaded, parent: QObject) -> None:
        super().__init__(parent)
        self.loaded = loaded
        self.roles = dict.fromkeys(loaded.inputs, INPUT) | dict.fromkeys(loaded.outputs, TARGET)

    def having(self, role: int) -> list[int]:
        """In the table's order, unless it is the task's own choice: neurons are bound to that."""
        indices = sorted(index for index, each in self.roles.items() if each == role)
        given = self.loaded.inputs if role == INPUT else self.loaded.outputs
        return given if sorted(given) == indices else indices

    def assign(self, indices: list[int], role: int | None) -> None:
        for index in indices:
            self.roles.pop(index, None)
        if role is not None:
            self.roles |= dict.fromkeys(indices, role)
        self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, GAPS))
        self.chosen.emit()

    def toggle(self, index: int, role: int) -> None:
        columns = self.loaded.table.columns
        ticking = self.roles.get(index) != role
        if ticking and role == TARGET:
            # Classes are the only target, so one that would clash with the new one steps down.
            clashing = [old for old in self.having(TARGET) if columns[old].is_text or columns[index].is_text]
            self.roles |= dict.fromkeys(clashing, INPUT)
        self.assign([index], role if ticking else None)

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.loaded.kinds)

    def columnCount(self, parent: Index = ROOT) -> int:
        return GAPS + 1

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return None
        if role == Role.TextAlignmentRole:
            return RIGHT if section == GAPS else LEFT
        titles = tr("Input"), tr("Target"), tr("Column"), tr("Type"), tr("Gaps")
        return titles[section] if role == Role.DisplayRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        tickable = Qt.ItemFlag.ItemIsUserCheckable if index.column() < NAME else Qt.ItemFlag.NoItemFlags
        return super().flags(index) | tickable

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        place, part, loaded = index.row(), index.column(), self.loaded
        if part < NAME:
            ticked = Qt.CheckState.Checked if self.roles.get(place) == part else Qt.CheckState.Unchecked
            return ticked if role == Role.CheckStateRole else None
        texts = loaded.table.names[place][:200], loaded.kinds[place], f"{loaded.gaps[place] or '':}"
        if role == Role.DisplayRole:
            return texts[part - NAME]
        if role == Role.ToolTipRole and part == NAME:
            return plain_tooltip(texts[0])
        if role == Role.ForegroundRole and (part != NAME or place not in self.roles):
            return QColor(theme.colours.muted)
        return RIGHT if role == Role.TextAlignmentRole and part == GAPS else None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if role == Role.CheckStateRole:
            self.toggle(index.row(), index.column())
        return role == Role.CheckStateRole


class RowsModel(QAbstractTableModel):
    """The first rows as they were read. Targets are tinted, and so are the cells that spoil a row."""

    MOST_ROWS = 5000

    def __init__(self, columns: ColumnsModel) -> None:
        super().__init__(columns)
        self._columns, self._table = columns, columns.loaded.table
        self._test_lines: Collection[int] = ()
        columns.chosen.connect(self._repaint)

    def mark_test_rows(self, lines: Collection[int]) -> None:
        self._test_lines = lines
        self.headerDataChanged.emit(Qt.Orientation.Vertical, 0, self.rowCount() - 1)

    def _repaint(self) -> None:
        self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, self.columnCount() - 1))

    def rowCount(self, parent: Index = ROOT) -> int:
        return min(len(self._table), self.MOST_ROWS)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self._table.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            line = int(self._table.lines[section])
            title = tr("{row} test").format(row=line) if line in self._test_lines else str(line)
            return title if role == Role.DisplayRole else None
        name = self._table.names[section][:200]
        if role == Role.TextAlignmentRole:
            return LEFT if self._table.columns[section].is_text else RIGHT
        return name if role == Role.DisplayRole else plain_tooltip(name) if role == Role.ToolTipRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        column, use = self._table.columns[index.column()], self._columns.roles.get(index.column())
        value = column.values[index.row()]
        if role == Role.DisplayRole:
            plain = value == value and not column.is_text and not column.time
            return f"{value:.10g}" if plain else column.cell(index.row())[:200]
        if role == Role.TextAlignmentRole:
            return LEFT if column.is_text else RIGHT
        if role == Role.ForegroundRole and use is None:
            return QColor(theme.colours.muted)
        if role == Role.BackgroundRole and use is not None and value != value:
            return QColor(theme.colours.error_soft)
        return QColor(theme.colours.accent_soft) if role == Role.BackgroundRole and use == TARGET else None
