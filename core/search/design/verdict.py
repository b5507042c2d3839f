"""Why the recommended network is the one to take, in words that claim no more than the error bars allow."""

from neurodraw.core.messages import listed, tr
from neurodraw.core.search.design import choosing
from neurodraw.core.search.design.front import Design
from neurodraw.core.search.design.pool import Pool

CLEAR = 2.0
"""Standard errors."""


def verdict(pool: Pool, winner: Design) -> str:
    if limit := pool.study.options.max_error:
        return _of_a_limit(pool, winner, limit)
    if drawn := pool.baseline("drawn"):
        return _of_shrinking(pool, winner, drawn)
    if winner.kind == "constant":
        if pool.study.loss.classifies:
            return tr("Nothing found does measurably better than guessing the commonest class.")
        return tr("Nothing found does measurably better than always answering the mean.")
    return f"{_against_the_simple(pool, winner)} {_against_the_large(pool, winner)}".strip()


def notes(pool: Pool, winner: Design, was_cut_short: bool) -> list[str]:
    study, found = pool.study, []
    if winner.kind != "constant" and (
        unused := [n for n in study.prepared.feature_names if n not in winner.inputs]
    ):
        found.append(tr("It does without: {names}.").format(names=listed(unused)))
    if len(winner.errors) > 1 and not study.loss.classifies and not study.loss.is_cross_entropy:
        misses = (winner.errors * study.error_units / study.loss.factor) ** 0.5
        each = [f"{name} {miss:.3g}" for name, miss in zip(study.prepared.output_names, misses, strict=True)]
        message = tr("Percentages count each target alike, whatever its units. Typical misses: {each}.")
        found.append(message.format(each=listed(each)))
    if was_cut_short:
        found.append(tr("The computer was slow or busy, so the work was cut short; another run may differ."))
    if (classes := study.prepared.class_names) and winner.kind != "constant":
        shares = study.rows.answers(winner.sparse)
        answered = set((shares.argmax(axis=1) if shares.shape[1] > 1 else shares[:, 0] > 0.5).tolist())
        if never := [name for index, name in enumerate(classes) if index not in answered]:
            found.append(tr("On the training rows it never answers: {names}.").format(names=listed(never)))
    if study.wild_rows:
        found.append(
            tr("Rows left out for a cell far from all others: {count:,}.").format(count=study.wild_rows)
        )
    if study.is_exact and not study.formula:
        found.append(tr("Errors are those on the training rows, so new rows may be missed by more."))
    elif not study.is_exact:
        found.append(
            tr("Expected errors come from the training rows alone; the test rows had no part in the choice.")
        )
    return found


def _of_a_limit(pool: Pool, winner: Design, limit: float) -> str:
    shown = winner
    if (winner.largest_miss or 0) < limit:
        message = tr(
            "The smallest network found that misses by under {limit:g}: {size} parameters, and "
            "{miss:.3g} at worst."
        )
    else:
        shown = pool.frontier(pool.most)[-1]
        message = tr(
            "No network found misses by under {limit:g}. The closest has {size} parameters and "
            "misses by {miss:.3g} at worst."
        )
    said = message.format(limit=limit, size=shown.parameter_count, miss=shown.largest_miss)
    return (
        said if shown is winner else f"{said} {tr('It may have learnt noise, so a smaller one is marked.')}"
    )


def _against_the_simple(pool: Pool, winner: Design) -> str:
    line, constant = pool.baseline("line"), pool.baseline("constant")
    assert line and constant
    if line.parameter_count > pool.most:
        if _beats(pool, winner, constant, CLEAR):
            message = tr("With {size} parameters, its {measure} is {change} than with no inputs at all.")
        else:
            message = tr("With {size} parameters, it is not clearly better than using no inputs at all.")
        change = _lower(pool, winner, constant)
        return message.format(size=winner.parameter_count, measure=_measure(pool), change=change)
    if not (winner.hidden or _beats(pool, winner, line, CLEAR)):
        if _beats(pool, winner, constant, CLEAR):
            return tr("No network found does measurably better than a straight line.")
        return tr(
            "No network found does measurably better than a straight line, and even its lead may be chance."
        )
    if _beats(pool, winner, line, CLEAR):
        message = tr("With {size} parameters, its {measure} is {change} than a straight line's.")
    elif _beats(pool, winner, line, 0):
        message = tr(
            "With {size} parameters, its {measure} seems {change} than a straight line's, "
            "but that may be chance."
        )
    elif _beats(pool, line, winner, CLEAR):
        message = tr("With {size} parameters it is not as good as a straight line, which has {more}.")
    else:
        message = tr("With {size} parameters it does about as well as a straight line, which has {more}.")
    change = _lower(pool, winner, line)
    return message.format(
        size=winner.parameter_count, measure=_measure(pool), change=change, more=line.parameter_count
    )


def _against_the_large(pool: Pool, winner: Design) -> str:
    best = pool.frontier(pool.most)[-1]
    if not winner.hidden or pool.study.options.max_parameters:
        return ""
    if choosing.is_close_enough(pool, winner):
        return tr("That is close enough to need no more.")
    if _ratio(pool, best, winner) > 0.995:
        return tr("No larger network found is better.")
    message = tr("The most accurate found needs {size} parameters to make it {change}.")
    said = message.format(size=best.parameter_count, change=_lower(pool, best, winner))
    return said if best in choosing.short_list(pool) else f"{said} {tr('It gains too little to be listed.')}"


def _of_shrinking(pool: Pool, winner: Design, drawn: Design) -> str:
    if winner.parameter_count >= drawn.parameter_count:
        return tr("Nothing can go without making the network worse.")
    ratio = _ratio(pool, winner, drawn)
    if ratio > 1.02 + winner.relative_doubt / 2:
        message = tr(
            "{size} of the {before} parameters are left, and its {measure} is {ratio:.3g} times as large."
        )
    else:
        message = tr("{size} of the {before} parameters are left, and it is expected to do no worse.")
    return message.format(
        size=winner.parameter_count, before=drawn.parameter_count, measure=_measure(pool), ratio=ratio
    )


def _beats(pool: Pool, design: Design, other: Design, standard_errors: float) -> bool:
    return pool.lead(design, other).evidence > standard_errors and _ratio(pool, design, other) < 0.995


def _measure(pool: Pool) -> str:
    return tr("cross-entropy") if pool.study.loss.is_cross_entropy else tr("typical miss")


def _ratio(pool: Pool, design: Design, other: Design) -> float:
    ratio = float((design.errors.sum() + 1e-14) / (other.errors.sum() + 1e-14))
    return ratio if pool.study.loss.is_cross_entropy else ratio**0.5


def _lower(pool: Pool, design: Design, other: Design) -> str:
    if (ratio := _ratio(pool, design, other)) < 1e-4:
        return tr("over ten thousand times smaller")
    if ratio < 0.1:
        return tr("{times:,.0f} times smaller").format(times=float(f"{1 / ratio:.2g}"))
    return tr("{share:.0%} smaller").format(share=1 - ratio)
