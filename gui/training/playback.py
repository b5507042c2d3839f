"""Runs on a worker thread, shown at a pace that people can follow.

Most runs end within a blink. So the worker is never held back for the sake of an animation: it leaves a
trail of frames, and the window walks along that trail ever faster until it has caught up.
"""

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from neurodraw.core.engine.threads import CORES
from neurodraw.core.messages import tr_later
from neurodraw.core.pipeline.preparation import PreparedProject
from neurodraw.core.training.history import Measure
from neurodraw.core.training.progress import Progress
from neurodraw.gui.jobs import FRAME_MS, Job

if TYPE_CHECKING:
    from neurodraw.core.training.run import Run

Start = Callable[[], tuple[Sequence["Run"], PreparedProject]]

SLICE_SECONDS = 0.01
FIRST_EPOCHS, FIRST_EPOCHS_MS = 10, 70
"""The curve changes most in the first epochs, so each stays on the screen a little longer."""
SHARE_OF_A_BUSY_CORE, SHARE_OF_A_SPARE_CORE = 0.14, 0.3
"""The time that drawing may take during a run. Even on a spare core it holds the interpreter's lock."""
SLOWEST_FRAME_MS = 400
FRAMES_TIMED_TOGETHER = 6
"""Windows counts a thread's time in steps of 15.6 ms, which is longer than drawing one frame."""


@dataclass(frozen=True)
class Speed:
    title: str
    epochs_a_second: int | None = None
    growth: float = 1.0
    """Without a fixed pace, the factor by which the shown epoch may grow in a second."""


ANIMATED = Speed(tr_later("Animated"), growth=60.0)
INSTANT = Speed(tr_later("Instant"))
SPEEDS = (
    Speed(tr_later("2 epochs/s"), 2),
    Speed(tr_later("10 epochs/s"), 10),
    Speed(tr_later("100 epochs/s"), 100),
    ANIMATED,
    INSTANT,
)


@dataclass(frozen=True)
class Frame:
    runners: tuple[Progress, ...]
    """One for an ordinary run, one for each method in a race."""
    ready: PreparedProject
    clock: float
    """How far the hindmost runner has come."""

    @property
    def last(self) -> bool:
        return all(progress.stop_reason for progress in self.runners)

    @property
    def leader(self) -> Progress:
        return min(self.runners, key=lambda progress: progress.train_error)


class _Trail:
    """What the two threads share."""

    def __init__(self) -> None:
        self.frames: deque[Frame] = deque()
        self.stride: int | None = None
        """Epochs from one frame to the next; None lets the stride grow."""

    def lay(self, start: Start, measure: Measure) -> Iterator[None]:
        runs, ready = start()
        while True:
            going = [run for run in runs if not run.progress.stop_reason]
            hindmost = min(going or runs, key=lambda run: getattr(run.progress, measure))
            runners = tuple(run.progress for run in runs)
            self.frames.append(Frame(runners, ready, getattr(hindmost.progress, measure)))
            if not going:
                return
            yield
            hindmost.advance(self._epochs_after(hindmost.progress))

    def _epochs_after(self, progress: Progress) -> int | None:
        epochs = self.stride or max(1, progress.epoch // 12)
        return epochs if epochs == 1 or epochs * progress.seconds < SLICE_SECONDS * progress.epoch else None


def _clocks() -> tuple[float, float, float]:
    """The wall's time, this thread's, and that of all the others."""
    return time.perf_counter(), time.thread_time(), time.process_time() - time.thread_time()


class Playback(QObject):
    advanced = Signal(object)
    """The frames since the last signal, oldest first; the newest is the one to show."""
    failed = Signal(str)

    def __init__(self, start: Start, measure: Measure, speed: Speed, parent: QObject) -> None:
        super().__init__(parent)
        self.speed = speed
        self.paused = True
        self.shown: Frame | None = None
        self._trail = _Trail()
        self._job = Job(partial(self._trail.lay, start, measure), self, heavy=True)
        self._job.failed.connect(self.failed)
        self._owed = 0
        """Frames to show one by one, as soon as they exist."""
        self._asked = False
        self._clocks = deque([_clocks()], FRAMES_TIMED_TOGETHER + 1)
        self._timer = QTimer(self, interval=FRAME_MS // 2)
        self._timer.timeout.connect(self._tick)
        self._job.start(paused=True)
        self._timer.start()

    def play(self, speed: Speed) -> None:
        self.speed, self.paused, self._owed = speed, False, 0
        self._timer.start(FRAME_MS // 2)
        if speed.epochs_a_second:
            self._trail.stride = max(1, speed.epochs_a_second // 20)
            self._job.pause()
        else:
            self._trail.stride = None
            self._job.resume()

    def pause(self) -> None:
        self.paused, self._owed = True, 0
        self._trail.stride = 1
        self._job.pause()
        self._timer.start(FRAME_MS)

    def step(self) -> None:
        if not self.paused:
            self.pause()
        self._trail.stride = 1
        self._owed += 1 if self.shown or self._owed else 2  # The first frame is the start itself.

    def close(self) -> None:
        """Show nothing more. Frames that nobody has seen are dropped."""
        self._timer.stop()
        self._job.cancel()
        self.deleteLater()

    def _tick(self) -> None:
        if self.paused and not self._owed:
            return
        frames, on_demand = self._trail.frames, self.paused or self.speed.epochs_a_second is not None
        if not frames:
            if on_demand:
                self._ask()
            return
        due = [frames.popleft()]
        self._asked, self._owed = False, max(0, self._owed - 1)
        clocks = self._clocks
        clocks.append(_clocks())
        seconds = clocks[-1][0] - clocks[-2][0]
        passed, drawing, working = (
            (now - then) / (len(clocks) - 1) for now, then in zip(clocks[-1], clocks[0], strict=True)
        )
        share = SHARE_OF_A_SPARE_CORE if working < (CORES - 0.9) * passed else SHARE_OF_A_BUSY_CORE
        if not on_demand and self.shown:
            horizon = due[0].clock * self.speed.growth ** min(seconds, SLOWEST_FRAME_MS / 1000)
            while frames and (frames[0].clock <= horizon or self.speed is INSTANT):
                due.append(frames.popleft())
        elif on_demand and not frames and (self._owed or not self.paused):
            self._ask()
        self.shown = due[-1]
        self._timer.start(self._interval(self.shown, drawing / share))
        self.advanced.emit(due)

    def _ask(self) -> None:
        if not self._asked:
            self._asked = True
            self._job.step()

    def _interval(self, frame: Frame, fair_seconds: float) -> int:
        if self.paused:
            return FRAME_MS
        if self.speed.epochs_a_second:
            return 1000 * (self._trail.stride or 1) // self.speed.epochs_a_second
        early = self.speed is ANIMATED and len(frame.runners) == 1 and frame.leader.epoch < FIRST_EPOCHS
        fair = 1000 * fair_seconds if self._job.running else 0
        return round(min(SLOWEST_FRAME_MS, max(FIRST_EPOCHS_MS if early else FRAME_MS, fair)))
