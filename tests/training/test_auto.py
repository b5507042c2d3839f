"""`auto` learns patterns and leaves noise, judged on rows that it has never seen."""

import numpy as np
import pytest
from msgspec.structs import replace

from neurodraw.core import FormulaTask, TableTask, dataset, find_architecture, layered, predict, train
from neurodraw.core.engine.graph import flatten
from neurodraw.core.engine.objective import Objective
from neurodraw.core.network.editing import with_output_activation
from neurodraw.core.tasks.split import Samples, Split, Units
from neurodraw.core.tasks.wild_cells import wild, wild_rows
from neurodraw.core.training.auto.left_out import left_out_error
from neurodraw.core.training.run import Run
from neurodraw.core.training.settings import Settings


def fit(sizes, inputs, targets, activation="tanh", classify=False, **settings):
    task = dataset(inputs, targets, classify=classify)
    return train(layered(sizes, activation), task, test_fraction=0, **settings)


def error_on(trained, inputs, targets):
    return np.mean((np.ravel(predict(trained.project, inputs)) - targets) ** 2)


@pytest.mark.parametrize("noise", [0, 0.1, 1])
@pytest.mark.parametrize("rows", [30, 150])
@pytest.mark.parametrize(
    ("sizes", "shape"),
    [
        ("3-8-1", lambda x: x[:, 0] - 0.5 * x[:, 1]),
        ("1-12-1", lambda x: np.sin(12 * x[:, 0]) + 0.5 * x[:, 0]),
        ("2-8-1", lambda x: x[:, 0] * x[:, 1]),
    ],
)
def test_never_much_worse_than_plain_lm_or_the_mean(sizes, shape, rows, noise):
    rng = np.random.default_rng(rows)
    inputs = rng.uniform(-1, 1, (rows + 1000, int(sizes[0])))
    targets = shape(inputs) + noise * shape(inputs).std() * rng.normal(size=len(inputs))
    auto, plain = (
        error_on(fit(sizes, inputs[:rows], targets[:rows], method=method), inputs[rows:], targets[rows:])
        for method in ("auto", "lm")
    )
    mean = np.mean((targets[:rows].mean() - targets[rows:]) ** 2)
    assert auto < 1.5 * min(plain, mean) + 5e-4 * mean


@pytest.mark.parametrize(("rows", "periods"), [(200, 10), (14, 2)])
def test_a_clean_wave_is_not_flattened(rows, periods):
    x = np.linspace(0, 1, rows)[:, None]
    trained = fit("1-12-1", x, np.sin(2 * np.pi * periods * x[:, 0]) + x[:, 0], "sigmoid")
    assert trained.train_error < 0.02 and trained.progress.choice.text.startswith("weight decay")
    task = dataset(x, np.sin(2 * np.pi * periods * x[:, 0]) + x[:, 0])
    assert train(trained.project, task, epochs=15).train_error < 0.02, "training again must not undo it"


@pytest.mark.parametrize(("sizes", "method"), [("6-6-1", "lm"), ("6-80-1", "adam")])
@pytest.mark.parametrize("seed", range(3))
def test_a_small_table_of_noise_is_not_fitted(sizes, method, seed):
    rows = np.random.default_rng(seed).normal(size=(1029, 7))
    trained = fit(sizes, rows[:29, :6], rows[:29, 6])
    assert trained.progress.method == method and error_on(trained, rows[29:, :6], rows[29:, 6]) < 1.45


def test_random_labels_are_not_learnt_by_heart():
    rng = np.random.default_rng(0)
    trained = train(
        layered("4-8-1", "tanh"), dataset(rng.normal(size=(150, 4)), rng.integers(2, size=150), classify=True)
    )
    assert trained.test_error < 1.15 * np.log(2)


@pytest.mark.parametrize("classify", [False, True])
def test_any_truth_table_is_learnt(classify):
    bits = np.array([[number >> place & 1 for place in range(5)] for number in range(32)], float)
    trained = fit("5-10-1", bits, np.random.default_rng(0).integers(2, size=32), classify=classify)
    assert trained.train_error < 1e-3 and trained.progress.choice.text == "an exact fit"


def test_an_encoder_and_a_sketch_are_learnt():
    assert fit("8-3-8", np.eye(8), np.arange(8), classify=True).progress.train_accuracy == 1
    assert fit("1-6-1", np.arange(5.0)[:, None], [0, 1.1, 0.1, 1, 0]).train_error < 1e-6


