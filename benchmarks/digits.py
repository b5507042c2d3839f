"""How well the digits example reads people's handwriting, which it was never trained on.

Usage: python benchmarks/digits.py mnist_5k.csv.gz

A row has 784 pixels and the digit. It needs scikit-image.

Each image is thinned to strokes and read as the pad would. The even rows served to tune the generated
digits, so only the odd ones are counted.
"""

import sys
import time

import numpy as np
from skimage.morphology import skeletonize
from skimage.transform import resize

import neurodraw.core as nd
from neurodraw.resources import ROOT


def strokes(pixels: np.ndarray) -> list[list[tuple[float, float]]]:
    thinned = skeletonize(resize(pixels.reshape(28, 28) / 255, (56, 56), order=1) > 0.4)
    ink = {(x, y) for y, x in np.argwhere(thinned).tolist()}
    steps = (1, 0), (0, 1), (1, 1), (-1, 1)
    return [[(x, y), (x + a, y + b)] for x, y in sorted(ink) for a, b in steps if (x + a, y + b) in ink]


def main() -> None:
    rows = np.loadtxt(sys.argv[1], delimiter=",", dtype=np.uint8)[1::2]
    pictures = np.array([nd.picture_of(strokes(row[:-1])) for row in rows])
    for name in ("examples/digits.json", "lessons/10-digits.json"):
        for seed in range(5):
            began = time.process_time()
            trained = nd.train(nd.load(ROOT / name), seed=seed)
            seconds = time.process_time() - began
            share = np.mean(nd.predict(trained.project, pictures).astype(int) == rows[:, -1])
            print(f"{name}, seed {seed}: {share:.1%} of {len(rows)} read; trained in {seconds:.1f} s of CPU")


if __name__ == "__main__":
    main()
