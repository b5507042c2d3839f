"""A network's largest miss: on the rows of a table, or on the whole domain of a formula."""

import numpy as np

from neurodraw.core.search.design.examples import Examples
from neurodraw.core.search.design.sparse import SparseNetwork
from neurodraw.core.search.design.study import Study

PEAKS, TRIES, ZOOMS = 48, 24, 14


def largest_miss(study: Study, network: SparseNetwork, checked: Examples) -> float:
    """In the user's units. A formula's is hunted between the points too, once it seems to keep the limit."""

    def misses(examples: Examples) -> np.ndarray:
        found = np.abs(examples.answers(network) - examples.targets) * study.miss_units
        return np.nan_to_num(found, nan=np.inf).max(axis=1)

    largest = float(misses(checked).max())
    if not study.formula or largest >= (study.options.max_error or 0):
        return largest
    points, (low, high) = study.checked_points, np.array(study.prepared.feature_ranges).T
    rng = np.random.default_rng(0)
    # Fits are worst on the faces and edges, where few points fall by themselves.
    on_faces = np.where(rng.random(points.shape) < 0.5, np.where(2 * points < low + high, low, high), points)
    points = np.vstack([points, on_faces[: len(points) // 2 * (len(low) > 1)]])
    heights = misses(study.on_formula(points))
    # The worst point of each part, so that the peaks are not all on one hill.
    parts = np.array_split(np.argsort(points[:, 0]), PEAKS)
    peaks = points[[part[heights[part].argmax()] for part in parts]]
    reach = 2 * (high - low) / len(points) ** (1 / len(low))
    for zoom in range(ZOOMS):
        steps = rng.uniform(-1, 1, (PEAKS, TRIES, len(low))) * reach * 0.6**zoom
        steps[:, 0] = 0
        near = np.clip(peaks[:, None] + steps, low, high)
        heights = misses(study.on_formula(near.reshape(-1, len(low)))).reshape(PEAKS, TRIES)
        peaks, largest = near[np.arange(PEAKS), heights.argmax(axis=1)], max(largest, float(heights.max()))
    return largest
