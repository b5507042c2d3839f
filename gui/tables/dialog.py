"""The preview of a table, where the user chooses its sheet, its inputs and its targets."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QComboBox,
    QDialog,
    QHBoxLayout,
    QHeaderView,
    QProgressBar,
    QPushButton,
    QSizePolicy,
    QSplitter,
    QStackedWidget,
    QTableView,
    QVBoxLayout,
    QWidget,
)

from neurodraw.core.messages import tr
from neurodraw.core.network.model import Network
from neurodraw.core.plot_data.probe import held_out_lines
from neurodraw.core.plot_data.table_preview import Loaded, TestLines, Verdict, chosen_task, judge, load
from neurodraw.core.project import Project
from neurodraw.core.tasks.model import TableTask
from neurodraw.gui.jobs import Job
from neurodraw.gui.tables.files import choose_table_file
from neurodraw.gui.tables.models import INPUT, NAME, TARGET, ColumnsModel, RowsModel
from neurodraw.gui.tables.options import TableOptions
from neurodraw.gui.widgets import Label, Section, button, scrolling, set_role

MOST_LINES = 7
MAX_PASTED = 20_000_000
"""Characters. A pasted table is saved inside the network's file."""


def choose_table(parent: QWidget, task: TableTask, project: Project) -> TableTask | None:
    """Preview the task's table, with the test rows that `project` would have."""
    dialog = TableDialog(task, parent, partial(held_out_lines, project), project.network)
    chosen = dialog.chosen_task() if dialog.exec() else None
    dialog.deleteLater()
    return chosen


