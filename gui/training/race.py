"""Choosing who races, and by what."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QVBoxLayout, QWidget

from neurodraw.core.engine.graph import flatten
from neurodraw.core.messages import tr
from neurodraw.core.plot_data.comparison import method_title
from neurodraw.core.training.optimisers.methods import METHODS
from neurodraw.gui.training.session import TrainingSession
from neurodraw.gui.widgets import Label, button

FIRST_RACERS = ("sgd", "anneal")


class RaceForm(QWidget):
    started = Signal()

    def __init__(self, session: TrainingSession) -> None:
        super().__init__()
        self._session = session
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(8)
        layout.addWidget(Label(tr("Race from the same weights"), "heading"))
        self.boxes = {name: QCheckBox(method_title(name)) for name in METHODS}
        for name, box in self.boxes.items():
            box.setChecked(name in FIRST_RACERS)
            box.toggled.connect(self._refresh)
            layout.addWidget(box)
        self.measure = QComboBox()
        self.measure.addItem(tr("By time"), "seconds")
        self.measure.addItem(tr("By evaluations"), "evaluations")
        self.start = button(tr("Start the race"), self._start, primary=True)
        self.start.setToolTip(tr("Choose two methods or more."))
        layout.addWidget(self.measure)
        layout.addWidget(self.start)

    def showEvent(self, event: QShowEvent) -> None:
        document = self._session.document
        graph = flatten(document.committed.network) if document.report.computable else None
        for name, box in self.boxes.items():
            obstacle = graph and METHODS[name].why_not(graph)
            box.setEnabled(not obstacle)
            box.setToolTip(obstacle or "")
            box.setChecked(box.isChecked() and not obstacle)
        self._refresh()
        self.start.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.start.click()
        else:
            super().keyPressEvent(event)

    def _chosen(self) -> list[str]:
        return [name for name, box in self.boxes.items() if box.isChecked()]

    def _refresh(self) -> None:
        self.start.setEnabled(len(self._chosen()) >= 2)
        self._session.expect(*self._chosen())

    def _start(self) -> None:
        self.started.emit()
        self._session.race(self._chosen(), self.measure.currentData())
