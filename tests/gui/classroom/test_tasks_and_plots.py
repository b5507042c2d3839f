from xml.etree import ElementTree

import numpy as np
import pyqtgraph as pg
import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor
from sklearn.metrics import confusion_matrix

from neurodraw.core.engine.reference import forward
from neurodraw.core.network import editing, templates
from neurodraw.core.network.model import Network
from neurodraw.core.project import Project
from neurodraw.core.tasks.model import FormulaTask, PaintedTask, PointsTask, TableTask
from neurodraw.core.tasks.points import POINT_SETS
from neurodraw.core.tasks.prepare import prepare
from neurodraw.core.training.settings import Settings
from neurodraw.core.training.starts import initialize
from neurodraw.gui.plots.base import Plot
from neurodraw.gui.plots.views import save_fit, save_plot


def test_a_typed_formula_becomes_the_task_and_a_wrong_one_is_explained(window, type_into):
    panel = window.draw.task
    type_into(panel.formula.target, "sin(x)")
    type_into(panel.formula.high, "2*pi")
    type_into(panel.formula.low, "0,5")
    assert window.document.project.task == FormulaTask("sin(x)", ((0.5, 2 * np.pi),))
    type_into(panel.formula.target, "sin(x")
    assert panel.problem.isVisible()
    window.document.undo()
    assert (panel.formula.target.text(), panel.problem.isVisible()) == ("sin(x)", False)


def test_one_click_fits_the_drawing_to_each_point_set(window, session):
    panel, document = window.draw.task, window.document
    hidden = [neuron.id for neuron in document.network.hidden]
    panel.tabs.setCurrentIndex(1)
    assert panel.fit_button.isVisible()
    for index, name in enumerate(POINT_SETS):
        panel.points.sets.button(index).click()
        if panel.fit_button.isVisible():
            panel.fit_button.click()
        assert (document.project.task.name, session.obstacle, document.report.problems) == (name, None, ())
        assert window.draw.responses.images.keys() == document.network.by_id.keys()
    assert [neuron.id for neuron in document.network.hidden] == hidden


@pytest.mark.parametrize("sizes", [None, "1-1", "5-2-4"])
def test_fitting_gives_a_sound_network(window, session, sizes):
    network = templates.layered(sizes) if sizes else Network()
    window.document.open_project(Project(network, FormulaTask("a*b; b + c")))
    window.draw.task.fit_button.click()
    assert [neuron.name for neuron in window.document.network.inputs] == ["a", "b", "c"]
    assert (session.obstacle, window.document.report.problems) == (None, ())


def test_a_stroke_paints_where_the_mouse_is_and_is_one_undo_step(window, qtbot):
    document = window.document
    document.open_project(Project(templates.layered("2-1"), PaintedTask()))
    plot = window.draw.plots.fit.view
    qtbot.wait(20)

    def at(x, y):
        return plot.mapFromScene(plot.plotItem.vb.mapViewToScene(QPointF(x, y)))

    window.draw.task.points.paints.button(0).click()
    qtbot.mousePress(plot.viewport(), Qt.MouseButton.LeftButton, pos=at(-2, 1))
    qtbot.mouseMove(plot.viewport(), at(1, -1))
    qtbot.mouseRelease(plot.viewport(), Qt.MouseButton.LeftButton, pos=at(1, -1))
    assert np.array(document.project.task.points) == pytest.approx(
        np.array([[-2, 1, 0], [1, -1, 0]]), abs=0.05
    )
    assert document.undo_stack.count() == 1
    qtbot.mouseClick(plot.viewport(), Qt.MouseButton.RightButton, pos=at(-2, 1))
    assert len(document.project.task.points) == 1


