"""A small curve and a field for each input, all through the current case. Only those in view exist."""

import math
from itertools import compress

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QComboBox, QGridLayout, QScrollBar, QSizePolicy, QVBoxLayout, QWidget

from neurodraw.core.judging.what_if import Curve
from neurodraw.core.plot_data.probe import Probe
from neurodraw.core.tasks.model import Column, TableTask
from neurodraw.core.tasks.typed_numbers import read_number
from neurodraw.gui.fields import Field, number_text
from neurodraw.gui.judging.case import Case, on_step, round_step
from neurodraw.gui.judging.trace import SharedAxis, Trace, TraceView
from neurodraw.gui.plots.base import class_colour
from neurodraw.gui.theme import theme
from neurodraw.gui.widgets import plain_tooltip, shortened

NARROWEST, WIDEST, LOWEST = 76, 240, 130
"""A cell's size."""
AXIS_WIDTH = 36
MOST_CLASS_LINES = 8
NUDGES = {Qt.Key.Key_Up.value: 1, Qt.Key.Key_Down.value: -1}


class Cell(QWidget):
    def __init__(self, case: Case) -> None:
        super().__init__()
        self._case, self.place = case, 0
        self._column: Column | None = None
        self.view, self.field = TraceView(), Field(lambda text: self._set(read_number(text)))
        self.field.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.choice = QComboBox()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.view, 1)
        for editor in (self.field, self.choice):
            editor.setProperty("compact", True)
            editor.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            layout.addWidget(editor)
        self.view.dragged.connect(self._set)
        self.choice.activated.connect(self._set)
        theme.changed.connect(self._widen_choices)

    @property
    def editor(self) -> QWidget:
        return self.choice if self._column and self._column.categories else self.field

    def show_trace(self, place: int, trace: Trace) -> None:
        column, value = trace.column, trace.handle[0]
        if (place, column) != (self.place, self._column):
            self.place, self._column = place, column
            self.choice.clear()
            self.choice.addItems([shortened(name) for name in column.categories or ()])
            self._widen_choices()
            self.choice.setVisible(bool(column.categories))
            self.field.setVisible(not column.categories)
            self.field.setModified(False)
            self.editor.setAccessibleName(column.name)
            self.view.setToolTip(plain_tooltip(column.name))
        self.view.show_trace(trace)
        if column.categories:
            self.choice.setCurrentIndex(int(value))
        elif self.view.dragging or not self.field.isModified():  # A run must not wipe what is being typed.
            self.field.show_text(number_text(value))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in NUDGES and self._case.what_if and self.view.trace and self.editor is self.field:
            self.field.submit()
            step = NUDGES[event.key()] * round_step(
                *self._case.what_if.ranges[self.place], self.view.trace.whole
            )
            self._set(on_step(self._case.point[self.place] + step, abs(step)))
        else:
            super().keyPressEvent(event)

    def _widen_choices(self) -> None:
        self.choice.view().setMinimumWidth(self.choice.view().sizeHintForColumn(0) + 24)

    def _set(self, value: float) -> None:
        self._case.set(self.place, float(value))


