import itertools

import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace

import neurodraw.core as nd
from neurodraw.core.network.layout import is_placed
from neurodraw.core.search.design import run

QUICK = {"seconds": 0.6, "workers": 1}


def rmse(project, rows, truth):
    return float(np.sqrt(np.mean((nd.predict(project, rows) - np.reshape(truth, (len(truth), -1))) ** 2)))


def bent(count, seed, columns=6):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.uniform(-2, 2, (count, columns)), columns=[f"c{k}" for k in range(columns)])
    return table, 50 + 10 * np.tanh(2 * table.c1) + 3 * table.c4**2 + rng.normal(0, 0.5, count)


@pytest.fixture(scope="module", autouse=True)
def no_hurry():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(run, "GRACE_SECONDS", 1e6)
        yield


@pytest.fixture(scope="module")
def table_file(tmp_path_factory):
    path, (table, y) = tmp_path_factory.mktemp("design") / "bent.csv", bent(300, 0)
    table.assign(y=y).to_csv(path, index=False)
    return path


@pytest.fixture(scope="module")
def front(table_file):
    return nd.design(table_file, seconds=1.5, workers=1)


def test_it_finds_the_shape_and_leaves_out_useless_columns(front):
    new, truth = bent(3000, 1)
    assert front.winner.inputs == ["c1", "c4"] and front.winner.parameter_count <= 25
    assert rmse(front.project, new[["c4", "c1"]], truth) < 0.57
    assert "smaller than a straight line's." in front.verdict and "c0, c2, c3, c5" in front.notes[0]


def test_expected_errors_are_those_of_new_rows(front):
    new, truth = bent(3000, 1)
    for entry in front.entries:
        assert rmse(entry.project, new, truth) ** 2 == pytest.approx(entry.error, rel=0.3)


def test_no_expected_error_is_below_the_training_error():
    table, y = bent(200, 9)
    for entry in nd.design(nd.dataset(table, np.exp(y / 8)), seconds=0.2, test_fraction=0).entries:
        assert entry.error >= 0.95 * rmse(entry.project, table, np.exp(y / 8)) ** 2


def test_the_front_is_short_and_runs_from_the_mean_up(front):
    sizes = [entry.parameter_count for entry in front.entries]
    assert sizes == sorted(sizes) and 3 <= len(sizes) <= 12 and front.winner in front.entries
    assert {"constant", "line"} <= {entry.kind for entry in front.entries}


def test_the_winner_is_an_ordinary_project_with_its_test_rows(front, table_file, tmp_path):
    nd.save(front.project, tmp_path / "best.json")
    project, table = nd.load(tmp_path / "best.json"), pd.read_csv(table_file)
    assert all(map(is_placed, project.network.neurons)) and not nd.check(project.network).problems
    tested = table.iloc[np.array(nd.held_out_rows(project)) - 2]
    assert len(tested) == 60
    assert rmse(project, tested, tested.y) ** 2 == pytest.approx(front.winner.test_error)
    assert nd.train(project, epochs=0).test_error == pytest.approx(front.winner.test_error)


def test_a_ranking_takes_a_table_s_name_as_a_design_does(table_file):
    standings = nd.find_architecture(str(table_file), 0, restarts=1, epochs=5)
    assert standings.ranking.winner.project.task.path == str(table_file)


def test_test_rows_have_no_part_in_the_design():
    table, y = bent(100, 2)
    spoilt = np.where(np.arange(100) < 80, y, y[::-1])
    first, second = (nd.design(nd.dataset(table, each, split="last"), **QUICK) for each in (y, spoilt))
    assert first.winner.network.parameters == second.winner.network.parameters
    assert second.winner.test_error > 10 * first.winner.test_error


@pytest.mark.parametrize("seed", range(2))
def test_noise_gives_the_mean_and_a_line_gives_a_line(seed):
    rng = np.random.default_rng(seed)
    rows, noise = rng.normal(size=(60, 4)), rng.normal(size=60)
    nothing = nd.design(nd.dataset(rows, noise), test_fraction=0, **QUICK)
    assert nothing.winner.kind == "constant" and "the mean" in nothing.verdict
    assert nd.predict(nothing.project, rows) == pytest.approx(noise.mean(), abs=1e-3)
    line = nd.design(nd.dataset(rows, rows @ [3, -2, 2, 4] + noise), **QUICK)
    assert not line.winner.hidden and "better than a straight line" in line.verdict


def test_a_skewed_column_enters_as_its_logarithm():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"dose, mg": rng.lognormal(3, 1.2, 200), "age": rng.uniform(20, 80, 200)})
    y = 4 * np.log(table["dose, mg"] + 0.1) + 0.1 * table.age + rng.normal(0, 0.3, 200)
    winner = nd.design(nd.dataset(table, y), **QUICK).winner
    assert any("log" in (neuron.formula or "") for neuron in winner.network.inputs)
    assert winner.parameter_count <= 12 and rmse(winner.project, table, y) < 0.35
    assert np.isfinite(nd.predict(winner.project, {"dose, mg": [0, -1], "age": [30, 30]})).all()


