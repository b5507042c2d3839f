"""The architecture search, measured: `python benchmarks/search.py [PART ...] [--device cuda]`."""

import argparse
import os
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import psutil

from neurodraw.core import TableTask, train
from neurodraw.core.engine.graph import flatten
from neurodraw.core.engine.threads import CORES
from neurodraw.core.network.templates import THESIS, layered
from neurodraw.core.search.api import find_architecture
from neurodraw.core.search.architecture import canonical, parameter_places
from neurodraw.core.search.enumeration import architectures, count_architectures
from neurodraw.core.search.families import polynomials
from neurodraw.core.search.results import TIE_RATIO
from neurodraw.core.search.rules import Space
from neurodraw.core.tasks.prepare import ports
from neurodraw.core.training.starts import random_starts

FORMULA = "sin(10x) exp(-x) + x^2"
JAX_STARTS, JAX_STEPS = 64, 1000
JAX_BUDGETS = (1, 4)
"""In batches of that many starts."""
EFFORTS = [
    {"restarts": 16, "epochs": 1000},
    {"restarts": 16, "epochs": 2500},
    {"restarts": 32, "epochs": 2500},
    {},
]
LEADERS = 10
POLYNOMIAL = "0.3 - 0.8x + 0.5x^2 + 0.9x^3 - 0.7x^4 - 0.4x^5"
SMOOTH = "sqrt(x + 0.05) + 1/(1 + 25(x - 0.6)^2)"
# At p = 6 the full effort for all would take a quarter of an hour, so there both sides get less.
ELIMINATION_CASES = [(SMOOTH, 5, {}), (FORMULA, 5, {}), (SMOOTH, 6, {"restarts": 16, "epochs": 1500})]
ANNEALING_SECONDS, MOST_COLUMNS = 4, 20
PARTS = {}


def part(function):
    PARTS[function.__name__] = function
    return function


def timed(*given, **options):
    began = time.perf_counter()
    standings = find_architecture(*given, **options)
    assert not standings.resumed, "This run finished an interrupted one. Run it again."
    return time.perf_counter() - began, standings.ranking


@part
def scale(device):
    """All of p = 6, and on the CPU the same again on one core."""
    began = time.perf_counter()
    count = count_architectures(Space(7))
    print(f"counting {count:,} architectures: {time.perf_counter() - began:.1f} s")
    me, sizes = psutil.Process(), []

    def weigh(standings):
        sizes.append(sum(process.memory_info().rss for process in (me, *me.children())))

    seconds, ranking = timed(FORMULA, 6, device=device, on_progress=weigh)
    memory = max(sizes) / 2**20
    print(
        f"ranking {len(ranking):,} on {device}: {seconds:.1f} s, {memory:.0f} MB, best {ranking[0].error:.1e}"
    )
    if device != "cpu":
        print(f"{timed(FORMULA, 6, device='cpu', workers=2)[0] / seconds:.1f}× two CPU cores")
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})  # The search's threads inherit it.
    alone, same = timed(FORMULA, 6, device=device, workers=1)
    os.sched_setaffinity(0, cores)
    assert np.array_equal(same.errors, ranking.errors)
    print(
        f"on one core: {alone:.1f} s, so {CORES} give {alone / seconds:.2f}×, with the same errors to the bit"
    )


@part
def elimination(device):
    """The true leaders are those of the same search with the full effort for every architecture. That
    search under another seed shows how much of any difference is luck."""
    for formula, hidden, effort in ELIMINATION_CASES:
        seconds, truth = timed(formula, hidden, device=device, eliminate=False, **effort)
        print(f"{formula}, p = {hidden} {effort or ''}; no elimination: {seconds:.0f} s")
        for change in [{}] if effort else [{}, {"eliminate": False, "seed": 1}]:
            seconds, ours = timed(formula, hidden, device=device, **effort, **change)
            same = [ours[ours.place_of(entry.architecture)] for entry in truth[:LEADERS]]
            ratio = np.exp(np.log(ours.errors[:LEADERS] / truth.errors[:LEADERS]).mean())
            print(
                f"  {change or 'by default'}: {seconds:.0f} s. Of the true top {LEADERS}, "
                f"{sum(entry.finalist for entry in same)} are finalists, at ranks {[e.rank for e in same]}. "
                f"The top {LEADERS}'s errors are {ratio:.2f}× theirs",
                flush=True,
            )


