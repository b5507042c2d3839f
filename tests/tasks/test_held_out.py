"""A test row is one that the weights have never seen."""

import json

import numpy as np
import pytest
from msgspec.structs import replace

import neurodraw.core as nd
from neurodraw.cli.main import main
from neurodraw.core.pipeline.preparation import prepare_project
from neurodraw.core.project import from_object, to_object
from neurodraw.core.tasks import seen_rows
from neurodraw.core.tasks.dataset import Dataset
from neurodraw.core.tasks.holdout import Rule, hold_out
from neurodraw.core.tasks.model import Column
from neurodraw.core.tasks.prepare import ports


def rows(values, names="abcdy", **more):
    columns = tuple(map(Column, names))
    return Dataset(columns[:-1], columns[-1:], values[:, :-1], values[:, -1:], scaled=True, **more)


def taught(project, task=None, **settings):
    """As training leaves it, and the mask of its test rows."""
    ready = prepare_project(replace(project, settings=replace(project.settings, **settings)), task)
    return ready.trained([0.5] * project.network.parameter_count), ready.prepared.holdout.test


def with_inputs(project, count):
    return replace(project, network=nd.layered([count, 1]).with_parameters([1] * (count + 1)), encoding=None)


BLANK = nd.Project(nd.layered("4-1"))
VALUES = np.random.default_rng(0).normal(size=(200, 5))


@pytest.mark.parametrize("copies", [1, 2])
def test_random_labels_stay_unpredictable(tmp_path, capsys, copies):
    rng, table, network = np.random.default_rng(1), tmp_path / "noise.csv", tmp_path / "n.json"
    lines = [",".join([*map(str, rng.normal(size=10)), rng.choice(["p", "q"])]) for _ in range(200)] * copies
    nd.save(nd.layered("10-16-1", "tanh"), network)
    for seed, kept in enumerate([lines, lines, lines[1:], sorted(lines)]):
        table.write_text("\n".join(["a,b,c,d,e,f,g,h,i,j,label", *kept]))
        command = f"--method adam --epochs 1500 --seed {seed} --json --list-test-rows".split()
        assert main(["train", str(network), "--data", str(table), "-o", str(network), *command]) == 0
        result = json.loads(capsys.readouterr().out)
        assert result["train_accuracy"] > 0.95 and result["test_accuracy"] < 0.7
        assert result["rows_tested"] >= 38 * copies
        assert result["test_rows"] == nd.held_out_rows(nd.load(network))


@pytest.mark.parametrize(
    ("values", "names"),
    [
        (VALUES[:, 1:], "bcdy"),
        (VALUES[:, [0, 1, 2, 4, 3]], "abcyd"),
        (np.column_stack([VALUES[:, 0] ** 2, VALUES]), "eabcdy"),
        (VALUES * [1000, 1, 1, 1, 1], "abcdy"),
        (VALUES.astype(np.float32).astype(float), "abcdy"),
        (VALUES, "pqrst"),
    ],
    ids=["dropped", "new target", "added", "new units", "float32", "renamed"],
)
def test_test_rows_outlive_a_change_of_columns_and_sorting(values, names):
    project, first = taught(BLANK, rows(VALUES))
    for order in (np.arange(200), np.arange(200)[::-1]):
        _, test = taught(with_inputs(project, len(names) - 1), rows(values[order], names), seed=1)
        assert not (test & ~first[order]).any() and test.sum() >= 37


def test_rows_are_known_by_their_places_when_every_key_was_rewritten():
    values = np.column_stack([VALUES[:, :4], VALUES[:, 4] > 0])
    project, first = taught(BLANK, rows(values))
    assert not (taught(project, rows(values.round(1)), seed=1)[1] & ~first).any()


def test_a_new_table_has_its_full_share_and_the_old_one_is_not_forgotten():
    project, first = taught(BLANK, rows(VALUES))
    project, other = taught(project, rows(VALUES + 1), seed=1)
    assert other.sum() == 40
    assert not (taught(project, rows(VALUES), seed=2)[1] & ~first).any()


def test_when_every_row_was_seen_there_is_no_test_error_until_the_weights_are_reset():
    trained = nd.train(
        nd.train(BLANK, rows(VALUES), test_fraction=0).project, rows(VALUES), test_fraction=0.2
    )
    assert trained.test_error is None and trained.prepared.holdout.rule is Rule.ALL_SEEN
    blank = replace(trained.project, network=trained.project.network.without_weights())
    assert len(nd.held_out_rows(blank, rows(VALUES))) == 40


