import csv
import json
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neurodraw.core.messages import InputError
from neurodraw.core.network import templates
from neurodraw.core.project import Project, load, save
from neurodraw.core.search.families import Family, read_ranges
from neurodraw.core.tasks.expression import parse
from neurodraw.core.tasks.model import FormulaTask

QUICK = ["--restarts", 8, "--epochs", 200]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("--hidden 4", 24),
        ("--hidden 1-3 --rule Free", 110),
        ("--hidden 2 --activations tanh,ReLU", 7),
        ("--hidden 5 --max-depth 1", 1),
        ("--hidden 2 --inputs 2", 5),
        ("--hidden 2 --target x*y", 5),
        ("--hidden 3 --max-synapses 2", 0),
    ],
)
def test_count(command, words, expected):
    code, out, _ = command("search", *words.split(), "--count", "--json")
    assert (code, json.loads(out)) == (0, {"count": expected})


def test_results_are_printed_and_saved(command, tmp_path):
    save(Project(templates.thesis("N22"), FormulaTask("sin(6x)")), tmp_path / "net.json")
    files = ["--from", tmp_path / "net.json", "-o", tmp_path / "r.CSV", "--winner", tmp_path / "w.json"]
    code, out, err = command("search", "--hidden", 2, *files, *QUICK)
    assert code == 0 and "architectures: 2; about" in err
    assert [line.split()[1] for line in out.splitlines()[1:4]] == ["N21", "N22", "N23"]
    rows = list(csv.DictReader((tmp_path / "r.CSV").read_text().splitlines()))
    assert [(row["rank"], row["name"]) for row in rows] == [("1", "N21"), ("2", "N22"), ("", "N23")]
    assert rows[1]["wiring"] == "x>h1 h1>h2 h2>y"
    winner = load(tmp_path / "w.json")
    assert winner.title == "N21" and winner.network.has_weights and winner.task == FormulaTask("sin(6x)")


def test_results_never_replace_the_table(command, tmp_path):
    (table := tmp_path / "t.csv").write_text("a,y\n1,2\n2,4\n")
    code, _, err = command("search", "--hidden", 1, "--data", table, "-o", table)
    assert code == 2 and "another name" in err and table.read_text() == "a,y\n1,2\n2,4\n"


def test_a_typed_family_with_ranges(command, tmp_path):
    family = ["--family", "a*x^2", "--ranges", "A = 0..3", "--domain", -1, 1]
    code, out, _ = command("search", "--hidden", 0, *family, *QUICK, "--json", "-o", tmp_path / "r.json")
    (entry,) = json.loads(out)["ranking"]
    assert code == 0 and entry["worst_function"] == [3] and entry["error"] == pytest.approx(9 * 4 / 45)
    assert (tmp_path / "r.json").read_text() == out


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--hidden 2", "nothing to search on"),
        ("--hidden two --count", "--hidden"),
        ("--hidden 1000000000000 --count", "from 0 to 32"),
        ("--hidden 12 --count", "--anneal"),
        ("--hidden 12 --target x", "--anneal"),
        ("--hidden 7 --family poly5", "10,000"),
        ("--hidden 2 --count --inputs a,b", "numbers of neurons"),
        ("--hidden 3 --target x --max-synapses 2", "No architecture fits"),
        ("--hidden 2 --target log(x-1)", "undefined"),
        ("--hidden 2 --target x --family poly2", "not both"),
        ("--hidden 2 --family poly99", "degree"),
        ("--hidden 2 --family x^2", "coefficients"),
        ("--hidden 2 --family polly", "poly5"),
        ("--hidden 2 --family sqrt(a+x)", "undefined"),
        ("--hidden 2 --family a*x --ranges b=0..1", "not a coefficient"),
        ("--hidden 2 --family a*x --ranges a=5", "Write ranges"),
        ("--hidden 2 --family poly2 --coefficients 1 -1", "smaller"),
        ("--hidden 2 --family poly2 --coefficients 0 9**9**9**9", "not a number"),
        ("--hidden 2 --target x --anneal nan", "not a number"),
        ("--hidden 2 --family poly5 --domain 0 1,200", "could mean two numbers"),
        ("--hidden 2 --target x --workers 0", "workers"),
        ("--hidden 2 --target x --restarts 99999", "restarts"),
        ("--hidden 2 --target x --seconds 5", "--anneal"),
        ("--hidden 2 --target x --max-error 1", "--max-error is for a design"),
        ("--hidden 2 --target x --max-parameters 9", "--max-parameters is for a design"),
        ("--hidden 2 --target x --loss squared", "--loss is for a design"),
        ("", "nothing to design for"),
        ("--count", "no use for --count"),
        ("--family poly5", "no use for --family"),
        ("--target x --anneal 5", "no use for --anneal"),
        ("--target x --rule thesis", "no use for --rule"),
        ("--target x --epochs 0", "no use for --epochs"),
        ("--target x --device cuda", "no use for --device"),
        ("--from net.json --max-depth 1", "no use for --max-depth"),
        ("--target x --seconds 0", "above 0"),
        ("--target x --top 0", "at least 1"),
        ("--target x --max-parameters 1", "smallest network"),
        ("--target x --activations step", "cannot use"),
        ("--target x -o results.txt", ".csv or .json"),
        ("--hidden 2 --target x -o a.json --winner ./a.json", "of its own"),
        ("--hidden 2 --target x -o results.txt", ".csv or .json"),
        ("--hidden 2 --target x -o missing/results.csv", "Cannot write"),
        ("--hidden 2 --target x --progress missing/progress", "Cannot write missing"),
    ],
)
def test_bad_input_names_its_cause(command, words, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code, out, err = command("search", *words.split())
    assert (code, out) == (2, "") and cause in err and not list(tmp_path.iterdir())


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from([*"abx=:;,.-+*^() 019\n…", "..", "pi", "1e999", '"']), max_size=12).map("".join)
)
def test_any_text_gives_a_family_or_a_message(text):
    for make in (lambda: Family("a*x + b", read_ranges(f"a={text}")), lambda: Family(f"a*x{text}")):
        with suppress(InputError):
            family = make()
            function = family.draw(1, np.random.default_rng(0))
            x = np.array([0.3, 0.7])
            values = family.values(function, x)[0]
            np.testing.assert_allclose(parse(family.member(function[0])).evaluate({"x": x}), values)
