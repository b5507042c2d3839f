"""Ranking on one task: rounds of growing effort, each among the leaders of the last."""

import numpy as np

from neurodraw.core.messages import tr
from neurodraw.core.search.architecture import carry
from neurodraw.core.search.best_fits import BestFits, Steps
from neurodraw.core.search.effort import Effort, Scale, steps_of
from neurodraw.core.search.promise import Promise

ROUNDS: tuple[Effort, ...] = (
    ((48, 70), (8, 500)),
    ((64, 100), (16, 400), (8, 600)),
    ((128, 150), (32, 600), (8, 1500)),
    ((192, 300), (48, 1000), (8, 4000)),
)
"""Later rounds cull later: the deepest valleys are often the slowest to show it."""
SCREENING: Effort = ((8, 200),)
MOST_UNSCREENED = 512
"""Among more architectures than this, the first round is a screening, which shows what wirings promise."""
PLAYOFF: Effort = ((128, 150), (32, 400), (8, 2000))
IN_A_PLAYOFF = 32
MOST_PLAYOFFS = 6
TOP = 10
"""Playoffs go on while any of this many leaders still halves its error."""
VISIT: Effort = ((16, 100), (8, 400))
HOSTS = 24
MOVES, MOVES_OF_THE_BEST, BEST_HOSTS = 14, 60, 3
"""From each host. Those of the best few reach nearly all their neighbours."""
HOPS = 3
CLEAR_GAIN = 2.0
FIELDS, COUNT_FOR_FIELDS = (256, 128, 64), 4096
"""How many go on to each later round. Past that count, they grow with its square root."""
SHORTLIST = 128
"""How many of the structures that annealing has tried go on to the rounds."""
ONLY_COLUMN = np.array([0])


def _programme(scaled: Scale, count: int, eliminate: bool) -> list[tuple[int, Effort]]:
    """Each round's field and effort."""
    screens = eliminate and count > MOST_UNSCREENED
    # Shorter fits say less about which wirings are good, so more of them go on.
    doubt = np.clip(1 / scaled.depth, 1, 4) if screens else 1
    growth = max(1, doubt * count / COUNT_FOR_FIELDS) ** 0.5
    fields = [min(count, round(growth * field)) if eliminate else count for field in FIELDS]
    return [(count, SCREENING if screens else ROUNDS[0]), *zip(fields, ROUNDS[1:], strict=True)]


