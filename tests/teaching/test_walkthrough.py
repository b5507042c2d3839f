import numpy as np
import pytest
import torch
from msgspec.structs import replace
from torch.nn import functional

from neurodraw.core.network import templates
from neurodraw.core.network.model import Network
from neurodraw.core.training.walkthrough import walk

INPUTS = np.array([0.3, -0.8])


@pytest.mark.parametrize("classifies", [False, True])
def test_every_number_matches_autograd(random_network, torch_outputs, classifies):
    network = random_network
    targets = np.eye(len(network.outputs))[-1]
    loss = functional.mse_loss
    if classifies:
        loss = functional.cross_entropy if len(targets) > 1 else functional.binary_cross_entropy_with_logits
    outputs, leaf = torch_outputs(network, INPUTS)
    error = loss(outputs, torch.tensor(targets))
    error.backward()

    step = walk(network, INPUTS, targets, 0.1, classifies)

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
