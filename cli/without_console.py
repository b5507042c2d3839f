"""The window as Windows' Start menu opens it, with no console: `pythonw -m neurodraw.cli.without_console`."""

import ctypes
import os
import sys
import traceback
from contextlib import redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from tempfile import mkstemp

FAILED = 2
ERROR_ICON = 0x10


def main() -> int:
    """Without a console `sys.stdout` and `sys.stderr` are None, and a failure to start would show nothing.

    Only a crash leaves the log behind, in the folder for temporary files.
    """
    descriptor, name = mkstemp(".log", "neurodraw-")
    with (
        os.fdopen(descriptor, "w+", buffering=1, encoding="utf-8", errors="replace") as log,
        redirect_stdout(log),
        redirect_stderr(log),
    ):
        code = _run()
        if code == FAILED:
            log.seek(0)
            _show(log.read())
    with suppress(OSError):
        Path(name).unlink()
    return code


def _run() -> int:
    try:
        from neurodraw.cli.main import main

        return main()
    except Exception:
        traceback.print_exc(limit=-3)
        return FAILED


def _show(message: str) -> None:
    """Not with Qt, which may be what has failed."""
    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, message, "Neurodraw", ERROR_ICON)


if __name__ == "__main__":
    sys.exit(main())
