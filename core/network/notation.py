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
    plus = "+ "
    minus = "- "
    digits = 6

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

    def marked(self, symbol: str) -> str:
        """The parameter that a derivative is taken by."""
        return symbol

    def number(self, value: float) -> str:
        mantissa, _, exponent = f"{value + 0.0:.{self.digits}g}".partition("e")
        return self.power_of_ten(mantissa, int(exponent)) if exponent else mantissa


class Latex(Notation):
    times = r"\,"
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


class Html(Notation):
    """The subset of HTML that a text widget can set: it has no nested subscripts."""

    times = "&#8239;·&#8239;"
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

    def marked(self, symbol: str) -> str:
        return f'<span style="color: {self._mark_colour}">{symbol}</span>'

    def number(self, value: float) -> str:
        return super().number(value).replace("-", "−")
