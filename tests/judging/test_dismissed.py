"""Judging a network that does without some of the columns that it was offered."""

import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace
from sklearn.linear_model import LinearRegression
from sklearn.metrics import root_mean_squared_error

import neurodraw.core as nd


def graded(rows=400):
    """By `grade` and `mark` alone, most rows look like copies of one another."""
    rng = np.random.default_rng(0)
    grade, slight, dust = rng.integers(0, 30, rows), *rng.normal(size=(2, rows))
    mark = np.round(grade + 0.5 * slight + rng.normal(size=rows))
    return pd.DataFrame({"grade": grade, "slight": slight, "dust": dust, "mark": mark})


def designed(task):
    project = nd.design(task, seconds=0.2, max_parameters=2).project
    assert [column.name for column in project.encoding.features] == ["grade"]
    return project


@pytest.mark.parametrize("kind", ["file", "frame", "gaps", "last"])
def test_the_test_rows_stay_those_of_the_design(kind, tmp_path):
    frame = graded()
    if kind in ("gaps", "last"):
        frame.loc[::21, "dust"] = np.nan
    frame.to_csv(tmp_path / "marks.csv", index=False)
    task = nd.TableTask(str(tmp_path / "marks.csv"), split="last" if kind == "last" else None)
    task, given = (nd.dataset(frame),) * 2 if kind == "frame" else (task, None)
    wanted = nd.train(nd.layered("3-1"), task, epochs=1).test_rows
    project = designed(task)
    prepared = nd.evaluate(project, task=given).evaluation.prepared
    assert prepared.test_rows.tolist() == list(wanted)
    learnt = prepared.data.line_numbers[prepared.holdout.train]
    assert learnt.max() < min(wanted) if kind == "last" else len(learnt) + len(wanted) == 400
    further = nd.train(project, given, epochs=1)
    assert list(further.test_rows) == list(wanted)
    later = set(nd.evaluate(further.project, task=given).rows.lines.tolist()) if kind != "gaps" else wanted
    assert set(later) <= set(wanted)


def test_the_linear_model_has_every_column_that_the_design_was_offered(tmp_path):
    frame = graded()
    frame.to_csv(tmp_path / "marks.csv", index=False)
    project = designed(tmp_path / "marks.csv")
    report = nd.evaluate(project, folds=2)
    test, features = np.isin(frame.index + 2, report.rows.lines), frame.drop(columns="mark")
    answers = LinearRegression().fit(features[~test], frame.mark[~test]).predict(features[test])
    assert report.baseline.rmse == pytest.approx(root_mean_squared_error(frame.mark[test], answers))
    assert report.cross_validation.baseline.rmse < 0.95 * report.cross_validation.scores.rmse

    frame[["grade", "mark"]].to_csv(tmp_path / "fewer.csv", index=False)
    narrow = nd.evaluate(replace(project, task=replace(project.task, path=str(tmp_path / "fewer.csv"))))
    assert narrow.baseline_train.rmse == pytest.approx(narrow.train.rmse, rel=0.1)
