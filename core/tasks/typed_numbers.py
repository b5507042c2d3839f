"""Numbers as people type them, in a command's option or in a field of the window."""

import math
import re
from collections.abc import Iterable

from neurodraw.core.messages import InputError, tr
from neurodraw.core.tasks.expression import parse
from neurodraw.core.tasks.functions import OF_TWO

# Thousands set apart beyond doubt: by spaces, by several commas, or by a comma before a point.
_GROUPED = re.compile(r"[-+−]?[1-9]\d{0,2}(?:(?:[\s_'’]\d{3})+(?:[.,]\d+)?|(?:,\d{3}){2,}|(?:,\d{3})+\.\d+)")
_DOUBTFUL = re.compile(r"(?<![\w.,])[1-9]\d{0,2},\d{3}(?![\d,]|e[-+]?\d)")


def read_number(text: str) -> float:
    """Such as 0,5 or 1e-3 or 2*pi or 10 000. A 1,200 is refused, since it may be 1.2 or 1200."""
    text = text.strip()
    if _GROUPED.fullmatch(text):
        text = re.sub(r"[\s_'’]" if re.search(r"[\s_'’]", text) else ",", "", text)
    require_clear_commas(text)
    try:
        expression = parse(re.sub(r"(?<![\w)]),(?=\d)|(?<=\d),(?=\d)", ".", text))
        value = math.nan if expression.variables else float(expression.evaluate({}))
    except InputError:
        value = math.nan
    if not math.isfinite(value):
        raise InputError(tr("“{text}” is not a number.").format(text=text[:40]))
    return value


def read_count(text: str) -> int:
    """Such as 1e6, or 10,000: a count has no fraction, so its comma can only mark thousands."""
    text = text.strip()
    if _DOUBTFUL.fullmatch(text):
        text = text.replace(",", "")
    if text.isdecimal() and len(text) < 30:
        return int(text)
    if re.fullmatch(r"[1-9]\d{0,2}\.000", text):
        raise _two_ways(text)
    value = read_number(text)
    if not value.is_integer():
        raise InputError(tr("“{text}” is not a whole number.").format(text=text[:40]))
    return int(value)


def require_clear_commas(formula: str) -> None:
    """For a formula as it is typed. Where a function takes two values, commas part them and are no marks."""
    if (doubtful := _DOUBTFUL.search(formula)) and not any(name in formula.lower() for name in OF_TWO):
        raise _two_ways(doubtful[0])


def _two_ways(text: str) -> InputError:
    whole, part = re.split("[.,]", text)
    message = tr("“{text}” could mean two numbers. Write {fraction} or {whole}.")
    return InputError(
        message.format(text=text, fraction=f"{whole}.{part}".rstrip("0").rstrip("."), whole=whole + part)
    )


def missing_codes(typed: Iterable[str]) -> tuple[str, ...]:
    """The codes for gaps. The word "none" says that there are none."""
    return tuple(code for each in typed if (code := each.strip()) and code.lower() != "none")
