import sys

import numpy as np
import pytest
from PySide6.QtCore import Qt

from neurodraw.core.compression import api
from neurodraw.core.compression.datasets import sample_photos
from neurodraw.core.compression.download import ARCHIVES
from neurodraw.gui import jobs
from neurodraw.gui.compress import dialogs
from neurodraw.gui.compress.models import kept_path
from neurodraw.gui.compress.race_form import RaceForm
from neurodraw.gui.compress.workspace import CompressWorkspace

WAIT = 60_000
LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def workspace(qtbot, document, publisher):
    workspace = CompressWorkspace(document)
    qtbot.addWidget(workspace, before_close_func=CompressWorkspace.shut_down)
    workspace.resize(1280, 640)
    workspace.show()
    return workspace


@pytest.fixture
def briefly(monkeypatch):
    monkeypatch.setattr(RaceForm, "plan", api.Plan(bits=24, seconds=0.1))


@pytest.fixture
def picture(tmp_path):
    path = tmp_path / ("&lt;cup.png" if sys.platform == "win32" else "<b>cup.png")  # Both pass for markup.
    api.write_image(api.read_image(sample_photos().pictures[0])[:90, :120], path)
    return path


def settle(qtbot, workspace):
    qtbot.waitUntil(lambda: not workspace.busy and not workspace.pictures.working, timeout=WAIT)


def pick(qtbot, workspace, menu, text):
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text() == text).trigger()
    settle(qtbot, workspace)


def rows_of(table):
    cells = [
        [table.item(r, c).text().strip() for c in range(table.columnCount())] for r in range(table.rowCount())
    ]
    return [(row[0], row[1:]) for row in cells]


def choose_set(workspace, name):
    choice = workspace.form.images.choice
    choice.activated.emit(choice.findText(name))
    return workspace.form.images


def test_a_race_from_the_button_to_files_and_the_canvas(
    qtbot, workspace, briefly, picture, tmp_path, monkeypatch
):
    qtbot.mouseClick(workspace.race_button, LEFT)
    assert workspace.busy and workspace.race_button.text() == "Stop"
    settle(qtbot, workspace)
    best, _, cd = workspace.standings.lanes
    assert dict(rows_of(workspace.table))["CD-1 + Adam"][:4] == [f"{each.mse:.0f}" for each in cd.results]
    assert list(workspace.curves.plots[1].curves["best"].yData) == [point[2] for point in best.curve]
    assert "Codebooks" in workspace.status.text()

    pictures, models = workspace.pictures, workspace.models
    models.choice.setCurrentText("CD-1 + Adam")
    settle(qtbot, workspace)
    expected = api.decode(cd.model, api.encode(cd.model, workspace.standings.test_images[0]))
    assert (pictures.decoded.picture.image[..., :3] == expected).all()
    assert (workspace.filters.pane.picture.image[..., 3] > 0).sum() == 24 * 16

    pictures.difference.view.setRange(xRange=(100, 140), yRange=(100, 130))
    pictures.difference.view.sigRangeChangedManually.emit([True, True])
    ranges = [pane.view.viewRange() for pane in pictures.panes]
    assert np.allclose(ranges, ranges[2], atol=1) and np.ptp(ranges[0][0]) < 80

    answers = iter([picture, tmp_path / "c", tmp_path / "c", tmp_path / "d.png", tmp_path / "m", picture])
    for name in ("choose_file", "choose_target"):
        monkeypatch.setattr(dialogs, name, lambda *_: next(answers))
    for text in ("Compress an image…", "Decompress a code file…", "Save the model…", "Try a picture…"):
        pick(qtbot, workspace, models.menu, text)
    decoded = api.decode(api.load_model(tmp_path / "m"), (tmp_path / "c").read_bytes())
    assert (api.read_image(tmp_path / "d.png") == decoded).all()
    qtbot.waitUntil(lambda: np.shape(pictures.decoded.picture.image) == (90, 120, 4), timeout=WAIT)

    with qtbot.waitSignal(workspace.open_requested) as opened:
        pick(qtbot, workspace, models.machines, "Annealing")
    assert len(opened.args[0].network.synapses) == 2 * 48 * 24

    workspace.form.images.use_path(tmp_path / "missing")
    qtbot.mouseClick(workspace.race_button, LEFT)
    settle(qtbot, workspace)
    assert "Cannot read" in workspace.banner.text and models.model is cd.model


