"""What the live views draw: a task's points, and a network's answers on them and on a grid."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from neurodraw.core.engine.graph import Graph, flatten
from neurodraw.core.engine.losses import Loss, LossName, loss_for
from neurodraw.core.engine.reference import VALUES_AT_ONCE, forward_graph
from neurodraw.core.messages import InputError
from neurodraw.core.network.binding import Columns
from neurodraw.core.network.check import NotComputableError, Report
from neurodraw.core.network.model import Network, Neuron, Synapse
from neurodraw.core.network.templates import from_edges
from neurodraw.core.pipeline.preparation import PreparedProject, kept_task, prepare_project
from neurodraw.core.project import Project
from neurodraw.core.tasks.model import TableTask
from neurodraw.core.tasks.port_coding import input_names, output_names
from neurodraw.core.tasks.prepare import Prepared, Rows, ports
from neurodraw.core.training.measures import error_from_sums
from neurodraw.core.training.starts import initialize

CURVE_POINTS = 256
MAP_SIDE = 64
SHARP = 3
"""At rest, a small network's map is this many times finer."""
MAX_ROWS = 2000
MAX_VALUES = 4_000_000
"""Neurons times points in one pass; it bounds the memory."""


@dataclass(frozen=True)
class Sight:
    """Answers are in the user's units, or are the probabilities of the classes."""

    responses: dict[str, np.ndarray]
    """Each neuron's value along the one feature, or over the two as [y, x]."""
    surface: np.ndarray | None
    """The answers there, as [x, answer] or [y, x, answer]."""
    train: np.ndarray | None
    test: np.ndarray | None
    """The answers for the probe's rows."""
    sums: np.ndarray | None = None
    """The outputs' weighted sums for those rows, training ones first."""


