"""The CPU's two other ways through a graph, lanes of neurons and unrolled code, against torch."""

import numpy as np
import pytest

from neurodraw.core.engine.cpu import packing
from neurodraw.core.engine.cpu.neuron_packing import suits_neuron_lanes
from neurodraw.core.engine.cpu.randomness import shuffle
from neurodraw.core.engine.cpu.unrolled import unroll
from neurodraw.core.engine.graph import flatten
from neurodraw.core.engine.objective import Objective
from neurodraw.core.engine.threads import on_this_thread
from neurodraw.core.network import templates
from neurodraw.core.network.activations import ACTIVATIONS
from neurodraw.core.training.optimisers import cpu_runner
from neurodraw.core.training.optimisers.start import start_population
from neurodraw.core.training.settings import Settings

SLOPED = tuple(name for name, activation in ACTIVATIONS.items() if activation.has_gradient)
WITH_A_DEAD_END = templates.from_edges(
    2, ["tanh", "sine", "tanh"], 1, [(0, 2), (1, 3), (2, 4), (2, 5), (3, 5)]
)


def problem(network, members, samples, classifies=False):
    rng, graph = np.random.default_rng(0), flatten(network)
    inputs, targets = (rng.normal(size=(samples, count)) for count in (graph.input_count, graph.output_count))
    if classifies:
        targets = 1.0 * (targets > 0 if graph.output_count == 1 else targets == targets.max(1, keepdims=True))
    starts = rng.normal(0, 0.3, (members, graph.parameter_count))
    return Objective(graph, inputs, targets, classifies=classifies), starts


@pytest.fixture
def assert_descends(torch, autograd):
    def check(network, objective, starts, batch, precision="float64"):
        settings = Settings(method="sgd", batch=batch, rate=0.01, precision=precision)
        population = start_population(objective, starts, settings)
        population.advance(3)

        def error(rows):
            given = objective.inputs[rows], objective.targets[rows], objective.classifies
            return autograd.error(network, vector, *given)

        vector, order = (
            torch.tensor(starts[-1], requires_grad=True),
            np.empty(len(objective.inputs), np.uint32),
        )
        for epoch in range(3):
            shuffle(order, 0, epoch)
            for rows in order.reshape(-1, settings.batch_size(len(order))):
                vector = vector - 0.01 * torch.autograd.grad(error(rows), vector)[0]
        tolerance = 1e-11 if precision == "float64" else 1e-5
        np.testing.assert_allclose(population.parameters[-1], vector.detach(), atol=tolerance)
        assert population.errors[-1] == pytest.approx(error(order).item(), rel=tolerance)

    return check


@pytest.mark.parametrize("seed", range(12))
def test_lanes_of_neurons_serve_any_graph(monkeypatch, random_network, assert_descends, seed):
    monkeypatch.setattr(cpu_runner, "suits_neuron_lanes", lambda *_: True)
    network = random_network(seed, SLOPED) if seed else WITH_A_DEAD_END
    assert_descends(network, *problem(network, 1, 7, classifies=seed % 2), 1)


@pytest.mark.parametrize(("sizes", "precision"), [("2-8-8-1", "float32"), ("19-21-18", "float64")])
def test_layers_take_lanes_of_neurons(assert_descends, sizes, precision):
    network = templates.layered(sizes, "tanh")
    objective, starts = problem(network, 1, 4)
    assert suits_neuron_lanes(objective, precision)
    assert_descends(network, objective, starts, 1, precision)


@pytest.mark.parametrize(
    ("seed", "members", "samples", "precision"),
    [
        *((seed, 1, 9 * seed**2 + 1, "float64") for seed in range(8)),
        *((seed, 19, 3 * seed - 22, "float64") for seed in (8, 10, 13, 21)),
        (1, 1, 20_001, "float64"),
        (2, 1, 200, "float32"),
        (3, 32, 64, "float32"),
    ],
)
def test_unrolled_code_serves_any_graph(
    monkeypatch, random_network, assert_descends, seed, members, samples, precision
):
    monkeypatch.setattr(packing, "ROWS_BEFORE_UNROLLING", 1)
    network = random_network(seed, SLOPED) if seed else WITH_A_DEAD_END
    unroll.cache_clear()
    objective, starts = problem(network, members, samples, classifies=len(network.outputs) == 1 and seed % 2)
    assert_descends(network, objective, starts, "all", precision)
    assert unroll.cache_info().currsize == 1


@pytest.mark.parametrize("method", ["adam", "anneal-classic"])
def test_the_turn_to_unrolled_code_is_the_same_in_any_slices(monkeypatch, torch, autograd, method):
    monkeypatch.setattr(packing, "ROWS_BEFORE_UNROLLING", 20_000)
    network = templates.thesis("N36")
    objective, starts = problem(network, 1, 20_000)
    whole, sliced = (start_population(objective, starts, Settings(method=method, batch="all")) for _ in "ab")
    unroll.cache_clear()
    whole.advance(40)
    assert unroll.cache_info().currsize == 1
    with on_this_thread():
        for _ in range(40):
            sliced.advance(1)
    np.testing.assert_array_equal(whole.parameters, sliced.parameters)
    error = autograd.error(network, torch.tensor(whole.parameters[0]), objective.inputs, objective.targets)
    assert whole.errors[0] == sliced.errors[0] == pytest.approx(error.item(), rel=1e-5)
