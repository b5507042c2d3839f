"""neurodraw import"""

import argparse

from neurodraw.cli.printing import add_json_flag, print_json
from neurodraw.core.exchange.onnx_import import read_model
from neurodraw.core.files import require_outputs
from neurodraw.core.project import save


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a multilayer perceptron in ONNX")
    parser.add_argument("-o", "--output", required=True, metavar="NET", help="the network file to write")
    add_json_flag(parser)


def run(arguments: argparse.Namespace) -> int:
    project, files = read_model(arguments.model)
    require_outputs(arguments.output, inputs=files)
    save(project, arguments.output)
    network = project.network
    counts = {kind: len(getattr(network, kind)) for kind in ("inputs", "hidden", "outputs", "synapses")}
    if arguments.json:
        print_json(counts)
    else:
        print(f"{arguments.output}: " + ", ".join(f"{kind} {count:,}" for kind, count in counts.items()))
    return 0
