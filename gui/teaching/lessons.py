"""The lessons and examples that come with the program, in the order of a course. Each is an ordinary file."""

from pathlib import Path

from neurodraw.core.messages import tr
from neurodraw.core.network.templates import THESIS
from neurodraw.core.project import load
from neurodraw.gui.teaching.notes import in_language
from neurodraw.resources import ROOT

EXAMPLES = ("circle", "blobs", "waves", "spirals", "iris", "digits", "autoencoder")


def lessons() -> list[tuple[str, Path]]:
    titled = enumerate(titled_by_notes(ROOT / "lessons"), 1)
    return [(f"{number}. {title}", path) for number, (title, path) in titled]


def examples() -> list[tuple[str, Path]]:
    """From a network with no hidden neuron to one that reads pictures."""
    paths = [path for path in (ROOT / "examples").glob("*.json") if path.stem not in THESIS]
    places = {name: place for place, name in enumerate(EXAMPLES)}
    return _titled(sorted(paths, key=lambda path: (places.get(path.stem, len(places)), path.stem)))


def wirings() -> list[tuple[str, Path]]:
    """The thesis's nine small networks, all for one curve."""
    return _titled([ROOT / "examples" / f"{name}.json" for name in THESIS])


def _titled(paths: list[Path]) -> list[tuple[str, Path]]:
    return [(tr(load(path).title or path.stem), path) for path in paths]


def titled_by_notes(folder: Path) -> list[tuple[str, Path]]:
    paths = sorted(folder.glob("*.json"))
    return [(in_language(load(path).notes).partition("\n")[0].lstrip("# "), path) for path in paths]
