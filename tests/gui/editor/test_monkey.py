"""Seeded random actions while training runs. For a long run: MONKEY_ACTIONS=10000 MONKEY_SEED=1 pytest …"""

import os
import random
from collections import Counter
from functools import partial
from itertools import cycle

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QApplication,
    QComboBox,
    QLineEdit,
    QMessageBox,
    QPushButton,
    QSlider,
    QTabBar,
    QWidget,
)
from shiboken6 import isValid

from neurodraw.core.homework.marking import Marking
from neurodraw.core.project import load
from neurodraw.gui import jobs
from neurodraw.gui.help.menu import PAGES
from neurodraw.gui.help.viewer import ManualWindow, show_manual
from neurodraw.gui.homework.marks import MarksDialog
from neurodraw.gui.menus.homework import exercises
from neurodraw.gui.teaching.lessons import examples, lessons, wirings
from neurodraw.gui.theme import theme
from neurodraw.gui.window import COMPRESS, DESIGN, SEARCH
from neurodraw.resources import ROOT

ACTIONS = int(os.environ.get("MONKEY_ACTIONS", 80))
SEED = int(os.environ.get("MONKEY_SEED", 0))
KEYS = ["Left", "Right", "Up", "Down", "Shift+Right", "Shift+Down", "Ctrl+Left", "PgUp", "PgDown"]
KEYS += ["Return", "Esc", "Tab", "Ctrl+Z", "Ctrl+Z", "Ctrl+Y"]
TEXTS = ["", "0", "3", "-1", "0,5", "1e30", "nan", "x^2", "sin(x)*y", "1/x", "2-3-1", "<b>{0}</b>", "9**9**9"]
BUTTONS = [Qt.LeftButton] * 6 + [Qt.RightButton, Qt.MiddleButton]
TABLES = {
    "dated.csv": "day;shop;sold;price\n"
    + "".join(f"2024-01-{day:02};{'ab'[day % 2]};{day * 7 % 11 or ''};{day},5\n" for day in range(1, 29)),
    "odd.csv": "<b>a</b>,{0},,y\n1,&x,,2\n2,&x,,2\n3,1e999,,2\n",
}
LONG_RUN = 1000
"""So many actions go on every trip."""
VIEWS = {"TableDialog", "ScoresView", "WhatIfView", "DesignsView", "ShrinkDialog", "Stepper", "Pad"}
VIEWS |= {"GoalCard", "ExerciseDialog", "MarksDialog", "ManualWindow", "presenting"}


def is_ours(widget):
    return type(widget).__module__.startswith("neurodraw")


def wait(condition, seconds=20):
    for _ in range(50 * seconds):
        if condition():
            return
        QTest.qWait(20)


