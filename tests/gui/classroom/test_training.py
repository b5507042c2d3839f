import csv
from dataclasses import replace as replace_field

import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtCore import Qt

from neurodraw.core.network import editing, templates
from neurodraw.core.project import Project
from neurodraw.core.tasks.model import FormulaTask
from neurodraw.core.tasks.prepare import prepare
from neurodraw.core.training.history import History
from neurodraw.core.training.progress import Progress, StopReason
from neurodraw.core.training.run import Run
from neurodraw.core.training.settings import Settings
from neurodraw.gui.training.playback import ANIMATED, SPEEDS
from neurodraw.gui.training.session import State

TASK = FormulaTask("x^3 - x", ((-1.0, 1.0),))
ENDLESS = Settings(method="sgd", rate=0.01, epochs=10**12, tolerance=0)


def open_n33(window, settings):
    window.document.open_project(Project(templates.thesis("N33"), TASK, settings))
    return window.document


def test_space_trains_in_view_and_the_run_is_one_undo_step(window, session, qtbot, wait):
    document = open_n33(window, Settings(method="lm", epochs=25, tolerance=0))
    before, seen = document.project, []
    session.set_speed(ANIMATED)
    session.progressed.connect(lambda: seen.append(session.progress))
    qtbot.keyClick(window.draw.canvas, Qt.Key.Key_Space)
    assert window.draw.training_bar.train_button.text() == "Pause"
    wait(lambda: not session.busy)

    assert len(seen) >= 3  # The run itself takes a millisecond.
    *_, alone = Run(before.network, prepare(before.network, TASK).split, before.settings)
    assert document.committed.network.parameters == alone.parameters.tolist()
    assert window.draw.plots.notice.text() == StopReason.EPOCHS.explanation
    assert document.undo_stack.count() == 1
    document.undo()
    assert document.project == before


def test_step_pause_and_stop_keep_what_is_on_the_screen(window, session, wait):
    document = open_n33(window, ENDLESS)
    for epoch in (1, 2):
        session.step()
        wait(lambda epoch=epoch: session.progress and session.progress.epoch >= epoch)
        assert (session.progress.epoch, session.state) == (epoch, State.PAUSED)
    session.set_speed(SPEEDS[2])
    epochs = []
    session.progressed.connect(lambda: epochs.append(session.progress.epoch))
    session.toggle()
    wait(lambda: session.progress.epoch >= 7)
    assert next(epoch for epoch in epochs if epoch >= 7) < 50
    shown = session.progress.parameters.tolist()
    session.stop()
    assert document.committed.network.parameters == shown
    assert session.notice == StopReason.STOPPED.explanation


def test_reset_is_an_undo_step_and_leaves_the_run_for_comparison(window, session, train):
    document = open_n33(window, Settings(method="lm", epochs=5))
    trained = train().parameters.tolist()
    session.reset()
    first = document.network.parameters
    session.reset()
    assert len({tuple(trained), tuple(first), tuple(document.network.parameters)}) == 3
    document.undo()
    document.undo()
    assert document.network.parameters == trained
    train()
    train()
    assert [[h.points[-1].epoch for h in runs] for runs in (session.earlier, session.histories)] == [
        [5],
        [10],
    ]


def test_editing_during_training_keeps_the_weights_and_waits_while_there_is_a_cycle(window, session, wait):
    document = open_n33(window, ENDLESS)
    session.train()
    wait(lambda: session.progress and session.progress.epoch > 20)
    epoch, weights = session.progress.epoch, {s.ends: s.weight for s in document.network.synapses}

    document.edit_network("cycle", editing.connect(document.network, ["h1", "h2"], ["h1", "h2"]))
    assert session.state is State.WAITING
    assert "cycle" in session.notice

    firsts = []
    document.parameters_changed.connect(lambda: document.live and firsts.append(document.network))
    session.set_speed(ANIMATED)
    document.edit_network("mend", editing.delete(document.network, [], [("h2", "h1")]))
    wait(lambda: session.progress and session.progress.epoch > 0)
    assert session.state is State.RUNNING
    assert weights.items() <= {s.ends: s.weight for s in firsts[0].synapses}.items()
    assert session.histories[0].points[-1].epoch > epoch


