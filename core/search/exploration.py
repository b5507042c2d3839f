"""Annealing over structures, for spaces too large to enumerate.

The path rests on the seed alone, and the time limit only says where it ends: so a resumed search walks
the same path, on any number of workers.
"""

import math
from random import Random

import numpy as np

from neurodraw.core.messages import tr
from neurodraw.core.search.architecture import Architecture, canonical_order, carry
from neurodraw.core.search.best_fits import Board, Steps
from neurodraw.core.search.effort import Effort
from neurodraw.core.search.enumeration import architectures
from neurodraw.core.search.moves import neighbour
from neurodraw.core.search.rules import Space

CHAINS = 16
TRIAL: Effort = ((16, 30), (8, 120))
TRIAL_ON_A_FAMILY: Effort = ((8, 30), (1, 120))
CYCLE = 24
"""Generations from hot to cold. Then the chains gather at the leaders and are heated again."""
HOT, COLD = 0.5, 0.02
"""A rise of the error's logarithm that is taken one time in e. Noisy errors differ far less."""
NOISY_SCALE = 0.1
COST_OF_A_PARAMETER = 0.003
"""On the same scale: enough to shed what is of no use."""
MOST_FITS_KEPT = 100_000
MOST_IDLE_GENERATIONS = 2 * CYCLE


def plain_start(space: Space) -> Architecture | None:
    """One hidden layer of middling size joined all to all, or else anything that the limits allow."""
    hidden = space.sizes[len(space.sizes) // 2]
    inputs = (1 << space.inputs) - 1
    sources = (inputs,) * hidden + ((1 << hidden) - 1 << space.inputs or inputs,) * space.outputs
    wide = Architecture(space.inputs, space.activations[:1] * hidden, sources)
    return wide if space.admits(wide) else next(architectures(space), None)


def explore(board: Board, start: Architecture, parameters: np.ndarray | None, seconds: float) -> Steps[None]:
    board.stage = tr("Annealing over structures")
    random, columns = Random(board.seed), np.arange(len(board.functions))
    family = board.problem.family
    effort = TRIAL_ON_A_FAMILY if family else TRIAL
    floor, scale = board.problem.floor(board.functions), NOISY_SCALE if board.problem.noisy else 1

    def energy(row: int) -> float:
        size = board.architectures[row].parameter_count
        return math.log(board.score(row) + floor) + COST_OF_A_PARAMETER * size

    order = canonical_order(start)
    first = start.reordered(order)
    warm = None
    if parameters is not None:
        warm = np.tile(carry(parameters, start, first, np.argsort(order).tolist()), (len(columns), 1, 1))
    chains = board.add([first]) * CHAINS
    yield from board.train([(chains[0], columns, warm)], effort)

    generation, idle = 0, 0
    while idle < MOST_IDLE_GENERATIONS and board.dispatcher.seconds < seconds:
        moves = [neighbour(board.architectures[row], board.space, random) for row in chains]
        proposals = board.add(architecture for architecture, _ in moves)
        orders = {}
        for row, proposal, (architecture, images) in zip(chains, proposals, moves, strict=True):
            if board.parameters[proposal] is None:
                warm = carry(board.held(row), board.architectures[row], architecture, images)[:, None]
                orders[proposal] = proposal, columns, warm
        yield from board.train(list(orders.values()), effort)
        idle = 0 if orders else idle + 1

        temperature = scale * HOT * (COLD / HOT) ** (generation % CYCLE / (CYCLE - 1))
        for chain, proposal in enumerate(proposals):
            if energy(proposal) - energy(chains[chain]) <= temperature * random.expovariate(1):
                chains[chain] = proposal
        generation += 1
        if generation % CYCLE == 0:
            if board.errors.size > MOST_FITS_KEPT:
                standing = [board.architectures[row] for row in chains]
                board.keep(np.union1d(board.leaders(len(board.errors) // 2), chains))
                chains = board.add(standing)
            leaders = np.argsort(board.scores, kind="stable")[: CHAINS // 2].tolist()
            chains[: len(leaders)] = leaders
        yield
