"""Tasks and encodings as a file describes them. Light to import: nothing here loads data."""

from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import force_setattr, replace

MAX_SAMPLES = 10_000_000
MAX_PAINTED_CLASSES = 10
MAX_PICTURES = 5000
MAX_NAME_LENGTH = 20
READING_OPTIONS = ("sheet", "header", "decimal", "missing", "encoding")
"""The fields of a TableTask that say how its file is read."""


class _Task(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, tag_field="kind"):
    pass


class FormulaTask(_Task, frozen=True, tag="formula"):
    """A typed function on a domain."""

    target: str
    """One formula for each output, with semicolons between them."""
    domain: tuple[tuple[float, float], ...] = ((0.0, 1.0),)
    """One range for all variables, or one for each."""
    samples: Annotated[int, Meta(ge=2, le=MAX_SAMPLES)] | None = None
    noise: Annotated[float, Meta(ge=0, le=1e30)] = 0.0
    """The standard deviation of Gaussian noise on the targets."""


class TableTask(_Task, frozen=True, tag="table"):
    """Columns of a table, which lies in a file or is held here as text."""

    path: str = ""
    inputs: tuple[str, ...] | None = None
    outputs: tuple[str, ...] | None = None
    """Columns by name or by number from 1. By default the last ones are the outputs."""
    sheet: str | None = None
    header: bool | None = None
    """Whether the first row names the columns. None works it out."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark. None works it out."""
    classify: bool = False
    """Take a target's numbers as the names of classes. A text target always gives classes."""
    text: str | None = None
    """The table itself, as pasted, in place of a path."""
    split: Literal["random", "last"] | None = None
    """Which rows are held out. None takes the last ones if the table is ordered by a date or a time."""
    group: str | None = None
    """A column whose rows of one value stay on one side of the split."""
    missing: tuple[str, ...] | None = None
    """The codes that stand for a gap. None works them out."""
    encoding: str | None = None
    """Of the file's text. None works it out."""
    scaling: bool = True
    """Standardise the columns when weights are drawn afresh."""

    def __post_init__(self) -> None:
        """From Python, one name or number may stand for a list of them."""
        for key in ("inputs", "outputs", "missing"):
            if (given := getattr(self, key)) is not None:
                force_setattr(
                    self, key, tuple(map(str, [given] if isinstance(given, str | int | float) else given))
                )


class PointsTask(_Task, frozen=True, tag="points"):
    """A ready-made set of points in the plane."""

    name: str
    count: Annotated[int, Meta(ge=2, le=MAX_SAMPLES)] = 400
    noise: Annotated[float, Meta(ge=0, le=1)] = 0.0


class PaintedTask(_Task, frozen=True, tag="painted"):
    """Points painted by hand: x, y and the number of the class, from 0."""

    points: tuple[tuple[float, float, Annotated[int, Meta(ge=0, lt=MAX_PAINTED_CLASSES)]], ...] = ()


Place = Annotated[float, Meta(ge=-1e6, le=1e6)]


class Sign(Struct, frozen=True, forbid_unknown_fields=True):
    """One drawing of a class: strokes of points, each x and y, with y growing downwards."""

    name: Annotated[str, Meta(min_length=1, max_length=MAX_NAME_LENGTH)]
    strokes: Annotated[
        tuple[Annotated[tuple[tuple[Place, Place], ...], Meta(min_length=1)], ...], Meta(min_length=1)
    ]


class DigitsTask(_Task, frozen=True, tag="digits"):
    """Pictures of the ten digits, and of any signs that the user has drawn."""

    count: Annotated[int, Meta(ge=2, le=MAX_PICTURES)] = 1000
    """Of each class."""
    signs: tuple[Sign, ...] = ()


Task = FormulaTask | TableTask | PointsTask | PaintedTask | DigitsTask


