import numpy as np
import pandas as pd
import pytest

import neurodraw.core as nd


@pytest.fixture(scope="session")
def mixes():
    """Make a table: `strength` depends much on `cement`, less on `water` and `kind`, and not on `dust`."""

    def make(rows, seed=0):
        rng = np.random.default_rng(seed)
        cement, water, noise = rng.uniform(100, 500, rows), rng.uniform(1, 3, rows), rng.normal(size=rows)
        kind = rng.choice(["fine", "rough"], rows)
        strength = 30 + 20 * np.tanh((cement - 300) / 50) - 6 * water + 4 * (kind == "fine") + noise
        columns = {"cement": cement, "water": water, "dust": rng.normal(size=rows), "kind": kind}
        return pd.DataFrame(columns | {"strength": strength})

    return make


@pytest.fixture(scope="session")
def table(mixes, tmp_path_factory):
    path = tmp_path_factory.mktemp("judging") / "mixes.csv"
    mixes(400).to_csv(path, index=False)
    return path


@pytest.fixture(scope="session")
def trained(table):
    return nd.train(nd.layered("5-3-1", "tanh"), table, method="lm", epochs=60, restarts=2)


@pytest.fixture
def saved(trained, tmp_path):
    nd.save(trained.project, tmp_path / "net.json")
    return tmp_path / "net.json"
