"""Networks as textbooks draw them, by command, against the books' own figures."""

import json

import numpy as np
import pytest

from neurodraw.core import PointsTask, Project, layered, load, predict, save, train
from neurodraw.core.network.editing import change_neurons, with_output_activation
from neurodraw.core.tasks.points import points_dataset


def test_the_worked_example_of_backpropagation(command, tmp_path):
    network = with_output_activation(layered("2-2-2"), "sigmoid")
    parameters = [0.15, 0.20, 0.25, 0.30, 0.40, 0.45, 0.50, 0.55, 0.35, 0.35, 0.60, 0.60]
    save(Project(network.with_parameters(parameters)), tmp_path / "net.json")
    (tmp_path / "row.csv").write_text("a,b,c,d\n0.05,0.10,0.01,0.99\n")
    words = [
        "train",
        tmp_path / "net.json",
        "--data",
        tmp_path / "row.csv",
        "-o",
        tmp_path / "out.json",
        "--json",
    ]
    words += ["--method", "sgd", "--loss", "half-squared", "--rate", 0.5, "--epochs"]
    assert json.loads(command(*words, 0)[1])["train_error"] == pytest.approx(0.29837, abs=5e-6)
    assert "1 epoch over 1 row\n" in command(*(word for word in words if word != "--json"), 1)[1]
    weights = load(tmp_path / "out.json").network.parameters
    assert [weights[0], weights[4]] == pytest.approx([0.14978, 0.35892], abs=5e-6)


@pytest.mark.parametrize(("gate", "learns"), [("and", True), ("or", True), ("xor", False)])
def test_a_perceptron_learns_what_a_line_can_separate(command, tmp_path, gate, learns):
    words = [
        "train",
        "2-1",
        "--points",
        f"{gate}-gate",
        "--method",
        "perceptron",
        "-o",
        tmp_path / "out.json",
    ]
    result = json.loads(command(*words, "--json")[1])
    assert (result["train_accuracy"] == 1, result["stop_reason"] == "tolerance") == (learns, learns)
    data = points_dataset(PointsTask(f"{gate}-gate"), 0)
    right = (
        predict(load(tmp_path / "out.json"), data.feature_values).astype(float) == data.target_values[:, 0]
    )
    assert right.mean() == result["train_accuracy"]


@pytest.mark.parametrize("loss", ["squared", "half-squared"])
def test_the_perceptron_rule_moves_the_last_weights_by_rate_times_miss_times_input(loss, exact_device):
    start = np.array([1, -2, 0.5, 1, 0.3, -0.4, 0.1, -0.2, 0.05])
    network = with_output_activation(layered("2-2-1", "tanh"), "step").with_parameters(start)
    settings = {"method": "perceptron", "batch": "all", "rate": 0.3, "epochs": 1, "tolerance": 0}
    trained = train(network, PointsTask("and-gate"), loss=loss, device=exact_device, **settings)
    hidden = np.tanh(np.array([[0, 0], [0, 1], [1, 0], [1, 1]]) @ start[:4].reshape(2, 2).T + start[6:8])
    misses = np.array([0, 0, 0, 1]) - (hidden @ start[4:6] + start[8] > 0)
    expected = start.copy()
    expected[[4, 5, 8]] += 0.3 * misses @ np.column_stack([hidden, np.ones(4)]) / 4
    assert misses.any()
    np.testing.assert_allclose(trained.project.network.parameters, expected, atol=1e-12)


@pytest.mark.parametrize("method", ["auto", "adam", "anneal"])
def test_independent_labels_get_probabilities_that_predict_repeats(command, tmp_path, method):
    inputs = np.random.default_rng(0).normal(size=(120, 2))
    labels = np.column_stack([inputs > 0, inputs.sum(axis=1) > 0.5])
    np.savetxt(tmp_path / "t.csv", np.hstack([inputs, labels]), "%g", ",", header="a,b,p,q,r", comments="")
    words = ["train", "2-3", "--data", tmp_path / "t.csv", "--outputs", "p,q,r", "-o", tmp_path / "out.json"]
    words += ["--loss", "cross-entropy", "--method", method, "--epochs", 300, "--test-fraction", 0, "--json"]
    error = json.loads(command(*words)[1])["train_error"]
    answers = predict(load(tmp_path / "out.json"), tmp_path / "t.csv")
    assert ((answers > 0.5) == labels).mean() > 0.95
    assert error == pytest.approx(
        -np.log(np.where(labels, answers, 1 - answers)).sum(axis=1).mean(), rel=1e-6, abs=1e-9
    )


@pytest.mark.parametrize("activation", ["identity", "sigmoid", "tanh"])
@pytest.mark.parametrize(("points", "sizes"), [("moons", "2-5-1"), ("blobs", "2-3")])
def test_classes_under_a_squared_loss_are_those_that_predict_gives(activation, points, sizes):
    network = with_output_activation(layered(sizes, "tanh"), activation)
    trained = train(network, PointsTask(points), method="lm", loss="squared", epochs=60, test_fraction=0)
    data = points_dataset(PointsTask(points), 0)
    right = predict(trained.project, data.feature_values).astype(float) == data.target_values[:, 0]
    assert right.mean() == trained.progress.train_accuracy > 0.95


def test_zeros_leave_the_neurons_of_a_layer_alike(command, tmp_path):
    words = ["train", "1-3-1", "--target", "x^2", "--method", "sgd", "--epochs", 20, "--init", "zeros"]
    assert command(*words, "-o", tmp_path / "out.json")[0] == 0
    weights = load(tmp_path / "out.json").network.parameters
    assert weights[0] == weights[1] == weights[2] != 0


def test_what_cannot_be_trained_says_what_to_change(command, tmp_path):
    save(Project(change_neurons(layered("1-1"), ["y"], label="out")), tmp_path / "net.json")
    for words, advice in (
        (["--loss", "cross-entropy"], "sigmoid"),
        (["--method", "perceptron"], "Step"),
        (["--activation", "tanh"], "sizes"),
    ):
        code, _, message = command(
            "train", tmp_path / "net.json", "--target", "x", "-o", tmp_path / "o.json", *words
        )
        assert code == 2
        assert advice in message


def test_a_weight_decay_is_not_lost_on_auto():
    assert train(layered("1-2-1"), "x", weight_decay=0.1, epochs=1).progress.method == "adamw"
