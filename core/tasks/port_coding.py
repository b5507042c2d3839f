"""An encoding bound to a network: raw features to the inputs' values, and the outputs' values to answers."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from neurodraw.core.messages import InputError, listed, tr, tr_later
from neurodraw.core.network.class_scores import class_targets, logits, softmax
from neurodraw.core.network.model import Network, Neuron
from neurodraw.core.tasks.expression import Expression, parse
from neurodraw.core.tasks.model import Column, Encoding, Scaling
from neurodraw.core.tasks.tokens import plain_name

ROWS_AT_ONCE = 2000
PORTS_CHANGED = tr_later(
    "The inputs or outputs have changed since the network was trained. Reset the weights and train it again."
)


@dataclass(frozen=True)
class Copied:
    """An input that holds a feature."""

    feature: int


@dataclass(frozen=True)
class OneHot:
    """An input that is 1 where a feature has this category, and 0 elsewhere."""

    feature: int
    category: int


@dataclass(frozen=True)
class Computed:
    """An input that is a formula of the features."""

    expression: Expression
    features: dict[str, int]
    """The feature that each variable stands for."""


Source = Copied | OneHot | Computed


def values_of(source: Source, features: np.ndarray) -> np.ndarray:
    """What one input holds in each row, before scaling."""
    if isinstance(source, Computed):
        values = {name: features[:, feature] for name, feature in source.features.items()}
        return np.broadcast_to(source.expression.evaluate(values), len(features))
    column = features[:, source.feature]
    return column == source.category if isinstance(source, OneHot) else column


def input_names(encoding: Encoding) -> list[str]:
    """One for each input neuron that these features need."""
    names = []
    for column in encoding.features:
        if not column.formulas_only:
            names += [f"{column.name}={value}" for value in column.categories or ()] or [column.name]
    return names


def output_names(encoding: Encoding, outputs: int | None = None) -> list[str]:
    """One for each output neuron. Two classes take one, unless `outputs` says two."""
    if encoding.classes is None or (len(encoding.classes) == 2 and outputs != 2):
        return [column.name for column in encoding.targets]
    return list(encoding.classes)


class PortCoder:
    """Raises InputError if the network's inputs and outputs do not fit the encoding."""

    def __init__(self, network: Network, encoding: Encoding) -> None:
        self.encoding = encoding
        self.sources = _sources(network, encoding)
        """What each input neuron holds before scaling."""
        self.output_activations = tuple(neuron.function for neuron in network.outputs)
        outputs = len(network.outputs)
        needed = output_names(encoding, outputs)
        if len(needed) != outputs:
            message = tr("The task needs this many outputs: {needed} ({names}). The network has {found}.")
            raise InputError(message.format(needed=len(needed), names=listed(needed), found=outputs))
        self.input_offsets, self.input_scales = _as_arrays(encoding.inputs, len(self.sources))
        self.output_offsets, self.output_scales = _as_arrays(encoding.outputs, outputs)

    @cached_property
    def copies(self) -> bool:
        """Whether the inputs are just the features, in order."""
        return self.sources == [Copied(index) for index in range(len(self.encoding.features))]

    def unscaled_inputs(self, features: np.ndarray) -> np.ndarray:
        features = np.asarray(features, np.float64)
        if self.copies:
            return features
        inputs = np.zeros((len(features), len(self.sources)))
        # A stretch of rows at a time, since a column of a large matrix is slow to write.
        for first in range(0, len(features), ROWS_AT_ONCE):
            part, filled = features[first : first + ROWS_AT_ONCE], inputs[first : first + ROWS_AT_ONCE]
            for place in self._numeric:
                filled[:, place] = values_of(self.sources[place], part)
            for feature, places in self._one_hot.items():
                codes = part[:, feature]
                rows = np.flatnonzero((codes >= 0) & (codes < len(places)) & (codes == np.floor(codes)))
                filled[rows, places[codes[rows].astype(int)]] = 1
        return inputs

    def encode(self, features: np.ndarray) -> np.ndarray:
        """[row, feature], with a category as its index, to [row, input neuron]."""
        inputs = self.unscaled_inputs(features)
        if self.copies:
            inputs = np.subtract(inputs, self.input_offsets, order="C")
            inputs /= self.input_scales
            return inputs
        scaled = np.flatnonzero((self.input_offsets != 0) | (self.input_scales != 1))
        for first in range(0, len(inputs), ROWS_AT_ONCE):
            part = inputs[first : first + ROWS_AT_ONCE]
            part[:, scaled] = (part[:, scaled] - self.input_offsets[scaled]) / self.input_scales[scaled]
        return inputs

    @cached_property
    def _numeric(self) -> list[int]:
        return [place for place, source in enumerate(self.sources) if not isinstance(source, OneHot)]

    @cached_property
    def _one_hot(self) -> dict[int, np.ndarray]:
        """For each text feature, the input of each category."""
        places = defaultdict(list)
        for place, source in enumerate(self.sources):
            if isinstance(source, OneHot):
                places[source.feature].append(place)
        return {feature: np.array(each) for feature, each in places.items()}

    def encode_targets(self, targets: np.ndarray) -> np.ndarray:
        outputs = len(self.output_scales)
        if self.encoding.classes is not None:
            shares = targets == np.arange(outputs) if outputs > 1 else targets
            return class_targets(shares, self.output_activations)
        return np.ascontiguousarray((targets - self.output_offsets) / self.output_scales)

    def decode(self, outputs: np.ndarray) -> np.ndarray:
        """[row, output neuron] to the user's units, or to [row, class] probabilities."""
        with np.errstate(all="ignore"):
            return self.finish(self.sums(outputs))

    def sums(self, outputs: np.ndarray) -> np.ndarray:
        """[row, output neuron] with the scaling undone; for classes, as logits."""
        values = outputs * self.output_scales + self.output_offsets if self.encoding.outputs else outputs
        return values if self.encoding.classes is None else logits(values, self.output_activations)

    def finish(self, sums: np.ndarray) -> np.ndarray:
        """What is left of decoding once the scaling is undone."""
        if self.encoding.classes is None and self.encoding.final is None:
            return sums
        if self.encoding.classes is not None and sums.shape[1] == 1:
            sums = np.hstack([np.zeros_like(sums), sums])
        if self.encoding.final == "log_softmax":
            shifted = sums - sums.max(axis=1, keepdims=True)
            return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
        return softmax(sums)