def test_repeated_rows_stay_on_one_side_and_a_truth_table_is_whole():
    test = taught(BLANK, rows(np.vstack([VALUES[:30]] * 3 + [VALUES[:1]] * 100)))[1]
    assert (test[:30] == test[30:60]).all() and test[:30].sum() == 6 and not test[0]
    assert not taught(BLANK, rows(np.vstack([VALUES[:4]] * 50)))[1].any()


def test_the_last_rows_are_held_out_by_time_and_move_on_as_the_table_grows():
    assert np.flatnonzero(taught(BLANK, rows(VALUES, times=-np.arange(200)))[1]).tolist() == [*range(40)]
    assert not taught(BLANK, rows(VALUES, times=np.arange(200), split="random"))[1][160:].all()
    project, test = taught(BLANK, rows(VALUES[:100], split="last"))
    assert np.flatnonzero(test).tolist() == [*range(80, 100)]
    test = taught(project, rows(VALUES, split="last"))[1]
    assert np.flatnonzero(test).tolist() == [*range(160, 200)]


def test_groups_stay_whole_and_a_new_row_of_a_seen_group_is_no_test_row():
    groups = np.arange(200) % 10
    project, first = taught(BLANK, rows(VALUES[:150], groups=groups[:150]))
    held = set(groups[:150][first])
    assert len(held) == 2 and not held & set(groups[:150][~first])
    assert set(groups[taught(project, rows(VALUES, groups=groups), seed=1)[1]]) == held


@pytest.mark.parametrize(
    "task",
    [
        nd.PointsTask("spirals"),
        nd.PointsTask("moons", noise=0.2),
        nd.FormulaTask("x", samples=400, noise=0.1),
    ],
)
def test_made_up_rows_count_too(task):
    project, trained_on = nd.Project(nd.layered([len(ports(task)[0]), 1]), task), set()
    for seed in range(4):
        ready = prepare_project(replace(project, settings=nd.Settings(seed=seed)))
        trained_on |= set(map(tuple, ready.prepared.train.features))
        assert len(ready.prepared.test.features) >= 76
        assert not trained_on & set(map(tuple, ready.prepared.test.features))
        project = ready.trained([1] * project.network.parameter_count)


def test_a_search_s_winner_has_seen_the_rows_that_ranked_it(tmp_path):
    data, options = rows(VALUES[:60, 3:], "xy"), {"restarts": 2, "epochs": 5, "workers": 1}
    standings = nd.find_architecture(data, 1, progress_file=tmp_path / "p", **options)
    winner = standings.ranking.winner.project
    assert nd.train(winner, data, seed=5, test_fraction=0.5).test_rows == nd.held_out_rows(winner, data)
    assert len(nd.held_out_rows(winner, data)) == 12


def test_a_search_from_trained_weights_keeps_their_scaling_and_test_rows(tmp_path):
    data, progress = rows(VALUES[:60, 3:] * 100, "xy"), tmp_path / "p"
    trained = nd.train(nd.layered("1-1-1"), data, epochs=2)
    options = {"drawn": trained.project, "start_from_drawn": True, "anneal_seconds": 0.2, "workers": 1}
    winner = nd.find_architecture(data, 1, seed=3, progress_file=progress, **options).ranking.winner.project
    assert winner.encoding == trained.project.encoding
    assert nd.held_out_rows(winner, data) == trained.test_rows


def test_the_record_is_bounded_and_errs_towards_seen(monkeypatch):
    monkeypatch.setattr(seen_rows, "MOST_MARKS", 50)
    monkeypatch.setattr(seen_rows, "MOST_SPARED", 10)
    monkeypatch.setattr(seen_rows, "MOST_BYTES", 1000)
    project, first = taught(BLANK, rows(VALUES))
    assert (taught(project, rows(VALUES), seed=1)[1] == first).all()
    test = taught(project, rows(VALUES[::-1]), seed=1)[1]
    assert test.sum() >= 10 and not (test & ~first[::-1]).any()
    for shift in range(1, 9):
        project, _ = taught(project, rows(VALUES + shift))
    assert len(project.seen) < 6
    assert not (taught(project, rows(VALUES), seed=1)[1] & ~first).any()


