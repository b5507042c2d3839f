"""The architecture search, measured: `python benchmarks/search.py [PART ...] [--device cuda]`."""

import argparse
import os
import resource
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from neurodraw.core.engine.graph import flatten
from neurodraw.core.engine.threads import CORES
from neurodraw.core.network.templates import THESIS
from neurodraw.core.search.api import find_architecture
from neurodraw.core.search.architecture import parameter_places
from neurodraw.core.search.enumeration import count_architectures
from neurodraw.core.search.families import polynomials
from neurodraw.core.search.results import TIE_RATIO
from neurodraw.core.search.rules import Space
from neurodraw.core.training.starts import random_starts

FORMULA = "sin(10x) exp(-x) + x^2"
JAX_STARTS, JAX_STEPS = 64, 1000
LEADERS = 10
SMOOTH = "sqrt(x + 0.05) + 1/(1 + 25(x - 0.6)^2)"
# At p = 6 the full effort for all would take a quarter of an hour, so there both sides get less.
ELIMINATION_CASES = [(SMOOTH, 5, {}), (FORMULA, 5, {}), (SMOOTH, 6, {"restarts": 16, "epochs": 1500})]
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
    seconds, ranking = timed(FORMULA, 6, device=device)
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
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
    """JAX gives every architecture the same starts and steps. Ours is the least effort that does as well."""
    hidden = 4 if device in ("cpu", "torch-cpu") else 6
    efforts = [
        {"restarts": 8, "epochs": 500},
        {"restarts": 16, "epochs": 1000},
        {"restarts": 32, "epochs": 2500},
        {},
    ]
    runs = [timed(FORMULA, hidden, device=device, **effort) for effort in efforts]
    architectures, problem = [entry.architecture for entry in runs[0][1]], runs[0][1].problem
    seconds, errors = _jax_search(architectures, problem.training, padded=device != "cpu")
    steps = len(architectures) * JAX_STARTS * JAX_STEPS
    print(
        f"JAX, {len(architectures)} × {JAX_STARTS} starts × {JAX_STEPS} steps: "
        f"{seconds:.2f} s, {seconds / steps * 1e6:.2f} µs a step"
    )
    for effort, (ours, ranking) in zip(efforts, runs, strict=True):
        ratios = np.array([ranking.errors[ranking.place_of(a)] for a in architectures]) / errors
        print(
            f"ours {effort or 'by default'}: {ours:.2f} s, {seconds / ours:.1f}× JAX; errors "
            f"{np.exp(np.log(ratios).mean()):.2f}× JAX's in the geometric mean, "
            f"{(ratios < 1 / TIE_RATIO).sum()} better, {(ratios > TIE_RATIO).sum()} worse"
        )


def _jax_search(architectures, nodes, padded):
    """Seconds without compiling, and each architecture's least error on the training nodes.

    On a CPU each architecture has its own program, and as many run at once as there are cores. On a GPU
    all are padded into one.
    """
    import jax
    import peers

    # Centred and scaled as ours are. A second row of inputs carries the quadrature's weights.
    x, y = nodes.inputs[:, 0], nodes.targets[:, 0]
    x, roots = (x - x.mean()) / x.std(), np.sqrt(nodes.weights * len(x))
    inputs, targets = np.stack([x, roots]), (y - y.mean()) / y.std() * roots
    rng, programs = np.random.default_rng(0), []
    size = 512 if padded else 1
    for group in (architectures[first : first + size] for first in range(0, len(architectures), size)):
        host = group[0].fully_connected() if padded else group[0]
        starts, masks = np.zeros((2, len(group), JAX_STARTS, host.parameter_count))
        for row, architecture in enumerate(group):
            places = parameter_places(architecture, host, range(host.hidden))
            starts[row][:, places] = random_starts(
                flatten(architecture.network()), x[:, None], JAX_STARTS, rng
            )
            masks[row][:, places] = 1
        network = peers.unrolled(host.network(), peers.JAX_ACTIVATIONS)

        def fit(start, mask, network=network):
            def function(parameters, inputs):
                return network(parameters * mask if padded else parameters, inputs) * inputs[1]

            return peers.jax_marquardt(function, JAX_STEPS)(start, inputs, targets)

        given = [jax.device_put(array.reshape(-1, host.parameter_count)) for array in (starts, masks)]
        programs.append((jax.jit(jax.vmap(fit)).lower(*given).compile(), given))

    began = time.perf_counter()
    with ThreadPoolExecutor(1 if padded else CORES) as pool:
        errors = np.concatenate(list(pool.map(lambda program: np.asarray(program[0](*program[1])), programs)))
    return time.perf_counter() - began, np.nanmin(errors.reshape(-1, JAX_STARTS), axis=1) * y.var()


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
    print("| network | its procedure, median | first place | converged, median | worst found |")
    for name in THESIS:
        worst = [entries[name].error for _, entries, _ in converged]
        print(
            f"| {name} | {np.median([entries[name].error for _, entries, _ in published]):.1e} "
            f"| {sum(name in firsts for _, _, firsts in published)} "
            f"| {np.median([entries[name].median_error for _, entries, _ in converged]):.0e} "
            f"| {min(worst):.1e} to {max(worst):.1e} |"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)} (all)")
    parser.add_argument("--device", default="cpu", choices=["cpu", "cuda", "mps", "torch-cpu"])
    arguments = parser.parse_args()
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")  # JAX shares the GPU with torch.
    if arguments.device == "cpu":
        os.environ["JAX_PLATFORMS"] = "cpu"
    find_architecture(FORMULA, 2, device=arguments.device, epochs=50)  # Compiles our kernels.
    for name in arguments.parts or PARTS:
        print(f"\n{name}", flush=True)
        PARTS[name](arguments.device)
