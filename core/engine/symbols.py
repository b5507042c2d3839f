"""Arithmetic that is recorded instead of done.

Rules and formulas run over SYMBOLS as they do over arrays, so an export or a CUDA kernel needs to know the
few elementary operations below and nothing about any activation. A new language is one `Language`.
"""

import math
import operator
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np

INFIX = {
    "add": "+",
    "sub": "-",
    "mul": "*",
    "div": "/",
    "lt": "<",
    "le": "<=",
    "gt": ">",
    "ge": ">=",
    "eq": "==",
}
ELEMENTARY = (
    "abs",
    "atan",
    "cos",
    "erf",
    "exp",
    "floor",
    "log",
    "log1p",
    "sigmoid",
    "sin",
    "sqrt",
    "tanh",
    "where",
)
_NOT_IN_NUMPY: dict[str, Callable[..., Any]] = {
    "div": operator.truediv,
    "erf": np.vectorize(math.erf),
    "sigmoid": lambda z: 1 / (1 + np.exp(-z)),
}


def record(operation: str, *operands: Any) -> "Symbol":
    return Symbol(operation, tuple(each if isinstance(each, Symbol) else number(each) for each in operands))


def number(value: float) -> "Symbol":
    return Symbol("number", (), float(value))


def _method(operation: str, reflected: bool = False) -> Callable[..., "Symbol"]:
    return lambda *operands: record(operation, *(reversed(operands) if reflected else operands))


@dataclass(frozen=True, eq=False, repr=False)
class Symbol:
    operation: str
    """"number", "given", "neg", "pow", one of INFIX or ELEMENTARY, or of masks "and", "or" and "not"."""
    operands: tuple["Symbol", ...]
    value: Any = None
    """A number's value, or what the export calls a given."""

    __add__, __radd__ = _method("add"), _method("add", reflected=True)
    __sub__, __rsub__ = _method("sub"), _method("sub", reflected=True)
    __mul__, __rmul__ = _method("mul"), _method("mul", reflected=True)
    __truediv__, __rtruediv__ = _method("div"), _method("div", reflected=True)
    __pow__, __rpow__ = _method("pow"), _method("pow", reflected=True)
    __lt__, __le__, __gt__, __ge__ = _method("lt"), _method("le"), _method("gt"), _method("ge")
    __and__, __or__ = _method("and"), _method("or")
    __neg__, __invert__ = _method("neg"), _method("not")


SYMBOLS: Any = SimpleNamespace(number=number, **{name: partial(record, name) for name in ELEMENTARY})


def given(name: Any) -> Symbol:
    return Symbol("given", (), name)


def in_order(results: Sequence[Symbol]) -> Iterator[Symbol]:
    """All that the results depend on, each once and after its operands."""
    seen: set[Symbol] = set()
    stack = [(result, False) for result in reversed(results)]
    while stack:
        symbol, ready = stack.pop()
        if ready:
            yield symbol
        elif symbol not in seen:
            seen.add(symbol)
            stack += [(symbol, True), *((operand, False) for operand in reversed(symbol.operands))]


def evaluated(results: Sequence[Symbol], givens: Mapping[Any, Any], dtype: Any = np.float64) -> list[Any]:
    """On arrays, with each step rounded to `dtype`, as the exported code would."""
    values: dict[Symbol, Any] = {}
    with np.errstate(all="ignore"):
        for symbol in in_order(results):
            if (name := symbol.operation) in ("number", "given"):
                value = symbol.value if name == "number" else givens[symbol.value]
            else:
                function = _NOT_IN_NUMPY.get(name) or getattr(np if name in ELEMENTARY else operator, name)
                value = function(*map(values.__getitem__, symbol.operands))
            values[symbol] = np.asarray(value, dtype)
    return [values[result] for result in results]


@dataclass(frozen=True)
class Language:
    spellings: Mapping[str, str]
    """A format for "pow" and each of ELEMENTARY, and for any operator that is not spelt as in C."""
    literal: Callable[[float], str]
    longest_inline: int = 70

    def spelt(self, results: Sequence[Symbol], keep: Callable[[Symbol, str], str]) -> list[str]:
        """An expression for each result. `keep` stores a shared or long part, and returns its name."""
        infix = {name: f"({{}} {sign} {{}})" for name, sign in INFIX.items()}
        spellings = {"neg": "(-{})", **infix, **self.spellings}
        order, last = list(in_order(results)), set(results)
        uses = Counter([*results, *(operand for symbol in order for operand in symbol.operands)])
        texts: dict[Symbol, str] = {}

        def bare(symbol: Symbol) -> str:
            text = texts[symbol]
            return text[1:-1] if symbol.operation in INFIX and text.startswith("(") else text

        for symbol in order:
            if symbol.operation == "number":
                literal = self.literal(symbol.value)
                texts[symbol] = f"({literal})" if literal.startswith("-") else literal
            elif symbol.operation == "given":
                texts[symbol] = symbol.value
            else:
                spelling = spellings[symbol.operation]
                is_call = spelling.endswith("({})") and not spelling.startswith("(")
                texts[symbol] = spelling.format(*map(bare if is_call else texts.__getitem__, symbol.operands))
                if uses[symbol] > 1 or (len(texts[symbol]) > self.longest_inline and symbol not in last):
                    texts[symbol] = keep(symbol, bare(symbol))
        return [bare(result) for result in results]

    def source(self, results: Sequence[Symbol]) -> tuple[list[tuple[str, str]], list[str]]:
        """Assignments to temporaries, then an expression for each result."""
        assignments: list[tuple[str, str]] = []

        def assign(_: Symbol, text: str) -> str:
            assignments.append((f"t{len(assignments)}", text))
            return assignments[-1][0]

        return assignments, self.spelt(results, assign)
