import ast
import math
import operator

import pytest
from msgspec.structs import replace

from neurodraw.core.network import editing, formulas, templates
from neurodraw.core.network.model import Network
from neurodraw.core.network.notation import Html, Latex, Notation

POINT = {"x1": 0.3, "x2": -0.8}
OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}
FUNCTIONS = {
    "sigmoid": lambda z: 1 / (1 + math.exp(-z)),
    "sigmoid_slope": lambda z: 1 / (2 + 2 * math.cosh(z)),
    "tanh": math.tanh,
    "tanh_slope": lambda z: math.cosh(z) ** -2,
    "sine": math.sin,
    "sine_slope": math.cos,
}


class Python(Notation):
    times = "*"
    digits = 17

    def name(self, text):
        return text

    def indexed(self, letter, *names):
        return "_".join([letter, *names])

    def function(self, activation, prime=False):
        return activation + "_slope" * prime

    def partial(self, of, by):
        return f"d{of}"

    def power_of_ten(self, mantissa, exponent):
        return f"{mantissa}e{exponent}"


def value_of(name, equations, known):
    definitions = {equation.left: " ".join(equation.right) for equation in equations}

    def value(node):
        match node:
            case ast.Constant(number):
                return number
            case ast.Name(symbol):
                return (
                    known[symbol] if symbol in known else value(ast.parse(definitions[symbol]).body[0].value)
                )
            case ast.UnaryOp(ast.USub(), operand):
                return -value(operand)
            case ast.BinOp(left, sign, right):
                return OPERATORS[type(sign)](value(left), value(right))
            case ast.Call(ast.Name(function), [argument]):
                return FUNCTIONS[function](value(argument))

    return value(ast.Name(name))


@pytest.mark.parametrize("numbers", [False, True])
@pytest.mark.parametrize("last", ["identity", "tanh"])
def test_formula_and_derivatives_match_autograd(torch, random_network, torch_outputs, numbers, last):
    network, known = editing.with_output_activation(random_network, last), dict(POINT)
    if not numbers:
        symbols = formulas.Symbols(network, Python())
        known |= {symbols.parameter(i): value for i, value in enumerate(network.parameters)}
    outputs, leaf = torch_outputs(network, POINT.values())
    for neuron, output in zip(network.outputs, outputs, strict=True):
        written = formulas.formula(network, Python(), numbers)
        assert value_of(f"N_{neuron.id}", written, known) == pytest.approx(output.item())
        (gradient,) = torch.autograd.grad(output, leaf, retain_graph=True)
        for parameter, slope in enumerate(gradient.tolist()):
            written = formulas.derivative(network, neuron.id, parameter, Python(), numbers)
            assert value_of(f"dN_{neuron.id}", written, known) == pytest.approx(slope)


def test_a_small_network_is_written_in_one_line_as_in_the_thesis():
    (equation,) = formulas.formula(templates.thesis("N22"), Python())
    assert " ".join(equation.right) == "c_h2_y*sigmoid(c_h1_h2*sigmoid(c_x_h1*x + b_h1) + b_h2) + b_y"


@pytest.mark.parametrize("shape", ["fully connected", "chain"])
def test_length_grows_no_faster_than_the_network(shape):
    network = templates.layered([1] * 3000) if shape == "chain" else templates.fully_connected(60)
    assert len(formulas.align(formulas.formula(network, Latex()))) < 60 * network.parameter_count
    derivative = formulas.align(formulas.derivative(network, "y", 0, Python()))
    assert len(derivative) < 100 * network.parameter_count


def test_labels_stay_text():
    plain = templates.layered("1-1")
    label = "<img src=a>\\input{b}$%\n"
    network = Network((replace(plain.neurons[0], label=label), plain.neurons[1]), plain.synapses)
    escaped = r"\text{\textless{}img src=a\textgreater{}\textbackslash{}input\{b\}\$\% }"
    assert formulas.Symbols(network, Latex(), short=True).legend() == {"x": ("x", escaped)}
    assert "<img" not in formulas.Symbols(network, Html()).name("x")


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (("a", "b", "carry"), "c_a_carry*a + c_b_carry*b + b_carry"),
        (("cement, kg", "age", "strength"), "c_x1_y*x1 + c_x2_y*x2 + b_y"),
        (("a+b", "2", "x1"), "c_x1_y*x1 + c_x2_y*x2 + b_y"),
    ],
)
def test_only_names_that_read_as_symbols_stand_in_a_formula(labels, expected):
    plain = templates.layered("2-1")
    neurons = tuple(replace(n, label=label) for n, label in zip(plain.neurons, labels, strict=True))
    (equation,) = formulas.formula(Network(neurons, plain.synapses), Python())
    assert " ".join(equation.right) == expected


def test_namesakes_are_told_apart():
    plain = templates.layered("2-1")
    network = Network(tuple(replace(neuron, label="a") for neuron in plain.neurons), plain.synapses)
    symbols = formulas.Symbols(network, Python())
    assert len({symbols.name(neuron.id) for neuron in network.neurons}) == 3