class Monkey:
    def __init__(self, hand, folder):
        self.hand, self.window, self.random = hand, hand.window, random.Random(SEED)
        self.folder, self.seen = folder, Counter()
        self.away, self.stay = None, 0
        """The widget that a trip has led to, and for how many more actions."""
        trips = [self.search_or_compress, self.table, self.judge, self.design, self.shrink, self.lesson]
        trips += [self.digits, self.exercise, self.marks, self.manual, self.present, self.judge]
        self.trips = cycle(trips[SEED % len(trips) :] + trips[: SEED % len(trips)])
        self.moves = [self.drag] * 4 + [self.click, self.wire, self.key, self.menu, self.control] * 3
        self.moves += [self.scroll, self.keep_training, self.keep_training, self.rare, self.poke]
        self.moves += [self.set_out] * 2

    def act(self):
        if self.deal_with_dialog():
            return
        if self.stay and self.away and isValid(self.away) and self.away.isVisible():
            self.stay -= 1
            self.fiddle(self.away)
            QTest.qWait(10)
        elif self.away:
            self.come_back()
        else:
            self.window.activateWindow()
            self.random.choice(self.moves)()
            self.look_around(self.window)

    def look_around(self, within):
        widgets = [within, *within.findChildren(QWidget)]
        self.seen.update({type(w).__name__ for w in widgets if is_ours(w) and w.isVisible()})
        self.seen.update(["actions"] + ["presenting"] * theme.presenting)

    def fiddle(self, within):
        self.look_around(within)
        self.random.choice([self.control, self.control, self.poke])(within)

    def poke(self, within=None):
        """A click or a drag in a plot, a list or any other view beside the canvas."""
        widgets = [w for w in (within or self.window.draw).findChildren(QWidget) if w.isVisible()]
        views = [w.viewport() for w in widgets if isinstance(w, QAbstractScrollArea)]
        views += [w for w in widgets if is_ours(w) and "mousePressEvent" in vars(type(w))]
        if views := [w for w in views if w is not self.hand.canvas and not w.size().isEmpty()]:
            view, pick = self.random.choice(views), self.random
            start, end = (QPoint(pick.randrange(view.width()), pick.randrange(view.height())) for _ in "ab")
            if pick.random() < 0.4:
                pick.choice([QTest.mouseClick, QTest.mouseDClick])(view, Qt.LeftButton, pos=start)
            else:
                for event, point in ((QTest.mousePress, start), (None, end), (QTest.mouseRelease, end)):
                    if isValid(view):
                        event(view, Qt.LeftButton, pos=point) if event else QTest.mouseMove(view, point)

    def place(self):
        canvas, pick = self.hand.canvas, self.random
        network = self.window.document.committed.network
        if network.synapses and pick.random() < 0.25:
            return pick.choice(network.synapses).ends
        if network.neurons and pick.random() < 0.6:
            return pick.choice(network.neurons).id
        return canvas.camera.to_drawing(
            QPointF(pick.randrange(canvas.width()), pick.randrange(canvas.height()))
        )

    def places(self, count):
        """On the canvas: beyond it lie the menus that close the window."""
        canvas, found = self.hand.canvas, [self.place() for _ in range(count)]
        if all(canvas.rect().contains(canvas.mapFrom(self.window, self.hand.at(place))) for place in found):
            return found
        canvas.fit()
        return None

    def click(self):
        if places := self.places(1):
            if self.random.random() < 0.2:
                self.hand.double_click(*places)
            else:
                self.hand.click(
                    *places,
                    self.random.choice(BUTTONS),
                    self.random.choice([Qt.NoModifier, Qt.ShiftModifier]),
                )

    def drag(self):
        if places := self.places(2):
            meanwhile = self.random.choice([None, None, None, self.key, self.menu])
            self.hand.drag(*places, self.random.choice(BUTTONS), meanwhile)

    def wire(self):
        self.hand.canvas.set_tool("wire")
        self.drag()
        self.hand.canvas.set_tool("select")

    def scroll(self):
        point, turn = QPointF(99, 99), QPoint(0, self.random.randint(-900, 900))
        event = QWheelEvent(point, point, QPoint(), turn, Qt.NoButton, Qt.NoModifier, Qt.NoScrollPhase, False)
        QApplication.sendEvent(self.hand.canvas, event)

    def key(self):
        self.hand.canvas.setFocus()
        self.hand.press(self.random.choice(KEYS))

    def menu(self):
        self.random.choice(self.random.choice(self.window.menus.of_design).actions()).trigger()

    def control(self, within=None):
        kinds = QAbstractButton | QLineEdit | QComboBox | QSlider | QTabBar
        widgets = (within or self.window.draw).findChildren(QWidget)
        usable = [w for w in widgets if isinstance(w, kinds) and w.isVisible() and w.isEnabled()]
        usable = [w for w in usable if w is not self.cluster_field]
        match self.random.choice(usable or [None]):
            case QLineEdit() as field:
                field.setFocus()
                field.selectAll()
                QTest.keyClicks(field, self.random.choice(TEXTS))
                QTest.keyClick(field, Qt.Key_Return)
            case QComboBox() | QSlider() | QTabBar() as chooser:
                back, on = (
                    (Qt.Key_Left, Qt.Key_Right) if isinstance(chooser, QTabBar) else (Qt.Key_Up, Qt.Key_Down)
                )
                QTest.keyClick(chooser, self.random.choice([back, on]))
            case QAbstractButton() as button:
                button.click()

    def keep_training(self):
        """Random edits soon break a network for good, so now and then start from a sound one."""
        session = self.window.draw.session
        if (session.obstacle and self.random.random() < 0.4) or len(
            self.window.document.network.neurons
        ) > 60:
            self.window.files.open(self.random.choice(examples() + wirings() + lessons())[1], as_copy=True)
        session.train()
        QTest.qWait(40)

    @property
    def cluster_field(self):
        """Off limits: a search would connect to whatever is typed there."""
        search = self.window.workspaces.get(SEARCH)
        return search and search.form.fields["scheduler"]

    def set_out(self):
        self.away, self.stay = next(self.trips)(), self.random.randint(10, 40)

    def come_back(self):
        """What it started in another workspace goes on beside the training."""
        if isValid(self.away) and self.away.isWindow():
            self.away.close()
        for other in self.window.opened[1:]:
            other.dispose()
        self.away, self.stay = None, 0
        self.window.show_workspace(DESIGN)

    def open_trained(self, *paths):
        self.window.files.open(self.random.choice(paths), as_copy=True)
        session = self.window.draw.session
        session.step()
        wait(lambda: session.progress or not session.busy)
        session.stop()

    def search_or_compress(self):
        self.window.show_workspace(index := self.random.choice([SEARCH, COMPRESS]))
        return self.window.workspaces[index]

    def table(self):
        """Its preview runs an event loop of its own."""
        name, text = self.random.choice(list(TABLES.items()))
        (self.folder / name).write_text(text)
        path = self.random.choice([self.folder / name, ROOT / "examples" / "houses.csv"])
        self.window.take_file(path, dropped=self.random.random() < 0.5)
        self.keep_training()

    def judge(self):
        if self.window.draw.session.obstacle or self.random.random() < 0.7:
            self.open_trained(ROOT / "examples" / "iris.json")
        self.window.draw.session.stop()
        self.window.draw.teaching.show_view(self.window.draw.teaching.what_if)
        return self.random.choice([self.window.draw.plots] * 2 + [self.window.draw.teaching])

    def design(self):
        self.window.show_workspace(SEARCH)
        search = self.window.workspaces[SEARCH]
        search.stop()
        wait(lambda: not search.busy)
        search.form.fields["design_seconds"].setValue(1)
        search.design()
        wait(lambda: search.standings or not search.busy)
        return search

    def shrink(self):
        self.open_trained(*(path for _, path in wirings()))
        self.window.shrink()

    def lesson(self):
        self.window.files.open(self.random.choice(lessons())[1], as_copy=True)
        self.window.draw.teaching.show_view(self.window.draw.teaching.stepper)
        return self.window.draw.teaching

    def digits(self):
        self.open_trained(
            *(ROOT / "examples" / f"{name}.json" for name in ("digits", "digits", "autoencoder"))
        )
        return self.window.draw.plots

    def exercise(self):
        self.window.files.open(self.random.choice(exercises())[1], as_copy=True)
        wait(lambda: not self.window.draw.goal.busy)
        self.window.menus.homework.make_exercise()

    def marks(self):
        begin = partial(Marking, self.random.choice(exercises())[1], self.folder)
        self.window.files.save_to(self.folder / "hand-in.json")
        dialog = MarksDialog(begin, self.folder, self.window.menus.homework._open_beside, self.window)
        dialog.show()
        return dialog

    def manual(self):
        show_manual(self.random.choice(list(PAGES)), self.window)
        return ManualWindow.opened

    def present(self):
        self.window.menus.present.trigger()
        return self.window.draw

    def rare(self):
        menus = self.window.menus
        if self.random.random() < 0.1:
            self.random.choice([menus.dark, menus.present, menus.side]).trigger()

    def deal_with_dialog(self):
        dialog = QApplication.activePopupWidget() or QApplication.activeModalWidget()
        if isinstance(dialog, QMessageBox):
            (dialog.button(QMessageBox.Discard) or dialog.escapeButton()).click()
        elif dialog and is_ours(dialog) and self.random.random() < 0.9:
            self.fiddle(dialog)
        elif dialog:
            buttons = dialog.findChildren(QPushButton) if is_ours(dialog) else []
            defaults = [button for button in buttons if button.isDefault() and button.isEnabled()]
            defaults[0].click() if defaults and self.random.random() < 0.7 else dialog.close()
        return dialog is not None


