"""From a table's first rows: what separates its cells, and where its header and its data start."""

import csv
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise, zip_longest
from statistics import median

from neurodraw.core.messages import InputError, tr
from neurodraw.core.tasks.tables.cells import MISSING_NUMBER
from neurodraw.core.tasks.tables.times import is_date

SAMPLE_ROWS = 400
# Not #N/A, #3 or a column that is called #.
COMMENT = r"^(?:# |##|//)"
# Where the first column holds numbers, #3 is a row that was commented out. A spreadsheet's errors are not.
COMMENT_AMONG_NUMBERS = r"^(?:#(?:$|[^A-ZА-Я]|[A-Z][a-z])|//)"

# In spaced text a cell is whatever matches one of these. The second lets it hold single spaces.
SPACED = r'"[^"]*"|[^ \t]+'
WIDELY_SPACED = r'"[^"]*"|[^ \t]+(?: [^ \t]+)*'
SEPARATORS = ("\t", ";", ",", "|", SPACED, WIDELY_SPACED)

_NUMBER = re.compile(
    r"""[-+−–(']?\s*[$€£¥₽]?\s*[-−]?
        (?: [0-9]{1,3}(?:[,.'’\s][0-9]{3})+(?:[.,][0-9]+)?
          | [0-9]+(?:\.[0-9]*|,[0-9]+)? | [.,][0-9]+ | inf(?:inity)? )
        (?:[ed][-+−]?[0-9]+)?\s*[%$€£¥₽)-]?""",
    re.VERBOSE | re.IGNORECASE,
)
# Numbers that a wrong separator has left in one cell.
_JOINED = re.compile(r"[-+.0-9]+\s(?:.*\s)?[-+.0-9]+")
_AFFIX = re.compile(r"^[^\d\s.,+−-]{1,4}\s(?=[\d.,]+$)|(?<=\d)\s?[^\d\s.,][^\d\s,]{0,3}[23]?$")
_UNIT = re.compile(
    r"[kmcnµμM]?(?:[gmsNJWVAKlL]|Pa|Hz|mol)|h|min|sec|deg|rad|bar|[кмс]?[гмсл]|руб\.?|[\w^]*[°%$€£₽/²³][\w^]*|-?"
)
Row = list[str]


@dataclass(frozen=True)
class Head:
    names: Row | None
    start: int
    """The index of the first row of data."""
    extra: tuple[int, ...] = ()
    """The rows between the names and the data: units, flags, or the columns' numbers."""
    comment: str = COMMENT


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def _is_word(cell: str) -> bool:
    return not is_number(cell) and cell.lower() not in MISSING_NUMBER


def split_lines(lines: list[str], separator: str) -> list[Row]:
    if len(separator) == 1:
        rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    else:
        rows = [[cell.strip('"') for cell in re.findall(separator, line.strip())] for line in lines]
    return [[cell.strip() for cell in row] for row in rows]


def find_separator(lines: list[str], decimal: str | None) -> str:
    """The one that gives rows of the most even length and the most cells that are numbers or dates."""
    if lines and (hint := re.fullmatch(r'"?sep=(.)"?\n?', lines[0], re.IGNORECASE)) and hint[1] in SEPARATORS:
        return hint[1]
    lines = [line for line in lines if line.strip() and not line.startswith("#")] or lines
    # A comma can be both the separator and the decimal mark only where numbers stand in quotes.
    taken = decimal if not any('"' in line for line in lines) else None
    return max(SEPARATORS, key=lambda separator: _score(lines, separator) if separator != taken else -1)


