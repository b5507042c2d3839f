"""A design's errors as people read them: a typical miss in their own units, or accuracy for classes."""

from typing import TYPE_CHECKING

from neurodraw.core.messages import listed, tr
from neurodraw.core.search.reports import shown_error, typical_miss, with_doubt

if TYPE_CHECKING:
    from neurodraw.core.search.design.front import Design, Front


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
