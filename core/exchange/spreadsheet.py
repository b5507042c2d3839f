"""A network as a workbook with live formulas: a form for one case, and a table for many."""

import io
import math
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from xlsxwriter import Workbook
from xlsxwriter.utility import quote_sheetname, xl_range_abs

from neurodraw.core.exchange.sheet_row import (
    FIRST_WEIGHT,
    OUTSIDE,
    ROW,
    UNUSABLE,
    SheetRow,
    at,
    quoted,
    require_columns,
)
from neurodraw.core.messages import InputError, tr
from neurodraw.core.network.activations import ACTIVATIONS
from neurodraw.core.pipeline.prediction import Predictor
from neurodraw.core.pipeline.usual_rows import typical_row
from neurodraw.core.project import Project
from neurodraw.core.tasks.model import Column

MAX_PARAMETERS = 200_000
MAX_TEXT = 32_000
MAX_FORMULAS = 40_000
MAX_PRODUCTS = 5_000_000
ROW_COUNTS = (1000, 500, 200, 100, 50, 20, 10, 5, 2)
"""The table gets the first of these that keeps the workbook quick to write and to open."""

ACCENT, MUTED = "#5b50d6", "#667085"
STYLES: dict[str, dict[str, Any]] = {
    "plain": {},
    "title": {"bold": True, "font_size": 16},
    "hint": {"font_color": MUTED},
    "bound": {"font_color": MUTED, "align": "right"},
    "heading": {"bold": True, "font_color": "#ffffff", "bg_color": ACCENT},
    "working": {"font_color": MUTED, "bg_color": "#eef0f4"},
    "typed": {"bg_color": "#fffbe6", "border": 1, "border_color": "#dde1e8", "align": "right"},
    "answer": {"bold": True, "bg_color": "#edebfc", "border": 1, "border_color": "#dde1e8", "align": "right"},
    "note": {"font_color": "#946200", "indent": 1},
}


def spreadsheet(project: Project, rows: np.ndarray | None = None) -> bytes:
    """`rows` of features fill the table, and the first of them the form. By default, one typical row."""
    if project.network.parameter_count > MAX_PARAMETERS:
        message = tr("A spreadsheet is written for networks of up to {limit:,} parameters.")
        raise InputError(message.format(limit=MAX_PARAMETERS))
    require_columns(len(project.network.neurons))
    file = io.BytesIO()
    book = Workbook(file, {"in_memory": True})
    _Writer(book, project, rows).write()
    book.close()
    return file.getvalue()


def _width(texts: Sequence[str], least: int = 12) -> int:
    return min(max(least, *(len(text) + 3 for text in texts)), 60)


