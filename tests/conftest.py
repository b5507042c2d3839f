import os
import secrets
import sys
from pathlib import Path

import pytest
from hypothesis import settings
from platformdirs import user_cache_path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if sys.platform == "win32":
    # Offscreen, Qt finds no font there by itself, and draws every letter as a wide box.
    os.environ.setdefault("QT_QPA_FONTDIR", os.path.expandvars(r"%WINDIR%\Fonts"))
    # The kernels stay where they are while `private_folders` moves the folder around them.
    os.environ.setdefault("NUMBA_CACHE_DIR", str(user_cache_path("neurodraw", appauthor=False)))

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


def pytest_configure(config):
    """Most tests predict for any rows at all. Those that are about this warning ask for it."""
    config.addinivalue_line(
        "filterwarnings", "ignore::neurodraw.core.pipeline.extrapolation.OutsideRangeWarning"
    )


def move_the_users_folders(patch, tmp_path_factory):
    home = tmp_path_factory.getbasetemp() / "homes" / secrets.token_hex(4)
    for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        patch.setenv(name, str(home))
    return home


@pytest.fixture(scope="session", autouse=True)
def private_folders_of_wider_fixtures(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        yield move_the_users_folders(patch, tmp_path_factory)


@pytest.fixture(autouse=True)
def private_folders(tmp_path_factory, monkeypatch):
    """Keep settings, recovery files and saved searches away from the user's own, and from other tests."""
    return move_the_users_folders(monkeypatch, tmp_path_factory)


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
    from neurodraw.core.engine.devices import cuda_card, gpus

    if request.param == "cuda" and not cuda_card():
        pytest.skip("no cuda device")
    if request.param != "cpu":
        pytest.importorskip("torch")
    if request.param in ("cuda", "mps") and request.param not in gpus():
        pytest.skip(f"no {request.param} device")
    return request.param
