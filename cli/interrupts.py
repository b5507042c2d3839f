"""Ctrl-C, `kill` or a closed terminal as a request to stop and keep the work so far."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

INTERRUPTED = 130


@contextmanager
def terminations_as_ctrl_c() -> Iterator[None]:
    """Only the first one counts: `timeout` sends two, and the second must not cut the saving short."""
    known = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
    on_main_thread = threading.current_thread() is threading.main_thread()
    # What nohup has set to be ignored stays so.
    numbers = [number for number in known if on_main_thread and signal.getsignal(number) is signal.SIG_DFL]

    def handle_with(handler: Any) -> None:
        for number in numbers:
            signal.signal(number, handler)

    def relay(number: int, frame: FrameType | None) -> None:
        handle_with(signal.SIG_IGN)
        ctrl_c = signal.getsignal(signal.SIGINT)
        (ctrl_c if callable(ctrl_c) else signal.default_int_handler)(number, frame)

    handle_with(relay)
    try:
        yield
    finally:
        handle_with(signal.SIG_DFL)


@contextmanager
def stop_requests() -> Iterator[threading.Event]:
    """The first Ctrl-C sets the event; a second one interrupts as usual."""
    requested = threading.Event()

    def request(*_: object) -> None:
        requested.set()
        signal.signal(signal.SIGINT, signal.default_int_handler)

    before = signal.signal(signal.SIGINT, request)
    try:
        yield requested
    finally:
        signal.signal(signal.SIGINT, before)
