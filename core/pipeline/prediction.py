"""A trained network's answers for raw rows, in the user's units or class names."""

import os
import warnings
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from msgspec import structs

from neurodraw.core.engine.evaluate import outputs
from neurodraw.core.engine.graph import Graph, flatten
from neurodraw.core.engine.reference import plain_outputs
from neurodraw.core.messages import InputError, tr
from neurodraw.core.network.model import Network
from neurodraw.core.pipeline.calibration import caveat, margins
from neurodraw.core.pipeline.extrapolation import (
    Outside,
    Range,
    outside,
    rounded_outwards,
    unusual_rows,
    warn,
)
from neurodraw.core.pipeline.preparation import prepare_project
from neurodraw.core.project import Project, as_project
from neurodraw.core.tasks.digits import digits_columns
from neurodraw.core.tasks.expression import natural_order, parse
from neurodraw.core.tasks.formulas import formula_columns
from neurodraw.core.tasks.model import (
    Column,
    DigitsTask,
    Encoding,
    FormulaTask,
    PaintedTask,
    PointsTask,
    TableTask,
)
from neurodraw.core.tasks.points import points_columns
from neurodraw.core.tasks.port_coding import Computed, PortCoder
from neurodraw.core.tasks.tokens import plain_name

if TYPE_CHECKING:
    from neurodraw.core.tasks.tables.table import Table

INPUT_VALUES_AT_ONCE = 500_000
"""A text column spreads over an input for each of its values, so long tables go in parts."""
WORK_THAT_REPAYS_KERNELS = 3e8
"""Multiplications that NumPy does in about the time that numba takes to load."""


