"""On the opening example, N34: x feeds h1 and h2, they feed h3, and h3 feeds y."""

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtWidgets import QApplication

from neurodraw.core.network import templates
from neurodraw.core.project import Project


def wires(window):
    return {synapse.ends for synapse in window.document.network.synapses}


def position(window, neuron_id):
    return window.document.network.by_id[neuron_id].position


def test_a_drag_snaps_and_is_one_undo_step_unless_called_off(window, hand):
    start = position(window, "h3")
    hand.drag("h3", (331, -37))
    assert position(window, "h3") == (330, position(window, "h1")[1])
    hand.drag("h3", (200, 100), meanwhile=lambda: hand.press("Esc"))
    hand.press("Ctrl+Z")
    assert position(window, "h3") == start
    assert not window.document.modified


def test_a_box_selects_neurons_that_then_move_and_change_together(window, hand):
    hand.drag((90, -90), (190, 90))
    assert window.document.selection.neurons == {"h1", "h2"}
    hand.drag("h1", (200, -40))
    assert position(window, "h2") == (200, 40)
    window.draw.inspector.activation.setFocus()
    hand.press("Down")
    assert [neuron.activation for neuron in window.document.network.hidden] == ["tanh", "tanh", "sigmoid"]
    hand.click("h2", modifier=Qt.ShiftModifier)
    hand.press("Del")
    assert list(window.document.network.by_id) == ["x", "h2", "h3", "y"]


def test_wires_grow_neurons_split_and_are_refused_with_a_reason(window, hand):
    before = wires(window)
    hand.wire("h1", "x")
    assert "input" in window.draw.hint.text()
    start = position(window, "h1")
    hand.drag("h1", "y", meanwhile=hand.canvas.grab)
    assert (wires(window) - before, position(window, "h1")) == ({("h1", "y")}, start)
    hand.press("Ctrl+Z")
    hand.wire("h2", (280, 110))
    assert wires(window) - before == {("h2", "h4")}
    hand.double_click((400, -100))
    hand.drag("h5", ("h3", "y"))
    assert wires(window) ^ before == {("h2", "h4"), ("h3", "y"), ("h3", "h5"), ("h5", "y")}


def test_two_selections_are_joined_all_to_all(window, hand):
    before = wires(window)
    hand.drag((-40, -90), (190, 90))
    hand.press("C")
    hand.drag((240, -60), (460, 60))
    hand.press("C")
    assert wires(window) == before | {(a, b) for a in ("x", "h1", "h2") for b in ("h3", "y")}


def test_a_weight_is_typed_frozen_and_pruned(window, hand):
    def synapse():
        return window.document.network.synapses[-1]

    hand.double_click(("h3", "y"))
    hand.type("1e999")
    assert "number" in window.draw.inspector.complaint.text()
    assert not window.document.modified
    hand.press("Ctrl+A")
    hand.type("-2,5")
    hand.press("X")
    assert (synapse().weight, synapse().frozen) == (-2.5, True)
    hand.press("X", "P")
    assert (synapse().weight, synapse().frozen) == (0, True)


def test_a_name_typed_and_left_goes_to_the_neuron_it_was_typed_for(window, hand, qtbot):
    hand.double_click("h1")
    qtbot.keyClicks(QApplication.focusWidget(), "left")
    hand.click("h2")
    assert [neuron.name for neuron in window.document.network.hidden] == ["left", "h2", "h3"]
    assert window.draw.inspector.name.text() == "h2"


def test_neurons_are_copied_to_another_window_with_their_weights(window, hand, qtbot):
    hand.press("Ctrl+A", "Ctrl+C")
    other = window.open_another()
    other.activateWindow()
    qtbot.waitUntil(other.isActiveWindow)
    hand.press("Ctrl+V")
    assert other.document.network == window.document.network
    hand.press("Ctrl+D")
    assert len({neuron.position for neuron in other.document.network.neurons}) == 10
    QApplication.clipboard().setText("[" * 200_000)
    hand.press("Ctrl+V")
    assert "no neurons" in other.draw.hint.text()


def test_a_network_is_built_with_the_keyboard_alone(window, hand, qtbot):
    hand.press("Ctrl+N", "I", "Return", "H", "Return", "Left", "Return", "Shift+Up", "Return", "O", "Return")
    assert wires(window) == {synapse.ends for synapse in templates.thesis("N34").synapses}
    hand.press("Esc", "PgDown", "Del")
    assert ("h3", "y") not in wires(window)
    for key, text, layers in (("N", "2-3-1", [2, 3, 1]), ("L", "5", [2, 3, 5, 1])):
        hand.press(key)
        qtbot.waitUntil(lambda: not window.isActiveWindow())
        hand.type(text)
        assert [len(layer) for layer in window.document.report.layers] == layers
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)


