"""What a class sees: typed samples, extra inputs, numbers on the canvas, and presentation mode."""

import math
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFontMetricsF, QImage, QPainter

from neurodraw.core.network import editing, templates
from neurodraw.core.network.features import feature_name, with_formula
from neurodraw.core.project import Project
from neurodraw.core.tasks.model import FormulaTask, PointsTask, TableTask
from neurodraw.core.training.starts import initialize
from neurodraw.gui.canvas import shapes
from neurodraw.gui.canvas.paint_neurons import caption, name_box
from neurodraw.gui.canvas.paint_notes import placed_notes
from neurodraw.gui.plots.fits import MapPlot
from neurodraw.gui.theme import theme


@pytest.fixture
def stepper(window):
    return window.draw.teaching.stepper


@pytest.fixture
def step_through(window, stepper, wait):
    def start(network, task):
        window.document.open_project(Project(network, task))
        window.draw.teaching.show_view(stepper)
        wait(lambda: stepper.narration)

    return start


@pytest.fixture
def painter():
    image = QImage(1, 1, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        yield painter


@pytest.fixture
def presenting(window, qtbot):
    window.present(True)
    window.showNormal()
    window.resize(1280, 720)
    qtbot.wait(20)
    yield
    window.present(False)


def test_a_typed_sample_is_walked_and_is_the_case_of_what_if(window, stepper, step_through, type_into):
    step_through(templates.layered("1-1").with_parameters([3, 1]), FormulaTask("x^2"))
    x, target = stepper.form.fields
    type_into(x, "-1,5")
    assert (stepper.narration.walk.values["y"], stepper.narration.walk.targets) == (-3.5, {"y": 2.25})
    type_into(target, "0.5")
    type_into(x, "one")
    assert x.problem
    assert (stepper.narration.walk.error, stepper.sample.text()) == (16, "typed")
    stepper.apply()
    assert window.document.network.parameters == pytest.approx([3 - 0.1 * 12, 1 + 0.1 * 8])
    window.draw.teaching.show_view(window.draw.teaching.what_if)
    assert window.draw.case.point.tolist() == [-1.5]
    window.draw.teaching.show_view(stepper)
    stepper.sample.stepUp()
    assert not stepper.is_typed
    assert 0 <= stepper.narration.walk.values["x"] <= 1


def test_a_typed_row_is_scaled_like_the_table_and_needs_no_weights(window, stepper, step_through, type_into):
    rows = "".join(f"{10 * i},{'ab'[i % 2]},{('no', 'yes')[i > 9]}\n" for i in range(20))
    step_through(templates.layered("3-1"), TableTask(text="mass,kind,ill\n" + rows))
    mass, kind, ill = stepper.form.fields
    type_into(mass, "500")
    kind.activated.emit(1)
    ill.activated.emit(1)
    masses, walk = window.draw.session.preview.probe.train.features[:, 0], stepper.narration.walk
    assert walk.values["x1"] == pytest.approx((500 - masses.mean()) / masses.std())
    assert walk.values["x3"] > walk.values["x2"]
    assert walk.targets == {"y": 1}


def test_both_notations_and_a_new_template_starts_over(window, stepper, step_through):
    step_through(templates.layered("1-2-1"), FormulaTask("x^2"))
    stepper.forward()
    assert "neth1 = " in (textbook := stepper.reader.toPlainText())
    stepper.notation.setCurrentIndex(1)
    assert stepper.reader.toPlainText() == textbook.replace("net", "z").replace("out", "N")
    for sizes in ("1-2-1", "1-3-3-1"):
        stepper.forward()
        window.draw.canvas.commands.use_template(templates.layered(sizes))
        assert stepper.place.text().startswith("1 /")


@pytest.mark.parametrize("sizes", ["2-2-3", "2-4-3", "2-7-5-3"])
@pytest.mark.parametrize("scale", [0.45, 0.7, 1.2])
def test_no_number_covers_another_or_a_neuron_or_a_name(window, stepper, step_through, painter, sizes, scale):
    step_through(initialize(templates.layered(sizes), 0), PointsTask("blobs"))
    for _ in stepper.narration.stages:
        picture = window.draw.canvas.scene.picture
        notes = [place for place, *_ in placed_notes(painter, picture, QRectF(-1e4, -1e4, 2e4, 2e4), scale)]
        drawn = [
            box.translated(picture.geometry.centre(neuron.id))
            for neuron in picture.geometry.network.neurons
            for box in (shapes.box(neuron.kind), name_box(painter, picture, neuron, scale))
        ]
        assert len(notes) >= len(picture.neuron_notes) > 0
        assert not any(a.intersects(b) for a, b in combinations(notes, 2))
        assert not any(note.intersects(box) for note in notes for box in drawn)
        stepper.forward()


def test_weights_as_numbers_include_the_biases(window):
    window.document.open_project(Project(templates.layered("1-1-1").with_parameters([1, 2, -0.25, 4])))
    window.draw.editing.weights.trigger()
    assert window.draw.canvas.scene.picture.neuron_notes == {"h1": "b = −0.25", "y": "b = 4"}


def test_unnamed_ports_go_by_their_columns(window, wait):
    window.document.open_project(Project(templates.layered("2-1"), PointsTask("circle")))
    wait(lambda: window.document.columns.inputs == ("x", "y"))
    picture, metrics = window.draw.canvas.scene.picture, QFontMetricsF(window.font())
    assert [caption(picture, n, metrics) for n in window.document.network.neurons] == ["x", "y", "class"]


def test_one_click_gives_a_feature_that_is_named_wired_and_useful(window, train):
    window.document.open_project(Project(templates.layered("2-1"), PointsTask("circle")))
    before, chips = window.document.network, window.draw.task.points.features.buttons()
    for chip in chips:
        chip.click()
    assert [n.name for n in window.document.network.inputs[2:]] == ["x²", "y²", "xy", "sin x", "sin y"]
    for chip in chips:
        chip.click()
    assert window.document.network == before
    chips[0].click()
    chips[1].click()
    assert train().test_accuracy == 1
    for _ in range(2):
        window.document.undo()
    assert [chip.isChecked() for chip in chips] == [True, False, False, False, False]


def test_a_name_follows_the_formula_unless_the_user_chose_it():
    formulas = ["x ^ 2", "x^25", "x^2.5", "x^2^2", "x**3+y^2", "mass*speed", "sin(2)"]
    names = ["x²", "x^25", "x^2.5", "x^2²", "x³+y²", "mass*speed", "sin(2)"]
    assert list(map(feature_name, formulas)) == names
    network = editing.rename(templates.layered("2-1"), ["x2"], "mine")
    for formula, name in (("x^2", "x²"), ("cos(y)", "cos y"), (None, "x1")):
        network = with_formula(network, ["x1", "x2"], formula)
        assert [neuron.name for neuron in network.inputs] == [name, "mine"]


def test_resting_on_a_neuron_enlarges_its_whole_map(window, qtbot, wait):
    window.document.open_project(Project(initialize(templates.layered("2-2-1"), 0), PointsTask("circle")))
    canvas = window.draw.canvas
    wait(lambda: window.draw.responses.images and canvas.settled)
    before = canvas.grab().toImage()
    qtbot.mouseMove(canvas, canvas.camera.to_canvas(canvas.scene.geometry.centre("h1")).toPoint())
    wait(lambda: canvas.magnifier.image is not None)
    image, small = canvas.magnifier.image, window.draw.responses.images["h1"]
    assert image.width() == image.height() > small.width()
    assert math.isclose(small.width() / small.height(), 60 / 44, rel_tol=0.05)
    pixels = [np.frombuffer(each.constBits(), np.uint32).copy() for each in (before, canvas.grab().toImage())]
    assert (pixels[0] != pixels[1]).sum() > 150**2


@pytest.mark.parametrize("sizes", ["1-3-1", "2-8-8-1"])
def test_at_a_projector_the_drawing_fills_the_screen_and_can_be_read(
    window, presenting, qtbot, painter, sizes
):
    window.document.open_project(Project(templates.layered(sizes)))
    qtbot.wait(20)
    canvas = window.draw.canvas
    scale, picture = canvas.camera.scale, canvas.scene.picture
    size = picture.geometry.bounds.size() * scale
    assert canvas.width() * canvas.height() > 0.5 * 1280 * 720
    assert max(size.width() / canvas.width(), size.height() / canvas.height()) > 0.85
    for neuron in picture.geometry.network.neurons:
        assert name_box(painter, picture, neuron, scale)
        assert painter.font().pixelSize() * scale >= 16


def test_a_banner_goes_once_the_network_is_edited_or_trained(window, train):
    for go_on in (lambda: window.draw.canvas.commands.use_template(templates.layered("1-2-1")), train):
        window.show_error("That file could not be read.")
        go_on()
        assert not window.banner.isVisible()


def test_a_hint_and_the_layer_headings_keep_apart(window, presenting, qtbot):
    window.document.open_project(Project(templates.layered("2-8-1")))
    canvas, hint = window.draw.canvas, window.draw.hint
    canvas.set_tool("hidden")
    qtbot.wait(20)
    hint.hide()
    for drop in range(-40, 0, 8):
        canvas.fit()
        canvas.look(canvas.camera.panned(QPointF(0, drop / 2)))
        qtbot.waitUntil(lambda: canvas.settled)
        strip = canvas.grab(hint.geometry()).toImage().convertToFormat(QImage.Format.Format_Grayscale8)
        rows = np.frombuffer(strip.constBits(), np.uint8).reshape(strip.height(), -1)[:, : strip.width()]
        assert rows.min() > 200  # Only the grid's dots.


def test_a_map_stays_square_and_whole_when_its_room_shrinks(qtbot, window):
    plot = MapPlot()
    plot.setParent(window)
    plot.show()
    for size in ((300, 900), (300, 200), (900, 200), (250, 300)):
        plot.resize(*size)
        qtbot.wait(20)
        area = plot.plotItem.vb.sceneBoundingRect()
        assert QRectF(plot.rect()).contains(area)
        assert area.width() == pytest.approx(area.height(), abs=6)


def test_the_columns_come_back_from_the_projector_as_they_went(window, qtbot):
    window.document.open_project(Project(templates.layered("2-1"), PointsTask("circle")))
    qtbot.wait(20)
    size, before = window.size(), window.draw.side.width()
    window.present(True)
    window.menus.side.trigger()
    assert window.draw.side.isVisible()
    qtbot.wait(20)
    window.present(False)
    window.resize(size)
    qtbot.waitUntil(lambda: window.draw.side.width() == before)


def test_a_second_window_neither_ends_a_presentation_nor_stays_in_it(window):
    window.present(True)
    window.open_another().close()
    assert theme.presenting and window.isFullScreen()
    other = window.open_another()
    other.present(False)
    assert not window.isFullScreen()
    assert window.draw.side.isVisible() and other.draw.side.isVisible()
    other.present(True)
    other.close()
    assert not theme.presenting and window.draw.side.isVisible()
