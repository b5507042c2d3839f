"""How hard a fit tries."""

from typing import NamedTuple

Effort = tuple[tuple[int, int], ...]
"""Stages of a race among starts: how many go on for each function, and for how many steps."""


def steps_of(effort: Effort) -> int:
    return sum(starts * steps for starts, steps in effort)


class Scale(NamedTuple):
    """Factors on the starts and on the steps of every effort of a search."""

    breadth: float
    depth: float
    size: int
    """A network with more parameters than this, such as a large fully connected one, gets less."""

    def __call__(self, effort: Effort, size: int = 1) -> Effort:
        less = min(1, self.size / size) ** 1.25  # A step's cost grows with a power between 2 and 3.
        return tuple(
            (
                _whole_lanes(starts, starts * self.breadth * less),
                max(min(steps, 10), round(steps * self.depth * less)),
            )
            for starts, steps in effort
        )


def _whole_lanes(usual: int, wanted: float) -> int:
    return 8 * round(wanted / 8) if wanted > 6 else min(usual, max(2, round(wanted)))
