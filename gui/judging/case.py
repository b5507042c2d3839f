"""The case in question: one row of inputs, typed, dragged or taken from the table, for any view to use."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QObject, QTimer, Signal

from neurodraw.core.judging.evaluation import as_prepared
from neurodraw.core.judging.what_if import WhatIf
from neurodraw.core.messages import InputError, tr
from neurodraw.core.network.binding import in_order
from neurodraw.core.pipeline.calibration import caveat
from neurodraw.core.plot_data.probe import Probe
from neurodraw.core.project import Project
from neurodraw.core.tasks.model import Column, TableTask
from neurodraw.gui.latest import Latest
from neurodraw.gui.training.preview import QUICK_PARAMETERS
from neurodraw.gui.training.session import State, TrainingSession

LIVE_MS = 200
LEVEL = 0.9
"""Of the prediction interval."""


@dataclass(frozen=True, eq=False)
class TableRow:
    line: int
    """Its number in the user's file."""
    features: np.ndarray
    targets: np.ndarray


class Case(QObject):
    """It follows the network only while a view watches it. Values that were set outlast edits and runs."""

    renewed = Signal()
    """`what_if` is another, or None."""
    moved = Signal()
    """The point or its answer changed. Also follows `renewed`."""
    loaded = Signal()
    """A row of the table became the case, and the user wants to see it."""
    target_changed = Signal()

    def __init__(self, session: TrainingSession) -> None:
        super().__init__(session)
        self._session, self._document = session, session.document
        self.what_if: WhatIf | None = None
        self.problem = ""
        """Why there is no `what_if`."""
        self.point = np.empty(0)
        """A value for each of its columns; a category is its index."""
        self.answer = np.empty(0)
        """For each target, or each class's probability."""
        self.row: TableRow | None = None
        """While the point is a row of the table, unchanged."""
        self.target = 0
        """Of several targets, the one that the views show."""
        self._margins: np.ndarray | None = None
        self.interval_remark = ""
        """Why there is no interval, or what to know about the one there is."""
        self._chosen: dict[str, float | str] = {}
        self._task = self._document.committed.task
        self._watchers: set[QObject] = set()
        self._building = Latest(self)
        self._building.done.connect(self._take)
        self._building.failed.connect(partial(self._take, None))
        self._live = QTimer(self, singleShot=True, interval=LIVE_MS)
        self._live.timeout.connect(self._renew)
        self._document.replaced.connect(self._forget)
        self._document.parameters_changed.connect(self._follow_run)
        for signal in (self._document.changed, session.preview.probe_changed, session.state_changed):
            signal.connect(self._renew)

    @property
    def applies(self) -> bool:
        return self._document.report.computable and not np.isnan(self._document.parameters).any()

    @property
    def is_typical(self) -> bool:
        return not self._chosen

    @property
    def margin(self) -> float | None:
        """Half the width of the shown target's interval. It holds only within the training range."""
        return None if self._margins is None else float(self._margins[self.target])

    def watch(self, view: QObject, watching: bool) -> None:
        (self._watchers.add if watching else self._watchers.discard)(view)
        self._renew()

    def set(self, place: int, value: float) -> None:
        if self.what_if and value != self.point[place]:
            column, self.row = self.what_if.columns[place], None
            self._chosen[column.name] = column.categories[int(value)] if column.categories else value
            point = self.point.copy()
            point[place] = value
            self._stand_at(point)
            self.moved.emit()

    def load(self, row: TableRow) -> None:
        """A row of the task that is open."""
        if self._session.preview.probe:
            self.put(row.features, row)
            self.loaded.emit()

    def put(self, features: np.ndarray, row: TableRow | None = None) -> None:
        """A value for each feature of the task that is open. The network needs no weights for this."""
        if probe := self._session.preview.probe:
            self._chosen = {
                column.name: column.categories[int(value)] if column.categories else value
                for column, value in zip(probe.features, features.tolist(), strict=True)
            }
            self.row = row
            self._place_point()

    def laid_over(self, columns: Sequence[Column], others: np.ndarray) -> np.ndarray:
        """The values that were set, and `others` for the rest of these columns."""
        point = np.array(others, float)
        for place, column in enumerate(columns):
            value = self._chosen.get(column.name)
            if column.categories and isinstance(value, str) and value in column.categories:
                point[place] = column.categories.index(value)
            elif not column.categories and isinstance(value, float):
                point[place] = value
        return point

    def reset(self) -> None:
        self._chosen, self.row = {}, None
        self._place_point()

    def choose_target(self, target: int) -> None:
        if target != self.target:
            self.target = target
            self.target_changed.emit()

    def _forget(self) -> None:
        self._chosen, self.row, self.target = {}, None, 0
        self._take(None)

    def _follow_run(self) -> None:
        small = len(self._document.parameters) <= QUICK_PARAMETERS
        if self._document.live and (small or self._session.state is not State.RUNNING):
            self._live.start(self._live.remainingTime() if self._live.isActive() else LIVE_MS)

    def _renew(self) -> None:
        preview = self._session.preview
        self._building.cancel()
        if self._document.committed.task != self._task:
            self._task, self.row = self._document.committed.task, None
        if not self._watchers:
            self._take(None)
        elif not self._document.report.computable:
            self._take(None, self._document.report.problems[0].message)
        elif not preview.loading:
            project = self._document.project
            probe = preview.probe if preview.probe and preview.probe.describes(project.network) else None
            quick = project.network.parameter_count <= QUICK_PARAMETERS and bool(probe or not project.task)
            self._building.request(partial(_what_if, project, probe), quick)
        elif not self.what_if:
            self._take(None, tr("Reading the data…"))

    def _take(self, what_if: WhatIf | None, problem: str = "") -> None:
        if (what_if, problem) != (self.what_if, self.problem):
            self.what_if, self.problem = what_if, problem
            if what_if and self.target >= len(what_if.encoding.targets):
                self.target = 0
            self._margins, self.interval_remark = _margins(what_if) if what_if else (None, "")
            self._stand_at(self._point())
            self.renewed.emit()
            self.moved.emit()

    def _place_point(self) -> None:
        self._stand_at(self._point())
        self.moved.emit()

    def _stand_at(self, point: np.ndarray) -> None:
        self.point, self.answer = point, self.what_if.answer(point) if self.what_if else np.empty(0)

    def _point(self) -> np.ndarray:
        if not self.what_if:
            return np.empty(0)
        typical = np.array([*map(_tidy, self.what_if.start.tolist(), self.what_if.ranges)])
        return self.laid_over(self.what_if.columns, typical)


