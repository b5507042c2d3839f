import csv
import io
import json
from itertools import permutations

import networkx as nx
import numpy as np
import pytest

from neurodraw.core.messages import InputError
from neurodraw.core.network import templates
from neurodraw.core.pipeline.prediction import predict
from neurodraw.core.project import from_object, to_object
from neurodraw.core.search import reports, rounds
from neurodraw.core.search.api import find_architecture
from neurodraw.core.search.enumeration import TooManyError
from neurodraw.core.search.families import Family, polynomials, read_ranges
from neurodraw.core.search.promise import expected_logarithms
from neurodraw.core.search.rules import Space
from neurodraw.core.search.verdict import caveats, verdict
from neurodraw.core.tasks.expression import parse
from neurodraw.core.tasks.model import FormulaTask, PointsTask, TableTask

QUICK = {"restarts": 8, "epochs": 300}


def contained_pairs(entries):
    def graph(entry):
        result = nx.DiGraph([synapse.ends for synapse in entry.network.synapses])
        roles = {n.id: n.activation or n.id for n in entry.network.neurons}
        nx.set_node_attributes(result, roles, "role")
        return result

    graphs = {entry: graph(entry) for entry in entries}
    matcher = nx.isomorphism.DiGraphMatcher
    return [
        (small, large)
        for small, large in permutations(entries, 2)
        if matcher(graphs[large], graphs[small], node_match=dict.__eq__).subgraph_is_monomorphic()
    ]


def test_worst_cases_of_two_hidden_neurons(command, true_error):
    code, out, _ = command("search", "--hidden", 2, "--family", "poly5", "--seed", 3, "--json")
    result = json.loads(out)
    entries = {entry["name"]: entry for entry in [*result["ranking"], result["fully_connected"]]}
    assert (code, result["count"], list(entries)) == (0, 2, ["N21", "N22", "N23"])
    # From a separate prototype's search.
    assert 1e-5 < entries["N21"]["error"] < 4e-5
    assert 1.9e-2 < entries["N22"]["error"] < 7.6e-2
    assert entries["N23"]["error"] < 1e-7
    for entry in entries.values():
        polynomial = np.polynomial.Polynomial(entry["worst_function"])
        assert np.abs(polynomial.coef).max() <= 1 and entry["median_error"] < entry["error"] / 3
        assert entry["error"] == pytest.approx(true_error(entry["network"], polynomial), rel=0.01)
        task, x = from_object(entry["network"]).task, np.linspace(0, 1, 5)
        np.testing.assert_allclose(parse(task.target).evaluate({"x": x}), polynomial(x))


def test_a_known_worst_case_inside_the_range():
    """A line misses (x − a)² b by b²/180 whatever a is, and b(2 − b) peaks at b = 1."""
    family = Family("f(x) = b(2-b)(x-a)^2", read_ranges("a = -1..1, b: 0 .. 1,9"))
    entry = find_architecture(family, 0, **QUICK).ranking[0]
    assert entry.error == pytest.approx(1 / 180, rel=1e-3)
    assert entry.worst_function[1] == pytest.approx(1, abs=0.03)


def test_errors_are_true_sorted_and_never_above_a_contained_network(true_error):
    ranking = find_architecture("sin(9x)/(1+x)", Space((1, 4)), **QUICK).ranking
    errors = [entry.error for entry in ranking]
    assert len(errors) == 32 and errors == sorted(errors)
    pairs = contained_pairs([*ranking, ranking.fully_connected])
    assert len(pairs) > 100 and all(large.error <= small.error for small, large in pairs)
    for entry in ranking:
        expected = true_error(to_object(entry.project), lambda x: np.sin(9 * x) / (1 + x))
        assert entry.error == pytest.approx(expected, rel=0.02)
    front = [ranking[place] for place in ranking.front]
    unbeaten = [
        entry
        for place, entry in enumerate(ranking)
        if all(e.architecture.parameter_count > entry.architecture.parameter_count for e in ranking[:place])
    ]
    assert [entry.name for entry in front] == [entry.name for entry in reversed(unbeaten)]


def test_a_screened_search_keeps_containment_and_gives_the_promising_the_full_effort(monkeypatch):
    monkeypatch.setattr(rounds, "MOST_UNSCREENED", 50)
    monkeypatch.setattr(rounds, "FIELDS", (32, 16, 8))
    ranking = find_architecture("sin(9x)/(1+x)", Space(3, "free"), **QUICK).ranking
    finalists = [entry for entry in ranking if entry.finalist]
    assert len(ranking) == 98 and len(finalists) < 60 and ranking[0].finalist and ranking[0].error < 1e-4
    assert max(entry.architecture.synapse_count for entry in finalists) == 10
    assert all(large.error <= small.error for small, large in contained_pairs(ranking[::3]))


def test_promise_sees_through_luck_and_fits_that_blew_up():
    rng = np.random.default_rng(0)
    traits = rng.integers(5, size=(9000, 6), dtype=np.uint8)
    truth = -2.0 * (traits[:, 0] > 1) - np.sqrt(traits[:, 1])
    errors = np.exp(truth + rng.normal(size=9000))
    errors[:20] = np.inf
    assert np.std(expected_logarithms(traits, errors) - truth) < 0.15


def test_worst_cases_respect_containment():
    ranking = find_architecture(polynomials(3), Space((0, 1), "free"), restarts=8, epochs=100).ranking
    pairs = contained_pairs(list(ranking))
    assert len(pairs) == 2
    for small, large in pairs:
        assert large.error <= small.error and large.median_error <= small.median_error


