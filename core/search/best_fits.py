"""The best fit so far of each architecture (a row) to each function (a column)."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from random import Random
from typing import Any, TypeVar

import numpy as np

from neurodraw.core.engine.threads import run_on_all_cores
from neurodraw.core.search.architecture import Architecture, carry
from neurodraw.core.search.containment import Catalogue, best_inside, catalogue, donors_among
from neurodraw.core.search.dispatch import Dispatcher
from neurodraw.core.search.effort import Effort, Scale
from neurodraw.core.search.fit_measures import FITTING_ERROR, SCORE
from neurodraw.core.search.fitting import Fit, Fitted
from neurodraw.core.search.moves import neighbour
from neurodraw.core.search.rules import Space

Outcome = TypeVar("Outcome")
Steps = Generator[None, Any, Outcome]
"""Work that yields often, so that whoever drives it can report, pause or stop."""

ROWS_AT_A_TIME, ROWS_WORTH_A_THREAD = 1024, 128


class BestFits:
    def __init__(self, dispatcher: Dispatcher, space: Space, functions: np.ndarray, scaled: Scale) -> None:
        self.dispatcher, self.space, self.functions = dispatcher, space, functions
        self.problem, self.seed = dispatcher.trainer.problem, dispatcher.trainer.settings.seed
        self.scaled = scaled
        self.architectures: list[Architecture] = []
        self.parameters: list[np.ndarray | None] = []
        """[column, parameter] for each row. Replaced and never changed, so a snapshot may keep them."""
        self.measures = np.empty((0, len(functions), self.problem.measure_count))
        self.ranked = np.empty(0, bool)
        """False for a network that is here only for comparison."""
        self.finalist = np.empty(0, bool)
        """It has had the full effort."""
        self.sizes = np.empty(0, int)
        """Each row's number of parameters."""
        self.stage = ""
        self.dropped = 0
        self.shared: dict[int, float] = {}
        """By row: its error when its fit was last carried to its neighbours."""
        self.settled = True
        """False if the leaders were still improving at the end."""
        self.rows: dict[Architecture, int] = {}
        self._catalogue: Catalogue | None = None
        self._passed_on = np.empty(0)
        """The errors when they were last inherited: only what has improved since needs passing on."""
        self._serial = 0

    @property
    def errors(self) -> np.ndarray:
        return self.measures[:, :, FITTING_ERROR]

    @property
    def scores(self) -> np.ndarray:
        """Of each row: its worst column."""
        return self.measures[:, :, SCORE].max(axis=1)

    @property
    def catalogue(self) -> Catalogue:
        self._catalogue = self._catalogue or catalogue(self.architectures)
        return self._catalogue

    def score(self, row: int) -> float:
        return float(self.measures[row, :, SCORE].max())

    def rng(self) -> np.random.Generator:
        return np.random.default_rng(self._next_seed())

    def add(self, architectures: Iterable[Architecture], ranked: bool = True) -> list[int]:
        """Their rows, new or not."""
        rows = [self.rows.setdefault(architecture, len(self.rows)) for architecture in architectures]
        if new := len(self.rows) - len(self.architectures):
            self.architectures, self._catalogue = list(self.rows), None
            self.parameters += [None] * new
            self.sizes = np.append(self.sizes, [a.parameter_count for a in self.architectures[-new:]])
            self.measures = np.pad(self.measures, ((0, new), (0, 0), (0, 0)), constant_values=np.inf)
            self.ranked, self.finalist = np.pad(self.ranked, (0, new)), np.pad(self.finalist, (0, new))
        self.ranked[rows] |= ranked
        return rows

    def keep(self, rows: np.ndarray) -> None:
        self._passed_on, self.shared = np.empty(0), {}
        self.dropped += int(self.ranked.sum() - self.ranked[rows].sum())
        self.architectures, self._catalogue = [self.architectures[row] for row in rows], None
        self.rows = {architecture: row for row, architecture in enumerate(self.architectures)}
        self.parameters, self.sizes = [self.parameters[row] for row in rows], self.sizes[rows]
        self.measures, self.ranked, self.finalist = (
            self.measures[rows],
            self.ranked[rows],
            self.finalist[rows],
        )

    def add_functions(self, functions: np.ndarray) -> np.ndarray:
        """Their columns."""
        new = (0, len(functions))
        self.functions = np.vstack([self.functions, functions])
        self.measures = np.pad(self.measures, ((0, 0), new, (0, 0)), constant_values=np.inf)
        self.parameters = [None if held is None else np.pad(held, (new, (0, 0))) for held in self.parameters]
        return np.arange(len(self.functions) - len(functions), len(self.functions))

    def held(self, row: int) -> np.ndarray:
        held = self.parameters[row]
        return (
            np.zeros((len(self.functions), self.architectures[row].parameter_count)) if held is None else held
        )

    def fit(self, row: int, functions: np.ndarray, warm: np.ndarray | None, effort: Effort) -> Fit:
        architecture = self.architectures[row]
        if warm is None:
            warm = np.empty((len(functions), 0, architecture.parameter_count))
        return Fit(
            architecture,
            functions,
            warm,
            self.scaled(effort, architecture.parameter_count),
            self._next_seed(),
        )

    def train(
        self, orders: Sequence[tuple[int, np.ndarray, np.ndarray | None]], effort: Effort
    ) -> Steps[np.ndarray]:
        """Each order is a row, its columns, and warm starts [column, start, parameter] if there are any.

        Gives the score of each new fit, even where a better one was at hand.
        """
        scores = np.empty(len(orders))
        fits = [self.fit(row, self.functions[columns], warm, effort) for row, columns, warm in orders]
        for arrival in self.dispatcher.results(fits):
            if arrival:
                row, columns, _ = orders[arrival[0]]
                self.offer(row, columns, arrival[1])
                scores[arrival[0]] = arrival[1].measures[:, SCORE].max()
            yield
        return scores

    def offer(self, row: int, columns: np.ndarray, fitted: Fitted) -> None:
        """Keep the fits that are better than those at hand."""
        better = fitted.measures[:, FITTING_ERROR] < self.errors[row, columns]
        self.parameters[row] = held = self.held(row).copy()
        held[columns[better]] = fitted.parameters[better]
        self.measures[row, columns[better]] = fitted.measures[better]

    def from_inside(
        self, rows: np.ndarray, better_only: bool
    ) -> Iterator[tuple[int, np.ndarray, Fitted] | None]:
        """A row, some columns, and the best fits to them of the architectures that it contains."""
        shelf, measures, held = self.catalogue, self.measures.copy(), list(self.parameters)
        errors = np.ascontiguousarray(measures[:, :, FITTING_ERROR])
        is_news = errors < (
            self._passed_on if better_only and self._passed_on.shape == errors.shape else np.inf
        )
        donors = donors_among(shelf, errors, np.flatnonzero(is_news.any(axis=1)))

        def look(some: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            ceilings = errors[some] if better_only else np.full_like(errors[some], np.inf)
            return best_inside(shelf, errors, donors, some, ceilings)

        for first in range(0, len(rows), ROWS_AT_A_TIME):
            some = rows[first : first + ROWS_AT_A_TIME]
            found = run_on_all_cores(look, np.array_split(some, 1 + len(some) // ROWS_WORTH_A_THREAD))
            givers, images = (np.concatenate(parts) for parts in zip(*found, strict=True))
            for place in np.flatnonzero((givers >= 0).any(axis=1)).tolist():
                row, own = int(some[place]), givers[place].tolist()
                for donor in set(own) - {-1}:
                    small, columns = self.architectures[donor], (givers[place] == donor).nonzero()[0]
                    image = images[place, own.index(donor), : small.hidden].tolist()
                    carried = carry(held[donor][columns], small, self.architectures[row], image)
                    yield row, columns, Fitted(carried, measures[donor, columns])
            yield None

    def inherit(self) -> Steps[None]:
        """Leave no architecture with a worse fit than one that it contains."""
        for legacy in self.from_inside(np.arange(len(self.architectures)), better_only=True):
            if legacy:
                self.offer(*legacy)
            else:
                yield
        self._passed_on = self.errors.copy()

    def leaders(self, count: int, order: np.ndarray | None = None) -> np.ndarray:
        """The best rows, or the first in that order, and for the Pareto front those of each smaller size."""
        order = self.best_first() if order is None else order
        sizes = self.sizes[order]
        by_size = (order[sizes == size][: 1 + count // 32] for size in np.unique(sizes[sizes <= sizes[0]]))
        return np.unique(np.concatenate([order[:count], *by_size]))

    def neighbours(self, row: int, moves: int) -> dict[int, list[int]]:
        """The rows that so many random moves lead to, with where this one's hidden neurons go in each."""
        random = Random(self._next_seed()[1])
        found = (neighbour(self.architectures[row], self.space, random) for _ in range(moves))
        return {self.rows[other]: images for other, images in found if other in self.rows}

    def with_comparison(self, rows: np.ndarray) -> np.ndarray:
        """These, and the leader's neurons fully connected, which may be a new row."""
        return np.union1d(
            rows, self.add([self.architectures[self.best_first()[0]].fully_connected()], ranked=False)
        )

    def best_first(self) -> np.ndarray:
        rows = np.flatnonzero(self.ranked)
        scores = np.maximum(self.scores[rows], self.problem.floor(self.functions))
        return rows[np.lexsort((self.sizes[rows], scores))]

    def _next_seed(self) -> tuple[int, ...]:
        self._serial += 1
        return self.seed, self._serial
