"""What a project's weights mean, as they are drawn afresh and as the drawing is edited."""

from collections.abc import Iterable
from contextlib import suppress

from msgspec.structs import replace

from neurodraw.core.edits.assignment import with_assignment_kept
from neurodraw.core.messages import InputError
from neurodraw.core.network.model import Network
from neurodraw.core.pipeline.preparation import prepare_project
from neurodraw.core.project import Project, weights_checksum
from neurodraw.core.tasks.model import TableTask
from neurodraw.core.tasks.ports import after_edit
from neurodraw.core.tasks.prepare import Prepared
from neurodraw.core.training.starts import initialize


def with_random_weights(project: Project, seed: int) -> Project:
    """Frozen ones stay, and with them the scaling and the record of seen rows."""
    blank = project.network.without_weights()
    network = initialize(blank, seed, project.settings.init)
    return _afresh(project, network) if blank.is_blank else replace(project, network=network)


def with_weights(project: Project, weights: Iterable[float], prepared: Prepared | None) -> Project:
    """Weights set by hand. Where they were random, they go on meaning what they did on the screen."""
    moved = replace(project, network=project.network.with_parameters(weights))
    if prepared and project.is_fresh and isinstance(project.task, TableTask):
        return replace(moved, encoding=prepared.encoding, random_weights=None)
    return moved


def edited(before: Project, after: Project) -> Project:
    """`after`, with what `before` knew of its weights and its goal carried over the change."""
    return with_assignment_kept(before, _with_meaning_kept(before, after))


def _with_meaning_kept(before: Project, after: Project) -> Project:
    if after.network is before.network or (after.encoding, after.seen) != (before.encoding, before.seen):
        return after
    if after.random_weights not in (None, before.random_weights):  # They were just drawn afresh.
        return after
    untyped = before.is_fresh and _values(after.network) <= _values(before.network)
    if untyped and isinstance(before.task, TableTask) and not after.network.without_weights().is_blank:
        # Random weights that are frozen go on meaning what they did on the screen.
        with suppress(InputError):
            return replace(after, encoding=prepare_project(before).prepared.encoding, random_weights=None)
    if before.encoding:
        own_columns = isinstance(after.task, TableTask | None)
        network, encoding = after_edit(before.network, after.network, before.encoding, own_columns)
        after = replace(after, network=network, encoding=encoding)
    if after.network.is_blank:
        return _afresh(after, after.network)
    if before.is_fresh:
        after = _afresh(after, after.network)
        return after if untyped else replace(after, random_weights=None)
    return after


def _afresh(project: Project, network: Network) -> Project:
    """The columns stay; they are the user's choice."""
    encoding = project.encoding and project.encoding.without_scaling()
    checksum = None if network.is_blank else weights_checksum(network)
    return replace(project, network=network, encoding=encoding, seen=(), ranges=(), random_weights=checksum)


def _values(network: Network) -> set[float]:
    return {value for value in network.parameters if value}
