"""The architecture search on the CPU, measured: `python benchmarks/search.py [PART ...]`."""

import argparse
import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil

from neurodraw.core import TableTask, train
from neurodraw.core.engine.graph import flatten
from neurodraw.core.engine.threads import CORES
from neurodraw.core.network.templates import THESIS, layered
from neurodraw.core.search.api import find_architecture
from neurodraw.core.search.architecture import canonical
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
EFFORTS = [{"restarts": 16, "epochs": 2500}, {"restarts": 32, "epochs": 2500}, {}]
LEADERS = 10
POLYNOMIAL = "0.3 - 0.8x + 0.5x^2 + 0.9x^3 - 0.7x^4 - 0.4x^5"
SMOOTH = "sqrt(x + 0.05) + 1/(1 + 25(x - 0.6)^2)"
LESS_EFFORT = {"restarts": 16, "epochs": 1500}
ANNEALING_SECONDS, MOST_COLUMNS = 4, 20
USUAL_PARTS = ("scale", "elimination", "jax")
"""These take under four minutes together."""
PARTS = {}


def part(function):
    PARTS[function.__name__] = function
    return function


def timed(*given, **options):
    began = time.perf_counter()
    standings = find_architecture(*given, device="cpu", **options)
    assert not standings.resumed, "This run finished an interrupted one. Run it again."
    return time.perf_counter() - began, standings.ranking


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_head(*names):
    print_row(*names)
    print_row("---", *["--:"] * (len(names) - 1))


def as_options(effort):
    return f"`{' '.join(f'--{name} {value}' for name, value in effort.items())}`" if effort else "defaults"


def geometric_mean(values):
    return np.exp(np.log(values).mean())


@part
def scale():
    """Counting all of p = 7, and ranking all of p = 6."""
    me, sizes, began = psutil.Process(), [], time.perf_counter()
    count = count_architectures(Space(7))
    print_head("work", "seconds", "memory, MB", "least error")
    print_row(f"counting {count:,} architectures", f"{time.perf_counter() - began:.1f}", "", "")

    def weigh(standings):
        sizes.append(sum(process.memory_info().rss for process in (me, *me.children())))

    seconds, ranking = timed(FORMULA, 6, on_progress=weigh)
    print_row(f"ranking {len(ranking):,}", f"{seconds:.1f}", max(sizes) >> 20, f"{ranking[0].error:.1e}")


@part
def cores():
    """All of p = 6 on one core, which must give the same errors to the bit."""
    (seconds, ranking), allowed = timed(FORMULA, 6), os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})  # The search's threads inherit it.
    alone, same = timed(FORMULA, 6, workers=1)
    os.sched_setaffinity(0, allowed)
    assert np.array_equal(same.errors, ranking.errors)
    print(f"{alone:.1f} s on one core and {seconds:.1f} s on {CORES}: {alone / seconds:.2f}×")


@part
def elimination():
    """At p = 6, against the same search with the full effort for every architecture."""
    effort = {} if arguments.full else LESS_EFFORT
    print_head(
        f"formula, with {as_options(effort)}",
        "seconds",
        "the reference's",
        f"finalists among its top {LEADERS}",
        "their ranks",
        f"our top {LEADERS}'s errors ÷ its",
    )
    for formula in (SMOOTH, FORMULA) if arguments.full else (SMOOTH,):
        (long, truth), (short, ours) = (timed(formula, 6, eliminate=e, **effort) for e in (False, True))
        same = [ours[ours.place_of(entry.architecture)] for entry in truth[:LEADERS]]
        print_row(
            f"`{formula}`",
            f"{short:.0f}",
            f"{long:.0f}",
            sum(entry.finalist for entry in same),
            f"{min(entry.rank for entry in same)} to {max(entry.rank for entry in same)}",
            f"{geometric_mean(ours.errors[:LEADERS] / truth.errors[:LEADERS]):.2f}",
        )


@part
def jax():
    """p = 4 on three formulas. JAX gives every architecture the same starts and steps, at two budgets."""
    import peers

    with peers.spare_jax_threads(CORES):
        beside_jax()


def beside_jax():
    everyone, ours = list(map(canonical, architectures(Space(4)))), []
    for effort in EFFORTS:
        times, rankings = zip(*(timed(f, 4, **effort) for f in (FORMULA, SMOOTH, POLYNOMIAL)), strict=True)
        ours.append((sum(times), np.array([[r.errors[r.place_of(a)] for a in everyone] for r in rankings])))
    search, floors = JaxSearch(everyone), np.array([[ranking.floor] for ranking in rankings])
    seconds, errors = 0, np.inf
    print_head(
        "JAX", "its cores busy", "ours", "speed", "our errors ÷ its", f"of {ours[0][1].size}: better, worse"
    )
    for batches in range(1, JAX_BUDGETS[-1] + 1):
        times, busy, found = zip(*(search(ranking.problem.training) for ranking in rankings), strict=True)
        seconds, errors = seconds + sum(times), np.minimum(errors, found)
        for effort, (our_seconds, our_errors) in zip(EFFORTS, ours, strict=True):
            if batches in JAX_BUDGETS:
                ratios = (our_errors + floors) / (errors + floors)
                print_row(
                    f"{batches * JAX_STARTS} starts × {JAX_STEPS:,} steps, {seconds:.1f} s",
                    f"{sum(busy) / sum(times):.1f}",
                    f"{as_options(effort)}, {our_seconds:.1f} s",
                    f"{seconds / our_seconds:.1f}×",
                    f"{geometric_mean(ratios):.2f}",
                    f"{(ratios < 1 / TIE_RATIO).sum()}, {(ratios > TIE_RATIO).sum()}",
                )


