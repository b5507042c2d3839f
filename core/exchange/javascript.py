"""A network's arithmetic in JavaScript, for the web page."""

import json
from collections.abc import Sequence

import numpy as np

from neurodraw.core.engine.reference import incoming
from neurodraw.core.engine.symbols import ELEMENTARY, Language, Symbol
from neurodraw.core.exchange.templates import filled
from neurodraw.core.exchange.traced import traced_activation, traced_answers, traced_inputs
from neurodraw.core.pipeline.prediction import Predictor

SPELLINGS = {
    **{name: f"Math.{name}({{}})" for name in ELEMENTARY},
    "erf": "erf({})",
    "pow": "Math.pow({}, {})",
    "sigmoid": "(1 / (1 + Math.exp(-{})))",
    "where": "({} ? {} : {})",
}
JAVASCRIPT = Language(SPELLINGS, json.dumps)


def javascript(predictor: Predictor) -> str:
    """It defines `WEIGHTS`, `neuronValues(features, weights)` and `evaluate(features, weights)`."""
    graph, coder = predictor.graph, predictor.coder
    first = graph.input_count
    feeding = [np.column_stack([graph.sources[synapses], synapses]).tolist() for synapses in incoming(graph)]
    neurons = zip(graph.activations[first:], graph.biases.tolist(), feeding, strict=True)
    activations = [
        _function(f"{name}(z)", [traced_activation(name, "z")], "{}")
        for name in dict.fromkeys(graph.activations[first:])
    ]
    features = [f"features[{place}]" for place in range(len(coder.encoding.features))]
    outputs = [f"values[{place}]" for place in range(graph.neuron_count)][-graph.output_count :]
    return filled(
        "network.js.txt",
        predictor,
        "[]",
        json.dumps,
        weights=literal(predictor.parameters.tolist()),
        activations="\n".join(activations),
        neurons=",\n".join(f"  [{name}, {bias}, {literal(sources)}]" for name, bias, sources in neurons),
        inputs=_function("inputsFrom(features)", traced_inputs(coder, features), "[{}]"),
        answers=_function("answersFrom(values)", traced_answers(coder, outputs), "[{}]"),
    )


def literal(value: object) -> str:
    """No text in it can end the script that holds it."""
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")


def _function(signature: str, results: Sequence[Symbol], returned: str) -> str:
    assignments, texts = JAVASCRIPT.source(results)
    body = "".join(f"  const {name} = {text};\n" for name, text in assignments)
    return f"function {signature} {{\n{body}  return {returned.format(', '.join(texts))};\n}}"
