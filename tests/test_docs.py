"""The manual's examples run as written, page by page in an empty folder, and its links lead somewhere."""

import re
import runpy
import shlex
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest

from neurodraw.gui.help.pages import CONTENTS, MANUAL
from neurodraw.gui.help.pages import anchor as anchor_of

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
EXAMPLE = re.compile(r"^```(python|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if EXAMPLE.search(p.read_text("utf-8"))], ids=lambda p: p.name
)
def test_examples_run(page, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "resources", "resources")  # On Windows a link takes an administrator.
    names = {}
    for language, code in EXAMPLE.findall(page.read_text("utf-8")):
        if "import torch" in code and not find_spec("torch"):
            continue
        if language == "python":
            (tmp_path / "example.py").write_text(code, "utf-8")
            names = runpy.run_path("example.py", names)
        for line in re.findall(r"^\$ neurodraw (.*)", code, re.MULTILINE) if language == "console" else ():
            exit_code, _, errors = command(*shlex.split(line, comments=True))
            assert exit_code == 0, f"{line}: {errors}"


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    return set(map(anchor_of, re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)))


def links(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose(page)):
        yield (page.parent / name).resolve() if name else page, anchor


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in links(page):
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_installed_manual_is_whole():
    """Every page and picture can be reached from the first page, and no link leaves what is installed."""
    reached, waiting = set(), [MANUAL / CONTENTS]
    while waiting:
        reached.add(file := waiting.pop())
        assert file.relative_to(ROOT).parts[0] in ("docs", "resources")
        if file.suffix == ".md":
            assert "](http" not in prose(file)
            waiting += {target for target, _ in links(file)} - reached
    assert set(MANUAL.rglob("*.*")) <= reached
