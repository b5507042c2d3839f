"""Who leads a population, and how `auto` keeps it from fitting noise. A judge acts at checkpoints only."""

from typing import Any

import numpy as np

from neurodraw.core.engine.evaluate import outputs
from neurodraw.core.tasks.split import Samples
from neurodraw.core.training import marquardt, marquardt_loop, state
from neurodraw.core.training.measures import error_of
from neurodraw.core.training.population import Population


class Judge:
    """The lowest objective leads."""

    patience = 100
    """Epochs without progress, at the least, after which a run has converged."""

    def __init__(self, population: Population) -> None:
        self.population = population

    def review(self) -> float | None:
        """The leader's score, on a scale where a fall of 1 is worth waiting for; None if not judged now."""
        return float(100 * np.log(self.population.objectives.min() + 1e-300))

    def leader(self) -> int:
        return int(self.population.objectives.argmin())

    def parameters(self) -> np.ndarray:
        return self.population.parameters[self.leader()]


class EvidenceJudge(Judge):
    """MacKay's evidence framework: each member's weight decay follows its residual and the number of
    parameters that the data determine, and the member that makes the data likeliest leads."""

    patience = 50
    FIRST_DECAY = 0.01
    """Times the sample count. Weak, for a strong decay on a poor first fit would flatten the network."""
    MOST_DECAY_FOR_CLASSES = 0.02
    REVIEW_EPOCHS = 10

    def __init__(self, population: Population) -> None:
        super().__init__(population)
        objective = population.objective
        self._count = len(objective.inputs) * (1 if objective.classifies else objective.graph.output_count)
        self._scores: np.ndarray | None = None
        self._reviewed = 0
        population.set_number(state.L2, self.FIRST_DECAY / self._count / 100)

    def review(self) -> float | None:
        population, count = self.population, self._count
        if population.epoch < self._reviewed + self.REVIEW_EPOCHS and not population.finished.all():
            return None
        self._reviewed = population.epoch
        graph, classifies = population.objective.graph, population.objective.classifies
        decay, errors = population.number(state.L2), population.errors
        free = graph.trainable
        squares = (population.parameters[:, free & graph.is_weight] ** 2).sum(axis=1) + 1e-12

        curvatures = np.nan_to_num(population.curvatures()[:, free][:, :, free], posinf=0)
        gains = np.maximum(np.linalg.eigvalsh(curvatures, "U"), 0) / decay[:, None]
        determined = (gains / (1 + gains)).sum(axis=1)
        fit = (
            count * population.objectives
            if classifies
            else count / 2 * np.log(population.objectives + 1e-300)
        )
        self._scores = fit + np.log1p(gains).sum(axis=1) / 2

        if classifies:
            wanted = np.minimum(determined / (2 * squares), self.MOST_DECAY_FOR_CLASSES) / count
        else:
            wanted = determined * errors / (np.maximum(count - determined, 1) * squares)
        wanted = np.clip(np.clip(wanted, decay / 10, decay * 10), 1e-20, 1)
        changed = (np.abs(np.log(wanted / decay)) > 0.05) & (population.statuses != state.DIVERGED)
        population.set_number(state.L2, np.where(changed, wanted, decay))
        self._wake(changed & (population.statuses == state.CONVERGED))
        return float(self._scores.min())

    def leader(self) -> int:
        return super().leader() if self._scores is None else int(self._scores.argmin())

    def _wake(self, members: np.ndarray) -> None:
        population = self.population
        damping = population.number(marquardt_loop.DAMPING)
        population.set_number(marquardt_loop.DAMPING, np.where(members, marquardt.FIRST_DAMPING, damping))
        population.set_number(state.STATUS, np.where(members, state.RUNNING, population.statuses))


class ValidationJudge(Judge):
    """Early stopping: the result is the state that did best on rows kept out of the fit."""

    patience = 20

    def __init__(self, population: Population, validation: Samples) -> None:
        super().__init__(population)
        self._validation = validation
        self._best: tuple[float, Any] = (np.inf, None)

    def review(self) -> float | None:
        objective, candidate = self.population.objective, super().parameters()
        answers = outputs(objective.graph, candidate, self._validation.inputs)
        error = error_of(answers, self._validation.targets, objective.classifies)
        if error < self._best[0]:
            self._best = error, candidate
        return float(100 * np.log(self._best[0] + 1e-300))

    def parameters(self) -> np.ndarray:
        return super().parameters() if self._best[1] is None else self._best[1]
