"""neurodraw search without --hidden: design a network, or shrink a trained one."""

import argparse
import sys
from typing import TYPE_CHECKING

from neurodraw.cli.interrupts import INTERRUPTED
from neurodraw.cli.search_output import deliver, follow, print_account, print_table, require_room
from neurodraw.cli.task_options import task_from
from neurodraw.core.messages import InputError, tr
from neurodraw.core.project import Project
from neurodraw.core.search.design.api import SETTINGS, study_of
from neurodraw.core.search.figures import expected_error, shown_error, typical_miss, with_doubt

if TYPE_CHECKING:
    from neurodraw.core.search.design.front import Design, Front
    from neurodraw.core.search.design.study import Study

OPTIONS = ("seconds", "max_parameters", "max_error", "activations", "max_depth", "workers", "scheduler")
LIMIT_NOT_MET = 1


def design(arguments: argparse.Namespace, start: Project | None) -> int:
    if not (task := task_from(arguments, start.task if start else None)) and not (start and start.task):
        raise InputError(tr("There is nothing to design for: give --data, --target or --points."))
    from neurodraw.core.search.design.run import run_design

    require_room(arguments, task, start)
    given = {name: value for name in (*OPTIONS, *SETTINGS) if (value := getattr(arguments, name)) is not None}
    study = study_of(task, start, progress_file=arguments.progress, **given)
    print_account(arguments, study.prepared.data.account)
    if not (front := follow(run_design(study))):
        return INTERRUPTED
    if not arguments.json:
        _print_front(front, arguments.top)
    deliver(arguments, front, front.winner)
    if not (arguments.winner or arguments.json):
        print("To save the recommended network as a file of its own, add --winner NET.", file=sys.stderr)
    if front.meets_limit:
        return 0
    print(f"neurodraw: No network found meets --max-error. {_advice(arguments, study)}", file=sys.stderr)
    return LIMIT_NOT_MET


def _advice(arguments: argparse.Namespace, study: "Study") -> str:
    if arguments.start:
        return "Shrinking only removes. To design a new network, give the task in place of --from."
    more = "More --seconds or a larger --max-parameters" if arguments.max_parameters else "More --seconds"
    caution = " But a limit below the table's own noise is met only by learning rows by heart."
    return f"{more} may find one.{caution * study.is_table}"


def _print_front(front: "Front", top: int | None) -> None:
    from neurodraw.core.search.reports import shown_designs

    shown = shown_designs(front, top)
    rows = [_cells(each) | {"": "<- recommended" * (each is front.winner)} for each in shown]
    if front.account:
        print()
    print_table([list(rows[0]), *(list(row.values()) for row in rows)])
    print("", front.verdict, *front.notes, sep="\n")


def _cells(design: "Design") -> dict[str, str]:
    """By their headings."""
    cells = {"network": design.name, "parameters": str(design.parameter_count)}
    other = "cross-entropy" if design.study.loss.is_cross_entropy else "error"
    measure = other if typical_miss(design, design.error) is None else "typical miss"
    cells[measure] = with_doubt(*expected_error(design))
    if design.test_error is not None:
        heading = "on test rows" if design.study.is_table else "on test points"
        cells[heading] = with_doubt(shown_error(design, design.test_error))
    if design.test_accuracy is not None:
        cells["test accuracy"] = f"{design.test_accuracy:.1%}"
    if design.largest_miss is not None:
        cells["largest miss"] = with_doubt(design.largest_miss)
    return cells
