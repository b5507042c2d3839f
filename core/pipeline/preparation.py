"""The way into training and out of it, for the window, the commands and the search alike."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.structs import replace

from neurodraw.core.engine.graph import flatten
from neurodraw.core.engine.reference import plain_outputs
from neurodraw.core.messages import InputError, tr
from neurodraw.core.network.binding import bound, in_order
from neurodraw.core.network.model import Network
from neurodraw.core.pipeline.calibration import calibration_from
from neurodraw.core.pipeline.extrapolation import ranges_after_training
from neurodraw.core.project import Project
from neurodraw.core.tasks.dataset import Dataset
from neurodraw.core.tasks.dismissed_columns import Offered, offered_with, split_as_offered
from neurodraw.core.tasks.model import READING_OPTIONS, Encoding, FormulaTask, Ranges, Seen, TableTask, Task
from neurodraw.core.tasks.port_coding import PortCoder
from neurodraw.core.tasks.ports import has_all, slots
from neurodraw.core.tasks.prepare import Prepared, Rows, prepare

MOST_CALIBRATION_ROWS = 2000
"""With so many, a 90% interval covers 89 to 91%. The window calibrates at every frame that asks."""

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".data", ".xlsx", ".xlsm", ".xls", ".ods")


@dataclass(frozen=True)
class Imprint:
    """What training leaves in a project beside the weights."""

    inputs: tuple[str, ...]
    """The ids of the inputs that take columns, in the order of the encoding."""
    encoding: Encoding | None
    seen: Seen
    ranges: Ranges
    columns: Encoding
    test: Rows
    """Some or all of the test rows, which have `columns`."""

    def on(self, project: Project, network: Network) -> Project:
        network = in_order(network, self.inputs)
        known = replace(project, encoding=self.encoding, seen=self.seen, ranges=self.ranges)
        return self.calibrated(replace(known, network=network, random_weights=None))

    def calibrated(self, project: Project) -> Project:
        """With the misses of its present weights on the test rows. It may have dropped some columns."""
        network, encoding, calibration = project.network, project.encoding or self.columns, None
        if len(self.test.targets) and encoding.classes is None and network.has_weights:
            places = {column.name: place for place, column in enumerate(self.columns.features)}
            features = self.test.features[:, [places[column.name] for column in encoding.features]]
            with suppress(InputError), np.errstate(all="ignore"):
                coder, parameters = PortCoder(network, encoding), np.array(network.parameters, float)
                answers = coder.decode(plain_outputs(flatten(network), parameters, coder.encode(features)))
                calibration = calibration_from(project, self.test.targets - answers)
        return replace(project, calibration=calibration)


@dataclass(frozen=True)
class PreparedProject:
    project: Project
    """Train its network on `prepared.split`. It has the new task, and its inputs in the split's order."""
    prepared: Prepared
    offered: Offered | None = None

    @cached_property
    def with_all_columns(self) -> Dataset:
        """The prepared rows, with the columns too that the design of these weights chose to do without."""
        offered = self.offered
        return offered.widened(self.prepared) if offered and offered.lately else self.prepared.data

    @cached_property
    def imprint(self) -> Imprint:
        inputs = tuple(neuron.id for neuron in bound(self.project.network, "input"))
        prepared, test = self.prepared, self.prepared.test
        some = np.random.default_rng(0).permutation(len(test.targets))[:MOST_CALIBRATION_ROWS]
        return Imprint(
            inputs,
            prepared.encoding,
            prepared.seen_after_training(),
            ranges_after_training(prepared, () if self.project.is_fresh else self.project.ranges),
            prepared.coder.encoding,
            Rows(test.features[some], test.targets[some]),
        )

    def trained(self, result: Network | Iterable[float]) -> Project:
        """With these parameters, or with any network of the same ports that learnt from the training rows."""
        network = result if isinstance(result, Network) else self.project.network.with_parameters(result)
        return self.imprint.on(self.project, network)


def as_task(given: Any, project: Project | None = None) -> Task | Dataset | None:
    """A Path or a name such as "a.csv" is a table, any other string a formula on [0, 1], and None the
    project's own task."""
    if given is None:
        return project.task if project else None
    if isinstance(given, str) and not given.lower().endswith(TABLE_SUFFIXES):
        return FormulaTask(given)
    if isinstance(given, str | Path):
        return TableTask(str(Path(given).absolute()))
    if isinstance(given, Task | Dataset):
        return given
    from neurodraw.core.tasks.tables.frames import dataset  # Polars is slow to import.

    return dataset(given)


def prepare_project(project: Project, task: Task | Dataset | None = None) -> PreparedProject:
    """For `task`, or for the project's own. Weights keep their columns and scaling, and are tested only on
    rows that they have never seen. A network with no weights, or with merely random ones, starts afresh."""
    given = project.task if task is None else task
    if given is None:
        raise InputError(tr("There is no task: give a formula or a table to learn."))
    settings = project.settings
    if isinstance(task, TableTask) and not project.is_fresh:
        given = _with_kept_options(task, project.task)
    prepared = prepare(
        project.network,
        _without_dismissed_columns(given, project) if isinstance(given, Dataset) else given,
        settings.test_fraction,
        settings.seed,
        project.encoding,
        seen=project.seen,
        fresh=project.is_fresh,
        former_task=project.task,
    )
    if offered := offered_with(prepared, given):
        prepared = split_as_offered(prepared, offered, settings.test_fraction, settings.seed)
    kept = None if isinstance(given, Dataset) else given
    return PreparedProject(replace(project, network=prepared.network, task=kept), prepared, offered)


def _without_dismissed_columns(data: Dataset, project: Project) -> Dataset:
    """A design may read only some of the columns that it was offered, and arrays still have them all."""
    encoding = project.encoding
    if not encoding or not has_all(data, encoding):
        return data
    offered = {name for entry in project.seen for name in entry.columns}
    dismissed = offered - {column.name for column in encoding.features + encoding.targets}
    kept = [place for place, column in enumerate(data.features) if column.name not in dismissed]
    has_spare_inputs = len(bound(project.network, "input")) > len(slots(encoding.features))
    return data if len(kept) == len(data.features) or has_spare_inputs else data.with_features(kept)


def held_out_rows(project: Project, task: Task | Dataset | None = None) -> list[int]:
    """The numbers of the test rows, from 1; for a table, as in its file."""
    return list(prepare_project(project, task).prepared.test_rows.tolist())


def kept_task(project: Project, task: TableTask) -> TableTask:
    """`task` with the columns that the project's network has, where it names none and the table has them."""
    from neurodraw.core.tasks.kept_columns import with_kept_columns  # Polars is slow to import.

    if project.encoding:
        with suppress(InputError):
            return with_kept_columns(
                _with_kept_options(task, project.task), project.network, project.encoding
            )
    return task


def _with_kept_options(task: TableTask, former: Task | None) -> TableTask:
    """Unless it says otherwise, the same file is read as before, and any newer table is split as before."""
    from neurodraw.core.tasks.tables.reading import load_table

    if not isinstance(former, TableTask):
        return task
    if task.path and Path(task.path).absolute() == Path(former.path).absolute():
        unsaid = [key for key in READING_OPTIONS if getattr(task, key) is None]
        task = replace(task, **{key: getattr(former, key) for key in unsaid})
    if task.split or task.group:
        return task
    with suppress(InputError):
        load_table(task).find([former.group] if former.group else [])
        return replace(task, split=former.split, group=former.group)
    return task
