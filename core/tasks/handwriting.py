"""Pen strokes as small pictures, and the ways in which people write each digit."""

from collections.abc import Sequence
from functools import cache

import numpy as np

SIDE = 8
"""A picture has this many pixels each way."""
INK_POINTS = 64
PEN_WIDTH = 0.62
"""In pixels: the distance at which a stroke's ink has faded to about a half."""
SPREAD = 1.95
"""In pixels: the standard deviation that ink is given along its longer side."""
BENDS = ((1.5, 0.11),) * 4 + ((3.0, 0.06),)
"""The waves that bend a drawing: their frequency and depth, for ink of size 1."""

Stroke = Sequence[tuple[float, float]]
"""Points as x and y, with y growing downwards."""

# A point is two digits, x and y. A smooth line runs through the points, and a comma starts a new line.
STYLES = {
    "0": (
        "50 22 15 28 59 88 95 82 50",
        "50 31 24 27 49 68 75 72 50",
        "40 22 16 38 59 87 94 71 40 32",
        "41 24 27 49 77 84 71 60",
        "50 23 27 49 77 83 61 31",
        "41 12 06 39 78 95 82 50 42",
    ),
    "1": ("50 59", "50 44 49", "40 55 49", "32 50,50 59", "24 60,60 69", "32 50,50 59,39 79", "41 50,50 59"),
    "2": (
        "22 40 70 82 65 19,19 99",
        "21 50 72 56 29,29 58 89",
        "20 60 72 66 39 18 26 57 89",
        "22 50 82 76 49 19 17 46 78 98",
        "10 70,70 19,19 99",
        "31 50 71 64 38 18,18 57 97",
        "23 21 50 72 55 28 39 89",
        "20 51 54 28 19 17 47 98",
        "21 50 71 53 26 29 59 88",
        "11 40 62 55 38,38 57 99",
        "11 50 73 67 39 07 25 56 99",
        "10 50 62 46 29 17 36 99",
    ),
    "3": (
        "21 50 71 63 44,44 75 87 59 28",
        "20 60 72 44,44 75 77 59 19",
        "20 80,80 44,44 75 87 59 18",
        "30 60 61 33,33 74 86 68 39 18",
        "11 40 71 63 35,35 65 87 69 39",
        "22 40 71 54,54 76 68 49 27",
        "11 50 71 43,43 75 67 29",
        "10 60 82 34,34 84 97 59 08",
    ),
    "4": (
        "20 15,15 85,70 79",
        "60 16,16 96,60 69",
        "30 14 25 75,80 69",
        "10 14 35 74,70 79",
        "40 16,16 86,63 69",
        "20 23 15,15 94,70 65 69",
        "21 15 36 75,70 75 89",
        "20 24,24 74,70 79",
        "20 14 35 94,60 59",
        "50 14,14 94,51 59",
        "20 16 37 76,70 79",
        "30 14,14 84,61 69",
    ),
    "5": (
        "80 30,30 24,24 53 85 78 49 18",
        "90 40,40 34,34 65 67 49 18",
        "80 41 23 44 66 68 49 17",
        "80 20,20 24,24 64 86 69 29",
        "91 41,40 25,25 55 67 49 28",
        "90 51 32 33 55 57 39 18",
        "70 20,20 13,13 53 85 88 59 27",
        "90 30,30 23,23 54 66 48 09",
        "80 40 22 34 66 78 49 08",
        "91 31,30 34,34 55 57 39 07",
    ),
    "6": (
        "70 42 25 38 59 87 75 45 27",
        "60 33 27 49 78 86 66 48 49",
        "81 50 22 16 39 79 86 54 16",
        "40 23 27 49 77 75 55 37",
        "50 24 28 49 78 66 27",
        "30 14 17 49 87 85 65 47 59",
        "40 24 28 49 67 56 37",
        "30 23 27 39 68 76 56",
        "20 14 18 49 88 95 64 26",
    ),
    "7": (
        "10 80,80 49",
        "10 80,80 39,35 85",
        "12 10,10 80,80 64 59",
        "11 41 70,70 74 69",
        "11 40 71 64 49",
        "13 20,20 80,80 69",
        "20 70,70 55 59,25 85",
        "20 80,80 29",
        "14 11,11 50 81,81 69",
        "11 50 71,71 49,26 96",
    ),
    "8": (
        "71 50 21 33 66 78 59 28 36 63 71",
        "50 31 33 54 73 71 50,54 26 28 59 88 86 54",
        "60 31 33 56 68 49 28 36 63 80",
        "71 40 11 34 67 59 39 37 54 82",
        "50 21 23 55 73 71 50,55 37 49 69 77 55",
        "50 31 43 76 68 39 17 44 72 50",
        "70 30 12 44 57 49 37 44 82",
        "50 31 43 76 88 59 28 26 53 71 50",
        "61 30 12 34 67 59 39 36 63 90",
    ),
    "9": (
        "71 50 21 23 44 73 71,71 79",
        "81 50 21 23 55 83,81 85 78 49 28",
        "71 50 22 24 44 72,72 65 59",
        "60 31 14 35 63 71,71 75 89",
        "73 44 23 31 50 72 75 49",
        "70 40 22 33 62 70,70 69",
        "82 60 30 12 34 64 82,82 86 69 29",
        "61 40 21 33 62,61 65 59",
        "71 40 13 15 45 72,72 76 89",
        "60 30 22 43 61,61 75 78 59 28",
    ),
}


