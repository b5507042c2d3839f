"""The choice among several targets, which all the views share."""

from collections.abc import Sequence

from PySide6.QtWidgets import QComboBox

from neurodraw.core.messages import tr
from neurodraw.core.tasks.model import Column
from neurodraw.gui.judging.case import Case
from neurodraw.gui.widgets import shortened


class TargetChoice(QComboBox):
    """Hidden while there is nothing to choose."""

    def __init__(self, case: Case) -> None:
        super().__init__(minimumContentsLength=4)
        self.setProperty("compact", True)
        self._case = case
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setToolTip(tr("Which answer to show"))
        self.activated.connect(case.choose_target)
        case.target_changed.connect(self._follow)
        self.hide()

    def offer(self, targets: Sequence[Column]) -> None:
        names = [shortened(column.name) for column in targets]
        if names != [self.itemText(index) for index in range(self.count())]:
            self.clear()
            self.addItems(names)
            self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 24)
        self.setVisible(len(names) > 1)
        self._follow()

    def _follow(self) -> None:
        self.setCurrentIndex(self._case.target if self._case.target < self.count() else 0)
