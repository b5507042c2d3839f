"""From what the user asked to what will run: `auto`, the defaults that depend on size, and the limits."""

from dataclasses import dataclass
from typing import Any, Literal

from msgspec.structs import replace

from neurodraw.core.engine.devices import choose_device
from neurodraw.core.engine.graph import Graph
from neurodraw.core.messages import InputError, tr
from neurodraw.core.tasks.split import Split
from neurodraw.core.training.optimisers.methods import METHODS, with_defaults
from neurodraw.core.training.optimisers.workload import WORK_A_SECOND, work_an_epoch
from neurodraw.core.training.settings import Settings

MOST_PARAMETERS_IN_LANES = 400
"""Past this, Levenberg–Marquardt's system leaves the cache, and LAPACK is faster."""
MOST_PARAMETERS_FOR_LM = 5_000
MOST_NUMBERS_IN_A_POPULATION = 1e8
SECONDS_FOR_RESTARTS = 1.5
"""The core time that `auto` and `anneal` expect to spend before they do with fewer starts."""
SECONDS_FOR_A_RUN = 120
"""A default number of epochs is cut to about this much core time."""


Guard = Literal["evidence", "validation", "margin"]


@dataclass(frozen=True)
class Plan:
    settings: Any
    """Settings with the method, epochs, restarts and precision all decided."""
    device: str
    guard: Guard | None
    """What keeps `auto` from fitting noise."""
    is_auto: bool


def make_plan(graph: Graph, split: Split, asked: Settings) -> Plan:
    samples, is_auto = len(split.train), asked.method == "auto"
    settings = with_defaults(_auto(graph, samples, asked) if is_auto else asked)
    family = METHODS[settings.method].family

    if settings.restarts is None:
        many = settings.method == "anneal" or (is_auto and family == "marquardt")
        settings = replace(settings, restarts=_restarts(graph, samples, settings) if many else 1)
    assert settings.restarts is not None and settings.epochs is not None
    _check_size(graph, settings.restarts, family)
    work = work_an_epoch(graph, samples, settings.restarts, settings)
    if asked.epochs is None:
        affordable = max(30, int(SECONDS_FOR_A_RUN * WORK_A_SECOND / work))
        settings = replace(settings, epochs=10**12 if asked.seconds else min(settings.epochs, affordable))

    chooses_penalty = is_auto and asked.l1 is None and asked.l2 is None and asked.tolerance != 0
    guard = _guard(split, family) if chooses_penalty else None
    return Plan(settings, _device(graph, samples, settings, work), guard, is_auto)


def _guard(split: Split, family: str) -> Guard | None:
    if split.noisy and family == "marquardt":
        return "evidence"
    if split.noisy and len(split.train) >= 50:
        return "validation"
    return "margin" if split.classifies and len(split.train) >= 20 else None


def _auto(graph: Graph, samples: int, asked: Settings) -> Settings:
    if not graph.has_gradient:
        return replace(asked, method="anneal")
    lm = replace(asked, method="lm")
    fits = graph.parameter_count <= MOST_PARAMETERS_IN_LANES and asked.rate is None and asked.batch is None
    if fits and work_an_epoch(graph, samples, 1, lm) < 0.2 * WORK_A_SECOND:
        return lm
    batch, rate = asked.batch or min(256, max(32, samples // 1024 * 64)), asked.rate or 0.003
    return replace(asked, method="adam", batch=batch, rate=rate)


def _restarts(graph: Graph, samples: int, settings: Settings) -> int:
    usual_epochs = 8_000 if settings.method == "anneal" else 200
    for count in (64, 32, 16, 8, 4, 2):
        if (
            usual_epochs * work_an_epoch(graph, samples, count, settings)
            <= SECONDS_FOR_RESTARTS * WORK_A_SECOND
        ):
            return count
    return 2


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
