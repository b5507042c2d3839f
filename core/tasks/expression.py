"""Formulas: parsed into a short program for a stack, never handed to Python."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from neurodraw.core.messages import InputError, tr
from neurodraw.core.tasks.functions import ARRAYS, CONSTANTS, FUNCTIONS, OF_TWO, OPERATORS
from neurodraw.core.tasks.tokens import Token, plain_name, tokenize

MAX_LENGTH = 10_000
MAX_NESTING = 64

# A number to push, a variable to push, or an operation with its count of operands.
Step = float | str | tuple[str, int]

_OPERATIONS = OPERATORS | FUNCTIONS
_LEFT_SIDE = re.compile(r"\s*([^\W\d]\w*)\s*(?:\([\w\s,]*\)\s*)?:?=")


@dataclass(frozen=True)
class Expression:
    text: str
    variables: tuple[str, ...]
    """In lower case and natural order: x, y, z, or x1, x2, x10."""
    name: str | None
    """What stood left of an equals sign."""
    program: tuple[Step, ...]

    def evaluate(self, values: Mapping[str, Any]) -> np.ndarray:
        """float64, in the values' common shape. Where the formula is undefined it is not finite."""
        arrays = {plain_name(name): np.asarray(value, np.float64) for name, value in values.items()}
        with np.errstate(all="ignore"):
            result = self.apply(ARRAYS, arrays)
        shape = np.broadcast_shapes(*(array.shape for array in arrays.values()))
        return np.array(np.broadcast_to(result, shape), np.float64)

    def apply(self, m: Any, values: Mapping[str, Any]) -> Any:
        """The same over any namespace of elementary functions."""
        stack: list[Any] = []
        for step in self.program:
            if isinstance(step, float):
                stack.append(m.number(step))
            elif isinstance(step, str):
                stack.append(values[step])
            else:
                operation, count = step
                stack[-count:] = [_OPERATIONS[operation](m, *stack[-count:])]
        return stack[0]


def parse(text: str, names: Collection[str] = ()) -> Expression:
    """`names` are variables known to exist, which settles whether xy is one of them or a product."""
    if len(text) > MAX_LENGTH:
        raise InputError(tr("A formula may have at most {limit:,} characters.").format(limit=MAX_LENGTH))
    left = _LEFT_SIDE.match(text)
    tokens = tokenize(text[left.end() :] if left else text, {plain_name(name) for name in names})
    if len(tokens) == 1:
        raise InputError(tr("The formula is empty. Type one, such as x^3 - x."))
    program = _Parser(tokens).whole()
    variables = sorted({step for step in program if isinstance(step, str)}, key=natural_order)
    return Expression(text.strip(), tuple(variables), left[1] if left else None, tuple(program))


def natural_order(name: str) -> list[tuple[int, str]]:
    """A sort key that puts x2 before x10."""
    return [(len(part) * (index % 2), part) for index, part in enumerate(re.split(r"([0-9]+)", name))]


