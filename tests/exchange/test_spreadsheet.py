"""The workbook's cached values and LibreOffice's recalculation are both held to our own predictions."""

import io
import re
import shutil
import subprocess
import zipfile

import numpy as np
import pytest
from msgspec.structs import replace
from python_calamine import CalamineWorkbook

from neurodraw.core.exchange.spreadsheet import spreadsheet
from neurodraw.core.messages import InputError
from neurodraw.core.network.editing import change_neurons
from neurodraw.core.network.templates import from_edges, layered
from neurodraw.core.pipeline.prediction import Predictor
from neurodraw.core.project import Project
from neurodraw.core.tasks.model import Column, Encoding

needs_calc = pytest.mark.skipif(not shutil.which("soffice"), reason="no LibreOffice")
CATEGORIES = ("a*", "ab", "AB", "1", "01", "<r>&</r>", "=1+1", "a\x01_x0041_")


@pytest.fixture(autouse=True)
def short_tables(monkeypatch):
    monkeypatch.setattr("neurodraw.core.exchange.spreadsheet.ROW_COUNTS", (30,))


def sheets(content):
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    return {
        name: book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names
    }


def recalculated(contents, folder):
    """With the cached values struck out first, so that none can stand in for a formula."""
    paths = [folder / f"{index}.xlsx" for index in range(len(contents))]
    for content, path in zip(contents, paths, strict=True):
        with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(path, "w") as target:
            for name in source.namelist():
                target.writestr(name, re.sub(rb"</f><v>[^<]*</v>", b"</f>", source.read(name)))
    own_profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    convert = ["--headless", "--convert-to", "xlsx", "--outdir", folder / "out", *paths]
    subprocess.run(["soffice", own_profile, *convert], check=True, capture_output=True)
    return [(folder / "out" / path.name).read_bytes() for path in paths]


def assert_answers(content, project, features):
    predictor, found = Predictor(project), sheets(content)
    encoding, expected = predictor.encoding, predictor.answers(features)
    heading, *rows = found["Many cases"]
    names = [column.name for column in (*encoding.features, *encoding.targets)]
    assert heading[: len(names)] == names
    first = features.shape[1] + bool(encoding.classes)
    answers = [row[first : first + expected.shape[1]] for row in rows]
    np.testing.assert_allclose(answers[: len(features)], expected, rtol=1e-10, atol=1e-10)
    assert set(rows[len(features)][: heading.index("Note") + 1]) == {""}
    form = [row[1] for row in found["One case"][4:]]
    if encoding.classes:
        labels = [encoding.classes[best] for best in expected.argmax(axis=1)]
        assert [row[first - 1] for row in rows[: len(features)]] == labels and form.pop(0) == labels[0]
    np.testing.assert_allclose(form[: expected.shape[1]], expected[0], rtol=1e-10, atol=1e-10)


def test_a_previewer_shows_the_answers(case):
    assert_answers(spreadsheet(*case), *case)


def test_formulas_keep_to_what_excel_has(case):
    with zipfile.ZipFile(io.BytesIO(spreadsheet(*case))) as book:
        formulas = re.findall("<f>(.*?)</f>", book.read("xl/worksheets/sheet3.xml").decode())
    known = "ABS AND ATAN COS COUNT COUNTA ERF EXACT EXP IF INDEX INT ISBLANK ISNUMBER LN MATCH MAX MIN OR"
    known += " POWER ROW SIN SQRT SUMPRODUCT TANH"
    assert set(re.findall(r"(\w+)\(", " ".join(formulas))) <= set(known.split())
    assert max(map(len, formulas)) < 8192


@needs_calc
def test_libreoffice_computes_what_predict_does(cases, tmp_path):
    saturated = Project(layered("1-1-1").with_parameters([1000, 1, 0, 0])), np.array([[-5.0], [5.0]])
    cases = [*cases, saturated]
    for content, case in zip(
        recalculated([spreadsheet(*each) for each in cases], tmp_path), cases, strict=True
    ):
        assert_answers(content, *case)


@pytest.mark.parametrize("recalculate", [False, pytest.param(True, marks=needs_calc)])
def test_categories_match_exactly_and_notes_name_the_column(tmp_path, recalculate):
    network = layered([len(CATEGORIES) + 1, 1]).with_parameters([*range(len(CATEGORIES)), 0, 0])
    network = change_neurons(network, [network.inputs[-1].id], formula="log(age)")
    features = Column("kind", CATEGORIES), Column("age", formulas_only=True)
    encoding = Encoding(features, (Column("y"),), gap_codes=(("age", -999),))
    project = Project(network, encoding=encoding, ranges=(("age", 1, 365),))
    rows = [[0, 400], *([kind, 28] for kind in range(len(CATEGORIES))), [np.nan, 1], [1, -999], [1, -1]]
    content = spreadsheet(project, np.array(rows))
    found = sheets(recalculated([content], tmp_path)[0] if recalculate else content)
    assert [row[0] for row in found["Lists"][1:]] == list(CATEGORIES)
    assert [row[2:4] for row in found["Many cases"][1 : len(rows) + 1]] == [
        [0, "Outside the training range: age"],
        *([kind, ""] for kind in range(len(CATEGORIES))),
        ["", "Needs a value for: kind"],
        ["", "Needs a value for: age"],
        ["", "An input's formula is undefined here."],
    ]
    assert found["One case"][-1] == ["age", 400, 1, 365, "outside the training range"]


def test_a_network_beyond_the_limits_is_refused():
    chain = from_edges(1, ["identity"] * 17_000, 1, [(i, i + 1) for i in range(17_001)])
    with pytest.raises(InputError, match="16,384 columns"):
        spreadsheet(Project(chain))
    with pytest.raises(InputError, match="32,000 characters"):
        spreadsheet(replace(Project(layered("1-1").with_parameters([1, 0])), title="a" * 40_000))
