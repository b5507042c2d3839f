"""The network that a command starts from: a file, or the sizes of its layers."""

import argparse
import re
from pathlib import Path

from msgspec.structs import replace

from neurodraw.core.messages import InputError, tr
from neurodraw.core.network.activations import ACTIVATIONS, DEFAULT_ACTIVATION
from neurodraw.core.network.editing import with_output_activation
from neurodraw.core.network.templates import layered
from neurodraw.core.project import Project, load
from neurodraw.core.tasks.model import Task
from neurodraw.core.tasks.prepare import dataset_of
from neurodraw.core.training.optimisers.methods import METHODS


def add_network_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "network",
        metavar="NET",
        help="a network file, whose task and settings are the defaults, or sizes such as 8-4-1",
    )
    for option, help_text in (
        ("--activation", f"of the hidden neurons, where NET is sizes ({DEFAULT_ACTIVATION})"),
        (
            "--output-activation",
            "of the outputs, where NET is sizes (identity, or what the loss or method needs)",
        ),
    ):
        parser.add_argument(option, type=str.lower, choices=ACTIVATIONS, metavar="NAME", help=help_text)


def is_sizes(name: str) -> bool:
    return bool(re.fullmatch(r"\d+(-\d+)+", name)) and not Path(name).exists()


def project_from(arguments: argparse.Namespace) -> Project:
    if is_sizes(arguments.network):
        return Project(layered(arguments.network, arguments.activation or DEFAULT_ACTIVATION))
    if arguments.activation or arguments.output_activation:
        raise InputError(
            tr("A file has its own activations. The options for them go with sizes such as 8-4-1.")
        )
    return load(arguments.network)


def with_fitting_outputs(project: Project, arguments: argparse.Namespace, task: Task | None) -> Project:
    """Sizes say nothing of the outputs, so they get the activation that the method or the loss needs."""
    if not is_sizes(arguments.network):
        return project
    method, network = METHODS.get(arguments.method), project.network
    activation = arguments.output_activation or (method and method.output_activation)
    is_for_probabilities = arguments.loss == "cross-entropy" and not activation
    if is_for_probabilities and task and dataset_of(task, network, 0).encoding.classes is None:
        activation = "sigmoid"
    return replace(project, network=with_output_activation(network, activation)) if activation else project