def test_the_map_and_the_responses_are_the_right_way_up(window, qtbot):
    network = templates.layered("2-1").with_parameters([0, 5, 0])  # Positive, which is blue, where y > 0.
    window.document.open_project(Project(network, PaintedTask(((2.9, 0, 1),))))
    qtbot.wait(20)
    pictures = window.draw.responses.images["y"], window.draw.plots.fit.view.grab().toImage()
    for picture in pictures:
        top, bottom = (QColor(picture.pixel(picture.width() // 2, picture.height() * k // 4)) for k in (1, 3))
        assert top.blue() > top.red() + 20
        assert bottom.red() > bottom.blue() + 20


def test_confusion_and_accuracy_match_scikit_learn(window):
    network, task = initialize(templates.layered("2-3-3"), 3), PointsTask("blobs")
    window.document.open_project(Project(network, task))
    fit = window.draw.plots.fit
    fit.tabs.setCurrentIndex(1)
    test = prepare(network, task).split.test
    predicted = forward(network, network.parameters, test.inputs)[1][:, -3:].argmax(axis=1)
    expected = confusion_matrix(test.targets.argmax(axis=1), predicted)
    assert fit.view.counts.tolist() == expected.tolist()
    assert f"{expected.trace() / expected.sum():.1%}" in fit.accuracy.text()


def test_computable_neurons_keep_their_responses_beside_a_cycle(window):
    window.document.edit_network("cycle", editing.connect(window.document.network, ["h3"], ["h2"]))
    assert window.draw.responses.images.keys() == {"x", "h1"}


@pytest.mark.parametrize("features", [1, 2, 3])
@pytest.mark.parametrize("answers", [("<b>no", "<i>yes"), (1.5, 2.5)])
def test_column_names_stay_text_in_every_view(window, session, wait, tmp_path, features, answers):
    header = ",".join([*(f"<u>{name}" for name in "abc"[:features]), "<s>y"])
    rows = [
        ",".join([*(str(row * k % 7) for k in range(1, features + 1)), str(answers[row % 2])])
        for row in range(20)
    ]
    task = TableTask(text="\n".join([header, *rows]))
    window.document.open_project(Project(templates.layered([features, 1]), task))
    wait(lambda: session.preview.sight)
    fit = window.draw.plots.fit
    assert fit.tabs.count() == (2 if features < 3 else 1)
    for index in range(fit.tabs.count()):
        fit.tabs.setCurrentIndex(index)
        window.grab()
        save_plot(fit.view, tmp_path / "plot.svg")
        text = "".join(ElementTree.parse(tmp_path / "plot.svg").getroot().itertext())
        assert any(markup in text for markup in ("<u>a", "<b>no", "<s>y"))


@pytest.mark.parametrize(("suffix", "magic"), [("svg", b"<?xml"), ("png", b"\x89PNG"), ("pdf", b"%PDF")])
def test_a_fit_is_saved_without_a_window(tmp_path, suffix, magic):
    save_fit(
        Project(initialize(templates.layered("2-2-1"), 0), PointsTask("moons")), tmp_path / f"fit.{suffix}"
    )
    content = (tmp_path / f"fit.{suffix}").read_bytes()
    assert content.startswith(magic)
    assert len(content) > 20_000


@pytest.mark.parametrize(
    "task",
    [
        FormulaTask("0*x"),
        FormulaTask("1e90*x", samples=2),
        FormulaTask("x", ((1, 1 + 1e-12),)),
        FormulaTask("x*y"),
    ],
)
def test_extreme_weights_and_tasks_still_draw(window, session, task):
    network = templates.layered([1 + ("y" in task.target), 2, 1], "identity")
    project = Project(network.with_parameters([1e300] * network.parameter_count))
    window.document.open_project(replace(project, task=task))
    for index in range(2):
        window.draw.plots.fit.tabs.setCurrentIndex(index)
        window.draw.teaching.tabs.setCurrentIndex(index + 1)
        assert not window.grab().isNull()
    assert session.preview.sight is not None


def test_the_axes_change_in_the_same_frame_as_the_points(qapp, qtbot):
    plot, points = Plot(), pg.ScatterPlotItem([6, 20], [1, 2])
    plot.addItem(points)
    plot.resize(380, 200)
    plot.show()
    qtbot.wait(50)
    points.setData([6, 13], [1, 2])
    qapp.processEvents()
    first = plot.screen().grabWindow(plot.winId()).toImage()
    plot.viewport().repaint()
    assert plot.screen().grabWindow(plot.winId()).toImage() == first
    plot.deleteLater()


@pytest.mark.parametrize(
    ("layers", "task"),
    [("1-2-2", FormulaTask("x^3; 40x")), ("2-2-1", PointsTask("circle")), ("2-2-3", PointsTask("blobs"))],
)
def test_a_trained_file_opens_with_the_errors_of_its_run(window, session, train, wait, layers, task):
    document, plots = window.document, window.draw.plots
    document.open_project(
        Project(templates.layered(layers), task, settings=Settings(method="adam", epochs=20))
    )
    wait(lambda: not session.preview.busy)
    assert (plots.figures.text(), plots.notice.text()) == ("", "Press Space to train")
    train()
    reported = plots.figures.text()
    document.open_project(document.project)
    wait(lambda: not session.preview.busy)
    assert session.progress is None
    assert plots.figures.text() == reported != ""
