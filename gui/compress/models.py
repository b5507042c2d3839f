"""The models at hand, from a race or from files, and what can be done with the chosen one."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from platformdirs import user_data_path
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QMenu, QSizePolicy, QWidget

from neurodraw.core.compression.as_network import to_network
from neurodraw.core.compression.codec import decode, encode, read_code
from neurodraw.core.compression.images import read_image, write_image
from neurodraw.core.compression.machines import Cascade
from neurodraw.core.compression.methods import METHODS
from neurodraw.core.compression.model_file import Model, load_model, save_model
from neurodraw.core.files import write_bytes
from neurodraw.core.messages import InputError, tr
from neurodraw.core.project import Project
from neurodraw.gui.compress import dialogs
from neurodraw.gui.jobs import Job, run_in_background
from neurodraw.gui.widgets import Label, button, menu_text


def kept_path(method: str) -> Path:
    return user_data_path("neurodraw", appauthor=False) / "last-race" / f"{method}.model"


def keep(models: dict[str, Model]) -> None:
    """Each method's latest model outlives the window, whether or not anyone saved it."""
    for method, model in models.items():
        try:
            kept_path(method).parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            message = tr("Cannot write {path}: {reason}.")
            raise InputError(message.format(path=kept_path(method), reason=error.strerror)) from error
        save_model(model, kept_path(method))


