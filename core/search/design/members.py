"""The kinds of network in a committee. A recipe gives several stages of one fit, from stiff to supple."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np

from neurodraw.core.network.activations import LINEAR
from neurodraw.core.search.design.examples import Examples
from neurodraw.core.search.design.growing import Style, grow, promise_of_inputs
from neurodraw.core.search.design.posterior import Meter, Posterior, Prior, step_seconds_on
from neurodraw.core.search.design.pruning import prune
from neurodraw.core.search.design.sparse import SparseNetwork

RIDGES = (1000.0, 100.0, 10.0, 1.0, 0.01)
LARGEST_LINE = 700
LARGEST_DENSE = 400
DENSE_STAGES = (12, 18, 40)
DRAWN_STEPS = 20


@dataclass(frozen=True)
class Setting:
    """What a recipe has to work with."""

    rows: Examples
    style: Style
    ends: tuple[str, ...]
    """The outputs' activations."""
    plain_inputs: np.ndarray
    drawn: SparseNetwork | None
    seconds: float
    meter: Meter
    rng: np.random.Generator


Recipe = Callable[[Setting], list[SparseNetwork]]


def constant(rows: Examples, ends: tuple[str, ...], meter: Meter) -> SparseNetwork:
    """The best answer that ignores the inputs. Each output needs a synapse, so it has one of weight 0."""
    network = _line_on(np.zeros(1, int), rows, ends)
    network.trainable[: network.synapses] = False
    posterior = Posterior(network, rows, meter, Prior(0.01), trust=2.0 * rows.count)
    posterior.settle(12, 1e-9)
    return _line_on(np.zeros(1, int), rows, ends).with_parameters(posterior.parameters)


def lines(setting: Setting) -> list[SparseNetwork]:
    """The constant, then straight lines under weaker and weaker ridges."""
    rows, inputs = setting.rows, setting.plain_inputs
    found = [constant(rows, setting.ends, setting.meter)]
    network = _line_on(
        _likeliest_inputs(rows, inputs, LARGEST_LINE // len(setting.ends) - 1), rows, setting.ends
    )
    for ridge in RIDGES:
        # So strong a Student's prior is a Gaussian one.
        prior = Prior(1e4, (1e4 / ridge) ** 0.5)
        posterior = Posterior(network, rows, setting.meter, prior, trust=float(rows.count))
        posterior.settle(8 if rows.loss.is_cross_entropy or set(setting.ends) != {LINEAR} else 2)
        found.append(network := posterior.network)
    return found


def curves(setting: Setting) -> list[SparseNetwork]:
    """A sum of a curve for each input, steps included."""
    style = setting.style._replace(depth=1, fan_ins=(1,), steepest=30.0, joins=False)
    return _grown(setting, style, (4, 8, 16, 32, 64, 128), worth=2, steps=2)


def sparse(setting: Setting) -> list[SparseNetwork]:
    return _grown(setting, setting.style._replace(steepest=8.0), (8, 16, 32, 64, 128), worth=2, steps=4)


def rich(setting: Setting) -> list[SparseNetwork]:
    style = setting.style._replace(fan_ins=(1, 1, 2, 4))
    return _grown(setting, style, (16, 32, 64, 128, 220, 350), worth=0.8, steps=5)


def dense(setting: Setting) -> list[SparseNetwork]:
    """Two layers joined all to all, for functions in which every input has a part with the others."""
    rows, rng, outputs = setting.rows, setting.rng, len(setting.ends)
    size = min(LARGEST_DENSE * max(1, setting.seconds) ** 0.5, rows.count / 2)
    while size > 20 and 1.6 * sum(DENSE_STAGES) * step_seconds_on(rows, int(size)) > setting.seconds:
        size *= 0.9
    inputs = _likeliest_inputs(rows, np.arange(rows.inputs.shape[1]), max(8, int(size / 8)))
    second = min(8, int(size / 30)) if setting.style.depth > 1 else 0
    first = max(2, int((size - second * (1 + outputs)) / (len(inputs) + 1 + second + outputs)))
    width = rows.inputs.shape[1]
    hidden, ends = np.split(width + np.arange(first + second + outputs), [first + second])
    layers = [inputs, hidden[:first], hidden[first:]]
    pairs = [*(pair for a, b in pairwise(layers) for pair in product(a, b)), *product(hidden, ends)]
    sources, targets = np.array(pairs).T
    activations = tuple(np.resize(setting.style.activations, len(hidden)).tolist())
    network = SparseNetwork.wired(width, activations, setting.ends, sources, targets)
    spreads = np.where(targets < ends[0], 1.5, 0.1) / np.sqrt(np.bincount(targets)[targets])
    spreads = np.concatenate([spreads, np.full(len(hidden), 0.7), np.zeros(outputs)])
    network = network.with_parameters(spreads * rng.standard_normal(network.size))
    posterior, found = Posterior(network, rows, setting.meter, Prior(6.0, 1.0)), []
    for steps in DENSE_STAGES:
        _settle_and_learn(posterior, steps)
        found.append(posterior.network)
    return found


def drawn(setting: Setting) -> list[SparseNetwork]:
    """The network that is being shrunk, fitted anew so that it lets go of the rows held out."""
    assert setting.drawn
    network = setting.drawn
    shake = 1 + 0.1 * setting.rng.standard_normal(network.size) * network.trainable
    posterior = Posterior(network.with_parameters(network.parameters * shake), setting.rows, setting.meter)
    _settle_and_learn(posterior, DRAWN_STEPS)
    return [posterior.network]


RECIPES: dict[str, Recipe] = {
    recipe.__name__: recipe for recipe in (lines, curves, sparse, rich, dense, drawn)
}


def _settle_and_learn(posterior: Posterior, steps: int) -> None:
    for _ in range(0, steps, 6):
        posterior.settle(6)
        posterior.learn_trust(posterior.covariance_root())


def _grown(
    setting: Setting, style: Style, sizes: tuple[int, ...], worth: float, steps: int
) -> list[SparseNetwork]:
    rows, meter, found = setting.rows, setting.meter, []
    posterior = Posterior(constant(rows, setting.ends, meter), rows, meter)
    for size in sizes:
        size = min(round(size * len(setting.ends) ** 0.5), rows.count // 2)
        for _ in range(5):
            if (present := posterior.network.size) >= size or meter.seconds > setting.seconds:
                break
            if not grow(posterior, style, max(3, min(size - present + 2, present / 3)), worth, setting.rng):
                break
            posterior.settle(steps)
            if prune(posterior, worth / 2):
                posterior.settle(1)
        found.append(posterior.network)
    return found


def _line_on(inputs: np.ndarray, rows: Examples, ends: tuple[str, ...]) -> SparseNetwork:
    width = rows.inputs.shape[1]
    targets = width + np.arange(len(ends)).repeat(len(inputs))
    return SparseNetwork.wired(width, (), ends, np.tile(inputs, len(ends)), targets)


def _likeliest_inputs(rows: Examples, inputs: np.ndarray, count: int) -> np.ndarray:
    if len(inputs) <= count:
        return inputs
    promise = promise_of_inputs(rows.inputs[:, inputs].T, rows.targets.T)
    return inputs[np.sort(np.argsort(-promise, kind="stable")[: max(1, count)])]
