"""What each ONNX operator of a multilayer perceptron does to the values that we follow."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from onnx import TensorProto, helper

from neurodraw.core.exchange.affine import Affine, Drawing, joined
from neurodraw.core.network.activations import ACTIVATIONS, LEAK

# The number of rows, in a shape that a model computes.
ROWS = -2


class Unfit(Exception):
    """The operator is known, but it is not used as a perceptron would."""


@dataclass(frozen=True)
class Normalised:
    sums: Affine
    final: Literal["softmax", "log_softmax"]


@dataclass(frozen=True)
class Label:
    sums: Affine
    classes: tuple[str, ...]


@dataclass(frozen=True)
class Partway:
    """A step of an activation that PyTorch spells out: GELU's erf(x) or 1 + erf(x), or Softplus's x > 20."""

    x: Affine
    step: Literal["erf", "1 + erf", "large"]


Value = np.ndarray | Affine | Normalised | Label | Partway
Operator = Callable[..., Value]
"""Takes the drawing, the node's inputs, and its attributes by keyword."""


def require(condition: object) -> None:
    if not condition:
        raise Unfit


def _flat(value: Any, axis: int = -1) -> Affine:
    """A row that lies along the given axis, which is the last."""
    require(isinstance(value, Affine) and value.last_axis == value.width and axis in (-1, 1))
    return value


def _along(constant: Any, value: Affine) -> np.ndarray:
    require(isinstance(constant, np.ndarray))
    require(constant.size == 1 or constant.size == constant.shape[-1] == value.last_axis == value.width)
    return np.asarray(constant, np.float64).ravel()


def _add(_: Drawing, a: Any, b: Any) -> Value:
    for erf, one in ((a, b), (b, a)):
        if isinstance(erf, Partway):
            require(erf.step == "erf" and (_along(one, erf.x) == 1).all())
            return Partway(erf.x, "1 + erf")
    a, b = (a, b) if isinstance(a, Affine) else (b, a)
    require(isinstance(a, Affine))
    if isinstance(b, Affine):
        require((a.width, a.last_axis) == (b.width, b.last_axis))
        return a.plus(b)
    return a.shifted(_along(b, a))


def _mul(drawing: Drawing, a: Any, b: Any) -> Value:
    a, b = (a, b) if isinstance(a, Affine) else (b, a)
    require(isinstance(a, Affine))
    if isinstance(b, Partway):
        require(b.step == "1 + erf" and a.is_close_to(b.x.scaled(math.sqrt(2))))
        return drawing.activate("gelu", a).scaled(2.0)
    return a.scaled(_along(b, a))


def _neg(drawing: Drawing, a: Any) -> Value:
    return np.asarray(-a) if isinstance(a, np.ndarray) else _mul(drawing, a, np.array(-1.0))


def _div(drawing: Drawing, a: Any, b: Any) -> Value:
    require(isinstance(b, np.ndarray))
    return _mul(drawing, a, np.asarray(1 / b.astype(np.float64)))


def _matmul(_: Drawing, a: Any, b: Any) -> Affine:
    require(isinstance(b, np.ndarray) and b.ndim in (1, 2) and len(b) == _flat(a).width)
    return _flat(a).times(b.astype(np.float64).reshape(len(b), -1))


def _gemm(drawing: Drawing, a: Any, b: Any, c: Any = None, **options: Any) -> Value:
    require(not options.get("transA") and isinstance(b, np.ndarray))
    product = _matmul(drawing, a, b.T if options.get("transB") else b).scaled(options.get("alpha", 1.0))
    return product if c is None else product.shifted(options.get("beta", 1.0) * _along(c, product))


def _scaler(_: Drawing, x: Any, offset: Any = (0.0,), scale: Any = (1.0,)) -> Value:
    return _flat(x).shifted(-_along(np.array(offset), x)).scaled(_along(np.array(scale), x))


def _batch_norm(_: Drawing, x: Any, *statistics: Any, epsilon: float = 1e-5, **options: Any) -> Value:
    require(not options.get("training_mode"))
    scale, bias, mean, variance = (_along(each, _flat(x)) for each in statistics)
    return _flat(x).shifted(-mean).scaled(scale / np.sqrt(variance + epsilon)).shifted(bias)


def _activation(name: str) -> Operator:
    def activate(drawing: Drawing, x: Any, approximate: bytes = b"none") -> Value:
        require(isinstance(x, Affine) and approximate == b"none")
        return drawing.activate(name, x)

    return activate


def _leaky_relu(drawing: Drawing, x: Any, alpha: float = LEAK) -> Value:
    require(isinstance(x, Affine))
    if np.float32(alpha) == np.float32(LEAK):
        return drawing.activate("leaky_relu", x)
    # Any other leak is a ReLU with synapses that skip it.
    return drawing.activate("relu", x).scaled(1 - alpha).plus(x.scaled(alpha))


def _erf(_: Drawing, x: Any) -> Value:
    require(isinstance(x, Affine))
    return Partway(x, "erf")


