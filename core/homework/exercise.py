"""A network judged against a goal, on the exercise's own rows and inputs."""

from contextlib import suppress
from dataclasses import dataclass
from dataclasses import replace as changed

import numpy as np
from msgspec.structs import replace

from neurodraw.core.edits.assignment import assignment_of, blank_project
from neurodraw.core.engine.graph import with_outputs
from neurodraw.core.engine.losses import loss_on
from neurodraw.core.engine.reference import plain_outputs
from neurodraw.core.fileformat.goal import Goal
from neurodraw.core.messages import InputError, listed, tr
from neurodraw.core.network.activations import LINEAR
from neurodraw.core.network.check import check, require_computable
from neurodraw.core.pipeline.prediction import Predictor, likeliest
from neurodraw.core.plot_data.probe import Probe
from neurodraw.core.project import Project
from neurodraw.core.tasks import scaling
from neurodraw.core.tasks.dataset import Dataset
from neurodraw.core.tasks.formulas import formula_columns
from neurodraw.core.tasks.model import Encoding, FormulaTask, TableTask
from neurodraw.core.tasks.port_coding import Computed, PortCoder
from neurodraw.core.tasks.prepare import Prepared, prepare
from neurodraw.core.training.measures import error_from_sums


@dataclass(frozen=True)
class Figures:
    """None where one does not apply or cannot be measured. Only the test figures use the test rows."""

    error: float | None = None
    accuracy: float | None = None
    synapses: int | None = None
    hidden: int | None = None
    test_error: float | None = None
    test_accuracy: float | None = None


@dataclass(frozen=True)
class Bound:
    name: str
    """A field of Goal."""
    limit: float
    found: float | None

    @property
    def met(self) -> bool:
        if self.found is None:
            return False
        return self.found >= self.limit if self.name == "accuracy" else self.found <= self.limit

    @property
    def demand(self) -> str:
        return {
            "error": tr("Error at most {limit}"),
            "accuracy": tr("Accuracy at least {limit}"),
            "synapses": tr("Synapses at most {limit}"),
            "hidden": tr("Hidden neurons at most {limit}"),
        }[self.name].format(limit=figure_text(self.name, self.limit, 12))

    @property
    def found_text(self) -> str:
        """With digits enough that a near miss does not read as the limit itself."""
        digits = 3
        while digits < 17 and self.found is not None:
            if changed(self, found=float(f"{self.found:.{digits}g}")).met == self.met:
                break
            digits += 1
        return figure_text(self.name, self.found, digits)


def figure_text(name: str, value: float | None, digits: int = 3) -> str:
    """`name` is a field of Figures."""
    if value is None:
        return "–"
    if name.endswith("accuracy"):
        return f"{100 * value:.{digits}g}%"
    return f"{value:.{digits}g}".replace("e-0", "e-") if name.endswith("error") else str(value)


@dataclass(frozen=True)
class Outcome:
    goal: Goal
    figures: Figures
    obstacle: str = ""
    """Why the network could not be measured."""

    @property
    def bounds(self) -> list[Bound]:
        limits = ((name, getattr(self.goal, name)) for name in Goal.__struct_fields__)
        return [Bound(name, at, getattr(self.figures, name)) for name, at in limits if at is not None]

    @property
    def passed(self) -> bool:
        return not self.obstacle and all(bound.met for bound in self.bounds)

    @property
    def reason(self) -> str:
        if self.passed:
            return tr("The goal is met.")
        missed = [
            tr("{demand}, but it is {found}.").format(demand=bound.demand, found=bound.found_text)
            for bound in self.bounds
            if not bound.met and bound.found is not None
        ]
        return " ".join([self.obstacle, *missed]).strip()


