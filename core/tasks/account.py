"""What was read from a table and what was passed over, as sentences and as JSON. Light to import."""

from dataclasses import asdict, dataclass
from typing import Any

from neurodraw.core.messages import listed, tr, tr_later

LINES_NAMED = 5
NAMES_SHOWN = 12

COLUMN_REASONS = {
    "date": tr_later("dates or times"),
    "counter": tr_later("row numbers"),
    "names": tr_later("names or remarks"),
    "identifiers": tr_later("repeated identifiers; group by one to test on new ones"),
    "sparse": tr_later("too many gaps"),
    "constant": tr_later("one value only"),
    "empty": tr_later("empty"),
    "group": tr_later("groups"),
    "not chosen": tr_later("not chosen"),
}
ROW_REASONS = {
    "gap": tr_later("A gap in “{column}” costs {count:,} of {total:,} rows: {lines}."),
    "total": tr_later("Rows skipped as totals or averages: {lines}."),
    "heading": tr_later("Rows skipped as units or more of the header: {lines}."),
    "note": tr_later("Rows skipped as notes or comments: {lines}."),
}


@dataclass(frozen=True)
class LeftOut:
    column: str
    reason: str
    """A key of COLUMN_REASONS."""


@dataclass(frozen=True)
class Dropped:
    reason: str
    """A key of ROW_REASONS."""
    count: int
    lines: tuple[int, ...]
    """The first few, numbered as in the file."""
    column: str | None = None

    def sentence(self, total: int) -> str:
        lines = ", ".join([*map(str, self.lines), *["…"] * (self.count > len(self.lines))])
        column = _some((self.column or "",))
        return tr(ROW_REASONS[self.reason]).format(column=column, count=self.count, total=total, lines=lines)


@dataclass(frozen=True)
class GapCode:
    column: str
    code: str
    count: int


@dataclass(frozen=True)
class WildCell:
    column: str
    line: int
    value: float


@dataclass(frozen=True)
class Account:
    rows_used: int
    rows_read: int
    """Rows of data, with those that have gaps."""
    inputs: tuple[str, ...]
    targets: tuple[str, ...]
    sheet: str | None = None
    encoding: str | None = None
    """None for UTF-8 and for workbooks."""
    left_out: tuple[LeftOut, ...] = ()
    dropped: tuple[Dropped, ...] = ()
    gap_codes: tuple[GapCode, ...] = ()
    wild_cells: tuple[WildCell, ...] = ()
    ordered_by: str | None = None
    """The column of dates or times that the rows follow."""

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    def sentences(self) -> list[str]:
        """One for each line of a report."""
        source = [tr("Sheet: {name}.").format(name=self.sheet)] if self.sheet else []
        source += [tr("Encoding: {name}.").format(name=self.encoding)] if self.encoding else []
        used = tr("Rows used: {used:,} of {total:,}.").format(used=self.rows_used, total=self.rows_read)
        columns = tr("Inputs: {inputs}. Targets: {targets}.")
        return [
            " ".join([*source, used]),
            columns.format(inputs=_some(self.inputs), targets=_some(self.targets)),
            *self.remarks(),
        ]

    def remarks(self) -> list[str]:
        """Only what looks odd or was left out, the most surprising first."""
        wild = tr("Row {row}, column “{name}”: {value:.10g} is far from all the others. Is it a mistake?")
        said = [
            wild.format(row=cell.line, name=_some((cell.column,)), value=cell.value)
            for cell in self.wild_cells[:LINES_NAMED]
        ]
        for code in dict.fromkeys(each.code for each in self.gap_codes):
            places = tuple(_counted(each.column, each.count) for each in self.gap_codes if each.code == code)
            said.append(tr("{code} is read as a gap in {names}.").format(code=code, names=_some(places)))
        gaps = [each for each in self.dropped if each.column is not None]
        skipped = [each for each in self.dropped if each.column is None]
        said += [each.sentence(self.rows_read) for each in skipped + gaps[:3]]
        if others := tuple(_counted(each.column or "", each.count) for each in gaps[3:]):
            said.append(tr("More gaps: {names}.").format(names=_some(others)))
        columns = [
            f"{_some(names)} ({tr(words)})"
            for reason, words in COLUMN_REASONS.items()
            if (names := tuple(each.column for each in self.left_out if each.reason == reason))
        ]
        return said + [tr("Columns left out: {names}.").format(names="; ".join(columns))] * bool(columns)


def _counted(name: str, count: int) -> str:
    return f"{listed([name])} ({count:,})"


def _some(names: tuple[str, ...]) -> str:
    more = tr(" ({count:,} in all)").format(count=len(names)) if len(names) > NAMES_SHOWN else ""
    return (listed(names, NAMES_SHOWN, 32) or "—") + more
