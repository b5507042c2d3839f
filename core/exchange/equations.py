"""The whole model as equations: the network's formula, with the columns, scaling and classes around it."""

from collections.abc import Iterator
from dataclasses import dataclass

from neurodraw.core.network.activations import ACTIVATIONS
from neurodraw.core.network.class_scores import are_logits, levels
from neurodraw.core.network.formulas import Equation, Symbols, derivative, formula
from neurodraw.core.network.model import Network
from neurodraw.core.network.notation import Notation
from neurodraw.core.pipeline.prediction import Predictor
from neurodraw.core.project import Project
from neurodraw.core.tasks.functions import FUNCTIONS
from neurodraw.core.tasks.port_coding import Computed, OneHot, PortCoder

SUM, PRODUCT, POWER, ATOM = range(4)

Part = tuple[str, int]
"""Some mathematics, and how tightly it holds together."""


@dataclass(frozen=True)
class WholeFormula:
    derivative: list[Equation]
    answers: list[Equation]
    neurons: list[Equation]
    inputs: list[Equation]
    legend: dict[str, tuple[str, str]]


def coder_of(project: Project) -> PortCoder | None:
    """The one that `predict` uses. With no weights there may be none."""
    if project.network.has_weights:
        return Predictor(project).coder
    return PortCoder(project.network, project.encoding) if project.encoding else None


def whole_formula(
    network: Network,
    coder: PortCoder | None,
    notation: Notation,
    numbers: bool,
    slope: tuple[str, int] | None = None,
) -> WholeFormula:
    """`slope` asks for the derivative of this output by this parameter too."""
    neurons = formula(network, notation, numbers)
    chain = derivative(network, *slope, notation, numbers) if slope else []
    symbols = Symbols(network, notation, short=True)
    inputs, answers = [], []
    if coder:
        around = _Around(network, coder, symbols, notation)
        inputs, answers = list(around.inputs()), list(around.answers())
    # The inputs' equations say anew what each formula input holds.
    restated = {equation.left for equation in inputs}
    chain = [each for each in chain if each.left not in restated]
    written = {(each.left, *each.right) for each in chain}
    neurons = [
        each for each in neurons if each.left not in restated and (each.left, *each.right) not in written
    ]
    return WholeFormula(chain, answers, neurons, inputs, symbols.legend())


def _bracketed(part: Part, needed: int) -> str:
    return part[0] if part[1] >= needed else f"({part[0]})"


