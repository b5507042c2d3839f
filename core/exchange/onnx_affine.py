"""Following a model's tensors: each is, row by row, an affine function of the neurons met so far."""

import math
from dataclasses import dataclass, field, replace

import numpy as np
from msgspec.structs import replace as with_fields
from scipy import sparse

from neurodraw.core.messages import InputError, tr
from neurodraw.core.network.activations import LINEAR
from neurodraw.core.network.model import Network, Neuron, Synapse
from neurodraw.core.network.templates import MAX_NEURONS, check_size


@dataclass(frozen=True)
class Affine:
    weights: sparse.csr_array
    """[value, neuron], with room for every neuron that a network may have."""
    offsets: np.ndarray
    shape: tuple[int, ...]
    """The tensor's, when the model is given one row."""

    @property
    def width(self) -> int:
        return len(self.offsets)

    @property
    def places(self) -> np.ndarray:
        """A tensor of this shape, for NumPy to rearrange as an operator would."""
        return np.arange(self.width).reshape(self.shape)

    def is_close_to(self, other: "Affine") -> bool:
        """As near as a constant in float32 allows."""
        if self.shape != other.shape:
            return False
        apart = abs(self.weights - other.weights).max() > 1e-6 * abs(self.weights).max()
        return not apart and np.allclose(self.offsets, other.offsets, rtol=1e-6, atol=0)

    def scaled(self, factors: np.ndarray | float) -> "Affine":
        factors = np.broadcast_to(factors, self.width)
        return Affine(
            sparse.diags_array(factors, format="csr") @ self.weights, self.offsets * factors, self.shape
        )

    def shifted(self, offsets: np.ndarray | float) -> "Affine":
        return replace(self, offsets=self.offsets + offsets)

    def plus(self, other: "Affine") -> "Affine":
        return Affine(self.weights + other.weights, self.offsets + other.offsets, self.shape)

    def taken(self, places: np.ndarray) -> "Affine":
        """In the shape of `places`."""
        check_size(places.size, 0)
        flat = places.ravel()
        check_size(0, int(np.diff(self.weights.indptr)[flat].sum()))
        return Affine(self.weights[flat], self.offsets[flat], places.shape)

    def times(self, matrix: np.ndarray) -> "Affine":
        """`matrix` is [value, new value], and the values lie along the last axis."""
        width = matrix.shape[1]
        check_size(width, width * len(np.unique(self.weights.indices)))
        weights = sparse.csr_array(matrix.T) @ self.weights
        return Affine(weights, self.offsets @ matrix, (*self.shape[:-1], width))


def joined(parts: list[Affine]) -> Affine:
    """End to end, along one axis."""
    width = sum(part.width for part in parts)
    check_size(width, sum(part.weights.nnz for part in parts))
    weights = sparse.vstack([part.weights for part in parts], format="csr")
    return Affine(weights, np.concatenate([part.offsets for part in parts]), (width,))


