"""Adding the synapses and neurons that would lower the cost most, once the other weights have followed."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from neurodraw.core.engine.reference import NUMPY
from neurodraw.core.network.activations import ACTIVATIONS
from neurodraw.core.search.design.posterior import Posterior, step_seconds_on
from neurodraw.core.search.design.sparse import NEW, SparseNetwork

NEURONS_TRIED = 96
SYNAPSES_TRIED = 64
GENTLEST, STEEPEST_OF_SEVERAL = 0.5, 3.0
"""The spread of a new neuron's weighted sum."""
HIDDEN_SOURCES = 0.25
"""The share of a new neuron's sources that are hidden neurons."""


class Style(NamedTuple):
    activations: tuple[str, ...]
    depth: int
    """The most hidden layers."""
    fan_ins: tuple[int, ...] = (1, 1, 2, 3)
    steepest: float = 20.0
    joins: bool = True
    """Whether hidden neurons gain further synapses. Without, the network is a sum of simple curves."""


class _Newcomers(NamedTuple):
    """Random neurons that might be added."""

    activations: np.ndarray
    weights: np.ndarray
    """[newcomer, source], mostly 0."""
    biases: np.ndarray
    values: np.ndarray
    """[newcomer, row]"""


def grow(posterior: Posterior, style: Style, room: float, worth: float, rng: np.random.Generator) -> bool:
    """Add about `room` parameters, each of which saves more than `worth`. False if there are none such."""
    network, trust, root = posterior.network, posterior.trust, posterior.covariance_root()
    lines, precision = posterior.linearised(), posterior.precision
    values = network.values(posterior.examples.inputs.astype(precision))
    pulls, curvatures = lines.pulls, lines.curvatures
    levels = _levels(network, style.depth, rng)
    newcomers = _newcomers(network, values, pulls[-network.outputs :], levels < style.depth, style, rng)
    new_levels = 1 + np.where(newcomers.weights != 0, levels[: len(values)], 0).max(axis=1)
    source_levels = np.append(levels[: len(values)], new_levels)

    # A first guess at every possible synapse, from its gradient alone, picks those worth a closer look.
    values = np.concatenate([values, newcomers.values])
    centred = values - values.mean(axis=1, keepdims=True)
    promise = (centred @ pulls.T) ** 2 / (centred**2 @ curvatures.T + 1 / trust)
    promise[source_levels[:, None] >= levels[network.inputs :]] = -1
    promise[network.sources, network.targets - network.inputs] = -1
    if not style.joins:
        promise[:, : network.hidden] = -1
    old, new = np.split(promise, [network.first_output])
    sources, targets = np.divmod(np.argsort(-old, axis=None)[:SYNAPSES_TRIED], old.shape[1])
    sources = np.append(sources, network.first_output + np.arange(len(new)))
    targets = np.append(targets, new.argmax(axis=1))
    possible = promise[sources, targets] > 0
    sources, targets = sources[possible], targets[possible]

    # What is left of each one's column of the Jacobian once the present parameters have taken their part.
    shared, products, slopes = lines.products(values[sources], targets)
    shared, products = trust * root @ shared, trust * products.astype(float)
    prior = posterior.prior.strength / posterior.prior.width**2
    np.fill_diagonal(products, products.diagonal() * (1 + 100 * np.finfo(precision).eps) + prior)
    products -= shared.T @ shared
    slopes = trust * slopes - shared.T @ (root @ posterior.slope)
    sizes = np.append(np.ones(network.first_output), 2 + (newcomers.weights != 0).sum(axis=1))[sources]
    chosen = _best_set(products, slopes, sizes, room, worth)
    posterior.meter.add(
        1.2e-3
        + 1.5e-4 * len(chosen)
        + values.size * 8e-9
        + values.shape[1] * (network.hidden * 2e-8 + promise.size * 6e-11)
        + step_seconds_on(posterior.examples, network.size + len(sources), precision)
    )
    if not chosen:
        return False

    weights = -np.linalg.lstsq(products[np.ix_(chosen, chosen)], slopes[chosen])[0]
    following = -root.T @ (shared[:, chosen] @ weights)
    larger, *rivals = (
        _extended(
            network.with_parameters(network.parameters + share * following),
            newcomers,
            np.append(levels, new_levels),
            sources[chosen],
            targets[chosen] + network.inputs,
            share * weights,
        )
        for share in (1, 0.3, 0.03)
    )
    posterior.move_to(larger, *(rival.parameters for rival in rivals))
    return True


def promise_of_inputs(inputs: np.ndarray, misses: np.ndarray) -> np.ndarray:
    """For [input, row] and [output, row]: how well each input, or its square, goes with the misses."""
    misses = misses - misses.mean(axis=1, keepdims=True)
    promise, shape = np.zeros(len(inputs)), inputs
    for _ in range(2):
        shape = shape - shape.mean(axis=1, keepdims=True)
        promise += ((shape @ misses.T) ** 2).sum(axis=1) / (np.einsum("ir,ir->i", shape, shape) + 1e-20)
        shape = shape**2
    return promise / (promise.sum() + 1e-300)


