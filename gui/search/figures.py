"""A design's errors as people read them: a typical miss in their own units, or accuracy for classes."""

from typing import TYPE_CHECKING

from neurodraw.core.messages import tr
from neurodraw.gui.training.status import figure

if TYPE_CHECKING:
    from neurodraw.core.search.design.front import Design


def measure_title(design: "Design") -> str:
    loss = design.study.loss
    if loss.is_cross_entropy:
        return tr("Cross-entropy")
    return tr("Error") if loss.classifies else tr("Typical miss")


def measure_meaning(design: "Design") -> str:
    if design.study.loss.classifies:
        return tr("How wrong or unsure its answers are expected to be on new rows. Lower is better.")
    return tr("How far its answers are expected to be from the truth: the root of the mean squared error.")


def shown(design: "Design", error: float) -> float:
    loss = design.study.loss
    return error if loss.classifies else float((error * loss.divisor / len(loss.activations)) ** 0.5)


def expected(design: "Design") -> tuple[float, float]:
    """With its standard error. A root has half the relative doubt of the square."""
    value = shown(design, design.error)
    return value, value * design.relative_doubt / (1 if design.study.loss.classifies else 2)


def amount(value: float) -> str:
    """Prices and masses read better whole than with an exponent."""
    return f"{float(f'{value:.3g}'):,.0f}" if 999.5 <= value < 1e9 else figure(value)


def expected_text(design: "Design") -> str:
    value, doubt = expected(design)
    text = amount(value)
    if not doubt or "e" in text:
        return text
    return f"{text} ± {doubt:,.{len(text.partition('.')[2])}f}"


def test_text(design: "Design") -> str:
    if design.test_accuracy is not None:
        return tr("{share:.1%} right").format(share=design.test_accuracy)
    return "" if design.test_error is None else amount(shown(design, design.test_error))
