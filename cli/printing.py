"""What every command prints the same way: JSON on standard output, progress on standard error."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import msgspec

from neurodraw.core.engine.kernel_cache import compiler

if TYPE_CHECKING:
    from tqdm import tqdm


def add_json_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as one JSON object")


def print_json(result: Any) -> None:
    sys.stdout.flush()
    sys.stdout.buffer.write(msgspec.json.encode(result) + b"\n")
    sys.stdout.buffer.flush()


def progress_bar(total: float | None, unit: str, description: str | None = None) -> "tqdm[Any]":
    """A bar that shows up once the wait is long enough to notice, and seldom redraws in a log file."""
    from tqdm import tqdm

    tqdm.monitor_interval = 0
    interval = 0.1 if sys.stderr.isatty() else 2.0
    layout = "{l_bar}{bar}| {elapsed}, {remaining} left" if unit == "%" else None  # Not “8/100, 1.1s/%”.
    return tqdm(
        desc=description,
        total=total,
        unit=unit,
        bar_format=layout,
        delay=0.3,
        mininterval=interval,
        leave=False,
    )


@contextmanager
def explaining_the_compiler() -> Iterator[None]:
    """Show a bar for as long as a kernel is being compiled."""
    bars: list[tqdm[Any]] = []

    def show() -> None:
        if not compiler.is_busy:
            while bars:
                bars.pop().close()
        elif bars:
            bars[0].update()
        else:
            bars.append(progress_bar(None, " steps", "Preparing Neurodraw for this computer, only this once"))

    compiler.watchers.append(show)
    try:
        yield
    finally:
        compiler.watchers.remove(show)
