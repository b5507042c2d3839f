"""The guard under Levenberg–Marquardt: weight decay set by the evidence, checked on rows left out."""

from typing import NamedTuple

import numpy as np

from neurodraw.core.engine.objective import Objective
from neurodraw.core.tasks.split import Units
from neurodraw.core.training.auto.fold_rankings import BestDecay
from neurodraw.core.training.auto.guarded import NO_PATTERN, GuardedStrategy
from neurodraw.core.training.auto.left_out import (
    has_missed_a_pattern,
    left_out_error,
    left_out_error_of_a_constant,
)
from neurodraw.core.training.auto_rules import is_two_valued
from neurodraw.core.training.optimisers.population import Population
from neurodraw.core.training.optimisers.state import Status
from neurodraw.core.training.progress import Choice
from neurodraw.core.training.ranking import Ranking

GENTLE, STEEP = 0.5, 2.0
"""Of random starts. Measured data seldom has sharp features."""
ROWS_THAT_NEIGHBOURS_NEED = 100
"""Fewer may lie too far apart to show a missed pattern, and a second attempt costs little."""
FULLY_USED = 0.75
"""Where the data determine this share of the parameters, the network's size limits it, not the decay."""
LEANING, SLIGHT_LEANING = 1.2, 0.002
"""A fit leans on related rows if leaving them out too multiplies its error by the first,
and adds the second as a share of a constant's."""
REHEARSALS, DECAYS, REHEARSED_EPOCHS = 5, 8, 50
CLEARLY_BETTER = 1.1
CLOSE_FIT_DECAY = 0.001
"""Times the sample count."""


class ByEvidence(Ranking):
    """MacKay's evidence framework: each member's weight decay follows its residual and the number of
    parameters that the data determine, and the member that makes the data likeliest leads."""

    REVIEW_EPOCHS = 10
    BOLD_EPOCHS = 60
    CAUTION = 1.5
    """Times MacKay's decay. His is the likeliest for one minimum, and we pick among many."""
    LEAST_DECAY = 1e-14
    # Decays below are times the sample count.
    FIRST_DECAY = 0.3
    BOLD_DECAY = 1e-5
    DECAYS_FOR_CLASSES = (0.02, 1.0)
    """Bounded, since the estimate fails where classes are separable and the neurons saturate."""

    def __init__(self, population: Population, bold: bool = False) -> None:
        """A bold population finds its shape first, with next to no decay."""
        super().__init__(population)
        objective = population.objective
        self._nats = _nats_for_labels(objective)
        self._count = len(objective.inputs) * (self._nats or objective.graph.output_count)
        self._scores: np.ndarray | None = None
        self._reviewed = self.BOLD_EPOCHS - self.REVIEW_EPOCHS if bold else 0
        self._largest_change = 1e6 if bold else 10.0
        # On few samples, a strong decay would flatten the network before it had found the shape.
        first = self.DECAYS_FOR_CLASSES[0] if self._nats else min(self.FIRST_DECAY, self._count / 1000)
        decays = np.full(len(population), self.BOLD_DECAY if bold else first)
        if not self._nats:
            # The drawn network may be trained already, and then starts with the decay that its fit suggests.
            suggested = objective.graph.parameter_count * population.errors[0] / self._squares()[0]
            decays[0] = np.clip(suggested, self.LEAST_DECAY * self._count, decays[0])
        population.decays = decays / self._count

    def follow(self, population: Population) -> None:
        self._reviewed -= self.population.epoch
        super().follow(population)

    def review(self) -> float | None:
        population, count = self.population, self._count
        if population.epoch < self._reviewed + self.REVIEW_EPOCHS and not population.finished.all():
            return None
        self._reviewed = population.epoch
        decay, objectives = population.decays, population.objectives
        squares = self._squares()
        gain, determined = _weigh(population)
        if self._nats:
            self._scores = count * objectives + gain / 2
            wanted = np.clip(determined / (2 * squares), *self.DECAYS_FOR_CLASSES) / count
        else:
            self._scores = count / 2 * np.log(objectives + 1e-300) + gain / 2
            wanted = (
                self.CAUTION * determined * population.errors / (np.maximum(count - determined, 1) * squares)
            )

        wanted = np.clip(np.clip(wanted, decay / 10, decay * self._largest_change), self.LEAST_DECAY, 1)
        self._largest_change = 10.0
        changed = (np.abs(np.log(wanted / decay)) > 0.05) & (population.statuses != Status.DIVERGED)
        population.decays = np.where(changed, wanted, decay)
        population.wake(changed & (population.statuses == Status.CONVERGED))
        return float(self._scores.min())

    def _squares(self) -> np.ndarray:
        graph = self.population.objective.graph
        return (self.population.parameters[:, graph.trainable & graph.is_weight] ** 2).sum(axis=1) + 1e-12

    def leader(self) -> int:
        return super().leader() if self._scores is None else int(self._scores.argmin())

    def decay(self) -> float:
        return float(self.population.decays[self.leader()])


