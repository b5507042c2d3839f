"""Growing and pruning one small network towards given answers."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from neurodraw.core.search.design.examples import Examples
from neurodraw.core.search.design.growing import Style, grow
from neurodraw.core.search.design.posterior import Meter, Posterior
from neurodraw.core.search.design.pruning import drop_an_input, prune
from neurodraw.core.search.design.sparse import SparseNetwork

LEVELLING_ROUNDS = 25


class Course(NamedTuple):
    """Swing between `peak` and `size` so many times, then go down to `least`."""

    peak: int
    size: int
    least: int
    swings: int = 1
    pace: float = 0.1
    """The share of the parameters that goes at once."""
    steps: int = 4
    """After each pruning; twice as many follow each growth."""
    inputs_to_drop: int = 0
    """One by one, at the end."""


def take_course(
    posterior: Posterior, course: Course, style: Style, seconds: float, rng: np.random.Generator
) -> list[SparseNetwork]:
    """The best network of each size on the way."""
    best: dict[int, tuple[float, SparseNetwork]] = {}

    def settle(steps: int) -> None:
        posterior.settle(steps)
        if posterior.error < best.get(posterior.network.size, (np.inf,))[0]:
            best[posterior.network.size] = posterior.error, posterior.network

    def down_to(size: int) -> None:
        while (present := posterior.network.size) > size:
            hurried = posterior.meter.seconds > seconds
            if not prune(posterior, 0.5, max(size, int(present * (0.75 if hurried else 1 - course.pace)))):
                break
            settle(2 if hurried else course.steps)

    settle(2 * course.steps)
    for _ in range(course.swings):
        for _ in range(20):
            if (present := posterior.network.size) >= course.peak or posterior.meter.seconds > 0.6 * seconds:
                break
            if not grow(posterior, style, max(4, min(course.peak - present, present / 3)), 1, rng):
                break
            settle(2 * course.steps)
            if prune(posterior, 0.5):
                settle(2)
        down_to(course.size)
    settle(3 * course.steps)
    down_to(course.least)
    for _ in range(course.inputs_to_drop):
        if posterior.meter.seconds > seconds or not drop_an_input(posterior):
            break
        settle(2 * course.steps)
    return [network for _, (_, network) in sorted(best.items())]


def levelled(network: SparseNetwork, examples: Examples, limits: np.ndarray, meter: Meter) -> SparseNetwork:
    """Refitted to lower its largest miss: by Lawson's rule, each row's weight grows with its miss."""
    weights, best = np.ones(len(examples)), (np.inf, network)
    for _ in range(LEVELLING_ROUNDS):
        misses = (np.abs(examples.answers(network) - examples.targets) / limits).max(axis=1)
        best = min(best, (float(misses.max()), network), key=lambda pair: pair[0])
        # The weighted mean square is a floor under any largest miss nearby.
        if not 0.9 < best[0] < np.inf or np.average(misses**2, weights=weights) > 1.1:
            break
        weights = weights * misses / np.average(misses, weights=weights) + 1e-3
        posterior = Posterior(network, replace(examples, weights=weights), meter)
        posterior.settle(3)
        network = posterior.network
    return best[1]
