"""File > Export and File > Import."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFileDialog, QWidget

from neurodraw.core.exchange.export import export
from neurodraw.core.extrapolation import sentences
from neurodraw.core.files import Inputs, replacing
from neurodraw.core.messages import InputError, tr, tr_later
from neurodraw.core.prediction import Predictor
from neurodraw.core.project import Project
from neurodraw.core.tasks.model import TableTask
from neurodraw.gui import preferences
from neurodraw.gui.dialogs import choose_output, wait_for, warn
from neurodraw.gui.document import Document
from neurodraw.gui.drawing_export import LONGEST_SIDES, save_drawing
from neurodraw.gui.tables.files import choose_table_file

FORMATS = {
    "xlsx": tr_later("Spreadsheet that calculates…"),
    "onnx": tr_later("ONNX model…"),
    "py": tr_later("Python file…"),
    "c": tr_later("C file…"),
    "h": tr_later("C header for a microcontroller…"),
    "svg": tr_later("Drawing as SVG…"),
    "png": tr_later("Drawing as PNG…"),
    "pdf": tr_later("Drawing as PDF…"),
    "tex": tr_later("Formula as LaTeX…"),
}
NEED_WEIGHTS = ("xlsx", "onnx", "py", "c", "h")

Imported = tuple[Project, list[Path]]
"""A drawing, and the files that it came from."""


def export_actions(
    document: Document, parent: QWidget, tell: Callable[[str], object] | None = None
) -> list[QAction]:
    """`tell` is given a sentence for the user once a file is written."""
    exporter = Exporter(document, parent)
    if tell:
        exporter.written.connect(tell)
    return exporter.actions


def import_model(parent: QWidget, path: Path | None = None) -> Imported | None:
    if path is None:
        kinds = tr("ONNX models (*.onnx);;All files (*)")
        chosen, _ = QFileDialog.getOpenFileName(
            parent, tr("Import ONNX"), str(preferences.last_folder()), kinds
        )
        if not chosen:
            return None
        path = Path(chosen)

    def read() -> Imported:
        from neurodraw.core.exchange.onnx_import import read_model  # onnx is slow to import.

        return read_model(path)

    imported: Imported | None = wait_for(read, parent, tr("Reading the model…"), cancellable=True)
    return imported


class Exporter(QObject):
    written = Signal(str)

    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent)
        self._document, self._window = document, parent.window()
        self.actions = [QAction(tr(title), self) for title in FORMATS.values()]
        for action, suffix in zip(self.actions, FORMATS, strict=True):
            action.setData(suffix)
            action.triggered.connect(self._export)
        self.actions.append(QAction(tr("Predictions for a table…"), self))
        self.actions[-1].triggered.connect(self._predict)

    def _export(self) -> None:
        action, project = self.sender(), self._document.project
        assert isinstance(action, QAction)
        try:
            if action.data() in NEED_WEIGHTS:
                Predictor(project)  # Before the user has chosen a name in vain.
            path = self._choose((self._document.path or Path("network")).stem, action.data())
            if path and path.suffix.lower() in LONGEST_SIDES:
                save_drawing(project, path)
                self._announce(path)
            elif path:
                self._write(partial(_write_export, project), path)
        except InputError as error:
            warn(self._window, str(error))

    def _predict(self) -> None:
        try:
            predictor = Predictor(self._document.project)
        except InputError as error:
            warn(self._window, str(error))
            return
        table = choose_table_file(self._window)
        if table and (path := self._choose(f"{table.stem}-predictions", "csv", [table])):
            self._write(partial(_write_predictions, predictor, table), path)

    def _write(self, writer: Callable[[Path], str | None], path: Path) -> None:
        """`writer` may have something to add for the user."""
        remark = wait_for(lambda: writer(path) or "", self._window, tr("Writing the file…"))
        if remark is not None:
            self._announce(path, remark)

    def _announce(self, path: Path, remark: str = "") -> None:
        self.written.emit(f"{tr('Saved to {path}.').format(path=path)} {remark}".rstrip())

    def _choose(self, stem: str, suffix: str, inputs: Inputs = ()) -> Path | None:
        folder = self._document.path.parent if self._document.path else preferences.last_folder()
        suggestion = folder / f"{stem}.{suffix}"
        return choose_output(self._window, tr("Export"), suggestion, {f"*.{suffix}": suffix}, inputs)


def _write_export(project: Project, path: Path) -> str | None:
    """A header is for microcontrollers, few of which have float64."""
    rounding = export(project, path, "float32" if path.suffix.lower() == ".h" else "float64")
    return rounding.text if rounding else None


def _write_predictions(predictor: Predictor, table: Path, path: Path) -> str:
    from neurodraw.core.exchange.answers_csv import write_answers  # Polars is slow to import.

    features = predictor.features(task := TableTask(str(table)))
    with replacing(path) as file:
        write_answers(file, predictor.encoding, predictor.answers(features), probabilities=True)
    return " ".join(sentences(predictor.outside(features), predictor.table(task).lines))
