"""The Draw workspace: tools and training above, then the task and selection, the canvas, and the plots."""

from PySide6.QtCore import QEvent, QObject, QSizeF, Qt, QTimer
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QSizePolicy, QSplitter, QToolButton, QVBoxLayout, QWidget

from neurodraw.core.messages import tr
from neurodraw.core.network.binding import Columns
from neurodraw.gui.canvas.actions import CanvasActions
from neurodraw.gui.canvas.canvas import Canvas
from neurodraw.gui.canvas.editable_view import PLACES
from neurodraw.gui.canvas.hints import Hint
from neurodraw.gui.document import Document
from neurodraw.gui.homework.goal_card import GoalCard
from neurodraw.gui.judging.case import Case
from neurodraw.gui.judging.judgement import Judgement
from neurodraw.gui.panels.inspector import Inspector
from neurodraw.gui.panels.plots import PlotsPanel
from neurodraw.gui.panels.problems import ProblemList
from neurodraw.gui.panels.task import TaskPanel
from neurodraw.gui.teaching.notes import LessonText
from neurodraw.gui.teaching.panel import TeachingPanel
from neurodraw.gui.teaching.responses import Responses
from neurodraw.gui.theme import theme
from neurodraw.gui.training.bar import TrainingBar
from neurodraw.gui.training.session import TrainingSession
from neurodraw.gui.widgets import Section, action_button, scrolling

SIDE_MARGINS = 32
"""With room for a scroll bar."""
LOWER_SHARE, MOST_FOR_A_LESSON = 210 / 610, 0.8


