"""A formula task: its variables, and samples that cover its domain to the edges."""

import itertools
import math

import numpy as np

from neurodraw.core.messages import InputError, tr
from neurodraw.core.network.model import Network
from neurodraw.core.tasks.dataset import Dataset
from neurodraw.core.tasks.expression import MAX_LENGTH, Expression, natural_order, parse
from neurodraw.core.tasks.model import MAX_SAMPLES, Column, Encoding, FormulaTask
from neurodraw.core.tasks.tokens import plain_name

SAMPLES_FOR_ONE_VARIABLE = 256
SAMPLES_FOR_MORE = 1024
MAX_VALUES = 50_000_000
# Its square still fits float64 with room for sums.
MAX_MAGNITUDE = 1e100


def targets_of(task: FormulaTask, network: Network | None = None) -> list[Expression]:
    """Formulas that are named after the network's outputs are put in the order of those."""
    if len(task.target) > MAX_LENGTH:
        raise InputError(tr("A formula may have at most {limit:,} characters.").format(limit=MAX_LENGTH))
    targets = [parse(part) for part in task.target.strip().rstrip(";").split(";")]
    named = {plain_name(target.name or ""): target for target in targets}
    own = [plain_name(neuron.name) for neuron in network.outputs] if network else []
    return (
        [named[name] for name in own]
        if len(own) == len(targets) and sorted(named) == sorted(own)
        else targets
    )


def formula_columns(task: FormulaTask, network: Network | None) -> Encoding:
    """Variables go to the inputs of the same name if there are such, and otherwise in their order."""
    targets = targets_of(task, network)
    variables = sorted({name for target in targets for name in target.variables}, key=natural_order)
    own = [plain_name(neuron.name) for neuron in network.inputs if not neuron.formula] if network else []
    if own and set(variables) <= set(own) and len(set(own)) == len(own):
        variables = own
    letter = next((letter for letter in "yzf" if letter not in variables), "out")
    names = [
        target.name or (letter if len(targets) == 1 else f"{letter}{index + 1}")
        for index, target in enumerate(targets)
    ]
    return Encoding(tuple(map(Column, variables or ["x"])), tuple(map(Column, names)))


def formula_dataset(task: FormulaTask, network: Network | None, seed: int) -> Dataset:
    columns = formula_columns(task, network)
    names = [column.name for column in columns.features]
    ranges = _ranges(task, names)
    count = task.samples
    if count is None:
        count = SAMPLES_FOR_ONE_VARIABLE if len(names) == 1 else SAMPLES_FOR_MORE
    limit = min(MAX_SAMPLES, MAX_VALUES // (len(names) + len(columns.targets)))
    if not 2 <= count <= limit:
        raise InputError(tr("The number of samples must be from 2 to {limit:,}.").format(limit=limit))
    unit, corners = _unit_samples(count, len(names))
    low, high = np.array(ranges).T
    points = low * (1 - unit) + high * unit  # Exact at both ends.
    values = np.column_stack(
        [_defined_values(each, names, points, low, high) for each in targets_of(task, network)]
    )
    if not 0 <= task.noise <= MAX_MAGNITUDE:
        raise InputError(tr("Noise must be a finite number, 0 or more."))
    if task.noise:
        values += np.random.default_rng([seed, 1]).normal(0, task.noise, values.shape)
    return Dataset(
        columns.features, columns.targets, points, values, task.noise > 0, ranges=ranges, always_train=corners
    )


def _ranges(task: FormulaTask, names: list[str]) -> tuple[tuple[float, float], ...]:
    ranges = tuple(task.domain) * len(names) if len(task.domain) == 1 else tuple(task.domain)
    if len(ranges) != len(names):
        message = tr("The domain needs one range, or one for each of the variables {names}.")
        raise InputError(message.format(names=", ".join(names)))
    for low, high in ranges:
        if not -MAX_MAGNITUDE <= low < high <= MAX_MAGNITUDE:
            message = tr(
                "The domain must run from a smaller finite number to a larger, not {low:g} to {high:g}."
            )
            raise InputError(message.format(low=low, high=high))
    return ranges


def _unit_samples(count: int, dimensions: int) -> tuple[np.ndarray, int]:
    """Points in the unit cube, its corners first, and how many those are."""
    if dimensions == 1:
        return np.roll(np.linspace(0, 1, count), 1)[:, None], 2
    fits = dimensions < math.log2(count)
    corners = np.array(list(itertools.product((0.0, 1.0), repeat=dimensions)) if fits else [])
    # Stretched and clipped, so that the faces get points of their own.
    margin = 0.06 / dimensions
    inner = np.clip(_evenly_spread(count - len(corners), dimensions) * (1 + 2 * margin) - margin, 0, 1)
    return np.vstack([corners.reshape(-1, dimensions), inner]), len(corners)


def _evenly_spread(count: int, dimensions: int) -> np.ndarray:
    """A Kronecker sequence on the generalised golden ratio: no clumps and no holes at any length."""
    ratio = 2.0
    for _ in range(40):
        ratio = (1 + ratio) ** (1 / (dimensions + 1))
    return (0.5 + np.arange(count)[:, None] * ratio ** -np.arange(1.0, dimensions + 1)) % 1


def _defined_values(
    target: Expression, names: list[str], points: np.ndarray, low: np.ndarray, high: np.ndarray
) -> np.ndarray:
    def at(where: np.ndarray) -> np.ndarray:
        return target.evaluate(dict(zip(names, where.T, strict=True)))

    def refusal(message: str, point: np.ndarray) -> InputError:
        rounded = np.where(np.abs(point) < 1e-9 * (high - low), 0, point)
        place = ", ".join(f"{name} = {value:.6g}" for name, value in zip(names, rounded, strict=True))
        return InputError(message.format(formula=target.text[:80], place=place))

    values = at(points)
    sizes = np.abs(values)
    if not (sizes <= MAX_MAGNITUDE).all():
        message = tr("{formula} is undefined or too large at {place}. Change the formula or the domain.")
        raise refusal(message, points[np.argmin(sizes <= MAX_MAGNITUDE)])

    # A pole may lie between the samples: close in on the largest value and see whether it keeps growing.
    peak, reach = points[np.argmax(sizes)], 2 * (high - low) / len(points) ** (1 / len(names))
    offsets = 2 * _evenly_spread(128, len(names)) - 1
    heights = []
    for _ in range(14):
        nearby = np.clip(peak + reach * offsets, low, high)
        nearby_sizes = np.nan_to_num(np.abs(at(nearby)))
        peak, reach = nearby[np.argmax(nearby_sizes)], reach / 4
        heights.append(nearby_sizes.max())
    if heights[-1] > min(1000 * heights[3], MAX_MAGNITUDE):
        raise refusal(
            tr("{formula} grows without bound near {place}. Change the formula or the domain."), peak
        )
    return values
