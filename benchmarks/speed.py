"""Neurodraw against its peers, in one run: `python benchmarks/speed.py [ROW ...]`.

Both sides get the same starts, samples, precision and number of steps, and may use every core. Each time is
the best of three, after one run that compiles. Ours includes all of a Run's own set-up and snapshots. JAX is
compiled in several ways, and the fastest counts.
"""

import argparse
import time
import timeit
import warnings
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import product

import jax
import numpy as np
import peers
from scipy.optimize import dual_annealing, least_squares
from scipy.special import expit
from sklearn.neural_network import MLPRegressor
from threadpoolctl import threadpool_limits

from neurodraw.core.engine.cpu.randomness import shuffle
from neurodraw.core.engine.graph import flatten
from neurodraw.core.engine.objective import Objective
from neurodraw.core.engine.threads import CORES, on_this_thread
from neurodraw.core.network import templates
from neurodraw.core.tasks.split import Samples, Split
from neurodraw.core.training.optimisers.start import start_population
from neurodraw.core.training.run import Run
from neurodraw.core.training.settings import Settings
from neurodraw.core.training.starts import initialize, random_starts

N36 = templates.thesis("N36")
ROWS = {}
VECTOR_BITS = (256, 512)
"""XLA keeps to 256 unless it is told otherwise."""
POOL = ThreadPoolExecutor(CORES)


def row(function):
    ROWS[function.__name__] = function
    return function


def timed(function, repeats=3):
    """Seconds, and the median of the errors that `function` returns."""
    times = []
    for _ in range(1 + repeats):
        began = time.perf_counter()
        errors = np.asarray(function())
        times.append(time.perf_counter() - began)
    return min(times[1:] or times), float(np.median(errors))


def report(work, steps, ours, peer, theirs, their_steps=None):
    mine, other = ours[0] / steps, theirs[0] / (their_steps or steps)
    errors = f"{ours[1]:.1e} | " + ("fewer steps" if their_steps else f"{theirs[1]:.1e}")
    cells = (work, f"{mine * 1e6:,.3f}", peer, f"{other * 1e6:,.3f}", f"{other / mine:.1f}×", errors)
    print(f"| {' | '.join(cells)} |", flush=True)


def curve(samples, inputs=1):
    points = np.random.default_rng(0).normal(size=(samples, inputs))
    points = (points - points.mean(0)) / points.std(0)
    values = np.sin(2 * points.sum(1) / inputs**0.5)
    return points, (values - values.mean()) / values.std()


def drawn_at_random(seed):
    rng = np.random.default_rng(seed)
    inputs, hidden = int(rng.integers(1, 4)), int(rng.integers(3, 9))
    edges = {(int(rng.integers(t)), t) for t in range(inputs, inputs + hidden) for _ in range(3)}
    edges |= {(source, inputs + hidden) for source in range(inputs, inputs + hidden)}
    return templates.from_edges(inputs, rng.choice(["sigmoid", "tanh"], hidden).tolist(), 1, sorted(edges))


def our_run(network, inputs, targets, classifies=False, **settings):
    samples = Samples(inputs, targets.reshape(len(inputs), -1))
    split = Split(samples, samples.take(slice(0)), np.ones(samples.targets.shape[1]), classifies)
    settings = Settings(**{"tolerance": 0, "device": "cpu", "precision": "float32"} | settings)
    return lambda: list(Run(network, split, settings))[-1].train_error


def our_population(network, starts, inputs, targets, steps, **settings):
    def run():
        objective = Objective(flatten(network), inputs, targets[:, None])
        population = start_population(objective, starts, Settings(tolerance=0, **settings))
        population.advance(steps)
        return population.errors

    return run


def on_the_device(arguments, dtype):
    return jax.tree.map(lambda a: jax.device_put(a.astype(dtype) if a.dtype == float else a), arguments)


def compiled(train, arguments, bits):
    return jax.jit(train).lower(*arguments).compile({"xla_cpu_prefer_vector_width": bits})


def fastest(candidates):
    """They are compiled already, so one run each picks the best."""
    return timed(min(candidates, key=lambda candidate: timed(candidate, 0)))