class DrawWorkspace(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.canvas = Canvas(document)
        self.editing = CanvasActions(self.canvas)
        self.problems = ProblemList(document, self)
        self.hint = Hint(self.canvas)
        self.session = TrainingSession(document, self)
        self.inspector = Inspector(self.canvas, self.session)
        self.training_bar = TrainingBar(self.session)
        self.task, self.goal = TaskPanel(self.session), GoalCard(document)
        self.judgement, self.case = Judgement(self.session), Case(self.session)
        self.plots = PlotsPanel(self.judgement, self.case)
        self.teaching = TeachingPanel(self.judgement, self.case)
        self.responses = Responses(self.session)
        self.lesson = LessonText(document)

        self.canvas.edit_requested.connect(self._start_typing)
        self.problems.chosen.connect(self.canvas.reveal)
        self.problems.addAction(self.editing.delete)
        self.responses.changed.connect(self.canvas.scene.show_responses)
        self.canvas.magnifier.source = self.responses.enlarged
        self.teaching.annotations_changed.connect(self.canvas.scene.show_annotations)
        self.teaching.what_if.lit.connect(self.canvas.scene.show_lighting)
        self.canvas.commands.templated.connect(self.teaching.stepper.restart)
        self.session.preview.probe_changed.connect(self._follow_task)
        self._follow_task()

        over_canvas = QVBoxLayout(self.canvas)
        over_canvas.setContentsMargins(12, 4, 12, 8)
        over_canvas.addWidget(self.hint)
        over_canvas.addStretch(1)
        # Problems take their room from the teaching panel: the canvas neither moves nor is covered.
        under_canvas = QVBoxLayout(lower := QWidget())
        under_canvas.setContentsMargins(0, 0, 0, 0)
        under_canvas.setSpacing(0)
        under_canvas.setSizeConstraint(QVBoxLayout.SizeConstraint.SetMinAndMaxSize)
        under_canvas.addWidget(self.problems)
        under_canvas.addWidget(self.teaching, 1)

        self._selection = Section(tr("Selection"), self.inspector)
        self.side = scrolling(self._side_column())
        self.side.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._left = _splitter(Qt.Orientation.Vertical, [(self.lesson, 480, True), (self.side, 130, True)])
        self._middle = _splitter(Qt.Orientation.Vertical, [(self.canvas, 400, True), (lower, 210, True)])
        columns = [(self._left, 256, False), (self._middle, 684, True), (self.plots, 340, True)]
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        self._named_tools: list[QToolButton] = []
        self._bar = self._toolbar()
        layout.addWidget(self._bar)
        self._columns = _splitter(Qt.Orientation.Horizontal, columns)
        self._widths_at_the_desk = [width for _, width, _ in columns]
        self._columns.splitterMoved.connect(self._note_widths)
        layout.addWidget(self._columns, 1)
        self.side.installEventFilter(self)
        self.lesson.document().documentLayout().documentSizeChanged.connect(self._fit_lesson)
        self._lent_height, self._has_goal = False, document.committed.goal is not None
        self._soon = QTimer(self, singleShot=True)
        self._soon.timeout.connect(self._share_height)
        self.teaching.turned.connect(self._soon.start)
        self.teaching.formula.textChanged.connect(self._soon.start)
        self.teaching.stepper.opened.connect(self._make_room_for_steps)
        document.changed.connect(self._show_lesson)
        document.replaced.connect(self._show_goal)
        self.session.state_changed.connect(self._show_run)
        theme.changed.connect(self._rescale)
        self._rescale()

    def present(self, on: bool) -> None:
        """Once the theme has its size. The side panel gives way, unless it holds an exercise's goal."""
        self.side.setVisible(not on or self.canvas.document.committed.goal is not None)
        if not on:
            QTimer.singleShot(0, self, self._restore_widths)  # The fields still ask for their large size.

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._name_tools()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.ShowToParent, QEvent.Type.HideToParent):
            self._show_lesson()
        return False

    def _side_column(self) -> QWidget:
        column = QWidget()
        layout = QVBoxLayout(column)
        layout.setContentsMargins(12, 8, 12, 8)
        layout.setSpacing(10)
        layout.addWidget(self.goal)
        layout.addWidget(Section(tr("Task"), self.task))
        layout.addWidget(self._selection)
        layout.addStretch()
        return column

    def _toolbar(self) -> QFrame:
        bar, editing = QFrame(), self.editing
        bar.setProperty("role", "bar")
        bar.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        row = QHBoxLayout(bar)
        row.setContentsMargins(8, 5, 8, 6)
        row.setSpacing(2)
        groups: list[list[QAction]] = [
            [*editing.tools.values()],
            [editing.add_layer, editing.tidy, editing.fit],
            [editing.undo, editing.redo],
        ]
        for group in groups:
            for action in group:
                row.addWidget(button := action_button(action))
                if any(action is editing.tools[tool] for tool in PLACES):
                    self._named_tools.append(button)
            row.addSpacing(12)
        row.addStretch()
        row.addWidget(self.training_bar)
        return bar

    def _fit_side(self) -> None:
        self.side.setMinimumWidth(
            max(round(240 * theme.scale), self.task.minimumSizeHint().width() + SIDE_MARGINS)
        )

    def _restore_widths(self) -> None:
        self._fit_side()
        self._left.refresh()
        self._columns.setSizes(self._widths_at_the_desk)

    def _rescale(self) -> None:
        self._fit_side()
        self.lesson.setMinimumWidth(round(240 * theme.scale))
        self._name_tools()
        self._make_room_for_steps()
        self._soon.start()

    def _make_room_for_steps(self) -> None:
        """At a projector the plots, which stand still meanwhile, give their room to the numbers."""
        self._show_lesson()
        stepping = self.teaching.stepper.isVisible() and not self.session.busy
        self.plots.setHidden(theme.presenting and stepping)

    def _show_lesson(self) -> None:
        has_notes = bool(self.canvas.document.committed.notes)
        self.lesson.setVisible(has_notes and self.teaching.stepper.isVisible())
        self._left.setHidden(self.lesson.isHidden() and self.side.isHidden())

    def _show_goal(self) -> None:
        had_goal, self._has_goal = self._has_goal, self.canvas.document.committed.goal is not None
        if self._has_goal or (had_goal and theme.presenting):
            self.side.setVisible(self._has_goal)

    def _note_widths(self) -> None:
        if not theme.presenting and all(self._columns.sizes()):
            self._widths_at_the_desk = self._columns.sizes()

    def _show_run(self) -> None:
        if self.session.busy:
            self.plots.show()

    def _share_height(self) -> None:
        """Nobody drags a splitter in mid-lecture, so there a text gets the height that it needs."""
        if theme.presenting or self._lent_height:
            total = sum(self._middle.sizes())
            wanted = self.teaching.text_height if theme.presenting else None
            lower = min(wanted, total // 2) if wanted else round(total * LOWER_SHARE * theme.scale**0.5)
            self._middle.setSizes([total - lower, lower])
        self._lent_height = theme.presenting

    def _fit_lesson(self, text: QSizeF) -> None:
        """The task and the selection get what the lesson leaves."""
        total = self._left.height()
        height = min(round(text.height()) + 4, round(total * MOST_FOR_A_LESSON))
        self._left.setSizes([height, total - height])

    def _name_tools(self) -> None:
        """The three kinds of neuron have their names beside them while there is room."""
        for style in (Qt.ToolButtonStyle.ToolButtonTextBesideIcon, Qt.ToolButtonStyle.ToolButtonIconOnly):
            for button in self._named_tools:
                button.setToolButtonStyle(style)
            if self._bar.sizeHint().width() <= self.width():
                break

    def _follow_task(self) -> None:
        probe, document = self.session.preview.probe, self.canvas.document
        document.show_columns(probe.columns(document.committed) if probe else Columns())

    def _start_typing(self) -> None:
        if self.canvas.document.selection:
            self.side.show()
            self._selection.set_expanded(True)
            self.inspector.start_typing()
            self.side.ensureWidgetVisible(self.inspector)


def _splitter(orientation: Qt.Orientation, parts: list[tuple[QWidget, int, bool]]) -> QSplitter:
    """Each part with its size at 1280×720 and whether it grows with the window."""
    splitter = QSplitter(orientation, handleWidth=1, childrenCollapsible=False)
    for index, (widget, _, grows) in enumerate(parts):
        splitter.addWidget(widget)
        splitter.setStretchFactor(index, int(grows))
    splitter.setSizes([size for _, size, _ in parts])
    return splitter
