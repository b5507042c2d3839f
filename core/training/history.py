"""The errors of a run over time, in bounded memory."""

import csv
import io
from collections.abc import Iterable
from typing import Literal, NamedTuple

from neurodraw.core.training.progress import Progress

Measure = Literal["epoch", "seconds", "evaluations"]

RESOLUTION = 1.02
"""Kept points are this factor apart in epochs: even on a log axis, and under 1,300 of them in 10¹² epochs."""
RECENT_MOVES = 50


class Point(NamedTuple):
    epoch: int
    seconds: float
    evaluations: int
    train_error: float
    test_error: float | None
    current_error: float | None
    """Where annealing's chain stands; `train_error` is the best that it has seen."""


class History:
    def __init__(self, method: str) -> None:
        self.method = method
        self.points: list[Point] = []
        self.acceptance = 1.0
        """The share of annealing's recent moves that were taken. A single move's would only blink."""
        self._before = Point(0, 0.0, 0, 0.0, None, None)

    def carry_on(self) -> None:
        """The next snapshots come from a new run, which counts from where this one ended."""
        if self.points:
            self._before = self.points[-1]

    def add(self, progress: Progress) -> None:
        before, points = self._before, self.points
        point = Point(
            before.epoch + progress.epoch,
            before.seconds + progress.seconds,
            before.evaluations + progress.evaluations,
            progress.train_error,
            progress.test_error,
            progress.annealing.current_error if progress.annealing else None,
        )
        if progress.annealing and points and (moves := point.epoch - points[-1].epoch) > 0:
            weight = min(1.0, moves / min(point.epoch, RECENT_MOVES))
            self.acceptance += weight * (progress.annealing.acceptance - self.acceptance)
        if len(points) > 1 and points[-1].epoch < points[-2].epoch * RESOLUTION:
            points.pop()
        while points and points[-1].epoch >= point.epoch:
            points.pop()
        points.append(point)


def to_csv(histories: Iterable[History]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["run", "method", *Point._fields])
    for number, history in enumerate(histories, 1):
        writer.writerows([number, history.method, *point] for point in history.points)
    return text.getvalue().encode()
