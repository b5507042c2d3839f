"""Compile every usual kernel ahead, so that nobody waits for one: `python -m neurodraw.core.precompile`."""

import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, as_completed
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from neurodraw.core.engine import kernel_cache
from neurodraw.core.engine.threads import CORES
from neurodraw.core.subprocesses import start_helper

DONE = "complete"
IN_THE_BACKGROUND = "--background"
MOST_PROCESSES = 4
UNUSED_SECONDS = 30 * 86_400
"""Another version's kernels are deleted once they are this old."""
FEW_SAMPLES, MANY_SAMPLES = (4, 8, 16, 32, 64), (512, 20_000)
"""A kernel is compiled for each depth of its tiles, and these reach every depth at any vector width."""


def is_needed() -> bool:
    """False once it is done, and where nothing could be kept."""
    return not kernel_cache.read(DONE) and kernel_cache.write(DONE, b"")


def is_unfinished() -> bool:
    """Begun, here or in another process, and not done yet."""
    return kernel_cache.read(DONE) == b""


@contextmanager
def in_the_background() -> Iterator[None]:
    """Compile in another process while the block runs. What it finishes is kept."""
    if not is_needed():
        yield
        return
    silence = subprocess.DEVNULL
    with start_helper(__name__, IN_THE_BACKGROUND, stdin=silence, stdout=silence, stderr=silence) as process:
        try:
            yield
        finally:
            process.kill()


def _train(method: str, precision: str | None, sample_counts: tuple[int, ...]) -> None:
    from neurodraw.core import FormulaTask, layered, train

    for samples in sample_counts:
        task = FormulaTask("x^2", samples=samples, noise=0.1)
        settings: dict[str, Any] = {
            "batch": None if method in ("auto", "anneal") else "all",
            "epochs": 30,
            "restarts": 1,
            "device": "cpu",
        }
        train(layered("1-8-1"), task, method=method, precision=precision, test_fraction=0, **settings)


def _train_a_sample_at_a_time() -> None:
    from neurodraw.core import layered, train

    train(layered("1-8-1"), "x^2", method="sgd", epochs=1, device="cpu")


def _train_wide() -> None:
    from neurodraw.core import FormulaTask, layered, train

    task = FormulaTask("x^2", samples=256)
    train(layered("1-140-1"), task, method="lm", epochs=1, device="cpu")
    train(layered("1-560-560-1"), task, method="adam", batch=128, epochs=1, device="cpu")


def _evaluate() -> None:
    import numpy as np

    from neurodraw.core import layered
    from neurodraw.core.engine.cpu.wide_system import WideSystem
    from neurodraw.core.engine.evaluate import gauss_newton, jacobian, outputs
    from neurodraw.core.engine.graph import flatten
    from neurodraw.core.engine.objective import Objective

    graph = flatten(layered("1-2-1"))
    parameters, row = np.ones(graph.parameter_count), np.ones((1, 1))
    for precision in ("float64", "float32"):
        for function in (outputs, jacobian):
            function(graph, parameters, row, precision=precision)
        gauss_newton(Objective(graph, row, row), parameters, precision)
        WideSystem(Objective(graph, row, row), precision).error(parameters)  # For a design.


def _search() -> None:
    from tempfile import TemporaryDirectory

    from neurodraw.core import find_architecture

    with TemporaryDirectory() as folder:
        find_architecture("x^2", (1, 2), epochs=5, device="cpu", progress_file=f"{folder}/progress")


LAPS: tuple[Callable[[], None], ...] = (
    partial(_train, "sgd", "float64", FEW_SAMPLES),
    _train_a_sample_at_a_time,
    partial(_train, "anneal", "float32", MANY_SAMPLES),
    partial(_train, "adam", "float32", FEW_SAMPLES),
    # The window compiles its own first kernels meanwhile.
    partial(_train, "auto", None, FEW_SAMPLES + MANY_SAMPLES),
    partial(_train, "anneal", "float32", FEW_SAMPLES),
    partial(_train, "adam", "float32", MANY_SAMPLES),
    partial(_train, "adam", "float64", MANY_SAMPLES),
    _evaluate,
    _train_wide,
    _search,
)


def compile_all(in_parallel: bool) -> None:
    from tqdm import tqdm

    if in_parallel:
        with ProcessPoolExecutor(min(CORES, MOST_PROCESSES)) as pool:
            laps = as_completed([pool.submit(lap) for lap in LAPS])
            for lap in tqdm(laps, "Preparing Neurodraw for this computer, only this once", len(LAPS)):
                lap.result()
    else:
        for run in LAPS:
            run()
    kernel_cache.write(DONE, b"yes")
    for other in kernel_cache.folder().parent.iterdir():
        with suppress(OSError):
            if time.time() - other.stat().st_mtime > UNUSED_SECONDS:
                shutil.rmtree(other)


if __name__ == "__main__" and is_needed():
    compile_all(in_parallel=IN_THE_BACKGROUND not in sys.argv)
