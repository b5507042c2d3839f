"""The menu bar."""

from collections.abc import Callable, Iterable
from functools import cached_property, partial
from importlib.metadata import version
from pathlib import Path

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QMenuBar, QMessageBox

from neurodraw.core.messages import tr
from neurodraw.gui import language, preferences
from neurodraw.gui.actions import Entry, action, fill, fill_on_show, switch
from neurodraw.gui.help.menu import manual_actions
from neurodraw.gui.menus.homework import HomeworkMenu
from neurodraw.gui.menus.key_sheet import ShortcutSheet
from neurodraw.gui.menus.window_commands import WindowCommands
from neurodraw.gui.teaching.lessons import examples, lessons, wirings
from neurodraw.gui.theme import theme
from neurodraw.gui.widgets import menu_text

Keys = QKeySequence.StandardKey


class Menus(QMenuBar):
    def __init__(self, window: WindowCommands) -> None:
        super().__init__()
        self._window = window
        draw, editing, make = window.draw, window.draw.editing, partial(action, self)
        self.dark = switch(self, tr("Dark theme"), self._set_dark, theme.dark, "Ctrl+Shift+D", icon="moon")
        self.present = switch(
            self, tr("Presentation mode"), window.present, theme.presenting, "F11", icon="present"
        )
        self.side = switch(self, tr("Task and selection panel"), self._turn_side, True, "F9")
        workspaces = [
            make(title, partial(window.show_workspace, index), f"Ctrl+{index + 1}")
            for index, title in enumerate(window.workspace_titles)
        ]
        finding = (
            make(tr("Design a network"), window.design_network, "Ctrl+Shift+F"),
            make(tr("Shrink"), window.shrink, "Ctrl+Shift+K"),
        )
        self._menu(tr("&File"), self._file_entries())
        self.of_design = [
            self._menu(tr("&Edit"), editing.edit_entries),
            self._menu(tr("&Network"), [*editing.network_entries, None, *finding]),
            self._menu(tr("&Train"), [*draw.training_bar.menu_actions, None, *draw.teaching.menu_actions]),
        ]
        looks = self.side, self.present, self.dark, self._languages()
        view = self._menu(tr("&View"), [*workspaces, None, *editing.view_entries, None, *looks])
        view.aboutToShow.connect(self._follow)
        self.wirings = self._file_list(tr("One curve, nine wirings"), wirings, as_copy=True)
        self.examples = self._file_list(tr("E&xamples"), examples, None, self.wirings, as_copy=True)
        self.addMenu(self.examples)
        self.lessons = self.addMenu(self._file_list(tr("&Lessons"), lessons, as_copy=True)).menu()
        self.homework = HomeworkMenu(window, self)
        self.addMenu(self.homework)
        # macOS moves About and Quit to the application's own menu.
        about = make(tr("About Neurodraw"), self._about)
        about.setMenuRole(QAction.MenuRole.AboutRole)
        self._menu(
            tr("&Help"),
            [*manual_actions(self), None, make(tr("Keys and gestures"), self._show_keys, "F1"), about],
        )
        theme.changed.connect(self._follow)

    def _menu(self, title: str, entries: Iterable[Entry]) -> QMenu:
        menu = fill(QMenu(title, self), entries)
        self.addMenu(menu)
        return menu

    def _file_entries(self) -> list[Entry]:
        window, files, make = self._window, self._window.files, partial(action, self)
        self.exports = fill_on_show(QMenu(tr("Export"), self), lambda: self._export_entries)
        leave = make(tr("Quit"), QApplication.closeAllWindows, "Ctrl+Q")
        leave.setMenuRole(QAction.MenuRole.QuitRole)
        return [
            make(tr("New"), window.start_afresh, Keys.New),
            make(tr("New window"), window.open_another, "Ctrl+Shift+N"),
            make(tr("Open…"), window.choose_and_open, Keys.Open),
            self._file_list(
                tr("Open recent"), lambda: [(str(path), path) for path in preferences.recent_files()]
            ),
            None,
            make(tr("Save"), files.save, Keys.Save),
            make(tr("Save as…"), files.save_as, "Ctrl+Shift+S"),
            None,
            make(tr("Import ONNX…"), window.import_model),
            self.exports,
            None,
            make(tr("Close window"), window.close, "Ctrl+W"),
            leave,
        ]

    @cached_property
    def _export_entries(self) -> list[Entry]:
        from neurodraw.gui.exporting import export_actions  # Not needed for a quick start.

        window = self._window
        files = export_actions(window.document, self, window.banner.show_message, window.draw.session)
        return [*files, None, *window.draw.plots.export_actions]

    def _file_list(
        self, title: str, files: Callable[[], list[tuple[str, Path]]], *below: Entry, as_copy: bool = False
    ) -> QMenu:
        menu = QMenu(title, self)

        def opener(name: str, path: Path) -> QAction:
            return action(menu, menu_text(name), partial(self._window.files.open, path, as_copy))

        return fill_on_show(menu, lambda: [*(opener(*file) for file in files()), *below])

    def _languages(self) -> QMenu:
        menu, group = QMenu(tr("Language"), self), QActionGroup(self)
        for code, name in language.LANGUAGES.items():
            entry: QAction = group.addAction(action(menu, name, partial(self._window.speak, code)))
            entry.setCheckable(True)
            entry.setChecked(code == language.current())
        return fill(menu, group.actions())

    def _set_dark(self, dark: bool) -> None:
        preferences.settings().setValue("dark", dark)
        theme.apply(dark=dark)

    def _turn_side(self, _: bool) -> None:
        """By what is on the screen: a goal or a double click also brings the panel."""
        side = self._window.draw.side
        side.setVisible(side.isHidden())

    def _follow(self) -> None:
        self.dark.setChecked(theme.dark)
        self.present.setChecked(theme.presenting)
        self.side.setChecked(not self._window.draw.side.isHidden())

    def _show_keys(self) -> None:
        menus = [entry.menu() for entry in self.actions()]
        ShortcutSheet([menu for menu in menus if isinstance(menu, QMenu)], self.window()).show()

    def _about(self) -> None:
        text = tr(
            "Neurodraw {version}\n\nDraw a neural network, check it, train it, and search for a better one."
        )
        QMessageBox.about(self.window(), tr("About Neurodraw"), text.format(version=version("neurodraw")))
