"""What a formula may use.

Like the activations, each function is arithmetic over `m`, a namespace of a few elementary functions,
so the same line runs on arrays, on tensors and on the symbols that the exports trace.
"""

import math
import operator
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np

CONSTANTS = {"pi": math.pi, "e": math.e}

ARRAYS = SimpleNamespace(
    number=np.float64,
    **{name: getattr(np, name) for name in "sin cos atan tanh exp log sqrt abs floor where".split()},  # noqa: SIM905
)


def _sign(m: Any, x: Any) -> Any:
    return m.where(x > 0, 1, m.where(x < 0, -1, 0 * x))


def _asin(m: Any, x: Any) -> Any:
    return 2 * m.atan(x / (1 + m.sqrt((1 - x) * (1 + x))))


def _holds(m: Any, condition: Any, a: Any, b: Any) -> Any:
    """1 or 0; times zero, an undefined side stays undefined."""
    return m.where(condition, 1, 0) + 0 * (a - b)


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "sin": lambda m, x: m.sin(x),
    "cos": lambda m, x: m.cos(x),
    "tan": lambda m, x: m.sin(x) / m.cos(x),
    "cot": lambda m, x: m.cos(x) / m.sin(x),
    "asin": _asin,
    "acos": lambda m, x: math.pi / 2 - _asin(m, x),
    "atan": lambda m, x: m.atan(x),
    "sinh": lambda m, x: (m.exp(x) - m.exp(-x)) / 2,
    "cosh": lambda m, x: (m.exp(x) + m.exp(-x)) / 2,
    "tanh": lambda m, x: m.tanh(x),
    "exp": lambda m, x: m.exp(x),
    "log": lambda m, x: m.log(x),
    "log2": lambda m, x: m.log(x) / math.log(2),
    "log10": lambda m, x: m.log(x) / math.log(10),
    "sqrt": lambda m, x: m.sqrt(x),
    "cbrt": lambda m, x: _sign(m, x) * m.abs(x) ** (1 / 3),
    "abs": lambda m, x: m.abs(x),
    "sign": _sign,
    "floor": lambda m, x: m.floor(x),
    "ceil": lambda m, x: -m.floor(-x),
    "round": lambda m, x: m.floor(x + 0.5),
    "step": lambda m, x: _holds(m, x > 0, x, 0),
    "relu": lambda m, x: m.where(x <= 0, 0, x),
    "sigmoid": lambda m, x: 1 / (1 + m.exp(-x)),
    "min": lambda m, a, b: m.where(a < b, a, b) + 0 * a,
    "max": lambda m, a, b: m.where(a > b, a, b) + 0 * a,
    "mod": lambda m, a, b: a - b * m.floor(a / b),
    "pow": lambda m, a, b: a**b,
}
OF_TWO = ("min", "max", "mod", "pow")
SPELLINGS = {
    "ln": "log",
    "lg": "log10",
    "tg": "tan",
    "ctg": "cot",
    "arcsin": "asin",
    "arccos": "acos",
    "arctan": "atan",
    "arctg": "atan",
    "sgn": "sign",
    **{name: name for name in FUNCTIONS},
}


def _plain(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda m, *operands: function(*operands)


OPERATORS: dict[str, Callable[..., Any]] = {
    "+": _plain(operator.add),
    "-": _plain(operator.sub),
    "*": _plain(operator.mul),
    "/": _plain(operator.truediv),
    "^": _plain(operator.pow),
    "negate": _plain(operator.neg),
    "<": lambda m, a, b: _holds(m, a < b, a, b),
    ">": lambda m, a, b: _holds(m, a > b, a, b),
    "<=": lambda m, a, b: _holds(m, a <= b, a, b),
    ">=": lambda m, a, b: _holds(m, a >= b, a, b),
}