class TableDialog(QDialog):
    def __init__(
        self,
        task: TableTask,
        parent: QWidget | None = None,
        test_lines: TestLines | None = None,
        network: Network | None = None,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Choose the columns"))
        self._task, self._job = task, Job(str, self)
        self.model: ColumnsModel | None = None
        self._test_lines, self._network = test_lines, network
        self.account, self.outcome = Label(wrap=True), Label(wrap=True)
        self.account.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.account.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._account_area = scrolling(self.account)
        self.options = TableOptions()
        self.options.reading_changed.connect(self._reread)
        self.options.use_changed.connect(self._judge)
        self.options.group.activated.connect(self._group_changed)
        self.options.show_task(task)
        rare = (task.encoding, task.missing, task.split, task.group)
        self.more = Section(tr("More options"), self.options, rare != (None,) * 4 or not task.scaling)
        self.use_button = button(tr("Use this table"), self.accept, primary=True)
        self.use_button.setDefault(True)
        self.pages = QStackedWidget()
        self.pages.addWidget(self._waiting_page())
        self.pages.addWidget(self._preview_page())
        footer = QHBoxLayout()
        footer.addWidget(self.outcome, 1)
        for each in (_plain_button(tr("Cancel"), self.reject), self.use_button):
            footer.addWidget(each, 0, Qt.AlignmentFlag.AlignBottom)
        layout = QVBoxLayout(self)
        layout.addLayout(self._source_row())
        layout.addWidget(self.pages, 1)
        layout.addWidget(self.more)
        layout.addWidget(self._account_area)
        layout.addLayout(footer)
        QShortcut(QKeySequence.StandardKey.Paste, self, self.paste)
        self.resize(1040, 640)
        self.show_task(task)

    def _source_row(self) -> QHBoxLayout:
        self.source = Label(role="title")
        self.source.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.sheet, self.header, self.decimal = QComboBox(), QComboBox(), QComboBox()
        self.sheet.setAccessibleName(tr("Sheet"))
        self.sheet.setToolTip(tr("Sheet"))
        self.sheet.setMinimumContentsLength(12)
        self.sheet.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.sheet.hide()
        for title, value in (
            (tr("Header: automatic"), None),
            (tr("With a header"), True),
            (tr("No header"), False),
        ):
            self.header.addItem(title, value)
        for title, mark in (
            (tr("Decimals: automatic"), None),
            (tr("Decimal point"), "."),
            (tr("Decimal comma"), ","),
        ):
            self.decimal.addItem(title, mark)
        row = QHBoxLayout()
        row.addWidget(self.source, 1)
        for box in (self.sheet, self.header, self.decimal):
            box.activated.connect(self._reread)
            row.addWidget(box)
        row.addWidget(_plain_button(tr("Open…"), self._open))
        row.addWidget(_plain_button(tr("Paste"), self.paste))
        return row

    def _waiting_page(self) -> QWidget:
        self.status, self.progress = Label(wrap=True), QProgressBar(textVisible=False)
        self.status.setAlignment(Qt.AlignmentFlag.AlignCenter)
        page = QWidget()
        layout = QVBoxLayout(page)
        layout.setContentsMargins(160, 0, 160, 0)
        layout.addStretch()
        layout.addWidget(self.status)
        layout.addWidget(self.progress)
        layout.addStretch()
        return page

    def _preview_page(self) -> QWidget:
        self.columns_view, self.rows_view = _view(), _view()
        self.columns_view.verticalHeader().hide()
        self.columns_view.setShowGrid(False)
        self.columns_view.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.columns_view.clicked.connect(self._reveal)
        self.rows_view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.classify = QCheckBox(tr("The target's numbers are classes"))
        self.classify.clicked.connect(self._judge)
        under = QHBoxLayout()
        under.addWidget(_plain_button(tr("All inputs"), partial(self._assign_rest, INPUT)))
        under.addWidget(_plain_button(tr("None"), partial(self._assign_rest, None)))
        under.addWidget(self.classify, 1)
        splitter, page = QSplitter(childrenCollapsible=False), QWidget()
        splitter.addWidget(self.columns_view)
        splitter.addWidget(self.rows_view)
        splitter.setSizes([460, 560])
        layout = QVBoxLayout(page)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(splitter, 1)
        layout.addLayout(under)
        return page

    def show_task(self, task: TableTask) -> None:
        self._task = task
        self.source.setText(Path(task.path).name or tr("Pasted table"))
        self.header.setCurrentIndex([None, True, False].index(task.header))
        self.decimal.setCurrentIndex([None, ".", ","].index(task.decimal))
        self.classify.setChecked(task.classify)
        self.options.show_task(task)
        self._job.cancel()
        self._show_status(tr("Reading the table…"), None)
        if task.text is not None and not task.text.strip():
            self._fail(tr("The clipboard holds no text. Copy some cells in a spreadsheet, and paste again."))
        elif len(task.text or "") > MAX_PASTED:
            self._fail(tr("This is too much to paste. Save it as a file, and open that."))
        else:
            self._start(Job(partial(load, task, self._network), self), self._show_table).progress.connect(
                self._show_progress
            )

    def paste(self) -> None:
        self.sheet.hide()
        self.show_task(TableTask(text=QApplication.clipboard().text()))

    def chosen_task(self) -> TableTask:
        assert self.model
        task = replace(self._task, classify=self.classify.isChecked() and self.classify.isEnabled())
        task = self.options.applied_to(task)
        return chosen_task(task, self.model.loaded.table, self.model.having(INPUT), self.model.having(TARGET))

    def done(self, result: int) -> None:
        self._job.cancel()
        super().done(result)

    def _open(self) -> None:
        if path := choose_table_file(self):
            self.sheet.hide()
            # A table that has moved keeps its columns.
            moved = path.name == Path(self._task.path).name
            self.show_task(replace(self._task, path=str(path)) if moved else TableTask(str(path)))

    def _reread(self) -> None:
        sheet = self.sheet.currentText() if not self.sheet.isHidden() else None
        task = (
            self.chosen_task()
            if self.pages.currentIndex() and sheet in (None, self._sheet_read)
            else self.options.applied_to(self._task)
        )
        self.show_task(
            replace(task, sheet=sheet, header=self.header.currentData(), decimal=self.decimal.currentData())
        )

    @property
    def _sheet_read(self) -> str | None:
        return self.model.loaded.table.sheet if self.model else None

    def _start(self, job: Job, finished: object) -> Job:
        self._job.cancel()
        self._job.deleteLater()
        self._job = job
        self.use_button.setEnabled(False)
        job.finished.connect(finished)
        job.failed.connect(self._fail)
        return job.start()

    def _show_progress(self, done: float) -> None:
        self.progress.setValue(round(100 * done))

    def _fail(self, message: str) -> None:
        self._show_status(message, "error")

    def _show_status(self, message: str, role: str | None) -> None:
        self.pages.setCurrentIndex(0)
        self.status.setText(message)
        set_role(self.status, role)
        self.progress.setVisible(role is None)
        self.progress.setValue(0)
        self.use_button.setEnabled(False)
        self._show_account([])
        self.outcome.clear()

    def _show_table(self, loaded: Loaded) -> None:
        self.sheet.clear()
        self.sheet.addItems(loaded.table.sheets)
        self.sheet.setCurrentText(loaded.table.sheet or "")
        self.sheet.setVisible(len(loaded.table.sheets) > 1)
        self.options.show_columns(loaded.table.names, loaded.group)
        old, self.model = self.model, ColumnsModel(loaded, self)
        self.model.chosen.connect(self._judge)
        self.columns_view.setModel(self.model)
        self.rows_view.setModel(RowsModel(self.model))
        if old:
            old.deleteLater()
        self.columns_view.resizeColumnsToContents()
        self.columns_view.horizontalHeader().setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        for index in range(min(len(loaded.kinds), 40)):
            self.rows_view.resizeColumnToContents(index)
        self.pages.setCurrentIndex(1)
        self.columns_view.setFocus()
        self._judge()

    def _reveal(self, index: QModelIndex) -> None:
        self.rows_view.scrollTo(self.rows_view.model().index(max(self.rows_view.rowAt(0), 0), index.row()))

    def _assign_rest(self, role: int | None) -> None:
        if model := self.model:
            model.assign(
                [index for index in range(model.rowCount()) if model.roles.get(index) != TARGET], role
            )

    def _judge(self) -> None:
        if not self.model or not self.pages.currentIndex():
            return
        loaded, inputs, outputs = self.model.loaded, self.model.having(INPUT), self.model.having(TARGET)
        self.classify.setEnabled(len(outputs) == 1 and not loaded.table.columns[outputs[0]].is_text)
        work = partial(judge, loaded, inputs, outputs, self.chosen_task(), self._test_lines)
        self._start(Job(work, self, heavy=True), self._show_verdict)

    def _group_changed(self, place: int) -> None:
        """The column that names the groups stops being an input."""
        if self.model and self.model.roles.get(place - 1) == INPUT:
            self.model.assign([place - 1], None)

    def _show_account(self, sentences: list[str]) -> None:
        self.account.setText("\n".join(sentences))
        line, needed = self.fontMetrics().lineSpacing(), self.account.heightForWidth(self.pages.width())
        self._account_area.setFixedHeight(min(max(needed, 3 * line), MOST_LINES * line))

    def _show_verdict(self, verdict: Verdict) -> None:
        self._show_account(verdict.account)
        if isinstance(rows := self.rows_view.model(), RowsModel):
            rows.mark_test_rows(verdict.test_lines)
        self.outcome.setText(verdict.outcome)
        set_role(self.outcome, None if verdict.usable else "error")
        self.use_button.setEnabled(verdict.usable)


def _plain_button(text: str, clicked: Callable[[], object]) -> QPushButton:
    made = button(text, lambda: clicked())
    made.setAutoDefault(False)
    return made


def _view() -> QTableView:
    view = QTableView(wordWrap=False)
    view.setTabKeyNavigation(False)
    view.setSelectionMode(QTableView.SelectionMode.NoSelection)
    view.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
    view.verticalHeader().setDefaultSectionSize(view.fontMetrics().height() + 10)
    header = view.horizontalHeader()
    header.setTextElideMode(Qt.TextElideMode.ElideRight)
    header.setMinimumSectionSize(56)
    header.setMaximumSectionSize(260)
    header.setResizeContentsPrecision(30)
    return view
