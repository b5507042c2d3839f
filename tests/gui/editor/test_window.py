import errno
import os

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QTextDocument
from PySide6.QtWidgets import QApplication, QLabel, QMessageBox

from neurodraw.core import messages
from neurodraw.core.network import templates
from neurodraw.core.project import Project, load, save
from neurodraw.gui import language, preferences, recovery
from neurodraw.gui.menus.key_sheet import ShortcutSheet
from neurodraw.gui.theme import theme

HOSTILE = "<img src=x><h1>&amp;[*]{0}%1"


@pytest.fixture
def file(tmp_path):
    save(Project(templates.thesis("N21")), tmp_path / "net.json")
    return tmp_path / "net.json"


def test_every_example_and_lesson_opens_from_its_menu_as_a_copy(window):
    for menu in (window.menus.examples, window.menus.wirings, window.menus.lessons):
        menu.aboutToShow.emit()
        files = [action for action in menu.actions() if action.text() and not action.menu()]
        assert len(files) >= 5
        for action in files:
            before = window.document.project
            action.trigger()
            assert window.document.project is not before
            assert window.document.path is None
            assert not window.isWindowModified()


def test_a_dropped_file_opens_and_is_remembered_and_a_bad_one_changes_nothing(window, qtbot, file):
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(file)])
    with qtbot.waitSignal(window.document.replaced):
        window.dropEvent(QDropEvent(QPointF(), Qt.CopyAction, dropped, Qt.LeftButton, Qt.NoModifier))
    assert preferences.recent_files() == [file]
    opened = window.document.project
    file.with_name("bad.json").write_text("{")
    window.take_file(file.with_name("bad.json"))
    assert "bad.json" in window.banner.text
    assert (window.document.project, window.document.path) == (opened, file)


def test_an_image_dropped_on_compress_goes_to_its_pictures(window, hand, tmp_path, monkeypatch):
    taken = []
    hand.press("Ctrl+3")
    monkeypatch.setattr(window.workspaces[2].pictures, "add_file", taken.append)
    window.take_file(tmp_path / "cat.png")
    assert taken == [tmp_path / "cat.png"]


def test_a_full_disk_keeps_the_file_the_edits_and_the_window(window, hand, qtbot, file, monkeypatch):
    def no_space(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    window.take_file(file)
    content = file.read_bytes()
    monkeypatch.setattr(os, "fsync", no_space)
    hand.wire("x", "y")
    qtbot.waitUntil(lambda: "crash" in window.banner.text)
    hand.answer(QMessageBox.Save)
    assert not window.close()
    assert "No space" in window.banner.text
    assert file.read_bytes() == content
    assert window.document.modified
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    assert window.files.save()
    assert not window.banner.text


def test_a_new_file_or_window_keeps_the_task_but_not_the_tool(window, hand):
    task = window.document.project.task
    hand.press("O", "Ctrl+N")
    assert hand.canvas.tool == "select"
    assert window.document.project.task == window.open_another().document.project.task == task


def test_a_file_changed_elsewhere_is_not_overwritten_unasked(window, hand, file):
    window.take_file(file)
    save(Project(templates.thesis("N36")), file)
    os.utime(file, (1, 1))
    hand.answer(QMessageBox.Cancel)
    assert not window.files.save()
    assert len(load(file).network.synapses) == 10


def test_closing_during_a_run_offers_to_save_its_weights(window, hand, qtbot, tmp_path):
    session = window.draw.session
    hand.press("F6")
    qtbot.waitUntil(lambda: session.progress is not None and session.progress.epoch == 1, timeout=120_000)
    weights = window.document.parameters.tolist()
    hand.answer(QMessageBox.Cancel)
    assert not window.close()
    assert session.busy
    hand.answer(QMessageBox.Save, tmp_path / "run.json")
    assert window.close()
    assert load(tmp_path / "run.json").network.parameters == weights
    assert not list(recovery.folder().glob("*"))


def test_hostile_names_stay_text(window, hand):
    hand.double_click("h1")
    hand.type(HOSTILE)
    hand.wire("h3", "h1")
    hand.click(("x", "h1"))
    showing = [label for label in window.findChildren(QLabel) if "<img src=x>" in label.text()]
    assert showing
    assert all(label.textFormat() == Qt.PlainText for label in showing)
    tooltip = QTextDocument()
    tooltip.setHtml(window.draw.problems.item(0).toolTip())
    assert HOSTILE in tooltip.toPlainText()


def test_no_two_actions_share_a_key_and_the_sheet_lists_them(window, hand):
    actions = [action for entry in window.menus.actions() for action in entry.menu().actions()]
    keys = [key.toString() for action in actions for key in action.shortcuts()]
    assert len(keys) == len(set(keys))
    hand.press("F1")
    sheet = window.findChild(ShortcutSheet).text.toPlainText()
    assert all(text in sheet for text in ("Ctrl+S", "Space", "Tidy by layers", "Zoom"))


def test_every_workspace_fits_a_small_screen_and_only_design_takes_its_keys(window, hand):
    for key in ("Ctrl+2", "Ctrl+3"):
        hand.press(key, "Ctrl+R", "H")
    assert len(window.workspaces) == 2
    assert not window.document.modified
    assert hand.canvas.tool == "select"
    hand.press("Ctrl+Shift+D", "F11")
    try:
        assert window.isFullScreen()
        assert window.draw.canvas.scene.picture.colours is theme.colours
        assert theme.dark and theme.scale > 1
        needed = window.minimumSizeHint()
        assert needed.width() <= 1280 and needed.height() <= 720
        hand.press("Ctrl+1", "Esc")
        assert theme.scale == 1
    finally:
        theme.apply(dark=False, presenting=False)


def test_a_change_of_language_keeps_the_work_and_its_history(window, hand, qtbot, monkeypatch):
    hand.wire("h3", "h1")
    hand.press("Ctrl+2", "Ctrl+1")
    drawn, old = window.document.project, window.draw
    monkeypatch.setattr(language, "_translate", lambda text: f"»{text}")
    try:
        with qtbot.waitSignal(old.destroyed):
            window.speak("ru")
        assert window.verdict.state.text() == "»Not computable"
        assert window.draw.problems.item(0).text().startswith("»")
        assert window.document.project == drawn
        assert window.workspaces[1].start_button.text() == "»Search"
        QApplication.processEvents()
        hand.press("Ctrl+Z")
        assert window.document.report.computable
        assert language.preferred() == "ru"
    finally:
        language.install("en")
    assert messages.tr("Save") == "Save"
