"""The CUDA kernel against the CPU's, on a simulated card and on a real one."""

from dataclasses import replace

import numpy as np
import pytest

from neurodraw.core.engine.graph import flatten, with_outputs
from neurodraw.core.engine.objective import Objective
from neurodraw.core.network import templates
from neurodraw.core.network.activations import ACTIVATIONS
from neurodraw.core.training.optimisers.cuda import layout, runner
from neurodraw.core.training.optimisers.start import start_population
from neurodraw.core.training.optimisers.state import Status
from neurodraw.core.training.settings import Settings

N36 = flatten(templates.thesis("N36"))


def curve(samples=37, **changes):
    inputs = np.linspace(-1, 1, samples)[:, None]
    return Objective(N36, inputs, np.sin(3 * inputs), **changes)


def both(objective, members, epochs, starts=None, **settings):
    if starts is None:
        starts = np.random.default_rng(0).normal(0, 0.7, (members, objective.graph.parameter_count))
    settings = Settings(**{"precision": "float64", "seed": 5} | settings)
    populations = [start_population(objective, starts, settings, device) for device in ("cuda", "cpu")]
    for population in populations:
        population.advance(epochs // 2)
        population.advance(epochs - epochs // 2)
    assert populations[0].is_in_a_kernel
    return populations


def assert_alike(ours, theirs, tolerance=1e-8):
    np.testing.assert_allclose(ours.parameters, theirs.parameters, rtol=tolerance, atol=tolerance)
    np.testing.assert_allclose(ours.objectives, theirs.objectives, rtol=tolerance, atol=1e-14)
    assert (ours.statuses == theirs.statuses).all() and (ours.epochs_done == theirs.epochs_done).all()


@pytest.fixture
def team(monkeypatch):
    def force(threads, blocks=1):
        def chosen(_card, family, graph, unknowns, precision, *_):
            size = np.dtype(precision).itemsize
            return layout.lay_out(family, graph.parameter_count, unknowns, size, threads, blocks)

        monkeypatch.setattr(runner, "choose_layout", chosen)

    return force


@pytest.mark.parametrize(
    ("method", "threads", "blocks"),
    [("adam", 1, 1), ("adam", 4, 1), ("adam", 32, 1), ("adam", 128, 3), ("lm", 32, 1), ("lm", 128, 3)],
)
def test_teams_of_every_shape_train_as_the_cpu(card, team, method, threads, blocks):
    team(threads, blocks)
    members, samples = (1, 500) if blocks > 1 else (35 if threads < 32 else 3, 37)
    weights = np.random.default_rng(1).random(samples)
    objective = curve(samples, l1=1e-4, l2=1e-3, sample_weights=weights)
    assert_alike(*both(objective, members, 6, method=method, batch="all"))


@pytest.mark.parametrize(("method", "batch"), [("sgd", 1), ("momentum", 10), ("adamw", 10)])
def test_batches_come_in_the_cpus_order(card, method, batch):
    assert_alike(*both(curve(), 3, 4, method=method, batch=batch))


def test_the_perceptron_rule(card):
    rng = np.random.default_rng(0)
    inputs, graph = rng.normal(size=(12, 2)), with_outputs(flatten(templates.layered("2-1")), ("step",))
    assert_alike(*both(Objective(graph, inputs, 1.0 * (inputs[:, :1] > 0.2)), 2, 5, method="perceptron"))


@pytest.mark.parametrize("method", ["anneal-classic", "anneal"])
def test_one_start_anneals_move_for_move_as_on_the_cpu(card, method):
    ours, theirs = both(curve(l2=1e-3), 1, 60, method=method)
    assert_alike(ours, theirs)
    assert ours.chain(0)[::2] == pytest.approx(theirs.chain(0)[::2])


def test_starts_anneal_each_in_its_own_way(card):
    ours, _ = both(curve(l2=1e-3), 3, 30, starts=np.ones((3, 14)), method="anneal")
    assert len(set(ours.errors)) == 3


@pytest.mark.parametrize(
    ("outputs", "classifies", "loss"),
    [(2, False, "half-squared"), (1, True, None), (3, True, None), (3, True, "squared")],
)
@pytest.mark.parametrize("method", ["adam", "lm"])
def test_every_activation_and_loss(card, method, outputs, classifies, loss):
    rng, names = np.random.default_rng(outputs), [name for name in ACTIVATIONS if name != "step"]
    names = names if loss == "half-squared" else names[:2]
    hidden = range(2, 2 + len(names))
    edges = [(k - 1, k) for k in hidden] + [(0, k) for k in hidden]
    edges += [(k, hidden.stop + (k % outputs)) for k in hidden] + [
        (1, hidden.stop + k) for k in range(outputs)
    ]
    graph = flatten(templates.from_edges(2, names, outputs, edges))
    targets = np.eye(3)[rng.integers(3, size=20), :outputs]
    objective = Objective(graph, rng.normal(size=(20, 2)), targets, classifies=classifies, loss_name=loss)
    assert_alike(*both(objective, 2, 4, method=method, batch="all"), tolerance=1e-6)


@pytest.mark.parametrize("method", ["adam", "lm"])
def test_float32(card, method):
    assert_alike(*both(curve(), 3, 4, method=method, batch="all", precision="float32"), tolerance=2e-3)


def padded(members):
    rng = np.random.default_rng(2)
    present = rng.random((members, 14)) < np.linspace(0.1, 1, members)[:, None]
    objective = replace(curve(l2=1e-4), targets=rng.normal(size=(members, 37, 1)), trainable=present)
    return objective, rng.normal(size=present.shape) * present


def test_members_with_their_own_architectures_and_targets(card):
    objective, starts = padded(6)
    ours, theirs = both(objective, 6, 4, starts, method="lm")
    ridges = np.linspace(0.01, 1, 6)
    np.testing.assert_allclose(ours.log_gains(ridges), theirs.log_gains(ridges), rtol=1e-8)
    for population in (ours, theirs):
        population.advance(1)
        population.keep([4, 1, 5])
        population.advance(3)
    assert_alike(ours, theirs)


def test_members_finish_each_in_its_own_time(card):
    ours, theirs = both(curve(), 4, 30, method="lm", tolerance=2e-3)
    assert_alike(ours, theirs, tolerance=1e-5)
    assert len(set(ours.epochs_done)) > 1 and Status.BELOW_TOLERANCE in ours.statuses


def test_a_member_that_blows_up_goes_back_to_its_best(card):
    ours, theirs = both(curve(), 3, 30, method="sgd", batch=1, rate=5.0)
    assert (ours.statuses == Status.DIVERGED).all()
    assert_alike(ours, theirs)


@pytest.mark.parametrize("method", ["lm", "anneal"])
def test_short_launches_and_little_memory_change_no_bit(card, monkeypatch, method):
    objective, starts = padded(7)
    roomy, _ = both(objective, 7, 6, starts, method=method)
    allocate, launch, launches = card.memory, card.launch, []

    def little_memory(size):
        if size > 2_500:
            raise MemoryError
        return allocate(size)

    monkeypatch.setattr(card, "memory", little_memory)
    monkeypatch.setattr(card, "launch", lambda *given: launches.append(launch(*given)))
    monkeypatch.setattr(runner, "SLICE_SECONDS", 0)
    monkeypatch.setattr(runner, "STEPS_IN_A_FIRST_LAUNCH", 1)
    tight, _ = both(objective, 7, 6, starts, method=method)
    assert len(launches) == 6 * 4 and np.array_equal(tight.parameters, roomy.parameters)
