import csv
import io
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from neurodraw.core.engine.reference import forward
from neurodraw.core.messages import InputError
from neurodraw.core.network.editing import with_output_activation
from neurodraw.core.network.model import Network, Neuron, Synapse
from neurodraw.core.network.templates import layered
from neurodraw.core.pipeline.prediction import Predictor, predict, probabilities
from neurodraw.core.project import Project, save
from neurodraw.core.tasks.model import Column, Encoding, FormulaTask, Scaling, TableTask

# price = 100 + 10·(3·new + (size - 1) / 2), from a table of size, price and kind
PRICES = Project(
    layered("3-1").with_parameters([3, 0, 1, 0]),
    TableTask("a table that is gone.csv"),
    encoding=Encoding(
        (Column("kind", ("new", "old"), 3), Column("size", number=1)),
        (Column("price", number=2),),
        (Scaling(), Scaling(), Scaling(1, 2)),
        (Scaling(100, 10),),
        table_width=3,
        named=True,
    ),
)
SIGNS = Project(
    layered("1-1").with_parameters([1, 0]),
    encoding=Encoding((Column("x"),), (Column("sign", ("=low()", "high, so")),)),
)


@pytest.fixture
def ask(command, tmp_path):
    def ask(project, text, *options):
        save(project, tmp_path / "n.json")
        (tmp_path / "t.csv").write_text(text)
        code, output, error = command("predict", tmp_path / "n.json", "--data", tmp_path / "t.csv", *options)
        return list(csv.reader(io.StringIO(output))) if code == 0 else (code, output, error)

    return ask


def test_the_quick_path_matches_the_plain_one(case):
    project, features = case
    predictor, network = Predictor(project), project.network
    values = forward(network, network.parameters, predictor.coder.encode(features))[1]
    expected = predictor.coder.decode(values[:, [neuron.kind == "output" for neuron in network.neurons]])
    np.testing.assert_allclose(predictor.answers(features), expected, rtol=1e-11, atol=1e-12)


@pytest.mark.parametrize(
    "text",
    [
        "kind,size\nnew,3\nold,\nold,5\n",
        "Size;Note;KIND\n3,0;a;New\n?;b;old\n\n5;c;old\n",
        "new 3\nold NA\nold 5\n",
        "3,,new\n,1,old\n5,2,old\n",
    ],
)
def test_columns_are_matched_and_rows_stay_aligned(ask, text):
    assert ask(PRICES, text) == [["price"], ["140.0"], [""], ["120.0"]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("kind,length\nnew,3\n", "lacks columns that the network needs: size"),
        ("kind,size\nnew,3\nused,4\n", "Row 3, column “kind”: the network has never seen “used”"),
        ("kind,size\nnew,3\nold,big\n", "“big” is not a usable number"),
        ("1,2,3,4\n", "needs this many columns: 2"),
    ],
)
def test_refusals_name_the_cause(ask, text, cause):
    code, output, error = ask(PRICES, text)
    assert (code, output) == (2, "") and cause in error


def test_classes_are_named_and_stay_text(ask):
    rows = ask(SIGNS, "x\n-0,5\nNA\n2,5\n", "--probabilities")
    assert [row[0] for row in rows] == ["sign", "'=low()", "", "high, so"]
    assert float(rows[3][2]) == pytest.approx(1 / (1 + np.exp(-2.5)))
    assert predict(SIGNS, [-1, None, 2]).tolist() == ["=low()", None, "high, so"]


def test_a_table_of_words_loses_no_row(ask):
    encoding = Encoding((Column("column 1", ("a", "b")),), (Column("y"),))
    project = Project(layered("2-1").with_parameters([1, 2, 0]), encoding=encoding)
    assert ask(project, "a\nb\n") == [["y"], ["1.0"], ["2.0"]]


def test_a_formula_s_network_takes_its_variables_by_name_or_place(ask):
    project = Project(layered("2-1").with_parameters([1, 10, 0]), FormulaTask("u + 10v"))
    for text in ("v,u\n2,1\n", "1,2\n", "p,q\n1,2\n", "1,2,21\n"):
        assert ask(project, text) == [["y"], ["21.0"]]


def test_names_that_speak_against_the_order_are_not_overruled(ask):
    project = Project(layered("2-1").with_parameters([1, 10, 0]), FormulaTask("u + 10v"))
    for text in ("v,w\n2,1\n", "y,p,q\n21,1,2\n"):
        assert "lacks columns" in ask(project, text)[2]


def test_one_column_of_decimal_commas_is_not_taken_for_two(ask):
    project = Project(layered("1-1").with_parameters([1, 0]))
    assert "one number or two" in ask(project, "0,5\n1,25\n")[2]
    assert ask(project, "0,5\n1,25\n", "--decimal", ",")[1:] == [["0.5"], ["1.25"]]
    assert ask(project, "0,5\n1,25\n", "--decimal", ".")[1:] == [["0.0"], ["1.0"]]
    assert ask(project, "0;5\n1;25\n")[1:] == [["0.0"], ["1.0"]]


