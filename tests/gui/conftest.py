import gc
import threading

import pytest
from PySide6.QtCore import QEvent, QSettings

from neurodraw.gui import jobs
from neurodraw.gui.document import Document
from neurodraw.gui.theme import theme


@pytest.fixture(scope="session", autouse=True)
def themed(qapp):
    theme.apply(dark=False)


@pytest.fixture(autouse=True)
def private_folders(tmp_path_factory, monkeypatch):
    """Keep settings, recovery files and saved searches away from the user's own."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "data"))
    monkeypatch.setenv("XDG_STATE_HOME", str(home / "state"))
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(home / "settings"))


@pytest.fixture(autouse=True)
def no_leaked_threads(qapp):
    before = set(threading.enumerate())
    gc.disable()  # As in the application: a collection on a worker thread could destroy a widget there.
    yield
    jobs.stop_all()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(1)
    gc.enable()
    # The engine's pool lives as long as the process.
    leaked = [
        t.name for t in set(threading.enumerate()) - before if not t.name.startswith("neurodraw-kernel")
    ]
    assert not leaked


@pytest.fixture
def document(qapp):
    return Document()


@pytest.fixture
def window(qtbot):
    """The main window at 1280×720, showing the opening example."""
    from neurodraw.gui.window import MainWindow

    window = MainWindow()
    window.resize(1280, 720)
    window.show()
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    yield window
    window.dispose()
