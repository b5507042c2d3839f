"""The libraries that Qt needs from Linux. As a program, it lists Debian's packages of the missing ones."""

import ctypes
import shutil
import sys

from neurodraw.core.messages import tr

DEBIAN_PACKAGES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libgthread-2.0.so.0": "libglib2.0-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}


def missing() -> list[str]:
    return [name for name in DEBIAN_PACKAGES if not _loads(name)] if sys.platform == "linux" else []


def advice(libraries: list[str]) -> str:
    command = tr("System libraries are missing. Get them with: {command}")
    if shutil.which("apt-get"):
        return command.format(command=f"sudo apt install {_debian_packages(libraries)}")
    for manager in filter(shutil.which, ("dnf", "zypper")):  # These find a package by its library.
        provided = " ".join(f"'{name}()(64bit)'" for name in libraries)
        return command.format(command=f"sudo {manager} install {provided}")
    message = tr("Install the system packages that hold these libraries: {names}.")
    return message.format(names=", ".join(libraries))


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _debian_packages(libraries: list[str]) -> str:
    return " ".join(dict.fromkeys(DEBIAN_PACKAGES[name] for name in libraries))


if __name__ == "__main__":
    print(_debian_packages(missing()))
