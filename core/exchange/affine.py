"""Following a model's tensors: each is, row by row, an affine function of the neurons met so far."""

from dataclasses import dataclass, field, replace

import numpy as np
from msgspec.structs import replace as with_fields
from scipy import sparse

from neurodraw.core.messages import InputError, tr
from neurodraw.core.network.model import Network, Neuron, Synapse
from neurodraw.core.network.templates import MAX_NEURONS, check_size


@dataclass(frozen=True)
class Affine:
    weights: sparse.csr_array
    """[value, neuron], with room for every neuron that a network may have."""
    offsets: np.ndarray
    last_axis: int
    """How many of a row's values lie along the tensor's last axis."""

    @property
    def width(self) -> int:
        return len(self.offsets)

    def is_close_to(self, other: "Affine") -> bool:
        """As near as a constant in float32 allows."""
        if self.width != other.width:
            return False
        apart = abs(self.weights - other.weights).max() > 1e-6 * abs(self.weights).max()
        return not apart and np.allclose(self.offsets, other.offsets, rtol=1e-6, atol=0)

    def scaled(self, factors: np.ndarray | float) -> "Affine":
        factors = np.broadcast_to(factors, self.width)
        return Affine(
            sparse.diags_array(factors, format="csr") @ self.weights, self.offsets * factors, self.last_axis
        )

    def shifted(self, offsets: np.ndarray | float) -> "Affine":
        return replace(self, offsets=self.offsets + offsets)

    def plus(self, other: "Affine") -> "Affine":
        return Affine(self.weights + other.weights, self.offsets + other.offsets, self.last_axis)

    def taken(self, places: np.ndarray) -> "Affine":
        check_size(len(places), int(np.diff(self.weights.indptr)[places].sum()))
        return Affine(self.weights[places], self.offsets[places], len(places))

    def times(self, matrix: np.ndarray) -> "Affine":
        """`matrix` is [value, new value]."""
        width = matrix.shape[1]
        check_size(width, width * len(np.unique(self.weights.indices)))
        return Affine(sparse.csr_array(matrix.T) @ self.weights, self.offsets @ matrix, width)


def joined(parts: list[Affine]) -> Affine:
    width = sum(part.width for part in parts)
    check_size(width, sum(part.weights.nnz for part in parts))
    weights = sparse.vstack([part.weights for part in parts], format="csr")
    return Affine(weights, np.concatenate([part.offsets for part in parts]), width)


@dataclass
class Drawing:
    """The neurons met so far: the inputs, then groups of hidden ones."""

    inputs: int = 0
    groups: list[tuple[str, Affine]] = field(default_factory=list)
    """An activation, and the sums that it is applied to."""
    count: int = 0
    synapse_count: int = 0

    def add_inputs(self, width: int, last_axis: int) -> Affine:
        self.inputs += width
        return self._new(width, last_axis)

    def activate(self, activation: str, sums: Affine) -> Affine:
        self.groups.append((activation, sums))
        self.synapse_count += sums.weights.nnz
        return self._new(sums.width, sums.last_axis)

    def made_by(self, values: object, activation: str, sums: Affine) -> bool:
        """Whether `values` are the newest neurons, and those are this activation of these sums."""
        if not (self.groups and self.groups[-1][0] == activation and self.groups[-1][1] is sums):
            return False
        newest = _neurons(self.count - sums.width, sums.width, sums.last_axis)
        return isinstance(values, Affine) and newest.is_close_to(values)

    def _new(self, width: int, last_axis: int) -> Affine:
        check_size(self.count + width, self.synapse_count)
        self.count += width
        return _neurons(self.count - width, width, last_axis)

    def network(self, outputs: Affine) -> Network:
        check_size(self.count + outputs.width, self.synapse_count + outputs.weights.nnz)
        activations = [activation for activation, sums in self.groups for _ in range(sums.width)]
        neurons = [
            *(Neuron(name, "input") for name in _names("x", self.inputs)),
            *(Neuron(f"h{index + 1}", "hidden", activation) for index, activation in enumerate(activations)),
            *(Neuron(name, "output") for name in _names("y", outputs.width)),
        ]
        sums = joined([*(sums for _, sums in self.groups), outputs])
        if not (np.isfinite(sums.weights.data).all() and np.isfinite(sums.offsets).all()):
            raise InputError(tr("The model has weights that are not finite numbers."))
        sums.weights.sort_indices()
        starts, sources, weights = (
            a.tolist() for a in (sums.weights.indptr, sums.weights.indices, sums.weights.data)
        )
        synapses = []
        for row, bias in enumerate(sums.offsets.tolist()):
            neuron = neurons[self.inputs + row] = with_fields(neurons[self.inputs + row], bias=bias)
            feeding = [
                Synapse(neurons[sources[k]].id, neuron.id, weights[k]) for k in range(*starts[row : row + 2])
            ]
            # A neuron whose weights are all zero still needs one synapse to be computable.
            synapses += feeding or [Synapse(neurons[0].id, neuron.id, 0.0)]
        return Network(tuple(neurons), tuple(synapses))


def _neurons(first: int, count: int, last_axis: int) -> Affine:
    return Affine(sparse.eye_array(count, MAX_NEURONS, k=first, format="csr"), np.zeros(count), last_axis)


def _names(letter: str, count: int) -> list[str]:
    return [letter] if count == 1 else [f"{letter}{index + 1}" for index in range(count)]
