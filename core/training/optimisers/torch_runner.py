"""A population's state in tensors, and its loop run as one batch, or in parts where memory is short."""

from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor

from neurodraw.core.engine.arrays import Array
from neurodraw.core.engine.objective import Objective
from neurodraw.core.engine.torch_backend import TorchArrays
from neurodraw.core.messages import InputError, tr
from neurodraw.core.training.optimisers.array_backend import ArrayBackend, state_from
from neurodraw.core.training.optimisers.family import Family
from neurodraw.core.training.optimisers.state import Span, State, field_names


class TorchBackend(ArrayBackend):
    kept: Tensor
    """[member, P, P + 1]: [JᵀJ | Jᵀr], or just a column of zeros before there is one."""
    _on_offer: Tensor

    def __init__(self, objective: Objective, arrays: TorchArrays, member_count: int) -> None:
        super().__init__(objective, arrays)
        self._uniform = partial(arrays.uniform, shape=(member_count, objective.graph.parameter_count + 1))

    def any_running(self, state: State) -> bool:
        return True

    def number(self, value: float) -> Array:
        return self.kept.new_full((), value)

    def draws(self, seed: int, move: int) -> tuple[Array, Array]:
        """The same for a member however the members are divided."""
        draws = self._uniform([seed, move])[self.layers.members]
        return draws[:, 1:], draws[:, :1]

    def linearise(self, point: Array) -> Array:
        errors, self._on_offer = self.layers.build_system(point)
        return errors[:, None]

    def keep_system(self, accepted: Array) -> None:
        self.kept = torch.where(accepted[:, :, None] > 0, self._on_offer, self.kept)
        del self._on_offer

    def solve(self, state: State, curvatures: Array, damping: Array, slopes: Array, step: Array) -> None:
        free: Array = state.free
        lower = _cholesky(self.kept, free, self.kept.diagonal(dim1=1, dim2=2) + curvatures + damping)
        halfway = torch.linalg.solve_triangular(
            lower, ((self.kept[:, :, -1] + slopes) * free)[:, :, None], upper=False
        )
        torch.mul(torch.linalg.solve_triangular(lower.mT, halfway, upper=True)[:, :, 0], free, out=step)


def _cholesky(systems: Tensor, free: Tensor, diagonal: Tensor) -> Tensor:
    """Of JᵀJ over the free parameters, with this diagonal."""
    matrix = systems[:, :, :-1] * free.unsqueeze(1) * free.unsqueeze(2)
    # The `_ex` form reports no failure, and so does not wait for the device; a bad step is just refused.
    return torch.linalg.cholesky_ex(matrix.diagonal_scatter(diagonal, dim1=1, dim2=2)).L


class TorchRunner:
    def __init__(
        self, family: Family[Any], objective: Objective, vectors: np.ndarray, precision: str, device: str
    ) -> None:
        self._family, self._arrays = family, TorchArrays(device, precision)
        self._backend = TorchBackend(objective, self._arrays, len(vectors))
        self._vectors = list(self._arrays.floats(vectors.swapaxes(0, 1)))
        self._systems = self._arrays.zeros(len(vectors), 1, 1)
        self._members_at_once = len(vectors)

    def run(self, numbers: np.ndarray, span: Span) -> np.ndarray:
        """Its return is the one wait for the device."""
        arrays, backend = self._arrays, self._backend
        columns = arrays.floats(numbers.T).unsqueeze(2)
        # Rules replace a state's tensors, and only scratch is written into, so a failed part can start again.
        parts: list[list[Tensor]] = []
        first = 0
        while first < len(numbers):
            backend.layers.members = members = slice(first, first + self._members_at_once)
            backend.kept = self._systems[members]
            vectors = [vector[members] for vector in self._vectors]
            state = state_from(self._family.state, vectors, list(columns[:, members]))
            try:
                self._family.loop(arrays.m, backend, state, span)
            except torch.OutOfMemoryError as error:
                self._make_room(error)
            else:
                vectors, own_columns = (
                    [getattr(state, name) for name in names] for names in field_names(type(state))
                )
                parts.append([torch.cat(own_columns, 1), backend.kept, *vectors])
                first = members.stop
        result, self._systems, *self._vectors = (
            arrays.joined(list(pieces), 0) for pieces in zip(*parts, strict=True)
        )
        return arrays.to_numpy(result)

    def vector(self, place: int) -> np.ndarray:
        return self._arrays.to_numpy(self._vectors[place])

    def pivots(self, ridges: np.ndarray) -> np.ndarray:
        free = self._vectors[field_names(self._family.state)[0].index("free")]
        diagonal = self._systems.diagonal(dim1=1, dim2=2) + self._arrays.floats(ridges[:, None])
        return self._arrays.to_numpy(
            _cholesky(self._systems, free, diagonal).diagonal(dim1=1, dim2=2) ** 2 * free
        )

    def _make_room(self, error: Exception) -> None:
        if self._members_at_once == 1 and self._arrays.numbers_at_once == 1:
            raise InputError(
                tr("The GPU has too little free memory for this. Use the device cpu.")
            ) from error
        self._members_at_once = (self._members_at_once + 1) // 2
        self._arrays.numbers_at_once = (self._arrays.numbers_at_once + 1) // 2
