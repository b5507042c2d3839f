"""Each export is run, and held to our own predictions."""

import ctypes
import pickle
import runpy
import shutil
import subprocess
import sys

import numpy as np
import onnx
import pytest
from msgspec.structs import replace

from neurodraw.core.exchange.export import export
from neurodraw.core.exchange.onnx_import import import_onnx
from neurodraw.core.exchange.torch_export import to_torch
from neurodraw.core.network.model import Network
from neurodraw.core.network.templates import from_edges, layered
from neurodraw.core.pipeline.prediction import Predictor
from neurodraw.core.project import Project, save
from neurodraw.core.tasks.model import TableTask


def assert_same(found, project, features, tolerance=1e-11):
    np.testing.assert_allclose(found, Predictor(project).answers(features), rtol=tolerance, atol=tolerance)


def raw_rows(project, features):
    columns = Predictor(project).encoding.features
    return [
        [c.categories[int(v)] if c.categories else v for c, v in zip(columns, row, strict=True)]
        for row in features.tolist()
    ]


def assert_prints_first_answer(program, project, features):
    words = [*program, *map(str, raw_rows(project, features)[0])]
    printed = subprocess.run(words, capture_output=True, check=True, encoding="utf-8").stdout.strip()
    predictor = Predictor(project)
    if classes := predictor.encoding.classes:
        assert printed == classes[predictor.answers(features)[0].argmax()]
    else:
        assert_same([list(map(float, printed.split(",")))], project, features[:1])


@pytest.mark.parametrize(("precision", "tolerance"), [("float64", 1e-11), ("float32", 2e-4)])
def test_onnx(case, tmp_path, precision, tolerance):
    project, features = case
    export(project, tmp_path / "n.onnx", precision)
    onnx.checker.check_model(tmp_path / "n.onnx", full_check=True)
    session = pytest.importorskip("onnxruntime").InferenceSession(tmp_path / "n.onnx")
    answers, *labels = session.run(None, {"features": features.astype(precision)})
    assert_same(answers, project, features, tolerance)
    if labels:
        assert labels[0].tolist() == [project.encoding.classes[best] for best in answers.argmax(axis=1)]
    assert import_onnx(tmp_path / "n.onnx") == project


def test_python(case, tmp_path):
    project, features = case
    export(project, tmp_path / "n.py")
    assert_same(
        runpy.run_path(str(tmp_path / "n.py"))["evaluate"](raw_rows(project, features)), project, features
    )
    assert_prints_first_answer([sys.executable, "-X", "utf8", tmp_path / "n.py"], project, features)


@pytest.mark.skipif(not shutil.which("cc"), reason="no C compiler")
def test_c(case, tmp_path):
    project, features = case
    export(project, tmp_path / "My net.c")
    strict = [
        "cc",
        "-std=c99",
        "-pedantic",
        "-Wall",
        "-Wextra",
        "-Werror",
        tmp_path / "My net.c",
        "-lm",
        "-o",
    ]
    subprocess.run([*strict, tmp_path / "n.so", "-shared", "-fPIC", "-DNEURODRAW_NO_MAIN"], check=True)
    answers = np.empty(Predictor(project).answers(features).shape)
    library = ctypes.CDLL(tmp_path / "n.so")
    for row, answer in zip(features, answers, strict=True):
        assert library.my_net_predict(row.ctypes, answer.ctypes) == answer.argmax()
    assert_same(answers, project, features)
    assert library.my_net_predict(np.full(3, np.nan).ctypes, answers[0].ctypes) == -1
    subprocess.run([*strict, tmp_path / "n"], check=True)
    assert_prints_first_answer([tmp_path / "n"], project, features)


@pytest.mark.skipif(not shutil.which("cc"), reason="no C compiler")
def test_programs_read_rows_from_standard_input(tmp_path):
    for name in ("n.c", "n.py"):
        export(Project(layered("2-1").with_parameters([1, 10, 0.5])), tmp_path / name)
    subprocess.run(["cc", tmp_path / "n.c", "-lm", "-o", tmp_path / "n"], check=True)
    for program in ([tmp_path / "n"], [sys.executable, tmp_path / "n.py"]):
        done = subprocess.run(
            program, input="x1,x2\n1, 2\n\n3,\n", capture_output=True, text=True, check=True
        )
        assert done.stdout.split() == ["21.5", "nan"]
        for refused in ("1,a\n", "x1,y\n1,2\n"):
            assert subprocess.run(program, input=refused, capture_output=True, text=True).returncode


def test_torch(torch, case):
    project, features = case
    answers = pickle.loads(pickle.dumps(to_torch(project)))(torch.tensor(features))  # noqa: S301
    answers = answers.softmax(dim=1) if project.encoding and project.encoding.classes else answers
    assert_same(answers.detach(), project, features)


def test_the_torch_module_trains_only_what_is_drawn_and_not_frozen(torch):
    network = from_edges(2, ["tanh"], 1, [(0, 2), (2, 3), (1, 3)]).with_parameters([1, 1, 1, 0, 0])
    network = Network(network.neurons, (replace(network.synapses[0], frozen=True), *network.synapses[1:]))
    module, x = to_torch(Project(network)), torch.linspace(-2, 2, 40).reshape(20, 2).sin()
    optimiser = torch.optim.LBFGS(module.parameters(), max_iter=200, line_search_fn="strong_wolfe")

    def error():
        optimiser.zero_grad()
        value = ((module(x)[:, 0] - 3 * x[:, 0].tanh() + x[:, 1]) ** 2).mean()
        value.backward()
        return value

    optimiser.step(error)
    assert module.to_project().network.parameters == pytest.approx([1, 3, -1, 0, 0], abs=0.02)
    assert module.weights.numel() == 4


def test_latex_keeps_names_as_text(case, tmp_path):
    project, _ = case
    export(project, tmp_path / "n.tex")
    text = (tmp_path / "n.tex").read_text("utf-8")
    assert "\\input" not in text and text.endswith("\\end{document}\n")
    bare = text.replace("\\{", "").replace("\\}", "")
    assert bare.count("{") == bare.count("}")


def test_a_table_does_not_leave_with_the_model(tmp_path):
    project = Project(
        layered("1-1").with_parameters([1, 0]), TableTask(text="secret,b\n1,2"), notes={"en": "secret"}
    )
    export(project, tmp_path / "n.onnx")
    assert b"secret" not in (tmp_path / "n.onnx").read_bytes()


def test_a_long_chain_needs_no_recursion(tmp_path):
    network = from_edges(1, ["identity"] * 1500, 1, [(i, i + 1) for i in range(1501)])
    project = Project(network.with_parameters([1] * network.parameter_count))
    export(project, tmp_path / "n.py")
    export(project, tmp_path / "n.onnx")
    assert runpy.run_path(str(tmp_path / "n.py"))["predict"]([2]).tolist() == [[1503]]


def test_the_command_refuses_and_leaves_earlier_output(command, tmp_path):
    save(Project(layered("1-1")), tmp_path / "untrained.json")
    save(Project(from_edges(1, [], 1, [])), tmp_path / "unfed.json")
    (tmp_path / "n.c").write_text("earlier")
    for network, output, expected, cause in (
        ("untrained.json", "n.c", 2, "Train the network first"),
        ("unfed.json", "n.c", 1, "not computable"),
        ("untrained.json", "n.doc", 2, "must end in"),
    ):
        code, _, error = command("export", tmp_path / network, "-o", tmp_path / output)
        assert code == expected and cause in error
    assert (tmp_path / "n.c").read_text() == "earlier"
