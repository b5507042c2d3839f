"""A search's results, a ranking or a designed front, as JSON and CSV."""

import csv
import io
import math
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec

from neurodraw.core.exchange.escaping import csv_text
from neurodraw.core.files import StrPath, require_outputs, write_bytes
from neurodraw.core.messages import InputError, tr
from neurodraw.core.network.model import Network
from neurodraw.core.project import Project, table_file, to_object
from neurodraw.core.search.design.front import Design, Front
from neurodraw.core.search.figures import typical_miss
from neurodraw.core.search.results import Entry, Standings
from neurodraw.core.search.verdict import caveats, verdict
from neurodraw.core.tasks.account import Account

SUFFIXES = (".csv", ".json")
Figures = dict[str, Any]


def save_results(results: Standings | Front, path: StrPath, top: int | None = None) -> None:
    """As CSV, or as JSON with the trained networks. `top` keeps only so many of the best."""
    some = [results.winner] if isinstance(results, Front) else results.ranking[:1]
    require_outputs(path, inputs=[table_file(entry.project.task) for entry in some])
    if require_known_suffix(path) == ".csv":
        write_bytes(path, as_csv(results, top).encode())
    else:
        write_bytes(path, msgspec.json.encode(as_object(results, top)) + b"\n")


def require_known_suffix(path: StrPath) -> str:
    if (suffix := Path(path).suffix.lower()) not in SUFFIXES:
        raise InputError(tr("Results are saved as .csv or .json, not as {path}.").format(path=path))
    return suffix


def as_object(results: Standings | Front, top: int | None = None) -> dict[str, Any]:
    """For msgspec to encode. Each entry is encoded already, since all of them as objects take gigabytes."""
    own, account = _of_front(results, top) if isinstance(results, Front) else _of_standings(results, top)
    table = {"table": account.as_json()} if account else {}
    return {"count": results.count, "complete": results.complete} | own | table


def as_csv(results: Standings | Front, top: int | None = None) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    rows = _front_rows(results, top) if isinstance(results, Front) else _ranking_rows(results, top)
    for number, row in enumerate(rows):
        cells = [csv_text(cell) if isinstance(cell, str) else cell for cell in row.values()]
        writer.writerows([row, cells] if number == 0 else [cells])
    return text.getvalue()


def shown_designs(front: Front, top: int | None = None) -> list[Design]:
    """Smallest first: the recommended network and the most accurate others, `top` in all."""
    kept = sorted(_places(front), key=lambda design: design is not front.winner)[:top]
    return [design for design in front.entries if design in kept or design.kind == "drawn"]


def _of_standings(standings: Standings, top: int | None) -> tuple[dict[str, Any], Account | None]:
    def encoded(entry: Entry) -> msgspec.Raw:
        worst = {} if entry.worst_function is None else {"worst_function": entry.worst_function.tolist()}
        return _encoded(_entry_figures(entry) | worst, entry.project)

    ranking = standings.ranking
    winner, reference = ranking.winner, ranking.fully_connected
    return {
        "exhaustive": standings.exhaustive,
        "winner": winner and winner.name,
        "ranking": [encoded(ranking[place]) for place in range(len(ranking))[:top]],
        "fully_connected": reference and encoded(reference),
        "front": [ranking[place].name for place in ranking.front],
        "verdict": verdict(standings),
        "notes": caveats(standings),
    }, ranking.problem.account


def _of_front(front: Front, top: int | None) -> tuple[dict[str, Any], Account | None]:
    places, shown = _places(front), shown_designs(front, top)
    encoded = {
        design: _encoded(_design_figures(design, places.get(design)), design.project) for design in shown
    }
    unmatched = [
        design
        for design in front.entries
        if design is front.winner
        or (
            design in places
            and all(d.parameter_count > design.parameter_count for d in [*places][: places[design] - 1])
        )
    ]
    return {
        "exhaustive": False,
        "winner": front.winner.name,
        "ranking": [encoded[design] for design in places if design in encoded],
        "fully_connected": None,
        "front": [design.name for design in unmatched],
        "verdict": front.verdict,
        "notes": front.notes,
        "meets_limit": front.meets_limit,
        "drawn": next((encoded[design] for design in shown if design.kind == "drawn"), None),
    }, front.account


def _places(front: Front) -> dict[Design, int]:
    """The most accurate first, from 1. A drawing above the size that was asked for has no place."""
    most = front.winner.study.options.max_parameters or math.inf
    allowed = (design for design in front.entries if design.parameter_count <= most)
    order = sorted(allowed, key=lambda d: d.error if d.largest_miss is None else d.largest_miss)
    return {design: place for place, design in enumerate(order, 1)}


def _ranking_rows(standings: Standings, top: int | None) -> Iterator[Figures]:
    ranking = standings.ranking
    family, reference = ranking.problem.family, ranking.fully_connected
    entries: Iterable[Entry] = (ranking[place] for place in range(len(ranking))[:top])
    if reference and ranking.place_of(reference.architecture) not in range(len(ranking))[:top]:
        entries = chain(entries, [reference])
    for entry in entries:
        row = _entry_figures(entry) | _wiring(entry.architecture.network())
        row["exhaustive"] = standings.exhaustive and standings.complete
        if family and entry.worst_function is not None:
            row |= {f"worst {k}": v for k, v in zip(family.names, entry.worst_function.tolist(), strict=True)}
        yield row


def _front_rows(front: Front, top: int | None) -> Iterator[Figures]:
    places = _places(front)
    for design in shown_designs(front, top):
        row = _design_figures(design, places.get(design)) | _wiring(design.network)
        yield row | {
            "inputs": ", ".join(design.inputs),
            "exhaustive": False,
            "winner": design is front.winner,
        }


def _wiring(network: Network) -> Figures:
    return {
        "activations": " ".join(neuron.function for neuron in network.hidden),
        "wiring": " ".join(f"{synapse.source}>{synapse.target}" for synapse in network.synapses),
    }


def _entry_figures(entry: Entry) -> Figures:
    return _known(
        entry.rank,
        name=entry.name,
        error=entry.error,
        standard_error=entry.standard_error if len(entry.part_errors) else None,
        median_error=entry.median_error,
        fitting_error=entry.fitting_error,
        test_error=entry.test_error,
        hidden=entry.architecture.hidden,
        synapses=entry.architecture.synapse_count,
        parameters=entry.architecture.parameter_count,
        finalist=entry.finalist,
    )


def _design_figures(design: Design, rank: int | None) -> Figures:
    rows = design.study.all_rows
    return _known(
        rank,
        name=design.name,
        error=design.error,
        standard_error=design.standard_error,
        fitting_error=float(rows.errors(rows.answers(design.sparse)).mean(axis=0) @ design.study.error_units),
        test_error=design.test_error,
        typical_miss=typical_miss(design, design.error),
        test_typical_miss=typical_miss(design, design.test_error),
        test_accuracy=design.test_accuracy,
        largest_miss=design.largest_miss,
        hidden=design.hidden,
        synapses=design.synapses,
        parameters=design.parameter_count,
        finalist=True,
        inputs=design.inputs,
    )


def _known(rank: int | None, **figures: Any) -> Figures:
    return {"rank": rank} | {name: value for name, value in figures.items() if value is not None}


def _encoded(figures: Figures, project: Project) -> msgspec.Raw:
    return msgspec.Raw(msgspec.json.encode(figures | {"network": to_object(project)}))
