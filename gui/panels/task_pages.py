"""The forms for a formula and for a table."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import asdict, replace
from PySide6.QtWidgets import QApplication, QGridLayout, QSizePolicy, QVBoxLayout, QWidget

from neurodraw.core.messages import InputError, listed, tr
from neurodraw.core.pipeline.preparation import kept_task
from neurodraw.core.tasks.holdout import Rule
from neurodraw.core.tasks.model import MAX_SAMPLES, FormulaTask, TableTask, Task
from neurodraw.core.tasks.prepare import Prepared
from neurodraw.core.tasks.typed_numbers import read_count, read_number, require_clear_commas
from neurodraw.gui.document import Document
from neurodraw.gui.fields import Field, number_text
from neurodraw.gui.tables.files import choose_table_file
from neurodraw.gui.widgets import Label, button, plain_tooltip, shortened

SetTask = Callable[[Task], None]


class FormulaPage(QWidget):
    def __init__(self, set_task: SetTask) -> None:
        super().__init__()
        self._set_task = set_task
        self.task = FormulaTask("sin(2*pi*x)")
        ranges = tr("One number for all variables, or one for each with semicolons between them.")
        self.target = Field(
            self._take_target,
            tip=tr("Such as x^3 - x or sin(x)*y. For several outputs, put semicolons between."),
        )
        self.target.setAccessibleName(tr("Formula"))
        self.low, self.high = (Field(partial(self._take_domain, side), tip=ranges) for side in (0, 1))
        self.samples = Field(self._take_samples, tr("auto"))
        self.noise = Field(self._take_noise, "0", tr("The standard deviation of noise on the targets."))
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(6)
        grid.addWidget(self.target, 0, 0, 1, 4)
        titled = {
            tr("From"): self.low,
            tr("to"): self.high,
            tr("Samples"): self.samples,
            tr("noise"): self.noise,
        }
        for place, (title, field) in enumerate(titled.items()):
            field.setMinimumWidth(44)
            field.setAccessibleName(title)
            grid.addWidget(Label(title, "muted"), 1 + place // 2, 2 * (place % 2))
            grid.addWidget(field, 1 + place // 2, 2 * (place % 2) + 1)

    def show_task(self, task: FormulaTask, prepared: Prepared | None) -> None:
        self.task = task
        self.target.show_text(task.target)
        for field, ends in zip((self.low, self.high), zip(*task.domain, strict=True), strict=False):
            field.show_text("; ".join(map(number_text, ends[:1] if len(set(ends)) == 1 else ends)))
        self.samples.show_text(number_text(task.samples))
        self.samples.setPlaceholderText(
            str(prepared.rows_used) if prepared and not task.samples else tr("auto")
        )
        self.noise.show_text(number_text(task.noise or None))

    def _take_target(self, text: str) -> None:
        require_clear_commas(text)
        self._set_task(replace(self.task, target=text.strip()))

    def _take_domain(self, side: int, text: str) -> None:
        sides = [list(ends) for ends in zip(*self.task.domain, strict=True)] or [[0.0], [1.0]]
        sides[side] = [read_number(part) for part in text.split(";")]
        lows, highs = (ends[:1] if len(set(ends)) == 1 else ends for ends in sides)
        count = max(len(lows), len(highs))
        if {len(lows), len(highs)} - {1, count}:
            raise InputError(tr("Give as many numbers in “From” as in “to”."))
        self._change(
            domain=tuple(zip(lows * (count // len(lows)), highs * (count // len(highs)), strict=True))
        )

    def _take_samples(self, text: str) -> None:
        refusal = tr("The number of samples must be from 2 to {limit:,}.").format(limit=MAX_SAMPLES)
        self._change(refusal, samples=read_count(text) if text.strip() else None)

    def _take_noise(self, text: str) -> None:
        self._change(tr("Noise must be 0 or more."), noise=read_number(text) if text.strip() else 0.0)

    def _change(self, refusal: str = "", **changes: Any) -> None:
        try:
            task = msgspec.convert(asdict(self.task) | changes, FormulaTask)
        except msgspec.ValidationError as error:
            raise InputError(refusal or str(error)) from None
        self._set_task(task)


class TablePage(QWidget):
    def __init__(self, set_task: SetTask, document: Document) -> None:
        super().__init__()
        self._set_task, self._document = set_task, document
        self.task: TableTask | None = None
        self.name, self.summary = Label(), Label(role="muted", wrap=True)
        self.columns_button = button(tr("Columns and test rows…"), self._choose_columns)
        self.open_button = button(tr("Open…"), self.open_table, "table")
        self.paste_button = button(tr("Paste"), self._paste, "copy")
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for label in (self.name, self.summary):
            label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            layout.addWidget(label)
        buttons = QGridLayout()
        buttons.addWidget(self.open_button, 0, 0)
        buttons.addWidget(self.paste_button, 0, 1)
        buttons.addWidget(self.columns_button, 1, 0, 1, 2)
        layout.addLayout(buttons)
        self.show_task(None, None)

    def show_task(self, task: TableTask | None, prepared: Prepared | None, fits: bool = False) -> None:
        self.task = task
        self.name.setVisible(task is not None)
        self.columns_button.setVisible(task is not None)
        summary = "" if task else tr("A spreadsheet or a text table. You can also drop one on the window.")
        if task:
            self.name.setText(shortened(Path(task.path).name, 32) or tr("A table inside this file"))
            self.name.setToolTip(plain_tooltip(task.path))
        if task and prepared:
            targets = [column.name for column in prepared.coder.encoding.targets]
            summary = tr("Rows: {rows:,}\nFrom: {inputs}\nPredict: {outputs}").format(
                rows=prepared.rows_used,
                inputs=shortened(listed(prepared.feature_names), 60),
                outputs=shortened(listed(targets), 60),
            )
            if fits and prepared.holdout.rule is not Rule.ALL_SEEN:  # The panel warns of that one.
                summary += "\n" + prepared.holdout.description
            if fits:
                scaled = prepared.coder.encoding.is_scaled
                summary += "\n" + (
                    tr("The neurons see scaled numbers.")
                    if scaled
                    else tr("The neurons see the numbers as they are.")
                )
        self.summary.setText(summary)

    def open_table(self, path: Path | None = None) -> None:
        if chosen := path or choose_table_file(self.window()):
            self._choose(self._with_trained_columns(TableTask(str(Path(chosen).absolute()))))

    def _with_trained_columns(self, task: TableTask) -> TableTask:
        """The preview starts from them, if the table has them."""
        project = self._document.project
        if project.is_fresh or not (encoding := project.encoding) or not encoding.named:
            return task
        inputs, outputs = (tuple(c.name for c in part) for part in (encoding.features, encoding.targets))
        former = project.task if isinstance(project.task, TableTask) else task
        return replace(task, inputs=inputs, outputs=outputs, split=former.split, group=former.group)

    def _choose_columns(self) -> None:
        if self.task:
            self._choose(kept_task(self._document.committed, self.task))

    def _paste(self) -> None:
        self._choose(TableTask(text=QApplication.clipboard().text()))

    def _choose(self, start: TableTask) -> None:
        from neurodraw.gui.tables.dialog import choose_table  # Slow to import, and seldom needed.

        if task := choose_table(self.window(), start, self._document.project):
            self._set_task(task)
