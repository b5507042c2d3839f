"""The activations. One entry here is all that a new one needs.

Each is plain arithmetic over `m`, a namespace of elementary functions, and returns f(z) and f'(z). The
same lines run on SIMD lanes, on torch tensors, on NumPy arrays, and on symbols for the exports. `m` has
exp, log1p, sin, cos, erf, tanh, sigmoid, abs and where.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from neurodraw.core.messages import tr_later

ValueAndSlope = Callable[[Any, Any], tuple[Any, Any]]


@dataclass(frozen=True)
class Activation:
    name: str
    title: str
    latex: str
    """The function's name in a formula."""
    function: ValueAndSlope
    gain: float
    """The spread of random starting weights, times √fan-in, that keeps the neuron responsive."""
    onnx: str | None
    """The ONNX operator that computes just this with its default attributes, if there is one."""
    has_gradient: bool


ACTIVATIONS: dict[str, Activation] = {}
DEFAULT_ACTIVATION = "sigmoid"

LEAK = 0.01
SQRT_HALF = math.sqrt(0.5)
NORMAL_PEAK = 1 / math.sqrt(2 * math.pi)


def activation(
    title: str, latex: str, gain: float = 1.0, onnx: str | None = None, has_gradient: bool = True
) -> Callable[[ValueAndSlope], ValueAndSlope]:
    def register(function: ValueAndSlope) -> ValueAndSlope:
        name = function.__name__
        ACTIVATIONS[name] = Activation(name, title, latex, function, gain, onnx, has_gradient)
        return function

    return register


@activation(tr_later("Sigmoid"), r"\sigma", gain=2.0, onnx="Sigmoid")
def sigmoid(m: Any, z: Any) -> tuple[Any, Any]:
    value = m.sigmoid(z)
    return value, value * (1 - value)


@activation(tr_later("Tanh"), r"\tanh", onnx="Tanh")
def tanh(m: Any, z: Any) -> tuple[Any, Any]:
    value = m.tanh(z)
    return value, 1 - value * value


@activation(tr_later("ReLU"), r"\mathrm{ReLU}", gain=1.4, onnx="Relu")
def relu(m: Any, z: Any) -> tuple[Any, Any]:
    # Tested this way round, a NaN passes through and divergence shows.
    return m.where(z <= 0, 0, z), m.where(z <= 0, 0, 1)


@activation(tr_later("Leaky ReLU"), r"\mathrm{LReLU}", gain=1.4, onnx="LeakyRelu")
def leaky_relu(m: Any, z: Any) -> tuple[Any, Any]:
    slope = m.where(z <= 0, LEAK, 1)
    return slope * z, slope


@activation(tr_later("Softplus"), r"\mathrm{softplus}", gain=1.4, onnx="Softplus")
def softplus(m: Any, z: Any) -> tuple[Any, Any]:
    return m.where(z <= 0, 0, z) + m.log1p(m.exp(-m.abs(z))), m.sigmoid(z)


@activation(tr_later("GELU"), r"\mathrm{GELU}", gain=1.4, onnx="Gelu")
def gelu(m: Any, z: Any) -> tuple[Any, Any]:
    below = 0.5 + 0.5 * m.erf(z * SQRT_HALF)
    return z * below, below + z * NORMAL_PEAK * m.exp(-0.5 * z * z)


@activation(tr_later("Sine"), r"\sin", onnx="Sin")
def sine(m: Any, z: Any) -> tuple[Any, Any]:
    return m.sin(z), m.cos(z)


@activation(tr_later("Gaussian"), r"\mathrm{gauss}")
def gaussian(m: Any, z: Any) -> tuple[Any, Any]:
    value = m.exp(-(z * z))
    return value, -2 * z * value


@activation(tr_later("Identity"), r"\mathrm{id}", onnx="Identity")
def identity(m: Any, z: Any) -> tuple[Any, Any]:
    return z, 0 * z + 1


@activation(tr_later("Step"), r"\theta", has_gradient=False)
def step(m: Any, z: Any) -> tuple[Any, Any]:
    return m.where(z > 0, 1, 0), 0 * z
