"""The forward pass in plain NumPy, with every neuron's numbers kept. Nothing here waits for a compiler."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np

from neurodraw.core.engine.graph import Graph, flatten
from neurodraw.core.network.activations import ACTIVATIONS, ValueAndSlope
from neurodraw.core.network.model import Network

VALUES_AT_ONCE, FEWEST_SAMPLES_AT_ONCE = 200_000, 100
WORK_IN_A_PRODUCT, WEIGHTS_IN_A_BLOCK = 250_000, 8000
"""For more, BLAS wakes its threads, which then spin and take the cores from training."""


def _sigmoid(z: np.ndarray) -> np.ndarray:
    small = np.exp(-np.abs(z))
    return np.where(z < 0, small, 1) / (1 + small)


def _erf(z: np.ndarray) -> np.ndarray:
    from scipy.special import erf  # Slow to import.

    return np.asarray(erf(z))


def _log_softmax(sums: np.ndarray) -> np.ndarray:
    """Along axis 1."""
    shifted = sums - sums.max(axis=1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))


NUMPY = SimpleNamespace(
    abs=np.abs,
    cos=np.cos,
    erf=_erf,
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
        for block in _blocks(graph):
            weighted = sums[block.neurons] = block.sums(parameters, values)
            values[block.neurons], slopes[block.neurons] = block.function(NUMPY, weighted)
    return result


@np.errstate(all="ignore")
def plain_outputs(graph: Graph, parameters: np.ndarray, inputs: np.ndarray) -> np.ndarray:
    """[sample, output]"""
    step = max(FEWEST_SAMPLES_AT_ONCE, VALUES_AT_ONCE // graph.neuron_count)
    result = np.empty((len(inputs), graph.output_count))
    for start in range(0, len(inputs), step):
        part = inputs[start : start + step]
        values = np.empty((graph.neuron_count, len(part)))
        values[: graph.input_count] = part.T
        for block in _blocks(graph):
            values[block.neurons] = block.function(NUMPY, block.sums(parameters, values))[0]
        result[start : start + step] = values[-graph.output_count :].T
    return result


class _Block(NamedTuple):
    """Neighbours with the same sources and activation, such as a dense layer: they share a product."""

    neurons: slice
    sources: np.ndarray | slice
    synapses: np.ndarray
    """[neuron, source]"""
    biases: np.ndarray
    function: ValueAndSlope

    def sums(self, parameters: np.ndarray, values: np.ndarray) -> np.ndarray:
        weights, read = parameters[self.synapses], values[self.sources]
        sums, step = np.empty((len(weights), read.shape[1])), max(1, WORK_IN_A_PRODUCT // weights.size)
        for start in range(0, read.shape[1], step):
            np.matmul(weights, read[:, start : start + step], out=sums[:, start : start + step])
        sums += parameters[self.biases, None]
        return sums


@lru_cache(maxsize=8)
def _blocks(graph: Graph) -> list[_Block]:
    first, feeding, blocks = graph.input_count, incoming(graph), []
    for (activation, _), alike in groupby(
        range(len(feeding)), lambda n: (graph.activations[first + n], graph.sources[feeding[n]].tobytes())
    ):
        members = list(alike)
        sources = graph.sources[feeding[members[0]]]
        in_a_row = len(sources) == 1 or (np.diff(sources) == 1).all()
        read = slice(sources[0], sources[-1] + 1) if in_a_row else sources
        most, function = max(1, WEIGHTS_IN_A_BLOCK // len(sources)), ACTIVATIONS[activation].function
        for start in members[::most]:
            own = slice(start, min(start + most, members[-1] + 1))
            neurons = slice(first + own.start, first + own.stop)
            blocks.append(_Block(neurons, read, np.array(feeding[own]), graph.biases[own], function))
    return blocks


def incoming(graph: Graph) -> list[np.ndarray]:
    """For each neuron after the inputs, the synapses into it."""
    order = np.argsort(graph.targets, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(graph.targets[order])) + 1)
