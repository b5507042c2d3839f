"""The window holds out the same rows, and gives weights the same meaning, as the commands."""

import numpy as np
import pytest
from msgspec.structs import replace

import neurodraw.core as nd
from neurodraw.core.network import editing
from neurodraw.core.plot_data.probe import held_out_lines
from neurodraw.gui.tables import dialog


def write(path, values):
    np.savetxt(path, values, delimiter=",", header="a,b,c,y", comments="")


@pytest.fixture
def values():
    return np.random.default_rng(0).normal([0, 500, -3, 40], [1, 100, 0.1, 5], (50, 4))


@pytest.fixture
def settled(session, wait):
    return lambda: wait(lambda: not session.preview.busy and session.preview.probe) or session.preview.probe


@pytest.fixture
def document(window, values, tmp_path, settled):
    write(tmp_path / "t.csv", values)
    task, settings = nd.TableTask(str(tmp_path / "t.csv")), nd.Settings(method="lm", epochs=5)
    window.document.open_project(nd.Project(nd.layered("3-2-1", "tanh"), task, settings))
    settled()
    return window.document


def change(document, **settings):
    document.edit("", replace(document.project, settings=replace(document.project.settings, **settings)))


def test_the_seen_rows_follow_training_undo_and_reset(window, document, session, train, settled):
    panel = window.draw.task
    change(document, test_fraction=0)
    train()
    change(document, test_fraction=0.2)
    assert not len(settled().test.features) and "seen every row" in panel.problem.text()
    assert train().test_error is None
    session.reset()
    assert len(settled().test.features) == 10 and "scaled" in panel.table.summary.text()
    document.undo()
    assert not len(settled().test.features)


def test_a_table_that_changed_on_disk_gives_the_command_s_figures(document, values, train, settled, tmp_path):
    train()
    change(document, seed=4)
    settled()
    write(tmp_path / "t.csv", values[:4:-1])
    expected = nd.train(document.project)
    assert train().test_error == expected.test_error
    assert document.project == expected.project
    assert settled().prepared.test_rows.tolist() == expected.test_rows


def test_the_preview_of_a_new_table_starts_from_the_trained_columns(
    window, document, values, train, tmp_path, monkeypatch
):
    train()
    np.savetxt(tmp_path / "new.csv", values[:, ::-1], delimiter=",", header="y,c,b,a", comments="")
    asked = []
    monkeypatch.setattr(dialog, "choose_table", lambda parent, *given: asked.extend(given))
    window.draw.task.open_table(tmp_path / "new.csv")
    assert asked[0].outputs == ("y",)
    assert held_out_lines(asked[1], asked[0]).tolist() == nd.held_out_rows(document.project)


def test_the_opening_example_s_random_weights_get_a_table_s_scaling(window, settled):
    window.draw.task.set_task(nd.TableTask(text="a,y\n100,7\n300,9"))
    assert settled().prepared.encoding.is_scaled


def test_fitting_the_network_leaves_frozen_weights_their_columns_and_scaling(
    window, document, train, settled
):
    train()
    every = [synapse.ends for synapse in document.network.synapses]
    document.edit_network("", editing.change_synapses(document.network, every, frozen=True))
    before = document.project
    window.draw.task.set_task(replace(before.task, inputs=("b", "c")))
    assert settled().misfit
    window.draw.task.fit_network()
    after = settled().prepared
    assert [(neuron.id, neuron.name) for neuron in document.network.inputs] == [("x2", "b"), ("x3", "c")]
    assert after.encoding.inputs == before.encoding.inputs[1:] and after.seen.sum() == 40
