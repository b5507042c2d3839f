"""Prediction intervals and the training ranges."""

import io
import json
import warnings

import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace

import neurodraw.core as nd
from neurodraw.core.edits.weights import with_random_weights
from neurodraw.core.network.layout import tidy
from neurodraw.core.pipeline.calibration import calibration_from, margins
from neurodraw.core.pipeline.extrapolation import rounded_outwards

QUICK = {"method": "lm", "epochs": 5, "restarts": 1}


def coverage(project, frame):
    low, high = nd.interval(project, frame)
    return ((low[:, 0] <= frame.strength) & (frame.strength <= high[:, 0])).mean()


@pytest.mark.parametrize("rows", [5, 8, 9, 15, 100, 1000])
def test_an_interval_covers_its_level_on_average(rows):
    rng, project = np.random.default_rng(0), nd.Project(nd.layered("1-1").with_parameters([1, 0]))
    known = (
        replace(project, calibration=calibration_from(project, m)) for m in rng.normal(size=(500, rows, 1))
    )
    reach = np.array([margins(each, 0.9) for each in known])
    assert 0.89 < (np.abs(rng.normal(size=(500, 200))) <= reach).mean() < 0.95


def test_training_a_design_and_a_search_all_calibrate_on_their_test_rows(trained, table, mixes):
    designed = nd.design(table, seconds=0.3).project
    searched = nd.find_architecture(
        nd.TableTask(str(table)), nd.Space(hidden=1), epochs=20
    ).ranking.winner.project
    for project in (trained.project, designed, searched):
        misses = np.sort(np.abs(nd.evaluate(project).rows.residuals[:, 0]))
        assert margins(project, 0.9) == pytest.approx(misses[72], rel=2e-3)  # 73 / (80 + 1) ≥ 0.9
        assert 0.8 < coverage(project, mixes(2000, seed=1)) < 0.97
        assert project.ranges == trained.project.ranges


def test_the_command_needs_no_table_for_intervals_and_flags(command, trained, mixes, tmp_path):
    nd.save(replace(trained.project, task=nd.TableTask("gone.csv")), tmp_path / "net.json")
    frame = pd.DataFrame({"cement": [300, 5000, None], "water": [2, 1.5, 2.5], "dust": 0.5, "kind": "fine"})
    frame.to_csv(tmp_path / "new.csv", index=False)
    words = "predict", tmp_path / "net.json", "--data", tmp_path / "new.csv"
    code, output, errors = command(*words, "--interval", "0,9")
    found = pd.read_csv(io.StringIO(output))
    assert (code, list(found)) == (0, ["strength", "strength low", "strength high"])
    wanted = np.hstack([nd.predict(trained.project, frame), *nd.interval(trained.project, frame)])
    np.testing.assert_allclose(found, wanted)
    assert "Row 3: “cement” is 5000, outside the training range of 100 to 499." in errors
    assert "water" not in errors
    assert command(*words, "--interval", "90%")[1] == output
    assert "a share such as 0.9" in command(*words, "--interval", "90")[2]


def test_only_rows_outside_the_training_range_warn(trained, table):
    frame = pd.read_csv(table)
    learnt = frame[~np.isin(frame.index + 2, trained.test_rows)]
    with warnings.catch_warnings(action="error"):
        nd.predict(trained.project, learnt)
    with pytest.warns(
        nd.OutsideRangeWarning, match=r"Rows 1, 2, 3, 4, 5, … \(320 in all\): “water”"
    ) as caught:
        nd.predict(trained.project, learnt.assign(water=-learnt.water))
    assert caught[0].filename == __file__


def test_a_flag_stays_short_however_much_is_outside():
    features = np.random.default_rng(0).normal(size=(60, 40))
    project = nd.train(nd.layered("40-1"), nd.dataset(features, features[:, 0]), **QUICK).project
    with pytest.warns(nd.OutsideRangeWarning, match=r"More columns .* \(37\)") as caught:
        nd.predict(project, np.full((5000, 40), 99.0))
    assert [len(line) < 200 for line in str(caught[0].message).splitlines()] == [True] * 4
    rows = np.zeros((5000, 40))
    rows[[900, 4999], 7], rows[0, 7] = (-50, 9), np.nan
    with pytest.warns(nd.OutsideRangeWarning, match=r"^Rows 901, 5000 \(2 in all\): .* as far as -50,"):
        nd.predict(project, rows)


def with_ranges(network, *ranges):
    network = network.with_parameters(np.ones(network.parameter_count))
    names = [neuron.name for neuron in network.inputs]
    return nd.Project(network, ranges=tuple((name, *ends) for name, ends in zip(names, ranges, strict=True)))


def test_the_column_that_goes_farthest_is_named_first_and_a_hair_is_no_cause():
    project = with_ranges(nd.layered("5-1"), *[(0.00018, 0.99982)] * 5)
    with warnings.catch_warnings(action="error"):
        nd.predict(project, [0.99997, 0.00003, 0.5, 0.5, 0.5])
    with pytest.warns(
        nd.OutsideRangeWarning, match="^Row 1: “x5” is 70, outside the training range of 0 to 1."
    ):
        nd.predict(project, [1.01, 1.1, -2, 1.2, 70])


