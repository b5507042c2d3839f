"""One sample's way through a network, as straight-line CUDA C++ that keeps every neuron in a register."""

import operator
from collections.abc import Sequence
from functools import reduce
from typing import Any

from neurodraw.core.engine.cuda.language import block, statements
from neurodraw.core.engine.losses import Loss
from neurodraw.core.engine.straight_line import StraightLine
from neurodraw.core.engine.symbols import SYMBOLS, Symbol, given, record

GIVEN = "const real* w, const real* x, const real* t, real share"
"""The parameters, and a sample's inputs, targets and share of the error."""


def passes_source(passes: StraightLine, loss: Loss) -> list[str]:
    """`sample_error`; `sample_gradient`, which adds to `sums`; and `sample_line`, one line of J."""
    parameter, share = _array("w", passes.parameter_count).__getitem__, given("share")
    values, slopes = passes.forward(SYMBOLS, parameter, _array("x", passes.input_count))
    readings, targets = values[passes.first_output :], _array("t", len(passes.outputs))

    def by_parameter(statement: str, seeds: list[Any]) -> dict[str, Symbol]:
        found = dict(passes.backward(parameter, values, slopes, seeds))
        return {statement % k: found.get(k, SYMBOLS.number(0)) for k in range(passes.parameter_count)}

    error, seeds = _terms(loss, readings, targets, share)
    residual, line_seeds = _line(loss, readings, targets, share)
    gradient, line = by_parameter("sums[%d] += {}", seeds), by_parameter("put(%d, {})", line_seeds)
    return [
        *block(f"INLINE real sample_error({GIVEN})", statements({"return {}": error})),
        *block(
            f"INLINE real sample_gradient({GIVEN}, real* sums)", statements(gradient | {"return {}": error})
        ),
        *block(
            f"template <class Put> INLINE real sample_line({GIVEN}, real output, Put put)",
            statements(line | {"return {}": residual}),
        ),
    ]


def _terms(loss: Loss, readings: list[Symbol], targets: list[Symbol], share: Symbol) -> tuple[Any, list[Any]]:
    """The sample's error, and its derivative by each reading."""
    if not loss.softmax:
        terms = (loss.rules.terms(SYMBOLS, *pair, share) for pair in zip(readings, targets, strict=True))
        errors, slopes = zip(*terms, strict=True)
        return _total(errors), list(slopes)
    chances, logarithms = _softmax(readings)
    terms = (loss.rules.terms(SYMBOLS, *own, share) for own in zip(chances, logarithms, targets, strict=True))
    errors, slopes, pulls = zip(*terms, strict=True)
    pull = _total(pulls)
    return _total(errors), [slope - chance * pull for slope, chance in zip(slopes, chances, strict=True)]


def _line(loss: Loss, readings: list[Symbol], targets: list[Symbol], share: Symbol) -> tuple[Any, list[Any]]:
    """The residual of the output numbered `output`, and its derivative by each reading."""
    is_own = [record("eq", given("output"), output) for output in range(len(readings))]

    def own(each: list[Symbol]) -> Symbol:
        return reduce(lambda other, k: SYMBOLS.where(is_own[k], each[k], other), range(1, len(each)), each[0])

    faced = _softmax(readings)[0] if loss.softmax else readings
    root, residual = loss.rules.line(SYMBOLS, own(faced), own(targets), share)
    seeds = [SYMBOLS.where(mask, root, 0) for mask in is_own]
    if loss.softmax:
        seeds = [seed - root * chance for seed, chance in zip(seeds, faced, strict=True)]
    return residual, seeds


def _softmax(sums: list[Symbol]) -> tuple[list[Symbol], list[Symbol]]:
    """The probabilities, and their logarithms."""
    largest = reduce(lambda a, b: SYMBOLS.where(a > b, a, b), sums)
    shifted = [each - largest for each in sums]
    odds = [SYMBOLS.exp(each) for each in shifted]
    total = _total(odds)
    inverse, logarithm = 1 / total, SYMBOLS.log(total)
    return [each * inverse for each in odds], [each - logarithm for each in shifted]


def _total(terms: Sequence[Symbol]) -> Symbol:
    return reduce(operator.add, terms)


def _array(name: str, length: int) -> list[Symbol]:
    return [given(f"{name}[{place}]") for place in range(length)]
