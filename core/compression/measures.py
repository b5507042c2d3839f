"""How close decoded 8-bit pixels are to the original: MSE, PSNR, PSNR-HVS and SSIM."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, islice

import numpy as np

PSNR_OF_EQUALS = 100.0
BATCH_PIXELS = 1 << 18
MOST_ROWS_A_BATCH = 60_000
"""A batch, stacked, is still a legal JPEG."""
STRIP_ROWS = 256
BLOCK = 8
SSIM_WINDOW = 7
SSIM_DARK, SSIM_FLAT = (0.01 * 255) ** 2, (0.03 * 255) ** 2
"""They keep SSIM's two ratios steady in dark and in flat windows."""
# PSNR-HVS (Egiazarian and others, 2006) weighs each frequency by the inverse of JPEG's luminance table.
SENSITIVITY = 25.735088 / np.array(
    [
        [16, 11, 10, 16, 24, 40, 51, 61],
        [12, 12, 14, 19, 26, 58, 60, 55],
        [14, 13, 16, 24, 40, 57, 69, 56],
        [14, 17, 22, 29, 51, 87, 80, 62],
        [18, 22, 37, 56, 68, 109, 103, 77],
        [24, 35, 55, 64, 81, 104, 113, 92],
        [49, 64, 78, 87, 103, 121, 120, 101],
        [72, 92, 95, 98, 112, 100, 103, 99],
    ]
)
LUMA = np.array([65.481, 128.553, 24.966]) / 255
"""BT.601, in the studio range as PSNR-HVS has it."""


@dataclass(frozen=True)
class Measures:
    """Each is the mean over images."""

    mse: float
    psnr: float
    psnr_hvs: float
    ssim: float


def psnr(errors: np.ndarray) -> np.ndarray:
    return 10 * np.log10(255**2 / np.maximum(errors, 255**2 / 10 ** (PSNR_OF_EQUALS / 10)))


def squared_errors(originals: np.ndarray, decoded: np.ndarray) -> np.ndarray:
    """The MSE of each image of a batch."""
    differences = np.subtract(originals, decoded, dtype=np.int16)
    return np.einsum("iyxc,iyxc->i", differences, differences, dtype=np.int64) / differences[0].size


def measure_each(originals: np.ndarray, decoded: np.ndarray) -> np.ndarray:
    """[image, measure] for a batch [image, y, x, RGB], in the order of the fields of Measures."""
    errors = squared_errors(originals, decoded)
    if min(originals.shape[1:3]) < BLOCK:
        padding = [(0, 0), *((0, max(0, BLOCK - side)) for side in originals.shape[1:3]), (0, 0)]
        originals, decoded = np.pad(originals, padding, "edge"), np.pad(decoded, padding, "edge")
    height = originals.shape[1]

    def by_strips(measure: Callable[..., np.ndarray], rows: int, overlap: int) -> np.ndarray:
        """A large photograph would take gigabytes whole."""
        spans = [(top, min(top + STRIP_ROWS, rows)) for top in range(0, rows, STRIP_ROWS)]
        parts = [measure(originals[:, a : b + overlap], decoded[:, a : b + overlap]) for a, b in spans]
        return np.average(parts, axis=0, weights=[b - a for a, b in spans])

    seen_errors = by_strips(_errors_as_seen, height - height % BLOCK, 0)
    similarity = by_strips(_similarity, height - SSIM_WINDOW + 1, SSIM_WINDOW - 1)
    return np.column_stack([errors, psnr(errors), psnr(seen_errors), similarity])


def mean_of(rows: Iterable[np.ndarray]) -> Measures:
    return Measures(*np.vstack(list(rows)).mean(axis=0).tolist())


def in_batches(images: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
    """Neighbours of one size, stacked."""
    for (height, width, _), alike in groupby(images, np.shape):
        count = max(1, min(BATCH_PIXELS // (height * width), MOST_ROWS_A_BATCH // height))
        while batch := list(islice(alike, count)):
            yield np.stack(batch)


def _errors_as_seen(originals: np.ndarray, decoded: np.ndarray) -> np.ndarray:
    from scipy.fft import dctn

    count, height, width, _ = originals.shape
    differences = (np.round(originals @ LUMA) - np.round(decoded @ LUMA))[:, :, : width - width % BLOCK]
    blocks = differences.reshape(count, height // BLOCK, BLOCK, -1, BLOCK).swapaxes(2, 3)
    return np.square(dctn(blocks, axes=(3, 4), norm="ortho") * SENSITIVITY).mean(axis=(1, 2, 3, 4))


def _similarity(originals: np.ndarray, decoded: np.ndarray) -> np.ndarray:
    """SSIM (Wang and others, 2004), over every square window that lies within an image."""
    from scipy.ndimage import uniform_filter

    def local_mean(pixels: np.ndarray) -> np.ndarray:
        rim = SSIM_WINDOW // 2
        return uniform_filter(pixels, SSIM_WINDOW, axes=(1, 2))[:, rim:-rim, rim:-rim]

    a, b = originals.astype(float), decoded.astype(float)
    mean_a, mean_b = local_mean(a), local_mean(b)
    product, squares = mean_a * mean_b, mean_a**2 + mean_b**2
    unbiased = SSIM_WINDOW**2 / (SSIM_WINDOW**2 - 1)
    covariance = unbiased * (local_mean(a * b) - product)
    variances = unbiased * (local_mean(a * a + b * b) - squares)
    brightness = (2 * product + SSIM_DARK) / (squares + SSIM_DARK)
    structure = (2 * covariance + SSIM_FLAT) / (variances + SSIM_FLAT)
    return (brightness * structure).mean(axis=(1, 2, 3))
