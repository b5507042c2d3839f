"""The forward pass in plain NumPy, with every neuron's numbers kept. Nothing here waits for a compiler."""

import math
from collections.abc import Sequence
from types import SimpleNamespace

import numpy as np

from neurodraw.core.engine.graph import Graph, flatten
from neurodraw.core.network.activations import ACTIVATIONS
from neurodraw.core.network.model import Network

VALUES_AT_ONCE = 1_000_000


def _sigmoid(z: np.ndarray) -> np.ndarray:
    small = np.exp(-np.abs(z))
    return np.where(z < 0, small, 1) / (1 + small)


def _log_softmax(sums: np.ndarray) -> np.ndarray:
    """Along axis 1."""
    shifted = sums - sums.max(axis=1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))


NUMPY = SimpleNamespace(
    abs=np.abs,
    cos=np.cos,
    erf=np.vectorize(math.erf, otypes=[float]),
    exp=np.exp,
    log1p=np.log1p,
    log_softmax=_log_softmax,
    sigmoid=_sigmoid,
    sin=np.sin,
    sqrt=np.sqrt,
    tanh=np.tanh,
    where=np.where,
)


def forward(
    network: Network, parameters: Sequence[float] | np.ndarray, inputs: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each neuron's weighted sum, value and slope f'(sum), as [sample, neuron in the file's order]."""
    graph = flatten(network)
    number = {neuron_id: index for index, neuron_id in enumerate(graph.ids)}
    order = [number[neuron.id] for neuron in network.neurons]
    sums, values, slopes = forward_graph(graph, np.asarray(parameters, float), inputs)
    return sums[order].T, values[order].T, slopes[order].T


def forward_graph(graph: Graph, parameters: np.ndarray, inputs: np.ndarray) -> np.ndarray:
    """The same for a graph that is already flat, as [sum | value | slope, neuron by layer, sample]."""
    result = np.ones((3, graph.neuron_count, len(inputs)))
    sums, values, slopes = result
    first = graph.input_count
    sums[:first] = values[:first] = np.transpose(inputs)
    with np.errstate(all="ignore"):
        for neuron, (synapses, bias) in enumerate(zip(incoming(graph), graph.biases, strict=True), first):
            sums[neuron] = parameters[synapses] @ values[graph.sources[synapses]] + parameters[bias]
            function = ACTIVATIONS[graph.activations[neuron]].function
            values[neuron], slopes[neuron] = function(NUMPY, sums[neuron])
    return result


def plain_outputs(graph: Graph, parameters: np.ndarray, inputs: np.ndarray) -> np.ndarray:
    """[sample, output]"""
    parts = np.array_split(inputs, len(inputs) * graph.neuron_count // VALUES_AT_ONCE + 1)
    return np.vstack(
        [forward_graph(graph, parameters, part)[1, -graph.output_count :].T.copy() for part in parts]
    )


def incoming(graph: Graph) -> list[np.ndarray]:
    """For each neuron after the inputs, the synapses into it."""
    order = np.argsort(graph.targets, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(graph.targets[order])) + 1)
