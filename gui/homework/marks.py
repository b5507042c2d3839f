"""Marking a folder of hand-ins, and the table of their marks."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QDialog,
    QHBoxLayout,
    QHeaderView,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from neurodraw.core.homework.marking import Mark, Marking
from neurodraw.core.messages import InputError, tr
from neurodraw.core.project import Project
from neurodraw.gui.dialogs import Button, ask, choose_folder, choose_input, choose_output
from neurodraw.gui.document import Document
from neurodraw.gui.jobs import Job
from neurodraw.gui.theme import theme
from neurodraw.gui.widgets import Label, button, plain_tooltip, set_role

WIDEST_NAME = 260


def mark_a_folder(document: Document, open_file: Callable[[Path], object], window: QWidget) -> None:
    """The open file may be a student's, with a goal of their own making, so the teacher is asked."""
    exercise: Project | Path = document.project
    start = document.folder
    answer, source = Button.No, document.path
    if document.committed.goal is not None:
        question = tr("Mark by the goal and task of the open file? Answer No to choose the exercise's file.")
        answer = ask(window, question, Button.Yes | Button.No | Button.Cancel, Button.No)
    if answer == Button.Cancel:
        return
    if answer == Button.No:
        if not (chosen := choose_input(window, tr("Choose the exercise"), start, tr("Networks (*.json)"))):
            return
        exercise, start, source = chosen, chosen.parent, None
    if folder := choose_folder(window, tr("Choose the folder of hand-ins"), start):
        MarksDialog(partial(Marking, exercise, folder, source), folder, open_file, window).show()


class MarksDialog(QDialog):
    def __init__(
        self, begin: Callable[[], Marking], folder: Path, open_file: Callable[[Path], object], parent: QWidget
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Marks"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._folder, self._open_file = folder, open_file
        self._marking: Marking | None = None
        self.marks: list[Mark] = []
        self.summary, self.demands = Label(tr("Getting ready…"), "title", wrap=True), Label("", "muted", True)
        self.note = Label(role="muted", wrap=True)
        self.table = QTableWidget()
        self.table.setShowGrid(False)
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.table.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.table.verticalHeader().hide()
        self.table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.table.cellActivated.connect(self._open)
        self.save_button, close = (
            button(tr("Save as CSV…"), self._save, primary=True),
            button(tr("Close"), self.reject),
        )
        self.save_button.setEnabled(False)
        buttons = QHBoxLayout()
        buttons.addWidget(self.note, 1)
        for each in (close, self.save_button):
            each.setAutoDefault(False)
            buttons.addWidget(each)
        column = QVBoxLayout(self)
        column.setContentsMargins(16, 14, 16, 14)
        column.addWidget(self.summary)
        column.addWidget(self.demands)
        column.addWidget(self.table, 1)
        column.addLayout(buttons)
        self.resize(940, 560)
        self._job = Job(partial(_marking, begin), self)
        self._job.progress.connect(self._show_progress)
        self._job.finished.connect(self._show_marks)
        self._job.failed.connect(self._show_failure)
        self.finished.connect(self._job.cancel)
        self._job.start()

    def _show_progress(self, progress: tuple[Marking, int]) -> None:
        marking, done = progress
        self.summary.setText(tr("Marking {done} of {count}…").format(done=done, count=len(marking.files)))

    def _show_failure(self, reason: str) -> None:
        set_role(self.summary, "error")
        self.summary.setText(reason)

    def _show_marks(self, progress: tuple[Marking, int]) -> None:
        self._marking = progress[0]
        marks = self.marks = self._marking.marks
        bounds, passed = marks[0].outcome.bounds, sum(mark.passed for mark in marks)
        self.summary.setText(tr("{passed} of {count} meet the goal").format(passed=passed, count=len(marks)))
        self.demands.setText("  ·  ".join(bound.demand for bound in bounds))
        titles = {
            "error": tr("Error"),
            "accuracy": tr("Accuracy"),
            "synapses": tr("Synapses"),
            "hidden": tr("Hidden neurons"),
        }
        headings = [tr("File"), tr("Result"), *(titles[bound.name] for bound in bounds), tr("Remarks")]
        self.table.setColumnCount(len(headings))
        self.table.setHorizontalHeaderLabels(headings)
        self.table.setRowCount(len(marks))
        for row, mark in enumerate(marks):
            for column, (text, colour) in enumerate(_cells(mark)):
                item = QTableWidgetItem(text)
                item.setForeground(QColor(colour))
                item.setToolTip(plain_tooltip(f"{mark.file}\n{mark.reason}"))
                self.table.setItem(row, column, item)
        for column in range(len(headings) - 1):
            self.table.resizeColumnToContents(column)
            self.table.setColumnWidth(column, min(self.table.columnWidth(column) + 12, WIDEST_NAME))
        twins = tr("Identical weights come from copying, but also from training one drawing with one seed.")
        hints = [tr("Double-click a row to open a copy of that file.")]
        self.note.setText(" ".join(hints + [twins] * any(mark.same_as for mark in marks)))
        self.save_button.setEnabled(True)

    def _open(self, row: int) -> None:
        self._open_file(self.marks[row].path)

    def _save(self) -> None:
        assert self._marking
        suggestion, kinds = self._folder / "marks.csv", {"CSV (*.csv)": "csv"}
        if path := choose_output(self, tr("Save the marks"), suggestion, kinds, self._marking.inputs):
            try:
                self._marking.save(path)
                self.note.setText(tr("The marks are in {name}.").format(name=path))
                set_role(self.note, "success")
            except InputError as error:
                self.note.setText(str(error))
                set_role(self.note, "error")


def _cells(mark: Mark) -> list[tuple[str, str]]:
    """Texts with their colours."""
    colours, outcome = theme.colours, mark.outcome
    result = (tr("✓ passed"), colours.success) if mark.passed else (tr("✗ failed"), colours.error)
    figures = [(b.found_text, colours.text if b.met else colours.error) for b in outcome.bounds]
    remarks = f"{outcome.obstacle} {mark.twins}".strip(), colours.warning if mark.same_as else colours.muted
    return [(mark.file, colours.text), result, *figures, remarks]


def _marking(begin: Callable[[], Marking]) -> Iterator[tuple[Marking, int]]:
    marking = begin()
    for done in marking:
        yield marking, done
