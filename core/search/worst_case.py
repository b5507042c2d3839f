"""Ranking on a family by min-max-min: each architecture's error on the function that suits it least.

A fit only bounds the least error from above, so a bad local minimum poses as a worst case; and a sample
of functions only bounds the worst from below. Each leading architecture therefore gets a hunt, which
climbs towards harder functions while it keeps refitting the hardest. What the hunts find joins the
functions that all architectures face.
"""

from collections.abc import Generator

import numpy as np

from neurodraw.core.engine.evaluate import outputs
from neurodraw.core.engine.graph import flatten
from neurodraw.core.messages import tr
from neurodraw.core.search.architecture import Architecture
from neurodraw.core.search.best_fits import BestFits, Steps
from neurodraw.core.search.effort import Effort, Scale, steps_of
from neurodraw.core.search.fit_measures import FITTING_ERROR
from neurodraw.core.search.fitting import Fit, Fitted

SAMPLE = 64
"""Random functions, which give the median."""
COLD: Effort = ((16, 40), (4, 100), (1, 200))
WARM: Effort = ((16, 30), (4, 100), (1, 300))
SUSPECT: Effort = ((64, 120), (16, 400), (4, 800))
CONFIRM: Effort = ((128, 500), (32, 1500), (8, 3000))
NEIGHBOURS = 6
CLIMBS = 20
PROBES = 48
RIDGE = 32
SHARE_ALONG_RIDGES = 0.7
SUSPECTS = 4
FINDS = 2
HUNTED = 8
SHORTLIST = HUNTED
MOST_WAVES = 4
MOST_CONFIRMATIONS = 6


def planned_steps(scaled: Scale, count: int, eliminate: bool) -> int:
    cold, warm, suspect, confirm = (steps_of(scaled(e)) for e in (COLD, WARM, SUSPECT, CONFIRM))
    hunted = 1 + (min(count, 3 * HUNTED) if eliminate else count)
    hunt = (CLIMBS + 1) * (PROBES * warm + SUSPECTS * suspect) + 2 * FINDS * confirm
    return (count + 1) * (SAMPLE * (cold + warm) + FINDS * hunted * warm) + hunted * hunt


def compete(best_fits: BestFits, eliminate: bool) -> Steps[None]:
    best_fits.stage = tr("Fitting random functions")
    everyone = np.arange(len(best_fits.architectures))
    yield from _catch_up(best_fits, everyone)
    for _ in range(MOST_WAVES):
        rows = best_fits.with_comparison(best_fits.leaders(HUNTED) if eliminate else everyone)
        # A hunt can only make its architecture look worse, which may bring others into the lead.
        if not len(rows := rows[~best_fits.finalist[rows]]):
            break
        yield from _catch_up(best_fits, rows[best_fits.scores[rows] == np.inf])
        yield from _hunt_together(best_fits, rows)


def join_late(best_fits: BestFits, row: int) -> Steps[None]:
    yield from _catch_up(best_fits, np.array([row]))
    yield from _hunt_together(best_fits, np.array([row]))


def _catch_up(best_fits: BestFits, rows: np.ndarray) -> Steps[None]:
    """Fit every function cold, and then again from the fits of its neighbours."""
    unfitted = [(row, np.flatnonzero(best_fits.errors[row] == np.inf), None) for row in rows.tolist()]
    yield from best_fits.train([order for order in unfitted if len(order[1])], COLD)
    yield from best_fits.inherit()
    yield from _refit(best_fits, {row: np.arange(len(best_fits.functions)) for row in rows.tolist()}, WARM)


def _refit(best_fits: BestFits, columns: dict[int, np.ndarray], effort: Effort) -> Steps[None]:
    entries = list(columns.items())
    for first in range(0, len(entries), 256):  # The warm starts of thousands of rows would fill the memory.
        orders = [
            (row, some, _Archive(best_fits, row).warm_starts(best_fits.functions[some]))
            for row, some in entries[first : first + 256]
        ]
        yield from best_fits.train(orders, effort)
    yield from best_fits.inherit()


