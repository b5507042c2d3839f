import random
import warnings
from contextlib import suppress

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper
from skl2onnx import to_onnx
from skl2onnx.common.data_types import FloatTensorType
from sklearn.compose import make_column_transformer
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from neurodraw.core.exchange.export import export
from neurodraw.core.exchange.onnx_import import import_onnx
from neurodraw.core.messages import InputError
from neurodraw.core.network.check import check
from neurodraw.core.network.templates import fully_connected, layered
from neurodraw.core.pipeline.prediction import predict, probabilities
from neurodraw.core.project import Project, load

ROWS = np.random.default_rng(0).normal(3, 2, (60, 4)).astype(np.float32)


RESIDUAL = """<ir_version: 8, opset_import: ["" : 17]> g (float[n, 2] x) => (float[n] y)
    <float[2, 2] a = {1, 2, 3, 4}, float[2] b = {1, 0}, float[4, 1] c = {1, 2, 3, 4}, int64[1] last = {1}> {
    half = Mul (x, b) sums = Gemm <transB = 1> (half, a, b) wave = Sin (sums) both = Add (x, wave)
    minus = Neg (x) all = Concat <axis = 1> (both, minus) z = MatMul (all, c) y = Squeeze (z, last) }"""


def from_sklearn(model, targets, path):
    with warnings.catch_warnings(action="ignore"):
        onnx.save(to_onnx(make_pipeline(StandardScaler(), model).fit(ROWS, targets), ROWS[:1]), path)
    return path


def test_a_scikit_learn_regressor_keeps_its_scaler_as_scaling(tmp_path, assert_matches):
    path = from_sklearn(
        MLPRegressor(hidden_layer_sizes=(5, 3), max_iter=5, random_state=0),
        ROWS[:, :2] ** 2,
        tmp_path / "m.onnx",
    )
    project = import_onnx(path)
    assert_matches(project, path, ROWS)
    assert [scaling.offset for scaling in project.encoding.inputs] == pytest.approx(ROWS.mean(axis=0))


@pytest.mark.parametrize("classes", [["no", "yes"], ["a", "b", "c"], [10, 20, 30]])
def test_scikit_learn_classifiers(classes, tmp_path, run_onnx):
    model = MLPClassifier((5,), "tanh", max_iter=5, random_state=0)
    path = from_sklearn(model, np.resize(classes, len(ROWS)), tmp_path / "m.onnx")
    project, (labels, chances) = import_onnx(path), run_onnx(path, ROWS)
    assert predict(project, ROWS).tolist() == [str(label) for label in labels]
    np.testing.assert_allclose(
        probabilities(project, ROWS), [[row[c] for c in classes] for row in chances], atol=1e-5
    )
    assert not check(project.network).problems


def test_an_export_that_was_edited_since_is_read_from_its_graph(tmp_path, assert_matches):
    network = fully_connected(3, 4, 2, "tanh")
    export(
        Project(network.with_parameters(np.linspace(-1, 1, network.parameter_count))),
        path := tmp_path / "m.onnx",
    )
    model = onnx.load(path)
    last = model.graph.initializer[-1]
    last.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(last) + 5, last.name))
    onnx.save(model, path, save_as_external_data=True, location="m.data", size_threshold=0)
    assert_matches(import_onnx(path), path, ROWS.astype(float))


def test_refusals_name_the_cause(tmp_path):
    port = helper.make_tensor_value_info("x", onnx.TensorProto.FLOAT, [1, 10**9])
    onnx.save(helper.make_model(helper.make_graph([], "wide", [port], [port])), tmp_path / "m.onnx")
    with pytest.raises(InputError, match="at most"):
        import_onnx(tmp_path / "m.onnx")
    (tmp_path / "m.onnx").write_text("x,y\n1,2\n")
    with pytest.raises(InputError, match="not an ONNX model"):
        import_onnx(tmp_path / "m.onnx")


def test_fuzz_gives_a_computable_network_or_a_message(tmp_path):
    rng, path = random.Random(0), tmp_path / "m.onnx"
    models = [
        from_sklearn(MLPClassifier((2,), max_iter=1, random_state=0), ["a", "b"] * 30, path).read_bytes()
    ]
    models.append(onnx.parser.parse_model(RESIDUAL).SerializeToString())
    export(Project(layered("1-1").with_parameters([1, 2])), path)
    models.append(path.read_bytes())
    imported = 0
    for _ in range(1500):
        content = bytearray(rng.choice(models))
        for _ in range(rng.randint(1, 3)):
            content[rng.randrange(len(content))] = rng.choice([0, 1, 2, 3, 127, 255, rng.randrange(256)])
        path.write_bytes(content)
        try:
            network = import_onnx(path).network
        except InputError:
            continue
        imported += 1
        assert check(network).computable
    assert imported > 100