class Profiler(QWidget):
    def __init__(self, case: Case) -> None:
        super().__init__()
        self._case = case
        self.cells: list[Cell] = []
        self.places: list[int] = []
        """The columns on offer, in order."""
        self.heights = 0.0, 1.0
        self._whole: set[str] = set()
        self._usual: np.ndarray | None = None
        """[least | greatest, target] in the training rows. The axis spans them, so that flat looks flat."""
        self._shape = 0, 0
        self._axes: list[SharedAxis] = []
        self._traced: object = None
        self._curves: list[Curve] = []
        self.bar = QScrollBar(Qt.Orientation.Horizontal)
        self._grid = QGridLayout()
        self._grid.setSpacing(5)
        self._grid.setSizeConstraint(QGridLayout.SizeConstraint.SetNoConstraint)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        layout.addLayout(self._grid, 1)
        layout.addWidget(self.bar)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        for signal in (case.moved, case.target_changed, self.bar.valueChanged):
            signal.connect(self.refresh)
        theme.changed.connect(self._arrange)

    @property
    def room(self) -> tuple[int, int]:
        """For so many rows and columns of cells."""
        across = (self.width() / theme.scale - AXIS_WIDTH) // NARROWEST
        return max(1, int(self.height() / theme.scale // LOWEST)), max(1, int(across))

    def learn_from(self, probe: Probe | None) -> None:
        """What the task's rows say about the axes."""
        what_if, self._usual, self._whole = self._case.what_if, None, set()
        if what_if and probe and probe.prepared.coder.encoding.targets == what_if.encoding.targets:
            rows = probe.train
            self._usual = np.array([rows.targets.min(axis=0), rows.targets.max(axis=0)])
            whole = (rows.features % 1 == 0).all(axis=0) & isinstance(probe.task, TableTask)
            self._whole = {column.name for column in compress(probe.features, whole)}

    def offer(self, places: list[int]) -> None:
        self.places = places
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.bar.wheelEvent(event)

    def focusNextPrevChild(self, onward: bool) -> bool:
        """Tab goes through all the inputs, scrolling to those that are out of view."""
        if self.cells and (cell := self.cells[-1 if onward else 0]).editor.hasFocus():
            cell.field.submit()
            before = self.bar.value()
            self.bar.setValue(before + (1 if onward else -1))
            if self.bar.value() != before:
                cell.editor.setFocus()
                cell.field.selectAll()
                return True
        return super().focusNextPrevChild(onward)

    def refresh(self) -> None:
        case, what_if = self._case, self._case.what_if
        places = self.places[self.bar.value() :][: len(self.cells)]
        if not (what_if and places):
            return
        if (wanted := (what_if, case.point.tobytes(), places)) != self._traced:
            self._traced, self._curves = wanted, what_if.curves(case.point, places)
        answer, curves = case.answer, self._curves
        outside = {each.place: (each.low, each.high) for each in what_if.predictor.outside(case.point[None])}
        margin = None if outside else case.margin
        if classifies := what_if.encoding.classes is not None:
            lines = np.argsort(-answer, kind="stable")[:MOST_CLASS_LINES][::-1].tolist()
            inks, self.heights = [class_colour(line) for line in lines], (0.0, 1.0)
        else:
            lines, inks = [case.target], [theme.colours.accent]
            self._reach(np.concatenate([curve.answers[:, case.target] for curve in curves]), margin or 0)
        for cell, place, curve in zip(self.cells, places, curves, strict=True):
            handle = float(case.point[place]), float(answer[lines[-1]])
            column = what_if.columns[place]
            drawn = (
                column,
                column.name in self._whole,
                curve.values,
                curve.answers[:, lines],
                inks,
                handle,
                inks[-1],
            )
            cell.show_trace(place, Trace(*drawn, outside.get(place), margin, self.heights))
        for axis in self._axes:
            axis.show_heights(self.heights, classifies, self.cells[0].view)

    def _reach(self, answers: np.ndarray, margin: float) -> None:
        """The axis holds every curve and ends at round numbers. During a drag it only grows."""
        answers = answers[np.abs(answers) < 1e300]
        ends = [answers.min() - margin, answers.max() + margin] if len(answers) else [0.0]
        if self._usual is not None:
            ends += self._usual[:, self._case.target].tolist()
        low, high = min(ends), max(ends)
        if high - low <= 1e-9 * abs(high):
            low, high = low - (abs(low) or 1) / 2, high + (abs(high) or 1) / 2
        step = 10 * round_step(low, high)
        low, high = math.floor(low / step) * step, math.ceil(high / step) * step
        if any(cell.view.dragging for cell in self.cells):
            low, high = min(low, self.heights[0]), max(high, self.heights[1])
        self.heights = low, high

    def _arrange(self) -> None:
        rows, across = self.room
        count = min(len(self.places), rows * across)
        across = math.ceil(count / math.ceil(count / across)) if count else 0
        if (count, across) != self._shape:
            self._shape = count, across
            self._lay_out(count, across)
        for axis in self._axes:
            axis.setFixedWidth(round(AXIS_WIDTH * theme.scale))
        for cell in self.cells:
            cell.setMaximumWidth(round(WIDEST * theme.scale))
        with QSignalBlocker(self.bar):
            self.bar.setRange(0, len(self.places) - count)
        self.bar.setPageStep(count)
        self.bar.setVisible(count < len(self.places))
        self.refresh()

    def _lay_out(self, count: int, across: int) -> None:
        for widget in (*self.cells, *self._axes):
            self._grid.removeWidget(widget)
        for widget in (*self.cells[count:], *self._axes):
            widget.hide()
            widget.deleteLater()
        del self.cells[count:]
        while len(self.cells) < count:
            self.cells.append(Cell(self._case))
            self.cells[-1].view.released.connect(self.refresh)
        self._axes = [SharedAxis() for _ in self.cells[:: across or 1]]
        for row, axis in enumerate(self._axes):
            self._grid.addWidget(axis, row, 0)
        for index, cell in enumerate(self.cells):
            self._grid.addWidget(cell, index // across, 1 + index % across)
            cell.show()
        for column in range(1, max(self._grid.columnCount(), across + 2)):
            # The spare column at the right takes what the widest cells leave.
            self._grid.setColumnStretch(column, 1000 if column <= across else int(column == across + 1))
