"""The training that a page or a GIF plays back."""

import time
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from neurodraw.core.messages import InputError, tr
from neurodraw.core.pipeline.preparation import prepare_project
from neurodraw.core.project import Project
from neurodraw.core.training.history import History, Waypoint, thinned

MOST_FRAMES = 60
MOST_VALUES = 200_000
"""Frames times parameters: about 4 MB of a page."""
SECONDS_FOR_A_NEW_RUN = 5.0


@dataclass(frozen=True)
class Replay:
    path: list[Waypoint]
    is_own: bool
    """Whether it ends at the project's weights. If not, whoever shows it must say so."""

    @property
    def caption(self) -> str:
        if self.is_own:
            return tr("How this network was trained")
        return tr("A new run from random weights, not the one that gave the saved weights")


def replay_of(project: Project, history: History | None = None) -> Replay | None:
    """The recorded run if it led to these weights, else a new one with the project's task and settings.

    Runs are repeatable, so the new one is often the very same. None where nothing was or can be trained.
    """
    network = project.network
    frames = min(MOST_FRAMES, MOST_VALUES // max(1, network.parameter_count))
    if frames < 2 or project.is_fresh or not network.has_weights:
        return None
    path = history.path_of(network) if history else []
    if not leads_to(path, project):
        path = []
        with suppress(InputError):
            path = _new_run(project)
    return Replay(thinned(path, frames), leads_to(path, project)) if len(path) > 1 else None


def figures(waypoint: Waypoint) -> str:
    parts = [
        tr("epoch {epoch:,}").format(epoch=waypoint.epoch),
        tr("training error {error}").format(error=f"{waypoint.train_error:.3g}"),
    ]
    if waypoint.test_error is not None:
        parts.append(tr("test error {error}").format(error=f"{waypoint.test_error:.3g}"))
    return " · ".join(parts)


def leads_to(path: list[Waypoint], project: Project) -> bool:
    return len(path) > 1 and np.array_equal(path[-1].parameters, np.array(project.network.parameters, float))


def _new_run(project: Project) -> list[Waypoint]:
    ready = prepare_project(project)
    if ready.project.network != project.network:  # The table has changed, and needs other inputs now.
        return []

    from neurodraw.core.training.run import Run  # numba is slow to import.

    run = Run(project.network.without_weights(), ready.prepared.split, project.settings)
    history = History(run.progress.method)
    history.add(run.progress)
    history.add(run.advance(1))
    deadline = time.monotonic() + SECONDS_FOR_A_NEW_RUN  # From here on, with the kernels compiled.
    while not run.progress.stop_reason and time.monotonic() < deadline:
        history.add(run.advance(max(1, run.progress.epoch // 12)))
    return history.path
