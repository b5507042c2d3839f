"""Scores, the baseline and importance, against scikit-learn."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace
from sklearn import metrics
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import neurodraw.core as nd
from neurodraw.core.judging.baseline import LinearModel
from neurodraw.core.judging.what_if import WhatIf
from neurodraw.core.judging.words import comparison, verdict

QUICK = {"method": "lm", "epochs": 30, "restarts": 1}


def expected(truth, answers):
    return pytest.approx(
        {
            "rows": len(truth),
            "rmse": metrics.root_mean_squared_error(truth, answers),
            "r2": metrics.r2_score(truth, answers),
            "max_error": metrics.max_error(truth, answers),
        }
    )


def test_the_command_and_the_api_give_scikit_learns_figures(command, trained, table, saved):
    frame = pd.read_csv(table)
    tested = np.isin(frame.index + 2, trained.test_rows)
    truth, answers = frame.strength, nd.predict(trained.project, frame)[:, 0]
    plain = pd.get_dummies(frame.drop(columns="strength"))
    linear = LinearRegression().fit(plain[~tested], truth[~tested]).predict(plain)
    found = json.loads(command("evaluate", saved, "--json")[1])
    assert found == nd.evaluate(trained.project).as_json()
    assert found["train"] == expected(truth[~tested], answers[~tested])
    assert found["test"] == expected(truth[tested], answers[tested])
    assert found["baseline"] == expected(truth[tested], linear[tested])
    assert found["baseline_train"] == expected(truth[~tested], linear[~tested])
    text = command("evaluate", saved)[1]
    assert f"misses “strength” by {found['test']['rmse']:.4g}" in text
    assert "better than a linear model" in text


def test_a_residual_names_its_row_in_the_file(trained, table):
    rows = nd.evaluate(trained.project).rows
    frame = pd.read_csv(table).iloc[rows.lines - 2]
    assert rows.residuals[:, 0] == pytest.approx(frame.strength - nd.predict(trained.project, frame)[:, 0])


def test_another_table_is_matched_by_name_and_loses_only_rows_with_gaps(
    command, saved, trained, mixes, tmp_path
):
    frame = mixes(50, seed=1).iloc[:, ::-1].assign(extra=1)
    frame.loc[3, "strength"] = frame.loc[7, "water"] = np.nan
    frame.to_csv(tmp_path / "new.csv", index=False)
    whole = frame.dropna()
    wanted = expected(whole.strength, nd.predict(trained.project, whole))
    _, output, errors = command("evaluate", saved, "--data", tmp_path / "new.csv", "--json")
    assert json.loads(output) == {"all": wanted}
    assert "gaps: 2 of 50" in errors
    for given in (frame, nd.dataset(frame, "strength")):
        assert nd.evaluate(trained.project, given).all.as_json() == wanted
    with pytest.raises(nd.InputError, match="lacks columns that the network needs: strength"):
        nd.evaluate(trained.project, frame.drop(columns="strength"))


def test_several_targets_have_scores_of_their_own():
    features = np.random.default_rng(0).normal(size=(80, 2))
    truth = np.column_stack([1000 * np.abs(features[:, 0]), features[:, 1] ** 2])
    data = nd.dataset(features, truth)
    project = nd.train(nd.layered("2-2-2", "tanh"), data, **QUICK).project
    scores, answers = nd.evaluate(project, data).all, nd.predict(project, features)
    assert scores.rmse == pytest.approx(metrics.root_mean_squared_error(truth, answers))
    assert scores.r2 == pytest.approx(metrics.r2_score(truth, answers))
    assert scores.as_json()["targets"]["y2"] == expected(truth[:, 1], answers[:, 1])


@pytest.mark.parametrize("classes", [2, 3])
def test_classes_have_accuracy_recall_and_a_logistic_baseline(classes):
    rng = np.random.default_rng(0)
    features = rng.normal(size=(300, 3)) * [1, 100, 1]
    labels = np.array(["a", "b", "c"])[
        np.digitize(features[:, 0] + rng.normal(size=300), [0, 1][: classes - 1])
    ]
    data = nd.dataset(features, labels)
    trained = nd.train(nd.layered([3, 2, 1 if classes == 2 else 3], "tanh"), data, **QUICK)
    report, tested = nd.evaluate(trained.project, task=data), np.isin(np.arange(1, 301), trained.test_rows)
    answers = nd.predict(trained.project, features[tested]).astype(str)
    assert report.test.accuracy == pytest.approx(metrics.accuracy_score(labels[tested], answers))
    recalls = metrics.recall_score(labels[tested], answers, average=None)
    assert [report.test.recall[name] for name in sorted(set(labels))] == pytest.approx(recalls)
    logistic = make_pipeline(StandardScaler(), LogisticRegression(tol=1e-8)).fit(
        features[~tested], labels[~tested]
    )
    assert report.baseline.accuracy == pytest.approx(logistic.score(features[tested], labels[tested]))
    own = LinearModel(data, ~tested).answers(np.ones_like(tested))
    order = np.argsort(data.encoding.classes)
    assert own[:, order] == pytest.approx(logistic.predict_proba(features), abs=1e-3)


def test_importance_is_each_columns_share_of_the_variance(trained):
    shares = nd.evaluate(trained.project).importance
    variances = {"cement": 400 * (1 - np.tanh(4) / 4), "water": 12, "dust": 0, "kind": 4}
    assert shares == pytest.approx({k: v / sum(variances.values()) for k, v in variances.items()}, abs=0.01)
    assert sum(shares.values()) == pytest.approx(1)


def test_without_test_rows_it_says_so(table):
    project = nd.train(nd.layered("5-1"), table, test_fraction=0, **QUICK).project
    report = nd.evaluate(project)
    assert report.as_json()["test"] is None
    assert report.baseline.rows == 400
    assert "says little about new ones" in verdict(report.evaluation)


@pytest.mark.parametrize(("rows", "said"), [(30, "about as well"), (3000, "better than a linear")])
def test_a_row_or_two_do_not_decide_against_the_baseline(rows, said):
    assert said in comparison(nd.Scores(rows, accuracy=29 / 30), nd.Scores(rows, accuracy=28 / 30))


def test_a_design_that_dropped_columns_still_takes_the_arrays_that_it_was_made_from():
    features = np.random.default_rng(0).normal(size=(100, 5))
    data = nd.dataset(features, 3 * features[:, 2] + np.random.default_rng(1).normal(0, 0.1, 100))
    winner = nd.design(data, seconds=0.1, max_parameters=2).winner
    report = nd.evaluate(winner.project, task=data, folds=2)
    assert report.importance == {"column 3": 1}
    assert report.test.rmse**2 == pytest.approx(winner.test_error)
    assert nd.train(winner.project, data, **QUICK).test_error < 0.02


def test_a_network_with_no_task_asks_for_a_table(random_network):
    with pytest.raises(nd.InputError, match="no task of its own"):
        nd.evaluate(random_network(0))


def test_the_profilers_curves_are_predictions_through_the_point(trained):
    what_if, point = WhatIf(trained.project), np.array([900, 2, 0, 1.0])
    cement, _, _, kind = what_if.curves(point)
    case = {"cement": 900, "water": 2, "dust": 0, "kind": what_if.columns[3].categories[1]}
    assert cement.values[[0, -1]].tolist() == [100, 900]
    rows = [case | {"cement": value} for value in cement.values.tolist()]
    assert cement.answers == pytest.approx(nd.predict(trained.project, rows))
    rows = [case | {"kind": name} for name in what_if.columns[3].categories]
    assert kind.answers == pytest.approx(nd.predict(trained.project, rows))


@pytest.mark.parametrize("seed", range(5))
def test_any_network_with_weights_gives_every_neurons_value(random_network, seed):
    network = random_network(seed, ("tanh",))
    what_if = WhatIf(network)
    values = what_if.neuron_values(what_if.start + 0.3)
    assert [values[neuron.id] for neuron in network.inputs] == pytest.approx(what_if.start + 0.3)
    for neuron in network.biased:
        total = neuron.bias + sum(
            s.weight * values[s.source] for s in network.synapses if s.target == neuron.id
        )
        assert values[neuron.id] == pytest.approx(np.tanh(total) if neuron.kind == "hidden" else total)


def test_a_moved_table_is_asked_for_and_its_new_rows_are_scored_apart(command, trained, table, tmp_path):
    nd.save(replace(trained.project, task=nd.TableTask("gone.csv")), tmp_path / "net.json")
    assert "gone.csv. Name it, or another, with --data" in command("evaluate", tmp_path / "net.json")[2]
    _, output, errors = command("evaluate", tmp_path / "net.json", "--data", table)
    own, moved = nd.evaluate(trained.project), nd.evaluate(trained.project, table)
    assert moved.unseen() == own.test
    assert "320 of 400" in errors
    assert "surely new rows" in output
    assert re.search(rf"RMSE\) +{moved.all.rmse:.4g} +{own.test.rmse:.4g}\n", output)


def test_features_and_targets_as_a_pair_are_no_table(trained):
    with pytest.raises(nd.InputError, match="rows of equal length"):
        nd.evaluate(trained.project, (np.zeros((9, 4)), np.zeros(9)))


@pytest.mark.parametrize("formula", [False, True])
def test_without_the_table_the_case_of_a_skewed_column_starts_among_its_usual_values(formula):
    flow = np.exp(np.random.default_rng(0).normal(3, 1.3, 300))
    data = nd.dataset({"flow": flow}, np.log(flow))
    if formula:
        project = nd.design(data, seconds=0.2, max_parameters=2).project
        assert project.encoding.features[0].formulas_only
    else:
        project = nd.train(nd.layered("1-1"), data, epochs=1).project
    assert np.quantile(flow, 0.3) < WhatIf(project).start[0] < np.quantile(flow, 0.8)


def test_test_rows_that_hardly_vary_are_not_taken_for_learning_by_heart(tmp_path):
    x, noise = np.random.default_rng(0).normal(size=(2, 200))
    x[160:], noise[160:] = 0.01 * x[160:], 0.5 + 0.1 * noise[160:]
    pd.DataFrame({"x": x, "y": 5 * x + noise}).to_csv(tmp_path / "calm.csv", index=False)
    task = nd.TableTask(str(tmp_path / "calm.csv"), split="last")
    report = nd.evaluate(nd.train(nd.layered("1-1"), task, **QUICK).project)
    assert report.test.r2 < 0 and report.test.rmse < report.train.rmse
    said = verdict(report.evaluation)
    assert "more than always answering their average" in said
    assert "by heart" not in said


@pytest.mark.parametrize("shape", [(30, 80), (900, 610)])
def test_the_baseline_of_a_very_wide_table_is_still_least_squares(shape):
    rng = np.random.default_rng(0)
    features, targets = rng.normal(size=shape), rng.normal(size=shape[0])
    train = np.arange(shape[0]) >= 10
    linear = make_pipeline(StandardScaler(), LinearRegression()).fit(features[train], targets[train])
    answers = LinearModel(nd.dataset(features, targets), train).answers(~train)
    assert answers[:, 0] == pytest.approx(linear.predict(features[~train]), abs=1e-6)
