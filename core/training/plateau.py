"""When a score has stopped improving."""

import numpy as np


class Plateau:
    def __init__(self, patience: int) -> None:
        """`patience` is in epochs without progress, and grows as the run does."""
        self._patience = patience
        self._best, self._since = np.inf, 0

    def record(self, epoch: int, score: float | None) -> None:
        if score is not None and score < self._best - 1:
            self._best, self._since = score, epoch

    def wait_again(self, epoch: int) -> None:
        self._since = epoch

    def is_reached(self, epoch: int) -> bool:
        return epoch - self._since > max(self._patience, epoch // 4)
