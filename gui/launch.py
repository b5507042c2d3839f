"""Starting the editor on a machine that may lack what it needs."""

import os
import sys

from neurodraw.core.messages import InputError, tr

DEBIAN_PACKAGES = (
    "libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 libxkbcommon0 libxkbcommon-x11-0 libxcb-cursor0 "
    "libxcb-icccm4 libxcb-keysyms1 libxcb-image0 libxcb-randr0 libxcb-render-util0 libxcb-shape0 libxcb-xkb1"
)


def launch(file: str | None = None) -> int:
    if sys.platform == "linux" and not any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    ):
        raise InputError(
            tr("There is no display for a window. The commands need none: see neurodraw --help.")
        )
    try:
        from PySide6.QtCore import QtMsgType, qInstallMessageHandler
        from PySide6.QtWidgets import QApplication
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
    application = QApplication(["neurodraw"])
    qInstallMessageHandler(None)

    from neurodraw.core.precompile import in_the_background
    from neurodraw.gui.application import run

    with in_the_background():
        return run(application, file)


def _advice(cause: str) -> str:
    message = tr("The window cannot open: {cause}.").format(cause=" ".join(cause.split()).rstrip("."))
    if "connect to display" in cause:
        return f"{message} {tr('Check DISPLAY, or use the commands: see neurodraw --help.')}"
    if sys.platform == "linux":
        return f"{message} {tr('On Debian or Ubuntu, run:')} sudo apt install {DEBIAN_PACKAGES}"
    return message
