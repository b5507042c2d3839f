"""Getting fits done: from the journal if it has them, else from the workers, and always in order."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from neurodraw.core.search.fitting import Fit, Fitted, Trainer
from neurodraw.core.search.journal import Journal, digest
from neurodraw.core.search.workers import DEVICE_THREADS, Workers

STEPS_IN_A_BATCH = 20_000
STARTS_IN_A_PADDED_BATCH, FEWEST_STARTS_IN_A_BATCH = 16_384, 1_024
VALUES_IN_A_PADDED_BATCH = 1 << 24
STATE_FIELDS = 8
BATCHES_FOR_A_WORKER = 4


class Dispatcher:
    def __init__(self, trainer: Trainer, workers: Workers, journal: Journal) -> None:
        self.trainer, self.workers, self.journal = trainer, workers, journal
        self.steps_done = 0
        self.seconds = 0.0
        """What the fits so far took, in this run or an earlier one: a resumed search reads the same clock."""
        self.unbooked_seconds = 0.0
        """Whoever drives the search adds the time that passes; it goes to the account of the next fit."""

    def results(self, fits: Sequence[Fit]) -> Iterator[tuple[int, Fitted] | None]:
        """Each fit's number and result, with None between them while it waits.

        Few batches are out at once, so a caller that stops asking pauses the workers.
        """
        batches = self._batches(fits)
        waiting: deque[tuple[list[Fit], Any]] = deque()
        number = 0
        while number < len(fits):
            while len(waiting) < BATCHES_FOR_A_WORKER * self.workers.count and (batch := next(batches, None)):
                recalled = [self._recall(fit) for fit in batch]
                waiting.append((batch, recalled if all(recalled) else self.workers.submit(batch)))
            batch, promised = waiting[0]
            if not isinstance(records := promised, list):
                if (results := self.workers.collect(promised)) is None:
                    yield None
                    continue
                records = [(fitted, self.unbooked_seconds / len(batch)) for fitted in results]
                for fit, (fitted, seconds) in zip(batch, records, strict=True):
                    self.journal.record(digest(*fit), np.append(np.hstack(fitted), seconds))
            waiting.popleft()
            self.unbooked_seconds = 0
            for fit, (fitted, seconds) in zip(batch, records, strict=True):
                self.steps_done += fit.steps
                self.seconds += seconds
                yield number, fitted
                number += 1

    def _recall(self, fit: Fit) -> tuple[Fitted, float] | None:
        if (numbers := self.journal.recall(digest(*fit)) if self.journal.is_resuming else None) is None:
            return None
        table = numbers[:-1].reshape(len(fit.functions), -1)
        size = fit.architecture.parameter_count
        return Fitted(table[:, :size], table[:, size:]), float(numbers[-1])

    def _batches(self, fits: Sequence[Fit]) -> Iterator[list[Fit]]:
        """A padded batch's make-up shows in the last bits of its results, so it rests on the fits alone."""
        if self.trainer.device == "cpu":
            sizes = [fit.steps for fit in fits]
            limit = min(STEPS_IN_A_BATCH, sum(sizes) // (4 * BATCHES_FOR_A_WORKER * self.workers.count))
        else:
            sizes = [len(fit.functions) * fit.effort[0][0] for fit in fits]
            # Even a short list is cut, so that one batch is made ready while another is on the device.
            limit = min(STARTS_IN_A_PADDED_BATCH, max(FEWEST_STARTS_IN_A_BATCH, sum(sizes) // DEVICE_THREADS))
            problem = self.trainer.problem
            readings = len(problem.check.inputs) * len(problem.ports.outputs)
            largest = max(fits, key=lambda fit: fit.architecture.hidden).architecture.fully_connected()
            values = STATE_FIELDS * largest.parameter_count + (readings if problem.family else readings // 8)
            limit = min(limit, VALUES_IN_A_PADDED_BATCH // values)
        first, load = 0, 0
        for last, size in enumerate(sizes, 1):
            load += size
            if load >= limit or last == len(fits):
                yield list(fits[first:last])
                first, load = last, 0
