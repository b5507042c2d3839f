"""Scores, misses, importance and what-ifs in the window."""

import csv

import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from neurodraw.core.judging.misses import MOST_DOTS
from neurodraw.core.judging.words import figure
from neurodraw.core.network import templates
from neurodraw.core.network.model import Network, Neuron, Synapse
from neurodraw.core.pipeline.prediction import predict, probabilities
from neurodraw.core.pipeline.preparation import held_out_rows
from neurodraw.core.project import Project, load, save
from neurodraw.core.tasks.model import TableTask
from neurodraw.core.training.settings import Settings
from neurodraw.core.training.starts import initialize
from neurodraw.gui import exporting
from neurodraw.gui.document import Selection
from neurodraw.gui.plots.views import save_plot
from neurodraw.gui.theme import theme
from neurodraw.gui.training.playback import INSTANT

ODD_ROW = 37
MARKUP = "<b>big</b> &amp;"


@pytest.fixture
def design(window):
    window.draw.session.set_speed(INSTANT)
    return window.draw


@pytest.fixture
def wait(qtbot):
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=120_000)


@pytest.fixture
def learn(window, design, wait, tmp_path):
    """Train these layers in the window on a table of these columns."""

    def run(columns, layers, epochs=150):
        path = tmp_path / "table.csv"
        with path.open("w", newline="") as file:
            csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])
        settings = Settings(method="adam", epochs=epochs, rate=0.03)
        window.document.open_project(
            Project(templates.layered(layers, "tanh"), TableTask(str(path)), settings)
        )
        wait(lambda: not design.session.preview.busy)
        assert "Scores" not in titles(design.plots.tabs)
        assert "What if" not in titles(design.teaching.tabs)
        design.session.train()
        wait(lambda: not design.session.busy)
        assert not design.session.notice_is_error, design.session.notice
        wait(lambda: design.plots.scores.is_ready and design.case.what_if)
        return window.document.project

    return run


def mixes(rows=200):
    rng = np.random.default_rng(0)
    cement, water, dust = rng.uniform([100, 120, 0], [500, 240, 1], (rows, 3)).round(2).T
    strength = 20 * cement / water + rng.normal(0, 1, rows)
    strength[ODD_ROW - 2] += 60  # The file's first row is its header.
    return {"cement": cement, "water": water, MARKUP: dust, "strength": strength.round(2)}


def birds():
    rng = np.random.default_rng(1)
    island, bill = rng.choice(["north", "south", MARKUP], 150), rng.uniform(30, 60, 150).round(1)
    kind = np.where(island == "south", "gull", np.where(bill + rng.normal(0, 4, 150) > 45, "tern", MARKUP))
    return {"island": island, "bill": bill, "kind": kind}


def titles(tabs):
    return [tabs.tabText(index) for index in range(tabs.count()) if tabs.isTabVisible(index)]


def turn_to(design, wait, title):
    fit = design.plots.fit
    fit.tabs.setCurrentIndex(titles(fit.tabs).index(title))
    wait(lambda: fit.view.is_ready)
    fit.grab()  # Lays the axes out.
    return fit.view


def table_of(scores):
    grid = scores.table
    rows = [[grid.itemAtPosition(row, column) for column in range(4)] for row in range(1, grid.rowCount())]
    return {row[0].widget().text(): [cell.widget().text() for cell in row[1:]] for row in rows if row[0]}


def type_into(field, text):
    field.selectAll()
    field.insert(text)
    QTest.keyClick(field, Qt.Key_Return)


def adder():
    neurons = Neuron("a", "input"), Neuron("b", "input"), Neuron("h", "hidden", activation="relu", bias=-1.0)
    synapses = Synapse("a", "h", 2.0), Synapse("b", "h", 1.0), Synapse("h", "y", -3.0)
    return Project(Network((*neurons, Neuron("y", "output", bias=0.5)), synapses))


def test_a_run_on_a_table_ends_in_scores_that_are_scikit_learns(design, learn):
    metrics, linear = pytest.importorskip("sklearn.metrics"), pytest.importorskip("sklearn.linear_model")
    project = learn(table := mixes(), "3-4-1")
    x, y = np.split(np.column_stack(list(table.values())), [3], axis=1)
    test = np.isin(np.arange(len(y)) + 2, held_out_rows(project))
    line = linear.LinearRegression().fit(x[~test], y[~test]).predict(x[test])
    pairs = [(y[rows], predict(project, x[rows])) for rows in (~test, test)] + [(y[test], line)]
    assert design.plots.scores.isVisible() and design.plots.tabs.tabRect(0).left() == 0
    assert table_of(design.plots.scores) == {
        "Typical miss (RMSE)": [figure(metrics.root_mean_squared_error(*pair)) for pair in pairs],
        "Largest miss": [figure(metrics.max_error(*pair)) for pair in pairs],
        "Explained (R²)": [f"{metrics.r2_score(*pair):.3f}" for pair in pairs],
        "Rows": ["160", "40", "40"],
    }
    assert design.plots.figures.text().startswith("mean squared miss:")


