"""neurodraw search: its options, and which of its searches they ask for."""

import argparse
import re
from collections.abc import Iterable

from neurodraw.cli.numbers import count, number
from neurodraw.cli.printing import add_json_flag
from neurodraw.cli.search_design import design
from neurodraw.cli.search_ranking import count_or_rank
from neurodraw.cli.task_options import add_task_options
from neurodraw.cli.training_options import LOSS, add_training_options, given_settings
from neurodraw.core.messages import InputError, tr
from neurodraw.core.network.activations import ACTIVATIONS
from neurodraw.core.project import load
from neurodraw.core.search.design.api import SETTINGS
from neurodraw.core.search.design.options import DEFAULT_SECONDS
from neurodraw.core.search.rules import RULES

ONLY_FOR_A_RANKING = (
    "anneal",
    "count",
    "family",
    "coefficients",
    "ranges",
    "rule",
    "max_synapses",
    "max_fan_in",
    "procedure",
    "no_elimination",
)
ONLY_FOR_A_DESIGN = ("max_parameters", "max_error", "loss")
NOT_FOR_SHRINKING = ("activations", "max_depth")


def sizes(text: str) -> tuple[int, int]:
    ends = [int(end) for end in re.split(r"(?<=\d)\s*(?:-|–|\.\.|:)\s*", text, maxsplit=1)]
    return ends[0], ends[-1]


def names(text: str) -> tuple[str, ...]:
    return tuple(text.lower().replace("-", "_").replace(",", " ").split())


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group(
        "designing a network, which is what happens without --hidden"
    ).add_argument
    add("--seconds", type=number, metavar="S", help=f"the time to spend ({DEFAULT_SECONDS:g})")
    add("--max-parameters", type=count, metavar="N", help="find the best network within this size")
    add("--max-error", type=number, metavar="E", help="find the smallest whose largest miss is under E")
    add("--loss", **LOSS)

    add = parser.add_argument_group("ranking every architecture of a size").add_argument
    add("--hidden", type=sizes, metavar="P", help="hidden neurons: a number, or a range as 2-4")
    add("--rule", type=str.lower, choices=RULES, help="which synapses may exist (thesis)")
    add("--max-synapses", type=count, metavar="N")
    add("--max-fan-in", type=count, metavar="N", help="the most synapses into one neuron")
    add(
        "--count",
        action="store_true",
        default=None,
        help="only count them; with no task, --inputs and --outputs are numbers",
    )
    add(
        "--procedure",
        type=str.lower,
        choices=["converged", "thesis"],
        help="thesis: one function, one SGD run",
    )
    add("--anneal", type=number, metavar="SECONDS", help="anneal over structures, where there are too many")
    add("--no-elimination", action="store_true", default=None, help="give every architecture the full effort")

    add = parser.add_argument_group("a family to rank on, in place of a task").add_argument
    add("--family", metavar="polyN|FORMULA", help='polynomials of degree N, or a formula such as "sin(a*x)"')
    add("--coefficients", nargs=2, metavar=("LOW", "HIGH"), help="the range of every coefficient (-1 1)")
    add("--ranges", metavar="RANGES", help='of single coefficients, such as "a = 1..6; b = 0..pi"')

    add = parser.add_argument_group("either search").add_argument
    add(
        "--from",
        dest="start",
        metavar="NET",
        help="shrink this trained network; with --hidden, use its ends, activations and task",
    )
    add(
        "--activations",
        type=names,
        metavar="A,B",
        help=f"each neuron has any of these: {', '.join(ACTIVATIONS)}",
    )
    add("--max-depth", type=count, metavar="N", help="the most hidden layers")
    add("--workers", type=count, metavar="N", help="fits at a time (one for each core)")
    add("--scheduler", metavar="ADDRESS", help="send the work to a Dask cluster")
    add("--progress", metavar="FILE", help="where to save progress (the user's state folder)")

    add = parser.add_argument_group("results").add_argument
    add(
        "--top",
        type=count,
        metavar="N",
        help="list only the best N (all; the plain table is shorter)",
    )
    add("-o", "--output", metavar="OUT", help="save the results as .csv or .json")
    add("--winner", metavar="NET", help="save the winner, trained")
    add_json_flag(parser)
    add_task_options(parser)
    add_training_options(parser)


def run(arguments: argparse.Namespace) -> int:
    def refuse(options: Iterable[str], message: str) -> None:
        if given := [name for name in options if getattr(arguments, name) is not None]:
            raise InputError(message.format(option=f"--{given[0].replace('_', '-')}"))

    if arguments.top is not None and arguments.top < 1:
        raise InputError(tr("--top must be at least 1."))
    if arguments.hidden is None:
        trainer = [
            name
            for name, value in given_settings(arguments).items()
            if name not in (*SETTINGS, "seconds") and value not in ("auto", "cpu")
        ]
        refuse(
            (*ONLY_FOR_A_RANKING, *trainer),
            tr("A design has no use for {option}. Leave it out, or add --hidden to rank architectures."),
        )
        if arguments.start:
            refuse(
                NOT_FOR_SHRINKING, tr("Shrinking only removes from a network, so it has no use for {option}.")
            )
    else:
        refuse(ONLY_FOR_A_DESIGN, tr("{option} is for a design. Leave out either it or --hidden."))
        refuse(
            ["seconds"],
            tr("{option} is for a design. With --hidden, search for a set time by --anneal SECONDS."),
        )
    start = load(arguments.start) if arguments.start else None
    return design(arguments, start) if arguments.hidden is None else count_or_rank(arguments, start)
