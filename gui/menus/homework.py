"""The Homework menu: the exercises that come with the program, and the teacher's two commands."""

from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtWidgets import QMenu, QWidget

from neurodraw.core.messages import tr
from neurodraw.gui.actions import Entry, action, fill_on_show
from neurodraw.gui.menus.window_commands import WindowCommands
from neurodraw.gui.teaching.lessons import titled_by_notes
from neurodraw.gui.widgets import menu_text
from neurodraw.resources import ROOT


def exercises() -> list[tuple[str, Path]]:
    return titled_by_notes(ROOT / "exercises")


class HomeworkMenu(QMenu):
    def __init__(self, window: WindowCommands, parent: QWidget) -> None:
        super().__init__(tr("H&omework"), parent)
        self._window = window
        fill_on_show(self, self._entries)

    def make_exercise(self) -> None:
        from neurodraw.gui.homework.setting import ExerciseDialog  # Not needed for a quick start.

        window = self._window
        window.draw.session.stop()
        ExerciseDialog(window.document, window.banner, window.draw.window()).open()

    def mark_hand_ins(self) -> None:
        from neurodraw.gui.homework.marks import mark_a_folder

        mark_a_folder(self._window.document, self._open_beside, self._window.draw.window())

    def _open_beside(self, path: Path) -> None:
        """As a copy, so that a hand-in stays as it came. The file's name tells whose it is."""
        window = self._window.open_another()
        if window.files.open(path, as_copy=True):
            window.document.open_project(replace(window.document.project, title=path.name))

    def _entries(self) -> list[Entry]:
        shipped = [
            action(self, menu_text(title), partial(self._window.files.open, path, True))
            for title, path in exercises()
        ]
        teachers = (
            action(self, tr("Make an exercise…"), self.make_exercise),
            action(self, tr("Mark hand-ins…"), self.mark_hand_ins),
        )
        return [*shipped, None, *teachers]