def test_the_context_menu_acts_on_what_is_under_the_pointer(window, hand):
    hand.click(("h3", "y"), Qt.RightButton)
    menu = QApplication.activePopupWidget()
    next(action for action in menu.actions() if action.text() == "Insert a neuron").trigger()
    menu.close()
    assert {("h3", "h4"), ("h4", "y")} <= wires(window)


def test_wheel_fingers_and_pinch_move_the_camera(window, hand):
    canvas, point, none = hand.canvas, QPointF(200, 100), (Qt.NoButton, Qt.NoModifier)
    start = canvas.camera
    QApplication.sendEvent(
        canvas, QWheelEvent(point, point, QPoint(), QPoint(0, 120), *none, Qt.NoScrollPhase, False)
    )
    assert canvas.camera.scale > start.scale
    assert canvas.camera.to_drawing(point) == start.to_drawing(point)
    zoomed, slide = canvas.camera, QPoint(0, 30)
    QApplication.sendEvent(canvas, QWheelEvent(point, point, slide, slide, *none, Qt.ScrollUpdate, False))
    assert canvas.camera == zoomed.panned(QPointF(slide))
    device = QPointingDevice.primaryPointingDevice()
    canvas.event(QNativeGestureEvent(Qt.ZoomNativeGesture, device, 2, point, point, point, -0.5, QPointF()))
    assert canvas.camera.scale == zoomed.scale / 2
    hand.press("F")
    hand.drag((0, 100), (50, 100), Qt.RightButton)
    assert canvas.camera == start.panned(QPointF(50 * start.scale, 0))


def test_a_chain_of_ten_thousand_neurons_can_be_edited(window, hand, qtbot):
    window.show_project(Project(templates.layered([1] * 10_000)))
    hand.canvas.commands.join(["h9000"], ["h10"])
    qtbot.waitUntil(lambda: hand.canvas.settled, timeout=30_000)
    assert len(window.document.report.spoiled) == 9990
    hand.press("Ctrl+Z")
    assert len(window.document.report.layers) == 10_000


def test_the_problem_list_neither_covers_nor_moves_the_canvas(window, hand):
    canvas, problems = hand.canvas, window.draw.problems
    size = canvas.size()
    hand.drag((90, -90), (190, 90))
    hand.press("Del")
    assert problems.isVisible() and problems.count() > 1
    assert canvas.size() == size
    assert problems.mapTo(window, QPoint()).y() >= canvas.mapTo(window, canvas.rect().bottomLeft()).y()


def test_a_weight_that_could_mean_two_numbers_is_refused(window, hand):
    hand.double_click(("h3", "y"))
    hand.type("1,000")
    assert "two numbers" in window.draw.inspector.complaint.text()
    assert not window.document.modified
    hand.press("Ctrl+A")
    hand.type("-1/4")
    assert window.document.network.synapses[-1].weight == -0.25


def test_a_duplicate_does_not_push_the_original_out_of_sight(window, hand):
    window.document.open_project(Project(templates.layered("1-3-1")))
    hand.drag((90, -130), (190, 130))
    hand.press("Ctrl+D")
    assert len(window.document.network.hidden) == 6
    view = hand.canvas.in_view
    assert view.contains(hand.canvas.scene.geometry.bounds)


def test_a_split_makes_room_for_its_neuron_and_keeps_the_target_in_sight(window, hand):
    hand.press("H")
    hand.click(("h3", "y"))
    assert [position(window, i)[0] for i in ("h1", "h3", "h4", "y")] == [140, 280, 420, 560]
    assert hand.canvas.in_view.contains(QPointF(*position(window, "y")))
    hand.press("Ctrl+Z")
    assert not window.document.modified
    hand.click(("h3", "y"), Qt.RightButton)
    QApplication.activePopupWidget().close()
    hand.canvas.commands.place_next("hidden", (0, 0))
    assert position(window, "h4") == (420, 0)


def test_aligning_keeps_the_row_in_sight(window, hand):
    hand.press("Ctrl+A", "Shift+H")
    assert {position(window, i)[1] for i in window.document.network.by_id} == {0}
    assert hand.canvas.in_view.contains(hand.canvas.scene.geometry.bounds)
