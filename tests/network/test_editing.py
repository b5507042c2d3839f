import pytest

from neurodraw.core.messages import InputError
from neurodraw.core.network import editing, layout, templates
from neurodraw.core.network.check import check
from neurodraw.core.network.model import Network


def trained(sizes):
    network = layout.tidy(templates.layered(sizes))
    return network.with_parameters(range(1, network.parameter_count + 1))


def weights(network):
    return {synapse.ends: synapse.weight for synapse in network.synapses}


def test_connecting_adds_only_what_is_missing_and_possible():
    before = trained("1-2-1")
    after = editing.connect(before, {"x", "h1", "y"}, {"x", "h1", "h2", "y"})
    assert weights(after) == weights(before) | {("x", "y"): None, ("h1", "h2"): None}


@pytest.mark.parametrize(
    ("source", "target", "reason"),
    [("y", "h1", "leaves an output"), ("h1", "x", "enters an input"), ("x", "h1", "already joined")],
)
def test_a_connection_that_adds_nothing_says_why(source, target, reason):
    with pytest.raises(InputError, match=reason):
        editing.connect(trained("1-2-1"), [source], [target])


def test_connecting_columns_rebuilds_a_layered_network():
    whole = trained("2-3-2-1")
    assert (
        weights(editing.connect_columns(Network(whole.neurons), whole.by_id)).keys() == weights(whole).keys()
    )


@pytest.mark.parametrize(("after", "sizes"), [((), [2, 3, 5, 1]), (("x1", "x2"), [2, 5, 3, 1])])
def test_a_new_layer_is_wired_in_and_gets_its_own_column(after, sizes):
    network, layer = editing.add_layer(trained("2-3-1"), 5, "relu", after)
    assert [len(ids) for ids in check(network).layers] == sizes
    assert [len(ids) for ids in editing.columns(network, network.by_id)] == sizes
    assert len(network.synapses) == len(templates.layered(sizes).synapses)
    assert {network.by_id[i].activation for i in layer} == {"relu"}


def test_a_layer_joins_inputs_and_outputs_that_were_not_yet_wired():
    network, _ = editing.add_layer(Network(trained("2-1").neurons), 3)
    assert check(network).computable


def test_a_layer_can_be_the_first_thing_drawn():
    assert len(editing.add_layer(Network(), 3)[0].hidden) == 3


def test_a_paste_keeps_weights_under_new_ids():
    before = trained("1-2-1")
    after, added = editing.paste(before, editing.extract(before, ["h2", "y"]), (0, 500))
    assert added == ["h3", "y2"]
    assert weights(after) == weights(before) | {("h3", "y2"): weights(before)["h2", "y"]}
    assert after.by_id["h3"].bias == before.by_id["h2"].bias


def test_a_neuron_that_changes_kind_loses_what_it_cannot_have():
    network = editing.change_neurons(trained("1-2-1"), ["h1"], kind="input")
    assert (network.by_id["h1"].activation, network.by_id["h1"].bias) == (None, None)
    network = editing.change_neurons(network, ["x", "h2", "y"], activation="sine")
    assert [neuron.activation for neuron in network.neurons] == [None, None, "sine", "sine"]
    assert editing.with_output_activation(network, "identity").by_id["y"].activation is None


def test_several_neurons_are_renamed_with_numbers():
    network = editing.rename(trained("1-2-1"), ["h2", "h1"], " a ")
    assert [neuron.name for neuron in network.neurons] == ["x", "a1", "a2", "y"]
    assert editing.rename(network, ["h1"], "").by_id["h1"].label is None


def test_lining_up_spreads_neurons_that_would_overlap():
    network = editing.line_up(trained("1-1-1"), ["x", "h1", "y"], vertical=True)
    assert [neuron.position for neuron in network.neurons] == [(140, -80), (140, 0), (140, 80)]


def test_an_edit_past_the_size_limit_is_refused():
    with pytest.raises(InputError, match="at most"):
        editing.add_layer(trained("1-200-1"), 10_000)


def test_a_layer_stands_halfway_across_a_wide_gap():
    ports = editing.with_positions(templates.layered("1-1"), {"x": (0, 0), "y": (600, 0)})
    assert {neuron.position[0] for neuron in editing.add_layer(ports, 2)[0].hidden} == {300}
