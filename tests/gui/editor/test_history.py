import numpy as np
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from neurodraw.core.network import templates
from neurodraw.core.project import Project, from_object, load, to_object
from neurodraw.gui.canvas.commands import Commands
from neurodraw.gui.document import Document, Selection


def some(random, things):
    return random.sample(things, random.randint(0, min(len(things), 3)))


def spot(random):
    return random.uniform(-500, 500), random.uniform(-500, 500)


def kind(random):
    return random.choice(["input", "hidden", "output"])


def train(commands, random):
    count = commands.network.parameter_count
    commands.document.show_parameters(np.array([random.uniform(-9, 9) for _ in range(count)]))


EDITS = [
    lambda c, r: c.place(kind(r), spot(r)),
    lambda c, r: c.place_next(kind(r), spot(r)),
    lambda c, r: c.join(c.selection.neurons, some(r, list(c.network.by_id))),
    lambda c, r: c.connect_selections(),
    lambda c, r: c.connect_columns(),
    lambda c, r: c.add_layer(r.randint(1, 3), "tanh"),
    lambda c, r: c.use_template(templates.thesis("N36")),
    lambda c, r: c.delete(),
    lambda c, r: c.move(c.selection.neurons, spot(r)),
    lambda c, r: c.nudge((10, 0)),
    lambda c, r: c.line_up(r.random() < 0.5),
    lambda c, r: c.tidy(),
    lambda c, r: c.rename(r.choice(["", "<b>", "вход"])),
    lambda c, r: c.change_neurons("Kind", kind=kind(r)),
    lambda c, r: c.change_synapses("Weight", weight=r.uniform(-9, 9)),
    lambda c, r: c.toggle_frozen(),
    lambda c, r: c.prune(),
    lambda c, r: c.cut(),
    lambda c, r: c.paste(),
    lambda c, r: c.duplicate(),
    train,
]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(random=st.randoms(use_true_random=True))
def test_random_edits_undone_and_redone_restore_the_file_exactly(random):
    document = Document(Project(templates.thesis("N35")))
    commands, stack = Commands(document), document.undo_stack
    files = {0: to_object(document.project)}
    for edit in random.choices(EDITS, k=25):
        network = document.network
        neurons, synapses = (
            some(random, list(network.by_id)),
            some(random, [s.ends for s in network.synapses]),
        )
        document.select(Selection(frozenset(neurons), frozenset(synapses)))
        edit(commands, random)
        assert from_object(to_object(document.project)) == document.project
        document.commit_parameters()
        files[stack.index()] = to_object(document.project)
    for step in [document.undo] * stack.count() + [document.redo] * stack.count():
        step()
        assert to_object(document.project) == files[stack.index()]


def test_an_edit_during_a_run_keeps_its_weights_as_a_step_of_their_own():
    document = Document(Project(templates.thesis("N22")))
    document.show_parameters(np.arange(6.0))
    document.select(Selection(synapses=frozenset({("x", "h1")})))
    Commands(document).delete()
    assert document.network.parameters == [1, 2, 3, 4, 5]
    assert not document.selection
    document.undo()
    assert document.network.parameters == [0, 1, 2, 3, 4, 5]
    document.undo()
    assert document.network.parameters == [None] * 6
    assert not document.modified


def test_a_save_during_a_run_holds_its_weights(tmp_path):
    document = Document(Project(templates.thesis("N22")))
    document.show_parameters(np.arange(6.0))
    assert document.modified
    document.save(tmp_path / "net.json")
    assert load(tmp_path / "net.json").network.parameters == [0, 1, 2, 3, 4, 5]
    assert not document.modified


def test_moving_and_renaming_do_not_disturb_a_run(qtbot):
    document = Document(Project(templates.thesis("N22")))
    commands = Commands(document)
    document.select(Selection(frozenset({"h1"})))
    document.show_parameters(np.arange(6.0))
    with qtbot.assertNotEmitted(document.model_changed):
        commands.nudge((10, 0))
        commands.rename("first")
    with qtbot.waitSignal(document.model_changed):
        commands.toggle_frozen()
