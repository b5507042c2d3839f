"""What a goal was set for, kept through a student's edits so that the window judges as the teacher will."""

from msgspec.structs import replace

from neurodraw.core.fileformat.goal import Assignment
from neurodraw.core.network.model import Network, Neuron
from neurodraw.core.project import Project
from neurodraw.core.tasks.model import TableTask
from neurodraw.core.training.settings import Settings


def assignment_of(project: Project) -> Assignment:
    return project.assignment or _as_it_stands(project)


def with_assignment_kept(before: Project, after: Project) -> Project:
    if not (before.goal and after.goal) or before.assignment or after.goal is not before.goal:
        return after
    former = _as_it_stands(before)
    return after if _as_it_stands(after) == former else replace(after, assignment=former)


def as_assigned(project: Project) -> Project:
    """With the assigned task, seed, test share and loss."""
    given = assignment_of(project)
    return replace(project, task=given.task, settings=_with_terms(project.settings, given.settings))


def blank_project(assignment: Assignment) -> Project:
    return Project(Network(assignment.ports), assignment.task, assignment.settings, assignment.columns)


def _as_it_stands(project: Project) -> Assignment:
    ports = tuple(
        Neuron(n.id, n.kind, n.activation, label=n.label, formula=n.formula)
        for n in project.network.neurons
        if n.kind != "hidden"
    )
    encoding = project.encoding if isinstance(project.task, TableTask) else None
    columns = encoding and encoding.without_scaling()
    return Assignment(ports, project.task, _with_terms(Settings(), project.settings), columns)


def _with_terms(settings: Settings, terms: Settings) -> Settings:
    return replace(settings, seed=terms.seed, test_fraction=terms.test_fraction, loss=terms.loss)
