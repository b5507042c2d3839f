"""Every output activation under every loss, against torch's own losses and autograd."""

import numpy as np
import pytest

from neurodraw.core.engine import evaluate
from neurodraw.core.engine.graph import flatten
from neurodraw.core.engine.losses import loss_for
from neurodraw.core.engine.objective import Objective
from neurodraw.core.messages import InputError
from neurodraw.core.network import templates
from neurodraw.core.network.activations import ACTIVATIONS
from neurodraw.core.network.editing import change_neurons
from neurodraw.core.tasks.split import Samples
from neurodraw.core.training.measures import measure
from neurodraw.core.training.optimisers.marquardt import FIRST_DAMPING
from neurodraw.core.training.optimisers.start import start_population
from neurodraw.core.training.settings import Settings

torch = pytest.importorskip("torch")
functional = torch.nn.functional

CASES = [
    *(((name, name), False, "squared") for name in ACTIVATIONS),
    (("tanh", "identity", "sigmoid"), False, "half-squared"),
    (("identity",) * 3, False, "half-squared"),
    (("sigmoid",), False, "cross-entropy"),
    (("sigmoid",) * 3, False, "cross-entropy"),
    (("sigmoid",) * 3, True, "cross-entropy"),
    *(
        (("identity",) * n, True, loss)
        for n in (1, 3)
        for loss in ("squared", "half-squared", "cross-entropy")
    ),
]
each_case = pytest.mark.parametrize(("activations", "classifies", "loss"), CASES, ids=str)


def with_outputs(activations):
    network = templates.layered([2, 3, len(activations)], "tanh")
    for neuron, name in zip(network.outputs, activations, strict=True):
        network = change_neurons(network, [neuron.id], activation=name)
    return network


def problem(activations, classifies, loss, members):
    network, rng = with_outputs(activations), np.random.default_rng(0)
    targets = rng.random((37, len(activations)))
    if classifies and len(activations) > 1:
        targets /= targets.sum(axis=1, keepdims=True)
    objective = Objective(
        flatten(network), rng.normal(size=(37, 2)), targets, None, classifies, loss_name=loss
    )
    return network, objective, rng.normal(0, 0.7, (members, network.parameter_count))


def readings_and_error(autograd, network, objective):
    """As two functions, since Gauss–Newton linearises the first and keeps the curvature of the second."""
    targets, width = torch.tensor(objective.targets), objective.graph.output_count
    logits = objective.classifies and objective.graph.linear_outputs

    def readings(vector):
        values = autograd.outputs(network, vector, objective.inputs)
        if objective.loss_name == "cross-entropy":
            return values if logits else torch.logit(values)
        return values if not logits else values.sigmoid() if width == 1 else values.softmax(1)

    def error(read):
        if objective.loss_name != "cross-entropy":
            return functional.mse_loss(read, targets) * (
                width / 2 if objective.loss_name == "half-squared" else 1
            )
        if logits and width > 1:
            return functional.cross_entropy(read, targets)
        return functional.binary_cross_entropy_with_logits(read, targets) * width

    return readings, error


@each_case
@pytest.mark.parametrize("members", [1, 15])
def test_errors_and_gradients(autograd, exact_device, activations, classifies, loss, members):
    network, objective, starts = problem(activations, classifies, loss, members)
    readings, error = readings_and_error(autograd, network, objective)
    vector = torch.tensor(starts[-1], requires_grad=True)
    expected = error(readings(vector))
    errors, gradients = evaluate.errors_and_gradients(objective, starts, exact_device)
    assert errors[-1] == pytest.approx(expected.item(), rel=1e-10)
    np.testing.assert_allclose(gradients[-1], torch.autograd.grad(expected, vector)[0], atol=1e-10)
    shown, _ = measure(
        objective.graph, starts[-1], Samples(objective.inputs, objective.targets), objective.loss
    )
    assert shown == pytest.approx(expected.item(), rel=1e-10)


@each_case
def test_gauss_newton_systems(autograd, exact_device, activations, classifies, loss):
    network, objective, (start,) = problem(activations, classifies, loss, 1)
    readings, error = readings_and_error(autograd, network, objective)
    vector = torch.tensor(start)
    slopes, read = torch.autograd.functional.jacobian(readings, vector, vectorize=True), readings(vector)
    curvature, slope = (
        derivative(lambda step: error(read + slopes @ step), 0 * vector, vectorize=True).numpy() / 2
        for derivative in (torch.autograd.functional.hessian, torch.autograd.functional.jacobian)
    )
    found = evaluate.gauss_newton(objective, start)
    for actual, expected in zip(found, (error(read), curvature, slope), strict=True):
        np.testing.assert_allclose(actual, expected, atol=1e-10)
    if objective.graph.has_gradient:
        population = start_population(objective, start[None], Settings(method="lm"), exact_device)
        population.advance(1)
        step = np.linalg.solve(curvature + FIRST_DAMPING * np.eye(len(start)), slope)
        np.testing.assert_allclose(population.state().step[0], step, atol=1e-9)


def test_outputs_keep_the_files_order_and_their_own_slopes(autograd, exact_device):
    network, objective, (start,) = problem(("tanh", "identity", "sigmoid"), False, None, 1)

    def function(vector):
        return autograd.outputs(network, vector, objective.inputs)

    arguments, vector = (objective.graph, start, objective.inputs, exact_device), torch.tensor(start)
    np.testing.assert_allclose(evaluate.outputs(*arguments), function(vector), atol=1e-12)
    expected = torch.autograd.functional.jacobian(function, vector, vectorize=True)
    np.testing.assert_allclose(evaluate.jacobian(*arguments), expected, atol=1e-12)


def test_a_saturated_sigmoid_keeps_its_error_and_its_gradient(device):
    graph = flatten(change_neurons(templates.layered("1-1"), ["y"], activation="sigmoid"))
    objective = Objective(graph, np.ones((1, 1)), np.zeros((1, 1)), loss_name="cross-entropy")
    errors, gradients = evaluate.errors_and_gradients(objective, np.array([[900.0, 100.0]]), device)
    np.testing.assert_allclose([*errors, *gradients[0]], [1000, 1, 1])


def test_cross_entropy_is_only_for_probabilities():
    for activations, classifies in (
        (("identity",), False),
        (("tanh",), True),
        (("sigmoid", "identity"), True),
    ):
        graph = flatten(with_outputs(activations))
        assert loss_for(graph, classifies).name == "squared"
        with pytest.raises(InputError, match="sigmoid"):
            loss_for(graph, classifies, "cross-entropy")
    graph = flatten(with_outputs(("sigmoid",)))
    objective = Objective(graph, np.ones((2, 2)), np.array([[0], [2.0]]), loss_name="cross-entropy")
    with pytest.raises(InputError, match="from 0 to 2"):
        evaluate.errors_and_gradients(objective, np.zeros((1, graph.parameter_count)))
