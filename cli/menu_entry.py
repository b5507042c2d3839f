"""neurodraw menu-entry"""

import argparse
import sys

from neurodraw.core.messages import InputError
from neurodraw.gui import menu_entry, system_libraries


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("change", choices=("add", "remove"), help="for this user only")


def run(arguments: argparse.Namespace) -> int:
    if sys.platform in ("win32", "darwin"):
        raise InputError("Menu entries are for Linux. On Windows, the installer makes one.")
    if arguments.change == "remove":
        menu_entry.remove()
        print("Neurodraw is no longer in the menu of applications.")
        return 0
    menu_entry.add()
    print(f"Neurodraw is in the menu of applications: {menu_entry.entry_path()}")
    if missing := system_libraries.missing():  # Started from the menu, it would have nowhere to say so.
        print(f"neurodraw: {system_libraries.advice(missing)}", file=sys.stderr)
    return 0
