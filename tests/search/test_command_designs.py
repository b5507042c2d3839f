import csv
import json
import re
import signal

import numpy as np
import pytest

import neurodraw.core as nd
from neurodraw.core.search.design import run

ENTRY_KEYS = {"rank", "name", "error", "fitting_error", "test_error", "hidden", "synapses", "parameters"}


@pytest.fixture
def table(tmp_path):
    rng = np.random.default_rng(0)
    a, junk = rng.uniform(-2, 2, (2, 150))
    rows = np.column_stack([a, junk, 100 * np.tanh(3 * a) + rng.normal(0, 5, 150)])
    np.savetxt(path := tmp_path / "t.csv", rows, delimiter=",", header="=a+1,junk,y", comments="")
    return path


def test_json_has_the_keys_of_a_ranking(command, table, tmp_path):
    files = ["--winner", tmp_path / "w.json", "-o", tmp_path / "r.json"]
    code, out, err = command("search", "--data", table, "--seconds", 1, "--json", *files)
    result = json.loads(out)
    assert code == 0 and "150" in err and (tmp_path / "r.json").read_text() == out
    assert (result["exhaustive"], result["complete"], result["fully_connected"]) == (False, True, None)
    entries = {entry["name"]: entry for entry in result["ranking"]}
    assert all(entry.keys() >= ENTRY_KEYS for entry in entries.values())
    assert [e["error"] for e in entries.values()] == sorted(e["error"] for e in entries.values())
    front = [(entries[name]["parameters"], entries[name]["error"]) for name in result["front"]]
    assert (np.sign(np.diff(front, axis=0)) == (1, -1)).all() and result["winner"] in result["front"]
    winner = entries[result["winner"]]
    assert winner["inputs"] == ["=a+1"] and winner["typical_miss"] == pytest.approx(5, rel=0.25)
    assert winner["network"]["synapses"] == json.loads((tmp_path / "w.json").read_text())["synapses"]
    code, out, _ = command(
        "train", tmp_path / "w.json", "--epochs", 0, "--json", "-o", tmp_path / "again.json"
    )
    trained = json.loads(out)
    assert (trained["train_error"], trained["test_error"]) == pytest.approx(
        (winner["fitting_error"], winner["test_error"]), rel=1e-4
    )


def test_the_printed_front_and_its_csv(command, table, tmp_path):
    words = ["--seconds", 1, "--loss", "half-squared", "--top", 2, "-o", tmp_path / "r.csv"]
    code, out, err = command("search", "--data", table, *words)
    assert "--winner" in err
    rows = list(csv.DictReader((tmp_path / "r.csv").read_text().splitlines()))
    (winner,) = [row for row in rows if row["winner"] == "True"]
    (line,) = [line for line in out.splitlines() if "recommended" in line]
    assert code == 0 and len(rows) == 2 and "than a straight line" in out
    assert line.startswith(winner["name"]) and f"{float(winner['typical_miss']):.2f} ± " in line
    assert float(winner["typical_miss"]) == pytest.approx(5, rel=0.25) and winner["inputs"] == "'=a+1"


@pytest.mark.parametrize(("limit", "expected"), [(0.05, 0), (1e-9, 1)])
def test_a_script_sees_whether_the_largest_miss_is_met(command, tmp_path, limit, expected):
    words = ["--max-error", limit, "--max-parameters", 12, "--winner", tmp_path / "w.json"]
    code, out, err = command("search", "--target", "abs(x-0.4)", "--seconds", 1, "--json", *words)
    assert (code, json.loads(out)["meets_limit"], "meets" in err) == (expected, not expected, bool(expected))
    assert nd.load(tmp_path / "w.json").network.parameter_count <= 12


def test_from_shrinks_on_the_files_own_task(command, table, tmp_path):
    command("train", "2-6-1", "--data", table, "-o", tmp_path / "big.json")
    code, out, _ = command(
        "search", "--from", tmp_path / "big.json", "--seconds", 1, "--max-parameters", 12, "--json"
    )
    result = json.loads(out)
    assert code == 0 and (result["drawn"]["parameters"], result["drawn"]["rank"]) == (25, None)
    assert max(entry["parameters"] for entry in result["ranking"]) <= 12


def test_ctrl_c_keeps_the_progress_and_writes_nothing(command, table, tmp_path, monkeypatch):
    words = [
        "search",
        "--data",
        table,
        "--seconds",
        1,
        "--progress",
        tmp_path / "p",
        "--winner",
        tmp_path / "w.json",
    ]
    with monkeypatch.context() as patch:
        front = run._front
        patch.setattr(run, "_front", lambda *given: signal.raise_signal(signal.SIGINT) or front(*given))
        code, _, err = command(*words)
    assert code == 130 and "resumes" in err and not (tmp_path / "w.json").exists()
    assert nd.find_architecture(nd.TableTask(str(table)), seconds=1, progress_file=tmp_path / "p").resumed


@pytest.mark.parametrize("loss", ["squared", "half-squared"])
def test_several_targets_each_get_a_miss_in_their_own_units(command, tmp_path, loss):
    a, one, other = np.random.default_rng(0).normal(size=(3, 300))
    rows = np.column_stack([a, 1000 * a + 100 * one, 0.1 * a + 0.02 * other])
    np.savetxt(path := tmp_path / "t.csv", rows, delimiter=",", header="a,big,small", comments="")
    _, out, _ = command("search", "--data", path, "--outputs", "big,small", "--seconds", 1, "--loss", loss)
    misses = re.search(r"misses: big (\S+), small (\S+)\.", out).groups()
    assert list(map(float, misses)) == pytest.approx([100, 0.02], rel=0.15)


def test_more_time_is_not_advised_where_shrinking_cannot_meet_a_limit(command, tmp_path):
    command("train", "1-1-1", "--target", "sin(9x)", "--epochs", 20, "-o", tmp_path / "n.json")
    code, _, err = command("search", "--from", tmp_path / "n.json", "--max-error", 0.01, "--seconds", 1)
    assert code == 1 and "only removes" in err and "--seconds" not in err


def test_python_takes_the_name_of_a_table_for_that_table(table):
    assert nd.design(str(table), seconds=1).winner.inputs == ["=a+1"]


@pytest.mark.parametrize("split", [[], ["--split", "last"], ["--group", "site"]])
def test_a_winner_keeps_its_test_rows_though_its_few_columns_repeat(command, tmp_path, split):
    rng = np.random.default_rng(0)
    switch, site, junk = rng.integers(2, size=300), rng.integers(30, size=300), rng.random(300)
    state = np.where(switch ^ (rng.random(300) < 0.1), "on", "off")
    rows = (",".join(map(str, row)) for row in zip(site, switch, junk, state, strict=True))
    (path := tmp_path / "t.csv").write_text("\n".join(["site,switch,junk,state", *rows]))
    task = ["--data", path, "--inputs", "switch,junk", *split]
    command("train", "2-2", *task, "--epochs", 1, "-o", tmp_path / "line.json")
    command("search", *task, "--seconds", 1, "--max-parameters", 2, "--winner", tmp_path / "w.json")
    winner, offered = nd.load(tmp_path / "w.json"), nd.held_out_rows(nd.load(tmp_path / "line.json"))
    assert winner.task.inputs == ("switch",) and len(offered) > 40
    assert nd.held_out_rows(winner) == nd.held_out_rows(nd.train(winner, seed=1).project) == offered
