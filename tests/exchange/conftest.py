import numpy as np
import pytest
from msgspec.structs import replace

from neurodraw.core.network.activations import ACTIVATIONS
from neurodraw.core.network.editing import change_neurons
from neurodraw.core.network.model import Network
from neurodraw.core.network.templates import from_edges
from neurodraw.core.pipeline.prediction import predict
from neurodraw.core.project import Project
from neurodraw.core.tasks.functions import FUNCTIONS, OF_TWO
from neurodraw.core.tasks.model import Column, Encoding, Scaling

HOSTILE = ['"); exit(1); //', "*/ ??/ \\", "'''\n$name {0} %s", "=1+1", "<b>размер</b>", "\\input{x}&"]
KINDS = ["plain", "scaled", "one-output classes", "classes", "softmax", "log_softmax", "formulas"]
KINDS += ["numbers by tanh sigmoid identity", "classes by sigmoid", "classes by tanh", "classes by elu"]
KINDS += ["classes by sigmoid sigmoid sigmoid", "classes by tanh leaky_relu identity"]


def random_network(rng, inputs, outputs):
    """Every activation twice, wired at random with skips, and listed in no order."""
    activations = rng.permutation([*ACTIVATIONS] * 2).tolist()
    first_output = inputs + len(activations)
    edges = {
        (int(source), target)
        for target in range(inputs, first_output + outputs)
        for source in rng.integers(0, min(target, first_output), 3)
    }
    edges |= {(source, first_output + source % outputs) for source in range(first_output)}
    network = from_edges(inputs, activations, outputs, sorted(edges))
    network = network.with_parameters(rng.normal(0, 0.5, network.parameter_count))
    return Network(
        *(
            tuple(items[i] for i in rng.permutation(len(items)))
            for items in (network.neurons, network.synapses)
        )
    )


@pytest.fixture(params=KINDS)
def case(request):
    return case_of(request.param)


@pytest.fixture
def cases():
    return list(map(case_of, KINDS))


def case_of(kind):
    """A project with hostile names, and raw features for it with a category as its index."""
    rng = np.random.default_rng(KINDS.index(kind))
    features = np.column_stack([rng.uniform(0.1, 0.9, 25), rng.integers(0, 2, 25), rng.normal(0, 3, 25)])
    if kind == "plain":
        return Project(random_network(rng, 3, 2)), features
    formulas = [f"{name}(x, z)" if name in OF_TWO else f"{name} x" for name in FUNCTIONS]
    formulas = [*formulas, "atan(9z)", "(x < z) - (-x)^2", "1/3", "--z"] if kind == "formulas" else []
    inputs, outputs = 4 + len(formulas), 1 if kind == "one-output classes" else 3
    activations = kind.partition(" by ")[2].split()
    outputs = len(activations) or outputs
    network = random_network(rng, inputs, outputs)
    for neuron, activation in zip(network.outputs, activations, strict=False):
        network = change_neurons(network, [neuron.id], activation=activation)
    given = dict(zip((neuron.id for neuron in network.inputs), formulas, strict=False))
    neurons = [
        replace(n, formula=given.get(n.id), label=HOSTILE[i % 6]) for i, n in enumerate(network.neurons)
    ]
    classes = tuple(HOSTILE[3 : 3 + max(outputs, 2)]) if "classes" in kind else None

    def scalings(count):
        return tuple(Scaling(rng.normal(), rng.uniform(0.5, 3)) for _ in range(count))

    encoding = Encoding(
        (Column(HOSTILE[0]), Column(HOSTILE[1], (HOSTILE[0], HOSTILE[4])), Column(HOSTILE[2])),
        (Column(HOSTILE[3], classes),) if classes else tuple(map(Column, HOSTILE[3:])),
        scalings(inputs),
        () if classes else scalings(outputs),
        final=kind if "softmax" in kind else None,
    )
    return Project(Network(tuple(neurons), network.synapses), encoding=encoding), features


@pytest.fixture
def run_onnx():
    def run(path, rows):
        onnxruntime = pytest.importorskip("onnxruntime")
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 3
        session = onnxruntime.InferenceSession(path, options)
        return session.run(None, {session.get_inputs()[0].name: rows})

    return run


@pytest.fixture
def assert_matches(run_onnx):
    def check(project, path, rows):
        expected = run_onnx(path, rows)[0].reshape(len(rows), -1)
        found = predict(project, rows.reshape(len(rows), -1))
        np.testing.assert_allclose(found, expected, rtol=1e-4, atol=1e-5 * np.abs(expected).max())

    return check
