"""A ranking in a few sentences, which claim no more than the error bars allow."""

from neurodraw.core.messages import tr
from neurodraw.core.search.fit_measures import standard_error
from neurodraw.core.search.results import Entry, Standings

CLEAR = 2.0
"""Standard errors."""


def verdict(standings: Standings) -> str:
    """The thesis's question: what sparsity costs in error, and what it saves in work."""
    ranking = standings.ranking
    winner, full = ranking.winner, ranking.fully_connected
    if not winner or not full:
        return ""
    if winner.architecture == full.architecture:
        return tr("{name} is itself fully connected.").format(name=winner.name)
    is_behind = False
    if not standings.exhaustive and winner.error == full.error:
        message = tr(
            "{name} has {saving:.0%} fewer synapses than the fully connected network, "
            "which did no better in the time given."
        )
    elif ranking.problem.noisy and ranking.ties(winner, full, CLEAR):
        message = tr(
            "{name} has {saving:.0%} fewer synapses than the fully connected network, and {ratio}× its "
            "error, a gap that may be chance."
        )
    elif ranking.ties(winner, full, 0):
        message = tr("{name} does as well as the fully connected network, with {saving:.0%} fewer synapses.")
    elif winner.error < full.error and not ranking.ties(winner, full, CLEAR):
        message = tr("{name} beats the fully connected network, with {saving:.0%} fewer synapses.")
    else:
        is_behind = winner.error > full.error
        message = tr(
            "{name} has {saving:.0%} fewer synapses than the fully connected network, and {ratio}× its error."
        )
    saving = 1 - winner.architecture.synapse_count / full.architecture.synapse_count
    said = message.format(name=winner.name, saving=saving, ratio=_ratio(winner.error, full.error))
    return (
        said
        if is_behind or not ranking.problem.is_validated or winner.error <= ranking.floor
        else f"{said} {_on_test_rows(winner, full)}".strip()
    )


def caveats(standings: Standings) -> list[str]:
    ranking, problem, notes = standings.ranking, standings.ranking.problem, []
    if not standings.exhaustive:
        message = tr("Not exhaustive. Structures tried by annealing: {count:,}.")
        notes.append(message.format(count=standings.count))
    if ranking.winner and ranking.winner_place:
        notes.append(
            tr("{name} wins as the smallest of those tied for first.").format(name=ranking.winner.name)
        )
    if problem.family and not problem.validation:
        notes.append(tr("A worst case is an estimate: a harder function or a better fit may exist."))
    if standings.complete and not ranking.settled:
        notes.append(tr("The leaders were still improving, so more effort may change their order."))
    if ranking.as_in_thesis:
        notes.append(tr("Each network was trained once, so luck has a large part in this ranking."))
    elif problem.is_validated:
        notes.append(
            tr(
                "Ranked on the training rows, each judged as if left out of the fit. That flatters the best "
                "of many; the test rows had no part in it."
            )
        )
    elif not problem.is_curve:
        notes.append(tr("Ranked on the training rows, as there are too few to hold any out."))
    return notes


def _on_test_rows(winner: Entry, full: Entry) -> str:
    """They have no say in the ranking, but a clear word from them is not to be kept from the user."""
    own, others = winner.test_errors(), full.test_errors()
    if len(own) < 2 or own.mean() - others.mean() <= max(
        CLEAR * standard_error(own - others), 0.05 * others.mean()
    ):
        return ""
    message = tr("On the test rows, though, it has {ratio}× that network's error.")
    return message.format(ratio=_ratio(own.mean(), others.mean()))


def _ratio(error: float, other: float) -> str:
    ratio = error / max(other, 1e-300)
    return f"{ratio:.2f}" if ratio < 3 else f"{float(f'{ratio:.2g}'):g}"
