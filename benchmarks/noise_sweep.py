"""`auto` against plain `lm` and against predicting the mean: `python benchmarks/noise_sweep.py [SEEDS]`.

Each line gives mean squared errors on 2,000 new rows, as shares of the mean's.
"""

import sys
from itertools import product

import numpy as np

import neurodraw.core as nd

SHAPES = {
    "nothing": ("6-6-1", lambda x: 0 * x[:, 0]),
    "line": ("3-8-1", lambda x: x[:, 0] - 0.5 * x[:, 1]),
    "bump": ("1-6-1", lambda x: np.exp(-30 * x[:, 0] ** 2)),
    "wave": ("1-12-1", lambda x: np.sin(12 * x[:, 0]) + 0.5 * x[:, 0]),
    "saddle": ("2-8-1", lambda x: x[:, 0] * x[:, 1]),
    "ripples": ("2-12-1", lambda x: np.sin(4 * x[:, 0]) * np.cos(3 * x[:, 1])),
}
ROWS = (12, 30, 80, 250)
NOISES = (0, 0.1, 1)
"""As shares of the pattern's spread."""


def compare(shape, rows, noise, seed):
    sizes, function = SHAPES[shape]
    network, rng = nd.layered(sizes, ("tanh", "sigmoid")[seed % 2]), np.random.default_rng([seed, rows])
    inputs = rng.uniform(-1, 1, (rows + 2000, len(network.inputs)))
    pattern = function(inputs)
    targets = pattern + noise * (pattern.std() or 1) * rng.normal(size=len(inputs))
    task, errors, choice = nd.dataset(inputs[:rows], targets[:rows]), [], None
    for method in ("lm", "auto"):
        trained = nd.train(network, task, method=method, test_fraction=0, seed=seed)
        errors.append(np.mean((nd.predict(trained.project, inputs[rows:]).ravel() - targets[rows:]) ** 2))
        choice = trained.progress.choice
    return *(np.array(errors) / np.mean((targets[:rows].mean() - targets[rows:]) ** 2)), choice


if __name__ == "__main__":
    ratios = {rows: [] for rows in ROWS}
    for seed, shape, rows, noise in product(range(int(*sys.argv[1:] or [2])), SHAPES, ROWS, NOISES):
        if shape != "nothing" or noise == 1:
            plain, auto, choice = compare(shape, rows, noise, seed)
            # Below a millionth of the variance, both are exact for any measurement.
            ratios[rows].append(max(auto, 1e-6) / max(min(plain, 1), 1e-6))
            case = f"{shape:8}{rows:4} rows, noise {noise:<4}"
            print(
                f"{case} lm {plain:<9.3g} auto {auto:<9.3g} ratio {ratios[rows][-1]:<7.2g} {choice.text}",
                flush=True,
            )
    print("\n| rows | auto's error over the better of lm and the mean, median | cases over 1.5 times |")
    for rows, found in ratios.items():
        print(f"| {rows} | {np.median(found):.2f} | {np.sum(np.array(found) > 1.5)} of {len(found)} |")
