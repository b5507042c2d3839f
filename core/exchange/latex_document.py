"""The whole model in LaTeX, with every digit: close fits have large weights that nearly cancel."""

import re
from collections.abc import Iterator

from neurodraw.core.engine.symbols import ELEMENTARY, INFIX, Language
from neurodraw.core.exchange.equations import coder_of, whole_formula
from neurodraw.core.exchange.traced import traced_activation
from neurodraw.core.messages import tr
from neurodraw.core.network.formulas import Equation, Symbols, align
from neurodraw.core.network.model import Network
from neurodraw.core.network.notation import Latex
from neurodraw.core.project import Project
from neurodraw.core.tasks.port_coding import PortCoder

NOTATION = Latex()
LATEX = Language(
    {
        **{name: r"\operatorname{{" + name + "}}({})" for name in ELEMENTARY},
        "ge": r"({} \ge {})",
        "le": r"({} \le {})",
        "log": r"\operatorname{{ln}}({})",
        "log1p": r"\operatorname{{ln}}(1 + {})",
        "mul": r"({} \cdot {})",
        "pow": "({})^{{{}}}",
        "sigmoid": r"\frac{{1}}{{1 + \operatorname{{exp}}(-{})}}",
        "where": r"\left.\begin{{cases}} {1} & {0} \\ {2} & \text{{else}} \end{{cases}}\right\}}",
    },
    NOTATION.number,
    longest_inline=10_000,
)


def latex_document(project: Project) -> str:
    """With numbers for the weights that are set, and symbols for the rest."""
    body = latex_formula(project, coder_of(project), numbers=True)
    cyrillic = "\\usepackage[T2A]{fontenc}\n" if re.search("[А-я]", body) else ""
    preamble = (
        "\\documentclass{article}\n\\usepackage[landscape,margin=15mm]{geometry}\n\\usepackage{amsmath}\n"
    )
    return f"{preamble}{cyrillic}\\allowdisplaybreaks\n\\begin{{document}}\n{body}\\end{{document}}\n"


def latex_formula(
    project: Project, coder: PortCoder | None, numbers: bool, slope: tuple[str, int] | None = None
) -> str:
    """For a document that loads amsmath. Without `numbers`, the parameters' values follow the formula."""
    network = project.network
    whole = whole_formula(network, coder, NOTATION, numbers, slope)
    values = [] if numbers or project.is_fresh else _values(network)
    lone_logit = bool(coder and coder.encoding.classes and len(network.outputs) == 1)
    functions = _functions([neuron.function for neuron in network.biased] + ["sigmoid"] * lone_logit)
    text = align([*whole.derivative, *whole.answers, *whole.neurons, *whole.inputs, *values, *functions])
    if whole.inputs or whole.answers:
        text += tr("A name in square brackets is a column's value, in your own units.") + "\n"
    if whole.legend:
        entries = ";\n".join(f"${symbol}$:~${name}$" for symbol, name in whole.legend.values())
        text += f"\\begin{{flushleft}}\n{entries}.\n\\end{{flushleft}}\n"
    return text


def _values(network: Network) -> Iterator[Equation]:
    symbols = Symbols(network, NOTATION, short=True)
    for index, value in enumerate(network.parameters):
        if value is not None:
            yield Equation(symbols.parameter(index), [NOTATION.number(value)])


def _functions(activations: list[str]) -> Iterator[Equation]:
    """What each stands for, but for sin and tanh, which are themselves."""
    for name in dict.fromkeys(activations):
        rule = traced_activation(name, "z")
        if rule.operation not in ("given", "sin", "tanh"):
            right = LATEX.spelt(
                [rule], lambda symbol, text: f"({text})" if symbol.operation in INFIX else text
            )
            yield Equation(f"{NOTATION.function(name)}(z)", right)
