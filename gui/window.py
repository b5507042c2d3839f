"""A window: one document, seen through three workspaces."""

from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QMainWindow,
    QStackedWidget,
    QStatusBar,
    QTabBar,
    QVBoxLayout,
    QWidget,
)

from neurodraw.core.edits.refitting import FIRST_HIDDEN_NEURONS
from neurodraw.core.edits.weights import with_random_weights
from neurodraw.core.messages import tr
from neurodraw.core.network import templates
from neurodraw.core.network.binding import Columns
from neurodraw.core.project import Project, load
from neurodraw.core.tasks.model import TableTask, Task
from neurodraw.core.tasks.prepare import ports
from neurodraw.gui import language, preferences
from neurodraw.gui.dialogs import Button, ask, wait_for
from neurodraw.gui.document import Document
from neurodraw.gui.document_files import OTHER_PATTERNS, DocumentFiles
from neurodraw.gui.draw_workspace import DrawWorkspace
from neurodraw.gui.menus.bar import Menus
from neurodraw.gui.panels.problems import Verdict
from neurodraw.gui.panels.task import table_of
from neurodraw.gui.recovery import Recovery, leave_copy
from neurodraw.gui.tables.files import choose_table_file
from neurodraw.gui.theme import theme
from neurodraw.gui.training.session import State
from neurodraw.gui.training.status import TrainingStatus
from neurodraw.gui.widgets import Banner, action_button
from neurodraw.resources import ROOT

OPENING_EXAMPLE = ROOT / "examples" / "N34.json"
DESIGN, SEARCH, COMPRESS = range(3)


def _later_workspace(index: int, document: Document) -> Any:
    """Imported and built on the first visit, which keeps the start quick."""
    if index == SEARCH:
        from neurodraw.gui.search.workspace import SearchWorkspace

        return SearchWorkspace(document)
    from neurodraw.gui.compress.workspace import CompressWorkspace

    return CompressWorkspace(document)


def opening_example() -> Project:
    """With its starting weights drawn already, so that the synapses have their colours."""
    project = load(OPENING_EXAMPLE)
    return with_random_weights(project, project.settings.seed)


def _first_project(task: Task) -> Project:
    inputs, outputs = ports(task)
    network = templates.layered([len(inputs), FIRST_HIDDEN_NEURONS, len(outputs)], "tanh")
    return Project(Columns(tuple(inputs), tuple(outputs)).name_all(network), task)


