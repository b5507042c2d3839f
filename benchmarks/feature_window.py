"""The window's part of features.py: a real window, worked as a user would, but for the choosing of files."""

import math
import os
import sys
import time
from dataclasses import replace
from functools import cache, partial
from unittest.mock import patch

from feature_inputs import EXERCISE, EXPORTS, LONG_RUN, PICTURES
from PySide6.QtCore import QEventLoop, QPoint, QSettings, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox
from timing import Cost, cost_of, cost_of_process

import neurodraw.core as nd
from neurodraw.core.homework.marking import Marking
from neurodraw.gui import exporting, jobs, recovery
from neurodraw.gui.application import open_first_window
from neurodraw.gui.document import Selection
from neurodraw.gui.homework.marks import MarksDialog
from neurodraw.gui.panels import plots
from neurodraw.gui.tables.dialog import TableDialog
from neurodraw.gui.teaching.lessons import lessons
from neurodraw.gui.training.playback import INSTANT
from neurodraw.gui.training.settings import change_settings
from neurodraw.gui.window import COMPRESS, DESIGN
from neurodraw.resources import ROOT

FRAMES = 60
FIRST_PAINT = """
import os
from neurodraw.gui.canvas.view import View
from neurodraw.cli.main import main
paint = View.paintEvent
View.paintEvent = lambda *arguments: (paint(*arguments), os._exit(0))
main([])
"""


class User:
    def __init__(self, folder):
        QSettings.setPath(QSettings.IniFormat, QSettings.UserScope, str(folder))
        recovery.folder = lambda: folder / "recovery"
        self.application = QApplication([])
        self.window = open_first_window(self.application)
        self.window.showNormal()
        self.window.resize(1280, 720)
        self.draw, self.document = self.window.draw, self.window.document
        self.canvas, self.session, self.plots = self.draw.canvas, self.draw.session, self.draw.plots
        self.session.set_speed(INSTANT)
        warm = time.perf_counter() + 0.5
        self.wait(until=lambda: time.perf_counter() > warm)

    def wait(self, act=lambda: None, until=lambda: True):
        """In a real event loop, until nothing is left to do."""
        loop, timer = QEventLoop(), QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        clocks, stalls, acted = [], [], []

        def turn():
            clocks.append((time.perf_counter(), time.process_time()))
            if len(clocks) > 1:  # The lesser, so that other programs' turns on the processor do not count.
                stalls.append(min(now - then for now, then in zip(clocks[-1], clocks.pop(0), strict=True)))
            if isinstance(box := QApplication.activeModalWidget(), QMessageBox):  # Nobody is here to answer.
                print(f"The window says: {box.text()}", file=sys.stderr, flush=True)
                os._exit(1)
            if acted and until() and self.is_idle:
                loop.quit()

        def work():
            turn()
            timer.start()
            QTimer.singleShot(0, lambda: acted.append(act()))
            loop.exec()

        timer.timeout.connect(turn)
        cost = cost_of(work)
        timer.stop()
        return replace(cost, stall=max(stalls))

    @property
    def is_idle(self):
        drawn = self.canvas.settled or not self.canvas.isVisible()
        if not drawn or self.session.busy or jobs.any_working():
            return False
        return not any(job.running for job in self.window.findChildren(jobs.Job))

    def open(self, path):
        self.document.undo_stack.setClean()
        return self.wait(partial(self.window.files.open, path))

    def after(self, path, act, until=lambda: True):
        self.open(path)
        return self.wait(act, until)

    def read(self, path):
        dialog = TableDialog(nd.TableTask(str(path)), self.window)
        cost = self.wait(dialog.show, dialog.use_button.isEnabled)
        dialog.reject()
        return cost

    def edit(self, path, command):
        self.open(path)
        if command == "paste":
            self.wait(lambda: (self.canvas.commands.select_all(), self.canvas.commands.copy()))
        if command == "undo":
            self.wait(partial(self.canvas.commands.move, ["h1"], (30, 30)))
        return self.wait(getattr(self.document if command == "undo" else self.canvas.commands, command))

    def drag(self, widget, origin, button=Qt.LeftButton):
        """One frame of it."""
        handle, origin = self.window.windowHandle(), widget.mapTo(self.window, origin)

        def move(frame):
            point = origin + QPoint(round(20 * math.sin(frame / 6)), round(20 * math.cos(frame / 6)))
            QTest.mouseMove(handle, point, 0)
            QApplication.processEvents()

        QTest.mousePress(handle, button, Qt.NoModifier, origin)
        costs = [cost_of(partial(move, frame)) for frame in range(FRAMES)]
        QTest.mouseRelease(handle, button, Qt.NoModifier, origin)
        self.wait(partial(self.document.select, Selection()))
        return Cost(
            sum(cost.seconds for cost in costs) / FRAMES,
            sum(cost.cpu_seconds for cost in costs) / FRAMES,
            stall=max(min(cost.seconds, cost.cpu_seconds) for cost in costs),
        )

    def drag_on_canvas(self, path, button):
        self.open(path)
        centre = self.canvas.camera.to_canvas(self.canvas.scene.geometry.centre("h5"))
        return self.drag(self.canvas, centre.toPoint(), button)

    def drag_what_if(self, path):
        self.open(path)
        view = self.draw.teaching.what_if.profiler.cells[0].view
        return self.drag(view, view.rect().center())

    def draw_digit(self):
        self.after(ROOT / "examples/digits.json", self.session.train)
        pad = self.plots.fit.view
        return self.drag(pad, pad.area.center().toPoint())

    def train(self, path, view=plots.ERROR, **settings):
        self.open(path)
        self.wait(partial(change_settings, self.document, **settings))
        self.wait(partial(self.plots.tabs.setCurrentIndex, view))
        return self.wait(self.session.train)

    def view(self, path, title):
        self.open(path)
        tabs = self.plots.fit.tabs
        index = [tabs.tabText(index) for index in range(tabs.count())].index(title)
        cost = self.wait(partial(tabs.setCurrentIndex, index))
        tabs.setCurrentIndex(0)
        return cost

    def teach(self, path, name):
        teaching = self.draw.teaching
        cost = self.after(path, partial(teaching.show_view, getattr(teaching, name)))
        teaching.show_view(teaching.notes)
        return cost

    def export(self, path, suffix, folder, table=None):
        self.open(path)
        if table:
            table.touch()
        if suffix == "gif":
            self.wait(self.session.train)
        actions = exporting.export_actions(self.document, self.window, None, self.session)
        action = next(each for each in actions if (each.data() or "csv") == suffix)
        with (
            patch.object(exporting, "choose_output", return_value=folder / f"out.{suffix}"),
            patch.object(exporting, "choose_table_file", return_value=table),
        ):
            return self.wait(action.trigger)

    def mark(self, folder):
        dialog = MarksDialog(partial(Marking, EXERCISE, folder), folder, print, self.window)
        cost = self.wait(dialog.show, dialog.save_button.isEnabled)
        dialog.reject()
        return cost

    def code(self, model, action, source, target):
        self.window.show_workspace(COMPRESS)
        models = self.window.workspaces[COMPRESS].models
        self.wait(partial(models.open_models, [model]))
        cost = self.wait(partial(getattr(models, action), source, target))
        self.window.show_workspace(DESIGN)
        return cost


