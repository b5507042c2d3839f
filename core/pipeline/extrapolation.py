"""Rows that lie outside what a network was trained on, where its answers are guesses."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal

import numpy as np

from neurodraw.core.engine.threads import run_on_all_cores, share_out
from neurodraw.core.messages import listed, tr
from neurodraw.core.tasks.model import Column, Ranges
from neurodraw.core.tasks.prepare import Prepared

COLUMNS_IN_FULL = 3
ROWS_NAMED = 5
DIGITS = 3
VALUES_AT_ONCE = 65_536
WORK_FOR_A_VALUE = 10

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

    @property
    def distance(self) -> float:
        """Of the farthest value from the range, in widths of the range."""
        excess = max(self.low - self.farthest, self.farthest - self.high)
        return excess / (self.high - self.low) if self.low < self.high else np.inf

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


def rounded_outwards(low: float, high: float, in_formula: bool) -> Range:
    """To three digits of its width: new rows of the same kind pass the very extremes by a hair now and then.

    Under a logarithm a hair near zero is far, so in a formula each end also keeps three digits of its own.
    """
    if not low < high:
        return low, high
    ends = Decimal(repr(low)), Decimal(repr(high))
    width = ends[1] - ends[0]

    def rounded(end: Decimal, rounding: str) -> float:
        power = (min(width, abs(end)) if in_formula else width).adjusted() + 1 - DIGITS
        return float(end.scaleb(-power).to_integral_value(rounding).scaleb(power)) + 0.0

    return rounded(ends[0], ROUND_FLOOR), rounded(ends[1], ROUND_CEILING)


def unusual_rows(ranges: Sequence[Range | None], features: np.ndarray) -> np.ndarray:
    """The places of the rows with a gap or a value outside its range.

    In one pass, by blocks against tiled bounds: column by column would take longer than the answers do.
    """
    step, largest = max(1, min(len(features), VALUES_AT_ONCE // len(ranges))), np.finfo(float).max
    bounds = np.array([known or (-largest, largest) for known in ranges], float).T
    lows, highs = (np.tile(each, (step, 1)) for each in bounds)
    marked = np.zeros(len(features), bool)

    def mark(stretch: tuple[int, int]) -> None:
        for start in range(*stretch, step):
            block = features[start : min(start + step, stretch[1])]
            inside = block >= lows[: len(block)]
            inside &= block <= highs[: len(block)]
            if not inside.all():
                marked[start + np.flatnonzero(~inside) // block.shape[1]] = True

    run_on_all_cores(mark, share_out(len(features), WORK_FOR_A_VALUE * features.size))
    return np.flatnonzero(marked)


def outside(
    columns: Sequence[Column], ranges: Sequence[Range | None], features: np.ndarray, unusual: np.ndarray
) -> list[Outside]:
    """For [row, feature] and its `unusual_rows`, the farthest column first. Gaps are not outside."""
    found = []
    for place, known in enumerate(ranges):
        if known:
            (low, high), values = known, features[unusual, place]
            if (beyond := (values < low) | (values > high)).any():
                values = values[beyond]
                farthest = float(values[np.argmax(np.maximum(low - values, values - high))])
                found.append(Outside(columns[place].name, place, low, high, unusual[beyond], farthest))
    return sorted(found, key=lambda each: -each.distance)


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
        warnings.warn("\n".join(sentences(found, lines)), OutsideRangeWarning, stacklevel=4)
