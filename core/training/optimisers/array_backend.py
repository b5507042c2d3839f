"""What a family's loop asks of arrays, NumPy's or torch's, apart from the linear algebra."""

from collections.abc import Sequence

import numpy as np

from neurodraw.core.engine.arrays import Array, Arrays
from neurodraw.core.engine.cpu.randomness import shuffle
from neurodraw.core.engine.layers import LayeredObjective
from neurodraw.core.engine.objective import Objective, penalty
from neurodraw.core.training.optimisers.state import Span, State, field_names


class ArrayBackend:
    """Per-parameter fields are [member, parameter] and per-member ones [member, 1], to broadcast."""

    def __init__(self, objective: Objective, arrays: Arrays) -> None:
        self.arrays, self.layers = arrays, LayeredObjective(objective, arrays)
        self.sample_count = len(objective.inputs)
        self._order: Array = None

    def shuffle(self, seed: int, epoch: int) -> None:
        order = np.empty(self.sample_count, np.uint32)
        shuffle(order, seed, epoch)
        self._order = self.arrays.indices(order)

    def error(self, point: Array) -> Array:
        return self.layers.sweep(point)[:, None]

    def sweep(
        self, point: Array, first: int, last: int, shuffled: bool, gradient: Array, wanted: bool
    ) -> Array:
        if wanted:
            gradient[...] = 0
        rows = self._order[first:last] if shuffled else None
        return self.layers.sweep(point, rows, gradient if wanted else None)[:, None]

    def penalty(self, state: State, span: Span, point: Array) -> Array:
        if not span.penalised:
            return state.l2  # Zeros, at no cost.
        terms: Array = state.is_weight * penalty(self.arrays.m, point, span.l1, state.l2)[0]
        return terms.sum(1)[:, None]


def state_from(kind: type[State], vectors: Sequence[Array], numbers: Sequence[Array]) -> State:
    vector_names, number_names = field_names(kind)
    return kind(**dict(zip((*vector_names, *number_names), (*vectors, *numbers), strict=True)))
