"""Random pieces of the training images, drawn afresh so that no set is ever expanded in memory."""

from collections.abc import Sequence

import numpy as np

from neurodraw.core.compression.patches import cut, values_in

MOST_PATCHES_A_SIDE = 12


class Sampler:
    def __init__(self, images: Sequence[np.ndarray], patch: int) -> None:
        self.images, self.patch = images, patch
        self._shapes = np.array([image.shape[:2] for image in images])
        areas = self._shapes.prod(axis=1)
        self._chances = areas / areas.sum()
        # One pixel short of a typical image, so that the grid of patches falls differently each time.
        fitting = (int(np.median(self._shapes.min(axis=1))) - 1) // patch
        self._patches_a_side = min(max(fitting, 2), MOST_PATCHES_A_SIDE)

    def grids(self, patches: int, rng: np.random.Generator) -> np.ndarray:
        """Square crops with about this many patches in all, as [crop, row, column, value]."""
        return self._crops(-(-patches // self._patches_a_side**2), self._patches_a_side, rng)

    def patches(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """Patches drawn one by one, as [patch, value]."""
        return self._crops(count, 1, rng).reshape(count, values_in(self.patch))

    def _crops(self, count: int, patches_a_side: int, rng: np.random.Generator) -> np.ndarray:
        side = patches_a_side * self.patch
        chosen = rng.choice(len(self.images), count, p=self._chances)
        corners = rng.integers(np.maximum(self._shapes[chosen] - side, 0) + 1)
        crops = np.empty((count, side, side, 3), np.uint8)
        for number, (index, (top, left)) in enumerate(zip(chosen.tolist(), corners.tolist(), strict=True)):
            crop = self.images[index][top : top + side, left : left + side]
            if crop.shape != crops.shape[1:]:
                crop = np.pad(crop, [(0, side - size) for size in crop.shape[:2]] + [(0, 0)], "symmetric")
            crops[number] = crop[:, ::-1] if number % 2 else crop
        return cut(crops, self.patch)
