"""Training in one call."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from neurodraw.core.network.check import require_computable
from neurodraw.core.network.model import Network
from neurodraw.core.pipeline.preparation import as_task, prepare_project
from neurodraw.core.project import Project, as_project
from neurodraw.core.tasks.dataset import Dataset
from neurodraw.core.tasks.model import Task
from neurodraw.core.tasks.prepare import Prepared
from neurodraw.core.training.history import History
from neurodraw.core.training.progress import Choice, Progress, StopReason
from neurodraw.core.training.settings import changed
from neurodraw.core.training.unused_settings import report_unused


@dataclass(frozen=True)
class Trained:
    project: Project
    """The trained network with its task, settings and scaling: ready to save, predict with or export."""
    progress: Progress
    """The last snapshot."""
    prepared: Prepared = field(repr=False, compare=False)
    history: History = field(repr=False, compare=False)
    """The errors and some of the weights on the way. `export` makes a page's replay of it."""

    def _repr_svg_(self) -> str:
        return self.project._repr_svg_()

    @property
    def rows_used(self) -> int:
        return self.prepared.rows_used

    @property
    def test_rows(self) -> list[int]:
        """Their numbers from 1; for a table, as in its file."""
        return list(self.prepared.test_rows.tolist())

    @property
    def train_error(self) -> float:
        return self.progress.train_error

    @property
    def test_error(self) -> float | None:
        return self.progress.test_error

    @property
    def choice(self) -> Choice | None:
        """What `auto` chose against noise; its `text` reads like "weight decay 0.003"."""
        return self.progress.choice

    @property
    def stop_reason(self) -> StopReason | None:
        return self.progress.stop_reason


def train(
    subject: Project | Network,
    task: Task | Dataset | str | Any = None,
    *,
    on_progress: Callable[[Progress], object] | None = None,
    **settings: Any,
) -> Trained:
    """Train on `task`, or on the project's own. A string is a formula on [0, 1], and a Path a table.

    `settings` are fields of Settings, laid over the project's. Training goes on from the weights that the
    network has. If `on_progress` returns True, the run stops there and keeps what it has learnt.
    """
    project = as_project(subject)
    chosen = changed(project.settings, **settings)
    require_computable(project.network)
    ready = prepare_project(replace(project, settings=chosen), as_task(task, project))

    from neurodraw.core.training.run import Run  # Bad input is refused before numba has to load.

    run = Run(ready.project.network, ready.prepared.split, chosen)
    report_unused(settings, run.progress.method)
    history = History(run.progress.method)
    history.carry_on(ready.project.network)
    history.add(run.progress)
    for progress in run:
        history.add(progress)
        if on_progress is not None and on_progress(progress) is True:
            history.add(run.stop())
    return Trained(ready.trained(run.progress.parameters.tolist()), run.progress, ready.prepared, history)
