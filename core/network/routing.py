"""The course of each synapse, a cubic curve that goes around the neurons in its way, and its heaviness."""

import numpy as np

HALF_SIZES = {"input": (24.0, 24.0), "hidden": (30.0, 22.0), "output": (32.0, 28.0)}
HANDLE = 0.42
"""How far along a curve its control points lie."""
CLEARANCE = 42.0
BENDS = np.arange(-400.0, 410.0, 10.0)
DETOURS = 0.06 * np.where(BENDS >= 0, BENDS, 25 - BENDS)
"""How much clearance each bend is worth: a gap is better than a long way round, and one side goes first."""
TOUCHING = 26.0
LEAST_RUN = 12.0
SELF_LOOP = np.array([(14, -20), (48, -76), (-48, -76), (-14, -20)], dtype=float)
MOST_PAIRS = 200_000
"""Of synapses and neurons. In a drawing with more, a detour would be lost in the crowd."""


def strengths(weights: np.ndarray, least_full: float = 1.5) -> np.ndarray:
    """From 0 to 1. Logarithmic, because good fits mix weights of 0.1 and 10,000."""
    sizes = np.log1p(np.abs(np.nan_to_num(weights, nan=0.0, posinf=0.0, neginf=0.0)))
    return np.where(np.isnan(weights), 0.2, sizes / sizes.max(initial=least_full))


def straight(centres: np.ndarray, halves: np.ndarray, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Control points [synapses, 4, 2] of lines from each source's right side to its target's left."""
    side = halves * (1, 0)
    start, end = (centres + side)[sources], (centres - side)[targets]
    return np.stack([start, start, end, end], axis=1)


def curved(centres: np.ndarray, halves: np.ndarray, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Like `straight`. A synapse that cannot run left to right is an arc between the nearest sides."""
    start, _, _, end = straight(centres, halves, sources, targets).swapaxes(0, 1)
    arcs = end[:, 0] - start[:, 0] < LEAST_RUN
    start[arcs], end[arcs] = centres[sources[arcs]], centres[targets[arcs]]
    along = _unit(np.where(arcs[:, None], end - start, (1.0, 0.0)))
    across = along[:, ::-1] * (-1, 1)
    run, rise = ((end - start) * along).sum(axis=1), ((end - start) * across).sum(axis=1)

    # An arc always bows a little, so the two synapses of a two-neuron cycle stay apart.
    bends = np.where(arcs, 20 + 0.2 * run, 0.0)
    if len(sources) * len(centres) <= MOST_PAIRS:
        offsets = centres[None] + (0, 6) - start[:, None]  # A neuron's name hangs under it.
        t = np.einsum("snk,sk->sn", offsets, along) / np.maximum(run, 1)[:, None]
        between = (t > 0) & (t < 1)
        between[np.arange(len(sources)), sources] = between[np.arange(len(sources)), targets] = False
        for i in np.flatnonzero(between.any(axis=1)):
            others = between[i]
            # Towards the target's row. Along a chain, sources take turns, which halves the crowd of skips.
            side = np.sign(round(rise[i])) or (1 if sources[i] % 2 or arcs[i] else -1)
            options = bends[i] + BENDS * side
            bends[i] = _bend(t[i, others], offsets[i, others] @ across[i], run[i], rise[i], options)

    handle, bow = along * (HANDLE * run)[:, None], across * bends[:, None]
    points = np.stack([start, start + handle + bow, end - handle + bow, end], axis=1)
    for neurons, tip, control in ((sources, 0, 1), (targets, 3, 2)):
        direction = _unit(points[arcs, control] - points[arcs, tip])
        # The 4-norm's unit circle is a rounded box, which is near enough to every outline.
        reach = 1 / np.linalg.norm(direction / halves[neurons[arcs]], 4, axis=1, keepdims=True)
        points[arcs, tip] += direction * (reach + 3)
    loops = sources == targets
    points[loops] = centres[sources[loops], None] + SELF_LOOP
    return points


def _bend(t: np.ndarray, heights: np.ndarray, run: float, rise: float, options: np.ndarray) -> float:
    """The least bend that clears the neurons at these shares of the way, or else the best attempt."""
    bends = options[:, None]
    course = rise * t * t * (3 - 2 * t) + 3 * bends * t * (1 - t)
    slope = (6 * rise * t * (1 - t) + 3 * bends * (1 - 2 * t)) / max(run, 1)
    room = (np.abs(course - heights) - 24 * np.abs(slope)).min(axis=1)
    merits = np.minimum(room, CLEARANCE) + np.minimum(room - TOUCHING, 0) - DETOURS
    return float(options[np.argmax(merits)])


def _unit(vectors: np.ndarray) -> np.ndarray:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.where(lengths > 0, vectors / np.maximum(lengths, 1e-300), (1.0, 0.0))


def points_at(curves: np.ndarray, t: np.ndarray) -> np.ndarray:
    """[curves, len(t), 2]"""
    basis = np.stack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3], axis=1)
    return np.asarray(basis @ curves)