class MainWindow(QMainWindow):
    opened: ClassVar[list["MainWindow"]] = []

    def __init__(self, project: Project | None = None) -> None:
        super().__init__()
        self.opened.append(self)
        self.document = Document(project or opening_example(), self)
        self.files = DocumentFiles(self.document, self)
        self.recovery = Recovery(self.document, self)
        self.workspaces: dict[int, Any] = {}
        """Search and Compress, once visited."""
        self._browsed: tuple[object, Project | None] = None, None
        """The results that were last opened from, and what was opened."""
        self._table = table_of(self.document.committed.task)
        self._before_presenting = Qt.WindowState.WindowNoState
        self._build()
        self.files.failed.connect(self.show_error)
        self.recovery.failed.connect(self.show_error)
        document = self.document
        for signal in (
            document.changed,
            document.saved,
            document.parameters_changed,
            document.undo_stack.cleanChanged,
        ):
            signal.connect(self._retitle)
        document.replaced.connect(self._show_new_file)
        document.saved.connect(self._clear_banner)
        document.parameters_changed.connect(self._follow_table)  # A new task emits it too.
        document.rewound.connect(self._clear_banner)
        document.model_changed.connect(self._retire_banner)
        self.setWindowIcon(theme.icon("neurodraw"))
        self.setAcceptDrops(True)
        self.resize(1280, 720)

    @property
    def workspace_titles(self) -> list[str]:
        return [tr("Draw"), tr("Search"), tr("Compress")]

    @property
    def unsaved_results(self) -> Any:
        """The standings of a search that no file holds, or None."""
        return self.workspaces[SEARCH].unsaved if SEARCH in self.workspaces else None

    def show_workspace(self, index: int) -> None:
        if index != DESIGN and index not in self.workspaces:
            self.workspaces[index] = _later_workspace(index, self.document)
            self.workspaces[index].open_requested.connect(self._show_result)
            if index == SEARCH:
                self.workspaces[index].table_requested.connect(self._choose_table)
            self._pages.addWidget(self.workspaces[index])
        if index != DESIGN:
            self._withdraw_offer()
        self.tabs.setCurrentIndex(index)
        self.statusBar().setVisible(index == DESIGN)
        self._pages.setCurrentWidget(self.workspaces.get(index, self.draw))
        for menu in self.menus.of_design:
            menu.menuAction().setEnabled(index == DESIGN)
        if index == DESIGN:
            self.draw.canvas.setFocus()

    def show_project(self, project: Project) -> None:
        self.files.replace(project)

    def start_with_table(self, path: Path) -> None:
        """An untitled document, with a small network that suits the table."""
        from neurodraw.gui.tables.dialog import choose_table  # Slow to import, and seldom needed.

        task = choose_table(self, TableTask(str(path.absolute())), Project())
        if task and (project := wait_for(partial(_first_project, task), self, tr("Reading the table…"))):
            searching = self.tabs.currentIndex() == SEARCH
            if self.files.replace(project):
                self.show_workspace(SEARCH) if searching else self._offer_design()

    def design_network(self) -> None:
        self.show_workspace(SEARCH)
        self.workspaces[SEARCH].design()

    def shrink(self) -> None:
        from neurodraw.gui.search.shrinking import ShrinkDialog  # Not needed for a quick start.

        self.draw.session.stop()
        dialog = ShrinkDialog(self.document, self.banner, self)
        dialog.accepted.connect(self.draw.canvas.fit)
        dialog.open()

    def start_afresh(self) -> None:
        """An empty canvas, for the same task."""
        self.show_project(Project(task=self.document.committed.task))

    def show_error(self, message: str) -> None:
        self.banner.show_error(message)

    def open_another(self) -> "MainWindow":
        window = MainWindow(Project(task=self.document.committed.task))
        window.show()
        return window

    def choose_and_open(self) -> None:
        """A network may have been saved under any suffix."""
        path = self.files.choose_to_open()
        if path and f"*{path.suffix.lower()}" in OTHER_PATTERNS.split():
            if self.tabs.currentIndex() == COMPRESS:
                self.show_workspace(DESIGN)
            self.take_file(path)
        elif path:
            self.files.open(path)

    def import_model(self, path: Path | None = None) -> None:
        from neurodraw.gui.exporting import import_model  # Not needed for a quick start.

        if (imported := import_model(self, path)) and self.files.replace(imported[0], unsaved=True):
            self.document.sources = imported[1]

    def present(self, on: bool) -> None:
        """Larger type and lines on the whole screen, with the room given to the network and the plots."""
        if on:
            self._before_presenting = self.windowState() & ~Qt.WindowState.WindowFullScreen
        theme.apply(presenting=on)
        for window in self.opened:  # They share the theme, so they present together.
            window.draw.present(on)
            if not on and window.isFullScreen():
                window.setWindowState(window._before_presenting)
        if on:
            self.setWindowState(Qt.WindowState.WindowFullScreen)
        self.draw.canvas.fit()

    def speak(self, code: str) -> None:
        preferences.settings().setValue("language", code)
        language.install(code)
        for window in self.opened:
            QTimer.singleShot(0, window, window._rebuild)  # The menu that asked for it is still at work.

    def dispose(self, keep_for_recovery: bool = False) -> None:
        """Close without a question."""
        if self in self.opened:
            self.opened.remove(self)
            for part in (self.draw.session, *self.workspaces.values()):
                part.shut_down()
            self.hide()
            self.document.undo_stack.blockSignals(True)  # It would announce its own destruction.
            self.deleteLater()
            if keep_for_recovery and self.document.modified:
                self.recovery.leave()
            else:
                self.recovery.discard()
            if keep_for_recovery and self.unsaved_results and (winner := self.workspaces[SEARCH].winner):
                leave_copy(winner)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self in self.opened and not self._may_close():
            event.ignore()
            return
        if not theme.presenting:
            preferences.settings().setValue("geometry", self.saveGeometry())
        elif not any(window.isFullScreen() for window in self.opened if window is not self):
            self.present(False)
        self.dispose()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and theme.presenting:
            self.present(False)
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if paths:
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            # Later, so that a question of ours does not hold up the program that the file came from.
            QTimer.singleShot(0, self, lambda: self.take_file(paths[0], dropped=True))

    def take_file(self, path: Path, dropped: bool = False) -> None:
        """An ONNX model, a network, or else data for the workspace in view, which comes under any suffix.

        A table that is dropped on an untitled drawing becomes its task; any other starts a new document.
        """
        suffix, compressing = path.suffix.lower(), self.tabs.currentIndex() == COMPRESS
        if suffix == ".onnx":
            self.import_model(path)
        elif not suffix or ".json" in path.name.lower():
            self.files.open(path)
        elif compressing and suffix == ".model":
            self.workspaces[COMPRESS].models.open_models([path])
        elif compressing:
            self.workspaces[COMPRESS].pictures.add_file(path)
        elif dropped and self.document.path is None:
            self.draw.task.open_table(path)
        else:
            self.start_with_table(path)

    def _choose_table(self) -> None:
        if path := choose_table_file(self):
            self.take_file(path)

    @property
    def _offer(self) -> str:
        return tr("Draw and train a network for this table, or have a small, accurate one found for you.")

    def _offer_design(self) -> None:
        self.banner.show_message(self._offer, (tr("Design a network"), self.design_network))

    def _withdraw_offer(self) -> None:
        if self.banner.text == self._offer:
            self.banner.clear()

    def _follow_table(self) -> None:
        before, self._table = self._table, table_of(self.document.committed.task)
        if self._table and self._table != before and self.tabs.currentIndex() == DESIGN:
            self._offer_design()
        elif not self._table or self.document.live:
            self._withdraw_offer()

    def _show_result(self, project: Project) -> None:
        """Unasked, where that loses nothing: in place of an unchanged entry of results that are still at
        hand, or of a drawing in which only the task was changed, to the one that was searched."""
        search = self.workspaces[SEARCH] if self.tabs.currentIndex() == SEARCH else None
        results = search.run if search else None
        expendable = self._browsed[1] if results and results is self._browsed[0] else None
        if search and search.is_current and self.files.only_task_changed:
            expendable = self.document.project
        if self.files.replace(project, unsaved=True, expendable=expendable):
            self._browsed = results, self.document.project

    def _may_close(self) -> bool:
        return (
            self._may_interrupt()
            and self.files.may_discard()
            and (not self.unsaved_results or self.workspaces[SEARCH].may_discard())
        )

    def _may_interrupt(self) -> bool:
        if not any(workspace.busy for workspace in self.workspaces.values()):
            return True
        question = tr("A search or a compression is still running. Stop it and close?")
        return ask(self, question, Button.Close | Button.Cancel, Button.Cancel) == Button.Close

    def _build(self) -> None:
        self.draw = DrawWorkspace(self.document)
        self.draw.session.state_changed.connect(self._follow_run)
        self.menus = Menus(self)
        self.banner = Banner()
        self.verdict = Verdict(self.document)
        self.tabs = QTabBar()
        self.tabs.setProperty("role", "workspaces")
        self.tabs.setUsesScrollButtons(False)
        for title in self.workspace_titles:
            self.tabs.addTab(title)
        self.tabs.currentChanged.connect(self.show_workspace)
        self._pages = QStackedWidget()
        for page in (self.draw, *self.workspaces.values()):
            self._pages.addWidget(page)

        header = QFrame()
        header.setProperty("role", "bar")
        row = QHBoxLayout(header)
        row.setContentsMargins(8, 0, 8, 0)
        row.setSpacing(2)
        row.addWidget(self.tabs, 0, Qt.AlignmentFlag.AlignBottom)
        row.addSpacing(24)
        row.addWidget(self.menus, 1, Qt.AlignmentFlag.AlignVCenter)
        row.addStretch()  # For where the system takes the menus away, as macOS does.
        row.addWidget(action_button(self.menus.dark))
        row.addWidget(action_button(self.menus.present))
        self.setCentralWidget(body := QWidget())  # Qt deletes the one before.
        column = QVBoxLayout(body)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(header)
        column.addWidget(self.banner)
        column.addWidget(self._pages, 1)

        self.setStatusBar(QStatusBar(sizeGripEnabled=False))
        self.statusBar().addPermanentWidget(self.verdict)
        self.statusBar().addPermanentWidget(TrainingStatus(self.draw.session), 1)
        self.draw.present(theme.presenting)
        self.show_workspace(DESIGN)
        self._retitle()

    def _rebuild(self) -> None:
        """In another language. A workspace hands its results to a new one, unless it is too busy to."""
        index = self.tabs.currentIndex()
        former = self.draw.session
        former.shut_down()
        self.document.recheck()
        leaving = {place: each for place, each in self.workspaces.items() if each.hand_over()}
        self.workspaces = {place: each for place, each in self.workspaces.items() if place not in leaving}
        staying = bool(self.workspaces)
        self._build()
        for place, workspace in leaving.items():
            self.show_workspace(place)
            self.workspaces[place].take_over(workspace)
            workspace.shut_down()
        self.draw.session.take_over(former)
        self.show_workspace(index)
        if staying:
            self.banner.show_message(
                tr("Compress is at work. Choose the language again when it has finished.")
            )

    def _clear_banner(self) -> None:
        self.banner.clear()

    def _retire_banner(self) -> None:
        """What it said was about the network as it was. The offer is about the table, and stays."""
        if self.banner.text != self._offer:
            self.banner.clear()

    def _follow_run(self) -> None:
        if self.draw.session.state is State.RUNNING:
            self._retire_banner()

    def _show_new_file(self) -> None:
        self._table = table_of(self.document.committed.task)
        self._clear_banner()
        self.show_workspace(DESIGN)

    def _retitle(self) -> None:
        name = " ".join(self.files.name.split()).replace("[*]", "[*][*]")
        self.setWindowTitle(f"{name}[*] – Neurodraw")
        self.setWindowModified(self.document.modified)
