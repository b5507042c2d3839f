import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from neurodraw.core import Network, Project, Synapse, load, save, thesis
from neurodraw.core.training.run import Run


@pytest.fixture
def n34(tmp_path):
    save(Project(thesis("N34")), tmp_path / "n34.json")
    return tmp_path / "n34.json"


@pytest.fixture
def cyclic(tmp_path):
    network = thesis("N34")
    save(
        Project(Network(network.neurons, (*network.synapses, Synapse("h3", "h1")))), tmp_path / "cyclic.json"
    )
    return tmp_path / "cyclic.json"


def test_check(command, n34, cyclic):
    code, out, _ = command("check", n34, "--json")
    layers = [["x"], ["h1", "h2"], ["h3"], ["y"]]
    assert (code, json.loads(out)) == (0, {"computable": True, "layers": layers, "problems": []})
    code, out, _ = command("check", cyclic, "--json")
    (problem,) = json.loads(out)["problems"]
    assert (code, problem["code"], problem["neurons"]) == (1, "cycle", ["h1", "h3"])
    assert problem["message"] in command("check", cyclic)[1]


def test_train_saves_a_file_that_repeats_its_run(command, n34, tmp_path):
    first, second = tmp_path / "first.json", tmp_path / "second.json"
    code, out, _ = command("train", n34, "--target", "x**3 - x", "--seed", 3, "-o", first, "--json")
    result = json.loads(out)
    assert code == 0 and result["rows_used"] == 256 and result["epochs"] > 0 and result["stop_reason"]
    assert max(result["train_error"], result["test_error"]) < 1e-6
    assert load(first).network.has_weights
    assert "test error" in command("train", first, "--reset", "-o", second)[1]
    assert first.read_bytes() == second.read_bytes()


def test_a_network_with_a_cycle_exits_with_one(command, cyclic, tmp_path):
    code, _, err = command("train", cyclic, "--target", "x", "-o", tmp_path / "out.json")
    assert code == 1 and "cycle" in err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "no task"),
        (["--target", "x", "--rate", "-1"], "rate"),
        (["--target", "x", "--epochs", "many"], "--epochs"),
        (["--target", "x", "--batch", "0"], "batch"),
        (["--target", "x", "--test-fraction", "1"], "fraction"),
        (["--target", "x", "--method", "newton"], "newton"),
        (["--target", "log(x - 2)"], "undefined"),
    ],
)
def test_bad_input_is_one_line_and_spares_earlier_output(command, n34, tmp_path, words, cause):
    output = tmp_path / "out.json"
    output.write_text("earlier")
    code, out, err = command("train", n34, "-o", output, *words)
    assert (code, out, output.read_text()) == (2, "", "earlier")
    assert cause in err and err.count("\n") == 1


def test_an_unwritable_output_is_refused_before_training(command, n34, tmp_path):
    code, _, err = command(
        "train", n34, "--target", "x", "--seconds", 999, "--tolerance", 0, "-o", tmp_path / "no/o"
    )
    assert code == 2 and "Cannot write" in err


def test_ctrl_c_saves_what_was_learnt(command, n34, tmp_path, monkeypatch):
    advance = Run.advance

    def interrupted_advance(self, epochs=None):
        if self.progress.epoch == 5:
            signal.raise_signal(signal.SIGINT)
        return advance(self, epochs)

    monkeypatch.setattr(Run, "advance", interrupted_advance)
    code, out, _ = command("train", n34, "--target", "sin(9x)", "-o", tmp_path / "out.json", "--json")
    assert (code, json.loads(out)["stop_reason"]) == (130, "stopped")
    assert load(tmp_path / "out.json").network.has_weights


def test_the_table_is_never_the_output(command, n34, tmp_path):
    table = tmp_path / "table.csv"
    table.write_text("x,y\n1,2\n2,4\n")
    code, _, err = command("train", n34, "--data", table, "-o", table)
    assert (code, table.read_text()) == (2, "x,y\n1,2\n2,4\n") and "another name" in err


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a device that is always full")
def test_a_full_disk_behind_standard_output_is_one_line(n34):
    with Path("/dev/full").open("w") as full:
        program = Path(sys.executable).with_name("neurodraw")
        done = subprocess.run([program, "check", n34], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2 and done.stderr.count("\n") == 1 and "space" in done.stderr


@pytest.mark.parametrize(
    ("words", "told"),
    [
        ("train 1-2-1 --method adam --weight-decay 0.1", "adam ignores the setting “weight decay”"),
        ("train 1-2-1 --temperature 2", "lm ignores the setting “temperature”"),
        ("search --hidden 1 --method lm --rate 0.1", "lm ignores the setting “rate”"),
        ("train 1-2-1 --weight-decay 0.1 --rate 0.1 --l2 0.1 --seed 1", None),
    ],
)
def test_a_setting_that_the_method_lacks_is_named(command, caplog, tmp_path, words, told):
    assert command(*words.split(), "--target", "x^2", "--epochs", 1, "-o", tmp_path / "out.json")[0] == 0
    assert [told in message for message in caplog.messages] == [True] * bool(told)
