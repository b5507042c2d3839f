"""Each test does what its lesson's notes say, and checks what they claim."""

import math

import numpy as np
import pytest

from neurodraw.core.network import editing
from neurodraw.core.network.check import subnetwork
from neurodraw.core.project import load
from neurodraw.core.search.api import find_architecture
from neurodraw.core.tasks.model import PointsTask
from neurodraw.gui.teaching.lessons import lessons
from neurodraw.gui.training.settings import change_settings


@pytest.fixture
def lesson(window):
    def open_lesson(name):
        window.document.open_project(load(next(path for _, path in lessons() if path.stem[3:] == name)))
        assert window.draw.teaching.notes.isVisible()
        return window.document

    return open_lesson


def test_every_lesson_is_in_both_languages():
    assert {tuple(sorted(load(path).notes)) for _, path in lessons()} == {("en", "ru")}


def test_computability(lesson, train):
    document = lesson("computability")
    assert document.report.spoiled == {"h2", "h3", "h4", "y"}
    document.edit_network("", editing.delete(document.network, [], [("h3", "h2")]))
    assert document.report.spoiled == {"h4", "y"}
    document.edit_network("", editing.connect(document.network, ["x"], ["h4"]))
    assert len(document.report.layers) == 5
    assert subnetwork(document.network, ["h3"]) == {"x", "h1", "h2", "h3"}
    assert train().train_error < 1e-3


def test_the_perceptron(window, lesson, train):
    document, teaching = lesson("perceptron"), window.draw.teaching
    teaching.show_view(teaching.stepper)
    walk = teaching.stepper.narration.walk
    assert (walk.sums["and"], walk.values, walk.targets) == (0.25, {"x": 0, "y": 0, "and": 1}, {"and": 0})
    teaching.stepper.apply()
    assert document.network.parameters == [-0.5, 1, -0.25]
    assert train().train_accuracy == 1
    settled = document.network.parameters
    train()
    assert document.network.parameters == settled
    window.draw.task.set_task(PointsTask("xor-gate"))
    assert train().train_accuracy < 1


def test_the_textbook_example(window, lesson, train, wait):
    document, stepper = lesson("textbook-backpropagation"), window.draw.teaching.stepper
    window.draw.teaching.show_view(stepper)
    wait(lambda: stepper.narration)
    shown = ""
    for _ in stepper.narration.stages:
        shown += stepper.reader.toPlainText()
        stepper.forward()
    for number in [
        "0.3775",
        "0.59327",
        "0.75137",
        "0.77293",
        "0.29837",
        "0.1385",
        "0.082167",
        "0.35892",
        "0.14978",
        "0.29103",
    ]:
        assert number in shown
        assert number in window.draw.lesson.toPlainText()
        assert number.replace(".", ",") in document.project.notes["ru"]
    assert window.draw.lesson.isVisible()
    assert train().train_error < 1e-4


def test_xor(window, lesson, train):
    document = lesson("xor")
    assert train().train_error == pytest.approx(math.log(2), abs=1e-3)
    window.draw.task.set_task(PointsTask("and-gate"))
    assert train().train_accuracy == 1
    window.draw.task.set_task(PointsTask("xor-gate"))
    network, new = editing.add_neurons(document.network, "hidden", [(200, 0)])
    document.edit_network("", editing.connect(editing.connect(network, ["x", "y"], new), new, ["xor"]))
    assert train().train_accuracy == 1


def test_backpropagation_by_hand(window, lesson, train):
    document, teaching, shown = lesson("backpropagation"), window.draw.teaching, []
    teaching.annotations_changed.connect(shown.append)
    teaching.show_view(teaching.stepper)
    walk = teaching.stepper.narration.walk
    for _ in range(6):
        teaching.stepper.next_button.click()
    *_, forward, _, at_y, at_h, update = shown
    assert forward.neurons == {"x": "2", "h": "0.5", "y": "2"}
    assert (at_y.neurons["y"], at_y.synapses) == ("δ = −4", {("h", "y"): "∂ = −2"})
    assert (at_h.neurons["h"], at_h.synapses) == ("δ = −3", {("x", "h"): "∂ = −6"})
    assert update.synapses == {("x", "h"): "0.8", ("h", "y"): "3.1"}
    assert (walk.error, round(walk.error_after, 2)) == (4, 1.43)
    teaching.stepper.apply_button.click()
    assert document.network.parameters == pytest.approx([0.8, 3.1, -0.85, 0.7])
    assert teaching.stepper.sample.value() == 2
    assert train().train_error < 0.05


def test_overfitting(session, lesson, train):
    document = lesson("overfitting")
    assert (document.network.parameter_count, len(session.preview.probe.train.targets)) == (19, 15)
    overfitted = train()
    tests = np.array([point.test_error for point in session.histories[0].points])
    assert tests.min() < min(tests[0] / 2, tests[-1] / 3)
    change_settings(document, l2=0.002)
    session.reset()
    smooth = train()
    assert smooth.train_error > overfitted.train_error
    assert smooth.test_error < overfitted.test_error / 3


def test_the_study(lesson, train):
    document = lesson("best-architecture")
    assert 0.005 < train().train_error < 0.02
    change_settings(document, method="auto")
    assert train().train_error < 1e-6
    names = [entry.name for entry in find_architecture(document.project.task, 3).ranking]
    assert names.index("N33") < names.index("N34")
    assert names[-1] == "N32"
