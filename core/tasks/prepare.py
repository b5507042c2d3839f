"""A task made ready for one network: loaded, split, and scaled by its training rows."""

from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from neurodraw.core.messages import InputError, tr
from neurodraw.core.network.model import Network
from neurodraw.core.tasks.coder import Coder, OneHot, input_names, output_names
from neurodraw.core.tasks.dataset import Dataset
from neurodraw.core.tasks.formulas import MAX_MAGNITUDE, formula_columns, formula_dataset
from neurodraw.core.tasks.model import (
    Encoding,
    FormulaTask,
    PaintedTask,
    PointsTask,
    Scaling,
    TableTask,
    Task,
)
from neurodraw.core.tasks.points import painted_dataset, points_columns, points_dataset
from neurodraw.core.tasks.split import Samples, Split

# Fewer rows than this are a truth table or a sketch, of which none can be spared.
FEWEST_ROWS_TO_SPLIT = 10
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
    split: Split
    encoding: Encoding | None
    """To be saved with the trained weights. None for a formula."""
    train: Rows
    test: Rows
    feature_ranges: tuple[tuple[float, float], ...]
    coder: Coder

    @property
    def rows_used(self) -> int:
        return len(self.split.train) + len(self.split.test)

    @property
    def feature_names(self) -> list[str]:
        return [column.name for column in self.coder.encoding.features]

    @property
    def output_names(self) -> list[str]:
        """One for each output neuron."""
        return output_names(self.coder.encoding, len(self.split.output_scale))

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
    else:
        columns = dataset_of(task, None, 0).encoding
    return input_names(columns), output_names(columns)


def dataset_of(task: Task | Dataset, network: Network | None, seed: int) -> Dataset:
    match task:
        case FormulaTask():
            return formula_dataset(task, network, seed)
        case PointsTask():
            return points_dataset(task, seed)
        case PaintedTask():
            return painted_dataset(task, len(network.outputs) if network else 1)
        case TableTask():
            from neurodraw.core.tasks.tables.selection import table_dataset  # Polars is slow to import.

            task = table_dataset(task, network)
    return task.with_classes(len(network.outputs)) if network else task


def prepare(
    network: Network,
    task: Task | Dataset,
    test_fraction: float = 0.2,
    seed: int = 0,
    encoding: Encoding | None = None,
) -> Prepared:
    """`encoding` is the one that the network's weights were trained under; it is kept while it suits."""
    data = dataset_of(task, network, seed)
    coder = Coder(network, data.encoding)
    if len(data) * len(coder.sources) > MAX_INPUT_VALUES:
        message = tr("Rows times inputs may be at most {limit:,}. Choose fewer columns or rows.")
        raise InputError(message.format(limit=MAX_INPUT_VALUES))
    _require_defined(network, coder, data)
    train, test = (
        Rows(data.feature_values[rows], data.target_values[rows])
        for rows in _split_rows(data, test_fraction, seed)
    )
    if data.scaled:
        learnt = _learn_scaling(coder, train)
        trained = any(synapse.weight is not None for synapse in network.synapses)
        coder = Coder(network, _carried_over(encoding, learnt) if encoding and trained else learnt)
    train_samples, test_samples = (
        Samples(coder.encode(rows.features), coder.encode_targets(rows.targets)) for rows in (train, test)
    )
    classifies = coder.encoding.classes is not None
    split = Split(train_samples, test_samples, coder.output_scales, classifies, data.noisy)
    ranges = data.ranges or tuple((float(v.min()), float(v.max())) for v in data.feature_values.T)
    return Prepared(
        split, None if isinstance(task, FormulaTask) else coder.encoding, train, test, ranges, coder
    )


def _require_defined(network: Network, coder: Coder, data: Dataset) -> None:
    if any(neuron.formula for neuron in network.inputs):
        defined = np.abs(coder.unscaled_inputs(data.feature_values)) <= MAX_MAGNITUDE
        if not defined.all():
            row, index = np.unravel_index(np.argmin(defined), defined.shape)
            values = zip(data.features[:6], data.feature_values[row], strict=False)
            place = ", ".join(f"{column.name} = {value:.6g}" for column, value in values)
            message = tr("The formula of input {name} is undefined or too large at {place}.")
            raise InputError(message.format(name=network.inputs[index].name, place=place))


def _split_rows(data: Dataset, test_fraction: float, seed: int) -> tuple[np.ndarray, np.ndarray]:
    if not 0 <= test_fraction < 1:
        raise InputError(tr("The test fraction must be at least 0 and below 1."))
    held_out = np.zeros(len(data), bool)
    if len(data) >= FEWEST_ROWS_TO_SPLIT:
        order = data.always_train + np.random.default_rng(seed).permutation(len(data) - data.always_train)
        if data.encoding.classes is not None:
            # Evenly spaced picks from rows grouped by class take the same share of each.
            order = order[np.argsort(data.target_values[order, 0], kind="stable")]
            _, firsts = np.unique(data.target_values[order, 0], return_index=True)
            order = np.delete(order, firsts)
        count = min(round(len(data) * test_fraction), len(order), len(data) - 1)
        held_out[order[((np.arange(count) + 0.5) * len(order) / max(count, 1)).astype(int)]] = True
    return np.flatnonzero(~held_out), np.flatnonzero(held_out)


def _learn_scaling(coder: Coder, train: Rows) -> Encoding:
    inputs = [
        Scaling() if isinstance(source, OneHot) else _standardising(values)
        for source, values in zip(coder.sources, coder.unscaled_inputs(train.features).T, strict=True)
    ]
    outputs = [] if coder.encoding.classes else [_standardising(values) for values in train.targets.T]
    return replace(coder.encoding, inputs=tuple(inputs), outputs=tuple(outputs))


def _standardising(values: np.ndarray) -> Scaling:
    values = np.ascontiguousarray(values)
    size = float(np.abs(values).max())
    if values.min() == values.max():
        return Scaling(float(values[0]), size or 1.0)
    # Divided by their size first, tiny values do not vanish when squared.
    return Scaling(float(values.mean()), float((values / size).std()) * size or 1.0)


def _carried_over(old: Encoding, new: Encoding) -> Encoding:
    """The old scaling, if this is much the same data: a new one would shift what the weights mean."""

    def shape(encoding: Encoding) -> object:
        categories = [column.categories for column in (*encoding.features, *encoding.targets)]
        return categories, len(encoding.inputs), len(encoding.outputs)

    if shape(old) == shape(new) and all(
        abs(a.offset - b.offset) <= 5 * abs(a.scale) and 0.05 <= b.scale / abs(a.scale) <= 5
        for a, b in zip(old.inputs + old.outputs, new.inputs + new.outputs, strict=True)
    ):
        return replace(new, inputs=old.inputs, outputs=old.outputs)
    return new
