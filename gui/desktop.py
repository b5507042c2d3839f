"""The application as the desktop sees it: its name, and the files that it is handed."""

import sys
from pathlib import Path

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from neurodraw.gui.menu_entry import NAME


class DesktopApplication(QApplication):
    file_opened = Signal(Path)
    """macOS hands over files this way, such as one that is dragged from Finder to the Dock."""

    def __init__(self) -> None:
        # macOS also announces the words of Python's own command line as files, once.
        self._own_words = {Path(word).resolve() for word in sys.orig_argv[1:]}
        super().__init__([NAME])
        self.setDesktopFileName(NAME)

    def event(self, event: QEvent) -> bool:
        if not (isinstance(event, QFileOpenEvent) and event.file()):
            return super().event(event)
        if (path := Path(event.file()).resolve()) in self._own_words:
            self._own_words.remove(path)
        else:
            self.file_opened.emit(path)
        return True
