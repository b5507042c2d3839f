"""From a table to a designed network in the editor, and shrinking one there."""

import json

import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMessageBox

import neurodraw.core as nd
from neurodraw.core.network import templates
from neurodraw.core.project import Project
from neurodraw.core.search import figures
from neurodraw.core.tasks.model import FormulaTask, PointsTask, TableTask
from neurodraw.gui import document_files, recovery
from neurodraw.gui.search import front_list, shrinking
from neurodraw.gui.tables import dialog
from neurodraw.gui.window import DESIGN, SEARCH

LONG = 120_000
LEFT = Qt.MouseButton.LeftButton
Button = QMessageBox.StandardButton
NOISE = 200


@pytest.fixture
def table(tmp_path, monkeypatch):
    """The price depends on `size` and `roof`, and not on `junk`."""
    rng = np.random.default_rng(0)
    size, junk, noise = rng.normal(size=(3, 160))
    roof = rng.choice(["flat", "steep"], 160)
    price = 9000 + 4000 * np.tanh(2 * size) + 3000 * (roof == "flat") + NOISE * noise
    rows = (",".join(map(str, row)) for row in zip(size, junk, roof, price, strict=True))
    (path := tmp_path / "houses.csv").write_text("\n".join(["size,junk,roof,price", *rows]))
    monkeypatch.setattr(dialog, "choose_table", lambda *_, **__: TableTask(str(path)))
    return path


@pytest.fixture
def questions(monkeypatch):
    asked = []
    monkeypatch.setattr(
        document_files, "ask", lambda _, question, *__: asked.append(question) or Button.Cancel
    )
    return asked


@pytest.fixture
def search(window):
    window.show_workspace(SEARCH)
    window.workspaces[SEARCH].form.fields["design_seconds"].setValue(1)
    window.show_workspace(DESIGN)
    return window.workspaces[SEARCH]


def finish(qtbot, search):
    qtbot.waitUntil(lambda: not search.busy, timeout=LONG)
    search.grab()  # Paints every view.
    return search.standings


def column(search, place):
    rows = search.designs.list
    return [rows.item(row, place).text() for row in range(rows.rowCount())]


def test_drop_a_table_press_one_button_and_open_the_result(qtbot, window, search, table, questions):
    window.take_file(table, dropped=True)
    qtbot.mouseClick(window.banner.button, LEFT)
    front, view = finish(qtbot, search), search.designs
    assert view.isVisible() and view.chosen is front.winner and view.verdict.text() == front.verdict
    assert column(search, front_list.SIZE) == [str(design.parameter_count) for design in front.entries]
    (starred,) = [row for row, name in enumerate(column(search, front_list.NAME)) if front_list.STAR in name]
    miss, _, doubt = column(search, front_list.EXPECTED)[starred].partition(" ± ")
    assert float(miss) == pytest.approx(NOISE, rel=0.3) and 0 < float(doubt) < NOISE / 4

    qtbot.mouseClick(view.open_button, LEFT)
    assert not questions and window.tabs.currentIndex() == DESIGN
    assert window.document.project == front.project and not window.document.report.problems
    window.show_workspace(SEARCH)
    view.list.setCurrentCell(0, 0)
    qtbot.mouseClick(view.open_button, LEFT)
    assert not questions and window.document.project == front.entries[0].project


def test_the_next_search_is_offered_the_columns_that_a_result_left_out(qtbot, window, search, table):
    window.show_workspace(SEARCH)
    window.take_file(table)
    search.form.fields["max_parameters"].setValue(3)
    search.start_or_pause()
    finish(qtbot, search)
    search.designs.open_button.click()
    assert "junk" not in window.document.project.task.inputs
    assert search.origin.isHidden() and search.task == TableTask(str(table))
    window.document.edit("", replace(window.document.project, task=FormulaTask("x")))
    assert "houses.csv" in search.origin.text() and not search.origin.isHidden()


def test_a_result_replaces_no_drawing_unasked(qtbot, window, hand, search, questions, tmp_path):
    window.show_project(Project(templates.layered("2-3-1"), PointsTask("circle", 80)))
    window.draw.canvas.commands.add_layer(2, "tanh")
    drawn = window.document.project
    window.design_network()
    front = finish(qtbot, search)
    assert column(search, front_list.TEST)[-1] == f"{front.entries[-1].test_accuracy:.1%} right"
    search.designs.list.setCurrentCell(0, 0)
    assert search.designs.drawing.document.network == front.entries[0].network
    search.designs.open_button.click()
    assert len(questions) == 1 and window.document.project == drawn

    hand.answer(Button.Save, tmp_path / "results")
    assert search.may_discard() and not search.unsaved
    assert front.winner.name in json.loads((tmp_path / "results.json").read_text())["front"]


