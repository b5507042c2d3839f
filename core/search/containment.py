"""Which architectures contain which: a larger one can do all that a smaller one inside it can."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from neurodraw.core.engine.compiling import inlined, kernel
from neurodraw.core.network.activations import ACTIVATIONS
from neurodraw.core.search.architecture import Architecture

# Only networks far larger than any that can be enumerated come near this; they then count as unrelated.
MAX_TRIALS = 200_000
GRADES = 16
"""A trait's values from this one up count alike."""
WORDS_AT_A_TIME = 32


class Catalogue(NamedTuple):
    """Architectures with the same inputs and outputs, a row each."""

    inputs: int
    hidden: np.ndarray
    synapses: np.ndarray
    activations: np.ndarray
    sources: np.ndarray
    """[architecture, hidden neuron]: the mask of its sources."""
    outputs: np.ndarray
    """[architecture, hidden neuron]: the mask of the outputs that it feeds."""
    direct: np.ndarray
    """[architecture, output]: the mask of the inputs that feed it."""
    traits: np.ndarray
    """[architecture, trait]: counts, of which none is less than in an architecture inside it."""


def catalogue(architectures: Sequence[Architecture]) -> Catalogue:
    inputs, ends = architectures[0].inputs, architectures[0].outputs
    hidden = np.array([len(a.activations) for a in architectures])
    present = np.arange(max(1, hidden.max())) < hidden[:, None]
    codes = {name: code for code, name in enumerate(ACTIVATIONS, 1)}
    activations, sources = np.zeros((2, *present.shape), np.int64)
    activations[present] = [codes[name] for a in architectures for name in a.activations]
    sources[present] = [mask for a in architectures for mask in a.sources[:-ends]]
    into_outputs = np.array([a.sources[-ends:] for a in architectures], np.int64)
    outputs = np.zeros_like(sources)
    for neuron in range(present.shape[1]):
        outputs[:, neuron] = ((into_outputs >> inputs + neuron & 1) << np.arange(ends)).sum(axis=1)
    synapses = np.bitwise_count(np.hstack([sources, into_outputs])).sum(axis=1, dtype=int)
    uses = [(masks >> k & 1).sum(axis=1) for k in range(inputs) for masks in (sources, into_outputs)]
    kinds = [(activations == code).sum(axis=1) for code in np.unique(activations[present])]
    counts = [synapses - synapses.min(), *uses, *kinds, *_measures(inputs, sources, outputs)]
    traits = np.column_stack([np.minimum(count, GRADES - 1).astype(np.uint8) for count in counts])
    traits = np.ascontiguousarray(traits[:, np.union1d(0, np.flatnonzero(np.ptp(traits, axis=0)))])
    direct = into_outputs & (1 << inputs) - 1
    return Catalogue(inputs, hidden, synapses, activations, sources, outputs, direct, traits)


def _measures(inputs: int, sources: np.ndarray, outputs: np.ndarray) -> list[np.ndarray]:
    """Of the hidden neurons, towards the inputs and towards the outputs: each [architecture, rising]."""
    neurons = np.arange(sources.shape[1])
    feeders = sources >> inputs
    fed = np.sum([(feeders[:, k, None] >> neurons & 1) << k for k in neurons], axis=0)
    measures = []
    for near, ports, order in (feeders, sources & (1 << inputs) - 1, neurons), (fed, outputs, neurons[::-1]):
        reach, steps, paths = near.copy(), np.zeros_like(near), np.bitwise_count(ports).astype(int)
        degrees = paths + np.bitwise_count(near)
        for neuron in order:
            is_near = near[:, neuron, None] >> neurons & 1
            reach[:, neuron] |= np.bitwise_or.reduce(reach * is_near, axis=1)
            steps[:, neuron] = ((steps + 1) * is_near).max(axis=1)
            paths[:, neuron] = np.minimum(paths[:, neuron] + (paths * is_near).sum(axis=1), GRADES)
        all_near = np.bitwise_count(feeders | fed) + 1
        measures += [degrees, np.bitwise_count(reach), steps, paths, all_near * (ports > 0)]
    return [np.sort(measure, axis=1) for measure in measures]


