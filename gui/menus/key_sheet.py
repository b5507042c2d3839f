"""The sheet of keys and gestures. The keys are read from the menus, so it cannot fall behind them."""

from collections.abc import Iterable
from html import escape

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QMenu, QTextBrowser, QVBoxLayout, QWidget

from neurodraw.core.messages import tr, tr_later
from neurodraw.gui.actions import key_text
from neurodraw.gui.canvas import keyboard
from neurodraw.gui.keys import native_keys
from neurodraw.gui.theme import theme

POINTER = (
    (tr_later("Join neurons"), tr_later("drag the dot")),
    (tr_later("Grow a neuron"), tr_later("drag the dot to empty space")),
    (tr_later("Split a synapse"), tr_later("drop a neuron on it")),
    (tr_later("Add a hidden neuron"), tr_later("double click")),
    (tr_later("Select several"), tr_later("drag a box, or Shift+click")),
    (tr_later("Pan"), tr_later("right drag, or two fingers")),
    (tr_later("Zoom"), tr_later("wheel, or pinch")),
    (tr_later("Move without snapping"), tr_later("Alt+drag")),
)
COLUMNS = 3


class ShortcutSheet(QDialog):
    def __init__(self, menus: Iterable[QMenu], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Keys and gestures"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        groups = [
            (tr("Pointer"), [(tr(what), tr(how)) for what, how in POINTER]),
            (tr("Canvas"), [(tr(what), keys) for what, keys in keyboard.SHEET]),
        ]
        for menu in menus:
            rows = [(entry.iconText(), key_text(entry)) for entry in menu.actions() if key_text(entry)]
            groups += [(menu.title().replace("&", ""), rows)] if rows else []
        columns: list[list[str]] = [[] for _ in range(COLUMNS)]
        for title, rows in groups:
            min(columns, key=len).extend(_rows(title, rows))
        cells = "".join(
            f"<td><table cellspacing=0 cellpadding=2>{''.join(column)}</table></td>" for column in columns
        )
        self.text = QTextBrowser()
        self.text.setHtml(f"<table width='100%' cellspacing=8><tr>{cells}</tr></table>")
        QVBoxLayout(self).addWidget(self.text)
        self.resize(parent.size().boundedTo(QSize(1180, 620) * theme.scale))


def _rows(title: str, rows: list[tuple[str, str]]) -> list[str]:
    keys = f"style='color:{theme.colours.accent}; padding-left:14px'"
    return [
        f"<tr><td colspan=2 style='padding-top:10px'><b>{escape(title)}</b></td></tr>",
        *(
            f"<tr><td>{escape(what)}</td><td {keys}>{escape(native_keys(how))}</td></tr>"
            for what, how in rows
        ),
    ]
