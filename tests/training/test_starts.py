import numpy as np
import pytest

from neurodraw.core.engine.reference import forward
from neurodraw.core.network import templates
from neurodraw.core.network.editing import change_neurons
from neurodraw.core.training.starts import INITIALISATION_TITLES, initial_parameters

TORCH_INITIALISERS = {
    "xavier": lambda init, matrix: init.xavier_uniform_(matrix),
    "he": lambda init, matrix: init.kaiming_normal_(matrix),
    "small": lambda init, matrix: init.normal_(matrix, std=0.01),
    "zeros": lambda init, matrix: init.zeros_(matrix),
}


@pytest.mark.parametrize("init", TORCH_INITIALISERS)
def test_weights_are_distributed_as_torchs(torch, init):
    torch.manual_seed(0)
    parameters = initial_parameters(templates.layered("300-60-200"), 0, init)
    layers = np.split(parameters, [300 * 60, 500 * 60])
    for ours, shape in zip(layers, [(60, 300), (200, 60)], strict=False):
        theirs = TORCH_INITIALISERS[init](torch.nn.init, torch.empty(shape)).numpy()
        shares = [0.01, 0.25, 0.75, 0.99]
        np.testing.assert_allclose(np.quantile(ours, shares), np.quantile(theirs, shares), rtol=0.08)
    assert not layers[2].any()


@pytest.mark.parametrize("init", INITIALISATION_TITLES)
def test_values_that_are_set_stay(init):
    network = change_neurons(templates.layered("1-1-1", "relu"), ["h1"], bias=-7.0)
    assert initial_parameters(network, 0, init)[2] == -7


@pytest.mark.parametrize("domain", [(0, 1), (-1, 1), (-3, 3)])
def test_a_relu_chain_starts_alive(domain):
    network, inputs = templates.layered("1-1-1-1-1-1", "relu"), np.linspace(*domain, 50)[:, None]
    for seed in range(100):
        slopes = forward(network, initial_parameters(network, seed), inputs)[2]
        assert slopes.all(axis=1).mean() > 0.6, seed
