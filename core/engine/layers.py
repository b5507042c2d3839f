"""The passes on arrays, NumPy's or torch's: a layer of a whole population is one batched product.

Derivatives are written out, which takes a third of the operations that autograd would. Nothing here
reads an array's value, so a GPU never waits for the host.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np

from neurodraw.core.engine.arrays import Array, Arrays
from neurodraw.core.engine.graph import Graph
from neurodraw.core.engine.objective import Objective
from neurodraw.core.network.activations import ACTIVATIONS, ValueAndSlope


@dataclass(frozen=True)
class _Layer:
    neurons: slice
    reads: slice
    """The earlier layers, from the first that feeds this one."""
    sources: slice
    """The neurons of those layers."""
    synapses: Array | slice
    cells: Array | None
    """Each synapse's place in the layer's flat [neuron, source] matrix. None if they fill it in order."""
    biases: Array
    activations: list[tuple[ValueAndSlope, slice]]
    """Empty for linear outputs."""


@dataclass(frozen=True)
class Pass:
    """For each layer: its matrix, the values that it read, and its slopes. Samples are the last axis."""

    matrices: list[Array]
    read: list[Array]
    slopes: list[Array]
    values: list[Array]


class LayeredNetwork:
    """Parameters are [member, parameter] and inputs [sample, input]."""

    def __init__(self, graph: Graph, arrays: Arrays, unit_slopes: bool = False) -> None:
        self.graph, self.arrays = graph, arrays
        self._outputs_have_slopes = not graph.linear_outputs and not unit_slopes
        self._layers = list(self._find_layers())
        self._sources, self._targets = arrays.indices(graph.sources), arrays.indices(graph.targets)
        self._biased = arrays.indices(graph.owners[graph.synapse_count :])

    def forward(self, parameters: Array, inputs: Array) -> Pass:
        arrays, members = self.arrays, len(parameters)
        done = Pass([], [], [], [arrays.xp.broadcast_to(inputs.T, (members, *inputs.shape[::-1]))])
        for layer in self._layers:
            read = arrays.joined(done.values[layer.reads])
            matrix = parameters[:, layer.synapses]
            if layer.cells is not None:
                weights, matrix = matrix, arrays.zeros(members, len(layer.biases) * read.shape[1])
                matrix[:, layer.cells] = weights
            matrix = matrix.reshape(members, -1, read.shape[1])
            weighted = arrays.affine(matrix, read, arrays.columns(parameters, layer.biases)[..., None])
            is_mixed = len(layer.activations) > 1
            runs = [f(arrays.m, weighted[:, run] if is_mixed else weighted) for f, run in layer.activations]
            done.matrices.append(matrix)
            done.read.append(read)
            done.values.append(arrays.joined([value for value, _ in runs]) if runs else weighted)
            done.slopes.extend([arrays.joined([slope for _, slope in runs])] if runs else [])
        return done

    def add_gradient(self, done: Pass, by_output: Array, gradient: Array) -> None:
        for layer, read, delta in zip(self._layers, done.read, self._deltas(done, by_output), strict=True):
            by_cell = self.arrays.product(delta, read.mT).reshape(len(delta), -1)
            gradient[:, layer.synapses] += by_cell if layer.cells is None else by_cell[:, layer.cells]
            self.arrays.add_at(gradient, layer.biases, delta.sum(2))

    def jacobian(self, done: Pass, by_output: Array) -> Array:
        """[member, parameter, sample]"""
        joined, columns = self.arrays.joined, self.arrays.columns
        values, deltas = joined(done.values), joined([done.values[0], *self._deltas(done, by_output)])
        by_weight = columns(values, self._sources) * columns(deltas, self._targets)
        return joined([by_weight, columns(deltas, self._biased)])

    def _deltas(self, done: Pass, by_output: Array) -> list[Array]:
        """From a derivative by the outputs' values to that by the weighted sums of each layer."""
        members, _, samples = by_output.shape
        first_hidden = self.graph.input_count
        by_value = self.arrays.zeros(members, self._layers[-1].neurons.start - first_hidden, samples)
        deltas = [by_output * done.slopes[-1] if self._outputs_have_slopes else by_output]
        for index in range(len(self._layers) - 1, 0, -1):
            sources, before = self._layers[index].sources, self._layers[index - 1].neurons
            start = max(sources.start, first_hidden)
            matrix = done.matrices[index][:, :, start - sources.start :]
            feeding = by_value[:, start - first_hidden : sources.stop - first_hidden]
            feeding += self.arrays.product(matrix.mT, deltas[-1])
            reached = by_value[:, before.start - first_hidden : before.stop - first_hidden]
            deltas.append(reached * done.slopes[index - 1])
        return deltas[::-1]

    def _find_layers(self) -> Iterator[_Layer]:
        graph, starts, indices = self.graph, self.graph.layer_starts, self.arrays.indices
        order = np.argsort(graph.targets, kind="stable")
        bounds = np.searchsorted(graph.targets[order], starts)
        for index, (first, last) in enumerate(pairwise(starts[1:].tolist()), 1):
            synapses = order[bounds[index] : bounds[index + 1]]
            earliest = int(np.searchsorted(starts, graph.sources[synapses].min(), "right")) - 1
            low = int(starts[earliest])
            cells = (graph.targets[synapses] - first) * (first - low) + graph.sources[synapses] - low
            whole = np.arange((last - first) * (first - low))
            in_order = np.array_equal(cells, whole) and np.array_equal(synapses - synapses[0], whole)
            runs, at = [], 0
            for name, run in groupby(graph.activations[first : min(last, graph.activated_count)]):
                runs.append((ACTIVATIONS[name].function, slice(at, at := at + len(list(run)))))
            yield _Layer(
                neurons=slice(first, last),
                reads=slice(earliest, index),
                sources=slice(low, first),
                synapses=slice(synapses[0], synapses[-1] + 1) if in_order else indices(synapses),
                cells=None if in_order else indices(cells),
                biases=indices(graph.biases[first - graph.input_count : last - graph.input_count]),
                activations=runs,
            )


