"""Restricted Boltzmann machines as a codec: each patch alone becomes the hidden units' likeliest bits."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from neurodraw.core.compression.backend import Backend


class Machine(NamedTuple):
    weights: Any
    """[visible, hidden]: the same weights lead up and down."""
    visible_biases: Any
    hidden_biases: Any

    def hidden_bits(self, backend: Backend, visible: Any) -> Any:
        return backend.floats(visible @ self.weights + self.hidden_biases > 0)

    def hidden_chances(self, backend: Backend, visible: Any) -> Any:
        return backend.sigmoid(visible @ self.weights + self.hidden_biases)

    def visible_means(self, backend: Backend, hidden: Any, gaussian: bool) -> Any:
        sums = hidden @ self.weights.T + self.visible_biases
        return sums if gaussian else backend.sigmoid(sums)

    def error(self, backend: Backend, visible: Any, gaussian: bool) -> Any:
        """The mean square by which `visible` changes on its way up to single bits and down again."""
        difference = self.visible_means(backend, self.hidden_bits(backend, visible), gaussian) - visible
        flat = difference.reshape(-1)
        return flat @ flat / len(flat)


def upwards(backend: Backend, machines: Sequence[Machine], values: Any) -> Any:
    for machine in machines:
        values = machine.hidden_bits(backend, values)
    return values


@dataclass(frozen=True, eq=False)
class Cascade:
    """One Gaussian–Bernoulli machine, and any number of Bernoulli–Bernoulli machines stacked on it."""

    patch: int
    mean: np.ndarray
    deviation: float
    """The first machine's visible units hold (pixel − mean) / deviation."""
    machines: tuple[Machine, ...]

    @property
    def bits(self) -> int:
        return len(self.machines[-1].hidden_biases)

    def encode(self, backend: Backend, patches: np.ndarray) -> np.ndarray:
        machines, mean = self.on(backend)
        flat = patches.reshape(-1, patches.shape[-1])
        bits = np.empty((len(flat), self.bits), np.uint8)

        def encode(rows: slice) -> None:
            visible = (backend.floats(flat[rows]) - mean) / self.deviation
            bits[rows] = backend.get(upwards(backend, machines, visible))

        backend.in_blocks(encode, *flat.shape)
        return bits.reshape(*patches.shape[:-1], -1)

    def decode(self, backend: Backend, bits: np.ndarray) -> np.ndarray:
        machines, mean = self.on(backend)
        flat = bits.reshape(-1, self.bits)
        patches = np.empty((len(flat), len(mean)), np.uint8)

        def decode(rows: slice) -> None:
            values = backend.floats(flat[rows])
            for machine in reversed(machines):
                values = machine.visible_means(backend, values, gaussian=machine is machines[0])
            patches[rows] = backend.get(backend.pixels(values * self.deviation + mean))

        backend.in_blocks(decode, *patches.shape)
        return patches.reshape(*bits.shape[:-1], -1)

    def filters(self) -> np.ndarray:
        """What each hidden unit of the first machine adds to a patch, as [unit, value]."""
        return self.machines[0].weights.T * self.deviation

    def on(self, backend: Backend) -> tuple[list[Machine], Any]:
        return [Machine(*map(backend.floats, machine)) for machine in self.machines], backend.floats(
            self.mean
        )
