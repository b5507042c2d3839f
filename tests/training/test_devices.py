"""`auto` never makes things worse. torch on the CPU stands in for a GPU, with faults put in."""

from itertools import count

import numpy as np
import pytest

from neurodraw.core import dataset, find_architecture, layered, thesis, train
from neurodraw.core.compression import api as compression
from neurodraw.core.compression.backend import TorchBackend
from neurodraw.core.compression.datasets import sample_photos
from neurodraw.core.engine import devices
from neurodraw.core.engine.devices import DeviceTrial, choose_device
from neurodraw.core.training.run import Run
from neurodraw.core.training.settings import Settings

GPU, LARGE = "torch-cpu", 1e10


@pytest.fixture(autouse=True)
def gpu(torch, tmp_path, monkeypatch):
    monkeypatch.setattr(devices, "gpus", lambda: (GPU,))
    monkeypatch.setattr(devices, "user_cache_path", lambda *_, **__: tmp_path)


@pytest.fixture
def eager(monkeypatch):
    """Any work is worth a trial, and any speed wins it."""
    monkeypatch.setattr(devices, "WORK_WORTH_A_GPU", 0)
    monkeypatch.setattr(devices, "LEAST_GAIN", 0)


def break_after(monkeypatch, owner, name, calls):
    original, numbers = getattr(owner, name), count()

    def broken(*given, **named):
        if next(numbers) >= calls:
            raise RuntimeError("CUDA error: unspecified launch failure")
        return original(*given, **named)

    monkeypatch.setattr(owner, name, broken)


@pytest.fixture
def runner():
    from neurodraw.core.training.optimisers.torch_runner import TorchRunner

    return TorchRunner


@pytest.mark.parametrize(
    ("answer", "seconds", "chosen"),
    [(1.0, 1, GPU), (1.0, 9, "cpu"), (1.1, 1, "cpu"), (np.nan, 1, "cpu"), (None, 1, "cpu")],
)
def test_a_gpu_must_be_right_and_faster_and_is_tried_once(monkeypatch, answer, seconds, chosen):
    spent = []
    monkeypatch.setattr(devices, "perf_counter", lambda: sum(spent))

    def run(device):
        spent.append(10 if device == "cpu" else seconds)
        return np.ones(3) * (1 if device == "cpu" else answer)

    assert choose_device("auto", 1e6, DeviceTrial("job", run)) == "cpu" and not spent
    assert choose_device("auto", LARGE, DeviceTrial("job", run)) == chosen and spent
    spent.clear()
    assert choose_device("auto", LARGE, DeviceTrial("job", run)) == chosen and not spent


def test_an_interrupted_trial_leaves_no_verdict(tmp_path):
    def run(device):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        choose_device("auto", LARGE, DeviceTrial("job", run))
    assert not list(tmp_path.glob("devices/*"))


@pytest.mark.parametrize("method", ["auto", "adam", "anneal"])
def test_a_sound_device_passes_the_trial_of_training(eager, method):
    assert train(thesis("N34"), "x^2", method=method, epochs=2).progress.device == GPU


def test_a_device_that_computes_wrongly_is_not_taken(eager, runner, monkeypatch):
    original = runner.run
    monkeypatch.setattr(runner, "run", lambda *given: original(*given) * 1.05)
    assert train(thesis("N34"), "x^2", epochs=2).progress.device == "cpu"


@pytest.mark.parametrize("method", ["auto", "adam"])
@pytest.mark.parametrize(("call", "calls"), [("__init__", 0), ("run", 0), ("run", 3), ("vector", 6)])
def test_training_goes_on_with_the_cpu(curve, runner, monkeypatch, caplog, method, call, calls):
    break_after(monkeypatch, runner, call, calls)
    run = Run(thesis("N33"), curve(), Settings(method=method, device=GPU, epochs=400, restarts=4, rate=None))
    shots = [run.progress]
    while not run.progress.stop_reason:
        shots.append(run.advance(20))
    assert shots[-1].device == "cpu" and shots[-1].train_error < shots[0].train_error / 10
    assert "launch failure" in caplog.text and (np.diff([shot.epoch for shot in shots[:-1]]) >= 0).all()
    on_device = [shot.train_error for shot in shots if shot.device == GPU]
    assert not on_device or shots[len(on_device)].train_error <= 1.5 * on_device[-1]


def test_a_guard_goes_on_with_the_cpu(runner, monkeypatch):
    break_after(monkeypatch, runner, "pivots", 3)
    x, noise = np.random.default_rng(0).normal(size=(2, 150))
    trained = train(layered("1-4-1"), dataset(x[:, None], np.sin(x) + 0.1 * noise), device=GPU, restarts=3)
    assert trained.progress.device == "cpu" and trained.test_error < 0.02 and trained.choice.weight_decay


def test_a_search_outlives_its_device(runner, monkeypatch, caplog):
    expected = find_architecture("x^3 - x", 2, device="cpu", restarts=4, epochs=30).ranking.winner

    def break_it(_standings):
        break_after(monkeypatch, runner, "run", 0)

    found = find_architecture("x^3 - x", 2, device=GPU, restarts=4, epochs=30, on_progress=break_it)
    assert found.complete and found.ranking.winner.architecture == expected.architecture
    assert caplog.text.count("goes on with the CPU") == 1


@pytest.mark.parametrize("method", ["best", "cd", "anneal-classic"])
def test_compression_passes_its_trial_and_outlives_its_device(eager, monkeypatch, method):
    monkeypatch.setattr("neurodraw.core.compression.race.perf_counter", count(0, 0.125).__next__)
    monkeypatch.setattr("neurodraw.core.compression.codebook_training.WORK_A_STEP", 1e8)
    lanes = []

    def watch(lane):
        lanes.append(lane)
        if len(lane.curve) == 2 and lane.device == GPU:
            break_after(monkeypatch, TorchBackend, "get", 0)

    model = compression.train(sample_photos(), method, watch, bits=6, seconds=0.6)
    errors = [error for _, error, _ in lanes[-1].curve]
    assert (lanes[0].device, lanes[-1].device) == (GPU, "cpu")
    # A machine keeps its best state, while the codebooks' first steps go up and down on any device.
    assert errors[2] <= 1.02 * errors[0 if method == "best" else 1]
    image = np.full((8, 8, 3), 90, np.uint8)
    assert compression.encode(model, image, GPU) == compression.encode(model, image)
