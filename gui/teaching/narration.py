"""A walkthrough cut into stages, with the numbers for the canvas and the arithmetic in words."""

from collections import defaultdict
from dataclasses import dataclass
from enum import Enum, auto

from neurodraw.core.messages import tr
from neurodraw.core.network.activations import LINEAR
from neurodraw.core.network.class_scores import are_logits
from neurodraw.core.network.formulas import Symbols
from neurodraw.core.network.notation import Html
from neurodraw.core.training.walkthrough import Walkthrough
from neurodraw.gui.canvas.picture import Annotations, short
from neurodraw.gui.document import Selection

DIGITS = 5
"""Enough to check a textbook's worked example."""
MAX_LINES = 40
MAX_SYNAPSE_LABELS = 16
GAP = "&nbsp;" * 4
TIMES = Html.times


class Phase(Enum):
    INPUT = auto()
    FORWARD = auto()
    ERROR = auto()
    BACKWARD = auto()
    UPDATE = auto()


@dataclass(frozen=True)
class Stage:
    phase: Phase
    layer: int


@dataclass(frozen=True)
class Letters:
    weight: str
    total: str
    """A neuron's weighted sum."""
    value: str


TEXTBOOK, THESIS = Letters("w", "net", "out"), Letters("c", "z", "N")


