"""The evaluator on torch, for a GPU."""

from functools import cache
from types import SimpleNamespace

import numpy as np
import torch
from torch import Tensor

from neurodraw.core.engine.arrays import Arrays
from neurodraw.core.engine.graph import Graph
from neurodraw.core.engine.layers import LayeredNetwork, LayeredObjective
from neurodraw.core.engine.objective import Objective

NUMBERS_AT_ONCE = {"cpu": 1 << 21, "cuda": 1 << 27, "mps": 1 << 25}


def namespace(dtype: torch.dtype) -> SimpleNamespace:
    """The `m` that shared rules are written over."""

    @cache
    def constant(number: float, device: torch.device) -> Tensor:
        """torch would make one at every call, and between two plain numbers in its default precision."""
        return torch.full((), number, dtype=dtype, device=device)

    def where(condition: Tensor, chosen: Tensor | float, other: Tensor | float) -> Tensor:
        chosen = chosen if isinstance(chosen, Tensor) else constant(chosen, condition.device)
        other = other if isinstance(other, Tensor) else constant(other, condition.device)
        return torch.where(condition, chosen, other)

    names = ("abs", "cos", "erf", "exp", "log1p", "sigmoid", "sin", "sqrt", "tanh")
    m = SimpleNamespace(where=where, **{name: getattr(torch, name) for name in names})
    m.log_softmax = lambda sums: torch.log_softmax(sums, 1)
    m.choose = lambda index, rules, *operands: rules[index](m, *operands)
    m.apply = lambda rule, *operands: rule(m, *operands)
    return m


class TorchArrays(Arrays):
    xp = torch

    def __init__(self, device: str, precision: str) -> None:
        self.device = torch.device("cpu" if device == "torch-cpu" else device)
        self.dtype = torch.float64 if precision == "float64" and device != "mps" else torch.float32
        self.m = namespace(self.dtype)
        self.numbers_at_once = NUMBERS_AT_ONCE[self.device.type]
        self._generator = torch.Generator(self.device)

    def floats(self, array: np.ndarray) -> Tensor:
        return torch.tensor(np.ascontiguousarray(array), dtype=self.dtype, device=self.device)

    def indices(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array.astype(np.int64)).to(
            self.device, non_blocking=self.device.type == "cuda"
        )

    def zeros(self, *shape: int) -> Tensor:
        return torch.zeros(shape, dtype=self.dtype, device=self.device)

    def uniform(self, key: list[int], shape: tuple[int, int]) -> Tensor:
        """Random numbers in [0, 1) that depend on `key` alone."""
        self._generator.manual_seed(int(np.random.SeedSequence(key).generate_state(1)[0]))
        return torch.rand(shape, generator=self._generator, dtype=self.dtype, device=self.device)

    def to_numpy(self, array: Tensor) -> np.ndarray:
        return array.cpu().numpy().astype(float)

    def affine(self, matrices: Tensor, values: Tensor, biases: Tensor) -> Tensor:
        return torch.baddbmm(biases, matrices, values)

    def product(self, left: Tensor, right: Tensor) -> Tensor:
        return torch.bmm(left, right)

    def columns(self, array: Tensor, places: Tensor) -> Tensor:
        return array.index_select(1, places)

    def add_product(self, total: Tensor, left: Tensor, right: Tensor) -> None:
        total.baddbmm_(left, right)

    def add_at(self, total: Tensor, columns: Tensor, terms: Tensor) -> None:
        total.index_add_(1, columns, terms)


class TorchEvaluator:
    def __init__(self, device: str, precision: str) -> None:
        self._arrays, self._precision = TorchArrays(device, precision), precision

    def outputs(self, graph: Graph, parameters: np.ndarray, inputs: np.ndarray) -> np.ndarray:
        arrays, network = self._arrays, LayeredNetwork(graph, self._arrays)
        member, result = (
            arrays.floats(parameters[None]),
            np.empty((len(inputs), graph.output_count), self._precision),
        )
        for piece in arrays.pieces(len(inputs), graph.neuron_count):
            result[piece] = arrays.to_numpy(
                network.forward(member, arrays.floats(inputs[piece])).values[-1][0].T
            )
        return result

    def jacobian(self, graph: Graph, parameters: np.ndarray, inputs: np.ndarray) -> np.ndarray:
        arrays, network = self._arrays, LayeredNetwork(graph, self._arrays)
        done = network.forward(arrays.floats(parameters[None]), arrays.floats(inputs))
        seeds = arrays.floats(np.eye(graph.output_count))[:, None, :, None].expand(-1, -1, -1, len(inputs))
        return torch.stack([network.jacobian(done, seed)[0].T for seed in seeds], 1).cpu().numpy()

    def errors_and_gradients(
        self, objective: Objective, parameters: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        arrays = self._arrays
        gradient = arrays.zeros(*parameters.shape)
        errors = LayeredObjective(objective, arrays).sweep(arrays.floats(parameters), gradient=gradient)
        return arrays.to_numpy(errors), arrays.to_numpy(gradient)
