"""A search's figures as people read them: a typical miss in their own units, accuracy, a time to wait."""

import math
from typing import TYPE_CHECKING

from neurodraw.core.messages import listed, tr

if TYPE_CHECKING:
    from neurodraw.core.search.design.front import Design, Front


def typical_miss(design: "Design", error: float | None) -> float | None:
    """The root of the mean square, for one of the design's errors; None for classes."""
    loss = design.study.loss
    if error is None or loss.classifies or loss.is_cross_entropy:
        return None
    return math.sqrt(error / (loss.factor * design.sparse.outputs))


def shown_error(design: "Design", error: float) -> float:
    """One of the design's errors as people read it: the typical miss, where there is one."""
    miss = typical_miss(design, error)
    return error if miss is None else miss


def expected_error(design: "Design") -> tuple[float, float]:
    """As people read it, with its standard error. A root has half the relative doubt of the square."""
    value, is_root = shown_error(design, design.error), typical_miss(design, design.error) is not None
    return value, value * design.relative_doubt / (2 if is_root else 1)


def with_doubt(value: float, doubt: float = 0) -> str:
    """Three figures, and the standard error to the same place, or to its own first one."""
    if not 1e-3 <= value < 1e9:
        return f"{value:.2e} ± {doubt:.0e}" if doubt else f"{value:.3g}"
    places = max(0, 2 - math.floor(math.log10(value)), -math.floor(math.log10(doubt)) if doubt else 0)
    return f"{value:,.{places}f}" + (f" ± {doubt:,.{places}f}" if doubt else "")


def duration(seconds: float) -> str:
    """Rounded as befits an estimate."""
    if seconds < 90:
        return tr("{number} s").format(number=max(1, round(round(seconds), 0 if seconds < 20 else -1)))
    if seconds < 90 * 60:
        return tr("{number} min").format(number=round(seconds / 60))
    return tr("{number} h").format(number=round(seconds / 3600))


def measure_title(design: "Design") -> str:
    loss = design.study.loss
    if loss.is_cross_entropy:
        return tr("Cross-entropy")
    return tr("Error") if loss.classifies else tr("Typical miss")


def is_on_training_rows(design: "Design") -> bool:
    """Its error is measured there, and is no forecast for new rows."""
    return design.study.is_exact and not design.study.formula


def source_title(design: "Design") -> str:
    if is_on_training_rows(design):
        return tr("on training rows")
    return tr("expected ± standard error") if design.relative_doubt else tr("expected")


def measure_meaning(design: "Design") -> str:
    if is_on_training_rows(design):
        return tr("Measured on the training rows. New rows may be missed by more.")
    if typical_miss(design, design.error) is None:
        return tr("How wrong or unsure its answers are expected to be on new rows. Lower is better.")
    return tr("How far its answers are expected to be from the truth: the root of the mean squared error.")


def test_text(design: "Design") -> str:
    if design.test_accuracy is not None:
        return tr("{share:.1%} right").format(share=design.test_accuracy)
    return "" if design.test_error is None else with_doubt(shown_error(design, design.test_error))


def what_went(front: "Front") -> str:
    before, after = next(design for design in front.entries if design.kind == "drawn"), front.winner
    text = tr("Hidden neurons: {neurons:,} → {neurons_left:,}. Synapses: {synapses:,} → {synapses_left:,}.")
    text = text.format(
        neurons=len(before.network.hidden),
        neurons_left=len(after.network.hidden),
        synapses=len(before.network.synapses),
        synapses_left=len(after.network.synapses),
    )
    # By columns: one that lost its own input may still be read through a formula or another category.
    if names := [name for name in before.inputs if name not in after.inputs]:
        text += " " + tr("It does without: {names}.").format(names=listed(names))
    return text