class ModelBar(QWidget):
    chosen = Signal(object)
    """A Model, or None."""
    open_requested = Signal(object)
    picture_requested = Signal(object)
    done = Signal(object)
    """A message that a file was written."""
    failed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.raced: dict[str, Model] = {}
        """By method."""
        self._opened: dict[str, Model] = {}
        """By the file's name."""
        self.image_files: Sequence[Path] = ()
        """Those of the last race."""
        self._model_files: list[Path] = []
        self._announced: Model | None = None
        self.choice = QComboBox(placeholderText=tr("No model yet"), minimumContentsLength=17)
        self.choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.choice.setAccessibleName(tr("Model"))
        self.choice.currentIndexChanged.connect(self._announce)
        self.summary = Label(role="muted", wrap=True)
        self.summary.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._fill_menu)
        files = button(tr("Files"))
        files.setMenu(self.menu)
        self.machines = QMenu(self)
        self.machines.aboutToShow.connect(self._list_machines)
        self.canvas_button = button(tr("Open on the canvas"))
        self.canvas_button.setMenu(self.machines)
        self.canvas_button.setToolTip(tr("A Boltzmann machine as an encoder and a decoder"))

        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 8, 8, 4)
        layout.setSpacing(8)
        layout.addWidget(self.choice)
        layout.addWidget(self.summary, 1)
        layout.addWidget(self.canvas_button)
        layout.addWidget(files)
        self._announce()

    @property
    def model(self) -> Model | None:
        return self._titled().get(self.choice.currentText())

    @property
    def busy(self) -> bool:
        return any(job.running for job in self.findChildren(Job))

    def show_raced(self, models: dict[str, Model]) -> None:
        changed = list(models) != list(self.raced)
        self.raced = models
        if changed:
            self._list_models(None)
        self._announce()

    def take_over(self, former: "ModelBar") -> None:
        self.image_files, self._model_files = former.image_files, former._model_files
        self.raced, self._opened = former.raced, former._opened
        self._list_models(None)
        self.choice.setCurrentIndex(former.choice.currentIndex())

    def open_models(self, paths: list[Path]) -> None:
        self._model_files += paths
        self._run(lambda: {path.name: load_model(path) for path in paths}, self._add_opened)

    def save_model(self, path: Path) -> None:
        self._write(path, lambda model: save_model(model, path))

    def encode_file(self, image: Path, path: Path) -> None:
        self._write(path, lambda model: write_bytes(path, encode(model, read_image(image))))

    def decode_file(self, code: Path, path: Path) -> None:
        self._write(path, lambda model: write_image(decode(model, read_code(code)), path))

    def draw(self, model: Model) -> None:
        self._run(lambda: Project(to_network(model)), self.open_requested)

    def _titled(self) -> dict[str, Model]:
        return {tr(METHODS[method].title): model for method, model in self.raced.items()} | self._opened

    def _list_models(self, current: str | None) -> None:
        self.choice.clear()
        self.choice.addItems(list(self._titled()))
        self.choice.setCurrentIndex(self.choice.findText(current) if current else 0)

    def _announce(self) -> None:
        model = self.model
        method = METHODS.get(model.method) if model else None
        self.summary.setText(tr(method.summary) if method else "")
        self.canvas_button.setEnabled(
            any(isinstance(each.coder, Cascade) for each in self._titled().values())
        )
        if model is not self._announced:
            self._announced = model
            self.chosen.emit(model)

    def _add_opened(self, models: dict[str, Model]) -> None:
        self._opened |= models
        self._list_models(next(iter(models)))

    def _list_machines(self) -> None:
        self.machines.clear()
        for title, model in self._titled().items():
            if isinstance(model.coder, Cascade):
                self.machines.addAction(menu_text(title), partial(self.draw, model))

    def _fill_menu(self) -> None:
        self.menu.clear()
        self.menu.addAction(tr("Try a picture…"), self._ask_for_picture)
        needing_a_model = [
            self.menu.addAction(tr("Compress an image…"), self._ask_to_encode),
            self.menu.addAction(tr("Decompress a code file…"), self._ask_to_decode),
            self.menu.addSeparator(),
            self.menu.addAction(tr("Save the model…"), self._ask_to_save),
        ]
        for action in needing_a_model:
            action.setEnabled(self.model is not None)
        self.menu.addAction(tr("Open a model…"), self._ask_to_open)
        kept = [path for path in map(kept_path, METHODS) if path.is_file()]
        reopen = self.menu.addAction(tr("Open the last race's models"), lambda: self.open_models(kept))
        reopen.setEnabled(bool(kept))

    def _ask_for_picture(self) -> None:
        if path := dialogs.choose_file(self, tr("Try a picture"), dialogs.image_files()):
            self.picture_requested.emit(path)

    def _ask_to_open(self) -> None:
        if path := dialogs.choose_file(self, tr("Open a model"), _model_files()):
            self.open_models([path])

    def _ask_to_save(self) -> None:
        title, suggestion = tr("Save the model"), Path("images.model")
        if path := dialogs.choose_target(self, title, _model_files(), suggestion, self.image_files):
            self.save_model(path)

    def _ask_to_encode(self) -> None:
        title = tr("Compress an image")
        image = dialogs.choose_file(self, title, dialogs.image_files())
        if image and (path := self._target(image, title, _code_files(), image.with_suffix(".code"))):
            self.encode_file(image, path)

    def _ask_to_decode(self) -> None:
        title = tr("Decompress a code file")
        if code := dialogs.choose_file(self, title, _code_files()):
            suggestion = code.with_name(f"{code.stem}-decoded.png")
            if path := self._target(code, title, dialogs.image_files(), suggestion):
                self.decode_file(code, path)

    def _target(self, source: Path, title: str, kinds: str, suggestion: Path) -> Path | None:
        inputs = [source, *self._model_files, *self.image_files]
        return dialogs.choose_target(self, title, kinds, suggestion, inputs)

    def _write(self, path: Path, write: Callable[[Model], None]) -> None:
        model = self.model
        assert model

        def work() -> str:
            write(model)
            return tr("Wrote {path}: {size:.1f} kB.").format(path=path, size=path.stat().st_size / 1000)

        self._run(work, self.done)

    def _run(self, work: Callable[[], object], receiver: object) -> None:
        run_in_background(self, work, receiver, self.failed)


def _model_files() -> str:
    return f"{tr('Compression models')} (*.model)"


def _code_files() -> str:
    return f"{tr('Code files')} (*.code)"