def test_a_chequerboard_is_learnt():
    cells = np.indices((6, 6)).reshape(2, -1).T
    assert fit("2-16-1", cells, cells.sum(1) % 2, classify=True).progress.train_accuracy == 1


@pytest.mark.parametrize(
    ("activation", "column", "left_out"), [("tanh", 0, 0), ("relu", 0, 1), ("tanh", 2, 1)]
)
def test_one_wild_cell_does_not_disable_its_column(activation, column, left_out):
    rng = np.random.default_rng(0)
    rows = rng.uniform(0, 10, (700, 3))
    rows[:, 2] = 3 * rows[:, 0] - rows[:, 1] + 0.3 * rng.normal(size=700)
    rows[17, column] = 999_999
    samples = Samples(rows[:, :2], rows[:, 2:])
    split = Split(samples.take(slice(200)), samples.take(slice(200, None)), np.ones(1), noisy=True)
    last = list(Run(layered("2-6-1", activation), split, Settings()))[-1]
    assert last.test_error < 1.5 * 0.3**2 and last.choice.wild_rows == left_out


def test_only_a_gap_makes_a_cell_wild():
    rng = np.random.default_rng(0)
    columns = np.column_stack(
        [rng.lognormal(0, 1.5, 300), np.arange(300) == 5, 1.1 ** np.arange(300), rng.random(300)]
    )
    assert not wild_rows(columns).any()
    columns[[3, 7], 3] = -999, 1e6
    assert (
        np.flatnonzero(wild_rows(columns)).tolist() == np.flatnonzero(wild(columns[:, 3])).tolist() == [3, 7]
    )


def test_the_left_out_error_is_that_of_refitting_without_each_row():
    rng, decay = np.random.default_rng(0), 0.05
    inputs, targets = rng.normal(size=(20, 3)), rng.normal(size=(20, 1))
    design, ridge = np.column_stack([inputs, np.ones(20)]), np.diag([20 * decay] * 3 + [0])

    def solved(rows):
        return np.linalg.solve(design[rows].T @ design[rows] + ridge, design[rows].T @ targets[rows, 0])

    misses = [design[row] @ solved(np.arange(20) != row) - targets[row, 0] for row in range(20)]
    objective = Objective(flatten(layered("3-1")), inputs, targets)
    assert left_out_error(objective, solved(slice(None)), decay) == pytest.approx(np.mean(np.square(misses)))


def test_a_frozen_bias_does_not_spoil_the_conditioning_of_other_inputs(curve):
    network = layered("1-4-1")
    neurons = tuple(replace(n, bias=0.0, frozen=True) if n.kind == "output" else n for n in network.neurons)
    split = curve(lambda x: np.sin(x - 5000), domain=(5000, 5003))
    assert list(Run(replace(network, neurons=neurons), split, Settings()))[-1].train_error < 1e-6


def test_a_penalty_means_the_same_in_training_and_in_search():
    task, settings = FormulaTask("20*x^2", domain=((0, 5),)), {"l2": 0.5}
    found = find_architecture(task, 1, **settings).ranking[0]
    trained = train(found.project, method="lm", **settings)
    np.testing.assert_allclose(
        trained.project.network.parameters, found.project.network.parameters, rtol=0.05
    )


@pytest.mark.parametrize(
    ("output", "classify", "loss"),
    [
        ("sigmoid", False, "cross-entropy"),
        ("sigmoid", False, "half-squared"),
        ("identity", True, "squared"),
        ("tanh", True, None),
    ],
)
def test_the_guard_follows_the_loss_and_the_outputs_activation(output, classify, loss):
    rng = np.random.default_rng(0)
    inputs = rng.normal(size=(1080, 3))
    labels = (inputs[:, 0] + 0.5 * rng.normal(size=1080) > 0).astype(float)
    network = with_output_activation(layered("3-8-1", "tanh"), output)
    task = dataset(inputs, labels, classify=classify)
    auto, plain = (train(network, task, method=m, loss=loss, test_fraction=0.92) for m in ("auto", "lm"))
    assert auto.choice.weight_decay and auto.test_error < 0.85 * plain.test_error


def test_copies_of_a_row_are_no_evidence_but_repeated_settings_are():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(1060, 5))
    twice = np.tile(rows[:60], (2, 1))
    assert error_on(fit("4-12-1", twice[:, :4], twice[:, 4]), rows[60:, :4], rows[60:, 4]) < 1.25
    kinds = np.tile(np.arange(24), 5)
    assert fit("24-2-1", np.eye(24)[kinds], rng.normal(size=24)[kinds]).train_error < 1e-6


