"""Designed networks beside boosted trees, ridge and Operon: `python benchmarks/design.py DATA [PART ...]`.

DATA is a folder with suite/*.csv, whose last column is the target, and tables/penguins.csv. The parts are
numbers, small, classes and shrink; by default all run, which takes about half an hour. Every method has the
same five folds and all the cores, and makes its choices on the training rows of a fold.
"""

import math
import sys
import time
import warnings
from pathlib import Path

import lightgbm
import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import KFold, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import neurodraw.core as nd
from neurodraw.core.engine.threads import CORES

FOLDS = 5
SMALL = 25


def folds(features, targets, kind=KFold):
    for train, test in kind(FOLDS, shuffle=True, random_state=0).split(features, targets):
        yield features.iloc[train], targets.iloc[train], features.iloc[test], targets.iloc[test].to_numpy()


def timed(function, *given, **options):
    began = time.perf_counter()
    return function(*given, **options), time.perf_counter() - began


def rmse(misses):
    return float(np.sqrt(np.mean(np.concatenate(misses) ** 2)))


def geometric_mean(values):
    return float(np.exp(np.mean(np.log(values))))


def print_row(*cells):
    print("|", " | ".join(f"{c:.3g}" if isinstance(c, float) else str(c) for c in cells), "|", flush=True)


def print_head(*names):
    print()
    print_row(*names)
    print_row("---", *["--:"] * (len(names) - 1))


def designed(features, targets, **options):
    return nd.design(nd.dataset(features, targets), test_fraction=0, **options).winner


def trees(features, targets, new, classes=0):
    """Its number of rounds is chosen by four-fold validation."""
    settings = {
        "objective": "multiclass" if classes else "l2",
        "num_class": classes or 1,
        "learning_rate": 0.05,
        "num_leaves": 63 if len(targets) >= 3000 else 15,
        "min_data_in_leaf": 3 if len(targets) < 300 else 5,
        "min_data_in_bin": 1,
        "feature_fraction": 0.8,
        "bagging_fraction": 0.8,
        "bagging_freq": 1,
        "num_threads": CORES,
        "verbose": -1,
    }
    rows = lightgbm.Dataset(features.to_numpy(float), targets, params=settings, free_raw_data=False)
    patience = lightgbm.early_stopping(50, verbose=False)
    history = lightgbm.cv(settings, rows, 2000, nfold=4, stratified=bool(classes), callbacks=[patience])
    return lightgbm.train(settings, rows, len(next(iter(history.values())))).predict(new.to_numpy(float))


def ridge(features, targets, new):
    return (
        make_pipeline(StandardScaler(), RidgeCV(np.logspace(-3, 3, 13))).fit(features, targets).predict(new)
    )


def operon(features, targets, new, seconds):
    """As tuned for SRBench, but that only the clock stops it."""
    from pyoperon.sklearn import SymbolicRegressor

    model = SymbolicRegressor(
        allowed_symbols="add,mul,aq,constant,variable",
        max_length=2 * SMALL,
        population_size=500,
        pool_size=500,
        optimizer_iterations=5,
        generations=10**6,
        max_evaluations=10**9,
        max_time=math.ceil(seconds),
        n_threads=CORES,
        random_state=0,
    )
    mean, spread = targets.mean(), targets.std()
    scaled = np.array((targets - mean) / spread, np.float32)  # It takes only a writable array.
    pipeline = make_pipeline(StandardScaler(), model).fit(features, scaled)
    return pipeline.predict(new) * spread + mean


def tables(data):
    for path in sorted((data / "suite").glob("*.csv"), key=lambda path: path.stem.lower()):
        table = pd.read_csv(path)
        yield path.stem, table.iloc[:, :-1], table.iloc[:, -1]


