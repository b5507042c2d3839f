"""The manual in the window: its pages, pictures and links, and the controls that the walk-throughs name."""

import re
from functools import partial

import pytest
from PySide6.QtCore import QUrl
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QAbstractButton, QLabel, QTabBar, QTableView

import neurodraw.core as nd
from neurodraw.core.homework.marking import Marking
from neurodraw.core.messages import tr
from neurodraw.gui import language
from neurodraw.gui.document import Selection
from neurodraw.gui.help import pages
from neurodraw.gui.help.menu import PAGES
from neurodraw.gui.help.viewer import ManualWindow, show_manual
from neurodraw.gui.homework.marks import MarksDialog
from neurodraw.gui.homework.setting import ExerciseDialog
from neurodraw.gui.tables.dialog import TableDialog
from neurodraw.gui.theme import theme
from neurodraw.gui.window import SEARCH
from neurodraw.resources import ROOT

HOUSES = ROOT / "examples" / "houses.csv"


@pytest.fixture(params=language.LANGUAGES)
def code(request, qapp):
    language.install(request.param)
    yield request.param
    language.install("en")


@pytest.fixture
def manual(window):
    show_manual("first-table.md", window)
    return ManualWindow.opened


def formats(view):
    block = view.document().begin()
    while block.isValid():
        yield from (piece.format for piece in block.textFormats())
        block = block.next()


def pictures(view):
    names = [each.toImageFormat().name() for each in formats(view) if each.isImageFormat()]
    return [view.document().resource(QTextDocument.ImageResource, QUrl(name)) for name in names]


def click(view, part):
    """The first link whose address has that part."""
    view.anchorClicked.emit(QUrl(next(f.anchorHref() for f in formats(view) if part in f.anchorHref())))


def title(view):
    return view.document().begin().text()


def test_help_opens_each_page_in_the_windows_language_with_its_pictures(code, window):
    for entry, name in zip(window.menus.actions()[-1].menu().actions(), PAGES, strict=False):
        entry.trigger()
        view, text = ManualWindow.opened.view, pages.find(name).read_text("utf-8")
        assert text.startswith(f"# {title(view)}\n")
        assert bool(re.search("[а-я]", title(view))) == (code == "ru")
        assert len(pictures(view)) == text.count("![")
        assert all(200 < picture.width() < view.viewport().width() for picture in pictures(view))


def test_a_link_leads_to_its_heading_and_back(manual):
    view = manual.view
    click(view, "glossary.md#test-rows")
    assert view.cursorForPosition(view.viewport().rect().topLeft()).block().text() in ("Test rows", "")
    assert view.verticalScrollBar().value() > 0
    view.backward()
    assert title(view) == "From a spreadsheet to a model in use"
    assert not any(picture.isNull() for picture in pictures(view))


def test_a_page_that_is_chosen_again_keeps_its_place(manual, window):
    manual.view.verticalScrollBar().setValue(300)
    show_manual("first-table.md", window)
    assert manual.view.verticalScrollBar().value() == 300


def test_a_translation_has_its_own_pictures(manual):
    english = pictures(manual.view)
    manual.turn_to("ru/first-table.md")
    assert all(one != other for one, other in zip(english, pictures(manual.view), strict=True))


def test_the_sample_table_can_be_saved(manual, hand, tmp_path):
    hand.answer(tmp_path / "mine.csv")
    click(manual.view, "houses.csv")
    assert (tmp_path / "mine.csv").read_bytes() == HOUSES.read_bytes()
    assert "mine.csv" in manual.banner.text


def test_the_page_follows_the_width_and_the_theme(manual, qtbot):
    manual.resize(500, 500)
    qtbot.waitUntil(lambda: all(picture.width() < 500 for picture in pictures(manual.view)))
    try:
        theme.apply(dark=True)
        links = {each.foreground().color().name() for each in formats(manual.view) if each.anchorHref()}
        assert links == {theme.colours.accent}
    finally:
        theme.apply(dark=False)


def test_finding_wraps_around(manual):
    places = []
    for _ in range(2):
        manual.view.find_next("town centre")
        places.append((manual.view.textCursor().selectedText(), manual.view.textCursor().position()))
    assert places[0] == places[1] and places[0][0] == "town centre"


def test_a_word_that_is_not_found_is_reported_and_the_page_stays(manual, qtbot):
    manual.view.verticalScrollBar().setValue(300)
    qtbot.keyClicks(manual.sought, "zebra\r")
    assert "zebra" in manual.banner.text and manual.view.verticalScrollBar().value() == 300


def test_the_manual_closes_with_its_window(manual, window, qtbot):
    window.dispose()
    qtbot.waitUntil(lambda: ManualWindow.opened is None)


def menu_paths(menu, path=()):
    for entry in menu.actions():
        here = (*path, entry.text().replace("&", ""))
        yield " > ".join(here)
        if inner := entry.menu():
            inner.aboutToShow.emit()
            yield from menu_paths(inner, here)


def labels(window):
    for part in window.findChildren(QLabel) + window.findChildren(QAbstractButton):
        yield part.text()
    for tabs in window.findChildren(QTabBar):
        yield from map(tabs.tabText, range(tabs.count()))
    for view in window.findChildren(QTableView):
        if model := view.model():
            across = view.horizontalHeader().orientation()
            yield from (model.headerData(place, across) for place in range(model.columnCount()))


def test_what_the_walk_throughs_put_in_bold_is_in_the_window(code, window, qtbot, tmp_path):
    missing = {
        " ".join(name.split())
        for page in PAGES
        for name in re.findall(r"\*\*(.+?)\*\*", pages.find(page).read_text("utf-8"), re.DOTALL)
    } - set(menu_paths(window.menus))
    assert len(missing) > 20

    def look_for(name):
        qtbot.waitUntil(lambda: tr(name) in set(labels(window)), timeout=60_000)
        missing.difference_update(labels(window))

    task = nd.TableTask(str(HOUSES))
    trained = nd.train(nd.layered("4-1"), task, epochs=1).project
    for synapses, verdict in ((3, "The goal is not met yet"), (4, "The goal is met")):
        exercise = nd.with_goal(trained, nd.Goal(synapses=synapses))
        window.document.open_project(exercise)
        look_for(verdict)
    look_for("Importance")
    window.draw.teaching.notes.tools.click()
    window.document.select(Selection(synapses=frozenset({trained.network.synapses[0].ends})))
    look_for("Weight")
    window.draw.task.set_task(nd.TableTask(str(ROOT / "examples" / "iris.csv")))
    look_for("Design a network")
    window.show_workspace(SEARCH)
    window.workspaces[SEARCH].designs.show_front(nd.design("x", seconds=0.05))
    ExerciseDialog(window.document, window.banner, window)
    MarksDialog(partial(Marking, exercise, tmp_path, None), tmp_path, print, window)
    TableDialog(task, window)
    look_for("Target")
    assert not missing