def jax_alone(make_train, *arguments, unrolls=(1, 8), dtype=np.float32):
    """One network, with its loop unrolled or not. XLA spreads long arrays over the cores by itself."""
    arguments = on_the_device(arguments, dtype)
    return fastest(
        partial(compiled(make_train(unroll), arguments, bits), *arguments)
        for unroll, bits in product(unrolls, VECTOR_BITS)
    )


def jax_population(train, starts, *samples, dtype=np.float32):
    """On a thread for each core, in a few large pieces or in many that stay in the cache."""

    def in_pieces(count, bits):
        pieces, given = on_the_device((np.split(starts, count), samples), dtype)
        program = compiled(jax.vmap(train, (0, None, None)), (pieces[0], *given), bits)
        return lambda: np.concatenate(list(POOL.map(lambda p: np.asarray(program(p, *given)), pieces)))

    few = min(16, 1 << (CORES - 1).bit_length())
    return fastest(in_pieces(count, bits) for count, bits in product({few, 16}, VECTOR_BITS))


def shuffles(samples, epochs):
    orders = np.empty((epochs, samples), np.uint32)
    for epoch, order in enumerate(orders):
        shuffle(order, 0, epoch)
    return orders


def one_adam(name, network, samples, *lengths):
    """A row for each length of our run. JAX's steps all cost the same, so it runs only the first."""
    network, (inputs, targets) = initialize(network, 0), curve(samples, len(network.inputs))
    start, function = np.array(network.parameters), peers.unrolled(network, peers.JAX_ACTIVATIONS)
    train = partial(peers.jax_adam, function, lengths[0], 0.01)
    theirs = jax_alone(train, start, inputs.T, targets, unrolls=(1, 8) if samples < 1000 else (1,))
    for steps in lengths:
        ours = timed(our_run(network, inputs, targets, method="adam", batch="all", rate=0.01, epochs=steps))
        work = f"Adam, {name}, {samples:,} samples, {steps:,} steps"
        report(work, steps, ours, "JAX", theirs, None if steps == lengths[0] else lengths[0])
    return ours, partial(peers.torch_adam, network, start, inputs, targets)


def random_graph(seed):
    network = drawn_at_random(seed)
    return f"a random graph of {network.parameter_count} parameters", network


@row
def adam():
    ours, torch_adam = one_adam("N36", N36, 200, 50_000, 1_000_000)
    report("the same", 1_000_000, ours, "eager torch", timed(partial(torch_adam, 500, 0.01)), 500)
    for seed in (1, 2):
        one_adam(*random_graph(seed), 200, 50_000, 1_000_000)


@row
def samples():
    one_adam("N36", N36, 30_000, 5000)
    one_adam(*random_graph(1), 30_000, 5000)
    one_adam("N36", N36, 1_000_000, 200)


@row
def populations():
    for name, network in (("N36", N36), ("N34", templates.thesis("N34")), random_graph(3)):
        inputs, targets = curve(64, len(network.inputs))
        starts = random_starts(flatten(network), inputs, 512, np.random.default_rng(0))
        ours = timed(
            our_population(network, starts, inputs, targets, 5000, method="adam", batch="all", rate=0.01)
        )
        train = peers.jax_adam(peers.unrolled(network, peers.JAX_ACTIVATIONS), 5000, 0.01, 1)
        theirs = jax_population(train, starts, inputs.T, targets)
        report(f"Adam, 512 × {name}, 64 samples, 5,000 steps", 512 * 5000, ours, "JAX", theirs)


