import argparse
import tracemalloc

import numpy as np
import pytest

import neurodraw.core as nd
from neurodraw.cli.task_options import add_task_options, task_from
from neurodraw.core.messages import InputError
from neurodraw.core.network.model import Network, Neuron
from neurodraw.core.network.templates import layered
from neurodraw.core.tasks.model import FormulaTask, PaintedTask, PointsTask
from neurodraw.core.tasks.points import EXTENT, POINT_SETS
from neurodraw.core.tasks.prepare import ports, prepare
from neurodraw.core.tasks.tables.frames import dataset


def with_inputs(*inputs, outputs=1):
    return Network((*inputs, *(Neuron(f"out{i}", "output") for i in range(outputs))))


def test_a_formula_is_sampled_evenly_and_unscaled_with_its_ends_in_training():
    for seed in range(10):
        prepared = prepare(layered("1-1"), FormulaTask("x^2", ((-2, 5),)), 0.9, seed)
        assert {-2, 5} <= set(prepared.split.train.inputs[:, 0])
    x = np.sort(np.vstack([prepared.split.train.inputs, prepared.split.test.inputs])[:, 0])
    np.testing.assert_allclose(x, np.linspace(-2, 5, 256), atol=1e-14)
    np.testing.assert_array_equal(prepared.split.test.targets, prepared.split.test.inputs**2)
    assert prepared.encoding is None


def test_two_variables_cover_corners_and_leave_no_hole():
    points = prepare(layered("2-2"), FormulaTask("xy; x + y", ((0, 1), (2, 3))), 0).split.train.inputs - (
        0,
        2,
    )
    assert {(0, 0), (0, 1), (1, 0), (1, 1)} <= set(map(tuple, points))
    assert np.histogram2d(*points.T, bins=12)[0].min() > 0


def test_variables_go_to_inputs_of_their_name():
    network = with_inputs(Neuron("b", "input"), Neuron("i", "input", label="A"))
    train = prepare(network, FormulaTask("a")).split.train
    np.testing.assert_array_equal(train.targets[:, 0], train.inputs[:, 1])


@pytest.mark.parametrize(
    ("task", "cause"),
    [
        (FormulaTask("log x"), "undefined or too large at x = 0"),
        (FormulaTask("9**9**9**9"), "too large"),
        (FormulaTask("1/x", ((-1, 1),)), "without bound near x = 0"),
        (FormulaTask("tan x", ((0, 2),)), "x = 1.5708"),
        (FormulaTask("x", ((1, 1),)), "domain"),
        (FormulaTask("x", ((0, float("nan")),)), "domain"),
        (FormulaTask("x", ((0, 1), (0, 1))), "one range"),
        (FormulaTask("x", samples=10**12), "samples"),
        (FormulaTask("x + y"), r"inputs: 2 \(x, y\)"),
        (FormulaTask("x; x"), "outputs: 2"),
        (PointsTask("nothing"), "no point set"),
        (PointsTask("xor", 10**12), "samples"),
        (PaintedTask(), "no points"),
    ],
)
def test_refusals_name_the_cause(task, cause):
    with pytest.raises(InputError, match=cause):
        prepare(layered("1-1"), task)


@pytest.mark.parametrize("text", ["sin(x)/x", "exp(-10000 x^2)", "sign x", "0", "exp(50x)", "floor(9x)"])
def test_bounded_formulas_are_not_taken_for_poles(text):
    assert prepare(layered("1-1"), FormulaTask(text, ((-1, 1),))).rows_used == 256


@pytest.mark.parametrize("name", POINT_SETS)
def test_point_sets_can_be_learnt_from_their_neighbours(name):
    task, fixed = PointsTask(name), POINT_SETS[name].fixed
    prepared = prepare(layered([len(names) for names in ports(task)]), task)
    assert (len(prepared.train.features), len(prepared.test.features)) == ((4, 0) if fixed else (320, 80))
    assert np.abs(prepared.train.features).max() <= EXTENT
    if not fixed:
        distances = np.linalg.norm(prepared.test.features[:, None] - prepared.train.features, axis=2)
        guesses = prepared.train.targets[distances.argmin(axis=1)]
        assert np.mean((guesses - prepared.test.targets) ** 2) < 0.3 * prepared.test.targets.var()


def test_one_seed_gives_one_split():
    first, again, other = (prepare(layered("2-1"), PointsTask("moons", 50, 0.2), 0.3, s) for s in (1, 1, 2))
    np.testing.assert_array_equal(first.test.features, again.test.features)
    assert not np.array_equal(first.test.features, other.test.features)


