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

    def __call__(self, effort: Effort) -> Effort:
        return tuple((self._starts(count), max(10, round(steps * self.depth))) for count, steps in effort)

    def _starts(self, count: int) -> int:
        """In whole groups of SIMD lanes."""
        wanted = count * self.breadth
        return 8 * round(wanted / 8) if wanted > 6 else min(count, max(2, round(wanted)))
