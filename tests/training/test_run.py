import numpy as np
import pytest
from msgspec.structs import replace

from neurodraw.core.engine import threads
from neurodraw.core.messages import InputError
from neurodraw.core.network import templates
from neurodraw.core.network.model import Network
from neurodraw.core.tasks.split import Samples, Split
from neurodraw.core.training.optimisers.methods import METHODS
from neurodraw.core.training.progress import StopReason
from neurodraw.core.training.run import Run
from neurodraw.core.training.settings import Settings
from neurodraw.core.training.starts import initialize

FOR_ANY_NETWORK = ["auto", *(name for name, method in METHODS.items() if not method.output_activation)]

N34 = templates.thesis("N34")


def finish(network, split, **settings):
    return list(Run(network, split, Settings(**settings)))[-1]


@pytest.mark.parametrize("method", FOR_ANY_NETWORK)
def test_every_method_learns_and_reports_the_true_error(torch, curve, autograd, device, method):
    split = curve(lambda x: 3 + x * x, samples=16, domain=(-1, 2))
    epochs = 300 if method.startswith("anneal") else 30
    run = Run(
        N34,
        split,
        Settings(
            method=method, epochs=epochs, rate=0.1 if method.startswith("adam") else None, device=device
        ),
    )
    first, last = run.progress, list(run)[-1]
    assert last.train_error < first.train_error / 4
    assert last.stop_reason is not None and last.epoch <= epochs and last.device == device
    error = autograd.error(N34, torch.tensor(last.parameters), split.train.inputs, split.train.targets)
    assert last.train_error == pytest.approx(error.item(), rel=1e-6)


@pytest.mark.parametrize("method", FOR_ANY_NETWORK)
def test_one_seed_gives_one_result_however_it_is_sliced_or_shared(curve, monkeypatch, method):
    settings = Settings(method=method, epochs=300, restarts=40, seed=7)
    whole = list(Run(N34, curve(), settings))[-1]
    monkeypatch.setattr(threads, "CORES", 5)
    monkeypatch.setattr(threads, "WORK_WORTH_A_THREAD", 1)
    run = Run(N34, curve(), settings)
    while not run.progress.stop_reason:
        run.advance(7)
    assert (run.progress.epoch, run.progress.stop_reason) == (whole.epoch, whole.stop_reason)
    assert np.array_equal(run.progress.parameters, whole.parameters)
    other = list(Run(N34, curve(), replace(settings, seed=8)))[-1]
    assert not np.array_equal(other.parameters, whole.parameters)


def test_sgd_stops_at_the_first_epoch_below_epsilon(curve):
    split = curve(np.square)
    stopped = finish(N34, split, method="sgd", tolerance=1e-3)
    assert stopped.stop_reason is StopReason.TOLERANCE and stopped.train_error < 1e-3
    assert finish(N34, split, method="sgd", tolerance=0, epochs=stopped.epoch - 1).train_error >= 1e-3


def test_the_tolerance_is_in_the_users_units(curve):
    last = finish(N34, curve(lambda x: 1e4 * x**3), method="lm", tolerance=100)
    assert last.stop_reason is StopReason.TOLERANCE and 0.01 < last.train_error < 100


@pytest.mark.parametrize("method", FOR_ANY_NETWORK)
def test_targets_whose_squares_underflow_meet_a_tolerance(curve, method):
    last = finish(N34, curve(lambda x: 1e-170 * x), method=method, tolerance=1e-3)
    assert last.stop_reason is StopReason.TOLERANCE and last.train_error < 1e-3


@pytest.mark.parametrize("method", FOR_ANY_NETWORK)
def test_a_tolerance_of_zero_runs_every_epoch(curve, method):
    last = finish(
        templates.layered("1-1"), curve(lambda x: 2 * x), method=method, tolerance=0, epochs=400, refusals=3
    )
    assert (last.epoch, last.stop_reason) == (400, StopReason.EPOCHS)


