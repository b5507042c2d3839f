"""Whole jobs on the device `cuda`."""

import re
from itertools import count

import numpy as np
import pytest

from neurodraw.core import dataset, find_architecture, layered, thesis, train
from neurodraw.core.engine import devices
from neurodraw.core.engine.graph import flatten
from neurodraw.core.engine.losses import loss_for
from neurodraw.core.engine.straight_line import StraightLine
from neurodraw.core.search.architecture import Architecture
from neurodraw.core.search.enumeration import architectures
from neurodraw.core.search.families import polynomials
from neurodraw.core.search.fitting import Fit
from neurodraw.core.search.options import Options
from neurodraw.core.search.plan import SearchPlan
from neurodraw.core.search.rules import Space
from neurodraw.core.tasks.model import FormulaTask
from neurodraw.core.training.optimisers.cuda.runner import CudaRunner
from neurodraw.core.training.optimisers.cuda.source import kernel_source
from neurodraw.core.training.optimisers.methods import METHODS
from neurodraw.core.training.settings import Settings


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    monkeypatch.setattr(devices, "user_cache_path", lambda *_, **__: tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))


def noisy_rows(rows=40):
    x, noise = np.random.default_rng(0).normal(size=(2, rows))
    return dataset(x[:, None], np.sin(x) + 0.1 * noise)


def test_a_guarded_run_ends_where_the_cpus_does(card, no_device_fails):
    ours, theirs = (
        train(thesis("N36"), noisy_rows(), device=d, restarts=2, epochs=12) for d in ("cuda", "cpu")
    )
    assert ours.progress.device == "cuda" and ours.test_error == pytest.approx(theirs.test_error, rel=1e-4)


def test_auto_takes_a_card_that_wins_its_trial_and_outlives_it(card, monkeypatch, caplog):
    monkeypatch.setattr(devices, "SECONDS_WORTH_A_KERNEL", 0)
    monkeypatch.setattr(devices, "LEAST_GAIN", 0)
    monkeypatch.setattr("neurodraw.core.training.device_trial.LEAST_WORK", 0)
    job = {"method": "lm", "epochs": 8, "tolerance": 0}
    sound = train(thesis("N36"), noisy_rows(), **job)
    launch, launches = card.launch, count()

    def failing(*given):
        if next(launches) >= 2:
            raise RuntimeError("CUDA_ERROR_LAUNCH_FAILED")
        launch(*given)

    monkeypatch.setattr(card, "launch", failing)
    broken = train(thesis("N36"), noisy_rows(), **job)
    assert (sound.progress.device, broken.progress.device) == (
        "cuda",
        "cpu",
    ) and "LAUNCH_FAILED" in caplog.text
    assert broken.train_error < 2 * sound.train_error


def test_a_search_takes_a_card_only_if_it_computes_rightly(card, monkeypatch, tmp_path):
    monkeypatch.setattr(devices, "SECONDS_WORTH_A_KERNEL", 0)
    monkeypatch.setattr(devices, "LEAST_GAIN", 0)
    monkeypatch.setattr("neurodraw.core.search.plan.STARTS_IN_A_TRIAL", 4)

    def device():
        return SearchPlan(
            FormulaTask("sin(5x)"), Space(2), Settings(restarts=2, epochs=5), Options()
        ).trainer.device

    assert device() == "cuda"
    vector = CudaRunner.vector
    monkeypatch.setattr(CudaRunner, "vector", lambda *given: 1.1 * vector(*given))
    monkeypatch.setattr(devices, "user_cache_path", lambda *_, **__: tmp_path / "another machine")
    assert device() == "cpu"


def test_a_small_job_never_wakes_the_card(monkeypatch):
    monkeypatch.setattr(devices, "cuda_card", lambda: pytest.fail("asked"))
    assert train(layered("1-3-1"), "x^2").progress.device == "cpu"
    assert find_architecture("x^2", 2, epochs=5).complete


def test_a_card_with_no_memory_leaves_the_work_to_the_cpu(card, monkeypatch, caplog):
    def none(_size):
        raise MemoryError

    monkeypatch.setattr(card, "memory", none)
    assert train(thesis("N36"), "x^2", device="cuda", epochs=3).progress.device == "cpu"
    assert "too little free memory" in caplog.text


@pytest.mark.parametrize(
    "target", [FormulaTask("sin(5x)"), polynomials(), noisy_rows()], ids=["curve", "family", "table"]
)
def test_a_mixed_batch_fits_each_architecture_as_it_is_fitted_alone(card, target):
    space, rng = Space((0, 2), "free", ("sigmoid", "tanh")), np.random.default_rng(0)
    plans = [
        SearchPlan(target, space, Settings(device=device, precision="float64"), Options())
        for device in ("cuda", "cpu")
    ]
    some, functions = list(architectures(plans[0].space))[::7], plans[0].functions[:2]
    fits = [
        Fit(
            each,
            functions,
            rng.normal(size=(len(functions), 2, each.parameter_count)),
            ((2, 2), (1, 2)),
            (0,),
        )
        for each in some
    ]
    assert len({each.activations for each in some}) > 3
    for together, alone in zip(*(plan.trainer.fit(fits) for plan in plans), strict=True):
        np.testing.assert_allclose(together.measures, alone.measures, rtol=1e-3)
        np.testing.assert_allclose(together.parameters, alone.parameters, rtol=1e-2, atol=1e-3)


def test_a_search_on_rows_races_in_float32_and_ends_on_the_cpus_error(card, monkeypatch):
    sources, kernel = [], card.kernel
    monkeypatch.setattr(card, "kernel", lambda source: sources.append(source) or kernel(source))
    plans = [SearchPlan(noisy_rows(), Space(1), Settings(device=d), Options()) for d in ("cuda", "cpu")]
    (only,) = architectures(plans[0].space)
    fit = Fit(only, plans[0].functions, np.full((1, 1, only.parameter_count), 0.5), ((1, 50),), (0,))
    ours, theirs = (plan.trainer.fit([fit])[0] for plan in plans)
    assert "real = float" in sources[0] and "real = double" in sources[-1]
    np.testing.assert_allclose(ours.measures[0, :2], theirs.measures[0, :2], rtol=1e-3)


@pytest.mark.parametrize("card_kind", ["sm_75", "sm_90"])
@pytest.mark.parametrize(
    ("name", "precision", "team"), [("adam", "float32", 256), ("anneal", "float32", 4), ("lm", "float64", 32)]
)
def test_kernels_compile_for_real_cards_and_spill_nothing(card_kind, name, precision, team):
    compiler = pytest.importorskip("neurodraw.core.engine.cuda.compiler")
    graph, method = (
        flatten(Architecture(1, ("sigmoid", "gelu", "softplus"), (0,) * 4).fully_connected().network()),
        METHODS[name],
    )
    place, loss = method.family.methods.index(method), loss_for(graph, False)
    code, report = compiler.compile_source(
        kernel_source(method.family, place, StraightLine.of(graph, False), loss, precision, team), card_kind
    )
    assert code.startswith(b"\x7fELF") and set(re.findall(r"(\d+) bytes spill", report)) <= {"0"}
