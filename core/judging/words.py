"""Scores in plain words."""

import math
from typing import TYPE_CHECKING

import numpy as np

from neurodraw.core.judging.scores import Scores
from neurodraw.core.messages import tr

if TYPE_CHECKING:
    from neurodraw.core.judging.evaluation import Evaluation

ALIKE = 0.05
"""Errors that differ by less than this share count as alike."""
OVERFIT = 2.0
FEW_ROWS = 30


def error_figure(value: float) -> str:
    """Three digits, as 0.0312 or 3.12e-7."""
    if 1e-3 <= abs(value) < 1e3:
        return f"{value:#.3g}".rstrip(".")
    mantissa, _, exponent = f"{value:.2e}".partition("e")
    return f"{mantissa}e{int(exponent)}" if value and exponent else f"{value:g}"


def figure(value: float | None) -> str:
    """Four significant digits, with no exponent for an everyday size."""
    if value is None or math.isnan(value):
        return "–"
    return f"{value:,.0f}" if 999.95 <= abs(value) < 1e12 else f"{value:.4g}"


def r2_figure(value: float | None) -> str:
    return f"{value:.3f}" if value is not None and value > -1000 else figure(value)


def verdict(evaluation: "Evaluation") -> str:
    """A few sentences: how good the network is, beside the linear model, and what to beware of."""
    train, test = evaluation.train, evaluation.test
    target = evaluation.encoding.targets[0].name
    said = [
        tr("On the {rows:,} test rows, which it has not seen:").format(rows=test.rows)
        if test
        else tr("On the {rows:,} training rows, which says little about new ones:").format(rows=train.rows),
        summary(test or train, target),
        comparison(test or train, evaluation.baseline),
    ]
    if test and _is_overfitted(train, test):
        said.append(tr("It does much better on the training rows, so it has partly learnt them by heart."))
    if test and test.rows < FEW_ROWS:
        said.append(tr("So few test rows give only a rough figure; cross-validation gives a steadier one."))
    return " ".join(said)


def summary(scores: Scores, target: str) -> str:
    """To follow a colon."""
    if scores.accuracy is not None:
        return tr("it names the right class for {share:.1%}.").format(share=scores.accuracy)
    if not math.isfinite(scores.rmse or 0):
        return tr("some get no answer, or one too large to count with.")
    if (scores.r2 or 0) < 0:
        if scores.targets:
            return tr("it does worse than always answering with their average.")
        message = tr(
            "it typically misses “{name}” by {rmse}, more than always answering their average would."
        )
        return message.format(name=target, rmse=figure(scores.rmse))
    explained = f"{max(0, scores.r2 or 0):.1%}"
    if scores.targets:
        return tr("it explains {share} of the targets' variation, on average.").format(share=explained)
    message = tr("it typically misses “{name}” by {rmse}, and explains {share} of its variation.")
    return message.format(name=target, rmse=figure(scores.rmse), share=explained)


def comparison(scores: Scores, baseline: Scores) -> str:
    own, linear = _shortfall(scores), _shortfall(baseline)
    # Counts of wrong classes differ by about their square root through chance alone.
    chance = 0 if scores.accuracy is None else math.sqrt((own + linear) / scores.rows)
    if abs(own - linear) <= max(chance, ALIKE * min(own, linear)):
        return tr("A linear model does about as well.")
    return tr("That is better than a linear model.") if own < linear else tr("A linear model does better.")


def _shortfall(scores: Scores) -> float:
    """Free of units: the share of wrong classes, or the miss as a share of the target's spread."""
    if scores.accuracy is not None:
        return 1 - scores.accuracy
    each = [1 - (own.r2 or 0) for own in scores.targets.values() or [scores]]
    return float(np.sqrt(each).mean()) + 1e-6


def _is_overfitted(train: Scores, test: Scores) -> bool:
    # R² also falls where the test rows merely vary less, so the misses themselves must have grown.
    pairs = zip(train.targets.values() or [train], test.targets.values() or [test], strict=True)
    grown = test.accuracy is not None or any(
        (new.rmse or 0) > OVERFIT * (old.rmse or 0) for old, new in pairs
    )
    return grown and _shortfall(test) > max(OVERFIT * _shortfall(train), _shortfall(train) + 0.1)
