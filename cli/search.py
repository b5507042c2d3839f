"""neurodraw search"""

import argparse
import re
import sys
from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING

from neurodraw.cli.interrupts import INTERRUPTED, stop_requests
from neurodraw.cli.numbers import count, number
from neurodraw.cli.printing import add_json_flag, print_json, progress_bar
from neurodraw.cli.task_options import add_task_options, task_from
from neurodraw.cli.training_options import add_training_options, settings_from
from neurodraw.core.files import require_outputs
from neurodraw.core.messages import InputError, tr
from neurodraw.core.network.activations import ACTIVATIONS, DEFAULT_ACTIVATION
from neurodraw.core.project import Project, load, save, table_file
from neurodraw.core.search.enumeration import TooManyError, count_architectures
from neurodraw.core.search.families import Family, polynomials, read_range, read_ranges
from neurodraw.core.search.options import Options
from neurodraw.core.search.rules import RULES, Space
from neurodraw.core.tasks.model import Task
from neurodraw.core.tasks.prepare import ports
from neurodraw.core.training.settings import Settings

if TYPE_CHECKING:
    from neurodraw.core.search.results import Standings

ROWS_PRINTED = 20


def sizes(text: str) -> tuple[int, int]:
    ends = [int(end) for end in re.split(r"(?<=\d)\s*(?:-|–|\.\.|:)\s*", text, maxsplit=1)]
    return ends[0], ends[-1]


def names(text: str) -> tuple[str, ...]:
    return tuple(text.lower().replace("-", "_").replace(",", " ").split())


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("architectures").add_argument
    add(
        "--hidden", type=sizes, required=True, metavar="P", help="hidden neurons: a number, or a range as 2-4"
    )
    add("--rule", type=str.lower, choices=RULES, default="thesis", help="which synapses may exist (thesis)")
    add(
        "--activations",
        type=names,
        metavar="A,B",
        help=f"each neuron has any of these: {', '.join(ACTIVATIONS)}",
    )
    add("--max-synapses", type=count, metavar="N")
    add("--max-depth", type=count, metavar="N", help="the most hidden layers")
    add("--max-fan-in", type=count, metavar="N", help="the most synapses into one neuron")
    add(
        "--count",
        action="store_true",
        help="only count them; with no task, --inputs and --outputs are numbers",
    )

    add = parser.add_argument_group("family, in place of a task").add_argument
    add("--family", metavar="polyN|FORMULA", help='polynomials of degree N, or a formula such as "sin(a*x)"')
    add("--coefficients", nargs=2, metavar=("LOW", "HIGH"), help="the range of every coefficient (-1 1)")
    add("--ranges", metavar="RANGES", help='of single coefficients, such as "a = 1..6; b = 0..pi"')

    add = parser.add_argument_group("search").add_argument
    add(
        "--procedure",
        type=str.lower,
        choices=["converged", "thesis"],
        help="thesis: one function, one SGD run",
    )
    add("--anneal", type=number, metavar="SECONDS", help="anneal over structures, where there are too many")
    add(
        "--from",
        dest="start",
        metavar="NET",
        help="its ends, activations and task; annealing starts there",
    )
    add("--no-elimination", action="store_true", help="give every architecture the full effort")
    add("--workers", type=count, metavar="N", help="fits at a time (one for each core)")
    add("--scheduler", metavar="ADDRESS", help="send the work to a Dask cluster")
    add("--progress", metavar="FILE", help="where to save progress (the user's state folder)")

    add = parser.add_argument_group("results").add_argument
    add(
        "--top",
        type=count,
        metavar="N",
        help=f"list only the best N (all; {ROWS_PRINTED} in the plain table)",
    )
    add("-o", "--output", metavar="OUT", help="save the results as .csv or .json")
    add("--winner", metavar="NET", help="save the winner, trained")
    add_json_flag(parser)
    add_task_options(parser)
    add_training_options(parser)


def run(arguments: argparse.Namespace) -> int:
    start = load(arguments.start) if arguments.start else None
    drawn = tuple(n.function for n in start.network.hidden) if start else ()
    limits = arguments.max_synapses, arguments.max_depth, arguments.max_fan_in
    space = Space(
        arguments.hidden, arguments.rule, arguments.activations or drawn or (DEFAULT_ACTIVATION,), *limits
    )
    try:
        return _count(arguments, space, start) if arguments.count else _rank(arguments, space, start)
    except TooManyError as error:
        raise InputError(
            tr("{reason} The option for that is --anneal SECONDS.").format(reason=error)
        ) from error


def _count(arguments: argparse.Namespace, space: Space, start: Project | None) -> int:
    numbers = [arguments.inputs or "1", arguments.outputs or "1"]
    if not any((arguments.data, arguments.target, arguments.points, arguments.family, start)):
        if not all(re.fullmatch(r"[0-9]{1,9}", text) for text in numbers):
            raise InputError(tr("With --count and no table, --inputs and --outputs are numbers of neurons."))
        inputs, outputs = map(int, numbers)
    elif start:
        inputs, outputs = len(start.network.inputs), len(start.network.outputs)
    else:
        target = _target(arguments, start)
        inputs, outputs = (1, 1) if isinstance(target, Family) else map(len, ports(target))
    total = count_architectures(replace(space, inputs=inputs, outputs=outputs))
    if arguments.json:
        print_json({"count": total})
    else:
        print(total)
    return 0