def round_step(low: float, high: float, whole: bool = False) -> float:
    """A power of ten that gives this range a hundred steps or more."""
    step = 10.0 ** math.floor(math.log10((high - low) / 100)) if 1e-300 < high - low < math.inf else 1.0
    return max(step, 1.0) if whole else step


def on_step(value: float, step: float) -> float:
    return float(f"{value - math.remainder(value, step):z.15g}")


def _tidy(value: float, span: tuple[float, float]) -> float:
    """A typical value, short enough to read."""
    return value if len(repr(value)) <= 6 else min(max(on_step(value, round_step(*span)), span[0]), span[1])


def _margins(what_if: WhatIf) -> tuple[np.ndarray | None, str]:
    try:
        return what_if.predictor.margins(LEVEL), caveat(what_if.predictor.project, LEVEL) or ""
    except InputError as reason:
        return None, str(reason)


def _what_if(project: Project, probe: Probe | None) -> WhatIf:
    """The training rows, where they are at hand, say what is typical."""
    if probe is None:
        return WhatIf(project)
    if isinstance(project.task, TableTask) and (project.encoding is None or project.is_fresh):
        network = in_order(project.network, [neuron.id for neuron in probe.prepared.network.inputs])
        project = as_prepared(replace(project, network=network), probe.prepared)
    suits = project.encoding is None or project.encoding.features == probe.features
    return WhatIf(project, probe.prepared.train.features if suits else None)
