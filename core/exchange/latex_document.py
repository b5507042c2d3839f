"""A network's formula as a LaTeX document, with the scaling and the classes around it."""

import re
from collections.abc import Iterator

from neurodraw.core.messages import tr
from neurodraw.core.network.activations import ACTIVATIONS
from neurodraw.core.network.formulas import Equation, Symbols, align, formula
from neurodraw.core.network.notation import Latex
from neurodraw.core.network.scores import are_logits, levels
from neurodraw.core.project import Project
from neurodraw.core.tasks.coder import Coder, Computed, OneHot, Source


def latex_document(project: Project) -> str:
    """With numbers for the weights that are set, and symbols for the rest."""
    notation = Latex()
    notation.digits = 10  # Close fits have large weights that nearly cancel.
    equations = formula(project.network, notation, numbers=True)
    body = align(equations)
    if project.encoding:
        coder, symbols = Coder(project.network, project.encoding), Symbols(project.network, notation)
        if project.encoding.inputs:
            # The scaling says anew what each formula input holds.
            inputs = {symbols.value(neuron.id) for neuron in project.network.inputs}
            body = align(equation for equation in equations if equation.left not in inputs)
        if around := [
            *_inputs(project, coder, symbols, notation),
            *_answers(project, coder, symbols, notation),
        ]:
            body += (
                tr("In the units of the data, whose columns stand in square brackets:") + "\n" + align(around)
            )
    cyrillic = "\\usepackage[T2A]{fontenc}\n" if re.search("[А-я]", body) else ""
    preamble = (
        "\\documentclass{article}\n\\usepackage[landscape,margin=15mm]{geometry}\n\\usepackage{amsmath}\n"
    )
    return f"{preamble}{cyrillic}\\allowdisplaybreaks\n\\begin{{document}}\n{body}\\end{{document}}\n"


def _held(source: Source, coder: Coder, notation: Latex) -> str:
    if isinstance(source, Computed):
        return f"{{[{notation.name(source.expression.text)}]}}"
    column = coder.encoding.features[source.feature]
    if isinstance(source, OneHot) and column.categories:
        category = notation.name(column.categories[source.category])
        return rf"\mathbf{{1}}([{notation.name(column.name)}] = {category})"
    return f"{{[{notation.name(column.name)}]}}"


def _signed(value: float, notation: Latex) -> str:
    return ("- " if value < 0 else "+ ") + notation.number(abs(value))


def _inputs(project: Project, coder: Coder, symbols: Symbols, notation: Latex) -> Iterator[Equation]:
    for neuron, source, scaling in zip(
        project.network.inputs, coder.sources, coder.encoding.inputs, strict=False
    ):
        held = _held(source, coder, notation)
        if (scaling.offset, scaling.scale) != (0, 1):
            held = (
                rf"\frac{{{held} {_signed(-scaling.offset, notation)}}}{{{notation.number(scaling.scale)}}}"
            )
        yield Equation(symbols.value(neuron.id), [held])


def _answers(project: Project, coder: Coder, symbols: Symbols, notation: Latex) -> Iterator[Equation]:
    encoding = coder.encoding
    sums = [symbols.value(neuron.id) for neuron in project.network.outputs]
    for index, scaling in enumerate(encoding.outputs):
        sums[index] = rf"{notation.number(scaling.scale)}\,{sums[index]} {_signed(scaling.offset, notation)}"
    if encoding.classes and not are_logits(coder.output_activations):
        yield from _shares(encoding.classes, sums, coder.output_activations, notation)
        return
    if encoding.classes and len(sums) == 1:
        yield Equation(f"P({notation.name(encoding.classes[1])})", [rf"\sigma({sums[0]})"])
        return
    names = [f"P({notation.name(name)})" for name in encoding.classes or ()]
    names = names or [f"{{[{notation.name(column.name)}]}}" for column in encoding.targets]
    normalised = encoding.classes or encoding.final
    for name, value in zip(names, sums, strict=True):
        shared = rf"{value} - \ln Z" if encoding.final == "log_softmax" else rf"\exp({value}) / Z"
        yield Equation(name, [shared if normalised else value])
    if normalised:
        yield Equation("Z", [("+ " if index else "") + rf"\exp({value})" for index, value in enumerate(sums)])


def _score(value: str, activation: str) -> str:
    """On a scale from 0 to 1."""
    no, yes = levels(activation)
    score = value if (no, yes) == (0, 1) else rf"\frac{{{value} + {-no:g}}}{{{yes - no:g}}}"
    return score if ACTIVATIONS[activation].bounds[0] >= no else rf"\max(0, {score})"


def _shares(
    classes: tuple[str, ...], values: list[str], activations: tuple[str, ...], notation: Latex
) -> Iterator[Equation]:
    names, terms = [f"P({notation.name(name)})" for name in classes], list(map(_score, values, activations))
    if len(terms) == 1:
        bounded = ACTIVATIONS[activations[0]].bounds == levels(activations[0])
        yield Equation(names[1], [terms[0] if bounded else rf"\min(1, {terms[0]})"])
        return
    yield from (Equation(name, [f"{term} / Z"]) for name, term in zip(names, terms, strict=True))
    yield Equation("Z", [("+ " if index else "") + term for index, term in enumerate(terms)])
