import numpy as np
import pytest

from neurodraw.core.network.templates import from_edges

FUNCTIONS = {"sigmoid": "sigmoid", "tanh": "tanh", "sine": "sin"}
"""With torch's names for them."""


@pytest.fixture(params=range(12))
def random_network(request):
    """Two inputs, one to three outputs, skips and dead ends; neurons stand in the order of computing."""
    rng = np.random.default_rng(request.param)
    hidden, outputs = int(rng.integers(0, 7)), 1 + request.param % 3
    edges = []
    for target in range(2, 2 + hidden + outputs):
        sources = rng.permutation(min(target, 2 + hidden))[: rng.integers(1, 4)]
        edges += [(int(source), target) for source in sources]
    network = from_edges(2, [str(name) for name in rng.choice(list(FUNCTIONS), hidden)], outputs, edges)
    return network.with_parameters(rng.normal(size=network.parameter_count))


@pytest.fixture
def torch_outputs(torch):
    """The outputs for one sample, and the leaf tensor of parameters that they hang on."""

    def run(network, inputs):
        leaf = torch.tensor(network.parameters, dtype=torch.float64, requires_grad=True)
        values = {neuron.id: x for neuron, x in zip(network.inputs, inputs, strict=True)}
        for neuron, bias in zip(network.biased, leaf[len(network.synapses) :], strict=True):
            feeding = [(i, s.source) for i, s in enumerate(network.synapses) if s.target == neuron.id]
            total = bias + sum(leaf[i] * values[source] for i, source in feeding)
            values[neuron.id] = (
                getattr(torch, FUNCTIONS[neuron.activation])(total) if neuron.activation else total
            )
        return torch.stack([values[neuron.id] for neuron in network.outputs]), leaf

    return run
