"""The workspace's questions for a file."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from neurodraw.core.compression.images import FORMATS
from neurodraw.core.files import Inputs
from neurodraw.core.messages import tr
from neurodraw.gui.dialogs import choose_input, choose_output
from neurodraw.gui.preferences import last_folder

IMAGE_PATTERNS = " ".join(f"*{ending}" for ending in FORMATS)


def image_files() -> str:
    return f"{tr('Images')} ({IMAGE_PATTERNS})"


def choose_file(parent: QWidget, title: str, kinds: str) -> Path | None:
    return choose_input(parent, title, last_folder(), f"{kinds};;{tr('All files')} (*)")


def choose_target(parent: QWidget, title: str, kinds: str, suggestion: Path, inputs: Inputs) -> Path | None:
    return choose_output(parent, title, last_folder() / suggestion, {kinds: suggestion.suffix}, inputs)
