"""Which architectures contain which: a larger one can do all that a smaller one inside it can."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from neurodraw.core.engine.compiling import inlined, kernel
from neurodraw.core.network.activations import ACTIVATIONS
from neurodraw.core.search.architecture import Architecture

# Only networks far larger than any that can be enumerated come near this; they then count as unrelated.
MAX_TRIALS = 200_000


class Catalogue(NamedTuple):
    """Architectures with the same inputs and outputs, a row each."""

    inputs: int
    hidden: np.ndarray
    synapses: np.ndarray
    depth: np.ndarray
    activations: np.ndarray
    sources: np.ndarray
    """[architecture, hidden neuron]: the mask of its sources."""
    outputs: np.ndarray
    """[architecture, hidden neuron]: the mask of the outputs that it feeds."""
    direct: np.ndarray
    """[architecture, output]: the mask of the inputs that feed it."""


def catalogue(architectures: Sequence[Architecture]) -> Catalogue:
    inputs, width = architectures[0].inputs, max(1, *(a.hidden for a in architectures))
    codes = {name: code for code, name in enumerate(ACTIVATIONS)}
    activations, sources = np.zeros((2, len(architectures), width), np.int64)
    for row, (_, names, masks) in enumerate(architectures):
        activations[row, : len(names)] = [codes[name] for name in names]
        sources[row, : len(names)] = masks[: len(names)]
    into_outputs = np.array([a.sources[a.hidden :] for a in architectures], np.int64)
    outputs, layers = np.zeros_like(sources), np.zeros_like(sources)
    for neuron in range(width):
        feeds = into_outputs >> inputs + neuron & 1
        outputs[:, neuron] = (feeds << np.arange(feeds.shape[1])).sum(axis=1)
        fed_by = sources[:, neuron, None] >> inputs + np.arange(width) & 1
        layers[:, neuron] = (layers * fed_by).max(axis=1) + (sources[:, neuron] > 0)
    hidden, synapses = np.array([(a.hidden, a.synapse_count) for a in architectures]).T.copy()
    direct = into_outputs & (1 << inputs) - 1
    return Catalogue(inputs, hidden, synapses, layers.max(axis=1), activations, sources, outputs, direct)


def best_inside(
    shelf: Catalogue, errors: np.ndarray, order: np.ndarray, rows: np.ndarray, ceilings: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each of `rows` and each column of `errors`, the least error of an architecture inside it.

    Only errors below `ceilings` [row, column] count. `order` lists the architectures to consider, by their
    least error. Gives the donors [row, column], -1 for none, and the images of their hidden neurons.
    """
    donors = np.full(ceilings.shape, -1)
    images = np.zeros((*ceilings.shape, shelf.sources.shape[1]), np.int8)
    scratch = np.zeros(shelf.sources.shape[1] + 1, np.int64)
    _best_inside(shelf, errors, order, rows, ceilings.copy(), donors, images, scratch)
    return donors, images


@kernel
def _best_inside(
    shelf: Catalogue,
    errors: np.ndarray,
    order: np.ndarray,
    rows: np.ndarray,
    ceilings: np.ndarray,
    donors: np.ndarray,
    images: np.ndarray,
    trial: np.ndarray,
) -> None:
    for place in range(len(rows)):
        large = rows[place]
        for small in order:
            gains, least, highest = False, np.inf, 0.0
            for column in range(errors.shape[1]):
                gains |= errors[small, column] < ceilings[place, column]
                least, highest = min(least, errors[small, column]), max(highest, ceilings[place, column])
            if least >= highest:
                break
            if gains and _may_hold(shelf, small, large) and _embeds(shelf, small, large, trial):
                for column in range(errors.shape[1]):
                    if errors[small, column] < ceilings[place, column]:
                        ceilings[place, column], donors[place, column] = errors[small, column], small
                        for neuron in range(shelf.hidden[small]):
                            images[place, column, neuron] = trial[neuron]


@inlined
def _may_hold(shelf: Catalogue, small: int, large: int) -> bool:
    if shelf.synapses[small] >= shelf.synapses[large] or shelf.depth[small] > shelf.depth[large]:
        return False
    for output in range(shelf.direct.shape[1]):
        if shelf.direct[small, output] & ~shelf.direct[large, output]:
            return False
    return shelf.hidden[small] <= shelf.hidden[large]


@inlined
def _embeds(shelf: Catalogue, small: int, large: int, images: np.ndarray) -> bool:
    """Backtrack over the images of the small one's hidden neurons, in their order."""
    neuron, used = 0, 0
    images[0] = -1
    for _ in range(MAX_TRIALS):
        if neuron < 0 or neuron == shelf.hidden[small]:
            break
        mask, outputs = shelf.sources[small, neuron], shelf.outputs[small, neuron]
        needed = mask & (1 << shelf.inputs) - 1
        for earlier in range(neuron):
            needed |= (mask >> shelf.inputs + earlier & 1) << shelf.inputs + images[earlier]
        image = images[neuron] + 1
        while image < shelf.hidden[large] and (
            used >> image & 1
            or needed & ~shelf.sources[large, image]
            or outputs & ~shelf.outputs[large, image]
            or shelf.activations[small, neuron] != shelf.activations[large, image]
        ):
            image += 1
        if image < shelf.hidden[large]:
            images[neuron], used = image, used | 1 << image
            neuron += 1
            images[neuron] = image if _twin_of_previous(shelf, small, neuron) else -1
        else:
            neuron -= 1
            used &= ~(1 << images[max(neuron, 0)]) if neuron >= 0 else 0
    return neuron == shelf.hidden[small]


@inlined
def _twin_of_previous(shelf: Catalogue, row: int, neuron: int) -> bool:
    """Twins may as well take their images in rising order."""
    if neuron == shelf.hidden[row]:
        return False
    alike = (
        shelf.sources[row, neuron] == shelf.sources[row, neuron - 1]
        and shelf.outputs[row, neuron] == shelf.outputs[row, neuron - 1]
        and shelf.activations[row, neuron] == shelf.activations[row, neuron - 1]
    )
    for later in range(neuron + 1, shelf.hidden[row]):
        pair = shelf.sources[row, later] >> shelf.inputs + neuron - 1 & 3
        alike &= pair == 0 or pair == 3
    return alike
