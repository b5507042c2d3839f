"""The parts of the Windows installer, and of life under Windows."""

import importlib
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from neurodraw.cli import wildcards, without_console

COMMAND = r"C:\Мои программы\Neurodraw\command"
CTRL_C_AS_A_HELPER_STARTS = """
import os, signal, subprocess, sys, time
from neurodraw.core.subprocesses import start_helper

heard = []
signal.signal(signal.SIGINT, lambda *_: heard.append(True))
helper = start_helper("json.tool", stdin=subprocess.PIPE, stdout=subprocess.PIPE)
if sys.platform == "win32":
    import ctypes
    ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)  # The parent may have had it ignored.
while len(heard) < 10:
    os.kill(0, signal.CTRL_C_EVENT if sys.platform == "win32" else signal.SIGINT)
    time.sleep(0.05)
print(helper.communicate(b"42")[0].decode())
"""
TABLES_ON_PASSING_THREADS = """
import sys, threading, time

def read():
    import neurodraw.core.{module}, polars
    polars.read_csv(b"a,b\\n1,2\\n")

for turn in range(9):
    threads = [threading.Thread(target=read) for _ in range(1 + turn % 3)]
    [thread.start() for thread in threads], [thread.join() for thread in threads], time.sleep(0.05)
"""


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "scripts" / "windows")
    return importlib.import_module


@pytest.mark.parametrize("before", ["", r"%USERPROFILE%\bin;", ";".join([r"C:\tools"] * 500), COMMAND + "s"])
def test_the_path_gains_the_command_once_and_is_left_as_it_was(script, before):
    edited = script("user_path").edited
    added = edited(edited(before, COMMAND.lower(), add=True), COMMAND, add=True)
    assert added.startswith(before) and added.split(";").count(COMMAND) == 1
    assert edited(added, COMMAND, add=False) == before


def test_the_uninstaller_names_each_file_and_spares_folders_that_hold_more(script, tmp_path):
    (tmp_path / "runtime" / "Lib").mkdir(parents=True)
    (tmp_path / "runtime" / "Lib" / "a$.py").touch()
    assert script("installer").removal(tmp_path).splitlines() == [
        r'Delete "$INSTDIR\runtime\Lib\a$$.py"',
        r'RMDir /r "$INSTDIR\runtime\Lib\__pycache__"',
        r'RMDir "$INSTDIR\runtime\Lib"',
        r'RMDir "$INSTDIR\runtime"',
    ]


@pytest.mark.parametrize(
    ("launch", "code", "causes"),
    [
        (lambda file: print("closed") or 0, 0, []),
        (lambda file: 1 / 0, 2, ["ZeroDivisionError: division by zero"]),
    ],
)
def test_without_a_console_only_a_failure_is_shown(monkeypatch, launch, code, causes):
    shown = []
    monkeypatch.setattr(without_console, "_show", shown.append)
    monkeypatch.setattr("neurodraw.gui.launch.launch", launch)
    for name, value in (("argv", ["neurodraw"]), ("stdout", None), ("stderr", None)):
        monkeypatch.setattr(sys, name, value)
    assert without_console.main() == code
    assert [text.splitlines()[-1] for text in shown] == causes


def test_wildcards_are_expanded_for_a_terminal_that_does_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(wildcards, "sys", SimpleNamespace(platform="win32"))
    for name in ("b.json", "a.json", "[a].json", "marks.csv"):
        Path(name).touch()
    assert wildcards.expanded(["?.json", "[a]*", "*.png"]) == ["a.json", "b.json", "[a].json", "*.png"]


def test_ctrl_c_never_reaches_a_helper():
    apart = (
        {"creationflags": subprocess.CREATE_NO_WINDOW} if sys.platform == "win32" else {"process_group": 0}
    )
    words = [sys.executable, "-c", CTRL_C_AS_A_HELPER_STARTS]
    done = subprocess.run(words, capture_output=True, text=True, timeout=100, **apart)
    assert (done.stdout.strip(), done.stderr) == ("42", "")


@pytest.mark.skipif(sys.platform != "win32", reason="elsewhere Polars has another allocator")
@pytest.mark.parametrize("module", ["tasks.tables.reading", "exchange.answer_files"])
def test_polars_outlives_the_thread_that_first_needs_it(module):
    words = [sys.executable, "-c", TABLES_ON_PASSING_THREADS.format(module=module)]
    done = subprocess.run(words, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
