"""Drawing for a table: which column goes to which neuron."""

import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtGui import QFontMetricsF
from PySide6.QtWidgets import QApplication

from neurodraw.core.network import editing, templates
from neurodraw.core.pipeline.preparation import prepare_project
from neurodraw.core.project import Project
from neurodraw.core.tasks.model import FormulaTask, TableTask
from neurodraw.gui.canvas.paint_neurons import NAMES_ABOVE, caption
from neurodraw.gui.document import Document, Selection

TABLE = TableTask(text="age,mass,height,risk\n" + "".join(f"{i},{i * i % 7},{i % 3},{i}\n" for i in range(9)))


@pytest.fixture
def document(window, qtbot):
    window.document.open_project(Project(task=TABLE))
    qtbot.waitUntil(lambda: window.document.columns.outputs == ("risk",), timeout=30_000)
    return window.document


def test_a_template_starts_from_the_task_and_takes_its_names(document, hand):
    hand.press("N")
    QApplication.activeModalWidget().accept()
    assert [n.name for n in document.network.inputs + document.network.outputs] == [
        *("age", "mass", "height", "risk")
    ]


def test_a_chosen_column_reaches_that_neuron_and_shows_beside_its_name(window, document, hand, qtbot):
    network = editing.rename(templates.layered("3-1").with_parameters([1, 0, 0, 0]), ["x1"], "mine")
    document.edit_network("", network)
    preview = window.draw.session.preview

    def follows(column):
        qtbot.waitUntil(lambda: not preview.busy and preview.sight is not None)
        return np.corrcoef(preview.sight.train[:, 0], preview.probe.train.features[:, column])[0, 1] > 0.9999

    assert follows(0)
    hand.canvas.fit()
    hand.click("x1")
    window.draw.inspector.column.setFocus()
    hand.press("Down")
    assert follows(1) and not follows(0)
    shown = caption(hand.canvas.scene.picture, document.network.by_id["x1"], QFontMetricsF(window.font()))
    assert shown == "mine (mass)"
    document.undo()
    assert follows(0)


def test_a_tall_layer_of_inputs_keeps_its_names(window, hand, qtbot):
    def drawn(name):
        network = editing.rename(templates.layered("14-3-1"), ["x7"], name)
        window.document.open_project(replace(window.document.project, network=network))
        qtbot.waitUntil(lambda: hand.canvas.settled)
        return hand.canvas.grab().toImage()

    assert drawn("a") != drawn("b")
    assert drawn("ShelveLoc=Medium") != drawn("ShelveLoo=Medium")
    assert hand.canvas.camera.scale < NAMES_ABOVE


def test_the_open_command_takes_a_table_and_a_network_under_any_suffix(window, hand, tmp_path, monkeypatch):
    taken, table, network = [], tmp_path / "Data.XLSX", tmp_path / "run 1.5"
    monkeypatch.setattr(window, "start_with_table", taken.append)
    table.touch()
    window.document.save(network)
    window.start_afresh()
    for path in (table, network):
        hand.answer(path)
        window.choose_and_open()
    assert (taken, window.document.path) == ([table], network)


def test_renaming_an_input_tells_a_run_that_a_formula_binds_anew(qtbot):
    document = Document(Project(templates.layered("2-1"), FormulaTask("a - 2*x1")))
    with qtbot.waitSignal(document.model_changed, timeout=0):
        document.edit_network("", editing.rename(document.network, ["x2"], "a"))


def test_an_output_that_gains_an_activation_gets_its_targets_within_reach(window):
    task = TableTask(text="a,price\n" + "".join(f"{i},{100 + i * i}\n" for i in range(12)))
    ready = prepare_project(Project(templates.layered("1-2-1"), task))
    window.document.open_project(ready.trained(range(1, 8)))
    commands = window.draw.canvas.commands
    commands.select_all()
    commands.set_activation("tanh")
    assert [neuron.function for neuron in window.document.network.biased] == ["tanh", "tanh", "identity"]
    window.document.select(Selection(frozenset({"y"})))
    commands.set_activation("sigmoid")
    assert window.document.network.parameters[:2] == [1, 2]
    targets = prepare_project(window.document.project).prepared.split.train.targets
    assert 0 < targets.min() < targets.max() < 1
