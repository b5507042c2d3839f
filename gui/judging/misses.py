"""The residual plot: each row's miss. A click names the row, which can then become the case."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from neurodraw.core.judging.evaluation import Evaluation
from neurodraw.core.judging.misses import Misses
from neurodraw.core.judging.words import figure
from neurodraw.core.messages import tr
from neurodraw.gui.judging.case import Case, TableRow
from neurodraw.gui.judging.judgement import JudgedView, Judgement
from neurodraw.gui.judging.targets import TargetChoice
from neurodraw.gui.judging.texts import share_text, value_text
from neurodraw.gui.plots.base import Plot, class_colour, pen
from neurodraw.gui.plots.fits import MAX_IN_KEY, add_dots, dots_key, span_of
from neurodraw.gui.theme import theme
from neurodraw.gui.widgets import Label, button, shortened

REACH = 14
"""In pixels: how near a click must come to a dot."""


class MissPlot(Plot):
    picked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.misses: Misses | None = None
        self.row: int | None = None
        """The one that was clicked."""
        self.shown, self.dots = np.empty(0, int), np.empty((0, 2))
        """The rows that have a dot, and where."""
        self._target = 0
        self._ring = pg.ScatterPlotItem(brush=None)
        self._ring.setZValue(2)
        self.disableAutoRange()
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def show_misses(self, misses: Misses, target: int) -> None:
        self.row = self.row if misses is self.misses else None
        self.misses, self._target = misses, target
        self.shown, self.dots = misses.dots(target)
        self.restyle()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        view = self.plotItem.vb
        place = view.mapSceneToView(self.mapToScene(event.position().toPoint()))
        distances = np.hypot(*((self.dots - (place.x(), place.y())) / view.viewPixelSize()).T)
        near = len(distances) and distances.min() <= REACH
        self.row = int(self.shown[distances.argmin()]) if near else None
        self._place_ring()
        self.picked.emit()

    def restyle(self) -> None:
        if not (misses := self.misses):
            return
        self.plotItem.clear()
        self.addItem(self._ring)
        colours, classes, (x, y) = theme.colours, misses.rows.encoding.classes, self.dots.T
        groups = misses.rows.targets[self.shown, 0].astype(int) if classes else np.zeros(len(x), int)
        tested = self.shown >= misses.trained
        for hollow in (False, True):
            for group in np.unique(groups).tolist():
                chosen = (groups == group) & (tested == hollow)
                ink = class_colour(group) if classes else colours.accent
                add_dots(self, x[chosen], y[chosen], ink, hollow, len(x))
        key = dots_key(misses.trained < len(misses.rows))
        if classes:
            key[:0] = [("■", class_colour(index), name) for index, name in enumerate(classes[:MAX_IN_KEY])]
            self.set_labels(tr("row"), tr("chance given to the true class, %"))
            heights = 0.0, 100.0
        else:
            name = shortened(misses.rows.encoding.targets[self._target].name, 24)
            self.set_labels(tr("predicted {name}").format(name=name), tr("miss: actual − predicted"))
            self.addItem(pg.InfiniteLine(0, 0, pen(colours.muted, 1, dashed=True)))
            heights = span_of(np.append(y, np.append(-y, 0)))
        self.set_key(key)
        self.setRange(xRange=span_of(x) if len(x) else (0, 1), yRange=heights, padding=0.06)
        self._place_ring()

    def _place_ring(self) -> None:
        x, y = self.dots[self.shown == self.row].T
        self._ring.setData(x, y, size=16 * theme.scale, pen=pen(theme.colours.text, 1.6))


class MissesView(JudgedView):
    def __init__(self, judgement: Judgement, case: Case) -> None:
        super().__init__(judgement, content := QWidget())
        self._case = case
        self.picture, self.target = MissPlot(), TargetChoice(case)
        self.caption = Label(role="muted")
        self.caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.try_button = button(tr("Try it"), self._load)
        self.try_button.setToolTip(tr("Put this row into What if"))
        below = QHBoxLayout()
        below.setContentsMargins(10, 2, 0, 4)
        below.setSpacing(6)
        below.addWidget(self.caption, 1)
        below.addWidget(self.try_button)
        below.addWidget(self.target)
        layout = QVBoxLayout(content)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.picture, 1)
        layout.addLayout(below)
        self.picture.picked.connect(self._name_row)
        case.target_changed.connect(self._follow_target)

    @staticmethod
    def work_out(evaluation: Evaluation) -> Misses:
        return Misses.of(evaluation)

    def show_result(self, result: Misses) -> None:
        self.target.offer(result.rows.encoding.targets)
        self.picture.show_misses(result, self.target.currentIndex())
        self._name_row()

    def _follow_target(self) -> None:
        if self.picture.misses:
            self.show_result(self.picture.misses)

    def _name_row(self) -> None:
        """Always in two lines, so that the plot keeps still."""
        misses, row, target = self.picture.misses, self.picture.row, self.target.currentIndex()
        assert misses
        rows = misses.rows
        self.try_button.setVisible(row is not None)
        if row is None:
            count = len(self.picture.shown)
            thinned = tr("{count:,} of {rows:,} rows, the worst among them.").format(
                count=count, rows=len(rows)
            )
            self.caption.setText(tr("Click a dot to see its row.") + "\n" + thinned * (count < len(rows)))
            return
        column, answers = rows.encoding.targets[target], rows.answers[row]
        predicted = figure(answers[target])
        if column.categories:
            predicted = f"{value_text(column, int(answers.argmax()))} ({share_text(answers.max(), 0)})"
        title = tr("Row {row:,}, a training row") if row < misses.trained else tr("Row {row:,}, a test row")
        figures = tr("actual {actual}, predicted {predicted}").format(
            actual=value_text(column, rows.targets[row, target]), predicted=predicted
        )
        self.caption.setText(title.format(row=int(rows.lines[row])) + "\n" + figures)

    def _load(self) -> None:
        if self.picture.misses and (row := self.picture.row) is not None:
            rows = self.picture.misses.rows
            self._case.load(TableRow(int(rows.lines[row]), rows.features[row], rows.targets[row]))
