"""Take the manual's pictures from the real window, with no display: python docs/make_pictures.py"""

import os
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtCore import QEventLoop, QSettings, QTimer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from neurodraw.core.network import templates
from neurodraw.core.project import Project, load
from neurodraw.core.tasks.model import TableTask
from neurodraw.gui import jobs
from neurodraw.gui.teaching.lessons import lessons
from neurodraw.gui.theme import RESOURCES, theme
from neurodraw.gui.training.playback import ANIMATED, INSTANT
from neurodraw.gui.training.session import State
from neurodraw.gui.training.settings import change_settings
from neurodraw.gui.window import SEARCH, MainWindow

IMAGES = Path(__file__).parent / "manual" / "images"
GIF_SIZE, GIF_FRAMES, GIF_LIMIT = (960, 540), 44, 1_500_000
DULL_EPOCHS = 15


def wait(milliseconds: int = 250) -> None:
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def photograph(window: MainWindow) -> Image.Image:
    image = window.grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
    return Image.frombytes("RGBX", (image.width(), image.height()), bytes(image.constBits())).convert("RGB")


def show(window: MainWindow, path: Path) -> None:
    window.document.open_project(load(path))
    wait()


def finish(window: MainWindow) -> None:
    while window.design.session.busy:
        wait(50)
    wait()


def film(window: MainWindow) -> None:
    session, frames = window.design.session, [photograph(window)]
    session.set_speed(replace(ANIMATED, growth=1.0))  # Skip no frame.
    session.progressed.connect(session.pause)
    session.train()
    while session.busy:
        wait(120)  # The canvas paints in slices, so each frame is held until it is whole.
        if session.state is State.PAUSED:
            session.train()
            if session.progress and session.progress.epoch >= DULL_EPOCHS:
                frames.append(photograph(window))
    session.progressed.disconnect(session.pause)
    wait()
    frames.append(photograph(window))
    picks = sorted({index * (len(frames) - 1) // (GIF_FRAMES - 1) for index in range(GIF_FRAMES)})
    frames = [frames[index].resize(GIF_SIZE, Image.Resampling.LANCZOS) for index in picks]
    # With one palette and no dithering, what stands still is stored once.
    palette = frames[-1].quantize(200, Image.Quantize.MAXCOVERAGE, kmeans=1)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations = [900, *[100] * (len(rest) - 1), 2500]
    first.save(IMAGES / "training.gif", save_all=True, append_images=rest, duration=durations, loop=0)
    assert (IMAGES / "training.gif").stat().st_size < GIF_LIMIT


def photograph_all(window: MainWindow) -> None:
    design = window.design
    design.session.set_speed(INSTANT)
    design.session.train()
    finish(window)
    photograph(window).save(IMAGES / "window.png", optimize=True)

    show(window, next(path for _, path in lessons() if path.stem == "04-backpropagation"))
    design.teaching.show_view(design.teaching.stepper)
    for _ in range(5):
        design.teaching.stepper.forward()
    wait()
    photograph(window).save(IMAGES / "step-through.png", optimize=True)

    show(window, RESOURCES / "examples" / "spirals.json")
    change_settings(
        window.document, method="adam", epochs=1500
    )  # One network all along, not the best of many.
    design.teaching.fold_button.click()
    wait()
    design.canvas.fit()
    wait()
    film(window)


def photograph_design(window: MainWindow, folder: Path) -> None:
    """Of a made-up table, in which one column says nothing."""
    rng = np.random.default_rng(0)
    area, age, distance, door = rng.uniform([30, 0, 0, 1], [200, 80, 25, 99], (600, 4)).T
    price = area * (1.5 + 3 * np.exp(-distance / 7)) - 90 * np.tanh(age / 25) + rng.normal(120, 12, 600)
    rows, header = np.column_stack([area, age, distance, door, price]), "area,age,distance,door,price"
    np.savetxt(table := folder / "houses.csv", rows, "%.0f", ",", header=header, comments="")
    task = TableTask(str(table), outputs=("price",))
    window.document.open_project(Project(templates.layered("4-4-1"), task))
    window.design_network()
    while window.workspaces[SEARCH].busy:
        wait(50)
    wait(1000)
    photograph(window).save(IMAGES / "design.png", optimize=True)


def photograph_search(window: MainWindow) -> None:
    window.show_workspace(SEARCH)
    search = window.workspaces[SEARCH]
    search.form.choose_mode("every")
    search.form.fields["target"].setCurrentIndex(search.form.fields["target"].findData("polynomials"))
    search.form.fields["most_hidden"].setValue(3)
    search.start_or_pause()
    while search.busy:
        wait(50)
    wait()
    photograph(window).save(IMAGES / "search.png", optimize=True)


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        os.environ["XDG_STATE_HOME"] = os.environ["XDG_DATA_HOME"] = home
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, home)
        application = QApplication(["neurodraw", "-platform", "offscreen"])
        theme.apply(dark=False)
        window = MainWindow()
        window.show()
        photograph_all(window)
        photograph_search(window)
        photograph_design(window, Path(home))
        window.dispose()
        jobs.stop_all()
        application.quit()


if __name__ == "__main__":
    main()
