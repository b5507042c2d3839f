"""Annealing over structures, for spaces too large to enumerate.

The path rests on the seed alone, and the time limit only says where it ends: so a resumed search walks
the same path, on any number of workers.
"""

import math
from random import Random

import numpy as np

from neurodraw.core.messages import tr
from neurodraw.core.search.architecture import Architecture, canonical, canonical_order, carry
from neurodraw.core.search.best_fits import BestFits, Steps
from neurodraw.core.search.effort import Effort
from neurodraw.core.search.enumeration import architectures
from neurodraw.core.search.moves import neighbour
from neurodraw.core.search.rules import Space

CHAINS = 16
TRIAL: Effort = ((16, 30), (8, 120))
TRIAL_ON_A_FAMILY: Effort = ((8, 30), (1, 120))
TRIAL_ON_NOISE: Effort = ((8, 10),)
"""The designer's fit follows it, and does most of the work."""
CHAINS_ON_NOISE = 4
FIRST_SIZES = 6
CYCLE = 24
"""Generations from hot to cold. Then the chains gather at the leaders and are heated again."""
HOT, COLD = 0.5, 0.02
"""A rise of the error's logarithm that is taken one time in e. Noisy errors differ far less."""
NOISY_SCALE = 0.03
COST_OF_A_PARAMETER = 0.003
"""On the same scale: enough to shed what is of no use."""
MOST_FITS_KEPT = 100_000
MOST_IDLE_GENERATIONS = 2 * CYCLE


def plain_start(space: Space) -> Architecture | None:
    """One hidden layer of middling size joined all to all, or else anything that the limits allow."""
    wide = _one_layer(space, space.sizes[len(space.sizes) // 2])
    return wide if space.admits(wide) else next(architectures(space), None)


def _one_layer(space: Space, hidden: int) -> Architecture:
    inputs = (1 << space.inputs) - 1
    sources = (inputs,) * hidden + ((1 << hidden) - 1 << space.inputs or inputs,) * space.outputs
    return Architecture(space.inputs, space.activations[:1] * hidden, sources)


def _other_starts(space: Space) -> list[Architecture]:
    """Single moves would take long to find how many neurons a table's rows bear."""
    places = np.geomspace(1, len(space.sizes), FIRST_SIZES).round().astype(int) - 1
    return [wide for k in np.unique(places) if space.admits(wide := _one_layer(space, space.sizes[k]))]


def explore(
    best_fits: BestFits, start: Architecture, parameters: np.ndarray | None, seconds: float
) -> Steps[None]:
    best_fits.stage = tr("Annealing over structures")
    random, columns = Random(best_fits.seed), np.arange(len(best_fits.functions))
    family = best_fits.problem.family
    effort = TRIAL_ON_A_FAMILY if family else TRIAL
    floor, scale = best_fits.problem.floor(best_fits.functions), NOISY_SCALE if best_fits.problem.noisy else 1

    def energy(row: int) -> float:
        size = best_fits.architectures[row].parameter_count
        return math.log(best_fits.score(row) + floor) + COST_OF_A_PARAMETER * size

    order = canonical_order(start)
    first = start.reordered(order)
    warm = None
    if parameters is not None:
        warm = np.tile(carry(parameters, start, first, np.argsort(order).tolist()), (len(columns), 1, 1))
    chains = best_fits.add([first]) * CHAINS
    yield from best_fits.train([(chains[0], columns, warm)], effort)

    if best_fits.dispatcher.trainer.learns_the_noise:
        rows = best_fits.add(map(canonical, _other_starts(best_fits.space)))
        yield from best_fits.train([(row, columns, None) for row in rows if row != chains[0]], effort)
        effort, chains = (
            TRIAL_ON_NOISE,
            (sorted({chains[0], *rows}, key=energy)[:2] * CHAINS)[:CHAINS_ON_NOISE],
        )

    generation, idle = 0, 0
    while idle < MOST_IDLE_GENERATIONS and best_fits.dispatcher.seconds < seconds:
        moves = [neighbour(best_fits.architectures[row], best_fits.space, random) for row in chains]
        proposals = best_fits.add(architecture for architecture, _ in moves)
        orders = {}
        for row, proposal, (architecture, images) in zip(chains, proposals, moves, strict=True):
            if best_fits.parameters[proposal] is None:
                warm = carry(best_fits.held(row), best_fits.architectures[row], architecture, images)[:, None]
                orders[proposal] = proposal, columns, warm
        yield from best_fits.train(list(orders.values()), effort)
        idle = 0 if orders else idle + 1

        temperature = scale * HOT * (COLD / HOT) ** (generation % CYCLE / (CYCLE - 1))
        for chain, proposal in enumerate(proposals):
            if energy(proposal) - energy(chains[chain]) <= temperature * random.expovariate(1):
                chains[chain] = proposal
        generation += 1
        if generation % CYCLE == 0:
            if best_fits.errors.size > MOST_FITS_KEPT:
                standing = [best_fits.architectures[row] for row in chains]
                best_fits.keep(np.union1d(best_fits.leaders(len(best_fits.errors) // 2), chains))
                chains = best_fits.add(standing)
            leaders = np.argsort(best_fits.scores, kind="stable")[: len(chains) // 2].tolist()
            chains[: len(leaders)] = leaders
        yield
