"""Neurodraw among the applications of a Linux desktop, by the freedesktop.org Desktop Entry Specification."""

import re
import sys
from importlib.resources import files
from pathlib import Path

from platformdirs import user_data_path

from neurodraw.core.files import write_bytes

NAME = "neurodraw"
ENTRY = """\
[Desktop Entry]
Type=Application
Name=Neurodraw
Comment=Draw and train neural networks
Comment[ru]=Рисуйте и обучайте нейронные сети
Categories=Education;ArtificialIntelligence;
Icon={icon}
TryExec={python}
Exec="{quoted_python}" -P -m neurodraw.cli %f
StartupWMClass={name}
"""


def entry_path() -> Path:
    return user_data_path("applications") / f"{NAME}.desktop"


def icon_path() -> Path:
    return user_data_path("icons") / "hicolor" / "scalable" / "apps" / f"{NAME}.svg"


def add() -> None:
    """It names this very Python, since a desktop's PATH often lacks the folder of the command."""
    quoted = re.sub(r'["`$\\]', r"\\\g<0>", sys.executable).replace("%", "%%")
    paths = {"icon": str(icon_path()), "python": sys.executable, "quoted_python": quoted}
    entry = ENTRY.format(name=NAME, **{key: path.replace("\\", "\\\\") for key, path in paths.items()})
    icon = files("neurodraw.resources").joinpath("icons", f"{NAME}.svg").read_bytes()
    for path, content in ((icon_path(), icon), (entry_path(), entry.encode())):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_bytes(path, content)


def remove() -> None:
    entry_path().unlink(missing_ok=True)
    icon_path().unlink(missing_ok=True)