class _Writer:
    def __init__(self, book: Workbook, project: Project, rows: np.ndarray | None) -> None:
        self.book, self.project, self.predictor = book, project, Predictor(project)
        self.encoding, self.ranges = self.predictor.encoding, self.predictor.ranges
        self.rows = typical_row(self.predictor)[None] if rows is None else rows
        self.names = [project.network.by_id[neuron_id].name for neuron_id in self.predictor.graph.ids]
        titles = tr("One case"), tr("Many cases"), tr("Working"), tr("Weights")
        self.form, self.table, self.working, self.weights = map(book.add_worksheet, titles)
        self.formats: dict[tuple[object, ...], Any] = {}
        self.lists = self._write_lists([*self.encoding.features, self.encoding.targets[0]])
        with_blank = np.vstack([self.rows, np.full(self.rows.shape[1], np.nan)])
        self.row = SheetRow(self.predictor, self.names, with_blank, self.weights.name, self.lists)

    def write(self) -> None:
        self._write_table()
        self._write_form()
        self._write_weights()

    def _style(self, name: str, **more: Any) -> Any:
        if (key := (name, *more.items())) not in self.formats:
            self.formats[key] = self.book.add_format(STYLES[name] | more)
        return self.formats[key]

    def _text(self, sheet: Any, row: int, column: int, text: str, style: Any = None) -> None:
        if len(text) > MAX_TEXT:
            message = tr("A spreadsheet holds names of up to {limit:,} characters.")
            raise InputError(message.format(limit=MAX_TEXT))
        if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for its own XML.
            sheet.write_rich_string(
                row, column, text[:1], self._style("plain"), text[1:], *filter(None, [style])
            )
        else:
            sheet.write_string(row, column, text, style)

    def _write_lists(self, columns: list[Column]) -> list[str]:
        """Where each column's categories are."""
        places, lists = [""] * len(columns), [i for i, column in enumerate(columns) if column.categories]
        sheet = self.book.add_worksheet(tr("Lists")) if lists else None
        for place, index in enumerate(lists):
            assert sheet is not None
            name, values = columns[index].name, columns[index].categories or ()
            self._text(sheet, 0, place, name, self._style("heading"))
            for row, value in enumerate(values, 1):
                self._text(sheet, row, place, value, self._style("plain", num_format="@"))
            sheet.set_column(place, place, _width([name, *values]))
            places[index] = f"{quote_sheetname(sheet.name)}!{xl_range_abs(1, place, len(values), place)}"
        return places

    def _write_typed(
        self, sheet: Any, first: int, last: int, column: int, feature: int, rows: np.ndarray
    ) -> None:
        """Cells for one feature, the first of them filled from `rows`."""
        categories = self.encoding.features[feature].categories
        style = self._style("typed", num_format="@" if categories else "General")
        for row in range(first, last + 1):
            value = rows[row - first, feature] if row - first < len(rows) else math.nan
            if not math.isfinite(value):
                sheet.write_blank(row, column, None, style)
            elif categories:
                self._text(sheet, row, column, categories[int(value)], style)
            else:
                sheet.write_number(row, column, value, style)
        if categories:
            choice = {"validate": "list", "source": f"={self.lists[feature]}"}
            sheet.data_validation(first, column, last, column, choice)

    def _cell_style(self, column: int) -> Any:
        if column >= self.row.note:
            return self._style("note") if column == self.row.note else None
        answer, scalings = column - self.row.feature_count, self.encoding.outputs
        if self.encoding.classes:
            return self._style("answer", num_format="0.0%", bold=False) if answer else self._style("answer")
        if self.encoding.final or not scalings or not 1e-6 < abs(scalings[answer].scale) < 1e12:
            return self._style("answer")
        decimals = 3 - math.floor(math.log10(abs(scalings[answer].scale)))
        return self._style("answer", num_format=("0." + "0" * decimals).rstrip("."))

    def _write_rows(self, sheet: Any, count: int) -> None:
        """Headings and formulas; the features are left to the caller."""
        for column, cell in enumerate(self.row.cells):
            if column < self.row.note:
                heading = self._style("heading", align="right")
            else:
                heading = (
                    self._style("heading", indent=1) if column == self.row.note else self._style("working")
                )
            self._text(sheet, 0, column, cell.heading, heading)
            style = self._cell_style(column) if cell.formula else None
            for row in range(1, count + 1) if cell.formula else ():
                value = cell.values[min(row - 1, len(self.rows))]
                sheet.write_formula(row, column, "=" + cell.formula.replace(ROW, str(row + 1)), style, value)
        columns = [*self.encoding.features, *self.encoding.targets]
        for column, cell in enumerate(self.row.cells[: self.row.note]):
            values = columns[column].categories if column < len(columns) else None
            sheet.set_column(column, column, _width([cell.heading, *(values or ())]))
        sheet.set_column(self.row.note, self.row.note, 50, None, {"collapsed": sheet is self.table})
        sheet.freeze_panes(1, 0)

    def _write_table(self) -> None:
        graph, cells = self.predictor.graph, self.row.cells
        products = int((graph.targets - graph.sources).max()) * graph.neuron_count
        most = min(MAX_FORMULAS // len(cells), MAX_PRODUCTS // products)
        count = max(next((each for each in ROW_COUNTS if each <= most), 1), len(self.rows))
        self._write_rows(self.table, count)
        for feature in range(self.row.feature_count):
            self._write_typed(self.table, 1, count, feature, feature, self.rows)
        self.table.set_column(self.row.note + 1, len(cells) - 1, None, None, {"level": 1, "hidden": True})
        self.table.outline_settings(symbols_right=False)
        more = tr("For more cases, select whole rows by their numbers, and copy them below.")
        self._text(self.table, count + 1, 0, more, self._style("hint"))

    def _write_form(self) -> None:
        form, row, has_ranges = self.form, self.row, any(self.ranges)
        working, cells = quote_sheetname(self.working.name), row.cells[: row.note]
        note = 4 if has_ranges else 2
        self._write_rows(self.working, 1)
        self._text(form, 0, 0, self.project.title or tr("Neural network"), self._style("title"))
        self._text(form, 1, 0, tr("Type in the yellow cells, and the answer follows."), self._style("hint"))
        # The answer stands first, where it stays in sight above a long list of inputs.
        self._write_headings(3, [tr("Answer"), ""])
        for line, column in enumerate(range(row.feature_count, row.note), 4):
            self._text(form, line, 0, cells[column].heading)
            formula = f"={working}!{at(column, row='$2')}"
            form.write_formula(line, 1, formula, self._cell_style(column), cells[column].values[0])
        self._write_margins()
        line = 4 + row.note - row.feature_count
        formula = f"={working}!{at(row.note, row='$2')}"
        form.write_formula(line, 0, formula, self._style("note", indent=0), row.cells[row.note].values[0])
        bounds = [tr("Trained from"), tr("Trained to")] if has_ranges else []
        self._write_headings(line + 1, [tr("Input"), tr("Value"), *bounds])
        for feature in range(row.feature_count):
            self._write_input(line + 2 + feature, feature, note)
        categories = [
            value
            for each in (*self.encoding.features, *self.encoding.targets)
            for value in each.categories or ()
        ]
        form.set_column(0, 0, _width([cell.heading for cell in cells], 24))
        form.set_column(1, 1, _width(["", *categories], 16))
        form.set_column(2, 3, 14)
        form.set_column(note, note, 30)
        form.set_selection(line + 2, 1, line + 2, 1)
        form.set_row(0, 26)
        form.hide_gridlines(2)
        form.fit_to_pages(1, 0)

    def _write_margins(self) -> None:
        with suppress(InputError):  # Not every network has an interval.
            for line, margin in enumerate(self.predictor.margins(0.9), 4):
                text = tr("± {margin:.3g} in 9 cases of 10").format(margin=margin)
                self._text(self.form, line, 2, text, self._style("hint", indent=1))

    def _write_headings(self, line: int, texts: list[str]) -> None:
        for column, text in enumerate(texts):
            self._text(
                self.form, line, column, text, self._style("heading", align="right" if column else "left")
            )

    def _write_input(self, line: int, feature: int, note: int) -> None:
        form, column, value = self.form, self.encoding.features[feature], self.rows[0, feature]
        self._text(form, line, 0, column.name)
        self._write_typed(form, line, line, 1, feature, self.rows)
        for place, bound in enumerate(self.ranges[feature] or (), 2):
            form.write_number(line, place, bound, self._style("bound"))
        typed = f"{quote_sheetname(form.name)}!$B${line + 1}"
        shown = "" if math.isnan(value) else column.categories[int(value)] if column.categories else value
        self.working.write_formula(1, feature, f'=IF(ISBLANK({typed}), "", {typed})', None, shown)
        notes = {
            OUTSIDE: tr("outside the training range"),
            UNUSABLE: tr("choose from the list") if column.categories else tr("type a number"),
        }
        state = self.row.state(feature)
        cell = f"{quote_sheetname(self.working.name)}!{at(state, row='$2')}"
        formula = f'=CHOOSE({cell} + 1, "", {", ".join(map(quoted, notes.values()))})'
        form.write_formula(
            line, note, formula, self._style("note"), notes.get(self.row.cells[state].values[0], "")
        )

    def _write_weights(self) -> None:
        sheet, graph, parameters = self.weights, self.predictor.graph, self.predictor.parameters
        sources = self.names[: -graph.output_count]
        for column, text in enumerate([tr("Neuron"), tr("Activation"), tr("Bias"), *sources]):
            self._text(
                sheet, 0, column, text, self._style("heading", align="right" if column > 1 else "left")
            )
        for row, neuron in enumerate(range(graph.input_count, graph.neuron_count), 1):
            self._text(sheet, row, 0, self.names[neuron])
            self._text(sheet, row, 1, tr(ACTIVATIONS[graph.activations[neuron]].title))
            sheet.write_number(row, FIRST_WEIGHT - 1, parameters[graph.biases[row - 1]])
        for source, target, weight in zip(
            graph.sources.tolist(), graph.targets.tolist(), parameters, strict=False
        ):
            sheet.write_number(target - graph.input_count + 1, FIRST_WEIGHT + source, weight)
        sheet.set_column(0, FIRST_WEIGHT + len(sources) - 1, 14)
        sheet.freeze_panes(1, 1)
