"""A network in C with no dependencies: a header for firmware, or a file with a small program around it."""

import math
from collections.abc import Iterator, Sequence
from textwrap import indent, wrap

import numpy as np

from neurodraw.core.engine.reference import incoming
from neurodraw.core.engine.symbols import ELEMENTARY, Language, Symbol
from neurodraw.core.exchange.escaping import c_comment, c_string, identifier
from neurodraw.core.exchange.templates import filled, lines, listing
from neurodraw.core.exchange.traced import traced_activation, traced_inputs, traced_logits
from neurodraw.core.messages import InputError, tr
from neurodraw.core.pipeline.prediction import Predictor
from neurodraw.core.tasks.model import Column

SOFTMAX = """\
    {{
        {real} largest = answers[best], total = 0;
        for (i = 0; i < answer_count; i++) total += exp{f}(answers[i] - largest);
        for (i = 0; i < answer_count; i++) answers[i] = {last}(answers[i] - largest - log{f}(total));
    }}
"""
# avr-libc lacks these two. The first is 7.1.26 of Abramowitz and Stegun, good to 1.5e-7.
ON_AVR = {
    "erf": "const {real} t = 1 / (1 + 0.3275911 * fabs(x));\n"
    "    const {real} tail = 1.421413741 + t * (-1.453152027 + t * 1.061405429);\n"
    "    return copysign(1 - t * (0.254829592 + t * (-0.284496736 + t * tail)) * exp(-x * x), x);",
    "log1p": "return log(1 + x);",
}
PORTABLE = """
static inline {real} {name}_{function}({real} x)
{{
#ifdef __AVR__
    {on_avr}
#else
    return {function}{f}(x);
#endif
}}
"""
SHORT_DOUBLE = """
#ifdef __AVR__
#pragma message "On this chip a double may have only 32 bits. Export with --float32 to learn what that costs."
#endif
"""


def c_source(predictor: Predictor, name: str, precision: str, header: bool, remark: str = "") -> str:
    """`name` starts each name in the file, so that several networks can be used together."""
    writer, encoding = _Writer(predictor, identifier(name), precision == "float32"), predictor.encoding
    network = writer.network("static inline " if header else "", remark)
    if header:
        return writer.filled("network.h.txt", network=network)
    return writer.filled(
        "network.c.txt",
        network=network,
        classifies=int(encoding.classes is not None),
        digits=9 if writer.single else 17,
        features=listing((c_string(column.name) for column in encoding.features), "{}"),
        answers=listing(map(c_string, writer.answers), "{}"),
        categories=listing(map(_categories, encoding.features), "{}"),
    )


def _categories(column: Column) -> str:
    if column.categories is None:
        return "0"
    return "(const char *const[])" + listing([*map(c_string, column.categories), "0"], "{}", "    ")


