"""Starting a population of the kind that its method needs."""

import numpy as np

from neurodraw.core.engine.objective import Objective
from neurodraw.core.training.optimisers.methods import method_named, with_defaults
from neurodraw.core.training.optimisers.polishing import PolishedPopulation
from neurodraw.core.training.optimisers.population import Population
from neurodraw.core.training.settings import Settings


def start_population(
    objective: Objective, starts: np.ndarray, settings: Settings, device: str = "cpu"
) -> Population:
    """`starts` is [member, parameter]. Of `settings`, the method and its own fields count here.

    A member finishes below `settings.tolerance`, in the objective's units, or when it can get no further;
    a tolerance of 0 turns both off.
    """
    method = method_named(settings.method)
    method.check(objective.graph)
    if method.adapt:
        objective, settings = method.adapt(objective, with_defaults(settings))
    return (PolishedPopulation if method.polished else Population)(objective, starts, settings, device)
