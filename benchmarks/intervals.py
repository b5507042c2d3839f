"""How often a 90% interval holds the true value: `python benchmarks/intervals.py FOLDER [SPLITS]`.

A quarter of each CSV table in the folder is set aside. A network is trained or designed on the rest, with
the usual test share or cross-validation for calibration; its intervals are checked on that quarter.
"""

import sys
import warnings
from pathlib import Path

import numpy as np

import neurodraw.core as nd

MOST_ROWS = 2000


def trained(data, seed):
    return nd.train(nd.layered([len(data.features), 3, 1], "tanh"), data, seed=seed, restarts=1).project


def designed(data, seed):
    return nd.design(data, seconds=0.3, seed=seed).project


def cross_validated(data, seed):
    project = nd.design(data, seconds=0.3, seed=seed, test_fraction=0).project
    return nd.evaluate(project, task=data, folds=5).calibrated()


WAYS = (trained, designed, cross_validated)


def line(title, shares):
    return f"{title:28}" + "  ".join(f"{way.__name__} {x:.1%}" for way, x in zip(WAYS, shares, strict=True))


def coverage(table, learn, seed):
    rows = np.random.default_rng(seed).permutation(table)[:MOST_ROWS]
    aside, rest = np.split(rows, [len(rows) // 4])
    low, high = nd.interval(learn(nd.dataset(rest[:, :-1], rest[:, -1]), seed), aside[:, :-1], 0.9)
    return np.mean((low <= aside[:, -1:]) & (aside[:, -1:] <= high))


if __name__ == "__main__":
    warnings.simplefilter("ignore", UserWarning)  # Of rows out of range, and of few test rows.
    shares = []
    for path in sorted(Path(sys.argv[1]).glob("*.csv")):
        table, seeds = np.loadtxt(path, delimiter=",", skiprows=1), range(int(*sys.argv[2:] or [5]))
        shares.append([np.mean([coverage(table, learn, s) for s in seeds]) for learn in WAYS])
        print(line(f"{path.stem}, {len(table):,} rows", shares[-1]), flush=True)
    print(line("mean", np.mean(shares, axis=0)))
