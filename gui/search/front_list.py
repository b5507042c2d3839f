"""The designed networks as a short list, from the smallest up."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import QFrame, QHeaderView, QTableWidget, QTableWidgetItem

from neurodraw.core.messages import tr
from neurodraw.core.search.figures import (
    expected_error,
    measure_meaning,
    measure_title,
    test_text,
    with_doubt,
)
from neurodraw.gui.theme import theme

if TYPE_CHECKING:
    from neurodraw.core.search.design.front import Design, Front

NAME, SIZE, EXPECTED, TEST, LARGEST = range(5)
ROW_HEIGHT, COLUMN_PADDING = 24, 8
STAR = "★"


def short_name(design: "Design") -> str:
    """The number of parameters is shown apart."""
    return design.name.removesuffix(f" ({design.parameter_count})")


class FrontList(QTableWidget):
    def __init__(self) -> None:
        super().__init__(0, LARGEST + 1)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToContents)
        self.setTabKeyNavigation(False)
        self.setAccessibleName(tr("The networks found"))
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setSectionsClickable(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)

    def sizeHintForColumn(self, column: int) -> int:
        return super().sizeHintForColumn(column) + COLUMN_PADDING

    def show_front(self, front: "Front") -> None:
        winner = front.winner
        headings = {
            tr("Network"): tr("How many inputs, neurons in each hidden layer, and outputs."),
            tr("Parameters"): tr("How many weights and biases it has."),
            measure_title(winner): measure_meaning(winner),
            tr("On test"): tr("On the test data, which had no part in the choice."),
            tr("At worst"): tr("The largest miss on a table's training rows, or on a formula's domain."),
        }
        for column, (title, meaning) in enumerate(headings.items()):
            self.setHorizontalHeaderItem(column, item := _cell(title, column))
            item.setToolTip(meaning)
        self.setColumnHidden(TEST, winner.test_error is None)
        self.setColumnHidden(LARGEST, winner.largest_miss is None)
        self.verticalHeader().setDefaultSectionSize(round(ROW_HEIGHT * theme.scale))
        self.setRowCount(len(front.entries))
        for row, design in enumerate(front.entries):
            self._fill(row, design, design is winner)
        others = sum(self.columnWidth(column) for column in range(SIZE, LARGEST + 1))
        self.setMinimumWidth(self.sizeHintForColumn(NAME) + others + COLUMN_PADDING)

    def _fill(self, row: int, design: "Design", recommended: bool) -> None:
        texts = (
            f"{short_name(design)} {STAR}" if recommended else short_name(design),
            f"{design.parameter_count:,}",
            with_doubt(*expected_error(design)),
            test_text(design),
            "" if design.largest_miss is None else with_doubt(design.largest_miss),
        )
        font = theme.font()
        font.setWeight(QFont.Weight.DemiBold if recommended else QFont.Weight.Normal)
        for column, text in enumerate(texts):
            self.setItem(row, column, item := _cell(text, column))
            item.setFont(font)
            if column == TEST:
                item.setForeground(QColor(theme.colours.muted))


def _cell(text: str, column: int) -> QTableWidgetItem:
    item = QTableWidgetItem(text)
    side = Qt.AlignmentFlag.AlignLeft if column == NAME else Qt.AlignmentFlag.AlignRight
    item.setTextAlignment(side | Qt.AlignmentFlag.AlignVCenter)
    return item
