import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import neurodraw.core as nd


@parametrize_with_checks([nd.NetworkRegressor(seconds=0.02), nd.NetworkClassifier(seconds=0.02)])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_a_data_frame_with_text_gives_a_project_that_has_its_names_and_all_its_rows(mixes):
    frame, new = mixes(200), mixes(100, seed=1)
    model = nd.NetworkRegressor(seconds=0.5).fit(frame.drop(columns="strength"), frame.strength)
    assert model.score(new.drop(columns="strength"), new.strength) > 0.98
    assert model.predict(new.drop(columns="strength")) == pytest.approx(nd.predict(model.project_, new)[:, 0])
    assert model.project_.encoding.targets[0].name == "strength"
    assert ("cement", frame.cement.min(), frame.cement.max()) in model.project_.ranges
    assert nd.evaluate(model.project_, frame).seen().all()
    again = nd.NetworkRegressor(model.project_).fit(new.drop(columns="strength"), new.strength)
    assert again.project_.network.parameter_count == model.project_.network.parameter_count
    assert again.score(frame.drop(columns="strength"), frame.strength) > 0.9
    with pytest.raises(ValueError, match="empty cells"):
        model.predict(new.drop(columns="strength").assign(cement=np.nan))


def test_a_given_network_works_in_a_pipeline_under_cross_validation():
    features = np.random.default_rng(0).normal(size=(150, 2))
    labels = np.where(features.prod(axis=1) > 0, "same", "other")
    model = make_pipeline(StandardScaler(), nd.NetworkClassifier("2-4-1"))
    assert cross_val_score(model, features, labels, cv=2).min() > 0.75  # A line gets half.


def test_a_given_networks_weights_do_not_leak_into_the_fit():
    features = pd.DataFrame({"a": np.linspace(0, 1, 30)})
    drawn = nd.layered("1-2-1", "tanh")
    fits = (
        nd.NetworkRegressor(n).fit(features, features.a**2) for n in (drawn, drawn.with_parameters([1] * 7))
    )
    assert len({fit.project_.network for fit in fits}) == 1


def test_scikit_learn_is_optional():
    code = "import sys; sys.modules['sklearn'] = None; from neurodraw.core import *; print(1); "
    done = subprocess.run(
        [sys.executable, "-c", code + "from neurodraw.core import NetworkRegressor"], capture_output=True
    )
    assert done.stdout.strip() == b"1"
    assert b"need scikit-learn" in done.stderr
