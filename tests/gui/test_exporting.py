import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from msgspec.structs import replace
from PIL import Image
from PySide6.QtWidgets import QWidget

from neurodraw.core.network.model import Network
from neurodraw.core.network.templates import layered
from neurodraw.core.project import Project, save
from neurodraw.core.tasks.model import FormulaTask
from neurodraw.gui import dialogs, exporting

NETWORK = layered("1-2-1").with_parameters([1, -2, 3, 4, 0, 0, 0])
LABEL = "<a>&\x01</svg>"
PROJECT = Project(
    Network((replace(NETWORK.neurons[0], label=LABEL), *NETWORK.neurons[1:]), NETWORK.synapses),
    FormulaTask("x^2"),
)


@pytest.fixture
def menu(qtbot, document, tmp_path, monkeypatch):
    """The export actions with the file dialogs answered, and what they reported."""
    qtbot.addWidget(parent := QWidget())
    reports = []
    monkeypatch.setattr(
        exporting.Exporter, "_choose", lambda _, stem, suffix, *inputs: tmp_path / f"out.{suffix}"
    )
    monkeypatch.setattr(exporting, "choose_table_file", lambda parent: tmp_path / "rows.csv")
    for module in (exporting, dialogs):
        monkeypatch.setattr(module, "warn", lambda window, message: reports.append(message))
    yield exporting.export_actions(document, parent), reports, parent


def test_every_action_writes_its_file_and_onnx_comes_back(menu, document, tmp_path):
    actions, reports, parent = menu
    document.open_project(PROJECT)
    (tmp_path / "rows.csv").write_text("x\n0\n")
    for action in actions:
        action.trigger()
    assert not reports
    assert {path.suffix[1:] for path in tmp_path.glob("out.*")} == {*exporting.FORMATS, "csv"}
    assert (tmp_path / "out.csv").read_text().split() == ["y", "3.5"]
    assert (tmp_path / "out.pdf").read_bytes().startswith(b"%PDF")
    assert "<a>&" in "".join(ElementTree.parse(tmp_path / "out.svg").getroot().itertext())
    assert exporting.import_model(parent, tmp_path / "out.onnx")[0].network == document.project.network


def test_failures_are_reported(menu, document, tmp_path):
    actions, reports, parent = menu
    document.open_project(Project(layered("1-1")))
    next(action for action in actions if action.data() == "c").trigger()
    assert exporting.import_model(parent, tmp_path / "gone.onnx") is None
    assert "Train the network first" in reports[0] and "gone.onnx" in reports[1]


@pytest.mark.parametrize("options", [[], ["--plot"]])
def test_the_command_paints_with_no_display(tmp_path, options):
    save(PROJECT, tmp_path / "n.json")
    bare = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")}
    command = [sys.executable, "-c", "from neurodraw.cli.main import main; raise SystemExit(main())"]
    subprocess.run(
        [*command, "export", "n.json", "-o", "n.png", *options], cwd=tmp_path, env=bare, check=True
    )
    with Image.open(tmp_path / "n.png") as image:
        assert image.getpixel((0, 0)) == (255, 255, 255) and len(image.getcolors(1 << 24)) > 50


def test_a_header_is_float32_and_says_what_that_costs(menu, document, tmp_path):
    document.open_project(PROJECT)
    told = []
    next(a for a in exporting.export_actions(document, menu[2], told.append) if a.data() == "h").trigger()
    assert "float32 changed the answer by at most" in told[0]
    assert "double" not in (tmp_path / "out.h").read_text()


def test_only_a_written_file_is_announced(menu, document, tmp_path):
    _, reports, parent = menu
    document.open_project(PROJECT)
    told = []
    (tmp_path / "out.py").mkdir()
    for action in exporting.export_actions(document, parent, told.append):
        if action.data() in ("c", "py"):
            action.trigger()
    assert len(told) == len(reports) == 1 and "out.c" in told[0]
