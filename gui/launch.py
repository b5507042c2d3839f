"""Starting the editor on a machine that may lack what it needs."""

import os
import sys

from neurodraw.core.messages import InputError, tr
from neurodraw.gui import system_libraries


def launch(file: str | None = None) -> int:
    if sys.platform == "linux" and not any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    ):
        raise InputError(
            tr("There is no display for a window. The commands need none: see neurodraw --help.")
        )
    try:
        from PySide6.QtCore import QtMsgType, qInstallMessageHandler

        from neurodraw.gui.desktop import DesktopApplication
    except ImportError as error:
        raise InputError(_advice(str(error))) from error

    # When Qt cannot reach the display it aborts the process, after a page of diagnostics.
    warnings: list[str] = []

    def listen(kind: QtMsgType, context: object, message: str) -> None:
        warnings.append(message)
        if kind == QtMsgType.QtFatalMsg:
            print(f"neurodraw: {_advice(warnings[0])}", file=sys.stderr, flush=True)
            os._exit(2)

    qInstallMessageHandler(listen)
    application = DesktopApplication()
    qInstallMessageHandler(None)

    from neurodraw.core.precompile import in_the_background
    from neurodraw.gui.application import run, take_handed_file

    application.file_opened.connect(take_handed_file)
    with in_the_background():
        return run(application, file)


def _advice(cause: str) -> str:
    message = tr("The window cannot open: {cause}.").format(cause=" ".join(cause.split()).rstrip("."))
    if missing := system_libraries.missing():
        return f"{tr('The window cannot open.')} {system_libraries.advice(missing)}"
    if "connect to display" in cause:
        return f"{message} {tr('Check DISPLAY, or use the commands: see neurodraw --help.')}"
    return message
