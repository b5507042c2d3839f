"""From what the user asked to what will run: `auto`, the defaults that depend on size, and the limits."""

from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from neurodraw.core.engine.devices import choose_device
from neurodraw.core.engine.graph import Graph
from neurodraw.core.messages import InputError, tr
from neurodraw.core.tasks.split import Split
from neurodraw.core.training.auto.rules import (
    MOST_PARAMETERS_IN_LANES,
    choose_guard,
    choose_method,
    choose_restarts,
)
from neurodraw.core.training.optimisers.methods import METHODS, with_defaults
from neurodraw.core.training.optimisers.workload import WORK_A_SECOND, work_an_epoch
from neurodraw.core.training.progress import Guard
from neurodraw.core.training.settings import Settings

MOST_PARAMETERS_FOR_LM = 5_000
MOST_NUMBERS_IN_A_POPULATION = 1e8
SECONDS_FOR_A_RUN = 120
"""A default number of epochs is cut to about this much core time."""


@dataclass(frozen=True)
class TrainingPlan:
    asked: Settings
    settings: Any
    """Settings with the method, epochs, restarts and precision all decided."""
    device: str
    guard: Guard | None
    """What keeps `auto` from fitting noise."""
    is_auto: bool


def make_plan(graph: Graph, split: Split, asked: Settings) -> TrainingPlan:
    samples, is_auto = len(split.train), asked.method == "auto"
    settings = with_defaults(choose_method(graph, samples, asked) if is_auto else asked)
    family = METHODS[settings.method].family

    if settings.restarts is None:
        many = settings.method == "anneal" or (is_auto and family == "marquardt")
        settings = replace(settings, restarts=choose_restarts(graph, samples, settings) if many else 1)
    assert settings.restarts is not None and settings.epochs is not None
    _check_size(graph, settings.restarts, family)
    work = work_an_epoch(graph, samples, settings.restarts, settings)
    if asked.epochs is None:
        affordable = max(30, int(SECONDS_FOR_A_RUN * WORK_A_SECOND / work))
        settings = replace(settings, epochs=10**12 if asked.seconds else min(settings.epochs, affordable))

    chooses_penalty = is_auto and asked.l1 is None and asked.l2 is None and asked.tolerance != 0
    guard = choose_guard(split, family) if chooses_penalty else None
    return TrainingPlan(asked, settings, _device(graph, samples, settings, work), guard, is_auto)


def _check_size(graph: Graph, restarts: int, family: str) -> None:
    count = graph.parameter_count
    if family == "marquardt" and count > MOST_PARAMETERS_FOR_LM:
        message = tr(
            "Levenberg–Marquardt takes at most {limit:,} parameters, not {count:,}. Use adam or auto."
        )
        raise InputError(message.format(limit=MOST_PARAMETERS_FOR_LM, count=count))
    most = int(MOST_NUMBERS_IN_A_POPULATION / (count * (count if family == "marquardt" else 4)))
    if restarts > most:
        message = tr("A network of this size has room for at most {limit:,} restarts.")
        raise InputError(message.format(limit=most))


def _device(graph: Graph, samples: int, settings: Any, work: float) -> str:
    family, batch = METHODS[settings.method].family, settings.batch_size(samples)
    device = choose_device(settings.device, work * batch / samples, settings.precision == "float64")
    if settings.device != "auto" or device != "cpu":
        return device
    if family == "marquardt":
        return "torch-cpu" if graph.parameter_count > MOST_PARAMETERS_IN_LANES else "cpu"
    return "torch-cpu" if _suits_blas(graph, batch * settings.restarts) else "cpu"


def _suits_blas(graph: Graph, batch: int) -> bool:
    """Dense layers so wide that their tiles leave the cache, and batches that keep BLAS busy."""
    return graph.synapse_count > max(300_000, 100 * graph.neuron_count) and batch >= 128
