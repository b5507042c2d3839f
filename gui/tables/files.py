"""Asking for a table's file."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from neurodraw.core.messages import tr
from neurodraw.core.pipeline.preparation import TABLE_SUFFIXES
from neurodraw.gui import preferences
from neurodraw.gui.dialogs import choose_input

PATTERNS = " ".join(f"*{suffix}" for suffix in TABLE_SUFFIXES)


def choose_table_file(parent: QWidget | None) -> Path | None:
    settings = preferences.settings()
    folder = str(settings.value("table_folder", str(preferences.last_folder())))
    kinds = tr("Tables ({patterns});;All files (*)").format(patterns=PATTERNS)
    if chosen := choose_input(parent, tr("Open a table"), folder, kinds):
        settings.setValue("table_folder", str(chosen.parent))
    return chosen
