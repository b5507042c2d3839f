"""Step-through: one sample's way forwards and backwards through the network, a layer at a time."""

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QSpinBox, QVBoxLayout, QWidget

from neurodraw.core.messages import InputError, tr
from neurodraw.core.network.binding import in_order
from neurodraw.core.tasks.typed import read_number
from neurodraw.core.training.walkthrough import walk
from neurodraw.gui.teaching.annotations import Annotations
from neurodraw.gui.teaching.formula import mathematics, remark
from neurodraw.gui.teaching.narration import Narration, Phase
from neurodraw.gui.teaching.notes import Reader
from neurodraw.gui.theme import theme
from neurodraw.gui.training.fields import Field, number_text
from neurodraw.gui.training.session import State, TrainingSession
from neurodraw.gui.widgets import Label, button, icon_button

MAX_PARAMETERS = 2000
DEFAULT_RATE = 0.1


class Stepper(QWidget):
    annotations_changed = Signal(object)

    def __init__(self, session: TrainingSession) -> None:
        super().__init__()
        self._session, self._document = session, session.document
        self.narration: Narration | None = None
        self._obstacle, self._stage = "", 0
        self._typed_rate: float | None = None

        self.sample = QSpinBox(minimum=1)
        self.sample.setWrapping(True)
        self.sample.setKeyboardTracking(False)
        self.rate = Field(self._take_rate)
        self.rate.setFixedWidth(64)
        self.tools = QWidget()
        tools = QHBoxLayout(self.tools)
        tools.setContentsMargins(0, 0, 0, 0)
        for widget in (Label(tr("Sample"), "muted"), self.sample, Label(tr("Rate α"), "muted"), self.rate):
            tools.addWidget(widget)

        self.back_button = icon_button("chevron-left", tr("Back (F7)"), self.back)
        self.next_button = icon_button("chevron-right", tr("Next (F8)"), self.forward)
        self.place, self.title = Label(role="muted"), Label(role="heading")
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.apply_button = button(tr("Apply the update"), self.apply, primary=True)
        self.reader = Reader()
        self.reader.document().setDocumentMargin(4)
        header = QHBoxLayout()
        for control in (self.back_button, self.place, self.next_button):
            header.addWidget(control)
        header.addWidget(self.title, 1)
        header.addWidget(self.apply_button)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 4, 8, 0)
        layout.setSpacing(0)
        layout.addLayout(header)
        layout.addWidget(self.reader, 1)

        for signal in (session.preview.sight_changed, session.state_changed, self._document.changed):
            signal.connect(self._renew)
        self.sample.valueChanged.connect(self._renew)
        self._document.selection_changed.connect(self._show)
        self._document.replaced.connect(self._start_over)
        theme.changed.connect(self._show)

    def showEvent(self, event: QShowEvent) -> None:
        self._renew()

    def hideEvent(self, event: QHideEvent) -> None:
        self._announce(None)

    def forward(self) -> None:
        self._stage += 1
        self._show()

    def back(self) -> None:
        self._stage -= 1
        self._show()

    def apply(self) -> None:
        """Keep the updated weights, and go on to the next sample as an epoch would."""
        probe = self._session.preview.probe
        if self.narration and probe:
            network = self._document.network.with_parameters(self.narration.walk.updated)
            self._session.stop()
            self._stage = 0
            project = probe.ready.imprint.on(self._document.project, network)
            self._document.edit(tr("One step of backpropagation"), project)
            self.sample.stepUp()

    def _start_over(self) -> None:
        self._stage, self._typed_rate, self.narration = 0, None, None
        self.sample.blockSignals(True)
        self.sample.setValue(1)
        self.sample.blockSignals(False)

    def _take_rate(self, text: str) -> None:
        rate = read_number(text)
        if rate <= 0:
            raise InputError(tr("The rate must be above 0."))
        self._typed_rate = rate
        self._renew()

    def _renew(self) -> None:
        if not self.isVisible():
            return
        session, network, probe = self._session, self._document.committed.network, self._session.preview.probe
        obstacle = session.obstacle or ""
        if session.state is State.RUNNING:
            obstacle = tr("Pause training to step through a sample.")
        elif network.parameter_count > MAX_PARAMETERS:
            obstacle = tr("Step-through is for networks of up to {limit:,} parameters.").format(
                limit=MAX_PARAMETERS
            )
        if obstacle and obstacle == self._obstacle:
            return
        self._obstacle, self.narration = obstacle, None
        rate = self._typed_rate or self._document.committed.settings.rate or DEFAULT_RATE
        self.rate.show_text(number_text(rate))
        if not obstacle and probe and probe.describes(network):
            split = probe.prepared.split
            self.sample.setMaximum(len(split.train))
            row = self.sample.value() - 1
            network = in_order(network, [neuron.id for neuron in probe.prepared.network.inputs])
            network = network.with_parameters(probe.complete(self._document.parameters))
            sample, loss = split.train, self._document.committed.settings.loss
            try:
                steps = walk(network, sample.inputs[row], sample.targets[row], rate, split.classifies, loss)
            except InputError as error:
                self._obstacle = str(error)
            else:
                self.narration = Narration(steps)
        self._show()

    def _show(self) -> None:
        if not self.isVisible():
            return
        narration, selection = self.narration, self._document.selection
        count = len(narration.stages) if narration else 0
        self._stage = max(0, min(self._stage, count - 1) if narration else self._stage)
        stage = narration.stages[self._stage] if narration else None
        self.back_button.setEnabled(bool(stage) and self._stage > 0)
        self.next_button.setEnabled(self._stage < count - 1)
        self.apply_button.setVisible(bool(stage and stage.phase is Phase.UPDATE))
        if narration and stage:
            self.apply_button.setEnabled(bool(np.isfinite(narration.walk.updated).all()))
            self.place.setText(f"{self._stage + 1} / {count}")
            self.title.setText(narration.title(stage))
            text = mathematics(narration.arithmetic(stage, selection), 18)
            if self._session.preview.is_scaled:
                text += remark(tr("Inputs and outputs are the table's columns after scaling."))
            self.reader.setHtml(text)
            self._announce(narration.annotations(stage, selection))
        else:
            self.place.clear()
            self.title.clear()
            self.reader.setHtml(remark(self._obstacle))
            self._announce(None)

    def _announce(self, annotations: Annotations | None) -> None:
        self.annotations_changed.emit(annotations)
        self._session.preview.sample_marked.emit(self.sample.value() - 1 if annotations else None)