def _as_arrays(scalings: tuple[Scaling, ...], count: int) -> tuple[np.ndarray, np.ndarray]:
    if scalings and len(scalings) != count:
        raise InputError(tr(PORTS_CHANGED))
    scalings = scalings or (Scaling(),) * count
    return np.array([s.offset for s in scalings], float), np.array([s.scale for s in scalings], float)


def _sources(network: Network, encoding: Encoding) -> list[Source]:
    slots: list[Source] = []
    for index, column in enumerate(encoding.features):
        if column.formulas_only:
            continue
        if column.categories is None:
            slots.append(Copied(index))
        else:
            slots += [OneHot(index, category) for category in range(len(column.categories))]
    inputs = network.inputs
    plain = sum(not neuron.formula for neuron in inputs)
    # Beside formulas, a feature need not have an input of its own.
    if plain > len(slots) or plain == len(inputs) < len(slots):
        message = tr("The task needs this many inputs: {needed} ({names}). The network has {found}.")
        raise InputError(message.format(needed=len(slots), names=listed(input_names(encoding)), found=plain))
    remaining = iter(slots)
    known = _variables(encoding.features) if plain < len(inputs) else {}
    return [_computed(neuron, known, encoding) if neuron.formula else next(remaining) for neuron in inputs]


def _variables(features: tuple[Column, ...]) -> dict[str, int]:
    """A feature goes by its name, and by its place: x1, x2, … or x, y, z."""
    known = {f"x{index + 1}": index for index in range(len(features))}
    known |= dict(zip("xyz", range(len(features)), strict=False))
    names = [plain_name(column.name) for column in features]
    known |= {re.sub(r"\W+", "_", name).strip("_"): index for index, name in enumerate(names)}
    known |= {name: index for index, name in enumerate(names)}
    return {name: index for name, index in known.items() if features[index].categories is None}


def _computed(neuron: Neuron, known: dict[str, int], encoding: Encoding) -> Computed:
    try:
        expression = parse(neuron.formula or "", known)
    except InputError as error:
        raise InputError(tr("Input {name}: {reason}").format(name=neuron.name, reason=error)) from error
    for variable in expression.variables:
        if variable not in known:
            message = tr(
                "The formula of input {name} uses “{variable}”, but the numeric features are {known}."
            )
            names = listed([column.name for column in encoding.features if column.categories is None])
            raise InputError(message.format(name=neuron.name, variable=variable, known=names))
    return Computed(expression, {variable: known[variable] for variable in expression.variables})
