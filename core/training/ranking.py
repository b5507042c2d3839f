"""Which member leads a population. A ranking acts at checkpoints only."""

import numpy as np

from neurodraw.core.training.optimisers.population import Population


class Ranking:
    """The lowest objective leads."""

    def __init__(self, population: Population) -> None:
        self.population = population

    def follow(self, population: Population) -> None:
        """The same members, in a population whose epochs count from 0 again."""
        self.population = population

    def cut_rate(self, factor: float) -> None:
        self.population.cut_rate(factor)

    def review(self) -> float | None:
        """The leader's score, on a scale where a fall of 1 is worth waiting for; None if not ranked now."""
        return score_of(self.population.objectives.min())

    def leader(self) -> int:
        return int(self.population.objectives.argmin())

    def parameters(self) -> np.ndarray:
        return self.population.parameters[self.leader()]

    def decay(self) -> float:
        """The leader's."""
        return self.population.objective.l2


def score_of(error: float) -> float:
    """It falls by 1 as the error falls by one per cent."""
    return float(100 * np.log(error + 1e-300))
