"""How much arithmetic training takes. Plans rest on this, never on a clock: one seed gives one result."""

from neurodraw.core.engine.graph import Graph
from neurodraw.core.training.optimisers.methods import METHODS
from neurodraw.core.training.settings import Settings

WORK_A_SECOND = 2e10
"""Roughly what one core gets through."""
SLICE_SECONDS = 0.04
"""Between two looks at a run, to draw it or to stop it."""


def work_an_epoch(graph: Graph, samples: int, members: int, settings: Settings) -> float:
    """In multiplications."""
    family = METHODS[settings.method].family
    return family.work_an_epoch(graph, samples, members, settings.batch_size(samples))