@row
def marquardt():
    for name, network in (random_graph(4), ("N36", N36)):
        inputs, targets = curve(32, len(network.inputs))
        starts = random_starts(flatten(network), inputs, 256, np.random.default_rng(0))
        ours = timed(our_population(network, starts, inputs, targets, 200, method="lm"))
        train = peers.jax_marquardt(peers.unrolled(network, peers.JAX_ACTIVATIONS), 200)
        with peers.spare_jax_threads(CORES):
            theirs = jax_population(train, starts, inputs.T, targets, dtype=float)
        report(f"Levenberg–Marquardt, 256 × {name}, 32 samples", 256 * 200, ours, "JAX", theirs)

    function = peers.unrolled(N36, {"sigmoid": expit})

    def slopes(vector):
        steps = 1e-7 * np.maximum(1, np.abs(vector))
        moved = function((vector + np.diag(steps)).T[:, :, None], inputs.T)
        return ((moved - function(vector, inputs.T)) / steps[:, None]).T

    def scipy_fits():
        fits = [
            least_squares(lambda v: function(v, inputs.T) - targets, s, slopes, max_nfev=200)
            for s in starts[:32]
        ]
        return [np.mean(fit.fun**2) for fit in fits]

    with on_this_thread():  # SciPy holds the GIL, so each side has one core.
        ours = timed(our_population(N36, starts[:32], inputs, targets, 1000, method="lm"))
    work = "a fit of N36 on one core: 1,000 steps of ours, 200 of theirs"
    report(work, 32, ours, "SciPy `least_squares`", timed(scipy_fits, 1))


@row
def sgd():
    for name, sizes, batch, epochs in (
        ("N36", None, 1, 1000),
        ("2-8-8-1", [2, 8, 8, 1], 1, 1000),
        ("2-8-8-1", [2, 8, 8, 1], 10, 2000),
    ):
        network = initialize(templates.layered(sizes, "tanh") if sizes else N36, 0)
        (inputs, targets), start = curve(250, len(network.inputs)), np.array(network.parameters)
        steps, work = epochs * 250 // batch, f"SGD, {name}, batches of {batch}"
        ours = timed(our_run(network, inputs, targets, method="sgd", batch=batch, rate=0.01, epochs=epochs))
        function = peers.jax_layers("tanh") if sizes else peers.unrolled(network, peers.JAX_ACTIVATIONS)
        start = peers.as_matrices(sizes, start) if sizes else start
        train = partial(peers.jax_sgd, function, batch, 0.01)
        theirs = jax_alone(train, start, inputs.T, targets, shuffles(250, epochs))
        report(work, steps, ours, "JAX", theirs)

    def scikit_learn():
        model = MLPRegressor(
            hidden_layer_sizes=(8, 8), activation="tanh", solver="sgd", batch_size=10, momentum=0
        )
        model.set_params(learning_rate_init=0.02, max_iter=100, n_iter_no_change=100)
        return model.fit(inputs.astype(np.float32), targets.astype(np.float32)).loss_

    report("the same", steps, ours, "scikit-learn", timed(scikit_learn), 2500)


@row
def annealing():
    for name, network in (("N36", N36), random_graph(5)):
        network, (inputs, targets), moves = initialize(network, 0), curve(256, len(network.inputs)), 200_000
        lengths = {"temperature": 1e-3, "weight_segment": 0.1, "bias_segment": 0.1}
        ours = timed(our_run(network, inputs, targets, method="anneal-classic", epochs=moves, **lengths))
        train = partial(peers.jax_annealing, peers.unrolled(network, peers.JAX_ACTIVATIONS), moves, 1e-3, 0.1)
        theirs = jax_alone(train, np.array(network.parameters), inputs.T, targets)
        report(f"annealing moves, {name}, 256 samples", moves, ours, "JAX", theirs)


@row
def anneal():
    """Five seeds, one core each side. SciPy is cut off after three seconds, so its time is a lower bound."""
    inputs = np.linspace(-1.7, 1.7, 128)[:, None]
    cases = (("N36", N36, 1e-4), ("1-5-1 of steps", templates.layered("1-5-1", "step"), 0.035))
    for name, network, goal in cases:
        targets = np.sin(2 * inputs[:, 0])
        function = peers.unrolled(network, {"sigmoid": expit, "step": lambda z: z > 0})

        @on_this_thread()
        def ours(network=network, targets=targets, goal=goal):
            return [
                our_run(network, inputs, targets, method="anneal", tolerance=goal, seed=s)() for s in range(5)
            ]

        def scipy_fit(seed, network=network, function=function, targets=targets, goal=goal):
            best, deadline = np.inf, time.perf_counter() + 3

            def error(vector):
                nonlocal best
                value = np.mean((function(vector, inputs.T) - targets) ** 2)
                best = min(best, value)
                if best < goal or time.perf_counter() > deadline:
                    raise TimeoutError
                return value

            try:
                dual_annealing(error, [(-10, 10)] * network.parameter_count, maxiter=10**6, rng=seed)
            except TimeoutError:
                return best

        theirs = timed(lambda fit=scipy_fit: [fit(seed) for seed in range(5)], 0)
        report(f"`anneal` to an error of {goal}, {name}", 5, timed(ours), "SciPy `dual_annealing`", theirs)


