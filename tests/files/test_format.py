import json
import os
import random
import shutil
import struct
import subprocess
import sys
import time
from importlib.resources import files
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from neurodraw.core.fileformat.schema import schema
from neurodraw.core.fileformat.text import format_json, parse_json
from neurodraw.core.messages import InputError
from neurodraw.core.network.check import check
from neurodraw.core.network.model import Network, Neuron, Synapse
from neurodraw.core.network.templates import THESIS, layered, thesis
from neurodraw.core.pipeline.prediction import predict
from neurodraw.core.project import Project, from_object, load, save, to_object
from neurodraw.core.tasks.model import TableTask
from neurodraw.core.tasks.prepare import prepare

FIXTURE = Path(__file__).parent / "fixtures" / "version-1.json"
RESOURCES = Path(str(files("neurodraw.resources")))
EXAMPLES = sorted(RESOURCES.glob("examples/*.json"))
SMALL = """{"format": "neurodraw", "version": 1,
"neurons": [{"id": "x", "kind": "input"}, {"id": "h", "kind": "hidden", "activation": "sigmoid", "bias": 0.5},
            {"id": "y", "kind": "output"}],
"synapses": [{"from": "x", "to": "h", "weight": 2}, {"from": "h", "to": "y"}]}"""


def read(text):
    return from_object(parse_json(text if isinstance(text, bytes) else text.encode()))


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=2, max_size=2), st.text())
def test_weights_are_exact_to_the_bit_and_labels_to_the_letter(numbers, label):
    neurons = (Neuron("x", "input", label=label), Neuron("y", "output", bias=numbers[1]))
    network = read(
        format_json(to_object(Project(Network(neurons, (Synapse("x", "y", numbers[0]),)))))
    ).network
    assert struct.pack("2d", *network.parameters) == struct.pack("2d", *numbers)
    assert network.neurons[0].label == label


def test_version_1_opens_predicts_and_is_written_back_the_same(tmp_path):
    shutil.copy(FIXTURE, tmp_path / "old.json")
    project = load(tmp_path / "old.json")
    # The inputs are 1, 0 and 1; the hidden neuron gives 1.5, and the output 0.5 + 2·1.5 - 1.
    assert predict(project, {"kind": ["new"], "size": [3]}).tolist() == [[100 + 10 * 2.5]]
    save(project, tmp_path / "new.json")
    assert load(tmp_path / "new.json") == project


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"kind": "hidden"', '"Kind": " HIDDEN"'),
        ('"sigmoid"', '"Logistic"'),
        ('"activation": "sigmoid", ', ""),
        ("0.5", '"0,5"'),
        ('"version": 1', '"version": "1", "$schema": "a//b", "comment": 3'),
        ('"version": 1', '"version": 1.0'),
        ('"to": "h"', '"to": "H"'),
        ('"y"}]}', '"y",},], } // done'),
        ('"neurons"', '/* three */ "neurons"'),
        ('"output"', '"output", "activation": "linear", "label": null'),
    ],
)
def test_typed_by_hand(old, new):
    assert read(SMALL.replace(old, new)).network == read(SMALL).network


def test_remarks_are_written_back(tmp_path):
    text = SMALL.replace('"version"', '"_by": ["me"], "version"').replace('"bias"', '"Comment": "a", "bias"')
    save(read(text := text.replace('"weight"', '"_was": 3, "weight"')), tmp_path / "n.json")
    assert json.loads((tmp_path / "n.json").read_bytes()) == json.loads(text) | {"version": 2}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_saved_by_notepad(encoding):
    assert read(SMALL.replace("\n", "\r\n").encode(encoding)) == read(SMALL)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"id": "h"', '"id": "x"', "Two neurons have the id “x”"),
        ('"to": "y"', '"to": "z"', "not there: “z”"),
        ("sigmoid", "mish", "unknown activation “mish”"),
        ("0.5", "NaN", "bias of “h” is not a finite"),
        ('"weight": 2', '"weight": 1e999', "weight from “x” to “h”"),
        ('"weight": 2', '"weight": "1,234"', r"synapses\[0\].weight"),
        ('"weight"', '"wieght"', r"synapses\[0\].wieght” is unknown. Did you mean “weight”"),
        ('"weight": 2', '"weight": 2, "weight": 3', "“weight” is given twice"),
        ('"version": 1', '"version": 3, "novelty": 0', "version 3, newer"),
        ('"version": 1', '"version": 1, "settings": {"rate": -1}', "settings.rate"),
        ('"version": 1', '"version": 1, "task": {"kind": "formula", "target": "x", "sample": 3}', "samples"),
        ('"format": "neurodraw"', '"format": "other"', "not a network file"),
        ('"hidden"', '"middle"', r"neurons\[1\].kind"),
        ('"input"', '"input", "bias": 1', "cannot have a bias"),
        ('"input"', '"input", "activation": "tanh"', "cannot have an activation"),
        ('"input"', '"input", "position": [1e300, 0]', "position"),
        ('"input"', '"input", "label": "\\ud800"', "Unicode|surrogate"),
        ('"input"', '"input", "comment": "\\ud800"', "Unicode"),
        ('"synapses":', '"synapses"', "line 4, column 12"),
        ("0.5", "[" * 200_000, "nested too deeply"),
        ("0.5", "9" * 100_000, "too long"),
        (SMALL, " ", "empty"),
        (SMALL, "%PDF-1.7", "another kind"),
        (SMALL, "{\\rtf1", "another kind"),
        (SMALL, "x,y\n1,2", "another kind"),
    ],
    ids=lambda value: value[:10],
)
def test_refusals_name_the_cause(old, new, cause):
    with pytest.raises(InputError, match=cause):
        read(SMALL.replace(old, new))


