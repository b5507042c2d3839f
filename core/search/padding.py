"""Many architectures as one: each is the host with zeros for the parameters that it lacks."""

from collections.abc import Sequence

import numpy as np

from neurodraw.core.search.architecture import Architecture, parameter_places


def host_of(architectures: Sequence[Architecture]) -> Architecture:
    """Fully connected, so that batch after batch has the same host, and a GPU compiles for it once.

    Where activations differ, it has a neuron of each kind in each place.
    """
    first, mixes = architectures[0], {each.activations for each in architectures}
    activations = first.activations
    if len(mixes) > 1:
        activations = tuple(sorted({name for mix in mixes for name in mix})) * max(map(len, mixes))
    return Architecture(
        first.inputs, activations, (0,) * (len(activations) + first.outputs)
    ).fully_connected()


def presence(architectures: Sequence[Architecture], host: Architecture) -> np.ndarray:
    """[architecture, the host's parameter]. Those that an architecture has stand in its own order."""
    present = np.zeros((len(architectures), host.parameter_count), bool)
    if list(architectures) == [host]:
        return ~present
    alike: dict[tuple[str, ...], list[int]] = {}
    for row, architecture in enumerate(architectures):
        alike.setdefault(architecture.activations, []).append(row)
    for activations, rows in alike.items():
        images = [-1]
        for name in activations:
            images.append(host.activations.index(name, images[-1] + 1))
        full = architectures[rows[0]].fully_connected()
        masks = np.array(
            [architectures[row].sources for row in rows],
            object if full.inputs + full.hidden > 62 else np.int64,
        )
        sources, targets = np.array(full.edges).T
        has = np.ones((len(rows), full.parameter_count), bool)
        has[:, : len(sources)] = masks[:, targets - full.inputs] >> sources.astype(masks.dtype) & 1
        present[np.ix_(np.array(rows), parameter_places(full, host, images[1:]))] = has
    return present
