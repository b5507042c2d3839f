"""The types of numeric options. They read a number as the window's fields do."""

import argparse
from collections.abc import Callable
from typing import TypeVar

from neurodraw.core.messages import InputError
from neurodraw.core.tasks.typed_numbers import read_count, read_number

Number = TypeVar("Number", int, float)


def number(text: str) -> float:
    return _option(read_number, text)


def count(text: str) -> int:
    return _option(read_count, text)


def _option(read: Callable[[str], Number], text: str) -> Number:
    try:
        return read(text)
    except InputError as error:
        # Of any other error, argparse would say only "invalid value".
        raise argparse.ArgumentTypeError(str(error)) from error