@dataclass
class Drawing:
    """The neurons met so far: the inputs, then groups of hidden ones."""

    opset: int
    """The version of the operators' definitions."""
    rows: int = 1
    """How many the model takes at once, if it has that fixed."""
    inputs: int = 0
    groups: list[tuple[str, Affine]] = field(default_factory=list)
    """An activation, and the sums that it is applied to."""
    superseded: set[int] = field(default_factory=set)
    """Neurons that are left out of the network, unless something still reads them."""
    count: int = 0
    synapse_count: int = 0

    def add_inputs(self, shape: tuple[int, ...]) -> Affine:
        self.inputs += math.prod(shape)
        return self._new(shape)

    def activate(self, activation: str, sums: Affine) -> Affine:
        self.groups.append((activation, sums))
        self.synapse_count += sums.weights.nnz
        return self._new(sums.shape)

    def made_by(self, values: object, activation: str, sums: Affine) -> bool:
        """Whether `values` are the newest neurons, and those are this activation of these sums."""
        if not (self.groups and self.groups[-1][0] == activation and self.groups[-1][1] is sums):
            return False
        return isinstance(values, Affine) and _neurons(self.count - sums.width, sums.shape).is_close_to(
            values
        )

    def supersede_newest(self) -> None:
        self.superseded.update(range(self.count - self.groups[-1][1].width, self.count))

    def _new(self, shape: tuple[int, ...]) -> Affine:
        first = self.count
        self.count += math.prod(shape)
        check_size(self.count, self.synapse_count)
        return _neurons(first, shape)

    def network(self, outputs: Affine, may_activate: bool = True) -> Network:
        """Outputs that merely repeat neurons of one activation take their place, if `may_activate`."""
        check_size(self.count + outputs.width, self.synapse_count + outputs.weights.nnz)
        activations = [activation for activation, sums in self.groups for _ in range(sums.width)]
        sums = joined([*(sums for _, sums in self.groups), outputs])
        if not (np.isfinite(sums.weights.data).all() and np.isfinite(sums.offsets).all()):
            raise InputError(tr("The model has weights that are not finite numbers."))
        last, final, spare = list(range(len(activations), sums.width)), LINEAR, set(self.superseded)
        if may_activate and (repeated := self._repeated_by(outputs, activations)):
            last = [neuron - self.inputs for neuron in repeated]
            final, spare = activations[last[0]], spare | set(repeated)
        spare -= set(sums.taken(np.array([*range(len(activations)), *last])).weights.indices.tolist())

        kept = [row for row in range(len(activations)) if self.inputs + row not in spare]
        inputs = [Neuron(name, "input") for name in _names("x", self.inputs)]
        hidden = [Neuron(f"h{index + 1}", "hidden", activations[row]) for index, row in enumerate(kept)]
        ends = [Neuron(name, "output", final).well_formed() for name in _names("y", outputs.width)]
        numbers = [*range(self.inputs), *(self.inputs + row for row in kept)]
        ids = {number: neuron.id for number, neuron in zip(numbers, inputs + hidden, strict=True)}
        return _wired(inputs, hidden + ends, sums.taken(np.array(kept + last)), ids)

    def _repeated_by(self, outputs: Affine, activations: list[str]) -> list[int]:
        weights, neurons = outputs.weights, outputs.weights.indices.tolist()
        copies = (
            (np.diff(weights.indptr) == 1).all() and (weights.data == 1).all() and not outputs.offsets.any()
        )
        alike = (
            copies
            and min(neurons) >= self.inputs
            and len({activations[n - self.inputs] for n in neurons}) == 1
        )
        return neurons if alike else []


def _wired(inputs: list[Neuron], others: list[Neuron], sums: Affine, ids: dict[int, str]) -> Network:
    """`sums` has a value for each of the others."""
    sums.weights.sort_indices()
    starts, sources, weights = (
        a.tolist() for a in (sums.weights.indptr, sums.weights.indices, sums.weights.data)
    )
    synapses = []
    for row, neuron in enumerate(others):
        feeding = [Synapse(ids[sources[k]], neuron.id, weights[k]) for k in range(*starts[row : row + 2])]
        # A neuron whose weights are all zero still needs one synapse to be computable.
        synapses += feeding or [Synapse(inputs[0].id, neuron.id, 0.0)]
    biased = (with_fields(n, bias=bias) for n, bias in zip(others, sums.offsets.tolist(), strict=True))
    return Network((*inputs, *biased), tuple(synapses))


def _neurons(first: int, shape: tuple[int, ...]) -> Affine:
    count = math.prod(shape)
    return Affine(sparse.eye_array(count, MAX_NEURONS, k=first, format="csr"), np.zeros(count), shape)


def _names(letter: str, count: int) -> list[str]:
    return [letter] if count == 1 else [f"{letter}{index + 1}" for index in range(count)]
