"""A ranking, during a search or at its end."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import overload

import numpy as np
from msgspec.structs import replace

from neurodraw.core.engine.evaluate import outputs
from neurodraw.core.engine.graph import flatten
from neurodraw.core.network import templates
from neurodraw.core.network.class_scores import logits
from neurodraw.core.network.model import Network, Neuron, Synapse
from neurodraw.core.project import Project
from neurodraw.core.search.architecture import Architecture, canonical, from_network
from neurodraw.core.search.best_fits import BestFits
from neurodraw.core.search.fit_measures import (
    FITTING_ERROR,
    PART_ERRORS,
    SCORE,
    readings_of,
    row_errors,
    standard_error,
)
from neurodraw.core.search.problem import Problem
from neurodraw.core.tasks.model import FormulaTask

TIE_RATIO = 1.25
"""Another seed moves a converged error by about this much, so closer ones tie."""
TIE_RATIO_ON_NOISE = 1.005
"""On noisy rows, errors tie within the standard error of their gap, and always within this."""
_THESIS_NAMES = {
    canonical(from_network(templates.thesis(name))[0]).sources: name for name in templates.THESIS
}


@dataclass(frozen=True, eq=False)
class Entry:
    name: str
    rank: int | None
    """Entries that cannot be told apart share one. None for a network outside the rule."""
    architecture: Architecture
    error: float
    """What it is ranked by: for a family its error on the worst function found, an estimate."""
    part_errors: np.ndarray
    """Of an error on rows left out: each part's, with `error` as their mean. Otherwise none."""
    fitting_error: float
    """Never above that of an architecture that it contains."""
    median_error: float | None
    """Over random functions of a family."""
    worst_function: np.ndarray | None
    """The coefficients, for a family."""
    finalist: bool
    """It had the full effort, and for a family its own hunt. Others dropped out early."""
    parameters: np.ndarray
    _problem: Problem
    _blank: Project

    @cached_property
    def network(self) -> Network:
        """Trained; for a family, on the worst function."""
        ports, taken = self._problem.ports, set(self._problem.ports.by_id)
        ids = (name for number in range(1, 999) if (name := f"h{number}") not in taken)
        neurons = (
            *(replace(neuron, position=None) for neuron in ports.inputs),
            *(Neuron(next(ids), "hidden", activation) for activation in self.architecture.activations),
            *(replace(neuron, position=None, frozen=False) for neuron in ports.outputs),
        )
        synapses = tuple(Synapse(neurons[a].id, neurons[b].id) for a, b in self.architecture.edges)
        return Network(neurons, synapses).with_parameters(self.parameters.tolist())

    @cached_property
    def project(self) -> Project:
        """The network with its task, ready to save or to open in the editor."""
        project, family = replace(self._blank, network=self.network, title=self.name), self._problem.family
        if family and self.worst_function is not None:
            return replace(project, task=FormulaTask(family.member(self.worst_function), (family.domain,)))
        return self._problem.ready.imprint.on(project, self.network) if self._problem.ready else project

    @cached_property
    def test_error(self) -> float | None:
        """On rows that had no part in fitting or ranking."""
        return None if self._problem.test is None else float(self.test_errors().mean())

    @property
    def standard_error(self) -> float:
        """Of an error on rows left out; otherwise 0."""
        return float(standard_error(self.part_errors))

    def test_errors(self) -> np.ndarray:
        """Row by row."""
        problem, test = self._problem, self._problem.test
        if test is None or test.targets is None:
            return np.empty(0)
        return row_errors(
            problem, readings_of(problem, flatten(self.network), self.parameters, test.inputs), test.targets
        )

    def answers(self, inputs: np.ndarray) -> np.ndarray:
        """For classes: scores, of which the highest wins, or a lone one above 0."""
        values = outputs(flatten(self.network), self.parameters, inputs)
        return logits(values, self._problem.ends) if self._problem.classifies else values


