"""A task made ready for one network: loaded, split, and scaled by its training rows."""

from contextlib import suppress
from dataclasses import dataclass
from dataclasses import replace as changed
from functools import cached_property

import numpy as np

from neurodraw.core.messages import InputError, tr
from neurodraw.core.network.binding import bound
from neurodraw.core.network.model import Network
from neurodraw.core.tasks import scaling
from neurodraw.core.tasks.dataset import Dataset
from neurodraw.core.tasks.digits import digits_columns, digits_dataset
from neurodraw.core.tasks.formulas import MAX_MAGNITUDE, formula_columns, formula_dataset
from neurodraw.core.tasks.holdout import Holdout, hold_out, units_of
from neurodraw.core.tasks.model import (
    DigitsTask,
    Encoding,
    FirstSplit,
    FormulaTask,
    PaintedTask,
    PointsTask,
    Seen,
    SeenRows,
    TableTask,
    Task,
)
from neurodraw.core.tasks.points import painted_dataset, points_columns, points_dataset
from neurodraw.core.tasks.port_coding import PortCoder, input_names, output_names
from neurodraw.core.tasks.ports import (
    aligned,
    has_all,
    named_by_neurons,
    scalings_by_id,
    seated,
    unweighted_ports,
    with_inputs_for,
    with_known_roles,
)
from neurodraw.core.tasks.seen_rows import recorded, rows_of_spared_groups, rows_seen
from neurodraw.core.tasks.split import Samples, Split
from neurodraw.core.tasks.version_1_split import entries_if_trained_on

MAX_INPUT_VALUES = 250_000_000


@dataclass(frozen=True)
class Rows:
    """In the user's units, row for row as in the split. A category or class is its index."""

    features: np.ndarray
    """float64 [row, feature]."""
    targets: np.ndarray
    """float64 [row, target]; for classes a single column."""


@dataclass(frozen=True)
class Prepared:
    encoding: Encoding | None
    """To be saved with the trained weights. None for a formula, unless the weights came scaled."""
    train: Rows
    test: Rows
    feature_ranges: tuple[tuple[float, float], ...]
    coder: PortCoder
    network: Network
    """As given, but for the order of its inputs where a new category came between them."""
    data: Dataset
    holdout: Holdout
    record: Seen
    seen: np.ndarray
    """A mask of the rows of `data` that the weights may have learnt from already."""

    @cached_property
    def split(self) -> Split:
        """Made when training asks: a column of many categories is a thousand times larger here."""
        coder = self.coder
        train, test = (
            Samples(coder.encode(rows.features), coder.encode_targets(rows.targets))
            for rows in (self.train, self.test)
        )
        train = changed(train, units=units_of(self.data, np.flatnonzero(self.holdout.train)))
        return Split(train, test, coder.output_scales, self.class_names is not None, self.data.noisy)

    def seen_after_training(self) -> Seen:
        return recorded(self.record, self.data, self.seen | self.holdout.train)

    @property
    def test_rows(self) -> np.ndarray:
        """Their numbers from 1; for a table, as in the user's file."""
        return np.asarray(self.data.line_numbers[self.holdout.test])

    @property
    def rows_used(self) -> int:
        return len(self.train.features) + len(self.test.features)

    @property
    def feature_names(self) -> list[str]:
        return [column.name for column in self.coder.encoding.features]

    def input_names(self, drawing: Network) -> list[str]:
        """The columns of the inputs that take one, in the order that `drawing` has them."""
        names = input_names(self.coder.encoding)
        own, drawn = ([neuron.id for neuron in bound(each, "input")] for each in (self.network, drawing))
        if len(own) != len(names) or set(own) != set(drawn):
            return names
        held = dict(zip(own, names, strict=True))
        return [held[neuron_id] for neuron_id in drawn]

    @property
    def output_names(self) -> list[str]:
        """One for each output neuron."""
        return output_names(self.coder.encoding, len(self.coder.output_scales))

    @property
    def class_names(self) -> tuple[str, ...] | None:
        return self.coder.encoding.classes

    def encode(self, features: np.ndarray) -> np.ndarray:
        """[row, feature] in the user's units to [row, input neuron]."""
        return self.coder.encode(features)

    def decode(self, outputs: np.ndarray) -> np.ndarray:
        """[row, output neuron] to the user's units, or to [row, class] probabilities."""
        return self.coder.decode(outputs)


def ports(task: Task | Dataset) -> tuple[list[str], list[str]]:
    """The names of the input and output neurons that a network needs for this task."""
    if isinstance(task, FormulaTask):
        columns = formula_columns(task, None)
    elif isinstance(task, PointsTask | PaintedTask):
        columns = points_columns(task)
    elif isinstance(task, DigitsTask):
        columns = digits_columns(task)
    else:
        columns = dataset_of(task, None, 0).encoding
    return input_names(columns), output_names(columns)


