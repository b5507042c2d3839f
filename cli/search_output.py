"""What both searches say and save: before, while and after they run."""

import argparse
import sys
from collections.abc import Generator, Sequence
from contextlib import closing
from typing import TYPE_CHECKING, TypeVar

from neurodraw.cli.interrupts import stop_requests
from neurodraw.cli.printing import print_json, progress_bar
from neurodraw.core.files import require_outputs
from neurodraw.core.project import Project, save, table_file
from neurodraw.core.tasks.account import Account

if TYPE_CHECKING:
    from neurodraw.core.search.design.front import Design, Front
    from neurodraw.core.search.results import Entry, Standings

Snapshot = TypeVar("Snapshot", "Standings", "Front")


def require_room(arguments: argparse.Namespace, target: object, start: Project | None) -> None:
    """Before any long work: the results can be written, and replace no input."""
    from neurodraw.core.search.reports import require_known_suffix

    if arguments.output:
        require_known_suffix(arguments.output)
    inputs = arguments.start, table_file(target), table_file(start and start.task)
    require_outputs(arguments.output, arguments.winner, arguments.progress, inputs=inputs)


def print_account(arguments: argparse.Namespace, account: Account | None) -> None:
    for sentence in account.sentences() if account else ():
        print(sentence, file=sys.stderr if arguments.json else sys.stdout, flush=True)


def follow(snapshots: Generator[Snapshot, None, None]) -> Snapshot | None:
    """The last snapshot, under a progress bar; None if the user stops the search."""
    with stop_requests() as stop, progress_bar(100, "%") as bar, closing(snapshots):
        said = None
        for snapshot in snapshots:
            if snapshot.trouble != said:
                bar.write(f"neurodraw: {(said := snapshot.trouble)}", file=sys.stderr)
            bar.set_description_str(snapshot.stage, refresh=False)
            bar.update(round(100 * snapshot.fraction) - bar.n)
            if stop.is_set() and not snapshot.complete:
                advice = "" if snapshot.trouble else " The same command resumes it."
                bar.write(f"neurodraw: the search is interrupted.{advice}", file=sys.stderr)
                return None
    return snapshot


def print_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def deliver(
    arguments: argparse.Namespace, results: "Standings | Front", winner: "Entry | Design | None"
) -> None:
    """Printing comes first, so that a full disk loses no result."""
    from neurodraw.core.search import reports

    if arguments.json:
        print_json(reports.as_object(results, arguments.top))
    if arguments.winner and winner:
        save(winner.project, arguments.winner)
    if arguments.output:  # Last, since a spreadsheet may have opened it meanwhile.
        reports.save_results(results, arguments.output, arguments.top)
