"""The LaTeX is read back as a person would read it, worked out, and held to our own predictions."""

import ast
import math
import operator
import re
import shutil
import subprocess

import numpy as np
import pytest
from msgspec.structs import replace

from neurodraw.core.exchange.equations import coder_of
from neurodraw.core.exchange.export import export
from neurodraw.core.exchange.latex_document import latex_formula
from neurodraw.core.network.notation import Latex
from neurodraw.core.pipeline.prediction import Predictor

OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.Eq: operator.eq,
}
FUNCTIONS = {
    **vars(math),
    "ln": math.log,
    "abs": abs,
    "min": min,
    "max": max,
    "round": round,
    "sign": np.sign,
    "holds": int,
    "cot": lambda x: 1 / math.tan(x),
    "mod": operator.mod,
    "cases": lambda a, test, b: a if test else b,
    "step": lambda x: x > 0,
    "relu": lambda x: max(x, 0),
    "sigmoid": lambda x: 1 / (1 + math.exp(-x)),
    "id": lambda x: x,
}
AS_PYTHON = [
    (r"\\\\\n +&\\quad", ""),
    (r"\\left\.\\begin\{cases\}", "cases("),
    (r"& \\text\{else\} \\end\{cases\}\\right\\\}", ")"),
    (r" & | \\\\ ", ", "),
    (r"\\(?:operatorname|mathrm)\{(\w+)\}", r"\1"),
    (r"\\mathbf\{1\}", "holds"),
    (r" = ", " == "),
    (r"\\le", "<="),
    (r"\\cdot|\\,", "*"),
    (r" \\to ", "_"),
    (r"\\text\{(\w+)\}", r"\1"),
    *[(r"_\{(\w+)\}", r"_\1")] * 2,
    (r"\\frac|\\", ""),
    (r"\}\{", ")/("),
    (r"\{", "("),
    (r"\}", ")"),
    (r"\^", "**"),
]


def worked_out(latex, encoding, row):
    """Each answer, by the equations alone."""
    notation, known = Latex(), {f"feature{index}": value for index, value in enumerate(row)}
    text = latex.split("{align*}\n")[1].removesuffix("\\end")
    answers = [notation.call("P", notation.name(name)) for name in encoding.classes or ()]
    answers = answers or [notation.column(column.name) for column in encoding.targets]
    for index, answer in enumerate(answers):
        text = text.replace(answer, f"answer{index}")
    for index, column in enumerate(encoding.features):
        text = text.replace(notation.column(column.name), f"feature{index}")
        for number, category in enumerate(column.categories or ()):
            text = text.replace(f"= {notation.name(category)})", f"= {number})")
        known[f"x_{index + 1}"] = row[index]  # Unless an equation says otherwise.
    for pattern, spelling in AS_PYTHON:
        text = re.sub(pattern, spelling, text)
    equations = dict(line.strip().split(" &= ") for line in text.strip().split("\n"))
    known = {name: value for name, value in known.items() if name not in equations}

    def right_side(left, z=None):
        return value(ast.parse(equations[left].strip(), mode="eval").body, z)

    def value(node, z):
        match node:
            case ast.Constant(number):
                return number
            case ast.Name("z"):
                return z
            case ast.Name(name):
                if name not in known:
                    known[name] = right_side(name)
                return known[name]
            case ast.UnaryOp(ast.USub(), operand):
                return -value(operand, z)
            case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]):
                return OPERATORS[type(sign)](value(left, z), value(right, z))
            case ast.Call(ast.Name(name), arguments):
                values = [value(argument, z) for argument in arguments]
                return (
                    right_side(f"{name}(z)", *values)
                    if f"{name}(z)" in equations
                    else FUNCTIONS[name](*values)
                )

    if "answer0" not in equations:  # The outputs are the answers themselves.
        return [right_side(f"N_y_{index + 1}") for index in range(len(answers))]
    return [right_side(f"answer{index}") for index in range(len(answers))]


@pytest.mark.parametrize("numbers", [True, False])
def test_the_formula_equals_the_model(case, numbers):
    project, rows = case
    if not project.encoding:  # Its inputs and outputs are listed in no order: name them by their places.
        network = project.network
        labels = {n.id: f"x{i}" for i, n in enumerate(network.inputs, 1)}
        labels |= {n.id: f"y{i}" for i, n in enumerate(network.outputs, 1)}
        neurons = tuple(replace(n, label=labels.get(n.id)) for n in network.neurons)
        project = replace(project, network=replace(network, neurons=neurons))
    predictor, latex = Predictor(project), latex_formula(project, coder_of(project), numbers)
    found = [worked_out(latex, predictor.encoding, row) for row in rows[:4].tolist()]
    np.testing.assert_allclose(found, predictor.answers(rows[:4]), rtol=1e-12, atol=1e-12)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="no TeX")
def test_the_document_compiles_and_fits_its_page(cases, tmp_path):
    for project, _ in cases[3], cases[6]:
        export(project, tmp_path / "n.tex")
        # A small TeX has no Cyrillic fonts.
        latin = re.sub("[А-я]", "a", (tmp_path / "n.tex").read_text("utf-8")).replace("T2A", "OT1")
        (tmp_path / "n.tex").write_text(latin, "utf-8")
        words = ["pdflatex", "-no-shell-escape", "-interaction=nonstopmode", "n.tex"]
        done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0 and "Overfull" not in done.stdout, done.stdout
