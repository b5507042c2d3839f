"""Rows like those that a network was trained on, made without its table."""

import numpy as np

from neurodraw.core.pipeline.prediction import Predictor
from neurodraw.core.tasks.port_coding import Computed, Copied, values_of

GRID = 2001


def typical_row(predictor: Predictor) -> np.ndarray:
    """Each feature's mean where the scaling tells it, else the middle of its range, to three digits."""
    low, high = _bounds(predictor)
    row = (low + high) / 2
    own = {feature: mean for feature, (mean, _) in _scalings(predictor).items()}
    for feature, mean in (_through_formulas(predictor, low, high) | own).items():
        row[feature] = mean if low[feature] <= mean <= high[feature] else row[feature]
    digits = 2 - np.floor(np.log10(np.where(high > low, high - low, 1)))
    digits[(low % 1 == 0) & (high % 1 == 0) & (high - low > 1) & (digits > 0)] = 0  # A year, or a count.
    row = np.clip([round(value, int(count)) for value, count in zip(row, digits, strict=True)], low, high)
    return np.where([bool(column.categories) for column in predictor.encoding.features], 0.0, row)


def random_rows(predictor: Predictor, count: int) -> np.ndarray:
    """Evenly spread over each feature's range, and the same every time."""
    low, high = _bounds(predictor)
    rows = np.random.default_rng(0).uniform(low, high, (count, len(low)))
    return np.where([bool(column.categories) for column in predictor.encoding.features], np.floor(rows), rows)


def _scalings(predictor: Predictor) -> dict[int, tuple[float, float]]:
    pairs = zip(predictor.coder.sources, predictor.encoding.inputs, strict=False)
    return {source.feature: (s.offset, abs(s.scale)) for source, s in pairs if isinstance(source, Copied)}


def _through_formulas(predictor: Predictor, low: np.ndarray, high: np.ndarray) -> dict[int, float]:
    """For a feature with a formula of its own, such as a logarithm: where that formula has its mean."""
    found = {}
    for source, scaling in zip(predictor.coder.sources, predictor.encoding.inputs, strict=False):
        if isinstance(source, Computed) and len(source.features) == 1:
            (feature,) = source.features.values()
            grid = np.linspace(low[feature], high[feature], GRID)
            with np.errstate(all="ignore"):
                values = values_of(source, np.broadcast_to(grid[:, None], (GRID, len(low))))
            found[feature] = float(grid[np.nan_to_num(np.abs(values - scaling.offset), nan=np.inf).argmin()])
    return found


def _bounds(predictor: Predictor) -> np.ndarray:
    """The training ranges; failing those, two standard deviations either way, or 0 to 1."""
    scalings, bounds = _scalings(predictor), []
    for feature, (column, known) in enumerate(
        zip(predictor.encoding.features, predictor.ranges, strict=True)
    ):
        mean, spread = scalings.get(feature, (0.5, 0.25))
        guess = (0, len(column.categories)) if column.categories else (mean - 2 * spread, mean + 2 * spread)
        bounds.append(known or guess)
    return np.array(bounds, float).T
