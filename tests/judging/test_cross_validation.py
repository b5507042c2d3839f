import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

import neurodraw.core as nd
from neurodraw.core.judging.cross_validation import cross_validate
from neurodraw.core.judging.folds import folds_of


@pytest.fixture
def data():
    features = np.random.default_rng(0).normal(size=(60, 2))
    return nd.dataset(features, features[:, 0] + features[:, 1] ** 2)


def divisions(data, count=4):
    return [folds_of(data, count, 0).masks(fold) for fold in range(count)]


def test_each_row_is_answered_by_a_fit_that_lacked_it(data):
    project = nd.train(nd.layered("2-1"), data, method="lm").project
    *early, last = cross_validate(project, data, 4)
    wanted, x, y = np.empty((60, 1)), data.feature_values, data.target_values
    for train, test in divisions(data):
        wanted[test] = LinearRegression().fit(x[train], y[train]).predict(x[test])
    assert last.rows.answers == pytest.approx(wanted, abs=1e-4)
    assert last.baseline.rmse == pytest.approx(np.sqrt(np.mean((wanted - y) ** 2)))
    fractions = [state.fraction for state in (*early, last)]
    assert fractions == sorted(fractions)
    assert not any(state.complete for state in early)


def test_repeated_rows_and_groups_stay_on_one_side(data):
    twice = nd.dataset(np.tile(data.feature_values, (2, 1)), np.tile(data.target_values, (2, 1)))
    grouped = replace(data, groups=np.arange(60) % 7)
    for rows, units in ((twice, np.arange(120) % 60), (grouped, grouped.groups)):
        assert (sum(test for _, test in divisions(rows)) == 1).all()
        assert not any(set(units[train]) & set(units[test]) for train, test in divisions(rows))


def test_in_time_only_the_past_is_trained_on(data):
    times = np.arange(60)[::-1] // 3
    for train, test in divisions(replace(data, times=times)):
        assert times[train].max() < times[test].min()


@pytest.mark.parametrize(
    "alike", [{"groups": np.arange(60) // 5}, {"times": np.arange(60) // 5}, {"split": "last"}]
)
def test_a_fold_is_trained_as_its_rows_alone_would_be(alike):
    rng = np.random.default_rng(0)
    runs = rng.normal(size=(12, 3)).repeat(5, axis=0) + rng.normal(0, 0.02, (60, 3))
    data, network = replace(nd.dataset(runs[:, :2], runs[:, 2]), **alike), nd.layered("2-3-1")
    *_, last = cross_validate(nd.Project(network), data, 2)
    train, test = divisions(data, 2)[1]
    by_row = "feature_values", "target_values", "lines", "groups", "times"
    kept = {name: values[train] for name in by_row if (values := getattr(data, name)) is not None}
    alone = nd.train(network, replace(data, **kept), test_fraction=0).project
    answers = last.rows.answers[np.isin(last.rows.lines, data.line_numbers[test])]
    assert answers.ravel() == pytest.approx(np.ravel(nd.predict(alone, data.feature_values[test])))


def test_classes_are_spread_evenly(data):
    labels = np.array(["rare"] * 8 + ["usual"] * 52)
    assert [test[:8].sum() for _, test in divisions(nd.dataset(data.feature_values, labels))] == [2] * 4


@pytest.mark.parametrize(("folds", "reason"), [(1, "from 2 to 100"), (61, "there are 60")])
def test_impossible_folds_are_refused(data, folds, reason):
    with pytest.raises(nd.InputError, match=reason):
        folds_of(data, folds, 0)


def test_the_command_cross_validates(command, saved):
    found = json.loads(command("evaluate", saved, "--folds", 2, "--json")[1])["cross_validation"]
    assert [fold["rows"] for fold in found["folds"]] == [200, 200]
    assert 0.9 < found["rmse"] < 1.5 < found["baseline"]["rmse"]
