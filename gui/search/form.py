"""The panel that says what to search for."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QGridLayout,
    QHBoxLayout,
    QLineEdit,
    QSizePolicy,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from neurodraw.core.messages import tr, tr_later
from neurodraw.core.network.activations import ACTIVATIONS, DEFAULT_ACTIVATION
from neurodraw.core.network.model import Network
from neurodraw.core.plot_data.comparison import method_title
from neurodraw.core.search.design.options import MAX_SECONDS
from neurodraw.core.search.families import MAX_COEFFICIENTS
from neurodraw.core.search.request import Mode, Request
from neurodraw.core.search.rules import MAX_HIDDEN, RULES
from neurodraw.core.tasks.model import DigitsTask, FormulaTask, PointsTask, TableTask, Task
from neurodraw.core.tasks.points import POINT_SETS
from neurodraw.core.training.optimisers.methods import METHODS
from neurodraw.gui import preferences
from neurodraw.gui.widgets import Label, Section, form, shortened

REMEMBERED = "search"
MODES: dict[Mode, tuple[str, str]] = {
    "design": (
        tr_later("Design a network"),
        tr_later("Grows and prunes neurons and synapses until the network is small and accurate."),
    ),
    "every": (
        tr_later("Try every architecture"),
        tr_later("Trains and ranks them all. For a few hidden neurons."),
    ),
    "anneal": (
        tr_later("Anneal over structures"),
        tr_later("Try as many as time allows, where there are too many to try all."),
    ),
}


class SearchForm(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._initial = _remembered()
        self._readers: dict[str, Callable[[], Any]] = {}
        self.fields: dict[str, Any] = {}
        """The widget for each field of Request."""
        self._task: Task | None = None
        self._mode_note, self._target_note, self._rule_note = (Label("", "muted", True) for _ in range(3))
        self._task_name = Label(role="heading", wrap=True)
        for label in (self._target_note, self._task_name):
            label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        column = QVBoxLayout(self)
        column.setContentsMargins(12, 8, 12, 8)
        column.setSpacing(10)
        column.addWidget(self._mode_rows())
        self._of_design = self._design_rows()
        self._of_ranking = [
            Section(tr("Score on"), self._target_rows()),
            Section(tr("Architectures"), self._architecture_rows()),
            Section(tr("Activations"), self._activation_rows(), expanded=False),
            Section(tr("Limits"), self._limit_rows(), expanded=False),
        ]
        for part in (self._of_design, *self._of_ranking):
            column.addWidget(part)
        column.addWidget(Section(tr("Training"), self._training_rows(), expanded=False))
        column.addStretch()
        self.changed.connect(self._show_what_applies)
        self._show_what_applies()

    @property
    def request(self) -> Request:
        return Request(**{name: read() for name, read in self._readers.items()})

    def remember(self) -> None:
        """So that after a crash the same search is one click away, and resumes."""
        preferences.settings().setValue(REMEMBERED, msgspec.json.encode(self.request).decode())

    def make_room_for(self, network: Network) -> None:
        """Widen the rules to a drawing's number of hidden neurons and its activations."""
        least, most, count = self.fields["least_hidden"], self.fields["most_hidden"], len(network.hidden)
        least.setValue(min(least.value(), count))
        most.setValue(max(most.value(), count))
        for neuron in network.hidden:
            self.fields["activations"][neuron.activation or DEFAULT_ACTIVATION].setChecked(True)

    def show_task(self, task: Task | None) -> None:
        self._task = task
        self._show_what_applies()

    def choose_mode(self, mode: Mode) -> None:
        self.fields["mode"].setCurrentIndex(self.fields["mode"].findData(mode))

    def lift_limits(self) -> None:
        self.fields["max_parameters"].setValue(0)
        self.fields["max_error"].clear()

    def _mode_rows(self) -> QWidget:
        rows = form(page := QWidget())
        rows.addRow(self._choice("mode", {mode: tr(title) for mode, (title, _) in MODES.items()}))
        self.fields["mode"].setAccessibleName(tr("How to search"))
        rows.addRow(self._mode_note)
        return page

    def _design_rows(self) -> QWidget:
        rows = form(page := QWidget())
        rows.addRow(self._task_name)
        seconds, miss = self._number("design_seconds", 1, MAX_SECONDS), self._text("max_error")
        size = self._number("max_parameters", 0, 99_999, tr("any"))
        miss.setPlaceholderText(tr("any"))
        for title, field, tip in (
            (tr("Seconds"), seconds, tr("More time may find a better network.")),
            (tr("Most parameters"), size, tr("Find the best network with no more weights and biases.")),
            (tr("Largest miss"), miss, tr("Find the smallest network that never misses by more than this.")),
        ):
            field.setToolTip(tip)
            field.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            field.setMinimumWidth(72)
            rows.addRow(title, field)
        return page

    def _target_rows(self) -> QWidget:
        rows = self._targets = form(page := QWidget())
        targets = {
            "task": tr("The current task"),
            "polynomials": tr("Polynomials"),
            "formula": tr("A family of formulas"),
            "thesis": tr("The thesis's procedure"),
        }
        rows.addRow(self._choice("target", targets))
        rows.addRow(self._target_note)
        rows.addRow(tr("Degree"), self._number("degree", 1, MAX_COEFFICIENTS - 1))
        self._coefficients = _span(self._text("least_coefficient"), self._text("most_coefficient"))
        rows.addRow(tr("Coefficients"), self._coefficients)
        rows.addRow(tr("Formula"), self._text("formula"))
        rows.addRow(tr("Ranges"), self._text("ranges"))
        self._domain = _span(self._text("least_x"), self._text("most_x"))
        rows.addRow(tr("Domain"), self._domain)
        return page

    def _architecture_rows(self) -> QWidget:
        rows = self._architectures = form(page := QWidget())
        least, most = (self._number(name, 0, MAX_HIDDEN) for name in ("least_hidden", "most_hidden"))
        least.valueChanged.connect(lambda value: most.setValue(max(value, most.value())))
        most.valueChanged.connect(lambda value: least.setValue(min(value, least.value())))
        rows.addRow(tr("Hidden neurons"), _span(least, most))
        rows.addRow(tr("Rule"), self._choice("rule", {name: tr(rule.title) for name, rule in RULES.items()}))
        rows.addRow(self._rule_note)
        rows.addRow(tr("Seconds"), self._number("seconds", 1, 1_000_000))
        rows.addRow(self._switch("from_drawing", tr("Start from the drawing")))
        return page

    def _activation_rows(self) -> QWidget:
        grid = QGridLayout(page := QWidget())
        grid.setContentsMargins(0, 0, 0, 0)
        boxes = {name: QCheckBox(tr(activation.title)) for name, activation in ACTIVATIONS.items()}
        for place, (name, box) in enumerate(boxes.items()):
            box.setChecked(name in self._initial.activations)
            box.toggled.connect(self.changed)
            grid.addWidget(box, *divmod(place, 2))
        self.fields["activations"] = boxes
        self._readers["activations"] = lambda: tuple(name for name, box in boxes.items() if box.isChecked())
        return page

    def _limit_rows(self) -> QWidget:
        rows = form(page := QWidget())
        rows.addRow(tr("Synapses"), self._number("max_synapses", 0, 9999, tr("any")))
        rows.addRow(tr("Hidden layers"), self._number("max_depth", 0, MAX_HIDDEN, tr("any")))
        rows.addRow(tr("Fan-in"), self._number("max_fan_in", 0, 99, tr("any")))
        return page

    def _training_rows(self) -> QWidget:
        rows = self._training = form(page := QWidget())
        methods = ["auto", *(name for name, method in METHODS.items() if not method.output_activation)]
        rows.addRow(tr("Method"), self._choice("method", {name: method_title(name) for name in methods}))
        rows.addRow(
            tr("Effort"), self._choice("restarts", {16: tr("Quick"), 0: tr("Usual"), 192: tr("Thorough")})
        )
        rows.addRow(tr("Seed"), self._number("seed", 0, 999_999_999))
        rows.addRow(tr("Cluster"), self._text("scheduler"))
        self.fields["scheduler"].setPlaceholderText(tr("Dask address"))
        return page

    def _show_what_applies(self) -> None:
        request, fields = self.request, self.fields
        target = request.target
        self._mode_note.setText(tr(MODES[request.mode][1]))
        self._task_name.setText(tr("Task: {task}").format(task=described(self._task)))
        self._of_design.setVisible(request.designs)
        for section in self._of_ranking:
            section.setVisible(not request.designs)
        _show_rows(self._training, not request.designs, fields["method"], fields["restarts"])
        _show_rows(self._targets, target == "polynomials", fields["degree"], self._coefficients)
        _show_rows(self._targets, target == "formula", fields["formula"], fields["ranges"])
        _show_rows(self._targets, target in ("polynomials", "formula"), self._domain)
        _show_rows(self._architectures, request.anneals, fields["seconds"], fields["from_drawing"])
        self._rule_note.setText(tr(RULES[request.rule].description))
        if target == "task":
            self._target_note.setText(described(self._task))
        elif target == "thesis":
            note = tr("One random polynomial, one run of per-sample SGD, a shared validation sample.")
            self._target_note.setText(note)
        else:
            self._target_note.setText(tr("Each architecture is judged by the function that it fits worst."))

    def _choice(self, name: str, titles: Mapping[Any, str]) -> QComboBox:
        box = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        for value, title in titles.items():
            box.addItem(title, value)
        box.setCurrentIndex(max(0, box.findData(getattr(self._initial, name))))
        return self._bind(name, box, box.currentData, box.currentIndexChanged)

    def _number(self, name: str, least: int, most: int, for_least: str = "") -> QSpinBox:
        box = QSpinBox(minimum=least, maximum=most)
        box.setSpecialValueText(for_least)
        box.setKeyboardTracking(False)
        box.setValue(min(most, max(least, getattr(self._initial, name))))
        return self._bind(name, box, box.value, box.valueChanged)

    def _text(self, name: str) -> QLineEdit:
        line = QLineEdit(getattr(self._initial, name), cursorPosition=0)
        return self._bind(name, line, line.text, line.textChanged)

    def _switch(self, name: str, title: str) -> QCheckBox:
        box = QCheckBox(title)
        box.setChecked(getattr(self._initial, name))
        return self._bind(name, box, box.isChecked, box.toggled)

    def _bind(self, name: str, widget: Any, read: Callable[[], Any], signal: Any) -> Any:
        self.fields[name], self._readers[name] = widget, read
        signal.connect(self.changed)
        return widget


