"""Prediction intervals by split conformal prediction.

A new row's miss is as likely to take any rank among the misses of n rows that the fit has not seen. So it is
within the k-th smallest of them with probability k / (n + 1), whatever the network and the noise are like.
"""

import math

import numpy as np

from neurodraw.core.messages import InputError, tr
from neurodraw.core.project import Project, function_checksum
from neurodraw.core.tasks.model import Calibration

FEWEST_ROWS = 5
MOST_KEPT = 199
HIGHEST_LEVEL = MOST_KEPT / (MOST_KEPT + 1)


class UncalibratedError(InputError):
    """The weights have been checked on too few unseen rows."""


def calibration_from(project: Project, misses: np.ndarray) -> Calibration | None:
    """`misses` are [row, target], on rows that had no part in the answers."""
    rows = len(misses)
    if not rows or not (np.abs(misses) < 1e300).all():
        return None
    kept = min(rows, MOST_KEPT)
    ranks = -(-np.arange(1, kept + 1) * (rows + 1) // (kept + 1))
    # Four digits, rounded up: many rows may tie with a miss, and they must all stay within it.
    sizes = (np.sort(np.abs(misses), axis=0)[ranks - 1].T * 1.001).tolist()
    short = tuple(tuple(float(f"{size:.4g}") for size in own) for own in sizes)
    return Calibration(function_checksum(project), rows, short)


def margins(project: Project, level: float) -> np.ndarray:
    """For each target. Raises InputError, which says why, if there is no honest interval."""
    if not 0 < level <= HIGHEST_LEVEL:
        message = tr("An interval's level is a share such as 0.9: above 0 and at most {most}.")
        raise InputError(message.format(most=HIGHEST_LEVEL))
    calibration = _usable(project)
    misses = np.sort(calibration.misses)
    rank = _rank(level, misses.shape[1])
    if rank <= misses.shape[1]:
        return np.asarray(misses[:, rank - 1])
    from scipy.special import stdtrit  # Slow to import.

    # Too few rows to reach this level by rank. Student's interval is exact if the misses are normal.
    spread = np.sqrt(np.mean(misses**2, axis=1))
    return np.asarray(np.maximum(misses[:, -1], stdtrit(calibration.rows, (1 + level) / 2) * spread))


def caveat(project: Project, level: float) -> str | None:
    """Where the margins rest on more than the ranks."""
    calibration = _usable(project)
    if _rank(level, kept := len(calibration.misses[0])) <= kept:
        return None
    message = tr("The interval rests on only {rows} unseen rows, so it takes the misses to be bell-shaped.")
    return message.format(rows=calibration.rows)


def require_numbers(project: Project) -> None:
    if project.encoding and project.encoding.classes is not None:
        raise InputError(tr("This network gives classes, so it has probabilities in place of an interval."))


def _rank(level: float, count: int) -> int:
    return max(1, math.ceil(level * (count + 1) - 1e-9))


def _usable(project: Project) -> Calibration:
    require_numbers(project)
    if (calibration := project.current_calibration) is None:
        raise UncalibratedError(
            tr(
                "There is no prediction interval: these weights have not been checked on rows that they did "
                "not learn from. Train the network with some test rows."
            )
        )
    if calibration.rows < FEWEST_ROWS:
        message = tr("There is no prediction interval: it takes {needed} test rows, and there were {rows}.")
        raise UncalibratedError(message.format(needed=FEWEST_ROWS, rows=calibration.rows))
    return calibration