class LayeredObjective:
    """An objective's samples on the device. `members` picks the rows of targets that differ by member."""

    def __init__(self, objective: Objective, arrays: Arrays) -> None:
        self.arrays, self.members, self._loss = arrays, slice(None), objective.loss
        self._network = LayeredNetwork(objective.graph_for_the_loss, arrays, objective.unit_slopes)
        self._inputs, self._shares = arrays.floats(objective.inputs), arrays.floats(objective.shares())
        self._targets = arrays.floats(objective.targets.reshape(-1, *objective.targets.shape[-2:]))

    def sweep(self, parameters: Array, rows: Array | None = None, gradient: Array | None = None) -> Array:
        """Each member's error on these rows, or on all. Adds its gradient to `gradient`, if given."""
        error = self.arrays.zeros(len(parameters))
        for done, targets, shares in self._passes(parameters, rows, self._network.graph.neuron_count):
            errors, slopes = self._loss.terms(self.arrays.m, done.values[-1], targets, shares)
            error += errors.sum((1, 2))
            if gradient is not None:
                self._network.add_gradient(done, slopes, gradient)
        return error

    def build_system(self, parameters: Array) -> tuple[Array, Array]:
        """Each member's error, and its Gauss–Newton system [JᵀJ | Jᵀr] as [member, P, P + 1]."""
        (members, count), arrays, loss, m = parameters.shape, self.arrays, self._loss, self.arrays.m
        error, system = arrays.zeros(members), arrays.zeros(members, count, count + 1)
        for done, targets, shares in self._passes(parameters, None, count):
            readings = done.values[-1]
            error += loss.terms(m, readings, targets, shares)[0].sum((1, 2))
            readings = m.exp(m.log_softmax(readings)) if loss.softmax else readings
            for output in range(readings.shape[1]):
                own = slice(output, output + 1)
                root, residual = loss.rules.line(m, readings[:, own], targets[:, own], shares)
                direction = -readings if loss.softmax else arrays.zeros(*readings.shape)
                direction[:, own] += 1
                lines = self._network.jacobian(done, root * direction)
                arrays.add_product(system, lines, arrays.joined([lines, residual]).mT)
        return error, system

    def _passes(
        self, parameters: Array, rows: Array | None, size: int
    ) -> Iterator[tuple[Pass, Array, Array]]:
        targets = self._targets[self.members] if len(self._targets) > 1 else self._targets
        for piece in self.arrays.pieces(len(self._inputs if rows is None else rows), len(parameters) * size):
            picked = piece if rows is None else rows[piece]
            done = self._network.forward(parameters, self._inputs[picked])
            yield done, targets[:, picked].mT, self._shares[picked]
