"""neurodraw check"""

import argparse

from neurodraw.cli.printing import add_json_flag, print_json
from neurodraw.core.network.check import check
from neurodraw.core.project import load


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("network", metavar="NET", help="a network file")
    add_json_flag(parser)


def run(arguments: argparse.Namespace) -> int:
    network = load(arguments.network).network
    report = check(network)
    if arguments.json:
        print_json({"computable": report.computable, "layers": report.layers, "problems": report.problems})
    else:
        if report.computable:
            print(f"computable: {len(report.layers)} layers, {network.parameter_count} parameters")
            for depth, layer in enumerate(report.layers):
                print(f"  L{depth}: {', '.join(layer)}")
        else:
            print("not computable")
        for problem in report.problems:
            print(f"{'error' if problem.blocking else 'warning'}: {problem.message}")
    return 0 if report.computable else 1
