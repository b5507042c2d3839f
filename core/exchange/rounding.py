"""What float32 costs a network: the C export's arithmetic is repeated step by step, beside float64."""

from dataclasses import dataclass

import numpy as np

from neurodraw.core.engine.reference import incoming
from neurodraw.core.engine.symbols import evaluated
from neurodraw.core.exchange.traced import traced_activation, traced_answers, traced_inputs
from neurodraw.core.messages import InputError, listed, tr
from neurodraw.core.pipeline.prediction import Predictor
from neurodraw.core.pipeline.usual_rows import random_rows

ROWS = 1000
MAX_VALUES = 10_000_000


@dataclass(frozen=True)
class Rounding:
    rows: int
    errors: dict[str, float]
    """The largest change of each target in the user's units, or of each class's probability."""
    text: str
    """The same in a sentence."""


def float32_rounding(predictor: Predictor) -> Rounding:
    """On random rows from the training range. Raises InputError if float32 loses an answer altogether."""
    encoding = predictor.encoding
    rows = random_rows(predictor, max(10, min(ROWS, MAX_VALUES // predictor.graph.neuron_count)))
    exact = computed_in(np.float64, predictor, rows)
    answered = np.isfinite(exact).all(axis=1)
    if not answered.any():
        return Rounding(
            0, {}, tr("What float32 costs is unknown: the network has no answer for the rows tried.")
        )
    changes = np.abs(computed_in(np.float32, predictor, rows[answered]) - exact[answered])
    if not np.isfinite(changes).all():
        raise InputError(tr("This network's numbers do not fit in float32. Export it in float64."))
    names = encoding.classes or [column.name for column in encoding.targets]
    errors = dict(zip(names, changes.max(axis=0).tolist(), strict=True))
    if encoding.classes:
        message = tr("On {rows:,} random rows, float32 changed a probability by at most {error}.")
        error = f"{changes.max():.2g}"
    else:
        message = tr("On {rows:,} random rows, float32 changed the answer by at most {error}.")
        error = listed([f"{value:.2g} ({name})" for name, value in errors.items()])
    return Rounding(len(changes), errors, message.format(rows=len(changes), error=error))


def computed_in(dtype: type[np.floating], predictor: Predictor, rows: np.ndarray) -> np.ndarray:
    """As `Predictor.answers`, with every step rounded to `dtype`."""
    graph, coder = predictor.graph, predictor.coder
    values = np.empty((graph.neuron_count, len(rows)), dtype)
    inputs = traced_inputs(coder, range(rows.shape[1]))
    inputs = [
        (held - offset) / scale
        for held, offset, scale in zip(
            inputs, coder.input_offsets.tolist(), coder.input_scales.tolist(), strict=True
        )
    ]
    for neuron, held in enumerate(evaluated(inputs, dict(enumerate(rows.T)), dtype)):
        values[neuron] = held
    with np.errstate(all="ignore"):
        parameters = predictor.parameters.astype(dtype)
        for neuron, (bias, synapses) in enumerate(
            zip(graph.biases, incoming(graph), strict=True), len(inputs)
        ):
            terms = parameters[synapses, None] * values[graph.sources[synapses]]
            terms[0] += parameters[bias]
            activation = traced_activation(graph.activations[neuron], "z")
            (values[neuron],) = evaluated([activation], {"z": terms.sum(axis=0)}, dtype)
    answers = traced_answers(coder, range(graph.output_count))
    return np.column_stack(evaluated(answers, dict(enumerate(values[-graph.output_count :])), dtype))