class _Writer:
    def __init__(self, predictor: Predictor, name: str, single: bool) -> None:
        self.predictor, self.name, self.single = predictor, name, single
        self.real, self.f = ("float", "f") if single else ("double", "")
        self.answers = predictor.encoding.classes or [column.name for column in predictor.encoding.targets]
        spellings = {
            **{function: f"{function}{self.f}({{}})" for function in ELEMENTARY},
            **{function: f"{name}_{function}({{}})" for function in ON_AVR},
            "abs": f"fabs{self.f}({{}})",
            "pow": f"pow{self.f}({{}}, {{}})",
            "sigmoid": f"(1 / (1 + exp{self.f}(-{{}})))",
            "where": "({} ? {} : {})",
        }
        self.language = Language(spellings, self.literal)

    def literal(self, value: float) -> str:
        if not math.isfinite(value):
            return "INFINITY"
        if self.single and abs(value) > float(np.finfo(np.float32).max):
            message = tr(
                "The network holds the number {value:g}, too large for float32. Export it in float64."
            )
            raise InputError(message.format(value=value))
        return f"{np.float32(value)!s}f" if self.single else repr(value)

    def filled(self, template: str, **fields: object) -> str:
        names = {"name": self.name, "NAME": self.name.upper(), "real": self.real}
        return filled(template, self.predictor, "{}", self.literal, **names, **fields)

    def network(self, linkage: str, remark: str) -> str:
        graph, encoding = self.predictor.graph, self.predictor.encoding
        parameters = list(map(self.literal, self.predictor.parameters.tolist()))
        activations, feeding = graph.activations[graph.input_count :], incoming(graph)
        kinds, order = list(dict.fromkeys(activations)), np.concatenate(feeding)
        neurons = [
            f"{{{parameters[bias]}, {len(synapses)}, {kinds.index(activation)}}}"
            for activation, bias, synapses in zip(activations, graph.biases, feeding, strict=True)
        ]
        cases = "\n".join(self._case(*each) for each in enumerate(kinds))
        last = "" if encoding.final == "log_softmax" else f"exp{self.f}"
        softmax = SOFTMAX.format(real=self.real, f=self.f, last=last)
        return self.filled(
            "predict.c.txt",
            legend="\n".join(f" * {c_comment(line)}".rstrip() for line in self._legend(remark)),
            linkage=linkage,
            index=f"{np.min_scalar_type(graph.neuron_count)}_t",
            feature_count=len(encoding.features),
            answer_count=len(self.answers),
            input_count=graph.input_count,
            output_count=graph.output_count,
            portability="".join(self._portability(cases)),
            activations=cases,
            neurons=lines(neurons),
            sources=lines(list(map(str, graph.sources[order]))),
            weights=lines([parameters[synapse] for synapse in order]),
            inputs=self._inputs(),
            logits=self._logits(),
            finish=softmax if encoding.classes or encoding.final else "",
        )

    def _legend(self, remark: str) -> Iterator[str]:
        encoding = self.predictor.encoding
        for place, column in enumerate(encoding.features):
            yield f"features[{place}]  {column.name}"
            yield from (f"    {index} for {value}" for index, value in enumerate(column.categories or ()))
        for place, name in enumerate(self.answers):
            yield f"answers[{place}]   {'probability of ' if encoding.classes else ''}{name}"
        if remark:
            yield from ["", *wrap(remark, 105)]

    def _portability(self, code: str) -> Iterator[str]:
        if not self.single:
            yield SHORT_DOUBLE
        for function, body in ON_AVR.items():
            if f"{self.name}_{function}(" in code:
                on_avr = body.format(real=self.real)
                yield PORTABLE.format(
                    name=self.name, function=function, real=self.real, f=self.f, on_avr=on_avr
                )

    def _statements(self, results: Sequence[Symbol], targets: Sequence[str]) -> str:
        assignments, texts = self.language.source(results)
        body = [f"const {self.real} {name} = {text};" for name, text in assignments]
        body += [f"{target} {text};" for target, text in zip(targets, texts, strict=True)]
        return "\n".join("    " + statement for statement in body)

    def _case(self, number: int, activation: str) -> str:
        body = indent(self._statements([traced_activation(activation, "z")], ["return"]), "    ")
        return f"    case {number}: {{ /* {activation} */\n{body}\n    }}"

    def _inputs(self) -> str:
        coder = self.predictor.coder
        if coder.copies:
            return "    for (i = 0; i < input_count; i++) values[i] = features[i];"
        inputs = traced_inputs(coder, [f"features[{i}]" for i in range(len(coder.encoding.features))])
        return self._statements(inputs, [f"values[{i}] =" for i in range(len(inputs))])

    def _logits(self) -> str:
        places = [
            f"answers[answer_count - output_count + {i}]" for i in range(self.predictor.graph.output_count)
        ]
        if not (logits := traced_logits(self.predictor.coder, places)):
            return ""
        body = indent(self._statements(logits, [f"{place} =" for place in places]), "    ")
        return (
            f"    {{ /* The outputs are scores; the softmax below undoes this logarithm. */\n{body}\n    }}\n"
        )
