import math

import pytest

from neurodraw.core.messages import InputError
from neurodraw.core.tasks.typed_numbers import read_count, read_number


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[("0,5", 0.5), (",5", 0.5), ("0,125", 0.125), ("1.200", 1.2), ("−1,25", -1.25), ("1e-3", 0.001)],
        *[
            ("1 200,5", 1200.5),
            ("1,200.5", 1200.5),
            ("1,200,000", 1.2e6),
            ("2pi", 2 * math.pi),
            ("1/4", 0.25),
        ],
    ],
)
def test_numbers(text, value):
    assert read_number(text) == value


@pytest.mark.parametrize("text", ["10000", "10,000", "10 000", "10_000", "1e4"])
def test_counts(text):
    assert read_count(text) == 10_000


@pytest.mark.parametrize(
    ("read", "text", "cause"),
    [
        (read_number, "1,200", r"Write 1\.2 or 1200"),
        (read_number, "-2*1,200", "two numbers"),
        (read_count, "1.000", "Write 1 or 1000"),
        (read_count, "2,5", "not a whole number"),
        *[(read_number, text, "not a number") for text in ("", "nan", "inf", "1/0", "x", "1,2,3", "1 2")],
    ],
)
def test_refusals(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)