@row
def wide():
    for sizes, batch in (
        ([64, 100, 10], 32),
        ([64, 100, 10], 2048),
        ([784, 75, 75, 10], 32),
        ([784, 75, 75, 10], 256),
    ):
        network, rng = initialize(templates.layered(sizes, "relu"), 0), np.random.default_rng(0)
        inputs, epochs = rng.normal(size=(4096, sizes[0])), 2 + batch // 6
        targets = np.eye(10)[(inputs @ rng.normal(size=(sizes[0], 10))).argmax(1)]
        settings = {"method": "adam", "batch": batch, "rate": 1e-4, "epochs": epochs}
        ours = timed(our_run(network, inputs, targets, True, **settings))
        start, orders = np.array(network.parameters), shuffles(4096, epochs)
        fit = partial(peers.torch_layers, sizes, start, inputs, targets, orders, batch, 1e-4)
        theirs = fastest(partial(peers.with_torch_threads, threads, fit) for threads in {1, CORES})
        work = f"Adam, {'-'.join(map(str, sizes))}, batches of {batch:,}"
        report(work, epochs * 4096 // batch, ours, "torch `nn.Linear`", theirs)


def whole_step(objective, start):
    """The median seconds of a whole step, and the last error. A refused step spares the next its JᵀJ."""
    population = start_population(objective, start[None], Settings(method="lm", tolerance=0))
    seconds, was_taken = [], False
    for _ in range(60):
        before, began = population.errors[0], time.perf_counter()
        population.advance(1)
        if was_taken:
            seconds.append(time.perf_counter() - began)
        was_taken = population.errors[0] < before
    return np.median(seconds), population.errors[0]


def blas_product(parameters, samples):
    """The median seconds of JᵀJ for a Jacobian that is given, in the faster of its layouts and threadings."""
    lines, medians = np.random.default_rng(0).normal(size=(parameters, samples)), []
    for laid, threads in product((lines, np.asfortranarray(lines)), {1, CORES}):
        with threadpool_limits(threads):
            medians.append(np.median(timeit.repeat(partial(np.matmul, laid, laid.T), number=1, repeat=15)))
    return min(medians)


def wide_marquardt():
    """A table of its own, since the peer does only one part of a step."""
    print(
        "| a whole step of Levenberg–Marquardt | ours, ms | JᵀJ alone in BLAS, ms | ours ÷ BLAS | our error |"
    )
    print("|---|--:|--:|--:|--:|")
    inputs, targets = curve(4000, 8)
    for hidden in (20, 38, 49, 100):
        network = initialize(templates.layered([8, hidden, 1], "tanh"), 0)
        objective, start = Objective(flatten(network), inputs, targets[:, None]), np.array(network.parameters)
        (ours, error), theirs = whole_step(objective, start), blas_product(len(start), len(inputs))
        cells = f"{ours * 1e3:.2f} | {theirs * 1e3:.2f} | {ours / theirs:.2f}× | {error:.1e}"
        print(f"| 8-{hidden}-1: {len(start):,} parameters, {len(inputs):,} rows | {cells} |", flush=True)
        time.sleep(0.5)  # BLAS's threads spin for a while, which the next row would pay for.


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"some of {', '.join(ROWS)}, wide_marquardt")
    arguments = parser.parse_args()
    names = arguments.rows or [*ROWS, "wide_marquardt"]
    warnings.simplefilter("ignore")
    if rows := [ROWS[name] for name in names if name != "wide_marquardt"]:
        print("| work | ours, µs | peer | theirs, µs | ratio | our error | theirs |")
        print("|---|--:|---|--:|--:|--:|--:|")
        for measure in rows:
            measure()
        print()
    if "wide_marquardt" in names:
        wide_marquardt()