class JaxSearch:
    """Each architecture has its own program, and as many run at once as there are cores."""

    def __init__(self, architectures):
        self.networks = [architecture.network() for architecture in architectures]
        self.rng, self.programs = np.random.default_rng(0), {}

    def __call__(self, nodes):
        """Seconds and core-seconds without compiling or drawing starts, and each one's least error."""
        import jax

        # Centred and scaled as ours are. A second row of inputs carries the quadrature's weights.
        x, y = nodes.inputs[:, 0], nodes.targets[:, 0]
        x, roots = (x - x.mean()) / x.std(), np.sqrt(nodes.weights * len(x))
        data = np.stack([x, roots]), (y - y.mean()) / y.std() * roots
        given = [(random_starts(flatten(n), x[:, None], JAX_STARTS, self.rng), *data) for n in self.networks]
        with ThreadPoolExecutor(CORES) as pool:
            programs = list(pool.map(self._program, range(len(given)), given))
            given, began, busy = jax.device_put(given), time.perf_counter(), time.process_time()
            errors = list(
                pool.map(lambda program, own: np.nanmin(np.asarray(program(*own))), programs, given)
            )
        return time.perf_counter() - began, time.process_time() - busy, np.array(errors) * y.var()

    def _program(self, number, given):
        import jax
        import peers

        if (key := (number, given[-1].shape)) not in self.programs:
            network = peers.unrolled(self.networks[number], peers.JAX_ACTIVATIONS)
            fit = peers.jax_marquardt(lambda weights, inputs: network(weights, inputs) * inputs[1], JAX_STEPS)
            self.programs[key] = jax.jit(jax.vmap(fit, (0, None, None))).lower(*given).compile()
        return self.programs[key]


@part
def thesis(seeds=5):
    """The thesis's nine networks: by its procedure on 101 polynomials, and converged under several seeds."""

    def study(seed, **options):
        runs = [timed(polynomials(), hidden, seed=seed, **options) for hidden in (2, 3)]
        entries = {e.name: e for _, ranking in runs for e in [*ranking, ranking.fully_connected]}
        return sum(seconds for seconds, _ in runs), entries, [ranking[0].name for _, ranking in runs]

    published, converged = (
        [study(seed, as_in_thesis=True) for seed in range(101)],
        [study(s) for s in range(seeds)],
    )
    print(f"p = 2 and 3 together, converged: {np.median([seconds for seconds, _, _ in converged]):.1f} s")
    largest = max(np.abs(e.parameters).max() for _, entries, _ in converged for e in entries.values())
    print(f"the largest weight of those: {largest:.0e}")
    print()
    print_head("network", "its procedure, median", "first place", "converged, median", "worst found")
    for name in THESIS:
        worst = [entries[name].error for _, entries, _ in converged]
        print(
            f"| {name} | {np.median([entries[name].error for _, entries, _ in published]):.1e} "
            f"| {sum(name in firsts for _, _, firsts in published)} "
            f"| {np.median([entries[name].median_error for _, entries, _ in converged]):.0e} "
            f"| {min(worst):.1e} to {max(worst):.1e} |"
        )


@part
def tables(seeds=(3, 4, 5)):
    """Annealing over structures against eight tanh neurons trained by default, on the tables of --tables."""
    space, ratios, sizes = Space((1, 12), "free", ("tanh",)), [], []
    for path in sorted(arguments.tables.glob("*.csv")) if arguments.tables else ():
        task = TableTask(str(path))
        if (inputs := len(ports(task)[0])) > MOST_COLUMNS:
            continue
        for seed in seeds:
            winner = timed(task, space, anneal_seconds=ANNEALING_SECONDS, seed=seed)[1].winner
            plain = train(layered([inputs, 8, 1], "tanh"), task, seed=seed)
            ratios.append((winner.test_error / plain.test_error) ** 0.5)
            sizes.append(winner.architecture.parameter_count)
        print(path.stem, np.round(ratios[-len(seeds) :], 2), sizes[-len(seeds) :], flush=True)
    if ratios:
        print(f"test RMSE {np.exp(np.log(ratios).mean()):.2f}×, {np.median(sizes):g} parameters")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    usual = ", ".join(USUAL_PARTS)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)} ({usual})")
    parser.add_argument("--full", action="store_true", help="elimination at the default effort: 15 minutes")
    parser.add_argument("--tables", type=Path, metavar="FOLDER", help="CSV files, each with its target last")
    arguments = parser.parse_args()
    os.environ["JAX_PLATFORMS"] = "cpu"
    timed(FORMULA, 2, epochs=50)  # Compiles our kernels.
    for name in arguments.parts or USUAL_PARTS:
        print(f"\n{name}\n", flush=True)
        PARTS[name]()
