import json

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neurodraw.core.messages import InputError
from neurodraw.core.network import templates
from neurodraw.core.network.check import check, subnetwork
from neurodraw.core.network.model import Network, Neuron, Synapse

KINDS = {"i": "input", "h": "hidden", "o": "output"}


def drawn(neurons, synapses):
    return Network(
        tuple(Neuron(name, KINDS[name[0]]) for name in neurons.split()),
        tuple(Synapse(*pair.split(">")) for pair in synapses.split()),
    )


@st.composite
def any_graph(draw):
    """Mostly forward synapses, so that a good share of the graphs are computable."""
    kinds = "i" * draw(st.integers(1, 2)) + "h" * draw(st.integers(0, 5)) + "o" * draw(st.integers(1, 2))
    names = [f"{kind}{number}" for number, kind in enumerate(kinds)]
    pairs = set()
    for place, target in enumerate(names):
        if sources := [name for name in names[:place] if name[0] != "o" and target[0] != "i"]:
            pairs |= {(source, target) for source in draw(st.sets(st.sampled_from(sources), min_size=1))}
    pairs ^= draw(st.sets(st.tuples(st.sampled_from(names), st.sampled_from(names)), max_size=2))
    return drawn(" ".join(names), " ".join(f"{a}>{b}" for a, b in sorted(pairs)))


@settings(max_examples=300)
@given(any_graph())
def test_the_check_agrees_with_networkx(network):
    graph = nx.DiGraph(synapse.ends for synapse in network.synapses)
    graph.add_nodes_from(network.by_id)
    wired_rightly = all((graph.in_degree(name) == 0) == (name[0] == "i") for name in graph) and not any(
        graph.out_degree(neuron.id) for neuron in network.outputs
    )
    report = check(network)
    assert report.computable == (wired_rightly and nx.is_directed_acyclic_graph(graph))
    for name in graph:
        assert subnetwork(network, [name]) == nx.ancestors(graph, name) | {name}
    if wired_rightly:
        on_cycles = {name for cycle in nx.simple_cycles(graph) for name in cycle}
        assert report.spoiled == on_cycles.union(*(nx.descendants(graph, name) for name in on_cycles))
        cycles = [problem for problem in report.problems if problem.code == "cycle"]
        knots = [knot for knot in nx.strongly_connected_components(graph) if len(knot) > 1]
        assert sorted(sorted(cycle.neurons) for cycle in cycles) == sorted(map(sorted, knots))
        for cycle in cycles:
            assert set(cycle.synapses) == {(a, b) for a, b in graph.subgraph(cycle.neurons).edges if a != b}
    if report.computable:
        outputs = {neuron.id for neuron in network.outputs}
        generations = nx.topological_generations(graph.subgraph(set(graph) - outputs))
        assert [set(layer) for layer in report.layers] == [*map(set, generations), outputs]


@pytest.mark.parametrize(
    ("neurons", "synapses", "expected"),
    [
        ("i h1 h2 o", "i>h1 h1>h2 h2>h1 h2>o", [("cycle", ("h1", "h2"))]),
        ("i h o", "i>h h>h h>o", [("self-loop", ("h",))]),
        ("i h o", "i>o h>o", [("no-incoming", ("h",))]),
        ("i", "", [("no-output", ())]),
        ("o", "", [("no-input", ()), ("no-incoming", ("o",))]),
        ("i1 i2 o", "i1>i2 i2>o", [("into-input", ("i1", "i2"))]),
        ("i o1 o2", "i>o1 o1>o2", [("out-of-output", ("o1", "o2"))]),
        ("i o", "i>o i>o", [("duplicate-synapse", ("i", "o"))]),
    ],
)
def test_each_error_names_its_culprit(neurons, synapses, expected):
    report = check(drawn(neurons, synapses))
    assert not report.computable
    assert [(problem.code, problem.neurons) for problem in report.problems] == expected


def test_a_dead_end_is_only_a_warning():
    report = check(drawn("i h o", "i>h i>o"))
    assert report.computable
    assert [(problem.code, problem.neurons) for problem in report.problems] == [("dead-end", ("h",))]


def test_a_long_chain_and_a_long_cycle_need_no_recursion():
    chain = templates.layered([1] * 10_000)
    assert len(check(chain).layers) == 10_000
    ring = Network(chain.neurons, (*chain.synapses, Synapse("h9998", "h1")))
    assert len(check(ring).problems[0].neurons) == 9_998


@pytest.mark.parametrize("name", templates.THESIS)
def test_the_thesis_templates_are_the_thesis_networks(shared, name):
    published = json.loads((shared / "networks" / f"{name}.json").read_text())["synapses"]
    assert [s.ends for s in templates.thesis(name).synapses] == [(s["from"], s["to"]) for s in published]


def test_templates():
    assert templates.layered("2-4-2-1").parameter_count == 8 + 8 + 2 + 7
    assert templates.fully_connected(3) == templates.thesis("N36")
    for sizes in ("2", "2-0-1", "two-one", "9999-9999"):
        with pytest.raises(InputError):
            templates.layered(sizes)


def test_a_category_may_stay_unused_while_its_column_is_read():
    names = ["sex=female", "sex=male", "sex", "island=a", "island=b"]
    inputs = [Neuron(f"x{place}", "input", label=name) for place, name in enumerate(names)]
    report = check(Network((*inputs, Neuron("y", "output")), (Synapse("x0", "y"),)))
    assert [problem.neurons for problem in report.problems] == [("x2",), ("x3",), ("x4",)]
