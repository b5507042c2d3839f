"""The CUDA kernel against vmapped JAX on the same card, and the CPU: `python benchmarks/gpu.py [PART ...]`.

All get the same starts, samples, precision and steps. Each time is the best of three, after one run that
compiles. Ours includes setting up and all copying. JAX's arrays are on the card already, and it is compiled
in several ways, of which the fastest counts.
"""

import argparse
import os
import re
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import product

# JAX shares the card with us. Its loops run as CUDA graphs, without coming back to the host at each step.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
os.environ.setdefault("XLA_FLAGS", "--xla_gpu_enable_command_buffer=+WHILE --xla_gpu_graph_min_graph_size=1")

import jax
import numpy as np
import peers
import torch
from speed import N36, curve, drawn_at_random, fastest, on_the_device, our_run, shuffles, timed

from neurodraw.core import find_architecture, layered
from neurodraw.core.engine.cuda.compiler import compile_source
from neurodraw.core.engine.graph import flatten
from neurodraw.core.engine.objective import Objective
from neurodraw.core.engine.straight_line import StraightLine
from neurodraw.core.engine.threads import CORES
from neurodraw.core.search.architecture import Architecture
from neurodraw.core.training.optimisers.cuda.source import kernel_source
from neurodraw.core.training.optimisers.methods import METHODS
from neurodraw.core.training.optimisers.start import start_population
from neurodraw.core.training.settings import Settings
from neurodraw.core.training.starts import initialize, random_starts

FORMULA = "sin(10x) exp(-x) + x^2"
TITLES = {"adam": "Adam", "lm": "Levenberg–Marquardt", "anneal-classic": "annealing"}
NETWORKS = {"N36": N36, "a random graph": drawn_at_random(1), "8-8-1": layered("8-8-1", "tanh")}
POPULATIONS = [
    # method, network, members, samples, steps
    ("adam", "N36", 16_384, 64, 4_000),
    ("adam", "a random graph", 4_096, 256, 2_000),
    ("lm", "N36", 16_384, 64, 200),
    ("lm", "a random graph", 4_096, 256, 200),
    ("anneal-classic", "N36", 16_384, 64, 4_000),
    ("anneal-classic", "a random graph", 4_096, 256, 4_000),
]
DRAWN = [
    ("adam", "N36", 1, 1_000_000, 2_000),
    ("lm", "8-8-1", 1, 200_000, 100),
    ("lm", "8-8-1", 64, 5_000, 100),
]
PARTS = {}


def part(function):
    PARTS[function.__name__] = function
    return function


