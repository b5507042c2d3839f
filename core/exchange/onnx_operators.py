"""What each ONNX operator of a multilayer perceptron does to the values that we follow."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any, Literal

import numpy as np
from onnx import TensorProto, helper

from neurodraw.core.exchange.onnx_affine import Affine, Drawing, joined
from neurodraw.core.network.activations import ACTIVATIONS, LEAK
from neurodraw.core.network.templates import check_size

SOFTMAX_ALONG_ONE_AXIS = 13
"""Before this version of the operators, a softmax ran over its axis and all the later ones."""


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
    """All of a row's values lie along this axis."""
    require(isinstance(value, Affine) and value.shape and value.shape[axis] == value.width)
    return value


def _within_a_row(value: Any, axis: int) -> Affine:
    require(isinstance(value, Affine) and (len(value.shape) == 1 or axis not in (0, -len(value.shape))))
    return value


def _along(constant: Any, value: Affine) -> np.ndarray:
    """One for each value."""
    require(isinstance(constant, np.ndarray))
    shape = np.broadcast_shapes(constant.shape, value.shape)
    require(math.prod(shape) == value.width)
    return np.broadcast_to(np.asarray(constant, np.float64), shape).ravel()


def _spread(value: Any, other: Any) -> Affine:
    """Repeated to meet the other operand, but never into more rows."""
    require(isinstance(value, Affine) and isinstance(other, Affine | np.ndarray))
    shape = np.broadcast_shapes(value.shape, other.shape)
    require(len(shape) < 2 or shape[0] == 1 or shape == value.shape)
    return value if shape == value.shape else value.taken(np.broadcast_to(value.places, shape))


def _add(_: Drawing, a: Any, b: Any) -> Value:
    for erf, one in ((a, b), (b, a)):
        if isinstance(erf, Partway):
            require(erf.step == "erf" and (_along(one, erf.x) == 1).all())
            return Partway(erf.x, "1 + erf")
    a, b = (a, b) if isinstance(a, Affine) else (b, a)
    a = _spread(a, b)
    return a.plus(_spread(b, a)) if isinstance(b, Affine) else a.shifted(_along(b, a))


def _mul(drawing: Drawing, a: Any, b: Any) -> Value:
    a, b = (a, b) if isinstance(a, Affine) else (b, a)
    require(isinstance(a, Affine))
    if isinstance(b, Partway):
        require(b.step == "1 + erf" and a.is_close_to(b.x.scaled(math.sqrt(2))))
        return drawing.activate("gelu", a).scaled(2.0)
    if a is b:
        return drawing.activate("square", a)
    for x, gate in ((a, b), (b, a)):
        if drawing.made_by(gate, "sigmoid", x):
            drawing.supersede_newest()
            return drawing.activate("silu", x)
    a = _spread(a, b)
    return a.scaled(_along(b, a))


def _pow(drawing: Drawing, x: Any, exponent: Any) -> Value:
    require(isinstance(x, Affine) and (_along(exponent, x) == 2).all())
    return drawing.activate("square", _spread(x, exponent))


def _neg(drawing: Drawing, a: Any) -> Value:
    return np.asarray(-a) if isinstance(a, np.ndarray) else _mul(drawing, a, np.array(-1.0))


def _div(drawing: Drawing, a: Any, b: Any) -> Value:
    require(isinstance(b, np.ndarray))
    return _mul(drawing, a, np.asarray(1 / b.astype(np.float64)))


def _matmul(_: Drawing, a: Any, b: Any) -> Affine:
    require(isinstance(b, np.ndarray) and b.ndim in (1, 2) and len(b) == _flat(a).width)
    product = _flat(a).times(b.astype(np.float64).reshape(len(b), -1))
    return product if b.ndim == 2 else replace(product, shape=product.shape[:-1])


def _gemm(drawing: Drawing, a: Any, b: Any, c: Any = None, **options: Any) -> Value:
    require(not options.get("transA") and isinstance(b, np.ndarray))
    product = _matmul(drawing, a, b.T if options.get("transB") else b).scaled(options.get("alpha", 1.0))
    return product if c is None else product.shifted(options.get("beta", 1.0) * _along(c, product))


