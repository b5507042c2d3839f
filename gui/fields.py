"""A field for a number, typed as people type it."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QLineEdit, QToolTip

from neurodraw.core.messages import InputError
from neurodraw.gui.widgets import plain_tooltip, set_role


def number_text(value: float | str | None) -> str:
    return "" if value is None else f"{value:.10g}" if isinstance(value, float) else str(value)


class Field(QLineEdit):
    """Hands what was typed to `take`. If that raises InputError, the text stays, marked, with the reason."""

    def __init__(self, take: Callable[[str], object], placeholder: str = "", tip: str = "") -> None:
        super().__init__(placeholderText=placeholder)
        self._take, self._tip = take, tip
        self.problem = ""
        self.setToolTip(tip)
        self.editingFinished.connect(self.submit)
        self.returnPressed.connect(self._let_go)

    def show_text(self, text: str) -> None:
        if text != self.text() or self.problem:
            self.setText(text)
            self.setCursorPosition(0)
            self._mark("")

    def focusInEvent(self, event: QFocusEvent) -> None:
        """A number is replaced more often than mended, so the first click selects it, as Tab does."""
        super().focusInEvent(event)
        if event.reason() == Qt.FocusReason.MouseFocusReason and not self.problem:
            QTimer.singleShot(0, self, self.selectAll)  # After the click has placed the cursor.

    def submit(self) -> None:
        if not self.isModified():
            return
        self.setModified(False)
        try:
            self._mark("")
            self._take(self.text())
        except InputError as error:
            self._mark(str(error))
            QToolTip.showText(self.mapToGlobal(QPoint(0, self.height() // 2)), self.toolTip(), self)

    def _let_go(self) -> None:
        """After Enter, Space should train rather than type."""
        self.submit()
        if not self.problem:
            self.clearFocus()

    def _mark(self, problem: str) -> None:
        self.problem = problem
        set_role(self, "error" if problem else None)
        self.setToolTip(plain_tooltip(problem) if problem else self._tip)
