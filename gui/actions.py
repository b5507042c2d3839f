"""Making actions and menus of them, and passing on their refusals."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import QObject, SignalInstance
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from neurodraw.core.messages import InputError, tr
from neurodraw.gui.keys import shortcuts
from neurodraw.gui.theme import theme

Entry = QAction | QMenu | None
"""None is a separator."""


def action(
    parent: QObject,
    text: str,
    run: Callable[[], object],
    *keys: str | QKeySequence.StandardKey,
    icon: str = "",
) -> QAction:
    made = QAction(text, parent)
    made.triggered.connect(lambda: run())
    made.setShortcuts(shortcuts(*keys))
    if all(isinstance(key, str) for key in keys):
        # macOS guesses roles from the words: rightly for Cut or Paste, but "Setting…" is no Preferences.
        made.setMenuRole(QAction.MenuRole.NoRole)
    if icon:
        made.setIcon(theme.icon(icon))
        made.setIconVisibleInMenu(False)
    if keys:
        made.setToolTip(f"{made.toolTip()} ({key_text(made)})")
    return made


def switch(
    parent: QObject, text: str, run: Callable[[bool], object], on: bool, *keys: str, icon: str = ""
) -> QAction:
    made = action(parent, text, lambda: run(made.isChecked()), *keys, icon=icon)
    made.setCheckable(True)
    made.setChecked(on)
    return made


@contextmanager
def refusals_to(signal: SignalInstance) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        signal.emit(str(error))


def key_text(action: QAction) -> str:
    return action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)


def fill_on_show(menu: QMenu, entries: Callable[[], Iterable[Entry]]) -> QMenu:
    """Anew each time that it opens. It is never empty, since macOS hides an empty menu."""

    def refill() -> None:
        menu.clear()
        if fill(menu, entries()).isEmpty():
            menu.addAction(tr("None yet")).setEnabled(False)

    menu.addAction("…")
    menu.aboutToShow.connect(refill)
    return menu


def fill(menu: QMenu, entries: Iterable[Entry]) -> QMenu:
    for entry in entries:
        if entry is None:
            menu.addSeparator()
        elif isinstance(entry, QMenu):
            menu.addMenu(entry)
        else:
            menu.addAction(entry)
    return menu
