"""What makes the torch back end fit for a GPU, held on the CPU."""

from collections import Counter

import numpy as np
import pytest

from neurodraw.core.engine.graph import flatten
from neurodraw.core.engine.layers import LayeredNetwork
from neurodraw.core.engine.objective import Objective
from neurodraw.core.network import templates
from neurodraw.core.training.optimisers.start import start_population
from neurodraw.core.training.settings import Settings

torch = pytest.importorskip("torch")
TorchDispatchMode = pytest.importorskip("torch.utils._python_dispatch").TorchDispatchMode
WAITS_FOR_THE_DEVICE = {"_local_scalar_dense", "nonzero", "masked_select", "equal", "_linalg_check_errors"}


class Operations(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.counts = Counter()

    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        if not function.is_view:
            self.counts[function.overloadpacket.__name__] += 1
        return function(*args, **kwargs or {})


def population_of(members, method):
    inputs = np.linspace(-1, 1, 32)[:, None]
    objective = Objective(flatten(templates.thesis("N36")), inputs, inputs**3)
    starts = np.random.default_rng(0).normal(size=(members, 14))
    settings = Settings(method=method, batch="all", precision="float64")
    return start_population(objective, starts, settings, "torch-cpu")


def operations(members, method, epochs):
    population = population_of(members, method)
    with Operations() as seen:
        population.advance(epochs)
    return seen.counts


@pytest.mark.parametrize(
    ("method", "most"), [("adam", 130), ("lm", 130), ("anneal", 120), ("anneal-classic", 110)]
)
def test_a_step_is_a_bounded_number_of_operations_and_never_waits(method, most):
    step = operations(8, method, 3) - operations(8, method, 2)
    assert step.total() <= most
    assert operations(200, method, 3) == operations(8, method, 3)
    assert not WAITS_FOR_THE_DEVICE & operations(8, method, 3).keys()


@pytest.mark.parametrize("method", ["adam", "lm", "anneal-classic"])
def test_running_out_of_memory_splits_the_batch_and_loses_nothing(monkeypatch, method):
    roomy, tight = population_of(20, method), population_of(20, method)
    roomy.advance(8)
    tight.advance(3)
    forward, calls = LayeredNetwork.forward, iter(range(10**6))

    def forward_in_little_memory(self, parameters, inputs):
        if len(parameters) > 6 and next(calls) >= 2:
            raise torch.OutOfMemoryError
        return forward(self, parameters, inputs)

    monkeypatch.setattr(LayeredNetwork, "forward", forward_in_little_memory)
    tight.advance(5)
    np.testing.assert_allclose(tight.parameters, roomy.parameters, atol=1e-8)