@pytest.mark.parametrize("ending", ["toggle", "shut_down"])
def test_a_race_cut_short_keeps_its_models(qtbot, document, workspace, picture, ending):
    workspace.form.images.use_path(picture)
    workspace.form.seconds.setValue(1000)
    workspace.form.methods["best"].setChecked(False)
    workspace.start()
    qtbot.waitUntil(lambda: workspace.models.model is not None, timeout=WAIT)
    getattr(workspace, ending)()
    settle(qtbot, workspace)
    jobs.stop_all()
    assert api.load_model(kept_path("cd")).checksum == workspace.models.raced["cd"].checksum

    later = CompressWorkspace(document)
    qtbot.addWidget(later)
    pick(qtbot, later, later.models.menu, "Open the last race's models")
    assert later.models.model.checksum == workspace.models.raced["anneal-classic"].checksum


def test_a_race_needs_a_method_and_its_images(qtbot, workspace):
    for box in workspace.form.methods.values():
        box.setChecked(False)
    workspace.start()
    settle(qtbot, workspace)
    assert "at least one" in workspace.banner.text
    choose_set(workspace, "STL-10")
    workspace.start()
    settle(qtbot, workspace)
    assert "Download STL-10 first" in workspace.banner.text and workspace.form.bits.value() == 12


def test_a_downloaded_set_races_beside_the_paper(qtbot, workspace, briefly):
    box = choose_set(workspace, "CIFAR-10")
    qtbot.mouseClick(box.download_button, LEFT)
    settle(qtbot, workspace)
    archive = ARCHIVES["CIFAR-10"]
    assert {path.name for path in archive.folder.parent.rglob("*.*")} == set(archive.files)
    assert not box.download_button.isVisible() and box.progress.value() == 1000

    workspace.form.methods["best"].setChecked(False)
    workspace.start()
    settle(qtbot, workspace)
    papers = [cells[:4] for title, cells in rows_of(workspace.table) if title == "in the paper"]
    assert papers == [["1160", "791", "653", "585"], ["4963", "2195", "2195", "2194"]]


@pytest.mark.parametrize(
    ("name", "fault", "reason"),
    [
        ("CIFAR-10", {"body": b"changed", "length": 7}, "checksum does not match"),
        ("CIFAR-10", {"body": b"cut short"}, "checksum does not match"),
        ("CIFAR-10", {"status": 404, "body": b"", "length": 0}, "Not Found"),
        ("STL-10", {}, "lacks test_X.bin"),
    ],
)
def test_a_bad_download_leaves_nothing(qtbot, workspace, publisher, name, fault, reason):
    vars(publisher).update(fault)
    box = choose_set(workspace, name)
    qtbot.mouseClick(box.download_button, LEFT)
    settle(qtbot, workspace)
    assert reason in workspace.banner.text and box.download_button.text().startswith("Download")
    assert not list(ARCHIVES[name].folder.iterdir())


def test_a_download_shows_progress_and_can_be_cancelled(qtbot, workspace, publisher):
    publisher.length *= 2
    publisher.may_end.clear()
    box = choose_set(workspace, "CIFAR-10")
    qtbot.mouseClick(box.download_button, LEFT)
    qtbot.waitUntil(lambda: box.progress.value() == 500, timeout=WAIT)
    qtbot.mouseClick(box.download_button, LEFT)
    assert not workspace.busy
    publisher.may_end.set()
    jobs.stop_all()
    assert not list(ARCHIVES["CIFAR-10"].folder.iterdir())


def test_the_download_command_prints_the_folder(command, publisher):
    code, out, _ = command("compress", "download", "cifar-10")
    assert code == 0 and len(api.open_images(out.strip()).pictures) == 20


def test_the_picture_fills_its_pane_at_any_size_of_window(qtbot, workspace):
    pane = workspace.pictures.original
    for size in ((1920, 1000), (1001, 900), (1500, 600)):
        workspace.resize(*size)
        qtbot.wait(20)
        seen, whole = pane.view.viewRect(), pane.picture.boundingRect()
        assert min(seen.width() / whole.width(), seen.height() / whole.height()) == pytest.approx(1, abs=0.01)
