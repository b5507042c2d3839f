"""What stands where the results will be."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from neurodraw.core import precompile
from neurodraw.core.messages import tr
from neurodraw.gui.widgets import Label, button


class Welcome(QWidget):
    table_requested = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._title, self._story = Label(role="title"), Label(role="muted", wrap=True)
        self.table_button = button(tr("Open a table…"), self.table_requested.emit, "table")
        column = QVBoxLayout(self)
        column.addStretch(2)
        for label in (self._title, self._story):
            label.setAlignment(Qt.AlignmentFlag.AlignHCenter)
            column.addWidget(label)
        column.addSpacing(8)
        column.addWidget(self.table_button, 0, Qt.AlignmentFlag.AlignHCenter)
        column.addStretch(3)

    def show_state(self, designs: bool, busy: bool) -> None:
        self.table_button.setVisible(designs and not busy)
        if busy and precompile.is_unfinished():  # Workers compile in their own processes, out of our sight.
            title = tr("Preparing Neurodraw for this computer, only this once…")
            story = tr("So this search may take a minute or two to begin.")
        elif designs and busy:
            title, story = tr("Studying the task…"), tr("The first networks will appear here in a moment.")
        elif designs:
            title = tr("Which is the smallest accurate network?")
            story = tr(
                "Press Search to design one for the current task, or first drop a table of your own here."
            )
        else:
            title = tr("Which architecture is best?")
            story = tr(
                "Search trains every network that fits your rules, each from many starts, and ranks them.\n"
                "Choose what to score on and how many hidden neurons to allow, then press Search."
            )
        self._title.setText(title)
        self._story.setText(story)
