import gc
import threading

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPointF, QSettings, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox

from neurodraw.gui import jobs
from neurodraw.gui.document import Document
from neurodraw.gui.theme import theme


@pytest.fixture(scope="session", autouse=True)
def themed(qapp):
    theme.apply(dark=False)


@pytest.fixture(autouse=True)
def private_settings(private_folders):
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(private_folders))


@pytest.fixture(autouse=True)
def no_leaked_threads(qapp):
    before = set(threading.enumerate())
    gc.disable()  # As in the application: a collection on a worker thread could destroy a widget there.
    yield
    jobs.stop_all()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(1)
    gc.enable()
    lasting = ("neurodraw-kernel", "neurodraw-polars")
    assert not [t.name for t in set(threading.enumerate()) - before if not t.name.startswith(lasting)]


@pytest.fixture
def document(qapp):
    return Document()


@pytest.fixture
def window(qtbot):
    """The main window at 1280×720, showing the opening example."""
    from neurodraw.gui.window import MainWindow

    window = MainWindow()
    window.resize(1280, 720)
    window.show()
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    yield window
    for each in list(MainWindow.opened):
        each.dispose()


class Hand:
    """Mouse and key events that enter through the window, as a user's do.

    A place is a neuron's id, a pair of ids for the middle of a synapse, or a point of the drawing.
    """

    def __init__(self, window):
        self.window = window

    @property
    def canvas(self):
        return self.window.draw.canvas

    def at(self, place):
        geometry = self.canvas.scene.geometry
        if isinstance(place, str):
            place = geometry.centre(place)
        elif isinstance(place, tuple) and isinstance(place[0], str):
            place = QPointF(*np.array([1, 3, 3, 1]) / 8 @ geometry.curves[geometry.synapse_mask([place])][0])
        elif isinstance(place, tuple):
            place = QPointF(*place)
        return self.canvas.mapTo(self.window, self.canvas.camera.to_canvas(place).toPoint())

    def click(self, place, button=Qt.LeftButton, modifier=Qt.NoModifier):
        QTest.mouseClick(self.window.windowHandle(), button, modifier, self.at(place))

    def double_click(self, place):
        QTest.mouseDClick(self.window.windowHandle(), Qt.LeftButton, Qt.NoModifier, self.at(place))

    def drag(self, start, end, button=Qt.LeftButton, meanwhile=None):
        handle, start, end = self.window.windowHandle(), self.at(start), self.at(end)
        QTest.mousePress(handle, button, Qt.NoModifier, start)
        for point in ((start + end) / 2, end):
            QTest.mouseMove(handle, point)
        if meanwhile:
            meanwhile()
        QTest.mouseRelease(handle, button, Qt.NoModifier, end)

    def wire(self, source, target):
        self.drag(self.canvas.scene.geometry.port(source), target)

    def press(self, *keys):
        for key in keys:
            QTest.keySequence((QApplication.activeWindow() or self.window).windowHandle(), QKeySequence(key))
            QApplication.processEvents()

    def type(self, text):
        QTest.keyClicks(QApplication.focusWidget(), text)
        self.press("Return")

    def answer(self, *replies):
        """For the coming dialogs: a standard button for a question, a path for a file dialog."""
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, QMessageBox):
            dialog.button(replies[0]).click()
        elif isinstance(dialog, QFileDialog):
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(replies[0]))
            dialog.accept()
        if replies := replies[isinstance(dialog, QMessageBox | QFileDialog) :]:
            QTimer.singleShot(5, self.window, lambda: self.answer(*replies))


@pytest.fixture
def hand(window):
    return Hand(window)
