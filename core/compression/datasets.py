"""Sets of images: the official binary layouts, folders and single files, and their split."""

import hashlib
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files as package_files
from itertools import islice
from pathlib import Path

import numpy as np

from neurodraw.core.compression.images import FORMATS, read_image
from neurodraw.core.files import StrPath, reading
from neurodraw.core.messages import InputError, tr

Picture = np.ndarray | Path
"""Pixels, often a view of a file mapped into memory, or an image file that is read when needed."""

PHOTOS = "photos"
# The last one is the one held back for testing.
PHOTO_FILES = (
    "coffee.png",
    "astronaut.png",
    "rocket.jpg",
    "motorcycle_left.png",
    "ihc.png",
    "camera.png",
    "chelsea.png",
)
CIFAR_RECORD = 1 + 3 * 32 * 32
STL_RECORD = 3 * 96 * 96
TRAIN_NAMES = re.compile(r"(train|train_x|data_batch_\d+)\.bin", re.IGNORECASE)
TEST_NAMES = re.compile(r"(test|test_x|test_batch)\.bin", re.IGNORECASE)
MAX_FILES = 500_000
MAX_HELD_BACK = 500
SMALLEST_CROP = 512 * 512
FINGERPRINT_BYTES = 8


@dataclass(frozen=True)
class ImageSet:
    pictures: Sequence[Picture]
    test: Sequence[Picture] = ()
    """The publisher's own test images, if the set came with them."""
    layout: str | None = None
    """CIFAR-10 or STL-10, for their binary files."""
    files: Sequence[Path] = ()
    """All that it is read from."""


def open_images(source: StrPath | ImageSet, *more: StrPath) -> ImageSet:
    """An image, a binary file of CIFAR-10 or STL-10, a folder of either, or the word `photos`; or several."""
    if more:
        sets = [open_images(each) for each in (source, *more)]
        layouts = {each.layout for each in sets}
        return ImageSet(
            [picture for each in sets for picture in each.pictures],
            [picture for each in sets for picture in each.test],
            layouts.pop() if len(layouts) == 1 else None,
            [file for each in sets for file in each.files],
        )
    if isinstance(source, ImageSet):
        return source
    path = Path(source)
    if source == PHOTOS and not path.exists():
        return sample_photos()
    if not path.is_dir():
        if path.suffix.lower() == ".bin":
            return _binary_set([path], [])
        return ImageSet([path], files=[path])
    entries = list(islice(path.rglob("*"), MAX_FILES + 1))
    if len(entries) > MAX_FILES:
        message = tr("The folder {path} holds more than the limit of {count} files.")
        raise InputError(message.format(path=source, count=MAX_FILES))
    files = sorted(file for file in entries if _is_visible(file.relative_to(path)) and file.is_file())
    train, test = (
        [file for file in files if names.fullmatch(file.name)] for names in (TRAIN_NAMES, TEST_NAMES)
    )
    if train:
        return _binary_set(train, test)
    if pictures := [file for file in files if file.suffix.lower() in FORMATS]:
        return ImageSet(pictures, files=pictures)
    if test:
        return _binary_set(test, [])
    raise InputError(tr("The folder {path} holds no images.").format(path=source))


def sample_photos() -> ImageSet:
    photos = [Path(str(package_files("neurodraw.resources")), PHOTOS, name) for name in PHOTO_FILES]
    return ImageSet(photos, files=photos)


def _is_visible(path: Path) -> bool:
    return not any(part.startswith(".") for part in path.parts)


def _binary_set(train: list[Path], test: list[Path]) -> ImageSet:
    stacks = {file: _map_binary(file) for file in train + test}
    sides = tuple({stack.shape[1] for stack in stacks.values()})
    return ImageSet(
        [image for file in train for image in stacks[file]],
        [image for file in test for image in stacks[file]],
        {32: "CIFAR-10", 96: "STL-10"}[sides[0]] if len(sides) == 1 else None,
        train + test,
    )


def _map_binary(path: Path) -> np.ndarray:
    with reading(path) as file:
        size = file.seek(0, 2)
        content = np.asarray(np.memmap(file, np.uint8, "r")) if size else np.empty(0, np.uint8)
    # Some sizes fit both layouts; only CIFAR-10 starts every record with a label from 0 to 9.
    if size and size % CIFAR_RECORD == 0 and content[::CIFAR_RECORD][:1000].max() < 10:
        return content.reshape(-1, CIFAR_RECORD)[:, 1:].reshape(-1, 3, 32, 32).transpose(0, 2, 3, 1)
    if size and size % STL_RECORD == 0:
        return content.reshape(-1, 3, 96, 96).transpose(0, 3, 2, 1)
    raise InputError(tr("{path} is not a whole binary file of CIFAR-10 or STL-10 images.").format(path=path))


def pixels_of(picture: Picture) -> np.ndarray:
    return read_image(picture) if isinstance(picture, Path) else picture


def fingerprint(image: np.ndarray) -> bytes:
    return hashlib.sha256(np.ascontiguousarray(image).data).digest()[:FINGERPRINT_BYTES]


def hold_back(pictures: Sequence[Picture]) -> tuple[list[Picture], list[Picture]]:
    """Set a tenth aside, evenly spaced from the last. A lone picture gives up its bottom fifth."""
    if len(pictures) == 1:
        return _hold_back_strips(pictures)
    step = max(10, math.ceil(len(pictures) / MAX_HELD_BACK))
    held = range(len(pictures) - 1, -1, -step)
    return [p for index, p in enumerate(pictures) if index not in held], [pictures[i] for i in reversed(held)]


def hold_back_validation(images: Sequence[np.ndarray]) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """With few images, a strip of each says more than one whole image, and costs training less."""
    kept, held = _hold_back_strips(images) if len(images) < 20 else hold_back(images)
    return list(map(pixels_of, kept)), list(map(pixels_of, held))


def _hold_back_strips(pictures: Sequence[Picture]) -> tuple[list[Picture], list[Picture]]:
    images = list(map(pixels_of, pictures))
    held: list[Picture] = [image[-(len(image) // 5) :] for image in images if len(image) >= 5]
    if not held:
        raise InputError(tr("These images are too small to train on and to keep a part for testing."))
    return [image[: len(image) - len(image) // 5] for image in images], held


def load_within(pictures: Sequence[Picture], budget: float) -> Iterator[tuple[np.ndarray, bytes]]:
    """About `budget` pixels at most, from evenly spaced pictures, each with its whole one's fingerprint.

    A picture larger than its share gives its middle.
    """
    first = pixels_of(pictures[0])
    count = int(min(len(pictures), max(1, budget / min(first.size / 3, SMALLEST_CROP))))
    share = max(budget / count, SMALLEST_CROP)
    for number in range(count):
        image = pixels_of(pictures[number * len(pictures) // count]) if number else first
        yield middle(image, share), fingerprint(image)


def middle(image: np.ndarray, pixels: float) -> np.ndarray:
    height, width, _ = image.shape
    if height * width <= pixels:
        return image
    rows, columns = (math.ceil(side * math.sqrt(pixels / (height * width))) for side in (height, width))
    top, left = (height - rows) // 2, (width - columns) // 2
    return image[top : top + rows, left : left + columns].copy()
