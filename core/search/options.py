"""How to search, beside the settings of training."""

import math
from dataclasses import dataclass

from neurodraw.core.files import StrPath
from neurodraw.core.messages import InputError, tr
from neurodraw.core.network.model import Network
from neurodraw.core.project import Project

MAX_WORKERS = 1024


@dataclass(frozen=True, kw_only=True)
class Options:
    drawn: Project | Network | None = None
    """Lends its inputs and outputs, with their names, formulas and columns."""
    anneal_seconds: float | None = None
    """Anneal over structures for this long, in place of trying them all."""
    start_from_drawn: bool = False
    as_in_thesis: bool = False
    """One random function, one start for each network, per-sample SGD, a shared validation sample."""
    eliminate: bool = True
    """False gives every architecture the full effort."""
    workers: int | None = None
    """Threads or processes on this machine; one for each core by default."""
    scheduler: str | None = None
    """The address of a Dask scheduler, to use in place of this machine's cores."""
    progress_file: StrPath | None = None
    """By default progress is saved in the user's state folder."""

    def __post_init__(self) -> None:
        if self.anneal_seconds is not None and not 0 < self.anneal_seconds < math.inf:
            raise InputError(tr("The time for annealing must be a number of seconds above 0."))
        if self.anneal_seconds and self.as_in_thesis:
            raise InputError(tr("The thesis's procedure tries every architecture, so it cannot anneal."))
        require_workers(self.workers)


def require_workers(workers: int | None) -> None:
    if workers is not None and not 1 <= workers <= MAX_WORKERS:
        raise InputError(tr("The number of workers must be from 1 to {most}.").format(most=MAX_WORKERS))
