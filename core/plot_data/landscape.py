"""The training error as a function of the weights: its height over a plane, and its slope by layer.

BLAS keeps to one thread here: its idle ones spin, and would take the cores from a run.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from neurodraw.core.engine.arrays import Arrays
from neurodraw.core.engine.blas_threads import one_blas_thread
from neurodraw.core.engine.graph import Graph, with_outputs
from neurodraw.core.engine.layers import LayeredNetwork, Pass
from neurodraw.core.engine.losses import LossName, loss_for
from neurodraw.core.tasks.split import Split

WORK_IN_A_SURFACE = 2e8
"""Multiplications. Past this, a surface gets fewer rows and then a coarser grid."""
WORK_IN_A_GRADIENT = 2e7
FINEST_GRID, COARSEST_GRID = 80, 20
FEWEST_ROWS = 100
MOST_WORK_A_ROW = 20_000
VALUES_AT_ONCE = 200_000
LEAST_REACH = 5.0
POINTS_OF_A_PATH = 40

Extent = tuple[tuple[float, float], tuple[float, float]]


def reach_for(values: np.ndarray) -> float:
    """A round number beyond all these weights, for an axis or a slider that seldom has to change."""
    needed = max(LEAST_REACH, 1.05 * float(np.abs(values).max()))
    unit = 10.0 ** math.floor(math.log10(needed))
    return next(unit * step for step in (1, 1.5, 2, 3, 5, 7, 10, 15) if unit * step >= needed)


@dataclass(frozen=True, eq=False)
class Plane:
    """The weights `origin + x·directions[0] + y·directions[1]`."""

    origin: np.ndarray
    directions: np.ndarray
    """[2, parameter], of length 1 and at right angles."""
    extent: Extent

    @classmethod
    def of_two(
        cls, weights: np.ndarray, places: tuple[int, int], paths: Sequence[np.ndarray] = ()
    ) -> "Plane":
        """These two parameters vary, and the others stay as in `weights`."""
        directions = np.zeros((2, len(weights)))
        directions[(0, 1), places] = 1
        x, y = map(reach_for, np.vstack([weights, *paths])[:, places].T)
        return cls(weights - weights[list(places)] @ directions, directions, ((-x, x), (-y, y)))

    @classmethod
    @one_blas_thread
    def of_paths(cls, weights: np.ndarray, free: np.ndarray, paths: Sequence[np.ndarray]) -> "Plane":
        """Of all planes through `weights`, the closest to these paths, each given as [point, parameter]."""
        some = [path[np.linspace(0, len(path) - 1, POINTS_OF_A_PATH).round().astype(int)] for path in paths]
        offsets = np.vstack(some) - weights
        directions = np.zeros((2, len(weights)))
        directions[:, free] = np.linalg.svd(offsets[:, free], full_matrices=False)[2][:2]
        # Either sign would do, and the picture should not flip as a path grows: it starts at the lower left.
        directions *= np.where(directions @ offsets[0] > 0, -1, 1)[:, None]
        points = (np.vstack([weights, *paths]) - weights) @ directions.T
        middle, size = (points.max(axis=0) + points.min(axis=0)) / 2, np.ptp(points, axis=0)
        half = 0.7 * np.maximum(size, size.max() / 2 or 1)
        (left, bottom), (right, top) = (middle - half).tolist(), (middle + half).tolist()
        return cls(weights, directions, ((left, right), (bottom, top)))

    def places_of(self, weights: np.ndarray) -> np.ndarray:
        """The nearest points of the plane, as [..., (x, y)]."""
        return np.asarray(np.einsum("...p,dp->...d", weights - self.origin, self.directions))

    def weights_at(self, places: np.ndarray | tuple[float, float]) -> np.ndarray:
        return self.origin + np.asarray(places) @ self.directions

    def grid(self, side: int) -> np.ndarray:
        """[y, x, (x, y)]: the centres of equal cells."""
        unit = (np.arange(side) + 0.5) / side
        return np.dstack(np.meshgrid(*(low + (high - low) * unit for low, high in self.extent)))


@dataclass(frozen=True, eq=False)
class Surface:
    plane: Plane
    errors: np.ndarray
    """[y, x] over the plane's grid; infinite where the arithmetic overflows."""
    from_all_rows: bool

    def error_at(self, x: float, y: float) -> float:
        """In the nearest cell."""
        column, row = (
            int(np.clip((value - low) / (high - low) * len(self.errors), 0, len(self.errors) - 1))
            for value, (low, high) in zip((x, y), self.plane.extent, strict=True)
        )
        return float(self.errors[row, column])

    def heights(self, side: int) -> np.ndarray:
        """[y, x] on a finer grid, from 0 to 1, rising with the error. Half of a height is the share of the
        plane that lies lower, since on a plain scale alone one steep wall would flatten every valley."""
        from scipy.ndimage import zoom

        errors = self.errors.clip(1e-100, 1e100)
        levels, counts = np.unique(errors, return_counts=True)
        shares = (counts.cumsum() - counts / 2) / errors.size
        plain = (levels - levels[0]) / (np.quantile(errors, 0.98) - levels[0] + 1e-9 * levels[0])
        fine = zoom(errors, side / len(errors), order=1, mode="nearest", grid_mode=True)
        return np.interp(fine, levels, (shares + np.minimum(plain, 1)) / 2)


