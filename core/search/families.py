"""Families of functions of one variable, each function given by its coefficients."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from neurodraw.core.messages import InputError, tr
from neurodraw.core.tasks.expression import MAX_LENGTH, Expression, parse
from neurodraw.core.tasks.formulas import MAX_MAGNITUDE
from neurodraw.core.tasks.tokens import plain_name, tokenize
from neurodraw.core.tasks.typed_numbers import read_number

MAX_COEFFICIENTS = 16
DIGITS = 4
Range = tuple[float, float]


@dataclass(frozen=True)
class Family:
    """A formula in x whose other variables are coefficients, such as `Family("sin(a*x)", {"a": (1, 6)})`."""

    formula: str
    ranges: Mapping[str, Range] = field(default_factory=dict)
    """By name. A coefficient that is left out runs from -1 to 1."""
    domain: Range = (0.0, 1.0)

    def __post_init__(self) -> None:
        if not 1 <= len(self.names) <= MAX_COEFFICIENTS or "x" not in self.expression.variables:
            message = tr(
                "A family is a formula in x with 1 to {most} coefficients, such as a*sin(b*x) or poly5."
            )
            raise InputError(message.format(most=MAX_COEFFICIENTS))
        for name in self.ranges:
            if plain_name(name) not in self.names:
                message = tr("“{name}” is not a coefficient of this family, which has {names}.")
                raise InputError(message.format(name=name[:40], names=", ".join(self.names)))
        for low, high in [*self.ranges.values(), self.domain]:
            if not -MAX_MAGNITUDE <= low <= high <= MAX_MAGNITUDE or self.domain[0] == self.domain[1]:
                message = tr(
                    "A range must run from a smaller finite number to a larger, not {low:g} to {high:g}."
                )
                raise InputError(message.format(low=low, high=high))

    @cached_property
    def expression(self) -> Expression:
        return parse(self.formula, ["x", *self.ranges])

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(name for name in self.expression.variables if name != "x")

    @cached_property
    def bounds(self) -> np.ndarray:
        """[2, coefficient]: the lower ends, then the upper."""
        ranges = {plain_name(name): ends for name, ends in self.ranges.items()}
        return np.array([ranges.get(name, (-1, 1)) for name in self.names], float).T

    def values(self, functions: np.ndarray, x: np.ndarray) -> np.ndarray:
        """[function, coefficient] and [point] to [function, point]."""
        coefficients = dict(zip(self.names, functions.T[:, :, None], strict=True))
        values = self.expression.evaluate({"x": x, **coefficients})
        defined = np.abs(values) <= MAX_MAGNITUDE
        if not defined.all():
            function, point = np.unravel_index(np.argmin(defined), defined.shape)
            message = tr(
                "{formula} is undefined or too large at x = {x:.6g}. Narrow the ranges or the domain."
            )
            raise InputError(message.format(formula=self.member(functions[function])[:200], x=x[point]))
        return values

    def draw(self, count: int, rng: np.random.Generator) -> np.ndarray:
        return self.nearest(rng.uniform(self.bounds[0], self.bounds[1], (count, len(self.names))))

    def nearest(self, functions: np.ndarray) -> np.ndarray:
        """Members of the family, with coefficients short enough to read."""
        low, high = self.bounds
        places = [DIGITS - math.floor(math.log10(width or 1)) for width in (high - low).tolist()]
        rounded = [list(map(round, coefficients, places)) for coefficients in functions.tolist()]
        return np.clip(rounded, low, high)

    def member(self, coefficients: np.ndarray) -> str:
        """One function as a formula in x."""
        numbers = dict(zip(self.names, (f"({value!r})" for value in coefficients.tolist()), strict=True))
        right_side = self.formula.partition("=")[2] if self.expression.name else self.formula
        tokens = tokenize(right_side, ("x", *self.names))
        words = [numbers.get(text, text) if kind == "variable" else text for kind, text in tokens]
        return re.sub(r" ?([*/^]) ?|(\() | (\))", r"\1\2\3", " ".join(words).strip())


def polynomials(degree: int = 5, coefficients: Range = (-1.0, 1.0), domain: Range = (0.0, 1.0)) -> Family:
    """c0 + c1·x + … The defaults are the thesis's family."""
    if not 1 <= degree < MAX_COEFFICIENTS:
        raise InputError(tr("The degree must be from 1 to {most}.").format(most=MAX_COEFFICIENTS - 1))
    terms = ["c0", "c1*x", *(f"c{power}*x^{power}" for power in range(2, degree + 1))]
    return Family(" + ".join(terms), {f"c{power}": coefficients for power in range(degree + 1)}, domain)


def read_range(*ends: str) -> Range:
    """From two texts such as "-1" and "2pi"."""
    if len(ends) != 2:
        raise InputError(tr("A range needs two numbers, not “{text}”.").format(text=" ".join(ends)[:80]))
    return read_number(ends[0]), read_number(ends[1])


def read_ranges(text: str) -> dict[str, Range]:
    """From text such as "a = 1..6; b = 0..pi"."""
    ranges = {}
    for part in filter(str.strip, re.split(r"[;\n]|,(?=\s*[^\W\d]\w*\s*[=:])", text[:MAX_LENGTH])):
        name, ends = part.replace(":", "=").partition("=")[::2]
        if len(pair := re.split(r"\.{2,}|…", ends)) != 2:
            message = tr("Write ranges like a = 1..6; b = 0..pi, not “{text}”.")
            raise InputError(message.format(text=part.strip()[:80]))
        ranges[plain_name(name)] = read_range(*pair)
    return ranges