class Ranking(Sequence[Entry]):
    """Best first. A frozen copy of the best fits, whose entries are made when asked for."""

    def __init__(self, best_fits: BestFits, blank: Project, sample: int) -> None:
        """The first `sample` functions are random draws."""
        self.problem, self._blank = best_fits.problem, blank
        self.settled = best_fits.settled
        self.as_in_thesis = best_fits.dispatcher.trainer.as_in_thesis
        self._architectures, self._parameters = best_fits.architectures, list(best_fits.parameters)
        self._functions, self._finalist = best_fits.functions, best_fits.finalist.copy()
        known = np.where(best_fits.measures < np.inf, best_fits.measures, -np.inf)
        self._worst = known[:, :, SCORE].argmax(axis=1)
        self._measures = known[np.arange(len(known)), self._worst]
        self._medians = np.median(best_fits.measures[:, :sample, SCORE], axis=1) if sample > 1 else None
        scores, self._all_sizes = self._measures[:, SCORE], best_fits.sizes
        rows = np.flatnonzero(best_fits.ranked & (scores >= 0))
        self._rows = rows[np.lexsort((self._all_sizes[rows], scores[rows]))]
        self.errors, self.sizes = scores[self._rows], self._all_sizes[self._rows]
        """Of all entries, in order; a size is a number of parameters."""
        self.floor = self.problem.floor(best_fits.functions)
        """Errors below it tie."""
        self.ranks = self._tied()
        self._row_of = best_fits.rows.get

    def __len__(self) -> int:
        return len(self._rows)

    @overload
    def __getitem__(self, index: int) -> Entry: ...
    @overload
    def __getitem__(self, index: slice) -> list[Entry]: ...
    def __getitem__(self, index: int | slice) -> Entry | list[Entry]:
        if isinstance(index, slice):
            return [self[place] for place in range(len(self))[index]]
        return self._entry(int(self._rows[index]), int(self.ranks[index]))

    @property
    def has_medians(self) -> bool:
        return self._medians is not None

    @cached_property
    def winner_place(self) -> int:
        return 0 if self.as_in_thesis else int(self.sizes[self.ranks == 1].argmin())

    @cached_property
    def winner(self) -> Entry | None:
        """The smallest of those that tie for first place; by the thesis's procedure, just the first."""
        return self[self.winner_place] if len(self) else None

    @cached_property
    def fully_connected(self) -> Entry | None:
        """The winner's neurons with every forward synapse."""
        if not self.winner:
            return None
        architecture = self.winner.architecture.fully_connected()
        if (place := self.place_of(architecture)) is not None:
            return self[place]
        row = self._row_of(architecture, len(self._measures))
        return (
            self._entry(row, None) if row < len(self._measures) and self._measures[row, SCORE] >= 0 else None
        )

    def place_of(self, architecture: Architecture) -> int | None:
        places = np.flatnonzero(self._rows == self._row_of(architecture, -1))
        return int(places[0]) if len(places) else None

    @cached_property
    def front(self) -> np.ndarray:
        """The places of the entries that none matches with fewer parameters, the smallest first."""
        smallest_so_far = np.minimum.accumulate(self.sizes)
        return np.flatnonzero(np.diff(smallest_so_far, prepend=np.inf) < 0)[::-1]

    def is_shared(self, rank: int) -> bool:
        return rank < len(self) and bool(self.ranks[rank] == rank)

    def ties(self, one: Entry, other: Entry, standard_errors: float = 1) -> bool:
        better, worse = sorted((one.error, other.error))
        doubt = standard_errors * standard_error(one.part_errors - other.part_errors)
        return bool(worse <= max(self._reach(better), better + doubt))

    def _reach(self, error: float) -> float:
        """The highest error that is as good as this one, however sure both are."""
        return self.floor + error * (TIE_RATIO_ON_NOISE if self.problem.noisy else TIE_RATIO)

    def _tied(self) -> np.ndarray:
        """A rank runs from its best entry down to the last one on the front that the rows cannot tell from
        it. Among all entries, some erratic one would always stretch it."""
        ranks, first = np.empty(len(self), int), 0
        front = self.front[::-1]
        on_front = self._measures[self._rows[front], PART_ERRORS]
        while first < len(self):
            error, parts = self.errors[first], self._measures[self._rows[first], PART_ERRORS]
            end = max(first + 1, int(self.errors.searchsorted(self._reach(error), "right")))
            if len(parts):
                doubts = np.minimum(standard_error(on_front - parts), standard_error(parts))
                end = int(np.max(front[self.errors[front] <= error + doubts] + 1, initial=end))
            ranks[first:end], first = first + 1, end
        return ranks

    def _entry(self, row: int, rank: int | None) -> Entry:
        architecture, worst, held = self._architectures[row], self._worst[row], self._parameters[row]
        assert held is not None
        return Entry(
            name=self._name(row),
            rank=rank,
            architecture=architecture,
            error=float(self._measures[row, SCORE]),
            part_errors=self._measures[row, PART_ERRORS],
            fitting_error=float(self._measures[row, FITTING_ERROR]),
            median_error=None if self._medians is None else float(self._medians[row]),
            worst_function=self._functions[worst] if self.problem.family else None,
            finalist=bool(self._finalist[row]),
            parameters=held[worst],
            _problem=self.problem,
            _blank=self._blank,
        )

    def _name(self, row: int) -> str:
        """The thesis's name if it has one; else the layers' sizes and a serial number."""
        architecture = self._architectures[row]
        if architecture.hidden <= 3 and architecture.inputs == architecture.outputs == 1:
            name, kinds = _THESIS_NAMES.get(canonical(architecture).sources), set(architecture.activations)
            if name and len(kinds) == 1:
                return name if kinds == {"sigmoid"} else f"{name} {kinds.pop()}"
        shape = "full" if architecture == architecture.fully_connected() else architecture.shape
        return f"{shape} #{row + 1}"


@dataclass(frozen=True)
class Standings:
    count: int
    """How many architectures there are, or how many annealing has tried."""
    ranking: Ranking
    exhaustive: bool
    complete: bool
    stage: str
    fraction: float
    seconds: float
    """Spent on fits, those of an interrupted run included."""
    resumed: bool
    trouble: str | None
    """Why progress is not being saved, if it is not."""
