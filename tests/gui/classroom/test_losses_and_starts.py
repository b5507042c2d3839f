import pytest

from neurodraw.core.network.editing import with_output_activation
from neurodraw.core.network.templates import layered
from neurodraw.core.project import Project
from neurodraw.core.tasks.model import PointsTask, TableTask
from neurodraw.core.training.settings import Settings
from neurodraw.core.training.starts import initialize


def choose(box, value):
    box.activated.emit(box.findData(value))


def test_the_worked_example_of_backpropagation(window, train, tmp_path):
    (tmp_path / "row.csv").write_text("a,b,c,d\n0.05,0.10,0.01,0.99\n")
    parameters = [0.15, 0.20, 0.25, 0.30, 0.40, 0.45, 0.50, 0.55, 0.35, 0.35, 0.60, 0.60]
    network = with_output_activation(layered("2-2-2"), "sigmoid").with_parameters(parameters)
    settings = Settings(method="sgd", rate=0.5, epochs=1)
    window.document.open_project(Project(network, TableTask(str(tmp_path / "row.csv")), settings))
    choose(window.draw.training_bar.settings.loss, "half-squared")
    weights = train().parameters
    assert window.draw.session.histories[0].points[0].train_error == pytest.approx(0.29837, abs=5e-6)
    assert weights[[0, 4]] == pytest.approx([0.14978, 0.35892], abs=5e-6)


@pytest.mark.parametrize("loss", ["squared", "half-squared", "cross-entropy"])
@pytest.mark.parametrize("activation", ["identity", "sigmoid"])
def test_the_error_at_rest_is_the_one_that_training_shows(window, session, train, wait, activation, loss):
    network = initialize(with_output_activation(layered("2-3"), activation), 0)
    window.document.open_project(Project(network, PointsTask("blobs"), Settings(method="sgd", epochs=0)))
    choose(window.draw.training_bar.settings.loss, loss)
    preview = session.preview
    wait(lambda: preview.sight)
    at_rest, progress = preview.probe.errors(preview.sight, loss), train()
    assert at_rest == pytest.approx([progress.train_error, progress.test_error])


def test_reset_gives_the_chosen_first_weights(window, session):
    window.document.open_project(Project(initialize(layered("2-3-1"), 0), PointsTask("moons")))
    choose(window.draw.training_bar.settings.init, "zeros")
    session.reset()
    assert set(window.document.committed.network.parameters) == {0}


def test_a_perceptron_trains_and_races_only_methods_that_suit_it(window, train):
    network = with_output_activation(layered("2-1"), "step")
    window.document.open_project(Project(network, PointsTask("and-gate")))
    bar = window.draw.training_bar
    choose(bar.method, "perceptron")
    assert train().train_accuracy == 1
    bar.race_action.trigger()
    offered = [name for name, box in bar.race.boxes.items() if box.isEnabled()]
    assert offered == ["perceptron", "anneal", "anneal-classic"]
    bar.race.parent().hide()
