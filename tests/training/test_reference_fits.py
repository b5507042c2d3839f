"""What the defaults reach on problems with known answers."""

import numpy as np
import pytest
from sklearn.compose import TransformedTargetRegressor
from sklearn.metrics import root_mean_squared_error
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from neurodraw.core import PointsTask, TableTask, dataset, layered, predict, thesis, train


@pytest.mark.parametrize("seed", range(8))
def test_n33_fits_polynomials_of_degree_five(seed):
    rng = np.random.default_rng(seed)
    coefficients = rng.uniform(-1, 1, 6) if seed % 2 else rng.choice([-1.0, 1.0], 6)
    trained = train(thesis("N33"), " + ".join(f"({c})*x^{k}" for k, c in enumerate(coefficients)))
    nodes, weights = np.polynomial.legendre.leggauss(100)
    x = (nodes + 1) / 2
    misses = np.ravel(predict(trained.project, x[:, None])) - np.polynomial.polynomial.polyval(
        x, coefficients
    )
    assert weights @ misses**2 / 2 <= 1e-6
    assert trained.project.encoding is None


@pytest.mark.parametrize(("name", "sizes"), [("Rat42", "1-1-1"), ("Thurber", "1-3-1"), ("Gauss1", "1-7-1")])
def test_nist_certified_residuals(shared, name, sizes):
    path = shared / "data" / "nist" / f"{name}.dat"
    certified = float(path.read_text().split("Residual Sum of Squares:")[1].split()[0])
    y, x = np.loadtxt(path, skiprows=60).T
    trained = train(layered(sizes), dataset(x[:, None], y), test_fraction=0)
    assert np.sum((np.ravel(predict(trained.project, x[:, None])) - y) ** 2) <= certified


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    ("name", "reading"), [("concrete.csv", {"delimiter": ",", "skiprows": 1}), ("airfoil_self_noise.dat", {})]
)
@pytest.mark.parametrize("first_held_out", [0, 4])
def test_defaults_generalise_better_than_scikit_learn(shared, name, reading, first_held_out):
    table = np.loadtxt(shared / "data" / "tables" / name, **reading)
    held = np.arange(len(table)) % 5 == first_held_out
    inputs, targets = table[~held, :-1], table[~held, -1]

    def rmse(answers):
        return root_mean_squared_error(table[held, -1], np.ravel(answers))

    def theirs(seed):
        model = MLPRegressor(
            hidden_layer_sizes=(8,), activation="tanh", solver="lbfgs", max_iter=1000, random_state=seed
        )
        scaled = TransformedTargetRegressor(
            make_pipeline(StandardScaler(), model), transformer=StandardScaler()
        )
        return rmse(scaled.fit(inputs, targets).predict(table[held, :-1]))

    trained = train(layered([inputs.shape[1], 8, 1], "tanh"), dataset(inputs, targets), test_fraction=0)
    assert rmse(predict(trained.project, table[held, :-1])) < np.median([theirs(seed) for seed in range(3)])


@pytest.mark.parametrize("activation", ["sigmoid", "tanh", "relu"])
def test_defaults_separate_the_spirals(activation):
    assert train(layered("2-8-8-1", activation), PointsTask("spirals")).progress.test_accuracy >= 0.98


@pytest.mark.parametrize("classify", [False, True])
def test_a_table_of_parity_is_not_taken_for_noise(classify):
    bits = np.array([[number >> place & 1 for place in range(4)] for number in range(16)], float)
    trained = train(
        layered("4-6-1", "tanh"), dataset(bits, bits.sum(1) % 2, classify=classify), test_fraction=0
    )
    assert trained.train_error < 1e-6


def test_tight_spirals_are_not_taken_for_noise(shared):
    task = TableTask(str(shared / "data" / "tables" / "two-spirals.txt"), classify=True)
    assert train(layered("2-8-8-1", "tanh"), task, test_fraction=0).progress.train_accuracy >= 0.99


@pytest.mark.parametrize("signal", [0, 0.5])
def test_noise_is_not_taken_for_a_pattern(signal):
    rows = np.random.default_rng(0).normal(size=(1080, 4))
    inputs, targets = rows[:, :3], rows[:, 3] + signal * rows[:, 0]
    trained = train(layered("3-20-1", "tanh"), dataset(inputs[:80], targets[:80]), test_fraction=0)
    assert np.mean((np.ravel(predict(trained.project, inputs[80:])) - targets[80:]) ** 2) < 1.25
