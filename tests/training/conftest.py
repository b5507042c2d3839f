import numpy as np
import pytest

from neurodraw.core.tasks.split import Samples, Split


@pytest.fixture
def curve():
    """Make the split of a function of one variable, with no test rows."""

    def make(function=lambda x: np.sin(5 * x), samples=48, domain=(0, 1)):
        inputs = np.linspace(*domain, samples)[:, None]
        train = Samples(inputs, function(inputs))
        return Split(train, train.take(slice(0)), np.ones(1))

    return make


@pytest.fixture
def exact_device(device):
    if device == "mps":
        pytest.skip("MPS has no float64")
    return device
