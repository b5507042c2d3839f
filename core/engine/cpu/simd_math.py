"""Arithmetic on SIMD vectors that writes LLVM instructions as it runs.

A rule written over a namespace `m` becomes machine code by being called once with `VectorMath` as `m`.
The C library's exp and tanh take one number at a time, so the elementary functions are our own; each is
good to a few units in the last place.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils

# Multiplications and additions may fuse, and no more: full fast-math assumes no NaN and hides divergence.
FUSE = ("contract",)


def _arithmetic(instruction: str, swapped: bool = False) -> Callable[["Vector", Any], "Vector"]:
    def apply(self: "Vector", other: Any) -> "Vector":
        operands = (self.value, self.m.raw(other))[:: -1 if swapped else 1]
        return Vector(self.m, getattr(self.m.builder, instruction)(*operands, flags=FUSE))

    return apply


def _comparison(sign: str) -> Callable[["Vector", Any], "Vector"]:
    return lambda self, other: Vector(
        self.m, self.m.builder.fcmp_ordered(sign, self.value, self.m.raw(other))
    )


class Vector:
    """Floats, or the booleans that comparing them gives."""

    def __init__(self, m: "VectorMath", value: ir.Value) -> None:
        self.m = m
        self.value = value

    __add__ = __radd__ = _arithmetic("fadd")
    __mul__ = __rmul__ = _arithmetic("fmul")
    __sub__, __rsub__ = _arithmetic("fsub"), _arithmetic("fsub", swapped=True)
    __truediv__, __rtruediv__ = _arithmetic("fdiv"), _arithmetic("fdiv", swapped=True)
    __lt__, __le__, __gt__, __ge__ = _comparison("<"), _comparison("<="), _comparison(">"), _comparison(">=")

    def __neg__(self) -> "Vector":
        return Vector(self.m, self.m.builder.fneg(self.value))

    def __rpow__(self, base: float) -> "Vector":
        return self.m.exp(self * math.log(base))

    def __and__(self, other: "Vector") -> "Vector":
        return Vector(self.m, self.m.builder.and_(self.value, other.value))

    def __or__(self, other: "Vector") -> "Vector":
        return Vector(self.m, self.m.builder.or_(self.value, other.value))

    def __invert__(self) -> "Vector":
        return Vector(self.m, self.m.builder.not_(self.value))


class Index(Vector):
    """A whole number or a truth that fills the lanes, and that can also choose among rules."""

    def __init__(self, m: "VectorMath", value: ir.Value, integer: ir.Value) -> None:
        super().__init__(m, value)
        self.integer = integer


class VectorMath:
    def __init__(self, builder: ir.IRBuilder, bits: int, count: int) -> None:
        self.builder = builder
        self.double = bits == 64
        self.floats = ir.VectorType(ir.DoubleType() if self.double else ir.FloatType(), count)
        self.integers = ir.VectorType(ir.IntType(bits), count)
        self.suffix = f"v{count}f{bits}"
        self.number = np.float64 if self.double else np.float32
        self.fraction_bits, self.exponent_bias = (52, 1023) if self.double else (23, 127)
        self.largest_exponent = 708.0 if self.double else 87.0

    def raw(self, x: Any) -> ir.Value:
        return x.value if isinstance(x, Vector) else ir.Constant(self.floats, float(x))

    def where(self, condition: Vector, chosen: Any, other: Any) -> Vector:
        return Vector(self, self.builder.select(condition.value, self.raw(chosen), self.raw(other)))

    def choose(self, index: Index, rules: Sequence[Callable[..., Any]], *operands: object) -> Any:
        def branch(rule: Callable[..., Any]) -> list[ir.Value]:
            results = rule(self, *operands)
            return [self.raw(result) for result in (results if isinstance(results, tuple) else (results,))]

        merged = self.switch(index.integer, [partial(branch, rule) for rule in rules])
        return tuple(Vector(self, value) for value in merged) if merged[1:] else Vector(self, merged[0])

    def switch(self, index: ir.Value, branches: Sequence[Callable[[], list[ir.Value]]]) -> list[ir.Value]:
        builder = self.builder
        blocks = [builder.append_basic_block() for _ in branches]
        end = builder.append_basic_block()
        switch = builder.switch(index, blocks[0])
        arrivals = []
        for number, (block, branch) in enumerate(zip(blocks, branches, strict=True)):
            switch.add_case(number, block)
            builder.position_at_end(block)
            arrivals.append((branch(), builder.block))
            builder.branch(end)
        builder.position_at_end(end)
        merged = [builder.phi(result.type) for result in arrivals[0][0]]
        for results, block in arrivals:
            for phi, result in zip(merged, results, strict=True):
                phi.add_incoming(result, block)
        return merged

    def abs(self, x: Vector) -> Vector:
        return self._builtin("fabs", x)

    def sqrt(self, x: Vector) -> Vector:
        return self._builtin("sqrt", x)

    def exp(self, x: Vector) -> Vector:
        power, even, odd = self._exp_parts(x)
        return self.where(x < -self.largest_exponent, 0, power * (even + odd) / (even - odd))

    def sigmoid(self, x: Vector) -> Vector:
        power, even, odd = self._exp_parts(x)
        top = power * (even + odd)
        return top / (top + (even - odd))

    def tanh(self, x: Vector) -> Vector:
        power, even, odd = self._exp_parts(x + x)
        less, more = power - 1, power + 1  # Arranged so that nothing cancels near zero.
        return (less * even + more * odd) / (more * even + less * odd)

    def log1p(self, x: Vector) -> Vector:
        """For x ≥ 0: with 1 + x = 2ᵏ(1 + f), it is k·ln 2 + 2·atanh(f / (2 + f))."""
        builder, shift = self.builder, ir.Constant(self.integers, self.fraction_bits)
        biased = builder.lshr(self._bits((1 + x) * math.sqrt(2)), shift)
        k = Vector(self, builder.sitofp(biased, self.floats)) - self.exponent_bias
        inverse = self._power_of_two(builder.sub(ir.Constant(self.integers, 2 * self.exponent_bias), biased))
        f = x * inverse + (inverse - 1)
        s = f / (2 + f)
        series = [2 / (2 * n + 1) for n in range(11 if self.double else 5)]
        return k * math.log(2) + s * _polynomial(series, s * s)

    def sin(self, x: Vector) -> Vector:
        return self._sine(x, 0.0)

    def cos(self, x: Vector) -> Vector:
        return self._sine(x, 0.5)

    def erf(self, x: Vector) -> Vector:
        """1 − exp(−x²)·p(t), where t maps |x| from [0, 6] to [1, −1] and p is a Chebyshev interpolant."""

        def scaled_tail(t: float) -> float:
            x = 3 * (1 - t) / (2 + t)
            return math.erfc(x) * math.exp(x * x)

        fit = np.polynomial.chebyshev.chebinterpolate(np.vectorize(scaled_tail), 18 if self.double else 8)
        size = self._clamp(self.abs(x), 6)
        tail = _polynomial(np.polynomial.chebyshev.cheb2poly(fit).tolist(), (3 - 2 * size) / (3 + size))
        result = 1 - self.exp(-(x * x)) * tail
        return self.where(x < 0, -result, result)

    def _exp_parts(self, x: Vector) -> tuple[Vector, Vector, Vector]:
        """exp(x) = 2ᵏ·(even + odd) / (even − odd), by Padé. Callers fold that division into their own."""
        x = self._clamp(x, self.largest_exponent)
        k, biased = self._round(x * (1 / math.log(2)), self.exponent_bias)
        r = self._subtract_multiple(x, k, math.log(2), 2.3190468138462996e-17)
        n = 6 if self.double else 3
        terms = [math.comb(n, j) / math.perm(2 * n, j) for j in range(n + 1)]
        square = r * r
        return (
            self._power_of_two(biased),
            _polynomial(terms[::2], square),
            r * _polynomial(terms[1::2], square),
        )

    def _sine(self, x: Vector, half_turns: float) -> Vector:
        """sin(x + half_turns·π), reduced to ±sin r with |r| ≤ π/2."""
        k, parity = self._round(x * (1 / math.pi) + half_turns)
        r = self._clamp(self._subtract_multiple(x, k - half_turns, math.pi, 1.2246467991473532e-16), 2)
        series = [(-1) ** n / math.factorial(2 * n + 1) for n in range(11 if self.double else 7)]
        sign = self.builder.shl(parity, ir.Constant(self.integers, self.integers.element.width - 1))
        signed = self.builder.xor(self._bits(r * _polynomial(series, r * r)), sign)
        return Vector(self, self.builder.bitcast(signed, self.floats))

    def _round(self, x: Vector, offset: int = 0) -> tuple[Vector, ir.Value]:
        """The nearest whole k, and an integer whose low bits are k + offset."""
        pushes_out_the_fraction = 1.5 * 2.0**self.fraction_bits + offset
        shifted = x + pushes_out_the_fraction
        return shifted - pushes_out_the_fraction, self._bits(shifted)

    def _subtract_multiple(self, x: Vector, k: Vector, constant: float, beyond_float64: float) -> Vector:
        """x − k·constant, with the constant in two parts so that the difference keeps its digits."""
        head = float(self.number(constant))
        return self._builtin("fma", k, -head, x) - k * (constant - head + beyond_float64)

    def _clamp(self, x: Vector, limit: float) -> Vector:
        x = self.where(x > limit, limit, x)  # Tested this way round, a NaN passes through.
        return self.where(x < -limit, -limit, x)

    def _power_of_two(self, biased_exponent: ir.Value) -> Vector:
        shifted = self.builder.shl(biased_exponent, ir.Constant(self.integers, self.fraction_bits))
        return Vector(self, self.builder.bitcast(shifted, self.floats))

    def _bits(self, x: Vector) -> ir.Value:
        return self.builder.bitcast(x.value, self.integers)

    def _builtin(self, name: str, *operands: Any) -> Vector:
        signature = ir.FunctionType(self.floats, [self.floats] * len(operands))
        function = cgutils.get_or_insert_function(
            self.builder.module, signature, f"llvm.{name}.{self.suffix}"
        )
        return Vector(self, self.builder.call(function, [self.raw(operand) for operand in operands]))


def _polynomial(coefficients: Sequence[float], x: Vector) -> Vector:
    result: Any = coefficients[-1]
    for coefficient in reversed(coefficients[:-1]):
        result = x * result + coefficient
    return result
