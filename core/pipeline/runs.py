"""Making runs, on a worker thread: this is where numba is first imported."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from neurodraw.core.network import templates
from neurodraw.core.network.editing import with_output_activation
from neurodraw.core.pipeline.preparation import PreparedProject, prepare_project
from neurodraw.core.project import Project
from neurodraw.core.tasks.model import FormulaTask
from neurodraw.core.training.optimisers.methods import METHODS
from neurodraw.core.training.settings import Settings, changed
from neurodraw.core.training.starts import initialize

if TYPE_CHECKING:
    from neurodraw.core.training.run import Run

RACE_SECONDS = 2.0
LAP_EPOCHS = 300
"""Enough for annealing to reach its first polish, which has a kernel of its own."""


def start_runs(project: Project, racers: Sequence[str] = ()) -> tuple[list["Run"], PreparedProject]:
    """The project's own run, or one for each racer: from one start, with the same time limit."""
    from neurodraw.core.training.run import Run

    ready = prepare_project(project)
    network, settings, prepared = ready.project.network, project.settings, ready.prepared
    _ = ready.imprint  # Worked out here, off the window's thread.
    if not racers:
        return [Run(network, prepared.split, settings)], ready
    network, seconds = initialize(network, settings.seed, settings.init), settings.seconds or RACE_SECONDS
    entries = [changed(settings, method=method, restarts=1, seconds=seconds) for method in racers]
    list(
        warm_up([kernel_settings(entry, entry.method) for entry in entries])
    )  # So that no clock counts a compiler's time.
    for entry in entries:
        Run(network, prepared.split, entry).advance(1)
    return [Run(network, prepared.split, entry) for entry in entries], ready


def kernel_settings(settings: Settings, method: str) -> Settings:
    """Only what decides which kernels this method would run."""
    settings = changed(settings, method=method)
    return Settings(
        method=method, batch=settings.batch, precision=settings.precision, device="cpu", tolerance=0
    )


def warm_up(kernels: Sequence[Settings]) -> Iterator[None]:
    """Compile them, or load them from the cache."""
    for settings in kernels:
        method, network = METHODS.get(settings.method), templates.layered("1-2-1")
        if method and method.output_activation:
            network = with_output_activation(network, method.output_activation)
        (run,), _ = start_runs(Project(network, FormulaTask("x^2"), settings))
        run.advance(LAP_EPOCHS if method and method.polished else 1)
        yield
