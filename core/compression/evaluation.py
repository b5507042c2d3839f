"""Measuring a model on images that it was not trained on, beside the baselines."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from neurodraw.core.compression.backend import on_device_or_cpu
from neurodraw.core.compression.baselines import jpeg_of_same_size, mean_colours
from neurodraw.core.compression.codec import round_trip
from neurodraw.core.compression.datasets import ImageSet, fingerprint, open_images, pixels_of
from neurodraw.core.compression.measures import Measures, in_batches, mean_of, measure_each
from neurodraw.core.compression.model_file import Model
from neurodraw.core.compression.patches import values_in
from neurodraw.core.files import StrPath
from neurodraw.core.messages import InputError, tr


@dataclass(frozen=True)
class Evaluation(Measures):
    images: int
    left_out: int
    """Images that the model was trained on."""
    bits: int
    ratio: float
    mean_colour: Measures
    jpeg: Measures | None
    """None where JPEG cannot be as small as the codes."""


class Baselines:
    """The baselines' measures, gathered batch by batch."""

    def __init__(self, patch: int, bits: int) -> None:
        self._patch, self._bits = patch, bits
        self._mean_colour: list[np.ndarray] = []
        self._jpeg: list[np.ndarray] = []

    def add(self, batch: np.ndarray) -> None:
        self._mean_colour.append(measure_each(batch, mean_colours(batch, self._patch)))
        if (jpeg := jpeg_of_same_size(batch, self._patch, self._bits)) is not None:
            self._jpeg.append(measure_each(batch, jpeg))

    @property
    def mean_colour(self) -> Measures:
        return mean_of(self._mean_colour)

    @property
    def jpeg(self) -> Measures | None:
        return mean_of(self._jpeg) if len(self._jpeg) == len(self._mean_colour) else None


def evaluate(
    model: Model,
    images: StrPath | ImageSet,
    device: str = "cpu",
    include_trained: bool = False,
    on_progress: Callable[[int, int], object] | None = None,
) -> Evaluation:
    """Of a set with an official split, the test images are taken. `on_progress` hears (done, all)."""
    images = open_images(images)
    pictures = images.test or images.pictures

    def unseen() -> Iterator[np.ndarray]:
        for done, image in enumerate(map(pixels_of, pictures)):
            if on_progress:
                on_progress(done, len(pictures))
            if include_trained or fingerprint(image) not in model.fingerprints:
                yield image

    baselines = Baselines(model.patch, model.bits)
    rows = []
    for batch in in_batches(unseen()):
        rows.append(measure_each(batch, on_device_or_cpu(device, partial(round_trip, model, batch))))
        baselines.add(batch)
    if not rows:
        message = tr(
            "The model was trained on all of these images, so they would flatter it. "
            "Give other images, or add --include-trained."
        )
        raise InputError(message)
    count = sum(map(len, rows))
    return Evaluation(
        **vars(mean_of(rows)),
        images=count,
        left_out=len(pictures) - count,
        bits=model.bits,
        ratio=8 * values_in(model.patch) / model.bits,
        mean_colour=baselines.mean_colour,
        jpeg=baselines.jpeg,
    )
