"""Weights compute the same function until training or an edit changes them."""

import numpy as np
import pytest
from msgspec.structs import replace

import neurodraw.core as nd
from neurodraw.core.edits.weights import edited, with_random_weights
from neurodraw.core.engine.evaluate import outputs
from neurodraw.core.engine.graph import flatten
from neurodraw.core.network import editing
from neurodraw.core.pipeline.preparation import prepare_project
from neurodraw.core.project import from_object, to_object
from neurodraw.core.tasks.model import Column, Encoding

NUMBERS = {
    "a": (0, 1),
    "b": (500, 100),
    "c": (-3, 0.01),
    "d": (1e4, 1e3),
    "e": (7, 2),
    "y": (50, 10),
    "z": (0, 5),
}


def new_row(rng):
    numbers = {name: float(rng.normal(*spread)) for name, spread in NUMBERS.items()}
    return {"id": int(rng.integers(2**60)), "kind": str(rng.choice(["p", "q", "r"]))} | numbers


def table(rows, inputs=None, outputs=None, names=("y", "kind", "a", "b", "c", "d", "e", "z")):
    lines = [names, *([str(row[name]) for name in names] for row in rows)]
    return nd.TableTask(text="\n".join(map(",".join, lines)), inputs=inputs, outputs=outputs)


def columns(rows):
    return {name: [row[name] for row in rows] for name in rows[0]}


def starting_answers(ready):
    """What training starts from, for every row."""
    network, prepared = ready.project.network, ready.prepared
    inputs = prepared.encode(prepared.data.feature_values)
    return prepared.decode(outputs(flatten(network), np.array(network.parameters), inputs))


def drawn(project, network):
    return edited(project, replace(project, network=network))


def silenced(project, neuron_id):
    ends = [synapse.ends for synapse in project.network.synapses if synapse.source == neuron_id]
    return replace(project, network=editing.change_synapses(project.network, ends, weight=0.0))


def with_an_idle_input(project):
    network, added = editing.add_neurons(project.network, "input", [(0, 0)])
    network = editing.connect(network, added, [neuron.id for neuron in network.hidden])
    return silenced(drawn(project, network), added[0])


@pytest.fixture
def rows():
    rng = np.random.default_rng(0)
    return [new_row(rng) for _ in range(60)]


@pytest.fixture
def trained(rows):
    return nd.train(nd.layered("5-2-1", "tanh"), table(rows, ["kind", "b", "d"], "y"), epochs=3).project


def test_typed_weights_take_the_textbook_step():
    network = nd.layered("2-1").with_parameters([0.4, -0.3, 0.1])
    row = nd.TableTask(text="x2,x1,y\n0.8,0.5,1")
    after = nd.train(network, row, method="sgd", rate=0.1, epochs=1).project
    slope = 2 * (0.4 * 0.5 - 0.3 * 0.8 + 0.1 - 1)
    expected = np.array([0.4, -0.3, 0.1]) - 0.1 * slope * np.array([0.5, 0.8, 1])
    np.testing.assert_allclose(after.network.parameters, expected, rtol=1e-6)


def test_frozen_weights_from_a_formula_fit_a_table_of_it():
    project = nd.train(nd.layered("1-4-1", "tanh"), nd.FormulaTask("5 sin x", ((0, 6),))).project
    first_layer = [synapse.ends for synapse in project.network.synapses[:4]]
    project = drawn(project, editing.change_synapses(project.network, first_layer, frozen=True))
    x = np.linspace(0.1, 5.9, 50)
    assert nd.train(project, nd.dataset(x, 5 * np.sin(x)), epochs=0).train_error < 0.01


def test_a_table_alone_is_read_by_the_trained_columns(trained, rows):
    other = table(rows, names=("d", "z", "y", "b", "kind", "a"))
    expected = nd.predict(trained, columns(rows))
    np.testing.assert_allclose(starting_answers(prepare_project(trained, other)), expected)
    frame = {name: columns(rows)[name] for name in ("y", "d", "a", "kind", "b")}
    np.testing.assert_allclose(
        starting_answers(prepare_project(trained, nd.dataset(frame))),
        expected,
    )
    with pytest.raises(nd.InputError, match="lacks columns that the network was trained on: b"):
        prepare_project(trained, table(rows, names=("kind", "a", "d", "y")))


def test_a_table_with_no_names_and_another_width_is_refused(trained):
    with pytest.raises(nd.InputError, match="lacks columns"):
        prepare_project(trained, nd.TableTask(text="1,2,3,4,5,6\n2,1,5,3,9,4"))


