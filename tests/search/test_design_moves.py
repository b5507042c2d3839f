import networkx as nx
import numpy as np
import pytest
from scipy.optimize import minimize

from neurodraw.core.engine.cpu.wide_system import WideSystem
from neurodraw.core.engine.graph import flatten
from neurodraw.core.engine.losses import loss_on
from neurodraw.core.search.design.committee import _stacked
from neurodraw.core.search.design.examples import Examples
from neurodraw.core.search.design.growing import Style, grow
from neurodraw.core.search.design.linearised import LinesByOutput, WholeLines
from neurodraw.core.search.design.members import constant
from neurodraw.core.search.design.posterior import Meter, Posterior, Prior
from neurodraw.core.search.design.pruning import prune
from neurodraw.core.search.design.sparse import SparseNetwork


def examples(inputs, targets, classifies=False):
    return Examples(inputs, targets, loss_on(("identity",) * targets.shape[1], classifies))


@pytest.mark.parametrize("seed", range(25))
def test_removing_synapses_equals_setting_them_to_zero(random_network, seed):
    drawn, rng = random_network(seed), np.random.default_rng(seed)
    network = SparseNetwork.of_graph(flatten(drawn), np.array(drawn.parameters))
    rows = examples(rng.normal(size=(20, network.inputs)), np.zeros((20, network.outputs)))
    kept = rng.random(network.synapses) < 0.6
    zeroed = network.with_parameters(network.parameters * np.append(kept, [1] * len(network.activations)))
    smaller, rest = SparseNetwork.from_numbers(network.keeping(kept).as_numbers())
    assert rows.answers(smaller) == pytest.approx(rows.answers(zeroed)) and not len(rest)
    hidden = set(range(smaller.inputs, smaller.first_output))
    assert hidden <= set(smaller.sources) & set(smaller.targets)


def test_pruning_a_line_removes_the_input_that_least_squares_misses_least():
    rng = np.random.default_rng(0)
    inputs = rng.normal(size=(200, 5)) @ rng.normal(size=(5, 5))
    y = inputs @ [1, 0.3, -0.8, 0.5, 0.2] + rng.normal(size=200)
    line = SparseNetwork.wired(5, (), ("identity",), np.arange(5), np.full(5, 5))
    posterior = Posterior(line, examples(inputs, y[:, None]), Meter(), Prior(1e-6), trust=200.0)
    posterior.settle(20, 0)
    assert prune(posterior, 0, size=5)
    left = [np.linalg.lstsq(np.c_[np.delete(inputs, k, 1), np.ones(200)], y)[1][0] / 200 for k in range(5)]
    assert set(range(5)) - set(posterior.network.sources) == {np.argmin(left)}
    assert posterior.error == pytest.approx(min(left), rel=1e-4)


@pytest.mark.parametrize(("depth", "classifies"), [(1, False), (2, True), (3, False)])
def test_growth_keeps_the_network_sound_and_no_deeper_than_allowed(depth, classifies):
    rng = np.random.default_rng(depth)
    inputs = rng.normal(size=(300, 3))
    targets = np.sin(inputs * inputs[:, ::-1] + inputs[:, [1]])
    rows = examples(inputs, np.eye(3)[targets.argmax(axis=1)] if classifies else targets, classifies)
    posterior = Posterior(constant(rows, ("identity",) * 3, Meter()), rows, Meter())
    first = posterior.error
    for _ in range(10):
        grow(posterior, Style(("tanh", "gaussian"), depth), 12, 0.5, rng)
        posterior.settle(4)
        network = posterior.network
        graph = nx.DiGraph(zip(network.sources.tolist(), network.targets.tolist(), strict=True))
        assert (network.sources < network.targets).all() and graph.number_of_edges() == network.synapses
        assert nx.dag_longest_path_length(graph) <= depth + 1
    assert posterior.error < 0.6 * first
    assert rows.excess(network).sum() == pytest.approx(posterior.error, rel=1e-3)


@pytest.mark.parametrize("classifies", [False, True])
@pytest.mark.parametrize("seed", range(8))
def test_lines_by_output_give_what_the_kernel_s_whole_lines_do(random_network, seed, classifies):
    drawn, rng = random_network(seed), np.random.default_rng(seed)
    network = SparseNetwork.of_graph(flatten(drawn), np.array(drawn.parameters))
    ends = network.activations[network.hidden :]
    targets = rng.dirichlet(np.ones(network.outputs), 40)
    rows = Examples(rng.normal(size=(40, network.inputs)), targets, loss_on(ends, classifies), rng.random(40))
    kernel = WideSystem(rows.objective(network), "float64")
    whole, split = (
        WholeLines(network, kernel.lines(network.parameters)),
        LinesByOutput(network, rows, "float64"),
    )
    new = rng.normal(size=(6, 40)), rng.integers(len(network.activations), size=6)
    expected = kernel.build(network.parameters)[1], whole.pulls, whole.curvatures, *whole.products(*new)
    found = split.system(), split.pulls, split.curvatures, *split.products(*new)
    for ours, theirs in zip(found, expected, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-7)


def test_the_committee_s_weights_are_the_best_on_the_simplex():
    rng = np.random.default_rng(0)
    misses = (
        rng.normal(size=(5000, 1)) + rng.normal(size=(4, 5000, 1)) * np.array([0.5, 1, 1, 3])[:, None, None]
    )
    best = minimize(
        lambda weights: np.mean(np.tensordot(weights, misses, 1) ** 2),
        np.full(4, 0.25),
        bounds=[(0, 1)] * 4,
        constraints={"type": "eq", "fun": lambda weights: weights.sum() - 1},
    )
    assert _stacked(misses) == pytest.approx(best.x, abs=0.01)
