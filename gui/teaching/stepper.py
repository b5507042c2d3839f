"""Step-through: one sample's way forwards and backwards through the network, a layer at a time."""

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QSizePolicy, QSpinBox, QVBoxLayout, QWidget

from neurodraw.core.messages import InputError, tr
from neurodraw.core.network.binding import in_order
from neurodraw.core.plot_data.probe import Probe
from neurodraw.core.tasks.formulas import targets_of
from neurodraw.core.tasks.model import FormulaTask
from neurodraw.core.tasks.typed_numbers import read_number
from neurodraw.core.training.walkthrough import walk
from neurodraw.gui import preferences
from neurodraw.gui.canvas.picture import Annotations
from neurodraw.gui.fields import Field, number_text
from neurodraw.gui.judging.case import Case
from neurodraw.gui.teaching.formula import mathematics, remark
from neurodraw.gui.teaching.narration import TEXTBOOK, THESIS, Narration, Phase
from neurodraw.gui.teaching.notes import Reader
from neurodraw.gui.teaching.sample_form import SampleForm
from neurodraw.gui.theme import theme
from neurodraw.gui.training.session import State, TrainingSession
from neurodraw.gui.widgets import Label, button, icon_button

MAX_PARAMETERS = 2000
MOST_FIELDS = 100
DEFAULT_RATE = 0.1