@part
def jax(device):
    """Three formulas, on which JAX gives every architecture the same starts and steps, at two budgets."""
    hidden, formulas = 4 if device in ("cpu", "torch-cpu") else 6, (FORMULA, SMOOTH, POLYNOMIAL)
    everyone = list(map(canonical, architectures(Space(hidden))))
    ours = []
    for effort in EFFORTS:
        times, rankings = zip(
            *(timed(formula, hidden, device=device, **effort) for formula in formulas), strict=True
        )
        ours.append((sum(times), np.array([[r.errors[r.place_of(a)] for a in everyone] for r in rankings])))
    search = JaxSearch(everyone, padded=device != "cpu")
    floors = np.array([[r.problem.floor(np.empty((1, 0)))] for r in rankings])
    seconds, errors = 0, np.inf
    for batches in range(1, JAX_BUDGETS[-1] + 1):
        times, found = zip(*(search(ranking.problem.training) for ranking in rankings), strict=True)
        seconds, errors = seconds + sum(times), np.minimum(errors, found)
        if batches in JAX_BUDGETS:
            print(f"JAX, {batches * JAX_STARTS} starts of {JAX_STEPS} steps: {seconds:.1f} s")
            for effort, (our_seconds, our_errors) in zip(EFFORTS, ours, strict=True):
                ratios = (our_errors + floors) / (errors + floors)
                print(
                    f"  ours {effort or 'by default'}: {our_seconds:.2f} s, {seconds / our_seconds:.1f}×; "
                    f"errors {np.exp(np.log(ratios).mean()):.2f}× JAX's (geometric mean); of {ratios.size}, "
                    f"{(ratios < 1 / TIE_RATIO).sum()} better and {(ratios > TIE_RATIO).sum()} worse"
                )


class JaxSearch:
    """On a CPU each architecture has its own program, and as many run at once as there are cores. On a GPU
    they are padded into large batches."""

    def __init__(self, architectures, padded):
        size = 512 if padded else 1
        self.groups = [architectures[first : first + size] for first in range(0, len(architectures), size)]
        self.padded, self.rng, self.programs = padded, np.random.default_rng(0), {}

    def __call__(self, nodes):
        """Seconds without compiling or drawing starts, and each architecture's least error on the nodes."""
        import jax

        # Centred and scaled as ours are. A second row of inputs carries the quadrature's weights.
        x, y = nodes.inputs[:, 0], nodes.targets[:, 0]
        x, roots = (x - x.mean()) / x.std(), np.sqrt(nodes.weights * len(x))
        data, calls = (np.stack([x, roots]), (y - y.mean()) / y.std() * roots), []
        for group in self.groups:
            host = group[0].fully_connected() if self.padded else group[0]
            starts, masks = np.zeros((2, len(group), JAX_STARTS, host.parameter_count))
            for row, architecture in enumerate(group):
                places, graph = (
                    parameter_places(architecture, host, range(host.hidden)),
                    flatten(architecture.network()),
                )
                starts[row][:, places], masks[row][:, places] = (
                    random_starts(graph, x[:, None], JAX_STARTS, self.rng),
                    1,
                )
            given = [array.reshape(-1, host.parameter_count) for array in (starts, masks)]
            calls.append(partial(self._program(host, *given, *data), *map(jax.device_put, (*given, *data))))
        began = time.perf_counter()
        with ThreadPoolExecutor(1 if self.padded else CORES) as pool:
            errors = np.concatenate(list(pool.map(lambda call: np.asarray(call()), calls)))
        return time.perf_counter() - began, np.nanmin(errors.reshape(-1, JAX_STARTS), axis=1) * y.var()

    def _program(self, host, *given):
        import jax
        import peers

        network, key = (
            peers.unrolled(host.network(), peers.JAX_ACTIVATIONS),
            (host, *(a.shape for a in given)),
        )

        def fit(start, mask, inputs, targets):
            def function(parameters, inputs):
                return network(parameters * mask if self.padded else parameters, inputs) * inputs[1]

            return peers.jax_marquardt(function, JAX_STEPS)(start, inputs, targets)

        if key not in self.programs:
            self.programs[key] = jax.jit(jax.vmap(fit, (0, 0, None, None))).lower(*given).compile()
        return self.programs[key]