def numbers(data):
    print_head(
        "table", "rows", "RMSE", "÷ LightGBM", "÷ ridge", "÷ expected", "parameters", "inputs", "seconds"
    )
    ratios, sizes, waits, kept = [], [], [], {}
    for name, features, targets in tables(data):
        ours, theirs, lines, winners = [], [], [], []
        for known, answers, new, truth in folds(features, targets):
            winner, seconds = timed(designed, known, answers)
            winners.append(winner)
            waits.append(seconds)
            ours.append(nd.predict(winner.project, new)[:, 0] - truth)
            theirs.append(trees(known, answers, new) - truth)
            lines.append(ridge(known, answers, new) - truth)
        error, expected = rmse(ours), math.sqrt(np.mean([winner.error for winner in winners]))
        ratios.append((error / rmse(theirs), error / rmse(lines), error / expected))
        sizes += [winner.parameter_count for winner in winners]
        used = f"{np.median([len(winner.inputs) for winner in winners]):.0f} of {features.shape[1]}"
        print_row(
            name,
            len(targets),
            error,
            *ratios[-1],
            int(np.median(sizes[-FOLDS:])),
            used,
            np.mean(waits[-FOLDS:]),
        )
        if features.shape[1] >= 50:
            kept[name] = [winner.inputs for winner in winners]
    means = map(geometric_mean, zip(*ratios, strict=True))
    print_row("all", "", "", *means, int(np.median(sizes)), "", np.mean(waits))
    for name, inputs in kept.items():
        print(f"\n{name} reads, fold by fold: {inputs}")


def small(data):
    print_head("table", f"RMSE within {SMALL} parameters", "÷ Operon", "seconds", "Operon's seconds")
    ratios = []
    for name, features, targets in tables(data):
        ours, theirs, waits = [], [], []
        for known, answers, new, truth in folds(features, targets):
            winner, seconds = timed(designed, known, answers, max_parameters=SMALL)
            found, their_seconds = timed(operon, known, answers, new, 2 * seconds)
            ours.append(nd.predict(winner.project, new)[:, 0] - truth)
            theirs.append(found - truth)
            waits.append((seconds, their_seconds))
        ratios.append(rmse(ours) / rmse(theirs))
        print_row(name, rmse(ours), ratios[-1], *np.mean(waits, axis=0))
    print_row("all", "", geometric_mean(ratios), "", "")


def classes(data):
    penguins = pd.read_csv(data / "tables/penguins.csv").dropna()
    sets = {"penguins": (penguins.drop(columns="species"), penguins["species"])}
    for name in ("iris", "wine", "breast_cancer", "digits"):
        features, codes = getattr(datasets, f"load_{name}")(return_X_y=True, as_frame=True)
        sets[name] = features, codes.map("class {}".format)
    print_head("table", "accuracy", "LightGBM's", "parameters", "seconds")
    accuracies = []
    for name, (features, targets) in sets.items():
        names, numeric, right, sizes, waits = (
            np.unique(targets),
            pd.get_dummies(features),
            np.zeros(2),
            [],
            [],
        )
        for known, answers, new, truth in folds(features, targets, StratifiedKFold):
            winner, seconds = timed(designed, known, answers)
            codes = np.searchsorted(names, answers)
            shares = trees(numeric.loc[known.index], codes, numeric.loc[new.index], len(names))
            right += [
                (nd.predict(winner.project, new) == truth).sum(),
                (names[shares.argmax(axis=1)] == truth).sum(),
            ]
            sizes.append(winner.parameter_count)
            waits.append(seconds)
        accuracies.append(right / len(targets))
        print_row(name, *(f"{a:.1%}" for a in accuracies[-1]), int(np.median(sizes)), np.mean(waits))
    print_row("mean", *(f"{a:.1%}" for a in np.mean(accuracies, axis=0)), "", "")


def shrink(data):
    table = pd.read_csv(data / "suite/concrete.csv")
    before, after, sizes, waits = [], [], [], []
    for known, answers, new, truth in folds(table.iloc[:, :-1], table.iloc[:, -1]):
        rows = nd.dataset(known, answers)
        project = nd.train(nd.layered("8-16-16-1", "tanh"), rows, test_fraction=0).project
        front, seconds = timed(nd.shrink, project, rows)
        before.append(nd.predict(project, new)[:, 0] - truth)
        after.append(nd.predict(front.project, new)[:, 0] - truth)
        sizes.append(front.winner.parameter_count)
        waits.append(seconds)
    print(
        f"\n8-16-16-1 on concrete: 433 parameters, RMSE {rmse(before):.3g}; "
        f"shrunk in {np.mean(waits):.1f} s to {sizes}, RMSE {rmse(after):.3g}"
    )


if __name__ == "__main__":
    warnings.filterwarnings("ignore", ".*outside the training range")
    nd.design("x^2", seconds=0.1)  # Compiles, where that is still to do.
    for part in (numbers, classes, shrink, small):
        if part.__name__ in (sys.argv[2:] or [part.__name__]):
            part(Path(sys.argv[1]))
