"""Users' text made safe for each language that we write."""

import re

from neurodraw.core.messages import one_line

_NUMBER = re.compile(r"[-+]?[0-9]*\.?[0-9]*(?:[eE][-+]?[0-9]+)?")


def csv_text(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula; behind an apostrophe it stays text."""
    runs = text.lstrip().startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(text)
    return "'" + text if runs else text


def c_string(text: str) -> str:
    """A literal of its UTF-8 bytes. The question mark is escaped too, since it starts a trigraph."""
    safe = (
        chr(byte) if 32 <= byte < 127 and chr(byte) not in '"\\?' else f"\\{byte:03o}"
        for byte in text.encode()
    )
    return '"' + "".join(safe) + '"'


def c_comment(text: str) -> str:
    """On one line, with nothing that ends or nests a comment or starts a trigraph."""
    return re.sub(r"(?<=\*)(?=/)|(?<=/)(?=\*)|(?<=\?)(?=\?)", " ", one_line(text))


def identifier(text: str) -> str:
    """A prefix for names in C."""
    name = re.sub(r"[^a-z0-9]+", "_", text.lower()).strip("_")[:40]
    return name if name[:1].isalpha() else f"network_{name}".rstrip("_")
