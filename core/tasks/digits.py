"""Small pictures of handwritten digits, and of the user's own signs. The neurons see them unscaled."""

from functools import lru_cache
from zlib import crc32

import numpy as np

from neurodraw.core.messages import InputError, tr
from neurodraw.core.tasks.dataset import Dataset
from neurodraw.core.tasks.handwriting import SIDE, STYLES, ink_of, pictures, styles_of, varied
from neurodraw.core.tasks.model import MAX_PICTURES, Column, DigitsTask, Encoding, Sign

PIXELS = tuple(Column(f"r{row + 1}c{column + 1}") for row in range(SIDE) for column in range(SIDE))
MAX_CLASSES = 30


def class_names(task: DigitsTask) -> tuple[str, ...]:
    """The digits, then the user's classes as they were added."""
    return tuple(dict.fromkeys([*STYLES, *(sign.name for sign in task.signs)]))


def digits_columns(task: DigitsTask) -> Encoding:
    if len(names := class_names(task)) > MAX_CLASSES:
        raise InputError(tr("There may be at most {limit} classes.").format(limit=MAX_CLASSES))
    return Encoding(PIXELS, (Column("sign", names),))


def digits_dataset(task: DigitsTask, seed: int) -> Dataset:
    if not 2 <= task.count <= MAX_PICTURES:
        raise InputError(tr("The number of samples must be from 2 to {limit:,}.").format(limit=MAX_PICTURES))
    columns, names = digits_columns(task), class_names(task)
    own = [tuple(sign for sign in task.signs if sign.name == name) for name in names]
    rows = np.vstack([_class_rows(*pair, task.count, seed) for pair in zip(names, own, strict=True)])
    classes = np.repeat(np.arange(len(names), dtype=np.float64), task.count)[:, None]
    return Dataset(PIXELS, columns.targets, rows, classes, ranges=((0.0, 1.0),) * len(PIXELS))


@lru_cache(maxsize=MAX_CLASSES)
def _class_rows(name: str, signs: tuple[Sign, ...], count: int, seed: int) -> np.ndarray:
    """Each class has its own random numbers, so a new one leaves the others' rows as they were."""
    styles = [*(styles_of(name) if name in STYLES else ()), *(ink_of(sign.strokes) for sign in signs)]
    rng = np.random.default_rng([seed, crc32(name.encode(errors="replace"))])
    return pictures(varied(np.array(styles)[np.arange(count) % len(styles)], rng))
