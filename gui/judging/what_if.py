"""The What if pane: the case's answer and how sure it is, over the profiler."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QVBoxLayout, QWidget

from neurodraw.core.judging.what_if import WhatIf
from neurodraw.core.judging.words import figure
from neurodraw.core.messages import listed, tr
from neurodraw.core.pipeline.extrapolation import Outside, sentences
from neurodraw.gui.canvas.picture import Lighting
from neurodraw.gui.judging.case import LEVEL, Case
from neurodraw.gui.judging.judgement import Judgement
from neurodraw.gui.judging.profiler import Profiler
from neurodraw.gui.judging.targets import TargetChoice
from neurodraw.gui.judging.texts import Line, share_text, value_text
from neurodraw.gui.latest import Latest
from neurodraw.gui.plots.base import as_text, class_colour
from neurodraw.gui.theme import theme
from neurodraw.gui.widgets import Label, icon_button, plain_tooltip, set_role, shortened

MOST_RIVALS = 4
FEW_INPUTS = 8


class WhatIfView(QWidget):
    lit = Signal(object)
    """A Lighting, or None."""

    def __init__(self, judgement: Judgement, case: Case) -> None:
        super().__init__()
        self._judgement, self._case = judgement, case
        self._importance: dict[str, float] = {}
        self.profiler = Profiler(case)
        self.answer, self.remark = Label(role="title"), Line()
        self.rivals = Label(role="muted")
        self.rivals.setTextFormat(Qt.TextFormat.RichText)
        self.blank = Label(role="muted", wrap=True)
        self.blank.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.source, self.target = Line(), TargetChoice(case)
        self.source.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.finder = QLineEdit(placeholderText=tr("Find an input"), clearButtonEnabled=True)
        self.finder.setMaximumWidth(130)
        self.finder.setProperty("compact", True)
        self.reset_button = icon_button("reset", tr("Back to a typical row"), case.reset)
        self.tools = QWidget()
        tools = QHBoxLayout(self.tools)
        tools.setContentsMargins(0, 0, 0, 0)
        tools.addWidget(self.source, 1)
        for widget in (self.finder, self.target, self.reset_button):
            tools.addWidget(widget)
        self._heading = QWidget()
        heading = QHBoxLayout(self._heading)
        heading.setContentsMargins(4, 0, 0, 0)
        heading.setSpacing(12)
        heading.addWidget(self.answer)
        heading.addWidget(self.rivals)
        heading.addWidget(self.remark, 1)
        self._heading.setMinimumWidth(1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 4, 10, 5)
        layout.setSpacing(1)
        layout.addWidget(self._heading)
        layout.addWidget(self.profiler, 1)
        layout.addWidget(self.blank, 1)

        self._ranking = Latest(self)
        self._ranking.done.connect(self._take_importance)
        judgement.changed.connect(self._rank)
        self.finder.textChanged.connect(self._offer)
        case.renewed.connect(self._renew)
        for signal in (case.moved, case.target_changed, theme.changed):
            signal.connect(self._show_answer)
        self._renew()

    def showEvent(self, event: QShowEvent) -> None:
        self._case.watch(self, True)

    def hideEvent(self, event: QHideEvent) -> None:
        self._case.watch(self, False)

    def _renew(self) -> None:
        what_if, probe = self._case.what_if, self._judgement.session.preview.probe
        for widget in (self._heading, self.profiler, self.reset_button):
            widget.setVisible(what_if is not None)
        self.blank.setVisible(what_if is None)
        self.blank.setText(self._case.problem)
        self.target.offer(what_if.encoding.targets if what_if else ())
        self.finder.setVisible(self._has_many)
        self.profiler.learn_from(probe)
        self._rank()
        self._offer()

    @property
    def _has_many(self) -> bool:
        return self._case.what_if is not None and len(self._case.what_if.columns) > FEW_INPUTS

    def _rank(self) -> None:
        """Of more inputs than fit, those that matter most come first."""
        if self._has_many and (subject := self._judgement.subject):
            self._ranking.request(lambda: subject.evaluation.importance)

    def _take_importance(self, importance: dict[str, float]) -> None:
        self._importance = importance
        self._offer()

    def _offer(self) -> None:
        names = [column.name for column in self._case.what_if.columns] if self._case.what_if else []
        places = list(range(len(names)))
        if self._has_many:
            places = [place for place in places if self.finder.text().casefold() in names[place].casefold()]
            places.sort(key=lambda place: -self._importance.get(names[place], 0))
        self.profiler.offer(places)

    def _show_answer(self) -> None:
        case, what_if = self._case, self._case.what_if
        if not what_if:
            self.source.show_text("")
            self.lit.emit(None)
            return
        answer, target = case.answer, what_if.encoding.targets[case.target]
        name, classes = shortened(target.name, 24), target.categories
        if not (known := bool(np.isfinite(answer[case.target]))):
            self.answer.setText(tr("No answer for this case"))
        elif classes:
            self.answer.setText(f"{name}: {value_text(target, int(answer.argmax()))}")
        else:
            self.answer.setText(f"{name} = {figure(answer[case.target])}")
        self.answer.setToolTip(case.interval_remark and plain_tooltip(case.interval_remark))
        outside = what_if.predictor.outside(case.point[None])
        self.rivals.setText(_rivals(classes, answer) if classes and known and not outside else "")
        self.rivals.setVisible(bool(self.rivals.text()))
        set_role(self.remark, "warning" if outside else "muted")
        if outside:
            self.remark.show_text(*_warning(outside))
        elif known and case.margin is not None and math.isfinite(case.margin):
            self.remark.show_text(*_interval(answer[case.target], case.margin, case.interval_remark))
        else:
            self.remark.show_text("")
        self.reset_button.setEnabled(not case.is_typical)
        self.source.show_text(self._source(what_if))
        self.lit.emit(_lighting(what_if, case.point, answer))

    def _source(self, what_if: WhatIf) -> str:
        case = self._case
        if case.row and len(case.row.targets) == len(what_if.encoding.targets):
            truth = value_text(what_if.encoding.targets[case.target], case.row.targets[case.target])
            return tr("Row {row:,}: actually {value}").format(row=case.row.line, value=truth)
        return tr("Drag a dot, or type a value") if case.is_typical else ""


def _rivals(classes: Sequence[str], shares: np.ndarray) -> str:
    """The likeliest classes with their chances, as a key to the curves. It is HTML."""
    return "&nbsp;&nbsp; ".join(
        f'<b style="color: {class_colour(index)}">━</b> {as_text(shortened(classes[index], 16))}: '
        + share_text(shares[index], 0)
        for index in sorted(np.argsort(-shares, kind="stable")[:MOST_RIVALS].tolist())
    )


def _warning(outside: Sequence[Outside]) -> tuple[str, str]:
    """The line, and its tooltip."""
    said = sentences(outside)
    several = tr("Outside the training range: {names}.").format(names=listed([o.column for o in outside]))
    return f"⚠ {several if outside[1:] else said[0]}", "\n".join([*said, tr("The answer there is a guess.")])


def _interval(answer: float, margin: float, remark: str) -> tuple[str, str]:
    text = tr("The true value is between {low} and {high} in {level:.0%} of cases.")
    tip = tr("The prediction interval. It comes from the misses on rows that training never saw.")
    digits = max(0, 1 - math.floor(math.log10(margin or 1)))  # Two of the margin's are all that is known.
    low, high = (
        f"{end:z,.{digits}f}" if abs(end) < 1e12 and digits < 12 else figure(end)
        for end in (answer - margin, answer + margin)
    )
    return text.format(low=low, high=high, level=LEVEL), f"{tip} {remark}"


def _lighting(what_if: WhatIf, point: np.ndarray, answer: np.ndarray) -> Lighting:
    graph, encoding = what_if.predictor.graph, what_if.encoding
    texts = [share_text(share, 0) for share in answer] if encoding.classes else list(map(figure, answer))
    if encoding.classes and graph.output_count == 1:  # It stands for both classes.
        texts = [f"{value_text(encoding.targets[0], int(answer.argmax()))} ({share_text(answer.max(), 0)})"]
    differs = encoding.classes or encoding.is_scaled or encoding.final
    outputs = graph.ids[-graph.output_count :]
    answers = dict(zip(outputs, texts[-len(outputs) :], strict=True)) if differs else {}
    caption = tr("Each neuron's value for this case: blue +, orange −.")
    if encoding.is_scaled:
        caption += " " + tr("The neurons see scaled numbers.")
    return Lighting(what_if.neuron_values(point), answers, caption)
