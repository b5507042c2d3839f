from itertools import combinations, pairwise

from hypothesis import given
from hypothesis import strategies as st

from neurodraw.core.network import layout, templates
from neurodraw.core.network.check import check
from neurodraw.core.network.model import Network, Neuron, Synapse

PAIRS = st.sets(st.tuples(st.integers(0, 9), st.integers(0, 9)), max_size=30)


def graph(edges):
    return templates.from_edges(2, ["tanh"] * 6, 2, sorted(edges))


def crossings(network):
    ends = [[network.by_id[i].position for i in synapse.ends] for synapse in network.synapses]
    return sum(
        a[0] == c[0] and b[0] == d[0] and (a[1] - c[1]) * (b[1] - d[1]) < 0
        for (a, b), (c, d) in combinations(ends, 2)
    )


def overlaps(network):
    points = [neuron.position for neuron in network.neurons]
    return [(a, b) for a, b in combinations(points, 2) if abs(a[0] - b[0]) < 64 and abs(a[1] - b[1]) < 74]


@given(PAIRS)
def test_any_graph_is_laid_out_without_overlap(edges):
    assert not overlaps(layout.tidy(graph(edges)))


@given(PAIRS)
def test_columns_are_the_layers_of_a_computable_network(edges):
    forward = {(a, b) for a, b in edges if a < b and a < 8 and b > 1} | {(0, b) for b in range(2, 10)}
    network = layout.tidy(graph(forward))
    xs = sorted({neuron.position[0] for neuron in network.neurons})
    columns = tuple(tuple(n.id for n in network.neurons if n.position[0] == x) for x in xs)
    assert columns == check(network).layers


def test_shuffled_lanes_are_untangled():
    lanes = [(0, 5, 8, 9), (1, 3, 7, 10), (2, 4, 6, 11)]
    edges = [pair for lane in lanes for pair in pairwise(lane)]
    assert crossings(layout.tidy(templates.from_edges(3, ["tanh"] * 6, 3, edges))) == 0


def test_a_neuron_steps_out_of_the_way_of_skips():
    """Centred, the hidden neuron would stand on the middle input's way to the output."""
    edges = [(0, 7), (1, 7), (7, 8), *((source, 8) for source in range(2, 7))]
    network = layout.tidy(templates.from_edges(7, ["tanh"], 1, edges))
    rows = [neuron.position[1] for neuron in network.neurons]
    assert rows[:7] == sorted(rows[:7]) and rows[0] <= rows[7] <= rows[1]


def test_placed_neurons_stay_and_the_others_find_room():
    drawn = layout.with_positions(layout.tidy(templates.layered("1-3-1")), {"h1": (7.0, -300.0)})
    strays = Neuron("new", "hidden", "tanh"), Neuron("far", "hidden", "tanh", position=(1e300, 0.0))
    result = layout.placed(Network((*drawn.neurons, *strays), (*drawn.synapses, Synapse("x", "new"))))
    assert result.neurons[:5] == drawn.neurons
    assert all(map(layout.is_placed, result.neurons))
    assert not overlaps(result)
    assert layout.placed(result) is result


def test_a_chain_of_ten_thousand_runs_left_to_right():
    xs = [neuron.position[0] for neuron in layout.tidy(templates.layered([1] * 10_000)).neurons]
    assert xs == sorted(set(xs))
