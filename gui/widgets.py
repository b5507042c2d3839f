"""Small widgets that every panel shares. They show users' text as text, never as markup."""

import html
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QTabBar,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from neurodraw.core.messages import tr
from neurodraw.gui.theme import theme


def set_role(widget: QWidget, role: str | None) -> None:
    """Pick one of the looks in resources/style.qss."""
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def plain_tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is markup; this makes it plain text for certain."""
    return f"<p style='white-space:pre-wrap'>{html.escape(text)}</p>"


def shortened(text: str, length: int = 40) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else text[: length - 1] + "…"


def menu_text(text: str) -> str:
    """Menus, tabs and buttons read an ampersand as a mnemonic and a tab as the start of a shortcut."""
    return " ".join(text.split()).replace("&", "&&")


class Label(QLabel):
    """Roles: muted, heading, title, error, warning, success."""

    def __init__(self, text: str = "", role: str | None = None, wrap: bool = False) -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
        self.setProperty("role", role)


def button(
    text: str, clicked: Callable[[], object] | None = None, icon: str | None = None, primary: bool = False
) -> QPushButton:
    made = QPushButton(text)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if primary:
        made.setProperty("role", "primary")
    if icon:
        made.setIcon(theme.icon(icon, "white") if primary else theme.icon(icon))
    if clicked:
        made.clicked.connect(clicked)
    return made


def icon_button(icon: str, tip: str, clicked: Callable[[], object] | None = None) -> QToolButton:
    made = QToolButton()
    made.setIcon(theme.icon(icon))
    made.setToolTip(tip)
    made.setAccessibleName(tip)
    if clicked:
        made.clicked.connect(clicked)
    return made


def action_button(action: QAction) -> QToolButton:
    made = QToolButton()
    made.setDefaultAction(action)
    made.setProperty("role", "tool")
    return made


class ThinProgress(QProgressBar):
    def __init__(self) -> None:
        super().__init__(maximum=1000, textVisible=False)
        self.setFixedHeight(6)

    def show_share(self, done: float) -> None:
        self.setValue(round(self.maximum() * min(done, 1)))


def form(parent: QWidget | None = None) -> QFormLayout:
    """A form without margins, whose long rows wrap in a narrow panel."""
    layout = QFormLayout(parent)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(6)
    layout.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    return layout


def offer_tab(tabs: QTabBar, index: int, offered: bool) -> None:
    """Qt does not widen the bar by itself, and would scroll the other tabs out of sight."""
    if offered != tabs.isTabVisible(index):
        tabs.setTabVisible(index, offered)
        tabs.updateGeometry()
        tabs.adjustSize()


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


class Section(QWidget):
    """A heading that folds its content away."""

    def __init__(self, title: str, content: QWidget, expanded: bool = True) -> None:
        super().__init__()
        self.content = content
        self.header = QToolButton()
        self.header.setText(title)
        self.header.setCheckable(True)
        self.header.setProperty("role", "section")
        self.header.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.header.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        layout.addWidget(self.header)
        layout.addWidget(content)
        self.set_expanded(expanded)
        self.header.toggled.connect(self.set_expanded)

    def set_expanded(self, expanded: bool) -> None:
        self.header.setChecked(expanded)
        self.header.setIcon(theme.icon("chevron-down" if expanded else "chevron-right"))
        self.content.setVisible(expanded)


class Banner(QFrame):
    """A message that interrupts nobody, perhaps with one thing to do about it. Hidden while it has none."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.label = Label(wrap=True)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.button = button("", self._act)
        self._action: Callable[[], object] | None = None
        layout = QHBoxLayout(self)
        layout.setContentsMargins(10, 4, 4, 4)
        layout.addWidget(self.label, 1)
        layout.addWidget(self.button)
        layout.addWidget(icon_button("close", tr("Dismiss"), self.clear))
        self.hide()

    @property
    def text(self) -> str:
        return self.label.text()

    def show_message(self, text: str, action: tuple[str, Callable[[], object]] | None = None) -> None:
        self._show(text, "notice", action)

    def show_error(self, text: str) -> None:
        self._show(text, "alert", None)

    def clear(self) -> None:
        self.label.clear()
        self.hide()

    def _show(self, text: str, role: str, action: tuple[str, Callable[[], object]] | None) -> None:
        set_role(self, role)
        self.label.setText(text)
        title, self._action = action or ("", None)
        self.button.setText(title)
        self.button.setVisible(action is not None)
        self.show()

    def _act(self) -> None:
        self.clear()
        if self._action:
            self._action()
