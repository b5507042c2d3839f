import numpy as np
import pytest

from neurodraw.core.engine import evaluate, reference
from neurodraw.core.engine.graph import flatten
from neurodraw.core.engine.objective import Objective
from neurodraw.core.network import templates
from neurodraw.core.network.model import Network


def assert_close(actual, expected, device):
    tolerance = 2e-3 if device == "mps" else 1e-10
    np.testing.assert_allclose(actual, expected, rtol=tolerance, atol=tolerance)


@pytest.mark.parametrize("seed", range(25))
def test_values_and_jacobians_match_autograd(torch, random_network, autograd, device, seed):
    network = random_network(seed)
    graph, parameters = flatten(network), np.array(network.parameters)
    inputs = np.random.default_rng(seed).normal(size=(1 + 3 * seed, graph.input_count))

    def function(vector):
        return autograd.outputs(network, vector, inputs)

    assert_close(
        evaluate.outputs(graph, parameters, inputs, device), function(torch.tensor(parameters)), device
    )
    expected = torch.autograd.functional.jacobian(function, torch.tensor(parameters), vectorize=True)
    assert_close(evaluate.jacobian(graph, parameters, inputs, device), expected, device)


@pytest.mark.parametrize("classifies", [False, True])
@pytest.mark.parametrize("members", [1, 15])
@pytest.mark.parametrize("seed", range(10))
def test_errors_and_gradients_match_autograd(
    torch, random_network, autograd, device, seed, members, classifies
):
    network, rng = random_network(seed), np.random.default_rng(seed)
    graph, samples = flatten(network), 3 + 9 * seed
    inputs = rng.normal(size=(samples, graph.input_count))
    targets = rng.normal(size=(members, samples, graph.output_count))
    if classifies:
        targets = 1.0 * (targets > 0 if graph.output_count == 1 else targets == targets.max(2, keepdims=True))
    if seed % 2:
        targets = targets[0]
    parameters = rng.normal(0, 0.8, (members, graph.parameter_count))
    objective = Objective(graph, inputs, targets, classifies=classifies)
    errors, gradients = evaluate.errors_and_gradients(objective, parameters, device)
    for member in {0, members // 2, members - 1}:
        vector = torch.tensor(parameters[member], requires_grad=True)
        error = autograd.error(network, vector, inputs, targets if seed % 2 else targets[member], classifies)
        assert_close(errors[member], error.item(), device)
        assert_close(gradients[member], torch.autograd.grad(error, vector)[0], device)


@pytest.mark.parametrize("seed", range(5))
def test_the_numpy_pass_matches_autograd(torch, random_network, autograd, seed):
    network = random_network(seed)
    inputs = np.random.default_rng(seed).normal(size=(5, len(network.inputs)))
    values = reference.forward(network, network.parameters, inputs)[1]
    expected = autograd.outputs(network, torch.tensor(network.parameters, dtype=torch.float64), inputs)
    assert_close(values[:, [neuron.kind == "output" for neuron in network.neurons]], expected, "cpu")


def test_many_samples_are_shared_among_threads_and_pieces(torch, autograd, device):
    network, rng = templates.layered("3-20-20-2", "tanh"), np.random.default_rng(0)
    parameters, inputs = rng.normal(size=network.parameter_count), rng.normal(size=(60_001, 3))
    expected = autograd.outputs(network, torch.tensor(parameters), inputs)
    assert_close(evaluate.outputs(flatten(network), parameters, inputs, device), expected, device)


def test_shapes_that_do_not_fit_never_reach_a_kernel():
    graph = flatten(templates.thesis("N21"))
    with pytest.raises(ValueError, match="do not fit"):
        evaluate.outputs(graph, np.zeros(7), np.zeros((4, 2)))
    with pytest.raises(ValueError, match="do not fit"):
        evaluate.errors_and_gradients(Objective(graph, np.zeros((4, 1)), np.zeros((3, 1))), np.zeros((1, 7)))


@pytest.mark.parametrize(("sizes", "samples"), [("2-8-8-1", 7), ("30-21-9-5", 300)])
def test_dense_layers_in_any_order_match_autograd(torch, autograd, device, sizes, samples):
    plain, rng = templates.layered(sizes, "tanh"), np.random.default_rng(0)
    network = Network(plain.neurons, tuple(plain.synapses[k] for k in rng.permutation(len(plain.synapses))))
    graph, vector = (
        flatten(network),
        torch.tensor(rng.normal(0, 0.3, network.parameter_count), requires_grad=True),
    )
    inputs, targets = (
        rng.normal(size=(samples, graph.input_count)),
        rng.normal(size=(samples, graph.output_count)),
    )
    found = evaluate.errors_and_gradients(
        Objective(graph, inputs, targets), vector.detach().numpy()[None], device
    )
    error = autograd.error(network, vector, inputs, targets)
    assert_close(found[0][0], error.item(), device)
    assert_close(found[1][0], torch.autograd.grad(error, vector)[0], device)