class Narration:
    def __init__(self, walk: Walkthrough, letters: Letters = TEXTBOOK) -> None:
        self.walk, self._letters, self._notation = walk, letters, Html()
        self._notation.digits = DIGITS
        self._from_logits = walk.loss.classifies and are_logits([n.function for n in walk.network.outputs])
        network, last = walk.network, len(walk.layers) - 1
        self._symbols = Symbols(network, self._notation)
        self.stages = [
            Stage(Phase.INPUT, 0),
            *(Stage(Phase.FORWARD, layer) for layer in range(1, last + 1)),
            Stage(Phase.ERROR, last),
            *(Stage(Phase.BACKWARD, layer) for layer in range(last, last - 1 if walk.perceptron else 0, -1)),
            Stage(Phase.UPDATE, 0),
        ]
        self._bias = network.bias_places
        self._incoming: dict[str, list[int]] = defaultdict(list)
        self._outgoing: dict[str, list[int]] = defaultdict(list)
        for index, synapse in enumerate(network.synapses):
            self._incoming[synapse.target].append(index)
            self._outgoing[synapse.source].append(index)

    def title(self, stage: Stage) -> str:
        return {
            Phase.INPUT: tr("The inputs take the sample"),
            Phase.FORWARD: tr("Forward pass, layer {layer}"),
            Phase.ERROR: tr("The error"),
            Phase.BACKWARD: tr("The perceptron rule")
            if self.walk.perceptron
            else tr("Backward pass, layer {layer}"),
            Phase.UPDATE: tr("The update"),
        }[stage.phase].format(layer=stage.layer)

    def annotations(self, stage: Stage, selection: Selection) -> Annotations:
        walk, synapses = self.walk, self.walk.network.synapses
        active = walk.layers[stage.layer]
        indices = [index for v in active for index in self._incoming[v]]
        known = walk.layers if stage.phase is Phase.BACKWARD else walk.layers[: stage.layer + 1]
        neurons = {v: short(walk.values[v]) for layer in known for v in layer}
        labels = {}
        match stage.phase:
            case Phase.FORWARD:
                labels = {i: f"× {short(walk.parameters[i])}" for i in indices}
            case Phase.ERROR:
                wanted = tr("{answer}, wanted {target}")
                for v in active:
                    neurons[v] = wanted.format(answer=short(walk.answers[v]), target=short(walk.targets[v]))
            case Phase.BACKWARD:
                neurons |= {v: f"δ = {short(walk.deltas[v])}" for done in known[stage.layer :] for v in done}
                letter = "g" if walk.perceptron else "∂"
                labels = {i: f"{letter} = {short(walk.gradient[i])}" for i in indices}
            case Phase.UPDATE:
                active = tuple(walk.values)
                neurons = {v: f"b = {short(walk.updated[i])}" for v, i in self._bias.items()}
                labels = {i: short(walk.updated[i]) for i in range(len(synapses))}
        if len(labels) > MAX_SYNAPSE_LABELS:  # They would cover one another.
            labels = {i: text for i, text in labels.items() if self._is_selected(i, selection)}
        on_synapses = {synapses[i].ends: text for i, text in labels.items()}
        return Annotations(neurons, on_synapses, frozenset(active))

    def arithmetic(self, stage: Stage, selection: Selection) -> list[str]:
        """Lines of HTML about the selected items, or else about the stage's whole layer."""
        walk, synapses = self.walk, self.walk.network.synapses
        chosen = selection.neurons | {target for _, target in selection.synapses}
        neurons = [v for v in self._bias if v in chosen] or list(walk.layers[stage.layer])
        lines: list[str] = []
        match stage.phase:
            case Phase.INPUT:
                targets = [
                    self._equation(self._symbols.of("t", v), result=t) for v, t in walk.targets.items()
                ]
                lines = [
                    f",{GAP} ".join(self._value(v) for v in walk.layers[0][:MAX_LINES]),
                    tr("The target: {targets}").format(targets=f",{GAP} ".join(targets[:MAX_LINES])),
                ]
            case Phase.FORWARD:
                lines = [line for v in neurons[:MAX_LINES] for line in self._forward(v)]
            case Phase.ERROR:
                lines = self._error()
            case Phase.BACKWARD:
                for v in neurons[:MAX_LINES]:
                    indices = [*self._incoming[v], self._bias[v]]
                    picked = [i for i in self._incoming[v] if synapses[i].ends in selection.synapses]
                    lines += [self._delta(v), *map(self._gradient, (picked or indices)[:MAX_LINES])]
            case Phase.UPDATE:
                indices = list(range(len(walk.parameters)))
                indices = [i for i in indices if self._is_selected(i, selection)] or indices
                outcome = tr("On this sample, the step takes the error from {before} to {after}.")
                before, after = map(self._notation.number, (walk.error, walk.error_after))
                lines = [outcome.format(before=before, after=after), *map(self._update, indices[:MAX_LINES])]
        return lines if len(lines) < MAX_LINES else [*lines[:MAX_LINES], "…"]

    def _is_selected(self, index: int, selection: Selection) -> bool:
        synapses = self.walk.network.synapses
        if index >= len(synapses):
            return any(self._bias.get(v) == index for v in selection.neurons)
        return synapses[index].ends in selection.synapses or synapses[index].target in selection.neurons

    def _value_symbol(self, v: str) -> str:
        is_input = self.walk.network.by_id[v].kind == "input"
        return self._symbols.name(v) if is_input else self._symbols.of(self._letters.value, v)

    def _parameter_symbol(self, index: int) -> str:
        synapses = self.walk.network.synapses
        if index >= len(synapses):
            return self._symbols.parameter(index)
        return self._notation.indexed(self._letters.weight, *map(self._symbols.name, synapses[index].ends))

    def _number(self, value: float) -> str:
        text = self._notation.number(value)
        return f"({text})" if value < 0 else text

    def _product(self, *factors: float) -> str:
        return TIMES.join(map(self._number, factors))

    def _equation(self, *sides: str, result: float) -> str:
        return " = ".join([*sides, f"<b>{self._notation.number(result)}</b>"])

    def _value(self, v: str, *steps: str) -> str:
        return self._equation(self._value_symbol(v), *steps, result=self.walk.values[v])

    def _forward(self, v: str) -> list[str]:
        walk, symbols, synapses = self.walk, self._symbols, self.walk.network.synapses
        terms = [
            self._product(walk.parameters[i], walk.values[synapses[i].source]) for i in self._incoming[v]
        ]
        total = " + ".join([*terms, self._number(walk.parameters[self._bias[v]])])
        if self._is_linear_output(v):
            return [self._value(v, total)]
        z = symbols.of(self._letters.total, v)
        value = self._value(v, f"{symbols.activation(v)}({z})")
        return [f"{self._equation(z, total, result=walk.sums[v])},{GAP} {value}"]

    def _is_linear_output(self, v: str) -> bool:
        return v in self.walk.targets and self.walk.network.by_id[v].function == LINEAR

    def _error(self) -> list[str]:
        walk, symbols, lines = self.walk, self._symbols, []
        for v in walk.targets if self._from_logits else ():
            value = self._value_symbol(v)
            rule = (
                f"exp({value}) / Σ exp(<i>{self._letters.value}</i>)" if walk.loss.softmax else f"σ({value})"
            )
            lines.append(self._equation(symbols.of("p", v), rule, result=walk.answers[v]))
        steps = self._entropy() if walk.loss.is_cross_entropy else self._squares()
        return [*lines, self._equation("<i>E</i>", *steps, result=walk.error)]

    def _squares(self) -> list[str]:
        walk, divisor = self.walk, self.walk.loss.divisor
        rule = f"(<i>{'p' if self._from_logits else self._letters.value}</i> − <i>t</i>)²"
        total = " + ".join(f"({self._miss(v)})²" for v in walk.targets)
        if len(walk.targets) > 1:
            rule, total = f"Σ{rule}", f"({total})"
        return [f"{each} / {divisor}" if divisor > 1 else each for each in (rule, total)]

    def _entropy(self) -> list[str]:
        """A term for each answer that the targets give any weight."""
        walk, terms = self.walk, []
        for v, target in walk.targets.items():
            terms.append((target, self._answer(v), walk.answers[v]))
            if not walk.loss.softmax:
                terms.append((1 - target, f"1 − {self._answer(v)}", 1 - walk.answers[v]))
        factors = ["" if weight == 1 else self._number(weight) + TIMES for weight, _, _ in terms]
        kept = [(factor, term) for factor, term in zip(factors, terms, strict=True) if term[0]]
        return [
            "−" + " − ".join(f"{factor}ln({symbol})" for factor, (_, symbol, _) in kept),
            "−" + " − ".join(f"{factor}ln({self._notation.number(p)})" for factor, (_, _, p) in kept),
        ]

    def _answer(self, v: str) -> str:
        return self._symbols.of("p", v) if self._from_logits else self._value_symbol(v)

    def _miss(self, v: str) -> str:
        return f"{self._notation.number(self.walk.answers[v])} − {self._number(self.walk.targets[v])}"

    def _slope(self, v: str) -> str:
        return f"{self._symbols.activation(v, prime=True)}({self._symbols.of(self._letters.total, v)})"

    def _delta(self, v: str) -> str:
        walk, synapses = self.walk, self.walk.network.synapses
        if v in walk.targets:
            rule, numbers = self._output_delta(v)
        else:
            onward = [(walk.parameters[i], walk.deltas[synapses[i].target]) for i in self._outgoing[v]]
            total = " + ".join(self._product(*factors) for factors in onward) or "0"
            rule = f"{self._slope(v)}{TIMES}Σ <i>{self._letters.weight}δ</i>"
            numbers = f"{self._number(walk.slopes[v])}{TIMES}({total})"
        return self._equation(self._symbols.of("δ", v), rule, numbers, result=walk.deltas[v])

    def _output_delta(self, v: str) -> tuple[str, str]:
        """The rule, and the same with numbers."""
        walk, answer, p = self.walk, self._answer(v), self._number(self.walk.answers[v])
        miss = f"{answer} − <i>t</i>", self._miss(v)
        if walk.perceptron:
            value = self._notation.number(walk.values[v])
            return f"{self._value_symbol(v)} − <i>t</i>", f"{value} − {self._number(walk.targets[v])}"
        if walk.loss.is_cross_entropy:
            return miss
        slope = []
        if walk.loss.softmax:
            pull = sum(walk.answers[o] * (walk.answers[o] - target) for o, target in walk.targets.items())
            miss = f"{miss[0]} − Σ <i>p</i>(<i>p</i> − <i>t</i>)", f"{miss[1]} − {self._number(pull)}"
            slope = [(answer, p)]
        elif self._from_logits:
            slope = [(f"{answer}{TIMES}(1 − {answer})", f"{p}{TIMES}(1 − {p})")]
        elif not self._is_linear_output(v):
            slope = [(self._slope(v), self._number(walk.slopes[v]))]
        divisor = walk.loss.divisor
        factors = [*[("2", "2")] * (divisor != 2), (f"({miss[0]})", f"({miss[1]})"), *slope]
        share = f" / {divisor}" if divisor > 2 else ""
        rule, numbers = (TIMES.join(side) + share for side in zip(*factors, strict=True))
        return rule, numbers

    def _gradient(self, index: int) -> str:
        walk, symbols, synapses = self.walk, self._symbols, self.walk.network.synapses
        if index < len(synapses):
            u, v = synapses[index].ends
            steps = [
                f"{symbols.of('δ', v)}{TIMES}{self._value_symbol(u)}",
                self._product(walk.deltas[v], walk.values[u]),
            ]
        else:
            steps = [symbols.of("δ", walk.network.biased[index - len(synapses)].id)]
        symbol = self._parameter_symbol(index)
        # A step has no slope, so what the perceptron rule takes off is no derivative.
        partial = f"<i>g</i>({symbol})" if walk.perceptron else self._notation.partial("<i>E</i>", symbol)
        return GAP + self._equation(partial, *steps, result=walk.gradient[index])

    def _update(self, index: int) -> str:
        walk, symbol = self.walk, self._parameter_symbol(index)
        if walk.frozen[index]:
            return tr("{parameter} is frozen and stays as it is.").format(parameter=symbol)
        old = self._notation.number(walk.parameters[index])
        step = f"{symbol} ← {old} − {self._product(walk.rate, walk.gradient[index])}"
        return self._equation(step, result=walk.updated[index])
