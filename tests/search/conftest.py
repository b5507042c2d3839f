import os
import sys

import numpy as np
import pytest

if "WINECONFIGDIR" in os.environ:  # Dask would wait for ever for Wine's clock to stand still.
    sys.modules["distributed"] = None


@pytest.fixture(scope="session")
def true_error():
    """∫(N − φ)² over [0, 1] for a file's object with sigmoid neurons, by the midpoint rule in plain NumPy."""

    def integrate(network, function):
        x = (np.arange(20_000) + 0.5) / 20_000
        values = {network["neurons"][0]["id"]: x}
        for neuron in network["neurons"][1:]:
            into = [s for s in network["synapses"] if s["to"] == neuron["id"]]
            total = neuron["bias"] + sum(s["weight"] * values[s["from"]] for s in into)
            values[neuron["id"]] = np.exp(-np.logaddexp(0, -total))
        return np.mean((total - function(x)) ** 2)

    return integrate