def test_exact_fits_tie_and_the_smallest_wins():
    standings = find_architecture("3/(1+exp(2-5x)) - 1", Space((1, 3), "free"), **QUICK)
    ranking = standings.ranking
    assert ranking.winner.architecture.parameter_count == 4 and ranking.winner.error < 1e-12
    assert (ranking.ranks == 1).sum() > 50
    assert "does as well" in verdict(standings)


def test_the_error_across_a_jump_is_true():
    """A line misses a unit step at a by a(1 − a)(1 − 3a(1 − a))."""
    share = 0.37 * (1 - 0.37)
    entry = find_architecture("x > 0.37", 0, **QUICK).ranking[0]
    assert entry.error == pytest.approx(share * (1 - 3 * share), rel=1e-6)


def test_a_task_far_from_unit_size():
    task = FormulaTask("1e6 * ((x-2000)/10)^2", ((2000, 2010),))
    assert find_architecture(task, 2, **QUICK).ranking[0].error < 1e12 * 1e-8


def test_a_table_is_fitted_to_every_training_row_and_answers_in_its_units():
    rng = np.random.default_rng(0)
    a, b = rng.uniform(0, 10, (2, 300))
    y = 500 + 100 * np.tanh(a - 5) + 20 * b + rng.normal(0, 5, 300)
    text = '"=cmd()",<b>,h1\n' + "".join(f"{row[0]},{row[1]},{row[2]}\n" for row in zip(a, b, y, strict=True))
    standings = find_architecture(TableTask(text=text), Space((0, 1), "free", ("tanh",)), **QUICK)
    problem, winner = standings.ranking.problem, standings.ranking.winner
    rows = [set(points.inputs[:, 0]) for points in (problem.training, problem.test)]
    assert sum(map(len, rows)) == len(set.union(*rows)) == 300
    assert winner.architecture.synapse_count == 3 and 15 < winner.error < 40 and 15 < winner.test_error < 40
    answers = predict(from_object(to_object(winner.project)), np.column_stack([a, b]))
    assert np.mean((np.ravel(answers) - y) ** 2) == pytest.approx(25, rel=0.25)
    cells = [cell for row in csv.reader(io.StringIO(reports.as_csv(standings))) for cell in row]
    assert len(cells) > 50 and not any(cell.startswith(("=", "+", "-", "@")) for cell in cells)


def test_xor_needs_a_hidden_neuron():
    ranking = find_architecture(PointsTask("xor-gate"), Space((0, 1), "free"), **QUICK).ranking
    assert ranking.winner.architecture == ranking.winner.architecture.fully_connected()
    assert ranking.winner.error < 0.4 and ranking[-1].error == pytest.approx(np.log(2), rel=0.01)


@pytest.mark.parametrize("method", ["sgd", "adam", "anneal"])
def test_other_trainers(method):
    ranking = find_architecture("sin(6x)", (0, 2), method=method, restarts=4, epochs=2000).ranking
    assert ranking[0].error < ranking[-1].error / 3


def test_step_neurons_are_annealed():
    space = Space(1, activations=("step", "identity"))
    winner = find_architecture("x > 0.5", space, restarts=8, epochs=3000).ranking.winner
    assert winner.architecture.activations == ("step",) and winner.error < 0.04
    with pytest.raises(InputError, match="gradient"):
        find_architecture("x", space, method="lm")


def test_the_thesis_procedure_shares_one_polynomial_and_does_not_converge():
    ranking = find_architecture(polynomials(), 3, as_in_thesis=True, epochs=200).ranking
    entries = [*ranking, ranking.fully_connected]
    assert sorted(entry.name for entry in entries) == [f"N3{number}" for number in range(1, 7)]
    assert len({entry.worst_function.tobytes() for entry in entries}) == 1
    x = ranking.problem.validation.inputs
    for entry in entries:
        misses = entry.answers(x) - np.polynomial.Polynomial(entry.worst_function)(x)
        assert 1e-7 < entry.error == pytest.approx(np.mean(misses**2))


def test_the_rate_reaches_the_trainer_and_divergence_leaves_finite_errors():
    usual, wild = (find_architecture("x^2", 2, as_in_thesis=True, rate=rate).ranking for rate in (0.1, 1e9))
    assert usual[0].error < 1e-3 < wild[0].error and np.isfinite(wild.errors).all()


def test_a_padded_batch_finds_the_same_errors(device):
    def errors(device):
        ranking = find_architecture("sin(5x)", Space((0, 1), "free"), device=device, **QUICK).ranking
        return {entry.name: entry.error for entry in ranking}

    assert errors(device) == pytest.approx(errors("cpu"), rel=0.2)


def test_annealing_over_structures_improves_on_the_drawing():
    chain = templates.layered([1, *[1] * 5, 1])
    standings = find_architecture(
        "sin(9x)", Space((5, 9)), anneal_seconds=1.0, drawn=chain, start_from_drawn=True, **QUICK
    )
    assert not standings.exhaustive and standings.complete and standings.count > 1
    # A chain is monotone, and no monotone function comes near.
    assert standings.ranking[0].error < 0.1 and standings.ranking.fully_connected.error < 0.1
    assert "Not exhaustive" in caveats(standings)[0]
    with pytest.raises(TooManyError):
        find_architecture("sin(9x)", Space((5, 9)))
    with pytest.raises(InputError, match="outside these rules"):
        find_architecture("x", 2, anneal_seconds=1, drawn=chain, start_from_drawn=True)
