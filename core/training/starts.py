"""Random starting weights."""

import numpy as np

from neurodraw.core.engine.graph import Graph
from neurodraw.core.engine.reference import NUMPY, incoming
from neurodraw.core.network.activations import ACTIVATIONS, DEFAULT_ACTIVATION
from neurodraw.core.network.model import Network

SCALES = np.array([1.0, 2.0, 0.5, 4.0, 1.0, 2.0, 8.0, 3.0])
"""Members take these in turn. Gentle starts find smooth fits, and steep ones find sharp features."""
PROBES = 16
BIAS_SPREAD = 0.5


def initialize(network: Network, seed: int) -> Network:
    """Give random values to the parameters that have none. The network need not be computable."""
    return (
        network
        if network.has_weights
        else network.with_parameters(initial_parameters(network, seed).tolist())
    )


def initial_parameters(network: Network, seed: int) -> np.ndarray:
    known = np.array(network.parameters, float)
    if not np.isnan(known).any():
        return known
    fan_in = dict.fromkeys(network.by_id, 0)
    for synapse in network.synapses:
        fan_in[synapse.target] += 1
    spread = {n.id: 1 / np.sqrt(max(fan_in[n.id], 1)) for n in network.neurons}
    for neuron in network.hidden:
        spread[neuron.id] *= ACTIVATIONS[neuron.activation or DEFAULT_ACTIVATION].gain
    spreads = [spread[synapse.target] for synapse in network.synapses] + [BIAS_SPREAD] * len(network.biased)
    # Uniform, with that standard deviation for weights.
    drawn = np.random.default_rng(seed).uniform(-np.sqrt(3), np.sqrt(3), len(spreads)) * spreads
    return np.where(np.isnan(known), drawn, known)


def random_starts(
    graph: Graph,
    inputs: np.ndarray,
    count: int,
    rng: np.random.Generator,
    given: np.ndarray | None = None,
    steepness: float = 1.0,
) -> np.ndarray:
    """[member, parameter] of mixed scales, with each hidden neuron's bend placed among the samples.

    `given`, [P] or [M, P], holds values to keep, such as 0 for a padded synapse, and NaN for the rest.
    """
    starts = rng.standard_normal((count, graph.parameter_count))
    given = np.broadcast_to(np.nan if given is None else given, starts.shape)
    scales = steepness * np.resize(SCALES, count)[:, None]
    input_spreads = inputs[:: max(1, len(inputs) // 1000)].std(axis=0)
    spreads = np.ones(graph.neuron_count)
    spreads[: graph.input_count] = np.where(input_spreads > 0, input_spreads, 1)
    values = np.empty((count, graph.neuron_count, PROBES))
    values[:, : graph.input_count] = inputs[rng.integers(len(inputs), size=(count, PROBES))].swapaxes(1, 2)
    first_output = graph.neuron_count - graph.output_count
    for neuron, (synapses, bias) in enumerate(
        zip(incoming(graph), graph.biases, strict=True), graph.input_count
    ):
        activation, sources = ACTIVATIONS[graph.activations[neuron]], graph.sources[synapses]
        kept = given[:, synapses]
        fan_in = np.maximum((kept != 0).sum(axis=1, keepdims=True), 1)
        size = (activation.gain * scales if neuron < first_output else 0.5) / np.sqrt(fan_in)
        starts[:, synapses] = weights = np.where(
            np.isnan(kept), starts[:, synapses] * size / spreads[sources], kept
        )
        with np.errstate(all="ignore"):
            sums = np.einsum("ms,msk->mk", weights, values[:, sources])
            centre = sums[:, neuron % PROBES] if neuron < first_output else sums.mean(axis=1)
            starts[:, bias] = np.where(
                np.isnan(given[:, bias]), 0.1 * starts[:, bias] - centre, given[:, bias]
            )
            values[:, neuron] = activation.function(NUMPY, sums + starts[:, bias, None])[0]
    return np.nan_to_num(starts, posinf=0, neginf=0)
