"""What macOS does differently, as far as it can be shown anywhere."""

import re
import subprocess
import sys

import pytest
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from neurodraw.core.network import templates
from neurodraw.core.project import Project, save
from neurodraw.gui import keys
from neurodraw.gui.application import take_handed_file
from neurodraw.gui.menus.key_sheet import ShortcutSheet
from neurodraw.gui.window import MainWindow
from neurodraw.resources import ROOT

HANDED_FILES = """
import sys
from PySide6.QtGui import QFileOpenEvent
from neurodraw.gui.desktop import DesktopApplication

application = DesktopApplication()
application.file_opened.connect(lambda path: print(path.name))
for name in ("given.json", "dragged.csv", "given.json"):
    application.sendEvent(application, QFileOpenEvent(name))
"""


@pytest.fixture
def mac(monkeypatch):
    monkeypatch.setattr(keys, "ON_A_MAC", True)


def test_no_menu_of_the_bar_is_ever_empty_and_only_about_and_quit_move(window):
    menus = window.menus.findChildren(QMenu)
    assert len(menus) > 10 and not any(menu.isEmpty() for menu in menus)
    for menu in menus:
        menu.aboutToShow.emit()
    texts = [[entry.text() for entry in menu.actions()] for menu in menus]
    for menu in menus:
        menu.aboutToShow.emit()
    assert all(texts) and texts == [[entry.text() for entry in menu.actions()] for menu in menus]
    roles = {entry.text(): entry.menuRole() for menu in menus for entry in menu.actions()}
    assert roles["About Neurodraw"] == QAction.AboutRole and roles["Quit"] == QAction.QuitRole
    guessed = [text for text, role in roles.items() if role == QAction.TextHeuristicRole]
    moved = re.compile("about|config|preference|options|setting|setup|quit|exit", re.IGNORECASE)
    assert not list(filter(moved.match, guessed))


def test_texts_name_the_keys_of_a_mac(mac):
    text = "**Ctrl+Shift+S**, Ctrl++, Alt+drag; Ctrl-C stops; Alt is the altitude"
    assert keys.native_keys(text) == "**⇧⌘S**, ⌘+, ⌥drag; Ctrl-C stops; Alt is the altitude"


def test_the_sheet_and_the_lessons_say_command(mac, window):
    sheet = ShortcutSheet([], window).text.toPlainText()
    assert "⌘←" in sheet and "⌥" in sheet and not re.search("Ctrl|Alt", sheet)
    window.files.open(ROOT / "lessons" / "09-overfitting.json", as_copy=True)
    assert "(⌘R)" in window.draw.teaching.notes.reader.toPlainText()
    assert "Ctrl+R" in window.document.project.notes["en"]


def test_keys_that_a_mac_lacks_are_not_the_ones_shown(mac, window):
    assert window.draw.editing.delete.shortcuts() == [QKeySequence("Backspace"), QKeySequence("Del")]
    assert window.menus.present.shortcut() == QKeySequence("Ctrl+Meta+F")


def test_the_header_keeps_its_shape_without_the_menus(window, qapp):
    before = window.tabs.geometry()
    window.menus.hide()
    qapp.processEvents()
    assert window.tabs.width() == before.width() and window.tabs.x() == before.x()


def test_files_from_finder_arrive_but_not_the_command_line_again():
    result = subprocess.run(
        [sys.executable, "-c", HANDED_FILES, "given.json"], capture_output=True, text=True
    )
    assert result.stdout.split() == ["dragged.csv", "given.json"], result.stderr


def test_a_handed_file_replaces_no_work(window, tmp_path):
    paths = [tmp_path / "a.json", tmp_path / "b.json"]
    for path in paths:
        save(Project(templates.thesis("N21")), path)
        take_handed_file(path)
    assert [each.document.path for each in MainWindow.opened] == paths
