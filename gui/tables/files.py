"""Asking for a table's file."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from neurodraw.core.messages import tr
from neurodraw.core.pipeline.preparation import TABLE_SUFFIXES
from neurodraw.gui import preferences

PATTERNS = " ".join(f"*{suffix}" for suffix in TABLE_SUFFIXES)


def choose_table_file(parent: QWidget | None) -> Path | None:
    settings = preferences.settings()
    folder = str(settings.value("table_folder", str(preferences.last_folder())))
    kinds = tr("Tables ({patterns});;All files (*)").format(patterns=PATTERNS)
    chosen, _ = QFileDialog.getOpenFileName(parent, tr("Open a table"), folder, kinds)
    if chosen:
        settings.setValue("table_folder", str(Path(chosen).parent))
    return Path(chosen) if chosen else None
