import csv

import numpy as np
import pytest
from python_calamine import CalamineWorkbook

import neurodraw.core as nd
from neurodraw.core.exchange import answer_files


@pytest.fixture
def predicting(tmp_path):
    x = np.linspace(-1, 1, 20)
    project = nd.train(
        nd.layered("1-1"), nd.dataset(x[:, None], np.where(x > 0, "=1+1", "b")), epochs=5
    ).project
    nd.save(project, tmp_path / "net.json")
    (tmp_path / "new.csv").write_text("0.5\nNA\n-0.5\n", "utf-8")
    return "predict", tmp_path / "net.json", "--data", tmp_path / "new.csv", "--probabilities", "-o"


def test_a_workbook_holds_the_csvs_answers_as_numbers_and_text(command, predicting, tmp_path):
    assert [command(*predicting, tmp_path / name)[0] for name in ("out.csv", "out.XLSX")] == [0, 0]
    written = list(csv.reader((tmp_path / "out.csv").read_text("utf-8").splitlines()))
    with (tmp_path / "out.XLSX").open("rb") as file:
        cells = (
            CalamineWorkbook.from_filelike(file)
            .get_sheet_by_name("Sheet1", load_merged_cells=False)
            .to_python()
        )
    assert [row[0] for row in cells[1:]] == ["=1+1", "", "b"] and written[1][0] == "'=1+1"
    assert cells[0] == written[0] and cells[3][1:] == pytest.approx([float(cell) for cell in written[3][1:]])


def test_more_rows_than_a_sheet_holds_are_refused(command, predicting, tmp_path, monkeypatch):
    monkeypatch.setattr(answer_files, "MOST_SHEET_ROWS", 2)
    code, _, error = command(*predicting, tmp_path / "out.xlsx")
    assert code and ".csv" in error and not (tmp_path / "out.xlsx").exists()