def dataset_of(task: Task | Dataset, network: Network | None, seed: int) -> Dataset:
    match task:
        case FormulaTask():
            return formula_dataset(task, network, seed)
        case PointsTask():
            return points_dataset(task, seed)
        case DigitsTask():
            return digits_dataset(task, seed)
        case PaintedTask():
            return painted_dataset(task, len(network.outputs) if network else 1)
        case TableTask():
            from neurodraw.core.tasks.tables.selection import table_dataset  # Polars is slow to import.

            task = table_dataset(task, network)
        case Dataset() if network and task.for_network:
            task = task.for_network(network)
    return task.with_classes(len(network.outputs)) if network else task


def prepare(
    network: Network,
    task: Task | Dataset,
    test_fraction: float = 0.2,
    seed: int = 0,
    encoding: Encoding | None = None,
    *,
    seen: Seen = (),
    fresh: bool = False,
    former_task: Task | None = None,
) -> Prepared:
    """`encoding` and `seen` belong to the network's weights, which `fresh` says are merely random."""
    fresh = fresh or network.is_blank
    scalings = scalings_by_id(network, encoding) if encoding and not fresh else {}
    network, data = _matched(network, task, seed, encoding, fresh)
    coder = PortCoder(network, data.encoding)
    if encoding and encoding.final and not fresh and data.encoding.classes is None:
        message = tr(
            "This imported network ends in a softmax, so it learns classes, not numbers. "
            "Give it one column of classes as the target, or reset the weights."
        )
        raise InputError(message)
    if len(data) * len(coder.sources) > MAX_INPUT_VALUES:
        message = tr("Rows times inputs may be at most {limit:,}. Choose fewer columns or rows.")
        raise InputError(message.format(limit=MAX_INPUT_VALUES))
    _require_defined(network, coder, data)
    record = () if fresh else _worked_out(seen, data, network, encoding, (task, former_task))
    known = rows_seen(data, record)
    holdout = hold_out(data, test_fraction, seed, known, rows_of_spared_groups(data, record))
    train, test = (Rows(data.feature_values[m], data.target_values[m]) for m in (holdout.train, holdout.test))

    learns = data.scaled and (fresh or bool(scalings and unweighted_ports(network)))
    new = scaling.learnt(network, coder, train.features, train.targets) if learns else None
    coder = PortCoder(network, new if new and fresh else scaling.kept(network, scalings, data.encoding, new))
    ranges = data.ranges or tuple((float(v.min()), float(v.max())) for v in data.feature_values.T)
    saved = None if isinstance(task, FormulaTask) and not scalings else coder.encoding
    return Prepared(saved, train, test, ranges, coder, network, data, holdout, record, known)


def _matched(
    network: Network, task: Task | Dataset, seed: int, encoding: Encoding | None, fresh: bool
) -> tuple[Network, Dataset]:
    """The task's rows, and the network with its inputs in their columns' order."""
    if not isinstance(task, TableTask | Dataset):
        return network, dataset_of(task, network, seed)
    known = encoding or (None if fresh else named_by_neurons(network))
    if known and isinstance(task, TableTask):
        from neurodraw.core.tasks.kept_columns import with_kept_columns

        task = with_kept_columns(task, network, known, required=not fresh)
    data = dataset_of(task, network, seed)
    if encoding and encoding.named and data.named and data.guessed_roles and not fresh:
        data = with_known_roles(data, encoding)
    if known is None or not (encoding or has_all(data, known)):
        return network, data
    data = aligned(data, known, keep_categories=not fresh)
    network, features = (
        (network, with_inputs_for(network, data.features)) if fresh else seated(network, known, data.features)
    )
    return network, changed(data, features=features)


def _worked_out(
    seen: Seen,
    data: Dataset,
    network: Network,
    encoding: Encoding | None,
    tasks: tuple[Task | Dataset | None, ...],
) -> Seen:
    """With the rows that a file of version 1 learnt from. Of a changed table any row may be seen."""

    def entries(entry: SeenRows, first: FirstSplit) -> Seen:
        for task in [first.task] if first.task else filter(None, tasks):
            with suppress(InputError):
                _, former = _matched(network, task, first.seed, encoding, fresh=False)
                if found := entries_if_trained_on(former, task, first):
                    return found
        return (SeenRows(entry.columns or tuple(column.name for column in data.columns)),)

    return tuple(
        each for entry in seen for each in (entries(entry, entry.version_1) if entry.version_1 else [entry])
    )


def _require_defined(network: Network, coder: PortCoder, data: Dataset) -> None:
    if any(neuron.formula for neuron in network.inputs):
        defined = np.abs(coder.unscaled_inputs(data.feature_values)) <= MAX_MAGNITUDE
        if not defined.all():
            row, index = np.unravel_index(np.argmin(defined), defined.shape)
            values = zip(data.features[:6], data.feature_values[row], strict=False)
            place = ", ".join(f"{column.name} = {value:.6g}" for column, value in values)
            message = tr("The formula of input {name} is undefined or too large at {place}.")
            raise InputError(message.format(name=network.inputs[index].name, place=place))
