"""How a run spends its epochs: the population that it starts, and what it does when that stalls."""

import numpy as np
from msgspec.structs import replace

from neurodraw.core.engine.devices import leave_device
from neurodraw.core.engine.graph import Graph
from neurodraw.core.messages import InputError
from neurodraw.core.network.model import Network
from neurodraw.core.tasks.split import Samples, Split
from neurodraw.core.tasks.wild_cells import wild_rows
from neurodraw.core.training.inner_task import inner_task
from neurodraw.core.training.optimisers.methods import METHODS
from neurodraw.core.training.optimisers.population import Population
from neurodraw.core.training.optimisers.start import start_population
from neurodraw.core.training.plan import TrainingPlan
from neurodraw.core.training.plateau import Plateau
from neurodraw.core.training.progress import Choice
from neurodraw.core.training.ranking import Ranking
from neurodraw.core.training.settings import Settings
from neurodraw.core.training.starts import initial_parameters, random_starts

DEFAULT_TOLERANCE = 1e-10
"""Times the targets' variance."""
DEFAULT_TOLERANCE_FOR_CLASSES = 1e-4
MARGIN_DECAY = 0.01
"""Times the sample count: enough to put the border between separable classes midway."""
LARGEST_IN_FLOAT32 = 1e3
"""Weights or data beyond this usually cancel each other, which takes float64."""
RATE_CUTS = 3


class Strategy:
    """One attempt, led by its lowest objective. `auto`'s guards against noise may make a second."""

    ranking: Ranking

    def __init__(self, network: Network, graph: Graph, split: Split, plan: TrainingPlan) -> None:
        self.graph, self.plan, self._split = graph, plan, split
        self.method = method = METHODS[plan.settings.method]
        self.drawn = initial_parameters(network, plan.asked.seed, plan.asked.init)
        self._has_weights = any(value is not None for value in network.parameters)
        self._rng = np.random.default_rng([plan.asked.seed, 1])
        by_the_book = method.family.in_batches and not plan.is_auto
        self._inner = inner_task(
            graph,
            split.train,
            split.classifies,
            plan.asked,
            as_drawn=method.as_published,
            as_drawn_if_usable=by_the_book,
        )
        # Textbook methods are left to their plateaus, which are worth seeing.
        self._ends_on_a_plateau = not (method.as_published or by_the_book) and plan.asked.tolerance != 0
        self.device = plan.device
        self.earlier_epochs = self.earlier_evaluations = 0
        """Of the attempts before this one."""
        self._begin()

    @property
    def population(self) -> Population:
        return self.ranking.population

    @property
    def error_unit(self) -> float:
        """What an error of 1 in the population is in the user's units, at the most."""
        if self._inner.whole.loss.is_cross_entropy:
            return 1.0
        return self._inner.conditioning.error_unit(float(self._split.output_scale.max()))

    def review(self) -> None:
        """Call at each checkpoint."""
        self._plateau.record(self.population.epoch, self.ranking.review())

    def advance(self, epochs: int) -> None:
        self.population.advance(epochs)
        if self.device != "cpu":
            self._saved = self.population.parameters

    def move_to_cpu(self, error: Exception) -> None:
        """After this failure of the device, go on from the last weights that it gave."""
        leave_device(self.device, error)
        self.device, old = "cpu", self.population
        new = self._populate(
            Samples(old.objective.inputs, old.objective.targets), self._saved, old.objective.l2
        )
        new.decays = old.decays
        self.ranking.follow(new)

    def has_stalled(self) -> bool:
        population = self.population
        return bool(population.finished.all()) or (
            self._ends_on_a_plateau and self._plateau.is_reached(population.epoch)
        )

    def go_on(self) -> bool:
        """Answer a stall with a smaller rate, or with another attempt. False if nothing is left to try."""
        population = self.population
        if not self._cuts_left or population.finished.all():
            return self._try_again()
        self.ranking.cut_rate(3)
        self._cuts_left -= 1
        self._plateau.wait_again(population.epoch)
        return True

    def choice(self) -> Choice | None:
        """What `auto` has chosen so far."""
        return Choice(self.plan.guard, self.ranking.decay()) if self.plan.guard else None

    def result(self, is_complete: bool) -> tuple[np.ndarray, Choice | None]:
        """The inner parameters to keep. A run that the user has cut short is not complete."""
        return self.ranking.parameters(), self.choice()

    def to_drawn(self, member: np.ndarray) -> np.ndarray:
        return np.where(self.graph.trainable, self._inner.conditioning.to_drawn(member), self.drawn)

    def _begin(self) -> None:
        samples = self._inner.samples
        decay = MARGIN_DECAY / len(samples) if self.plan.guard == "margin" else 0.0
        self.ranking = Ranking(self._populate(samples, self._starts(samples), decay))

    def _try_again(self) -> bool:
        return False

    def _populate(self, samples: Samples, starts: np.ndarray, decay: float = 0.0) -> Population:
        """Begin an attempt."""
        if hasattr(self, "ranking"):
            self.earlier_epochs += self.population.epoch
            self.earlier_evaluations += self.population.evaluations
        plan, family = self.plan, self.method.family
        self._plateau = Plateau(
            max(3, family.patience * plan.settings.batch_size(len(samples)) // len(samples))
        )
        self._cuts_left = RATE_CUTS if family.in_batches and plan.asked.rate is None else 0
        settings = self._inner_settings(starts, samples)
        objective, self._saved = self._inner.objective(samples, decay), starts
        try:
            return start_population(objective, starts, settings, self.device)
        except InputError:
            raise
        except Exception as error:
            leave_device(self.device, error)
            self.device = "cpu"
            return start_population(objective, starts, settings, self.device)

    def _starts(self, samples: Samples, steepness: float = 1.0) -> np.ndarray:
        """The first is the network as drawn, unless it has no weights and plain ones would not do."""
        graph, count, conditioning = self.graph, self.plan.settings.restarts, self._inner.conditioning
        first = conditioning.to_inner(self.drawn)
        usable = self._has_weights or self.plan.asked.init is not None or not conditioning.is_needed
        if count == 1 and usable:
            return first[None]
        wild = wild_rows(samples.inputs)
        inputs = samples.inputs[~wild] if wild.any() else samples.inputs
        frozen = np.where(graph.trainable, np.nan, first)
        others = random_starts(graph, inputs, count - usable, self._rng, frozen, steepness)
        return np.vstack([first, others]) if usable else others

    def _default_tolerance(self) -> float | None:
        if self._split.classifies or self._inner.whole.loss.is_cross_entropy:
            return DEFAULT_TOLERANCE if self.plan.guard == "exact" else DEFAULT_TOLERANCE_FOR_CLASSES
        return DEFAULT_TOLERANCE * (float(self._inner.samples.targets.var(axis=0).mean()) or 1)

    def _inner_settings(self, starts: np.ndarray, samples: Samples) -> Settings:
        asked = self.plan.asked
        tolerance = (
            self._default_tolerance() if asked.tolerance is None else asked.tolerance / self.error_unit
        )
        epochs = self.plan.settings.epochs - self.earlier_epochs
        settings = replace(self.plan.settings, tolerance=tolerance, epochs=epochs)
        largest = max(max(array.max(), -array.min()) for array in (starts, samples.inputs, samples.targets))
        if asked.precision is None and largest > LARGEST_IN_FLOAT32:
            return replace(settings, precision="float64")
        return settings
