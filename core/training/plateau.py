"""When a run has stopped improving."""

import numpy as np

from neurodraw.core.training.settings import Settings
from neurodraw.core.training.setup import Setup

PATIENCE = {"marquardt": 100, "annealing": 8_000, "descent": 3_000}
"""Steps without progress, at the least."""
RATE_CUTS = 3


class Plateau:
    """Textbook methods are left to their plateaus, which are worth seeing. `auto` tries smaller rates."""

    def __init__(self, setup: Setup, asked: Settings) -> None:
        self._setup, family = setup, setup.method.family
        textbook = setup.method.as_published or (family == "descent" and not setup.plan.is_auto)
        self._ends_runs = not textbook and asked.tolerance != 0
        samples = len(setup.population.objective.inputs)
        self._patience = max(3, PATIENCE[family] * setup.plan.settings.batch_size(samples) // samples)
        self._cuts_left = RATE_CUTS if family == "descent" and asked.rate is None else 0
        self._best_score, self._since = np.inf, 0

    def is_final(self) -> bool:
        """Call at each checkpoint: this is also when the judge acts."""
        population = self._setup.population
        score, epoch = self._setup.judge.review(), population.epoch
        if score is not None and score < self._best_score - 1:
            self._best_score, self._since = score, epoch
        waiting = epoch - self._since <= max(self._patience, epoch // 4) and not population.finished.all()
        if waiting or not self._ends_runs:
            return False
        if self._setup.try_without_guard():
            self._best_score = np.inf
        elif self._cuts_left:
            population.options = population.options._replace(rate=population.options.rate / 3)
            self._cuts_left -= 1
        else:
            return True
        self._since = epoch
        return False
