"""Work too wide for the SIMD lanes goes to BLAS, and gets what the lanes would."""

import subprocess
import sys

import numpy as np
import pytest

from neurodraw.core.engine.cpu import wide_system
from neurodraw.core.engine.evaluate import gauss_newton, jacobian, outputs
from neurodraw.core.engine.graph import flatten
from neurodraw.core.engine.objective import Objective
from neurodraw.core.engine.threads import on_this_thread
from neurodraw.core.network import templates
from neurodraw.core.training.optimisers import blas_runner, population
from neurodraw.core.training.optimisers.start import start_population
from neurodraw.core.training.settings import Settings


def objective_and_starts(network, samples, members):
    graph, rng = flatten(network), np.random.default_rng(0)
    inputs = rng.normal(size=(samples, graph.input_count))
    targets = np.sin(inputs[:, :1] * rng.normal(size=(members, 1, graph.output_count)))
    trainable = rng.random((members, graph.parameter_count)) < 0.9
    objective = Objective(graph, inputs, targets, l1=1e-4, l2=1e-3, trainable=trainable)
    return objective, rng.normal(0, 0.5, trainable.shape)


@pytest.mark.parametrize("method", ["adam", "lm"])
@pytest.mark.parametrize("seed", range(3))
def test_blas_agrees_with_the_lanes(monkeypatch, random_network, method, seed):
    objective, starts = objective_and_starts(random_network(seed, ("tanh", "gelu", "relu")), 1500, 3)
    monkeypatch.setattr(blas_runner, "LEAST_RIDGE_IN_FLOAT32", np.inf)
    for module in (blas_runner, wide_system) if seed == 2 else ():
        monkeypatch.setattr(module, "MOST_PARAMETERS_WITHOUT_BLAS", 0)
    results = []
    for wide in (False, True):
        monkeypatch.setattr(population, "suits_blas", lambda *_, wide=wide: wide)
        members = start_population(objective, starts, Settings(method=method, batch=400, precision="float64"))
        members.advance(4)
        members.keep([2, 0])
        members.advance(4)
        gains = members.log_gains(np.full(2, 0.01)) if method == "lm" else 0
        results.append((members.parameters, members.objectives, gains))
    for in_lanes, by_blas in zip(*results, strict=True):
        np.testing.assert_allclose(by_blas, in_lanes, rtol=1e-7, atol=1e-9)


@pytest.mark.parametrize("sizes", ["8-20-1", "5-30-3", "8-55-1"])
def test_a_system_in_parts_is_the_jacobians_product_on_any_cores(sizes):
    objective, starts = objective_and_starts(templates.layered(sizes, "tanh"), 3001, 1)
    graph, inputs = objective.graph, objective.inputs
    slopes = jacobian(graph, starts[0], inputs).reshape(-1, graph.parameter_count)
    misses = (outputs(graph, starts[0], inputs) - objective.targets[0]).ravel()
    expected = (misses @ misses, slopes.T @ slopes, slopes.T @ misses)
    for precision, tolerance in (("float64", 1e-12), ("float32", 1e-4)):
        found = gauss_newton(objective, starts[0], precision)
        with on_this_thread():
            alone = gauss_newton(objective, starts[0], precision)
        for shared, single, exact in zip(found, alone, expected, strict=True):
            np.testing.assert_array_equal(shared, single)
            np.testing.assert_allclose(shared, exact / len(misses), rtol=tolerance, atol=tolerance)


@pytest.mark.parametrize(("noise", "offset"), [(0.1, 0), (0, 0), (0.1, 1e6)], ids=["noisy", "exact", "far"])
def test_a_system_in_float32_leaves_the_fit_as_good(monkeypatch, noise, offset):
    """An exact fit needs less damping than float32 bears, and it loses the misses of targets far from 0."""
    graph, rng = flatten(templates.layered("3-6-1", "tanh")), np.random.default_rng(0)
    inputs, teacher = rng.normal(size=(500, 3)), rng.normal(0, 0.7, graph.parameter_count)
    teacher[-1] = offset
    objective = Objective(graph, inputs, outputs(graph, teacher, inputs) + rng.normal(0, noise, (500, 1)))
    starts, errors = teacher + rng.normal(0, 0.03, (1, len(teacher))), []
    for wide in (False, True):
        monkeypatch.setattr(population, "suits_blas", lambda *_, wide=wide: wide)
        members = start_population(objective, starts, Settings(method="lm", tolerance=0))
        members.advance(150)
        errors.append(members.errors[0])
    assert errors[1] == pytest.approx(errors[0], rel=1e-6, abs=1e-24)


def test_annealing_runs_on_numpy(monkeypatch):
    monkeypatch.setattr(population, "suits_blas", lambda *_: True)
    objective, starts = objective_and_starts(templates.layered("2-4-1"), 50, 2)
    members = start_population(objective, starts, Settings(method="anneal"))
    first = members.objectives
    members.advance(100)
    assert (members.objectives < 0.7 * first).all()


def test_wide_training_never_imports_torch():
    script = """
import sys
from neurodraw.core import layered, train
adam = {"method": "adam", "batch": 128, "rate": 1e-4}
for sizes, settings in (("1-140-1", {"method": "lm"}), ("1-560-560-1", adam)):
    errors = [train(layered(sizes), "x^2", epochs=n, device="cpu", **settings).train_error for n in (0, 12)]
    assert errors[1] < errors[0] / 2, errors
assert "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
