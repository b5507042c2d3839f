"""The lessons that come with the program. Each is an ordinary file whose notes open with its title."""

from pathlib import Path

from neurodraw.core.project import load
from neurodraw.gui.teaching.notes import in_language
from neurodraw.gui.theme import RESOURCES


def lessons() -> list[tuple[str, Path]]:
    return titled_by_notes(RESOURCES / "lessons")


def titled_by_notes(folder: Path) -> list[tuple[str, Path]]:
    paths = sorted(folder.glob("*.json"))
    return [(in_language(load(path).notes).partition("\n")[0].lstrip("# "), path) for path in paths]
