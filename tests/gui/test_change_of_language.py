"""A new language reaches every word of the workspaces, and loses none of their results."""

import pytest

from neurodraw.core.compression.api import Plan
from neurodraw.core.network import templates
from neurodraw.core.project import Project
from neurodraw.core.tasks.model import PointsTask
from neurodraw.gui import language
from neurodraw.gui.compress.race_form import RaceForm
from neurodraw.gui.window import COMPRESS, SEARCH

LONG = 120_000


@pytest.fixture
def switch(window, qtbot, monkeypatch):
    def run():
        monkeypatch.setattr(language, "_translate", lambda text: f"»{text}")
        with qtbot.waitSignal(window.draw.destroyed):
            window.speak("ru")

    yield run
    language.install("en")


@pytest.mark.parametrize("running", [False, True])
def test_a_search_keeps_its_results_and_speaks_the_new_language(window, qtbot, switch, running):
    window.document.open_project(Project(templates.layered("2-1"), PointsTask("circle", count=60)))
    window.show_workspace(SEARCH)
    window.workspaces[SEARCH].form.fields["design_seconds"].setValue(1)
    window.design_network()
    if not running:
        qtbot.waitUntil(lambda: not window.workspaces[SEARCH].busy, timeout=LONG)
    switch()
    search = window.workspaces[SEARCH]
    qtbot.waitUntil(lambda: not search.busy, timeout=LONG)
    assert search.isVisible() and search.unsaved and search.is_current
    assert search.form.request.design_seconds == 1
    texts = search.start_button.text(), search.designs.verdict.text(), search.standings.entries[0].name
    assert all(text.startswith("»") for text in texts)


def test_compress_keeps_its_models_and_choices(window, qtbot, switch, monkeypatch):
    monkeypatch.setattr(RaceForm, "plan", Plan(bits=24, seconds=0.1))
    window.show_workspace(COMPRESS)
    former = window.workspaces[COMPRESS]
    former.form.seed.setValue(7)
    for box in list(former.form.methods.values())[1:]:
        box.setChecked(False)
    former.start()
    qtbot.waitUntil(lambda: not former.busy, timeout=LONG)
    model, methods = former.models.model, former.form.chosen_methods
    switch()
    compress = window.workspaces[COMPRESS]
    assert compress.race_button.text() == "»Race"
    assert compress.models.model is model is not None
    assert (compress.form.seed.value(), compress.form.chosen_methods) == (7, methods)
