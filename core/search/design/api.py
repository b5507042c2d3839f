"""A design, or a shrinking, in one call."""

from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING, Any

from neurodraw.core.messages import InputError, tr
from neurodraw.core.network.check import require_computable
from neurodraw.core.network.model import Network
from neurodraw.core.pipeline.preparation import as_task
from neurodraw.core.project import Project, as_project
from neurodraw.core.search.design.options import DesignOptions
from neurodraw.core.training.settings import Settings, changed

if TYPE_CHECKING:
    from neurodraw.core.search.design.front import Front
    from neurodraw.core.search.design.study import Study

SETTINGS = ("seed", "test_fraction", "loss")
"""Those of training that a design heeds."""
OnProgress = Callable[["Front"], object]


def design(task: Any, *, on_progress: OnProgress | None = None, **options: Any) -> "Front":
    """Find a small, accurate network for `task`, which is whatever `train` takes.

    `options` are fields of DesignOptions, and `seed`, `test_fraction` and `loss`. If `on_progress` returns
    True, the design stops there, and the same call later resumes it.
    """
    return _finished(study_of(task, None, **options), on_progress)


def shrink(
    subject: Project | Network, task: Any = None, *, on_progress: OnProgress | None = None, **options: Any
) -> "Front":
    """Remove from a trained network what does not matter to `task`, or to its own. Otherwise as `design`."""
    return _finished(study_of(task, as_project(subject), **options), on_progress)


def study_of(task: Any, drawn: Project | None, **options: Any) -> "Study":
    from neurodraw.core.search.design.study import Study  # numba and SciPy are slow to import.

    names = (*DesignOptions.__annotations__, *SETTINGS)
    if unknown := options.keys() - set(names):
        message = tr("A design has no option {name}. Its options are {names}.")
        raise InputError(message.format(name=min(unknown), names=", ".join(names)))
    given = {name: options.pop(name) for name in SETTINGS if name in options}
    if drawn:
        require_computable(drawn.network)
    if (task := as_task(task, drawn)) is None:
        raise InputError(tr("There is no task: give a formula or a table to learn."))
    return Study(
        task, changed(drawn.settings if drawn else Settings(), **given), DesignOptions(**options), drawn
    )


def _finished(study: "Study", on_progress: OnProgress | None) -> "Front":
    from neurodraw.core.search.design.run import run_design

    with closing(run_design(study)) as fronts:
        for front in fronts:
            if on_progress is not None and on_progress(front) is True:
                break
    return front
