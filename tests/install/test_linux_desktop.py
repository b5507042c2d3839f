import configparser
import shlex
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from neurodraw.gui import menu_entry, system_libraries

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Linux's menus and libraries")


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "мои data"))
    return tmp_path / "мои data"


def entry():
    parser = configparser.ConfigParser(interpolation=None)
    parser.read(menu_entry.entry_path(), "utf-8")
    return parser["Desktop Entry"]


def test_the_entry_starts_the_program_and_goes_without_a_trace(command, data):
    assert command("menu-entry", "add")[0] == command("menu-entry", "add")[0] == 0
    assert menu_entry.entry_path() == data / "applications" / "neurodraw.desktop"
    assert "<svg" in Path(entry()["Icon"]).read_text("utf-8")
    words = shlex.split(entry()["Exec"].replace("%f", "--version"))
    assert subprocess.check_output(words, text=True).strip() == version("neurodraw")
    assert command("menu-entry", "remove")[0] == command("menu-entry", "remove")[0] == 0
    assert not [path for path in data.rglob("*") if path.is_file()]


def test_the_path_is_quoted_as_the_specification_says(monkeypatch):
    monkeypatch.setattr(sys, "executable", '/a b/$"5%/python')
    menu_entry.add()
    assert entry()["Exec"].startswith(r'"/a b/\\$\\"5%%/python" ')


@pytest.mark.parametrize(
    ("manager", "ending"),
    [
        ("apt-get", "sudo apt install libegl1 libxcb-cursor0"),
        ("dnf", "sudo dnf install 'libEGL.so.1()(64bit)' 'libxcb-cursor.so.0()(64bit)'"),
        ("pacman", "libEGL.so.1, libxcb-cursor.so.0."),
    ],
)
def test_the_advice_names_just_what_is_missing(manager, ending, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda name: name == manager)
    monkeypatch.setattr(system_libraries, "_loads", lambda name: "EGL" not in name and "cursor" not in name)
    assert system_libraries.advice(system_libraries.missing()).endswith(ending)
