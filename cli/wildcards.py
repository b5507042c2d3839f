"""`*.json` as a list of files, which Windows' terminals leave to the program."""

import glob
import sys


def expanded(names: list[str]) -> list[str]:
    """A pattern that matches nothing stays, so that the message names it. A bracket is only a bracket."""
    if sys.platform != "win32":
        return names
    return [path for name in names for path in sorted(glob.glob(name.replace("[", "[[]"))) or [name]]  # noqa: PTH207