def _remembered() -> Request:
    with suppress(msgspec.DecodeError):
        return msgspec.json.decode(str(preferences.settings().value(REMEMBERED, "{}")), type=Request)
    return Request()


def _span(least: QWidget, most: QWidget) -> QWidget:
    row = QHBoxLayout(span := QWidget())
    row.setContentsMargins(0, 0, 0, 0)
    for end in (least, most):
        end.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        end.setMinimumWidth(48)
    row.addWidget(least, 1)
    row.addWidget(Label("–", "muted"), 0, Qt.AlignmentFlag.AlignCenter)
    row.addWidget(most, 1)
    return span


def _show_rows(rows: QFormLayout, shown: bool, *widgets: QWidget) -> None:
    for widget in widgets:
        rows.setRowVisible(widget, shown)


def described(task: Task | None) -> str:
    match task:
        case None:
            return tr("There is none yet.")
        case FormulaTask():
            return shortened(task.target, 120)
        case TableTask():
            name = shortened(Path(task.path).name) or tr("A pasted table")
            targets = [target for target in task.outputs or () if isinstance(target, str)]
            return f"{name} → {shortened(', '.join(targets))}" if targets else name
        case DigitsTask():
            return tr("Digits")
        case PointsTask() if task.name in POINT_SETS:
            return tr(POINT_SETS[task.name].title)
    return tr("Painted points")
