"""The best network found of each size, with the error to expect of it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from neurodraw.core.search.design.committee import BLOCKS_OF_TIME, Verdict
from neurodraw.core.search.design.examples import Examples
from neurodraw.core.search.design.front import Design, Kind
from neurodraw.core.search.design.largest_miss import largest_miss
from neurodraw.core.search.design.sparse import SparseNetwork
from neurodraw.core.search.design.study import Study
from neurodraw.core.tasks.holdout import units_of
from neurodraw.core.tasks.split import Units


@dataclass(frozen=True)
class Lead:
    """How much lower one error is than another."""

    gain: float
    doubt: float
    """The standard error of that, from the two errors row by row."""

    @property
    def evidence(self) -> float:
        return self.gain / self.doubt if self.doubt else math.copysign(math.inf, self.gain or -1)


class Pool:
    def __init__(self, study: Study, lines: list[SparseNetwork]) -> None:
        """`lines` are the constant and the straight lines, fitted on all the rows."""
        self.study, self._lines = study, lines
        self.lessons, self._check = study.lessons
        self.verdict: Verdict | None = None
        self.count = 0
        self._best: dict[tuple[int, int], Design] = {}
        """By the numbers of parameters and of columns."""
        self.floor = np.zeros(study.rows.targets.shape[1])
        """The error that would be left in an exact copy of the answers."""
        self._doubt, self._row_errors = 0.0, dict[Kind, np.ndarray]()
        self._fixed = self._baselines()

    @property
    def designs(self) -> list[Design]:
        return [*self._fixed.values(), *self._best.values()]

    @property
    def most(self) -> float:
        return self.study.options.max_parameters or math.inf

    @property
    def trust(self) -> float | None:
        """For a student: how much the answers count against the prior. None lets it learn that."""
        rows = self.study.rows
        if rows.loss.is_cross_entropy:
            return 8.0 * max(len(rows), 100)
        return 4 * rows.count / max(self.floor.sum(), 1e-13) if self.verdict else None

    def consult(self, verdict: Verdict) -> None:
        """From now on it is this committee that is to be imitated."""
        self.verdict, self.floor = verdict, verdict.errors.mean(axis=0)
        self.lessons, self._check = (
            replace(each, targets=verdict.answers(each)) for each in self.study.lessons
        )
        self._doubt, self._fixed = _relative_doubt(verdict.errors, verdict.blocks), self._baselines()
        former, self._best = self.frontier(), {}
        self.offer(design.sparse for design in former if design.kind == "network")

    def offer(self, networks: Iterable[SparseNetwork]) -> None:
        for network in networks:
            if network.hidden or network.parameters[: network.synapses].any():
                design = self._judged("network", network)
                rival = self._best.get(_shape(design))
                if self.quality(design) < (self.quality(rival) if rival else math.inf):
                    self._best[_shape(design)] = design

    def replace_all(self, designs: list[Design]) -> None:
        """A baseline that is too large to be listed stays, as the yardstick."""
        self._fixed |= {design.kind: design for design in designs if design.kind != "network"}
        self._best = {_shape(design): design for design in designs if design.kind == "network"}

    def baseline(self, kind: Kind) -> Design | None:
        return self._fixed.get(kind)

    def quality(self, design: Design) -> float:
        """The less the better, whatever the size."""
        return float(design.errors.sum()) if design.largest_miss is None else design.largest_miss

    def frontier(self, within: float = math.inf) -> list[Design]:
        """Those that no smaller one matches, the smallest first. There is always one."""
        found: list[Design] = []
        within = max(within, self._fixed["constant"].parameter_count)
        for design in sorted(self.designs, key=lambda design: (design.parameter_count, self.quality(design))):
            if design.parameter_count <= within and (
                not found or self.quality(design) < self.quality(found[-1])
            ):
                found.append(design)
        return found

    def lead(self, design: Design, other: Design) -> Lead:
        """A student's errors are taken to vary from row to row as its committee's do."""
        if not self.verdict:
            return Lead(float(other.errors.sum() - design.errors.sum()), 0.0)
        moved = self.verdict.errors - self.floor
        own, others = (self._row_errors.get(d.kind, moved + d.errors) for d in (design, other))
        gain = float((others - own).sum() / len(own))
        # Folds share their training rows, which doubles the variance; and a fit or two may just be lucky.
        scatter = 2**0.5 * _standard_error(others - own, self.verdict.blocks)
        return Lead(gain, math.hypot(scatter, 2 * others.sum() / len(own) ** 2))

    def _baselines(self) -> dict[Kind, Design]:
        found: dict[Kind, Design] = {}
        if self.verdict:
            stages, rows = self.verdict.line_errors, self.study.rows
            best = 1 + int(stages[1:].sum(axis=(1, 2)).argmin())
            self._row_errors = {"constant": stages[0], "line": stages[best]}
            for (kind, errors), network in zip(
                self._row_errors.items(), (self._lines[0], self._lines[best]), strict=True
            ):
                # The rows held out so far may be easier than the rest, which a line's own errors show.
                fitted = rows.errors(rows.answers(network))
                ratio = (fitted.mean(axis=0) + 1e-300) / (fitted[self.verdict.judged].mean(axis=0) + 1e-300)
                doubt = _relative_doubt(errors, self.verdict.blocks)
                found[kind] = Design(kind, network, errors.mean(axis=0) * ratio, self.study, doubt)
        else:
            found = {
                "constant": self._judged("constant", self._lines[0]),
                "line": self._judged("line", self._lines[-1]),
            }
        if self.study.start:
            del found["line"]  # Its synapses need not be among the drawn ones.
            found["drawn"] = self._judged("drawn", self.study.start)
        return found

    def _judged(self, kind: Kind, network: SparseNetwork) -> Design:
        """A student misses by its committee's miss plus its own miss of that, and the two are unrelated."""
        errors = self.floor + np.maximum(self._check.excess(network), 0)
        if self.verdict:  # New rows are not missed by less than those that were learnt.
            errors = np.maximum(errors, self.study.rows.excess(network))
        miss = largest_miss(self.study, network, self._check) if self.study.options.max_error else None
        return Design(kind, network, errors, self.study, self._doubt, miss)


def _shape(design: Design) -> tuple[int, int]:
    return design.parameter_count, len(design.inputs)


def _standard_error(errors: np.ndarray, blocks: np.ndarray) -> float:
    """Of the mean over rows of [row, output] errors. Only the blocks are independent."""
    rows = errors.sum(axis=1)
    sums = np.bincount(blocks, rows - rows.mean())
    return float((sums @ sums * len(sums) / max(1, len(sums) - 1)) ** 0.5 / len(rows))


def _relative_doubt(errors: np.ndarray, blocks: np.ndarray) -> float:
    return _standard_error(errors, blocks) * len(errors) / (float(errors.sum()) or 1)


def on_all_rows(design: Design, network: SparseNetwork, rows: Examples) -> Design:
    """Judged on the very many rows that it was fitted to, with Akaike's allowance for that."""
    errors = rows.errors(rows.answers(network))
    miss = largest_miss(design.study, network, rows) if design.study.options.max_error else None
    expected = errors.mean(axis=0) * (1 + 2 * network.size / rows.count)
    study = design.study
    units = units_of(study.prepared.data, study.training_places) or Units(np.arange(len(rows)))
    doubt = _relative_doubt(errors, units.folds(BLOCKS_OF_TIME if units.in_time else len(rows)))
    return Design(design.kind, network, expected, study, doubt, miss)
