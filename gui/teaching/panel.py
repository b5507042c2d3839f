"""The panel under the canvas: notes, the formula, the step-through and what-ifs."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QStackedWidget, QTabBar, QVBoxLayout, QWidget

from neurodraw.core.messages import tr
from neurodraw.core.tasks.model import TableTask
from neurodraw.gui.actions import action
from neurodraw.gui.judging.case import Case
from neurodraw.gui.judging.judgement import Judgement
from neurodraw.gui.judging.what_if import WhatIfView
from neurodraw.gui.teaching.formula import FormulaView
from neurodraw.gui.teaching.notes import NotesView
from neurodraw.gui.teaching.stepper import Stepper
from neurodraw.gui.theme import theme
from neurodraw.gui.widgets import icon_button, offer_tab

UNLIMITED_HEIGHT = 16_777_215
"""Qt's own default."""


class TeachingPanel(QWidget):
    annotations_changed = Signal(object)
    """Annotations for the canvas, or None."""
    turned = Signal()
    """Another view came forward, or the panel was folded or opened."""

    def __init__(self, judgement: Judgement, case: Case) -> None:
        super().__init__()
        session = judgement.session
        self._document, self._judgement, self._case = session.document, judgement, case
        self._chosen = False
        """Whether anyone has picked a view for this file, or folded them away."""
        self._presenting = theme.presenting
        self.what_if = WhatIfView(judgement, case)
        self.notes, self.formula, self.stepper = (
            NotesView(self._document),
            FormulaView(session),
            Stepper(session, case),
        )
        self.stepper.annotations_changed.connect(self.annotations_changed)
        self._views: tuple[NotesView | FormulaView | Stepper | WhatIfView, ...] = (
            self.notes,
            self.formula,
            self.stepper,
            self.what_if,
        )
        self.tabs = QTabBar(expanding=False, usesScrollButtons=False)
        self._pages = QStackedWidget()
        self._header = QFrame()
        self._header.setProperty("role", "bar")
        row = QHBoxLayout(self._header)
        row.setContentsMargins(2, 0, 8, 0)
        row.addWidget(self.tabs)
        row.addStretch()
        for title in (tr("Notes"), tr("Formula"), tr("Step through"), tr("What if")):
            self.tabs.addTab(title)
        for view in self._views:
            self._pages.addWidget(view)
            row.addWidget(view.tools, int(view is self.what_if))
        self.fold_button = icon_button(
            "chevron-down", tr("Fold this panel away, or open it"), self._toggle_fold
        )
        row.addWidget(self.fold_button)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self._header)
        layout.addWidget(self._pages, 1)

        self.addAction(action(self, tr("Step through: back"), partial(self._step, self.stepper.back), "F7"))
        self.addAction(
            action(self, tr("Step through: next"), partial(self._step, self.stepper.forward), "F8")
        )
        self.menu_actions = self.actions()
        self.tabs.currentChanged.connect(self._turn_to)
        self.tabs.tabBarClicked.connect(self._turn_to)
        self._document.replaced.connect(self._greet)
        case.loaded.connect(self._show_case)
        for signal in (judgement.changed, self._document.changed, session.state_changed):
            signal.connect(self._offer_what_if)
        theme.changed.connect(self._size_header)
        self._size_header()
        self._greet()

    @property
    def text_height(self) -> int | None:
        """The height that would show all of the formula or the notes, if one of them is open."""
        for reader in (self.formula, self.notes.reader):
            if reader.isVisible():
                return self._header.height() + round(reader.document().size().height()) + 4
        return None

    def show_view(self, view: QWidget) -> None:
        self.tabs.setCurrentIndex(self._pages.indexOf(view))
        self._turn_to(self.tabs.currentIndex())

    def _size_header(self) -> None:
        self._header.setFixedHeight(round(36 * theme.scale))
        folded = self._pages.isHidden()
        if self._presenting != theme.presenting and self._pages.currentWidget() is self.formula:
            folded = theme.presenting
        self._presenting = theme.presenting
        self._fold(folded)

    def _turn_to(self, index: int) -> None:
        if index < 0:
            return
        self._pages.setCurrentIndex(index)
        self._chosen = True
        self._fold(False)
        self.turned.emit()

    def _toggle_fold(self) -> None:
        self._chosen = True
        self._fold(not self._pages.isHidden())
        self.turned.emit()

    def _fold(self, folded: bool) -> None:
        self._pages.setHidden(folded)
        for view in self._views:
            view.tools.setVisible(not folded and view is self._pages.currentWidget())
        self.fold_button.setIcon(theme.icon("chevron-up" if folded else "chevron-down"))
        self.setMaximumHeight(self._header.maximumHeight() if folded else UNLIMITED_HEIGHT)

    def _greet(self) -> None:
        self.show_view(self.notes if self._document.committed.notes else self.formula)
        self._chosen = bool(self._document.committed.notes)
        self._fold(theme.presenting and not self._chosen)
        self._offer_what_if()

    def _offer_what_if(self) -> None:
        """Its tab stays while it is in front. Once a table is learnt, it comes forward by itself."""
        index = self._pages.indexOf(self.what_if)
        offer_tab(self.tabs, index, self._case.applies or index == self.tabs.currentIndex())
        if (
            self._judgement.subject
            and isinstance(self._document.committed.task, TableTask)
            and not self._chosen
        ):
            self._show_case()

    def _show_case(self) -> None:
        self.show_view(self.what_if)

    def _step(self, move: Callable[[], None]) -> None:
        if self.stepper.isVisible():
            move()
        self.show_view(self.stepper)
