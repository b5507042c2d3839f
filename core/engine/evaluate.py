"""A network's value, gradient and Jacobian, on either back end."""

from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from neurodraw.core.engine.graph import Graph
from neurodraw.core.engine.objective import Objective


class Evaluator(Protocol):
    def outputs(self, graph: Graph, parameters: np.ndarray, inputs: np.ndarray) -> np.ndarray: ...
    def jacobian(self, graph: Graph, parameters: np.ndarray, inputs: np.ndarray) -> np.ndarray: ...
    def errors_and_gradients(
        self, objective: Objective, parameters: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]: ...


def outputs(
    graph: Graph, parameters: ArrayLike, inputs: ArrayLike, device: str = "cpu", precision: str = "float64"
) -> np.ndarray:
    """[sample, output]. On the CPU, parameters of many members give [member, sample, output]."""
    return _evaluator(device, precision).outputs(graph, *_checked(graph, parameters, inputs, device == "cpu"))


def jacobian(
    graph: Graph, parameters: ArrayLike, inputs: ArrayLike, device: str = "cpu", precision: str = "float64"
) -> np.ndarray:
    """[sample, output, parameter]: each output's derivative by each parameter."""
    return _evaluator(device, precision).jacobian(graph, *_checked(graph, parameters, inputs))


def errors_and_gradients(
    objective: Objective, parameters: np.ndarray, device: str = "cpu", precision: str = "float64"
) -> tuple[np.ndarray, np.ndarray]:
    """For [member, parameter]: each member's error and its gradient, with no penalty."""
    objective.check_members(parameters)
    return _evaluator(device, precision).errors_and_gradients(objective, parameters)


def gauss_newton(
    objective: Objective, parameters: np.ndarray, precision: str = "float64"
) -> tuple[float, np.ndarray, np.ndarray]:
    """One member's error, JᵀJ and Jᵀr on the CPU: the last two are half its curvature and its gradient."""
    from neurodraw.core.engine.cpu.wide_system import WideSystem

    objective.check_members(parameters[None])
    error, system = WideSystem(objective, precision).build(parameters)
    return error, system[:, :-1], system[:, -1]


def _evaluator(device: str, precision: str) -> Evaluator:
    """Each takes a second or more to import, so only the one in use is."""
    if device == "cpu":
        from neurodraw.core.engine.cpu.backend import CpuEvaluator

        return CpuEvaluator(precision)
    from neurodraw.core.engine.torch_backend import TorchEvaluator

    return TorchEvaluator(device, precision)


def _checked(
    graph: Graph, parameters: ArrayLike, inputs: ArrayLike, may_be_many: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """The kernels check no bounds."""
    parameters, inputs = np.asarray(parameters, float), np.asarray(inputs)
    each = parameters.shape[1:] if may_be_many and parameters.ndim == 2 else parameters.shape
    if each != (graph.parameter_count,) or inputs.shape[1:] != (graph.input_count,):
        raise ValueError(f"{parameters.shape} parameters and {inputs.shape} inputs do not fit this graph")
    return parameters, inputs
