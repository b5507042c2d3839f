import numpy as np
import pytest
from msgspec.structs import replace

from neurodraw.core.network import templates
from neurodraw.core.network.editing import with_output_activation
from neurodraw.core.network.model import Network
from neurodraw.core.training.walkthrough import walk

INPUTS = np.array([0.3, -0.8])


def reference_loss(torch, name, classifies, activation):
    def loss(outputs, targets):
        softmax = classifies and activation == "identity" and len(outputs) > 1
        if classifies and activation == "identity":
            outputs = outputs.softmax(0) if softmax else outputs.sigmoid()
        if name != "cross-entropy":
            return torch.nn.functional.mse_loss(outputs, targets) * (
                len(outputs) / 2 if name == "half-squared" else 1
            )
        if softmax:
            return torch.nn.functional.cross_entropy(outputs.log(), targets)
        return torch.nn.functional.binary_cross_entropy(outputs, targets, reduction="sum")

    return loss


@pytest.mark.parametrize(
    ("name", "classifies", "activation"),
    [
        ("squared", False, "identity"),
        ("squared", True, "identity"),
        ("half-squared", False, "tanh"),
        ("cross-entropy", True, "identity"),
        ("cross-entropy", False, "sigmoid"),
    ],
)
def test_every_number_matches_autograd(torch, random_network, torch_outputs, name, classifies, activation):
    network = with_output_activation(random_network, activation)
    targets, loss = np.eye(len(network.outputs))[-1], reference_loss(torch, name, classifies, activation)
    outputs, leaf = torch_outputs(network, INPUTS)
    error = loss(outputs, torch.tensor(targets))
    error.backward()

    step = walk(network, INPUTS, targets, 0.1, classifies, name)

    assert [step.values[neuron.id] for neuron in network.outputs] == pytest.approx(outputs.tolist())
    assert step.error == pytest.approx(error.item())
    assert step.gradient == pytest.approx(leaf.grad.numpy())
    # A bias enters its sum with slope 1, so its gradient is the neuron's delta.
    assert [step.deltas[n.id] for n in network.biased] == pytest.approx(
        leaf.grad[len(network.synapses) :].tolist()
    )
    assert step.updated == pytest.approx((leaf - 0.1 * leaf.grad).tolist())
    after, _ = torch_outputs(network.with_parameters(step.updated), INPUTS)
    assert step.error_after == pytest.approx(loss(after, torch.tensor(targets)).item())


def test_a_frozen_weight_stays():
    plain = templates.layered("2-1").with_parameters([1, 2, 3])
    network = Network(plain.neurons, (replace(plain.synapses[0], frozen=True), plain.synapses[1]))
    step = walk(network, INPUTS, np.zeros(1), 0.1)
    assert (step.updated == [1, 2, 3]).tolist() == [True, False, False]
