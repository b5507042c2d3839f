"""Points that are not among the training rows: between neighbouring rows, or anywhere in a domain."""

import numpy as np

NEIGHBOURS = 10
MOST_ROWS_COMPARED = 3000
OVERSHOOT = 0.25
FEW_VALUES = 12
"""A column with no more different values than this takes none between them."""


def between_neighbours(
    features: np.ndarray, categorical: np.ndarray, inputs: np.ndarray, count: int, rng: np.random.Generator
) -> np.ndarray:
    """[row, feature]. Each is a row with about half of its cells moved towards those of a row near it in
    `inputs`, so that they keep to where real rows are."""
    places = inputs[:MOST_ROWS_COMPARED].astype(np.float32)
    distances = np.einsum("ri,ri->r", places, places) - 2 * places @ places.T
    np.fill_diagonal(distances, np.inf)
    near = min(NEIGHBOURS, len(places) - 1)
    neighbours = np.sort(np.argpartition(distances, near - 1, axis=1)[:, :near], axis=1)
    own = np.arange(count) % len(places)
    other = neighbours[own, rng.integers(near, size=count)]
    shares = rng.uniform(-OVERSHOOT, 1 + OVERSHOOT, (count, features.shape[1]))
    shares *= rng.random(shares.shape) < 0.5
    ordered = np.sort(features, axis=0)
    discrete = categorical | ((np.diff(ordered, axis=0) != 0).sum(axis=0) < FEW_VALUES)
    mixed = np.clip(features[own] + shares * (features[other] - features[own]), ordered[0], ordered[-1])
    return np.where(discrete, np.where(shares > 0.5, features[other], features[own]), mixed)


def in_domain(ranges: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """[point, variable], spread evenly along each. Some lie on the faces, where a fit is worst."""
    strata = rng.permuted(np.tile(np.arange(count), (len(ranges), 1)), axis=1).T
    margin = 0.002 if len(ranges) == 1 else 0.06 / len(ranges)
    unit = np.clip((strata + rng.random(strata.shape)) / count * (1 + 2 * margin) - margin, 0, 1)
    return ranges[:, 0] * (1 - unit) + ranges[:, 1] * unit
