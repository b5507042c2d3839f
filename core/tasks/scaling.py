"""Learning how columns are scaled for the neurons, from the training rows."""

import math

import numpy as np
from msgspec.structs import replace

from neurodraw.core.network.activations import ACTIVATIONS, LINEAR
from neurodraw.core.network.model import Network
from neurodraw.core.tasks.model import Encoding, Scaling
from neurodraw.core.tasks.port_coding import OneHot, PortCoder, values_of
from neurodraw.core.tasks.ports import scalings_by_id, unweighted_ports
from neurodraw.core.tasks.wild_cells import tame

MARGIN = 0.1
"""Of a bounded output's range, left free at each end: it only nears its bounds."""


def learnt(network: Network, coder: PortCoder, features: np.ndarray, targets: np.ndarray) -> Encoding:
    inputs = [
        Scaling() if isinstance(source, OneHot) else _standardising(values_of(source, features))
        for source in coder.sources
    ]
    outputs = [
        _within_reach(values, neuron.function)
        for neuron, values in zip(network.outputs, () if coder.encoding.classes else targets.T, strict=False)
    ]
    return replace(coder.encoding, inputs=tuple(inputs), outputs=tuple(outputs))


def kept(network: Network, scalings: dict[str, Scaling], columns: Encoding, new: Encoding | None) -> Encoding:
    """Each port's own scaling. Only one that has no weights yet takes it from `new`."""
    unweighted = unweighted_ports(network)
    offered = scalings_by_id(network, new) if new else {}
    scalings = scalings | {key: value for key, value in offered.items() if key in unweighted}
    inputs, outputs = (
        tuple(scalings.get(n.id, Scaling()) for n in ports) if any(n.id in scalings for n in ports) else ()
        for ports in (network.inputs, [] if columns.classes else network.outputs)
    )
    return replace(columns, inputs=inputs, outputs=outputs)


def _standardising(values: np.ndarray) -> Scaling:
    values = tame(np.ascontiguousarray(values))
    size = float(np.abs(values).max())
    if values.min() == values.max():
        return Scaling(float(values[0]), size or 1.0)
    # Divided by their size first, tiny values do not vanish when squared.
    return Scaling(float(values.mean()), float((values / size).std()) * size or 1.0)


def _within_reach(values: np.ndarray, activation: str) -> Scaling:
    """A target must lie among the values that its output neuron can take."""
    low, high = ACTIVATIONS[activation].bounds
    if activation == LINEAR or low == -math.inf:
        return _standardising(values)
    least, most = float(tame(values).min()), float(tame(values).max())
    if high == math.inf:
        return Scaling(min(least, 0.0), _standardising(values).scale)
    if low <= least and most <= high:
        return Scaling()
    scale = (most - least or abs(most)) / ((1 - 2 * MARGIN) * (high - low))
    return Scaling(least - scale * (low + MARGIN * (high - low)), scale)