class Stepper(QWidget):
    annotations_changed = Signal(object)
    opened = Signal(bool)

    def __init__(self, session: TrainingSession, case: Case) -> None:
        super().__init__()
        self._session, self._document, self._case = session, session.document, case
        self.narration: Narration | None = None
        self._obstacle, self._stage = "", 0
        self._typed_rate: float | None = None
        self._typed_targets: np.ndarray | None = None
        self._features = self._targets = np.empty(0)
        """Of the sample that is shown, in the user's units."""
        self._subject: object = None
        self._task, self._has_form = self._document.committed.task, False

        self.sample = QSpinBox(minimum=1)
        self.sample.setWrapping(True)
        self.form = SampleForm()
        self.notation = QComboBox()
        self.notation.setToolTip(tr("The letters for a weight, a weighted sum and a neuron's value"))
        self.notation.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.notation.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.notation.addItems([tr("Textbook: w, net, out"), tr("Thesis: c, z, N")])
        self.notation.setCurrentIndex(preferences.flag("thesis_letters", False))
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
        header.addWidget(self.notation)
        header.addWidget(self.apply_button)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 4, 8, 0)
        layout.setSpacing(0)
        layout.addLayout(header)
        layout.addWidget(self.form)
        layout.addWidget(self.reader, 1)

        for signal in (session.preview.sight_changed, session.state_changed, self._document.changed):
            signal.connect(self._renew)
        case.moved.connect(self._renew)
        self.sample.valueChanged.connect(self._take_row)
        self.form.typed.connect(self._take_value)
        self.notation.currentIndexChanged.connect(self._take_notation)
        self._document.selection_changed.connect(self._show)
        self._document.replaced.connect(self._forget)
        theme.changed.connect(self._renew)

    def showEvent(self, event: QShowEvent) -> None:
        self.opened.emit(True)
        self._case.watch(self, self.is_typed)  # For the values that What if left typical.
        self._renew()

    def hideEvent(self, event: QHideEvent) -> None:
        self._case.watch(self, False)
        self._announce(None)
        self.opened.emit(False)

    @property
    def is_typed(self) -> bool:
        """The sample is the case in question, typed here or under What if, and not a training row."""
        return not self._case.is_typical

    def restart(self) -> None:
        self._stage = 0
        self._show()

    def forward(self) -> None:
        self._stage += 1
        self._show()

    def back(self) -> None:
        self._stage -= 1
        self._show()

    def apply(self) -> None:
        """Keep the updated weights, and go on to the next sample as an epoch would; a typed one stays."""
        probe = self._session.preview.probe
        if self.narration and probe:
            network = self._document.network.with_parameters(self.narration.walk.updated)
            self._session.stop()
            self._stage = 0
            project = probe.ready.imprint.on(self._document.project, network)
            self._document.edit(tr("One step of backpropagation"), project)
            if not self.is_typed:
                self.sample.setValue(self.sample.value() % self.sample.maximum() + 1)

    def _forget(self) -> None:
        self._stage, self._typed_rate, self._typed_targets, self.narration = 0, None, None, None
        with QSignalBlocker(self.sample):
            self.sample.setRange(1, 1)

    def _take_row(self) -> None:
        self._typed_targets = None
        self._case.reset()

    def _take_value(self, place: int, value: float) -> None:
        values = np.concatenate([self._features, self._targets])
        values[place] = value
        features, self._typed_targets = np.split(values, [len(self._features)])
        if place < len(features) and isinstance(task := self._document.committed.task, FormulaTask):
            self._typed_targets = self._formula_at(task, features)
        self._case.put(features)

    def _formula_at(self, task: FormulaTask, features: np.ndarray) -> np.ndarray:
        """Where the formula has no value, the targets stay."""
        probe = self._session.preview.probe
        assert probe
        point = {column.name: features[[place]] for place, column in enumerate(probe.features)}
        values = np.hstack([target.evaluate(point) for target in targets_of(task, self._document.network)])
        return np.where(np.isfinite(values), values, self._targets)

    def _take_notation(self, index: int) -> None:
        preferences.settings().setValue("thesis_letters", bool(index))
        self._renew()

    def _follow_subject(self) -> None:
        """Another wiring or task is another story, to be told from its beginning."""
        project = self._document.committed
        wiring = {synapse.ends for synapse in project.network.synapses}
        before, self._subject = self._subject, (project.task, wiring)
        if before != self._subject:
            self._stage = 0
        if self._task != project.task:
            self._task, self._typed_targets = project.task, None

    def _pick_sample(self, probe: Probe) -> None:
        rows, case, encoding = probe.prepared.train, self._case, probe.prepared.coder.encoding
        with QSignalBlocker(self.sample):
            # A typed sample stands before the first row, under a word in place of a number.
            self.sample.setRange(0 if self.is_typed else 1, len(rows.features))
            self.sample.setSpecialValueText(tr("typed") if self.is_typed else "")
            self.sample.setValue(0 if self.is_typed else self.sample.value())
        row = max(0, self.sample.value() - 1)
        self._features, self._targets = rows.features[row], rows.targets[row]
        if self.is_typed:
            same = case.what_if is not None and case.what_if.columns == probe.features
            self._features = case.laid_over(probe.features, case.point if same else self._features)
            given = case.row.targets if case.row else self._typed_targets
            if given is not None and len(given) == len(self._targets):
                self._targets = given
        self._has_form = len(self._features) + len(self._targets) <= MOST_FIELDS
        if self._has_form:
            values = np.concatenate([self._features, self._targets])
            self.form.show_sample(encoding.features, encoding.targets, values)

    def _take_rate(self, text: str) -> None:
        rate = read_number(text)
        if rate <= 0:
            raise InputError(tr("The rate must be above 0."))
        self._typed_rate = rate
        self._renew()

    def _renew(self) -> None:
        if not self.isVisible():
            return
        self._follow_subject()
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
            self._pick_sample(probe)
            coder, settings = probe.prepared.coder, self._document.committed.settings
            classifies, perceptron = probe.prepared.split.classifies, settings.method == "perceptron"
            network = self._document.columns.name_unnamed(network)
            network = in_order(network, [neuron.id for neuron in probe.prepared.network.inputs])
            network = network.with_parameters(probe.complete(self._document.parameters))
            try:
                inputs = probe.prepared.encode(self._features[None])[0]
                targets = coder.encode_targets(self._targets[None])[0]
                steps = walk(network, inputs, targets, rate, classifies, settings.loss, perceptron)
            except InputError as error:
                self._obstacle = str(error)
            else:
                self.narration = Narration(steps, THESIS if self.notation.currentIndex() else TEXTBOOK)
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
        self.form.setVisible(bool(stage and stage.phase is Phase.INPUT and self._has_form))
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
        marked = annotations and not self.is_typed
        self._session.preview.sample_marked.emit(self.sample.value() - 1 if marked else None)