class Probe:
    """It shows as much as it can: the data if the drawing does not fit it, and the computable neurons of a
    network that has others too. Raises InputError only if the task itself is unusable."""

    def __init__(self, project: Project, report: Report) -> None:
        self.task = project.task
        self.ready, self.misfit = _prepared(project)
        """The misfit says why the drawing's inputs and outputs do not suit the task."""
        self.graph: Graph | None = None
        self.whole = report.computable
        self.prepared = self.ready.prepared
        features = self.features = self.prepared.coder.encoding.features
        numeric = all(column.categories is None for column in features)
        self.dimensions = len(features) if numeric and len(features) <= 2 else 0
        """Of the grid; 0 where there is none."""
        self.train, self.test = map(_thinned, (self.prepared.train, self.prepared.test))
        if not self.misfit:
            with suppress(NotComputableError):
                network = initialize(
                    _computable_part(self.prepared.network, report),
                    project.settings.seed,
                    project.settings.init,
                )
                self.graph, self._start = flatten(network), np.array(network.parameters, float)
        self._answers = not any(neuron.id in report.spoiled for neuron in project.network.outputs)
        self._wiring = _wiring(project.network)
        self._grids: dict[int, np.ndarray] = {}

    @property
    def work(self) -> int:
        """About how many multiplications a look takes; a NumPy call counts as ten thousand."""
        if not self.graph:
            return 0
        points = len(self._row_inputs) + (0, CURVE_POINTS, MAP_SIDE**2)[self.dimensions]
        return (points + 1) * self.graph.parameter_count + 10_000 * self.graph.neuron_count

    def describes(self, network: Network) -> bool:
        """Whether this is still the drawing that was probed, weights apart."""
        return self.whole and self.graph is not None and self._wiring == _wiring(network)

    def columns(self, project: Project) -> Columns:
        """What the drawing's ports stand for. Columns that trained weights lack come after their own."""
        inputs, outputs = self.prepared.input_names(project.network), self.prepared.output_names
        known = project.encoding if self.misfit and not project.is_fresh else None
        if known is None or not isinstance(self.task, TableTask):
            return Columns(tuple(inputs), tuple(outputs))
        inputs, outputs = (
            [name for name in dict.fromkeys(old + new) if name in new]
            for old, new in ((input_names(known), inputs), (output_names(known), outputs))
        )
        return Columns(tuple(inputs), tuple(outputs), pending=True)

    def shows(self, prepared: Prepared) -> bool:
        """Whether these are the rows, on the same sides and under the same scaling, that were probed."""
        own = self.prepared
        pairs = (
            (own.holdout.test, prepared.holdout.test),
            (own.data.feature_values, prepared.data.feature_values),
            (own.data.target_values, prepared.data.target_values),
        )
        return own.encoding == prepared.encoding and all(np.array_equal(*pair) for pair in pairs)

    def complete(self, parameters: np.ndarray) -> np.ndarray:
        """Where a weight is missing, the one that training would start from."""
        fits = self.whole and len(parameters) == len(self._start)
        return np.where(np.isnan(parameters), self._start, parameters) if fits else self._start

    @np.errstate(all="ignore")
    def look(self, parameters: np.ndarray, sharp: bool = False) -> Sight | None:
        if not self.graph:
            return None
        parameters, count = self.complete(parameters), self.graph.neuron_count
        responses, surface = {}, None
        sharp = sharp and count * (SHARP * MAP_SIDE) ** 2 <= MAX_VALUES
        side = CURVE_POINTS if self.dimensions == 1 else MAP_SIDE * (SHARP if sharp else 1)
        if self.dimensions and count * side**self.dimensions <= MAX_VALUES:
            shape = (side,) * self.dimensions
            values = forward_graph(self.graph, parameters, self._grid(side))[1]
            responses = dict(zip(self.graph.ids, values.reshape(count, *shape), strict=True))
            surface = self._decode(values).reshape(*shape, -1) if self._answers else None
        if not self._answers:
            return Sight(responses, None, None, None)
        batches = np.array_split(self._row_inputs, 1 + len(self._row_inputs) * count // VALUES_AT_ONCE)
        outputs = slice(-self.graph.output_count, None)
        sums, values = np.dstack(
            [forward_graph(self.graph, parameters, b)[:2, outputs].copy() for b in batches]
        )
        train, test = np.split(self._decode(values), [len(self.train.features)])
        return Sight(responses, surface, train, test, sums.T)

    @np.errstate(all="ignore")
    def answers(self, parameters: np.ndarray, features: np.ndarray) -> np.ndarray | None:
        """For a few rows of one's own."""
        if not (self.graph and self._answers):
            return None
        inputs = self.prepared.encode(features)
        return self._decode(forward_graph(self.graph, self.complete(parameters), inputs)[1])

    def loss(self, name: LossName | None) -> Loss | None:
        """What training minimises. None if it cannot, and then training will say why."""
        classifies = self.prepared.class_names is not None
        with suppress(InputError):
            return loss_for(self.graph, classifies, name) if self.graph else None
        return None

    def errors(self, sight: Sight, loss_name: LossName | None) -> list[float]:
        """As training reports them: on the training rows, and on the test rows if there are any."""
        if sight.sums is None or not (loss := self.loss(loss_name)):
            return []
        coder = self.prepared.coder
        parts = zip(np.split(sight.sums, [len(self.train.features)]), (self.train, self.test), strict=True)
        return [
            error_from_sums(loss, sums, coder.encode_targets(rows.targets), coder.output_scales)
            for sums, rows in parts
            if len(sums)
        ]

    @property
    def thinned(self) -> bool:
        return self.train is not self.prepared.train or self.test is not self.prepared.test

    def _decode(self, values: np.ndarray) -> np.ndarray:
        assert self.graph
        return self.prepared.decode(values[-self.graph.output_count :].T)

    @cached_property
    def _row_inputs(self) -> np.ndarray:
        return self.prepared.encode(np.vstack([self.train.features, self.test.features]))

    def _grid(self, side: int) -> np.ndarray:
        if side not in self._grids:
            # A curve runs from end to end; a map's pixels are sampled at their centres.
            unit = np.linspace(0, 1, side) if self.dimensions == 1 else (np.arange(side) + 0.5) / side
            axes = np.meshgrid(*(low + (high - low) * unit for low, high in self.ranges))
            self._grids[side] = self.prepared.encode(np.column_stack([axis.ravel() for axis in axes]))
        return self._grids[side]

    @cached_property
    def ranges(self) -> list[tuple[float, float]]:
        """The grid's extent: the features' ranges, widened to hold every point."""
        features = np.vstack([self.train.features, self.test.features])[:, : self.dimensions]
        ranges = []
        for (low, high), values in zip(self.prepared.feature_ranges, features.T, strict=False):
            low, high = min(low, values.min()), max(high, values.max())
            margin = 0.05 * (high - low) * (self.dimensions == 2 and self.prepared.data.noisy)
            margin = margin if low < high else 0.5 * abs(low) or 0.5
            ranges.append((float(low - margin), float(high + margin)))
        return ranges


def held_out_lines(project: Project, task: TableTask) -> np.ndarray:
    """The test rows that the project would have on this table, by their numbers in its file."""
    return _prepared(replace(project, task=task))[0].prepared.test_rows


def _prepared(project: Project) -> tuple[PreparedProject, str | None]:
    """If the drawing does not fit the task: for a network that does, and with the reason."""
    task = project.task
    assert task is not None
    try:
        return prepare_project(project), None
    except InputError as error:
        task = kept_task(project, task) if isinstance(task, TableTask) else task
        inputs, outputs = ports(task)
        stand_in = from_edges(len(inputs), [], len(outputs), [])
        return prepare_project(Project(stand_in, task, project.settings)), str(error)


def _wiring(network: Network) -> object:
    inputs = {neuron.id for neuron in network.inputs}
    return inputs, [(n.id, n.kind) for n in network.biased], [synapse.ends for synapse in network.synapses]


def _thinned(rows: Rows) -> Rows:
    if len(rows.features) <= MAX_ROWS:
        return rows
    kept = np.random.default_rng(0).choice(len(rows.features), MAX_ROWS, replace=False)
    return Rows(rows.features[kept], rows.targets[kept])


def _computable_part(network: Network, report: Report) -> Network:
    if not report.spoiled or not network.inputs:
        return network
    neurons = [neuron for neuron in network.neurons if neuron.id not in report.spoiled]
    synapses = [synapse for synapse in network.synapses if report.spoiled.isdisjoint(synapse.ends)]
    if all(neuron.kind != "output" for neuron in neurons):
        # The evaluator wants an output. Nothing shows this one.
        neurons.append(Neuron("", "output"))
        synapses.append(Synapse(network.inputs[0].id, ""))
    return Network(tuple(neurons), tuple(synapses))