class _Around:
    def __init__(self, network: Network, coder: PortCoder, symbols: Symbols, notation: Notation) -> None:
        self.network, self.coder, self.symbols, self.notation = network, coder, symbols, notation

    def inputs(self) -> Iterator[Equation]:
        coder, notation = self.coder, self.notation
        for index, (neuron, source) in enumerate(zip(self.network.inputs, coder.sources, strict=True)):
            symbol = self.symbols.value(neuron.id)
            offset, scale = float(coder.input_offsets[index]), float(coder.input_scales[index])
            if isinstance(source, Computed):
                held = self._computed(source)
            else:
                column = coder.encoding.features[source.feature]
                held = notation.column(column.name), ATOM
                if isinstance(source, OneHot) and column.categories:
                    held = (
                        notation.holds(held[0], "=", notation.name(column.categories[source.category])),
                        ATOM,
                    )
                elif (offset, scale, symbol) == (0, 1, notation.name(column.name)):
                    continue
            held = self._shifted(held, -offset)
            yield Equation(symbol, [(held if scale == 1 else self._divided(held, self._number(scale)))[0]])

    def answers(self) -> Iterator[Equation]:
        encoding, notation, outputs = self.coder.encoding, self.notation, self.network.outputs
        sums: list[Part] = [(self.symbols.value(neuron.id), ATOM) for neuron in outputs]
        for index, scaling in enumerate(encoding.outputs):
            if scaling.scale != 1:
                sums[index] = self._number(scaling.scale)[0] + notation.times + sums[index][0], SUM
            sums[index] = self._shifted(sums[index], scaling.offset)
        names = [notation.call("P", notation.name(name)) for name in encoding.classes or ()]
        names = names or [notation.column(column.name) for column in encoding.targets]
        if not (encoding.classes or encoding.final):
            for name, value, neuron, column in zip(names, sums, outputs, encoding.targets, strict=True):
                if value[1] != ATOM or self.symbols.name(neuron.id) != notation.name(column.name):
                    yield Equation(name, [value[0]])
            return
        activations = self.coder.output_activations
        are_scores = bool(encoding.classes) and not are_logits(activations)
        if encoding.classes and len(sums) == 1:
            if not are_scores:
                share = f"{notation.function('sigmoid')}({sums[0][0]})"
            else:
                share = self._score(sums[0], activations[0])[0]
                if ACTIVATIONS[activations[0]].bounds != levels(activations[0]):
                    share = notation.call("min", "1", share)
            yield Equation(names[1], [share])
            yield Equation(names[0], ["1", notation.minus + names[1]])
            return
        exponents = [(notation.call("exp", value), ATOM) for value, _ in sums]
        weights = list(map(self._score, sums, activations)) if are_scores else exponents
        total = notation.indexed("Z", notation.name("all"))
        for name, value, weight in zip(names, sums, weights, strict=True):
            if encoding.final == "log_softmax":
                yield Equation(name, [value[0], notation.minus + notation.call("ln", total)])
            else:
                yield Equation(name, [self._divided(weight, (total, ATOM))[0]])
        yield Equation(total, [notation.plus * bool(i) + weight for i, (weight, _) in enumerate(weights)])

    def _score(self, value: Part, activation: str) -> Part:
        """On a scale from 0 to 1."""
        no, yes = levels(activation)
        score = (
            value if (no, yes) == (0, 1) else self._divided(self._shifted(value, -no), self._number(yes - no))
        )
        never_below = ACTIVATIONS[activation].bounds[0] >= no
        return score if never_below else (self.notation.call("max", "0", score[0]), ATOM)

    def _number(self, value: float) -> Part:
        text = self.notation.number(value)
        return text, SUM if value < 0 else ATOM if text.replace(".", "").isdigit() else PRODUCT

    def _shifted(self, part: Part, by: float) -> Part:
        sign = self.notation.minus if by < 0 else self.notation.plus
        return (f"{part[0]} {sign}{self.notation.number(abs(by))}", SUM) if by else part

    def _divided(self, above: Part, below: Part) -> Part:
        if self.notation.stacked:
            return self.notation.fraction(above[0], below[0]), PRODUCT
        return self.notation.fraction(_bracketed(above, PRODUCT), _bracketed(below, POWER)), PRODUCT

    def _computed(self, source: Computed) -> Part:
        stack: list[Part] = []
        for step in source.expression.program:
            if isinstance(step, float):
                stack.append(self._number(step))
            elif isinstance(step, str):
                column = self.coder.encoding.features[source.features[step]]
                stack.append((self.notation.column(column.name), ATOM))
            else:
                operation, count = step
                stack[-count:] = [self._applied(operation, *stack[-count:])]
        return stack[0]

    def _applied(self, operation: str, *parts: Part) -> Part:
        notation, first, last = self.notation, parts[0], parts[-1]
        match operation:
            case "+" | "-":
                sign = notation.plus if operation == "+" else notation.minus
                return f"{first[0]} {sign}{_bracketed(last, PRODUCT)}", SUM
            case "negate":
                return notation.minus + _bracketed(first, PRODUCT), SUM
            case "*":
                return _bracketed(first, PRODUCT) + notation.dot + _bracketed(last, PRODUCT), PRODUCT
            case "/":
                return self._divided(first, last)
            case "^" | "pow":
                return notation.power(_bracketed(first, ATOM), last[0]), POWER
            case _ if operation in FUNCTIONS:
                return notation.call("ln" if operation == "log" else operation, *(p[0] for p in parts)), ATOM
        return notation.holds(first[0], operation, last[0]), ATOM
