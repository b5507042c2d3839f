"""Is it good? A verdict in words, and the scores on training and test rows beside a linear model's."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QVBoxLayout, QWidget

from neurodraw.core.judging.evaluation import Evaluation
from neurodraw.core.judging.scores import Scores
from neurodraw.core.judging.words import figure, r2_figure, verdict
from neurodraw.core.messages import tr
from neurodraw.core.tasks.model import Column
from neurodraw.gui.judging.case import Case
from neurodraw.gui.judging.cross_validation import CrossValidationBox
from neurodraw.gui.judging.judgement import JudgedView, Judgement
from neurodraw.gui.judging.targets import TargetChoice
from neurodraw.gui.judging.texts import share_text
from neurodraw.gui.widgets import Label, plain_tooltip, scrolling, shortened

MOST_CLASSES = 40
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter

Measure = tuple[str, str, Callable[[Scores], str]]
"""A title, what it means, and how to read it from the scores."""


@dataclass(frozen=True)
class Report:
    verdict: str
    targets: tuple[Column, ...]
    train: Scores
    test: Scores | None
    baseline: Scores
    held_out: str


def _recall(name: str, scores: Scores) -> str:
    return share_text(scores.recall.get(name))


def _measures(target: Column, judged: Scores) -> list[Measure]:
    if classes := target.categories:
        # Of very many classes, those that it finds least often.
        kept = set(sorted(classes, key=lambda name: judged.recall.get(name, 2))[:MOST_CLASSES])
        tip = tr("Recall: the share of the rows of class “{name}” that it recognises.")
        return [
            (tr("Right answers"), tr("Accuracy: the share of rows given their true class."), _accuracy),
            *(
                (
                    tr("“{name}” found").format(name=shortened(name, 24)),
                    tip.format(name=name),
                    partial(_recall, name),
                )
                for name in classes
                if name in kept
            ),
        ]
    return [
        (
            tr("Typical miss (RMSE)"),
            tr("The root of the mean squared miss, in the units of “{name}”.").format(name=target.name),
            lambda scores: figure(scores.rmse),
        ),
        (
            tr("Largest miss"),
            tr("On the worst row, in the units of “{name}”.").format(name=target.name),
            lambda scores: figure(scores.max_error),
        ),
        (
            tr("Explained (R²)"),
            tr("1 is a perfect fit, and 0 is no better than always answering with the mean."),
            lambda scores: r2_figure(scores.r2),
        ),
    ]


def _accuracy(scores: Scores) -> str:
    return share_text(scores.accuracy)


class ScoresView(JudgedView):
    def __init__(self, judgement: Judgement, case: Case) -> None:
        super().__init__(judgement, area := scrolling(content := QWidget()))
        self._report: Report | None = None
        self.verdict, self.target = Label(wrap=True), TargetChoice(case)
        self.cross_validation = CrossValidationBox(judgement.session, case)
        self.table = QGridLayout()
        self.table.setHorizontalSpacing(12)
        self.table.setVerticalSpacing(2)
        self.table.setColumnStretch(0, 1)
        self.table.addWidget(self.target, 0, 0, Qt.AlignmentFlag.AlignLeft)
        self._cells: list[QWidget] = []
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verdict.setMinimumWidth(1)
        layout = QVBoxLayout(content)
        layout.setContentsMargins(10, 2, 2, 0)
        layout.setSpacing(6)
        layout.addWidget(self.cross_validation)
        layout.addWidget(self.verdict)
        layout.addLayout(self.table)
        layout.addStretch()
        case.target_changed.connect(self._fill)

    @staticmethod
    def work_out(evaluation: Evaluation) -> Report:
        scores = evaluation.train, evaluation.test, evaluation.baseline
        held_out = evaluation.prepared.holdout.description
        return Report(verdict(evaluation), evaluation.encoding.targets, *scores, held_out)

    def show_result(self, result: Report) -> None:
        self._report = result
        self.verdict.setText(result.verdict)
        self._fill()

    def _fill(self) -> None:
        if not (report := self._report):
            return
        for cell in self._cells:
            cell.hide()
            self.table.removeWidget(cell)
            cell.deleteLater()
        self._cells = []
        self.target.offer(report.targets)
        target = report.targets[self.target.currentIndex()]
        linear = tr("A linear model, fitted to the same training rows. A network should beat it.")
        offered = [
            (tr("training\nrows"), tr("The network, on the rows that it learnt from."), report.train),
            (tr("test\nrows"), report.held_out, report.test),
            (tr("linear\non test") if report.test else tr("linear\nmodel"), linear, report.baseline),
        ]
        columns = [(title, tip, each.targets.get(target.name, each)) for title, tip, each in offered if each]
        judged = columns[-2][2]
        measures = [*_measures(target, judged), (tr("Rows"), "", lambda scores: f"{scores.rows:,}")]
        for row, (title, tip, _) in enumerate(measures, 1):
            self._put(name := Label(title, wrap=True), row, 0)
            name.setMinimumWidth(1)
            name.setToolTip(tip and plain_tooltip(tip))
        for place, (title, tip, scores) in enumerate(columns, 1):
            self._put(heading := Label(title, "muted"), 0, place)
            heading.setToolTip(plain_tooltip(tip))
            for row, (_, _, read) in enumerate(measures, 1):
                is_main = scores is judged and row < len(measures)
                self._put(Label(read(scores), "heading" if is_main else None), row, place)

    def _put(self, cell: Label, row: int, column: int) -> None:
        if column:
            cell.setAlignment(RIGHT)
        self.table.addWidget(cell, row, column)
        self._cells.append(cell)
