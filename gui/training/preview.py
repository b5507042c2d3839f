"""Keeps a probe of the open file, and a sight of its current weights, for all the live views to share."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import cast

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from neurodraw.core.plot_data.probe import Probe, Sight
from neurodraw.core.project import Project
from neurodraw.core.tasks.model import FormulaTask, PaintedTask, PointsTask, TableTask
from neurodraw.core.tasks.prepare import Prepared
from neurodraw.gui.document import Document
from neurodraw.gui.latest import Latest

QUICK_WORK = 2_500_000
"""Multiplications that take a few milliseconds."""
WORK_A_MILLISECOND = 100_000
"""While a run goes on, looks are spaced so that they take only this much from it."""
QUICK_SAMPLES = 5000
QUICK_PARAMETERS = 2000


class Preview(QObject):
    probe_changed = Signal()
    sight_changed = Signal()
    sample_marked = Signal(object)
    """The training row that the step-through follows, or None."""
    sketched = Signal()

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self._document = document
        self.probe: Probe | None = None
        self.sight: Sight | None = None
        self.sketch: np.ndarray | None = None
        """The pixels of what is drawn on the pad."""
        self.problem: str | None = None
        """Why the task cannot be used."""
        self._probing, self._looking = Latest(self), Latest(self)
        self._rest, self._outdated = QTimer(self, singleShot=True), False
        self._rest.timeout.connect(self._catch_up)
        self._probing.done.connect(self._take_probe)
        self._probing.failed.connect(self._take_problem)
        self._looking.done.connect(self._take_sight)
        document.model_changed.connect(self._renew)
        document.changed.connect(self._follow_names)
        document.parameters_changed.connect(self.look)
        cast(QGuiApplication, QGuiApplication.instance()).applicationStateChanged.connect(self._follow_table)
        self._renew()

    @property
    def loading(self) -> bool:
        return self._probing.busy

    @property
    def busy(self) -> bool:
        return self._probing.busy or self._looking.busy

    @property
    def is_scaled(self) -> bool:
        """Whether the neurons hold scaled values, and not the user's own numbers."""
        probe = self.probe
        encoding = probe.prepared.encoding if probe and not probe.misfit else self._document.project.encoding
        return bool(encoding and encoding.is_scaled)

    def look(self) -> None:
        live = self._document.live
        self._outdated = live and self._rest.isActive()
        if self.probe and not self.loading and not self._outdated:
            work = self.probe.work
            if live and work >= QUICK_WORK:
                self._rest.start(min(work // WORK_A_MILLISECOND, 10_000))
            look = partial(self.probe.look, self._document.parameters)
            self._looking.request(look, quick=work < QUICK_WORK)
            if not live and work < QUICK_WORK and self.probe.dimensions == 2:
                self._looking.request(partial(look, sharp=True))

    def show_sketch(self, pixels: np.ndarray | None) -> None:
        self.sketch = pixels
        self.sketched.emit()

    def follow_run(self, prepared: Prepared) -> None:
        """A run reads the table anew, and its file may have changed since the probe read it."""
        if not (self.loading or (self.probe and self.probe.shows(prepared))):
            self._renew()

    def _follow_table(self) -> None:
        """The user may be back from editing it in a spreadsheet."""
        if not self._document.live and _stamp(self._document.project) != self._table_stamp:
            self._renew()

    def _catch_up(self) -> None:
        if self._outdated:
            self.look()

    def _follow_names(self) -> None:
        """A formula's variables go to the inputs of the same name, so renaming one is no mere cosmetic."""
        inputs = self._document.committed.network.inputs
        same = [neuron.id for neuron in inputs] == list(self._names)
        if same and any(neuron.name != self._names[neuron.id] for neuron in inputs):
            self._renew()

    def _renew(self) -> None:
        project = self._document.project
        self._names = {neuron.id: neuron.name for neuron in project.network.inputs}
        self._table_stamp = _stamp(project)
        self._looking.cancel()
        self._probing.cancel()
        if project.task is None:
            self._take_probe(None)
        else:
            self._probing.request(partial(Probe, project, self._document.report), _is_small(project))
            if self.loading and not (self.probe and self.probe.task == project.task):
                self._take_probe(None)

    def _take_probe(self, probe: Probe | None, problem: str | None = None) -> None:
        self.probe, self.problem, self.sight = probe, problem, None
        self.probe_changed.emit()
        self.look()
        if not self.sight:
            self.sight_changed.emit()

    def _take_problem(self, problem: str) -> None:
        self._take_probe(None, problem)

    def _take_sight(self, sight: Sight | None) -> None:
        self.sight = sight
        self.sight_changed.emit()


def _stamp(project: Project) -> tuple[int, int] | None:
    if isinstance(project.task, TableTask) and project.task.path:
        with suppress(OSError, ValueError):
            status = Path(project.task.path).stat()
            return status.st_size, status.st_mtime_ns
    return None


def _is_small(project: Project) -> bool:
    match project.task:
        case FormulaTask(target=target, samples=samples):
            small = (samples or 0) <= QUICK_SAMPLES and len(target) < 200
        case PointsTask(count=count):
            small = count <= QUICK_SAMPLES
        case PaintedTask(points=points):
            small = len(points) <= QUICK_SAMPLES
        case _:
            small = False
    return small and project.network.parameter_count <= QUICK_PARAMETERS
