"""Opening and saving a window's document, and the questions that keep work from being lost."""

from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from neurodraw.core.messages import tr
from neurodraw.core.project import Project, load
from neurodraw.gui import preferences
from neurodraw.gui.actions import refusals_to
from neurodraw.gui.dialogs import Button, ask, choose_input, choose_output
from neurodraw.gui.document import Document
from neurodraw.gui.tables.files import PATTERNS

OTHER_PATTERNS = f"*.onnx {PATTERNS}"
"""What File > Open takes besides networks."""


class DocumentFiles(QObject):
    """Each method tells whether it went through."""

    failed = Signal(str)

    def __init__(self, document: Document, window: QWidget) -> None:
        super().__init__(window)
        self._document, self._window = document, window
        self._stamp: int | None = None
        """When the file had last changed, as of our own reading or writing."""
        self._clean = document.committed
        """As it was last opened or saved."""
        document.replaced.connect(self._note_clean)
        document.saved.connect(self._note_clean)

    @property
    def only_task_changed(self) -> bool:
        document = self._document
        unchanged = replace(document.project, task=self._clean.task, title=self._clean.title) == self._clean
        return unchanged and document.undo_stack.cleanIndex() >= 0

    @property
    def name(self) -> str:
        path, title = self._document.path, self._document.committed.title
        return path.name if path else tr(title)[:80] if title else tr("Untitled")

    def replace(self, project: Project, unsaved: bool = False, expendable: Project | None = None) -> bool:
        """`unsaved` is work that no file holds. No question is asked about the `expendable` project."""
        self._finish_typing()
        if self._document.project is not expendable and not self.may_discard():
            return False
        self._document.open_project(project)
        if unsaved:
            self._document.undo_stack.resetClean()
        return True

    def open(self, path: Path, as_copy: bool = False) -> bool:
        with refusals_to(self.failed):
            path, stamp = path.absolute(), _stamp(path)
            project = load(path)  # First, so that a bad file costs no question.
            if not self.may_discard():
                return False
            self._stamp = _stamp(path)
            project = project if self._stamp == stamp else load(path)  # The answer may have saved over it.
            self._document.open_project(project, None if as_copy else path)
            if not as_copy:
                preferences.remember_file(path)
            return True
        return False

    def choose_to_open(self) -> Path | None:
        kinds = tr("Networks and tables ({patterns});;All files (*)").format(
            patterns=f"*.json {OTHER_PATTERNS}"
        )
        return choose_input(self._window, tr("Open"), self._document.folder, kinds)

    def save(self) -> bool:
        path = self._document.path
        if path is None:
            return self.save_as()
        if _stamp(path) not in (None, self._stamp):
            question = tr("{name} on disk may hold changes made elsewhere. Save over it?").format(
                name=path.name
            )
            if ask(self._window, question, Button.Save | Button.Cancel, Button.Cancel) != Button.Save:
                return False
        return self.save_to(path)

    def save_as(self) -> bool:
        kinds = {tr("Networks (*.json)"): "json", f"{tr('All files')} (*)": "json"}
        suggestion = self._document.path or self._document.folder / f"{self._document.stem}.json"
        path = choose_output(self._window, tr("Save the network"), suggestion, kinds, is_network=True)
        return path is not None and self.save_to(path)

    def save_to(self, path: Path) -> bool:
        self._finish_typing()
        with refusals_to(self.failed):
            self._document.save(path)
            self._stamp = _stamp(path)
            preferences.remember_file(path)
            return True
        return False

    def may_discard(self) -> bool:
        self._finish_typing()
        if not self._document.modified:
            return True
        question = tr("Save the changes to “{name}”?").format(name=self.name)
        answer = ask(self._window, question, Button.Save | Button.Discard | Button.Cancel, Button.Save)
        return self.save() if answer == Button.Save else answer == Button.Discard

    def _note_clean(self) -> None:
        self._clean = self._document.committed

    def _finish_typing(self) -> None:
        """A field applies its text when it loses the focus."""
        if field := self._window.focusWidget():
            field.clearFocus()
            field.setFocus()


def _stamp(path: Path | None) -> int | None:
    with suppress(OSError):
        return path.stat().st_mtime_ns if path else None
    return None
