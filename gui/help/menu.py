"""The Help menu's entries that open the manual."""

from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from neurodraw.core.messages import tr, tr_later
from neurodraw.gui.actions import action

PAGES = {
    "first-network.md": tr_later("Your first network"),
    "first-table.md": tr_later("From a spreadsheet to a model in use"),
    "first-homework.md": tr_later("Setting and marking homework"),
    "glossary.md": tr_later("Glossary"),
    "README.md": tr_later("The whole manual"),
}


def manual_actions(parent: QWidget) -> list[QAction]:
    return [action(parent, tr(title), partial(_open, name, parent)) for name, title in PAGES.items()]


def _open(name: str, parent: QWidget) -> None:
    from neurodraw.gui.help.viewer import show_manual  # Not needed for a quick start.

    show_manual(name, parent.window())
