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
    bounds: tuple[float, float]
    """No value lies outside these."""


ACTIVATIONS: dict[str, Activation] = {}
DEFAULT_ACTIVATION = "sigmoid"
LINEAR = "identity"

LEAK = 0.01
SQRT_HALF = math.sqrt(0.5)
NORMAL_PEAK = 1 / math.sqrt(2 * math.pi)


def activation(
    title: str,
    latex: str,
    gain: float = 1.0,
    onnx: str | None = None,
    has_gradient: bool = True,
    bounds: tuple[float, float] = (-math.inf, math.inf),
) -> Callable[[ValueAndSlope], ValueAndSlope]:
    def register(function: ValueAndSlope) -> ValueAndSlope:
        name = function.__name__
        ACTIVATIONS[name] = Activation(name, title, latex, function, gain, onnx, has_gradient, bounds)
        return function

    return register


@activation(tr_later("Sigmoid"), r"\sigma", gain=2.0, onnx="Sigmoid", bounds=(0, 1))
def sigmoid(m: Any, z: Any) -> tuple[Any, Any]:
    value = m.sigmoid(z)
    return value, value * (1 - value)


@activation(tr_later("Tanh"), r"\tanh", onnx="Tanh", bounds=(-1, 1))
def tanh(m: Any, z: Any) -> tuple[Any, Any]:
    value = m.tanh(z)
    return value, 1 - value * value


@activation(tr_later("ReLU"), r"\mathrm{ReLU}", gain=1.4, onnx="Relu", bounds=(0, math.inf))
def relu(m: Any, z: Any) -> tuple[Any, Any]:
    # Tested this way round, a NaN passes through and divergence shows.
    return m.where(z <= 0, 0, z), m.where(z <= 0, 0, 1)


@activation(tr_later("Leaky ReLU"), r"\mathrm{LReLU}", gain=1.4, onnx="LeakyRelu")
def leaky_relu(m: Any, z: Any) -> tuple[Any, Any]:
    slope = m.where(z <= 0, LEAK, 1)
    return slope * z, slope


@activation(tr_later("Softplus"), r"\mathrm{softplus}", gain=1.4, onnx="Softplus", bounds=(0, math.inf))
def softplus(m: Any, z: Any) -> tuple[Any, Any]:
    return m.where(z <= 0, 0, z) + m.log1p(m.exp(-m.abs(z))), m.sigmoid(z)


@activation(tr_later("GELU"), r"\mathrm{GELU}", gain=1.4, onnx="Gelu", bounds=(-0.17, math.inf))
def gelu(m: Any, z: Any) -> tuple[Any, Any]:
    below = 0.5 + 0.5 * m.erf(z * SQRT_HALF)
    return z * below, below + z * NORMAL_PEAK * m.exp(-0.5 * z * z)


@activation(tr_later("Sine"), r"\sin", onnx="Sin", bounds=(-1, 1))
def sine(m: Any, z: Any) -> tuple[Any, Any]:
    return m.sin(z), m.cos(z)


@activation(tr_later("Gaussian"), r"\mathrm{gauss}", bounds=(0, 1))
def gaussian(m: Any, z: Any) -> tuple[Any, Any]:
    value = m.exp(-(z * z))
    return value, -2 * z * value


@activation(tr_later("Linear"), r"\mathrm{id}", onnx="Identity")
def identity(m: Any, z: Any) -> tuple[Any, Any]:
    return z, 0 * z + 1


@activation(tr_later("Step"), r"\theta", has_gradient=False, bounds=(0, 1))
def step(m: Any, z: Any) -> tuple[Any, Any]:
    return m.where(z > 0, 1, 0), 0 * z


@activation(tr_later("SiLU"), r"\mathrm{SiLU}", gain=1.4, onnx="Swish", bounds=(-0.28, math.inf))
def silu(m: Any, z: Any) -> tuple[Any, Any]:
    gate = m.sigmoid(z)
    return z * gate, gate * (1 + z * (1 - gate))


@activation(tr_later("ELU"), r"\mathrm{ELU}", gain=1.2, onnx="Elu", bounds=(-1, math.inf))
def elu(m: Any, z: Any) -> tuple[Any, Any]:
    slope = m.exp(m.where(z > 0, 0, z))
    return m.where(z > 0, z, slope - 1), slope


@activation(tr_later("Square"), r"\mathrm{square}", gain=0.7, bounds=(0, math.inf))
def square(m: Any, z: Any) -> tuple[Any, Any]:
    return z * z, 2 * z
