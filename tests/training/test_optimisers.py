"""Each update rule, on each back end, against an independent statement of it."""

import numpy as np
import pytest

from neurodraw.core.engine.cpu.randomness import shuffle
from neurodraw.core.engine.graph import flatten
from neurodraw.core.engine.objective import Objective
from neurodraw.core.network import templates
from neurodraw.core.training.optimisers import marquardt
from neurodraw.core.training.optimisers.methods import METHODS
from neurodraw.core.training.optimisers.start import start_population
from neurodraw.core.training.settings import Settings

SMOOTH = ("sigmoid", "tanh", "softplus", "gelu", "sine", "gaussian")
TORCH_OPTIMISERS = {
    "sgd": lambda optim, vector: optim.SGD([vector], 0.01),
    "momentum": lambda optim, vector: optim.SGD([vector], 0.01, momentum=0.9),
    "adam": lambda optim, vector: optim.Adam([vector], 0.01),
    "adamw": lambda optim, vector: optim.AdamW([vector], 0.01, weight_decay=0.3),
}


def random_problem(network, members, samples=21, classifies=False, **penalties):
    rng, graph = np.random.default_rng(0), flatten(network)
    inputs, targets = (
        rng.normal(size=(samples, graph.input_count)),
        rng.normal(size=(samples, graph.output_count)),
    )
    if classifies:
        targets = 1.0 * (targets > 0 if graph.output_count == 1 else targets == targets.max(1, keepdims=True))
    objective = Objective(graph, inputs, targets, classifies=classifies, **penalties)
    return objective, rng.normal(0, 0.5, (members, graph.parameter_count))


@pytest.mark.parametrize(("batch", "members"), [(1, 1), (10, 1), (10, 8), ("all", 1), ("all", 16)])
@pytest.mark.parametrize("method", TORCH_OPTIMISERS)
def test_descent_matches_torch_optim(torch, random_network, autograd, exact_device, method, batch, members):
    network = random_network(3, SMOOTH)
    objective, starts = random_problem(network, members, l1=0.003, l2=0.01)
    settings = Settings(method=method, batch=batch, rate=0.01, weight_decay=0.3, seed=5, precision="float64")
    population = start_population(objective, starts, settings, exact_device)
    population.advance(3)

    vector = torch.tensor(starts[-1], requires_grad=True)
    optimiser, order = TORCH_OPTIMISERS[method](torch.optim, vector), np.empty(21, np.uint32)
    for epoch in range(3):
        shuffle(order, 5, epoch)
        assert sorted(order) == list(range(21))
        for rows in np.split(order, range(batch, 21, batch) if batch != "all" else 1):
            weights = vector[: len(network.synapses)]
            error = autograd.error(network, vector, objective.inputs[rows], objective.targets[rows])
            optimiser.zero_grad()
            (error + 0.003 * weights.abs().sum() + 0.01 * weights.square().sum()).backward()
            optimiser.step()
    np.testing.assert_allclose(population.parameters[-1], vector.detach(), atol=1e-6)
    final = autograd.error(network, vector, objective.inputs, objective.targets)
    assert population.errors[-1] == pytest.approx(final.item(), rel=1e-5)


@pytest.mark.parametrize("classifies", [False, True])
@pytest.mark.parametrize("members", [1, 8])
@pytest.mark.parametrize("seed", range(4))
def test_a_marquardt_step_is_the_damped_gauss_newton_step(
    torch, random_network, autograd, exact_device, seed, members, classifies
):
    network = random_network(seed, SMOOTH)
    objective, starts = random_problem(network, members, 70, classifies, l2=0.3)
    population = start_population(objective, starts, Settings(method="lm"), exact_device)
    gains = population.log_gains(np.full(members, 0.1))
    population.advance(1)

    start, inputs = torch.tensor(starts[-1]), objective.inputs
    slopes = torch.autograd.functional.jacobian(lambda v: autograd.outputs(network, v, inputs), start)
    values = autograd.outputs(network, start, inputs)

    def linearised_error(step):
        outputs, targets = values + slopes @ step, torch.tensor(objective.targets)
        if not classifies:
            return (outputs - targets).square().mean()
        padded = outputs if outputs.shape[1] > 1 else torch.cat([outputs, 0 * outputs], 1)
        return (padded.logsumexp(1) - (outputs * targets).sum(1)).mean()

    curvature = torch.autograd.functional.hessian(linearised_error, 0 * start).numpy() / 2
    slope = torch.autograd.functional.jacobian(linearised_error, 0 * start).numpy() / 2
    decay, unit = 0.3 * objective.graph.is_weight, np.eye(len(slope))
    step = np.linalg.solve(curvature + unit * (decay + marquardt.FIRST_DAMPING), slope + decay * starts[-1])
    np.testing.assert_allclose(population.parameters[-1], starts[-1] - step, atol=1e-9)
    assert gains[-1] == pytest.approx(np.linalg.slogdet(unit + curvature / 0.1)[1])


def test_classic_annealing_follows_the_paper(device):
    """One move of many chains from one point, against the distributions that the paper defines."""
    graph, chains = flatten(templates.layered("1-1")), 8000
    inputs = np.array([[-1.0], [1.0]])
    settings = Settings(method="anneal-classic", temperature=0.5, weight_segment=1.0, bias_segment=0.2)
    population = start_population(
        Objective(graph, inputs, 0 * inputs), np.tile([1.0, 0], (chains, 1)), settings, device
    )
    population.advance(1)
    moves = population.state().current - [1, 0]
    taken = moves[(moves != 0).any(axis=1)]
    assert (taken != 0).mean() > 0.999
    np.testing.assert_allclose(np.abs(taken).max(axis=0), [0.5, 0.1], rtol=0.01)
    assert abs(np.corrcoef(taken.T)[0, 1]) < 0.05

    weight, bias = np.meshgrid(np.linspace(0.5, 1.5, 400), np.linspace(-0.1, 0.1, 40))
    chance = np.minimum(1, np.exp(-(weight**2 + bias**2 - 1) / 0.5))
    assert len(taken) / chains == pytest.approx(chance.mean(), abs=0.02)
    assert taken[:, 0].mean() == pytest.approx((chance * (weight - 1)).sum() / chance.sum(), abs=0.015)
    assert population.errors.max() <= 1

    assert population.chain(0).temperature == pytest.approx(0.5)
    population.advance(10)
    assert population.chain(0).temperature == pytest.approx(0.5 / np.log(11), rel=1e-5)


@pytest.mark.parametrize("method", [name for name in METHODS if name != "perceptron"])
def test_padding_stays_zero_and_members_can_be_dropped(torch, autograd, device, method):
    network, rng = templates.thesis("N36"), np.random.default_rng(1)
    inputs = np.linspace(-1, 1, 12)[:, None]
    targets = np.sin(rng.uniform(1, 3, (16, 1, 1)) * inputs)
    trainable = rng.random((16, 14)) < 0.8
    objective = Objective(flatten(network), inputs, targets, trainable=trainable)
    starts = rng.normal(size=(16, 14)) * trainable
    population = start_population(objective, starts, Settings(method=method), device)
    first_errors = population.errors
    population.advance(10)
    population.keep([11, 2])
    population.advance(10)
    assert (population.errors < first_errors[[11, 2]]).all()
    for member, parameters, error in zip([11, 2], population.parameters, population.errors, strict=True):
        assert not parameters[~trainable[member]].any()
        expected = autograd.error(network, torch.tensor(parameters), inputs, targets[member]).item()
        assert error == pytest.approx(expected, rel=1e-2)
