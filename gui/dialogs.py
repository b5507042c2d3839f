"""The window's questions, warnings and waits, and its file dialogs."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QProgressDialog, QWidget

from neurodraw.core.files import Inputs, StrPath, require_outputs
from neurodraw.core.messages import InputError, tr
from neurodraw.core.project import table_file
from neurodraw.gui.document import Document
from neurodraw.gui.jobs import Job

Button = QMessageBox.StandardButton


def ask(
    parent: QWidget,
    question: str,
    buttons: Button,
    default: Button,
    icon: QMessageBox.Icon = QMessageBox.Icon.NoIcon,
) -> Button:
    box = QMessageBox(icon, "Neurodraw", question, buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDefaultButton(default)
    answer = Button(box.exec())
    box.deleteLater()
    return answer


def warn(parent: QWidget, message: str) -> None:
    ask(parent, message, Button.Ok, Button.Ok, QMessageBox.Icon.Warning)


def choose_input(parent: QWidget | None, title: str, folder: StrPath, kinds: str) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, str(folder), kinds)
    return Path(name) if name else None


def choose_folder(parent: QWidget, title: str, start: Path) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title, str(start))
    return Path(name) if name else None


def choose_output(
    parent: QWidget,
    title: str,
    suggestion: Path,
    kinds: Mapping[str, str],
    inputs: Inputs = (),
    is_network: bool = False,
) -> Path | None:
    """Never one of `inputs`, nor a file that a document uses, except that a network may replace another.

    `kinds` gives each filter's suffix.
    """
    dialog = QFileDialog(parent, title, str(suggestion.parent), ";;".join(kinds))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    # With a default suffix, the dialog itself asks before it replaces the file that is really written.
    dialog.setDefaultSuffix(next(iter(kinds.values())))
    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(kinds.get(kind, "")))
    dialog.selectFile(suggestion.name)
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    try:
        require_outputs(path, inputs=[*inputs, *_files_in_use(is_network)])
    except InputError as error:
        warn(parent, str(error))
        return None
    return path


def _files_in_use(may_replace_networks: bool) -> Iterator[StrPath | None]:
    for window in QApplication.topLevelWidgets():
        for document in window.findChildren(Document):
            yield table_file(document.committed.task)
            yield from document.sources
            if not may_replace_networks:
                yield document.path


def wait_for(
    work: Callable[[], Any],
    window: QWidget,
    text: str,
    cancellable: bool = False,
    tell: Callable[[str], object] | None = None,
) -> Any:
    """Its result; None if it failed, which the user is told, or if they would not wait."""
    dialog = QProgressDialog(text, tr("Cancel"), 0, 0, window)
    if not cancellable:
        dialog.setCancelButton(None)
    dialog.setWindowTitle("Neurodraw")
    results: list[Any] = []
    failures: list[str] = []
    job = Job(work, dialog)
    for signal, outcomes in ((job.finished, results), (job.failed, failures)):
        signal.connect(outcomes.append)
        signal.connect(dialog.accept)
    job.start()
    dialog.exec()
    while job.running and not cancellable:  # Whether a file was written must not go untold.
        dialog.exec()
    job.cancel()
    dialog.deleteLater()
    if failures:
        (tell or partial(warn, window))(failures[0])
    return results[0] if results else None