class Column(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A feature or a target, as the user knows it."""

    name: str
    categories: Annotated[tuple[str, ...], Meta(min_length=1)] | None = None
    """The values of a text column. It takes one neuron for each."""
    number: Annotated[int, Meta(ge=1)] | None = None
    """Its place in the table that was trained on, from 1."""
    formulas_only: bool = False
    """A feature that has no input neuron of its own."""


class Scaling(Struct, frozen=True, forbid_unknown_fields=True):
    """The user's value is offset + scale × the neuron's value."""

    offset: float = 0.0
    scale: float = 1.0


class Encoding(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """How the user's columns become the inputs' values, and the outputs' values become answers."""

    features: tuple[Column, ...]
    targets: tuple[Column, ...]
    """Numbers, or a single column whose categories are the classes."""
    inputs: tuple[Scaling, ...] = ()
    outputs: tuple[Scaling, ...] = ()
    """One for each input or output neuron in the file's order, or none at all."""
    table_width: int | None = None
    """How many columns the table that was trained on had."""
    named: bool = False
    """The names come from a header, so a table with other names is the wrong table."""
    gap_codes: tuple[tuple[str, float], ...] = ()
    """A feature's name, and a number that stood for a gap in the table that was trained on."""
    final: Literal["softmax", "log_softmax"] | None = None
    """Applied across numeric outputs, as in the model that this one was imported from."""

    @property
    def classes(self) -> tuple[str, ...] | None:
        return self.targets[0].categories if self.targets else None

    @property
    def is_scaled(self) -> bool:
        return any(scaling != Scaling() for scaling in self.inputs + self.outputs)

    def without_scaling(self) -> "Encoding":
        return replace(self, inputs=(), outputs=())


class RowKey(Struct, frozen=True, forbid_unknown_fields=True):
    """A few columns that tell rows apart, and a filter of the checksums that seen rows have in them."""

    columns: Annotated[tuple[Annotated[int, Meta(ge=0)], ...], Meta(min_length=1)]
    reach: Annotated[int, Meta(ge=1, le=2**32)]
    """Only checksums below this are tracked."""
    marks: bytes


class FirstSplit(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """All that a file of version 1 tells of the rows that it was trained on."""

    seed: Annotated[int, Meta(ge=0)]
    test_fraction: Annotated[float, Meta(ge=0, lt=1)]
    task: FormulaTask | PointsTask | PaintedTask | DigitsTask | None = None
    means: dict[str, float] = {}
    """For a table: its columns' means over the training rows, which show whether it has changed."""


class SeenRows(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Which rows of one table the weights have learnt from, as checksums. With no keys: any row may be."""

    columns: tuple[str, ...]
    count: Annotated[int, Meta(ge=0)] = 0
    checksums: tuple[int, ...] = ()
    """Of each column, from top to bottom."""
    places: bytes = b""
    """A bit for each row: whether it was seen."""
    spared: bytes = b""
    """The checksums of rows that were not."""
    keys: tuple[RowKey, ...] = ()
    spared_groups: tuple[int, ...] = ()
    """The checksums of the groups that were held out."""
    profiled: Annotated[tuple[Annotated[int, Meta(ge=0)], ...], Meta(max_length=4)] = ()
    profile: bytes = b""
    """Averages over all rows of those columns, which outlive rounding and a change of units."""
    version_1: FirstSplit | None = None


Seen = tuple[SeenRows, ...]
"""The oldest first."""

Ranges = tuple[tuple[str, float, float], ...]
"""A numeric feature's name, and its least and greatest value in training."""


class Calibration(Struct, frozen=True, forbid_unknown_fields=True):
    """How far the answers were off on rows that the fit had not seen."""

    function: str
    """The checksum of the weights, structure and scaling that it holds for."""
    rows: Annotated[int, Meta(ge=1)]
    misses: tuple[Annotated[tuple[Annotated[float, Meta(ge=0)], ...], Meta(min_length=1)], ...]
    """For each target, rising. Of n of them, the k-th is enough for a share k / (n + 1) of new rows."""
