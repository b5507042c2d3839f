"""Ready-made sets of points in the plane, and painted ones. The neurons see them unscaled."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from neurodraw.core.messages import InputError, tr, tr_later
from neurodraw.core.tasks.dataset import Dataset
from neurodraw.core.tasks.model import MAX_SAMPLES, Column, Encoding, PaintedTask, PointsTask

# Without noise, every set but the logic gates lies within ±EXTENT.
EXTENT = 3.0
FEATURES = (Column("x"), Column("y"))
SQUARE = ((-EXTENT, EXTENT), (-EXTENT, EXTENT))

Points = tuple[np.ndarray, np.ndarray]
Maker = Callable[[int, np.random.Generator], Points]


@dataclass(frozen=True)
class PointSet:
    title: str
    """Pass it through `tr`."""
    make: Maker
    classes: int = 2
    """0 for a surface to fit."""
    fixed: bool = False
    """A truth table: size and noise do not apply."""


def _polar(radius: np.ndarray | float, angle: np.ndarray) -> np.ndarray:
    return np.column_stack([radius * np.sin(angle), radius * np.cos(angle)])


def _xor(count: int, rng: np.random.Generator) -> Points:
    signs = np.array([[1, 1], [1, -1], [-1, -1], [-1, 1]])[np.arange(count) % 4]
    return signs * rng.uniform(0.15, 2.65, (count, 2)), signs[:, 0] != signs[:, 1]


def _circle(count: int, rng: np.random.Generator) -> Points:
    inside = np.arange(count) % 2
    radius = np.where(inside, rng.uniform(0, 1.25, count), rng.uniform(1.75, 2.5, count))
    return _polar(radius, rng.uniform(0, 2 * np.pi, count)), inside


def _blobs(classes: int, count: int, rng: np.random.Generator) -> Points:
    labels = np.arange(count) % classes
    centres = _polar(1.5, np.pi * (1.25 + 2 * labels / classes))
    return centres + rng.normal(0, 0.36, (count, 2)), labels


def _spirals(count: int, rng: np.random.Generator) -> Points:
    """Two arms of a turn and three quarters each."""
    arm, along = np.arange(count) % 2, (np.arange(count) // 2 + 1) / (count / 2)
    return _polar(2.5 * along, 3.5 * np.pi * along + np.pi * (1 - arm)), arm


def _moons(count: int, rng: np.random.Generator) -> Points:
    upper = np.arange(count) % 2
    arc = _polar(1.6, rng.uniform(-np.pi / 2, np.pi / 2, count)) - (0.8, 0.4)
    return arc * (2 * upper - 1)[:, None] + rng.normal(0, 0.1, (count, 2)), upper


def _gate(truth: str, count: int, rng: np.random.Generator) -> Points:
    return np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([int(bit) for bit in truth])


def _plane(count: int, rng: np.random.Generator) -> Points:
    points = rng.uniform(-EXTENT, EXTENT, (count, 2))
    return points, points.sum(axis=1) / (2 * EXTENT)


def _bumps(count: int, rng: np.random.Generator) -> Points:
    points = rng.uniform(-EXTENT, EXTENT, (count, 2))
    heights = np.zeros(count)
    for index, centre in enumerate([(-2, 1.25), (0, 1.25), (2, 1.25), (-2, -1.25), (0, -1.25), (2, -1.25)]):
        heights += (-1) ** index * np.exp(-1.5 * ((points - centre) ** 2).sum(axis=1))
    return points, heights


POINT_SETS = {
    "xor": PointSet(tr_later("XOR quadrants"), _xor),
    "circle": PointSet(tr_later("Circle"), _circle),
    "gaussians": PointSet(tr_later("Two Gaussians"), partial(_blobs, 2)),
    "spirals": PointSet(tr_later("Spirals"), _spirals),
    "moons": PointSet(tr_later("Moons"), _moons),
    "blobs": PointSet(tr_later("Three blobs"), partial(_blobs, 3), classes=3),
    "and-gate": PointSet(tr_later("AND gate"), partial(_gate, "0001"), fixed=True),
    "or-gate": PointSet(tr_later("OR gate"), partial(_gate, "0111"), fixed=True),
    "nand-gate": PointSet(tr_later("NAND gate"), partial(_gate, "1110"), fixed=True),
    "xor-gate": PointSet(tr_later("XOR gate"), partial(_gate, "0110"), fixed=True),
    "plane": PointSet(tr_later("Plane"), _plane, classes=0),
    "bumps": PointSet(tr_later("Bumps"), _bumps, classes=0),
}


def point_set(name: str) -> PointSet:
    if name.casefold() not in POINT_SETS:
        message = tr("There is no point set “{name}”. There are: {known}.")
        raise InputError(message.format(name=name, known=", ".join(POINT_SETS)))
    return POINT_SETS[name.casefold()]


def points_columns(task: PointsTask | PaintedTask, outputs: int = 1) -> Encoding:
    if isinstance(task, PointsTask):
        classes = point_set(task.name).classes
    else:
        # An output may wait for a colour that is yet to be painted.
        classes = max(2, outputs, *(label + 1 for _, _, label in task.points))
    target = Column("class", tuple(map(str, range(classes)))) if classes else Column("z")
    return Encoding(FEATURES, (target,))


def points_dataset(task: PointsTask, seed: int) -> Dataset:
    chosen = point_set(task.name)
    if not 2 <= task.count <= MAX_SAMPLES:
        raise InputError(tr("The number of samples must be from 2 to {limit:,}.").format(limit=MAX_SAMPLES))
    if not 0 <= task.noise <= 1:
        raise InputError(tr("Noise must be from 0 to 1."))
    rng = np.random.default_rng([seed, 1])
    points, answers = (np.array(part, np.float64) for part in chosen.make(task.count, rng))
    noisy = task.noise > 0 and not chosen.fixed
    if noisy and chosen.classes:
        points += rng.normal(0, task.noise, points.shape)
    elif noisy:
        answers += rng.normal(0, task.noise / 2, answers.shape)
    ranges = ((-0.5, 1.5), (-0.5, 1.5)) if chosen.fixed else SQUARE
    return Dataset(FEATURES, points_columns(task).targets, points, answers[:, None], noisy, ranges=ranges)


def painted_dataset(task: PaintedTask, outputs: int) -> Dataset:
    if not task.points:
        raise InputError(tr("There are no points yet. Paint some."))
    rows = np.array(task.points, np.float64)
    return Dataset(FEATURES, points_columns(task, outputs).targets, rows[:, :2], rows[:, 2:], ranges=SQUARE)