def test_a_network_that_is_not_computable_still_opens():
    text = SMALL.replace('"to": "y"}', '"to": "y"}, {"from": "h", "to": "y"}, {"from": "h", "to": "h"}')
    assert {problem.code for problem in check(read(text).network).problems} == {
        "self-loop",
        "duplicate-synapse",
    }


def test_fuzz_gives_a_sound_project_or_a_message():
    rng = random.Random(0)
    oddities = [
        None,
        True,
        0,
        -1,
        1.5,
        10**400,
        float("inf"),
        "",
        "x",
        "1e999",
        "all",
        [],
        [[]],
        {},
        {"kind": []},
    ]
    opened = 0
    for _ in range(1500):
        content = json.loads(FIXTURE.read_bytes())
        holder, key = None, None
        value = content
        while isinstance(value, dict | list) and value and (holder is None or rng.random() < 0.8):
            holder, key = value, rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
            value = holder[key]
        if rng.random() < 0.2:
            del holder[key]
        else:
            holder[key] = rng.choice(oddities)
        text = json.dumps(content)
        try:
            project = read(text[: rng.randrange(len(text))] if rng.random() < 0.05 else text)
            check(project.network)
            assert read(format_json(to_object(project))) == project
            predict(project, {"kind": ["new"], "size": [3]})
        except InputError:
            continue
        opened += 1
    assert opened > 50


def test_a_table_moves_with_its_folder(tmp_path):
    (tmp_path / "a" / "nets").mkdir(parents=True)
    save(Project(task=TableTask(str(tmp_path / "a" / "t.csv"))), tmp_path / "a" / "nets" / "n.json")
    (tmp_path / "a").rename(tmp_path / "b")
    assert Path(load(tmp_path / "b" / "nets" / "n.json").task.path) == (tmp_path / "b" / "t.csv").resolve()


def test_a_project_that_would_not_reopen_replaces_nothing(tmp_path):
    (tmp_path / "n.json").write_text("earlier")
    with pytest.raises(InputError, match="finite"):
        save(Project(layered("1-1").with_parameters([float("nan"), 0])), tmp_path / "n.json")
    assert (tmp_path / "n.json").read_text() == "earlier"


def test_a_kill_while_saving_leaves_a_whole_file(tmp_path):
    script = """if True:
        import itertools, sys
        from neurodraw.core.network.templates import layered
        from neurodraw.core.project import Project, save
        for turn in itertools.count():
            save(Project(layered("1-1"), title=str(turn % 10) * 3_000_000), sys.argv[1])
            print(flush=True)
    """
    for delay in (0, 0.013, 0.031):
        with subprocess.Popen(
            [sys.executable, "-c", script, tmp_path / "n.json"], stdout=subprocess.PIPE
        ) as saver:
            os.read(saver.stdout.fileno(), 1)
            time.sleep(delay)
            saver.kill()
        title = load(tmp_path / "n.json").title
        assert title == title[0] * 3_000_000


def test_the_published_schema_is_the_code_s_and_holds_our_files():
    published = json.loads((RESOURCES / "network.schema.json").read_bytes())
    assert published == json.loads(json.dumps(schema())), (
        "run: python -m neurodraw.core.fileformat.schema > resources/network.schema.json"
    )
    validator = jsonschema.Draft202012Validator(published)
    for path in [FIXTURE, *EXAMPLES, *RESOURCES.glob("lessons/*.json")]:
        validator.validate(json.loads(path.read_bytes()))
    for old, new in (("sigmoid", "swish"), ("weight", "wieght")):
        assert not validator.is_valid(json.loads(SMALL.replace(old, new)))


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_examples_are_ready_to_train(path):
    project = load(path)
    assert project.title and check(project.network).computable
    assert prepare(project.network, project.task).rows_used >= 8
    assert path.stem not in THESIS or project.network == thesis(path.stem)