def test_a_click_names_the_row_and_loads_it_as_the_case(design, learn, wait, tmp_path):
    project = learn(table := mixes(12_000), "3-2-1", epochs=3)
    view = turn_to(design, wait, "Misses")
    plot = view.picture
    assert len(plot.dots) == MOST_DOTS
    highest = plot.plotItem.vb.mapViewToScene(QPointF(*max(plot.dots, key=lambda dot: dot[1])))
    QTest.mouseClick(plot.viewport(), Qt.LeftButton, pos=plot.mapFromScene(highest))
    *row, actual = (column[ODD_ROW - 2] for column in table.values())
    answer = figure(predict(project, np.array([row]))[0, 0])
    assert view.caption.text().startswith(f"Row {ODD_ROW},")
    assert view.caption.text().endswith(f"actual {figure(actual)}, predicted {answer}")
    design.teaching.show_view(design.teaching.notes)
    view.try_button.click()
    pane = design.teaching.what_if
    assert pane.isVisible() and design.case.point.tolist() == row
    assert pane.answer.text() == f"strength = {answer}"
    assert pane.source.whole_text == f"Row {ODD_ROW}: actually {figure(actual)}"
    design.case.set(0, 200.0)
    assert pane.source.whole_text == ""

    shares = turn_to(design, wait, "Importance").picture.shares
    assert [name for name, _ in shares] == ["cement", "water", MARKUP]
    save_plot(design.plots.fit.picture, tmp_path / "bars.svg")
    assert "&lt;b&gt;big" in (tmp_path / "bars.svg").read_text("utf-8")
    design.session.train()
    assert design.plots.fit.tabs.currentIndex() == design.plots.tabs.currentIndex() == 0
    design.session.stop()


def test_dragging_one_handle_moves_every_curve_through_the_answer(window, design, learn):
    project, pane = learn(mixes(), "3-4-1"), design.teaching.what_if
    steps, (cement, water, _) = window.document.undo_stack.count(), pane.profiler.cells
    before = water.view.trace.answers
    QTest.mousePress(cement.view, Qt.LeftButton, pos=QPoint(20, 40))
    QTest.mouseMove(cement.view, QPoint(5000, 40))
    QTest.mouseRelease(cement.view, Qt.LeftButton, pos=QPoint(5000, 40))
    point = design.case.point
    assert point[0] == design.case.what_if.ranges[0][1] == float(cement.field.text())
    rows = np.tile(point, (len(before), 1))
    rows[:, 1] = water.view.trace.values
    assert water.view.trace.answers == pytest.approx(predict(project, rows))
    assert (water.view.trace.answers > before).all()
    assert pane.answer.text() == f"strength = {figure(predict(project, point[None])[0, 0])}"
    assert "90%" in pane.remark.whole_text
    assert window.document.undo_stack.count() == steps


def test_what_is_typed_after_a_click_replaces_the_value(window, design, learn, hand, wait):
    learn(mixes(), "3-1")
    field = design.teaching.what_if.profiler.cells[0].field
    QTest.mouseClick(window.windowHandle(), Qt.LeftButton, pos=field.mapTo(window, field.rect().center()))
    wait(field.hasSelectedText)
    hand.type("250")
    assert design.case.point[0] == 250


def test_interval_and_range_need_no_table(window, design, learn, wait, tmp_path):
    save(learn(mixes(), "3-4-1"), tmp_path / "net.json")
    margin = design.teaching.what_if.profiler.cells[0].view.trace.margin
    (tmp_path / "table.csv").unlink()
    window.document.open_project(load(tmp_path / "net.json"))
    design.teaching.show_view(pane := design.teaching.what_if)
    wait(lambda: design.case.what_if)
    cell = pane.profiler.cells[0]
    assert cell.view.trace.margin == pytest.approx(margin) and margin > 0
    type_into(cell.field, "5000")
    assert "“cement” is 5000, outside" in pane.remark.whole_text
    assert cell.view.trace.known and cell.view.trace.margin is None
    for extreme in ("1e308", "-1e308", "1e-320", "5000"):
        type_into(cell.field, extreme)
        QTest.keyClick(cell.field, Qt.Key_Up)
        QTest.keyClick(cell.field, Qt.Key_Down)
        window.grab()
        assert "outside" in pane.remark.whole_text
    type_into(cell.field, "plenty")
    assert cell.field.problem and design.case.point[0] == 5000
    pane.reset_button.click()
    assert "90%" in pane.remark.whole_text and not cell.field.problem


