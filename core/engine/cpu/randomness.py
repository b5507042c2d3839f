"""Randomness from counters, which does not depend on how a run is cut into slices."""

import numpy as np

from neurodraw.core.engine.compiling import inlined, kernel


@inlined
def scramble(seed: int, counter: int) -> np.uint64:
    """SplitMix64."""
    bits = np.uint64(seed) * np.uint64(0xD1342543DE82EF95) + np.uint64(counter) * np.uint64(
        0x9E3779B97F4A7C15
    )
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@kernel
def shuffle(order: np.ndarray, seed: int, epoch: int) -> None:
    """Fill `order` with the samples as this epoch visits them."""
    key = scramble(seed, epoch + 1)
    for place in range(len(order)):
        other = ((scramble(key, place) >> np.uint64(32)) * np.uint64(place + 1)) >> np.uint64(32)
        order[place] = order[other]
        order[other] = place
