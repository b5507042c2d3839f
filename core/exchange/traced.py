"""All of a network's arithmetic but its weighted sums, as symbols for an export to spell."""

import operator
from collections.abc import Sequence
from functools import reduce
from typing import Any

from neurodraw.core.engine.symbols import SYMBOLS, Symbol, given, record
from neurodraw.core.network.activations import ACTIVATIONS
from neurodraw.core.network.class_scores import are_logits, logit
from neurodraw.core.tasks.port_coding import Computed, OneHot, PortCoder


def traced_activation(name: str, argument: Any) -> Symbol:
    value: Symbol = ACTIVATIONS[name].function(SYMBOLS, given(argument))[0]
    return value


def traced_logits(coder: PortCoder, outputs: Sequence[Any]) -> list[Symbol]:
    """For a classifier whose outputs have activations; for any other network, nothing."""
    activations = coder.output_activations
    if coder.encoding.classes is None or are_logits(activations):
        return []
    lone = len(activations) == 1
    return [logit(SYMBOLS, given(each), name, lone) for each, name in zip(outputs, activations, strict=True)]


def traced_inputs(coder: PortCoder, features: Sequence[Any]) -> list[Symbol]:
    """What each input neuron holds before scaling."""
    givens = [given(feature) for feature in features]
    traced = []
    for source in coder.sources:
        if isinstance(source, Computed):
            values = {name: givens[feature] for name, feature in source.features.items()}
            traced.append(source.expression.apply(SYMBOLS, values))
        elif isinstance(source, OneHot):
            traced.append(SYMBOLS.where(record("eq", givens[source.feature], source.category), 1, 0))
        else:
            traced.append(givens[source.feature])
    return traced


def traced_answers(coder: PortCoder, outputs: Sequence[Any]) -> list[Symbol]:
    """From the output neurons' values to the targets in the user's units, or the classes' probabilities."""
    encoding, activations = coder.encoding, coder.output_activations
    sums = [given(output) for output in outputs]
    for index, scaling in enumerate(encoding.outputs):
        sums[index] = sums[index] * scaling.scale + scaling.offset
    if encoding.classes is None and encoding.final is None:
        return sums
    if encoding.classes and not are_logits(activations):
        sums = [logit(SYMBOLS, *pair, len(sums) == 1) for pair in zip(sums, activations, strict=True)]
    if encoding.classes and len(sums) == 1:
        return [SYMBOLS.sigmoid(-sums[0]), SYMBOLS.sigmoid(sums[0])]
    largest = reduce(lambda a, b: SYMBOLS.where(a > b, a, b), sums)
    weights = [SYMBOLS.exp(each - largest) for each in sums]
    total = reduce(operator.add, weights)
    if encoding.final == "log_softmax":
        return [each - largest - SYMBOLS.log(total) for each in sums]
    return [weight / total for weight in weights]
