"""One line over the canvas that says what to do next, or why something was refused."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent

from neurodraw.core.messages import tr
from neurodraw.gui.canvas.canvas import Canvas
from neurodraw.gui.widgets import Label, set_role

REFUSAL_MS = 5000


class Hint(Label):
    def __init__(self, canvas: Canvas) -> None:
        super().__init__(role="muted", wrap=True)
        self._canvas = canvas
        self._expiry = QTimer(self, singleShot=True, interval=REFUSAL_MS)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        for signal in (
            canvas.tool_changed,
            canvas.commands.marked,
            canvas.document.changed,
            self._expiry.timeout,
        ):
            signal.connect(self._advise)
        canvas.commands.refused.connect(self._refuse)
        self._advise()

    def _refuse(self, reason: str) -> None:
        self._show(reason, "error")
        self._expiry.start()

    def _advise(self) -> None:
        canvas = self._canvas
        if canvas.commands.sources:
            advice = tr("Now select the neurons that they should feed, and press C again.")
        elif canvas.tool == "wire":
            advice = tr("Drag from one neuron to another, or onto empty space to make a new one.")
        elif canvas.tool == "hidden":
            advice = tr(
                "Click to place a neuron; on a synapse, it splits it. Drag between neurons to join them."
            )
        elif canvas.tool != "select":
            advice = tr("Click to place a neuron. Drag between neurons to join them.")
        elif not canvas.document.committed.network.neurons:
            advice = tr("Choose Input, Hidden or Output above and click here, or press N for a template.")
        else:
            advice = ""
        self._show(advice, "muted")

    def _show(self, text: str, role: str) -> None:
        set_role(self, role)
        self.setText(text)
        self._claim_room()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._claim_room()

    def _claim_room(self) -> None:
        self._canvas.headroom = self.y() + self.height() if self.text() else 0
        self._canvas.update()
