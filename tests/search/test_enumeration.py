from itertools import combinations, permutations, product
from random import Random

import networkx as nx
import numpy as np
import pytest

from neurodraw.core.engine.reference import forward
from neurodraw.core.messages import InputError
from neurodraw.core.network.check import check
from neurodraw.core.search.architecture import Architecture, canonical, carry, from_network
from neurodraw.core.search.containment import best_inside, catalogue, donors_among
from neurodraw.core.search.enumeration import TooManyError, architectures, count_architectures
from neurodraw.core.search.moves import neighbour
from neurodraw.core.search.rules import RULES, Space, rule

# From nauty's list of all directed acyclic graphs.
COUNTS = {
    "thesis": [1, 2, 5, 24, 224, 4407, 178767],
    "layered": [1, 2, 4, 10, 28, 93, 354],
    "free": [2, 10, 98, 1960, 80176],
}


@pytest.mark.parametrize("name", COUNTS)
def test_counts(name):
    for hidden, expected in enumerate(COUNTS[name], 1):
        assert count_architectures(Space(hidden, name)) == expected
        if expected < 5000:
            assert len(set(architectures(Space(hidden, name)))) == expected


def least_renaming(inputs, activations, edges):
    hidden = range(inputs, inputs + len(activations))
    renamings = (dict(zip(hidden, order, strict=True)) for order in permutations(hidden))
    return min(
        (
            tuple(sorted((new[n], activations[n - inputs]) for n in hidden)),
            tuple(sorted((new.get(a, a), new.get(b, b)) for a, b in edges)),
        )
        for new in renamings
    )


def brute_force(space):
    """Every subset of the forward synapses, judged by the rules as the manual words them."""
    found = set()
    for hidden in space.sizes:
        first_output = space.inputs + hidden
        neurons = range(first_output + space.outputs)
        possible = [(a, b) for a, b in combinations(neurons, 2) if a < first_output and b >= space.inputs]
        for chosen in product((False, True), repeat=len(possible)):
            edges = [edge for edge, present in zip(possible, chosen, strict=True) if present]
            fan_ins = [sum(b == n for _, b in edges) for n in neurons[space.inputs :]]
            if 0 in fan_ins or len({a for a, _ in edges}) < first_output:
                continue
            layer = [0] * space.inputs
            for neuron in range(space.inputs, first_output):
                layer.append(1 + max(layer[a] for a, b in edges if b == neuron))
            depth = max(layer)
            layer += [depth + 1] * space.outputs
            skips = [(a, b) for a, b in edges if layer[b] - layer[a] > 1]
            at_ends = [(a, b) for a, b in skips if a < space.inputs or b >= first_output]
            if (
                not {"layered": skips, "thesis": at_ends, "free": []}[space.rule]
                and len(edges) <= (space.max_synapses or 99)
                and depth <= (space.max_depth or 99)
                and max(fan_ins) <= (space.max_fan_in or 99)
            ):
                for activations in product(space.activations, repeat=hidden):
                    found.add(least_renaming(space.inputs, activations, edges))
    return found


@pytest.mark.parametrize("name", COUNTS)
@pytest.mark.parametrize(
    "options",
    [
        {"hidden": (0, 2), "inputs": 2, "outputs": 2},
        {"hidden": 3, "inputs": 2, "max_fan_in": 2},
        {"hidden": 3, "outputs": 2, "max_depth": 2},
        {"hidden": (1, 3), "activations": ("tanh", "relu"), "max_synapses": 6},
        {"hidden": 1, "inputs": 3, "outputs": 2, "max_synapses": 6},
    ],
    ids=str,
)
def test_brute_force_agrees(name, options):
    space = Space(rule=name, **options)
    stream = list(architectures(space))
    expected = brute_force(space)
    assert {least_renaming(a.inputs, a.activations, a.edges) for a in stream} == expected
    assert len(stream) == len(expected) == count_architectures(space)
    assert all(map(space.admits, stream))


@pytest.mark.parametrize("space", [Space(6, "layered", outputs=2), Space(5, inputs=2, max_fan_in=2)])
def test_canonical_form_ignores_names_and_nothing_else(space):
    stream, random = list(architectures(space)), Random(0)
    assert len({canonical(a) for a in stream}) == len(stream) == count_architectures(space)
    for architecture in random.sample(stream, 150):
        layers = architecture.layers[architecture.inputs :]
        order = sorted(range(architecture.hidden), key=lambda k: (layers[k], random.random()))
        assert canonical(architecture.reordered(order)) == canonical(architecture)
        assert not check(architecture.network()).problems


