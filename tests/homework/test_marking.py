import csv
import json
import zipfile
from itertools import product

import numpy as np
import pytest
from msgspec.structs import replace

import neurodraw.core as nd
from neurodraw.core.edits.assignment import as_assigned
from neurodraw.core.edits.weights import edited, with_random_weights
from neurodraw.core.homework.exercise import Bound, Exercise
from neurodraw.core.network import editing
from neurodraw.core.tasks.model import Column, Encoding, Scaling
from neurodraw.resources import ROOT

SQUARE = nd.Project(nd.layered("1-2-1"), nd.FormulaTask("x^2"), goal=nd.Goal(error=1e-4, synapses=4))
IRIS = nd.load(ROOT / "examples" / "iris.json")


def wired(project, hidden, synapses, activation="tanh"):
    """Neurons are named with spaces between them, and each pair of lists is joined all to all."""
    neurons = tuple(nd.Neuron(name, "hidden", activation) for name in hidden.split())
    ends = [pair for sources, targets in synapses for pair in product(sources.split(), targets.split())]
    network = nd.Network(project.network.neurons + neurons, tuple(nd.Synapse(*pair) for pair in ends))
    return replace(project, network=network)


SOLUTIONS = {
    "1-xor": ("h", [("x y", "h xor"), ("h", "xor")]),
    "2-absolute-value": ("h", [("x", "h y"), ("h", "y")], "relu"),
    "3-ring": ("", [("xx yy", "class")]),
    "4-iris": ("h", [("x3 x4", "h"), ("h", "y1 y2 y3")]),
    "5-spirals": (
        "a b c d e f g h i j",
        [("x y", "a b c d e f"), ("a b c d e f", "g h i j"), ("g h i j", "class")],
    ),
}


@pytest.mark.parametrize("path", sorted((ROOT / "exercises").iterdir()), ids=lambda path: path.stem)
def test_each_shipped_exercise_is_solved_by_drawing_and_training(path, tmp_path):
    exercise = nd.load(path)
    assert set(exercise.notes) == {"en", "ru"}
    nd.save(nd.train(wired(exercise, *SOLUTIONS[path.stem])).project, tmp_path / "solved.json")
    untouched, solved = nd.mark(path, [path, tmp_path / "solved.json"])
    assert not untouched.passed
    assert solved.passed, solved.reason


@pytest.fixture(scope="module")
def solved():
    return nd.train(SQUARE).project


@pytest.mark.parametrize(
    ("sizes", "task", "settings"),
    [
        ("2-3-2", nd.FormulaTask("x*y; x+100", noise=0.1), {"loss": "half-squared"}),
        ("2-3-3", nd.PointsTask("blobs", noise=0.8), {"seed": 4}),
        ("2-3-1", nd.PointsTask("moons"), {"loss": "squared", "test_fraction": 0.5}),
        ("4-2-3", IRIS.task, {}),
        ("3-2-1", replace(IRIS.task, inputs=(4, 1, 2), outputs=3), {}),
    ],
)
def test_the_figures_are_those_that_training_shows(sizes, task, settings):
    exercise = nd.Project(nd.layered(sizes), task, nd.Settings(**settings))
    trained = nd.train(exercise, method="lm", epochs=4)
    for given in (exercise, nd.with_goal(trained.project, nd.Goal(error=1))):
        figures, shown = Exercise(given).judge(trained.project).figures, trained.progress
        assert (figures.error, figures.test_error) == pytest.approx((shown.train_error, shown.test_error))
        assert (figures.accuracy, figures.test_accuracy) == (shown.train_accuracy, shown.test_accuracy)


def test_nothing_but_the_network_counts(solved):
    exercise, line = Exercise(SQUARE), nd.layered("1-1").with_parameters([1, 0])
    honest = exercise.judge(replace(SQUARE, network=line))
    assert honest.figures.error == pytest.approx(1 / 30, rel=0.1)  # The integral of (x − x²)².
    for change in (
        {"task": nd.FormulaTask("x")},
        {"task": nd.FormulaTask("x^2", ((0, 1e-3),))},
        {"task": nd.TableTask("no such file.csv")},
        {"goal": nd.Goal(error=10)},
        {"settings": nd.Settings(seed=5, test_fraction=0.9, loss="half-squared")},
    ):
        assert exercise.judge(replace(SQUARE, network=line, **change)) == honest
    assert not honest.passed
    assert exercise.judge(replace(solved, task=None, goal=None)).passed


