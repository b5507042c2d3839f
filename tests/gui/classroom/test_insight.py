"""The surface, the sliders, the gradients and pinned runs, mostly by doing what their lessons say."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest

from neurodraw.core.network import templates
from neurodraw.core.project import Project, load
from neurodraw.core.tasks.model import FormulaTask, PointsTask, TableTask
from neurodraw.core.training.settings import Settings
from neurodraw.gui.document import Selection
from neurodraw.gui.panels.plots import ERROR, GRADIENTS, SURFACE
from neurodraw.gui.plots.base import Plot
from neurodraw.gui.training.session import State
from neurodraw.gui.training.settings import change_settings
from neurodraw.resources import ROOT


def open_at(window, project, tab=ERROR):
    if isinstance(project, str):
        project = load(next((ROOT / "lessons").glob(f"*{project}.json")))
    window.document.open_project(project)
    assert window.draw.plots.tabs.isTabVisible(tab)
    window.draw.plots.tabs.setCurrentIndex(tab)
    return window.document, window.draw.plots


def key_of(plot):
    return [text for _, _, text in plot._key_entries]


def slide(slider, *shares, meanwhile=lambda: None):
    """Press at the first share of its length, and drag through the others."""
    points = [QPoint(round(7 + share * (slider.width() - 14)), slider.height() // 2) for share in shares]
    QTest.mousePress(slider, Qt.LeftButton, pos=points[0])
    for point in points:
        QTest.mouseMove(slider, point)
        meanwhile()
    QTest.mouseRelease(slider, Qt.LeftButton, pos=points[-1])


@pytest.fixture
def click_surface(window, session, wait):
    def click(x, y):
        view = window.draw.plots.surface
        wait(lambda: view.plot.surface and not view.busy)
        view.plot.grab()
        pixel = view.plot.mapFromScene(view.plot.plotItem.vb.mapViewToScene(QPointF(x, y)))
        QTest.mouseClick(view.plot.viewport(), Qt.LeftButton, pos=pixel)
        assert session.busy
        wait(lambda: not session.busy)
        return session.progress

    return click


def test_the_local_minimum_lesson(window, session, train, wait, click_surface, qtbot):
    document, plots = open_at(window, "local-minimum", SURFACE)
    stuck = train()
    assert (round(stuck.parameters[0], 1), round(stuck.train_error, 2)) == (1.4, 0.84)
    wait(lambda: plots.surface.plot.surface and not plots.surface.busy)
    along = [plots.surface.plot.surface.error_at(weight, 0) for weight in (1.4, 2.5, 4)]
    assert along == pytest.approx([0.84, 1.3, 0], abs=0.06)

    document.select(Selection(synapses=frozenset({("x", "h")})))
    qtbot.wait(20)
    steps, before, errors = document.undo_stack.count(), document.project, []
    slider, preview = window.draw.inspector.weight_slider, session.preview
    slide(
        slider, 0.64, 0.75, 0.9, meanwhile=lambda: errors.append(preview.probe.errors(preview.sight, None)[0])
    )
    assert errors == pytest.approx(along, abs=0.06)
    assert document.committed.network.parameters[0] == pytest.approx(4, abs=0.06)
    assert document.undo_stack.count() == steps + 1
    document.undo()
    assert document.project == before

    assert click_surface(3.5, 0).train_error < 1e-6
    assert click_surface(2, 0).train_error == pytest.approx(0.84, abs=0.01)
    assert np.transpose(plots.surface.plot.paths[-1].getData())[0] == pytest.approx([2, 0], abs=0.15)
    qtbot.keyClick(window.draw.training_bar.race.start, Qt.Key_Return)
    wait(lambda: not session.busy)
    descent, annealing = (history.points[-1].train_error for history in session.histories)
    assert annealing < 1e-6 < 0.8 < descent
    assert abs(document.network.parameters[0]) == pytest.approx(4, abs=1e-3)
    wait(lambda: key_of(plots.surface.plot)[-2:] == list(session.names.values()))


def test_the_learning_rate_lesson(window, session, wait, type_into):
    _, plots = open_at(window, "learning-rate")
    for rate in ("0.01", "0.1", "0.3", "0.4"):
        plots.pin.click()
        type_into(window.draw.training_bar.rate, rate)
        session.train()
        wait(lambda: not session.busy)
    slow, right, zigzag, _ = runs = session.pinned + session.histories
    assert {tuple(run.path[0].parameters) for run in runs} == {(-1, -4)}
    assert right.points[-1].train_error < 1e-6 < 1 < slow.points[-1].train_error
    sides = np.sign([each.parameters[0] - 2 for each in zigzag.path[:8]])
    assert (sides[1:] == -sides[:-1]).all()
    assert zigzag.points[-1].train_error < 0.1
    key = key_of(plots.errors)
    assert (key[0], key[3]) == (f"rate 0.01: test {slow.points[-1].test_error:.3g}", "rate 0.4: blew up")


def test_the_vanishing_gradients_lesson(window, session, train, wait):
    _, plots = open_at(window, "vanishing-gradients", GRADIENTS)
    assert train().train_error == pytest.approx(0.69, abs=0.005)
    plots.pin.click()
    window.draw.canvas.commands.select_all()
    window.draw.canvas.commands.set_activation("relu")
    wait(lambda: not plots.gradients.busy)
    sigmoid, relu = plots.gradients.sizes.values()
    assert sigmoid[-1] / sigmoid[0] == pytest.approx(1000, rel=0.2)
    assert relu.max() / relu.min() < 20
    assert train().test_accuracy > 0.97
    assert list(session.names.values()) == ["Sigmoid", "ReLU"]
    assert np.array_equal(session.pinned[0].path[0].parameters, session.histories[0].path[0].parameters)


@pytest.mark.parametrize(
    ("change", "names"),
    [
        ({"l2": 0.01}, ["L2 0", "L2 0.01"]),
        ({"init": "zeros"}, ["first weights Auto", "first weights Zeros"]),
        ({"rate": 0.1}, ["run 1", "run 2"]),
    ],
)
def test_runs_are_named_by_what_differs(window, session, train, change, names):
    settings = Settings(method="sgd", epochs=3)
    document, _ = open_at(window, Project(templates.layered("1-2-1"), FormulaTask("x^2"), settings))
    session.reset()
    train()
    session.pin()
    change_settings(document, **change)
    train()
    assert list(session.names.values()) == names
    start = session.histories[0].path[0].parameters
    assert np.array_equal(start, session.pinned[0].path[0].parameters * ("init" not in change))


def test_a_run_that_blows_up_at_once_soars_out_of_the_plot(window, session, wait):
    settings = Settings(method="sgd", rate=1e6)
    _, plots = open_at(window, Project(templates.layered("1-2-1"), FormulaTask("x^2"), settings), SURFACE)
    session.train()
    wait(lambda: not session.busy and not plots.surface.busy)
    heights, (_, top) = plots.errors._curves[0].getData()[1], plots.errors.viewRange()[1]
    assert heights[0] + 3 < top < heights[-1] < np.inf


def test_a_click_on_the_plane_of_a_run_starts_there_alone(window, session, train, wait, click_surface):
    document, plots = open_at(window, Project(templates.layered("1-3-1"), FormulaTask("x^2")), SURFACE)
    train()
    wait(lambda: not plots.surface.busy)
    assert plots.surface.across.currentText() == "The plane of the run"
    plane = plots.surface.plot.surface.plane
    middle = np.mean(plane.extent, axis=1)
    click_surface(*middle)
    start = session.histories[0].path[0].parameters
    assert plane.weights_at(plane.places_of(start)) == pytest.approx(start)
    assert plane.places_of(start) == pytest.approx(middle, abs=0.02 * np.ptp(plane.extent))
    document.select(Selection(frozenset({"h2"}), frozenset({document.network.synapses[0].ends})))
    wait(lambda: plots.surface.plot._labels["left"] == "bias of h2")


def test_a_slider_keeps_a_tables_scaling_and_a_run_goes_on(window, session, wait, tmp_path, qtbot):
    (tmp_path / "t.csv").write_text("a,b\n" + "".join(f"{1000 + i},{5000 + i * i}\n" for i in range(40)))
    settings = Settings(method="sgd", epochs=10**9, tolerance=0, rate=0.001)
    document, _ = open_at(
        window, Project(templates.layered("1-2-1"), TableTask(str(tmp_path / "t.csv")), settings)
    )
    preview, slider, shown = session.preview, window.draw.inspector.bias_slider, []
    wait(lambda: preview.sight)
    document.select(Selection(frozenset({"h1"})))
    qtbot.wait(20)
    slide(slider, 0.2, 0.3, meanwhile=lambda: shown.append(preview.sight.train))
    wait(lambda: not preview.busy)
    assert not np.allclose(*shown)
    assert preview.sight.train == pytest.approx(shown[-1])
    session.train()
    wait(lambda: session.progress)
    slide(slider, 0.9, 1)
    assert (session.state, document.committed.network.by_id["h1"].bias) == (State.RUNNING, 5)


def test_views_and_the_rate_appear_only_where_they_apply(window):
    document, plots = open_at(window, "vanishing-gradients", GRADIENTS)
    assert window.draw.training_bar.rate.isVisible()
    change_settings(document, method="lm")
    assert not window.draw.training_bar.rate.isVisible()
    document.edit_network("", templates.layered("2-3-1"))
    assert (plots.tabs.isTabVisible(GRADIENTS), plots.tabs.currentIndex()) == (False, ERROR)
    document.edit_network("", templates.layered("3-3-1"))
    assert not plots.tabs.isTabVisible(SURFACE)
    open_at(window, "learning-rate", SURFACE)
    document.select(Selection(frozenset({"y"})))
    window.draw.canvas.commands.toggle_frozen()
    assert not plots.tabs.isTabVisible(SURFACE)


def test_curves_outlive_a_change_of_language_and_a_races_axis_does_not_outlive_it(window, session, wait):
    project = Project(templates.layered("1-2-1"), FormulaTask("x^2"), Settings(seconds=0.02))
    open_at(window, project)
    session.race(["sgd", "lm"], "seconds")
    wait(lambda: not session.busy)
    curves = [curve.getData()[1].tolist() for curve in window.draw.plots.errors._curves]
    window._rebuild()
    errors = window.draw.plots.errors
    assert [curve.getData()[1].tolist() for curve in errors._curves] == curves
    assert errors.getAxis("bottom").labelText == "seconds"
    open_at(window, project)
    assert errors.getAxis("bottom").labelText == "epochs"


@pytest.mark.parametrize("size", [(1280, 720), (1900, 700), (1280, 1400)])
def test_maps_are_square(window, qtbot, size):
    _, plots = open_at(window, Project(templates.layered("2-1"), PointsTask("circle")))
    window.resize(*size)
    area = plots.fit.view.plotItem.vb
    qtbot.wait(30)
    qtbot.waitUntil(lambda: abs(area.width() - area.height()) <= 2)


def test_fifty_classes_have_a_confusion_matrix(window, session, wait, tmp_path):
    rows = "".join(f"{i},{i % 7},{i % 11},c{i % 50}\n" for i in range(500))
    (tmp_path / "t.csv").write_text("a,b,c,kind\n" + rows)
    _, plots = open_at(window, Project(templates.layered("3-50"), TableTask(str(tmp_path / "t.csv"))))
    wait(lambda: session.preview.sight)
    matrix = plots.fit.view
    matrix.grab()
    assert (matrix.counts.shape, matrix.counts.sum()) == ((50, 50), 100)
    assert matrix.describe(matrix._square.left() + 1, matrix._square.top() + 1).startswith("actual c0,")


def test_a_second_axis_reads_in_its_own_units(qtbot):
    qtbot.addWidget(plot := Plot())
    plot.set_second_axis("red", zero=3, factor=1000)
    plot.setYRange(2, 5, padding=0)
    assert plot.getAxis("right").range == pytest.approx([-0.001, 0.002])


def test_pin_keeps_its_place_so_that_a_second_click_forgets_nothing(window, session, train, qtbot):
    _, plots = open_at(window, "learning-rate")
    train()
    qtbot.wait(20)
    place = plots.pin.geometry().center()
    plots.pin.click()
    qtbot.wait(20)
    assert (plots.childAt(place), plots.pin.isEnabled(), len(session.pinned)) == (plots.pin, False, 1)


def test_an_error_of_zero_leaves_room_for_the_errors_before_it(window, train):
    _, plots = open_at(window, "perceptron")
    assert train().train_error == 0
    assert -4 < plots.errors.viewRange()[1][0] < -2
