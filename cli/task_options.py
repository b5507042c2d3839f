"""The options that name a task, and those that say how to read a table."""

import argparse
import re
from pathlib import Path
from typing import Any

from msgspec.structs import asdict

from neurodraw.cli.numbers import count, number
from neurodraw.cli.printing import progress_bar
from neurodraw.core.messages import InputError, tr
from neurodraw.core.tasks.model import READING_OPTIONS, FormulaTask, PointsTask, TableTask, Task
from neurodraw.core.tasks.points import POINT_SETS
from neurodraw.core.tasks.typed_numbers import missing_codes, read_number, require_clear_commas

_TABLE_OPTIONS = ("inputs", "outputs", "classify", "split", "group", "no_scaling", *READING_OPTIONS)
# Each of these means something only beside one of the options after it.
_NEEDS = {
    "domain": ("target",),
    "samples": ("target", "points"),
    "noise": ("points", "target"),
    **dict.fromkeys(_TABLE_OPTIONS, ("data",)),
}


def add_task_options(parser: argparse.ArgumentParser) -> None:
    # To argparse, "-x^2" and "-pi" would be unknown options, and not values.
    parser._negative_number_matcher = re.compile(r"-[^-]")
    group = parser.add_argument_group("task")
    kind = group.add_mutually_exclusive_group()
    kind.add_argument("--target", metavar="FORMULA", help='a function to fit, such as "x^3 - x"')
    kind.add_argument("--data", metavar="FILE", help="a table: CSV, TSV, spaced text, xlsx, xls or ods")
    kind.add_argument("--points", type=str.lower, metavar="SET", help=f"one of {', '.join(POINT_SETS)}")
    group.add_argument(
        "--domain",
        nargs="+",
        action="extend",
        metavar="END",
        help="LOW HIGH, once or for each variable (0 1)",
    )
    group.add_argument("--samples", type=count, metavar="N", help="how many points of a formula or a set")
    group.add_argument("--noise", type=number, help="the scatter of a point set (0 to 1) or of a formula")
    group.add_argument("--inputs", metavar="A,B", help="columns by name or number; 2-5 is a range")
    group.add_argument("--outputs", metavar="C", help="the target columns (the last ones)")
    group.add_argument(
        "--classify", action="store_true", default=None, help="take the target's numbers as classes"
    )
    group.add_argument(
        "--split",
        type=str.lower,
        choices=("random", "last"),
        help="which rows are held out (the last if dates or times order the table, else random)",
    )
    group.add_argument(
        "--group", metavar="COLUMN", help="keep rows with one value here on one side of the split"
    )
    group.add_argument(
        "--no-scaling", action="store_true", default=None, help="give the neurons the table's own numbers"
    )
    add_table_options(group)


def add_table_options(group: "argparse._ActionsContainer") -> None:
    group.add_argument("--sheet", help="a workbook's sheet, by name or number (the first with data)")
    group.add_argument(
        "--header", action=argparse.BooleanOptionalAction, help="whether a row names the columns (worked out)"
    )
    group.add_argument(
        "--decimal", choices=".,", metavar="MARK", help="the decimal mark, . or , (worked out)"
    )
    group.add_argument(
        "--missing",
        action="append",
        metavar="VALUE",
        help="a code that stands for a gap, such as -999; may be repeated; none: there is none (worked out)",
    )
    group.add_argument("--encoding", metavar="NAME", help="of the file's text, such as cp1251 (worked out)")


def task_from(arguments: argparse.Namespace, former: Task | None = None) -> Task | None:
    """With no task named, a table's options amend `former`, the one that the network was saved with."""
    named = any(getattr(arguments, kind) is not None for kind in ("target", "data", "points"))
    if not named and isinstance(former, TableTask) and (choices := _table_choices(arguments)):
        arguments = argparse.Namespace(**vars(arguments) | dict.fromkeys(_TABLE_OPTIONS))
        return task_from(arguments) or TableTask(**asdict(former) | choices)
    for option, owners in _NEEDS.items():
        if getattr(arguments, option) is not None and all(getattr(arguments, o) is None for o in owners):
            message = tr("--{option} goes with --{owner}, which is missing.")
            raise InputError(message.format(option=option.replace("_", "-"), owner=owners[0]))
    if arguments.target is not None:
        require_clear_commas(arguments.target)
        domain = _domain(arguments.domain or ["0", "1"])
        return FormulaTask(arguments.target, domain, arguments.samples, arguments.noise or 0.0)
    if arguments.points is not None:
        size = {} if arguments.samples is None else {"count": arguments.samples}
        return PointsTask(arguments.points, noise=arguments.noise or 0.0, **size)
    if arguments.data is None:
        return None
    return table_task_from(arguments)


def _table_choices(arguments: argparse.Namespace) -> dict[str, Any]:
    """The fields of a TableTask that the options set."""
    choices = {name: value for name in _TABLE_OPTIONS if (value := vars(arguments).get(name)) is not None}
    if choices.pop("no_scaling", False):
        choices["scaling"] = False
    if "missing" in choices:
        choices["missing"] = missing_codes(choices["missing"])
    return choices


def table_task_from(arguments: argparse.Namespace) -> TableTask:
    """Also reads the table, under a progress bar, so that the next to ask finds it ready."""
    from neurodraw.core.tasks.tables.reading import load_steps

    task = TableTask(str(Path(arguments.data).absolute()), **_table_choices(arguments))
    with progress_bar(100, "%", "reading") as bar:
        for done in load_steps(task):
            bar.update(round(100 * done) - bar.n)
    return task


def _domain(words: list[str]) -> tuple[tuple[float, float], ...]:
    if len(words) % 2:
        raise InputError(tr("--domain takes numbers in pairs, such as --domain -1 1 or --domain 0 2pi."))
    values = [read_number(word) for word in words]
    return tuple(zip(values[::2], values[1::2], strict=True))
