"""The weights of a network that reads pictures, as pictures."""

import numpy as np

from neurodraw.core.engine.graph import Graph
from neurodraw.core.tasks.handwriting import SIDE
from neurodraw.core.tasks.port_coding import Copied, PortCoder

MOST_PICTURES = 150


def weight_pictures(graph: Graph, coder: PortCoder, parameters: np.ndarray) -> dict[str, np.ndarray]:
    """For each neuron that pixels feed: the weights of those synapses, as [row, column]."""
    pixels = np.full(graph.neuron_count, -1)
    pixels[: graph.input_count] = [s.feature if isinstance(s, Copied) else -1 for s in coder.sources]
    fed = np.flatnonzero(pixels[graph.sources] >= 0)
    neurons, places = np.unique(graph.targets[fed], return_inverse=True)
    weights = np.zeros((len(neurons), SIDE * SIDE))
    weights[places, pixels[graph.sources[fed]]] = parameters[fed]
    ids = [graph.ids[neuron] for neuron in neurons[:MOST_PICTURES]]
    return dict(zip(ids, weights.reshape(-1, SIDE, SIDE), strict=False))
