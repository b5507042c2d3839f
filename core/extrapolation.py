"""Rows that lie outside what a network was trained on, where its answers are guesses."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from neurodraw.core.messages import tr
from neurodraw.core.tasks.coder import listed
from neurodraw.core.tasks.model import Column, Ranges
from neurodraw.core.tasks.prepare import Prepared

COLUMNS_IN_FULL = 10
ROWS_NAMED = 5
VALUES_AT_ONCE = 32_768

Range = tuple[float, float]


class OutsideRangeWarning(UserWarning):
    """A row has a value below or above all that the network was trained on."""


@dataclass(frozen=True, eq=False)
class Outside:
    """One column's values beyond its training range."""

    column: str
    place: int
    """Among the features."""
    low: float
    high: float
    rows: np.ndarray
    """Their places among the rows asked about, from 0."""
    farthest: float

    def sentence(self, lines: np.ndarray | None = None) -> str:
        """`lines` are the numbers by which the user knows the rows asked about; None for a single case."""
        digits = next(
            (
                d
                for d in range(6, 17)
                if f"{self.farthest:.{d}g}" not in (f"{self.low:.{d}g}", f"{self.high:.{d}g}")
            ),
            17,
        )
        value, low, high = (f"{each:.{digits}g}" for each in (self.farthest, self.low, self.high))
        if lines is None:
            message = tr("“{name}” is {value}, outside the training range of {low} to {high}.")
        elif len(self.rows) == 1:
            message = tr("Row {rows}: “{name}” is {value}, outside the training range of {low} to {high}.")
        else:
            message = tr(
                "Rows {rows} ({count:,} in all): “{name}” goes as far as {value}, "
                "outside the training range of {low} to {high}."
            )
        named = [] if lines is None else [str(line) for line in lines[self.rows[: ROWS_NAMED + 1]]]
        rows = listed(named, ROWS_NAMED)
        return message.format(
            name=self.column, value=value, low=low, high=high, rows=rows, count=len(self.rows)
        )


def ranges_after_training(prepared: Prepared, former: Ranges) -> Ranges:
    """`former` are those of the weights that training goes on from."""
    data, learnt = prepared.data, prepared.seen | prepared.holdout.train
    earlier, found = {name: ends for name, *ends in former}, []
    for place, column in enumerate(data.features):
        if column.categories is None:
            values = data.feature_values[:, place][learnt]
            ends = [values.min(), values.max(), *earlier.get(column.name, ())]
            ends += data.ranges[place] if data.ranges else ()
            found.append((column.name, float(min(ends)), float(max(ends))))
    return tuple(found)


def outside(columns: Sequence[Column], ranges: Sequence[Range | None], features: np.ndarray) -> list[Outside]:
    """For [row, feature]. Gaps are not outside."""
    lows, highs = np.array([known or (-np.inf, np.inf) for known in ranges], float).T
    suspects, found = _rows_beyond(features, lows, highs), []
    for place, (low, high) in enumerate(zip(lows.tolist(), highs.tolist(), strict=True)):
        values = features[suspects, place]
        if (beyond := (values < low) | (values > high)).any():
            values = values[beyond]
            farthest = float(values[np.argmax(np.maximum(low - values, values - high))])
            found.append(Outside(columns[place].name, place, low, high, suspects[beyond], farthest))
    return found


def _rows_beyond(features: np.ndarray, lows: np.ndarray, highs: np.ndarray) -> np.ndarray:
    """In blocks against tiled bounds: column by column, this would take longer than the answers do."""
    step = max(1, min(len(features), VALUES_AT_ONCE // len(lows)))
    lows, highs, marked = np.tile(lows, (step, 1)), np.tile(highs, (step, 1)), np.zeros(len(features), bool)
    for start in range(0, len(features), step):
        block = features[start : start + step]
        cells = np.flatnonzero((block < lows[: len(block)]) | (block > highs[: len(block)]))
        marked[start + cells // block.shape[1]] = True
    return np.flatnonzero(marked)


def sentences(found: Sequence[Outside], lines: np.ndarray | None = None) -> list[str]:
    """A few, however large the table."""
    said = [each.sentence(lines) for each in found[:COLUMNS_IN_FULL]]
    if rest := [each.column for each in found[COLUMNS_IN_FULL:]]:
        message = tr("More columns outside the training range ({count:,}): {names}.")
        said.append(message.format(count=len(rest), names=listed(rest)))
    return said


def warn(found: Sequence[Outside], lines: np.ndarray) -> None:
    """From a helper of the function that the user called."""
    if found:
        warnings.warn(" ".join(sentences(found, lines)), OutsideRangeWarning, stacklevel=4)