def test_a_replaced_input_shifts_no_other(trained, rows):
    encoding = prepare_project(trained, table(rows, ["kind", "d", "e"])).prepared.encoding
    assert [column.name for column in encoding.features] == ["kind", "e", "d"]
    assert (encoding.inputs, encoding.outputs) == (trained.encoding.inputs, trained.encoding.outputs)


def test_a_dropped_column_is_named_until_its_input_is_deleted(trained, rows):
    with pytest.raises(nd.InputError, match="no longer has b"):
        prepare_project(trained, table(rows, ["kind", "d"]))
    project = drawn(trained, editing.delete(trained.network, ["x4"]))
    expected = nd.predict(silenced(trained, "x4"), columns(rows))
    np.testing.assert_allclose(
        starting_answers(prepare_project(project, table(rows, ["kind", "d"]))), expected
    )


def test_a_category_that_vanishes_or_appears_shifts_no_neuron(trained, rows):
    fewer = [row for row in rows if row["kind"] != "p"]
    expected = nd.predict(trained, columns(fewer))
    np.testing.assert_allclose(starting_answers(prepare_project(trained, table(fewer))), expected)
    more = table([*fewer, rows[0] | {"kind": "brand new"}])
    with pytest.raises(nd.InputError, match="no input for kind=brand new"):
        prepare_project(trained, more)
    ready = prepare_project(with_an_idle_input(trained), more)
    np.testing.assert_allclose(starting_answers(ready)[:-1], expected)
    np.testing.assert_allclose(nd.predict(ready.trained(ready.project.network), columns(fewer)), expected)


def test_a_class_that_vanishes_keeps_its_output(rows):
    project = nd.train(nd.layered("1-3"), table(rows, "a", "kind"), epochs=2).project
    fewer = [row for row in rows if row["kind"] != "p"]
    ready = prepare_project(project, table(fewer))
    np.testing.assert_allclose(starting_answers(ready), nd.probabilities(project, columns(fewer)))


def test_a_formula_on_one_input_leaves_the_others_their_columns(trained, rows):
    expected, neuron = nd.predict(trained, columns(rows)), trained.network.inputs[3].id
    project = drawn(trained, editing.change_neurons(trained.network, [neuron], formula="x2"))
    back = drawn(project, editing.change_neurons(project.network, [neuron], formula=None))
    for each in (project, back):
        np.testing.assert_allclose(nd.predict(each, columns(rows)), expected)
        np.testing.assert_allclose(starting_answers(prepare_project(each)), expected)


def test_random_weights_are_fresh_until_one_is_typed_or_frozen(trained, rows):
    project = from_object(to_object(with_random_weights(trained, 1)))
    assert project.is_fresh and not project.seen and prepare_project(project).prepared.encoding.is_scaled
    assert drawn(project, editing.delete(project.network, ["h1"])).is_fresh
    first = [project.network.synapses[0].ends]
    typed = editing.change_synapses(project.network, first, weight=2.0)
    for each in (drawn(project, typed), replace(project, network=typed)):
        assert not prepare_project(each).prepared.encoding.is_scaled
    frozen = drawn(project, editing.change_synapses(project.network, first, frozen=True))
    assert not frozen.is_fresh
    np.testing.assert_allclose(nd.predict(frozen, columns(rows)), nd.predict(project, columns(rows)))


def test_scaling_can_be_turned_off(rows):
    task = replace(table(rows, "b", "y"), scaling=False)
    project = nd.train(nd.layered("1-1"), task, method="lm", test_fraction=0).project
    line = np.polyfit(columns(rows)["b"], columns(rows)["y"], 1)
    np.testing.assert_allclose(project.network.parameters, line, rtol=1e-5)


def test_targets_are_scaled_into_the_range_of_an_activated_output(rows):
    network = editing.with_output_activation(nd.layered("1-1"), "sigmoid")
    targets = prepare_project(nd.Project(network, table(rows, "b", "y"))).prepared.split.train.targets
    np.testing.assert_allclose([targets.min(), targets.max()], [0.1, 0.9])