def planned_steps(scaled: Scale, count: int, eliminate: bool) -> int:
    playoffs = [(min(count, IN_A_PLAYOFF), PLAYOFF)] * (_portion(MOST_PLAYOFFS, scaled) // 2)
    visits = steps_of(scaled(VISIT)) * min(count // 2, 6 * _portion(HOSTS, scaled))
    return sum(
        (min(count, size * 3 // 2) + 1) * steps_of(scaled(effort)) + visits
        for size, effort in _programme(scaled, count, eliminate) + playoffs
    )


def compete(best_fits: BestFits, eliminate: bool) -> Steps[None]:
    programme = _programme(best_fits.scaled, int(best_fits.ranked.sum()), eliminate)
    promise = Promise(best_fits) if programme[0][1] is SCREENING else None
    for number, (size, effort) in enumerate(programme):
        best_fits.stage = tr("Round {number} of {total}").format(number=number + 1, total=len(ROUNDS))
        if promise:
            rows = yield from _follow(promise, best_fits, size, effort)
        else:
            rows = _field(best_fits, size) if number else np.arange(len(best_fits.architectures))
            yield from refit(best_fits, rows, effort)
        yield from _share(best_fits)
    best_fits.finalist[rows] = True

    best_fits.stage = tr("Settling close contests")
    for _ in range(_portion(MOST_PLAYOFFS, best_fits.scaled)):
        rows = _field(best_fits, IN_A_PLAYOFF)
        before = best_fits.errors[:, 0].copy()
        yield from refit(best_fits, rows, PLAYOFF)
        yield from _share(best_fits)
        best_fits.finalist[rows] = True
        top = best_fits.leaders(TOP)
        gains = before[top] / (best_fits.errors[top, 0] + best_fits.problem.floor(best_fits.functions))
        best_fits.settled = bool(gains.max() < CLEAR_GAIN)
        if best_fits.settled:
            break


def _field(best_fits: BestFits, size: int) -> np.ndarray:
    return best_fits.with_comparison(best_fits.leaders(size))


def _follow(promise: Promise, best_fits: BestFits, size: int, effort: Effort) -> Steps[np.ndarray]:
    """A round among the promising, from new starts alone, and then among a few leaders. Gives its rows.

    The heirs of one lucky fit would fill a field of leaders, and in a race they crowd out every new start.
    """
    rows = best_fits.leaders(size, promise.order)
    scores = yield from best_fits.train([(row, ONLY_COLUMN, None) for row in rows.tolist()], effort)
    promise.learn(rows, scores)
    if effort is SCREENING:
        return rows
    leaders = _field(best_fits, size // 4)
    yield from refit(best_fits, leaders, effort)
    return np.union1d(rows, leaders)


def _portion(most: int, scaled: Scale) -> int:
    """A search that is to be quick has fewer playoffs and fewer hosts."""
    return max(1, round(most * min(1, scaled.breadth * scaled.depth)))


def _share(best_fits: BestFits) -> Steps[None]:
    yield from _visit_neighbours(best_fits)
    yield from best_fits.inherit()


def _visit_neighbours(best_fits: BestFits) -> Steps[None]:
    """A deep valley is found by luck, but nearby architectures have one like it. So the leaders' fits are
    carried one move away, also to those that have dropped out, and on from wherever that helps."""
    for _ in range(HOPS):
        hosts = best_fits.leaders(_portion(HOSTS, best_fits.scaled))
        hosts = hosts[np.argsort(best_fits.scores[hosts], kind="stable")]
        best = hosts[:BEST_HOSTS]
        hosts = hosts[
            [
                best_fits.shared.get(host, np.inf) > CLEAR_GAIN * best_fits.errors[host, 0]
                for host in hosts.tolist()
            ]
        ]
        best_fits.shared |= dict(zip(hosts.tolist(), best_fits.errors[hosts, 0], strict=True))
        visitors: dict[int, list[np.ndarray]] = {}
        for host in hosts.tolist():
            moves = MOVES_OF_THE_BEST if host in best else MOVES
            for row, images in best_fits.neighbours(host, moves).items():
                if best_fits.errors[row, 0] > CLEAR_GAIN * best_fits.errors[host, 0]:
                    carried = carry(
                        best_fits.held(host),
                        best_fits.architectures[host],
                        best_fits.architectures[row],
                        images,
                    )
                    visitors.setdefault(row, []).append(carried)
            yield
        orders = [(row, ONLY_COLUMN, np.stack(warm[:4], axis=1)) for row, warm in visitors.items()]
        yield from best_fits.train(orders, VISIT)


def join_late(best_fits: BestFits, row: int) -> Steps[None]:
    for effort in ROUNDS[1:]:
        yield from refit(best_fits, np.array([row]), effort)
    best_fits.finalist[row] = True
    yield from best_fits.inherit()


def refit(best_fits: BestFits, rows: np.ndarray, effort: Effort) -> Steps[None]:
    """From new starts, from each row's best fit, and from the best of the architectures inside it."""
    rows = rows[best_fits.errors[rows, 0] > best_fits.dispatcher.trainer.settings.tolerance]
    warm = {row: [] if best_fits.parameters[row] is None else [best_fits.held(row)] for row in rows.tolist()}
    for legacy in best_fits.from_inside(rows, better_only=False):
        if legacy:
            warm[legacy[0]].append(legacy[2].parameters)
        else:
            yield
    orders = [
        (row, ONLY_COLUMN, np.stack(starts, axis=1) if starts else None) for row, starts in warm.items()
    ]
    yield from best_fits.train(orders, effort)