def test_predictions_for_a_table_name_the_rows_outside_the_range(window, learn, tmp_path, monkeypatch):
    learn(mixes(), "3-2-1", epochs=3)
    (table := tmp_path / "new.csv").write_text(f"cement,water,{MARKUP}\n300,180,0.5\n5400,180,0.5\n")
    monkeypatch.setattr(exporting, "choose_table_file", lambda *_: table)
    monkeypatch.setattr(exporting, "choose_output", lambda *_: tmp_path / "answers.csv")
    exporting.export_actions(window.document, window, (told := []).append)[-1].trigger()
    assert "Row 3: “cement” is 5400, outside" in told[0]


def test_categories_and_classes(window, design, learn, wait):
    project, pane = learn(table := birds(), "4-4-3"), design.teaching.what_if
    island, bill = pane.profiler.cells
    island.choice.activated.emit(island.choice.findText("south"))
    assert pane.answer.text() == "kind: gull"
    QTest.mouseClick(island.view, Qt.LeftButton, pos=QPoint(2, 40))
    type_into(bill.field, "32,5")
    assert (island.choice.currentText(), pane.answer.text()) == (MARKUP, f"kind: {MARKUP}")
    shares = probabilities(project, {"island": [MARKUP], "bill": [32.5]})[0]
    assert "tern: " in design.teaching.what_if.rivals.text()
    lit = design.canvas.scene.picture.answers
    assert [lit[neuron.id] for neuron in project.network.outputs] == [f"{share:.0%}" for share in shares]
    test = np.array(held_out_rows(project)) - 2
    right = (predict(project, {name: table[name] for name in ("island", "bill")}) == table["kind"])[test]
    scores = table_of(design.plots.scores)
    assert scores["Right answers"][1] == f"{right.mean():.1%}"
    assert scores["“tern” found"][1] == f"{right[table['kind'][test] == 'tern'].mean():.1%}"
    turn_to(design, wait, "Misses")
    for label in window.findChildren(QLabel):
        assert "<b>big" not in label.toolTip()
        assert "<b>big" not in label.text() or label.textFormat() == Qt.PlainText
    theme.apply(dark=True)
    window.grab()
    theme.apply(dark=False)


def test_a_network_with_no_task_answers_and_lights_its_neurons(window, design):
    document, pane, scene = window.document, design.teaching.what_if, design.canvas.scene
    document.open_project(adder())
    assert "Scores" not in titles(design.plots.tabs) and not scene.picture.values
    design.teaching.show_view(pane)
    for cell, text in zip(pane.profiler.cells, ("3", "1/2"), strict=True):
        type_into(cell.field, text)
    assert scene.picture.values == {"a": 3, "b": 0.5, "h": 5.5, "y": -16}
    assert pane.answer.text() == "y = -16"
    network = document.network
    document.edit_network("", network.with_parameters([1, *network.parameters[1:]]))
    assert scene.picture.values["h"] == 2.5
    document.select(Selection(frozenset("h")))
    document.edit_network("", replace(network, synapses=network.synapses[2:]))
    assert pane.blank.isVisible() and pane.blank.text() and not scene.picture.values
    document.undo()
    assert design.case.point.tolist() == [3, 0.5]
    window.grab()
    design.teaching.show_view(design.teaching.formula)
    assert not scene.picture.values


def test_any_of_fifty_inputs_can_be_reached(window, design, qtbot):
    window.document.open_project(Project(initialize(templates.layered("50-3-2", "tanh"), 0)))
    design.teaching.show_view(pane := design.teaching.what_if)
    qtbot.waitUntil(lambda: len(pane.profiler.cells) > 6)
    pane.profiler.cells[0].field.setFocus()
    for value in range(50):
        QTest.keyClicks(window.focusWidget(), "a", Qt.ControlModifier)
        QTest.keyClicks(window.focusWidget(), str(value))
        QTest.keyClick(window.focusWidget(), Qt.Key_Tab)
    assert design.case.point.tolist() == list(range(50))
    pane.finder.setText("X42")
    (cell,) = pane.profiler.cells
    assert cell.field.text() == "41"
    pane.target.activated.emit(1)
    assert cell.view.trace.handle[1] == pytest.approx(predict(window.document.project, np.arange(50))[0, 1])
    pane.finder.setText("no such input")
    assert not pane.profiler.cells
    window.grab()


def test_cross_validation_can_be_stopped_and_leaves_the_weights(window, design, learn, wait):
    project, box = learn(mixes(), "3-2-1", epochs=30), design.plots.scores.cross_validation
    box.button.click()
    assert box.button.text() == "Stop" and box.bar.isVisible()
    box.button.click()
    assert box.button.text() == "Cross-validate" and not box.bar.isVisible()
    box.button.click()
    wait(lambda: box.banner.text)
    assert box.result.scores.rows == 200
    assert f"typical miss {figure(box.result.scores.rmse)}" in box.banner.text
    assert window.document.project == project
    design.session.reset()
    wait(lambda: not design.session.preview.busy)
    assert box.result is None and "Scores" not in titles(design.plots.tabs)
