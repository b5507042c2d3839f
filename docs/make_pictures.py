"""Take the manual's pictures from the real window, with no display: python docs/make_pictures.py [SCENE…]"""

import os
import sys
import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps
from PySide6.QtCore import QEventLoop, QSettings, QTimer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QWidget

import neurodraw.core as nd
from neurodraw.core.homework.marking import Marking
from neurodraw.core.plot_data.probe import held_out_lines
from neurodraw.gui import jobs, language
from neurodraw.gui.document import Selection
from neurodraw.gui.help.pages import MANUAL
from neurodraw.gui.homework.marks import MarksDialog
from neurodraw.gui.homework.setting import ExerciseDialog
from neurodraw.gui.tables.dialog import TableDialog
from neurodraw.gui.theme import theme
from neurodraw.gui.training.playback import ANIMATED, INSTANT
from neurodraw.gui.training.session import State
from neurodraw.gui.training.settings import change_settings
from neurodraw.gui.window import COMPRESS, SEARCH, MainWindow
from neurodraw.resources import ROOT

GIF_SIZE, GIF_FRAMES, GIF_LIMIT = (960, 540), 44, 1_500_000
DULL_EPOCHS = 15
HOUSES = ROOT / "examples" / "houses.csv"
NOTES = {
    "en": "Fit this curve with as few neurons as you can.",
    "ru": "Приблизьте эту кривую как можно меньшим числом нейронов.",
}


def wait(milliseconds: int = 400) -> None:
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def finish() -> None:
    wait()
    while jobs.any_working():
        wait()
    wait(1000)


def photograph(widget: QWidget) -> Image.Image:
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
    return Image.frombytes("RGBX", (image.width(), image.height()), bytes(image.constBits())).convert("RGB")


def keep(widget: QWidget, name: str, box: tuple[int, int, int, int] | None = None) -> None:
    """With an edge, to stand out on a white page, and in 256 colours, which takes a third of the bytes."""
    finish()
    picture = ImageOps.expand(photograph(widget).crop(box), 1, theme.colours.muted)
    folder = MANUAL / ("" if language.current() == "en" else language.current()) / "images"
    folder.mkdir(exist_ok=True)
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2).save(folder / f"{name}.png", optimize=True)


def train(window: MainWindow) -> None:
    window.document.select(Selection())
    window.draw.session.set_speed(INSTANT)
    window.draw.session.train()
    finish()


def add_hidden(window: MainWindow, place: tuple[float, float]) -> None:
    """Between x and y."""
    commands = window.draw.canvas.commands
    commands.place("hidden", place, fed_by=[commands.network.inputs[0].id])
    commands.join(commands.selection.neurons, [commands.network.outputs[0].id])


def join_input_to_output(window: MainWindow) -> None:
    commands = window.draw.canvas.commands
    commands.join([commands.network.inputs[0].id], [commands.network.outputs[0].id])


def first_network(window: MainWindow) -> None:
    window.document.open_project(nd.Project(task=nd.FormulaTask("x^2", window.document.project.task.domain)))
    window.draw.canvas.commands.place("input", (0, 0))
    window.draw.canvas.commands.place("output", (400, 0))
    join_input_to_output(window)
    window.draw.canvas.fit()
    train(window)
    keep(window, "first-line", (257, 80, 1280, 366))
    for height in (-80, 80):
        add_hidden(window, (200, height))
    window.draw.canvas.fit()
    train(window)
    keep(window, "first-curve", (257, 80, 1280, 696))


def write_houses() -> None:
    """The walk-through's made-up table, in which the door's number says nothing."""
    rng = np.random.default_rng(0)
    area, age, distance, door = rng.uniform([30, 0, 0, 1], [200, 80, 25, 99], (400, 4)).T.round()
    price = area * (1.5 + 3 * np.exp(-distance / 7)) - 90 * np.tanh(age / 25) + rng.normal(120, 12, 400)
    rows, header = np.column_stack([area, age, distance, door, price]), "area,age,distance,door,price"
    np.savetxt(HOUSES, rows, "%.0f", ",", header=header, comments="")


def first_table(window: MainWindow) -> None:
    write_houses()
    task = nd.TableTask(str(HOUSES), outputs=("price",))
    dialog = TableDialog(task, window, partial(held_out_lines, nd.Project()))
    dialog.resize(900, 440)
    dialog.show()
    keep(dialog, "table-columns")
    dialog.reject()
    window.document.open_project(nd.Project(nd.layered("4-4-1"), task))
    window.design_network()
    keep(window, "design")
    window.workspaces[SEARCH].designs.open_button.click()
    finish()
    for place, value in enumerate((80, 10, 5)):
        window.draw.case.set(place, value)
    keep(window, "table-judged", (257, 80, 1280, 696))


