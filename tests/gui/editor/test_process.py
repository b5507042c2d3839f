"""What only a process of its own can show: crashes, signals and a missing display."""

import os
import signal
import subprocess
import sys

import pytest
from PySide6.QtWidgets import QMessageBox

from neurodraw.core.project import load
from neurodraw.gui import recovery
from neurodraw.gui.application import offer_recovery
from neurodraw.gui.window import MainWindow

LIBRARIES = "from neurodraw.gui.system_libraries import DEBIAN_PACKAGES; DEBIAN_PACKAGES"
TWO_EDITED_WINDOWS = """
import sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from neurodraw.gui.application import run
from neurodraw.gui.training.session import TrainingSession
from neurodraw.gui.window import MainWindow

def edit():
    first = MainWindow.opened[0]
    first.draw.canvas.commands.place("hidden", (1, 1))
    first.open_another().draw.canvas.commands.place("input", (2, 2))
    print("edited", flush=True)

TrainingSession.warm_up = lambda session: None
application = QApplication([])
QTimer.singleShot(0, edit)
sys.exit(run(application, sys.argv[1]))
"""


def newest_positions(projects):
    return sorted(project.network.neurons[-1].position for project in projects)


@pytest.fixture
def editor(window, tmp_path):
    window.files.save_to(tmp_path / "net.json")
    window.document.open_project(window.document.project)
    command = [sys.executable, "-c", TWO_EDITED_WINDOWS, tmp_path / "net.json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "edited\n"
        yield process
        process.kill()


def test_the_work_of_two_windows_is_recovered_after_a_kill(editor, window, hand, qtbot, tmp_path):
    qtbot.waitUntil(lambda: len(list(recovery.folder().glob("*.json"))) == 2, timeout=20_000)
    assert recovery.orphans() == []
    editor.kill()
    editor.wait()
    hand.answer(QMessageBox.Cancel)
    offer_recovery(window)
    assert len(MainWindow.opened) == 1
    hand.answer(QMessageBox.Open)
    offer_recovery(window)
    documents = [each.document for each in MainWindow.opened]
    assert newest_positions(document.project for document in documents) == [(1, 1), (2, 2)]
    assert {document.path for document in documents} == {tmp_path / "net.json", None}
    assert all(document.modified for document in documents)
    assert recovery.orphans() == []


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C goes to a whole console, with pytest in it")
def test_ctrl_c_keeps_the_very_last_edits(editor):
    editor.send_signal(signal.SIGINT)
    assert editor.wait(60) == 130
    told = editor.stderr.read()
    assert "unsaved work is kept" in told
    assert "Traceback" not in told
    assert newest_positions(map(load, recovery.folder().glob("*.json"))) == [(1, 1), (2, 2)]


@pytest.mark.skipif(sys.platform != "linux", reason="Linux's displays and libraries")
@pytest.mark.parametrize(
    ("platform", "preamble", "advice"),
    [
        ("", "pass", "no display"),
        ("missing", "pass", "plugin"),
        ("offscreen", "sys.modules['PySide6.QtWidgets'] = None", "QtWidgets"),
        ("missing", f"{LIBRARIES}['libabsent.so.1'] = 'libabsent1'", "libabsent"),
    ],
)
def test_a_window_that_cannot_open_gets_one_helpful_line(platform, preamble, advice):
    environment = os.environ | {"DISPLAY": "", "WAYLAND_DISPLAY": "", "QT_QPA_PLATFORM": platform}
    script = f"import sys; {preamble}; from neurodraw.cli.main import main; sys.exit(main([]))"
    result = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
    assert result.returncode == 2
    assert len(result.stderr.splitlines()) == 1
    assert advice in result.stderr
