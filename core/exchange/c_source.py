"""A network as a C file with no dependencies: a function to link, and a small program around it."""

import math
from collections.abc import Sequence
from textwrap import indent

from neurodraw.core.engine.reference import incoming
from neurodraw.core.exchange.symbols import (
    ELEMENTARY,
    Symbol,
    as_source,
    traced_activation,
    traced_inputs,
    traced_logits,
)
from neurodraw.core.exchange.templates import filled, lines, listing
from neurodraw.core.exchange.text import c_string, identifier
from neurodraw.core.prediction import Predictor
from neurodraw.core.tasks.model import Column

SPELLINGS = {
    **{name: f"{name}({{}})" for name in ELEMENTARY},
    "abs": "fabs({})",
    "pow": "pow({}, {})",
    "sigmoid": "(1 / (1 + exp(-{})))",
    "where": "({} ? {} : {})",
}
SOFTMAX = """\
    {{
        double largest = answers[best], total = 0;
        for (i = 0; i < ANSWERS; i++) total += exp(answers[i] - largest);
        for (i = 0; i < ANSWERS; i++) answers[i] = {}(answers[i] - largest - log(total));
    }}
"""


def c_source(predictor: Predictor, name: str) -> str:
    """`name` starts each public name, so that several networks can be linked together."""
    graph, encoding, parameters = predictor.graph, predictor.encoding, predictor.parameters.tolist()
    activations, feeding = graph.activations[graph.input_count :], incoming(graph)
    neurons = [
        f"{{apply_{activation}, {parameters[bias]!r}, {len(synapses)}}}"
        for activation, bias, synapses in zip(activations, graph.biases, feeding, strict=True)
    ]
    answers = encoding.classes or [column.name for column in encoding.targets]
    softmax = SOFTMAX.format("" if encoding.final == "log_softmax" else "exp")
    return filled(
        "network.c.txt",
        predictor,
        "{}",
        name=identifier(name),
        feature_count=len(encoding.features),
        answer_count=len(answers),
        input_count=graph.input_count,
        output_count=graph.output_count,
        classifies=int(encoding.classes is not None),
        features=listing((c_string(column.name) for column in encoding.features), "{}"),
        answers=listing(map(c_string, answers), "{}"),
        categories=listing(map(_categories, encoding.features), "{}"),
        functions="\n\n".join(map(_activation, dict.fromkeys(activations))),
        neurons=lines(neurons),
        synapses=lines(
            [f"{{{graph.sources[k]}, {parameters[k]!r}}}" for synapses in feeding for k in synapses]
        ),
        inputs=_inputs(predictor),
        logits=_logits(predictor),
        finish=softmax if encoding.classes or encoding.final else "",
    )


def _categories(column: Column) -> str:
    if column.categories is None:
        return "0"
    return "(const char *const[])" + listing([*map(c_string, column.categories), "0"], "{}", "    ")


def _statements(results: Sequence[Symbol], targets: Sequence[str]) -> str:
    assignments, texts = as_source(results, SPELLINGS, lambda x: repr(x) if math.isfinite(x) else "INFINITY")
    body = [f"const double {name} = {text};" for name, text in assignments]
    body += [f"{target} {text};" for target, text in zip(targets, texts, strict=True)]
    return "\n".join("    " + statement for statement in body)


def _activation(name: str) -> str:
    body = _statements([traced_activation(name, "z")], ["return"])
    return f"static double apply_{name}(double z)\n{{\n{body}\n}}"


def _inputs(predictor: Predictor) -> str:
    if predictor.coder.copies:
        return "    for (i = 0; i < INPUTS; i++) values[i] = features[i];"
    inputs = traced_inputs(
        predictor.coder, [f"features[{i}]" for i in range(len(predictor.encoding.features))]
    )
    return _statements(inputs, [f"values[{i}] =" for i in range(len(inputs))])


def _logits(predictor: Predictor) -> str:
    places = [f"answers[ANSWERS - OUTPUTS + {i}]" for i in range(predictor.graph.output_count)]
    if not (logits := traced_logits(predictor.coder, places)):
        return ""
    body = indent(_statements(logits, [f"{place} =" for place in places]), "    ")
    return f"    {{ /* The outputs are scores; the softmax below undoes this logarithm. */\n{body}\n    }}\n"
