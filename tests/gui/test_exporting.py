import json
import os
import re
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image, ImageSequence
from PySide6.QtWidgets import QWidget
from scipy import ndimage

from neurodraw.core.exchange import replay
from neurodraw.core.network.model import Network
from neurodraw.core.network.templates import layered
from neurodraw.core.project import Project, save
from neurodraw.core.tasks.model import FormulaTask
from neurodraw.core.training.settings import Settings
from neurodraw.gui import dialogs, exporting
from neurodraw.gui.drawing_export import save_drawing
from neurodraw.gui.training.playback import INSTANT
from neurodraw.gui.training.session import TrainingSession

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
        exporting,
        "choose_output",
        lambda _, title, suggestion, kinds, *inputs: tmp_path / f"out.{[*kinds.values()][-1]}",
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


def test_the_page_and_the_gif_replay_the_run_that_was_watched(menu, document, qtbot, tmp_path, monkeypatch):
    document.open_project(replace(PROJECT, settings=Settings(method="sgd", epochs=6, restarts=1)))
    session = TrainingSession(document, menu[2])
    session.speed = INSTANT
    session.train()
    qtbot.waitUntil(lambda: not session.busy, timeout=200_000)
    session.pin()
    document.undo()  # Pinning went back to the first weights.
    monkeypatch.setattr(replay, "_new_run", lambda project: pytest.fail("the run was recorded"))
    for action in exporting.export_actions(document, menu[2], session=session)[:2]:
        action.trigger()
    assert not menu[1]
    frames = json.loads(re.search("const PAGE = (.*);", (tmp_path / "out.html").read_text("utf-8"))[1])[
        "frames"
    ]
    assert [frames[0]["weights"], frames[-1]["weights"]] == [NETWORK.parameters, document.network.parameters]
    with Image.open(tmp_path / "out.gif") as gif:
        assert gif.n_frames == len(frames) == 7
        first, *_, last = (np.array(frame.convert("RGB"), int) for frame in ImageSequence.Iterator(gif))
    assert (np.abs(first - last)[:470, 520:] > 100).any()  # The curve has moved, and not only the caption.


def test_a_gif_needs_a_run(menu, document, tmp_path):
    document.open_project(Project(NETWORK))
    next(action for action in menu[0] if action.data() == "gif").trigger()
    assert "no training to replay" in menu[1][0] and not (tmp_path / "out.gif").exists()


@pytest.mark.parametrize("suffix", ["png", "svg", "pdf"])
def test_a_drawing_keeps_the_maps_in_its_neurons(qapp, tmp_path, suffix):
    network, path = layered("2-1").with_parameters([0, 0, 5]), tmp_path / f"n.{suffix}"

    def pictures(task):
        save_drawing(Project(network, task), path)
        if suffix != "png":
            return path.read_bytes().count(b"<image" if suffix == "svg" else b"/Subtype /Image")
        with Image.open(path) as image:
            red, _, blue = np.array(image, int).T
        return ndimage.label(ndimage.binary_erosion(blue - red > 40, iterations=12))[1]

    assert pictures(None) == 0 and pictures(FormulaTask("x*y")) >= 3


def test_a_png_of_a_large_drawing_has_a_bounded_size_and_no_dark_edge(qapp, tmp_path):
    save_drawing(Project(layered("25-3-3-25")), tmp_path / "n.png")
    with Image.open(tmp_path / "n.png") as image:
        assert 6e6 < image.width * image.height <= 7e6
        assert image.getpixel((image.width - 1, image.height - 1)) == (255, 255, 255)
