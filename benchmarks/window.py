"""How the window feels: start-up, frame rates and the waits of everyday edits.

    python benchmarks/window.py [start] [frames] [waits] [judging]

It needs a display, or QT_QPA_PLATFORM=offscreen. The user's settings and recovery files are left alone.
window_training.py measures the window during a run.
"""

import math
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from PySide6.QtCore import QEventLoop, QPoint, QSettings, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from neurodraw.core.network import templates
from neurodraw.core.preparation import prepare_project
from neurodraw.core.project import Project, save
from neurodraw.core.tasks.model import TableTask
from neurodraw.core.training.starts import initialize
from neurodraw.gui import jobs, recovery
from neurodraw.gui.application import open_first_window
from neurodraw.gui.document import Selection

FRAMES = 120
FIRST_PAINT = """
import os
from neurodraw.gui.canvas.view import View
from neurodraw.cli.main import main
paint = View.paintEvent
View.paintEvent = lambda *arguments: (paint(*arguments), os._exit(0))
main([])
"""


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def spin(until):
    """A real event loop, which gives the interpreter to the workers while it waits."""
    loop, timer = QEventLoop(), QTimer(interval=1)
    timer.timeout.connect(lambda: until() and loop.quit())
    timer.start()
    loop.exec()


def show(window, project):
    window.document.open_project(project)
    spin(lambda: window.design.canvas.settled and not jobs.any_working())


def weighted(sizes):
    return Project(initialize(templates.layered(sizes, "tanh"), 0))


def start(window, folder):
    environment = os.environ | {"XDG_CONFIG_HOME": str(folder), "XDG_STATE_HOME": str(folder)}
    command = [sys.executable, "-c", FIRST_PAINT]
    times = [seconds(lambda: subprocess.run(command, env=environment, check=True)) for _ in range(5)]
    print(f"From the command to the first picture: {median(times):.2f} s")


