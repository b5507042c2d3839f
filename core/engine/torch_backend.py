"""The evaluator on torch: a layer of a whole population is one batched product.

Derivatives are written out, which takes a third of the operations that autograd would. Nothing here
reads a tensor's value, so a GPU never waits for the host.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from types import SimpleNamespace
from typing import Any

import numpy as np
import torch
from torch import Tensor

from neurodraw.core.engine.graph import Graph
from neurodraw.core.engine.objective import SMALLEST_PROBABILITY, Objective
from neurodraw.core.network.activations import ACTIVATIONS

NUMBERS_AT_ONCE = {"cpu": 1 << 21, "cuda": 1 << 27, "mps": 1 << 25}
"""Samples go through in pieces whose largest tensor holds about this many numbers."""


def namespace(dtype: torch.dtype) -> SimpleNamespace:
    """The `m` that shared rules are written over."""

    def where(condition: Tensor, chosen: Any, other: Any) -> Tensor:
        if isinstance(chosen, Tensor) or isinstance(other, Tensor):
            return torch.where(condition, chosen, other)
        # Between two plain numbers, torch would answer in its default precision.
        return torch.full_like(condition, other, dtype=dtype).masked_fill_(condition, chosen)

    names = ("abs", "cos", "erf", "exp", "log1p", "sigmoid", "sin", "sqrt", "tanh")
    return SimpleNamespace(where=where, **{name: getattr(torch, name) for name in names})


TORCH = namespace(torch.float32)


def torch_device(device: str) -> torch.device:
    return torch.device("cpu" if device == "torch-cpu" else device)


@dataclass(frozen=True)
class _Layer:
    neurons: slice
    reads: slice
    """The earlier layers, from the first that feeds this one."""
    sources: slice
    """The neurons of those layers."""
    synapses: Tensor | slice
    cells: Tensor | None
    """Each synapse's place in the layer's flat [neuron, source] matrix. None if they fill it in order."""
    biases: Tensor
    activations: list[tuple[Any, slice]]


@dataclass(frozen=True)
class _Pass:
    """For each layer: its matrix, the values that it read, and its slopes. Samples are the last axis."""

    matrices: list[Tensor]
    read: list[Tensor]
    slopes: list[Tensor]
    values: list[Tensor]


class TorchNetwork:
    """Parameters are [member, parameter] and inputs [sample, input]."""

    def __init__(self, graph: Graph, device: str, precision: str) -> None:
        self.graph = graph
        self.device = torch_device(device)
        self.dtype = torch.float64 if precision == "float64" and device != "mps" else torch.float32
        self.m = namespace(self.dtype)
        self.numbers_at_once = NUMBERS_AT_ONCE[self.device.type]
        self._layers = list(self._find_layers())
        self._sources, self._targets = self.indices(graph.sources), self.indices(graph.targets)
        self._biased = self.indices(graph.input_count + np.argsort(graph.biases))

    def tensor(self, array: Any) -> Tensor:
        return torch.tensor(np.ascontiguousarray(array), dtype=self.dtype, device=self.device)

    def indices(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array.astype(np.int64)).to(
            self.device, non_blocking=self.device.type == "cuda"
        )

    def pieces(self, samples: int, numbers_a_sample: int) -> list[slice]:
        size = max(64, self.numbers_at_once // numbers_a_sample)
        return [slice(first, first + size) for first in range(0, samples, size)]

    def forward(self, parameters: Tensor, inputs: Tensor) -> _Pass:
        members = len(parameters)
        done = _Pass([], [], [], [inputs.T.expand(members, -1, -1)])
        for layer in self._layers:
            read = _joined(done.values[layer.reads])
            matrix = parameters[:, layer.synapses]
            if layer.cells is not None:
                empty = parameters.new_zeros(members, len(layer.biases) * read.shape[1])
                matrix = empty.index_copy_(1, layer.cells, matrix)
            matrix = matrix.unflatten(1, (-1, read.shape[1]))
            weighted = torch.baddbmm(parameters.index_select(1, layer.biases).unsqueeze(2), matrix, read)
            runs = [function(self.m, weighted[:, run]) for function, run in layer.activations]
            done.matrices.append(matrix)
            done.read.append(read)
            done.values.append(_joined([value for value, _ in runs]) if runs else weighted)
            done.slopes.extend([_joined([slope for _, slope in runs])] if runs else [])
        return done

    def add_gradient(self, done: _Pass, output_deltas: Tensor, gradient: Tensor) -> None:
        for layer, read, delta in zip(
            self._layers, done.read, self._deltas(done, output_deltas), strict=True
        ):
            by_cell = torch.bmm(delta, read.transpose(1, 2)).flatten(1)
            gradient[:, layer.synapses] += by_cell if layer.cells is None else by_cell[:, layer.cells]
            gradient.index_add_(1, layer.biases, delta.sum(2))

    def jacobian(self, done: _Pass, output_deltas: Tensor) -> Tensor:
        """[member, parameter, sample]"""
        values = torch.cat(done.values, 1)
        deltas = torch.cat([done.values[0], *self._deltas(done, output_deltas)], 1)
        return torch.cat([values[:, self._sources] * deltas[:, self._targets], deltas[:, self._biased]], 1)

    def _deltas(self, done: _Pass, output_deltas: Tensor) -> list[Tensor]:
        """For each layer after the inputs, the derivative by its weighted sums."""
        members, _, samples = output_deltas.shape
        first_hidden = self.graph.input_count
        by_value = output_deltas.new_zeros(members, self._layers[-1].neurons.start - first_hidden, samples)
        deltas = [output_deltas]
        for index in range(len(self._layers) - 1, 0, -1):
            sources, before = self._layers[index].sources, self._layers[index - 1].neurons
            start = max(sources.start, first_hidden)
            matrix = done.matrices[index][:, :, start - sources.start :]
            by_value[:, start - first_hidden : sources.stop - first_hidden] += matrix.mT @ deltas[-1]
            reached = by_value[:, before.start - first_hidden : before.stop - first_hidden]
            deltas.append(reached * done.slopes[index - 1])
        return deltas[::-1]

    def _find_layers(self) -> Iterator[_Layer]:
        graph, starts = self.graph, self.graph.layer_starts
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
            for name, run in groupby(graph.activations[first:last] if last < graph.neuron_count else ()):
                runs.append((ACTIVATIONS[name].function, slice(at, at := at + len(list(run)))))
            yield _Layer(
                neurons=slice(first, last),
                reads=slice(earliest, index),
                sources=slice(low, first),
                synapses=slice(synapses[0], synapses[-1] + 1) if in_order else self.indices(synapses),
                cells=None if in_order else self.indices(cells),
                biases=self.indices(graph.biases[first - graph.input_count : last - graph.input_count]),
                activations=runs,
            )


class TorchObjective:
    """An objective's samples on the device. `members` picks the rows of targets that differ by member."""

    def __init__(self, objective: Objective, member_count: int, device: str, precision: str) -> None:
        self.network = network = TorchNetwork(objective.graph, device, precision)
        self.m = network.m
        self.sample_count = len(objective.inputs)
        self.members = slice(None)
        self._member_count = member_count
        self._generator = torch.Generator(network.device)
        self._classifies = objective.classifies
        self._inputs, self._shares = network.tensor(objective.inputs), network.tensor(objective.shares())
        self._targets = network.tensor(objective.targets.reshape(-1, *objective.targets.shape[-2:]))

    def uniform(self, key: list[int], count: int) -> Tensor:
        """[member, count] random numbers that depend on `key` alone, however the members are divided."""
        self._generator.manual_seed(int(np.random.SeedSequence(key).generate_state(1)[0]))
        draws = self._shares.new_empty(self._member_count, count).uniform_(generator=self._generator)
        return draws[self.members]

    def sweep(self, parameters: Tensor, rows: Tensor | None = None, gradient: Tensor | None = None) -> Tensor:
        """Each member's error on these rows, or on all. Adds its gradient to `gradient`, if given."""
        error = parameters.new_zeros(len(parameters))
        for done, targets, shares in self._passes(parameters, rows, self.network.graph.neuron_count):
            part, deltas, _ = self._loss(done.values[-1], targets, shares)
            error += part
            if gradient is not None:
                self.network.add_gradient(done, deltas, gradient)
        return error

    def build_system(self, parameters: Tensor) -> tuple[Tensor, Tensor]:
        """Each member's error, and its Gauss–Newton system [JᵀJ | Jᵀr] as [member, P, P + 1]."""
        members, count = parameters.shape
        error, system = parameters.new_zeros(members), parameters.new_zeros(members, count, count + 1)
        for done, targets, shares in self._passes(parameters, None, count):
            part, _, predicted = self._loss(done.values[-1], targets, shares)
            error += part
            for output in range(predicted.shape[1]):
                chosen = predicted[:, output : output + 1]
                direction = torch.zeros_like(predicted)
                direction[:, output] = 1
                weight: Any = 1.0
                if self._classifies and predicted.shape[1] == 1:
                    weight = chosen * (1 - chosen) + SMALLEST_PROBABILITY
                elif self._classifies:
                    weight, direction = chosen + SMALLEST_PROBABILITY, direction - predicted
                root = torch.sqrt(shares * weight * (0.5 if self._classifies else 1.0))
                lines = self.network.jacobian(done, root * direction)
                residual = root * (chosen - targets[:, output : output + 1]) / weight
                system.baddbmm_(lines, torch.cat([lines, residual], 1).mT)
        return error, system

    def _passes(
        self, parameters: Tensor, rows: Tensor | None, size: int
    ) -> Iterator[tuple[_Pass, Tensor, Tensor]]:
        targets = self._targets[self.members] if len(self._targets) > 1 else self._targets
        for piece in self.network.pieces(
            self.sample_count if rows is None else len(rows), len(parameters) * size
        ):
            picked = piece if rows is None else rows[piece]
            done = self.network.forward(parameters, self._inputs[picked])
            yield done, targets[:, picked].mT, self._shares[picked]

    def _loss(self, outputs: Tensor, targets: Tensor, shares: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """These samples' part of the error, its derivatives by the outputs, and the predictions."""
        if not self._classifies:
            miss = outputs - targets
            shared_miss = shares * miss
            return (shared_miss * miss).sum((1, 2)), 2 * shared_miss, outputs
        if outputs.shape[1] == 1:
            log_mass = torch.logaddexp(outputs, torch.zeros_like(outputs))
        else:
            log_mass = torch.logsumexp(outputs, 1, keepdim=True)
        probabilities = torch.exp(outputs - log_mass)
        losses = log_mass - (targets * outputs).sum(1, keepdim=True)
        return (shares * losses).sum((1, 2)), shares * (probabilities - targets), probabilities


def outputs(
    graph: Graph, parameters: np.ndarray, inputs: np.ndarray, device: str, precision: str
) -> np.ndarray:
    network = TorchNetwork(graph, device, precision)
    member, result = network.tensor(parameters[None]), np.empty((len(inputs), graph.output_count), precision)
    for piece in network.pieces(len(inputs), graph.neuron_count):
        result[piece] = network.forward(member, network.tensor(inputs[piece])).values[-1][0].T.cpu().numpy()
    return result


def jacobian(
    graph: Graph, parameters: np.ndarray, inputs: np.ndarray, device: str, precision: str
) -> np.ndarray:
    network = TorchNetwork(graph, device, precision)
    done = network.forward(network.tensor(parameters[None]), network.tensor(inputs))
    seeds = network.tensor(np.eye(graph.output_count))[:, None, :, None].expand(-1, -1, -1, len(inputs))
    return torch.stack([network.jacobian(done, seed)[0].T for seed in seeds], 1).cpu().numpy()


def errors_and_gradients(
    objective: Objective, parameters: np.ndarray, device: str, precision: str
) -> tuple[np.ndarray, np.ndarray]:
    on_device = TorchObjective(objective, len(parameters), device, precision)
    members = on_device.network.tensor(parameters)
    gradient = torch.zeros_like(members)
    return on_device.sweep(members, gradient=gradient).cpu().numpy(), gradient.cpu().numpy()


def _joined(parts: list[Tensor]) -> Tensor:
    return parts[0] if len(parts) == 1 else torch.cat(parts, 1)
