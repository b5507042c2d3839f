"""The symbols of a network's formulas, spelt in LaTeX or in HTML.

As in the thesis, N_v is the value of the neuron v and c_{u→v} the weight of a synapse; b_v is a bias and
z_v the sum that the activation receives.
"""

import html
import re
from abc import ABC, abstractmethod
from html.entities import html5

from neurodraw.core.network.activations import ACTIVATIONS

_LETTER_AND_INDEX = re.compile(r"([A-Za-z])([0-9]*)")


class Notation(ABC):
    times: str
    """Between two factors."""
    dot = " * "
    """The same, where both may be numbers."""
    plus = "+ "
    minus = "- "
    stacked = False
    digits: int | None = None
    """None writes as many as give the number back exactly."""

    @abstractmethod
    def name(self, text: str) -> str:
        """A neuron's name, which is the user's text."""

    @abstractmethod
    def indexed(self, letter: str, *names: str) -> str:
        """A letter with one spelt name below it, or two joined by an arrow."""

    @abstractmethod
    def function(self, activation: str, prime: bool = False) -> str: ...

    @abstractmethod
    def partial(self, of: str, by: str) -> str: ...

    @abstractmethod
    def power_of_ten(self, mantissa: str, exponent: int) -> str: ...

    def call(self, function: str, *arguments: str) -> str:
        return f"{function}({', '.join(arguments)})"

    def column(self, name: str) -> str:
        """A column's value, in the user's units."""
        return f"[{self.name(name)}]"

    def fraction(self, above: str, below: str) -> str:
        """A part that is more than one factor comes in brackets, unless fractions are `stacked`."""
        return f"{above} / {below}"

    def power(self, base: str, exponent: str) -> str:
        return f"{base}^({exponent})"

    def holds(self, left: str, relation: str, right: str) -> str:
        """1 where it does, and 0 elsewhere."""
        return f"1({left} {relation} {right})"

    def marked(self, symbol: str) -> str:
        """The parameter that a derivative is taken by."""
        return symbol

    def number(self, value: float) -> str:
        text = f"{value + 0.0:.{self.digits}g}" if self.digits else repr(value + 0.0).removesuffix(".0")
        mantissa, _, exponent = text.partition("e")
        return self.power_of_ten(mantissa, int(exponent)) if exponent else mantissa


class Latex(Notation):
    times = r"\,"
    dot = r" \cdot "
    stacked = True
    _ESCAPES = str.maketrans(
        {sign: "\\" + sign for sign in "#$%&_{}"}
        | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
        | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
        | {chr(control): " " for control in (*range(32), 127)}
    )

    def name(self, text: str) -> str:
        if match := _LETTER_AND_INDEX.fullmatch(text):
            return f"{match[1]}_{{{match[2]}}}" if match[2] else text
        return rf"\text{{{text.translate(self._ESCAPES)}}}"

    def indexed(self, letter: str, *names: str) -> str:
        return letter + "_{" + r" \to ".join(names) + "}"

    def function(self, activation: str, prime: bool = False) -> str:
        return ACTIVATIONS[activation].latex + "'" * prime

    def partial(self, of: str, by: str) -> str:
        return rf"\frac{{\partial {of}}}{{\partial {by}}}"

    def power_of_ten(self, mantissa: str, exponent: int) -> str:
        return rf"{mantissa} \cdot 10^{{{exponent}}}"

    def call(self, function: str, *arguments: str) -> str:
        return super().call(rf"\operatorname{{{function}}}", *arguments)

    def column(self, name: str) -> str:
        return f"{{{super().column(name)}}}"  # After a line break, a bare bracket would start a length.

    def fraction(self, above: str, below: str) -> str:
        return rf"\frac{{{above}}}{{{below}}}"

    def power(self, base: str, exponent: str) -> str:
        return f"{{{base}}}^{{{exponent}}}"

    def holds(self, left: str, relation: str, right: str) -> str:
        relation = {"<=": r"\le", ">=": r"\ge"}.get(relation, relation)
        return rf"\mathbf{{1}}({left} {relation} {right})"


class Html(Notation):
    """The subset of HTML that a text widget can set: it has no nested subscripts."""

    times = dot = "&#8239;·&#8239;"
    plus = "+&nbsp;"
    minus = "−&nbsp;"
    digits = 4

    def __init__(self, mark_colour: str = "inherit") -> None:
        self._mark_colour = mark_colour

    def name(self, text: str) -> str:
        if match := _LETTER_AND_INDEX.fullmatch(text):
            return f"<i>{match[1]}</i><sub>{match[2]}</sub>" if match[2] else f"<i>{text}</i>"
        return html.escape(text)

    def indexed(self, letter: str, *names: str) -> str:
        index = re.sub("</?sub>", "", "&#8288;→&#8288;".join(names))
        return f"<i>{letter}</i><sub>{index}</sub>"

    def function(self, activation: str, prime: bool = False) -> str:
        word = re.findall(r"\w+", ACTIVATIONS[activation].latex)[-1]
        return html5.get(f"{word};", word) + "′" * prime  # HTML names the Greek letters as LaTeX does.

    def partial(self, of: str, by: str) -> str:
        return f"∂{of}&#8288;/&#8288;∂{by}"

    def power_of_ten(self, mantissa: str, exponent: int) -> str:
        return f"{mantissa}×10<sup>{exponent}</sup>"

    def power(self, base: str, exponent: str) -> str:
        nested = re.search("<su[bp]>", exponent)
        return super().power(base, exponent) if nested else f"{base}<sup>{exponent}</sup>"

    def holds(self, left: str, relation: str, right: str) -> str:
        return f"<b>1</b>({left} {html.escape(relation)} {right})"

    def marked(self, symbol: str) -> str:
        return f'<span style="color: {self._mark_colour}">{symbol}</span>'

    def number(self, value: float) -> str:
        return super().number(value).replace("-", "−")
