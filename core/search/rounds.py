"""Ranking on one task: rounds of growing effort, each among the leaders of the last."""

import numpy as np

from neurodraw.core.messages import tr
from neurodraw.core.search.board import Board, Steps
from neurodraw.core.search.effort import Effort, Scale, steps_of

ROUNDS: tuple[Effort, ...] = (
    ((48, 50), (16, 150), (8, 200)),
    ((64, 100), (16, 400), (8, 600)),
    ((128, 150), (32, 600), (8, 1500)),
    ((192, 300), (48, 1000), (8, 4000)),
)
"""Later rounds cull later: the deepest valleys are often the slowest to show it."""
POLISH: Effort = ((8, 1000),)
SHARE_GOING_ON = 0.25
FEWEST_GOING_ON = 32
SHORTLIST = 128
"""How many of the structures that annealing has tried go on to the rounds."""
ONLY_COLUMN = np.array([0])


def field_sizes(count: int, eliminate: bool) -> list[int]:
    share = SHARE_GOING_ON if eliminate else 1
    return [min(count, max(FEWEST_GOING_ON, round(count * share**number))) for number in range(len(ROUNDS))]


def planned_steps(scaled: Scale, count: int, eliminate: bool) -> int:
    sizes = field_sizes(count, eliminate)
    return sum((size + 1) * steps_of(scaled(effort)) for size, effort in zip(sizes, ROUNDS, strict=True))


def compete(board: Board, eliminate: bool) -> Steps[None]:
    sizes = field_sizes(int(board.ranked.sum()), eliminate)
    for number, (size, effort) in enumerate(zip(sizes, ROUNDS, strict=True)):
        rows = board.with_comparison(board.leaders(size)) if number else np.arange(len(board.architectures))
        board.stage = tr("Round {number} of {total}").format(number=number + 1, total=len(ROUNDS))
        yield from refit(board, rows, effort)
        heirs = yield from board.inherit()
    board.finalist[rows] = True
    # A fit that was handed down has not used the larger network's freedom yet.
    yield from refit(
        board, np.intersect1d(heirs, np.union1d(rows, board.leaders(sizes[-1]))).astype(int), POLISH
    )
    yield from board.inherit()


def join_late(board: Board, row: int) -> Steps[None]:
    for effort in ROUNDS[1:]:
        yield from refit(board, np.array([row]), effort)
    board.finalist[row] = True
    yield from board.inherit()


def refit(board: Board, rows: np.ndarray, effort: Effort) -> Steps[None]:
    """From new starts, from each row's best fit, and from the best of the architectures inside it."""
    rows = rows[board.errors[rows, 0] > board.dispatcher.trainer.settings.tolerance]
    warm = {row: [] if board.parameters[row] is None else [board.held(row)] for row in rows.tolist()}
    for legacy in board.from_inside(rows, better_only=False):
        if legacy:
            warm[legacy[0]].append(legacy[2].parameters)
        else:
            yield
    orders = [
        (row, ONLY_COLUMN, np.stack(starts, axis=1) if starts else None) for row, starts in warm.items()
    ]
    yield from board.train(orders, effort)
