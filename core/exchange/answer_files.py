"""A network's answers as CSV or a workbook, a row for each row asked about."""

from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from neurodraw.core.exchange.escaping import csv_text
from neurodraw.core.files import StrPath, replacing
from neurodraw.core.messages import InputError, tr
from neurodraw.core.pipeline.prediction import likeliest
from neurodraw.core.tasks.model import Encoding
from neurodraw.core.tasks.tables.table import pl  # By way of `tables`, which loads it safely.

ROWS_AT_ONCE = 100_000
MOST_SHEET_ROWS, MOST_SHEET_COLUMNS = 1_048_575, 16_384


class AnswerTable(NamedTuple):
    names: list[str]
    columns: list[pl.Series]


def answer_table(
    encoding: Encoding, answers: np.ndarray, probabilities: bool = False, margins: np.ndarray | None = None
) -> AnswerTable:
    """With `margins`, one for each target, every answer is followed by its interval's low and high end."""
    names, numbers = [column.name for column in encoding.targets], list(answers.T)
    if margins is not None:
        names = [f"{name}{end}" for name in names for end in ("", " low", " high")]
        numbers = [
            own + side * margin for own, margin in zip(numbers, margins, strict=True) for side in (0, -1, 1)
        ]
    columns = [pl.Series(values).fill_nan(None) for values in numbers]
    if encoding.classes is not None:
        labels = pl.Series([*encoding.classes, None]).gather(likeliest(answers))
        names += [f"p({name})" for name in encoding.classes] if probabilities else []
        columns = [labels, *columns][: len(names)]
    return AnswerTable(names, columns)


def save_answers(table: AnswerTable, path: StrPath) -> None:
    with replacing(path) as file:
        (_write_workbook if Path(path).suffix.lower() == ".xlsx" else write_csv)(table, file)


def write_csv(table: AnswerTable, file: BinaryIO) -> None:
    """A row with no answer has empty cells, in quotes so that no reader takes it for a blank line."""
    header = pl.DataFrame({str(place): [csv_text(name)] for place, name in enumerate(table.names)})
    columns = (
        column.replace({text: csv_text(text) for text in column.drop_nulls().unique()})
        if column.dtype == pl.String
        else column
        for column in table.columns
    )
    frame = pl.DataFrame(dict(zip(header.columns, columns, strict=True)))
    # Written by Python, a closed pipe or a full disk raises the error that callers know.
    for part in [header, *frame.iter_slices(ROWS_AT_ONCE)]:
        file.write(part.write_csv(include_header=False, null_value='""').encode())


def _write_workbook(table: AnswerTable, file: BinaryIO) -> None:
    """Its numbers are numbers in every country's spreadsheet, whatever the decimal mark there."""
    from xlsxwriter import Workbook

    if len(table.columns[0]) > MOST_SHEET_ROWS or len(table.columns) > MOST_SHEET_COLUMNS:
        raise InputError(tr("These answers do not fit in one sheet. Save them as .csv."))
    content = BytesIO()
    with Workbook(content, {"constant_memory": True, "nan_inf_to_errors": True}) as workbook:
        sheet = workbook.add_worksheet()
        for row, cells in enumerate(chain([table.names], zip(*table.columns, strict=True))):
            for column, cell in enumerate(cells):
                if cell is not None:
                    (sheet.write_string if isinstance(cell, str) else sheet.write_number)(row, column, cell)
    file.write(content.getbuffer())
