"""The errors and the weights of a run over time, in bounded memory."""

import csv
import io
import math
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

import numpy as np

from neurodraw.core.network.model import Network
from neurodraw.core.training.progress import Progress, StopReason

Measure = Literal["epoch", "seconds", "evaluations"]

RESOLUTION = 1.02
"""Kept points are this factor apart in epochs: even on a log axis, and under 1,300 of them in 10¹² epochs."""
RECENT_MOVES = 50
MOST_WAYPOINTS = 200
MOST_PATH_VALUES = 2_000_000
"""Waypoints times parameters: 16 MB. A path keeps its two ends whatever they weigh."""


class Point(NamedTuple):
    epoch: int
    seconds: float
    evaluations: int
    train_error: float
    """Infinite where the run blew up."""
    test_error: float | None
    current_error: float | None
    """Where annealing's chain stands; `train_error` is the best that it has seen."""


class Waypoint(NamedTuple):
    epoch: int
    train_error: float
    test_error: float | None
    parameters: np.ndarray
    """In the order of Network.parameters. Of several starts, those of the one that leads."""


class History:
    def __init__(self, method: str) -> None:
        self.method = method
        self.points: list[Point] = []
        self.path: list[Waypoint] = []
        """The weights on the way, since the wiring last changed. `path_of` checks whose they are."""
        self.acceptance = 1.0
        """The share of annealing's recent moves that were taken. A single move's would only blink."""
        self._before = Point(0, 0.0, 0, 0.0, None, None)
        self._wiring: object = None

    @property
    def diverged(self) -> bool:
        return bool(self.points) and self.points[-1].train_error == math.inf

    def carry_on(self, network: Network) -> None:
        """The next snapshots come from a new run of `network`, which counts from where this one ended."""
        if self.points:
            self._before = self.points[-1]
        if (wiring := _wiring(network)) != self._wiring:
            self._wiring, self.path = wiring, []

    def path_of(self, network: Network) -> list[Waypoint]:
        """The path, if its weights are for this drawing; else nothing."""
        return list(self.path) if _wiring(network) == self._wiring else []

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
        waypoint = Waypoint(point.epoch, point.train_error, point.test_error, progress.parameters)
        if progress.stop_reason is StopReason.DIVERGED:  # The snapshot is of the best weights before that.
            point = point._replace(train_error=math.inf, test_error=point.test_error and math.inf)
        points.append(point)
        most = min(MOST_WAYPOINTS, MOST_PATH_VALUES // max(1, len(progress.parameters)))
        self.path = thinned([*(each for each in self.path if each.epoch < point.epoch), waypoint], most)


def thinned(path: Sequence[Waypoint], most: int) -> list[Waypoint]:
    """Both ends, and between them those that are most evenly spread on a log axis of epochs."""
    kept = list(path)
    while len(kept) > max(2, most):
        places = np.log1p([each.epoch for each in kept])
        del kept[1 + int(np.argmin(places[2:] - places[:-2]))]
    return kept


def _wiring(network: Network) -> object:
    inputs = {(neuron.id, neuron.formula) for neuron in network.inputs}
    return inputs, [(n.id, n.function) for n in network.biased], [each.ends for each in network.synapses]


def to_csv(histories: Iterable[History]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["run", "method", *Point._fields])
    for number, history in enumerate(histories, 1):
        writer.writerows([number, history.method, *point] for point in history.points)
    return text.getvalue().encode()