def test_classes_and_categories():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"x": rng.uniform(-1, 1, 900), "hue": rng.choice(["red", "green", "blue"], 900)})
    table["site"] = rng.choice(["north", "south"], 900)
    kinds = np.where(table.hue == "red", "plain", np.where(table.x.abs() < 0.5, "inner", "outer"))
    winner = nd.design(nd.dataset(table[:300], kinds[:300]), **QUICK).winner
    assert winner.inputs == ["x", "hue"] and winner.test_accuracy > 0.9
    assert np.mean(nd.predict(winner.project, table[300:]) == kinds[300:]) > 0.96


def test_a_class_that_is_never_answered_is_named():
    x = np.random.default_rng(0).normal(size=200)
    kinds = np.where(np.arange(200) % 40, np.where(x > 0, "high", "low"), "odd")
    front = nd.design(nd.dataset(x[:, None], kinds), **QUICK)
    assert "On the training rows it never answers: odd." in front.notes


def test_several_targets_in_their_own_units_and_with_no_scaling():
    rng = np.random.default_rng(0)
    rows = rng.uniform(-1, 1, (300, 2))
    truth = np.column_stack([1000 + 300 * rows[:, 0] ** 2, 0.01 * np.tanh(3 * rows[:, 1])])
    project = nd.design(nd.dataset(rows, truth * rng.normal(1, 1e-3, truth.shape)), **QUICK).project
    assert ((nd.predict(project, rows) - truth).std(axis=0) < 0.03 * truth.std(axis=0)).all()
    project = nd.design(nd.dataset(500 + 20 * rows, truth[:, 0], scaling=False), **QUICK).project
    assert not project.encoding.is_scaled and rmse(project, 500 + 20 * rows, truth[:, 0]) < 1


def test_arrays_keep_their_width_when_columns_are_left_out():
    table, y = bent(200, 3)
    winner = nd.design(nd.dataset(table.to_numpy(), y.to_numpy()), **QUICK).winner
    assert len(winner.inputs) < 6 and rmse(winner.project, table.to_numpy(), y) < 0.7


@pytest.mark.parametrize("most", [2, 4, 9])
def test_a_size_limit_holds_for_every_entry(most):
    front = nd.design(nd.dataset(*bent(150, 4)), max_parameters=most, max_depth=1, **QUICK)
    assert max(entry.network.parameter_count for entry in front.entries) <= most
    assert len(nd.check(front.winner.network).layers) <= 3 and front.winner.parameter_count > most - 3


def test_a_limit_below_the_straight_line_holds_on_more_rows_than_are_studied():
    front = nd.design(nd.dataset(*bent(12_000, 4)), max_parameters=3, seconds=0.1, workers=1)
    assert front.winner.parameter_count <= 3


def test_a_largest_miss_holds_on_the_whole_domain_and_in_float32():
    task = nd.FormulaTask("exp(-x) * y + 1 / (2 + x)", ((0, 2), (-1, 1)))
    front = nd.design(task, max_error=0.01, seconds=1.5, workers=1)
    grid = np.array(list(itertools.product(np.linspace(0, 2, 400), np.linspace(-1, 1, 400))))
    truth, network = np.exp(-grid[:, 0]) * grid[:, 1] + 1 / (2 + grid[:, 0]), front.winner.network
    worst = np.abs(nd.predict(front.project, grid)[:, 0] - truth).max()
    assert front.meets_limit and worst <= 1.001 * front.winner.largest_miss < 0.01
    assert all(e.largest_miss >= 0.01 for e in front.entries if e.parameter_count < network.parameter_count)
    rounded = replace(front.project, network=network.with_parameters(np.float32(network.parameters)))
    assert np.abs(nd.predict(rounded, grid)[:, 0] - truth).max() < 0.0101


def test_a_limit_that_cannot_be_kept_is_said_to_be_missed():
    front = nd.design(nd.dataset(*bent(100, 5)), max_error=1e-6, max_parameters=10, **QUICK)
    assert not front.meets_limit and front.verdict.startswith("No network found misses by under 1e-06.")


def test_error_bars_count_groups_and_not_their_rows():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"x": rng.normal(size=400), "patient": np.arange(400) // 20})
    table["y"] = table.x + 3 * rng.normal(size=20)[table.patient]
    winner = nd.design(nd.dataset(table, group="patient"), **QUICK).winner
    assert winner.standard_error > 0.15 * winner.error  # By rows it would be √(2 / 320), or 0.08.


