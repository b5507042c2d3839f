"""Who leads a population, and how `auto` keeps it from fitting noise. A judge acts at checkpoints only."""

from typing import Any

import numpy as np

from neurodraw.core.engine.evaluate import outputs
from neurodraw.core.tasks.split import Samples
from neurodraw.core.training.measures import error_of
from neurodraw.core.training.optimisers import marquardt, marquardt_loop, state
from neurodraw.core.training.optimisers.population import Population


class Judge:
    """The lowest objective leads."""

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

    REVIEW_EPOCHS = 10
    CAUTION = 1.5
    """Times MacKay's decay. His is the likeliest for one minimum, and we pick among many."""
    # Decays here are times the sample count.
    FIRST_DECAY = 0.3
    DECAYS_FOR_CLASSES = (0.02, 1.0)
    """Bounded, since the estimate fails where classes are separable and the neurons saturate."""

    def __init__(self, population: Population) -> None:
        super().__init__(population)
        objective = population.objective
        self._count = len(objective.inputs) * (1 if objective.classifies else objective.graph.output_count)
        self._scores: np.ndarray | None = None
        self._reviewed = 0
        # On few samples, a strong decay would flatten the network before it had found the shape.
        first = min(self.FIRST_DECAY, self._count / 1000)
        population.set_number(
            state.L2, (self.DECAYS_FOR_CLASSES[0] if objective.classifies else first) / self._count
        )

    def review(self) -> float | None:
        population, count = self.population, self._count
        if population.epoch < self._reviewed + self.REVIEW_EPOCHS and not population.finished.all():
            return None
        self._reviewed = population.epoch
        graph, classifies = population.objective.graph, population.objective.classifies
        decay, objectives = population.number(state.L2), population.objectives
        squares = (population.parameters[:, graph.trainable & graph.is_weight] ** 2).sum(axis=1) + 1e-12

        # How many parameters the data determine is the slope of log det by log decay.
        gain = population.log_gains(decay)
        determined = (population.log_gains(decay / 1.2) - gain) / np.log(1.2)
        if classifies:
            self._scores = count * objectives + gain / 2
            wanted = np.clip(determined / (2 * squares), *self.DECAYS_FOR_CLASSES) / count
        else:
            self._scores = count / 2 * np.log(objectives + 1e-300) + gain / 2
            wanted = (
                self.CAUTION * determined * population.errors / (np.maximum(count - determined, 1) * squares)
            )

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
