"""Where the starts of a fit begin. A row is one function of one fit, and `present` its parameters."""

import numpy as np

from neurodraw.core.engine.graph import Graph
from neurodraw.core.training.starts import random_starts

SPREADS = (0.3, 1.0, 2.0, 4.0)
MOST_OUTPUT_GAIN = 500.0
SHAKES = (0.03, 0.1, 0.3)


def uniform_starts(present: np.ndarray, width: int, rng: np.random.Generator) -> np.ndarray:
    """[row, start, parameter], as in the thesis."""
    return np.where(present[:, None], rng.uniform(-1, 1, (len(present), width, present.shape[1])), 0)


def cold_starts(
    graph: Graph,
    inputs: np.ndarray,
    present: np.ndarray,
    width: int,
    rng: np.random.Generator,
    cancelling: bool,
) -> np.ndarray:
    """[row, start, parameter]. Half bend among the samples. The rest are plain, since the best fit of a
    smooth function may use only tails."""
    (rows, count), half = present.shape, width // 2
    given = np.where(present, np.nan, 0).repeat(width - half, axis=0)
    bent = random_starts(graph, inputs, len(given), rng, given)
    plain = rng.standard_normal((rows * half, count)) * np.resize(SPREADS, (rows * half, 1))
    if cancelling:
        # Fits that cancel large terms lie in valleys that are hardly ever reached from small output weights.
        last = np.flatnonzero(graph.targets >= graph.neuron_count - graph.output_count)
        plain[:, last] *= MOST_OUTPUT_GAIN ** rng.random((len(plain), 1))
    starts = np.hstack([bent.reshape(rows, -1, count), plain.reshape(rows, half, count) * present[:, None]])
    return starts[np.arange(rows)[:, None], rng.permuted(np.tile(np.arange(width), (rows, 1)), axis=1)]


def with_warm_starts(
    graph: Graph, starts: np.ndarray, warm: np.ndarray, present: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """The warm ones come first, then shaken copies of them, then as many of `starts` as there is room for."""
    (rows, width, _), count = starts.shape, warm.shape[1]
    copies = min(max(count, width // 2), width - count)
    shaken, strength = warm[:, np.arange(copies) % count], np.resize(SHAKES, copies)[:, None]
    # A synapse that was padded with zero may sit on a saddle, so it gets a small random weight.
    shaken += strength * np.where(shaken, shaken * rng.standard_normal(shaken.shape), starts[:, :copies])
    # Every second copy also has one hidden neuron drawn anew, to hop to another valley.
    is_own = present[:, graph.biases]
    hidden = np.maximum(is_own.sum(axis=1, keepdims=True) - graph.output_count, 1)
    places = rng.integers(hidden, size=(rows, copies))
    chosen = graph.input_count + np.take_along_axis(
        np.argsort(~is_own, axis=1, kind="stable"), places, axis=1
    )
    redrawn = (graph.owners == chosen[:, :, None]) & (np.arange(copies) % 2 == 1)[:, None]
    return np.hstack([warm, np.where(redrawn, starts[:, :copies], shaken), starts[:, count + copies :]])