def test_the_other_reasons_to_stop(curve):
    assert finish(N34, curve(), method="anneal-classic", refusals=5).stop_reason is StopReason.REFUSALS
    assert finish(N34, curve(), method="adam", seconds=1e-9).stop_reason is StopReason.TIME
    assert finish(templates.layered("1-1"), curve()).stop_reason is StopReason.CONVERGED
    assert Run(N34, curve(), Settings()).stop().stop_reason is StopReason.STOPPED


@pytest.mark.parametrize("tolerance", [None, 0])
def test_divergence_keeps_good_weights(curve, device, tolerance):
    run = Run(N34, curve(), Settings(method="sgd", rate=50, tolerance=tolerance, device=device))
    first, last = run.progress, list(run)[-1]
    assert last.stop_reason is StopReason.DIVERGED and "smaller rate" in last.stop_reason.explanation
    assert last.train_error <= first.train_error * 1.001


def test_steps_refuse_gradients_and_anneal_under_auto(curve):
    network, split = templates.layered("1-2-1", "step"), curve(lambda x: 1.0 * (abs(x - 0.5) < 0.2))
    with pytest.raises(InputError, match="no gradient"):
        Run(network, split, Settings(method="adam"))
    last = finish(network, split)
    assert last.method == "anneal" and last.train_error < 1e-9


@pytest.mark.parametrize("method", FOR_ANY_NETWORK)
def test_frozen_parameters_keep_every_bit(curve, method):
    network = initialize(N34, 0)
    neurons = tuple(replace(n, frozen=n.id == "h1") for n in network.neurons)
    network = Network(neurons, tuple(replace(s, frozen=s.target == "h2") for s in network.synapses))
    last = finish(network, curve(domain=(1, 4)), method=method, epochs=300)
    assert np.flatnonzero(last.parameters == network.parameters).tolist() == [1, 5]


@pytest.mark.parametrize("method", ["auto", "adam"])
def test_a_formula_far_from_unit_size_needs_no_tuning(curve, method):
    split = curve(lambda x: 5e6 + 1e5 * np.sin(x / 300), domain=(2000, 3000))
    assert (
        finish(templates.thesis("N33"), split, method=method).train_error < 2e-3 * split.train.targets.var()
    )


def test_training_again_goes_on_from_the_weights(curve):
    first = finish(N34, curve())
    again = Run(N34.with_parameters(first.parameters), curve(), Settings(method="lm", epochs=3))
    assert again.progress.train_error == first.train_error
    assert list(again)[-1].train_error <= first.train_error * 1.0001


@pytest.mark.parametrize(("hidden", "method"), [(20, "lm"), (200, "adam")])
def test_auto_does_not_fit_noise(hidden, method):
    rng = np.random.default_rng(0)
    inputs = rng.uniform(-2, 2, (2100, 2))
    samples = Samples(inputs, np.sin(inputs[:, :1]) + 0.3 * rng.normal(size=(2100, 1)))
    split = Split(samples.take(slice(100)), samples.take(slice(100, None)), np.ones(1), noisy=True)
    last = finish(templates.layered([2, hidden, 1], "tanh"), split)
    assert last.method == method and last.test_error < 1.6 * 0.3**2


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"rate": -1.0}, "rate"),
        ({"tolerance": float("nan")}, "tolerance"),
        ({"restarts": 10**9}, "restarts"),
        ({"method": "newton"}, "newton"),
    ],
)
def test_bad_settings_are_named(curve, settings, cause):
    with pytest.raises(InputError, match=cause):
        Run(N34, curve(), Settings(**settings))


def test_a_chain_of_ten_thousand_neurons_trains(curve):
    run = Run(templates.layered([1] * 10_000), curve(), Settings(epochs=3))
    assert run.progress.train_error > list(run)[-1].train_error


@pytest.mark.parametrize("batch", ["all", 9_000])
def test_threads_that_share_one_networks_samples_change_nothing(torch, curve, batch):
    split, settings = curve(samples=20_011), {"method": "adam", "batch": batch, "epochs": 40}
    together = finish(N34, split, **settings)
    with threads.on_this_thread():
        alone = finish(N34, split, **settings)
    assert np.array_equal(together.parameters, alone.parameters)
    independent = finish(N34, split, **settings, device="torch-cpu")
    np.testing.assert_allclose(together.parameters, independent.parameters, atol=1e-4)
