"""An explicit SIMD type for numba kernels, and the bridge that runs shared rules on it.

A *row* is one hardware vector. A *tile* is a few rows, which stay in registers together and spread the
cost of interpreting a graph over many samples. In arithmetic a row repeats to fill a tile, and a plain
number takes the lanes' own precision. Arrays are addressed flat, in rows, with no bounds check.
"""

import math
import operator
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils, config
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from neurodraw.core.engine.cpu.simd_math import FUSE, Vector, VectorMath

FEATURES = get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
ROW_BYTES = 64 if "+avx512f" in FEATURES else 32
FEW_REGISTERS = ROW_BYTES < 64
"""They hold 16 rows, where those of AVX-512 hold 32."""
I32 = ir.IntType(32)


class Lanes(types.Type):
    def __init__(self, dtype: Any, count: int) -> None:
        self.dtype = dtype
        self.count = count
        super().__init__(f"Lanes({dtype}, {count})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, lanes.count))


def lane_count(dtype: Any) -> int:
    return ROW_BYTES // np.dtype(dtype).itemsize


def aligned_zeros(shape: tuple[int, ...], dtype: Any) -> np.ndarray:
    """Zeros that start on a cache line; a row that straddles two loads at half the speed."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.zeros(size + 64, np.uint8)
    start = -memory.__array_interface__["data"][0] % 64
    return memory[start : start + size].view(dtype).reshape(shape)


def row_of(array: Any, rows: int = 1) -> Lanes:
    return Lanes(array.dtype, rows * ROW_BYTES * 8 // array.dtype.bitwidth)


def picked(builder: Any, value: Any, picks: Sequence[int]) -> Any:
    return builder.shuffle_vector(value, value, ir.Constant(ir.VectorType(I32, len(picks)), list(picks)))


def splat(builder: Any, scalar: Any, count: int) -> Any:
    single = builder.insert_element(ir.Constant(ir.VectorType(scalar.type, 1), None), scalar, I32(0))
    return picked(builder, single, [0] * count)


def widen(context: Any, builder: Any, value: Any, given: Any, wanted: Lanes) -> Any:
    if isinstance(given, Lanes):
        if given.count == wanted.count:
            return value
        return picked(builder, value, [lane % given.count for lane in range(wanted.count)])
    return splat(builder, context.cast(builder, value, given, wanted.dtype), wanted.count)


def rows_of(builder: Any, value: Any, width: int) -> list[Any]:
    return [picked(builder, value, range(at, at + width)) for at in range(0, value.type.count, width)]


def sum_of(builder: Any, terms: Sequence[Any]) -> Any:
    return reduce(lambda total, term: builder.fadd(total, term, flags=FUSE), terms)


def _address(context: Any, builder: Any, signature: Any, values: Any, scale: int, vector: Any) -> Any:
    """Of the vector at `scale` times the second argument, in the array that is the first."""
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    index = context.cast(builder, values[1], signature.args[1], types.intp)
    return builder.bitcast(builder.gep(data, [builder.mul(index, index.type(scale))]), vector.as_pointer())


def _common(operands: Sequence[Any]) -> Lanes:
    vectors = [operand for operand in operands if isinstance(operand, Lanes)]
    floats = [vector.dtype for vector in vectors if vector.dtype != types.boolean]
    return Lanes(floats[0] if floats else types.float32, max(vector.count for vector in vectors))


def _trace(context: Any, builder: Any, operands: Any, values: Any) -> tuple[VectorMath, list[Vector]]:
    common = _common(operands)
    m = VectorMath(builder, common.dtype.bitwidth, common.count)
    pairs = zip(values, operands, strict=True)
    return m, [Vector(m, widen(context, builder, value, given, common)) for value, given in pairs]


def _define_operator(symbol: Any, arity: int, gives_mask: bool, does: Any = None) -> None:
    def result(*operands: Any) -> Lanes | None:
        if not any(isinstance(operand, Lanes) for operand in operands):
            return None
        common = _common(operands)
        return Lanes(types.boolean, common.count) if gives_mask else common

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return (does or symbol)(*_trace(context, builder, signature.args, values)[1]).value

    type_callable(symbol)(lambda _: (lambda a: result(a)) if arity == 1 else (lambda a, b: result(a, b)))
    pairs = [(Lanes, Lanes), (Lanes, types.Number), (types.Number, Lanes)]
    for operands in [(Lanes,)] if arity == 1 else pairs:
        lower_builtin(symbol, *operands)(generate)


for _name in ("add", "sub", "mul", "truediv"):
    _define_operator(getattr(operator, _name), 2, False)
    _define_operator(getattr(operator, f"i{_name}"), 2, False, does=getattr(operator, _name))
for _name in ("lt", "le", "gt", "ge", "and_", "or_"):
    _define_operator(getattr(operator, _name), 2, True)
_define_operator(operator.neg, 1, False)
_define_operator(operator.invert, 1, True)


def lanewise(*rules: Callable[..., Any]) -> Any:
    """Make rules `rule(m, a, b, …)` callable in a kernel as `f(a, b, …)`.

    Given several of one shape, the call is `f(index, a, b, …)` and picks one as it runs.
    """

    def results_of(rule: Any, m: VectorMath, vectors: list[Vector]) -> list[Any]:
        results = rule(m, *vectors)
        return [m.raw(result) for result in (results if isinstance(results, tuple) else (results,))]

    def declare(typing_context: Any, *given: Any) -> Any:
        operands = given[1:] if len(rules) > 1 else given
        common = _common(operands)
        # A dry run tells which results are masks.
        sketch = ir.Function(ir.Module(), ir.FunctionType(ir.VoidType(), []), "sketch")
        m = VectorMath(ir.IRBuilder(sketch.append_basic_block()), common.dtype.bitwidth, common.count)
        masks = ir.VectorType(ir.IntType(1), common.count)
        kinds = [masks if getattr(o, "dtype", None) == types.boolean else m.floats for o in operands]
        drafts = results_of(rules[0], m, [Vector(m, ir.Constant(kind, None)) for kind in kinds])
        returned = [Lanes(types.boolean, common.count) if d.type == masks else common for d in drafts]

        def generate(context: Any, builder: Any, signature: Any, packed: Any) -> Any:
            values = cgutils.unpack_tuple(builder, packed[0])
            m, vectors = _trace(context, builder, operands, values[-len(operands) :])
            branches = [lambda rule=rule: results_of(rule, m, vectors) for rule in rules]
            results = m.switch(values[0], branches) if len(rules) > 1 else branches[0]()
            return context.make_tuple(builder, signature.return_type, results) if results[1:] else results[0]

        result = types.Tuple(returned) if returned[1:] else returned[0]
        return result(types.StarArgTuple.from_types(given)), generate

    return intrinsic(declare)


where = lanewise(lambda m, condition, chosen, other: m.where(condition, chosen, other))


def _loader(lanes: Lanes, scale: int) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _address(context, builder, signature, values, scale, context.get_value_type(lanes))
        return builder.load(address, align=4)

    return generate


@intrinsic
def width(typing_context: Any, array: Any) -> Any:
    """How many of this array's numbers make a row."""
    return types.intp(array), lambda context, *_: context.get_constant(types.intp, row_of(array).count)


@intrinsic
def load(typing_context: Any, array: Any, row: Any) -> Any:
    return row_of(array)(array, row), _loader(row_of(array), row_of(array).count)


@intrinsic
def load_tile(typing_context: Any, array: Any, row: Any, depth: Any) -> Any:
    """`depth` is a tuple with an item for each row, so that the tile's size is known when compiling."""
    tile = row_of(array, len(depth))
    return tile(array, row, depth), _loader(tile, row_of(array).count)


@intrinsic
def repeat(typing_context: Any, array: Any, value: Any, depth: Any) -> Any:
    """A tile in the array's precision, full of one number or one row."""
    tile = row_of(array, len(depth))
    return tile(array, value, depth), lambda c, builder, _, values: widen(c, builder, values[1], value, tile)


@intrinsic
def store(typing_context: Any, array: Any, row: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = _address(context, builder, signature, values, row_of(array).count, values[2].type)
        builder.store(values[2], address, align=4)

    return types.void(array, row, lanes), generate


@intrinsic
def store_apart(typing_context: Any, array: Any, row: Any, tile: Any, stride: Any) -> Any:
    """Store a tile's rows `stride` rows apart."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        rows = rows_of(builder, values[2], row_of(array).count)
        address = _address(context, builder, signature, values, row_of(array).count, rows[0].type)
        for value in rows:
            builder.store(value, address, align=4)
            address = builder.gep(address, [values[3]])

    return types.void(array, row, tile, types.intp), generate


@intrinsic
def add_rows(typing_context: Any, row: Any, tile: Any) -> Any:
    """A row plus every row of a tile."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        rows = [values[0], *rows_of(builder, values[1], row.count)]
        # Each addition waits for the one before, so a deep tile takes two chains.
        chains = [rows[::2], rows[1::2]] if len(rows) > 5 else [rows]
        return sum_of(builder, [sum_of(builder, chain) for chain in chains])

    return row(row, tile), generate


@intrinsic
def total(typing_context: Any, row: Any) -> Any:
    """The sum across a row's lanes."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        value = values[0]
        while value.type.count > 1:
            value = builder.fadd(*rows_of(builder, value, value.type.count // 2))
        return builder.extract_element(value, I32(0))

    return row.dtype(row), generate


def totals_of(builder: Any, rows: Sequence[Any]) -> Any:
    """Of n rows, n a power of two: a row whose lanes k, k + n, … add up to the sum across the k-th."""
    count, run = rows[0].type.count, 1
    while len(rows) > 1:
        # Runs of lanes from two rows in turn, each the sum of two neighbouring runs.
        picks = [at // (2 * run) * 2 * run + at % run + at // run % 2 * count for at in range(count)]
        masks = [ir.Constant(ir.VectorType(I32, count), [p + shift for p in picks]) for shift in (0, run)]
        pairs = zip(rows[::2], rows[1::2], strict=True)
        rows = [sum_of(builder, [builder.shuffle_vector(*pair, mask) for mask in masks]) for pair in pairs]
        run *= 2
    return rows[0]


@intrinsic
def four_totals(typing_context: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    """The sum across each of four tiles. Folded together, they take a third of the shuffles."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        folded = totals_of(
            builder, [sum_of(builder, rows_of(builder, tile, row_of(a).count)) for tile in values]
        )
        while folded.type.count > 4:
            folded = sum_of(builder, rows_of(builder, folded, folded.type.count // 2))
        totals = [builder.extract_element(folded, I32(lane)) for lane in range(4)]
        return context.make_tuple(builder, signature.return_type, totals)

    return types.UniTuple(a.dtype, 4)(a, b, c, d), generate


@intrinsic
def repeated_totals(typing_context: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    """The sums across four rows, as a row that repeats those four numbers."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        folded, run = totals_of(builder, values), 4
        while run < a.count:
            folded = builder.fadd(folded, picked(builder, folded, [lane ^ run for lane in range(a.count)]))
            run *= 2
        return folded

    return a(a, b, c, d), generate


@intrinsic
def add_totals(typing_context: Any, array: Any, place: Any, tile: Any) -> Any:
    """Add the sum across each of a tile's rows to the array's numbers from `place` on, which may be wider."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        folded, run = values[2], row_of(tile).count
        while run > 1:
            run //= 2
            picks = [at for at in range(folded.type.count) if at // run % 2 == 0]
            halves = (picked(builder, folded, [at + shift for at in picks]) for shift in (0, run))
            folded = builder.fadd(*halves)
        wide = ir.VectorType(context.get_value_type(array.dtype), folded.type.count)
        address = _address(context, builder, signature, values, 1, wide)
        builder.store(
            builder.fadd(builder.load(address, align=4), builder.fpext(folded, wide)), address, align=4
        )

    return types.void(array, place, tile), generate


@intrinsic
def any_lane(typing_context: Any, mask: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return cgutils.is_true(builder, builder.bitcast(values[0], ir.IntType(mask.count)))

    return types.boolean(mask), generate


def hashed(m: VectorMath, counter: Any, stride: Any) -> Vector:
    """Numbers in (0, 1): lane k holds a hash of counter + k·stride, so there is no state to keep."""
    builder, count = m.builder, m.floats.count
    words = ir.VectorType(I32, count)
    start, step = (splat(builder, builder.trunc(value, I32), count) for value in (counter, stride))
    bits = builder.add(start, builder.mul(step, words(list(range(count)))))
    for shift, factor in ((16, 0x85EBCA6B), (13, 0xC2B2AE35), (16, 1)):  # MurmurHash3's finaliser.
        bits = builder.mul(builder.xor(bits, builder.lshr(bits, words(shift))), words(factor))
    return (Vector(m, builder.sitofp(builder.lshr(bits, words(9)), m.floats)) + 0.5) * 2.0**-23


@intrinsic
def uniform(typing_context: Any, array: Any, counter: Any, stride: Any) -> Any:
    """A `hashed` row in the array's precision."""
    row = row_of(array)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return hashed(VectorMath(builder, row.dtype.bitwidth, row.count), *values[1:]).value

    return row(array, types.uint64, types.uint64), generate