@cache
def user_in(folder):
    return User(folder)


def actions(given):
    user, out = user_in(given.folder.parent), given.folder / "out"
    coded = out.with_suffix(".code")

    def export(suffix):
        return user.export(given.drawing, suffix, given.folder)

    def score():
        given.unread(given.table)
        return user.open(given.trained)

    of_one_size = {
        "start, to the first picture": lambda: cost_of_process(sys.executable, "-c", FIRST_PAINT),
        "open the slowest lesson": lambda: max((user.open(p) for _, p in lessons()), key=lambda c: c.seconds),
        "draw a digit, one frame": user.draw_digit,
        "export the training as .gif": lambda: user.export(
            ROOT / "examples/circle.json", "gif", given.folder
        ),
    }
    return (of_one_size if given.times == 1 else {}) | {
        "open and check a drawing": lambda: user.open(given.drawing),
        "drag a neuron, one frame": lambda: user.drag_on_canvas(given.drawing, Qt.LeftButton),
        "pan, one frame": lambda: user.drag_on_canvas(given.drawing, Qt.MiddleButton),
        "tidy a drawing": lambda: user.edit(given.drawing, "tidy"),
        "select all": lambda: user.edit(given.drawing, "select_all"),
        "paste all": lambda: user.edit(given.drawing, "paste"),
        "undo": lambda: user.edit(given.drawing, "undo"),
        "save a drawing": lambda: user.after(
            given.drawing, partial(user.window.files.save_to, out.with_suffix(".json"))
        ),
        "show the formula": lambda: user.teach(given.trained, "formula"),
        "step through": lambda: user.teach(given.trained, "stepper"),
        "read the table": lambda: user.read(given.unread(given.table)),
        "read the table from .xlsx": lambda: user.read(given.unread(given.workbook)),
        "start training on the table": lambda: user.train(given.untrained, epochs=1),
        "start training on the categories": lambda: user.train(given.categories),
        "start training the large drawing": lambda: user.train(given.large),
        LONG_RUN: lambda: user.train(given.spirals),
        f"{LONG_RUN}, with the Surface open": lambda: user.train(given.spirals, plots.SURFACE),
        "open a network and score it": score,
        "show the misses": lambda: user.view(given.trained, "Misses"),
        "show the importance": lambda: user.view(given.trained, "Importance"),
        "drag in What if, one frame": lambda: user.drag_what_if(given.trained),
        "cross-validate": lambda: user.after(given.trained, user.plots.scores.cross_validation.button.click),
        "predict for the table": lambda: user.export(given.trained, "csv", given.folder, given.table),
        **{f"export .{suffix}": partial(export, suffix) for suffix in EXPORTS + PICTURES},
        "export the large drawing as .png": lambda: user.export(given.large, "png", given.folder),
        "import ONNX": lambda: user.after(given.spirals, partial(user.window.import_model, given.onnx)),
        "mark the hand-ins": lambda: user.mark(given.hand_ins),
        "encode the photograph": lambda: user.code(given.model, "encode_file", given.photograph, coded),
        "decode the photograph": lambda: user.code(
            given.model, "decode_file", given.code, out.with_suffix(".png")
        ),
    }
