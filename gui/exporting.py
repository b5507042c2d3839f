"""File > Export and File > Import."""

from collections.abc import Callable
from copy import copy
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QProgressDialog, QWidget

from neurodraw.core.exchange.export import export
from neurodraw.core.exchange.replay import MOST_VALUES, Replay, leads_to, replay_of
from neurodraw.core.messages import InputError, tr, tr_later
from neurodraw.core.pipeline.extrapolation import sentences
from neurodraw.core.pipeline.prediction import Predictor
from neurodraw.core.project import Project
from neurodraw.core.tasks.model import TableTask
from neurodraw.core.training.history import History
from neurodraw.gui import language, preferences
from neurodraw.gui.actions import action
from neurodraw.gui.dialogs import choose_input, choose_output, wait_for, warn
from neurodraw.gui.document import Document
from neurodraw.gui.drawing_export import LONGEST_SIDES, save_drawing
from neurodraw.gui.replay_gif import gif_frames, save_gif
from neurodraw.gui.tables.files import choose_table_file
from neurodraw.gui.training.session import TrainingSession

FORMATS = {
    "html": tr_later("Web page to share…"),
    "gif": tr_later("Training as an animated GIF…"),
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
NEED_WEIGHTS = ("html", "gif", "xlsx", "onnx", "py", "c", "h")

Imported = tuple[Project, list[Path]]
"""A drawing, and the files that it came from."""


def export_actions(
    document: Document,
    parent: QWidget,
    tell: Callable[[str], object] | None = None,
    session: TrainingSession | None = None,
) -> list[QAction]:
    """`tell` is given a sentence for the user once a file is written. `session` has the runs to replay."""
    exporter = Exporter(document, parent, session)
    if tell:
        exporter.written.connect(tell)
    return exporter.actions


def import_model(parent: QWidget, path: Path | None = None) -> Imported | None:
    kinds = tr("ONNX models (*.onnx);;All files (*)")
    if not (chosen := path or choose_input(parent, tr("Import ONNX"), preferences.last_folder(), kinds)):
        return None

    def read() -> Imported:
        from neurodraw.core.exchange.onnx_import import read_model  # onnx is slow to import.

        return read_model(chosen)

    imported: Imported | None = wait_for(read, parent, tr("Reading the model…"), cancellable=True)
    return imported


class Exporter(QObject):
    written = Signal(str)

    def __init__(self, document: Document, parent: QWidget, session: TrainingSession | None) -> None:
        super().__init__(parent)
        self._document, self._window, self._session = document, parent.window(), session
        self.actions = [
            action(self, tr(title), partial(self._export, kind)) for kind, title in FORMATS.items()
        ]
        for entry, kind in zip(self.actions, FORMATS, strict=True):
            entry.setData(kind)
        self.actions.append(action(self, tr("Predictions for a table…"), self._predict))

    def _export(self, kind: str) -> None:
        project = self._document.project
        history = self._history_of(project)
        try:
            if kind in NEED_WEIGHTS:
                Predictor(project)  # Before the user has chosen a name in vain.
            path = self._choose(self._document.stem, kind)
            if path and path.suffix.lower() in LONGEST_SIDES:
                self._write(partial(save_drawing, project), path)
            elif path and path.suffix.lower() == ".gif":
                self._animate(project, history, path)
            elif path:
                self._write(partial(_write_export, project, history), path)
        except InputError as error:
            warn(self._window, str(error))

    def _history_of(self, project: Project) -> History | None:
        """A copy, since a run goes on while the user chooses a name."""
        session = self._session
        histories = session.histories + session.pinned + session.earlier if session else []
        return next((copy(h) for h in histories if leads_to(h.path_of(project.network), project)), None)

    def _animate(self, project: Project, history: History | None, path: Path) -> None:
        text = tr("Replaying the training…")
        replay = wait_for(partial(_replay, project, history), self._window, text, cancellable=True)
        if replay is None:
            return
        dialog, frames = QProgressDialog(text, tr("Cancel"), 0, len(replay.path), self._window), []
        dialog.setWindowTitle("Neurodraw")
        dialog.setWindowModality(Qt.WindowModality.WindowModal)
        dialog.setMinimumDuration(0)
        try:
            for frame in gif_frames(project, replay):
                frames.append(frame)
                dialog.setValue(len(frames))
                if dialog.wasCanceled():
                    return
        finally:
            dialog.deleteLater()
        self._write(partial(save_gif, frames), path)

    def _predict(self) -> None:
        try:
            predictor = Predictor(self._document.project)
        except InputError as error:
            warn(self._window, str(error))
            return
        table = choose_table_file(self._window)
        if not table:
            return
        suggestion = self._document.folder / f"{table.stem}-predictions.xlsx"
        kinds = {"*.xlsx": "xlsx", "*.csv": "csv"}
        if path := choose_output(self._window, tr("Export"), suggestion, kinds, [table]):
            self._write(partial(_write_predictions, predictor, table), path)

    def _write(self, writer: Callable[[Path], str | None], path: Path) -> None:
        """`writer` may have something to add for the user."""
        remark = wait_for(lambda: writer(path) or "", self._window, tr("Writing the file…"))
        if remark is not None:
            self.written.emit(f"{tr('Saved to {path}.').format(path=path)} {remark}".rstrip())

    def _choose(self, stem: str, suffix: str) -> Path | None:
        suggestion = self._document.folder / f"{stem}.{suffix}"
        return choose_output(self._window, tr("Export"), suggestion, {f"*.{suffix}": suffix})


def _replay(project: Project, history: History | None) -> Replay:
    if project.network.parameter_count > MOST_VALUES // 2:
        raise InputError(tr("This network is too large to replay."))
    if replay := replay_of(project, history):
        return replay
    raise InputError(tr("There is no training to replay. Train the network on its task first."))


def _write_export(project: Project, history: History | None, path: Path) -> str | None:
    """A header is for microcontrollers, few of which have float64."""
    precision = "float32" if path.suffix.lower() == ".h" else "float64"
    rounding = export(project, path, precision, history=history, language=language.current())
    return rounding.text if rounding else None


def _write_predictions(predictor: Predictor, table: Path, path: Path) -> str:
    from neurodraw.core.exchange.answer_files import answer_table, save_answers  # Polars is slow to import.

    features = predictor.features(task := TableTask(str(table)))
    save_answers(answer_table(predictor.encoding, predictor.answers(features), probabilities=True), path)
    return " ".join(sentences(predictor.outside(features), predictor.table(task).lines))
