"""The window as Windows' Start menu opens it, with no console: `pythonw -m neurodraw.cli.without_console`."""

import ctypes
import sys
import traceback
from contextlib import redirect_stderr, redirect_stdout
from tempfile import TemporaryFile

ERROR_ICON = 0x10


def main() -> int:
    """Without a console `sys.stdout` and `sys.stderr` are None, and a failure to start would show nothing."""
    with (
        TemporaryFile("w+", encoding="utf-8", errors="replace") as log,
        redirect_stdout(log),
        redirect_stderr(log),
    ):
        try:
            from neurodraw.cli.main import main as run

            code = run()
        except Exception:
            traceback.print_exc(limit=-3)
            code = 2
        if code == 2:
            log.seek(0)
            _show(log.read())
    return code


def _show(message: str) -> None:
    """Not with Qt, which may be what has failed."""
    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, message, "Neurodraw", ERROR_ICON)


if __name__ == "__main__":
    sys.exit(main())