def test_a_bare_network_and_masked_cells():
    network = layered("2-1").with_parameters([1, 10, 0])
    np.testing.assert_array_equal(predict(network, np.ma.masked_less([[1, 2], [-9, 2]], 0)), [[21], [np.nan]])


def test_from_python():
    rows = {"size": [3, 5], "kind": ["new", "old"]}
    for given in (rows, pd.DataFrame(rows), [["new", 3], ["old", 5]]):
        assert predict(PRICES, given).tolist() == [[140], [120]]
    assert predict(PRICES, ["new", 3]).tolist() == [[140]]
    assert predict(PRICES, pd.DataFrame(rows).iloc[1]).tolist() == [[120]]
    with pytest.raises(InputError, match="no probabilities"):
        probabilities(PRICES, rows)


def test_arrays_and_lists_are_matched_alike():
    encoding = Encoding((Column("b", number=2), Column("a", number=1)), (Column("y"),), table_width=2)
    project = Project(layered("2-1").with_parameters([10, 1, 0]), encoding=encoding)
    assert predict(project, np.array([[1, 2]])).tolist() == predict(project, [[1, 2]]).tolist() == [[21]]


def test_a_step_neuron_does_not_turn_a_gap_into_a_number():
    project = Project(layered("1-1-1", "step").with_parameters([1, 1, 0, 0]))
    np.testing.assert_array_equal(predict(project, np.array([1, np.nan, -np.inf]))[:, 0], [1, np.nan, np.nan])


def test_formula_inputs_without_a_task():
    neurons = (Neuron("p", "input", formula="x sqrt y"), Neuron("out", "output", bias=0))
    project = Project(Network(neurons, (Synapse("p", "out", 1),)))
    np.testing.assert_array_equal(predict(project, np.array([[3, 4], [1, -1]]))[:, 0], [6, np.nan])


@pytest.mark.parametrize(
    ("activation", "sums", "expected"),
    [
        ("identity", [np.log(3)], [0.25, 0.75]),
        ("sigmoid", [np.log(3)], [0.25, 0.75]),
        ("tanh", [np.arctanh(-0.5)], [0.75, 0.25]),
        ("step", [0.1], [0, 1]),
        ("sigmoid", [0, np.log(3), -np.log(3)], [1 / 3, 1 / 2, 1 / 6]),
        ("relu", [-1, -2, -3], [1 / 3] * 3),
    ],
)
def test_an_activated_output_is_not_squashed_twice(activation, sums, expected):
    network = with_output_activation(layered([1, len(sums)]), activation)
    classes = tuple("abc"[: len(expected)])
    encoding = Encoding((Column("x"),), (Column("kind", classes),))
    project = Project(network.with_parameters([0] * len(sums) + sums), encoding=encoding)
    assert probabilities(project, [[1.0]])[0] == pytest.approx(expected)
    assert predict(project, [[1.0]])[0] == classes[np.argmax(expected)]


def test_a_long_table_is_answered_in_parts(case, monkeypatch):
    project, features = case
    whole = Predictor(project).answers(features)
    monkeypatch.setattr("neurodraw.core.pipeline.prediction.INPUT_VALUES_AT_ONCE", 30)
    assert Predictor(project).answers(features) == pytest.approx(whole)


def test_numpy_answers_as_the_kernels_do(random_network):
    rng, wide = np.random.default_rng(0), layered("300-60-2", "gelu")
    for network in [
        wide.with_parameters(rng.normal(0, 0.1, wide.parameter_count)),
        *map(random_network, range(9)),
    ]:
        rows = rng.normal(size=(1200, len(network.inputs)))
        assert Predictor(network, compiled=False).answers(rows) == pytest.approx(
            predict(network, rows), abs=1e-9
        )


def test_a_value_that_is_no_category_turns_on_no_input():
    features = np.array([[0, 3], [1, 5], [2, 1], [-1, 1], [0.5, 1], [np.nan, 1]])
    assert Predictor(PRICES).coder.encode(features).tolist() == [[1, 0, 1], [0, 1, 2], *[[0, 0, 0]] * 4]


def test_a_short_prediction_does_not_wait_for_numba(tmp_path):
    save(PRICES, tmp_path / "n.json")
    (tmp_path / "t.csv").write_text("kind,size\nnew,3\n")
    script = "import sys; from neurodraw.cli.main import main; main(); print('numba' in sys.modules)"
    words = [sys.executable, "-c", script, "predict", "n.json", "--data", "t.csv"]
    header, answer, loaded = subprocess.check_output(words, cwd=tmp_path, text=True).split()
    assert (header, float(answer), loaded) == ("price", 140, "False")
