"""How much arithmetic training takes. Plans rest on this, never on a clock: one seed gives one result."""

from neurodraw.core.engine.graph import Graph
from neurodraw.core.training.optimisers.methods import METHODS
from neurodraw.core.training.settings import Settings

WORK_A_SECOND = 2e10
"""Roughly what one core gets through."""


def work_an_epoch(graph: Graph, samples: int, members: int, settings: Settings) -> float:
    """In multiplications, counting what a small batch wastes."""
    count, family = graph.parameter_count, METHODS[settings.method].family
    if family == "descent":
        batch = settings.batch_size(samples)
        return -(-samples // batch) * (members * batch + 64) * 3.0 * graph.forward_work
    passes = (members * samples + 64.0) * graph.forward_work
    if family == "annealing":
        return passes + 30 * members * count
    return 6 * passes + members * count**2 * (samples * graph.output_count + count) / 2