class Exercise:
    """Raises InputError if the task is unusable, or the goal cannot apply to it."""

    def __init__(self, project: Project) -> None:
        self.goal, self.assignment = project.goal or Goal(), assignment_of(project)
        if self.assignment.task is None:
            raise InputError(tr("An exercise needs a task: a formula, points or a table."))
        blank = blank_project(self.assignment)
        self.prepared = Probe(blank, check(blank.network)).prepared  # The drawing need not fit the task yet.
        self._data = changed(self.prepared.data, guessed_roles=False, for_network=None)
        self.classes = self.prepared.class_names
        if self.goal.accuracy is not None and self.classes is None:
            raise InputError(tr("The goal asks for an accuracy, but the task has numbers and not classes."))
        # Named, or a change of the outputs' activation would bring a kinder loss with it.
        activations = self.prepared.coder.output_activations
        self.loss_name = loss_on(activations, self.classes is not None, blank.settings.loss).name

    @np.errstate(all="ignore")
    def judge(self, work: Project) -> Outcome:
        """Of `work`, only the network counts, with the names and the scaling of its columns."""
        network, goal = work.network, self.goal
        figures = Figures(synapses=len(network.synapses), hidden=len(network.hidden))
        try:
            require_computable(network)
            seated = self._seated(work)
            self._require_own_inputs(seated)
            if network.has_weights and not work.is_fresh:
                figures = self._measured(seated, figures)
            elif goal.error is not None or goal.accuracy is not None:
                raise InputError(tr("The network is not trained yet."))
        except InputError as error:
            return Outcome(goal, figures, str(error))
        return Outcome(goal, figures)

    def _seated(self, work: Project) -> Prepared:
        """The exercise's rows, with the columns in the order that this network takes them."""
        network, known = work.network, self._columns_known_to(work)
        data = self._data if known is None else _without_unused(self._data, known)
        seated = prepare(network, data, 0.0, encoding=known)
        if sorted(seated.class_names or ()) != sorted(self.classes or ()):
            message = tr("The outputs stand for other answers than the exercise's: {names}.")
            raise InputError(message.format(names=listed(seated.output_names)))
        return seated

    def _columns_known_to(self, work: Project) -> Encoding | None:
        task, own = self.assignment.task, work.encoding
        if isinstance(task, TableTask):
            if own and any(len({c.name for c in part}) < len(part) for part in (own.features, own.targets)):
                raise InputError(tr("The file names one column twice."))
            return own
        columns = (
            formula_columns(task, work.network) if isinstance(task, FormulaTask) else self._data.encoding
        )
        return replace(columns, inputs=own.inputs, outputs=own.outputs) if own else columns

    def _require_own_inputs(self, seated: Prepared) -> None:
        """Inputs are compared by their values, so the spelling of a formula does not matter."""
        coders = self.prepared.coder, seated.coder
        if not any(isinstance(source, Computed) for coder in coders for source in coder.sources):
            return
        offered = self.prepared.coder.unscaled_inputs(self._data.feature_values).T
        taken = seated.coder.unscaled_inputs(seated.data.feature_values).T
        for neuron, values in zip(seated.network.inputs, taken, strict=True):
            if not any(
                np.allclose(values, own, rtol=1e-12, atol=1e-14 * np.abs(own).max()) for own in offered
            ):
                message = tr("Input {name} holds {value}, which is not among the exercise's inputs.")
                value = listed([neuron.formula]) if neuron.formula else tr("a plain column")
                raise InputError(message.format(name=listed([neuron.name]), value=value))

    def _measured(self, seated: Prepared, figures: Figures) -> Figures:
        predictor = Predictor(Project(seated.network, encoding=seated.coder.encoding), compiled=False)
        data, holdout = seated.data, self.prepared.holdout
        for prefix, rows in (("", holdout.train), ("test_", holdout.test)):
            if rows.any():
                error, accuracy = self._scores(predictor, data, rows)
                figures = changed(figures, **{f"{prefix}error": error, f"{prefix}accuracy": accuracy})  # type: ignore[arg-type]
        return figures

    def _scores(
        self, predictor: Predictor, data: Dataset, rows: np.ndarray
    ) -> tuple[float | None, float | None]:
        features, targets = data.feature_values[rows], data.target_values[rows]
        answers = predictor.answers(features)
        if not np.isfinite(answers).all():
            raise InputError(tr("Some of the network's answers are not numbers: its weights are too large."))
        error = None
        with suppress(InputError):
            error = self._error(predictor, data, rows, answers)
        if error is None and self.goal.error is not None:
            raise InputError(tr("The exercise measures cross-entropy, so outputs must give probabilities."))
        return error, float(np.mean(likeliest(answers) == targets[:, 0])) if self.classes else None

    def _error(self, predictor: Predictor, data: Dataset, rows: np.ndarray, answers: np.ndarray) -> float:
        """The targets never pass through the hand-in's scaling, which could round them all to one value."""
        coder, network = predictor.coder, predictor.project.network
        loss = loss_on(coder.output_activations, self.classes is not None, self.loss_name)
        features, targets = data.feature_values[rows], data.target_values[rows]
        if not (loss.classifies or loss.is_cross_entropy):
            return float(loss.factor * np.square(answers - targets).sum(axis=1).mean())
        linear = with_outputs(predictor.graph, (LINEAR,) * len(network.outputs))
        sums = plain_outputs(linear, predictor.parameters, coder.encode(features))
        columns, train = data.encoding, self.prepared.holdout.train
        if data.scaled and not loss.classifies:
            columns = scaling.learnt(network, coder, data.feature_values[train], data.target_values[train])
        return error_from_sums(loss, sums, PortCoder(network, columns).encode_targets(targets), 1.0)


def _without_unused(data: Dataset, known: Encoding) -> Dataset:
    """A network may do without some of the columns."""
    wanted = {column.name for column in known.features}
    places = [place for place, column in enumerate(data.features) if column.name in wanted]
    return data.with_features(places) if 0 < len(places) == len(wanted) < len(data.features) else data