def first_homework(window: MainWindow) -> None:
    train(window)
    dialog = ExerciseDialog(window.document, window.banner, window)
    dialog.fields["error"].setText("0.001")
    dialog.fields["hidden"].setText("3")
    dialog.show()
    keep(dialog, "homework-goal")
    dialog.reject()
    solved = nd.Project(window.document.network, window.document.project.task, notes=NOTES)
    exercise = nd.for_students(nd.with_goal(solved, nd.Goal(error=0.001, hidden=3)))
    window.document.open_project(exercise)
    with tempfile.TemporaryDirectory() as folder:
        join_input_to_output(window)
        train(window)
        window.document.save(Path(folder, "line.json"))
        (left, level), (right, _) = (neuron.position for neuron in window.document.network.neurons)
        add_hidden(window, ((left + right) / 2, level - 90))
        train(window)
        window.document.save(Path(folder, "curve.json"))
        keep(window, "homework-met", (0, 80, 940, 404))
        marks = MarksDialog(partial(Marking, exercise, folder, None), Path(folder), print, window)
        marks.resize(720, 250)
        marks.show()
        keep(marks, "homework-marks")


def opening(window: MainWindow) -> None:
    train(window)
    keep(window, "window")


def editor(window: MainWindow) -> None:
    window.draw.canvas.commands.join(["h3"], ["h1"])
    problems = window.draw.problems
    problems.setCurrentRow(0)
    problems.itemClicked.emit(problems.item(0))
    wait()
    keep(window, "editor", (0, 80, 940, problems.mapTo(window, problems.rect().bottomLeft()).y()))


def step_through(window: MainWindow) -> None:
    window.document.open_project(nd.load(ROOT / "lessons" / "04-backpropagation.json"))
    wait()
    teaching = window.draw.teaching
    teaching.show_view(teaching.stepper)
    for _ in range(5):
        teaching.stepper.forward()
    keep(window, "step-through")


def film(window: MainWindow) -> None:
    window.document.open_project(nd.load(ROOT / "examples" / "spirals.json"))
    change_settings(window.document, method="adam", epochs=1500)  # One network, not the best of many.
    window.draw.teaching.fold_button.click()
    wait()
    window.draw.canvas.fit()
    finish()
    session, frames = window.draw.session, [photograph(window)]
    session.set_speed(replace(ANIMATED, growth=1.0))  # Skip no frame.
    session.progressed.connect(session.pause)
    session.train()
    while session.busy:
        wait(120)  # The canvas paints in slices, so each frame is held until it is whole.
        if session.state is State.PAUSED:
            session.train()
            if session.progress and session.progress.epoch >= DULL_EPOCHS:
                frames.append(photograph(window))
    wait()
    frames.append(photograph(window))
    picks = sorted({index * (len(frames) - 1) // (GIF_FRAMES - 1) for index in range(GIF_FRAMES)})
    frames = [frames[index].resize(GIF_SIZE, Image.Resampling.LANCZOS) for index in picks]
    # With one palette and no dithering, what stands still is stored once.
    palette = frames[-1].quantize(200, Image.Quantize.MAXCOVERAGE, kmeans=1)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations, path = [900, *[100] * (len(rest) - 1), 2500], MANUAL / "images" / "training.gif"
    first.save(path, save_all=True, append_images=rest, duration=durations, loop=0)
    assert path.stat().st_size < GIF_LIMIT


def search(window: MainWindow) -> None:
    window.show_workspace(SEARCH)
    form = window.workspaces[SEARCH].form
    form.choose_mode("every")
    form.fields["target"].setCurrentIndex(form.fields["target"].findData("polynomials"))
    form.fields["most_hidden"].setValue(3)
    window.workspaces[SEARCH].start_or_pause()
    keep(window, "search")


def compress(window: MainWindow) -> None:
    window.show_workspace(COMPRESS)
    window.workspaces[COMPRESS].start()
    keep(window, "compress")


Scene = Callable[[MainWindow], None]
TRANSLATED: tuple[Scene, ...] = (first_network, first_table, first_homework)
SCENES = {
    scene.__name__: scene for scene in (*TRANSLATED, opening, editor, step_through, film, search, compress)
}


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["XDG_STATE_HOME"] = os.environ["XDG_DATA_HOME"] = home
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, home)
        application = QApplication(["neurodraw", "-platform", "offscreen"])
        theme.apply(dark=False)
        for scene in [SCENES[name] for name in sys.argv[1:] or SCENES]:
            for code in language.LANGUAGES if scene in TRANSLATED else ["en"]:
                language.install(code)
                window = MainWindow()
                window.show()
                wait()
                scene(window)
                window.dispose()
                jobs.stop_all()
        application.quit()


if __name__ == "__main__":
    main()