class Predictor:
    """A project checked and made ready to answer. The exports start from one too."""

    def __init__(self, subject: Project | Network, compiled: bool | None = True) -> None:
        """Unless `compiled`, it is slower on long tables but never waits for numba. None leaves it to the
        number of rows, which suits one that is used only once."""
        project, self._compiled = as_project(subject), compiled
        self.project = project
        self.graph: Graph = flatten(project.network)
        if not project.network.has_weights:
            raise InputError(tr("Some weights or biases are not set. Train the network first."))
        self.parameters = np.array(project.network.parameters, np.float64)
        self.coder = PortCoder(project.network, _encoding_of(project))
        self.encoding = self.coder.encoding
        self._missing = project.task.missing if isinstance(project.task, TableTask) else None

    @cached_property
    def ranges(self) -> list[Range | None]:
        """Each feature's least and greatest value in training, rounded. None for text, or if not known."""
        known = {} if self.project.is_fresh else {name: ends for name, *ends in self.project.ranges}
        formulas = [source for source in self.coder.sources if isinstance(source, Computed)]
        in_formulas = {place for formula in formulas for place in formula.features.values()}
        found = (known.get(column.name) for column in self.encoding.features)
        return [
            rounded_outwards(ends[0], ends[1], place in in_formulas) if ends else None
            for place, ends in enumerate(found)
        ]

    def outside(self, features: np.ndarray, unusual: np.ndarray | None = None) -> list[Outside]:
        """The columns in which any of these rows leaves the training range."""
        unusual = unusual_rows(self.ranges, features) if unusual is None else unusual
        return outside(self.encoding.features, self.ranges, features, unusual)

    def margins(self, level: float) -> np.ndarray:
        """For each target: the true value is within this of the answer for a share `level` of new rows.

        Raises InputError, which says why, if there is no honest interval.
        """
        return margins(self.project, level)

    def require_classes(self) -> None:
        if self.encoding.classes is None:
            raise InputError(tr("This network gives numbers and not classes, so it has no probabilities."))

    def features(self, rows: Any) -> np.ndarray:
        """[row, feature] from a file's path, an array, a data frame or a dictionary; NaN marks a gap."""
        columns = self.encoding.features
        numeric = type(rows) is np.ndarray and rows.dtype.kind in "iuf"
        if len(columns) > 1 and getattr(rows, "ndim", 0) == 1 and hasattr(rows, "to_dict"):
            return self.features(rows.to_dict())  # One row of a pandas frame.
        if np.isscalar(rows) and not isinstance(rows, str):
            return self.features(np.array([rows]))
        if isinstance(rows, np.ndarray | list | tuple) and len(columns) > 1 and _is_one_row(rows):
            return self.features(rows[None] if isinstance(rows, np.ndarray) else [rows])
        if numeric and not any(column.categories for column in columns):
            rows = rows[:, None] if rows.ndim == 1 else rows
            numbers = [column.number or 0 for column in columns]
            reordered = self.encoding.table_width == len(columns) and numbers != sorted(numbers)
            if rows.shape[1:] == (len(columns),) and not reordered:
                return np.asarray(rows, np.float64)
        from neurodraw.core.tasks.tables.matching import features_in  # Polars is slow to import.

        return features_in(self.table(rows), self.encoding)

    def table(self, rows: Any) -> "Table":
        from neurodraw.core.tasks.tables import frames, matching

        if isinstance(rows, str | os.PathLike):
            rows = TableTask(os.fspath(rows))
        if not isinstance(rows, TableTask):
            return frames.table_from(rows, TableTask(missing=self._missing))
        missing = self._missing if rows.missing is None else rows.missing
        return matching.table_for(structs.replace(rows, missing=missing), self.encoding)

    def answers(self, features: np.ndarray, unusual: np.ndarray | None = None) -> np.ndarray:
        """[row, output] in the user's units, or [row, class] probabilities. A row with a gap is all NaN."""
        with np.errstate(all="ignore"):
            return self.coder.finish(self.sums(features, unusual))

    def sums(self, features: np.ndarray, unusual: np.ndarray | None = None) -> np.ndarray:
        """The output neurons' values with their scaling undone; for classes, as logits.

        The `unusual_rows`, if they are at hand, spare it the search for gaps.
        """
        step = max(1, INPUT_VALUES_AT_ONCE // self.graph.input_count)
        with np.errstate(all="ignore"):
            if len(features) > step and not self.coder.copies:
                parts = (features[at : at + step] for at in range(0, len(features), step))
                sums = np.concatenate([self._sums(part) for part in parts])
            else:
                sums = self._sums(features)
            # A step neuron or a one-hot input would turn a gap into an ordinary number.
            gaps = _with_gaps(features) if unusual is None else unusual[_with_gaps(features[unusual])]
        sums[gaps] = np.nan
        return sums

    def _sums(self, features: np.ndarray) -> np.ndarray:
        inputs = self.coder.unscaled_inputs(features)
        sums = self.coder.sums(self._outputs(inputs))
        if not self.coder.copies:
            sums[_with_gaps(inputs)] = np.nan
        return sums

    def _outputs(self, inputs: np.ndarray) -> np.ndarray:
        graph, parameters = self.graph, self._folded_parameters
        is_long = len(inputs) * graph.forward_work > WORK_THAT_REPAYS_KERNELS
        compiled = is_long if self._compiled is None else self._compiled
        return (outputs if compiled else plain_outputs)(graph, parameters, inputs)

    @cached_property
    def _folded_parameters(self) -> np.ndarray:
        """With the inputs' scaling taken into the first weights, which spares a pass over the rows."""
        graph, coder, parameters = self.graph, self.coder, self.parameters.copy()
        weights, first = parameters[: graph.synapse_count], graph.input_count
        entering = graph.sources < first
        sources, targets = graph.sources[entering], graph.targets[entering]
        weights[entering] /= coder.input_scales[sources]
        np.subtract.at(
            parameters, graph.biases[targets - first], weights[entering] * coder.input_offsets[sources]
        )
        return parameters


def _with_gaps(values: np.ndarray) -> np.ndarray:
    """The places of the rows that are not all finite."""
    return np.empty(0, int) if np.isfinite(values.sum()) else np.flatnonzero(~np.isfinite(values).all(axis=1))


def _is_one_row(rows: Any) -> bool:
    return len(rows) > 0 and (rows[0] is None or np.isscalar(rows[0])) and not isinstance(rows[0], np.void)


_last: list[tuple[Project | Network, Predictor]] = []


def predict(project: Project | Network, rows: Any) -> np.ndarray:
    """[row, output] in the user's units, or for a classifier each row's class name.

    `rows` is a table's path, an array, a data frame or a dictionary of columns. Columns are matched by name,
    or by position where there are no names. A row with a gap gets NaN, or None for its class. Values outside
    the training range bring an OutsideRangeWarning.
    """
    predictor = _predictor_for(project)
    flagged, classes = _flagged(predictor, rows), predictor.encoding.classes
    if classes is None:
        return predictor.answers(*flagged)
    return np.array([*classes, None], object).take(likeliest(predictor.sums(*flagged)))


def probabilities(project: Project, rows: Any) -> np.ndarray:
    """[row, class] for a classifier, in the order of `project.encoding.classes`."""
    predictor = _predictor_for(project)
    predictor.require_classes()
    return predictor.answers(*_flagged(predictor, rows))


def interval(project: Project, rows: Any, level: float = 0.9) -> tuple[np.ndarray, np.ndarray]:
    """The low and the high ends, each [row, output], that hold the true value for this share of new rows."""
    predictor = _predictor_for(project)
    reach = predictor.margins(level)
    if assumption := caveat(project, level):
        warnings.warn(assumption, stacklevel=2)
    answers = predictor.answers(*_flagged(predictor, rows))
    return answers - reach, answers + reach


def _predictor_for(subject: Project | Network) -> Predictor:
    """The last one is kept, for programs that ask about one row after another."""
    for known, predictor in _last:
        if known is subject:
            return predictor
    predictor = Predictor(subject)
    if not predictor.project.is_fresh:  # Random weights take their scaling from a table, which may change.
        _last[:] = [(subject, predictor)]
    return predictor


def _flagged(predictor: Predictor, rows: Any) -> tuple[np.ndarray, np.ndarray | None]:
    """The features, and the unusual rows among them if there are ranges to go by."""
    features = predictor.features(rows)
    if not any(predictor.ranges):
        return features, None
    unusual = unusual_rows(predictor.ranges, features)
    if found := predictor.outside(features, unusual):
        in_file = isinstance(rows, str | os.PathLike | TableTask)
        warn(found, predictor.table(rows).lines if in_file else np.arange(1, len(features) + 1))
    return features, unusual


def likeliest(scores: np.ndarray) -> np.ndarray:
    """Each row's class from its probabilities or its outputs; one past the last for a row with no answer."""
    rivals = [np.zeros(1), scores[:, 0]] if scores.shape[1] == 1 else list(scores.T)
    # A class at a time: along so short an axis, argmax is several times slower.
    best, leader = rivals[0], np.zeros(len(scores), np.min_scalar_type(len(rivals)))
    for index, rival in enumerate(rivals[1:], 1):
        np.maximum(leader, (rival > best) * leader.dtype.type(index), out=leader)
        best = np.maximum(best, rival)
    leader[np.isnan(best)] = len(rivals)
    return leader


def _encoding_of(project: Project) -> Encoding:
    if project.is_fresh and isinstance(project.task, TableTask):
        # Random weights have no scaling of their own: they get the one that training would start from.
        with suppress(InputError):
            return prepare_project(project).prepared.coder.encoding
    return project.encoding or _implied_encoding(project)


def _implied_encoding(project: Project) -> Encoding:
    """Without a saved one nothing is scaled, and names come from the task or else from the neurons."""
    network, task = project.network, project.task
    with suppress(InputError):
        if isinstance(task, FormulaTask):
            return PortCoder(network, formula_columns(task, network)).encoding
        if isinstance(task, DigitsTask):
            return PortCoder(network, digits_columns(task)).encoding
        if isinstance(task, PointsTask | PaintedTask):
            return PortCoder(network, points_columns(task, len(network.outputs))).encoding
    return Encoding(
        tuple(map(Column, _feature_names(network))), tuple(Column(n.name) for n in network.outputs)
    )


def _feature_names(network: Network) -> list[str]:
    plain = [neuron.name for neuron in network.inputs if not neuron.formula]
    used = {name for n in network.inputs if n.formula for name in parse(n.formula, plain).variables}
    return plain + sorted(used - set(map(plain_name, plain)), key=natural_order)
