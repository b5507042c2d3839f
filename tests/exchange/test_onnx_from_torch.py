import warnings

import numpy as np
import pytest

from neurodraw.core.exchange.onnx_import import import_onnx
from neurodraw.core.messages import InputError

torch = pytest.importorskip("torch")
nn = torch.nn

ROWS = np.random.default_rng(0).normal(3, 2, (60, 4)).astype(np.float32)


def from_torch(module, path, rows=ROWS, opset=20):
    with warnings.catch_warnings(action="ignore"):
        options = {"input_names": ["x"], "dynamic_axes": {"x": {0: "rows"}}, "opset_version": opset}
        torch.onnx.export(module.eval(), (torch.tensor(rows),), path, dynamo=False, **options)
    return path


class Residual(nn.Module):
    def __init__(self):
        super().__init__()
        self.first, self.last = nn.Linear(4, 4), nn.Linear(8, 1)

    def forward(self, x):
        x = x.view(x.size(0), -1)
        return self.last(torch.cat([x + self.first(x / 2 - 1).sin(), -x], dim=1)).squeeze(1)


@pytest.mark.parametrize(
    "layers",
    [
        lambda: [nn.Linear(4, 5), nn.GELU(), nn.Dropout(), nn.Linear(5, 2, bias=False), nn.Softmax(1)],
        lambda: [nn.Linear(4, 5), nn.BatchNorm1d(5), nn.LeakyReLU(), nn.Linear(5, 1), nn.Sigmoid()],
        lambda: [
            nn.Flatten(),
            nn.Linear(4, 3),
            nn.LeakyReLU(0.3),
            nn.Linear(3, 3),
            nn.Linear(3, 2),
            nn.Softplus(),
        ],
        lambda: [Residual()],
    ],
)
def test_from_torch(layers, tmp_path, assert_matches):
    torch.manual_seed(0)
    module = nn.Sequential(*layers())
    rows = ROWS.reshape(-1, 2, 2) if isinstance(module[0], nn.Flatten | Residual) else ROWS
    module(torch.tensor(rows))  # Gives batch normalisation statistics of its own.
    path = from_torch(module, tmp_path / "m.onnx", rows)
    assert_matches(import_onnx(path), path, rows)


def test_activations_that_torch_spells_out(tmp_path, assert_matches):
    class Guarded(nn.Module):
        def forward(self, x):
            return torch.where(x > 20, x, nn.functional.softplus(x))

    torch.manual_seed(0)
    module = nn.Sequential(nn.Linear(4, 3), nn.GELU(), nn.Linear(3, 2), Guarded(), nn.Linear(2, 1))
    project = import_onnx(path := from_torch(module, tmp_path / "m.onnx", opset=13))
    assert_matches(project, path, 30 * ROWS)
    assert [neuron.activation for neuron in project.network.hidden] == ["gelu"] * 3 + ["softplus"] * 2


def test_a_refusal_names_the_operator(tmp_path):
    class Product(nn.Module):
        def forward(self, x):
            return x * x.tanh()

    for module, cause in ((nn.SELU(), "uses Selu, which"), (Product(), "uses Mul in a way")):
        with pytest.raises(InputError, match=cause):
            import_onnx(from_torch(module, tmp_path / "m.onnx"))


class Picking(nn.Linear):
    def forward(self, x):
        return super().forward(x[:, [3, 0, 1]]).tanh()[:, -1]


def test_columns_picked_by_index(tmp_path, assert_matches):
    path = from_torch(Picking(3, 2), tmp_path / "m.onnx")
    assert_matches(import_onnx(path), path, ROWS)


def test_a_softmax_before_the_end_is_the_one_blamed(tmp_path):
    with pytest.raises(InputError, match="uses Softmax"):
        import_onnx(from_torch(nn.Sequential(nn.Softmax(1), nn.Linear(4, 1)), tmp_path / "m.onnx"))


class Square(nn.Module):
    def forward(self, x):
        return x**2


@pytest.mark.parametrize(
    ("layer", "name"),
    [(nn.SiLU(), "silu"), (nn.ELU(), "elu"), (Square(), "square"), (nn.Sigmoid(), "sigmoid")],
)
def test_a_last_activation_becomes_the_outputs_own(layer, name, tmp_path, assert_matches):
    torch.manual_seed(0)
    path = from_torch(nn.Sequential(nn.Linear(4, 3), layer, nn.Linear(3, 2), layer), tmp_path / "m.onnx")
    assert_matches(project := import_onnx(path), path, ROWS)
    assert [neuron.activation for neuron in project.network.biased] == [name] * 5