def _target(arguments: argparse.Namespace, start: Project | None) -> Task | Family:
    if arguments.family is None:
        if arguments.coefficients or arguments.ranges:
            raise InputError(tr("--coefficients and --ranges go with --family, which is missing."))
        if task := task_from(arguments) or (start and start.task):
            return task
        raise InputError(tr("There is nothing to search on: give --target, --data or --family, or --count."))
    if task_from(argparse.Namespace(**vars(arguments) | {"domain": None})):
        raise InputError(tr("Give either a task or --family, not both."))
    domain = read_range(*arguments.domain or ("0", "1"))
    each = read_range(*arguments.coefficients or ("-1", "1"))
    degree = re.fullmatch(r"poly([0-9]{1,9})", arguments.family.strip().lower())
    family = polynomials(int(degree[1])) if degree else Family(arguments.family)
    return Family(
        family.formula, dict.fromkeys(family.names, each) | read_ranges(arguments.ranges or ""), domain
    )


def _rank(arguments: argparse.Namespace, space: Space, start: Project | None) -> int:
    target, settings = _target(arguments, start), settings_from(arguments, Settings())
    if settings.seconds:
        raise InputError(tr("A search has no --seconds. To search for a set time, use --anneal SECONDS."))
    if arguments.top is not None and arguments.top < 1:
        raise InputError(tr("--top must be at least 1."))
    options = Options(
        drawn=start,
        anneal_seconds=arguments.anneal,
        start_from_drawn=bool(start),
        as_in_thesis=arguments.procedure == "thesis",
        eliminate=not arguments.no_elimination,
        workers=arguments.workers,
        scheduler=arguments.scheduler,
        progress_file=arguments.progress,
    )
    from neurodraw.core.search import reports
    from neurodraw.core.search.plan import Plan
    from neurodraw.core.search.run import run_search

    if arguments.output:
        reports.require_known_suffix(arguments.output)
    inputs = arguments.start, table_file(target), table_file(start and start.task)
    require_outputs(arguments.output, arguments.winner, arguments.progress, inputs=inputs)
    plan = Plan(target, space, settings, options)
    for sentence in plan.problem.account.sentences() if plan.problem.account else ():
        print(sentence, file=sys.stderr if arguments.json else sys.stdout, flush=True)
    if plan.count:
        wait = "on the cluster" if options.scheduler else f"about {reports.duration(plan.estimate())}"
        print(f"architectures: {plan.count:,}; {wait}", file=sys.stderr)

    with stop_requests() as stop, progress_bar(100, "%") as bar, closing(run_search(plan)) as snapshots:
        said = None
        for standings in snapshots:
            if standings.trouble != said:
                bar.write(f"neurodraw: {(said := standings.trouble)}", file=sys.stderr)
            bar.set_description_str(standings.stage, refresh=False)
            bar.update(round(100 * standings.fraction) - bar.n)
            if stop.is_set() and not standings.complete:
                advice = "" if standings.trouble else " The same command resumes it."
                bar.write(f"neurodraw: the search is interrupted.{advice}", file=sys.stderr)
                return INTERRUPTED

    # Printed first, so that a full disk loses no result.
    if arguments.json:
        print_json(reports.as_object(standings, arguments.top))
    else:
        _print_table(standings, arguments.top or ROWS_PRINTED)
        front = ", ".join(standings.ranking[place].name for place in standings.ranking.front)
        print(
            "",
            f"Pareto front, smallest first: {front}",
            reports.verdict(standings),
            *reports.caveats(standings),
            sep="\n",
        )
    if arguments.output:
        reports.save_results(standings, arguments.output, arguments.top)
    if arguments.winner and (winner := standings.ranking.winner):
        save(winner.project, arguments.winner)
    return 0


def _print_table(standings: "Standings", top: int) -> None:
    ranking, entries = standings.ranking, standings.ranking[:top]
    for extra in (ranking.winner, ranking.fully_connected):
        if extra and extra.name not in [entry.name for entry in entries]:
            entries.append(extra)
    second = next(
        (name for name in ("median", "test") if getattr(entries[0], f"{name}_error") is not None), ""
    )
    first = "worst" if ranking.has_medians else "validation" if ranking.problem.validation else "error"
    rows = [("rank", "name", "parameters", first, second)]
    for entry in entries:
        rank = "full" if entry.rank is None else f"{entry.rank}{'=' if ranking.is_shared(entry.rank) else ''}"
        other = f"{getattr(entry, f'{second}_error'):.3g}" if second else ""
        rows.append((rank, entry.name, str(entry.architecture.parameter_count), f"{entry.error:.3g}", other))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
