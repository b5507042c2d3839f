import random

from neurodraw.core.network import editing, templates
from neurodraw.core.network.binding import Columns

COLUMNS = Columns(("a", "b", "c", "d"), ("p", "q"))


def names(neurons):
    return "".join(neuron.name for neuron in neurons)


def added(network, kind):
    network, (new,) = editing.add_neurons(network, kind, [(0, 0)])
    return COLUMNS.admit(network, new)


def test_inputs_deleted_and_drawn_again_leave_every_other_its_column():
    whole = COLUMNS.name_all(templates.layered("4-2-2"))
    for gone in (["x1"], ["x2"], ["x4"], ["x2", "x3"], ["x1", "x3", "x4"]):
        network = editing.delete(whole, gone)
        for _ in gone:
            network = added(network, "input")
        assert names(network.inputs) == "abcd"
        assert all(whole.inputs.index(n) == i for i, n in enumerate(network.inputs) if n in whole.inputs)


def test_a_new_neuron_does_not_displace_unnamed_ones_and_a_spare_one_gets_no_name():
    network = added(added(templates.layered("2-1-2"), "input"), "output")
    assert (names(network.inputs), names(network.outputs)) == ("x1x2c", "y1y2y3")


def test_named_neurons_trade_columns_and_a_chosen_name_stays():
    network = editing.rename(COLUMNS.name_all(templates.layered("4-2-2")), ["x1"], "Mine")
    network = COLUMNS.give(network, "x1", 2)
    assert [(n.id, n.name) for n in network.inputs] == [("x3", "a"), ("x2", "b"), ("x1", "Mine"), ("x4", "d")]


def test_an_input_with_a_formula_takes_no_column():
    network = editing.change_neurons(templates.layered("3-1"), ["x2"], formula="a*b")
    assert COLUMNS.taken(COLUMNS.give(network, "x3", 0), "input") == {"x3": "a", "x1": "b"}


def test_any_choice_is_honoured_and_loses_no_neuron_whatever_the_names():
    pick = random.Random(0)
    network = start = templates.layered("6-2-2")
    for _ in range(300):
        network = editing.rename(network, [pick.choice(network.inputs).id], pick.choice(["", *"abcdz"]))
        chosen, place = pick.choice(network.inputs).id, pick.randrange(4)
        network = COLUMNS.give(network, chosen, place)
        assert network.inputs[place].id == chosen
        assert (network.by_id.keys(), network.synapses) == (start.by_id.keys(), start.synapses)