def test_undo_and_open_end_a_run(window, session, wait, qtbot):
    document = open_n33(window, ENDLESS)
    before = document.project
    for interrupt in (document.undo, lambda: document.open_project(before)):
        session.train()
        wait(lambda: document.live)
        interrupt()
        qtbot.wait(80)
        assert (session.busy, document.project) == (False, before)


@pytest.mark.parametrize(
    ("project", "reason"),
    [
        (Project(), "no input"),
        (Project(templates.thesis("N21")), "task"),
        (Project(templates.thesis("N21"), FormulaTask("x*y")), "inputs"),
        (Project(templates.thesis("N21"), FormulaTask("1/x")), "undefined"),
        (Project(templates.thesis("N21", "step"), TASK, Settings(method="lm")), "gradient"),
    ],
)
def test_train_says_what_blocks_it(window, session, wait, project, reason):
    window.document.open_project(project)
    window.draw.training_bar.train_button.click()
    wait(lambda: not session.busy)
    assert reason in window.draw.plots.notice.text()
    assert not window.document.modified


def test_divergence_keeps_finite_weights_and_gives_advice(window, session, wait):
    document = open_n33(window, Settings(method="sgd", rate=1e6))
    session.train()
    wait(lambda: not session.busy)
    assert session.notice == StopReason.DIVERGED.explanation
    assert np.isfinite(document.parameters).all()


@pytest.mark.parametrize("measure", ["seconds", "evaluations"])
def test_a_race_starts_level_and_keeps_the_winner(window, session, wait, measure, tmp_path):
    document = open_n33(window, Settings(seconds=0.02))
    race = window.draw.training_bar.race
    race.boxes["lm"].setChecked(True)
    race.measure.setCurrentIndex(race.measure.findData(measure))
    race.start.click()
    wait(lambda: not session.busy)

    assert [history.method for history in session.histories] == ["sgd", "lm", "anneal"]
    assert len({history.points[0].train_error for history in session.histories}) == 1
    assert session.progress.train_error == min(
        history.points[-1].train_error for history in session.histories
    )
    assert document.network.parameters == session.progress.parameters.tolist()

    window.draw.plots.export.save_history(tmp_path / "errors.csv")
    rows = list(csv.DictReader((tmp_path / "errors.csv").read_text().splitlines()))
    assert [float(row["train_error"]) for row in rows] == [
        p.train_error for h in session.histories for p in h.points
    ]


def test_annealing_shows_its_state(window, train):
    open_n33(window, Settings(method="anneal-classic", epochs=100, temperature=1.0))
    train()
    assert f"temperature {1 / np.log(100):.3f}" in window.draw.plots.annealing.text()


def test_settings_take_numbers_as_people_type_them(window, type_into):
    document = open_n33(window, Settings(method="sgd"))
    fields = window.draw.training_bar.settings.fields
    for name, text in {"rate": "0,05", "epochs": "10,000", "batch": "All", "test_fraction": "25%"}.items():
        type_into(fields[name], text)
    typed = replace(Settings(method="sgd"), rate=0.05, epochs=10_000, batch="all", test_fraction=0.25)
    assert document.project.settings == typed
    for name, text in [
        ("rate", "-1"),
        ("rate", "1,000"),
        ("epochs", "1.5"),
        ("l2", "9**9**9"),
        ("seed", "x"),
    ]:
        type_into(fields[name], text)
        assert fields[name].problem
    assert document.project.settings == typed


def test_history_stays_small_and_keeps_both_ends():
    history, first = History("sgd"), Progress(0, 0, 0.0, 0, 1.0, None, np.zeros(1), "sgd", "cpu")
    for epoch in range(0, 50_000_000, 1000):
        history.add(replace_field(first, epoch=epoch))
    assert len(history.points) < 600
    assert (history.points[0].epoch, history.points[-1].epoch) == (0, 49_999_000)
