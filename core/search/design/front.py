"""What a design gives: a few networks from small to accurate, and the one to take."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np

from neurodraw.core.engine.graph import flatten
from neurodraw.core.messages import tr
from neurodraw.core.network.check import check
from neurodraw.core.network.model import Network
from neurodraw.core.project import Project
from neurodraw.core.search.design import drawing
from neurodraw.core.search.design.sparse import SparseNetwork
from neurodraw.core.search.design.study import Study
from neurodraw.core.tasks.account import Account
from neurodraw.core.training.measures import measure

Kind = Literal["constant", "line", "network", "drawn"]


@dataclass(frozen=True, eq=False)
class Design:
    """One network of a front. Errors are as training shows them: in the user's units, squared."""

    kind: Kind
    sparse: SparseNetwork = field(repr=False)
    errors: np.ndarray = field(repr=False)
    """For each output, in the designer's units."""
    study: Study = field(repr=False)
    relative_doubt: float = 0.0
    """The standard error of `error`, as a share of it."""
    largest_miss: float | None = None
    """In the user's units, where a limit on it was asked for."""

    @property
    def error(self) -> float:
        """Expected on new rows, reckoned from the training rows alone."""
        return float(self.errors @ self.study.error_units)

    @property
    def standard_error(self) -> float:
        return self.error * self.relative_doubt

    @property
    def parameter_count(self) -> int:
        return self.sparse.size

    def _repr_svg_(self) -> str:
        return self.project._repr_svg_()

    @property
    def hidden(self) -> int:
        return self.sparse.hidden

    @property
    def synapses(self) -> int:
        return self.sparse.synapses

    @cached_property
    def inputs(self) -> list[str]:
        """The names of the columns or variables that it reads."""
        names = self.study.prepared.feature_names
        return (
            []
            if self.kind == "constant"
            else [names[k] for k in drawing.used_features(self.study, self.sparse)]
        )

    @property
    def name(self) -> str:
        if self.kind == "constant":
            return tr("class shares") if self.study.loss.classifies else tr("mean")
        if self.kind == "drawn":
            return tr("as drawn")
        if self.kind == "line":
            return tr("straight line")
        return self._shape

    @cached_property
    def _shape(self) -> str:
        layers = [len(layer) for layer in check(self._whole).layers[1:]]
        return f"{'-'.join(map(str, [len(self.sparse.used_inputs), *layers]))} ({self.parameter_count})"

    @cached_property
    def project(self) -> Project:
        """Trained and tidy, with its task: ready to save, predict with or open in the editor."""
        if self.kind == "drawn":
            return self.study.ready.trained(self.study.ports)
        return drawing.project_of(self.study, self.sparse, self._whole)

    @property
    def network(self) -> Network:
        return self.project.network

    @property
    def test_error(self) -> float | None:
        """On rows that had no part in any choice."""
        return self._test_scores[0]

    @property
    def test_accuracy(self) -> float | None:
        return self._test_scores[1]

    @cached_property
    def _whole(self) -> Network:
        return drawing.with_every_input(self.study, self.sparse)

    @cached_property
    def _test_scores(self) -> tuple[float | None, float | None]:
        study, network = self.study, self._whole
        if not len(study.test):
            return None, None
        parameters = np.array(network.parameters, float)
        return measure(flatten(network), parameters, study.test, study.loss, study.coder.output_scales)


@dataclass(frozen=True)
class Front:
    entries: tuple[Design, ...]
    """The smallest first."""
    winner: Design
    """The recommended one, which is among the entries."""
    verdict: str
    """Why, in a sentence or two."""
    notes: tuple[str, ...]
    meets_limit: bool
    """False if a largest miss was asked for and no network keeps to it."""
    count: int
    """How many networks were fitted."""
    complete: bool
    stage: str
    fraction: float
    resumed: bool
    trouble: str | None
    """Why progress is not being saved, if it is not."""
    explain: Callable[[], tuple[str, tuple[str, ...]]] = field(repr=False, compare=False)
    """Words the verdict and the notes again. Only for the last front, once the design has ended."""

    def reworded(self) -> "Front":
        """In the language that is now in use."""
        verdict, notes = self.explain()
        return replace(self, verdict=verdict, notes=notes)

    @property
    def project(self) -> Project:
        """The recommended network."""
        return self.winner.project

    def _repr_svg_(self) -> str:
        return self.project._repr_svg_()

    @property
    def account(self) -> Account | None:
        """What was read, if the task is a table."""
        return self.winner.study.prepared.data.account