class _Parser:
    """Recursive descent. From loose to tight: comparisons, sums, products, signs, powers."""

    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.place = 0
        self.depth = 0
        self.in_bars = False
        self.program: list[Step] = []

    @property
    def next(self) -> Token:
        return self.tokens[self.place]

    def take(self, *signs: str) -> str | None:
        token = self.next
        if token.kind != "sign" or token.text not in signs:
            return None
        self.place += 1
        return token.text

    def emit(self, operation: str, operands: int = 2) -> None:
        self.program.append((operation, operands))

    def unexpected(self) -> InputError:
        if self.next.kind == "end":
            return InputError(tr("The formula ends too soon: a number or a variable is missing."))
        if not self.place:
            return InputError(tr("A formula cannot start with “{found}”.").format(found=self.next.text))
        message = tr("In the formula, “{found}” cannot follow “{before}”.")
        return InputError(message.format(found=self.next.text, before=self.tokens[self.place - 1].text))

    def whole(self) -> list[Step]:
        self.comparison()
        if self.next == ("sign", ")"):
            raise InputError(tr("The formula closes a bracket that was never opened."))
        if self.next.kind != "end":
            raise self.unexpected()
        return self.program

    def comparison(self) -> None:
        self.sum()
        if sign := self.take("<", ">", "<=", ">="):
            self.sum()
            self.emit(sign)

    def sum(self) -> None:
        self.product()
        while sign := self.take("+", "-"):
            self.product()
            self.emit(sign)

    def product(self) -> None:
        self.signed()
        while (sign := self.take("*", "/")) or self.factor_follows():
            self.signed()
            self.emit(sign or "*")
            if sign == "/" and self.factor_follows() and self.tokens[self.place - 1].text != ")":
                raise InputError(tr("A formula like 1/2x can be read in two ways. Write 1/(2x) or (1/2)x."))

    def factor_follows(self) -> bool:
        """Whether a product goes on with no sign, as in 2x or (x + 1)(x - 1)."""
        if self.next.kind == "sign":
            return self.next.text == "(" or (self.next.text == "|" and not self.in_bars)
        if self.next.kind == "number":
            return self.tokens[self.place - 1].text == ")"
        return self.next.kind != "end"

    def signed(self) -> None:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise InputError(tr("A formula may be nested at most {limit} deep.").format(limit=MAX_NESTING))
        if sign := self.take("+", "-"):
            self.signed()
            if sign == "-":
                self.emit("negate", 1)
        else:
            self.power()
        self.depth -= 1

    def power(self) -> None:
        base = self.next
        self.atom()
        if self.take("^"):
            self.signed()
            self.emit("^")
            bare = self.tokens[self.place - 1].kind == "number"
            if base == ("constant", "e") and bare and self.next.kind == "variable":
                raise InputError(tr("A formula like e^2x can be read in two ways. Write e^(2x) or e^2*x."))

    def atom(self) -> None:
        if opening := self.take("(", "|"):
            self.bracketed(opening)
            return
        token = self.next
        if token.kind in ("sign", "end"):
            raise self.unexpected()
        self.place += 1
        if token.kind == "function":
            self.call(token.text)
        elif token.kind != "variable":
            self.program.append(CONSTANTS.get(token.text) or float(token.text))
        elif self.next == ("sign", "(") and not re.fullmatch(r"[abck]|[txyz][0-9]*", token.text):
            message = tr("There is no function “{name}”. There are: {known}.")
            raise InputError(message.format(name=token.text, known=", ".join(FUNCTIONS)))
        else:
            self.program.append(token.text)

    def bracketed(self, opening: str, parts: int = 1) -> None:
        outside, self.in_bars = self.in_bars, opening == "|"
        self.comparison()
        if parts == 2:
            if not self.take(","):
                raise InputError(tr("min, max, mod and pow take two values, as in max(x, 0)."))
            self.comparison()
        self.in_bars = outside
        if not self.take("|" if opening == "|" else ")"):
            if self.next.kind == "end":
                raise InputError(tr("The formula opens a bracket that is never closed."))
            raise self.unexpected()
        if opening == "|":
            self.emit("abs", 1)

    def call(self, name: str) -> None:
        exponent = self.function_exponent()
        count = 2 if name in OF_TWO else 1
        if self.take("("):
            self.bracketed("(", count)
        elif count == 2:
            raise InputError(tr("min, max, mod and pow take two values, as in max(x, 0)."))
        else:
            # sin 2x is sin(2x), but sin x cos x is a product of two.
            self.signed()
            while self.next.kind in ("variable", "constant"):
                self.signed()
                self.emit("*")
        self.emit(name, count)
        if exponent is not None:
            self.program.append(exponent)
            self.emit("^")

    def function_exponent(self) -> float | None:
        """The 2 of sin²x."""
        if not self.take("^"):
            return None
        bracket = self.take("(")
        token = self.next
        if token.kind != "number":
            raise self.unexpected()
        self.place += 1
        if bracket and not self.take(")"):
            raise self.unexpected()
        return float(token.text)
