"""The goal of an exercise, and how near the network on the screen is. Hidden in a file that has none."""

from functools import lru_cache, partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QGridLayout, QSizePolicy, QVBoxLayout

from neurodraw.core.edits.assignment import as_assigned, assignment_of
from neurodraw.core.fileformat.goal import Assignment, Goal
from neurodraw.core.homework.exercise import Exercise, Figures, Outcome
from neurodraw.core.messages import tr
from neurodraw.core.project import Project, table_file
from neurodraw.gui.document import Document
from neurodraw.gui.latest import Latest
from neurodraw.gui.widgets import Label, button, set_role

PAUSE_MS = 150
"""Between two looks, so that a run keeps its speed."""


class GoalCard(QFrame):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.outcome: Outcome | None = None
        self.setProperty("role", "card")
        self.headline, self.note = Label(role="heading"), Label(role="muted", wrap=True)
        self.back_button = button(tr("Back to the exercise's task"), self._go_back)
        self.rows = [(Label(), Label(wrap=True), Label()) for _ in Goal.__struct_fields__]
        grid = QGridLayout()
        grid.setSpacing(5)
        grid.setColumnStretch(1, 1)
        for place, row in enumerate(self.rows):
            row[-1].setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            for column, label in enumerate(row):
                grid.addWidget(label, place, column)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(10, 8, 10, 8)
        layout.addWidget(self.headline)
        layout.addLayout(grid)
        for widget in (self.note, self.back_button):
            widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            layout.addWidget(widget)
        self._judging, self._pause = Latest(self), QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._judging.done.connect(self._show)
        self._judging.failed.connect(self._show_failure)
        self._pause.timeout.connect(self._judge)
        document.replaced.connect(self._forget)
        document.changed.connect(self._follow)
        document.parameters_changed.connect(self._follow)
        self._forget()

    @property
    def busy(self) -> bool:
        return self._pause.isActive() or self._judging.busy

    def _forget(self) -> None:
        self._judging.cancel()
        self.outcome = None
        self.hide()
        self._follow()

    def _follow(self) -> None:
        if self._document.committed.goal is None:
            self._judging.cancel()
            self.hide()
        elif not self._pause.isActive():
            self._pause.start()

    def _judge(self) -> None:
        if self._document.committed.goal is not None:
            self._judging.request(partial(judged, self._document.project))

    def _show_failure(self, reason: str) -> None:
        self._show(Outcome(Goal(), Figures(), reason))

    def _show(self, outcome: Outcome) -> None:
        self.outcome, bounds, project = outcome, outcome.bounds, self._document.committed
        self.headline.setText(tr("The goal is met") if outcome.passed else tr("The goal is not met yet"))
        set_role(self.headline, "success" if outcome.passed else "heading")
        for place, (sign, demand, found) in enumerate(self.rows):
            for label in (sign, demand, found):
                label.setVisible(place < len(bounds))
            if place < len(bounds):
                bound = bounds[place]
                sign.setText("✓" if bound.met else "○" if bound.found is None else "✗")
                demand.setText(bound.demand)
                found.setText(bound.found_text)
                for label in (sign, found):
                    set_role(label, "success" if bound.met else None if bound.found is None else "error")
        strayed = as_assigned(project) != project
        notes = [outcome.obstacle] if self._has_news(outcome) else []
        notes += [tr("You changed the task, seed, test share or loss. The goal keeps its own.")] * strayed
        if not notes and outcome.figures.error is not None:
            notes = [tr("Measured on the training rows, just as it will be marked.")]
        self.note.setText(" ".join(notes))
        self.note.setVisible(bool(notes))
        self.back_button.setVisible(strayed)
        self.show()

    def _has_news(self, outcome: Outcome) -> bool:
        """The list of problems already says why a network is not computable."""
        return bool(outcome.obstacle) and (self._document.report.computable or not outcome.bounds)

    def _go_back(self) -> None:
        self._document.edit(tr("Back to the exercise's task"), as_assigned(self._document.project))


def judged(project: Project) -> Outcome:
    """A table in a file of its own may change, so only other exercises are kept from one look to the next."""
    assignment = assignment_of(project)
    make = _exercise.__wrapped__ if table_file(assignment.task) else _exercise
    return make(project.goal, assignment).judge(project)


@lru_cache(maxsize=1)
def _exercise(goal: Goal | None, assignment: Assignment) -> Exercise:
    return Exercise(Project(goal=goal, assignment=assignment))
