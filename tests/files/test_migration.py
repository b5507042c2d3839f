"""The fixtures were trained and saved by release 0.1.0, which also gave `expected.json`."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

import neurodraw.core as nd
from neurodraw.core.pipeline.preparation import prepare_project

FIXTURES = Path(__file__).parent / "fixtures" / "trained-in-version-1"
EXPECTED = json.loads((FIXTURES / "expected.json").read_bytes())


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(FIXTURES, tmp_path / "old")


def held_out(project, task=None):
    return prepare_project(project, task).prepared.test.features[:, 0].tolist()


@pytest.mark.parametrize("name", EXPECTED)
def test_answers_and_test_rows_are_those_of_the_release(folder, name):
    project, expected = nd.load(folder / f"{name}.json"), EXPECTED[name]
    nd.save(project, folder / "again.json")
    assert json.loads((folder / "again.json").read_bytes())["version"] == 2
    for each in (project, nd.load(folder / "again.json")):
        answer = nd.probabilities if each.encoding and each.encoding.classes else nd.predict
        np.testing.assert_allclose(answer(each, [expected["row"]])[0], expected["answer"], rtol=1e-12)
        assert held_out(each) == expected["tested"]
    assert held_out(nd.train(project, epochs=1).project) == expected["tested"]


@pytest.mark.parametrize("name", ["prices", "grades", "wave", "coded", "summed"])
def test_a_new_seed_tests_no_row_that_the_release_trained_on(folder, name):
    project = nd.load(folder / f"{name}.json")
    assert (
        held_out(replace(project, settings=nd.Settings(seed=9, test_fraction=0.5)))
        == EXPECTED[name]["tested"]
    )


def test_a_changed_table_has_no_test_rows_unless_the_old_one_is_there_to_compare(folder):
    project, (header, *rows) = (
        nd.load(folder / "prices.json"),
        (folder / "parts.csv").read_text().splitlines(),
    )
    (folder / "sorted.csv").write_text("\n".join([header, *rows[::-1]]))
    assert held_out(project, nd.TableTask(str(folder / "sorted.csv"))) == EXPECTED["prices"]["tested"][::-1]
    shutil.copy(folder / "sorted.csv", folder / "parts.csv")
    assert nd.train(project, epochs=1).test_error is None