def frames(window, folder):
    print("\n| synapses | drag, frames/s | pan, frames/s | longest frame, ms | full redraw, ms |")
    print("|---|---|---|---|---|")
    canvas, handle = window.design.canvas, window.windowHandle()
    for sizes in ("4-12-12-1", "20-90-90-2", "784-75-75-10"):
        show(window, weighted(sizes))
        rates, longest = [], 0.0
        for button in (Qt.LeftButton, Qt.MiddleButton):
            layer = window.document.report.layers[1]
            centre = canvas.camera.to_canvas(canvas.scene.geometry.centre(layer[len(layer) // 2]))
            origin = canvas.mapTo(window, centre.toPoint())
            QTest.mousePress(handle, button, Qt.NoModifier, origin)
            times = []
            for frame in range(FRAMES):
                point = origin + QPoint(round(60 * math.sin(frame / 6)), round(40 * math.cos(frame / 6)))
                began = time.perf_counter()
                QTest.mouseMove(handle, point, 0)
                QApplication.processEvents()
                times.append(time.perf_counter() - began)
            QTest.mouseRelease(handle, button, Qt.NoModifier, point)
            window.document.select(Selection())  # A lit subnetwork is quicker to draw than the whole.
            spin(lambda: canvas.settled)
            rates.append(FRAMES / sum(times))
            longest = max(longest, *times)
        redraw = seconds(lambda: (canvas.fit(), spin(lambda: canvas.settled)))
        count = len(window.document.network.synapses)
        print(f"| {count:,} | {rates[0]:.0f} | {rates[1]:.0f} | {1e3 * longest:.0f} | {1e3 * redraw:.0f} |")


def waits(window, folder):
    canvas, path = window.design.canvas, folder / "net.json"
    commands = canvas.commands
    steps = {
        "open": lambda: window.files.open(path),
        "move": lambda: commands.move(["h1"], (30, 30)),
        "layout": commands.tidy,
        "select all": commands.select_all,
        "copy": commands.copy,
        "paste": commands.paste,
        "undo": window.document.undo,
        "save": window.files.save,
    }
    print(f"\n| ms | {' | '.join(steps)} |\n|---|{'---|' * len(steps)}")
    for sizes in ("2-8-8-1", "10-25-25-1", "20-90-90-2", "784-75-75-10", [1] * 10_000):
        project = weighted(sizes)
        save(project, path)
        show(window, Project())
        times = []
        for step in steps.values():
            times.append(seconds(lambda step=step: (step(), QApplication.processEvents())))
            spin(lambda: canvas.settled and not jobs.any_working())
        size = f"{len(project.network.neurons):,} neurons, {len(project.network.synapses):,} synapses"
        print(f"| {size} | {' | '.join(f'{1e3 * each:.0f}' for each in times)} |")


def table_project(path, inputs, hidden, classes):
    """100,000 rows. The weights are random, which changes no view's work."""
    features = np.random.default_rng(0).normal(size=(100_000, inputs))
    target = np.tanh(features[:, 0] * features[:, 1]) + features[:, 2]
    target = np.digitize(target, [-0.5, 0.5]) if classes else target
    header = ",".join([*(f"c{index}" for index in range(inputs)), "y"])
    np.savetxt(path, np.column_stack([features, target]), "%.4g", ",", header=header, comments="")
    network = templates.layered([inputs, *hidden, 3 if classes else 1], "tanh")
    ready = prepare_project(Project(network, TableTask(str(path), classify=classes)))
    return ready.trained(initialize(ready.project.network, 0))


def judging(window, folder):
    """Each figure is wall time, then in brackets what it would be by this process's CPU time."""
    print("\n| network | What if, ms | Scores, ms | Misses, ms | Importance, ms | drag, frames/s |")
    print("|---|---|---|---|---|---|")
    design = window.design
    plots, pane = design.plots, design.teaching.what_if

    def timed(act, done):
        began = time.perf_counter(), time.process_time()
        act()
        spin(done)
        window.repaint()
        return np.subtract((time.perf_counter(), time.process_time()), began)

    def drag():
        view = pane.profiler.cells[0].view
        QTest.mousePress(view, Qt.LeftButton, pos=QPoint(10, 40))
        for frame in range(FRAMES):
            QTest.mouseMove(view, QPoint(10 + frame % 50, 40))
            QApplication.processEvents()
        QTest.mouseRelease(view, Qt.LeftButton, pos=QPoint(10, 40))

    for number, shape in enumerate([(8, [12], False), (50, [32, 32], False), (50, [32, 32], True)]):
        project = table_project(folder / f"{number}.csv", *shape)
        window.document.open_project(project)
        # These two come forward together, as soon as the table has been read.
        spin(lambda: not design.session.preview.loading)
        times = [timed(lambda: None, lambda: design.case.what_if)]
        times.append(times[0] + timed(lambda: None, lambda: plots.scores.is_ready))
        for tab in (1, 2):
            times.append(timed(partial(plots.fit.tabs.setCurrentIndex, tab), lambda: plots.fit.view.is_ready))
        plots.fit.tabs.setCurrentIndex(0)
        spin(lambda: design.canvas.settled and not jobs.any_working())
        figures = [1e3 * each for each in times] + [FRAMES / timed(drag, lambda: True)]
        sizes = "-".join(str(len(layer)) for layer in window.document.report.layers)
        print(f"| {sizes} | {' | '.join(f'{wall:.0f} ({cpu:.0f})' for wall, cpu in figures)} |", flush=True)


def main():
    parts = {part.__name__: part for part in (start, frames, waits, judging)}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        QSettings.setPath(QSettings.IniFormat, QSettings.UserScope, name)
        recovery.folder = lambda: folder / "recovery"
        window = open_first_window(QApplication([]))
        ready = time.perf_counter() + 0.5
        spin(lambda: time.perf_counter() > ready and not jobs.any_working())
        for part in sys.argv[1:] or parts:
            parts[part](window, folder)
        window.dispose()
        jobs.stop_all()


if __name__ == "__main__":
    main()
