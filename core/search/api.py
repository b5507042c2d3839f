"""A search in one call."""

from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING, Any, overload

from neurodraw.core.messages import InputError, tr
from neurodraw.core.pipeline.preparation import as_task
from neurodraw.core.search.design.api import design
from neurodraw.core.search.families import Family
from neurodraw.core.search.options import Options
from neurodraw.core.search.rules import Space
from neurodraw.core.training.settings import Settings, changed
from neurodraw.core.training.unused_settings import report_unused

if TYPE_CHECKING:
    from neurodraw.core.search.design.front import Front
    from neurodraw.core.search.results import Standings


@overload
def find_architecture(target: Any, space: None = None, **options: Any) -> "Front": ...
@overload
def find_architecture(target: Any, space: Space | int | tuple[int, int], **options: Any) -> "Standings": ...
def find_architecture(
    target: Any,
    space: Space | int | tuple[int, int] | None = None,
    *,
    on_progress: Callable[[Any], object] | None = None,
    **options: Any,
) -> "Standings | Front":
    """Rank the architectures of `space`, or of the thesis's rule with so many hidden neurons, on `target`.

    It is a family, or whatever `train` takes. `options` are fields of Options and of Settings.
    If `on_progress` returns True, the search stops there, and the same call later resumes it.

    With no `space`, this is `design`.
    """
    if space is None:
        if isinstance(target, Family):
            raise InputError(
                tr("A family needs a space of architectures, such as a number of hidden neurons.")
            )
        return design(target, on_progress=on_progress, **options)
    from neurodraw.core.search.plan import SearchPlan
    from neurodraw.core.search.run import run_search

    if (task := target if isinstance(target, Family) else as_task(target)) is None:
        raise InputError(tr("There is no task: give a formula or a table to learn."))
    own = {name: options.pop(name) for name in Options.__annotations__ if name in options}
    plan = SearchPlan(
        task,
        space if isinstance(space, Space) else Space(space),
        changed(Settings(), **options),
        Options(**own),
    )
    report_unused(options, plan.trainer.settings.method)
    with closing(run_search(plan)) as snapshots:
        for standings in snapshots:
            if on_progress is not None and on_progress(standings) is True:
                break
    return standings
