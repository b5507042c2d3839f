"""The life of the process: the first window, recovered work, and ends that lose nothing."""

import faulthandler
import gc
import signal
import sys
from contextlib import suppress
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QByteArray, QEvent, Qt, QTimer
from PySide6.QtWidgets import QApplication

from neurodraw.core.messages import InputError, tr
from neurodraw.gui import jobs, language, preferences, recovery
from neurodraw.gui.dialogs import Button, ask
from neurodraw.gui.theme import theme
from neurodraw.gui.window import MainWindow

COLLECT_MS = 250
SWITCH_SECONDS = 0.0005
"""How long a worker may keep the interpreter from the window."""


def run(application: QApplication, file: str | None) -> int:
    if sys.stderr:  # A crash inside Qt or a kernel would otherwise leave no word.
        faulthandler.enable()
    window = open_first_window(application)
    if file is not None:
        window.take_file(Path(file))
    sys.excepthook = _report
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda number, _: application.exit(128 + number))
    QTimer.singleShot(100, window, lambda: offer_recovery(window))
    code = application.exec()
    for left_open in list(MainWindow.opened):
        _abandon(left_open)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # All is safe now: a second Ctrl-C need not wait for a job.
    jobs.stop_all()
    application.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    return code


def open_first_window(application: QApplication) -> MainWindow:
    sys.setswitchinterval(SWITCH_SECONDS)
    _collect_garbage_here(application)
    language.install(language.preferred())
    theme.apply(dark=preferences.flag("dark", application.styleHints().colorScheme() == Qt.ColorScheme.Dark))
    window = MainWindow()
    geometry = preferences.settings().value("geometry")
    if not (isinstance(geometry, QByteArray) and window.restoreGeometry(geometry)):
        room = window.screen().availableGeometry()
        if room.width() <= window.width() or room.height() <= window.height() + 40:
            window.setWindowState(Qt.WindowState.WindowMaximized)
    window.show()
    QTimer.singleShot(100, window, window.draw.session.warm_up)
    return window


def take_handed_file(path: Path) -> None:
    """In a window of its own, unless the last one holds nothing yet."""
    _free_window(MainWindow.opened[-1]).take_file(path)


def _free_window(window: MainWindow) -> MainWindow:
    return window.open_another() if window.document.modified or window.document.path else window


def offer_recovery(window: MainWindow) -> None:
    """Each piece of work gets a window. What is put off is offered again at the next start."""
    copies = recovery.orphans()
    if not copies:
        return
    names = ", ".join(copy.origin.name if copy.origin else tr("Untitled") for copy in copies)
    question = tr("Neurodraw was closed with unsaved work: {names}. Open it?").format(names=names)
    answer = ask(window, question, Button.Open | Button.Discard | Button.Cancel, Button.Open)
    for copy in copies:
        if answer == Button.Discard:
            copy.discard()
        elif answer == Button.Open:
            try:
                _recover(copy, window)
            except InputError as error:
                window.show_error(str(error))
        copy.release()


def _recover(copy: recovery.Copy, window: MainWindow) -> None:
    project = copy.read()
    window = _free_window(window)
    window.document.open_project(project, copy.origin)
    window.document.undo_stack.resetClean()
    window.recovery.write_now()
    copy.discard()


def _abandon(window: MainWindow) -> None:
    unsaved = window.document.modified or window.unsaved_results
    message = tr("The unsaved work is kept, and will be offered at the next start.")
    try:
        window.dispose(keep_for_recovery=True)
    except InputError as error:
        message = str(error)
    if unsaved:
        with suppress(OSError):  # The terminal may be what has gone.
            print(f"neurodraw: {message}", file=sys.stderr)


def _report(kind: type[BaseException], error: BaseException, traceback: TracebackType | None) -> None:
    message = jobs.explain(error)
    for window in MainWindow.opened:
        if window.isActiveWindow() or len(MainWindow.opened) == 1 or not QApplication.activeWindow():
            window.show_error(message)


def _collect_garbage_here(application: QApplication) -> None:
    """Python's collector runs on whichever thread trips it, and a widget destroyed on a worker is a crash.

    The timer also lets Python see signals while Qt waits for events.
    """

    def collect() -> None:
        young, middle, old = gc.get_count()
        if young > 700:
            # A full collection takes longer than a frame, so it waits until no job is running.
            gc.collect(2 if old > 20 and not jobs.any_working() else 1 if middle > 4 else 0)

    gc.disable()
    timer = QTimer(application, interval=COLLECT_MS)
    timer.timeout.connect(collect)
    timer.start()
