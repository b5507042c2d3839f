import csv

import pytest
from msgspec.structs import replace
from PySide6.QtWidgets import QFileDialog

import neurodraw.core as nd
from neurodraw.core.network import editing
from neurodraw.gui.homework import marks, setting
from neurodraw.gui.menus.homework import exercises
from neurodraw.resources import ROOT


@pytest.fixture
def outcome(window, wait):
    def settled():
        wait(lambda: not window.draw.goal.busy)
        return window.draw.goal.outcome

    return settled


def test_a_student_sees_the_goal_as_it_will_be_marked(window, train, outcome, tmp_path):
    card, document, path = window.draw.goal, window.document, exercises()[2][1]
    assert not card.isVisible()
    window.files.open(path, as_copy=True)
    assert not outcome().passed
    assert card.isVisible()
    document.edit_network("", editing.connect(document.network, ["xx", "yy"], ["class"]))
    train()
    assert (outcome().passed, card.headline.text()) == (True, "The goal is met")

    window.draw.task.set_task(nd.PointsTask("gaussians"))
    assert train().train_accuracy is not None
    document.edit_network("", editing.change_neurons(document.network, ["xx"], formula="x+y"))
    document.save(tmp_path / "mine.json")
    window.files.open(tmp_path / "mine.json")
    assert outcome() == nd.mark(path, tmp_path / "mine.json")[0].outcome
    assert "x+y" in card.note.text()
    card.back_button.click()
    assert document.project.task == nd.load(path).task
    document.open_project(nd.Project())
    assert not card.isVisible()


def test_a_teacher_sets_and_marks_an_exercise(window, train, wait, tmp_path, monkeypatch):
    window.files.open(ROOT / "examples" / "iris.json", as_copy=True)
    train()
    window.menus.homework.make_exercise()
    dialog = window.findChild(setting.ExerciseDialog)
    monkeypatch.setattr(setting, "choose_output", lambda *_: tmp_path / "exercise.json")
    for typed, complaint in (("", "at least one"), ("120", "above 100%"), ("90,5 %", None)):
        dialog.fields["accuracy"].setText(typed)
        dialog.save_button.click()
        assert complaint is None or complaint in dialog.problem.text()
    given = nd.load(tmp_path / "exercise.json")
    assert (given.goal, given.task.path, given.network.synapses) == (nd.Goal(accuracy=0.905), "", ())
    assert window.document.project.goal == given.goal

    (folder := tmp_path / "hand-ins").mkdir()
    nd.save(replace(window.document.project, goal=None), folder / "=good.json")
    (folder / "empty.json").touch()
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(folder))
    monkeypatch.setattr(marks, "choose_output", lambda *_: tmp_path / "marks.csv")
    monkeypatch.setattr(marks, "ask", lambda *_: marks.Button.Yes)
    window.menus.homework.mark_hand_ins()
    dialog = window.findChild(marks.MarksDialog)
    wait(lambda: dialog.marks)
    assert dialog.summary.text() == "1 of 2 meet the goal"
    dialog.save_button.click()
    rows = list(csv.reader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines()))
    assert [row[:2] for row in rows[1:]] == [["'=good.json", "true"], ["empty.json", "false"]]
    dialog.table.cellActivated.emit(0, 0)
    opened = window.opened[-1].document
    assert (opened.path, opened.network.parameters) == (None, window.document.network.parameters)
    assert window.opened[-1].windowTitle().startswith("=good.json")


def test_the_goal_stays_in_sight_at_a_projector(window, outcome):
    window.present(True)
    window.files.open(exercises()[0][1], as_copy=True)
    outcome()
    assert window.draw.goal.isVisible()
    window.present(False)
    window.present(True)
    assert window.draw.goal.isVisible()
    window.document.open_project(nd.Project())
    assert not window.draw.side.isVisible()
    window.present(False)


def test_a_student_whose_file_is_open_is_marked_too(window, wait, tmp_path, monkeypatch):
    exercise = nd.load(exercises()[0][1])
    for name in ("first", "second"):
        nd.save(
            nd.train(replace(exercise, network=nd.layered("2-1")), epochs=5).project,
            tmp_path / f"{name}.json",
        )
    window.files.open(tmp_path / "second.json")
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    monkeypatch.setattr(marks, "ask", lambda *_: marks.Button.Yes)
    window.menus.homework.mark_hand_ins()
    dialog = window.findChild(marks.MarksDialog)
    wait(lambda: dialog.marks)
    assert [mark.file for mark in dialog.marks] == ["first.json", "second.json"]


def test_an_exercise_on_a_table_of_your_own_does_not_bear_an_examples_title(window):
    window.files.open(ROOT / "examples" / "iris.json", as_copy=True)
    iris = window.document.project
    window.draw.task.set_task(replace(iris.task, split="last"))
    assert window.document.project.title == iris.title
    window.draw.task.set_task(nd.TableTask(text="a,b\n1,2\n2,4\n3,5\n"))
    assert window.document.project.title is None
