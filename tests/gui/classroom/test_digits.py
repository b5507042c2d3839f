import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolButton

import neurodraw.core as nd
from neurodraw.core.engine.graph import flatten
from neurodraw.core.network.layout import tidy
from neurodraw.core.pipeline.preparation import prepare_project
from neurodraw.core.plot_data.weight_pictures import weight_pictures
from neurodraw.resources import ROOT


def arc(x, y, width, height, start, end):
    angles = np.radians(np.linspace(start, end, 9))
    return list(zip(x + width * np.cos(angles), y - height * np.sin(angles), strict=True))


# Of arcs and lines, as the training styles are not.
DIGITS = [
    [arc(0.5, 0.5, 0.3, 0.5, 80, 450)],
    [[(0.55, 0), (0.45, 1)]],
    [[*arc(0.5, 0.25, 0.28, 0.25, 160, -40), (0.2, 1), (0.85, 0.97)]],
    [arc(0.45, 0.24, 0.28, 0.24, 150, -90) + arc(0.45, 0.74, 0.32, 0.26, 90, -150)],
    [[(0.3, 0), (0.15, 0.6), (0.85, 0.6)], [(0.68, 0.1), (0.65, 1)]],
    [[(0.28, 0), *arc(0.45, 0.7, 0.32, 0.3, 135, -140)], [(0.28, 0), (0.8, 0.02)]],
    [arc(0.7, 0.7, 0.48, 0.7, 90, 180) + arc(0.5, 0.73, 0.28, 0.27, 180, 530)],
    [[(0.15, 0.02), (0.85, 0), (0.4, 1)]],
    [arc(0.5, 0.23, 0.24, 0.23, -90, 270), arc(0.5, 0.73, 0.3, 0.27, 90, 450)],
    [arc(0.5, 0.27, 0.28, 0.27, 0, 360) + arc(0.4, 0.4, 0.38, 0.6, 0, -110)],
]
CROSS = [[(0, 0), (1, 1)], [(1, 0.05), (0, 0.95)]]


def shaky(strokes, rng):
    """Somewhere on the pad, at some size, by an unsteady hand."""
    size = rng.uniform(0.3, 0.85)
    corner, shape = rng.uniform(0.02, 0.95 - size, 2), np.eye(2) + rng.normal(0, 0.08, (2, 2))
    moved = [(np.array(each) + rng.normal(0, 0.02, (len(each), 2)) - 0.5) @ shape + 0.5 for each in strokes]
    return [(corner + size * each).clip(0.02, 0.98).tolist() for each in moved]


def draw(pad, strokes):
    QTest.mouseClick(pad, Qt.RightButton)
    for stroke in strokes:
        points = [(pad.area.topLeft() + QPointF(x, y) * pad.area.width()).toPoint() for x, y in stroke]
        QTest.mousePress(pad, Qt.LeftButton, pos=points[0])
        for point in points[1:]:
            QTest.mouseMove(pad, point)
        QTest.mouseRelease(pad, Qt.LeftButton, pos=points[-1])
    return max(pad.probabilities, key=pad.probabilities.get)


@pytest.fixture
def opened(window, session, train, wait):
    def open_and_train(name):
        window.document.open_project(nd.load(ROOT / name))
        train()
        wait(lambda: not session.preview.busy)
        return window.draw.plots.fit.view

    return open_and_train


def test_the_example_reads_nine_of_ten_digits_drawn_anywhere_on_the_pad(window, opened):
    pad, rng = opened("examples/digits.json"), np.random.default_rng(0)
    read = [draw(pad, shaky(DIGITS[digit % 10], rng)) == str(digit % 10) for digit in range(50)]
    assert np.mean(read) >= 0.9
    expected = nd.probabilities(window.document.project, nd.picture_of(pad.strokes))[0]
    assert list(pad.probabilities.values()) == pytest.approx(expected, abs=1e-9)
    assert len(window.draw.responses.images) == 64 + 24
    for tab in range(window.draw.plots.fit.tabs.count()):
        window.draw.plots.fit.tabs.setCurrentIndex(tab)
        window.grab()


def test_place_and_size_do_not_change_a_picture_and_a_tap_has_one():
    moved = [[(300 + 7 * x, 7 * y - 20) for x, y in stroke] for stroke in DIGITS[4]]
    assert nd.picture_of(moved) == pytest.approx(nd.picture_of(DIGITS[4]), abs=2e-3)
    for strokes in ([[(1, 1)]], [[(1, 1), (1, 1)]], [[(0, 0), (1, 0)]], [[(0, 0)], [(0, 1)]]):
        assert 0 < nd.picture_of(strokes).max() <= 1


def test_tidying_keeps_the_pixels_in_their_grid():
    network = nd.load(ROOT / "examples" / "digits.json").network
    before, after = (np.array([n.position for n in each.inputs]) for each in (network, tidy(network)))
    assert after - after[0] == pytest.approx(before - before[0])


def test_the_lesson(window, session, opened, train, wait, tmp_path):
    pad, document, rng = opened("lessons/10-digits.json"), window.document, np.random.default_rng(0)
    three = shaky(DIGITS[3], rng)
    assert (draw(pad, three), draw(pad, shaky(DIGITS[8], rng))) == ("3", "8")

    network, coder = document.network, prepare_project(document.project).prepared.coder
    zero = weight_pictures(flatten(network), coder, document.parameters)["y0"]
    assert zero[2, 5] == next(s.weight for s in network.synapses if s.ends == ("r3c6", "y0"))
    assert zero[3:5, 3:5].max() < 0

    draw(pad, shaky(CROSS, rng))
    pad.teach_button.click()
    assert document.network == network  # It has no name yet.
    pad.name.setText("X")
    pad.teach_button.click()
    assert document.network.synapses[: len(network.synapses)] == network.synapses
    assert train().test_accuracy > 0.85
    wait(lambda: not session.preview.busy)
    assert (draw(pad, shaky(CROSS, rng)), draw(pad, three)) == ("X", "3")
    document.save(tmp_path / "own.json")
    assert nd.predict(nd.load(tmp_path / "own.json"), nd.picture_of(CROSS)) == ["X"]

    window.draw.task.digits.own.findChild(QToolButton).click()
    assert (len(document.network.outputs), document.project.task) == (10, nd.DigitsTask())
    assert nd.predict(document.project, nd.picture_of(three)) == ["3"]


def test_the_autoencoder_shows_a_code_for_each_pattern(window, opened):
    view = opened("examples/autoencoder.json")
    network, codes = window.document.network, view.codes
    weights = {synapse.ends: synapse.weight for synapse in network.synapses}
    sums = np.array([[weights[x.id, h.id] + h.bias for h in network.hidden] for x in network.inputs])
    assert codes.hidden == pytest.approx(1 / (1 + np.exp(-sums)))
    assert len(np.unique(codes.hidden.round(), axis=0)) == 8
    assert codes.outputs == pytest.approx(np.eye(8), abs=0.1)
    view.grab()
    assert not window.draw.plots.scores.isVisible()
