"""Our annealer: rounds of cooling, each twice as long as the last and ending in a gradient polish."""

import msgspec
import numpy as np

from neurodraw.core.engine.objective import Objective
from neurodraw.core.engine.reference import NUMPY
from neurodraw.core.training.optimisers.annealing import Chain
from neurodraw.core.training.optimisers.population import Members, Population
from neurodraw.core.training.optimisers.state import Status
from neurodraw.core.training.settings import Settings

FIRST_ROUND = 250
POLISH_EPOCHS = 100
MOST_PARAMETERS_TO_POLISH = 300


class PolishedPopulation(Population):
    """Polished results are kept beside the chains, which go on from their own, less brittle, states."""

    def __init__(self, objective: Objective, starts: np.ndarray, settings: Settings, device: str) -> None:
        super().__init__(objective, starts, settings, device)
        self._polished = np.array(starts, float)
        self._polished_errors = np.full(len(starts), np.inf)
        self._polished_objectives = np.full(len(starts), np.inf)
        self._polish_evaluations = 0
        self._begin_round()

    @property
    def parameters(self) -> np.ndarray:
        return np.where(self._polish_wins()[:, None], self._polished, super().parameters)

    @property
    def errors(self) -> np.ndarray:
        return np.where(self._polish_wins(), self._polished_errors, super().errors)

    @property
    def objectives(self) -> np.ndarray:
        return np.minimum(self._polished_objectives, super().objectives)

    @property
    def evaluations(self) -> int:
        return super().evaluations + self._polish_evaluations

    def advance(self, epochs: int) -> None:
        end = self.epoch + epochs
        while self.epoch < end:
            round_end = sum(self._round)
            super().advance(min(end, round_end) - self.epoch)
            if self.epoch == round_end:
                self._polish()
                self._begin_round()

    def keep(self, members: Members) -> None:
        super().keep(members)
        self._polished, self._polished_errors = self._polished[members], self._polished_errors[members]
        self._polished_objectives = self._polished_objectives[members]

    def _polish_wins(self) -> np.ndarray:
        return self._polished_objectives < super().objectives

    def _begin_round(self) -> None:
        length, left = max(self.epoch, FIRST_ROUND), (self.settings.epochs or 0) - self.epoch
        if 0 < left < 1.5 * length:
            length = left  # The last round cools fully before the run ends.
        self._round = (int(self.epoch), int(length))

    def _polish(self) -> None:
        graph = self.objective.graph
        if graph.parameter_count > MOST_PARAMETERS_TO_POLISH or self.finished.all():
            return
        # Behind a step the gradient is zero, so the polish moves just the parameters that have one.
        settings = msgspec.structs.replace(self.settings, method="lm", precision="float64")
        chains = self.state()
        assert isinstance(chains, Chain)
        polish = Population(
            self.objective, self._with_every_fixed_bit(np.asarray(chains.current)), settings, self.device
        )
        polish.advance(POLISH_EPOCHS if graph.has_gradient else POLISH_EPOCHS // 10)
        self._polish_evaluations += polish.evaluations
        better = (polish.objectives < self._polished_objectives) & ~self.finished
        self._polished[better] = polish.parameters[better]
        self._polished_errors[better] = polish.errors[better]
        self._polished_objectives[better] = polish.objectives[better]
        reached = better & (polish.statuses == Status.BELOW_TOLERANCE)
        self._state.finish(NUMPY, reached, Status.BELOW_TOLERANCE)
