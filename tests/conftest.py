import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


def pytest_configure(config):
    """Most tests predict for any rows at all. Those that are about this warning ask for it."""
    config.addinivalue_line("filterwarnings", "ignore::neurodraw.core.extrapolation.OutsideRangeWarning")


@pytest.fixture(scope="session")
def shared():
    """Real data, which lies beside the checkout and is not part of the project."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("no real data beside the checkout")
    return folder


@pytest.fixture
def command(capfd):
    """Run `neurodraw` with these words; give its exit code, standard output and standard error."""
    from neurodraw.cli.main import main

    def run(*words):
        code = main([str(word) for word in words])
        return code, *capfd.readouterr()

    return run


@pytest.fixture(scope="session")
def random_network():
    """Make a computable network with weights, skip synapses, and neurons and synapses in any order."""
    import numpy as np

    from neurodraw.core.network import templates
    from neurodraw.core.network.activations import ACTIVATIONS
    from neurodraw.core.network.model import Network

    def make(seed, activations=tuple(ACTIVATIONS)):
        rng = np.random.default_rng(seed)
        inputs, hidden, outputs = rng.integers(1, 4), rng.integers(0, 9), rng.integers(1, 4)
        edges = []
        for target in range(inputs, inputs + hidden + outputs):
            earlier = min(target, inputs + hidden)
            edges += [(s, target) for s in rng.choice(earlier, rng.integers(1, earlier + 1), replace=False)]
        plain = templates.from_edges(inputs, rng.choice(activations, hidden).tolist(), outputs, edges)
        network = Network(
            *(tuple(p[i] for i in rng.permutation(len(p))) for p in (plain.neurons, plain.synapses))
        )
        return network.with_parameters(rng.normal(0, 0.8, network.parameter_count))

    return make


@pytest.fixture(scope="session")
def torch():
    """Tests that take it as their reference are skipped where it is not installed."""
    return pytest.importorskip("torch")


@pytest.fixture(scope="session")
def autograd(torch):
    """The definition of a network in torch's own functions, sharing no code with the engine."""
    functional = torch.nn.functional

    functions = {
        "sigmoid": torch.sigmoid,
        "tanh": torch.tanh,
        "relu": torch.relu,
        "leaky_relu": functional.leaky_relu,
        "softplus": lambda z: functional.softplus(z, threshold=50),
        "gelu": functional.gelu,
        "sine": torch.sin,
        "gaussian": lambda z: torch.exp(-(z**2)),
        "identity": lambda z: z,
        "step": lambda z: (z > 0) + 0 * z,
        "silu": functional.silu,
        "elu": functional.elu,
        "square": torch.square,
    }

    class Autograd:
        activations = functions

        @staticmethod
        def outputs(network, parameters, inputs):
            values = dict(zip((n.id for n in network.inputs), torch.tensor(inputs).T, strict=True))
            biases = {n.id: parameters[len(network.synapses) + k] for k, n in enumerate(network.biased)}

            def value(name):
                if name not in values:
                    into = [(k, s.source) for k, s in enumerate(network.synapses) if s.target == name]
                    weighted = biases[name] + sum(parameters[k] * value(source) for k, source in into)
                    values[name] = functions[network.by_id[name].activation or "identity"](weighted)
                return values[name]

            return torch.stack([value(n.id) for n in network.outputs], 1)

        def error(self, network, parameters, inputs, targets, classifies=False):
            outputs, targets = self.outputs(network, parameters, inputs), torch.tensor(targets)
            if not classifies:
                return functional.mse_loss(outputs, targets)
            if outputs.shape[1] == 1:
                return functional.binary_cross_entropy_with_logits(outputs, targets)
            return functional.cross_entropy(outputs, targets)

    return Autograd()


@pytest.fixture
def no_device_fails(caplog):
    """Or the CPU would take over, and pass the test in its place."""
    yield
    assert [r.message for r in caplog.get_records("call") if r.name.endswith("engine.devices")] == []


@pytest.fixture(params=["cpu", "torch-cpu", "cuda", "mps"])
def device(request, no_device_fails):
    from neurodraw.core.engine.devices import gpus

    if request.param != "cpu":
        pytest.importorskip("torch")
    if request.param in ("cuda", "mps") and request.param not in gpus():
        pytest.skip(f"no {request.param} device")
    return request.param