def _levels(network: SparseNetwork, depth: int, rng: np.random.Generator) -> np.ndarray:
    """A random layer for each neuron. Synapses from lower to higher ones make no cycle and add no depth."""
    highest, levels = np.full(network.neurons, depth + 1), np.zeros(network.neurons, int)
    hidden = range(network.inputs, network.first_output)
    for neuron in reversed(hidden):
        highest[neuron] = highest[network.targets[network.sources == neuron]].min() - 1
    for neuron, luck in zip(hidden, rng.random(len(hidden)), strict=True):
        lowest = levels[network.sources[network.targets == neuron]].max() + 1
        levels[neuron] = lowest + int(luck * max(0, highest[neuron] - lowest + 1))
    levels[network.first_output :] = max(depth, levels.max()) + 1
    return levels


def _newcomers(
    network: SparseNetwork,
    values: np.ndarray,
    misses: np.ndarray,
    may_feed: np.ndarray,
    style: Style,
    rng: np.random.Generator,
) -> _Newcomers:
    """Each bends among the rows. Inputs that are in use, or that go with the misses, are likelier sources."""
    count, first, spreads = NEURONS_TRIED, network.inputs, values.std(axis=1)
    uses = np.sqrt(np.bincount(network.sources, minlength=first)[:first])
    promise = promise_of_inputs(values[:first], misses) ** 2
    chances = uses / uses.sum() + 0.5 * promise / (promise.sum() + 1e-300) + 0.3 / first
    hidden_chance = chances.sum() * HIDDEN_SOURCES / (1 - HIDDEN_SOURCES) / max(network.hidden, 1)
    chances = np.append(chances, np.full(network.hidden, hidden_chance))
    chances *= may_feed[: len(values)] & (spreads > 1e-6)
    # The first arrivals of a race are a weighted draw without repeats.
    arrivals = rng.exponential(size=(count, len(values))) / (chances + 1e-300)
    fan_ins = np.minimum(rng.choice(style.fan_ins, count), max(1, int(np.count_nonzero(chances))))
    drawn = arrivals <= np.sort(arrivals, axis=1)[np.arange(count), fan_ins - 1, None]
    weights = drawn * rng.standard_normal(drawn.shape) / (spreads + 1e-6)
    sums = weights.astype(values.dtype) @ values
    steepest = np.where(fan_ins == 1, style.steepest, min(STEEPEST_OF_SEVERAL, style.steepest))
    gains = np.exp(rng.uniform(np.log(GENTLEST), np.log(steepest))) / (sums.std(axis=1) + 1e-6)
    sums *= gains[:, None].astype(sums.dtype)
    biases = -sums[np.arange(count), rng.integers(sums.shape[1], size=count)]
    sums += biases[:, None]
    kinds = len(style.activations)
    for first_of_kind, name in enumerate(style.activations):
        sums[first_of_kind::kinds] = ACTIVATIONS[name].function(NUMPY, sums[first_of_kind::kinds])[0]
    sums[np.abs(sums) < 1e-12] = 0  # Products of such tails are subnormal, which is very slow.
    return _Newcomers(np.resize(style.activations, count), weights * gains[:, None], biases, sums)


def _best_set(
    products: np.ndarray, slopes: np.ndarray, sizes: np.ndarray, room: float, worth: float
) -> list[int]:
    """Forward selection by the saving for each parameter. A neuron's own weights will save more when they
    move, so they count for half."""
    chosen: list[int] = []
    left, slopes, prices = products.diagonal().copy(), slopes.copy(), np.maximum(1, sizes / 2)
    taken = np.empty((0, len(slopes)))
    while room > 0 and len(chosen) < len(slopes):
        savings = np.where(left > 1e-9, slopes**2 / np.maximum(left, 1e-9) / prices, 0)
        if not savings[best := int(savings.argmax())] > worth:
            break
        column = (products[best] - taken[:, best] @ taken) / np.sqrt(left[best])
        slopes -= column * slopes[best] / np.sqrt(left[best])
        left -= column**2
        left[best], taken, room = 0, np.vstack([taken, column]), room - sizes[best]
        chosen.append(best)
    return chosen


def _extended(
    network: SparseNetwork,
    newcomers: _Newcomers,
    levels: np.ndarray,
    sources: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray,
) -> SparseNetwork:
    """Sources past the hidden neurons are newcomers; `levels` has theirs last."""
    first, count = network.inputs, network.synapses
    is_new = sources >= network.first_output
    joining = sources[is_new] - network.first_output
    sources = sources.copy()
    sources[is_new] = network.neurons + np.arange(len(joining))
    owners, feeders = np.nonzero(newcomers.weights[joining])
    levels = np.append(levels[: network.neurons], levels[network.neurons + joining])
    order = np.argsort(levels, kind="stable")
    number, later = np.argsort(order), order[first:] - first
    activations = np.append(network.activations, newcomers.activations[joining])[later]
    biases = np.append(network.parameters[count:], newcomers.biases[joining])[later]
    new_weights = np.append(weights, newcomers.weights[joining][owners, feeders])
    free_biases = np.append(network.trainable[count:], np.ones(len(joining), bool))[later]
    return replace(
        network,
        activations=tuple(activations.tolist()),
        origins=np.append(network.origins, np.full(len(joining), NEW))[later],
        sources=number[np.concatenate([network.sources, sources, feeders])],
        targets=number[np.concatenate([network.targets, targets, network.neurons + owners])],
        parameters=np.concatenate([network.parameters[:count], new_weights, biases]),
        trainable=np.concatenate([network.trainable[:count], np.ones(len(new_weights), bool), free_biases]),
    )