def _hunt_together(best_fits: BestFits, rows: np.ndarray) -> Steps[None]:
    """In step, so that all their fits are out at once."""
    best_fits.stage = tr("Hunting for worst functions")
    archives = [_Archive(best_fits, row) for row in rows.tolist()]
    hunts = [archive.hunt() for archive in archives]
    fits = [fit for hunt in hunts if (fit := next(hunt))]
    while fits:
        results = []
        for arrival in best_fits.dispatcher.results(fits):
            results += [arrival[1]] if arrival else []
            yield
        fits = [fit for hunt, fitted in zip(hunts, results, strict=True) if (fit := hunt.send(fitted))]

    best_fits.stage = tr("Confirming the worst cases")
    finds = [archive.hardest(FINDS) for archive in archives]
    columns = best_fits.add_functions(
        np.vstack([a.functions[k] for a, k in zip(archives, finds, strict=True)])
    )
    for archive, found, own in zip(archives, finds, np.split(columns, len(rows)), strict=True):
        best_fits.offer(archive.row, own, Fitted(archive.parameters[found], archive.measures[found]))
        best_fits.offer(archive.row, *archive.known_to_all())
    yield from _refit(best_fits, dict.fromkeys(range(len(best_fits.architectures)), columns), WARM)
    best_fits.finalist[rows] = True
    yield from _confirm(best_fits)


def _confirm(best_fits: BestFits) -> Steps[None]:
    """Refit each finalist's worst functions until its very worst has withstood the full effort."""
    confirmed = np.zeros(best_fits.errors.shape, bool)
    for _ in range(MOST_CONFIRMATIONS):
        doubts = {}
        for row in np.flatnonzero(best_fits.finalist).tolist():
            worst = np.argsort(-best_fits.errors[row], kind="stable")
            if not confirmed[row, worst[0]]:
                doubts[row] = worst[~confirmed[row, worst]][:FINDS]
                confirmed[row, doubts[row]] = True
        if not doubts:
            return
        yield from _refit(best_fits, doubts, CONFIRM)


