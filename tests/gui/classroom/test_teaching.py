import html
import re

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QImage

from neurodraw.core.network import editing, templates
from neurodraw.core.project import Project, load
from neurodraw.core.tasks.expression import parse
from neurodraw.core.tasks.model import Column, Encoding, PointsTask, Scaling, TableTask
from neurodraw.core.training.settings import Settings
from neurodraw.core.training.walkthrough import walk
from neurodraw.gui.document import Selection
from neurodraw.gui.teaching.narration import Narration, Phase


def test_the_formula_follows_the_selection_and_copies_as_latex(window):
    document, view = window.document, window.draw.teaching.formula
    window.draw.teaching.show_view(view)
    view.copy_button.click()
    assert r"N_{y} &= c_{h_{3} \to y}\," in QGuiApplication.clipboard().text()
    document.select(Selection(neurons=frozenset({"y"})))
    assert view.toPlainText().replace("\u2060", "").startswith("∂Ny/∂by = 1\nNy = ")
    document.open_project(Project(templates.layered("1-1").with_parameters([-2.5, 1e-7])))
    view.numbers.click()
    view.copy_button.click()
    assert r"N_{y} &= - 2.5\,x + 1 \cdot 10^{-7}" in QGuiApplication.clipboard().text()


def test_long_names_go_to_a_legend_and_the_copy_has_the_scaling_in_full(window):
    network = templates.layered("2-1").with_parameters([1 / 3, 2, 0])
    names = ["cement <b>kg</b>", "water", "strength"]
    for neuron, name in zip(network.neurons, names, strict=True):
        network = editing.change_neurons(network, [neuron.id], label=name)
    columns = tuple(map(Column, names))
    encoding = Encoding(columns[:2], columns[2:], (Scaling(280, 100 / 7), Scaling()), (Scaling(36, 17),))
    window.document.open_project(Project(network, encoding=encoding))
    view = window.draw.teaching.formula
    window.draw.teaching.show_view(view)
    legend, answer, neuron, *_ = (re.sub(r"[\s\u2060]", "", line) for line in view.toPlainText().split("\n"))
    assert legend == "x1:cement<b>kg</b>x2:watery:strength"
    assert (answer, neuron) == ("[strength]=17·Ny+36", "Ny=cx1→y·x1+cx2→y·x2+by")
    view.copy_button.click()
    assert all(repr(number) in QGuiApplication.clipboard().text() for number in (1 / 3, 100 / 7))


def test_a_teacher_writes_notes_that_are_saved_and_undone_as_one(window, qtbot, tmp_path):
    document, notes = window.document, window.draw.teaching.notes
    document.open_project(Project(templates.thesis("N21"), notes={"ru": "Урок"}))
    notes.tools.click()
    notes.writer.selectAll()
    qtbot.keyClicks(notes.writer, "Press **this** key")
    document.save(tmp_path / "lesson.json")
    assert load(tmp_path / "lesson.json").notes == {"ru": "Урок", "en": "Press **this** key"}
    qtbot.keyClick(notes.writer, Qt.Key.Key_Escape)
    assert notes.reader.toPlainText() == "Press this key"
    document.undo()
    assert notes.reader.toPlainText() == "Урок"


def test_notes_load_no_pictures_and_keep_markup_as_text(window, tmp_path):
    picture = QImage(80, 80, QImage.Format.Format_RGB32)
    picture.fill(0xFF00FF)
    picture.save(str(path := tmp_path / "picture.png"))
    text = f'![a]({path.as_posix()}) ![b]({path.as_uri()}) <img src="{path.as_posix()}"> <b>bold</b>'
    window.document.open_project(Project(notes={"en": text}))
    reader = window.draw.teaching.notes.reader
    assert "<b>bold</b>" in reader.toPlainText()
    shown = reader.grab().toImage().convertToFormat(QImage.Format.Format_RGB888)
    assert b"\xff\x00\xff" * 20 not in bytes(shown.constBits())


def test_stepping_through_classes_visits_every_stage_and_clears_the_canvas_after(window, qtbot):
    window.document.open_project(Project(templates.layered("2-3-2-3"), PointsTask("blobs")))
    teaching, shown, texts = window.draw.teaching, [], set()
    teaching.annotations_changed.connect(shown.append)
    for _ in range(9):
        qtbot.keyClick(window.draw.canvas, Qt.Key.Key_F8)
        texts.add(teaching.stepper.reader.toPlainText())
    assert len(texts) == 9
    assert teaching.stepper.narration.stages[8].phase is Phase.UPDATE
    assert teaching.stepper.apply_button.isVisible()
    qtbot.keyClick(window.draw.canvas, Qt.Key.Key_F7)
    assert shown[-1].active == {"h1", "h2", "h3"}
    assert shown[-1].neurons["h1"].startswith("δ")
    teaching.fold_button.click()
    assert shown[-1] is None


def test_the_textbook_example_shows_the_textbooks_numbers(window, wait, qtbot):
    network = editing.with_output_activation(templates.layered("2-2-2"), "sigmoid")
    weights = [0.15, 0.2, 0.25, 0.3, 0.4, 0.45, 0.5, 0.55, 0.35, 0.35, 0.6, 0.6]
    task = TableTask(text="i1,i2,o1,o2\n0.05,0.10,0.01,0.99\n")
    settings = Settings(loss="half-squared", rate=0.5)
    window.document.open_project(Project(network.with_parameters(weights), task, settings))
    wait(lambda: not window.draw.session.preview.busy)
    shown = ""
    for _ in range(7):
        qtbot.keyClick(window.draw.canvas, Qt.Key.Key_F8)
        shown += window.draw.teaching.stepper.reader.toPlainText()
    for number in ("0.29837", "0.14978", "0.35892"):
        assert f"= {number}" in shown


@pytest.mark.parametrize("loss", ["squared", "half-squared", "cross-entropy"])
@pytest.mark.parametrize(("sizes", "last"), [("1-1", "identity"), ("1-3", "identity"), ("1-2", "sigmoid")])
def test_the_arithmetic_that_is_written_gives_the_result_beside_it(loss, sizes, last):
    network = editing.with_output_activation(templates.layered(sizes), last)
    network = network.with_parameters(np.linspace(-1, 2, network.parameter_count))
    narration = Narration(walk(network, np.array([0.7]), np.eye(len(network.outputs))[0], 0.1, True, loss))
    error, backward = (narration.arithmetic(stage, Selection()) for stage in narration.stages[2:4])
    for line in (error[-1], backward[0]):
        *_, written, result = html.unescape(re.sub("<.*?>", "", line)).split(" = ")
        signs = str.maketrans({"−": "-", "·": "*", "²": "^2", "\u202f": ""})
        assert parse(written.translate(signs)).evaluate({}) == pytest.approx(
            float(result.translate(signs)), 1e-3
        )
