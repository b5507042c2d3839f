"""CSV, TSV and spaced text to a grid of cells, a block at a time."""

import csv
import io
import re
from collections.abc import Generator

import charset_normalizer
import polars as pl

from neurodraw.core.messages import InputError, tr
from neurodraw.core.tasks.tables.grid import Grid
from neurodraw.core.tasks.tables.layout import (
    SAMPLE_ROWS,
    Head,
    find_head,
    find_separator,
    split_lines,
    uneven_header,
)
from neurodraw.core.tasks.tables.table import check_size

BLOCK = 4 << 20
MAX_LINE = 1 << 20
# What spreadsheets and editors save in. Left to try every code page, a detector errs on short files.
ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1251"]


def read_delimited(content: bytes, header: bool | None) -> Generator[float, None, Grid]:
    """Yields the share done."""
    guess = charset_normalizer.from_bytes(content, cp_isolation=ENCODINGS, threshold=1.0).best()
    stream = io.BytesIO(content)
    text = io.TextIOWrapper(stream, guess.encoding if guess else "ascii", errors="replace")
    block = _block(text).lstrip("\ufeff")
    if guess is None or "\0" in block:
        raise InputError(tr("This is not a table. Save it as CSV, TSV, spaced text, xlsx, xls or ods."))
    lines = io.StringIO(block).readlines(MAX_LINE // 4)[:SAMPLE_ROWS]
    separator = find_separator(lines)
    spaced = len(separator) > 1
    sample = split_lines(lines, separator)
    head = find_head(sample, header)
    widths = [len(row) for row in sample[head.start :] if any(row)]
    width = max(set(widths), key=widths.count, default=0)
    if spaced and head.names and width and len(head.names) != width:
        # A label such as "Data:" may open the line. Otherwise a name holds a space, and no telling which.
        if len(head.names) != width + 1 or not head.names[0].endswith(":"):
            raise uneven_header(head.start, len(head.names), width)
        head = Head(head.names[1:], head.start)
    width = max(width, len(head.names or ()))
    check_size(1, width)

    # What stands above the data is cut off here, since its quotes need not pair up.
    above = next(
        n for n in range(head.start, len(lines) + 1) if len(split_lines(lines[:n], separator)) >= head.start
    )
    block = block[sum(map(len, lines[:above])) :] or _block(text)
    frames, rows = [], 0
    while block:
        rows += block.count("\n")
        check_size(rows, width)
        frames.append((_spaced if spaced else _separated)(block, separator, width))
        yield stream.tell() / len(content)
        block = _block(text)
    # Where commas part the cells, the decimal mark is a point; semicolons are chosen because it is not.
    return Grid(frames, head, width, spaced, usual_decimal={";": ","}.get(separator))


def _block(text: io.TextIOWrapper) -> str:
    """Whole rows: it never ends inside quotes."""
    parts = [text.read(BLOCK) + text.readline(MAX_LINE)]
    inside = parts[0].count('"') % 2
    while inside and len(parts) < 1000 and (line := text.readline(MAX_LINE)):
        parts.append(line)
        inside ^= line.count('"') % 2
    block = "".join(parts)
    if max(block.find("\n") % (len(block) + 1), len(block) - block.rfind("\n")) > MAX_LINE:
        raise InputError(
            tr("This is not a table: a line is longer than {size} MB.").format(size=MAX_LINE >> 20)
        )
    return block


def _separated(block: str, separator: str, width: int) -> pl.DataFrame:
    """One column more than the width, to catch rows that are too long."""
    if '"' in block:
        block = _strictly_quoted(block, separator)
    names = separator.join(map(str, range(width + 1)))
    try:
        frame = pl.read_csv(
            f"{names}\n{block}".encode(), separator=separator, infer_schema=False, truncate_ragged_lines=True
        )
    except pl.exceptions.PolarsError as error:
        raise InputError(
            tr('The table has a quote (") that is not closed at the end of its cell.')
        ) from error
    return frame


def _strictly_quoted(block: str, separator: str) -> str:
    """Polars takes quotes by the letter; people put a space before them, or write 5" for inches."""
    sign = re.escape(separator)
    cell = rf'(?:"[^"]*+(?:""[^"]*+)*+"|[^"{sign}\n]*+)'
    if re.fullmatch(rf"(?:{cell}[{sign}\n])*+{cell}", block):
        return block
    block = re.sub(rf'" +(?=[{sign}\n]|$)', '"', block)
    rewritten = io.StringIO()
    try:
        rows = csv.reader(io.StringIO(block), delimiter=separator, skipinitialspace=True, strict=True)
        csv.writer(rewritten, delimiter=separator, lineterminator="\n").writerows(rows)
    except csv.Error as error:
        raise InputError(
            tr('The table has a quote (") that is not closed at the end of its cell.')
        ) from error
    return rewritten.getvalue()


def _spaced(block: str, pattern: str, width: int) -> pl.DataFrame:
    cells = pl.col("line").str.extract_all(pattern)
    lines = pl.DataFrame({"line": block.removesuffix("\n").split("\n")}).select(cells)
    return lines.select(
        pl.col("line").list.get(place, null_on_oob=True).str.strip_chars('"').alias(str(place))
        for place in range(width + 1)
    )
