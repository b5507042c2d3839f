"""Designed networks beside boosted trees, ridge and Operon: `python benchmarks/design.py DATA [PART ...]`.

Every method has the same folds and all the cores, and makes its choices on the training rows of a fold.
Each part takes up to four minutes a fold.
"""

import argparse
import math
import time
import warnings
from itertools import islice
from pathlib import Path

import lightgbm
import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import KFold, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import neurodraw.core as nd
from neurodraw.core.engine.threads import CORES

FOLDS = 5
SMALL = 25
"""Parameters: about the size of Operon's 50 nodes."""
OPERON_SECONDS = 20
LADDER = (0.1, 0.25, 0.5, 1, 2, 5)


def folds(features, targets, kind=KFold):
    splits = kind(FOLDS, shuffle=True, random_state=0).split(features, targets)
    for train, test in islice(splits, arguments.folds):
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


def symbolic(features, targets, new):
    """Operon as tuned for SRBench, but that only the clock stops it. Of its front of length against fit it
    takes the formula with the shortest description, given a forest's estimate of the noise."""
    from pyoperon.sklearn import SymbolicRegressor

    mean, spread = targets.mean(), targets.std()
    scaled = np.array((targets - mean) / spread, np.float32)  # It takes only a writable array.
    forest = RandomForestRegressor(50, oob_score=True, n_jobs=CORES, random_state=0).fit(features, scaled)
    model = SymbolicRegressor(
        allowed_symbols="add,mul,aq,constant,variable",
        objectives=["r2", "length"],
        model_selection_criterion="minimum_description_length",
        uncertainty=[rmse([forest.oob_prediction_ - scaled])],
        max_length=2 * SMALL,
        population_size=500,
        pool_size=500,
        optimizer_iterations=5,
        generations=10**6,
        max_evaluations=10**9,
        max_time=OPERON_SECONDS,
        n_threads=CORES,
        random_state=0,
    )
    return make_pipeline(StandardScaler(), model).fit(features, scaled).predict(new) * spread + mean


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
            int(np.median(sizes[-len(winners) :])),
            used,
            np.mean(waits[-len(winners) :]),
        )
        if features.shape[1] >= 50:
            kept[name] = [winner.inputs for winner in winners]
    means = map(geometric_mean, zip(*ratios, strict=True))
    print_row("all", "", "", *means, int(np.median(sizes)), "", np.mean(waits))
    for name, inputs in kept.items():
        print(f"\n{name} reads, fold by fold: {inputs}")


def operon(data):
    """The first budget of the ladder that does as well as Operon. That picks by the test rows and so may
    be lucky, which the last columns cannot be."""
    print_head(
        "table",
        f"Operon's RMSE after {OPERON_SECONDS} s",
        "`--seconds` that matches it",
        "seconds taken",
        "RMSE at `--seconds 1` ÷ Operon's",
        f"the same within {SMALL} parameters",
    )
    waits, ratios = [], []
    for name, features, targets in tables(data):
        splits = list(folds(features, targets))
        theirs = rmse([symbolic(known, answers, new) - truth for known, answers, new, truth in splits])
        budget, wait = "none", math.inf
        for seconds in LADDER:
            error, taken = error_and_time(splits, seconds=seconds)
            if error <= theirs:
                budget, wait = seconds, taken
                break
        waits.append(wait)
        ratios.append(
            [error_and_time(splits, seconds=1, max_parameters=n)[0] / theirs for n in (None, SMALL)]
        )
        print_row(name, theirs, budget, wait if wait < math.inf else f"over {LADDER[-1]}", *ratios[-1])
    print_row(
        "all", "", "", f"median {np.median(waits):.2g}", *map(geometric_mean, zip(*ratios, strict=True))
    )


def error_and_time(splits, **options):
    misses, waits = [], []
    for known, answers, new, truth in splits:
        winner, seconds = timed(designed, known, answers, **options)
        misses.append(nd.predict(winner.project, new)[:, 0] - truth)
        waits.append(seconds)
    return rmse(misses), np.mean(waits)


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
            [],
            [],
            [],
        )
        for known, answers, new, truth in folds(features, targets, StratifiedKFold):
            winner, seconds = timed(designed, known, answers)
            codes = np.searchsorted(names, answers)
            shares = trees(numeric.loc[known.index], codes, numeric.loc[new.index], len(names))
            answered = nd.predict(winner.project, new), names[shares.argmax(axis=1)]
            right.append(np.equal(answered, truth))
            sizes.append(winner.parameter_count)
            waits.append(seconds)
        accuracies.append(np.hstack(right).mean(axis=1))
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
    parts = {part.__name__: part for part in (numbers, classes, shrink, operon)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "data", type=Path, help="holds suite/*.csv, with targets last, and tables/penguins.csv"
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(parts)} (all)")
    parser.add_argument("--folds", type=int, default=FOLDS, help=f"run only the first few of the {FOLDS}")
    arguments = parser.parse_args()
    warnings.filterwarnings("ignore", ".*outside the training range")
    nd.design("x^2", seconds=0.1)  # Compiles, where that is still to do.
    for name in arguments.parts or parts:
        parts[name](arguments.data)