def test_a_damaged_record_vouches_for_no_row():
    content = to_object(taught(BLANK, rows(VALUES))[0])
    content["seen"][0]["places"] = "AAAA"
    assert nd.held_out_rows(from_object(content), rows(VALUES)) == []


@pytest.mark.parametrize(
    ("rewritten", "names"),
    [
        (VALUES * 2.2 + 32, "abcdy"),
        (VALUES.round(1), "abcdy"),
        ((VALUES * 25.4).round()[10:], "abcdy"),
        (VALUES * 1000, ["a_mm", "b_mm", "c", "d", "y"]),
    ],
    ids=["converted", "rounded", "both, and shorter", "renamed too"],
)
def test_rows_that_were_rewritten_and_reordered_do_not_pass_for_new_ones(rewritten, names):
    project, first = taught(BLANK, rows(VALUES, noisy=True))
    project = from_object(to_object(project))
    _, test = taught(project, rows(rewritten[::-1], names, noisy=True), seed=1)
    assert not (test & ~first[::-1][: len(test)]).any()


def test_new_rows_from_the_same_source_are_new():
    project, _ = taught(BLANK, rows(VALUES, noisy=True))
    for seed in range(1, 20):
        values = np.random.default_rng(seed).normal(size=(200, 5))
        assert taught(project, rows(values, noisy=True))[1].sum() == 40


def visits(rng, patients, number):
    return [f"P{p},{number},{30 + p % 9},{rng.integers(20, 30)},{rng.integers(100, 130)}" for p in patients]


def test_tested_groups_outlive_new_visits_and_a_replaced_column():
    rng, header = np.random.default_rng(0), "patient,visit,age,bmi,pressure"
    lines = [line for number in range(4) for line in visits(rng, range(50), number)]

    def tested(project, header, lines, **options):
        task = nd.TableTask(text="\n".join([header, *lines]), group="patient", **options)
        project, test = taught(project, task, seed=len(lines))
        return project, {line.split(",")[0] for line, held in zip(lines, test, strict=True) if held}

    project, first = tested(nd.Project(nd.layered("3-1")), header, lines)
    assert len(first) == 10
    assert tested(project, header, sorted(lines + visits(rng, range(50), 4)))[1] == first
    weighed = [f"{line},{rng.integers(50, 90)}" for line in lines]
    assert tested(project, header + ",weight", weighed, inputs="visit,age,weight")[1] == first


def test_a_counter_that_was_renumbered_after_sorting_does_not_vouch_for_rows():
    values = np.column_stack([np.arange(200), VALUES[:, 1:]])
    project, first = taught(BLANK, rows(values))
    values[:, 1:] = values[::-1, 1:].copy()
    assert not (taught(project, rows(values), seed=1)[1] & ~first[::-1]).any()


def test_the_saved_table_keeps_its_options_and_takes_new_ones(tmp_path, capsys):
    table, network = tmp_path / "t.csv", str(tmp_path / "n.json")
    table.write_text("x,y\n" + "".join(f"{x},{2 * x if x else 77}\n" for x in range(21)))

    def train(*options):
        assert main(["train", *options, "-o", network, "--epochs", "1", "--json", "--list-test-rows"]) == 0
        return json.loads(capsys.readouterr().out)

    assert train("1-1", "--data", str(table), "--missing", "77")["rows_used"] == 20
    assert train(network, "--data", str(table))["rows_used"] == 20
    assert train(network, "--reset", "--split", "last")["test_rows"] == [19, 20, 21, 22]
    assert train(network, "--missing", "none")["rows_used"] == 21


def test_a_class_that_is_added_after_training_is_tested_like_the_others():
    rows = [f"{number},{'abc'[number // 50]}\n" for number in range(150)]
    before, after = (nd.TableTask(text="size,kind\n" + "".join(rows[:end])) for end in (100, 150))
    trained = nd.train(nd.layered("1-1"), before, epochs=1)
    seen = ~np.isin(np.arange(150) + 2, trained.test_rows) & (np.arange(150) < 100)
    data = nd.evaluate(nd.train(nd.layered("1-3"), after, epochs=1).project).evaluation.prepared.data
    test = hold_out(data, 0.2, 0, seen, np.zeros(150, bool)).test
    assert test.reshape(3, 50).sum(axis=1).tolist() == [10, 10, 10]
    assert not (test & seen).any()
