"""Starting one of our own modules as a helper process."""

import subprocess
import sys
from typing import Any


def start_helper(module: str, *words: str, **streams: Any) -> "subprocess.Popen[bytes]":
    """Ctrl-C is for the parent: from its first instant the helper is apart from the terminal.

    On Windows that takes a console of its own, which is never shown.
    """
    apart: dict[str, Any] = {"start_new_session": True}
    if sys.platform == "win32":
        apart = {"creationflags": subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP}
    return subprocess.Popen([sys.executable, "-P", "-m", module, *words], **streams, **apart)