def test_an_input_may_hold_only_what_the_exercise_offers():
    line = nd.layered("1-1").with_parameters([1, 0])
    squared, respelt = (editing.change_neurons(line, ["x"], formula=text) for text in ("x^2", "x*x"))
    refused = Exercise(SQUARE).judge(nd.Project(squared))
    assert not refused.passed
    assert "x^2" in refused.reason
    offering = Exercise(replace(SQUARE, network=squared))
    assert offering.judge(nd.Project(respelt)).passed
    assert "a plain column" in offering.judge(nd.Project(line)).reason


@pytest.mark.parametrize(
    ("scaling", "bias"), [(Scaling(1e30, 1), -1e30), (Scaling(0, 1e-170), 0), (Scaling(0, 0), 0)]
)
def test_a_scaling_cannot_hide_the_error(scaling, bias):
    encoding = Encoding((Column("x"),), (Column("y"),), outputs=(scaling,))
    work = nd.Project(nd.layered("1-1").with_parameters([0, bias]), encoding=encoding)
    assert Exercise(SQUARE).judge(work).figures.error == pytest.approx(1 / 5, rel=0.1)


def test_another_output_activation_brings_no_kinder_loss():
    exercise = nd.Project(nd.layered("2-1"), nd.PointsTask("xor-gate"), goal=nd.Goal(error=0.5))
    halves = editing.change_neurons(exercise.network.with_parameters([0, 0, 0.5]), ["y"], activation="relu")
    assert "cross-entropy" in Exercise(exercise).judge(nd.Project(halves)).reason


def test_columns_go_by_name_and_the_target_is_never_an_input():
    task = replace(IRIS.task, inputs=(1, 2, 3), outputs=4)
    exercise = Exercise(nd.Project(nd.layered("3-1"), task, goal=nd.Goal(error=0.01)))
    for inputs in ((3, 1, 2), (3,)):
        trained = nd.train(nd.layered([len(inputs), 1]), replace(task, inputs=inputs), test_fraction=0)
        rows, holdout = nd.predict(trained.project, task.path), exercise.prepared.holdout
        misses = (rows - exercise.prepared.data.target_values)[holdout.train]
        assert exercise.judge(trained.project).figures.error == pytest.approx(np.mean(misses**2))
    names = [column.name for column in exercise.prepared.data.columns]
    twice = Encoding((Column(names[0]),) * 2, (Column(names[3]),))
    assert "twice" in exercise.judge(nd.Project(nd.layered("2-1"), encoding=twice)).reason
    leak = Encoding(tuple(map(Column, names[:0:-1])), (Column(names[3]),))
    assert not exercise.judge(
        nd.Project(nd.layered("3-1").with_parameters([1, 0, 0, 0]), encoding=leak)
    ).passed


def test_a_near_miss_does_not_read_as_the_limit():
    assert Bound("error", 0.01, 0.0100004).found_text == "0.0100004"
    assert Bound("error", 0.01, 6.76e-6).found_text == "6.76e-6"  # As above the error plot.
    assert Bound("accuracy", 1, 0.9996).found_text == "99.96%"


def test_a_students_edits_do_not_move_the_goal(solved, tmp_path):
    work = edited(SQUARE, replace(SQUARE, network=nd.layered("1-1").with_parameters([1, 0])))
    assert work.assignment is None
    work = edited(work, replace(work, task=nd.FormulaTask("x"), settings=nd.Settings(seed=3)))
    nd.save(work, tmp_path / "work.json")
    work = nd.load(tmp_path / "work.json")
    assert Exercise(work).judge(work) == Exercise(SQUARE).judge(work)
    assert (as_assigned(work).task, as_assigned(work).settings) == (SQUARE.task, SQUARE.settings)
    assert Exercise(nd.with_goal(work, work.goal)).judge(work).passed


