"""Training as the window sees it: one run or race at a time, which follows the document's edits."""

from collections.abc import Sequence
from enum import Enum, auto
from functools import partial

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from neurodraw.core.edits.weights import with_random_weights, with_weights
from neurodraw.core.messages import tr
from neurodraw.core.pipeline.runs import kernel_settings, start_runs, warm_up
from neurodraw.core.plot_data.comparison import Trial, method_title, names_of
from neurodraw.core.project import Project
from neurodraw.core.training.history import Measure
from neurodraw.core.training.progress import Progress, StopReason
from neurodraw.core.training.settings import Settings, changed
from neurodraw.core.training.starts import initial_parameters
from neurodraw.gui.document import Document
from neurodraw.gui.jobs import Job
from neurodraw.gui.training.playback import ANIMATED, Frame, Playback, Speed
from neurodraw.gui.training.preview import Preview

EARLIER_RUNS = 6
MOST_PINNED = 8


class State(Enum):
    IDLE = auto()
    RUNNING = auto()
    PAUSED = auto()
    WAITING = auto()
    """An edit made the run impossible; it goes on when another edit mends that."""


class TrainingSession(QObject):
    state_changed = Signal()
    progressed = Signal()
    """There is a new frame, or the histories changed."""
    noticed = Signal(str)
    """Why a run ended or cannot start; empty when that no longer holds."""

    def __init__(self, document: Document, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.document = document
        self.preview = Preview(document, self)
        self.state = State.IDLE
        self.speed = ANIMATED
        self.progress: Progress | None = None
        """The leader's snapshot, while its weights are the ones on the screen."""
        self.histories: list[Trial] = []
        """Of the newest run: one for each runner."""
        self.earlier: list[Trial] = []
        self.pinned: list[Trial] = []
        self.names: dict[Trial, str] = {}
        """Of the runs that are being compared: the pinned ones with the newest, or those of a race."""
        self._race_measure: Measure = "epoch"
        self.notice, self.notice_is_error = "", False
        self.brush = 1
        """The class that painting gives to new points."""
        self._racers: tuple[str, ...] = ()
        self._playback: Playback | None = None
        self._resets = 0
        self._warmed: set[Settings] | None = None
        self._yardstick = _yardstick(document.committed)
        self._new_curve = True
        self._first_frame = self._resuming = self._from_here = False
        self._begun_from = document.committed
        document.model_changed.connect(self._follow_edit)
        document.rewound.connect(self.stop)
        document.replaced.connect(self._forget)

    @property
    def busy(self) -> bool:
        return self.state is not State.IDLE

    @property
    def measure(self) -> Measure:
        return self._race_measure if len(self.histories) > 1 else "epoch"

    @property
    def weights(self) -> np.ndarray:
        """Those on the screen; where one is missing, the one that training would start from."""
        parameters, project = self.document.parameters, self.document.committed
        if not np.isnan(parameters).any():
            return parameters
        probe = None if self.preview.loading else self.preview.probe
        if probe and probe.whole and probe.graph and probe.graph.parameter_count == len(parameters):
            return probe.complete(parameters)
        return initial_parameters(project.network, project.settings.seed, project.settings.init)

    @property
    def can_pin(self) -> bool:
        return 0 < len(self.histories) <= MOST_PINNED - len(self.pinned)

    @property
    def obstacle(self) -> str | None:
        """What blocks training, as far as is known without trying."""
        report, preview = self.document.report, self.preview
        if not report.computable:
            return report.problems[0].message
        if self.document.committed.task is None:
            return tr("Choose a task first: a formula, points or a table.")
        if preview.loading:
            return None
        return preview.probe.misfit if preview.probe else preview.problem

    def warm_up(self) -> None:
        """From now on, compile ahead for whichever method is chosen."""
        self._warmed = set()
        self.expect(self.document.committed.settings.method)

    def expect(self, *methods: str) -> None:
        wanted = [kernel_settings(self.document.committed.settings, method) for method in methods]
        if self._warmed is not None and (cold := [each for each in wanted if each not in self._warmed]):
            self._warmed.update(cold)
            Job(partial(warm_up, cold), self).start()

    def toggle(self) -> None:
        if self.state is State.RUNNING:
            self.pause()
        elif self.state is State.WAITING:
            self.stop()
        else:
            self.train()

    def train(self) -> None:
        if playback := self._playback or self._begin():
            playback.play(self.speed)
            self._enter(State.RUNNING)

    def pause(self) -> None:
        if self._playback:
            self._playback.pause()
            self._enter(State.PAUSED)

    def step(self) -> None:
        if playback := self._playback or self._begin():
            playback.step()
            self._enter(State.PAUSED)

    def race(self, methods: Sequence[str], measure: Measure) -> None:
        """Run these methods from the weights on the screen. The winner's weights are kept."""
        self.stop()
        self._racers, self._race_measure, self._new_curve = tuple(methods), measure, True
        self.train()

    def stop(self) -> None:
        """End at the frame on the screen, and keep its weights as one undo step."""
        if self.busy:
            self._end(StopReason.STOPPED.explanation)

    def shut_down(self) -> None:
        self.stop()

    def reset(self) -> None:
        """New random weights, different each time."""
        self.stop()
        project, self._resets = self.document.project, self._resets + 1
        if self.document.report.computable:
            project = with_random_weights(project, project.settings.seed + self._resets)
        else:
            project = replace(project, network=project.network.without_weights())
        self.document.edit(tr("Reset the weights"), project)

    def set_speed(self, speed: Speed) -> None:
        self.speed = speed
        if self.state is State.RUNNING:
            self.train()

    def try_weights(self, weights: np.ndarray) -> None:
        """Show them in every view, with no undo step yet."""
        self.progress = None
        self.document.show_parameters(weights)
        self.progressed.emit()

    def set_weights(self, text: str, weights: np.ndarray, merge: str | None = None) -> None:
        probe = self.preview.probe
        prepared = probe.prepared if probe and not probe.misfit else None
        self.document.edit(text, with_weights(self.document.project, weights, prepared), merge)

    def restart_from(self, weights: np.ndarray) -> None:
        """Train from these weights alone. After a race, its methods race again."""
        racers = [each.method for each in self.histories] if len(self.histories) > 1 else []
        self.stop()
        self.set_weights(tr("Start from a point of the surface"), weights)
        self._racers, self._new_curve, self._from_here = tuple(racers), True, True
        self.train()

    def pin(self) -> None:
        """Keep the newest run for comparison, and go back to its start so that the next is a fair rival."""
        if not self.can_pin:
            return
        self.stop()
        project = self.document.project
        rewound = self.histories[0].rewound(project)
        self.pinned, self.histories, self.progress = self.pinned + self.histories, [], None
        self._name_runs()
        self.document.edit(tr("Go back to the start of the run"), rewound)
        self.progressed.emit()
        self._tell(
            tr("Pinned. Change something and train again.")
            if rewound is project
            else tr("Pinned, and back at its start. Change something and train again.")
        )

    def clear_earlier(self) -> None:
        self.earlier, self.pinned = [], []
        self._name_runs()
        self.progressed.emit()

    def take_over(self, former: "TrainingSession") -> None:
        """The runs of a session that has ended on the same document, as when the language changes."""
        self.histories, self.earlier, self.pinned = former.histories, former.earlier, former.pinned
        self.progress, self._race_measure = former.progress, former._race_measure
        self._new_curve, self._resets = former._new_curve, former._resets
        self._name_runs()
        self.progressed.emit()
        self.state_changed.emit()

    def _name_runs(self) -> None:
        if self.pinned:
            runs = self.pinned + self.histories
            coming = [] if self.histories else [Trial("", self.document.committed)]
            self.names = dict(zip(runs, names_of(runs + coming), strict=False))
        else:
            self.names = {each: method_title(each.method) for each in self.histories if self.histories[1:]}

    def _begin(self) -> Playback | None:
        from_here, self._from_here = self._from_here, False
        if obstacle := self.obstacle:
            self._refuse(obstacle)
            return None
        project = self._begun_from = self.document.project
        if not self._racers and (len(self.histories) > 1 or not self.histories):
            self._new_curve = True
        self._first_frame, self._resuming = True, self.busy
        if from_here or (self._resuming and self.histories):  # Fresh starts could overtake these weights.
            restarts = 1 if from_here else project.settings.restarts or 1
            project = replace(project, settings=replace(project.settings, restarts=restarts))
        start = partial(start_runs, project, self._racers)
        self._playback = Playback(start, self._race_measure if self._racers else "epoch", self.speed, self)
        self._playback.advanced.connect(self._show)
        self._playback.failed.connect(self._fail)
        self._tell("")
        return self._playback

    def _show(self, frames: list[Frame]) -> None:
        frame = frames[-1]
        first, self._first_frame = self._first_frame, False
        if first:
            self._open_histories([progress.method for progress in frame.runners])
        for each in frames:
            for history, progress in zip(self.histories, each.runners, strict=True):
                history.add(progress)
        self.progress = frame.leader
        self.document.show_parameters(frame.leader.parameters, frame.ready.imprint)
        if first:
            self.preview.follow_run(frame.ready.prepared)
        self.progressed.emit()
        if frame.last and self._racers:
            verdict = tr("{method} reached the lowest error, and its weights are kept.")
            self._end(verdict.format(method=method_title(frame.leader.method)))
        elif frame.last and (reason := frame.leader.stop_reason):
            self._end(reason.explanation, reason is StopReason.DIVERGED)

    def _open_histories(self, methods: list[str]) -> None:
        if self._new_curve or methods != [history.method for history in self.histories]:
            self.earlier = [] if self._racers else (self.earlier + self.histories)[-EARLIER_RUNS:]
            self.histories = [Trial(method, self._setup_of(method)) for method in methods]
        for history in self.histories:
            history.latest = self._setup_of(history.method)
            history.carry_on(self.document.committed.network)
        self._new_curve = False
        self._name_runs()

    def _setup_of(self, method: str) -> Project:
        project = self._begun_from
        return (
            replace(project, settings=changed(project.settings, method=method)) if self._racers else project
        )

    def _follow_edit(self) -> None:
        state, yardstick = self.state, _yardstick(self.document.committed)
        self._close_playback()
        self.progress = None
        self._new_curve |= state is State.IDLE or bool(self._racers)
        if yardstick != self._yardstick:  # Errors on other data cannot be compared.
            self._yardstick, self.histories, self.earlier, self.pinned = yardstick, [], [], []
        self._name_runs()
        self._tell("")
        self.expect(self.document.committed.settings.method)
        self.progressed.emit()
        if state in (State.RUNNING, State.WAITING):
            self.train()
        self.state_changed.emit()

    def _fail(self, message: str) -> None:
        started = not self._first_frame
        self._close_playback()
        if started or not self._resuming:
            self._end(message, error=True)
        else:
            self._refuse(message)

    def _refuse(self, reason: str) -> None:
        if self.state in (State.RUNNING, State.WAITING):
            self._enter(State.WAITING)
            self._tell(tr("Training waits. {reason}").format(reason=reason), error=True)
        else:
            self._end(tr("Cannot train yet. {reason}").format(reason=reason), error=True)

    def _end(self, notice: str, error: bool = False) -> None:
        self._close_playback()
        self._racers = ()
        self.document.commit_parameters()
        self.preview.look()
        self._enter(State.IDLE)
        self._tell(notice, error)

    def _forget(self) -> None:
        self._close_playback()
        self._racers, self._resets, self.histories, self.earlier = (), 0, [], []
        self.progress, self.pinned, self.names = None, [], {}
        self._enter(State.IDLE)

    def _close_playback(self) -> None:
        if self._playback:
            self._playback.close()
            self._playback = None

    def _enter(self, state: State) -> None:
        if state is not self.state:
            self.state = state
            self.state_changed.emit()

    def _tell(self, notice: str, error: bool = False) -> None:
        if notice or self.notice:
            self.notice, self.notice_is_error = notice, error
            self.noticed.emit(notice)


def _yardstick(project: Project) -> object:
    return project.task, project.settings.test_fraction, project.settings.loss
