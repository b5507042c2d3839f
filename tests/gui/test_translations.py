import json
import re
import runpy
import string
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QTranslator
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QAbstractButton, QComboBox, QFileDialog, QLabel, QMessageBox, QTabBar, QWidget

from neurodraw.gui import language
from neurodraw.resources import ROOT

TEXTS = set(runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "list_texts.py"))["texts"]())
ADVICE = "Run scripts/translate, translate what is unfinished, and run it again."


@pytest.fixture(params=[code for code in language.LANGUAGES if code != "en"])
def code(request):
    return request.param


def catalogue(code):
    tree = ElementTree.parse(language.TRANSLATIONS / f"neurodraw_{code}.ts")
    return {
        message.findtext("source"): message.findtext("translation")
        for message in tree.iterfind("context[name='neurodraw']/message")
        if message.findtext("translation") and "type" not in message.find("translation").attrib
    }


def placeholders(text):
    """A language may drop the comma between thousands, which Russian reads as a decimal mark."""
    return {(name, spec.replace(",", "")) for _, name, spec, _ in string.Formatter().parse(text) if name}


@pytest.fixture
def russian(qapp):
    language.install("ru")
    yield
    language.install("en")


def test_every_text_has_a_finished_translation(code):
    assert {"Train", "All files", "Levenberg–Marquardt", "Three blobs"} <= TEXTS
    assert TEXTS - set(catalogue(code)) == set(), ADVICE


def test_translations_keep_placeholders_and_file_patterns(code):
    for source, translation in catalogue(code).items():
        assert placeholders(translation) == placeholders(source), source
        for kept in (r"\(\*[^)]*\)|;;", "&"):
            assert re.findall(kept, translation) == re.findall(kept, source), source


def test_the_compiled_file_matches_its_source(code, qapp):
    compiled, written = QTranslator(), catalogue(code)
    assert compiled.load(f"neurodraw_{code}", str(language.TRANSLATIONS))
    assert {source: compiled.translate("neurodraw", source) for source in written} == written, ADVICE


def test_no_russian_number_has_a_comma_between_thousands():
    assert [text for text in catalogue("ru").values() if re.search(r"\{\w+:,", text)] == []


def test_the_lessons_call_controls_by_their_russian_names():
    names = catalogue("ru")
    notes = " ".join(
        json.loads(path.read_text("utf-8"))["notes"]["ru"] for path in ROOT.glob("lessons/*.json")
    ).lower()
    for control in ("Auto", "Search", "Race", "L2 penalty", "AND gate", "XOR gate", "Step through"):
        assert names[control].lower() in notes


def shown_texts(window):
    for part in [*window.findChildren(QWidget), *window.findChildren(QAction)]:
        yield part.toolTip()
        if isinstance(part, QLabel | QAbstractButton | QAction):
            yield part.text()
        elif isinstance(part, QComboBox):
            yield from map(part.itemText, range(part.count()))
        elif isinstance(part, QTabBar):
            yield from map(part.tabText, range(part.count()))


def test_a_window_in_russian_shows_russian(russian, window):
    for index in (1, 2, 0):
        window.show_workspace(index)
    for menu in (window.menus.examples, window.menus.lessons, window.menus.exports):
        menu.aboutToShow.emit()
    shown = set(shown_texts(window))
    assert {"Обучить", "Поиск", "Гонка", "Три облака", "Модель ONNX…"} <= shown
    assert "9. Переобучение и штраф против него" in shown
    english = {source for source, text in catalogue("ru").items() if source != text}
    assert shown & english <= {"auto", "Export"}  # A device's name, and an action that pyqtgraph hides.
    assert window.windowTitle().startswith("Три нейрона: слияние (N34)")

    mnemonics = [QKeySequence.mnemonic(entry.text()).toString() for entry in window.menus.actions()]
    assert all(mnemonics) and len(set(mnemonics)) == len(mnemonics)


def test_the_dialogs_of_qt_are_russian_too(russian, qtbot):
    question, files = QMessageBox(), QFileDialog(options=QFileDialog.Option.DontUseNativeDialog)
    qtbot.addWidget(question)
    qtbot.addWidget(files)
    buttons = map(question.addButton, (QMessageBox.StandardButton.Discard, QMessageBox.StandardButton.Cancel))
    assert [button.text().replace("&", "") for button in buttons] == ["Не сохранять", "Отмена"]
    labels = [label.text() for label in files.findChildren(QLabel)]
    assert labels and not re.search("[A-Za-z]", "".join(labels))