def test_two_classes_take_one_output_or_two():
    one, two = (prepare(layered([2, outputs]), PointsTask("xor-gate")) for outputs in (1, 2))
    assert one.split.train.targets.tolist() == [[0], [1], [1], [0]]
    assert two.split.train.targets.tolist() == [[1, 0], [0, 1], [0, 1], [1, 0]]
    np.testing.assert_allclose(one.decode(np.log([[3.0]])), [[0.25, 0.75]])
    np.testing.assert_allclose(two.decode(np.array([[0.0, 2000.0]])), [[0, 1]])


def test_inputs_may_be_formulas_of_the_features():
    network = with_inputs(
        Neuron("a", "input", formula="xy"), Neuron("b", "input"), Neuron("c", "input", formula="x2²")
    )
    assert prepare(network, PointsTask("circle")).encode(np.array([[2.0, 3.0]])).tolist() == [[6, 2, 9]]
    for formula, cause in (("log x", "undefined"), ("w", "uses “w”"), ("x +", "Input a: The formula ends")):
        with pytest.raises(InputError, match=cause):
            prepare(with_inputs(Neuron("a", "input", formula=formula)), PointsTask("circle"))


def test_scaling_is_learnt_from_training_rows_only():
    rng = np.random.default_rng(0)
    features = np.column_stack([rng.normal(1e6, 30, 50), np.full(50, 0.1), rng.normal(0, 1e-200, 50)])
    prepared = prepare(layered("3-1"), dataset(features, rng.normal(5, 9, 50)), 0.4)
    train = prepared.split.train
    np.testing.assert_allclose(train.inputs.mean(axis=0), 0, atol=1e-9)
    np.testing.assert_allclose(train.inputs.std(axis=0), [1, 0, 1])
    np.testing.assert_allclose(prepared.decode(prepared.split.test.targets), prepared.test.targets)


def test_scaling_is_learnt_only_for_weights_drawn_afresh():
    rows = np.random.default_rng(0).normal(size=(40, 2))
    blank, typed = layered("1-1"), layered("1-1").with_parameters([1, None])
    encoding = prepare(blank, dataset(rows)).encoding
    assert encoding.is_scaled and not prepare(typed, dataset(rows)).encoding.is_scaled
    assert prepare(typed, dataset(1000 * rows), seed=1, encoding=encoding).encoding == encoding
    assert prepare(typed, FormulaTask("x"), encoding=encoding).encoding.inputs == encoding.inputs
    assert prepare(blank, dataset(rows), seed=1, encoding=encoding).encoding != encoding


def test_a_rare_class_is_never_held_out_whole():
    data = dataset(np.arange(21.0), ["a"] * 10 + ["b"] * 10 + ["rare"])
    for seed in range(10):
        assert set(prepare(layered("1-3"), data, 0.5, seed).train.targets[:, 0]) == {0, 1, 2}


def test_a_single_row_is_trained_on():
    prepared = prepare(layered("1-1"), dataset([[3, 4]]))
    assert prepared.decode(prepared.split.train.targets).tolist() == [[4]]


def test_options():
    parser = argparse.ArgumentParser()
    add_task_options(parser)
    task = task_from(parser.parse_args(["--target", "-x^2", "--domain", "-pi", "1,5"]))
    assert task == FormulaTask("-x^2", ((-np.pi, 1.5),))
    with pytest.raises(InputError, match="--inputs goes with --data"):
        task_from(parser.parse_args(["--target", "x", "--inputs", "1"]))


def test_named_formulas_go_to_the_outputs_of_those_names():
    prepared = prepare(layered("1-2"), FormulaTask("y2 = 2; y1 = 1"))
    assert prepared.output_names == ["y1", "y2"]
    assert prepared.train.targets[0].tolist() == [1, 2]


def test_a_column_of_many_values_is_not_copied_again_and_again():
    rng, rows, shops = np.random.default_rng(0), 100_000, 100
    table = {"shop": [f"shop {n}" for n in rng.integers(shops, size=rows)], "x": rng.normal(size=rows)}
    network, data = nd.layered([shops + 1, 2, 1]), nd.dataset(table | {"y": table["x"] * 2})
    nd.train(network, data, method="adam", epochs=1)
    tracemalloc.start()
    nd.held_out_rows(nd.Project(network), data)
    before_training = tracemalloc.get_traced_memory()[1]
    nd.train(network, data, method="adam", epochs=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert before_training < rows * shops * 8 / 4 and peak < 2 * rows * shops * 8
