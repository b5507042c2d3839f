"""What the defaults reach: `python benchmarks/quality.py [DATA]`.

DATA is a folder with nist/{Rat42,Thurber,Gauss1}.dat, tables/concrete.csv and tables/airfoil_self_noise.dat.
"""

import os
import sys
import time
import warnings
from pathlib import Path

import numpy as np
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.neural_network import MLPRegressor
from threadpoolctl import threadpool_limits

import neurodraw.core as nd

SEEDS = range(10)
DECAYS = (0.001, 0.01, 0.1, 1)


def timed_training(*given, **settings):
    began = time.perf_counter()
    return nd.train(*given, **settings), time.perf_counter() - began


def polynomials():
    rng, (nodes, weights) = np.random.default_rng(0), np.polynomial.legendre.leggauss(200)
    x, errors, times = (nodes + 1) / 2, [], []
    for number in range(200):
        coefficients = rng.uniform(-1, 1, 6) if number % 2 else rng.choice([-1.0, 1.0], 6)
        formula = " + ".join(f"({c})*x^{k}" for k, c in enumerate(coefficients))
        trained, seconds = timed_training(nd.thesis("N33"), formula)
        misses = nd.predict(trained.project, x[:, None]).ravel() - np.polyval(coefficients[::-1], x)
        errors.append(weights @ misses**2 / 2)
        times.append(seconds)
    print(f"N33 on 200 polynomials: ∫(N − φ)² at most {max(errors):.0e}, in at most {max(times):.2f} s")


def spirals():
    for activation in ("sigmoid", "tanh", "relu"):
        network = nd.layered("2-8-8-1", activation)
        runs = [timed_training(network, nd.PointsTask("spirals"), seed=seed) for seed in SEEDS]
        accuracies = " ".join(f"{trained.progress.test_accuracy:.1%}" for trained, _ in runs)
        print(f"2-8-8-1 {activation} on spirals: {accuracies}, in at most {max(s for _, s in runs):.1f} s")


def nist(data):
    for name, sizes in (("Rat42", "1-1-1"), ("Thurber", "1-3-1"), ("Gauss1", "1-7-1")):
        path = data / "nist" / f"{name}.dat"
        certified = float(path.read_text().split("Residual Sum of Squares:")[1].split()[0])
        y, x = np.loadtxt(path, skiprows=60).T
        task = nd.dataset(x[:, None], y)
        errors = [nd.train(nd.layered(sizes), task, test_fraction=0, seed=seed).train_error for seed in SEEDS]
        print(f"{sizes} on {name}: at most {max(errors) * len(x) / certified:.2f} of the certified residual")


def table(name, rows, first_held):
    """Every fifth row is held out, and only scores the finished models.

    scikit-learn gets standardised columns and L-BFGS. Tuned, its weight decay is chosen by cross-validation.
    """
    held = np.arange(len(rows)) % 5 == first_held
    centre, spread = rows[~held].mean(0), rows[~held].std(0)
    scaled = (rows - centre) / spread
    network = nd.layered([rows.shape[1] - 1, 8, 1], "tanh")
    task = nd.dataset(rows[~held, :-1], rows[~held, -1])

    def rmse(answers):
        return np.sqrt(np.mean((answers.ravel() - rows[held, -1]) ** 2))

    def theirs(seed, tuned):
        model = MLPRegressor(
            hidden_layer_sizes=(8,), activation="tanh", solver="lbfgs", max_iter=1000, random_state=seed
        )
        if tuned:
            folds = KFold(3, shuffle=True, random_state=seed)
            model = GridSearchCV(model, {"alpha": DECAYS}, cv=folds, n_jobs=-1)
        began = time.perf_counter()
        with threadpool_limits(1):  # BLAS's threads only slow products this small.
            model.fit(scaled[~held, :-1], scaled[~held, -1])
        seconds = time.perf_counter() - began
        return rmse(model.predict(scaled[held, :-1]) * spread[-1] + centre[-1]), seconds

    def ours(seed, **settings):
        trained, seconds = timed_training(network, task, test_fraction=0, seed=seed, **settings)
        return rmse(nd.predict(trained.project, rows[held, :-1])), seconds

    plain = [theirs(seed, False) for seed in SEEDS]
    columns = (
        plain,
        [ours(seed, seconds=seconds) for seed, (_, seconds) in zip(SEEDS, plain, strict=True)],
        [theirs(seed, True) for seed in SEEDS],
        [ours(seed) for seed in SEEDS],
    )
    cells = ["{:.2f} in {:.2f} s".format(*np.median(column, axis=0)) for column in columns]
    print(f"| {name}, {first_held + 1} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    os.environ["PYTHONWARNINGS"] = "ignore"  # For scikit-learn's worker processes.
    nd.train(nd.thesis("N21"), nd.FormulaTask("x", noise=0.1))  # Compiles the kernels.
    polynomials()
    spirals()
    for data in map(Path, sys.argv[1:]):
        nist(data)
        print("\n| table, first row out | scikit-learn | ours, in that time | scikit-learn, tuned | ours |")
        print("|---|---|---|---|---|")
        for first_held in (0, 4):
            table("concrete", np.loadtxt(data / "tables/concrete.csv", delimiter=",", skiprows=1), first_held)
            table("airfoil", np.loadtxt(data / "tables/airfoil_self_noise.dat"), first_held)