def _weigh(population: Population) -> tuple[np.ndarray, np.ndarray]:
    """For each member, log det of what the data tell about it, and how many parameters they determine:
    the slope of that by log decay."""
    gain = population.log_gains(population.decays)
    return gain, (population.log_gains(population.decays / 1.2) - gain) / np.log(1.2)


def _nats_for_labels(objective: Objective) -> float | None:
    """The cross-entropy that an error of 1 stands for. None for measurements, whose residual is their noise.

    Labels have no such residual: outputs that saturate can bring it to zero, however noisy they are.
    """
    loss = objective.loss
    if loss.is_cross_entropy:
        return 1.0
    if not is_two_valued(objective.targets) or (objective.graph.linear_outputs and not loss.classifies):
        return None
    return (1 if loss.softmax else 2) * loss.divisor / (float(np.ptp(objective.targets)) or 1) ** 2


class Candidate(NamedTuple):
    parameters: np.ndarray
    decay: float
    left_out_error: float


class EvidenceStrategy(GuardedStrategy):
    """A cautious attempt, then a bold one if that may have missed something. The result is whichever of them,
    or of the average answer, predicts left-out rows best.

    Where both find nothing, though a row's neighbours predict it, a last attempt fits the rows closely:
    tight spirals turn too sharply for one step to tell what leaving a row out would do.

    The evidence takes rows to be independent. Where they come in groups or in time, it mistakes what they
    share for a pattern. So a fit that leans on related rows is rehearsed without them, beside fits
    with stronger decays.
    """

    _last_call: float
    """An attempt that leans on related rows ends at this epoch, which leaves some for the rehearsals."""

    def has_stalled(self) -> bool:
        if isinstance(self.ranking, BestDecay):
            return self.population.epoch >= REHEARSED_EPOCHS
        epochs = self.earlier_epochs + self.population.epoch
        if self._samples.units and epochs > self._last_call and not self._fits_closely:
            self._last_call = np.inf
            if self._leans_on_related_rows(self._best()):
                return True
        return super().has_stalled()

    def choice(self) -> Choice:
        return Choice("evidence", self.ranking.decay(), self._wild_rows)

    def result(self, is_complete: bool) -> tuple[np.ndarray, Choice | None]:
        if self._fits_closely or not (is_complete or self.earlier_epochs):
            return super().result(is_complete)
        best = self._best()
        no_better = best.left_out_error > 0.99 * self._error_of_a_constant()
        if is_complete and no_better and (constant := self._constant(best.parameters)) is not None:
            return constant, Choice("average", wild_rows=self._wild_rows)
        return best.parameters, Choice("evidence", best.decay, self._wild_rows)

    def _begin(self) -> None:
        self._candidates: dict[int, Candidate] = {}
        """By the epoch at which each attempt ended."""
        self._was_bold = self._fits_closely = False
        self._last_call = max(self.plan.settings.epochs - 4 * REHEARSED_EPOCHS, REHEARSED_EPOCHS)
        self.ranking = ByEvidence(self._populate(self._samples, self._starts(self._samples, GENTLE)))

    def _try_again(self) -> bool:
        if self._fits_closely:
            return False
        best, samples, objective = self._best(), self._samples, self.population.objective
        was_rehearsed = isinstance(self.ranking, BestDecay)
        has_time = self.earlier_epochs + self.population.epoch + REHEARSED_EPOCHS <= self.plan.settings.epochs
        if samples.units and has_time and not was_rehearsed and self._leans_on_related_rows(best):
            self._rehearse_decays(best.decay, samples.units)
            return True
        unexplained = best.left_out_error / (self._error_of_a_constant() or np.inf)
        # Labels skip the bold attempt, which seldom helps them.
        if unexplained > NO_PATTERN and (self._was_bold or was_rehearsed or is_two_valued(samples.targets)):
            self._fits_closely = self._is_a_sketch or has_missed_a_pattern(objective, units=samples.units)
        if self._fits_closely:
            decay = 0.0 if self._is_a_sketch else CLOSE_FIT_DECAY / len(samples)
            self.ranking = Ranking(self._populate(samples, self._starts(samples), decay))
            return True
        if self._was_bold or was_rehearsed or not self._may_be_too_cautious(best):
            return False
        self._was_bold = True
        self.ranking = ByEvidence(self._populate(samples, self._starts(samples, STEEP)), bold=True)
        return True

    def _leans_on_related_rows(self, best: Candidate) -> bool:
        by_rows = left_out_error(self.population.objective, best.parameters, best.decay)
        return best.left_out_error > LEANING * by_rows + SLIGHT_LEANING * self._error_of_a_constant()

    def _rehearse_decays(self, least: float, units: Units) -> None:
        # The first start may be the drawn network, which may know every row.
        starts = np.tile(self._starts(self._samples, GENTLE)[-1], (DECAYS, 1))
        parts = units.folds(REHEARSALS)
        folds = [self._rehearsed(parts == part, starts) for part in np.unique(parts)]
        decays = np.append(least, np.geomspace(max(3 * least, 1e-3), 0.5, DECAYS - 1))
        self.ranking = BestDecay(self._populate(self._samples, starts), folds, decays)

    def _may_be_too_cautious(self, best: Candidate) -> bool:
        if len(self._samples) < ROWS_THAT_NEIGHBOURS_NEED:
            return True
        determined = _weigh(self.population)[1][self.ranking.leader()]
        return bool(determined < FULLY_USED * self.graph.trainable.sum()) and has_missed_a_pattern(
            self.population.objective, best.parameters
        )

    def _best(self) -> Candidate:
        ranking, epoch = self.ranking, self.earlier_epochs + self.population.epoch
        if epoch not in self._candidates and not isinstance(ranking, BestDecay):
            parameters, decay = ranking.parameters(), ranking.decay()
            error = left_out_error(self.population.objective, parameters, decay, self._samples.units)
            self._candidates[epoch] = Candidate(parameters, decay, error)
        best = min(self._candidates.values(), key=lambda candidate: candidate.left_out_error)
        if not isinstance(ranking, BestDecay):
            return best
        # A rehearsal overrules the one step, which remembers the rows that it leaves out.
        if ranking.errors.min() < ranking.errors[0] / CLEARLY_BETTER:
            return Candidate(ranking.parameters(), ranking.decay(), ranking.errors.min())
        return best._replace(left_out_error=ranking.errors[0])

    def _error_of_a_constant(self) -> float:
        if isinstance(self.ranking, BestDecay):
            return self.ranking.error_of_a_constant()
        return left_out_error_of_a_constant(self.population.objective, self._samples.units)