@pytest.mark.parametrize(
    ("ends", "in_formula", "wanted"),
    [
        ((100.1, 537.8), False, (100, 538)),
        ((2019.0, 2023.0), True, (2019, 2023)),
        ((0.57, 1130.09), False, (0, 1140)),
        ((0.57, 1130.09), True, (0.57, 1140)),
        ((-1.234e-9, 0.0), True, (-1.24e-9, 0)),
        ((-1.7e308, 1.7e308), False, (-1.7e308, 1.7e308)),
        ((0.123456, 0.123456), False, (0.123456, 0.123456)),
    ],
)
def test_a_range_is_rounded_outwards(ends, in_formula, wanted):
    assert rounded_outwards(*ends, in_formula) == wanted


@pytest.mark.parametrize("ranges", [True, False])
def test_gaps_and_far_values_are_found_all_through_a_long_array(ranges):
    project = with_ranges(nd.layered("4-1-1", "step"), *[(-1.0, 1.0)] * 4)
    rows, gaps = np.zeros((300_001, 4)), [0, 149_999, 150_000, 300_000]
    rows[gaps, 1], rows[[16_384, 299_999], 2] = np.nan, 5
    with warnings.catch_warnings(record=True, action="always") as caught:
        answers = nd.predict(project if ranges else project.network, rows)
    assert np.flatnonzero(np.isnan(answers)).tolist() == gaps
    assert [str(each.message).split(":")[0] for each in caught] == ["Rows 16385, 300000 (2 in all)"] * ranges


def test_ranges_grow_with_further_training_and_go_with_the_weights():
    project = nd.train(nd.layered("1-2-1"), "x^2", **QUICK).project
    later = nd.FormulaTask("x^2", ((2, 3),))
    assert nd.train(project, later, **QUICK).project.ranges == (("x", 0, 3),)
    assert nd.train(with_random_weights(project, 0), later, **QUICK).project.ranges == (("x", 2, 3),)


def test_no_change_of_the_function_keeps_the_interval(trained, saved, tmp_path):
    project, network = trained.project, trained.project.network
    hidden = network.hidden[0]
    neurons = tuple(replace(n, activation="relu") if n is hidden else n for n in network.neurons)
    by_hand = json.loads(saved.read_text("utf-8"))
    by_hand["synapses"][0]["weight"] += 1
    saved.write_text(json.dumps(by_hand), "utf-8")
    nd.export(project, tmp_path / "net.onnx")
    changed = [
        replace(project, network=network.with_parameters(np.roll(network.parameters, 1))),
        replace(project, network=nd.Network(neurons, network.synapses)),
        replace(project, network=nd.Network(network.neurons, network.synapses[1:])),
        replace(project, encoding=replace(project.encoding, outputs=())),
        with_random_weights(project, 1),
        nd.train(project, test_fraction=0, **QUICK).project,
        nd.load(saved),
        nd.import_onnx(tmp_path / "net.onnx"),
    ]
    for each in changed:
        with pytest.raises(nd.InputError, match="no prediction interval"):
            margins(each, 0.9)
        nd.save(each, tmp_path / "changed.json")
        assert "calibration" not in (tmp_path / "changed.json").read_text("utf-8")
    nd.save(replace(project, network=tidy(network), title="moved"), saved)
    assert margins(nd.load(saved), 0.9) == margins(project, 0.9)


def test_few_rows_are_owned_up_to(mixes):
    def learnt(rows):
        return nd.train(nd.layered("5-1"), nd.dataset(mixes(rows)), **QUICK).project

    with pytest.warns(UserWarning, match="only 8 unseen rows"):
        nd.interval(learnt(40), mixes(40))
    with pytest.raises(nd.InputError, match="takes 5 test rows, and there were 3"):
        nd.interval(learnt(15), mixes(15))


def test_cross_validation_or_new_rows_calibrate_a_network_without_test_rows(command, table, mixes, tmp_path):
    net, out = tmp_path / "net.json", tmp_path / "out.json"
    nd.save(nd.train(nd.layered("5-1"), table, test_fraction=0, **QUICK).project, net)
    code, output, errors = command("predict", net, "--data", table, "--interval", 0.9)
    assert (code, output) == (2, "")
    assert "evaluate NET --folds" in errors
    for words in ((), ("--data", table)):
        assert "rows that they have not seen" in command("evaluate", net, *words, "-o", out)[2]
    pd.concat([pd.read_csv(table), mixes(300, seed=2)]).to_csv(tmp_path / "more.csv", index=False)
    for words, rows in ((("--folds", 3), 400), (("--data", tmp_path / "more.csv"), 300)):
        assert command("evaluate", net, *words, "-o", out)[0] == 0
        assert nd.load(out).calibration.rows == rows
        assert 0.85 < coverage(nd.load(out), mixes(2000, seed=1)) < 0.95


def test_poor_weights_get_no_narrow_interval_from_the_folds_better_ones(table, mixes):
    project = nd.train(nd.layered("5-1"), table, test_fraction=0, **QUICK).project
    poor = replace(project, network=project.network.with_parameters([0.1] * 6))
    assert coverage(nd.evaluate(poor, folds=2).calibrated(), mixes(2000, seed=1)) > 0.85


def test_a_classifier_has_no_interval():
    project = nd.train(nd.layered("2-1"), nd.PointsTask("xor"), **QUICK).project
    with pytest.raises(nd.InputError, match="probabilities in place of an interval"):
        nd.interval(project, [[0, 0]])
