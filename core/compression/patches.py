"""Cutting images into square patches and putting them together again."""

import numpy as np

from neurodraw.core.messages import InputError, tr

PATCH_SIZES = range(2, 9)
MAX_BITS = 256
MAX_MACHINES = 8


def values_in(patch: int) -> int:
    return 3 * patch * patch


def check_shape(patch: int, widths: tuple[int, ...]) -> None:
    """`widths` are the bits after each machine of a cascade; the last is the code's."""
    if patch not in PATCH_SIZES:
        message = tr("The side of a patch must be from {least} to {most} pixels.")
        raise InputError(message.format(least=PATCH_SIZES[0], most=PATCH_SIZES[-1]))
    most = min(MAX_BITS, 8 * values_in(patch))
    if not all(1 <= bits <= most for bits in widths):
        raise InputError(tr("The number of bits must be from 1 to {most}.").format(most=most))
    if not 1 <= len(widths) <= MAX_MACHINES:
        raise InputError(tr("A cascade has at most {most} machines.").format(most=MAX_MACHINES))


def grid_of(height: int, width: int, patch: int) -> tuple[int, int]:
    return -(-height // patch), -(-width // patch)


def cut(images: np.ndarray, patch: int) -> np.ndarray:
    """[image, y, x, colour] to [image, row, column, value]. The last pixels repeat to fill the edge."""
    count, height, width, _ = images.shape
    rows, columns = grid_of(height, width, patch)
    if height % patch or width % patch:
        images = np.pad(images, ((0, 0), (0, -height % patch), (0, -width % patch), (0, 0)), mode="edge")
    blocks = images.reshape(count, rows, patch, columns, 3 * patch).swapaxes(2, 3)
    return blocks.reshape(count, rows, columns, values_in(patch))


def join(patches: np.ndarray, patch: int, height: int, width: int) -> np.ndarray:
    count, rows, columns, _ = patches.shape
    blocks = patches.reshape(count, rows, columns, patch, 3 * patch).swapaxes(2, 3)
    return blocks.reshape(count, rows * patch, columns * patch, 3)[:, :height, :width]