def has_a_surface(graph: Graph | None) -> bool:
    return graph is not None and int(graph.trainable.sum()) >= 2 and graph.forward_work <= MOST_WORK_A_ROW


def is_deep(graph: Graph | None) -> bool:
    """Whether gradients by layer have anything to tell: it takes two hidden layers."""
    return graph is not None and len(graph.layer_starts) > 4 and graph.has_gradient


class Landscape:
    """The error is the one that training shows, without penalties. Nothing here waits for a compiler."""

    def __init__(self, graph: Graph, split: Split, loss: LossName | None = None) -> None:
        self._graph, self._samples, self._arrays = graph, split.train, Arrays("float64")
        self._loss = loss_for(graph, split.classifies, loss)
        self._network = LayeredNetwork(with_outputs(graph, self._loss.activations), self._arrays)
        self._units = 1.0 if self._loss.is_cross_entropy else np.square(split.output_scale)[:, None]

    @np.errstate(all="ignore")
    @one_blas_thread
    def surface(self, plane: Plane) -> Surface:
        work = self._graph.forward_work
        rows = self._rows(WORK_IN_A_SURFACE / FINEST_GRID**2)
        side = int(np.clip(math.sqrt(WORK_IN_A_SURFACE / (len(rows) * work)), COARSEST_GRID, FINEST_GRID))
        places = plane.grid(side).reshape(-1, 2)
        size = max(len(rows) * self._graph.neuron_count, self._graph.parameter_count)
        errors = [
            self._pass(plane.weights_at(part), rows, self._units)[1].sum(axis=(1, 2))
            for part in np.array_split(places, min(len(places), 1 + len(places) * size // VALUES_AT_ONCE))
        ]
        grid = np.fmin(np.concatenate(errors), np.inf).reshape(side, side)
        return Surface(plane, grid, len(rows) == len(self._samples))

    @np.errstate(all="ignore")
    @one_blas_thread
    def gradient_sizes(self, weights: np.ndarray) -> np.ndarray:
        """For each layer after the inputs, the root mean square of ∂E/∂w over the weights into it.
        E is the error that the neurons see, so for a table it is in scaled units."""
        graph, gradient = self._graph, np.zeros((1, len(weights)))
        done, _, slopes = self._pass(weights[None], self._rows(WORK_IN_A_GRADIENT), 1.0)
        self._network.add_gradient(done, slopes, gradient)
        layers = np.searchsorted(graph.layer_starts, graph.targets, "right") - 2
        return np.sqrt(np.bincount(layers, gradient[0, : graph.synapse_count] ** 2) / np.bincount(layers))

    def _rows(self, work: float) -> np.ndarray:
        count, most = len(self._samples), max(FEWEST_ROWS, int(work / self._graph.forward_work))
        return np.arange(count) if count <= most else np.random.default_rng(0).choice(count, most, False)

    def _pass(
        self, weights: np.ndarray, rows: np.ndarray, units: np.ndarray | float
    ) -> tuple[Pass, np.ndarray, np.ndarray]:
        done = self._network.forward(weights, self._samples.inputs[rows])
        targets, shares = self._samples.targets[rows].T[None], units * self._loss.factor / len(rows)
        return done, *self._loss.terms(self._arrays.m, done.values[-1], targets, shares)
