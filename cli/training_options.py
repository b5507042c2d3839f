"""The options that say how to train."""

import argparse
from typing import Any, get_args

from neurodraw.cli.numbers import count, number
from neurodraw.core.engine.losses import LossName
from neurodraw.core.training.optimisers.methods import METHODS
from neurodraw.core.training.settings import Device, Initialisation


def batch(text: str) -> int | str:
    return "all" if text.lower() == "all" else count(text)


_OPTIONS: dict[str, dict[str, Any]] = {
    "method": {"type": str.lower, "choices": ["auto", *METHODS], "help": "how to train (auto)"},
    "epochs": {"type": count, "metavar": "N", "help": "the most epochs; for annealing, moves"},
    "batch": {"type": batch, "metavar": "N|all", "help": "samples in a step of gradient descent"},
    "rate": {"type": number, "metavar": "R", "help": "the learning rate of gradient descent"},
    "weight_decay": {"type": number, "metavar": "D", "help": "adamw: the decay (0.01)"},
    "tolerance": {"type": number, "metavar": "E", "help": "stop below this error; 0: never stop early"},
    "restarts": {"type": count, "metavar": "N", "help": "starts trained side by side; the best is kept"},
    "seconds": {"type": number, "metavar": "S", "help": "a time limit"},
    "l1": {"type": number, "metavar": "A", "help": "a penalty on the sum of the weights' sizes"},
    "l2": {"type": number, "metavar": "A", "help": "a penalty on the sum of the weights' squares"},
    "temperature": {"type": number, "metavar": "T0", "help": "anneal-classic: the first temperature"},
    "weight_segment": {"type": number, "metavar": "L", "help": "anneal-classic: the weights' segment"},
    "bias_segment": {"type": number, "metavar": "L", "help": "anneal-classic: the biases' segment"},
    "refusals": {"type": count, "metavar": "S", "help": "anneal-classic: stop after S refusals in a row"},
    "test_fraction": {"type": number, "metavar": "F", "help": "the share of rows held out (0.2)"},
    "seed": {"type": count, "metavar": "S", "help": "one seed gives one result (0)"},
    "device": {"type": str.lower, "choices": get_args(Device), "help": "where to compute (auto)"},
    "precision": {"type": str.lower, "choices": ["float32", "float64"], "help": "(the method chooses)"},
}
LOSS: dict[str, Any] = {
    "type": str.lower,
    "choices": get_args(LossName),
    "help": "the error (cross-entropy for classes, else squared)",
}
_FOR_ONE_NETWORK: dict[str, dict[str, Any]] = {
    "loss": LOSS,
    "init": {
        "type": str.lower,
        "choices": get_args(Initialisation),
        "help": "how unset weights start (uniform)",
    },
}


def add_training_options(parser: argparse.ArgumentParser, one_network: bool = False) -> None:
    """A search makes its own starts, and has its own `--seconds` and `--loss`."""
    group = parser.add_argument_group("training")
    for name, details in (_OPTIONS | _FOR_ONE_NETWORK).items():
        if one_network or name not in ("seconds", *_FOR_ONE_NETWORK):
            group.add_argument(f"--{name.replace('_', '-')}", **details)


def given_settings(arguments: argparse.Namespace) -> dict[str, Any]:
    return {
        name: value
        for name in _OPTIONS | _FOR_ONE_NETWORK
        if (value := getattr(arguments, name, None)) is not None
    }
