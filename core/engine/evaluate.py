"""A network's value, gradient and Jacobian, on either back end."""

from importlib import import_module
from typing import Any

import numpy as np

from neurodraw.core.engine.graph import Graph
from neurodraw.core.engine.objective import Objective


def outputs(
    graph: Graph, parameters: Any, inputs: Any, device: str = "cpu", precision: str = "float64"
) -> np.ndarray:
    """[sample, output]"""
    return _backend(device).outputs(graph, *_checked(graph, parameters, inputs), device, precision)


def jacobian(
    graph: Graph, parameters: Any, inputs: Any, device: str = "cpu", precision: str = "float64"
) -> np.ndarray:
    """[sample, output, parameter]: each output's derivative by each parameter."""
    return _backend(device).jacobian(graph, *_checked(graph, parameters, inputs), device, precision)


def errors_and_gradients(
    objective: Objective, parameters: np.ndarray, device: str = "cpu", precision: str = "float64"
) -> tuple[np.ndarray, np.ndarray]:
    """For [member, parameter]: each member's error and its gradient, with no penalty."""
    objective.check_members(parameters)
    return _backend(device).errors_and_gradients(objective, parameters, device, precision)


def _backend(device: str) -> Any:
    """Each takes a second or more to import, so only the one in use is."""
    return import_module(f"neurodraw.core.engine.{'cpu.' if device == 'cpu' else 'torch_'}backend")


def _checked(graph: Graph, parameters: Any, inputs: Any) -> tuple[np.ndarray, np.ndarray]:
    """The kernels check no bounds."""
    parameters, inputs = np.asarray(parameters, float), np.asarray(inputs)
    if parameters.shape != (graph.parameter_count,) or inputs.shape[1:] != (graph.input_count,):
        raise ValueError(f"{parameters.shape} parameters and {inputs.shape} inputs do not fit this graph")
    return parameters, inputs
