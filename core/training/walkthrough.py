"""One step of backpropagation on one sample, with every number kept for a class to look at."""

from dataclasses import dataclass

import numpy as np

from neurodraw.core.engine.losses import Loss, LossName, loss_on
from neurodraw.core.engine.reference import forward
from neurodraw.core.network.check import require_computable
from neurodraw.core.network.model import Network


@dataclass(frozen=True)
class Walkthrough:
    """Neurons go by id; parameters are in the order of Network.parameters. E is the sample's error."""

    network: Network
    layers: tuple[tuple[str, ...], ...]
    rate: float
    loss: Loss
    sums: dict[str, float]
    """z_v, the weighted sum with its bias."""
    values: dict[str, float]
    """N_v."""
    slopes: dict[str, float]
    """f′(z_v)."""
    targets: dict[str, float]
    answers: dict[str, float]
    """What is held against each target: the output's value, or its probability."""
    error: float
    deltas: dict[str, float]
    """δ_v = ∂E/∂z_v, for hidden and output neurons."""
    parameters: np.ndarray
    frozen: list[bool]
    gradient: np.ndarray
    updated: np.ndarray
    """c − rate·∂E/∂c; frozen parameters stay."""
    error_after: float
    perceptron: bool = False
    """The perceptron rule: an output's δ is its miss, and nothing goes further back."""


@np.errstate(all="ignore")
def walk(
    network: Network,
    inputs: np.ndarray,
    targets: np.ndarray,
    rate: float,
    classifies: bool = False,
    loss_name: LossName | None = None,
    perceptron: bool = False,
) -> Walkthrough:
    """Follow the sample (inputs[I], targets[O]) through a network that has all its weights."""
    layers = require_computable(network).layers
    ids = [neuron.id for neuron in network.neurons]
    outputs = [neuron.id for neuron in network.outputs]
    loss = loss_on(tuple(neuron.function for neuron in network.outputs), classifies, loss_name)

    def forward_pass(parameters: np.ndarray) -> list[dict[str, float]]:
        return [
            dict(zip(ids, row[0].tolist(), strict=True)) for row in forward(network, parameters, inputs[None])
        ]

    def judge(sums: dict[str, float]) -> tuple[float, np.ndarray, np.ndarray]:
        errors, answers, deltas = loss.of_sums(np.array([[sums[o] for o in outputs]]), targets[None])
        return float(errors[0]), answers[0], deltas[0]

    parameters = np.array(network.parameters, dtype=float)
    sums, values, slopes = forward_pass(parameters)
    error, answers, output_deltas = judge(sums)
    if perceptron:
        output_deltas = np.array([values[o] for o in outputs]) - targets

    outgoing: dict[str, list[tuple[float, str]]] = {neuron_id: [] for neuron_id in ids}
    for synapse, weight in zip(network.synapses, parameters.tolist(), strict=False):
        outgoing[synapse.source].append((weight, synapse.target))
    deltas = dict(zip(outputs, output_deltas.tolist(), strict=True))
    for layer in reversed(layers[1:-1]):
        for v in layer:
            onward = sum(weight * deltas[target] for weight, target in outgoing[v])
            deltas[v] = 0.0 if perceptron else slopes[v] * onward

    gradient = np.array(
        [deltas[synapse.target] * values[synapse.source] for synapse in network.synapses]
        + [deltas[neuron.id] for neuron in network.biased]
    )
    frozen = network.frozen
    updated = np.where(frozen, parameters, parameters - rate * gradient)
    return Walkthrough(
        network,
        layers,
        rate,
        loss,
        sums,
        values,
        slopes,
        targets=dict(zip(outputs, targets.tolist(), strict=True)),
        answers=dict(zip(outputs, answers.tolist(), strict=True)),
        error=error,
        deltas=deltas,
        parameters=parameters,
        frozen=frozen,
        gradient=gradient,
        updated=updated,
        error_after=judge(forward_pass(updated)[0])[0],
        perceptron=perceptron,
    )