def _greater(_: Drawing, x: Any, bound: Any) -> Value:
    require(isinstance(x, Affine) and (_along(bound, x) >= 20).all())
    return Partway(x, "large")


def _where(drawing: Drawing, condition: Any, chosen: Any, other: Any) -> Value:
    """Past 20, x and its softplus agree to nine digits."""
    require(isinstance(condition, Partway) and condition.step == "large" and condition.x is chosen)
    require(drawing.made_by(other, "softplus", chosen))
    return other


def _normalise(final: Literal["softmax", "log_softmax"]) -> Operator:
    return lambda _, x, axis=-1: Normalised(_flat(x, axis), final)


def _arg_max(_: Drawing, x: Any, axis: int = 0, **options: Any) -> Value:
    sums = _flat(x.sums if isinstance(x, Normalised) else x, axis)
    require(sums.width > 1)
    return Label(sums, tuple(map(str, range(sums.width))))


def _look_up(_: Drawing, table: Any, places: Any, axis: int = 0) -> Value:
    if isinstance(table, Affine):  # Columns, as in x[:, 0].
        require(isinstance(places, np.ndarray) and places.ndim < 2)
        return _flat(table, axis).taken(places.ravel())
    require(isinstance(table, np.ndarray) and table.ndim == 1)
    if isinstance(places, np.ndarray):
        return np.asarray(table[places])
    require(isinstance(places, Label) and len(table) == len(places.classes))
    names = [each.decode() if isinstance(each, bytes) else str(each) for each in table.tolist()]
    return Label(places.sums, tuple(names[int(place)] for place in places.classes))


def _concat(_: Drawing, *parts: Any, axis: int) -> Value:
    if all(isinstance(part, np.ndarray) for part in parts):
        require(sum(part.size for part in parts) <= 64)  # A shape.
        return np.concatenate(parts, axis)
    return joined([_flat(part, axis) for part in parts])


def _reshape(_: Drawing, x: Any, shape: np.ndarray, **options: Any) -> Value:
    if isinstance(x, np.ndarray):
        return x.reshape(shape)
    require(not isinstance(x, Partway))
    if not isinstance(x, Affine):
        return x
    last = int(shape[-1])
    if last == 0:
        return x
    # scikit-learn ends even a model of several outputs with [-1, 1]. That leaves each row's values in order.
    return replace(x, last_axis=x.width if last == -1 and len(shape) == 2 else last if last > 0 else 1)


def _flatten(_: Drawing, x: Any, axis: int = 1) -> Value:
    require(isinstance(x, Affine) and axis == 1)
    return replace(x, last_axis=x.width)


def _unsqueeze(_: Drawing, x: Any, given: Any = None, axes: Any = ()) -> Value:
    axes = tuple(axes if given is None else given.ravel().tolist())
    if isinstance(x, np.ndarray):
        return np.expand_dims(x, axes)
    require(not isinstance(x, Affine) or x.width == 1 or axes == (0,))
    return x


def _cast(_: Drawing, x: Any, to: int, **options: Any) -> Value:
    if isinstance(x, np.ndarray):
        return x.astype(helper.tensor_dtype_to_np_dtype(to))
    require(isinstance(x, Label) or to in (TensorProto.FLOAT, TensorProto.DOUBLE))
    return x


def _transpose(_: Drawing, x: Any, perm: Any = None) -> Value:
    require(isinstance(x, np.ndarray))
    return np.transpose(x, perm)


def _shape(_: Drawing, x: Any, start: int = 0, end: int | None = None) -> Value:
    require(isinstance(x, Affine))
    return np.array([ROWS, x.width] if x.last_axis == x.width else [ROWS])[start:end]


def _constant(_: Drawing, **attributes: Any) -> Value:
    (value,) = attributes.values()
    return np.asarray(value)


def _unchanged(_: Drawing, x: Any, *others: Any, **options: Any) -> Value:
    return x


OPERATORS: dict[str, Operator] = {
    **{each.onnx: _activation(name) for name, each in ACTIVATIONS.items() if each.onnx},
    **dict.fromkeys(("Identity", "Dropout", "Squeeze", "ZipMap"), _unchanged),
    "Add": _add,
    "ArgMax": _arg_max,
    "ArrayFeatureExtractor": _look_up,
    "BatchNormalization": _batch_norm,
    "Cast": _cast,
    "Concat": _concat,
    "Constant": _constant,
    "Div": _div,
    "Erf": _erf,
    "Flatten": _flatten,
    "Gather": _look_up,
    "Gemm": _gemm,
    "Greater": _greater,
    "LeakyRelu": _leaky_relu,
    "LogSoftmax": _normalise("log_softmax"),
    "MatMul": _matmul,
    "Mul": _mul,
    "Neg": _neg,
    "Reshape": _reshape,
    "Scaler": _scaler,
    "Shape": _shape,
    "Softmax": _normalise("softmax"),
    "Sub": lambda drawing, a, b: _add(drawing, a, _neg(drawing, b)),
    "Transpose": _transpose,
    "Unsqueeze": _unsqueeze,
    "Where": _where,
}
