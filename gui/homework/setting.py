"""The teacher's dialog: bounds for the open file, and a copy of it for students."""

from functools import partial
from typing import get_args

from msgspec import ValidationError, convert
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QGridLayout, QHBoxLayout, QLineEdit, QVBoxLayout, QWidget

from neurodraw.core.fileformat.goal import Goal
from neurodraw.core.homework.exercise import Exercise, Figures, figure_text
from neurodraw.core.homework.setting import Start, for_students, with_goal
from neurodraw.core.messages import InputError, tr
from neurodraw.core.project import Project, save
from neurodraw.core.tasks.typed_numbers import read_count, read_number
from neurodraw.gui.dialogs import choose_output, wait_for
from neurodraw.gui.document import Document
from neurodraw.gui.latest import Latest
from neurodraw.gui.widgets import Banner, Label, button


class ExerciseDialog(QDialog):
    def __init__(self, document: Document, banner: Banner, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Make an exercise"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._document, self._banner = document, banner
        goal = document.committed.goal or Goal()
        titles = {
            "error": tr("Training error, at most"),
            "accuracy": tr("Accuracy in %, at least"),
            "synapses": tr("Synapses, at most"),
            "hidden": tr("Hidden neurons, at most"),
        }
        self.fields: dict[str, QLineEdit] = {}
        self._rows: dict[str, tuple[Label, QLineEdit, Label]] = {}
        grid = QGridLayout()
        grid.setHorizontalSpacing(12)
        grid.setColumnMinimumWidth(2, 150)
        for place, (name, title) in enumerate(titles.items()):
            limit = getattr(goal, name)
            field = QLineEdit("" if limit is None else figure_text(name, limit, 12).rstrip("%"))
            field.setPlaceholderText(tr("any"))
            field.setAccessibleName(title)
            self.fields[name], self._rows[name] = field, (Label(title), field, Label(role="muted"))
            for index, widget in enumerate(self._rows[name]):
                grid.addWidget(widget, place, index)
        self.start = QComboBox()
        self.start.addItems(
            [
                tr("The inputs and outputs alone"),
                tr("This drawing, untrained"),
                tr("This drawing and its weights"),
            ]
        )
        grid.addWidget(Label(tr("Students start with")), len(titles), 0)
        grid.addWidget(self.start, len(titles), 1, 1, 2)

        self.problem = Label(role="error", wrap=True)
        self.problem.hide()
        self.save_button = button(tr("Save a copy for students…"), self._save, primary=True)
        self.remove_button = button(tr("Remove the goal"), self._remove)
        buttons = QHBoxLayout()
        buttons.addWidget(self.remove_button)
        buttons.addStretch()
        buttons.addWidget(button(tr("Cancel"), self.reject))
        buttons.addWidget(self.save_button)
        column = QVBoxLayout(self)
        column.setContentsMargins(16, 14, 16, 14)
        column.setSpacing(12)
        column.addWidget(Label(tr("What must a student's network achieve?"), "heading"))
        column.addLayout(grid)
        hint = tr("The copy holds the task, its table and your notes, so it is all that students need.")
        column.addWidget(Label(hint, "muted", wrap=True))
        column.addWidget(self.problem)
        column.addLayout(buttons)
        self.save_button.setDefault(True)
        self.remove_button.setVisible(document.committed.goal is not None)
        measuring = Latest(self)
        measuring.done.connect(self._show_own)
        measuring.failed.connect(self._refuse)
        measuring.request(partial(_own_figures, document.project))

    def _show_own(self, found: tuple[Figures, bool]) -> None:
        figures, classifies = found
        for name, (*_, own) in self._rows.items():
            if (value := getattr(figures, name)) is not None:
                own.setText(tr("yours: {figure}").format(figure=figure_text(name, value)))
        if not classifies:
            self.fields["accuracy"].clear()
            for widget in self._rows["accuracy"]:
                widget.hide()

    def _refuse(self, reason: str) -> None:
        self.problem.setText(reason)
        self.problem.show()

    def _typed_goal(self) -> Goal:
        texts = {name: field.text().strip() for name, field in self.fields.items()}
        readers = {"error": read_number, "accuracy": _read_percentage}
        try:
            return convert({k: readers.get(k, read_count)(text) for k, text in texts.items() if text}, Goal)
        except ValidationError:
            raise InputError(tr("A bound cannot be negative, nor an accuracy above 100%.")) from None

    def _save(self) -> None:
        try:
            work = partial(with_goal, self._document.project, self._typed_goal())
        except InputError as error:
            return self._refuse(str(error))
        if not (exercise := wait_for(work, self, tr("Getting ready…"), tell=self._refuse)):
            return None
        kinds = {tr("Networks (*.json)"): "json"}
        if path := choose_output(
            self, tr("Save a copy for students"), self._document.folder / "exercise.json", kinds
        ):
            try:
                save(for_students(exercise, get_args(Start)[self.start.currentIndex()]), path)
            except InputError as error:
                return self._refuse(str(error))
            self._document.edit(tr("Make an exercise"), exercise)
            message = tr("Give {name} to your students. Homework > Mark hand-ins marks what comes back.")
            self._banner.show_message(message.format(name=path.name))
            self.accept()
        return None

    def _remove(self) -> None:
        self._document.edit(
            tr("Remove the goal"), replace(self._document.project, goal=None, assignment=None)
        )
        self.accept()


def _read_percentage(text: str) -> float:
    """Nobody asks for an accuracy below 1%, so 0.95 is a share."""
    number = read_number(text.removesuffix("%"))
    return number if number < 1 and not text.endswith("%") else round(number / 100, 14)


def _own_figures(project: Project) -> tuple[Figures, bool]:
    exercise = Exercise(replace(project, goal=None, assignment=None))
    return exercise.judge(project).figures, exercise.classes is not None
