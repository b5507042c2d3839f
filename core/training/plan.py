"""From what the user asked to what will run: `auto`, the defaults that depend on size, and the limits."""

import math
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from neurodraw.core.engine.devices import choose_device
from neurodraw.core.engine.graph import Graph
from neurodraw.core.engine.threads import CORES
from neurodraw.core.tasks.split import Split
from neurodraw.core.training.auto_rules import (
    choose_guard,
    choose_method,
    choose_restarts,
)
from neurodraw.core.training.device_trial import training_trial
from neurodraw.core.training.optimisers.cuda.layout import suits_a_kernel
from neurodraw.core.training.optimisers.methods import METHODS, with_defaults
from neurodraw.core.training.optimisers.workload import WORK_A_SECOND, work_an_epoch
from neurodraw.core.training.progress import Guard
from neurodraw.core.training.settings import Settings

SECONDS_FOR_A_RUN = 120
"""A default number of epochs is cut to about this much core time."""
USUAL_STEPS = 200
"""Of Levenberg–Marquardt, before a run stops by itself."""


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
    method = METHODS[settings.method]
    family = method.family

    if settings.restarts is None:
        many = method.polished or (is_auto and family.has_curvature)
        settings = replace(settings, restarts=choose_restarts(graph, samples, settings) if many else 1)
    assert settings.restarts is not None and settings.epochs is not None
    family.check_size(graph, settings.restarts)
    work = work_an_epoch(graph, samples, settings.restarts, settings)
    if asked.epochs is None:
        affordable = max(30, int(SECONDS_FOR_A_RUN * WORK_A_SECOND / work))
        settings = replace(settings, epochs=10**12 if asked.seconds else min(settings.epochs, affordable))

    chooses_penalty = is_auto and asked.l1 is None and asked.l2 is None and asked.tolerance != 0
    guard = choose_guard(split, family) if chooses_penalty else None
    work_a_step = work * settings.batch_size(samples) / samples
    trial = training_trial(graph, split, settings, work)
    core_seconds = _core_seconds(settings, work) * suits_a_kernel(family, graph, int(graph.trainable.sum()))
    device = choose_device(settings.device, work_a_step, trial, settings.precision == "float64", core_seconds)
    return TrainingPlan(asked, settings, device, guard, is_auto)


def _core_seconds(settings: Any, work_an_epoch: float) -> float:
    """About what the whole run would take of the CPU."""
    usual = USUAL_STEPS * METHODS[settings.method].family.epochs_for_a_step
    epochs = settings.epochs if settings.tolerance == 0 else min(settings.epochs, usual)
    return float(min(epochs * work_an_epoch / WORK_A_SECOND, (settings.seconds or math.inf) * CORES))
