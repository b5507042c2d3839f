"""The manual's pages, which are the Markdown files in docs, and their HTML."""

import re
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt

from neurodraw.gui import language
from neurodraw.gui.keys import native_keys
from neurodraw.resources import ROOT

MANUAL = ROOT.resolve().parent / "docs" / "manual"
CONTENTS = "README.md"
TABLE = '<table border="1" cellspacing="0" cellpadding="5">'


def find(name: str) -> Path:
    """In the window's language, if the page is translated."""
    translated = MANUAL / language.current() / name
    return translated if translated.exists() else MANUAL / name


def anchor(heading: str) -> str:
    """As GitHub makes it, so that one link works there and here."""
    return re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")


def html(page: Path) -> str:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = parser.parse(native_keys(page.read_text("utf-8")))
    for opening, content in pairwise(tokens):
        if opening.type == "heading_open":
            opening.attrSet("id", anchor(content.content))
        for picture in (child for child in content.children or () if child.type == "image"):
            opening.attrSet("class", "picture")
            picture.attrSet("src", (page.parent / str(picture.attrs["src"])).as_uri())
    text: str = parser.renderer.render(tokens, parser.options, {})
    # Qt draws a table's lines only by attributes, and a block's last line break as an empty line.
    return text.replace("<table>", TABLE).replace("\n</code></pre>", "</code></pre>")
