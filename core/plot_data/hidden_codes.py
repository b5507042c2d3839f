"""What an autoencoder makes of each pattern: its input, the narrowest layer's code, and its output."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from neurodraw.core.engine.reference import forward_graph
from neurodraw.core.plot_data.probe import Probe

MOST_PATTERNS = MOST_COLUMNS = 16


@dataclass(frozen=True)
class Codes:
    """Each as [pattern, neuron]."""

    inputs: np.ndarray
    hidden: np.ndarray
    outputs: np.ndarray


def copies_its_inputs(probe: Probe) -> bool:
    """Whether the task is a few patterns that are their own targets."""
    data = probe.prepared.data
    few = len(data) <= MOST_PATTERNS and 2 < len(data.features) <= MOST_COLUMNS
    return few and np.array_equal(data.feature_values, data.target_values)


def codes_of(probe: Probe, layers: Sequence[Sequence[str]], parameters: np.ndarray) -> Codes | None:
    """None unless the network is whole, fits the task and has a hidden layer."""
    graph, prepared = probe.graph, probe.prepared
    if graph is None or not probe.whole or len(layers) < 3:
        return None
    places = {neuron_id: place for place, neuron_id in enumerate(graph.ids)}
    narrowest = [places[each] for each in min(layers[1:-1], key=len) if each in places]
    patterns = prepared.data.feature_values
    values = forward_graph(graph, probe.complete(parameters), prepared.encode(patterns))[1]
    return Codes(
        patterns, values[narrowest[:MOST_COLUMNS]].T, prepared.decode(values[-graph.output_count :].T)
    )
