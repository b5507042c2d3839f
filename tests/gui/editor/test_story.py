"""A newcomer's first ten minutes, with mouse and key events."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from neurodraw.core.network import templates


def test_draw_break_mend_train_save_and_reopen(window, hand, qtbot, tmp_path):
    document, design = window.document, window.draw
    assert window.verdict.state.text() == "Computable"

    hand.press("Ctrl+N")
    for key, points in (("I", [(0, -40)]), ("H", [(140, -90), (140, 0), (280, -40)]), ("O", [(420, -40)])):
        hand.press(key)
        for point in points:
            hand.click(point)
    hand.press("Esc")
    for synapse in templates.thesis("N34").synapses:
        assert window.verdict.state.text() == "Not computable"
        hand.wire(*synapse.ends)
    assert document.report.layers == (("x",), ("h1", "h2"), ("h3",), ("y",))
    assert not design.problems.isVisible()

    hand.wire("h3", "h1")
    scene = design.canvas.scene
    assert scene.geometry.ids(scene.picture.spoiled.neurons) == {"h1", "h3", "y"}
    hand.press("Space")
    assert "cycle" in design.session.notice
    problems = design.problems
    qtbot.mouseClick(
        problems.viewport(), Qt.LeftButton, pos=problems.visualItemRect(problems.item(0)).center()
    )
    assert document.selection.synapses == {("h3", "h1")}
    hand.press("Del")
    assert window.verdict.state.text() == "Computable"

    qtbot.mouseClick(design.task.formula.target, Qt.LeftButton)
    hand.press("Ctrl+A")
    hand.type("x^2")
    errors = []
    design.session.progressed.connect(lambda: errors.append(design.session.progress))
    qtbot.mouseClick(design.training_bar.train_button, Qt.LeftButton)
    assert design.session.busy
    qtbot.waitUntil(lambda: not design.session.busy, timeout=120_000)
    assert errors[-1].train_error < errors[0].train_error / 1000

    x = np.linspace(-1, 1, 9)
    w = document.network.parameters

    def sigmoid(z):
        return 0.5 + 0.5 * np.tanh(z / 2)

    h3 = sigmoid(w[2] * sigmoid(w[0] * x + w[5]) + w[3] * sigmoid(w[1] * x + w[6]) + w[7])
    np.testing.assert_allclose(w[4] * h3 + w[8], x**2, atol=0.01)

    trained = document.project
    hand.click((200, 90))
    hand.press("Ctrl+R", "Ctrl+Z")
    assert document.project == trained
    hand.press("Ctrl+Z")
    assert not document.network.has_weights
    hand.press("Ctrl+Shift+Z")

    hand.answer(QMessageBox.Save, tmp_path / "mine")
    hand.press("Ctrl+N")
    assert not document.network.neurons
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    hand.answer(tmp_path / "mine.json")
    hand.press("Ctrl+O")
    assert document.project == trained
    assert window.windowTitle().startswith("mine.json")
    assert not window.isWindowModified()