class Story:
    """A random sequence of what users do. It keeps its own list of the rows that were trained on."""

    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)
        self.rows = [new_row(self.rng) for _ in range(80)]
        self.inputs, self.target, self.names = ["a", "kind", "b", "c"], "y", ["kind", *NUMBERS]
        self.project, self.trained_on = nd.Project(nd.layered("6-2-1", "tanh")), set()
        self.train()

    def task(self):
        return table(self.rows, sorted(self.inputs, key=self.names.index), self.target, self.names)

    def answers(self, project=None):
        return nd.predict(project or self.project, columns(self.rows))

    def pick(self, names):
        return str(self.rng.choice(sorted(names)))

    def train(self):
        share, seed = self.rng.choice([0.1, 0.2, 0.2, 0.4]), self.rng.integers(9)
        trained = nd.train(
            self.project, self.task(), method="sgd", epochs=1, rate=1e-9, seed=seed, test_fraction=share
        )
        held = set(np.flatnonzero(trained.prepared.holdout.test))
        self.trained_on |= {row["id"] for place, row in enumerate(self.rows) if place not in held}
        self.project = trained.project

    def reopen(self):
        self.project = from_object(to_object(self.project))

    def reset(self):
        self.project, self.trained_on = with_random_weights(self.project, 3), set()
        self.train()

    def sort(self):
        name = self.pick(NUMBERS)
        self.rows.sort(key=lambda row: row[name])
        self.rng.shuffle(self.names)

    def add_rows(self):
        for row in [new_row(self.rng) for _ in range(10)] + self.rows[:3]:
            self.rows.insert(self.rng.integers(len(self.rows)), row)

    def delete_rows(self):
        self.rows = [row for row in self.rows if self.rng.random() < 0.9]

    def mend_cells(self):
        name = self.pick(NUMBERS)
        self.rows = [row | {name: row[name] * 1.01} if row["id"] % 3 == 0 else row for row in self.rows]
        self.train()

    def change_the_target(self):
        self.target = "z" if self.target == "y" else "y"
        self.train()

    def delete_an_input(self):
        if numeric := [name for name in self.inputs if name != "kind"][1:]:
            name, prepared = self.pick(numeric), prepare_project(self.project, self.task()).prepared
            network = self.project.network
            neuron = network.inputs[prepared.input_names(network).index(name)].id
            expected = self.answers(silenced(self.project, neuron))
            self.project = drawn(self.project, editing.delete(network, [neuron]))
            self.inputs.remove(name)
            np.testing.assert_allclose(self.answers(), expected)

    def add_an_input(self):
        if unused := set("abcde") - set(self.inputs):
            expected, self.project = self.answers(), with_an_idle_input(self.project)
            self.inputs.append(self.pick(unused))
            np.testing.assert_allclose(starting_answers(prepare_project(self.project, self.task())), expected)
            self.train()


@pytest.mark.parametrize("seed", range(12))
def test_no_sequence_leaks_a_row_or_changes_what_the_weights_mean(seed):
    story, tested = Story(seed), 0
    quiet = [story.reopen, story.sort, story.add_rows, story.delete_rows]
    loud = [story.train, story.reset, story.mend_cells, story.change_the_target]
    for _ in range(20):
        step = story.rng.choice([*quiet, *loud, story.train, story.delete_an_input, story.add_an_input])
        before = story.project
        step()
        if step in quiet:
            np.testing.assert_array_equal(story.answers(), story.answers(before))
        settings = nd.Settings(seed=int(story.rng.integers(9)), test_fraction=0.5)
        ready = prepare_project(replace(story.project, settings=settings), story.task())
        np.testing.assert_allclose(starting_answers(ready), story.answers(), rtol=1e-7, atol=1e-9)
        held = {story.rows[place]["id"] for place in np.flatnonzero(ready.prepared.holdout.test)}
        assert not held & story.trained_on, step.__name__
        tested += bool(held)
    assert tested >= 15


def test_an_imported_softmax_is_not_dropped_by_a_table_of_numbers():
    network = nd.layered("1-2").with_parameters([1.0, -1.0, 0.5, 0.0])
    encoding = Encoding((Column("x"),), (Column("p"), Column("q")), final="softmax")
    project, x = nd.Project(network, encoding=encoding), np.linspace(-1, 1, 20)
    with pytest.raises(nd.InputError, match="ends in a softmax"):
        prepare_project(project, nd.dataset({"x": x, "p": x / 2 + 0.5, "q": 0.5 - x / 2}, outputs="p,q"))
    ready = prepare_project(project, nd.dataset({"x": x, "kind": np.where(x > 0, "p", "q")}))
    np.testing.assert_allclose(nd.probabilities(ready.trained(network), x), nd.predict(project, x))
