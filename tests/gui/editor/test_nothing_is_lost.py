import json
import threading

import pytest
from msgspec.structs import replace
from PySide6.QtWidgets import QFileDialog, QMessageBox

from neurodraw.core.exchange.export import export
from neurodraw.core.network import templates
from neurodraw.core.project import Project, save
from neurodraw.core.tasks.model import FormulaTask, TableTask
from neurodraw.gui import dialogs, recovery
from neurodraw.gui.jobs import Job
from neurodraw.gui.tables import dialog
from neurodraw.gui.window import SEARCH, MainWindow

Button = QMessageBox.StandardButton
ROWS = "a,b,price\n" + "".join(f"{i % 5},{i * i % 7},{i * 3 % 11}\n" for i in range(12))


@pytest.fixture
def table(tmp_path):
    (path := tmp_path / "houses.csv").write_text(ROWS)
    return path


@pytest.fixture
def searched(window, qtbot):
    window.show_project(Project(templates.thesis("N22"), FormulaTask("x^2")))
    window.show_workspace(SEARCH)
    workspace = window.workspaces[SEARCH]
    workspace.form.choose_mode("every")
    workspace.form.fields["most_hidden"].setValue(2)
    workspace.form.fields["restarts"].setCurrentIndex(1)
    workspace.start_or_pause()
    qtbot.waitUntil(lambda: not workspace.busy, timeout=120_000)
    return workspace


def test_no_dialog_writes_over_the_table_of_any_window(window, table, monkeypatch):
    warnings = []
    monkeypatch.setattr(QFileDialog, "exec", lambda _: True)
    monkeypatch.setattr(QFileDialog, "selectedFiles", lambda _: [str(table)])
    monkeypatch.setattr(dialogs, "warn", lambda _, message: warnings.append(message))
    other = window.open_another()
    other.show_project(Project(templates.layered("2-1"), TableTask(str(table))))
    window.menus.exports.aboutToShow.emit()
    exports = [action for action in window.menus.exports.actions() if action.text()]
    for action in exports:
        action.setEnabled(True)
    for write in (window.files.save_as, *(a.trigger for a in exports if "Predictions" not in a.text())):
        write()
        assert "is an input" in warnings.pop() and table.read_text() == ROWS


def test_opening_a_table_leaves_the_open_file_alone(window, table, tmp_path, monkeypatch):
    monkeypatch.setattr(dialog, "choose_table", lambda parent, task, project: task)
    save(templates.thesis("N34"), model := tmp_path / "model.json")
    for dropped in (False, True):
        window.take_file(model)
        window.take_file(table, dropped)
        network = window.document.network
        assert window.document.path is None
        assert [neuron.name for neuron in network.inputs + network.outputs] == ["a", "b", "price"]


def test_an_import_counts_as_unsaved(window, hand, tmp_path):
    export(window.document.project, tmp_path / "model.onnx")
    window.take_file(tmp_path / "model.onnx")
    assert window.document.sources == [tmp_path / "model.onnx"]
    hand.answer(Button.Cancel)
    assert not window.close()


def test_closing_asks_about_results_and_an_opened_entry(window, hand, searched, tmp_path):
    for entry in searched.standings.ranking[:2]:  # Browsing asks nothing.
        window.show_workspace(SEARCH)
        searched.open_requested.emit(entry.project)
    assert window.document.modified
    hand.answer(Button.Discard, Button.Cancel)
    assert not window.close()
    hand.answer(Button.Discard, Button.Save, tmp_path / "results")
    window.close()
    assert window not in MainWindow.opened
    assert json.loads((tmp_path / "results.json").read_text())["winner"]


def test_results_say_when_the_task_has_changed_and_the_winner_outlives_a_kill(window, searched):
    assert searched.origin.isHidden()
    window.document.edit("", replace(window.document.project, task=FormulaTask("sin x")))
    assert "x^2" in searched.origin.text()
    window.document.undo()
    assert searched.origin.isHidden()
    window.dispose(keep_for_recovery=True)
    (copy,) = recovery.orphans()
    assert copy.read().network == searched.standings.ranking.winner.network
    copy.discard()


def test_quick_restarts_of_heavy_work_do_not_pile_up(qtbot):
    begun, slice_ends = [], threading.Event()

    def job(number):
        return Job(lambda: (begun.append(number), slice_ends.wait()), heavy=True).start()

    jobs = [job(0)]
    qtbot.waitUntil(lambda: begun == [0])
    for number in range(1, 8):
        jobs[-1].cancel()
        jobs.append(job(number))
    with qtbot.waitSignal(jobs[-1].finished):
        slice_ends.set()
    assert begun == [0, 7]
