"""Random starting weights."""

from collections import Counter

import numpy as np

from neurodraw.core.engine.graph import Graph, flatten
from neurodraw.core.engine.reference import NUMPY, incoming
from neurodraw.core.messages import tr_later
from neurodraw.core.network.activations import ACTIVATIONS
from neurodraw.core.network.check import check
from neurodraw.core.network.model import Network
from neurodraw.core.training.settings import Initialisation

SCALES = np.array([1.0, 2.0, 0.5, 4.0, 1.0, 2.0, 8.0, 3.0])
"""Members take these in turn. Gentle starts find smooth fits, and steep ones find sharp features."""
PROBES = 16
BIAS_SPREAD = 0.5
SMALL_SPREAD = 0.01
USUAL_RANGES = ((0, 1), (-1, 1))
"""Of inputs."""
PROBES_IN_A_RANGE = 64
ON_BY = 0.2
"""The weighted sum from which a ReLU counts as on: one step of training should not turn it off."""
INITIALISATION_TITLES: dict[Initialisation, str] = {
    "uniform": tr_later("Auto"),
    "xavier": tr_later("Xavier"),
    "he": tr_later("He"),
    "small": tr_later("Small"),
    "zeros": tr_later("Zeros"),
}


def initialize(network: Network, seed: int, init: Initialisation | None = None) -> Network:
    """Give values to the parameters that have none. The network need not be computable."""
    if network.has_weights:
        return network
    return network.with_parameters(initial_parameters(network, seed, init).tolist())


def initial_parameters(network: Network, seed: int, init: Initialisation | None = None) -> np.ndarray:
    known = np.array(network.parameters, float)
    unset = np.isnan(known)
    if not unset.any():
        return known
    rng, init = np.random.default_rng(seed), init or "uniform"
    # All have a standard deviation of 1, before the spreads.
    is_normal = init in ("he", "small")
    draws = rng.standard_normal(len(known)) if is_normal else rng.uniform(-np.sqrt(3), np.sqrt(3), len(known))
    parameters = np.where(unset, draws * _spreads(network, init) + 0.0, known)
    if init == "uniform" and any(n.function == "relu" for n in network.biased) and check(network).computable:
        _revive(flatten(network), parameters, unset, rng)
    return parameters


def _spreads(network: Network, init: Initialisation) -> np.ndarray:
    synapses = network.synapses
    into, out_of = Counter(synapse.target for synapse in synapses), Counter(s.source for s in synapses)
    fan_in = np.array([into[synapse.target] for synapse in synapses])
    match init:
        case "uniform":
            gain = {neuron.id: ACTIVATIONS[neuron.function].gain for neuron in network.neurons}
            weights = 1 / np.sqrt(fan_in) * [gain[synapse.target] for synapse in synapses]
        case "xavier":
            weights = np.sqrt(2 / (fan_in + np.array([out_of[synapse.source] for synapse in synapses])))
        case "he":
            weights = np.sqrt(2 / fan_in)
        case "small" | "zeros":
            weights = np.full(len(synapses), SMALL_SPREAD * (init == "small"))
    return np.append(weights, [BIAS_SPREAD * (init == "uniform")] * len(network.biased))


def _revive(graph: Graph, parameters: np.ndarray, unset: np.ndarray, rng: np.random.Generator) -> None:
    """Lift the bias of each ReLU that is off for most usual inputs, since no gradient would pass it.

    It has to be on for a quarter of each usual range. One that is alone in its layer carries all the signal,
    so it has to be on throughout. Its weights get a length of 1, so that a chain neither fades nor swells,
    and those from hidden neurons are positive, which spares it a large bias.
    """
    probes = np.hstack([rng.uniform(*ends, (graph.input_count, PROBES_IN_A_RANGE)) for ends in USUAL_RANGES])
    values = np.empty((graph.neuron_count, probes.shape[1]))
    values[: graph.input_count] = probes
    widths = np.diff(graph.layer_starts)
    is_alone = np.repeat(widths == 1, widths)
    with np.errstate(all="ignore"):
        for neuron, (synapses, bias) in enumerate(
            zip(incoming(graph), graph.biases, strict=True), graph.input_count
        ):
            is_relu = graph.activations[neuron] == "relu"
            if is_relu and is_alone[neuron] and unset[synapses].all():
                weights = parameters[synapses] / np.linalg.norm(parameters[synapses])
                parameters[synapses] = np.where(
                    graph.sources[synapses] < graph.input_count, weights, abs(weights)
                )
            sums = parameters[synapses] @ values[graph.sources[synapses]]
            if is_relu and unset[bias]:
                off = 0 if is_alone[neuron] else PROBES_IN_A_RANGE * 3 // 4
                lowest_on = np.sort(sums.reshape(-1, PROBES_IN_A_RANGE))[:, off].min()
                parameters[bias] = np.fmax(parameters[bias], ON_BY - lowest_on)
            function = ACTIVATIONS[graph.activations[neuron]].function
            values[neuron] = function(NUMPY, sums + parameters[bias])[0]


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
