"""Which network of a pool to recommend, and which few to list beside it."""

import math

from neurodraw.core.search.design.front import Design, Kind
from neurodraw.core.search.design.pool import Pool
from neurodraw.core.search.design.study import Study

PRICE, PRICE_ON_FEW_ROWS = 1.8e-4, 0.08
"""A parameter must lower the typical miss by this share, plus the second over the number of targets."""
PRICE_OF_DOUBLING = 0.01
"""A small network is worth keeping small, since it can be read."""
PRICE_OF_A_COLUMN = 3
"""In parameters: someone has to measure it."""
PRICE_OF_PICKING = 0.75
"""The best useless column seems useful, so the k-th of d costs this times 1 + ln(d / k) a row."""
CLOSE_SCORES = 0.02
"""That price only decides among scores as close as this."""
CLOSE_ENOUGH = 1e-6
"""Times the constant's error. Misses of a thousandth of the targets' spread are not worth more neurons."""
CLOSE_ENOUGH_FOR_CLASSES = 0.02
LEAST_EVIDENCE: dict[Kind, float] = {"line": 0.6, "constant": 0.8}
"""Standard errors by which the choice must beat these, where they are no larger."""
DRAWN_SLACK, LINE_SLACK = 1.01, 1.05
"""The choice has at most so many times the error of these, however much smaller it is."""
SHRINKING_MARGIN = 0.5
"""In standard errors."""
LISTED_STEP, LISTED_GAIN = 1.45, 0.97
"""An entry of the short list is so much larger than the last, with at most so much of its error."""


def choice(pool: Pool) -> Design:
    if limit := pool.study.options.max_error:
        return _smallest_within(pool, limit)
    if drawn := pool.baseline("drawn"):
        return _shrunk(pool, drawn)
    line = pool.baseline("line")
    assert line
    best = _best_value(pool, _no_worse_than(pool, line, LINE_SLACK))
    for kind, least in LEAST_EVIDENCE.items() if pool.verdict else ():
        simple = pool.baseline(kind)
        assert simple
        if simple.parameter_count <= best.parameter_count and pool.lead(best, simple).evidence < least:
            best = simple
    return best


def short_list(pool: Pool) -> list[Design]:
    chosen, frontier = choice(pool), pool.frontier(pool.most)
    baselines = (design for design in pool.designs if design.kind != "network")
    marked = {chosen, *(d for d in baselines if d.parameter_count <= pool.most or d.kind == "drawn")}
    listed, last = list(marked), frontier[0]
    for design in frontier:
        crowds = 1 / 1.2 < design.parameter_count / chosen.parameter_count < 1.2
        is_larger = design.parameter_count >= LISTED_STEP * last.parameter_count + 1
        if design in marked:
            last = design
        elif is_larger and not crowds and pool.quality(design) < LISTED_GAIN * pool.quality(last):
            listed.append(last := design)
    return sorted(listed, key=lambda design: (design.parameter_count, design.kind))


def could_gain(pool: Pool, size: int) -> bool:
    """Whether a network of this size could be chosen, were it a perfect copy."""
    if limit := pool.study.options.max_error:
        return not any((d.largest_miss or 0) < limit and d.parameter_count <= size for d in pool.frontier())
    hope = _log_miss(pool, float(pool.floor.sum())) + _price_of_size(pool.study, size)
    return hope < min(_score(pool, design) for design in pool.designs)


def is_close_enough(pool: Pool, design: Design) -> bool:
    return pool.study.is_exact and design.errors.sum() < _close_enough(pool)


def _smallest_within(pool: Pool, limit: float) -> Design:
    frontier, count = pool.frontier(pool.most), pool.study.rows.count

    def without_noise(design: Design) -> float:
        """Schwarz's criterion, doubled since the wiring was chosen too."""
        return _log_miss(pool, float(design.errors.sum())) + design.parameter_count * math.log(count) / count

    kept = (design for design in frontier if (design.largest_miss or 0) < limit)
    return next(kept, frontier[-1] if pool.study.formula else min(frontier, key=without_noise))


def _shrunk(pool: Pool, drawn: Design) -> Design:
    allowed = _no_worse_than(pool, drawn, DRAWN_SLACK)
    best = _best_value(pool, allowed)
    if pool.study.options.max_parameters:
        return best
    # To be small is the aim, but at the very edge it would be worse as often as not.
    bound = (1 - SHRINKING_MARGIN * drawn.relative_doubt) * pool.quality(drawn)
    safe = [design for design in allowed if pool.quality(design) <= bound]
    return min([best, *safe], key=lambda design: design.parameter_count)


def _no_worse_than(pool: Pool, yardstick: Design, slack: float) -> list[Design]:
    """Those within the size allowed; or if there are none, the best that is."""
    bound = slack * pool.quality(yardstick) + _close_enough(pool) / 100
    found = [d for d in pool.designs if d.parameter_count <= pool.most and pool.quality(d) <= bound]
    return found or pool.frontier(pool.most)[-1:]


def _best_value(pool: Pool, designs: list[Design]) -> Design:
    if pool.study.options.max_parameters:  # Within a size that was asked for, parameters are cheap.
        scores = {d: math.log(d.errors.sum() + 1e-300) / 2 + _price_of(d) / 2 for d in designs}
    else:
        scores = {design: _score(pool, design) for design in designs}
    bound = min(scores.values()) + CLOSE_SCORES
    close = [design for design, score in scores.items() if score <= bound]
    return min(close, key=lambda design: scores[design] + _luck_of_picking(design))


def _score(pool: Pool, design: Design) -> float:
    """The logarithm of the typical miss, with the price of its size."""
    return _log_miss(pool, float(design.errors.sum())) + _price_of(design)


def _price_of_size(study: Study, size: int) -> float:
    each = 20 * PRICE if study.is_exact else PRICE + PRICE_ON_FEW_ROWS / study.rows.count
    return each * size + PRICE_OF_DOUBLING * math.log2(max(size, 1))


def _price_of(design: Design) -> float:
    columns = PRICE_OF_A_COLUMN * len(design.inputs) * design.study.is_table
    return _price_of_size(design.study, design.parameter_count) + PRICE * columns


def _luck_of_picking(design: Design) -> float:
    study, used = design.study, len(design.inputs)
    picking = used * (1 + math.log(len(study.prepared.feature_names))) - math.lgamma(used + 1)
    return 0 if study.is_exact else PRICE_OF_PICKING * picking / study.rows.count


def _log_miss(pool: Pool, error: float) -> float:
    enough = _close_enough(pool)
    return math.log(max(error, enough) if pool.study.is_exact else error + enough) / 2


def _close_enough(pool: Pool) -> float:
    if pool.study.loss.classifies:
        return CLOSE_ENOUGH_FOR_CLASSES
    constant = pool.baseline("constant")
    assert constant
    return CLOSE_ENOUGH * float(constant.errors.sum()) + 1e-20