def _scaler(_: Drawing, x: Any, offset: Any = (0.0,), scale: Any = (1.0,)) -> Value:
    return _flat(x).shifted(-_along(np.array(offset), x)).scaled(_along(np.array(scale), x))


def _batch_norm(_: Drawing, x: Any, *statistics: Any, epsilon: float = 1e-5, **options: Any) -> Value:
    require(isinstance(x, Affine) and not options.get("training_mode"))
    require(all(isinstance(each, np.ndarray) for each in statistics))
    channels = (-1, *[1] * (len(x.shape) - 2))  # They lie along axis 1.
    scale, bias, mean, variance = (_along(each.reshape(channels), x) for each in statistics)
    return x.shifted(-mean).scaled(scale / np.sqrt(variance + epsilon)).shifted(bias)


def _activation(name: str) -> Operator:
    def activate(drawing: Drawing, x: Any, approximate: bytes = b"none", alpha: float = 1.0) -> Value:
        require(isinstance(x, Affine) and approximate == b"none" and alpha == 1)
        return drawing.activate(name, x)

    return activate


def _leaky_relu(drawing: Drawing, x: Any, alpha: float = LEAK) -> Value:
    require(isinstance(x, Affine))
    if np.float32(alpha) == np.float32(LEAK):
        return drawing.activate("leaky_relu", x)
    # Any other leak is a ReLU with synapses that skip it.
    return drawing.activate("relu", x).scaled(1 - alpha).plus(x.scaled(alpha))


def _elu(drawing: Drawing, x: Any, alpha: float = 1.0) -> Value:
    require(isinstance(x, Affine))
    plain = drawing.activate("elu", x)
    return plain if alpha == 1 else plain.scaled(alpha).plus(drawing.activate("relu", x).scaled(1 - alpha))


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
    def normalise(drawing: Drawing, x: Any, axis: int | None = None) -> Value:
        require(isinstance(x, Affine) and x.width > 1)
        if drawing.opset >= SOFTMAX_ALONG_ONE_AXIS:
            return Normalised(_flat(x, -1 if axis is None else axis), final)
        axis = 1 if axis is None else axis
        require(math.prod(_within_a_row(x, axis).shape[axis:]) == x.width)
        return Normalised(x, final)

    return normalise


def _arg_max(_: Drawing, x: Any, axis: int = 0, **options: Any) -> Value:
    sums = _flat(x.sums if isinstance(x, Normalised) else x, axis)
    require(sums.width > 1)
    return Label(sums, tuple(map(str, range(sums.width))))