@pytest.mark.timeout(240 + ACTIONS // 5)
def test_a_monkey_breaks_nothing(window, hand, tmp_path, monkeypatch):
    unexpected = []
    monkeypatch.setattr(jobs.traceback, "print_exception", unexpected.append)
    monkeypatch.setattr("neurodraw.gui.compress.source.download", lambda archive: None)
    for module in ("neurodraw.core.compression.download", "neurodraw.gui.compress.models"):
        monkeypatch.setattr(f"{module}.user_data_path", lambda *_, **__: tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    monkey, trained = Monkey(hand, tmp_path), []
    window.draw.session.progressed.connect(lambda: trained.append(window.document.live))
    # For dialogs that run an event loop of their own. A timer waits for its slot, so each depth needs one.
    timers = [QTimer(window, interval=interval) for interval in (20, 90, 200)]
    for timer in timers:
        timer.timeout.connect(lambda: QApplication.activeModalWidget() and monkey.deal_with_dialog())
        timer.start()
    window.draw.session.step()
    while not any(trained):
        QTest.qWait(10)
    try:
        monkey.set_out()
        for done in range(1, ACTIONS + 1):
            monkey.act()
            QTest.qWait(1)
            if done % 80 == 0:
                assert window.files.save_to(tmp_path / "net.json"), window.banner.text
                saved = window.document.committed
                assert load(tmp_path / "net.json") == replace(saved, calibration=saved.current_calibration)
    finally:
        for timer in timers:
            timer.stop()
        print(dict(monkey.seen))
        if theme.dark or theme.scale > 1:
            theme.apply(dark=False, presenting=False)
    if unexpected:
        raise unexpected[0]
    assert ACTIONS < LONG_RUN or not VIEWS - set(monkey.seen)
