"""A network's answers as CSV, a row for each row asked about."""

from typing import BinaryIO

import numpy as np

from neurodraw.core.exchange.escaping import csv_text
from neurodraw.core.pipeline.prediction import likeliest
from neurodraw.core.tasks.model import Encoding
from neurodraw.core.tasks.tables.table import pl  # By way of `tables`, which loads it safely.

ROWS_AT_ONCE = 100_000


def write_answers(
    file: BinaryIO,
    encoding: Encoding,
    answers: np.ndarray,
    probabilities: bool = False,
    margins: np.ndarray | None = None,
) -> None:
    """A row with no answer has empty cells, in quotes so that no reader takes it for a blank line.

    With `margins`, one for each target, every answer is followed by its interval's low and high end.
    """
    names, numbers = [column.name for column in encoding.targets], list(answers.T)
    if margins is not None:
        names = [f"{name}{end}" for name in names for end in ("", " low", " high")]
        numbers = [
            own + side * margin for own, margin in zip(numbers, margins, strict=True) for side in (0, -1, 1)
        ]
    columns = [pl.Series(values).fill_nan(None) for values in numbers]
    if encoding.classes is not None:
        labels = pl.Series([*map(csv_text, encoding.classes), None]).gather(likeliest(answers))
        names += [f"p({name})" for name in encoding.classes] if probabilities else []
        columns = [labels, *columns][: len(names)]
    header = pl.DataFrame({str(place): [csv_text(name)] for place, name in enumerate(names)})
    frame = pl.DataFrame(dict(zip(header.columns, columns, strict=True)))
    # Written by Python, a closed pipe or a full disk raises the error that callers know.
    for part in [header, *frame.iter_slices(ROWS_AT_ONCE)]:
        file.write(part.write_csv(include_header=False, null_value='""').encode())