def _score(lines: list[str], separator: str) -> float:
    rows: list[Row] = []
    with suppress(csv.Error):
        rows = [row for row in split_lines(lines, separator) if any(row)]
    if not rows:
        return 0
    width = Counter(len(row) for row in rows[len(rows) // 2 :]).most_common(1)[0][0]
    even = [row for row in rows if len(row) == width]
    cells = [
        cell for row in even[len(even) // 2 :][:50] for cell in row if cell.lower() not in MISSING_NUMBER
    ]
    if separator in "\t;|":
        cells = [_AFFIX.sub("", cell) for cell in cells]
    # A date such as 1 Jan 2020 is one good cell, whatever numbers its spaces would part it into.
    others = [cell for cell in cells if not is_number(cell) and not is_date(cell)]
    numeric = (len(cells) - len(others)) / max(len(cells), 1)
    score = len(even) / len(rows) * (0.5 + numeric)
    if any(map(_JOINED.fullmatch, others)):
        return score * 0.8
    if width == 1:
        # Any text passes for a single column, so that has to be earned: by a name over numbers such as 0,5.
        earned = numeric > 0.5 and _is_word(rows[0][0]) and not re.search(r"[\s,;|]", rows[0][0])
        return score if earned else score * 0.6
    # Unlike commas and spaces, these seldom stand in every row by chance.
    return 2 * score if separator in "\t;|" and numeric else score


class _Body:
    """What rows of data look like, judged by the later half of the sample."""

    def __init__(self, rows: list[Row]) -> None:
        later = zip_longest(*rows[len(rows) // 2 :][:50], fillvalue="")
        self.columns = [[cell for cell in column if cell] for column in later]
        most = max(map(len, self.columns))
        # A note under the data may spill over into columns of its own.
        while 4 * len(self.columns[-1]) <= most:
            self.columns.pop()
        self.used = [place for place, cells in enumerate(self.columns) if cells]
        self.numeric = [
            place
            for place, cells in enumerate(self.columns)
            if sum(map(is_number, cells)) >= max(1, sum(map(_is_word, cells)))
        ]

    @staticmethod
    def count(row: Row, places: list[int], test: Callable[[str], bool] = bool) -> int:
        return sum(test(row[place]) for place in places if place < len(row))

    def is_wide(self, row: Row) -> bool:
        return self.count(row, self.used) >= min(2, len(self.used))

    def is_full(self, row: Row) -> bool:
        # A data frame's index has no name.
        return self.count(row, self.used) + (row[0] == "" and 0 in self.used) > len(self.used) / 2

    def is_data(self, row: Row) -> bool:
        words = self.count(row, self.numeric, _is_word)
        return 2 * words < self.count(row, self.numeric, is_number) or (not words and self.is_wide(row))

    def is_setting(self, row: Row) -> bool:
        """Such as "Samples, 15, 15" in an instrument's preamble: a word first, where the data has none."""
        return _is_word(row[0]) and (0 in self.numeric or 0 not in self.used)

    def is_heading(self, row: Row) -> bool:
        if self.numeric:
            return self.is_full(row) and not self.is_data(row)
        return not any(cell in cells for cell, cells in zip(row, self.columns, strict=False))


def find_head(rows: list[Row], header: bool | None) -> Head:
    """Titles and notes are passed over. `header` overrules the guess at whether a row names the columns."""
    places = [index for index, row in enumerate(rows) if any(row) and not _is_comment(row)]
    if not places:
        raise InputError(tr("The table is empty."))
    body = _Body([rows[place] for place in places])
    if not body.numeric:
        first = next((place for place in places if body.is_full(rows[place])), places[0])
        named = len(places) == 1 or body.is_heading(rows[first]) if header is None else header
        return Head(rows[first], first + 1) if named else Head(None, first)

    head = _head_over_numbers(rows, places, body, header)
    return replace(head, comment=COMMENT_AMONG_NUMBERS) if 0 in body.numeric else head


def _head_over_numbers(rows: list[Row], places: list[int], body: _Body, header: bool | None) -> Head:
    def is_data(place: int) -> bool:
        return body.is_data(rows[place])

    headings: list[int] = []
    for at, place in enumerate(places):
        # A note such as "Year, 2024" passes for data. Three in a row do not, nor a whole row under a heading.
        whole = headings and is_data(place) and body.count(rows[place], body.used) == len(body.used)
        if (whole or all(map(is_data, places[at : at + 3]))) and not (
            at < 100 and body.is_setting(rows[place])
        ):
            break
        if body.is_heading(rows[place]):
            headings.append(place)
    # Under a header, a row of words and numbers is a faulty row and not a second header.
    headings = [place for place in headings if not _has_number(rows[place], body)] or headings[:1]
    if headings and header is not False:
        named = headings[-1]
        while named - 1 in headings and _describes(rows[named], rows[named - 1]):
            named -= 1
        start = headings[-1] + 1
        while start < places[-1] and _is_more_header(rows[start:], body, start - named):
            start += 1
        return Head(rows[named], start, tuple(range(named + 1, start)))
    after = headings[-1] if headings else -1
    start = next((place for place in places if place > after and is_data(place)), places[0])
    if header or (header is None and (_counts_columns(rows[start], body) or _is_scale(rows[start], body))):
        return Head(rows[start], start + 1)
    if header is None and start:
        return Head(_names_in_note(rows[start - 1], start, body), start)
    return Head(None, start)


def _is_comment(row: Row) -> bool:
    # A lone # is a comment's first word in spaced text, and the name of a column of row numbers elsewhere.
    return bool(row) and (row[0] == "#" or re.match(COMMENT, row[0]) is not None)


def _has_number(row: Row, body: _Body) -> bool:
    return body.count(row, body.numeric, is_number) > 0


def _describes(row: Row, above: Row) -> bool:
    """Whether a heading holds units, flags or a rule, for the names above it."""
    words = {cell for cell in row if re.search(r"\w", cell) and cell[0] not in "[("}
    names = {cell for cell in above if cell}
    units = [word for word in words if _UNIT.fullmatch(word)]
    if len(names) > len(row):
        return False
    if len(words) < len(names) or row.count("") > above.count("") + len(row) - len(above):
        return True
    if len(units) == len(words) == len(names):
        return True
    # No list holds every unit, but units are short, and shorter than their names.
    short = all(len(word) <= 5 or word in units for word in words) and len(words) == len(names)
    return short and bool(units) and sum(map(len, words)) < sum(map(len, names))


def _is_more_header(rows: list[Row], body: _Body, headings: int) -> bool:
    """Whether the first row gives units or flags for only some columns, or numbers the columns."""
    row = rows[0]
    if _has_number(row, body):
        return _numbers_columns(row, rows[1:])
    flags = headings > 1 and any(row) and not body.is_wide(row)
    return not _is_comment(row) and (flags or body.count(row, body.numeric, _is_word) > 0)


def _numbers_columns(row: Row, under: list[Row]) -> bool:
    """Whether the row is 1, 2, 3, … as on a printed form, and is out of keeping with the rows under it."""
    places = [place for place, cell in enumerate(row) if cell.isdecimal()]
    if [row[place] for place in places] != [str(number + 1) for number in range(len(places))]:
        return False
    strange = 0
    for number, place in enumerate(places, 1):
        cells = [each[place] for each in under if place < len(each) and each[place]]
        plain = [re.sub(r"\s", "", cell).replace(",", ".") for cell in cells]
        values = sorted({float(cell) for cell in plain if re.fullmatch(r"-?[0-9]+(?:\.[0-9]+)?", cell)})
        if 2 * sum(map(_is_word, cells)) > len(cells):
            strange += 2
        elif len(values) > 2:
            step = median(b - a for a, b in pairwise(values))
            # Steps between neighbours are wide at the ends of a scatter, so the spread has a say too.
            reach = max(3 * step, (values[-1] - values[0]) / 4)
            strange += max(values[0] - number, number - values[-1]) > reach or values[0] > 10 * number
    return len(places) > 1 and strange >= (2 if len(places) < 4 else 1)


def _counts_columns(row: Row, body: _Body) -> bool:
    """Whether the row is 0, 1, 2, … over fractions, as an unnamed data frame is saved."""
    cells = row[1:] if row[0] == "" else row
    counts = len(cells) > 2 and cells == [str(number) for number in range(len(cells))]
    return counts and len(body.columns) > 2 and not any(cell.isdecimal() for cell in body.columns[-2])


def _is_scale(row: Row, body: _Body) -> bool:
    """Whether the row is like 400, 450, 500, label: even steps, and a word of a kind not found under it."""
    steps = {b - a for a, b in pairwise(int(cell) for cell in row if cell.isdecimal() and len(cell) < 10)}
    strange = any(
        _is_word(cell)
        and (place in body.numeric or (cell not in cells and 2 * len(set(cells)) <= len(cells)))
        for place, (cell, cells) in enumerate(zip(row, body.columns, strict=False))
    )
    whole = [cell for cell in row if cell and not _is_word(cell)]
    return (
        strange and len(whole) > 2 and all(map(str.isdecimal, whole)) and len(steps) == 1 and min(steps) > 0
    )


def _names_in_note(note: Row, line: int, body: _Body) -> Row | None:
    """The line over the data may be a header behind a # sign, or one that has lost its alignment."""
    if _is_comment(note):
        names = [cell for cell in [note[0].lstrip("#/ "), *note[1:]] if cell]
        if len(names) + 1 == len(note) == len(body.columns):
            return note
        return names if len(names) == len(body.columns) and all(map(_is_word, names)) else None
    if body.is_wide(note) and len(note) < len(body.columns):
        raise uneven_header(line, len(note), len(body.columns))
    return None


def uneven_header(line: int, names: int, cells: int) -> InputError:
    message = tr(
        "Row {row} has {names} names, but the rows under it have {cells} cells. "
        "Mend the header, or choose to read the table without one (--no-header)."
    )
    return InputError(message.format(row=line, names=names, cells=cells))