@pytest.mark.parametrize(
    "name", ["keras_131_sigmoid", "pytorch19_gemm_logsoftmax", "skl2onnx_scaler_regressor"]
)
def test_real_models(shared, command, tmp_path, name, assert_matches):
    path = shared / "data" / "onnx" / f"{name}.onnx"
    assert command("import", path, "-o", tmp_path / "n.json")[0] == 0
    project = load(tmp_path / "n.json")
    assert_matches(
        project, path, np.random.default_rng(0).random((20, len(project.network.inputs)), np.float32)
    )


def test_inputs_keep_their_names_and_picked_columns_their_places(tmp_path, assert_matches):
    picker = make_column_transformer((StandardScaler(), [2, 1]), remainder="passthrough")
    pipeline = make_pipeline(picker, MLPRegressor(hidden_layer_sizes=(3,), max_iter=2, random_state=0))
    names, path = ["ph", "temp", "flow", "age"], tmp_path / "m.onnx"
    with warnings.catch_warnings(action="ignore"):
        expected = pipeline.fit(ROWS, ROWS[:, 0]).predict(ROWS)
        onnx.save(to_onnx(pipeline, ROWS[:1]), path)
        assert_matches(import_onnx(path), path, ROWS)
        onnx.save(to_onnx(pipeline, initial_types=[(n, FloatTensorType([None, 1])) for n in names]), path)
    project = import_onnx(path)
    assert [neuron.name for neuron in project.network.inputs] == names
    shuffled = dict(sorted(zip(names, ROWS.T, strict=True)))
    assert predict(project, shuffled)[:, 0] == pytest.approx(expected, abs=1e-4)
    with pytest.raises(InputError, match="ph"):
        predict(project, dict(zip("abcd", ROWS.T, strict=True)))


def along_an_axis(shape, axis):
    """Each a piece of ONNX text from x to y."""
    channels = ", ".join(map(str, range(1, shape[0] + 1)))
    yield from (f"y = {name} <axis = {axis}> (x)" for name in ("Softmax", "LogSoftmax", "Flatten"))
    yield "y = Softmax (x)"
    yield f"t = Tanh (x) y = Concat <axis = {axis}> (x, t)"
    yield f"i = Constant <value = int64[2] {{0, 0}}> () y = Gather <axis = {axis}> (x, i)"
    yield f"f = Flatten <axis = {axis}> (x) y = Softmax <axis = 1> (f)"
    yield f"c = Constant <value = float[{shape[0]}] {{{channels}}}> () y = BatchNormalization (x, c, c, c, c)"
    yield "c = Constant <value = float[1, 2, 1] {2, 3}> () y = Mul (x, c)"
    yield "s = Constant <value = int64[3] {0, -1, 2}> () r = Reshape (x, s) y = Softmax (r)"
    bounds = " ".join(
        f"{name} = Constant <value = int64[1] {{{n}}}> ()"
        for name, n in zip("sea", (0, 1, axis), strict=True)
    )
    yield f"{bounds} y = Slice (x, s, e, a)"


@pytest.mark.parametrize("opset", [11, 17])
def test_an_operator_along_any_axis_is_right_or_refused(opset, tmp_path, assert_matches):
    path, right = tmp_path / "m.onnx", set()
    for shape in ((4,), (1, 4), (4, 1), (2, 2)):
        for axis in range(-len(shape) - 1, len(shape) + 1):
            for body in along_an_axis(shape, axis):
                text = f"g (float[n, {', '.join(map(str, shape))}] x) => (y) {{ {body} }}"
                onnx.save(
                    onnx.parser.parse_model(f'<ir_version: 8, opset_import: ["" : {opset}]> {text}'), path
                )
                with suppress(InputError):
                    project = import_onnx(path)
                    if "Mul" not in body or len(shape) == 2:  # Else the constant would meet the rows.
                        assert_matches(project, path, ROWS[:3].reshape(-1, *shape))
                    right.add((shape, body))
    assert len(right) > 60 and ((1, 4), "y = Softmax <axis = 2> (x)") in right
    assert (((1, 4), "y = Softmax <axis = 1> (x)") in right) == (opset == 11)
