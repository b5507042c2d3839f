"""Heights for the neurons of a sparse network, at which few synapses cross or run into a neuron."""

from collections.abc import Sequence

import numpy as np

STEP = 20.0
SPOTS = 41
ROUNDS = 4
IN_THE_WAY = 46.0
"""A synapse that would pass nearer than this to a neuron must bend."""
COLLISION, STEEPNESS = 2.0, 1 / 250
"""In crossings: a synapse that runs through the middle of a neuron, and one unit of rise."""


def untangled(
    columns: Sequence[Sequence[str]],
    movable: Sequence[bool],
    synapses: Sequence[tuple[str, str]],
    rows: int,
    pitch: float,
) -> dict[str, float]:
    """Centred on 0. Each column is spread evenly over `rows` rows, and then the neurons of the `movable`
    ones trade places and slide while that helps. They keep a `pitch` apart."""
    index = {neuron_id: k for k, neuron_id in enumerate(i for column in columns for i in column)}
    xs = np.repeat(np.arange(len(columns)), [len(column) for column in columns])
    height = (rows - 1) * pitch
    ys = np.concatenate([_evenly(len(column), pitch, height) for column in columns])
    ends = np.array([(index[source], index[target]) for source, target in synapses])
    tangle = _Tangle(xs, ends[xs[ends[:, 0]] < xs[ends[:, 1]]])
    spots = np.unique(np.trunc(np.linspace(-height / 2, height / 2, SPOTS) / STEP)) * STEP
    for _ in range(ROUNDS):
        for x in np.flatnonzero(movable):
            members = np.flatnonzero(xs == x)
            for row in range(len(members) - 1):
                pair = members[np.argsort(ys[members])][row : row + 2].tolist()
                tangle.improve(ys, pair, np.array([ys[pair], ys[pair][::-1]]))
            for neuron in members:
                others = ys[members[members != neuron]]
                free = spots[(np.abs(spots[:, None] - others) >= pitch).all(axis=1)]
                tangle.improve(ys, [int(neuron)], np.append(ys[neuron], free)[:, None])
    return dict(zip(index, ys.tolist(), strict=True))


def _evenly(count: int, pitch: float, height: float) -> np.ndarray:
    return (np.arange(count) - (count - 1) / 2) * ((height + pitch) / count // STEP * STEP)


class _Tangle:
    def __init__(self, xs: np.ndarray, ends: np.ndarray) -> None:
        self.xs, self.ends = xs, ends
        left, right = xs[ends].T[:, :, None]
        shares = (np.arange(xs.max() + 1) - left) / (right - left)
        self.passes = (shares > 0) & (shares < 1)
        """[synapse, column], as are the next two."""
        self.leaves = (shares >= 0) & (shares < 1)
        self.risen = shares * shares * (3 - 2 * shares)

    def improve(self, ys: np.ndarray, neurons: list[int], options: np.ndarray) -> None:
        """Give `neurons` the best of `options` [option, neuron]; the first, of equals."""
        trials = np.tile(ys, (len(options), 1))
        trials[:, neurons] = options
        start, end = trials[:, self.ends[:, 0]], trials[:, self.ends[:, 1]]
        courses = start[..., None] + (end - start)[..., None] * self.risen  # [option, synapse, column]
        own = np.isin(self.ends, neurons).any(axis=1)
        costs = STEEPNESS * np.abs(end - start)[:, own].sum(axis=1)
        for x in np.flatnonzero(self.leaves[own].any(axis=0)):
            mine, others = own & self.leaves[:, x], self.leaves[:, x]
            above = courses[:, mine, None, x : x + 2] - courses[:, None, others, x : x + 2]
            costs += (above[..., 0] * above[..., 1] < -1e-6).sum(axis=(1, 2))
            # The neurons of this column in the way of the moving synapses.
            costs += _collisions(courses[:, own & self.passes[:, x], x], trials[:, self.xs == x])
        x = self.xs[neurons[0]]
        costs += _collisions(courses[:, self.passes[:, x], x], options)
        ys[neurons] = options[np.argmin(costs.round(6))]


def _collisions(courses: np.ndarray, neurons: np.ndarray) -> np.ndarray:
    nearness = 1 - np.abs(courses[:, :, None] - neurons[:, None]) / IN_THE_WAY
    return np.asarray(COLLISION * np.maximum(nearness, 0).sum(axis=(1, 2)))