def ink_of(strokes: Sequence[Stroke]) -> np.ndarray:
    """[point, x | y], evenly spaced along the strokes. A tap counts as a short stroke."""
    lines = [np.array([*stroke, stroke[-1]], float) for stroke in strokes]
    starts, ends = (np.vstack([line[part] for line in lines]) for part in (slice(-1), slice(1, None)))
    lengths = np.hypot(*(ends - starts).T)
    lengths[np.cumsum([len(line) - 1 for line in lines]) - 1] = lengths.sum() / INK_POINTS or 1
    reached = np.append(0, np.cumsum(lengths))
    places = np.interp((np.arange(INK_POINTS) + 0.5) / INK_POINTS * reached[-1], reached, range(len(reached)))
    index = places.astype(int)
    return np.asarray(starts[index] + (places - index)[:, None] * (ends - starts)[index])


def pictures(inks: np.ndarray) -> np.ndarray:
    """[drawing, pixel] from 0 to 1, row by row. Each is centred, set upright and brought to one size."""
    x, y = _centred(inks).transpose(2, 0, 1)
    slant = (x * y).mean(axis=1) / ((y * y).mean(axis=1) + 0.05)
    x = x - np.clip(slant, -0.9, 0.9)[:, None] * y
    width, height = x.std(axis=1, keepdims=True), y.std(axis=1, keepdims=True)
    longer = np.maximum(np.maximum(width, height), 1e-9)
    # A narrow shape is widened only part of the way, so that a 1 stays a line.
    across, down = (
        np.exp(
            -0.5
            * ((SPREAD * values / (0.75 * own + 0.25 * longer))[..., None] - _CENTRES) ** 2
            / PEN_WIDTH**2
        )
        for values, own in ((x, np.maximum(width, 0.3 * longer)), (y, np.maximum(height, 0.3 * longer)))
    )
    ink = (down.transpose(0, 2, 1) @ across).reshape(len(inks), -1)
    return np.round(np.tanh(ink / 4), 3)


def picture_of(strokes: Sequence[Stroke]) -> np.ndarray:
    """The pixels of one drawing, row by row."""
    return np.asarray(pictures(ink_of(strokes)[None])[0])


def varied(inks: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Each as another hand might write it: bent, stretched, slanted and turned."""
    inks = _centred(inks)
    for frequency, depth in BENDS:
        waves = inks @ rng.normal(0, frequency, (len(inks), 2, 2)) + rng.uniform(0, 7, (len(inks), 1, 2))
        inks = inks + depth * np.sin(waves)
    return np.asarray(inks @ (np.eye(2) + rng.normal(0, 0.14, (len(inks), 2, 2))))


@cache
def styles_of(digit: str) -> list[np.ndarray]:
    return [ink_of([_smooth(line) for line in style.split(",")]) for style in STYLES[digit]]


_CENTRES = np.arange(SIDE) - (SIDE - 1) / 2


def _centred(inks: np.ndarray) -> np.ndarray:
    """With a root mean square distance of 1 from the centre."""
    inks = inks - inks.mean(axis=1, keepdims=True)
    return np.asarray(inks / np.maximum(np.sqrt((inks**2).sum(axis=2).mean(axis=1)), 1e-9)[:, None, None])


def _smooth(line: str) -> Stroke:
    """By the four-point scheme, which keeps the given points on the curve."""
    points = np.array([[int(x), int(y)] for x, y in map(tuple, line.split())], float)
    for _ in range(3):
        padded = np.vstack([2 * points[0] - points[1], points, 2 * points[-1] - points[-2]])
        between = (9 * (padded[1:-2] + padded[2:-1]) - padded[:-3] - padded[3:]) / 16
        points = np.insert(points, range(1, len(points)), between, axis=0)
    return [(x, y) for x, y in points.tolist()]
