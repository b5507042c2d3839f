"""A population's state in tensors, and its loop run as one batch, or in parts where memory is short."""

from typing import Any

import numpy as np
import torch

from neurodraw.core.engine.objective import Objective
from neurodraw.core.engine.torch_backend import TorchObjective
from neurodraw.core.messages import InputError, tr
from neurodraw.core.training.optimisers.state import Span


class TorchRunner:
    def __init__(
        self, loop: Any, objective: Objective, vectors: np.ndarray, device: str, precision: str
    ) -> None:
        self._loop = loop
        self._objective = TorchObjective(objective, len(vectors), device, precision)
        self._vectors = list(self._objective.network.tensor(vectors.swapaxes(0, 1)))
        self._members_at_once = len(vectors)

    def run(self, numbers: np.ndarray, span: Span, options: Any, work_an_epoch: float) -> np.ndarray:
        """Run the span's epochs, and return the members' numbers: the one wait for the device."""
        columns = self._objective.network.tensor(numbers.T).unsqueeze(2)
        # A loop replaces its state's tensors and never writes into them, so a failed part can start again.
        parts: list[list[torch.Tensor]] = []
        first, count = 0, len(self._vectors[0])
        while first < count:
            self._objective.members = members = slice(first, first + self._members_at_once)
            vectors = [vector[members] for vector in self._vectors]
            own_numbers = list(columns[:, members])
            try:
                self._loop.run_in_torch(self._objective, vectors, own_numbers, span, options)
            except torch.OutOfMemoryError as error:
                self._make_room(error)
            else:
                parts.append(own_numbers + vectors)
                first = members.stop
        joined = parts[0] if len(parts) == 1 else [torch.cat(pieces) for pieces in zip(*parts, strict=True)]
        self._vectors = joined[len(columns) :]
        return torch.cat(joined[: len(columns)], 1).cpu().numpy().astype(float)

    def vector(self, kind: int) -> np.ndarray:
        return self._vectors[kind].cpu().numpy().astype(float)

    def pivots(self, ridges: np.ndarray, options: Any) -> np.ndarray:
        ridges_there = self._objective.network.tensor(ridges[:, None])
        return self._loop.pivots_in_torch(self._vectors, ridges_there).cpu().numpy().astype(float)

    def _make_room(self, error: Exception) -> None:
        network = self._objective.network
        if self._members_at_once == 1 and network.numbers_at_once == 1:
            raise InputError(
                tr("The GPU has too little free memory for this. Use the device cpu.")
            ) from error
        self._members_at_once = (self._members_at_once + 1) // 2
        network.numbers_at_once = (network.numbers_at_once + 1) // 2
