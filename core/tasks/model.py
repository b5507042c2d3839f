"""Tasks as a file describes them. Light to import: nothing here loads data."""

from msgspec import Struct


class _Task(Struct, frozen=True, omit_defaults=True, tag_field="kind"):
    pass


class FormulaTask(_Task, tag="formula"):
    target: str
    """One formula for each output, with semicolons between them."""
    domain: tuple[tuple[float, float], ...] = ((0.0, 1.0),)
    """One range for all variables, or one for each."""
    samples: int | None = None


class TableTask(_Task, tag="table"):
    path: str
    inputs: tuple[str, ...] | None = None
    outputs: tuple[str, ...] | None = None
    """Columns by name or by number from 1. By default the last ones are the outputs."""


class PointsTask(_Task, tag="points"):
    name: str
    count: int = 400
    noise: float = 0.0


Task = FormulaTask | TableTask | PointsTask


class Encoding(Struct, frozen=True, omit_defaults=True):
    """How the user's columns become the inputs' values, and the outputs' values become answers."""
