import numpy as np
import pytest
from msgspec.structs import replace
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_predict

import neurodraw.core as nd
from neurodraw.core.engine.evaluate import outputs
from neurodraw.core.engine.graph import flatten
from neurodraw.core.engine.objective import Objective
from neurodraw.core.network import templates
from neurodraw.core.network.editing import with_output_activation
from neurodraw.core.search.fit_measures import standard_error
from neurodraw.core.search.verdict import verdict
from neurodraw.core.training.linearised_fit import left_out_readings

QUICK = {"restarts": 8, "epochs": 200}


def table(columns, **choices):
    rows = zip(*columns.values(), strict=True)
    return nd.TableTask(text="\n".join(",".join(map(str, row)) for row in [columns, *rows]), **choices)


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_parts_are_left_out_as_refitting_would(classes):
    rng, parts = np.random.default_rng(0), np.arange(200) % 20
    x = rng.normal(size=(200, 4))
    y = x[:, 0] + rng.normal(size=200)
    y = np.digitize(y, [-0.5, 0.5][: classes - 1]) if classes else y
    model = (LogisticRegression(C=0.5, tol=1e-10) if classes else Ridge(alpha=1)).fit(x, y)
    method = "decision_function" if classes else "predict"
    expected = cross_val_predict(model, x, y, cv=PredefinedSplit(parts), method=method).reshape(200, -1)
    weights = np.reshape(model.coef_, (-1, 4))
    graph = flatten(templates.layered([4, len(weights)]))
    parameters = np.append(weights[graph.targets - 4, graph.sources], model.intercept_)
    targets = np.eye(3)[y] if classes == 3 else y[:, None].astype(float)
    stiffness = (np.arange(len(parameters)) < weights.size) / 200
    found = left_out_readings(Objective(graph, x, targets, None, bool(classes)), parameters, stiffness, parts)
    seen = outputs(graph, parameters, x)
    if classes == 3:  # A softmax ignores what all scores share.
        found, expected, seen = (each - each.mean(axis=1, keepdims=True) for each in (found, expected, seen))
    assert np.std(found - expected) < (0.1 if classes else 1e-8) * np.std(seen - expected)


@pytest.mark.parametrize("classifies", [False, True])
def test_each_row_is_left_out_as_a_fold_of_its_own_would_be(classifies):
    rng, graph = np.random.default_rng(0), flatten(templates.layered("2-2-3"))
    objective = Objective(graph, rng.normal(size=(30, 2)), np.eye(3)[np.arange(30) % 3], None, classifies)
    given = objective, rng.normal(size=graph.parameter_count), np.full(graph.parameter_count, 0.01)
    by_rows, by_folds = (left_out_readings(*given, folds, settles=True) for folds in (None, np.arange(30)))
    np.testing.assert_allclose(by_rows, by_folds, atol=1e-8)


def test_a_group_is_left_out_whole():
    group = np.repeat(np.arange(30), 4)
    x = np.random.default_rng(0).normal(size=120)
    task = table({"site": [f"s{k}" for k in group], "x": x, "y": x + group}, group="site")
    problem = nd.find_architecture(task, 0, **QUICK).ranking.problem
    sites = group[problem.ready.prepared.holdout.train]
    assert len(set(zip(sites, problem.parts, strict=True))) == len(set(sites)) > 20


def test_the_final_weights_come_from_every_training_row():
    x, noise = np.random.default_rng(0).normal(size=(2, 12_000))
    winner = nd.find_architecture(table({"x": x, "y": x + noise}), 0, test_fraction=0, **QUICK).ranking.winner
    line = np.polyval(np.polyfit(x, x + noise, 1), [-1, 1])
    np.testing.assert_allclose(nd.predict(winner.project, [[-1], [1]]).ravel(), line, atol=1e-3)


def test_a_small_but_sure_gap_is_no_tie():
    """Rows with much noise swell each error's own scatter, but not that of a difference."""
    rng = np.random.default_rng(1)
    x = rng.uniform(-2, 2, 3000)
    y = x + 0.5 * np.tanh(8 * x) + rng.normal(size=3000) * np.where(rng.random(3000) < 0.01, 10, 0.1)
    ranking = nd.find_architecture(
        table({"x": x, "y": y}), nd.Space((0, 1), "free", ("tanh",)), **QUICK
    ).ranking
    best, line = ranking[0], ranking[-1]
    assert line.architecture.hidden == 0 and line.rank > 1 and not ranking.ties(best, line, 2)
    assert standard_error(line.part_errors - best.part_errors) < line.error - best.error < best.standard_error


def test_noise_is_given_the_line_and_no_claim(command, tmp_path):
    a, b, y = np.random.default_rng(0).normal(size=(3, 200))
    (path := tmp_path / "t.csv").write_text(table({"a": a, "b": b, "y": y}).text)
    words = [
        "--hidden",
        "0-2",
        "--rule",
        "free",
        "--restarts",
        8,
        "--epochs",
        50,
        "--winner",
        tmp_path / "w.json",
    ]
    code, out, _ = command("search", "--data", path, *words)
    assert code == 0 and nd.load(tmp_path / "w.json").network.parameter_count == 3
    assert len(out.splitlines()) < 22 and "Not listed" in out and " ± " in out and "does as well" not in out


def test_the_verdict_heeds_the_error_bars_and_owns_up_to_the_test_rows():
    rng = np.random.default_rng(0)
    x = rng.uniform(-2, 2, 400)
    y = np.tanh(3 * x) + rng.normal(0, 0.1, 400)
    standings = nd.find_architecture(table({"x": x, "y": y}), nd.Space(1, activations=("tanh",)), **QUICK)
    assert "may be chance" in verdict(standings) and "test rows" not in verdict(standings)
    standings.ranking.winner.parameters[-1] += 0.5
    assert "On the test rows, though" in verdict(standings)


@pytest.mark.parametrize("task", [nd.FormulaTask("1/(1+exp(3-9x))"), nd.PointsTask("xor-gate")])
def test_a_drawing_lends_its_outputs_activations(task):
    sizes = [1 if isinstance(task, nd.FormulaTask) else 2, 2, 1]
    drawn = with_output_activation(templates.layered(sizes), "sigmoid")
    winner = nd.find_architecture(task, (0, 2), drawn=drawn, **QUICK).ranking.winner
    assert winner.network.outputs[0].activation == "sigmoid" and winner.error < 0.01
    assert winner.architecture.hidden == (0 if sizes[0] == 1 else 2)
    again = nd.train(replace(winner.project, task=task), epochs=0)
    assert again.train_error == pytest.approx(winner.error, abs=1e-6)


@pytest.mark.parametrize("formula", ["x^2 - x^5", "0.99 - 0.33x + 0.99x^2 - 0.63x^3 - x^4 + 0.96x^5", "x^3"])
def test_errors_hold_in_float32(formula):
    ranking = nd.find_architecture(formula, (1, 3), restarts=16, epochs=2000).ranking
    check = ranking.problem.check
    for entry in [*ranking, ranking.fully_connected]:
        answers = outputs(flatten(entry.network), entry.parameters, check.inputs, precision="float32")
        assert check.weights @ (answers - check.targets)[:, 0] ** 2 < 1.5 * entry.error + 1e-12
        assert np.abs(entry.parameters).max() < 1e5
