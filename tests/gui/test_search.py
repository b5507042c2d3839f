import json
import time

import pytest
from PySide6.QtCore import Qt

from neurodraw.core.network import templates
from neurodraw.core.project import Project
from neurodraw.core.search import run
from neurodraw.core.tasks.model import FormulaTask, PointsTask, TableTask
from neurodraw.gui.search.leaderboard import NAME
from neurodraw.gui.search.workspace import SearchWorkspace

LONG = 120_000
LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def workspace(qtbot, document):
    document.open_project(Project(templates.thesis("N22"), FormulaTask("sin(7x)")))
    made = SearchWorkspace(document)
    qtbot.addWidget(made, before_close_func=SearchWorkspace.shut_down)
    choose(made, mode="every", restarts=16, most_hidden=3)
    made.resize(1280, 640)
    made.show()
    return made


def choose(workspace, **values):
    for name, value in values.items():
        field = workspace.form.fields[name]
        if hasattr(field, "findData"):
            field.setCurrentIndex(field.findData(value))
        else:
            field.setValue(value) if isinstance(value, int) else field.setText(value)


def search(qtbot, workspace):
    qtbot.mouseClick(workspace.start_button, LEFT)
    qtbot.waitUntil(lambda: not workspace.busy, timeout=LONG)
    workspace.grab()  # Paints every view.
    return workspace.standings


def test_search_pick_open_and_export(qtbot, workspace, tmp_path):
    qtbot.waitUntil(lambda: "Architectures: 7 · about" in workspace.status.text(), timeout=LONG)
    ranking = search(qtbot, workspace).ranking
    results, table = workspace.results, workspace.results.leaderboard
    names = [table.model().index(row, NAME).data() for row in range(table.model().rowCount())]
    assert names == [entry.name for entry in ranking] and len(names) == 7
    assert results.comparison.winner.entry.name == ranking.winner.name
    assert (
        results.comparison.full.entry.name == "N36" and "fewer synapses" in results.comparison.verdict.text()
    )
    assert list(results.front.front.xData) == list(ranking.sizes[ranking.front])

    place = table.visualRect(table.model().index(names.index("N21"), NAME)).center()
    qtbot.mouseClick(table.viewport(), LEFT, pos=place)
    assert "N21" in results.fit.title.text()
    with qtbot.waitSignal(workspace.open_requested) as signal:
        qtbot.mouseDClick(table.viewport(), LEFT, pos=place)
    (project,) = signal.args
    assert project.title == "N21" and project.network.has_weights and project.task == FormulaTask("sin(7x)")

    workspace.export(tmp_path / "results.json")
    qtbot.waitUntil(lambda: "Saved" in workspace.banner.text)
    assert [
        entry["name"] for entry in json.loads((tmp_path / "results.json").read_text())["ranking"]
    ] == names
    workspace.export(tmp_path / "nowhere" / "results.csv")
    qtbot.waitUntil(lambda: "Cannot write" in workspace.banner.text)


def test_pause_stop_and_resume_in_another_window(qtbot, workspace, document, monkeypatch):
    monkeypatch.setattr(run, "SNAPSHOT_SECONDS", 0)
    monkeypatch.setattr(run, "SNAPSHOT_SPACING", 0)
    pace, made = [0.02], run._standings
    monkeypatch.setattr(run, "_standings", lambda *a, **k: time.sleep(pace[0]) or made(*a, **k))
    workspace.start_or_pause()
    qtbot.waitUntil(lambda: bool(workspace.standings and workspace.standings.ranking), timeout=LONG)
    qtbot.mouseClick(workspace.start_button, LEFT)
    qtbot.wait(300)
    paused = workspace.standings
    qtbot.wait(150)
    assert workspace.standings is paused and workspace.start_button.text() == "Resume"
    qtbot.mouseClick(workspace.stop_button, LEFT)
    qtbot.waitUntil(lambda: not workspace.busy)
    assert "Stopped" in workspace.status.text()

    pace[0] = 0
    again = SearchWorkspace(document)
    qtbot.addWidget(again)
    assert again.form.request == workspace.form.request
    standings = search(qtbot, again)
    assert standings.resumed and standings.complete


def test_too_many_offers_annealing(qtbot, workspace):
    choose(workspace, most_hidden=9, seconds=1)
    workspace.form.fields["from_drawing"].click()
    qtbot.waitUntil(lambda: "too many" in workspace.banner.text, timeout=LONG)
    assert not search(qtbot, workspace).exhaustive and "Not exhaustive" in workspace.results.notes.text()


def test_a_family_shows_its_worst_function(qtbot, workspace):
    choose(workspace, target="formula", formula='"<b>a"*x^2 + (', ranges="", least_hidden=0, most_hidden=0)
    assert search(qtbot, workspace) is None and workspace.banner.text
    choose(workspace, formula='"<b>a"*x^2', ranges="<b>a = 0..2")
    search(qtbot, workspace)
    assert (
        workspace.results.fit.note.text() == "<b>a\xa0=\xa02" and "estimate" in workspace.results.notes.text()
    )
    assert workspace.results.fit.target.yData.max() == pytest.approx(2, rel=0.02)


@pytest.mark.parametrize(
    "task",
    [
        PointsTask("blobs", 60),
        TableTask(text="a,b,y\n" + "".join(f"{k},{k % 3},{100 + k}\n" for k in range(30))),
    ],
    ids=["classes", "table"],
)
def test_a_task_that_the_drawing_does_not_fit(qtbot, workspace, document, task):
    document.open_project(Project(templates.thesis("N22"), task))
    choose(workspace, least_hidden=1, most_hidden=1)
    assert len(search(qtbot, workspace).ranking.winner.network.inputs) == 2
    fit = workspace.results.fit
    assert "Accuracy" in fit.note.text() if isinstance(task, PointsTask) else fit.fit.xData.min() >= 99.9