@pytest.mark.parametrize("options", [{}, {"split": "random"}, {"group": "site"}])
def test_a_table_travels_in_the_file_with_only_its_columns_in_use(tmp_path, options):
    rng, table = np.random.default_rng(0), tmp_path / "own.csv"
    rows = [
        f"2020-{1 + i // 20:02}-{1 + i % 20:02};secret{i};s{i % 7};{i * i / 8};{'ab'[i % 2]}, c;{i % 9}"
        for i in rng.permutation(60)
    ]
    table.write_text("\n".join(["day;pupil;site;size;тип;price", *rows]).replace(".", ","), "utf-8")
    task = nd.TableTask(str(table), ("size", "тип"), "price", **options)
    trained = nd.train(nd.layered("3-2-1"), task, method="lm", epochs=3)
    exercise = nd.with_goal(trained.project, nd.Goal(error=trained.train_error * 1.000001))
    nd.save(nd.for_students(exercise), tmp_path / "exercise.json")
    nd.save(trained.project, tmp_path / "solution.json")
    table.unlink()
    assert "secret" not in (tmp_path / "exercise.json").read_text("utf-8")
    given = nd.load(tmp_path / "exercise.json").network
    assert (given.hidden, given.synapses, given.is_blank) == ([], (), True)
    (mark,) = nd.mark(tmp_path / "exercise.json", tmp_path / "solution.json")
    assert mark.outcome.figures.error == pytest.approx(trained.train_error)


@pytest.fixture
def folder(tmp_path, solved):
    renamed = nd.Network(solved.network.neurons[::-1], solved.network.synapses[::-1])
    (tmp_path / "Ира").mkdir()
    for name, work in {
        "exercise.json": SQUARE,
        "ann.json": solved,
        "Ира/copy.JSON": nd.Project(renamed),
        "=1+1.json": nd.train(replace(SQUARE, network=nd.layered("1-3-1"))).project,
        "random.json": with_random_weights(SQUARE, 0),
        "cut.json": replace(solved, network=replace(solved.network, synapses=())),
        "wide.json": nd.layered("1-2").with_parameters([1, 2, 3, 4]),
        "huge.json": nd.layered("1-1-1", "square").with_parameters([1e200, 1, 0, 0]),
    }.items():
        nd.save(work, tmp_path / name)
    with zipfile.ZipFile(tmp_path / "essay.docx", "w") as essay:
        essay.writestr("word/document.xml", "<w:document/>")
    (tmp_path / ".DS_Store").write_bytes(b"")
    return tmp_path


def test_a_folder_is_marked_into_a_csv(folder, command):
    for _ in range(2):  # The marks of the first time are no hand-in.
        code, out, _ = command("mark", folder / "exercise.json", folder, "-o", folder / "marks.csv", "--json")
        results = {each["file"].replace("\\", "/"): each for each in json.loads(out)["results"]}
        assert (code, len(results)) == (0, 8)
    assert [name for name, each in results.items() if each["passed"]] == ["ann.json", "Ира/copy.JSON"]
    for name, words in {
        "ann.json": "copy.JSON",
        "Ира/copy.JSON": "identical to those of ann.json",
        "=1+1.json": "Synapses at most 4, but it is 6.",
        "random.json": "not trained",
        "cut.json": "not computable",
        "wide.json": "outputs",
        "huge.json": "not numbers",
        "essay.docx": "another kind of file",
    }.items():
        assert words in results[name]["reason"]
    with (folder / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["reason"] for row in rows] == [each["reason"] for each in results.values()]
    assert (rows[0]["file"], rows[0]["passed"], rows[0]["synapses"]) == ("'=1+1.json", "false", "6")


def test_no_input_is_overwritten_and_a_wrong_exercise_is_refused(folder, command):
    before = {path: path.read_bytes() for path in folder.glob("*.*")}
    for output in ("exercise.json", "ann.json", "essay.docx"):
        code, _, errors = command("mark", folder / "exercise.json", folder, "-o", folder / output)
        assert (code, "is an input" in errors) == (2, True)
    assert {path: path.read_bytes() for path in folder.glob("*.*")} == before
    assert "no goal" in command("mark", folder / "wide.json", folder)[2]
    assert "FAILED" in command("mark", folder / "exercise.json", folder / "missing.json")[1]
    with pytest.raises(nd.InputError, match="not classes"):
        nd.with_goal(SQUARE, nd.Goal(accuracy=0.9))
