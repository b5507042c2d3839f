import math
import random

import numpy as np
import pytest

from neurodraw.core.messages import InputError
from neurodraw.core.tasks.expression import parse
from neurodraw.core.tasks.functions import FUNCTIONS, OF_TWO

X, Y = 0.7, -1.3


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("x**3 - x", X**3 - X),
        ("-x^2", -(X**2)),
        ("2^3^2", 512),
        ("2^-x", 2**-X),
        ("1 - x - y", 1 - X - Y),
        ("1/x/y", 1 / X / Y),
        ("y = 2x² − SIN X", 2 * X**2 - math.sin(X)),
        ("f(x, y) = xy", X * Y),
        ("x^2y", X**2 * Y),
        ("sin 2πx", math.sin(2 * math.pi * X)),
        ("sin x cos y", math.sin(X) * math.cos(Y)),
        ("sinx + cos2x", math.sin(X) + math.cos(2 * X)),
        ("sin²x + sin(x)^2 + sin x^2", 2 * math.sin(X) ** 2 + math.sin(X**2)),
        ("(x + 1)(x - 1)", X**2 - 1),
        ("2|y - |x||", 2 * abs(Y - X)),
        ("0,5x + ½", 0.5 * X + 0.5),
        ("max(0,5) + min(x, y)", 5 + Y),
        ("1e-3 + 2e", 0.001 + 2 * math.e),
        ("xe^x", X * math.exp(X)),
        ("√x · ln x", math.sqrt(X) * math.log(X)),
        ("np.exp(x) + math.pi", math.exp(X) + math.pi),
        ("х^2", X**2),
        ("(x > 0.5) + 2(y >= 0)", 1),
        ("x⁻¹", 1 / X),
    ],
)
def test_reads_as_a_person_means_it(text, value):
    assert parse(text).evaluate({"x": X, "y": Y}) == pytest.approx(value, rel=1e-14)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_functions_match_numpy(name):
    x = np.linspace(-3.31, 3.33, 34)
    own = {"cot": lambda v: 1 / np.tan(v), "step": lambda v: v > 0, "relu": lambda v: np.maximum(v, 0)}
    own |= {"sigmoid": lambda v: (1 + np.tanh(v / 2)) / 2, "min": np.minimum, "max": np.maximum}
    function = own.get(name) or getattr(np, name)
    with np.errstate(all="ignore"):
        expected = function(x, 0.7) if name in OF_TWO else function(x)
    text = f"{name}(x, 0.7)" if name in OF_TWO else f"{name}(x)"
    np.testing.assert_allclose(parse(text).evaluate({"x": x}), expected, rtol=1e-12, atol=1e-14)


def test_variables():
    assert parse("x10 + x2 + X₁").variables == ("x1", "x2", "x10")
    assert parse("ax^2 + mass").variables == ("a", "mass", "x")
    assert parse("xy", names=["XY"]).variables == ("xy",)
    assert parse('"bill length" * 2').variables == ("bill length",)
    assert parse("3").evaluate({"x": np.zeros(4)}).tolist() == [3] * 4


@pytest.mark.parametrize(
    "text", ["min(log x, 1)", "max(1, log x)", "step(log x)", "sign(log x)", "log x > 0"]
)
def test_undefined_stays_undefined(text):
    assert np.isnan(parse(text).evaluate({"x": -1}))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("x +", "ends too soon"),
        ("(x", "never closed"),
        ("x)", "never opened"),
        ("2 3", "cannot follow"),
        ("foo(x)", "no function “foo”"),
        ("1/2x", "two ways"),
        ("e^-2x", "two ways"),
        ("max(x)", "two values"),
        ("__import__('os')", "sign"),
        ("(" * 200_000 + "x" + ")" * 200_000, "characters"),
        ("(" * 500 + "x" + ")" * 500, "nested"),
        ("-" * 500 + "x", "nested"),
        ("sin " * 500 + "x", "nested"),
    ],
    ids=lambda value: value[:12],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse(text)


def test_a_long_flat_formula_needs_no_recursion():
    assert parse("+".join("x" * 4000)).evaluate({"x": 1}) == 4000


def test_fuzz_gives_a_value_or_a_message():
    rng = random.Random(0)
    pieces = [*'xy12.,e+-*/^()|²√π=<"  ٣_', "sin", "max", "**", "9" * 400, "1e999", "\0", "\ud800", "0"]
    parsed = 0
    for _ in range(6000):
        try:
            expression = parse("".join(rng.choices(pieces, k=rng.randint(1, 7))))
        except InputError:
            continue
        parsed += 1
        values = dict.fromkeys([*expression.variables, "x"], np.array([-1.0, 0.0, 2.0]))
        assert expression.evaluate(values).shape == (3,)
    assert parsed > 200


def test_a_second_value_is_not_taken_for_a_fraction():
    for text in ("log(x+1,2)", "round(sin(x)*10,1)", "log(x, 10)"):
        with pytest.raises(InputError, match="take one value"):
            parse(text)
    assert parse("log(x + 0,5) + 1,5").evaluate({"x": 0.5}) == 1.5