def test_limits_reach_the_design_and_the_winner_outlives_a_kill(qtbot, window, search):
    window.show_project(Project(task=FormulaTask("x^3")))
    window.show_workspace(SEARCH)
    search.form.fields["max_error"].setText("much")
    search.start_or_pause()
    assert finish(qtbot, search) is None and "much" in search.banner.text
    search.form.fields["max_error"].setText("0,05")
    search.form.fields["max_parameters"].setValue(9)
    search.start_or_pause()
    front = finish(qtbot, search)
    assert front.winner.largest_miss < 0.05 and front.entries[-1].parameter_count <= 9
    assert not search.designs.list.isColumnHidden(front_list.LARGEST)
    window.dispose(keep_for_recovery=True)
    (copy,) = recovery.orphans()
    assert copy.read().network == front.project.network
    copy.discard()


def test_pause_and_stop_keep_the_best_so_far(qtbot, window, search, table, questions):
    window.show_workspace(SEARCH)
    window.take_file(table)
    search.form.fields["design_seconds"].setValue(2)
    qtbot.mouseClick(search.start_button, LEFT)
    qtbot.waitUntil(lambda: search.standings is not None, timeout=LONG)
    qtbot.mouseClick(search.start_button, LEFT)
    assert search.start_button.text() == "Resume"
    qtbot.mouseClick(search.stop_button, LEFT)
    front = finish(qtbot, search)
    assert not front.complete and "so far" in search.designs.title.text()
    search.designs.open_button.click()
    assert not questions and window.document.project == front.project


def shrink(qtbot, window):
    window.shrink()
    qtbot.waitUntil(lambda: QApplication.activeModalWidget() is None, timeout=LONG)


def test_shrink_is_one_undo_step_and_says_what_went(qtbot, window, table, monkeypatch):
    study_of = shrinking.study_of
    monkeypatch.setattr(shrinking, "study_of", lambda *given: study_of(*given, seconds=1))
    window.show_project(Project(templates.layered("4-8-1", "tanh"), TableTask(str(table))))
    shrink(qtbot, window)
    assert "Train the network first" in window.banner.text

    trained = nd.train(window.document.project, method="lm", restarts=1, epochs=30).project
    window.show_project(trained)
    before = window.document.project
    window.banner.show_message("What an earlier shrinking said")
    window.shrink()
    assert not window.banner.text
    QApplication.activeModalWidget().reject()
    assert window.document.project == before
    shrink(qtbot, window)
    after = window.document.network
    assert after.parameter_count < before.network.parameter_count / 3
    assert f"8 → {len(after.hidden)}" in window.banner.text
    assert window.document.undo_stack.count() == 1
    window.document.undo()
    assert window.document.project == before and not window.banner.text


def test_shrink_names_the_columns_that_went_and_not_a_spare_category(table):
    drawn = nd.Network(
        (*(nd.Neuron(name, "input") for name in "abcd"), nd.Neuron("y", "output")),
        tuple(nd.Synapse(name, "y") for name in "abcd"),
    )
    front = nd.shrink(nd.train(drawn, TableTask(str(table))).project, seconds=1, max_parameters=3)
    assert figures.what_went(front).endswith("Synapses: 4 → 2. It does without: junk.")


def test_an_error_on_the_training_rows_is_not_called_expected(table):
    for options, is_forecast in (({}, True), ({"max_error": 2000}, False)):
        winner = nd.design(table, seconds=1, **options).winner
        assert ("expected" in figures.source_title(winner)) is is_forecast
        assert ("expected" in figures.measure_meaning(winner)) is is_forecast


def test_the_first_wait_for_the_compiler_is_not_called_a_moment(search, monkeypatch):
    for unfinished in (True, False):
        monkeypatch.setattr("neurodraw.core.precompile.is_unfinished", lambda answer=unfinished: answer)
        search.welcome.show_state(designs=True, busy=True)
        assert ("minute" in search.welcome._story.text()) is unfinished
