"""One small graph's sweep as straight-line machine code, which is about twice as fast as the interpreter.

Compiling it takes tens of milliseconds, so only a run that has lasted that long gets one.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import llvmlite.binding as llvm
from llvmlite import ir
from numba import types
from numba.core import cgutils, config
from numba.extending import intrinsic

from neurodraw.core.engine.cpu.simd_math import Vector, VectorMath
from neurodraw.core.engine.cpu.simd_type import FEATURES, ROW_BYTES, picked, rows_of, splat, sum_of, totals_of
from neurodraw.core.engine.losses import Rules
from neurodraw.core.engine.straight_line import StraightLine

WHOLE = ir.IntType(64)


class Recipe(NamedTuple):
    """All that the code depends on. The names are those of Work."""

    passes: StraightLine
    loss: Rules
    bits: int
    shared: bool
    depth: int
    has_gradient: bool


class Unrolled(NamedTuple):
    address: int
    engine: Any
    """The code lives as long as this does."""


def _signature(number: ir.Type) -> ir.FunctionType:
    """(table, parameters, error, gradient; column stride, first, last, gradient's length)"""
    return ir.FunctionType(ir.VoidType(), [number.as_pointer()] * 4 + [WHOLE] * 4)


@intrinsic
def run_unrolled(typing_context: Any, address: Any, arrays: Any, numbers: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        given = zip(arrays, cgutils.unpack_tuple(builder, values[1]), strict=True)
        pointers = [context.make_array(kind)(context, builder, array).data for kind, array in given]
        function = builder.inttoptr(
            values[0], _signature(context.get_value_type(arrays[0].dtype)).as_pointer()
        )
        builder.call(function, [*pointers, *cgutils.unpack_tuple(builder, values[2])])

    return types.void(types.int64, arrays, types.UniTuple(types.int64, 4)), generate


@lru_cache(maxsize=32)
def unroll(recipe: Recipe) -> Unrolled:
    machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(
        cpu=config.CPU_NAME or llvm.get_host_cpu_name(), features=FEATURES, jit=True
    )
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(str(_Writer(recipe).sweep())), machine)
    engine.finalize_object()
    return Unrolled(engine.get_function_address("sweep"), engine)


class _Writer:
    def __init__(self, recipe: Recipe) -> None:
        self._recipe, self._module = recipe, ir.Module()
        number = ir.DoubleType() if recipe.bits == 64 else ir.FloatType()
        self._function = ir.Function(self._module, _signature(number), "sweep")
        self._builder = builder = ir.IRBuilder(self._function.append_basic_block())
        self._lanes = ROW_BYTES * 8 // recipe.bits
        self._row = ir.VectorType(number, self._lanes)
        self._m = VectorMath(builder, recipe.bits, self._lanes * recipe.depth)
        count = recipe.passes.parameter_count * recipe.has_gradient
        self._error, *self._sums = (
            cgutils.alloca_once(builder, self._row, zfill=True) for _ in range(1 + count)
        )

    def sweep(self) -> ir.Module:
        recipe, builder = self._recipe, self._builder
        _, _, error, gradient, _, first, last, wanted = self._function.args
        step = WHOLE(recipe.depth * (self._lanes if recipe.shared else 1))
        with cgutils.for_range_slice(builder, first, last, step) as (sample, _):
            self._add_a_tile(sample)
        builder.store(builder.load(self._error), self._at(error, WHOLE(0), self._row), align=4)
        with builder.if_then(cgutils.is_true(builder, wanted)):
            rows = [builder.load(address) for address in self._sums]
            if recipe.shared:
                rows += [self._row(None)] * (-len(rows) % self._lanes)
                rows = [
                    totals_of(builder, rows[at : at + self._lanes]) for at in range(0, len(rows), self._lanes)
                ]
            for place, row in enumerate(rows):
                builder.store(row, self._at(gradient, WHOLE(place * self._lanes), self._row), align=4)
        builder.ret_void()
        return self._module

    def _add_a_tile(self, sample: ir.Value) -> None:
        recipe, passes, seeds = self._recipe, self._recipe.passes, []
        inputs = [self._column(column, sample) for column in range(passes.input_count)]
        values, slopes = passes.forward(self._m, self._parameter, inputs)
        share = self._column(passes.input_count + len(passes.outputs), sample)
        for column, output in enumerate(passes.outputs, passes.input_count):
            error, seed = recipe.loss.terms(self._m, values[output], self._column(column, sample), share)
            self._add(self._error, error)
            seeds.append(seed)
        if recipe.has_gradient:
            for place, slope in passes.backward(self._parameter, values, slopes, seeds):
                self._add(self._sums[place], slope)

    def _column(self, column: int, sample: ir.Value) -> Vector:
        builder, table, stride = self._builder, self._function.args[0], self._function.args[4]
        place, floats = builder.add(sample, builder.mul(stride, WHOLE(column))), self._m.floats
        if self._recipe.shared:
            return Vector(self._m, builder.load(self._at(table, place, floats), align=4))
        numbers = builder.load(
            self._at(table, place, ir.VectorType(floats.element, self._recipe.depth)), align=4
        )
        return Vector(
            self._m, picked(builder, numbers, [lane // self._lanes for lane in range(floats.count)])
        )

    def _parameter(self, index: int) -> Vector:
        builder, vector, count = self._builder, self._function.args[1], self._m.floats.count
        if self._recipe.shared:
            return Vector(self._m, splat(builder, builder.load(builder.gep(vector, [WHOLE(index)])), count))
        row = builder.load(self._at(vector, WHOLE(index * self._lanes), self._row), align=4)
        return Vector(self._m, picked(builder, row, [lane % self._lanes for lane in range(count)]))

    def _add(self, address: ir.Value, tile: Any) -> None:
        builder = self._builder
        builder.store(
            sum_of(builder, [builder.load(address), *rows_of(builder, tile.value, self._lanes)]), address
        )

    def _at(self, array: ir.Value, place: ir.Value, kind: ir.Type) -> ir.Value:
        return self._builder.bitcast(self._builder.gep(array, [place]), kind.as_pointer())
