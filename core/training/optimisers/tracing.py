"""How a family's loop becomes a kernel. Its state lies in rows of lanes, and each rule is traced in place.

A rule is called once while compiling, on a state whose fields are vectors that write LLVM instructions.
What it stores per parameter goes inside a loop over the rows, and what it stores per member comes after.
"""

import inspect
import operator
from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr, infer_global
from numba.extending import lower_builtin, lower_getattr_generic, models, register_model

from neurodraw.core.engine.cpu.simd_math import Index, Vector, VectorMath
from neurodraw.core.engine.cpu.simd_type import I32, Lanes, hashed, row_of, splat, widen
from neurodraw.core.training.optimisers.family import Family
from neurodraw.core.training.optimisers.state import State, field_names


class Draws(NamedTuple):
    """As a rule's operand: a random number for each parameter, hashed from this counter."""

    counter: int


class StateType(types.Type):
    """One group's state: `vectors` is [field, row and lane] and `numbers` [field, lane]."""

    def __init__(self, kind: type[State], array: Any) -> None:
        self.kind, self.array = kind, array
        super().__init__(f"{kind.__name__}({array})")


@register_model(StateType)
class _StateModel(models.StructModel):
    def __init__(self, manager: Any, state: StateType) -> None:
        super().__init__(manager, state, [("vectors", state.array), ("numbers", state.array)])


@infer_getattr
class _FieldType(AttributeTemplate):
    key = StateType

    def generic_resolve(self, state: StateType, name: str) -> Any:
        return state.array.copy(ndim=1) if name in field_names(state.kind)[0] else row_of(state.array)


@lower_getattr_generic(StateType)
def _read_field(context: Any, builder: Any, state: StateType, value: Any, name: str) -> Any:
    memory, (vectors, numbers) = context.make_helper(builder, state, value), field_names(state.kind)
    if name in vectors:
        line_of = context.get_function(operator.getitem, state.array.copy(ndim=1)(state.array, types.intp))
        return line_of(builder, [memory.vectors, context.get_constant(types.intp, vectors.index(name))])
    data = context.make_array(state.array)(context, builder, memory.numbers).data
    return builder.load(
        _row_at(builder, data, context.get_value_type(row_of(state.array)), I32(numbers.index(name))), align=4
    )


def _row_at(builder: Any, data: Any, row_type: Any, row: Any) -> Any:
    return builder.gep(builder.bitcast(data, row_type.as_pointer()), [row])


@cache
def allow_in_kernels(family: Family[Any]) -> None:
    """Teach numba `family.state(vectors, numbers)` and the rules that the family's loop names."""
    kind, loop = family.state, family.loop
    _declare(kind, lambda vectors, _: StateType(kind, vectors), _make_state)
    for used in inspect.getclosurevars(loop).globals.values():
        if inspect.isfunction(used):
            _allow_rule(used)
            _allow_rule(inspect.unwrap(used))


@cache
def _allow_rule(rule: Callable[..., None]) -> None:
    _declare(rule, lambda *_: types.void, partial(_trace, inspect.unwrap(rule)))


def _declare(function: Callable[..., Any], result: Callable[..., Any], generate: Callable[..., Any]) -> None:
    class Template(AbstractTemplate):
        key = function

        def generic(self, operands: Any, keywords: Any) -> Any:
            operands = [types.unliteral(operand) for operand in operands]
            return result(*operands)(*operands)

    infer_global(function, types.Function(Template))
    lower_builtin(function, types.VarArg(types.Any))(generate)


def _make_state(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    state = context.make_helper(builder, signature.return_type)
    state.vectors, state.numbers = values
    return state._getvalue()


def _trace(rule: Callable[..., None], context: Any, builder: Any, signature: Any, values: Any) -> Any:
    _, state_type, *operand_types = signature.args
    row_type, whole = row_of(state_type.array), context.get_value_type(types.intp)
    m = VectorMath(builder, row_type.dtype.bitwidth, row_type.count)
    memory = context.make_helper(builder, state_type, values[1])
    vectors, numbers = (
        context.make_array(state_type.array)(context, builder, array)
        for array in (memory.vectors, memory.numbers)
    )
    rows = builder.udiv(builder.extract_value(vectors.shape, 1), whole(row_type.count))

    def address(array: Any, row: Any) -> Any:
        return _row_at(builder, array.data, m.floats, row)

    def read(addresses: dict[str, Any]) -> dict[str, Vector]:
        return {name: Vector(m, builder.load(at, align=4)) for name, at in addresses.items()}

    def write(addresses: dict[str, Any]) -> bool:
        changed = [name for name in addresses if getattr(state, name) is not before[name]]
        for name in changed:
            builder.store(m.raw(getattr(state, name)), addresses[name], align=4)
        return bool(changed)

    def operand(kind: Any, value: Any) -> Any:
        if isinstance(kind, Lanes):
            return Vector(m, value)
        if getattr(kind, "instance_class", None) is Draws:
            offset = builder.mul(builder.add(row, whole(1)), whole(row_type.count))
            return hashed(m, builder.add(builder.extract_value(value, 0), offset), whole(1))
        if isinstance(kind, types.BaseNamedTuple):
            return kind.instance_class(*map(operand, kind, cgutils.unpack_tuple(builder, value)))
        if kind == types.boolean:
            return Index(m, splat(builder, value, row_type.count), builder.zext(value, ir.IntType(64)))
        spread = widen(context, builder, value, kind, row_type)
        return Index(m, spread, value) if isinstance(kind, types.Integer) else Vector(m, spread)

    vector_names, number_names = field_names(state_type.kind)
    per_member = {name: address(numbers, whole(place)) for place, name in enumerate(number_names)}
    before = read(per_member)
    entry, body, end = builder.block, builder.append_basic_block(), builder.append_basic_block()
    builder.branch(body)
    builder.position_at_end(body)
    row = builder.phi(whole)
    row.add_incoming(whole(0), entry)
    per_parameter = {
        name: address(vectors, builder.add(builder.mul(rows, whole(place)), row))
        for place, name in enumerate(vector_names)
    }
    before |= read(per_parameter)
    state = state_type.kind(**before)
    rule(m, state, *map(operand, operand_types, values[2:]))
    if write(per_parameter):
        following = builder.add(row, whole(1))
        row.add_incoming(following, builder.block)
        builder.cbranch(builder.icmp_signed("<", following, rows), body, end)
    else:
        builder.branch(end)
    builder.position_at_end(end)
    write(per_member)
    return context.get_dummy_value()
