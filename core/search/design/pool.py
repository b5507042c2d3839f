"""The best network found of each size, and the choice among them."""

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

PRICE, PRICE_ON_FEW_ROWS = 1.8e-4, 0.08
"""A parameter must lower the typical miss by this share, plus the second over the number of targets."""
PRICE_OF_DOUBLING = 0.01
"""A small network is worth keeping small, since it can be read."""
PRICE_OF_A_COLUMN = 3
"""In parameters: someone has to measure it."""
PRICE_OF_PICKING = 0.75
"""The best useless column seems useful, so the k-th of d costs this times 1 + ln(d / k) a row."""
CLOSE_SCORES = 0.02
"""That price only decides among scores as close as this."""
CLOSE_ENOUGH = 1e-6
"""Times the constant's error. Misses of a thousandth of the targets' spread are not worth more neurons."""
CLOSE_ENOUGH_FOR_CLASSES = 0.02
LEAST_EVIDENCE: dict[Kind, float] = {"line": 0.6, "constant": 0.8}
"""Standard errors by which the choice must beat these, where they are no larger."""
DRAWN_SLACK, LINE_SLACK = 1.01, 1.05
"""The choice has at most so many times the error of these, however much smaller it is."""
LISTED_STEP, LISTED_GAIN = 1.45, 0.97
"""An entry of the short list is so much larger than the last, with at most so much of its error."""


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
        self._floor = np.zeros(study.rows.targets.shape[1])
        """The error that would be left in an exact copy of the answers."""
        self._doubt, self._row_errors = 0.0, dict[Kind, np.ndarray]()
        self._fixed = self._baselines()

    @property
    def most(self) -> float:
        return self.study.options.max_parameters or math.inf

    @property
    def trust(self) -> float | None:
        """For a student: how much the answers count against the prior. None lets it learn that."""
        rows = self.study.rows
        if rows.loss.is_cross_entropy:
            return 8.0 * max(len(rows), 100)
        return 4 * rows.count / max(self._floor.sum(), 1e-13) if self.verdict else None

    def consult(self, verdict: Verdict) -> None:
        """From now on it is this committee that is to be imitated."""
        self.verdict, self._floor = verdict, verdict.errors.mean(axis=0)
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

    def score(self, design: Design) -> float:
        """The logarithm of the typical miss, with the price of its size."""
        return self._log_miss(float(design.errors.sum())) + self._price_of(design)

    def is_close_enough(self, design: Design) -> bool:
        return self.study.is_exact and design.errors.sum() < self._close_enough()

    def could_gain(self, size: int) -> bool:
        """Whether a network of this size could be chosen, were it a perfect copy."""
        if limit := self.study.options.max_error:
            return not any(
                (d.largest_miss or 0) < limit and d.parameter_count <= size for d in self.frontier()
            )
        hope = self._log_miss(float(self._floor.sum())) + self._price_of_size(size)
        return hope < min(map(self.score, self._every()))

    def frontier(self, within: float = math.inf) -> list[Design]:
        """Those that no smaller one matches, the smallest first. There is always one."""
        found: list[Design] = []
        within = max(within, self._fixed["constant"].parameter_count)
        for design in sorted(
            self._every(), key=lambda design: (design.parameter_count, self.quality(design))
        ):
            if design.parameter_count <= within and (
                not found or self.quality(design) < self.quality(found[-1])
            ):
                found.append(design)
        return found

    def choice(self) -> Design:
        options, frontier, drawn = self.study.options, self.frontier(self.most), self.baseline("drawn")
        if options.max_error:
            kept = (design for design in frontier if (design.largest_miss or 0) < options.max_error)
            return next(kept, frontier[-1] if self.study.formula else min(frontier, key=self._without_noise))
        allowed = [design for design in self._every() if design.parameter_count <= self.most]
        slack, yardstick = (DRAWN_SLACK, drawn) if drawn else (LINE_SLACK, self._fixed["line"])
        bound = slack * self.quality(yardstick) + self._close_enough() / 100
        allowed = [design for design in allowed if self.quality(design) <= bound] or frontier[-1:]
        # Within a size that was asked for, only a real gain counts against more parameters.
        scores = {
            d: self._score_within_a_size(d) if options.max_parameters else self.score(d) for d in allowed
        }
        close = [design for design, score in scores.items() if score <= min(scores.values()) + CLOSE_SCORES]
        best = min(close, key=lambda design: scores[design] + self._luck_of_picking(design))
        if drawn and not options.max_parameters:
            # To be small is the aim, so any that is better by a standard error will do.
            safe = [d for d in allowed if self.quality(d) <= (1 - drawn.relative_doubt) * self.quality(drawn)]
            return min(best, *safe, key=lambda design: design.parameter_count) if safe else best
        if self.verdict and not drawn:
            for kind, least in LEAST_EVIDENCE.items():
                simple = self._fixed[kind]
                if (
                    simple.parameter_count <= best.parameter_count
                    and self.lead(best, simple).evidence < least
                ):
                    best = simple
        return best

    def short_list(self) -> list[Design]:
        choice = self.choice()
        marked = {
            choice,
            *(d for d in self._fixed.values() if d.parameter_count <= self.most or d.kind == "drawn"),
        }
        listed, frontier = list(marked), self.frontier(self.most)
        last = frontier[0]
        for design in frontier:
            size = design.parameter_count
            crowds = 1 / 1.2 < size / choice.parameter_count < 1.2
            if design in marked:
                last = design
            elif (
                not crowds
                and size >= LISTED_STEP * last.parameter_count + 1
                and self.quality(design) < LISTED_GAIN * self.quality(last)
            ):
                listed.append(last := design)
        return sorted(listed, key=lambda design: (design.parameter_count, design.kind))

    def lead(self, design: Design, other: Design) -> Lead:
        """A student's errors are taken to vary from row to row as its committee's do."""
        if not self.verdict:
            return Lead(float(other.errors.sum() - design.errors.sum()), 0.0)
        moved = self.verdict.errors - self._floor
        own, others = (self._row_errors.get(d.kind, moved + d.errors) for d in (design, other))
        gain = float((others - own).sum() / len(own))
        # Folds share their training rows, which doubles the variance; and a fit or two may just be lucky.
        scatter = 2**0.5 * _standard_error(others - own, self.verdict.blocks)
        return Lead(gain, math.hypot(scatter, 2 * others.sum() / len(own) ** 2))

    def _every(self) -> list[Design]:
        return [*self._fixed.values(), *self._best.values()]

    def _without_noise(self, design: Design) -> float:
        """Schwarz's criterion, doubled since the wiring was chosen too."""
        count = self.study.rows.count
        return self._log_miss(float(design.errors.sum())) + design.parameter_count * math.log(count) / count

    def _price_of_size(self, size: int) -> float:
        each = 20 * PRICE if self.study.is_exact else PRICE + PRICE_ON_FEW_ROWS / self.study.rows.count
        return each * size + PRICE_OF_DOUBLING * math.log2(max(size, 1))

    def _price_of(self, design: Design) -> float:
        columns = PRICE_OF_A_COLUMN * len(design.inputs) * self.study.is_table
        return self._price_of_size(design.parameter_count) + PRICE * columns

    def _luck_of_picking(self, design: Design) -> float:
        study, used = self.study, len(design.inputs)
        picking = used * (1 + math.log(len(study.prepared.feature_names))) - math.lgamma(used + 1)
        return 0 if study.is_exact else PRICE_OF_PICKING * picking / study.rows.count

    def _score_within_a_size(self, design: Design) -> float:
        return math.log(design.errors.sum() + 1e-300) / 2 + self._price_of(design) / 2

    def _log_miss(self, error: float) -> float:
        enough = self._close_enough()
        return math.log(max(error, enough) if self.study.is_exact else error + enough) / 2

    def _close_enough(self) -> float:
        if self.study.loss.classifies:
            return CLOSE_ENOUGH_FOR_CLASSES
        return CLOSE_ENOUGH * float(self._fixed["constant"].errors.sum()) + 1e-20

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
        errors = self._floor + np.maximum(self._check.excess(network), 0)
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