def test_canonical_form_of_many_like_branches_is_quick():
    chains = Architecture(1, ("tanh",) * 24, (*[1] * 12, *(2 << k for k in range(12)), 0xFFF << 13))
    assert canonical(chains.reordered([*range(11, -1, -1), *range(12, 24)])) == canonical(chains)


@pytest.mark.parametrize("space", [Space(8), Space(32, "free"), Space((1, 20), inputs=30)])
def test_too_many(space):
    with pytest.raises(TooManyError, match="anneal"):
        count_architectures(space)


@pytest.mark.parametrize(
    "options",
    [
        {"hidden": 10**12},
        {"hidden": -1},
        {"hidden": (3, 2)},
        {"hidden": 2, "rule": "loose"},
        {"hidden": 2, "activations": ("swish",)},
        {"hidden": 2, "max_fan_in": 0},
        {"hidden": 2, "inputs": 100},
    ],
)
def test_bad_spaces_are_refused(options):
    with pytest.raises(InputError):
        Space(**options)


def test_a_new_rule_is_one_entry():
    @rule("Short skips", "A synapse passes at most one layer.")
    def short_skips(source, target, into_output):
        return target - source <= 2

    try:
        expected = [
            a
            for a in architectures(Space(4, "free"))
            if all(a.layers[t] - a.layers[s] <= 2 for s, t in a.edges)
        ]
        assert set(map(canonical, architectures(Space(4, "short_skips")))) == set(map(canonical, expected))
    finally:
        del RULES["short_skips"]


def values(architecture, parameters, inputs):
    return forward(architecture.network(), parameters, inputs)[1][:, -architecture.outputs :]


def test_containment_matches_networkx_and_keeps_the_function():
    def graph(architecture):
        result = nx.DiGraph(architecture.edges)
        roles = [*range(architecture.inputs), *architecture.activations, *range(-architecture.outputs, 0)]
        nx.set_node_attributes(result, dict(enumerate(roles)), "role")
        return result

    rng = np.random.default_rng(0)
    for space in Space((1, 4)), Space((0, 2), "free", ("tanh", "sine"), inputs=2, outputs=2):
        sample = list(architectures(space))
        sample = Random(0).sample(sample, min(len(sample), 40))
        rows, graphs = np.arange(len(sample)), list(map(graph, sample))
        # Column k asks about architecture k alone.
        errors = 1 - np.eye(len(sample))
        shelf = catalogue(sample)
        donors, images = best_inside(
            shelf, errors, donors_among(shelf, errors, rows), rows, np.ones_like(errors)
        )
        assert (donors >= 0).sum() > 5
        for large, small in permutations(rows, 2):
            matcher = nx.isomorphism.DiGraphMatcher(graphs[large], graphs[small], node_match=dict.__eq__)
            assert (donors[large, small] == small) == matcher.subgraph_is_monomorphic()
            if donors[large, small] >= 0:
                a, b = sample[small], sample[large]
                parameters, inputs = rng.normal(size=a.parameter_count), rng.normal(size=(3, a.inputs))
                carried = carry(parameters, a, b, images[large, small, : a.hidden].tolist())
                np.testing.assert_allclose(values(b, carried, inputs), values(a, parameters, inputs))


@pytest.mark.parametrize(
    "space", [Space(4), Space((2, 5), "layered"), Space((0, 2), "free", ("tanh", "relu"))]
)
def test_moves_reach_the_whole_space_and_never_leave_it(space):
    expected = set(map(canonical, architectures(space)))
    current, random, seen = min(expected), Random(0), set()
    for _ in range(20_000):
        current, _ = neighbour(current, space, random)
        seen.add(current)
        if len(seen) == len(expected):
            break
    assert seen == expected


def test_a_drawing_in_any_order_keeps_its_function():
    rng = np.random.default_rng(1)
    original = list(architectures(Space(3, "free", inputs=2)))[-40]
    weights, inputs = rng.normal(size=original.parameter_count), rng.normal(size=(4, 2))
    network = original.network().with_parameters(weights)
    shuffled = type(network)((*network.neurons[:1:-1], *network.inputs), network.synapses[::-1])
    architecture, parameters = from_network(shuffled)
    np.testing.assert_allclose(values(architecture, parameters, inputs), values(original, weights, inputs))
