"""Seeded random actions while training runs. For a long run: MONKEY_ACTIONS=10000 MONKEY_SEED=1 pytest …"""

import os
import random

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QSlider,
    QTabBar,
    QWidget,
)

from neurodraw.core.project import load
from neurodraw.gui import jobs
from neurodraw.gui.teaching.lessons import examples, lessons, wirings
from neurodraw.gui.theme import theme
from neurodraw.gui.window import COMPRESS, DESIGN, SEARCH

ACTIONS = int(os.environ.get("MONKEY_ACTIONS", 100))
SEED = int(os.environ.get("MONKEY_SEED", 0))
KEYS = ["Left", "Right", "Up", "Down", "Shift+Right", "Shift+Down", "Ctrl+Left", "PgUp", "PgDown"]
KEYS += ["Return", "Esc", "Tab", "Ctrl+Z", "Ctrl+Z", "Ctrl+Y"]
TEXTS = ["", "0", "3", "-1", "0,5", "1e30", "nan", "x^2", "sin(x)*y", "1/x", "2-3-1", "<b>{0}</b>", "9**9**9"]
BUTTONS = [Qt.LeftButton] * 6 + [Qt.RightButton, Qt.MiddleButton]


class Monkey:
    def __init__(self, hand):
        self.hand, self.window, self.random = hand, hand.window, random.Random(SEED)
        self.visited = set()
        self.moves = [self.drag] * 4 + [self.click, self.wire, self.key, self.menu, self.control] * 3
        self.moves += [self.scroll, self.keep_training, self.keep_training, self.rare, self.visit]

    def act(self):
        self.random.choice(self.moves)()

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
        widgets = (within or self.window.design).findChildren(QWidget)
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
        session = self.window.design.session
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

    def visit(self):
        """What it starts there goes on beside the training, until the next visit."""
        index = self.random.choice([SEARCH, COMPRESS])
        self.window.show_workspace(index)
        workspace = self.window.workspaces[index]
        for _ in range(4):
            if not self.deal_with_dialog():
                self.control(workspace)
            QTest.qWait(1)
        self.visited.add(index)
        self.window.show_workspace(DESIGN)

    def rare(self):
        menus = self.window.menus
        if self.random.random() < 0.1:
            self.random.choice([menus.dark, menus.present, menus.side]).trigger()

    def deal_with_dialog(self):
        dialog = QApplication.activePopupWidget() or QApplication.activeModalWidget()
        if isinstance(dialog, QMessageBox):
            (dialog.button(QMessageBox.Discard) or dialog.escapeButton()).click()
        elif dialog:
            for _ in range(0 if isinstance(dialog, QFileDialog) else 2):
                self.control(dialog)
            dialog.close()
        return dialog is not None


@pytest.mark.timeout(240 + ACTIONS // 5)
def test_a_monkey_breaks_nothing(window, hand, tmp_path, monkeypatch):
    unexpected = []
    monkeypatch.setattr(jobs.traceback, "print_exception", unexpected.append)
    monkeypatch.setattr("neurodraw.gui.compress.source.download", lambda archive: None)
    for module in ("neurodraw.core.compression.download", "neurodraw.gui.compress.models"):
        monkeypatch.setattr(f"{module}.user_data_path", lambda *_, **__: tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    monkey, trained = Monkey(hand), []
    window.design.session.progressed.connect(lambda: trained.append(window.document.live))
    # For dialogs that run an event loop of their own. A timer waits for its slot, so each depth needs one.
    timers = [QTimer(window, interval=interval) for interval in (20, 90, 200)]
    for timer in timers:
        timer.timeout.connect(lambda: QApplication.activeModalWidget() and monkey.deal_with_dialog())
        timer.start()
    window.design.session.step()
    while not any(trained):
        QTest.qWait(10)
    try:
        for done in range(1, ACTIONS + 1):
            if not monkey.deal_with_dialog():
                window.activateWindow()
                monkey.act()
            QTest.qWait(1)
            if done % 100 == 0:
                assert window.files.save_to(tmp_path / "net.json"), window.banner.text
                saved = window.document.committed
                assert load(tmp_path / "net.json") == replace(saved, calibration=saved.current_calibration)
    finally:
        for timer in timers:
            timer.stop()
        if theme.dark or theme.scale > 1:
            theme.apply(dark=False, presenting=False)
    if unexpected:
        raise unexpected[0]
    assert monkey.visited
