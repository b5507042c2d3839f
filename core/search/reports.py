"""A search's results as JSON and CSV, and in a few sentences."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from neurodraw.core.files import StrPath, require_outputs, write_bytes
from neurodraw.core.messages import InputError, tr
from neurodraw.core.project import table_file, to_object
from neurodraw.core.search.results import Entry, Standings

SUFFIXES = (".csv", ".json")


def as_object(standings: Standings, top: int | None = None) -> dict[str, Any]:
    """For msgspec to encode. Each entry is encoded already, since all of them as objects take gigabytes."""
    ranking = standings.ranking
    winner, reference = ranking.winner, ranking.fully_connected
    return {
        "count": standings.count,
        "exhaustive": standings.exhaustive,
        "complete": standings.complete,
        "winner": winner and winner.name,
        "ranking": [_encoded(ranking[place]) for place in range(len(ranking))[:top]],
        "fully_connected": reference and _encoded(reference),
        "front": [ranking[place].name for place in ranking.front],
    } | ({"table": account.as_json()} if (account := ranking.problem.account) else {})


def as_csv(standings: Standings, top: int | None = None) -> str:
    """No cell begins with a user's text, so a spreadsheet finds no formula to run."""
    ranking, text = standings.ranking, io.StringIO()
    family, reference = ranking.problem.family, ranking.fully_connected

    def entries() -> Iterator[Entry]:
        yield from (ranking[place] for place in range(len(ranking))[:top])
        if reference and not 0 < (reference.rank or 0) <= (top or len(ranking)):
            yield reference

    writer = csv.writer(text)
    for number, entry in enumerate(entries()):
        network, row = entry.architecture.network(), _figures(entry)
        row["activations"] = " ".join(entry.architecture.activations)
        row["wiring"] = " ".join(f"{synapse.source}>{synapse.target}" for synapse in network.synapses)
        row["exhaustive"] = standings.exhaustive and standings.complete
        if family and entry.worst_function is not None:
            row |= {f"worst {k}": v for k, v in zip(family.names, entry.worst_function.tolist(), strict=True)}
        writer.writerows([row, row.values()] if number == 0 else [row.values()])
    return text.getvalue()


def require_known_suffix(path: StrPath) -> str:
    if (suffix := Path(path).suffix.lower()) not in SUFFIXES:
        raise InputError(tr("Results are saved as .csv or .json, not as {path}.").format(path=path))
    return suffix


def save_results(standings: Standings, path: StrPath, top: int | None = None) -> None:
    require_outputs(path, inputs=[table_file(entry.project.task) for entry in standings.ranking[:1]])
    if require_known_suffix(path) == ".csv":
        write_bytes(path, as_csv(standings, top).encode())
    else:
        write_bytes(path, msgspec.json.encode(as_object(standings, top)) + b"\n")


def verdict(standings: Standings) -> str:
    """The thesis's question: what sparsity costs in error, and what it saves in work."""
    ranking = standings.ranking
    winner, full = ranking.winner, ranking.fully_connected
    if not winner or not full:
        return ""
    if winner.architecture == full.architecture:
        return tr("{name} is itself fully connected.").format(name=winner.name)
    if not standings.exhaustive and winner.error == full.error:
        message = tr(
            "{name} has {saving:.0%} fewer synapses than the fully connected network, "
            "which did no better in the time given."
        )
    elif ranking.ties(winner, full):
        message = tr("{name} does as well as the fully connected network, with {saving:.0%} fewer synapses.")
    elif winner.error < full.error:
        message = tr("{name} beats the fully connected network, with {saving:.0%} fewer synapses.")
    else:
        message = tr(
            "{name} has {saving:.0%} fewer synapses than the fully connected network, and {ratio}× its error."
        )
    ratio = winner.error / max(full.error, 1e-300)
    saving = 1 - winner.architecture.synapse_count / full.architecture.synapse_count
    shown = f"{ratio:.2f}" if ratio < 3 else f"{float(f'{ratio:.2g}'):g}"
    return message.format(name=winner.name, saving=saving, ratio=shown)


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
    elif problem.validation:
        notes.append(tr("Ranked on validation rows; the test rows had no part in it."))
    elif not problem.is_curve:
        notes.append(tr("Ranked on the training rows, as there are too few to hold any out."))
    return notes


def duration(seconds: float) -> str:
    """Rounded as befits an estimate."""
    if seconds < 90:
        return tr("{number} s").format(number=max(1, round(round(seconds), 0 if seconds < 20 else -1)))
    if seconds < 90 * 60:
        return tr("{number} min").format(number=round(seconds / 60))
    return tr("{number} h").format(number=round(seconds / 3600))


def _figures(entry: Entry) -> dict[str, Any]:
    figures = {
        "rank": entry.rank,
        "name": entry.name,
        "error": entry.error,
        "median_error": entry.median_error,
        "fitting_error": entry.fitting_error,
        "test_error": entry.test_error,
        "hidden": entry.architecture.hidden,
        "synapses": entry.architecture.synapse_count,
        "parameters": entry.architecture.parameter_count,
        "finalist": entry.finalist,
    }
    return {name: value for name, value in figures.items() if value is not None or name == "rank"}


def _encoded(entry: Entry) -> msgspec.Raw:
    worst = {} if entry.worst_function is None else {"worst_function": entry.worst_function.tolist()}
    return msgspec.Raw(msgspec.json.encode(_figures(entry) | worst | {"network": to_object(entry.project)}))