def _look_up(_: Drawing, table: Any, places: Any, axis: int = 0) -> Value:
    if isinstance(table, Affine):  # Columns, as in x[:, 0].
        require(isinstance(places, np.ndarray))
        check_size(table.width // table.shape[axis] * places.size, 0)
        return table.taken(np.asarray(np.take(_within_a_row(table, axis).places, places, axis)))
    require(isinstance(table, np.ndarray) and table.ndim == 1)
    if isinstance(places, np.ndarray):
        return np.asarray(table[places])
    require(isinstance(places, Label) and len(table) == len(places.classes))
    names = [each.decode() if isinstance(each, bytes) else str(each) for each in table.tolist()]
    return Label(places.sums, tuple(names[int(place)] for place in places.classes))


def _extract(drawing: Drawing, table: Any, places: Any) -> Value:
    if isinstance(table, Affine) and isinstance(places, np.ndarray):
        return _look_up(drawing, replace(table, shape=np.atleast_2d(table.places).shape), places.ravel(), -1)
    return _look_up(drawing, table, places)


def _slice(_: Drawing, x: Any, starts: Any, ends: Any, axes: Any = None, steps: Any = None) -> Value:
    require(isinstance(x, Affine | np.ndarray))
    cuts = [slice(None)] * len(x.shape)
    axes, steps = range(len(starts)) if axes is None else axes, [1] * len(starts) if steps is None else steps
    for axis, *cut in zip(axes, starts, ends, steps, strict=True):
        cuts[axis] = slice(*map(int, cut))
        require(cut[2] > 0 and (isinstance(x, np.ndarray) or _within_a_row(x, axis)))
    return x[tuple(cuts)] if isinstance(x, np.ndarray) else x.taken(x.places[tuple(cuts)])


def _concat(_: Drawing, *parts: Any, axis: int) -> Value:
    if all(isinstance(part, np.ndarray) for part in parts):
        require(sum(part.size for part in parts) <= 64)  # A shape.
        return np.concatenate(parts, axis)
    whole = joined([_within_a_row(part, axis) for part in parts])
    starts = accumulate((part.width for part in parts), initial=0)
    return whole.taken(
        np.concatenate([p.places + start for p, start in zip(parts, starts, strict=False)], axis)
    )


def _reshaped(x: Any, change: Callable[[np.ndarray], np.ndarray]) -> Value:
    """The same values in the same order."""
    require(isinstance(x, np.ndarray | Affine | Normalised | Label))
    if isinstance(x, Normalised):
        return replace(x, sums=replace(x.sums, shape=change(x.sums.places).shape))
    if isinstance(x, Affine):
        return replace(x, shape=change(x.places).shape)
    return change(x) if isinstance(x, np.ndarray) else x


def _reshape(drawing: Drawing, x: Any, shape: Any, **options: Any) -> Value:
    require(isinstance(shape, np.ndarray))
    sizes = shape.tolist()
    if not isinstance(x, np.ndarray) and sizes[:1] == [drawing.rows]:
        sizes[0] = 1
    return _reshaped(x, lambda a: a.reshape([size or a.shape[axis] for axis, size in enumerate(sizes)]))


def _flatten(_: Drawing, x: Any, axis: int = 1) -> Value:
    if isinstance(x, Affine):
        _within_a_row(x, axis)
    return _reshaped(x, lambda a: a.reshape(math.prod(a.shape[:axis]), -1))


def _unsqueeze(_: Drawing, x: Any, given: Any = None, axes: Any = ()) -> Value:
    return _reshaped(x, lambda a: np.expand_dims(a, tuple(axes if given is None else np.ravel(given))))


def _squeeze(_: Drawing, x: Any, given: Any = None, axes: Any = ()) -> Value:
    return _reshaped(x, lambda a: a.squeeze(tuple(axes if given is None else np.ravel(given)) or None))


def _dropout(_: Drawing, x: Any, rate: Any = None, training: Any = None, **options: Any) -> Value:
    require(not training)
    return x


def _cast(_: Drawing, x: Any, to: int, **options: Any) -> Value:
    if isinstance(x, np.ndarray):
        return x.astype(helper.tensor_dtype_to_np_dtype(to))
    require(isinstance(x, Label) or to in (TensorProto.FLOAT, TensorProto.DOUBLE))
    return x


def _transpose(_: Drawing, x: Any, perm: Any = None) -> Value:
    if isinstance(x, Affine):
        require(perm and perm[0] == 0)
        return x.taken(x.places.transpose(perm))
    require(isinstance(x, np.ndarray))
    return np.transpose(x, perm)


def _shape(_: Drawing, x: Any, start: int = 0, end: int | None = None) -> Value:
    require(isinstance(x, Affine))
    return np.array(x.shape)[start:end]


def _constant(_: Drawing, **attributes: Any) -> Value:
    (value,) = attributes.values()
    return np.asarray(value)


def _unchanged(_: Drawing, x: Any, *others: Any, **options: Any) -> Value:
    return x


OPERATORS: dict[str, Operator] = {
    **{each.onnx: _activation(name) for name, each in ACTIVATIONS.items() if each.onnx},
    **dict.fromkeys(("Identity", "ZipMap"), _unchanged),
    "Add": _add,
    "ArgMax": _arg_max,
    "ArrayFeatureExtractor": _extract,
    "BatchNormalization": _batch_norm,
    "Cast": _cast,
    "Concat": _concat,
    "Constant": _constant,
    "Div": _div,
    "Dropout": _dropout,
    "Elu": _elu,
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
    "Pow": _pow,
    "Reshape": _reshape,
    "Scaler": _scaler,
    "Shape": _shape,
    "Slice": _slice,
    "Softmax": _normalise("softmax"),
    "Squeeze": _squeeze,
    "Sub": lambda drawing, a, b: _add(drawing, a, _neg(drawing, b)),
    "Transpose": _transpose,
    "Unsqueeze": _unsqueeze,
    "Where": _where,
}
