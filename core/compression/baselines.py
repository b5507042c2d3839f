"""What a model is held against: each patch's mean colour, JPEG at the same size, and the paper's tables."""

import io
from bisect import bisect_right

import numpy as np
from PIL import Image

from neurodraw.core.compression.codec import code_bytes
from neurodraw.core.compression.measures import Measures
from neurodraw.core.compression.patches import cut, join

FRACTIONS = (1 / 8, 1 / 4, 1 / 2, 1.0)
"""The shares of the training time at which the paper reports."""
JPEG_QUALITIES = range(1, 101)
JPEG_MAX_SIDE = 65_500

# V. V. Matskevich, "The annealing method in the problem of training neural networks", tables 1 and 2.
_PAPER = {
    ("CIFAR-10", 4, 24): {
        "anneal-classic": (
            (1160, 17.7, 17.9, 0.524),
            (791, 19.3, 19.5, 0.628),
            (653, 20.1, 20.3, 0.675),
            (585, 20.6, 20.8, 0.7),
        ),
        "cd": (
            (4963, 11.5, 11.8, 0.179),
            (2195, 14.8, 14.9, 0.311),
            (2195, 14.8, 14.9, 0.311),
            (2194, 14.8, 14.9, 0.312),
        ),
    },
    ("STL-10", 4, 12): {
        "anneal-classic": (
            (1517, 16.5, 16.7, 0.342),
            (934, 18.6, 18.8, 0.439),
            (796, 19.2, 19.4, 0.483),
            (733, 19.6, 19.8, 0.51),
        ),
        "cd": (
            (7107, 9.96, 10.1, 0.148),
            (2956, 13.6, 13.7, 0.25),
            (1727, 15.9, 16, 0.308),
            (1727, 15.9, 16, 0.308),
        ),
    },
}


def paper_figures(layout: str | None, patch: int, bits: int) -> dict[str, tuple[Measures, ...]]:
    """By method, at each of FRACTIONS; empty unless this is one of the paper's two experiments."""
    table = _PAPER.get((layout or "", patch, bits), {})
    return {method: tuple(Measures(*row) for row in rows) for method, rows in table.items()}


def mean_colours(images: np.ndarray, patch: int) -> np.ndarray:
    """24 bits a patch, whatever the model has."""
    patches = cut(images, patch)
    means = patches.reshape(*patches.shape[:3], -1, 3).mean(axis=3).round().astype(np.uint8)
    return join(np.tile(means, patch * patch), patch, *images.shape[1:3])


def jpeg_of_same_size(images: np.ndarray, patch: int, bits: int) -> np.ndarray | None:
    """A batch as one mosaic, to share the header, at the best quality that takes no more bytes than codes.

    None if JPEG cannot be that small.
    """
    count, height, width, _ = images.shape
    if max(count * height, width) > JPEG_MAX_SIDE:
        return None
    mosaic = Image.fromarray(images.reshape(count * height, width, 3))

    def save(quality: int) -> io.BytesIO:
        file = io.BytesIO()
        mosaic.save(file, "JPEG", quality=quality, optimize=True)
        return file

    budget = count * code_bytes(height, width, patch, bits)
    fitting = bisect_right(JPEG_QUALITIES, budget, key=lambda quality: save(quality).tell())
    if not fitting:
        return None
    return np.asarray(Image.open(save(JPEG_QUALITIES[fitting - 1]))).reshape(images.shape)