def test_the_final_weights_come_from_every_row_of_a_long_table():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(30_000, 2))
    y = rows @ [2, -1] + rng.normal(size=len(rows))
    front = nd.design(nd.dataset(rows, y), test_fraction=0, **QUICK)
    design = np.column_stack([rows, np.ones(len(rows))])
    assert not front.winner.hidden
    assert rmse(front.project, rows, design @ np.linalg.lstsq(design, y)[0]) < 1e-3


def test_shrink_only_removes_and_keeps_what_is_frozen():
    data, (new, truth) = nd.dataset(*bent(300, 6)), bent(3000, 7)
    network = nd.layered("6-8-4-1", "tanh")
    pinned = replace(network.synapses[1], weight=0.123456789, frozen=True)
    network = replace(network, synapses=(network.synapses[0], pinned, *network.synapses[2:]))
    drawn = nd.train(network, data, restarts=2, epochs=100).project
    front = nd.shrink(drawn, data, seconds=1.5, workers=1)
    shrunk = front.winner.network
    assert shrunk.parameter_count <= network.parameter_count / 3 and pinned in shrunk.synapses
    assert {synapse.ends for synapse in shrunk.synapses} < {synapse.ends for synapse in network.synapses}
    assert rmse(front.project, new, truth) <= rmse(drawn, new, truth)


def test_shrinking_an_all_but_exact_fit_keeps_it_so():
    rng = np.random.default_rng(0)
    rows = rng.uniform(-1, 1, (1300, 3))
    y = np.tanh(rows[:, 0] + 2 * rows[:, 1]) + rows[:, 0] ** 2
    data = nd.dataset(rows[:300], y[:300])
    drawn = nd.train(nd.layered("3-8-1", "tanh"), data, method="lm").project
    shrunk = nd.shrink(drawn, data, **QUICK).project
    assert shrunk.network.parameter_count < 30
    assert rmse(shrunk, rows[300:], y[300:]) < max(2 * rmse(drawn, rows[300:], y[300:]), 2e-4)


def test_a_slow_computer_cuts_the_work_short_and_says_so(monkeypatch):
    monkeypatch.setattr(run, "GRACE_SECONDS", -10)
    front = nd.design(nd.dataset(*bent(80, 8)), **QUICK)
    assert front.complete and any("cut short" in note for note in front.notes)


def test_neither_workers_nor_a_resumption_change_the_result(tmp_path, monkeypatch):
    def found(**options):
        front = nd.design(nd.dataset(*bent(80, 8)), seconds=0.6, **options)
        return front, [entry.network for entry in front.entries]

    monkeypatch.setattr(run, "SECONDS_WORTH_PROCESSES", 0)
    _, expected = found(workers=1)
    assert found(workers=2)[1] == expected != found(workers=1, seed=1)[1]
    stopped, _ = found(workers=1, progress_file=tmp_path / "p", on_progress=lambda front: True)
    resumed, networks = found(workers=1, progress_file=tmp_path / "p")
    assert not stopped.complete and resumed.complete and resumed.resumed and networks == expected


def test_a_cluster_gives_the_same_result():
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(n_workers=1, processes=False, dashboard_address=None) as cluster:
        there = nd.design("x^3 - x", seconds=0.2, scheduler=cluster.scheduler_address)
    assert there.winner.network == nd.design("x^3 - x", seconds=0.2).winner.network


@pytest.mark.parametrize(
    ("rows", "y"),
    [
        ([[1.0]], [2.0]),
        ([[1.0, 5.0]] * 30, [2.0] * 30),
        ([[1.0, 5.0]] * 30, list(range(30))),
        ([[k * 1e-40, k % 3 * 1e60] for k in range(30)], [k * 1e50 for k in range(30)]),
    ],
)
def test_degenerate_tables_do_no_worse_than_their_mean(rows, y):
    data = nd.dataset(np.array(rows), np.array(y), inputs=range(1, len(rows[0]) + 1))
    project = nd.design(data, seconds=0.2, test_fraction=0).project
    assert rmse(project, np.array(rows), y) <= np.std(y) * 1.001 + 1e-6


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: nd.design("x", seconds=0), "above 0"),
        (lambda: nd.design("x", max_parameters=1), "has 2 parameters"),
        (lambda: nd.design("x", activations="step"), "“step”"),
        (lambda: nd.design("x", rate=0.1), "no option rate"),
        (lambda: nd.design(nd.PointsTask("moons"), max_error=0.1), "has classes"),
        (lambda: nd.shrink(nd.layered("1-3-1"), "x"), "Train the network first"),
    ],
)
def test_what_cannot_be_done_is_refused_with_its_cause(call, message):
    with pytest.raises(nd.InputError, match=message):
        call()
