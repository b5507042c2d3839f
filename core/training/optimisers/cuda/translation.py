"""A family's state, rules and loop as CUDA C++.

A rule is called once, on a state whose fields are symbols. The loop only counts, branches and calls, so it is
carried over statement by statement.
"""

import ast
import inspect
from collections.abc import Callable, Iterator, Sequence
from types import SimpleNamespace
from typing import Any

from neurodraw.core.engine.cuda.language import block, statements
from neurodraw.core.engine.objective import penalty
from neurodraw.core.engine.symbols import SYMBOLS, Symbol, given, record
from neurodraw.core.training.optimisers.family import Family
from neurodraw.core.training.optimisers.state import Span, State, field_names

_SIGNS = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.FloorDiv: "/",  # Of counts, which are never negative.
    ast.Div: "/ (real)",
    ast.USub: "-",
    ast.Not: "!",
    ast.And: "&&",
    ast.Or: "||",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
}


def _choose(index: int | Symbol, rules: Sequence[Callable[..., Any]], *operands: object) -> Any:
    """The method is known when compiling; a yes or no is not."""
    if isinstance(index, int):
        return rules[index](_M, *operands)
    no, yes = (rule(_M, *operands) for rule in rules)
    return record("where", index, yes, no)


_M: Any = SimpleNamespace(**vars(SYMBOLS), choose=_choose)


def state_source(kind: type[State]) -> list[str]:
    """Per-parameter fields lie in shared memory, and each thread has a copy of the per-member ones."""
    vectors, numbers = field_names(kind)
    terms: dict[str, Any] = {"return {}": penalty(_M, given("weight"), given("l1"), given("l2"))[0]}
    return [
        f"constexpr int VECTORS = {len(vectors)}, NUMBERS = {len(numbers)};",
        *block("struct State", [*(f"real* {name};" for name in vectors), *(f"real {n};" for n in numbers)]),
        ";",
        *block(
            "INLINE State state_at(real* vectors, const real* numbers)",
            [
                "return {",
                *(f"    vectors + {place} * PARAMETERS," for place in range(len(vectors))),
                *(f"    numbers[{place}]," for place in range(len(numbers))),
                "};",
            ],
        ),
        *block(
            "INLINE void store_numbers(const State& state, real* numbers)",
            (f"numbers[{place}] = state.{name};" for place, name in enumerate(numbers)),
        ),
        *block("INLINE real penalty_of(real weight, real l1, real l2)", statements(terms)),
    ]


def loop_source(family: Family[Any], method: int) -> list[str]:
    """The function `loop`, after the rules that it names."""
    (definition,) = ast.parse(inspect.getsource(family.loop)).body
    assert isinstance(definition, ast.FunctionDef)
    called = {
        node.func.id
        for node in ast.walk(definition)
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)
    }
    named = inspect.getclosurevars(family.loop).globals
    return [
        *(
            line
            for name in sorted(called & named.keys())
            for line in _rule_source(named[name], family.state, method)
        ),
        *block("INLINE void loop(Backend& backend, State& state, const Span& span)", _lines(definition.body)),
    ]


def _rule_source(rule: Callable[..., None], kind: type[State], method: int) -> list[str]:
    vectors, numbers = field_names(kind)
    places = {name: f"state.{name}[p]" for name in vectors} | {name: f"state.{name}" for name in numbers}
    before: dict[str, Any] = {name: given(place) for name, place in places.items()}
    span: Any = SimpleNamespace(**{name: given(f"as_number(span.{name}, p)") for name in Span._fields})
    state, span.method = kind(**before), method
    _, _, *operands = inspect.signature(rule).parameters
    inspect.unwrap(rule)(_M, state, *(span if o == "span" else given(f"as_number({o}, p)") for o in operands))

    def stores(names: Sequence[str]) -> list[str]:
        changed = (name for name in names if getattr(state, name) is not before[name])
        return statements({f"{places[name]} = {{}}": getattr(state, name) for name in changed})

    lines = []
    if per_parameter := stores(vectors):
        lines = block("for (int p = backend.team.rank; p < PARAMETERS; p += TEAM)", per_parameter)
        lines.append("backend.team.sync();")
    kinds = "".join(f", class Kind_{operand}" for operand in operands)
    declared = "".join(f", const Kind_{operand}& {operand}" for operand in operands)
    return block(
        f"template <class Own{kinds}> INLINE void {rule.__name__}(Own& backend, State& state{declared})",
        [*lines, "[[maybe_unused]] const int p = 0;", *stores(numbers)],
    )


def _lines(body: list[ast.stmt], outer_names: frozenset[str] = frozenset()) -> Iterator[str]:
    """A name belongs to the block that first assigns it, and keeps the type of that value."""
    names = outer_names
    for statement in body:
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                yield f"{'' if name in names else 'auto '}{name} = {_expression(value)};"
                names |= {name}
            case ast.Assign(targets=[ast.Tuple(elts=targets)], value=value):
                new = list(map(_expression, targets))
                assert names.isdisjoint(new)
                yield f"auto [{', '.join(new)}] = {_expression(value)};"
                names |= set(new)
            case ast.AugAssign(target=target, op=ast.Add() | ast.Sub() as sign, value=value):
                yield f"{_expression(target)} {_SIGNS[type(sign)]}= {_expression(value)};"
            case ast.Expr(value=value):
                yield f"{_expression(value)};"
            case ast.Break():
                yield "break;"
            case ast.If(test=test):
                yield from block(f"if ({_expression(test)})", _lines(statement.body, names))
                yield from block("else", _lines(statement.orelse, names)) if statement.orelse else ()
            case ast.While(test=test):
                yield from block(f"while ({_expression(test)})", _lines(statement.body, names))
            case ast.For(target=ast.Name(id=k), iter=ast.Call(func=ast.Name(id="range"), args=[first, last])):
                head = f"for (long long {k} = {_expression(first)}; {k} < {_expression(last)}; {k}++)"
                yield from block(head, _lines(statement.body, names | {k}))
            case _:
                raise NotImplementedError(f"a family's loop cannot say: {ast.unparse(statement)}")


def _expression(node: ast.expr) -> str:
    match node:
        case ast.Name(id="m"):
            return "backend"  # A rule takes its threads from there.
        case ast.Name(id=name):
            return name
        case ast.Constant(value=bool(truth)):
            return str(truth).lower()
        case ast.Constant(value=int(count)):
            return f"{count}LL"
        case ast.Attribute(value=owner, attr=name):
            return f"{_expression(owner)}.{name}"
        case ast.Tuple(elts=[first, second]):
            return f"pair({_expression(first)}, {_expression(second)})"
        case ast.Call(func=function, args=arguments, keywords=[]):
            return f"{_expression(function)}({', '.join(map(_expression, arguments))})"
        case ast.UnaryOp(op=sign, operand=operand):
            return f"({_SIGNS[type(sign)]}{_expression(operand)})"
        case ast.BinOp(left=left, op=operation, right=right):
            return f"({_expression(left)} {_SIGNS[type(operation)]} {_expression(right)})"
        case ast.Compare(left=left, ops=[relation], comparators=[right]):
            return f"({_expression(left)} {_SIGNS[type(relation)]} {_expression(right)})"
        case ast.BoolOp(op=word, values=values):
            return "(" + f" {_SIGNS[type(word)]} ".join(map(_expression, values)) + ")"
        case ast.IfExp(test=test, body=chosen, orelse=other):
            return f"({_expression(test)} ? {_expression(chosen)} : {_expression(other)})"
    raise NotImplementedError(f"a family's loop cannot say: {ast.unparse(node)}")