class _Archive:
    """All the functions that one architecture has been fitted to, with those fits."""

    def __init__(self, best_fits: BestFits, row: int) -> None:
        assert best_fits.problem.family
        self.best_fits, self.row, self.family, self.rng = (
            best_fits,
            row,
            best_fits.problem.family,
            best_fits.rng(),
        )
        self.columns = np.flatnonzero(best_fits.errors[row] < np.inf)
        self.functions = best_fits.functions[self.columns]
        self.parameters, self.measures = (
            best_fits.held(row)[self.columns],
            best_fits.measures[row, self.columns],
        )

    def known_to_all(self) -> tuple[np.ndarray, Fitted]:
        count = len(self.columns)
        return self.columns, Fitted(self.parameters[:count], self.measures[:count])

    def hardest(self, count: int) -> np.ndarray:
        return np.argsort(-self.measures[:, FITTING_ERROR], kind="stable")[:count]

    def hunt(self) -> Generator[Fit | None, Fitted, None]:
        """Yields fits to be done, and None at the end."""
        for climb in range(CLIMBS + 1):
            probes = self._climbing(climb / CLIMBS) if climb else self._on_the_boundary(2 * PROBES)
            fitted = yield self._fit(probes, WARM)
            self.functions = np.vstack([self.functions, probes])
            self.parameters = np.vstack([self.parameters, fitted.parameters])
            self.measures = np.vstack([self.measures, fitted.measures])
            # The runners-up too, or they would take the lead once the suspects are cleared.
            for count, effort in (SUSPECTS, SUSPECT), (PROBES // 4, WARM):
                suspects = self.hardest(count)
                fitted = yield self._fit(self.functions[suspects], effort)
                better = fitted.measures[:, FITTING_ERROR] < self.measures[suspects, FITTING_ERROR]
                self.parameters[suspects[better]] = fitted.parameters[better]
                self.measures[suspects[better]] = fitted.measures[better]
        yield None

    def warm_starts(self, functions: np.ndarray) -> np.ndarray:
        """The fits of the likest functions and of some others, each stretched and shifted to suit."""
        new, old = self._values(functions), self._values(self.functions)
        new_means, old_means = new.mean(axis=1, keepdims=True), old.mean(axis=1)
        old = old - old_means[:, None]
        products, squares = np.einsum("fn,gn->fg", new, old), np.einsum("gn,gn->g", old, old) + 1e-300
        stretches = products / squares
        # What is left of the new function after the stretch, and the old fit's own error, stretched too.
        misses = stretches**2 * self.measures[:, FITTING_ERROR] - stretches * products / new.shape[1]
        order = np.argsort(misses, axis=1, kind="stable")
        # The nearest often lie in one valley, so the others come from further and further away.
        places = np.geomspace(1, order.shape[1], NEIGHBOURS + 1)
        places = self.rng.uniform(places[:-1], places[1:], (len(new), NEIGHBOURS)).astype(int)
        places[:, 0] = 0
        chosen = np.take_along_axis(order, np.minimum(places, order.shape[1] - 1), axis=1)
        stretch = np.take_along_axis(stretches, chosen, axis=1)
        starts = self.parameters[chosen]
        starts[:, :, _output_parameters(self.best_fits.architectures[self.row])] *= stretch[:, :, None]
        starts[:, :, -1] += new_means - stretch * old_means[chosen]
        return starts

    def _fit(self, functions: np.ndarray, effort: Effort) -> Fit:
        return self.best_fits.fit(self.row, functions, self.warm_starts(functions), effort)

    def _values(self, functions: np.ndarray) -> np.ndarray:
        return self.family.values(functions, self.best_fits.problem.training.inputs[:, 0])

    def _on_the_boundary(self, count: int) -> np.ndarray:
        """Larger functions tend to be harder, so most coefficients go to an end of their range."""
        low, high = self.family.bounds
        return self.family.nearest(
            (low + high) / 2 + (high - low) * self.rng.uniform(-1.5, 1.5, (count, len(low)))
        )

    def _climbing(self, progress: float) -> np.ndarray:
        """Steps of mixed lengths from the hardest functions: up the slope of the error, and at random."""
        rng, (low, high) = self.rng, self.family.bounds
        fresh = PROBES // 4 if progress < 0.6 else 0
        parents = self.hardest(2 * SUSPECTS)
        slopes = np.array([self._slope(parent) for parent in parents])
        picks = (len(parents) * rng.random(PROBES - fresh) ** 2).astype(int)
        shape = (len(picks), len(low))
        # The slopes differ by orders of magnitude, and a power below 1 keeps the small ones in play.
        uphill = np.sign(slopes[picks]) * np.abs(slopes[picks]) ** rng.random((len(picks), 1))
        aside = rng.standard_normal(shape) * (rng.random(shape) < 0.4)
        lengths = (0.6 - 0.4 * progress) * 30.0 ** -rng.random((2, len(picks), 1))
        steps = (high - low) * (lengths[0] * uphill + lengths[1] * aside)
        # Hard functions lie on narrow ridges, along which the differences between them point.
        ridge = self.functions[self.hardest(RIDGE)]
        distances = np.abs(ridge - self.functions[parents[picks], None]) / np.where(high > low, high - low, 1)
        near = np.argsort(distances.sum(axis=2), axis=1, kind="stable")[:, : len(ridge) // 2]
        one, other = rng.permuted(near, axis=1).T[:2]
        along = (ridge[one] - ridge[other]) * rng.uniform(0.3, 1.5, (len(picks), 1))
        moved = self.functions[parents[picks]] + np.where(
            rng.random((len(picks), 1)) < SHARE_ALONG_RIDGES, along + steps / 10, steps
        )
        return self.family.nearest(np.vstack([moved, self._on_the_boundary(fresh)]) if fresh else moved)

    def _slope(self, index: int) -> np.ndarray:
        """At a fitted optimum the error's slope along a coefficient is −2∫(N − φ)·∂φ. Largest 1."""
        training, function, (low, high) = (
            self.best_fits.problem.training,
            self.functions[index],
            self.family.bounds,
        )
        graph = flatten(self.best_fits.architectures[self.row].network())
        residuals = (
            outputs(graph, self.parameters[index], training.inputs)[:, 0] - self._values(function[None])[0]
        )
        nudges = np.diag(1e-5 * (high - low))
        above, below = (self._values(np.clip(function + nudge, low, high)) for nudge in (nudges, -nudges))
        slope = np.nan_to_num((below - above) @ (residuals * training.weights))
        return slope / (np.abs(slope).max() or 1)


def _output_parameters(architecture: Architecture) -> list[int]:
    synapses = architecture.synapse_count
    return [*range(synapses - architecture.sources[-1].bit_count(), synapses), -1]
