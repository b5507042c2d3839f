"""A few epochs of a training job, by which `auto` judges a GPU."""

import numpy as np
from msgspec.structs import replace

from neurodraw.core.engine.devices import DeviceTrial
from neurodraw.core.engine.graph import Graph
from neurodraw.core.tasks.split import Split
from neurodraw.core.training.inner_task import inner_task
from neurodraw.core.training.optimisers.methods import METHODS
from neurodraw.core.training.optimisers.start import start_population
from neurodraw.core.training.settings import Settings
from neurodraw.core.training.starts import random_starts

EPOCHS, MOST_EPOCHS = 3, 300
"""After which the devices are compared, and for which they are timed."""
MOST_WORK_AN_EPOCH = 5e9
LEAST_WORK = 4e9
"""With less, the time to set a GPU up would decide."""
FEWEST_ROWS = 256


def training_trial(graph: Graph, split: Split, settings: Settings, work_an_epoch: float) -> DeviceTrial:
    def run(device: str) -> np.ndarray:
        rows = max(FEWEST_ROWS, int(len(split.train) * MOST_WORK_AN_EPOCH / work_an_epoch))
        task = inner_task(graph, split.train.take(slice(rows)), split.classifies, settings)
        starts = random_starts(graph, task.samples.inputs, settings.restarts or 1, np.random.default_rng(0))
        population = start_population(task.objective(), starts, replace(settings, tolerance=0), device)
        before = population.errors
        population.advance(EPOCHS)
        # Each device draws its own random moves, so annealers part ways after their first errors.
        errors = population.errors if METHODS[settings.method].family.needs_gradient else before
        population.advance(int(min(LEAST_WORK / work_an_epoch, MOST_EPOCHS, settings.epochs or 0)))
        return errors

    return DeviceTrial(f"{settings.method} {settings.precision}", run)
