"""CSV, TSV and spaced text to a grid of cells, a block at a time."""

import csv
import io
import locale
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile, zip_longest

import chardet
import numpy as np
import polars as pl

from neurodraw.core.messages import InputError, tr
from neurodraw.core.tasks.model import TableTask
from neurodraw.core.tasks.tables.cells import DOUBTFUL
from neurodraw.core.tasks.tables.grid import Grid
from neurodraw.core.tasks.tables.layout import (
    SAMPLE_ROWS,
    SPACED,
    Row,
    find_head,
    find_separator,
    is_number,
    split_lines,
    uneven_header,
)
from neurodraw.core.tasks.tables.table import check_size

BLOCK = 4 << 20
MAX_LINE = 1 << 20
COMMON_GAPS = ["NA", "?"]
# What spreadsheets and editors save in. Left to try every code page, a detector errs on a table's few words.
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252", "cp1251"]
ENCODINGS += re.findall(r"^cp(?:125[0-8]|874|932|949)$", locale.getencoding())


class Irregular(Exception):
    """A column that began as plain numbers holds something else further down."""


def read_delimited(content: bytes, task: TableTask, hurry: bool) -> Grid:
    """In a hurry, columns that begin as plain numbers go straight to floats, or Irregular is raised."""
    stream = io.BytesIO(content)
    encoding = "ascii" if task.text is not None else task.encoding or _encoding(content)
    try:
        # A file that begins in ASCII may go on in UTF-8. In a code page, only letters can be misread.
        errors = "strict" if task.encoding or encoding == "ascii" else "replace"
        text = io.TextIOWrapper(stream, "utf-8" if encoding == "ascii" else encoding, errors=errors)
    except (LookupError, ValueError) as error:
        message = tr("There is no encoding “{name}”. Try utf-8, cp1251 or cp1252.")
        raise InputError(message.format(name=encoding)) from error
    block = _block(text).lstrip("\ufeff")
    if re.search(r"[\0-\x08]", block[:65536]):
        raise InputError(tr("This is not a table. Save it as CSV, TSV, spaced text, xlsx, xls or ods."))
    if re.search(r"(?im)^@relation\s", block[:65536]) and re.search(r"(?im)^@attribute\s", block):
        raise InputError(tr("ARFF is not read. Save the table as CSV."))
    lines = io.StringIO(block).readlines(MAX_LINE // 4)
    preamble = sum(1 for _ in takewhile(lambda line: line.isspace() or line.startswith("#"), lines))
    del lines[preamble + SAMPLE_ROWS :]
    separator = find_separator(lines, task.decimal)
    spaced = len(separator) > 1
    sample = split_lines(lines, separator)
    head = find_head(sample, task.header)
    widths = [len(row) for row in sample[head.start :] if any(row)]
    width = max(set(widths), key=widths.count, default=0)
    if head.names and len(head.names) == width - 1 and _has_row_names(sample[head.start :], lines, separator):
        head = replace(head, names=["", *head.names])
    if spaced and head.names and width and len(head.names) != width:
        # A label such as "Data:" may open the line. Otherwise a name holds a space, and no telling which.
        if len(head.names) != width + 1 or not head.names[0].endswith(":"):
            raise uneven_header(head.start, len(head.names), width)
        head = replace(head, names=head.names[1:])
    width = max(width, len(head.names or ()))
    check_size(1, width)

    # What stands above the data is cut off here, since its quotes need not pair up.
    above = next(
        n for n in range(head.start, len(lines) + 1) if len(split_lines(lines[:n], separator)) >= head.start
    )
    first = block[sum(map(len, lines[:above])) :] or _block(text)
    # A semicolon is chosen as the separator because the comma is the decimal mark.
    usual = "," if separator == ";" else None
    mark = usual if usual and "," in first and "." not in first else "."
    hurry = hurry and width > 1 and task.decimal in (None, mark)
    floats = _plain_columns(sample[head.start :], mark) if hurry else set()
    # Until a number such as 0.5 shows that the point is a decimal mark, 1.200 needs a closer look.
    cells = (cell for row in sample[head.start :] for cell in row)
    unsure = floats and not any(
        "." in cell and is_number(cell) and not re.match(DOUBTFUL, cell) for cell in cells
    )

    def blocks(block: str) -> Iterator[tuple[pl.DataFrame, float]]:
        rows = 0
        while block:
            if unsure and "." in block and re.search(r"\.[0-9]{3}\b", block):
                raise Irregular
            frame = (_spaced if spaced else _separated)(block, separator, width, floats, mark)
            check_size(rows := rows + len(frame), width)
            yield frame, stream.tell() / len(content)
            block = _block(text)

    return Grid(
        blocks(first),
        head,
        width,
        spaced,
        usual,
        None if encoding.lower().startswith(("ascii", "utf-8")) else encoding,
    )


def _has_row_names(rows: list[Row], lines: list[str], separator: str) -> bool:
    """R writes each row's name before it, and no name for that column in the header."""
    firsts = [row[0] for row in rows if any(row)]
    counted = separator != "," and firsts == [str(number + 1) for number in range(len(firsts))]
    quoted = all(line.startswith('"') for line in lines[-len(firsts) :] if line.strip())
    return len(set(firsts)) == len(firsts) > 1 and (quoted or counted)


def _plain_columns(rows: list[Row], mark: str) -> set[int]:
    """Those with nothing but plain numbers and gaps. None, if any number is spelt otherwise."""
    plain = re.compile(rf"-?[0-9]+(?:[{mark}][0-9]*)?(?:[eE][-+]?[0-9]+)?")
    places = set()
    for place, column in enumerate(zip_longest(*rows, fillvalue="")):
        cells = [cell for cell in column if cell and cell not in COMMON_GAPS]
        if cells and all(map(plain.fullmatch, cells)):
            places.add(place)
        elif (not cells and any(column)) or any(map(is_number, cells)):
            return set()
    return places


def _encoding(content: bytes) -> str:
    """Judged by the words, which rows of numbers would drown."""
    words = re.sub(rb"[-0-9.,;\s]{4,}", b" ", content[:BLOCK])
    return chardet.detect(words, include_encodings=ENCODINGS)["encoding"] or "utf-8"


def _block(text: io.TextIOWrapper) -> str:
    """Whole rows: it never ends inside quotes."""
    try:
        parts = [text.read(BLOCK) + text.readline(MAX_LINE)]
        inside = '"' in parts[0] and parts[0].count('"') % 2 == 1
        while inside and len(parts) < 1000 and (line := text.readline(MAX_LINE)):
            parts.append(line)
            inside ^= line.count('"') % 2 == 1
    except UnicodeError as error:
        message = tr("The file's text is not in {name}. Choose its encoding.").format(name=text.encoding)
        raise InputError(message + " (--encoding)") from error
    block = "".join(parts)
    if max(block.find("\n") % (len(block) + 1), len(block) - block.rfind("\n")) > MAX_LINE:
        raise InputError(
            tr("This is not a table: a line is longer than {size} MB.").format(size=MAX_LINE >> 20)
        )
    return block


def _separated(block: str, separator: str, width: int, floats: set[int], mark: str) -> pl.DataFrame:
    """One column more than the width, to catch rows that are too long."""
    if '"' in block:
        block = _strictly_quoted(block, separator)
    schema = {str(place): pl.Float64 if place in floats else pl.String for place in range(width + 1)}
    try:
        frame = pl.read_csv(
            f"{separator.join(schema)}\n{block}".encode(),
            separator=separator,
            schema=schema,
            truncate_ragged_lines=True,
            # In spaced text, a gap in the last column would pass for a row cut short.
            null_values=COMMON_GAPS if floats and separator != " " else None,
            decimal_comma=mark == ",",
        )
    except pl.exceptions.PolarsError as error:
        raise Irregular if floats else _open_quote() from error
    if floats:
        # A row of nothing but gaps must not pass for an empty line.
        blank = frame.select(pl.all_horizontal(pl.all().is_null()).any()).item()
        if (blank and any(gap in block for gap in COMMON_GAPS)) or (mark == "," and "." in block):
            raise Irregular
    return frame


def _open_quote() -> InputError:
    return InputError(tr('The table has a quote (") that is not closed at the end of its cell.'))


def _strictly_quoted(block: str, separator: str) -> str:
    """Polars takes quotes by the letter; people put a space before them, or write 5" for inches."""
    sign = rf"\x{ord(separator):02x}"
    cell = rf'(?:"(?:[^"]|"")*"|[^"{sign}\n]*)'
    if pl.Series([block]).str.contains(rf"^(?:{cell}[{sign}\n])*{cell}$").item():
        return block
    block = re.sub(rf'" +(?=[{sign}\n]|$)', '"', block)
    rewritten = io.StringIO()
    try:
        rows = csv.reader(io.StringIO(block), delimiter=separator, skipinitialspace=True, strict=True)
        csv.writer(rewritten, delimiter=separator, lineterminator="\n").writerows(rows)
    except csv.Error as error:
        raise _open_quote() from error
    return rewritten.getvalue()


def _spaced(block: str, pattern: str, width: int, floats: set[int], mark: str) -> pl.DataFrame:
    if pattern == SPACED and '"' not in block:
        # With one space between the cells, the CSV reader can take over, which is several times quicker.
        signs = np.frombuffer(f"\n{block}".replace("\t", " ").encode(), np.uint8)
        spare = (signs[1:] == ord(" ")) & ((signs[:-1] == ord(" ")) | (signs[:-1] == ord("\n")))
        return _separated(signs[1:][~spare].tobytes().decode(), " ", width, floats, mark)
    if floats:
        raise Irregular
    cells = pl.col("line").str.extract_all(pattern)
    lines = pl.DataFrame({"line": block.removesuffix("\n").split("\n")}).select(cells)
    return lines.select(
        pl.col("line").list.get(place, null_on_oob=True).str.strip_chars('"').alias(str(place))
        for place in range(width + 1)
    )
