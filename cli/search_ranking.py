"""neurodraw search with --hidden: count the architectures, or rank them."""

import argparse
import re
import sys
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from neurodraw.cli.interrupts import INTERRUPTED
from neurodraw.cli.printing import print_json
from neurodraw.cli.search_output import deliver, follow, print_account, print_table, require_room
from neurodraw.cli.task_options import task_from
from neurodraw.cli.training_options import given_settings
from neurodraw.core.messages import InputError, tr
from neurodraw.core.network.activations import DEFAULT_ACTIVATION
from neurodraw.core.project import Project
from neurodraw.core.search.enumeration import TooManyError, count_architectures
from neurodraw.core.search.families import Family, polynomials, read_range, read_ranges
from neurodraw.core.search.figures import duration, with_doubt
from neurodraw.core.search.options import Options
from neurodraw.core.search.rules import Space
from neurodraw.core.tasks.model import Task
from neurodraw.core.tasks.prepare import ports
from neurodraw.core.training.settings import Settings, changed
from neurodraw.core.training.unused_settings import report_unused

if TYPE_CHECKING:
    from neurodraw.core.search.results import Ranking

ROWS_PRINTED = 10


def count_or_rank(arguments: argparse.Namespace, start: Project | None) -> int:
    drawn = tuple(n.function for n in start.network.hidden) if start else ()
    activations = arguments.activations or drawn or (DEFAULT_ACTIVATION,)
    limits = arguments.max_synapses, arguments.max_depth, arguments.max_fan_in
    space = Space(arguments.hidden, arguments.rule or "thesis", activations, *limits)
    try:
        return _count(arguments, space, start) if arguments.count else _rank(arguments, space, start)
    except TooManyError as error:
        message = tr("{reason} To design, leave out --hidden. To anneal, add --anneal SECONDS.")
        raise InputError(message.format(reason=error)) from error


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
        if task := task_from(arguments, start.task if start else None) or (start and start.task):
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
    target, settings = _target(arguments, start), changed(Settings(), **given_settings(arguments))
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
    from neurodraw.core.search.plan import SearchPlan
    from neurodraw.core.search.run import run_search
    from neurodraw.core.search.verdict import caveats, verdict

    require_room(arguments, target, start)
    plan = SearchPlan(target, space, settings, options)
    report_unused(given_settings(arguments), plan.trainer.settings.method)
    print_account(arguments, plan.problem.account)
    if plan.count:
        wait = "on the cluster" if options.scheduler else f"about {duration(plan.estimate())}"
        print(f"architectures: {plan.count:,}; {wait}", file=sys.stderr)
    if not (standings := follow(run_search(plan))):
        return INTERRUPTED
    if not arguments.json:
        _print_ranking(standings.ranking, arguments.top)
        print("", verdict(standings), *caveats(standings), sep="\n")
    deliver(arguments, standings, standings.ranking.winner)
    return 0


def _print_ranking(ranking: "Ranking", top: int | None) -> None:
    places = sorted({*(range(len(ranking))[:top] if top else _telling(ranking)), ranking.winner_place})
    entries, full = [ranking[place] for place in places], ranking.fully_connected
    if full and full.name not in [entry.name for entry in entries]:
        entries.append(full)
    second = next(
        (name for name in ("median", "test") if getattr(entries[0], f"{name}_error") is not None), ""
    )
    first = "worst" if ranking.has_medians else "validation" if ranking.problem.is_validated else "error"
    rows = [("rank", "name", "parameters", first, second, "")]
    for entry in entries:
        rank = "full" if entry.rank is None else f"{entry.rank}{'=' if ranking.is_shared(entry.rank) else ''}"
        size, error = str(entry.architecture.parameter_count), with_doubt(entry.error, entry.standard_error)
        other = with_doubt(getattr(entry, f"{second}_error")) if second else ""
        mark = "<- winner" * (entry.name == ranking[ranking.winner_place].name)
        rows.append((rank, entry.name, size, error, other, mark))
    print_table(rows)
    if unlisted := len(ranking) - sum(entry.rank is not None for entry in entries):
        print(f"Not listed: {unlisted:,} of {len(ranking):,}. --top N lists the best N, and -o saves all.")
    print(
        "Pareto front, smallest first:", ", ".join(ranking[place].name for place in _thinned(ranking.front))
    )


def _telling(ranking: "Ranking") -> list[int]:
    """Places: the front, and in the room that is left the best of each rank. A tie with no fewer
    parameters tells nothing new."""
    if len(ranking) <= ROWS_PRINTED:
        return list(range(len(ranking)))
    front = _thinned(ranking.front)
    others = np.setdiff1d(np.unique(ranking.ranks) - 1, front)
    return [*front, *others[: ROWS_PRINTED - len(front)].tolist()]


def _thinned(front: np.ndarray) -> list[int]:
    return list(front[np.unique(np.linspace(0, len(front) - 1, ROWS_PRINTED).round().astype(int))])
