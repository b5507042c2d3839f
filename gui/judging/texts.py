"""How these views write values, and a line of text that takes only the room that it is given."""

import math

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from neurodraw.core.judging.words import figure
from neurodraw.core.tasks.model import Column
from neurodraw.gui.widgets import Label, plain_tooltip, shortened


def share_text(share: float | None, digits: int = 1) -> str:
    return (
        figure(None) if share is None or not math.isfinite(share) else f"{share:.{digits}%}".replace("-", "−")
    )


def value_text(column: Column, value: float) -> str:
    return shortened(column.categories[int(value)], 24) if column.categories else figure(value)


class Line(Label):
    """What does not fit ends in an ellipsis, and is whole in the tooltip."""

    def __init__(self) -> None:
        super().__init__(role="muted")
        self.whole_text = ""
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def show_text(self, text: str, tip: str = "") -> None:
        self.whole_text = " ".join(text.split())
        self.setToolTip(text and plain_tooltip(tip or text))
        self._elide()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._elide()

    def _elide(self) -> None:
        self.setText(
            self.fontMetrics().elidedText(self.whole_text, Qt.TextElideMode.ElideRight, self.width())
        )
