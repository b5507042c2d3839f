"""A task as the designer sees it: the inputs on offer, the rows, and the way back to a project."""

from functools import cached_property

import numpy as np
from msgspec.structs import replace

from neurodraw.core.engine.graph import flatten
from neurodraw.core.engine.losses import loss_on
from neurodraw.core.messages import InputError, tr
from neurodraw.core.network.model import Network
from neurodraw.core.network.templates import from_edges
from neurodraw.core.pipeline.preparation import prepare_project
from neurodraw.core.project import Project
from neurodraw.core.search.design import made_up
from neurodraw.core.search.design.examples import Examples
from neurodraw.core.search.design.growing import Style
from neurodraw.core.search.design.logarithms import logarithms
from neurodraw.core.search.design.options import DesignOptions
from neurodraw.core.search.design.sparse import SparseNetwork
from neurodraw.core.search.problem import ports_for
from neurodraw.core.tasks import scaling
from neurodraw.core.tasks.dataset import Dataset
from neurodraw.core.tasks.formulas import MAX_MAGNITUDE, targets_of
from neurodraw.core.tasks.holdout import units_of
from neurodraw.core.tasks.model import FormulaTask, TableTask, Task
from neurodraw.core.tasks.port_coding import PortCoder
from neurodraw.core.tasks.split import Samples, Units
from neurodraw.core.tasks.wild_cells import wild_rows
from neurodraw.core.training.conditioning import Conditioning
from neurodraw.core.training.settings import Settings, validated

MAX_SHRUNK_PARAMETERS = 2_000
MAX_INPUTS = 5_000
MAX_OUTPUTS = 100
FEWEST_TO_VALIDATE = 10
ALL_BUT_EXACT = 1e-4
FOR_ROWS = ("tanh", "gaussian", "softplus")
FOR_FORMULAS = (*FOR_ROWS, "sine", "square")
"""These two run wild beyond the rows, which a formula's domain does not let them."""
ROWS_IN_TEN_SECONDS, ROWS_IN_NO_TIME = 8_000, 1_500
TARGETS_IN_TEN_SECONDS = 20_000
MADE_UP_FOR_A_ROW, MOST_MADE_UP = 12, 2_500
MOST_CHECKED = 2_000
POINTS_FOR_A_VARIABLE, MOST_POINTS = 500, 4_000
POINTS_FOR_A_LARGEST_MISS = 20_000


