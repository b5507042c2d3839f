"""The data behind the residual plot."""

from dataclasses import dataclass

import numpy as np

from neurodraw.core.judging.evaluation import Evaluation
from neurodraw.core.judging.scores import Answered

MOST_DOTS, WORST_KEPT = 2000, 100


@dataclass(frozen=True, eq=False)
class Misses:
    rows: Answered
    trained: int
    """So many of the first rows are training rows, and the rest test rows."""

    @staticmethod
    def of(evaluation: Evaluation) -> "Misses":
        parts = [part for part in (evaluation.train_rows, evaluation.test_rows) if part is not None]
        arrays = zip(
            *((part.lines, part.features, part.targets, part.answers) for part in parts), strict=True
        )
        return Misses(Answered(evaluation.encoding, *map(np.concatenate, arrays)), len(parts[0]))

    def dots(self, target: int) -> tuple[np.ndarray, np.ndarray]:
        """Which rows to draw, and [row, x | y] for each. Of a long table: the worst, and a sample.

        A miss stands over its answer; for classes, the true one's chance in percent over the row's number.
        """
        rows, misses = self.rows, self.rows.residuals[:, target]
        shown = np.flatnonzero(np.abs(misses) < 1e300)
        if len(shown) > MOST_DOTS:
            order = shown[np.argpartition(-np.abs(misses[shown]), WORST_KEPT)]
            sample = np.random.default_rng(0).choice(
                order[WORST_KEPT:], MOST_DOTS - WORST_KEPT, replace=False
            )
            shown = np.append(sample, order[:WORST_KEPT])
        if rows.encoding.classes:
            return shown, np.column_stack([rows.lines[shown], 100 * (1 - misses[shown])])
        return shown, np.column_stack([rows.answers[shown, target], misses[shown]])