@part
def thesis(device, seeds=5):
    """The thesis's nine networks: by its procedure on 101 polynomials, and converged under several seeds."""

    def study(seed, **options):
        runs = [timed(polynomials(), hidden, seed=seed, device=device, **options) for hidden in (2, 3)]
        entries = {e.name: e for _, ranking in runs for e in [*ranking, ranking.fully_connected]}
        return sum(seconds for seconds, _ in runs), entries, [ranking[0].name for _, ranking in runs]

    published, converged = (
        [study(seed, as_in_thesis=True) for seed in range(101)],
        [study(s) for s in range(seeds)],
    )
    print(f"p = 2 and 3 together, converged: {np.median([seconds for seconds, _, _ in converged]):.1f} s")
    largest = max(np.abs(e.parameters).max() for _, entries, _ in converged for e in entries.values())
    print(f"the largest weight of those: {largest:.0e}")
    print("| network | its procedure, median | first place | converged, median | worst found |")
    for name in THESIS:
        worst = [entries[name].error for _, entries, _ in converged]
        print(
            f"| {name} | {np.median([entries[name].error for _, entries, _ in published]):.1e} "
            f"| {sum(name in firsts for _, _, firsts in published)} "
            f"| {np.median([entries[name].median_error for _, entries, _ in converged]):.0e} "
            f"| {min(worst):.1e} to {max(worst):.1e} |"
        )


@part
def tables(device, seeds=(3, 4, 5)):
    """Annealing over structures against eight tanh neurons trained by default, on the tables of --tables."""
    space, ratios, sizes = Space((1, 12), "free", ("tanh",)), [], []
    for path in sorted(arguments.tables.glob("*.csv")) if arguments.tables else ():
        task = TableTask(str(path))
        if (inputs := len(ports(task)[0])) > MOST_COLUMNS:
            continue
        for seed in seeds:
            winner = timed(task, space, anneal_seconds=ANNEALING_SECONDS, seed=seed, device=device)[1].winner
            plain = train(layered([inputs, 8, 1], "tanh"), task, seed=seed)
            ratios.append((winner.test_error / plain.test_error) ** 0.5)
            sizes.append(winner.architecture.parameter_count)
        print(path.stem, np.round(ratios[-len(seeds) :], 2), sizes[-len(seeds) :], flush=True)
    if ratios:
        print(f"test RMSE {np.exp(np.log(ratios).mean()):.2f}×, {np.median(sizes):g} parameters")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)} (all)")
    parser.add_argument("--device", default="cpu", choices=["cpu", "cuda", "mps", "torch-cpu"])
    parser.add_argument("--tables", type=Path, metavar="FOLDER", help="CSV files, each with its target last")
    arguments = parser.parse_args()
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")  # JAX shares the GPU with torch.
    if arguments.device == "cpu":
        os.environ["JAX_PLATFORMS"] = "cpu"
    find_architecture(FORMULA, 2, device=arguments.device, epochs=50)  # Compiles our kernels.
    for name in arguments.parts or PARTS:
        print(f"\n{name}", flush=True)
        PARTS[name](arguments.device)