class Donors(NamedTuple):
    """Architectures whose fits may be passed on."""

    rows: np.ndarray
    """The least error first."""
    least: np.ndarray
    """That error."""
    sieve: np.ndarray
    """[trait, grade, word]: a bit for each, set if it has no more of that trait. Testing every pair of
    architectures in full would take minutes; this rules out nearly all, hundreds with one instruction."""


def donors_among(shelf: Catalogue, errors: np.ndarray, rows: np.ndarray) -> Donors:
    least = errors[rows].min(axis=1)
    order = np.argsort(least, kind="stable")
    words = WORDS_AT_A_TIME * -(-len(rows) // (64 * WORDS_AT_A_TIME))
    traits = np.full((shelf.traits.shape[1], 1, 64 * words), GRADES, np.uint8)
    traits[:, 0, : len(rows)] = shelf.traits[rows[order]].T
    sieve = [np.packbits(traits <= grade, axis=2, bitorder="little") for grade in range(GRADES)]
    return Donors(rows[order], least[order], np.concatenate(sieve, axis=1).view(np.uint64))


def best_inside(
    shelf: Catalogue, errors: np.ndarray, donors: Donors, rows: np.ndarray, ceilings: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each of `rows` and each column of `errors`, the least error of a donor inside it.

    Only errors below `ceilings` [row, column] count. Gives the donors' rows [row, column], -1 for none,
    and the images of their hidden neurons.
    """
    givers = np.full(ceilings.shape, -1)
    images = np.zeros((*ceilings.shape, shelf.sources.shape[1]), np.int8)
    trial, passed = np.zeros(shelf.sources.shape[1] + 1, np.int64), np.zeros(WORDS_AT_A_TIME, np.uint64)
    _best_inside(shelf, errors, donors, rows, ceilings.copy(), givers, images, trial, passed)
    return givers, images


@kernel
def _best_inside(
    shelf: Catalogue,
    errors: np.ndarray,
    donors: Donors,
    rows: np.ndarray,
    ceilings: np.ndarray,
    givers: np.ndarray,
    images: np.ndarray,
    trial: np.ndarray,
    passed: np.ndarray,
) -> None:
    for place in range(len(rows)):
        large, highest = rows[place], _highest(ceilings[place])
        for word in range(-(-len(donors.rows) // 64)):
            if donors.least[64 * word] >= highest:
                break
            if word % WORDS_AT_A_TIME == 0:
                _sift(donors.sieve, shelf.traits[large], word, passed)
            left = passed[word % WORDS_AT_A_TIME]
            while left:
                small, gains = donors.rows[64 * word + np.int64(trailing_zeros(left))], False
                left &= left - np.uint64(1)
                for column in range(errors.shape[1]):
                    gains |= errors[small, column] < ceilings[place, column]
                if gains and _may_hold(shelf, small, large) and _embeds(shelf, small, large, trial):
                    for column in range(errors.shape[1]):
                        if errors[small, column] < ceilings[place, column]:
                            ceilings[place, column], givers[place, column] = errors[small, column], small
                            for neuron in range(shelf.hidden[small]):
                                images[place, column, neuron] = trial[neuron]
                    highest = _highest(ceilings[place])


@inlined
def _highest(values: np.ndarray) -> float:
    highest = -np.inf
    for value in values:
        highest = max(highest, value)
    return highest


@inlined
def _sift(sieve: np.ndarray, traits: np.ndarray, first: int, passed: np.ndarray) -> None:
    for word in range(len(passed)):
        passed[word] = ~np.uint64(0)
    for trait in range(len(traits)):
        words = sieve[trait, traits[trait], first:]
        for word in range(len(passed)):
            passed[word] &= words[word]


@inlined
def _may_hold(shelf: Catalogue, small: int, large: int) -> bool:
    for output in range(shelf.direct.shape[1]):
        if shelf.direct[small, output] & ~shelf.direct[large, output]:
            return False
    return shelf.synapses[small] < shelf.synapses[large] and shelf.hidden[small] <= shelf.hidden[large]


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
