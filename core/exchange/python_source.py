"""A network as a Python file that needs only NumPy."""

import math
from collections.abc import Sequence

from neurodraw.core.engine.symbols import ELEMENTARY, Language, Symbol
from neurodraw.core.exchange.blocks import Block, blocks_of
from neurodraw.core.exchange.templates import filled, listing
from neurodraw.core.exchange.traced import traced_activation, traced_inputs, traced_logits
from neurodraw.core.pipeline.prediction import Predictor

SPELLINGS = {
    **{name: f"np.{name}({{}})" for name in ELEMENTARY},
    "atan": "np.arctan({})",
    "div": "(np.divide({}, {}))",  # Between two plain numbers, / may raise.
    "erf": "np.vectorize(math.erf, otypes=[float])({})",
    "pow": "np.power({}, {})",
    "sigmoid": "(1 / (1 + np.exp(-{})))",
    "where": "np.where({}, {}, {})",
}
PYTHON = Language(SPELLINGS, lambda x: repr(x) if math.isfinite(x) else "math.inf")
LOGITS = "        answers = _logits(answers)\n"
TWO_CLASSES = "        answers = np.hstack([np.zeros_like(answers), answers])\n"
LOG_SOFTMAX = """\
        answers -= answers.max(axis=1, keepdims=True)
        answers -= np.log(np.exp(answers).sum(axis=1, keepdims=True))
"""
EXPONENT = "        answers = np.exp(answers)\n"


def python_source(predictor: Predictor) -> str:
    encoding, blocks = predictor.encoding, blocks_of(predictor.graph)
    activations = dict.fromkeys(block.activation for block in blocks)
    functions = [_function(f"{name}(z)", [traced_activation(name, "z")], "{}") for name in activations]
    if predictor.coder.copies:
        functions.append("def _inputs(features):\n    return features")
    else:
        inputs = traced_inputs(predictor.coder, [f"features[:, {i}]" for i in range(len(encoding.features))])
        stacked = "np.column_stack(np.broadcast_arrays(features[:, 0],\n        {},\n    )[1:])"
        functions.append(_function("_inputs(features)", inputs, stacked))
    finish = TWO_CLASSES if encoding.classes and predictor.graph.output_count == 1 else ""
    scores = [f"scores[:, {i}]" for i in range(predictor.graph.output_count)]
    if logits := traced_logits(predictor.coder, scores):
        functions.append(_function("_logits(scores)", logits, "np.column_stack([\n        {},\n    ])"))
        finish = LOGITS + finish
    if encoding.classes or encoding.final:
        finish += LOG_SOFTMAX + ("" if encoding.final == "log_softmax" else EXPONENT)
    texts = {i: list(column.categories) for i, column in enumerate(encoding.features) if column.categories}
    return filled(
        "network.py.txt",
        predictor,
        "[]",
        features=listing((repr(column.name) for column in encoding.features), "[]"),
        categories=repr(texts),
        targets=listing((repr(column.name) for column in encoding.targets), "[]"),
        classes=listing(map(repr, encoding.classes), "[]") if encoding.classes else None,
        functions="\n\n\n".join(functions),
        layers="\n".join(_layer(block, predictor) for block in blocks),
        finish=finish,
    )


def _function(signature: str, results: Sequence[Symbol], returned: str) -> str:
    assignments, texts = PYTHON.source(results)
    body = [f"{name} = {text}" for name, text in assignments]
    body.append("return " + returned.format(",\n        ".join(texts)))
    return "\n    ".join([f"def {signature}:", *body])


def _layer(block: Block, predictor: Predictor) -> str:
    inner = " " * 8
    rows = [
        listing(map(repr, row), "[]", inner + "    ") for row in block.matrix(predictor.parameters).tolist()
    ]
    parts = [
        block.activation,
        listing(map(str, block.sources), "[]", inner),
        listing(rows, "[]", inner),
        listing(map(repr, predictor.parameters[block.biases].tolist()), "[]", inner),
    ]
    return "    (\n" + "".join(f"{inner}{part},\n" for part in parts) + "    ),"
