"""Turning a file into an exercise, and into the copy that students get."""

import csv
import io
from typing import Literal

import numpy as np
from msgspec.structs import replace

from neurodraw.core.fileformat.goal import Goal
from neurodraw.core.homework.exercise import Exercise
from neurodraw.core.messages import InputError, tr
from neurodraw.core.network import editing
from neurodraw.core.project import MAX_FILE_BYTES, Project
from neurodraw.core.tasks.dataset import Dataset, number_text
from neurodraw.core.tasks.holdout import Rule
from neurodraw.core.tasks.model import TableTask
from neurodraw.core.tasks.prepare import Prepared

Start = Literal["ports", "drawing", "weights"]
MAX_CELLS = MAX_FILE_BYTES // 50
"""A student's file may come to hold the table twice."""


def with_goal(project: Project, goal: Goal) -> Project:
    """For the task as it stands. A table moves into the file, with only the rows and columns in use."""
    if goal == Goal():
        raise InputError(tr("Give at least one bound."))
    project = replace(project, goal=goal, assignment=None)
    prepared = Exercise(project).prepared
    if not isinstance(project.task, TableTask):
        return project
    held = replace(project, task=_held_table(project.task, prepared))
    if _shape(Exercise(held).prepared.data) != _shape(prepared.data):
        raise InputError(tr("This table reads differently once it is inside the file. Paste it as the task."))
    return held


def for_students(exercise: Project, start: Start = "ports") -> Project:
    """With the inputs and outputs alone, with the drawing too, or with its weights as well."""
    if start == "weights":
        return exercise
    network = exercise.network.without_weights()
    if start == "ports":
        network = editing.delete(network, [n.id for n in network.hidden], [s.ends for s in network.synapses])
        network = editing.change_neurons(network, [n.id for n in network.outputs], bias=None, frozen=False)
    encoding = exercise.encoding
    if encoding and network.is_blank:
        encoding = encoding.without_scaling()
    return replace(
        exercise,
        network=network,
        encoding=encoding,
        seen=(),
        ranges=(),
        calibration=None,
        random_weights=None,
    )


def _held_table(task: TableTask, prepared: Prepared) -> TableTask:
    data, last = prepared.data, prepared.holdout.rule is Rule.LAST or task.split == "last"
    if len(data) * len(data.columns) > MAX_CELLS:
        raise InputError(tr("An exercise's table may have at most {limit:,} cells.").format(limit=MAX_CELLS))
    order = np.argsort(data.times, kind="stable") if last and data.times is not None else slice(None)
    cells = {
        column.name: [
            column.categories[int(value)] if column.categories else number_text(value)
            for value in data.values(place)[order].tolist()
        ]
        for place, column in enumerate(data.columns)
    }
    if task.group and data.groups is not None:
        cells.setdefault(task.group, [f"g{code}" for code in data.groups[order]])
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([list(cells), *zip(*cells.values(), strict=True)])
    return TableTask(
        text=text.getvalue(),
        inputs=tuple(column.name for column in data.features),
        outputs=tuple(column.name for column in data.targets),
        header=True,
        decimal=".",
        classify=prepared.class_names is not None,
        split="last" if last else "random",
        group=task.group,
        missing=(),
        scaling=task.scaling,
    )


def _shape(data: Dataset) -> object:
    return len(data), [(column.name, set(column.categories or ())) for column in data.columns]
