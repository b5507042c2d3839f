import os
import signal
import threading
import tracemalloc
from pathlib import Path

import pytest

import neurodraw.core as nd
from neurodraw.core.files import read_bytes, require_outputs
from neurodraw.core.training.optimisers.population import Population
from neurodraw.core.training.run import Run

ROWS = "a,b,price\n" + "".join(f"{i % 5},{i * i % 7},{i * 3 % 11}\n" for i in range(12))


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("own.csv", "new.csv"):
        Path(name).write_text(ROWS)
    for suffix in ("svg", "py", "json"):
        os.link("own.csv", f"own.{suffix}")
    trained = nd.train(nd.layered("2-1"), Path("own.csv"), epochs=1).project
    nd.save(trained, "net.json")
    nd.export(trained, "net.onnx")
    return trained


@pytest.mark.parametrize(
    "line",
    [
        "train net.json -o own.csv",
        "train net.json --data new.csv -o ./new.csv",
        "train net.json --target x+y -o own.json",
        "predict net.json --data new.csv -o own.csv",
        "predict net.json --data new.csv -o new.csv",
        "predict net.json --data new.csv -o net.json",
        "search --hidden 1 --from net.json --data new.csv -o own.csv",
        "search --hidden 1 --from net.json --winner net.json",
        "search --hidden 1 --from net.json --progress own.csv",
        "search --hidden 1 --data new.csv --progress new.csv",
        "export net.json -o own.svg",
        "export net.json -o own.py",
        "export net.json -o net.json",
        "import net.onnx -o net.onnx",
    ],
)
def test_no_command_writes_over_an_input_or_the_networks_table(project, command, line):
    before = {path: path.read_bytes() for path in Path().glob("*.*")}
    code, _, errors = command(*line.split())
    assert code == 2 and "is an input" in errors
    assert {path: path.read_bytes() for path in Path().glob("*.*")} == before


@pytest.mark.skipif(os.name != "nt", reason="only Windows keeps an open file from being replaced")
@pytest.mark.parametrize(
    "line",
    [
        "train net.json -o held.json",
        "predict net.json --data new.csv -o held.csv",
        "evaluate net.json -o held.json",
        "search --hidden 1 --data new.csv -o held.csv",
        "search --data new.csv --winner held.json",
        "export net.json -o held.xlsx",
        "compress train . -o held.npz",
    ],
)
def test_a_result_that_is_open_elsewhere_is_refused_before_the_work(project, command, line, monkeypatch):
    monkeypatch.setattr(Population, "__init__", lambda *_, **__: pytest.fail("the work has begun"))
    (held := Path(line.split()[-1])).write_text("earlier")
    with held.open():
        code, printed, errors = command(*line.split())
    assert (code, printed, held.read_text()) == (2, "", "earlier") and "open in another program" in errors


def test_an_impossible_name_is_refused_before_the_work(tmp_path):
    with pytest.raises(nd.InputError, match="Cannot write"):
        require_outputs(tmp_path / ("why?.json" if os.name == "nt" else "long" * 100))


def test_a_search_says_what_it_read(project, command):
    Path("new.csv").write_text(ROWS + "1,,2\n")
    _, printed, _ = command("search", "--hidden", 1, "--data", "new.csv", "--restarts", 1)
    assert "price" in printed and "12" in printed.partition("rank")[0]


def test_python_does_not_write_over_the_table(project):
    found = nd.find_architecture(project.task, 1, restarts=1)
    for write, subject in ((nd.save, project), (nd.export, project), (nd.save_results, found)):
        with pytest.raises(nd.InputError, match="is an input"):
            write(subject, "own.json")
    assert Path("own.json").read_text() == ROWS


def test_a_termination_saves_as_ctrl_c_does(project, command, monkeypatch):
    advance = Run.advance

    def terminated(*given):
        signal.raise_signal(signal.SIGTERM)
        return advance(*given)

    monkeypatch.setattr(Run, "advance", terminated)
    code, _, _ = command("train", "net.json", "--reset", "--method", "sgd", "-o", "out.json")
    assert code == 130 and nd.load("out.json").network.has_weights
    assert signal.getsignal(signal.SIGTERM) is signal.SIG_DFL


def test_reading_takes_the_memory_of_the_file_and_not_of_the_limit(tmp_path):
    (path := tmp_path / "small.csv").write_text(ROWS)
    tracemalloc.start()
    content = read_bytes(path, 1 << 30)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert content == path.read_bytes() and peak < 200_000


@pytest.mark.skipif(os.name == "nt", reason="no named pipes")
def test_a_pipe_is_read_whole(tmp_path):
    os.mkfifo(path := tmp_path / "pipe")
    content = bytes(range(256)) * 1000
    writer = threading.Thread(target=path.write_bytes, args=[content])
    writer.start()
    assert read_bytes(path, len(content)) == content
    writer.join()