class Study:
    """Raises InputError for whatever cannot be designed, before any long work.

    With `drawn`, it is that network which is to be shrunk. Nothing here but `test` looks at a test row.
    """

    def __init__(
        self, task: Task | Dataset, settings: Settings, options: DesignOptions, drawn: Project | None = None
    ) -> None:
        self.settings, self.options, self.drawn = validated(settings), options, drawn
        self.ready = prepare_project(self._first_project(task), task)
        self.prepared = prepared = self.ready.prepared
        self.is_table = isinstance(task, TableTask | Dataset)
        self.formula = task if isinstance(task, FormulaTask) and not (task.noise or task.samples) else None
        network = self.ready.project.network
        self.loss = loss_on(
            tuple(neuron.function for neuron in network.outputs), prepared.split.classifies, settings.loss
        )
        self._require_possible(network)
        self._rng = rng = np.random.default_rng([settings.seed, 3])

        kept = self._tame_rows()
        self.wild_rows, self.training_rows = len(prepared.train.features) - len(kept), kept
        """How many training rows have no part, for a wild cell; and the others."""
        most = min(ROWS_IN_TEN_SECONDS, TARGETS_IN_TEN_SECONDS / len(network.outputs))
        most = max(most * (options.seconds / 10) ** 0.5, min(most, ROWS_IN_NO_TIME))
        self._studied = rng.permutation(kept)[: int(most)]
        features, targets = prepared.train.features[self._studied], prepared.train.targets[self._studied]

        self.ports, self.coder = network, prepared.coder
        """The inputs on offer and the outputs; for Shrink, the whole drawing."""
        if self.is_table and not drawn:
            self._offer_logarithms(features, targets)
        self.conditioning = self._condition(self._encoded(features, targets))
        self.rows = self.examples(features, targets)
        """The training rows, or a random part of very many."""
        twins = Units.of_equal_rows(np.hstack([features, targets]))
        self.units = units_of(prepared.data, np.flatnonzero(prepared.holdout.train)[self._studied]) or twins
        """What each of `rows` is held out with."""
        self.is_exact = bool(self.formula or options.max_error or twins.count < FEWEST_TO_VALIDATE)
        self.is_exact |= self._is_drawn_exactly()
        """The targets themselves are to be matched, and no committee is asked."""
        activations = options.activations or (FOR_FORMULAS if self.formula else FOR_ROWS)
        self.style = Style(tuple(activations), options.max_depth)

    @property
    def has_more_rows(self) -> bool:
        return len(self._studied) < len(self.training_rows) and not self.formula

    @property
    def training_places(self) -> np.ndarray:
        """Of `all_rows` in the dataset."""
        return np.flatnonzero(self.prepared.holdout.train)[self.training_rows]

    @cached_property
    def error_units(self) -> np.ndarray:
        """For each output: what an error of 1 here is in the user's units."""
        return np.ones(len(self.miss_units)) if self.loss.is_cross_entropy else self.miss_units**2

    @cached_property
    def miss_units(self) -> np.ndarray:
        return np.abs(self.coder.output_scales) * self.conditioning.output_spread

    @cached_property
    def start(self) -> SparseNetwork | None:
        """The drawn network, for Shrink."""
        if not self.drawn:
            return None
        parameters = self.conditioning.to_inner(np.array(self.ports.parameters, float))
        return SparseNetwork.of_graph(flatten(self.ports), parameters)

    @cached_property
    def plain_inputs(self) -> np.ndarray:
        """Those that a straight line may use: all but the logarithms."""
        return np.arange(len(self.ready.project.network.inputs))

    @cached_property
    def lessons(self) -> tuple[Examples, Examples]:
        """What small networks are fitted to, and checked on. A committee replaces their targets."""
        rows, features = self.rows, self.prepared.train.features[self._studied]
        if self.formula:
            ranges = np.array(self.prepared.feature_ranges)
            count = min(POINTS_FOR_A_VARIABLE * len(ranges), MOST_POINTS)
            points = np.vstack([features, made_up.in_domain(ranges, count, self._rng)])
            return self.on_formula(points), self.on_formula(self.checked_points)
        if self.is_exact:
            return rows, rows
        count = min(
            MADE_UP_FOR_A_ROW * len(rows), MOST_MADE_UP, TARGETS_IN_TEN_SECONDS // 2 // rows.targets.shape[1]
        )
        categorical = np.array([bool(column.categories) for column in self.coder.encoding.features])
        points = made_up.between_neighbours(features, categorical, rows.inputs, 2 * count, self._rng)
        made = self.examples(points, np.zeros((len(points), self.prepared.train.targets.shape[1])))
        fitted = Examples(
            np.asfortranarray(np.vstack([rows.inputs, made.inputs[:count]])),
            np.vstack([rows.targets, made.targets[:count]]),
            self.loss,
        )
        return fitted, made.take(slice(count, count + MOST_CHECKED))

    @cached_property
    def checked_points(self) -> np.ndarray:
        """Of a formula."""
        count = POINTS_FOR_A_LARGEST_MISS if self.options.max_error else 2 * MOST_CHECKED
        return made_up.in_domain(np.array(self.prepared.feature_ranges), count, self._rng)

    @cached_property
    def all_rows(self) -> Examples:
        train = self.prepared.train
        return self.examples(train.features[self.training_rows], train.targets[self.training_rows])

    @cached_property
    def test(self) -> Samples:
        """As the neurons of `ports` see them."""
        return self._encoded(self.prepared.test.features, self.prepared.test.targets)

    def examples(self, features: np.ndarray, targets: np.ndarray) -> Examples:
        """Of rows in the user's units, less any at which a formula is undefined."""
        samples = self.conditioning.apply(self._encoded(features, targets))
        defined = (np.abs(samples.inputs) <= MAX_MAGNITUDE).all(axis=1)
        defined &= (np.abs(samples.targets) <= MAX_MAGNITUDE).all(axis=1)
        samples = samples if defined.all() else samples.take(defined)
        return Examples(np.asfortranarray(samples.inputs), samples.targets, self.loss)

    def on_formula(self, points: np.ndarray) -> Examples:
        """Raises InputError where it is undefined."""
        assert self.formula
        variables = dict(zip(self.prepared.feature_names, points.T, strict=True))
        formulas = targets_of(self.formula, self.ports)
        examples = self.examples(points, np.column_stack([each.evaluate(variables) for each in formulas]))
        if len(examples) < len(points):
            message = tr("{formula} is undefined somewhere in its domain. Change the formula or the domain.")
            raise InputError(message.format(formula=self.formula.target[:80]))
        return examples

    def _first_project(self, task: Task | Dataset) -> Project:
        if not self.drawn:
            kept = Settings(seed=self.settings.seed, test_fraction=self.settings.test_fraction)
            return Project(ports_for(task), settings=replace(kept, loss=self.settings.loss))
        network = self.drawn.network
        if not flatten(network).has_gradient:
            raise InputError(tr("A step neuron has no gradient, so its network cannot be shrunk."))
        if not network.has_weights or self.drawn.is_fresh:
            raise InputError(tr("Shrink starts from trained weights. Train the network first."))
        if network.parameter_count > MAX_SHRUNK_PARAMETERS:
            message = tr("Shrink takes at most {limit:,} parameters, not {count:,}.")
            raise InputError(message.format(limit=MAX_SHRUNK_PARAMETERS, count=network.parameter_count))
        return replace(self.drawn, settings=self.settings)

    def _require_possible(self, network: Network) -> None:
        if len(network.inputs) > MAX_INPUTS or len(network.outputs) > MAX_OUTPUTS:
            message = tr(
                "A design takes at most {inputs:,} inputs and {outputs:,} outputs. Choose fewer columns."
            )
            raise InputError(message.format(inputs=MAX_INPUTS, outputs=MAX_OUTPUTS))
        if self.options.max_error and self.loss.classifies:
            raise InputError(tr("A largest miss is for numbers, and this task has classes."))
        if self.options.max_parameters is not None and self.options.max_parameters < 2 * len(network.outputs):
            message = tr("The smallest network for this task has {count} parameters. Allow at least that.")
            raise InputError(message.format(count=2 * len(network.outputs)))

    def _is_drawn_exactly(self) -> bool:
        """No committee would know the rows better than a drawing that all but matches many of them."""
        if not self.start or self.loss.classifies or self.start.size > self.rows.count / 2:
            return False
        spread = self.rows.targets.var(axis=0).sum() * self.loss.factor
        return bool(self.rows.excess(self.start).sum() < ALL_BUT_EXACT * spread)

    def _tame_rows(self) -> np.ndarray:
        train = self.prepared.train
        if not self.is_table or self.options.max_error:
            return np.arange(len(train.features))
        return np.flatnonzero(~(wild_rows(train.features) | wild_rows(train.targets)))

    def _offer_logarithms(self, features: np.ndarray, targets: np.ndarray) -> None:
        columns, plain = self.prepared.data.encoding, self.ports
        if not (extra := logarithms(plain, columns, features)):
            return
        self.ports, encoding = Network((*plain.inputs, *extra, *plain.outputs)), self.coder.encoding
        if self.prepared.data.scaled:
            only = Network((*extra, *plain.outputs))
            learnt = scaling.learnt(only, PortCoder(only, columns), features, targets)
            encoding = replace(encoding, inputs=encoding.inputs + learnt.inputs)
        self.coder = PortCoder(self.ports, encoding)

    def _encoded(self, features: np.ndarray, targets: np.ndarray) -> Samples:
        with np.errstate(all="ignore"):
            return Samples(self.coder.encode(features), self.coder.encode_targets(targets))

    def _condition(self, samples: Samples) -> Conditioning:
        inputs, outputs = len(self.ports.inputs), len(self.ports.outputs)
        shape = (
            self.ports
            if self.drawn
            else from_edges(inputs, (), outputs, [(0, inputs + k) for k in range(outputs)])
        )
        conditioning = Conditioning(flatten(shape), samples, self.loss.classifies)
        if self.prepared.data.scaled and (not self.drawn or self.coder.encoding.is_scaled):
            conditioning.turn_off()  # Standardising a rare category's input would free it from the prior.
        return conditioning