def line(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def heading(*cells):
    line(*cells)
    line("---", *["--:"] * (len(cells) - 1))


def jax_programs(method, network, steps, arguments):
    """With the members along the first axis or the last, and the loop unrolled or not."""
    function = peers.unrolled(network, peers.JAX_ACTIVATIONS)
    trains = {
        "adam": [peers.jax_adam(function, steps, 0.01, unroll) for unroll in (1, 4)],
        "lm": [peers.jax_marquardt(function, steps)],
        "anneal-classic": [peers.jax_annealing(function, steps, 1e-4, 0.1, unroll) for unroll in (1, 4)],
    }[method]
    for train, axis in product(trains, (0, 1) if len(arguments[0]) > 1 else (0,)):
        given = (arguments[0].T if axis else arguments[0], *arguments[1:])
        yield jax.jit(jax.vmap(train, (axis, None, None))).lower(*given), given


def prepared(pool, method, name, members, samples, steps):
    network, precision = NETWORKS[name], "float64" if method == "lm" else "float32"
    graph, (inputs, targets) = flatten(network), curve(samples, len(network.inputs))
    starts = random_starts(graph, inputs, members, np.random.default_rng(0))
    settings = Settings(method=method, batch="all", precision=precision, tolerance=0)

    def ours(device, steps):
        population = start_population(Objective(graph, inputs, targets[:, None]), starts, settings, device)
        population.advance(steps)
        return population.errors

    arguments = on_the_device((starts, inputs.T, targets), precision)
    return ours, [
        (pool.submit(each.compile), given) for each, given in jax_programs(method, network, steps, arguments)
    ]


def compare(jobs):
    with ThreadPoolExecutor(CORES) as pool:
        ready = [prepared(pool, *job) for job in jobs]
    heading("work", "a step, µs", "JAX", "ratio", f"{CORES} CPU cores", "ratio", "our error", "JAX's")
    for (method, name, members, samples, steps), (ours, programs) in zip(jobs, ready, strict=True):
        mine, my_error = timed(partial(ours, "cuda", steps))
        theirs, their_error = fastest(partial(program.result(), *given) for program, given in programs)
        cpu = timed(partial(ours, "cpu", steps), 1)[0]
        work = f"{TITLES[method]}, {members:,} × {name}, {samples:,} samples"
        times = (f"{1e6 * other / steps:,.0f} | {other / mine:.1f}×" for other in (theirs, cpu))
        line(work, f"{1e6 * mine / steps:,.1f}", *times, f"{my_error:.1e}", f"{their_error:.1e}")


@part
def populations():
    compare(POPULATIONS)


@part
def drawn():
    compare(DRAWN)


@part
def wide():
    """Too large for a kernel of its own, so it runs through torch. The peer is `nn.Linear` on the card."""
    sizes, rows, epochs, rng = [784, 75, 75, 10], 32_768, 5, np.random.default_rng(0)
    network, inputs = initialize(layered(sizes, "relu"), 0), rng.normal(size=(rows, sizes[0]))
    targets = np.eye(10)[(inputs @ rng.normal(size=(sizes[0], 10))).argmax(1)]
    heading("work", "an epoch, ms", "torch", "ratio", f"{CORES} CPU cores", "ratio")
    for batch in (256, 8_192):
        settings = {"method": "adam", "batch": batch, "rate": 1e-4, "epochs": epochs}
        mine, cpu = (
            timed(our_run(network, inputs, targets, True, device=d, **settings), 1)[0]
            for d in ("cuda", "cpu")
        )
        given = (sizes, np.array(network.parameters), inputs, targets, shuffles(rows, epochs), batch, 1e-4)
        with torch.device("cuda"):
            theirs = timed(partial(peers.torch_layers, *given), 1)[0]
        times = (f"{1e3 * other / epochs:.0f} | {other / mine:.1f}×" for other in (theirs, cpu))
        line(
            f"Adam, 784-75-75-10, {rows:,} rows in batches of {batch:,}", f"{1e3 * mine / epochs:.0f}", *times
        )


def timed_search(hidden, device):
    began = time.perf_counter()
    standings = find_architecture(FORMULA, hidden, device=device)
    assert not standings.resumed, "This run finished an interrupted one. Run it again."
    errors, seconds = standings.ranking.errors, time.perf_counter() - began
    line(
        f"{len(errors):,} at p = {hidden}", device, f"{seconds:.1f} s", f"{errors[0]:.1e}", f"{errors[9]:.1e}"
    )


@part
def search():
    """The first search on the card compiles its kernel, if it is not yet on the disk."""
    find_architecture(FORMULA, 3, device="cpu")
    heading("architectures", "device", "time", "best error", "tenth")
    for device in ("cuda", "cuda", "cuda", "cpu"):
        timed_search(6, device)


@part
def stop():
    class StopError(Exception):
        pass

    def wait_after(seconds):
        def press(_standings):
            if (now := time.perf_counter()) > began + seconds:
                raise StopError(now)

        began = time.perf_counter()
        try:
            find_architecture(
                FORMULA, 6, device="cuda", eliminate=False, seed=round(10 * seconds), on_progress=press
            )
        except StopError as pressed:
            return time.perf_counter() - pressed.args[0]

    print(f"Stop ends a search within {max(map(wait_after, (0.7, 1.3, 2.1))):.2f} s")


@part
def large():
    timed_search(7, "cuda")


@part
def registers():
    """It needs no card."""
    host = Architecture(1, ("sigmoid",) * 6, (0,) * 7).fully_connected().network()
    heading("kernel", "card", "registers", "spilt bytes", "compiled in")
    for (name, network, precision, team), card in product(
        [("adam", N36, "float32", 4), ("anneal", N36, "float32", 4), ("lm", host, "float64", 32)],
        ("sm_75", "sm_90"),
    ):
        family, graph, began = METHODS[name].family, flatten(network), time.perf_counter()
        loss = Objective(graph, np.zeros((1, 1)), np.zeros((1, 1))).loss
        source = kernel_source(
            family, family.methods.index(METHODS[name]), StraightLine.of(graph, False), loss, precision, team
        )
        report = compile_source(source, card)[1]
        used, spilt = (re.search(rf"(\d+) {what}", report)[1] for what in ("registers", "bytes spill stores"))
        line(
            f"{name}, {graph.parameter_count} parameters",
            card,
            used,
            spilt,
            f"{time.perf_counter() - began:.1f} s",
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)} (all)")
    for chosen in parser.parse_args().parts or PARTS:
        print(f"\n{chosen}\n", flush=True)
        PARTS[chosen]()