@pytest.mark.parametrize("in_time", [False, True])
def test_the_error_of_units_left_out_is_that_of_refitting_without_each(in_time):
    rng, decay = np.random.default_rng(0), 0.05
    inputs, targets, numbers = rng.normal(size=(30, 3)), rng.normal(size=(30, 1)), rng.integers(6, size=30)
    design, ridge = np.column_stack([inputs, np.ones(30)]), np.diag([30 * decay] * 3 + [0])

    def solved(rows):
        return np.linalg.solve(design[rows].T @ design[rows] + ridge, design[rows].T @ targets[rows, 0])

    misses = [design[row] @ solved(numbers != numbers[row]) - targets[row, 0] for row in range(30)]
    objective = Objective(flatten(layered("3-1")), inputs, targets)
    found = left_out_error(objective, solved(slice(None)), decay, Units(numbers, in_time))
    assert found == pytest.approx(np.mean(np.square(misses)))


def related_rows(kind, count, rng):
    """Columns visitor, a, b, c, d and y = a + noise, where ten rows in a run share their noise."""
    runs = np.arange(count) // 10
    if kind == "in time":
        shared = np.apply_along_axis(np.convolve, 0, rng.normal(size=(count, 5)), np.hanning(25) / 3, "same")
    else:
        shared = rng.normal(size=(count, 5))[runs] + 0.05 * (kind == "groups") * rng.normal(size=(count, 5))
    return np.column_stack(
        [runs, shared[:, :4], shared[:, 0] + 0.7 * shared[:, 4] + 0.05 * rng.normal(size=count)]
    )


@pytest.mark.filterwarnings("ignore:.*outside the training range")
@pytest.mark.parametrize("sizes", ["4-12-1", "4-24-24-1"])
@pytest.mark.parametrize(
    ("kind", "options"), [("groups", {"group": "visitor"}), ("in time", {"split": "last"}), ("repeats", {})]
)
def test_related_rows_do_not_vouch_for_each_other(sizes, kind, options, tmp_path):
    rng, path = np.random.default_rng(1), tmp_path / "rows.csv"
    np.savetxt(path, related_rows(kind, 400, rng), delimiter=",", header="visitor,a,b,c,d,y", comments="")
    task = TableTask(str(path), inputs=tuple("abcd"), outputs=("y",), **options)
    trained, new = train(layered(sizes, "tanh"), task, test_fraction=0), related_rows(kind, 3000, rng)
    assert error_on(trained, new[:, 1:5], new[:, 5]) < 2 * 0.7**2


@pytest.mark.parametrize(
    ("options", "order"),
    [({"group": "batch"}, np.array), ({"split": "last"}, np.array), ({"split": "last"}, np.sort)],
)
def test_groups_and_time_cost_a_precise_wave_nothing(options, order, tmp_path):
    x, path = order(np.random.default_rng(0).uniform(-1, 1, 200)), tmp_path / "rows.csv"
    rows = np.column_stack([np.arange(200) // 20, x, np.sin(12 * x)])
    np.savetxt(path, rows, delimiter=",", header="batch,x,y", comments="")
    task = TableTask(str(path), inputs=("x",), outputs=("y",), **options)
    assert train(layered("1-12-1", "tanh"), task).train_error < 1e-4


@pytest.mark.parametrize("seed", range(3))
def test_early_stopping_costs_a_few_precise_rows_little(seed):
    x = np.random.default_rng(seed).uniform(-1, 1, (1020, 2))
    x[:4], y = [[-1, -1], [-1, 1], [1, -1], [1, 1]], lambda x: np.sin(2 * x[:, 0]) + x[:, 1] ** 2
    guarded, plain = (
        error_on(fit("2-24-24-1", x[:20], y(x[:20]), **settings), x[20:], y(x[20:]))
        for settings in ({}, {"tolerance": 0})
    )
    assert guarded < 1.5 * plain


@pytest.mark.parametrize("activation", ["tanh", "step"])
def test_groups_that_are_copies_of_each_other_still_train(activation, tmp_path):
    x, path = np.tile(np.linspace(-1, 1, 25), 5), tmp_path / "rows.csv"
    rows = np.column_stack([np.arange(125) // 25, x, x > 0.3])
    np.savetxt(path, rows, delimiter=",", header="run,x,y", comments="")
    task = TableTask(str(path), inputs=("x",), outputs=("y",), group="run")
    assert train(layered("1-2-1", activation), task, test_fraction=0).train_error < 0.02
